"""Turns Python values into the settings of a step. The engine checks their ranges."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._native import core
from ._results import Model
from ._volume import handle_of

# In voxels, or a text with a unit such as "1.5mm". Three numbers stand for (x, y, z).
Length: TypeAlias = float | str | Sequence[float]
# Its two ends, of which either may be None.
Interval: TypeAlias = slice | Sequence[float | None] | str
Setting: TypeAlias = str | core.DeviceVolume | dict[str, core.DeviceVolume] | core.Model


def _number(value: Any) -> str:
    if type(value) is int or isinstance(value, str):
        return str(value)
    if isinstance(value, bool) or not isinstance(value, float | numbers.Real):
        raise TypeError("a number")
    # A plus sign would separate two numbers.
    return repr(float(value)).replace("e+", "e")


def _items(value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _length(value: Any) -> str:
    return "x".join(map(_number, _items(value)))


def _interval(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, slice | range) and value.step in (None, 1):
        value = value.start, value.stop
    if len(_items(value)) != 2:
        raise TypeError("its two ends")
    return "..".join("" if end is None else _number(end) for end in value)


def _choice(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return np.dtype(value).name if isinstance(value, type | np.dtype) else str(value)


def _file_or_volume(value: Any) -> Setting:
    if isinstance(value, Model):
        return core.Model(value.text)
    # The engine opens a file in the way that the step needs, as for contours that lie over a scan.
    return os.fspath(value) if isinstance(value, str | os.PathLike) else handle_of(value)


def named_volumes(value: Any) -> dict[str, core.DeviceVolume]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise TypeError("also must be a dict from names to volumes.")
    return {name: handle_of(volume) for name, volume in value.items()}


_SPELLINGS = {
    "length": _length,
    "lengths": lambda value: "+".join(map(_length, _items(value))),
    "numbers": lambda value: "+".join(map(_number, _items(value))),
    "number": _number,
    "count": _number,
    "level": _number,
    "interval": _interval,
    "choice": _choice,
}


def settings_of(given: Iterable[tuple[str, str, Any]]) -> dict[str, Setting]:
    """From the name, the type and the value of each parameter. None leaves one at its default."""
    settings: dict[str, Setting] = {}
    for name, kind, value in given:
        if value is None:
            continue
        if kind not in _SPELLINGS:
            settings[name] = named_volumes(value) if kind == "names" else _file_or_volume(value)
            continue
        try:
            settings[name] = _SPELLINGS[kind](value)
        except TypeError as wanted:
            raise TypeError(f"{name.replace('-', '_')} needs {wanted}, not {value!r}.") from None
    return settings
