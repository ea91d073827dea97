import subprocess
import sys
import textwrap

import numpy as np
import pytest

import voxwright as vw

SPACING = (0.5, 0.5, 1.0)


@pytest.fixture
def grains():
    """Three noisy balls, of which two touch."""
    z, y, x = np.mgrid[:24, :40, :53]
    balls = [(x - cx) ** 2 + (y - cy) ** 2 + 4 * (z - 12) ** 2 < 81 for cx, cy in ((11, 12), (27, 12), (40, 28))]
    noise = np.random.default_rng(1).integers(0, 40, x.shape)
    return (100 + 800 * np.any(balls, axis=0) + noise).astype(np.int16)


@pytest.fixture
def scan(grains):
    return vw.Volume(grains, SPACING, origin=(3, -2, 10))


@pytest.fixture
def strokes(grains):
    painted = np.zeros(grains.shape, np.uint8)
    painted[12, 12, 5:33] = 2
    painted[12, 26, 2:28] = painted[2, 20, 2:50] = 1
    return painted


@pytest.fixture
def cli(tmp_path):
    return lambda *words: subprocess.run(["voxwright-cli", *map(str, words)], check=True, cwd=tmp_path)


@pytest.fixture
def python():
    """Runs code in an interpreter of its own."""

    def run(code, **options):
        text = "import numpy as np, voxwright as vw\n" + textwrap.dedent(code)
        return subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, timeout=300, **options)

    return run
