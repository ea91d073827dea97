"""What steps give beside volumes: tables, surfaces and models."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import translated
from ._errors import warn
from ._native import core
from ._volume import FilePath, Volume


class Table(dict[str, NDArray[Any]]):
    """A column of numbers for each name, as `pandas.DataFrame` takes it. NaN stands for an empty cell.

    The names are those of the CSV file, and end in their unit. `table["volume"]` finds "volume_mm3" too.
    """

    unit: str
    """Of length: "mm", "um" or "voxel"."""
    summary: dict[str, float]
    """For particles: their count, volume fraction and size distribution."""
    details: dict[str, "Table"]
    """For morphometry: further tables, such as "profile"."""
    _headings: dict[str, str] = {}

    @classmethod
    def _of(cls, columns: Iterable[core.Column], unit: str) -> "Table":
        table = cls()
        table.unit, table.summary, table.details, table._headings = unit, {}, {}, {}
        for column in columns:
            # Labels serve as indices.
            table[column.heading] = np.asarray(column.values(), np.int64 if column.name == "label" else np.float64)
            table._headings[column.name] = column.heading
        return table

    def __missing__(self, name: str) -> NDArray[Any]:
        heading = self._headings.get(name, name)
        if heading not in self:
            raise KeyError(f"There is no column {name!r}, only {', '.join(self)}.")
        return self[heading]

    def write(self, path: FilePath) -> None:
        """As a CSV file."""
        columns = [core.Column(name, np.ascontiguousarray(values, np.float64)) for name, values in self.items()]
        translated(lambda: core.write_csv(columns, os.fspath(path)))


@dataclass(frozen=True, eq=False)
class Surface:
    """The closed surface of one label. Its triangles run anticlockwise as seen from outside."""

    label: int
    name: str
    colour: tuple[float, ...]
    vertices: NDArray[np.float64] = field(repr=False)
    """A row (x, y, z) for each, in patient space."""
    triangles: NDArray[np.uint32] = field(repr=False)

    @classmethod
    def _of(cls, own: core.Surface) -> "Surface":
        return cls(own.segment.label, own.segment.name, tuple(own.segment.colour), own.vertices(), own.triangles())


class Surfaces(list[Surface]):
    """One surface for each label."""

    def write(self, path: FilePath) -> None:
        """As STL or PLY. With {label} or {name} in the name, each surface gets a file of its own."""
        surfaces = [
            core.Surface(core.Segment(own.label, own.name, own.colour), own.vertices, own.triangles) for own in self
        ]
        translated(lambda: core.write_surfaces(surfaces, os.fspath(path)))


@dataclass(frozen=True)
class Model:
    """A trained classifier, for `classify`."""

    text: str = field(repr=False)
    """As in its file."""

    @classmethod
    def read(cls, path: FilePath) -> "Model":
        return cls(translated(lambda: core.Model.read(os.fspath(path))).text)

    def write(self, path: FilePath) -> None:
        """As a JSON file, which the command line and the window read too."""
        translated(lambda: core.Model(self.text).write(os.fspath(path)))


def value_of(result: core.Result) -> Volume | Table | Surfaces | Model:
    """It also issues the result's warnings."""
    warn(result.warnings)
    value = result.value()
    if isinstance(value, core.DeviceVolume):
        return Volume._of(value, result.chosen)
    if isinstance(value, core.Model):
        return Model(value.text)
    if isinstance(value, list):
        return Surfaces(map(Surface._of, value))
    table = Table._of(value.columns, value.unit)
    table.summary = dict(value.summary)
    table.details = {name: Table._of(columns, value.unit) for name, columns in value.details.items()}
    return table
