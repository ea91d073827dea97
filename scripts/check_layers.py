"""Refuses an include that points upward in the layers, or a library's header outside the folders that own it."""

import re
import sys
from pathlib import Path

# What each folder may include beside itself and the files directly in core/.
CORE = ("core/io", "core/compute", "core/pipeline")
ENGINE = (*CORE, "filters", "classify", "app/engine")
LAYERS: dict[str, tuple[str, ...]] = {
    "core": (),
    "core/io": (),
    "core/compute": (),
    "core/pipeline": CORE,
    "filters": CORE,
    "classify": (*CORE, "filters"),
    "render": ("core/io", "core/compute"),
    "app/engine": (*ENGINE, "render"),
    "app/library": (*ENGINE, "render"),
    "app/python": ("app/library",),
    "app/session": (*ENGINE, "render"),
    "app/cli": (*ENGINE, "render"),
    "app/window": (*ENGINE, "render", "app/session"),
}

# Our own headers that bring a library with them count as that library's.
OWNERS: dict[str, tuple[str, ...]] = {
    r"Q[A-Za-z]+$": ("app/window/",),
    r"CLI/|mpi\.h": ("app/cli/",),
    r"nanobind/": ("app/python/",),
    r"boost/": ("app/session/",),
    r"nanoflann\.hpp|OpenMesh/": ("filters/measure/",),
    r"Eigen/": ("filters/measure/", "filters/registration/", "filters/morphometry/", "filters/convolution/"),
    r"CL/|core/compute/(opencl|buffer_pool|program_cache)\.hpp": ("core/compute/", "render/interop/"),
    r"GL/|EGL/|imgui|backends/|render/gl/objects\.hpp": ("render/",),
    r"tiffio\.h|openjpeg\.h|nifti2_io\.h|blosc\.h|zstd\.h|zip\.h|pugixml\.hpp": ("core/io/",),
    r"teem/|dcmtk/|isa-l/|stb/|core/io/(nrrd/teem|raw/gzip|nrrd/nrrd_header)\.hpp": ("core/io/",),
}


def layer_of(path: str) -> str | None:
    return next((folder.as_posix() for folder in Path(path).parents if folder.as_posix() in LAYERS), None)


def fault(path: str, header: str) -> str | None:
    own, other = layer_of(path), layer_of(header)
    if own is None:
        return None
    if header.startswith("tests/") or (other is not None and other not in (own, "core", *LAYERS[own])):
        return f"{own} may not use it"
    for pattern, folders in OWNERS.items():
        if re.match(pattern, header) and not path.startswith(folders):
            return f"it belongs in {' or '.join(folders)}"
    return None


def main() -> None:
    faults = [
        f"{path} includes {header}, but {cause}."
        for path in sys.argv[1:]
        for header in re.findall(r'^#include [<"](.+)[>"]', Path(path).read_text(encoding="utf-8"), re.MULTILINE)
        if (cause := fault(path, header))
    ]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
