"""Filter, segment and measure CT, MR and micro-CT scans, on the GPU or the CPU.

    import voxwright as vw

    scan = vw.read("sand.nrrd")
    grains = vw.run(vw.gaussian(scan, sigma=1), "otsu", "split")
    table = vw.measure(grains)

Arrays are indexed [z, y, x]. Lengths and points are given as (x, y, z).
"""

from ._engine import Device as Device
from ._engine import device as device
from ._engine import devices as devices
from ._engine import set_progress as set_progress
from ._engine import use_device as use_device
from ._errors import Error as Error
from ._errors import FileError as FileError
from ._errors import OutOfMemoryError as OutOfMemoryError
from ._errors import UsageError as UsageError
from ._errors import VoxwrightWarning as VoxwrightWarning
from ._native import core as _core
from ._pictures import render as render
from ._pictures import show as show
from ._results import Model as Model
from ._results import Surface as Surface
from ._results import Surfaces as Surfaces
from ._results import Table as Table
from ._steps import *  # noqa: F403
from ._volume import Volume as Volume
from ._volume import read as read
from ._workflows import register as register
from ._workflows import run as run
from ._workflows import segment as segment
from ._workflows import train as train

__version__ = _core.version
