"""Volumes, and how arrays, images and files become them."""

import functools
import operator
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._engine import with_engine
from ._errors import Error, FileError, MissingFileError, UsageError, warn
from ._native import core
from ._slices import picture_of_slices

FilePath: TypeAlias = str | os.PathLike[str]
Kind: TypeAlias = Literal["intensity", "mask", "labels"]
# A SimpleITK image will do too.
VolumeLike: TypeAlias = Union["Volume", NDArray[Any], FilePath]


class Volume:
    """Voxels on the device, with their geometry. It never changes, and `numpy.asarray` gives a copy of its voxels.

    Parameters
    ----------
    array
        Indexed [z, y, x], with any strides, or a SimpleITK image. Booleans become a mask, 64-bit integers 32-bit ones
        if they fit, and all floats float32.
    spacing
        The size of a voxel as (x, y, z) in mm. Without it, lengths are in voxels.
    origin, direction
        The centre of the first voxel in patient space (LPS), and a 3 x 3 matrix whose columns are the directions of
        x, y and z, as in ITK.
    kind
        What the voxels are. By default that is judged from their values, as for a file that does not tell.
    names
        The name of each label. It makes the voxels labels.
    """

    _handle: core.DeviceVolume
    chosen: tuple[str, ...] = ()
    """What the steps of the last call chose for their own parameters, such as "otsu:threshold=151"."""
    transform: NDArray[np.float64] | None = None
    """Only after `register`: the 4 x 4 matrix from points of the fixed scan to those of the moving one."""

    def __init__(
        self,
        array: ArrayLike,
        spacing: float | Sequence[float] | None = None,
        *,
        origin: Sequence[float] | None = None,
        direction: ArrayLike | None = None,
        kind: Kind | None = None,
        names: Mapping[int, str] | None = None,
    ) -> None:
        if isinstance(array, Volume) or hasattr(array, "GetDirection"):
            array, own = _array_and_settings(array)
            spacing = own["spacing"] if spacing is None else spacing
            origin = own["origin"] if origin is None else origin
            direction = own["direction"] if direction is None else direction
            names = own["names"] if names is None and kind in (None, "labels") else names
            kind = kind or own["kind"]
        given = _checked_array(array)
        if names and not (isinstance(names, Mapping) and all(0 < label < 2**32 for label in names)):
            raise UsageError("names must be a dict from labels, which are above 0, to texts.")
        kind = kind or ("labels" if names else "mask" if given.dtype == bool else None)
        voxels = np.ascontiguousarray(given, _voxel_type_for(given))
        geometry = _geometry_of(voxels.shape, spacing, origin, direction)
        arguments = core.VoxelType[voxels.dtype.name], geometry, voxels.reshape(-1).view(np.uint8), _kind_of(kind)
        self._handle = with_engine(lambda engine: engine.upload(*arguments, dict(names or {})))

    @classmethod
    def _of(cls, handle: core.DeviceVolume, chosen: Sequence[str] = ()) -> "Volume":
        volume = cls.__new__(cls)
        volume._handle, volume.chosen = handle, tuple(chosen)
        return volume

    @classmethod
    def from_sitk(cls, image: Any, kind: Kind | None = None) -> "Volume":
        """The voxels and the geometry of a SimpleITK image."""
        return cls(image, kind=kind)

    def to_sitk(self) -> Any:
        """A SimpleITK image with the same voxels and geometry."""
        import SimpleITK

        image = SimpleITK.GetImageFromArray(np.asarray(self), isVector=False)
        image.SetSpacing(self.spacing)
        image.SetOrigin(self.origin)
        image.SetDirection(self.direction.ravel().tolist())
        return image

    @property
    def shape(self) -> tuple[int, ...]:
        """As (z, y, x), like that of its array."""
        return tuple(self._handle.geometry().size[::-1])

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._handle.type().name)

    @property
    def kind(self) -> str:
        """Either "intensity", "mask" or "labels"."""
        return self._handle.kind().name

    @property
    def spacing(self) -> tuple[float, ...]:
        """As (x, y, z), in `unit`."""
        return tuple(self._handle.geometry().spacing)

    @property
    def unit(self) -> str:
        """Either "mm", or "voxel" if the spacing is not known."""
        return "mm" if self._handle.geometry().is_physical else "voxel"

    @property
    def origin(self) -> tuple[float, ...]:
        return tuple(self._handle.geometry().origin)

    @property
    def direction(self) -> NDArray[np.float64]:
        return np.array(self._handle.geometry().axes).T

    @property
    def names(self) -> dict[int, str]:
        """The labels that have a name."""
        return {segment.label: segment.name for segment in self._handle.segments()}

    def write(self, path: FilePath, *, overwrite: bool = False) -> None:
        """The extension picks the format, such as .nrrd, .seg.nrrd, .nii.gz, .tif or .zarr.

        A file of the scan that this volume came from is replaced only with `overwrite`.
        """
        warn(with_engine(lambda engine: engine.write(self._handle, os.fspath(path), core.Recipe(), overwrite)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("The voxels of a Volume are on the device, so an array of them is always a copy.")
        array = np.empty(self.shape, self.dtype)
        with_engine(lambda engine: engine.download(self._handle, array.reshape(-1).view(np.uint8)))
        return array if dtype is None else array.astype(dtype, copy=False)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | np.generic | np.ndarray):
            raise TypeError("To compare the voxels of a Volume, take numpy.asarray(volume) first.")
        return self is other

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        if self.kind != "intensity" and not self.names and not self._handle.has_limited_sample():
            # Unlike an array, a file records the particles that were dropped.
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "labels.nrrd")
                self.write(path)
                return _from_nrrd, (path.read_bytes(),)
        array, settings = _array_and_settings(self)
        return functools.partial(Volume, **settings), (array,)

    def __repr__(self) -> str:
        size, spacing = (" × ".join(f"{number:g}" for number in own) for own in (self.shape[::-1], self.spacing))
        return f"<Volume: {size} {self.dtype}, {self.kind}, spacing {spacing} {self.unit}>"

    def _repr_png_(self) -> bytes | None:
        try:
            return picture_of_slices(self._handle)
        except Error:
            # As for segments that overlap. The notebook then shows the text.
            return None


