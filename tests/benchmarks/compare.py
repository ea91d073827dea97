"""Prints our times beside those of our peers, as the tables of docs/performance.md. Run by scripts/benchmark."""

import argparse
import importlib
import importlib.util
import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import drawing
import first_use
import large
import particles
import structure
import sweep
from harness import Ours, read_nrrd


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="voxwright-cli")
    parser.add_argument("scan", type=Path, help="an int16 CT, which is tiled up to size")
    parser.add_argument("--only", choices=["cpu", "gpu"])
    tables = ["steps", "drawing", "accuracy", "formats", "large", "registration", "structure", "sweep", "first-use"]
    parser.add_argument("--table", choices=[*tables, "python"], help="by default, all")
    parser.add_argument("--truth", type=Path, default=Path(__file__).resolve().parents[3] / "shared/data/volumes")
    arguments = parser.parse_args()

    listing = subprocess.run([arguments.program, "devices", "--json"], check=True, capture_output=True).stdout
    present = {device["type"] for device in json.loads(listing)["devices"]}
    for device, peer in (("cpu", "SimpleITK"), ("gpu", "cupy")):
        if arguments.only not in (None, device):
            continue
        if device not in present or importlib.util.find_spec(peer) is None:
            print(f"\nNo {device.upper()} table: it needs such an OpenCL device, and the Python package {peer}.")
            continue
        with tempfile.TemporaryDirectory() as folder:
            ours = Ours(arguments.program, device, Path(folder), repeats=11)
            if arguments.table in (None, "drawing"):
                drawing.run(ours, arguments.scan)
            if arguments.table in (None, "accuracy") and device == "cpu" and arguments.truth.is_dir():
                importlib.import_module("accuracy").run(ours, arguments.truth)
            if arguments.table in (None, "formats") and device == "cpu":
                importlib.import_module("formats").run(ours, read_nrrd(arguments.scan))
            if arguments.table in (None, "large"):
                large.run(ours, read_nrrd(arguments.scan))
            if arguments.table in (None, "registration") and importlib.util.find_spec("SimpleITK") is not None:
                importlib.import_module("registration").run(replace(ours, repeats=3), arguments.scan)
            if arguments.table in (None, "structure") and arguments.truth.is_dir():
                structure.run(replace(ours, repeats=3), arguments.truth.parent)
            if arguments.table in (None, "sweep") and arguments.truth.is_dir():
                sweep.run(replace(ours, repeats=3), arguments.truth.parent)
            if arguments.table in (None, "first-use"):
                first_use.run(ours, arguments.scan)
            if arguments.table in (None, "python"):
                importlib.import_module("python_calls").run(device, read_nrrd(arguments.scan))
            if arguments.table in (None, "steps"):
                importlib.import_module(f"on_{device}").run(ours, read_nrrd(arguments.scan))
                ours.repeats = 5
                particles.run(ours, read_nrrd(arguments.scan))


if __name__ == "__main__":
    main()
