"""Images and labels, from arrays or files."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError
from ._job import count
from ._network import FilePath, Network, Settings

ImagesLike: TypeAlias = ArrayLike | FilePath | Sequence[FilePath]
LabelsLike: TypeAlias = ArrayLike | FilePath | None
Part: TypeAlias = Literal["training", "test"]

MEMORY_FILE = re.compile(r"/proc/self/fd/\d+")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def load_sample(part: Part = "training") -> tuple[NDArray[np.float32], NDArray[Any]]:
    """The built-in sample of MNIST, as (images, labels), sorted by digit and scaled from 0 to 1.

    "training" is the first 40 images of each digit in MNIST's training set, and "test" the next
    100. MNIST is by LeCun, Cortes and Burges, under CC BY-SA 3.0.
    """
    images, labels = _core.sample(_is_test(part))
    return images, as_labels(labels)


def load_images(
    path: FilePath,
    labels: FilePath | None = None,
    *,
    part: Part = "training",
    per_class: int = 0,
    settings: Settings | None = None,
) -> tuple[NDArray[np.float32], NDArray[Any]]:
    """Reads labelled images as `laserchorus enroll` does. Returns (images, labels).

    Args:
        path: An IDX, .npy or CSV file, a folder with one subfolder a class, or a folder of
            MNIST's four files, of which `part` picks a pair.
        labels: Their file, unless the images come with them.
        per_class: Keeps only the first so many of each class; 0 keeps all.
        settings: Such as `{"images.transposed": True}`.

    The images have the shape (count, height, width), and their full scale is 1.
    """
    references = read_references(path, labels, Network(settings), per_class, _is_test(part))
    images, names = references.take_arrays()
    return images, as_labels(names)


def read_references(
    images: ImagesLike, labels: LabelsLike, network: Network, per_class: int = 0, test: bool = False
) -> _core.References:
    with as_source(images, labels) as source:
        return _core.References(source, test, network._settings, count("per_class", per_class, 0))


def as_labels(names: list[str]) -> NDArray[Any]:
    """Whole numbers if all of the names are, or else text."""
    whole = all(_WHOLE_NUMBER.fullmatch(name) for name in set(names))
    return np.array(names).astype(np.int64 if whole else np.str_)


@contextmanager
def as_source(
    images: ImagesLike, labels: LabelsLike = None
) -> Iterator[tuple[list[FilePath], FilePath]]:
    """Paths for the library's reader. An array waits as an .npy in memory."""
    with ExitStack() as files:
        names: dict[str, str] = {}

        def path_of(value: object, name: str) -> FilePath:
            if isinstance(value, str | os.PathLike):
                return value
            file = files.enter_context(os.fdopen(_core.memory_file(), "wb"))
            np.save(file, _storable(value, name), allow_pickle=False)
            file.flush()
            path = f"/proc/self/fd/{file.fileno()}"
            names[path] = name
            return path

        parts = images if isinstance(images, list | tuple) and _are_paths(images) else [images]
        paths = [path_of(part, "images") for part in parts]
        try:
            yield paths, "" if labels is None else path_of(labels, "labels")
        except InputError as error:
            message = MEMORY_FILE.sub(lambda at: names.get(at[0], at[0]), str(error))
            raise InputError(message) from None


def _are_paths(items: Sequence[object]) -> bool:
    return len(items) > 0 and all(isinstance(item, str | os.PathLike) for item in items)


def _storable(value: object, name: str) -> NDArray[Any]:
    array = np.asarray(value)
    if name == "labels":
        return array if array.dtype.kind in "iuf" else np.array(array.tolist(), np.str_)
    # Objects are what a data frame of mixed columns gives.
    return np.array(array.tolist()) if array.dtype.hasobject else array


def _is_test(part: Part) -> bool:
    if part not in ("training", "test"):
        raise InputError(f"part cannot be {part!r}; give 'training' or 'test'")
    return part == "test"
