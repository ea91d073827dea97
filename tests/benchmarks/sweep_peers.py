"""The jobs of the sweep as CuPy, cuCIM and pyclesperanto spell them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import numpy as np
import pyclesperanto as cle
from cucim import skimage
from cupyx.scipy import ndimage
from harness import Voxels, median_ms

Calls = dict[str, Callable[[Any], Any]]

# A peer that visits more neighbours than this takes seconds, and is never the fastest.
MOST_NEIGHBOURS = 5000
MORPHOLOGY = {
    "dilate": (ndimage.grey_dilation, "maximum_filter", "isotropic_dilation"),
    "erode": (ndimage.grey_erosion, "minimum_filter", "isotropic_erosion"),
    "open": (ndimage.grey_opening, "grayscale_opening", "isotropic_opening"),
    "close": (ndimage.grey_closing, "grayscale_closing", "isotropic_closing"),
    "tophat": (ndimage.white_tophat, "top_hat", ""),
    "blackhat": (ndimage.black_tophat, "bottom_hat", ""),
    "morph-gradient": (ndimage.morphological_gradient, "", ""),
}


def each_axis(name: str, size: float) -> dict[str, float]:
    return {f"{name}_{axis}": size for axis in "xyz"}


def morphology(name: str, shape: str, radius: int, kind: str) -> Calls:
    of_cupy, of_cle, of_cucim = MORPHOLOGY[name]
    z, y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1, -radius : radius + 1]
    ball = x * x + y * y + z * z <= radius**2
    calls: Calls = {}
    if shape == "box":
        calls["CuPy"] = partial(of_cupy, size=2 * radius + 1, mode="nearest")
    if shape == "ball" and ball.sum() <= MOST_NEIGHBOURS and kind != "mask":
        calls["CuPy"] = partial(of_cupy, footprint=cupy.asarray(ball), mode="nearest")
    if of_cle and shape in ("box", "ball") and radius <= 5:
        connectivity = "box" if shape == "box" else "sphere"
        calls["cle"] = partial(getattr(cle, of_cle), **each_axis("radius", radius), connectivity=connectivity)
    if of_cucim and shape == "ball" and kind == "mask":
        calls["cuCIM"] = partial(getattr(skimage.morphology, of_cucim), radius=radius)
    return calls


def on_labels(name: str, shape: str, radius: int) -> Calls:
    if name == "dilate" and shape == "ball":
        return {"cuCIM": partial(skimage.segmentation.expand_labels, distance=radius)}
    if name in ("dilate", "erode") and shape == "box":
        return {"cle": partial(getattr(cle, f"{name}_labels"), radius=radius)}
    if name == "keep":
        return {"cle": partial(cle.remove_small_labels, minimum_size=50)}
    return {}


def median(radius: int) -> Calls:
    if radius > 2:
        return {}
    return {
        "cuCIM": partial(skimage.filters.median, footprint=(2 * radius + 1,) * 3),
        "cle": partial(cle.median, **each_axis("radius", radius)),
    }


def linear(sigma: float, radius: int) -> dict[str, Calls]:
    floats = {"sigma": sigma, "mode": "nearest", "output": np.float32}
    return {
        "gaussian": {
            "CuPy": partial(ndimage.gaussian_filter, sigma=sigma, mode="nearest"),
            "cuCIM": partial(skimage.filters.gaussian, sigma=sigma, preserve_range=True),
            "cle": partial(cle.gaussian_blur, **each_axis("sigma", sigma)),
        },
        "mean": {
            "CuPy": partial(ndimage.uniform_filter, size=2 * radius + 1, mode="nearest"),
            "cle": partial(cle.mean_filter, **each_axis("radius", radius)),
        },
        "unsharp": {"cuCIM": partial(skimage.filters.unsharp_mask, radius=sigma, preserve_range=True)},
        "derivative": {"CuPy": partial(ndimage.gaussian_filter, order=(0, 0, 1), **floats)},
        "gradient": {"CuPy": partial(ndimage.gaussian_gradient_magnitude, **floats)},
        "laplacian": {"CuPy": partial(ndimage.gaussian_laplace, **floats)},
        "dog": {
            "cuCIM": partial(skimage.filters.difference_of_gaussians, low_sigma=sigma),
            "cle": partial(
                cle.difference_of_gaussian, **each_axis("sigma1", sigma), **each_axis("sigma2", 1.6 * sigma)
            ),
        },
    }


def others(keys: dict[str, str]) -> dict[str, Calls]:
    side = 9 if keys.get("kernel", "").endswith("9.nrrd") else 3
    kernel = cupy.random.uniform(-1, 1, (side,) * 3, np.float32)
    return {
        "convolve": {"CuPy": partial(ndimage.convolve, weights=kernel, mode="nearest", output=np.float32)},
        "resample": {
            "cuCIM": partial(skimage.transform.rescale, scale=float(keys.get("factor", 1)), preserve_range=True)
        },
        "threshold": {"CuPy": lambda voxels: voxels >= 81, "cle": partial(cle.greater_constant, scalar=80)},
        "otsu": {"cuCIM": lambda voxels: voxels > skimage.filters.threshold_otsu(voxels), "cle": cle.threshold_otsu},
        "hysteresis": {"cuCIM": partial(skimage.filters.apply_hysteresis_threshold, low=80, high=124)},
        "fill-holes": {"CuPy": ndimage.binary_fill_holes},
        "distance": {"CuPy": partial(ndimage.distance_transform_edt, float64_distances=False)},
        "label": {"cuCIM": skimage.measure.label, "cle": cle.connected_component_labeling},
        "islands": {
            "cuCIM": lambda mask: skimage.morphology.remove_small_objects(mask > 0, max_size=49, connectivity=3)
        },
    }


def calls_for(name: str, setting: str, kind: str) -> Calls:
    keys = dict(pair.split("=") for pair in setting.split(",") if pair)
    shape, radius = keys.get("shape", "box"), int(keys.get("radius", 1))
    if kind == "labels":
        return on_labels(name, shape, radius)
    if name in MORPHOLOGY:
        return morphology(name, shape, radius, kind)
    if name == "median":
        return median(radius)
    return {**linear(float(keys.get("sigma", 1)), radius), **others(keys)}.get(name, {})


class Peers:
    def __init__(self, inputs: dict[str, Voxels]) -> None:
        self.in_cuda = {kind: cupy.asarray(voxels) for kind, voxels in inputs.items()}
        self.in_opencl = {kind: cle.push(voxels) for kind, voxels in inputs.items()}
        cle.wait_for_kernel_to_finish(True)
        self.wait = cupy.cuda.Device().synchronize

    def copy_ms(self, kind: str) -> float:
        source = self.in_cuda[kind]
        return median_ms(partial(cupy.copyto, cupy.empty_like(source), source), 21, self.wait)[0]

    def fastest(self, name: str, setting: str, kind: str) -> tuple[float, str] | None:
        """Its time and name, if any peer offers the job. Each is timed once, after a warm-up."""
        times = [
            (median_ms(partial(call, (self.in_opencl if peer == "cle" else self.in_cuda)[kind]), 1, self.wait)[0], peer)
            for peer, call in calls_for(name, setting, kind).items()
        ]
        return min(times, default=None)
