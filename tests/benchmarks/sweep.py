"""Every step at small, usual and large settings, on masks, labels, uint16 and float32, beside its fastest peer."""

import importlib
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from harness import Ours, Voxels, median_ms, print_heading, print_row, read_nrrd, write_nrrd
from structure import mirrored

# The steps that make each input from the uint16 scan.
INPUTS = {
    "mask": "threshold:low=81,from=input,as=mask",
    "labels": "split:from=mask,as=labels",
    "uint16": "treat-as:kind=intensity,from=input,as=uint16",
    "float32": "convert:from=input,as=float32",
}
FURTHER = ["threshold:low=125,from=input", "label:as=seeds", "crop:x=0..128,y=0..128,z=0..128,from=mask,as=corner"]

BOXES = ["radius=1", "radius=5", "radius=30"]
ELEMENTS = [*BOXES, "shape=ball,radius=3", "shape=ball,radius=10", "shape=ball,radius=30", "shape=round,radius=30"]
# A step that is not listed runs with its first length at 1, 3 and 10, or else with its defaults.
SETTINGS = {
    "dilate": [*ELEMENTS, "shape=round,radius=10", "shape=round,radius=64", "shape=diamond,radius=10"]
    + ["shape=cross,radius=30", "shape=cone,radius=30"],
    **dict.fromkeys(["erode", "open", "close", "tophat"], ELEMENTS),
    **dict.fromkeys(["blackhat", "morph-gradient"], BOXES),
    "gaussian": ["sigma=1", "sigma=2", "sigma=8", "sigma=32"],
    "mean": BOXES,
    "median": ["radius=1", "radius=2", "radius=4", "radius=6"],
    "bilateral": ["sigma=1", "sigma=3", "sigma=3,range=5", "sigma=8"],
    "nl-means": ["radius=1", "radius=2", "radius=5"],
    "flatten": ["", "sigma=20"],
    "vesselness": ["sigmas=1", "sigmas=1+2+4", "sigmas=4+8+16"],
    "convolve": ["kernel={folder}/dense_3.nrrd", "kernel={folder}/dense_9.nrrd"],
    "crop": ["x=10..190"],
    "resample": ["factor=0.5", "factor=1.25"],
    "reslice": ["x=3+1+0.5,y=-1+3+1"],
    "spacing": ["size=2mm"],
    "mask": ["with=mask"],
    "combine": ["op=max,with={input}"],
    "threshold": ["low=81"],
    "local-threshold": ["sigma=3", "sigma=10", "sigma=40"],
    "hysteresis": ["low=81,high=125"],
    "split": ["", "depth=4", "depth=0.6,seams=1"],
    "watershed": ["seeds=seeds,basins=bright"],
    **dict.fromkeys(["keep", "islands"], ["min-voxels=50"]),
    "select": ["labels=1+100"],
    "labels": ["file={folder}/strokes.nrrd"],
    "skeleton": [""],
    "retouch": ["edits={folder}/edits.json"],
    "measure": ["columns=quick", ""],
    "morphometry": ["", "topology=true,thickness=true"],
    # These two work on the host, and take many seconds for the whole sand.
    "compare": ["with={folder}/strokes.nrrd,from=corner"],
    "mesh": ["smooth=0,from=corner"],
    "classify": ["model={folder}/model.json"],
    "train": ["labels={folder}/strokes.nrrd"],
}
# These take any volume for a segmentation, which the sand's grey values are not.
FOR_SEGMENTATIONS = {"fill-holes", "distance", "label", "split", "keep", "islands", "select", "smooth-labels"}
FOR_SEGMENTATIONS |= {"fill-between", "retouch", "thickness", "pores", "skeleton", "measure", "morphometry"}
FOR_SEGMENTATIONS |= {"compare", "mesh"}
# These look for materials in grey values. Each label would be a phase or a file of its own for the last.
NOT_FOR_MASKS = {"flatten", "vote", "train", "classify"}
NOT_FOR_LABELS = {"morphometry", "mesh", "combine", "retouch", "fill-between", "compare"}


# These filter each label by itself, which for thousands of grains takes minutes at such settings.
FOR_EACH_LABEL = {"close", "gaussian", "mean", "smooth-labels"}
TOO_WIDE = ("radius=30", "sigma=10", "sigma=32")


def settings_of(step: dict[str, Any]) -> list[str]:
    lengths = [one for one in step["parameters"] if one["type"] == "length" and one["default"] is not None]
    usual = [f"{lengths[0]['name']}={size}" for size in (1, 3, 10)] if lengths else [""]
    return SETTINGS.get(step["name"], usual)


