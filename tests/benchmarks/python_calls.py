"""What the Python package adds to a step, and its time from array to array beside pyclesperanto's and SciPy's."""

from functools import partial
from typing import Any

import numpy as np
import pyclesperanto as cle
from harness import Voxels, median_ms, print_heading, print_row, ratio_cell, require_agreement, tiled
from scipy import ndimage

import voxwright as vw

BALL = np.linalg.norm(np.indices((7, 7, 7)) - 3, axis=0) <= 3


def each_axis(name: str, value: float) -> dict[str, float]:
    return {f"{name}_{axis}": value for axis in "xyz"}


def as_array(function: Any, *arguments: Any, **keywords: Any) -> Voxels:
    return np.asarray(function(*arguments, **keywords))


def run(device: str, scan: Voxels) -> None:
    name = vw.use_device(device).name
    cle.select_device(name)
    tiny = vw.Volume(tiled(scan, 8))
    print_heading("A whole call on 8³ voxels that are on the device", "Time")
    for title, call in (("threshold", partial(vw.threshold, tiny, 300)), ("gaussian", partial(vw.gaussian, tiny, 1))):
        print_row(f"`{title}`", f"{median_ms(call, 2000)[0]:.3f} ms")

    side = 512 if device == "gpu" else 256
    # pyclesperanto's Gaussian gives floats.
    floats, words = tiled(scan, side).astype(np.float32), (tiled(scan, side) - scan.min()).astype(np.uint16)
    jobs = {
        "Gaussian, float32, σ 2": (
            partial(as_array, vw.gaussian, floats, 2),
            partial(as_array, cle.gaussian_blur, floats, **each_axis("sigma", 2)),
            partial(ndimage.gaussian_filter, floats, 2, mode="nearest"),
        ),
        "Ball opening, uint16, radius 3": (
            partial(as_array, vw.open, words, 3, "ball"),
            partial(as_array, cle.grayscale_opening, words, **each_axis("radius", 3), connectivity="sphere"),
            partial(ndimage.grey_opening, words, footprint=BALL, mode="nearest"),
        ),
    }
    print_heading(f"From array to array, {side}³", "Voxwright", "pyclesperanto", "SciPy")
    for title, (ours, of_cle, of_scipy) in jobs.items():
        our_ms, result = median_ms(ours, 5)
        scipy_ms, exact = median_ms(of_scipy, 1)
        require_agreement(title, "SciPy", result, exact, 0.01)
        print_row(title, f"{our_ms:.0f} ms", ratio_cell(median_ms(of_cle, 3)[0], our_ms), ratio_cell(scipy_ms, our_ms))
