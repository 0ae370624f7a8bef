"""What Python adds to the library's own time. The command must be on the path."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import laserchorus


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_ms(*calls: Callable[[], object], repeats: int) -> list[float]:
    """Each call's least CPU time. They take turns, so that a busy spell slows all of them."""
    times = np.empty((repeats, len(calls)))
    for repeat, index in np.ndindex(times.shape):
        start = cpu_seconds()
        calls[index]()
        times[repeat, index] = cpu_seconds() - start
    return list(1e3 * times.min(axis=0))


def compare(name: str, in_python: Callable[[], object], arguments: str) -> None:
    command = ["laserchorus", *arguments.split(), "--threads", "1"]
    ours, theirs = least_ms(in_python, lambda: subprocess.run(command, check=True), repeats=5)
    print(f"{name}: {ours:.0f} ms in Python, {theirs:.0f} ms as a command")


def main() -> None:
    network = laserchorus.Network.from_preset("paper", duration_ns=10, record=[8])
    drives = np.random.default_rng(1).uniform(0, 1, (2048, 100, 8))
    Path("network.toml").write_text(network.to_toml())
    np.save("drives.npy", drives)
    compare(
        "2,048 runs of 10 ns",
        lambda: laserchorus.simulate(network, drives, threads=1),
        "simulate network.toml --drive drives.npy --out traces.npy",
    )

    recogniser = laserchorus.Recogniser.enroll(*laserchorus.load_sample(), "paper")
    images, _ = laserchorus.load_sample("test")
    recogniser.save("digits.model")
    np.save("images.npy", images)
    compare(
        "1,000 images",
        lambda: recogniser.recognize(images, threads=1),
        "recognize digits.model images.npy --out labels.csv",
    )

    short = network.replace(duration_ns=1)
    (whole,) = least_ms(lambda: laserchorus.simulate(short, drives[0, :10]), repeats=200)
    print(f"One run of 1 ns: {whole:.3f} ms in Python, simulation included")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
