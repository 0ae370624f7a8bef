"""Prints the tables of docs/speed.md. Start it with benchmarks/run."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import peers
from workload import (
    CORES,
    FLOPS_IN_RUN,
    SCRATCH,
    Array,
    Cost,
    amplitudes,
    best_seconds,
    command,
    median_error,
    output_of,
    random_drive,
    simulate,
    sparse_network,
)

RUNS = 20_480
CHECKED_RUNS = 512
TOLERANCES = (1, 0.3, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 1e-3)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


@cache
def truth() -> Array:
    return amplitudes(random_drive(CHECKED_RUNS), "run.tolerance=1e-10")


@cache
def our_error(*settings: str) -> float:
    return median_error(amplitudes(random_drive(CHECKED_RUNS), *settings), truth())


def loosest(error: float = 1e-3) -> str:
    settings = (f"run.tolerance={tolerance}" for tolerance in TOLERANCES)
    return next(setting for setting in settings if our_error(setting) <= error)


def time_peer(
    name: str, solver: peers.Solver, runs: int, noisy: bool = False
) -> tuple[float, float]:
    drive = random_drive(runs)
    error = median_error(solver(drive[:CHECKED_RUNS]), truth())
    rate = runs / best_seconds(partial(solver, drive))
    row(name, "" if noisy else f"{error:.1e}", f"{rate:,.0f}", "")
    return rate, error


def time_us(peer_rate: float, *settings: str, options: tuple[str, ...] = ()) -> float:
    rate = RUNS / simulate(random_drive(RUNS), *settings, options=options).seconds
    error = "" if "run.noise=independent" in settings else f"{our_error(*settings):.1e}"
    name = ", ".join(("**laserchorus**", *settings, *options[1:])).replace("run.", "")
    row(name, error, f"{rate:,.0f}", f"{rate / peer_rate:.1f}x")
    return rate


def compare_with_peers() -> None:
    table("Solver, on one core", "Error", "Runs a second", "Against the peer above")
    time_peer("NumPy, 1 ps", peers.numpy_solver(100), 512)
    time_peer("JAX, 1 ps", peers.jax_solver(100), 64)
    rate, error = time_peer("JiTCDDE", peers.jitcdde_solver(2e-6), 24)
    time_us(rate, loosest(error))
    rate, _ = time_peer("Numba, 1 ps", peers.numba_solver(100), 2048)
    time_us(rate, "run.tolerance=0.001")
    rate, _ = time_peer("Numba, 2 ps", peers.numba_solver(50), 4096)
    time_us(rate, loosest())
    if "avx512" in subprocess.check_output(["lscpu"], text=True):
        time_us(rate, loosest(), options=("--simd", "AVX2"))
    rate, _ = time_peer("Numba, 2 ps, noise", peers.numba_solver(50, noise=True), 1024, noisy=True)
    time_us(rate, loosest(), "run.noise=independent")
    rate, _ = time_peer("Numba, 2 ps, double", peers.numba_solver(50, double=True), 2048)
    time_us(rate, loosest(), "run.precision=double")

    seconds = simulate(random_drive(RUNS), "run.tolerance=1").seconds
    gflops = RUNS / seconds * FLOPS_IN_RUN / 1e9
    peak = float(output_of("peak_benchmark"))
    print(f"\n{gflops:.0f} of {peak:.0f} GFLOP/s, or {gflops / peak:.0%}")


def compare_threads() -> None:
    one, two = (simulate(random_drive(2 * RUNS), loosest(), threads=n).seconds for n in (1, 2))
    print(f"\nTwo threads are {one / two:.2f}x one")


def time_single_runs() -> None:
    table("One long run", "Seconds", "Ratio")
    scalar = min(float(output_of("scalar_rk4_benchmark", "50000")) for _ in range(3))
    ours = simulate(random_drive(1, 500_000), loosest()).seconds
    row("Scalar RK4, the paper's network for 50 µs", f"{scalar:.2f}", "")
    row("**laserchorus**", f"{ours:.2f}", f"{scalar / ours:.1f}x as fast")
    batch, alone = (
        simulate(
            random_drive(runs, 64_000 // runs, 64),
            "run.tolerance=0.01",
            network=sparse_network(64, 3),
        ).seconds
        for runs in (64, 1)
    )
    row("64 lasers, 64 runs of 0.1 µs", f"{batch:.2f}", "")
    row("64 lasers, one run of 6.4 µs", f"{alone:.2f}", f"{alone / batch:.1f}x the cost")


def check_scaling() -> None:
    def sparse(lasers: int, links: int) -> Callable[[], Cost]:
        drive = random_drive(32, 200, lasers)
        return partial(simulate, drive, network=sparse_network(lasers, links))

    def paper(runs: int, rows: int) -> Callable[[], Cost]:
        return partial(simulate, random_drive(runs, rows))

    def undriven(duration_ns: int) -> Callable[[], Cost]:
        return partial(simulate, random_drive(1), f"run.duration_ns={duration_ns}")

    table("Ten times the", "Seconds", "Ratio", "Peak MB")
    for name, jobs in {
        "Runs: 2,048 to 20,480": (paper(2048, 112), paper(20_480, 112)),
        "Duration: 10 to 100 µs": (undriven(10_000), undriven(100_000)),
        "Lasers: 100 to 1,000, 3 links each": (sparse(100, 3), sparse(1000, 3)),
        "Links: 3 to 30 each, 100 lasers": (sparse(100, 3), sparse(100, 30)),
    }.items():
        small, large = (job() for job in jobs)
        seconds = f"{small.seconds:.2f} to {large.seconds:.2f}"
        memory = f"{small.megabytes:.0f} to {large.megabytes:.0f}"
        row(name, seconds, f"{large.seconds / small.seconds:.1f}x", memory)


def time_features() -> None:
    """Random pixels, mostly blank, stand in for digits: only the time matters here."""
    random = np.random.default_rng(1)
    for count in (1, 400, 6000, 60_000):
        ink = random.random((count, 28, 28)) < 0.2
        np.save(
            SCRATCH / f"images-{count}.npy",
            (ink * random.integers(256, size=ink.shape)).astype("u1"),
        )
        np.save(SCRATCH / f"labels-{count}.npy", np.arange(count) % 10)

    def enroll(count: int, *more: object) -> tuple[object, ...]:
        files = (SCRATCH / f"images-{count}.npy", "--labels", SCRATCH / f"labels-{count}.npy")
        return ("enroll", *files, "--preset", "paper", "--out", SCRATCH / f"{count}.model", *more)

    def recognize(references: int, count: int) -> tuple[object, ...]:
        files = (SCRATCH / f"{references}.model", SCRATCH / f"images-{count}.npy")
        return ("recognize", *files, "--out", SCRATCH / "labels.csv")

    table("Command, on two cores, with `paper`", "Seconds", "Peak MB")
    for name, words in {
        "Enrol 400 images": enroll(400),
        "Enrol 60,000": enroll(60_000),
        "Recognise 1 image against 400 references": recognize(400, 1),
        "6,000 against 400": recognize(400, 6000),
        "60,000 against 400": recognize(400, 60_000),
        "6,000 against 60,000": recognize(60_000, 6000),
        "The paper's table: 144,000 noisy images": ("reproduce", "--table"),
    }.items():
        cost = command(*words, threads=2, repeats=1)
        row(name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")
    for out in ("out.npy", "out.csv"):
        cost = simulate(random_drive(4096), loosest(), threads=2, out=out)
        row(
            f"Simulate 4.6 million samples into {out}",
            f"{cost.seconds:.2f}",
            f"{cost.megabytes:.0f}",
        )


def check_accuracy() -> None:
    print("\n" + output_of("accuracy_benchmark"), end="")


SECTIONS = {
    "peers": compare_with_peers,
    "threads": compare_threads,
    "single": time_single_runs,
    "scaling": check_scaling,
    "features": time_features,
    "accuracy": check_accuracy,
}

if __name__ == "__main__":
    os.sched_setaffinity(0, CORES[:1])
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
