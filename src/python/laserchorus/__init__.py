"""Simulates delay-coupled semiconductor laser networks, and recognises images with them.

>>> import laserchorus
>>> network = laserchorus.Network.from_preset("paper", duration_ns=5)
>>> laserchorus.simulate(network).shape
(501, 8)

`LaserClassifier` and `LaserFeatures` need scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING

from ._core import InputError, presets
from ._core import version as __version__
from ._dynamics import Findings, Table, analyze, simulate, sweep
from ._images import load_images, load_sample
from ._network import Network
from ._recogniser import Evaluation, Matches, Recogniser

if TYPE_CHECKING:
    from ._estimators import LaserClassifier as LaserClassifier
    from ._estimators import LaserFeatures as LaserFeatures

__all__ = [
    "Evaluation",
    "Findings",
    "InputError",
    "Matches",
    "Network",
    "Recogniser",
    "Table",
    "__version__",
    "analyze",
    "load_images",
    "load_sample",
    "presets",
    "simulate",
    "sweep",
]


def __getattr__(name: str) -> object:
    if name not in ("LaserClassifier", "LaserFeatures"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module("._estimators", __name__), name)
    except ModuleNotFoundError as error:
        raise ImportError(f"{name} needs scikit-learn: pip install scikit-learn") from error
