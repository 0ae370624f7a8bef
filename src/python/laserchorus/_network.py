"""Networks: the command's settings, as an immutable value."""

import difflib
import os
import reprlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError

FilePath: TypeAlias = str | os.PathLike[str]
Settings: TypeAlias = Mapping[str, ArrayLike]

_KEYS = _core.setting_keys()
_SIMULATION_TABLES = ("laser", "network", "drive", "detector", "run", "analysis")
_KEY_OF_NAME = {
    key.partition(".")[2]: key for key in _KEYS if key.partition(".")[0] in _SIMULATION_TABLES
} | {"lasers": "network.lasers", "record": "detector.lasers"}


def full_key(name: str) -> str:
    """Puts a name's table before it: `detuning_ghz[2]` becomes `laser.detuning_ghz[2]`."""
    if "." in name:
        return name
    stem, bracket, laser = name.partition("[")
    if stem not in _KEY_OF_NAME:
        nearest = difflib.get_close_matches(stem, [*_KEY_OF_NAME, *_KEYS], n=1, cutoff=0)[0]
        raise InputError(f"{name} is not a setting; did you mean {nearest}?")
    return _KEY_OF_NAME[stem] + bracket + laser


def _plain(value: object) -> Any:
    """Without NumPy's types. Rows may differ in length, as those of `network.links` do."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return np.asarray(value).tolist()


class Network:
    """Lasers, their links, and how they are driven, read and integrated.

    It holds the settings that a TOML file would, and never changes. Give them as keywords, such
    as `delay_ns=2`, or in a mapping with their full keys, such as `{"signature.shots": 4}`. Values
    may be NumPy arrays. Lasers count from 1 in a setting's value, as they do in files.

    >>> ring = Network(adjacency=np.roll(np.eye(4), 1, axis=1), delay_ns=1.5)
    >>> ring.replace(injection_per_ns=20)["network.injection_per_ns"]
    20.0
    """

    def __init__(self, settings: Settings | None = None, /, **named: ArrayLike) -> None:
        self._settings = _core.Settings()
        self._apply(settings, named)

    @classmethod
    def from_preset(cls, name: str, /, **named: ArrayLike) -> Self:
        """One of `presets()`, with any settings changed."""
        return cls._around(_core.preset_settings(name)).replace(**named)

    @classmethod
    def from_toml(cls, path: FilePath, /, preset: str | None = None, **named: ArrayLike) -> Self:
        """A file as the command reads it: over the preset, if any, and under the keywords."""
        settings = _core.Settings() if preset is None else _core.preset_settings(preset)
        settings.apply_file(path)
        return cls._around(settings).replace(**named)

    def replace(self, settings: Settings | None = None, /, **named: ArrayLike) -> Self:
        """The same network with these settings changed."""
        if not settings and not named:
            return self
        changed = self._around(self._settings.copy())
        changed._apply(settings, named)
        return changed

    @property
    def lasers(self) -> int:
        """How many lasers there are."""
        return self._settings.laser_count()

    @property
    def time_ns(self) -> NDArray[np.float64]:
        """The times of the samples that `simulate` returns."""
        return self._scenario.time_ns()

    @property
    def channels(self) -> list[str]:
        """The names along the last axis of what `simulate` returns, such as "amplitude_8"."""
        return self._scenario.channels()

    def to_toml(self) -> str:
        """Every setting, as a file for the command."""
        return self._settings.to_toml()

    def __getitem__(self, key: str) -> Any:
        """A setting's value: a flag, a number, a word, a list, or a list of rows."""
        return self._settings.value(full_key(key))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self._given() == other._given()

    def __hash__(self) -> int:
        return hash(tuple(self._given()))

    def __repr__(self) -> str:
        pairs = (f"{key!r}: {reprlib.repr(value)}" for key, value in self._given().items())
        return f"Network({{{', '.join(pairs)}}})"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._given(),)

    @classmethod
    def _around(cls, settings: _core.Settings) -> Self:
        network = cls.__new__(cls)
        network._settings = settings
        return network

    @cached_property
    def _scenario(self) -> _core.Scenario:
        return _core.Scenario(self._settings)

    def _given(self) -> dict[str, Any]:
        return {key: self._settings.value(key) for key in _KEYS if self._settings.is_set(key)}

    def _apply(self, settings: Settings | None, named: Settings) -> None:
        for name, value in (*(settings or {}).items(), *named.items()):
            key = full_key(name)
            try:
                self._settings.set(key, _plain(value))
            except TypeError:
                raise InputError(
                    f"{key} cannot be {reprlib.repr(value)}; give a word, a number, or an array "
                    "of real numbers with one or two axes"
                ) from None


NetworkLike: TypeAlias = Network | FilePath


def as_network(network: NetworkLike, under_file: str | None = None) -> Network:
    """A name without a folder or a suffix is a preset's. Any other is a TOML file's."""
    if isinstance(network, Network):
        return network
    if isinstance(network, str) and not {".", os.sep} & set(network):
        return Network.from_preset(network)
    if isinstance(network, str | os.PathLike):
        return Network.from_toml(network, under_file)
    raise InputError(f"{reprlib.repr(network)} is not a Network, a preset's name or a TOML file")


def as_recogniser_network(preset: NetworkLike | None, settings: Settings | None) -> Network:
    """A file goes over the preset "paper", as the command's `--config` does."""
    return as_network(preset or "few-shot", under_file="paper").replace(settings)