def takes(step: dict[str, Any], setting: str, kind: str) -> bool:
    name = step["name"]
    if kind == "mask":
        return name not in NOT_FOR_MASKS and not step["on_masks"].startswith("Refused")
    if kind == "labels":
        if name in FOR_EACH_LABEL and setting.endswith(TOO_WIDE):
            return False
        return name not in NOT_FOR_LABELS and not step["on_labels"].startswith("Refused") and "cone" not in setting
    return name not in FOR_SEGMENTATIONS


def prepare(ours: Ours, sand: Voxels) -> None:
    """Writes the scan, and the files that steps name."""
    write_nrrd(ours.folder / "scan.nrrd", sand.astype(np.uint16))
    for side in (3, 9):
        kernel = np.random.default_rng(2).uniform(-1, 1, (side,) * 3).astype(np.float32)
        write_nrrd(ours.folder / f"dense_{side}.nrrd", kernel)
    edits = {"format": "voxwright-touch-ups", "version": 1, "size": sand.shape, "runs": [sand.size // 2, 50, 1]}
    (ours.folder / "edits.json").write_text(json.dumps(edits))
    strokes = np.zeros(sand.shape, np.uint8)
    rows = np.s_[10:200:60, 20:200:40]
    strokes[rows] = 1 + (sand[rows] > 80)
    write_nrrd(ours.folder / "strokes.nrrd", strokes)
    ours.report(
        "train", ours.folder / "scan.nrrd", "--labels", ours.folder / "strokes.nrrd", "-o", ours.folder / "model.json"
    )


def jobs_of(ours: Ours) -> list[tuple[str, str, str]]:
    """Each is a step, its setting and its input."""
    steps = json.loads(subprocess.run([ours.program, "steps", "--json"], check=True, capture_output=True).stdout)
    every = ((step, setting, kind) for step in steps for setting in settings_of(step) for kind in INPUTS)
    return [(step["name"], setting, kind) for step, setting, kind in every if takes(step, setting, kind)]


def time_jobs(ours: Ours, jobs: list[tuple[str, str, str]]) -> list[float]:
    """One process runs them all. The inputs stay on the device until its last steps, as they do in the window."""
    first = [*INPUTS.values(), *FURTHER]
    words = []
    for name, setting, kind in jobs:
        keys = [setting.format(folder=ours.folder, input=kind), "" if "from=" in setting else f"from={kind}"]
        words.append(f"{name}:{','.join(filter(None, keys))}")
    last = [f"crop:x=0..1,from={kind}" for kind in INPUTS]
    report = ours.report("run", ours.folder / "scan.nrrd", "-o", ours.folder / "result.nrrd", *first, *words, *last)
    return [step["ms"] + step.get("feret_ms", 0) for step in report["steps"][len(first) : -len(last)]]


def inputs_of(ours: Ours) -> dict[str, Voxels]:
    scan = read_nrrd(ours.folder / "scan.nrrd")
    ours.report("run", ours.folder / "scan.nrrd", "-o", ours.folder / "labels.nrrd", INPUTS["mask"], INPUTS["labels"])
    labels = read_nrrd(ours.folder / "labels.nrrd")
    return {"mask": (scan > 80).astype(np.uint8), "labels": labels, "uint16": scan, "float32": scan.astype(np.float32)}


def figure(number: float) -> str:
    return f"{number:.{2 if number < 1 else 1 if number < 20 else 0}f}"


def run(ours: Ours, data: Path) -> None:
    on_gpu = ours.device == "gpu"
    prepare(ours, mirrored(read_nrrd(data / "volumes/sand.nrrd"), 512 if on_gpu else 200))
    jobs = jobs_of(ours)
    inputs = inputs_of(ours)
    peers = importlib.import_module("sweep_peers").Peers(inputs) if on_gpu else None
    copies = {kind: peers.copy_ms(kind) if peers else median_ms(voxels.copy, 11)[0] for kind, voxels in inputs.items()}
    times = dict(zip(jobs, time_jobs(ours, jobs), strict=True))

    def cell(name: str, setting: str, kind: str) -> str:
        if (milliseconds := times.get((name, setting, kind))) is None:
            return ""
        own = f"{figure(milliseconds)} ({figure(milliseconds / copies[kind])})"
        fastest = peers.fastest(name, setting, kind) if peers else None
        return f"{own}, **{figure(fastest[0] / milliseconds)}×** {fastest[1]}" if fastest else own

    print_heading("Step", *INPUTS)
    print_row("One copy", *map(figure, copies.values()))
    # The peers take minutes, so each row is printed as soon as it is known.
    for name, setting in dict.fromkeys(job[:2] for job in jobs):
        shown = setting.format(folder="", input="itself").replace("/", "")
        print_row(f"`{name}:{shown}`" if shown else f"`{name}`", *(cell(name, setting, kind) for kind in INPUTS))
