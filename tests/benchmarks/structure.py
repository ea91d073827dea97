"""The steps for pores, bone and vessels, at two sizes of the sand, and on the CPU beside their peers."""

import importlib
from pathlib import Path

import numpy as np
from harness import Ours, Voxels, print_heading, print_row, read_nrrd, write_nrrd

MASK = "threshold:low=81"
JOBS = {
    "`thickness`": [MASK, "thickness"],
    "`skeleton`": [MASK, "skeleton"],
    "`watershed`": ["threshold:low=125", "label:as=seeds", "watershed:from=input,seeds=seeds,basins=bright"],
    "`nl-means`": ["nl-means"],
    "`flatten`": ["flatten"],
    "`local-threshold`": ["local-threshold"],
    "`vesselness`": ["vesselness"],
    "`split` with seams": [MASK, "split:depth=0.6,seams=1"],
    "`morphometry`": [MASK, "morphometry:anisotropy=true"],
    "With topology": [MASK, "morphometry:topology=true"],
    "With six tortuosities": [MASK, "morphometry:tortuosity=true"],
}


def mirrored(voxels: Voxels, side: int) -> Voxels:
    padded = np.pad(voxels, [(0, max(side - have, 0)) for have in voxels.shape], "symmetric")
    return np.ascontiguousarray(padded[:side, :side, :side])


def time_and_memory(ours: Ours, volume: Path, steps: list[str]) -> tuple[str, str]:
    output = ours.folder / ("table.csv" if steps[-1].startswith("morphometry") else "result.nrrd")
    report = ours.report("run", volume, "-o", output, *steps)
    milliseconds = report["steps"][-1]["ms"]
    return f"{milliseconds:.{1 if milliseconds < 100 else 0}f} ms", f"{report['peak_device_bytes'] / 2**20:.0f} MiB"


def run(ours: Ours, data: Path) -> None:
    sand = read_nrrd(data / "volumes/sand.nrrd")
    sides = (238, 512) if ours.device == "gpu" else (119, 256)
    volumes = [ours.folder / f"sand_{side}.nrrd" for side in sides]
    for side, volume in zip(sides, volumes, strict=True):
        write_nrrd(volume, mirrored(sand, side))
    print_heading("Job", f"{sides[0]}³", "Memory", f"{sides[1]}³, ten times the voxels", "Memory")
    for title, steps in JOBS.items():
        print_row(title, *(cell for volume in volumes for cell in time_and_memory(ours, volume, steps)))
    if ours.device == "cpu":
        importlib.import_module("structure_peers").run(ours, data, mirrored(sand, 200))
