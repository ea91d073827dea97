"""The structure steps beside localthickness, scikit-image and a SciPy solver. Each peer is timed once."""

import csv
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import localthickness
import numpy as np
import SimpleITK as sitk
from harness import Ours, Voxels, print_heading, print_row, ratio_cell, read_nrrd, write_nrrd
from scipy import ndimage, sparse
from scipy.sparse.linalg import cg
from skimage import measure, morphology, restoration, segmentation


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def last_step(ours: Ours, voxels: Voxels, *steps: str) -> tuple[float, Voxels]:
    write_nrrd(ours.folder / "input.nrrd", voxels)
    report = ours.report("run", ours.folder / "input.nrrd", "-o", ours.folder / "result.nrrd", *steps)
    return report["steps"][-1]["ms"], read_nrrd(ours.folder / "result.nrrd")


def tortuosity(phase: Voxels) -> float:
    """Along the first axis, by conjugate gradients with a Jacobi preconditioner, from a linear concentration."""
    components = ndimage.label(phase)[0]
    conducts = np.isin(components, np.intersect1d(components[0], components[-1])) & phase
    index = np.cumsum(conducts).reshape(phase.shape) - 1
    pairs = []
    for axis in range(3):
        own, numbers = np.moveaxis(conducts, axis, 0), np.moveaxis(index, axis, 0)
        linked = own[:-1] & own[1:]
        pairs.append((numbers[:-1][linked], numbers[1:][linked]))
    first, second = np.concatenate(pairs, axis=1)
    depth = np.nonzero(conducts)[0]
    links = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(len(depth),) * 2)
    links += links.T
    outlet = 2.0 * (depth == len(phase) - 1)
    diagonal = links.sum(axis=1) + 2.0 * (depth == 0) + outlet
    matrix = (sparse.diags_array(diagonal) - links).tocsr()
    values = (depth + 0.5) / len(phase)
    values += cg(matrix, outlet - matrix @ values, rtol=1e-3, M=sparse.diags_array(1 / diagonal))[0]
    flux = values @ (matrix @ values) - 2 * outlet @ values + outlet.sum()
    return float(phase.mean() * phase[0].size / len(phase) / flux)


def compare_tortuosity(ours: Ours, rock: Voxels) -> None:
    write_nrrd(ours.folder / "input.nrrd", rock)
    table = ours.folder / "table.csv"
    ours_ms = ours.report("morphometry", ours.folder / "input.nrrd", "-o", table, "--measures", "tortuosity")["steps"][
        0
    ]["ms"]
    with table.open() as file:
        found = [float(row[f"tortuosity_{axis}"]) for row in csv.DictReader(file) for axis in "zyx"]
    theirs, expected = timed(
        lambda: [tortuosity(np.moveaxis(rock == label, axis, 0)) for label in (0, 1) for axis in range(3)]
    )
    agreement = f"within {100 * np.abs(np.divide(found, expected) - 1).max():.2f}%"
    print_row("Six tortuosities, 100³ of Berea", f"{ours_ms:.0f} ms", "SciPy", ratio_cell(theirs, ours_ms), agreement)


def run(ours: Ours, data: Path, sand: Voxels) -> None:
    def structure(name: str) -> Voxels:
        return (sitk.GetArrayFromImage(sitk.ReadImage(data / f"structures/{name}.nrrd")) > 0).astype(np.uint8)

    def row(job: str, ours_ms: float, peer: str, theirs: float, agreement: str) -> None:
        print_row(job, f"{ours_ms:.0f} ms", peer, ratio_cell(theirs, ours_ms), agreement)

    print_heading("Job", "Voxwright", "Peer", "Its time", "Agreement")
    bone = structure("bone")
    ours_ms, maps = zip(*(last_step(ours, bone, f"thickness:label={label}") for label in (0, 1)), strict=True)
    theirs, radii = timed(lambda: [localthickness.local_thickness(bone == label) for label in (0, 1)])
    means = ", ".join(
        f"{100 * (own.sum() / (2 * peer.sum()) - 1):+.0f}%" for own, peer in zip(maps, radii, strict=True)
    )
    row("`thickness`, both phases of the bone", sum(ours_ms), "localthickness", theirs, f"means {means}")

    own_ms, curves = last_step(ours, bone, "skeleton")
    theirs, lee = timed(lambda: morphology.skeletonize(bone))
    eulers = ", ".join(str(measure.euler_number(own > 0, 3)) for own in (bone, curves, lee))
    row("`skeleton` of the bone", own_ms, "scikit-image", theirs, f"Euler numbers of bone, ours and theirs: {eulers}")

    own_ms, smooth = last_step(ours, sand, "nl-means:noise=6")
    theirs, peer = timed(lambda: restoration.denoise_nl_means(sand.astype(np.float32), 3, 2, h=4.2, sigma=6))
    row("`nl-means`, 200³ of sand", own_ms, "scikit-image", theirs, f"{np.std(smooth - peer):.1f} grey values RMS")

    own_ms, labels = last_step(
        ours, sand, "threshold:low=125", "label:as=s", "watershed:from=input,seeds=s,basins=bright"
    )
    seeds = ndimage.label(sand >= 125, np.ones((3, 3, 3)))[0]
    theirs, peer = timed(lambda: segmentation.watershed(255 - sand, seeds))
    row("`watershed`, 200³ of sand", own_ms, "scikit-image", theirs, f"{100 * np.mean(labels == peer):.0f}% of voxels")

    compare_tortuosity(ours, structure("berea")[:100, :100, :100])