def read(
    path: FilePath,
    *,
    kind: Kind | None = None,
    series: int | str | None = None,
    channel: int | None = None,
    time: int | None = None,
    raw: str | None = None,
    regrid: bool = True,
    allow_outside: bool = False,
) -> Volume:
    """Read any file or folder that the command line reads, or what a scene shows.

    The keywords are its options of the same names. `raw` is a layout such as "512x512x100,uint16".
    """
    channel, time = (None if own is None else operator.index(own) for own in (channel, time))
    options = core.ReadOptions(
        _kind_of(kind), "" if series is None else str(series), channel, time, str(raw or ""), regrid, allow_outside
    )
    try:
        result = with_engine(lambda engine: engine.read(os.fspath(path), options))
    except FileError as failure:
        if any(os.path.lexists(name) for name in (path, os.fspath(path).partition("@")[0])):
            raise
        raise MissingFileError(*failure.args) from None
    warn(result.warnings)
    handle = result.value()
    assert isinstance(handle, core.DeviceVolume)
    return Volume._of(handle, result.chosen)


def handle_of(given: VolumeLike) -> core.DeviceVolume:
    if isinstance(given, Volume):
        return given._handle
    return (read(given) if isinstance(given, str | os.PathLike) else Volume(given))._handle


def _from_nrrd(content: bytes) -> Volume:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.nrrd")
        path.write_bytes(content)
        return read(path, regrid=False)


def _kind_of(kind: str | None) -> core.Kind | None:
    if kind is not None and kind not in core.Kind.__members__:
        raise UsageError(f'kind must be "intensity", "mask" or "labels", not {kind!r}.')
    return None if kind is None else core.Kind[kind]


def _array_and_settings(image: Any) -> tuple[NDArray[Any], dict[str, Any]]:
    """What `Volume` takes to give the same again, for a volume or a SimpleITK image."""
    if isinstance(image, Volume):
        if image._handle.has_limited_sample():
            raise UsageError(
                "A copy of this volume would lose the region, mask or padding that limits its sample; pass on the name "
                "of its file, or numpy.asarray(volume)."
            )
        own = image._handle.geometry()
        return np.asarray(image), {
            "spacing": image.spacing if own.is_physical else None,
            "origin": image.origin if own.is_oriented else None,
            "direction": image.direction if own.is_oriented else None,
            "kind": None if image.kind == "intensity" else image.kind,
            "names": image.names,
        }
    import SimpleITK

    if image.GetDimension() != 3 or image.GetNumberOfComponentsPerPixel() != 1:
        raise UsageError("A SimpleITK image must have three dimensions, and one value for each voxel.")
    geometry = {"spacing": image.GetSpacing(), "origin": image.GetOrigin(), "direction": image.GetDirection()}
    return SimpleITK.GetArrayFromImage(image), {**geometry, "kind": None, "names": None}


def _checked_array(given: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(given):
        raise TypeError("A masked array would lose its mask; give array.filled(...), and use voxwright.mask.")
    array = np.asarray(given)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"A volume needs an array of real numbers, not {type(given).__name__} of {array.dtype}.")
    if array.ndim != 3:
        advice = " Give a single image as array[None]." if array.ndim == 2 else ""
        raise UsageError(f"A volume needs an array with three axes [z, y, x], not the shape {array.shape}.{advice}")
    if array.size == 0:
        raise UsageError(f"A volume needs at least one voxel, but the array has the shape {array.shape}.")
    return array


def _voxel_type_for(array: NDArray[Any]) -> np.dtype[Any]:
    if array.dtype.kind in "bf":
        return np.dtype(np.uint8 if array.dtype.kind == "b" else np.float32)
    if array.dtype.itemsize < 8:
        return array.dtype.newbyteorder("=")
    least, most = int(array.min()), int(array.max())
    for narrow in (np.int32, np.uint32):
        if np.iinfo(narrow).min <= least and most <= np.iinfo(narrow).max:
            return np.dtype(narrow)
    raise UsageError(f"The values from {least} to {most} do not fit 32 bits; convert the array to floats.")


def _numbers(name: str, given: ArrayLike, count: int) -> NDArray[np.float64]:
    numbers = np.asarray(given, np.float64).ravel()
    if numbers.size != count or not np.isfinite(numbers).all():
        raise UsageError(f"{name} must be {count} finite numbers, not {given!r}.")
    return numbers


def _geometry_of(
    shape: Sequence[int], spacing: ArrayLike | None, origin: ArrayLike | None, direction: ArrayLike | None
) -> core.Geometry:
    geometry = core.Geometry()
    geometry.size = list(shape[::-1])
    geometry.is_physical = spacing is not None
    geometry.is_oriented = origin is not None or direction is not None
    if spacing is not None:
        geometry.spacing = _numbers("spacing", np.repeat(spacing, 3) if np.ndim(spacing) == 0 else spacing, 3).tolist()
    if origin is not None:
        geometry.origin = _numbers("origin", origin, 3).tolist()
    if direction is not None:
        axes = _numbers("direction", direction, 9).reshape(3, 3).T
        if not np.allclose(np.linalg.norm(axes, axis=1), 1, atol=1e-3):
            raise UsageError("The columns of direction must have the length 1.")
        geometry.axes = axes.tolist()
    return geometry
