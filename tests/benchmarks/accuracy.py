"""The Dice of `segment` beside that of its peers, and how it answers further strokes from the truth."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import SimpleITK
import slicerio
import stroke_peers
from harness import Ours, Voxels, print_heading, print_row
from scipy import ndimage
from skimage.morphology import skeletonize

ROUNDS = 5
DABS = 5
FAR = 10


class Case:
    """A scan with its true labels and first strokes, in which class 1 is the background."""

    def __init__(self, ours: Ours, path: Path) -> None:
        self.ours, self.path, self.grid = ours, path, SimpleITK.ReadImage(path)
        self.truth, self.strokes = (
            SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path.with_stem(path.stem + part))).astype(np.uint8)
            for part in ("_truth", "_strokes")
        )
        spacing = np.array(self.grid.GetSpacing()[::-1])
        self.spacing = spacing / np.cbrt(spacing.prod())

    def dice(self, labels: Voxels) -> float:
        pairs = ((labels == label, self.truth == label) for label in range(2, self.truth.max() + 1))
        return float(np.mean([2 * (ours & known).sum() / (ours.sum() + known.sum()) for ours, known in pairs]))

    def segment(self, strokes: Voxels, *options: str | Path) -> Voxels:
        """The result is read by slicerio, which must find the scan's geometry and a name for each class."""
        painted, source = SimpleITK.GetImageFromArray(strokes), self.ours.folder / "strokes.nrrd"
        painted.CopyInformation(self.grid)
        SimpleITK.WriteImage(painted, source)
        output = self.ours.folder / "result.seg.nrrd"
        command: list[str | Path] = [self.ours.program, "segment", self.path, "--labels", source, "-o", output]
        subprocess.run([*command, "--background", "1", *options], check=True)
        read = slicerio.read_segmentation(str(output))
        steps = np.reshape(self.grid.GetDirection(), (3, 3)) * self.grid.GetSpacing()
        named = {own["labelValue"] for own in read["segments"] if own["name"]}
        is_in_place = np.allclose(read["ijkToLPS"][:3], np.column_stack([steps, self.grid.GetOrigin()]))
        if not is_in_place or not named >= set(range(2, strokes.max() + 1)):
            raise SystemExit("slicerio finds other names or another geometry than we wrote.")
        return np.maximum(np.asarray(read["voxels"]).T, 1)


def correction(case: Case, labels: Voxels) -> Voxels:
    """For each class, the skeleton of the widest slice of its largest miss. Slivers are the last resort."""
    strokes = np.zeros_like(case.truth)
    cross = np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]])
    for label in np.unique(case.truth[labels != case.truth]):
        missed = (case.truth == label) & (labels != label)
        thick = ndimage.binary_erosion(missed, cross)
        pieces = ndimage.label(thick if np.count_nonzero(thick) >= 10 else missed)[0]
        piece = pieces == np.bincount(pieces[pieces > 0]).argmax()
        z = np.count_nonzero(piece, axis=(1, 2)).argmax()
        strokes[z, skeletonize(piece[z])] = label
    return strokes


def corrected(case: Case) -> tuple[list[float], float]:
    """The Dice after each round, and what a round spoils far from its strokes, as a share of the foreground."""
    strokes, labels = case.strokes, case.segment(case.strokes)
    scores, spoilt = [case.dice(labels)], 0
    for _ in range(ROUNDS):
        added, was_right = correction(case, labels), labels == case.truth
        strokes = np.where(added > 0, added, strokes)
        labels = case.segment(strokes)
        scores.append(case.dice(labels))
        is_near = ndimage.maximum_filter(added, 2 * np.rint(FAR / case.spacing).astype(int) + 1) > 0
        spoilt += np.count_nonzero(was_right & (labels != case.truth) & ~is_near)
    return scores, spoilt / ROUNDS / np.count_nonzero(case.truth > 1)


def dabbed(case: Case, choose_slice: Callable[[Voxels], int], appeal: Callable[[Voxels], Voxels]) -> float:
    """The Dice after rounds of a few dabs of 3 x 3 voxels on one slice. Both functions get the window's uncertainty."""
    strokes, file = case.strokes.copy(), case.ours.folder / "probabilities.nrrd"
    for _ in range(ROUNDS):
        case.segment(strokes, "--probabilities", file)
        ranked = np.sort(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(file)), -1)
        uncertainty = np.maximum(1 - np.log(ranked[..., -1] / np.maximum(ranked[..., -2], 1e-9)) / 5, 0) ** 2
        z = choose_slice(uncertainty)
        wanted = appeal(uncertainty[z])
        for _ in range(DABS):
            y, x = (int(index) for index in np.unravel_index(wanted.argmax(), wanted.shape))
            dab = z, slice(max(y - 1, 0), y + 2), slice(max(x - 1, 0), x + 2)
            strokes[dab] = case.truth[dab]
            wanted[max(y - 5, 0) : y + 6, max(x - 5, 0) : x + 6] = -1
    return case.dice(case.segment(strokes))


def where_uncertain(case: Case) -> float:
    return dabbed(case, lambda own: int(own.sum((1, 2)).argmax()), lambda own: ndimage.uniform_filter(own, 3))


def at_random(case: Case) -> float:
    random = np.random.default_rng(0)
    return dabbed(case, lambda own: int(random.integers(len(own))), lambda own: random.random(own.shape))


def print_table(titles: list[str], cases: list[Case], measure: Callable[[Case], list[float]]) -> None:
    print_heading("Scan", *titles)
    rows = []
    for case in cases:
        rows.append(measure(case))
        print_row(case.path.stem, *(f"{value:.3f}" for value in rows[-1]))
    print_row("Mean", *(f"{value:.3f}" for value in np.mean(rows, 0)))


def beside_peers(case: Case) -> list[float]:
    scan = SimpleITK.GetArrayFromImage(case.grid).astype(np.float32)
    peers = (stroke_peers.forest, stroke_peers.walker, stroke_peers.growing)
    results = [peer(scan, case.strokes, case.spacing) for peer in peers]
    results += [case.segment(case.strokes, "--features", "paper"), case.segment(case.strokes)]
    return [case.dice(labels) for labels in results]


def after_more_strokes(case: Case) -> list[float]:
    scores, spoilt = corrected(case)
    return [scores[-1], float(np.diff(scores).min()), spoilt, where_uncertain(case), at_random(case)]


def run(ours: Ours, folder: Path) -> None:
    truths = sorted(folder.glob("*_truth.nrrd"))
    cases = [Case(ours, truth.with_stem(truth.stem.removesuffix("_truth"))) for truth in truths]
    print_table(["Forest", "Random walker", "Geodesic growing", "Paper", "`segment`"], cases, beside_peers)
    print_table(["Corrected", "Worst round", "Spoilt far away", "Where unsure", "At random"], cases, after_more_strokes)
