"""Our steps beside CuPy, at 512³."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from cupyx.scipy import ndimage
from harness import (
    Ours,
    Voxels,
    median_ms,
    print_heading,
    print_row,
    ratio_cell,
    require_agreement,
    tiled,
    write_nrrd,
)

SIDE = 512


def compare(ours: Ours, voxels: Voxels, jobs: list[tuple[str, str, Any]], tolerance: float = 0) -> None:
    """Each job is a title, our step and the peer's function."""
    path = ours.folder / "input.nrrd"
    write_nrrd(path, voxels)
    resident = cupy.asarray(voxels)
    target = cupy.empty_like(resident)
    wait = cupy.cuda.Device().synchronize
    copy_ms, _ = median_ms(partial(cupy.copyto, target, resident), 21, wait)
    for title, step, peer in jobs:
        our_ms, result = ours.run(path, step)
        peer_ms, expected = median_ms(partial(peer, resident), 7, wait)
        require_agreement(title, "CuPy", result, cupy.asnumpy(expected), tolerance)
        print_row(title, f"{our_ms:.2f} ms", f"{our_ms / copy_ms:.1f}", ratio_cell(peer_ms, our_ms))


def box(width: int, content: str = "") -> tuple[str, str, Any]:
    peer = partial(ndimage.maximum_filter, size=width, mode="nearest")
    return f"Box dilation, uint16{content}, width {width}", f"dilate:radius={width // 2}", peer


def gaussian(sigma: int) -> tuple[str, str, Any]:
    peer = partial(ndimage.gaussian_filter, sigma=sigma, mode="nearest")
    return f"Gaussian, float32, σ {sigma}", f"gaussian:sigma={sigma}", peer


def ball(radius: int) -> tuple[str, str, Any]:
    z, y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1, -radius : radius + 1]
    peer = partial(ndimage.maximum_filter, footprint=cupy.asarray(x * x + y * y + z * z <= radius**2), mode="nearest")
    return f"Ball dilation, uint16, radius {radius}", f"dilate:shape=ball,radius={radius}", peer


def dense(ours: Ours) -> tuple[str, str, Any]:
    kernel = np.random.default_rng(2).uniform(-0.02, 0.02, (5, 5, 5)).astype(np.float32)
    write_nrrd(ours.folder / "kernel.nrrd", kernel)
    peer = partial(ndimage.convolve, weights=cupy.asarray(kernel), mode="nearest")
    return "Dense 5³ convolution, float32", f"convolve:kernel={ours.folder / 'kernel.nrrd'}", peer


def label(mask: Any) -> Any:
    return ndimage.label(mask, cupy.ones((3, 3, 3)))[0]


def time_classifier(ours: Ours, scan: Voxels) -> None:
    """Two classes of 30 stumps each, with no two tests alike, over all eight features."""
    features = ["x", "y", "z", "value", "gradient_x", "gradient_y", "gradient_z", "gradient_magnitude_squared"]
    stumps = [{"feature": features[i % 8], "threshold": 7 * i, "weight": (-1) ** i} for i in range(30)]
    classes = [{"label": 1, "stumps": stumps}, {"label": 2, "stumps": [{**s, "weight": 1} for s in stumps]}]
    model: Path = ours.folder / "model.json"
    model.write_text(json.dumps({"format": "voxwright-model", "version": 1, "features": "paper", "classes": classes}))
    path = ours.folder / "input.nrrd"
    write_nrrd(path, tiled(scan, 400))
    milliseconds, _ = ours.run(path, f"classify:model={model}")
    print_row("2 × 30 stumps over 400³, int16", f"{milliseconds:.2f} ms", "", "")


def time_learning(ours: Ours, scan: Voxels) -> None:
    """Air, soft tissue and bone, painted along some rows."""
    ct = tiled(scan, 256)
    strokes = np.zeros(ct.shape, np.uint8)
    rows = np.s_[40:200:60, 60:200:40]
    strokes[rows] = np.select([ct[rows] < -700, abs(ct[rows]) < 100, ct[rows] > 450], [1, 2, 3])
    paths = [ours.folder / name for name in ("input.nrrd", "strokes.nrrd", "result.nrrd")]
    write_nrrd(paths[0], ct)
    write_nrrd(paths[1], strokes)
    train, classify = ours.report("segment", paths[0], "--labels", paths[1], "-o", paths[2])["steps"]
    print_row("Training and 3 × 60 trees over 256³", f"{train['ms']:.0f} + {classify['ms']:.1f} ms", "", "")


def run(ours: Ours, scan: Voxels) -> None:
    name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    print(f"\n{name}, {SIDE}³, CuPy {cupy.__version__}")
    print_heading("Job", "Voxwright", "Copies", "CuPy")
    ct = tiled(scan, SIDE)
    random = np.random.default_rng(1)
    boxes = [box(3), box(7), box(15), box(25), box(65), box(129)]
    median = ("Median 3³, uint16", "median", partial(ndimage.median_filter, size=3, mode="nearest"))
    compare(ours, (ct + 1024).astype(np.uint16), [*boxes, ball(3), ball(7), median])
    compare(ours, random.integers(0, 65536, ct.shape, np.uint16), [box(7, " noise")])
    compare(
        ours,
        ct.astype(np.float32),
        [gaussian(1), gaussian(2), gaussian(4), dense(ours)],
        tolerance=0.01,
    )
    # CuPy leaves its taps uncorrected, which gives a constant of 3000 a Laplacian of about -0.8.
    laplace = partial(ndimage.gaussian_laplace, sigma=2, mode="nearest")
    compare(
        ours,
        ct.astype(np.float32),
        [("Laplacian of Gaussian, float32, σ 2", "laplacian:sigma=2", laplace)],
        tolerance=1.5,
    )
    for percent in (10, 50):
        mask = (random.integers(0, 100, ct.shape, np.uint8) < percent).astype(np.uint8)
        compare(ours, mask, [(f"Labelling, {percent}% noise", "label", label)])
    for content, mask in (("within bone", ct >= 300), ("to bone", ct < 300)):
        peer = partial(ndimage.distance_transform_edt, float64_distances=False)
        compare(ours, mask.astype(np.uint8), [(f"Distance, {content}", "distance", peer)], tolerance=1e-4)
    time_classifier(ours, scan)
    time_learning(ours, scan)
