"""Our steps beside SciPy, SimpleITK and the fastest other libraries for a CPU, at 256³."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cc3d
import diplib
import edt
import fastmorph
import numpy as np
import scipy
import SimpleITK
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
from scipy import ndimage

SIDE = 256
PEERS = ("SciPy", "SimpleITK", "DIPlib", "fastmorph, cc3d or edt")
CORES = len(os.sched_getaffinity(0))


@dataclass
class Job:
    title: str
    step: str
    voxels: Voxels
    peers: list[Callable[[], Any] | None]
    # Without it, each peer's own result is compared with ours.
    reference: Voxels | None = None
    tolerance: float = 0


def box(voxels: Voxels, width: int, content: str = "") -> Job:
    image = SimpleITK.GetImageFromArray(voxels)
    peers: list[Callable[[], Any] | None] = [
        partial(ndimage.maximum_filter, voxels, width, mode="nearest"),
        partial(SimpleITK.GrayscaleDilate, image, [width // 2] * 3, SimpleITK.sitkBox),
        partial(diplib.Dilation, voxels, diplib.SE(width, "rectangular")),
        None,
    ]
    if width == 3:  # its only width
        peers[3] = partial(fastmorph.dilate, voxels, mode=fastmorph.Mode.grey, parallel=CORES)
    return Job(f"Box dilation{content}, width {width}", f"dilate:radius={width // 2}", voxels, peers)


def gaussian(voxels: Voxels, sigma: int) -> Job:
    """Each peer has its own taps and rounding, so ours is checked against SciPy in float instead."""
    peers: list[Callable[[], Any] | None] = [
        partial(ndimage.gaussian_filter, voxels, sigma, mode="nearest"),
        partial(SimpleITK.SmoothingRecursiveGaussian, SimpleITK.GetImageFromArray(voxels), sigma),
        partial(diplib.Gauss, voxels, [sigma], method="FIR", boundaryCondition=["zero order"], truncation=4),
        None,
    ]
    reference = ndimage.gaussian_filter(voxels.astype(np.float32), sigma, mode="nearest")
    return Job(f"Gaussian, σ {sigma}", f"gaussian:sigma={sigma}", voxels, peers, reference, tolerance=0.501)


def ball(voxels: Voxels, radius: int) -> Job:
    """SimpleITK's ball is a little fatter than ours, so ours is checked against SciPy's exact one."""
    z, y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1, -radius : radius + 1]
    exact = partial(ndimage.maximum_filter, voxels, footprint=x * x + y * y + z * z <= radius**2, mode="nearest")
    peers: list[Callable[[], Any] | None] = [
        None,
        partial(SimpleITK.GrayscaleDilate, SimpleITK.GetImageFromArray(voxels), [radius] * 3, SimpleITK.sitkBall),
        partial(diplib.Dilation, voxels, diplib.SE(2 * radius + 0.01, "elliptic")),
        None,
    ]
    return Job(f"Ball dilation, radius {radius}", f"dilate:shape=ball,radius={radius}", voxels, peers, exact())


def median(voxels: Voxels) -> Job:
    peers: list[Callable[[], Any] | None] = [
        None,
        partial(SimpleITK.Median, SimpleITK.GetImageFromArray(voxels), [1] * 3),
        partial(diplib.MedianFilter, voxels, diplib.Kernel(3, "rectangular"), ["zero order"]),
        None,
    ]
    return Job("Median 3³", "median", voxels, peers)


def label(mask: Voxels, content: str) -> Job:
    peers: list[Callable[[], Any] | None] = [
        lambda: ndimage.label(mask, np.ones((3, 3, 3)))[0],
        partial(SimpleITK.ConnectedComponent, SimpleITK.GetImageFromArray(mask), True),
        None,
        partial(cc3d.connected_components, mask, connectivity=26),
    ]
    return Job(f"Labelling, {content}", "label", mask, peers)


def distance(mask: Voxels, content: str) -> Job:
    """SimpleITK measures from the voxels that are set, and gives those a sign, so ours is checked against SciPy."""
    zeros = SimpleITK.GetImageFromArray(1 - mask)
    peers: list[Callable[[], Any] | None] = [
        partial(ndimage.distance_transform_edt, mask),
        partial(SimpleITK.SignedMaurerDistanceMap, zeros, squaredDistance=False),
        partial(diplib.EuclideanDistanceTransform, mask.astype(bool), "object"),
        partial(edt.edt, mask, parallel=CORES),
    ]
    reference = ndimage.distance_transform_edt(mask).astype(np.float32)
    return Job(f"Distance, {content}", "distance", mask, peers, reference)


def time_peer(peer: Callable[[], Any]) -> tuple[float, Any]:
    """A call that takes over a second needs no warm-up and no repeats."""
    start = time.perf_counter()
    result = peer()
    seconds = time.perf_counter() - start
    return (1000 * seconds, result) if seconds > 1 else median_ms(peer, 3)


def compare(ours: Ours, job: Job) -> None:
    path = ours.folder / "input.nrrd"
    write_nrrd(path, job.voxels)
    our_ms, result = ours.run(path, job.step)
    copy_ms, _ = median_ms(partial(np.copyto, np.empty_like(job.voxels), job.voxels), 9)
    if job.reference is not None:
        require_agreement(job.title, "the reference", result, job.reference, job.tolerance)
    cells = []
    for name, peer in zip(PEERS, job.peers, strict=True):
        if peer is None:
            cells.append("")
            continue
        peer_ms, theirs = time_peer(peer)
        if job.reference is None:
            voxels = SimpleITK.GetArrayViewFromImage(theirs) if name == "SimpleITK" else np.asarray(theirs)
            require_agreement(job.title, name, result, voxels, job.tolerance)
        cells.append(ratio_cell(peer_ms, our_ms))
    print_row(job.title, f"{our_ms:.1f} ms", f"{our_ms / copy_ms:.1f}", *cells)


def run(ours: Ours, scan: Voxels) -> None:
    print(f"\n{CORES} CPU cores, {SIDE}³ int16, SciPy {scipy.__version__}, SimpleITK {SimpleITK.__version__}")
    print_heading("Job", "Voxwright", "Copies", *PEERS)
    ct = tiled(scan, SIDE)
    random = np.random.default_rng(1)
    for width in (3, 7, 15, 25, 65, 129):
        compare(ours, box(ct, width))
    compare(ours, box(random.integers(-32768, 32768, ct.shape, np.int16), 7, " of noise"))
    compare(ours, ball(ct, 3))
    compare(ours, median(ct))
    compare(ours, gaussian(ct, 2))
    compare(ours, label((ct >= 300).astype(np.uint8), "bone"))
    compare(ours, label((random.random(ct.shape) < 0.5).astype(np.uint8), "50% noise"))
    compare(ours, distance((ct >= 300).astype(np.uint8), "within bone"))
    compare(ours, distance((ct < 300).astype(np.uint8), "to bone"))
