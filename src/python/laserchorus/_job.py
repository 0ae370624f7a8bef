"""What every long call takes: a limit on threads, and a listener for progress."""

import operator
import sys
from collections.abc import Callable
from typing import TypeAlias

from ._core import InputError

Progress: TypeAlias = bool | Callable[[float], object] | None
Job: TypeAlias = tuple[int, Callable[[float], object] | None]


def job(threads: int, progress: Progress) -> Job:
    if callable(progress):
        return count("threads", threads, 0), progress
    return count("threads", threads, 0), _percent_printer() if progress else None


def count(name: str, value: int, least: int) -> int:
    """Refuses what is not a whole number, or is too small."""
    if not hasattr(value, "__index__") or not least <= operator.index(value) < 2**53:
        raise InputError(f"{name} cannot be {value!r}; give a whole number from {least} up")
    return operator.index(value)


def _percent_printer() -> Callable[[float], None]:
    shown = -1

    def show(fraction: float) -> None:
        nonlocal shown
        percent = int(100 * fraction)
        if percent > shown:
            shown = percent
            print(f"\r{percent:3}%", end="\n" * (percent == 100), file=sys.stderr, flush=True)

    return show
