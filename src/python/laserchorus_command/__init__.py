"""Starts the native `laserchorus` command. It is a package of its own, so as not to load NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and so would the command and the gnuplot that it starts.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "laserchorus"), ["laserchorus", *sys.argv[1:]])
