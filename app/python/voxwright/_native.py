"""Loads the compiled module, as `core`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if dictionaries := sorted(Path(__file__).with_name("_dicom").glob("*.dic")):
    os.environ.setdefault("DCMDICTPATH", os.pathsep.join(map(str, dictionaries)))

# Users without root install a driver into their environment, where the system's OpenCL loader does not look.
if not any(Path("/etc/OpenCL/vendors").glob("*.icd")):
    # Intel's runtime from PyPI comes with an .icd file that names a wrong path.
    for _own in (Path(sys.prefix, "lib/libintelocl.so"), Path(sys.prefix, "etc/OpenCL/vendors")):
        if _own.exists():
            os.environ.setdefault("OCL_ICD_VENDORS", str(_own))

if TYPE_CHECKING:
    from ._without_opengl import _core as core
else:
    try:
        from ._with_opengl import _core as core
    except ImportError:
        from ._without_opengl import _core as core

__all__ = ["core"]
