"""The package's exceptions and warnings, and how they arise from the engine's."""

import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class Error(RuntimeError):
    """Any failure of Voxwright."""


class UsageError(Error, ValueError):
    """The request itself is wrong, such as an unknown step or a value out of range."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit the device, even in slabs."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file."""


class VoxwrightWarning(UserWarning):
    """Something was decided automatically, or may make a result wrong."""


# The engine's sentences name the command line's options, which are keywords here.
_REWORDINGS = [
    (r"the file does not say what they are; .*", "nothing says so; give Volume or read a kind."),
    (r"--kind (intensity|mask|labels)", r'kind="\1"'),
    (r"--also (\S+?)=FILE", r'also={"\1": volume}'),
    (r"--mode (\w+)", r'mode="\1"'),
    (r"--overwrite", "overwrite=True"),
    (r"--no-regrid", "regrid=False"),
    (r"--allow-outside", "allow_outside=True"),
    (r"--raw (\d\w+,\w+)", r'raw="\1"'),
    (r"--(series|channel|time|raw|background|size|range|orbit|slice|shadows|occlusion|iso|kind)\b", r"\1="),
    (r"'voxwright-cli devices'", "voxwright.devices()"),
    (r"\bwith=", "with_="),
    (r"(?<=to compute on the CPU\.)", " Without root, use 'pip install intel-opencl-rt intel-cmplr-lib-rt'."),
]


def _reworded(sentence: str) -> str:
    for pattern, replacement in _REWORDINGS:
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def error_from(failure: BaseException) -> Error:
    """The public exception for one of the compiled module."""
    kind, message = failure.args
    sentence = _reworded(message.decode(errors="replace"))
    return {"usage": UsageError, "memory": OutOfMemoryError, "file": FileError, "other": Error}[kind](sentence)


def warn(sentences: Iterable[str]) -> None:
    """Each warning points at the user's line that called the package."""
    for sentence in sentences:
        frame: FrameType | None = sys._getframe()
        level = 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(_reworded(sentence), VoxwrightWarning, stacklevel=level)
