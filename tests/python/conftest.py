import subprocess

import numpy as np
import pytest

import laserchorus


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the `laserchorus` that is on the path, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, status=0):
        done = subprocess.run(["laserchorus", *arguments.split()], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def digits():
    """Three images of each digit, as bytes."""
    images, labels = laserchorus.load_sample()
    chosen = np.arange(len(labels)) % 40 < 3
    return np.rint(images[chosen] * 255).astype(np.uint8), labels[chosen]
