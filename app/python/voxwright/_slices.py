"""The picture that a notebook shows for a volume. It needs no OpenGL."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import with_engine
from ._native import core

LONGEST_SIDE = 280
GAP = 6


def _middle_slice(engine: core.Engine, volume: core.DeviceVolume, axis: int) -> NDArray[Any]:
    """Indexed [x, y, z]. Only this slice leaves the device."""
    middle = volume.geometry().size[axis] // 2
    recipe = core.Recipe().then("crop", {"xyz"[axis]: f"{middle}..{middle + 1}"})
    cropped = engine.run(volume, recipe, "").value()
    assert isinstance(cropped, core.DeviceVolume)
    array = np.empty(cropped.geometry().size[::-1], cropped.type().name)
    engine.download(cropped, array.reshape(-1).view(np.uint8))
    return array.T


def _upright(voxels: NDArray[Any], geometry: core.Geometry, axis: int) -> NDArray[Any]:
    """Rows and columns of square pixels, turned as a radiologist would see them."""
    axes = np.array(geometry.axes)
    patient_axis = np.abs(axes).argmax(axis=1)
    across, down = sorted({0, 1, 2} - {axis}, key=lambda own: int(patient_axis[own]))
    extents = np.multiply(geometry.size, geometry.spacing)

    def picked(own: int) -> NDArray[np.intp]:
        pixels = max(round(LONGEST_SIDE * extents[own] / extents.max()), 1)
        indices: NDArray[np.intp] = ((np.arange(pixels) + 0.5) * geometry.size[own] / pixels).astype(np.intp)
        is_superior = patient_axis[own] == 2
        return indices[::-1] if (axes[own, patient_axis[own]] < 0) != is_superior else indices

    return voxels.transpose(down, across, axis)[:, :, 0][np.ix_(picked(down), picked(across))]


def _coloured(slices: list[NDArray[Any]], volume: core.DeviceVolume) -> list[NDArray[Any]]:
    """Red, green and blue from 0 to 1."""
    values = np.concatenate([own.ravel() for own in slices])
    if volume.kind() == core.Kind.intensity:
        finite = values[np.isfinite(values)].astype(np.float64)
        low, high = np.percentile(finite, [0.5, 99.5]) if finite.size else (0, 1)
        return [np.nan_to_num((own[..., None] - low) / ((high - low) or 1)).clip(0, 1) for own in slices]
    labels = np.unique(values)
    named = {segment.label: segment.colour for segment in volume.segments()}
    colours = [named.get(label) or core.label_colour(label) if label > 0 else [0, 0, 0] for label in labels.tolist()]
    return [np.array(colours)[np.searchsorted(labels, own)] for own in slices]


def picture_of_slices(volume: core.DeviceVolume) -> bytes:
    """The three middle slices side by side, as a PNG file."""
    geometry = volume.geometry()
    axes = [2, 1, 0] if min(geometry.size) > 1 else [int(np.argmin(geometry.size))]
    slices = with_engine(lambda engine: [_middle_slice(engine, volume, axis) for axis in axes])
    panels = _coloured([_upright(own, geometry, axis) for own, axis in zip(slices, axes, strict=True)], volume)
    height, width = max(len(panel) for panel in panels), sum(panel.shape[1] + GAP for panel in panels) - GAP
    pixels = np.zeros((height, width, 4), np.uint8)
    left = 0
    for panel in panels:
        part = pixels[: panel.shape[0], left : left + panel.shape[1]]
        part[..., :3], part[..., 3] = np.rint(255 * panel), 255
        left += panel.shape[1] + GAP
    return core.encode_png(pixels)
