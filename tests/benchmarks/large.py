"""Scans larger than the memory, in slabs and on ranks."""

import csv
import json
import os
import shutil
import statistics
from pathlib import Path

import numpy as np
from harness import Ours, Process, Voxels, print_heading, print_row, tiled, write_nrrd

MIB = 2**20
MPIRUN = ("mpirun", "--allow-run-as-root", "--bind-to", "core", "--mca", "btl", "self,vader", "--mca", "pml", "ob1")
LOOPBACK = ("--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated")


def write_balls(path: Path, width: int, height: int, depth: int) -> int:
    """Noisy balls in a lattice, of which it returns the number."""
    cell = 50
    z, y, x = np.ogrid[:cell, :cell, :cell]
    ball = np.where((x - 24) ** 2 + (y - 24) ** 2 + (z - 24) ** 2 < 18**2, 150, 50).astype(np.uint8)
    counts = [side // cell for side in (depth, height, width)]
    layer = np.full((cell, height, width), 50, np.uint8)
    layer[:, : counts[1] * cell, : counts[2] * cell] = np.tile(ball, (1, counts[1], counts[2]))
    layer += np.random.default_rng(1).binomial(32, 0.5, layer.shape[1:]).astype(np.uint8)
    with path.open("wb") as file:
        file.write(f"NRRD0004\ntype: uint8\ndimension: 3\nsizes: {width} {height} {depth}\nencoding: raw\n\n".encode())
        for index in range(counts[0]):
            np.roll(layer, index % 5, axis=2).tofile(file)
    return counts[0] * counts[1] * counts[2]


def count_balls(ours: Ours, size: tuple[int, int, int], steps: tuple[str, ...]) -> None:
    scan, table = ours.folder / "balls.nrrd", ours.folder / "balls.csv"
    count = write_balls(scan, *size)
    os.sync()
    done = ours.process("measure", scan, "-o", table, "--memory", "2G", *steps)
    with table.open() as file:
        found = len(list(csv.DictReader(file)))
    if found != count:
        raise SystemExit(f"{found} particles were found in the place of {count}.")
    job = f"{' × '.join(map(str, size))}: {', '.join(step.partition(':')[0] for step in steps)}, measure"
    rate = size[0] * size[1] * size[2] / done.seconds / 1e6
    print_row(job, f"{found}", f"{done.seconds:.1f} s", f"{rate:.0f}", f"{done.peak_bytes / MIB:.0f} MiB")
    scan.unlink()


def in_turn(ours: Ours, *runs: tuple[list[str | Path], tuple[str, ...]]) -> list[Process]:
    """The median of each, from runs that alternate after a warm-up."""

    def afresh(words: list[str | Path], launcher: tuple[str, ...]) -> Process:
        shutil.rmtree(ours.folder / "out.zarr", ignore_errors=True)
        os.sync()
        return ours.process(*words, launcher=launcher)

    rounds = [[afresh(*one) for one in runs] for _ in range(4)][1:]
    return [
        Process(statistics.median(one.seconds for one in same), max(one.peak_bytes for one in same))
        for same in zip(*rounds, strict=True)
    ]


def run(ours: Ours, scan: Voxels) -> None:
    volume, report = ours.folder / "large.nrrd", ours.folder / "needed.json"
    write_nrrd(volume, np.concatenate([tiled(scan, 512)] * 2))
    print_heading("512 × 512 × 1024 int16, file to file", "In one piece", "Budget", "In slabs", "Peak over the budget")
    for steps in (["gaussian:sigma=2"], ["median", "open:radius=3", "gaussian:sigma=1"]):
        whole: list[str | Path] = ["run", volume, "-o", ours.folder / "out.nrrd", *steps]
        ours.process(*whole, "--report", report)
        budget = json.loads(report.read_text())["peak_device_bytes"] // 4
        one, slabs = in_turn(ours, (whole, ()), ([*whole, "--memory", str(budget)], ()))
        cell = f"{slabs.seconds:.2f} s, **{slabs.seconds / one.seconds:.2f}×**"
        excess = (slabs.peak_bytes - budget) / MIB
        print_row(", ".join(steps), f"{one.seconds:.2f} s", f"{budget / MIB:.0f} MiB", cell, f"{excess:.0f} MiB")

    if ours.device == "cpu":
        print_heading("The same volume, a core for each rank", "One rank", "Two ranks")
        jobs: dict[str, list[str | Path]] = {
            "gaussian, to OME-Zarr": ["run", volume, "-o", ours.folder / "out.zarr", "gaussian:sigma=2"],
            "median, gaussian, otsu, label, measure": [
                *("measure", volume, "-o", ours.folder / "out.csv"),
                *("median", "gaussian:sigma=2", "otsu", "label"),
            ],
        }
        # Large and small scans alternate, so that ranks which took them in turn would not share the work.
        sides = (448, 128) * 4
        scans = [ours.folder / f"scan_{index}.nrrd" for index in range(len(sides))]
        for path, side in zip(scans, sides, strict=True):
            write_nrrd(path, tiled(scan, side))
        steps = [word for step in ("median:radius=2", "otsu") for word in ("--step", step)]
        jobs["A batch of 8 scans: median, otsu, measure"] = [
            "batch",
            *scans,
            "--table",
            ours.folder / "all.csv",
            *steps,
        ]
        for job, words in jobs.items():
            launchers = [(*MPIRUN, *LOOPBACK, "-x", "POCL_MAX_PTHREAD_COUNT=1", "-n", count) for count in "12"]
            one, two = in_turn(ours, *(([*words, "--memory", "256M"], launcher) for launcher in launchers))
            print_row(job, f"{one.seconds:.2f} s", f"{two.seconds:.2f} s, **{one.seconds / two.seconds:.2f}×**")

    print_heading("uint8 with `--memory 2G`", "Particles", "Time", "Million voxels a second", "Peak memory")
    count_balls(ours, (719, 701, 900), ("vote", "label"))
    for size in ((762, 762, 750), (1650, 1650, 1600)):
        count_balls(ours, size, ("gaussian:sigma=1", "threshold:low=116", "label"))
