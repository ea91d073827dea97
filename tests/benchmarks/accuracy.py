"""The Dice of `segment` beside that of a random forest, from the given strokes and from five seeded sets."""

import subprocess
from pathlib import Path

import numpy as np
import SimpleITK
import slicerio
from harness import Ours, Voxels, print_heading, print_row
from scipy import ndimage
from sklearn.ensemble import RandomForestClassifier

SEEDS = range(5)


def draw_stroke(plane: Voxels, area: Voxels, label: int, random: np.random.Generator) -> None:
    """A random walk that keeps away from the edge of the area."""
    inner = ndimage.binary_erosion(area)
    inner = inner if inner.sum() > 8 else area
    if not inner.any():
        return
    place, angle = random.choice(np.argwhere(inner)).astype(float), random.uniform(0, 2 * np.pi)
    for _ in range(36):
        plane[tuple(np.floor(place + 0.5).astype(int))] = label
        for attempt in range(20):
            angle += random.normal(0, 0.15 + 0.2 * attempt)
            ahead = place + (np.cos(angle), np.sin(angle))
            voxel = np.floor(ahead + 0.5).astype(int)
            if (voxel >= 0).all() and (voxel < inner.shape).all() and inner[tuple(voxel)]:
                place = ahead
                break


def seeded_strokes(truth: Voxels, seed: int) -> Voxels:
    """For each class, a stroke on three slices along each axis, and beside each one of background."""
    random, strokes = np.random.default_rng(seed), np.zeros_like(truth)
    for label in range(2, truth.max() + 1):
        for axis in range(3):
            known, painted = np.moveaxis(truth, axis, 0), np.moveaxis(strokes, axis, 0)
            areas = (known == label).sum((1, 2))
            for third in np.array_split(np.flatnonzero(areas >= areas.max() / 4), 3):
                index = random.choice(third)
                for own in (label, 1):
                    draw_stroke(painted[index], known[index] == own, own, random)
    return strokes


def forest_features(scan: Voxels) -> Voxels:
    """The value; at five scales smoothing, gradient, Laplacian and the Hessian's eigenvalues; and position."""
    found = [scan]
    for sigma in (0.7, 1, 1.6, 3.5, 5):
        smooth = ndimage.gaussian_filter(scan, sigma, mode="nearest")
        slopes = np.gradient(smooth)
        hessian = np.stack([np.stack(np.gradient(slope), -1) for slope in slopes], -1)
        eigenvalues = np.moveaxis(np.linalg.eigvalsh(hessian), -1, 0)
        found += [smooth, np.linalg.norm(slopes, axis=0), eigenvalues.sum(0), *eigenvalues]
    return np.stack([*found, *np.indices(scan.shape)], -1).astype(np.float32)


def forest(features: Voxels, strokes: Voxels) -> Voxels:
    model = RandomForestClassifier(100, n_jobs=-1, random_state=0).fit(features[strokes > 0], strokes[strokes > 0])
    labels = model.predict(features.reshape(-1, features.shape[-1])).reshape(strokes.shape)
    return np.where(strokes > 0, strokes, labels)


def dice(labels: Voxels, truth: Voxels) -> float:
    pairs = ((labels == label, truth == label) for label in range(2, truth.max() + 1))
    return float(np.mean([2 * (ours & known).sum() / (ours.sum() + known.sum()) for ours, known in pairs]))


def segment(ours: Ours, scan: Path, strokes: Voxels, *options: str) -> Voxels:
    """The result is read by slicerio, which must find the scan's geometry and a name for each class."""
    grid, painted = SimpleITK.ReadImage(scan), SimpleITK.GetImageFromArray(strokes)
    painted.CopyInformation(grid)
    SimpleITK.WriteImage(painted, ours.folder / "strokes.nrrd")
    output = ours.folder / "result.seg.nrrd"
    command: list[str | Path] = [ours.program, "segment", scan, "--labels", ours.folder / "strokes.nrrd", "-o", output]
    subprocess.run([*command, *options], check=True)
    read = slicerio.read_segmentation(str(output))
    steps = np.reshape(grid.GetDirection(), (3, 3)) * grid.GetSpacing()
    named = {own["labelValue"] for own in read["segments"] if own["name"]}
    is_in_place = np.allclose(read["ijkToLPS"][:3], np.column_stack([steps, grid.GetOrigin()]))
    if not is_in_place or not named >= set(range(2, strokes.max() + 1)):
        raise SystemExit("slicerio finds other names or another geometry than we wrote.")
    return np.asarray(read["voxels"]).T


def run(ours: Ours, folder: Path) -> None:
    print_heading("Scan", "Strokes", "Paper", "Forest with position", "`segment`")
    for name in ("abdomen_ct", "hippocampus_mr"):
        scan, truth, given = (
            SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(folder / f"{name}{part}.nrrd"))
            for part in ("", "_truth", "_strokes")
        )
        features, path = forest_features(scan.astype(np.float32)), folder / f"{name}.nrrd"
        for title, sets in (("Given", [given]), ("Five seeded", [seeded_strokes(truth, seed) for seed in SEEDS])):
            results = [
                (segment(ours, path, own, "--features", "paper"), forest(features, own), segment(ours, path, own))
                for own in sets
            ]
            means = np.mean([[dice(labels, truth) for labels in three] for three in results], 0)
            print_row(name, title, *(f"{mean:.3f}" for mean in means))
