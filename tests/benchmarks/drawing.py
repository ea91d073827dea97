"""Frames beside VTK's without a GPU, frames on a GPU, and what a user waits for in the window."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import SimpleITK as sitk
from harness import Ours, print_heading, print_row, ratio_cell

HERE = Path(__file__).resolve().parent
# With it, the sample fills the height of the picture.
FILLING_ZOOM = "1.55"


def on_display(*command: str | Path) -> dict[str, Any]:
    own = [] if "DISPLAY" in os.environ else ["xvfb-run", "-a", "-s", "-screen 0 2600x1200x24"]
    answer: dict[str, Any] = json.loads(subprocess.run([*own, *command], check=True, stdout=subprocess.PIPE).stdout)
    return answer


def frame_ms(ours: Ours, scan: Path, *options: str) -> float:
    return float(ours.report("render", scan, "-o", ours.folder / "frame.png", "--passes", "1", *options)["frame_ms"])


def without_gpu(ours: Ours, scan: Path) -> None:
    preset = HERE.parent.parent / "resources" / "presets" / "ct-bone.json"
    vtk = on_display(
        "/usr/bin/python3", HERE / "vtk_frames.py", scan, preset, "700x650", str(ours.repeats), ours.folder / "vtk.png"
    )
    latency = ours.program.with_name("voxwright-latency")
    print_heading("700 × 650", "Voxwright", f"VTK {vtk['version']}", "While dragging")
    for mode in ("slicing", "raycast"):
        own = frame_ms(ours, scan, "--size", "700x650", "--mode", mode)
        drag = on_display(latency, "drag", scan, mode)
        print_row(mode, f"{own:.0f} ms", ratio_cell(vtk["frame_ms"], own), f"{drag['ms']} ms")
    stroke = on_display(latency, "stroke", scan, scan.with_name("strokes.nrrd"))
    print(f"\nAfter a stroke: slices in {stroke['slices_ms']} ms, the volume in {stroke['volume_ms']} ms")
    print_edits(latency, scan, "slices_ms")


def print_edits(latency: Path, scan: Path, key: str) -> None:
    times = on_display(latency, "edit", scan, "226", "1000")
    print(f"\nAfter a thousand edits, {key}:", {tool: own[key] for tool, own in times.items()})


def resampled(ours: Ours, scan: Path, side: int, *options: str) -> Path:
    listing = subprocess.run([ours.program, "info", scan, "--json"], check=True, capture_output=True).stdout
    factor = "x".join(str(side / have) for have in json.loads(listing)["size"])
    path = ours.folder / f"{scan.stem}_{side}.nrrd"
    subprocess.run([ours.program, "run", scan, "-o", path, f"resample:factor={factor}", *options], check=True)
    return path


def on_gpu(ours: Ours, scan: Path) -> None:
    large = resampled(ours, scan, 512)
    print_heading("512³, 1920 × 1080", "Bone", "Bone, no skipping", "Translucent", "Two volumes")
    for mode in ("raycast", "slicing"):
        common = ("--size", "1920x1080", "--zoom", FILLING_ZOOM, "--mode", mode)
        cases = ((), ("--no-skipping",), ("--preset", "translucent"), ("--also", f"second={large}"))
        print_row(mode, *(f"{frame_ms(ours, large, *common, *case):.2f} ms" for case in cases))
    latency = ours.program.with_name("voxwright-latency")
    for step in (("open", "radius", "2", "3"), ("gaussian", "sigma", "2", "1")):
        print(f"\nSlider of {step[0]}:", on_display(latency, "slider", large, "1920x1080", *step, FILLING_ZOOM))
    strokes = resampled(ours, scan.with_name("strokes.nrrd"), 256, "--kind", "labels")
    print("\nA stroke at 256³:", on_display(latency, "stroke", resampled(ours, scan, 256), strokes))
    print_edits(latency, large, "frame_ms")
    playback(ours, scan)


def playback(ours: Ours, scan: Path) -> None:
    frame = sitk.ReadImage(resampled(ours, scan, 256))
    series = ours.folder / "series.nii"
    sitk.WriteImage(sitk.JoinSeries([frame + time for time in range(20)]), series)
    rates = on_display(ours.program.with_name("voxwright-latency"), "play", series)
    print("\nTime points a second, 256³ through a Gaussian:", rates)


def run(ours: Ours, scan: Path) -> None:
    (on_gpu if ours.device == "gpu" else without_gpu)(ours, scan)
