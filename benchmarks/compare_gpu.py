"""Checks and times the CUDA back end. Start it with benchmarks/run-gpu."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import peers
from workload import (
    FLOPS_IN_RUN,
    PAPER,
    PROGRAMS,
    ROOT,
    SCRATCH,
    Array,
    best_seconds,
    output_of,
    random_drive,
)

CASES = sorted(path.parent for path in (ROOT / "tests/reference").glob("*/network.toml"))
DOUBLE = "run.tolerance=1e-8"


def run(*words: object) -> None:
    if subprocess.run([str(word) for word in words]).returncode != 0:
        sys.exit(f"Failed: {' '.join(map(str, words))}")


def simulate(case: Path, setting: str, *launcher: str) -> Array:
    drive = ("--drive", case / "drive.csv") if (case / "drive.csv").exists() else ()
    out = SCRATCH / "out.npy"
    options = (*drive, "--device", "cuda", "--set", setting, "--out", out)
    run(*launcher, PROGRAMS / "laserchorus", "simulate", case / "network.toml", *options)
    traces: Array = np.load(out)[0]
    return traces


def check_references() -> None:
    for case in CASES:
        expected = np.loadtxt(case / "expected.csv", delimiter=",", skiprows=1)[:, 1:]
        for setting, limit in (("run.tolerance=1e-3", 1e-3), (DOUBLE, 1e-6)):
            error = np.linalg.norm(simulate(case, setting) - expected) / np.linalg.norm(expected)
            print(f"{case.name}, {setting}: error {error:.1e}", flush=True)
            if not error <= limit:
                sys.exit(f"That is over {limit}")


def check_memory() -> None:
    for tool in ("memcheck", "initcheck", "racecheck"):
        for name in ("paper-source", "unequal-triangle"):
            sanitizer = ("compute-sanitizer", "--tool", tool, "--error-exitcode", "1")
            simulate(ROOT / "tests/reference" / name, "run.noise=independent", *sanitizer)


def compare_with_jax() -> None:
    ours = float(output_of("gpu_benchmark", str(PAPER)))
    share = ours * FLOPS_IN_RUN / 1e9 / float(output_of("gpu_peak"))
    print(f"laserchorus: {ours:,.0f} runs in a second of kernel time, {share:.0%} of the peak")

    import jax

    drive = jax.device_put(random_drive(1 << 15))
    solver = peers.compile_jax(50)
    theirs = len(drive) / best_seconds(lambda: solver(drive).block_until_ready())
    print(f"JAX, 2 ps, on {jax.devices()[0].device_kind}: {theirs:,.0f}; {ours / theirs:.1f}x")


if __name__ == "__main__":
    check_references()
    check_memory()
    run(PROGRAMS / "gpu_benchmark")
    compare_with_jax()
