"""Writes one small pattern with Pillow in each form of PNG and JPEG that the tests read."""

import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

FOLDER = Path(__file__).parent
ORIENTATION_TAG = 0x0112

# 16 high and 24 wide, in flat blocks that JPEG keeps exactly.
pattern = np.kron([[0, 51, 102], [153, 204, 255]], np.ones((8, 8))).astype(np.uint8)
grey = Image.fromarray(pattern)
grey.save(FOLDER / "grey.png")
grey.convert("RGB").save(FOLDER / "colour.png")
grey.quantize(6).save(FOLDER / "palette.png")
Image.fromarray(pattern.astype(np.uint16) * 257).save(FOLDER / "deep.png")
grey.convert("RGB").save(FOLDER / "progressive.jpg", quality=100, progressive=True)

for name, ink, opacity in [("dark-ink", 0, 255 - pattern), ("light-ink", 255, pattern)]:
    layers = np.dstack([np.full_like(pattern, ink), opacity])
    Image.fromarray(layers).convert("RGBA").save(FOLDER / f"{name}.png")


def with_orientation(orientation: int) -> Image.Exif:
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    return exif


for orientation in range(2, 9):
    # Turning the pattern by the inverse orientation gives the pixels to store.
    grey.info["exif"] = with_orientation({6: 8, 8: 6}.get(orientation, orientation)).tobytes()
    stored = ImageOps.exif_transpose(grey.copy())
    stored.save(
        FOLDER / f"turned-{orientation}.jpg", quality=100, exif=with_orientation(orientation)
    )
stored.save(FOLDER / "turned-8.png", exif=with_orientation(8))


def png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


# Pillow reads interlaced PNG but does not write it.
ADAM7 = [
    (0, 8, 0, 8),
    (0, 8, 4, 8),
    (4, 8, 0, 4),
    (0, 4, 2, 4),
    (2, 4, 0, 2),
    (0, 2, 1, 2),
    (1, 2, 0, 1),
]
lines = [b"\0" + row.tobytes() for y, dy, x, dx in ADAM7 for row in pattern[y::dy, x::dx]]
(FOLDER / "interlaced.png").write_bytes(
    b"\x89PNG\r\n\x1a\n"
    + png_chunk(b"IHDR", struct.pack(">IIBBBBB", 24, 16, 8, 0, 0, 0, 1))
    + png_chunk(b"IDAT", zlib.compress(b"".join(lines)))
    + png_chunk(b"IEND", b"")
)
assert np.array_equal(np.asarray(Image.open(FOLDER / "interlaced.png")), pattern)
