"""The benchmark's workload, and laserchorus run on it as a whole process."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(os.environ.get("LASERCHORUS_PROGRAMS", ROOT / "build/release/bin"))
PAPER = ROOT / "tests/reference/paper-receiver/network.toml"
COMPARED_SAMPLES = 300
# At tolerance 1 a step is 10 ps, and lasers 1 to 7 stop one delay early. The 400 for each step are
# counted from the stepper's source, without noise; a fused multiply-add is two.
FLOPS_IN_RUN = (1120 + 7 * 1030) * 400
CORES = sorted(os.sched_getaffinity(0))

_scratch = tempfile.TemporaryDirectory(prefix="laserchorus-benchmark-")
SCRATCH = Path(_scratch.name)


@dataclass
class Cost:
    seconds: float
    megabytes: float


def random_drive(runs: int, rows: int = 112, lasers: int = 8) -> Array:
    drive = np.random.default_rng(1).random((runs, rows, lasers), dtype=np.float32)
    drive[:, :, 7] = 0
    return drive


def best_seconds(action: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few tries, as other work on the machine only ever adds time."""
    best = float("inf")
    for _ in range(repeats):
        for old in SCRATCH.glob("out.*"):
            old.unlink()
        began = time.perf_counter()
        action()
        best = min(best, time.perf_counter() - began)
    return best


def command(*arguments: object, threads: int = 1, repeats: int = 3) -> Cost:
    peak = SCRATCH / "peak"
    words = ["time", "-f", "%M", "-o", peak, "taskset", "-c", ",".join(map(str, CORES[:threads]))]
    line = [str(word) for word in (*words, PROGRAMS / "laserchorus", *arguments)]
    seconds = best_seconds(lambda: subprocess.run(line, check=True, capture_output=True), repeats)
    return Cost(seconds, int(peak.read_text()) / 1e3)


def simulate(
    drive: Array,
    *settings: str,
    network: Path = PAPER,
    threads: int = 1,
    repeats: int = 3,
    out: str = "out.npy",
    options: tuple[str, ...] = (),
) -> Cost:
    """Rows of 0.1 ns, with laser 8 recorded every 10 ps."""
    np.save(SCRATCH / "drive.npy", drive)
    timing = ("drive.hold_ns=0.1", f"run.duration_ns={drive.shape[1] / 10}")
    assignments = [word for setting in (*timing, *settings) for word in ("--set", setting)]
    files = ("--drive", SCRATCH / "drive.npy", "--out", SCRATCH / out)
    words = ("simulate", network, "--record", 8, *files, *assignments, *options)
    return command(*words, threads=threads, repeats=repeats)


def amplitudes(drive: Array, *settings: str) -> Array:
    simulate(drive, *settings, repeats=1)
    traces: Array = np.load(SCRATCH / "out.npy")[:, 1:, 0]
    return traces


def median_error(found: Array, truth: Array) -> float:
    """Of the relative L2 error of each run over the first 3 ns."""
    expected = truth[: len(found), :COMPARED_SAMPLES]
    distances = np.linalg.norm(found[:, :COMPARED_SAMPLES] - expected, axis=1)
    return float(np.median(distances / np.linalg.norm(expected, axis=1)))


def output_of(program: str, *arguments: str) -> str:
    return subprocess.check_output([str(PROGRAMS / program), *arguments], text=True)


def sparse_network(lasers: int, links_each: int) -> Path:
    """A ring with random chords, and the same injection into each laser however many links."""
    random = np.random.default_rng(1)
    links = [
        [int(source) % lasers + 1, laser + 1, 3 / links_each]
        for laser in range(lasers)
        for source in (laser + 1, *random.integers(lasers, size=links_each - 1))
    ]
    path = SCRATCH / f"sparse-{lasers}-{links_each}.toml"
    path.write_text(f"network.links = {links}\ndrive.modulation = 'receiver'\nrun.noise = 'off'\n")
    return path
