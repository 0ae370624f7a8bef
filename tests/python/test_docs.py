"""Runs every block of code in the manual. CONTRIBUTING.md gives the rules."""

import gzip
import os
import re
import shutil
import struct
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import laserchorus

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("README.md"), ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")])
BLOCK = re.compile(
    r"^(?: *<!-- *(?P<verb>not run|test with): *(?P<text>\S.*?) *-->\n+)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<code>(?s:.*?))^(?P=indent)```$",
    re.MULTILINE,
)
# So that a page can show `mpirun -n 4` to a small container's root.
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}


def write_idx(path, array):
    header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
    path.write_bytes(gzip.compress(header + array.astype(np.uint8).tobytes()))


def write_script(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


@pytest.fixture(scope="module")
def sample_files(tmp_path_factory, digits):
    folder = tmp_path_factory.mktemp("samples")
    images, labels = digits
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copytree(ROOT / "presets", folder / "presets")
    paper = (ROOT / "presets/paper.toml").read_text()
    network = re.search(r"^\[network\].*?^(?=\[\w)", paper, re.MULTILINE | re.DOTALL)[0]
    (folder / "network.toml").write_text(network + "[run]\nduration_ns = 2\n")
    drives = np.random.default_rng(1).uniform(0, 1, (3, 10, 8))
    np.save(folder / "drives.npy", drives)
    np.savetxt(folder / "drive.csv", drives[0], delimiter=",")

    for index, (image, label) in enumerate(zip(images, labels, strict=True)):
        (folder / f"digits/{label}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / f"digits/{label}/{index}.png")
    Image.fromarray(255 - images[21]).resize((140, 140)).save(folder / "photo.png")
    np.save(folder / "images.npy", images)
    np.save(folder / "labels.npy", labels)
    laserchorus.Recogniser.enroll(images, labels, "paper").save(folder / "digits.model")

    others, other_labels = laserchorus.load_sample("test")
    held_out = np.arange(len(others)) % 100 < 3
    parts = {"train": digits, "t10k": (np.rint(others[held_out] * 255), other_labels[held_out])}
    (folder / "mnist").mkdir()
    for place in (folder, folder / "mnist"):
        for name, (pixels, classes) in parts.items():
            write_idx(place / f"{name}-images-idx3-ubyte.gz", pixels)
            write_idx(place / f"{name}-labels-idx1-ubyte.gz", classes)

    (folder / ".bin").mkdir()
    write_script(folder / ".bin/laserchorus", f'exec "{shutil.which("laserchorus")}" "$@" $EXTRA')
    write_script(folder / "run", 'exec laserchorus "${@:-reproduce}"')
    return folder


def run_shell(code, extra):
    path = os.pathsep.join([str(Path(".bin").resolve()), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", code],
        env={**os.environ, **MPI, "PATH": path, "EXTRA": extra},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stderr


def check_toml(code):
    named = re.match(r"# *([\w-]+\.toml)\b", code)
    path = Path(named[1] if named else "snippet.toml")
    path.write_text(code)
    laserchorus.Network.from_toml(path)


def check_excerpt(code):
    """The example project is built and run against the installed library."""
    sources = [path.read_text() for path in (ROOT / "examples/cpp").glob("*.*")]
    assert any(code.split() and " ".join(code.split()) in " ".join(s.split()) for s in sources), (
        "C++ and CMake in the manual must be an excerpt of examples/cpp"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page, sample_files, tmp_path, monkeypatch):
    shutil.copytree(sample_files, tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    text = page.read_text()
    blocks = list(BLOCK.finditer(text))
    assert 2 * len(blocks) == len(re.findall(r"^ *```", text, re.MULTILINE)), "a fence is unread"
    variables = {}
    for block in blocks:
        language, code = block["language"], textwrap.dedent(block["code"])
        line = text.count("\n", 0, block.start("code"))
        if block["verb"] == "not run" or language == "text":
            continue
        print(f"{page.name}:{line}")
        if language == "sh":
            run_shell(code, block["text"] or "")
        elif language == "python":
            exec(compile("\n" * line + code, page, "exec"), variables)
        elif language == "toml":
            check_toml(code)
        elif language in ("cpp", "cmake"):
            check_excerpt(code)
        else:
            pytest.fail(f"{page.name}:{line}: mark the block as sh, python, toml, cpp or text")
