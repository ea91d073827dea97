"""Labelling and measuring on shapes whose counts and volumes are known, and voting on a noisy scan."""

import csv
from collections.abc import Iterator

import numpy as np
from harness import Ours, Voxels, print_heading, print_row, tiled, write_nrrd


def cubes(side: int, cube: int, pitch: int, count: int) -> Voxels:
    across = side // pitch
    cells = (np.arange(across**3) < count).reshape(across, across, across)
    one = np.pad(np.ones((cube,) * 3, np.uint8), (0, pitch - cube))
    return np.pad(np.kron(cells.astype(np.uint8), one), (0, side - across * pitch))


def spiral(side: int) -> Voxels:
    """One path that winds through every other slice."""
    mask = np.zeros((side,) * 3, np.uint8)
    x = y = arm = 0
    way, length = (1, 0), side - 1
    while length > 0:
        for _ in range(length):
            mask[::2, y, x] = 1
            x, y = x + way[0], y + way[1]
        way = (-way[1], way[0])
        length -= 2 if arm > 0 and arm % 2 == 0 else 0
        arm += 1
    mask[::2, y, x] = mask[1::4, y, x] = mask[3::4, 0, 0] = 1
    return mask


def shapes() -> Iterator[tuple[str, Voxels, int]]:
    for percent in (5, 10, 15):
        yield f"Cubes filling {percent}% of 400³", cubes(400, 20, 30, 80 * percent), 80 * percent
    yield "110,592 cubes in 400³", cubes(400, 4, 8, 110592), 110592
    yield "A spiral in 100³", spiral(100), 1
    yield "A spiral in 400³", spiral(400), 1
    parity = (np.arange(400) % 2).astype(np.uint8)
    yield "A checkerboard of 400³", parity[:, None, None] ^ parity[:, None] ^ parity, 1


def label_and_measure(ours: Ours, title: str, voxels: Voxels, steps: list[str], sizes: list[int] | None) -> None:
    write_nrrd(ours.folder / "input.nrrd", voxels)
    report = ours.report("measure", ours.folder / "input.nrrd", "-o", ours.folder / "table.csv", *steps)
    with (ours.folder / "table.csv").open() as table:
        found = [int(row["voxels"]) for row in csv.DictReader(table)]
    if sizes is not None and found != sizes:
        raise SystemExit(f"{title}: the table has wrong counts or volumes.")
    label, measure = report["steps"][-2:]
    cells = [f"{label['ms']:.1f} ms", f"{measure['ms']:.1f} ms", f"{measure['ms'] / label['ms']:.1f}"]
    print_row(title, f"{len(found):,}", *cells, f"{measure['feret_ms']:.0f} ms")


def vote_and_label(ours: Ours) -> None:
    """Balls of 120 in a matrix of 40, with noise of 15, so that half the voxels begin undecided."""
    square = (np.arange(500) % 25 - 12.0) ** 2
    balls = square[:, None, None] + square[:, None] + square <= 100
    noise = 15 * np.random.default_rng(3).standard_normal(balls.shape, np.float32)
    write_nrrd(ours.folder / "input.nrrd", np.clip(40 + 80 * balls + noise, 0, 255).astype(np.uint8))
    report = ours.report("run", ours.folder / "input.nrrd", "-o", ours.folder / "result.nrrd", "vote", "label")
    vote, label = report["steps"]
    print(f"\nOn 500³, vote takes {vote['ms']:.1f} ms, and label {label['ms']:.1f} ms.")


def run(ours: Ours, scan: Voxels) -> None:
    print_heading("Volume", "Particles", "Label", "Measure", "In labellings", "Feret")
    for title, mask, count in shapes():
        label_and_measure(ours, title, mask, ["label"], [int(mask.sum()) // count] * count)
    label_and_measure(ours, "Bone in 256³, with intensities", tiled(scan, 256), ["threshold:low=300", "label"], None)
    vote_and_label(ours)
