"""The recogniser that the commands `enroll`, `recognize` and `evaluate` work with."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import InputError
from ._images import MEMORY_FILE, ImagesLike, LabelsLike, as_labels, as_source, read_references
from ._job import Progress, count, job
from ._network import FilePath, Network, NetworkLike, Settings, as_recogniser_network

_NO_CONTROL = "lasers"


@dataclass(frozen=True)
class Matches:
    """The columns of `laserchorus recognize`, with one entry for each image, in input order."""

    image: list[str]
    """A file's name, or "#1", "#2", … for the images in an array."""
    label: NDArray[Any]
    score: NDArray[np.float32]
    confident: NDArray[np.bool_]
    """False for a close call, and for an image unlike any of the references."""
    runner_up: NDArray[Any]
    runner_up_score: NDArray[np.float32]


@dataclass(frozen=True)
class Evaluation:
    """How often a recogniser was right."""

    percent: float
    interval_percent: tuple[float, float]
    """Wilson's 95% interval, which takes the trials to be independent."""
    worst_class_percent: float
    confusion: NDArray[np.int64]
    """A row for each true class and a column for each label, in the order of `classes`."""


class Recogniser:
    """An encoder, the lasers, and a decision rule with what it has learned. It can be pickled.

    Get one from `enroll` or `load`. Images are an array, with the shapes and scales that an .npy
    may have, or the paths of files and folders. `threads` and `progress` are as in `simulate`.
    """

    def __init__(self, enrolled: _core.Enrolled, control: str = _NO_CONTROL) -> None:
        self._enrolled = enrolled
        self._control = control
        self.classes: NDArray[Any] = as_labels(enrolled.classes())
        """The labels: whole numbers if all of them are, or else text."""

    @classmethod
    def enroll(
        cls,
        images: ImagesLike,
        labels: LabelsLike = None,
        preset: NetworkLike | None = None,
        settings: Settings | None = None,
        *,
        per_class: int = 0,
        control: str | None = None,
        threads: int = 0,
        progress: Progress = None,
    ) -> Self:
        """Learns from labelled images.

        Args:
            labels: An array or a file, unless the images come with them.
            preset: A preset's name, a `Network`, or a TOML file, which goes over "paper".
                By default, the best preset for this many images.
            settings: Changes to the preset, such as `{"decision.image_noise": 0.6}`.
            per_class: Keeps only the first so many images of each class; 0 keeps all.
            control: Puts "pixels", "row sums", "linear" or "rectifier" in the lasers' place.
        """
        # Without a preset, any will do for reading the images, whose number then decides.
        network = as_recogniser_network(preset, settings)
        references = read_references(images, labels, network, per_class)
        if preset is None:
            network = Network.from_preset(references.best_preset()).replace(settings)
        control = control or _NO_CONTROL
        how = job(threads, progress)
        return cls(_core.Enrolled.enroll(references, network._settings, control, how), control)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a file from `save` or from `laserchorus enroll`."""
        return cls(_core.Enrolled.load(path))

    def save(self, path: FilePath) -> None:
        """Writes the file that `laserchorus recognize` takes. Unlike a pickle, it always opens."""
        if self._control != _NO_CONTROL:
            raise InputError("a control cannot be saved; enrol without one")
        self._enrolled.save(path)

    @property
    def network(self) -> Network:
        """Every setting, with those filled in that the references decided."""
        return Network._around(self._enrolled.settings())

    def recognize(
        self, images: ImagesLike, *, threads: int = 0, progress: Progress = None
    ) -> Matches:
        """Each image's best class and its runner-up."""
        with as_source(images) as source:
            found = self._enrolled.recognize(source, job(threads, progress))
        names, best, score, confident, runner_up, runner_up_score = found
        names = [MEMORY_FILE.sub("", name) for name in names]
        labels = self.classes
        return Matches(
            names, labels[best], score, confident.view(np.bool_), labels[runner_up], runner_up_score
        )

    def scores(
        self, images: ImagesLike, *, threads: int = 0, progress: Progress = None
    ) -> NDArray[np.float32]:
        """A row for each image and a column for each of `classes`. The highest wins."""
        with as_source(images) as source:
            return self._enrolled.scores(source, job(threads, progress))

    def evaluate(
        self,
        images: ImagesLike,
        labels: LabelsLike = None,
        *,
        noise: float = 0.0,
        noise_kind: str = "gaussian",
        draws: int = 1,
        threads: int = 0,
        progress: Progress = None,
    ) -> Evaluation:
        """Recognises `draws` noisy copies of each image. The references give the closed set.

        Args:
            noise: Its strength, where 1 is full scale. `run.seed` decides the draws.
            noise_kind: "gaussian", "clipped" or "salt-and-pepper".
        """
        seed, draws = int(self.network["run.seed"]), count("draws", draws, 1)
        with as_source(images, labels) as source:
            how = job(threads, progress)
            return Evaluation(*self._enrolled.assess(source, noise_kind, noise, seed, draws, how))

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self._enrolled.to_bytes(), self._control)


def _unpickled(saved: bytes, control: str) -> Recogniser:
    return Recogniser(_core.Enrolled.from_bytes(saved, control), control)
