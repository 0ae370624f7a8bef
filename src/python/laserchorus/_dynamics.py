"""Traces, analyses and sweeps."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError
from ._job import Progress, count, job
from ._network import FilePath, Network, NetworkLike, as_network, full_key

Table: TypeAlias = dict[str, NDArray[Any]]
"""Columns of one length, under the names that the command prints. `pandas.DataFrame` takes it."""


@dataclass(frozen=True)
class Findings:
    """What `analyze` found."""

    summary: Table
    details: dict[str, Table]
    """The curves behind the summary, such as a spectrum, by name."""
    notes: list[str]
    """What a reader should know about these numbers."""


def simulate(
    network: NetworkLike,
    drive: ArrayLike | None = None,
    *,
    runs: int | None = None,
    threads: int = 0,
    progress: Progress = None,
    **settings: ArrayLike,
) -> NDArray[np.floating[Any]]:
    """Returns traces of shape (samples, channels), or (runs, samples, channels) for a batch.

    Args:
        network: A `Network`, a preset's name or a TOML file. A `Network`'s `time_ns` and
            `channels` name the axes of the result.
        drive: (rows, lasers), or (runs, rows, lasers) for a batch. Each row lasts `hold_ns`.
            An array of float64 in C order is read in place.
        runs: Makes a batch that repeats one drive, or none, under different spontaneous emission.
        threads: The most cores to use; 0 means all. The result does not depend on it.
        progress: True to print it, or a function that takes the fraction done.
        settings: Changes to the network, such as `seed=2`, `record=[1, 8]` or `device="cuda"`.

    The traces are float32 if the engine ran in single precision, and otherwise float64.
    """
    network = as_network(network).replace(settings)
    scenario = network._scenario
    drives, is_batch = _drives(drive, network)
    total = len(drives) if runs is None else count("runs", runs, 1)
    if len(drives) not in (1, total):
        raise InputError(f"runs is {total}, but the drive holds {len(drives)}; leave runs out")
    dtype = np.float64 if scenario.is_double() else np.float32
    traces = np.empty((total, *scenario.trace_shape()), dtype)
    scenario.simulate_into(drives, traces, job(threads, progress))
    return traces if is_batch or runs is not None else traces[0]


def analyze(
    kind: str,
    network: NetworkLike,
    drive: ArrayLike | None = None,
    *,
    data: FilePath | None = None,
    threads: int = 0,
    progress: Progress = None,
    **settings: ArrayLike,
) -> Findings:
    """Does what `laserchorus analyze` does.

    Args:
        kind: steady, spectrum, correlation, lyapunov, consistency, extrema or recognition.
        drive: (rows, lasers).
        data: For recognition: a folder of MNIST's IDX files, in place of the built-in sample.

    The other arguments are those of `simulate`.
    """
    network = as_network(network).replace(settings)
    analysis = _analysis(kind, network, drive, data)
    summary, details, notes = analysis.analyze(network._settings, job(threads, progress))
    return Findings(_table(summary), {name: _table(one) for name, one in details.items()}, notes)


def sweep(
    kind: str,
    network: NetworkLike,
    vary: Mapping[str, ArrayLike],
    drive: ArrayLike | None = None,
    *,
    out: FilePath | None = None,
    data: FilePath | None = None,
    threads: int = 0,
    progress: Progress = None,
    **settings: ArrayLike,
) -> Table:
    """Repeats an analysis over one or two settings, and returns the table of `laserchorus sweep`.

    Args:
        vary: Each setting's values, or a range such as "0:20:41" or "0.1:10:9:log". The last
            setting runs fastest. In the table, each has a column under its full key.
        out: A CSV to write as well. With it, the same call resumes a sweep that was stopped.

    The other arguments are those of `analyze`.
    """
    network = as_network(network).replace(settings)
    axes = [(full_key(name), _axis(name, values)) for name, values in vary.items()]
    analysis = _analysis(kind, network, drive, data)
    return _table(
        analysis.sweep(network._settings, axes, out or os.devnull, job(threads, progress))
    )


def _drives(drive: ArrayLike | None, network: Network) -> tuple[NDArray[np.float64], bool]:
    """The drive as (runs, rows, lasers), and whether it came with an axis of runs."""
    lasers = network.lasers
    if drive is None:
        return np.empty((1, 0, lasers)), False
    values = np.asarray(drive)
    if values.dtype.kind not in "biuf":
        raise InputError(f"drive: it holds {values.dtype}; give an array of real numbers")
    if values.ndim == 1 and lasers == 1:
        values = values[:, np.newaxis]
    if values.ndim not in (2, 3) or values.shape[-1] != lasers or values.size == 0:
        raise InputError(
            f"drive: its shape is {values.shape}; a drive for {lasers} lasers is "
            f"(runs, rows, {lasers}) or (rows, {lasers})"
        )
    drives = np.ascontiguousarray(values, np.float64).reshape(-1, *values.shape[-2:])
    return drives, values.ndim == 3


def _analysis(
    kind: str, network: Network, drive: ArrayLike | None, data: FilePath | None
) -> _core.Analysis:
    drives, _ = _drives(drive, network)
    if len(drives) != 1:
        raise InputError(f"drive: it holds {len(drives)} runs; give an analysis one")
    if data is not None and kind != "recognition":
        raise InputError("data is for recognition; leave it out")
    return _core.Analysis(kind, drives, data or "")


def _axis(name: str, values: ArrayLike) -> str | list[float] | list[str]:
    if isinstance(values, str):
        return values
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "biufU":
        raise InputError(f"vary: give {name} a list of numbers or words, or 'FROM:TO:COUNT'")
    if array.dtype.kind == "b":
        return [str(flag).lower() for flag in array]
    return list(array.tolist())


def _table(columns: Mapping[str, ArrayLike]) -> Table:
    return {name: np.asarray(cells) for name, cells in columns.items()}
