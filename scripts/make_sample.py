#!/usr/bin/env python3
"""Writes the sample scan and a few strokes for it into a folder, as sample.nrrd and strokes.nrrd.

The scan is the head CT of Debian's invesalius-examples (GPL-2), or a generated phantom where that is missing.
A rule places the strokes, on two slices: 1 is background, 2 bone and 3 soft tissue.
"""

import array
import math
import random
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

INSTALLED = Path("/usr/share/doc/invesalius-examples/examples/Cranium.inv3")


@dataclass
class Scan:
    size: tuple[int, int, int]
    spacing: tuple[float, float, float]
    voxels: "array.array[int]"


def head_ct(archive: Path) -> Scan:
    width, height, depth = 256, 256, 108
    with tarfile.open(archive) as tar:
        member = next(entry for entry in tar if entry.name.endswith("matrix.dat"))
        stream = tar.extractfile(member)
        if stream is None:
            sys.exit(f"{archive} holds no voxels.")
        stored = array.array("h", stream.read())
    if sys.byteorder == "big":
        stored.byteswap()
    # The face is stored at high y, and the default camera stands at low y.
    voxels = array.array("h")
    for z in range(depth):
        for y in reversed(range(height)):
            start = (z * height + y) * width
            voxels.extend(stored[start : start + width])
    return Scan((width, height, depth), (0.9570312, 0.9570312, 1.5), voxels)


def phantom() -> Scan:
    """A head of sorts, in Hounsfield units: skin, a skull with two eye sockets, and a brain."""
    side = 112
    noise = random.Random(1)

    def inside(distance: float) -> float:
        return min(max(0.5 - 40 * distance, 0.0), 1.0)

    def value(x: float, y: float, z: float) -> int:
        radius = math.hypot(x / 0.75, y / 0.92, z / 0.88)
        socket = inside(math.hypot(abs(x) - 0.26, y + 0.72, z - 0.05) - 0.18)
        skull = (inside(radius - 0.92) - inside(radius - 0.8)) * (1 - socket)
        return round(-1000 + 1035 * inside(radius - 1) + 1200 * skull + noise.uniform(-20, 20))

    axis = [2 * (i + 0.5) / side - 1 for i in range(side)]
    voxels = array.array("h", (value(x, y, z) for z in axis for y in axis for x in axis))
    return Scan((side, side, side), (2.0, 2.0, 2.0), voxels)


def strokes_for(scan: Scan) -> "array.array[int]":
    width, height, depth = scan.size
    strokes = array.array("B", bytes(len(scan.voxels)))
    for z in (depth // 3, 2 * depth // 3):
        for y in (height // 3, height // 2, 2 * height // 3):
            start = (z * height + y) * width
            # The head rest lies nearer to the sides, and is as dense as bone.
            for i in range(start + width // 8, start + width - width // 8):
                value = scan.voxels[i]
                strokes[i] = 1 if value < -700 else 2 if value > 450 else 3 if -100 < value < 100 else 0
    return strokes


def write_nrrd(path: Path, scan: Scan, type_name: str, voxels: "array.array[int]") -> None:
    header = (
        f"NRRD0004\ntype: {type_name}\ndimension: 3\nsizes: {' '.join(map(str, scan.size))}\n"
        f'spacings: {" ".join(map(str, scan.spacing))}\nunits: "mm" "mm" "mm"\n'
        f"endian: {sys.byteorder}\nencoding: raw\n\n"
    )
    partial = path.with_suffix(".part")
    partial.write_bytes(header.encode() + voxels.tobytes())
    partial.replace(path)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit("Usage: make_sample.py FOLDER [Cranium.inv3]")
    folder = Path(sys.argv[1])
    archive = Path(sys.argv[2]) if len(sys.argv) == 3 else INSTALLED
    if not archive.is_file():
        print("The head CT of invesalius-examples is missing, so a phantom stands in.", file=sys.stderr)
    scan = head_ct(archive) if archive.is_file() else phantom()
    folder.mkdir(parents=True, exist_ok=True)
    write_nrrd(folder / "strokes.nrrd", scan, "uint8", strokes_for(scan))
    write_nrrd(folder / "sample.nrrd", scan, "int16", scan.voxels)


if __name__ == "__main__":
    main()
