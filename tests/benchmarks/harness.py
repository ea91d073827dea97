"""Times our command line and a peer on the same volume, and checks that their results agree."""

import gzip
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Voxels = NDArray[Any]


def read_nrrd(path: Path) -> Voxels:
    """Reads the plain little-endian files that the sample script and our command line write."""
    header, _, data = path.read_bytes().partition(b"\n\n")
    fields = dict(line.split(": ", 1) for line in header.decode().splitlines() if ": " in line)
    if fields["encoding"] == "gzip":
        data = gzip.decompress(data)
    shape = [int(side) for side in reversed(fields["sizes"].split())]
    return np.frombuffer(data, "float32" if fields["type"] == "float" else fields["type"]).reshape(shape)


def write_nrrd(path: Path, voxels: Voxels) -> None:
    type_name = "float" if voxels.dtype == np.float32 else voxels.dtype.name
    sizes = " ".join(str(side) for side in reversed(voxels.shape))
    with path.open("wb") as file:
        file.write(f"NRRD0004\ntype: {type_name}\ndimension: 3\nsizes: {sizes}\n".encode())
        file.write(b"endian: little\nencoding: raw\n\n")
        voxels.tofile(file)


def tiled(voxels: Voxels, side: int) -> Voxels:
    copies = [-(-side // have) for have in voxels.shape]
    return np.ascontiguousarray(np.tile(voxels, copies)[:side, :side, :side])


def median_ms(work: Callable[[], Any], repeats: int, wait: Callable[[], Any] = lambda: None) -> tuple[float, Any]:
    """The median time after one warm-up, and the last result."""
    times = []
    for _ in range(repeats + 1):
        result = None
        wait()
        start = time.perf_counter()
        result = work()
        wait()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:]), result


@dataclass
class Process:
    seconds: float
    peak_bytes: int


@dataclass
class Ours:
    program: Path
    device: str
    folder: Path
    repeats: int

    def report(self, *arguments: str | Path) -> dict[str, Any]:
        path = self.folder / "report.json"
        options: list[str | Path] = ["--device", self.device, "--repeat", str(self.repeats), "--report", path]
        subprocess.run([self.program, *arguments, *options, "--quiet"], check=True, stdout=subprocess.DEVNULL)
        report: dict[str, Any] = json.loads(path.read_text())
        return report

    def process(self, *arguments: str | Path, launcher: tuple[str, ...] = ()) -> Process:
        """A whole run, as GNU time sees it. A child of Python would count Python's own memory as its peak."""
        figures = self.folder / "time.txt"
        timer: list[str | Path] = ["time", "--format", "%e %M", "--output", figures]
        command = [*timer, *launcher, self.program, *arguments, "--device", self.device, "--quiet"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, kibibytes = figures.read_text().split()
        return Process(float(seconds), 1024 * int(kibibytes))

    def run(self, volume: Path, step: str) -> tuple[float, Voxels]:
        output = self.folder / "result.nrrd"
        milliseconds = float(self.report("run", volume, "-o", output, step)["steps"][0]["ms"])
        return milliseconds, read_nrrd(output)


def require_agreement(job: str, peer: str, ours: Voxels, theirs: Voxels, tolerance: float) -> None:
    if tolerance == 0 and np.array_equal(ours, theirs):
        return
    difference = float(np.abs(ours.astype(np.float32) - theirs.astype(np.float32)).max())
    if not 0 <= difference <= tolerance or tolerance == 0:
        raise SystemExit(f"{job}: our result differs from {peer}'s by {difference}, so no ratio is given.")


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def ratio_cell(theirs: float, ours: float) -> str:
    return f"{theirs:.{1 if theirs < 100 else 0}f} ms, **{theirs / ours:.1f}×**"
