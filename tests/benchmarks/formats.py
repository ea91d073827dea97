"""Opening 512³ beside SimpleITK, and whether that and the zarr package read what we write."""

import statistics
import subprocess
from functools import partial
from pathlib import Path

import numcodecs
import numpy as np
import SimpleITK
import zarr
from harness import Ours, Voxels, median_ms, print_heading, print_row, ratio_cell, read_nrrd, tiled, write_nrrd


def check_writers(ours: Ours, scan: Voxels) -> None:
    image = SimpleITK.GetImageFromArray(scan[:9])
    image.SetSpacing((0.25, 0.5, 2))
    image.SetOrigin((-3, 40, 7.5))
    image.SetDirection((0, -1, 0, 0.6, 0, 0.8, 0.8, 0, -0.6))
    SimpleITK.WriteImage(image, ours.folder / "oblique.nrrd")
    for name in ("out.nrrd", "out.nii", "out.nii.gz", "out.tif"):
        subprocess.run([ours.program, "run", ours.folder / "oblique.nrrd", "-o", ours.folder / name], check=True)
        back = SimpleITK.ReadImage(ours.folder / name)
        # Of a TIFF file, SimpleITK takes only the size of a pixel.
        found, wanted = (
            own.GetSpacing()[:2] if name == "out.tif" else (*own.GetSpacing(), *own.GetOrigin(), *own.GetDirection())
            for own in (back, image)
        )
        if not np.array_equal(SimpleITK.GetArrayViewFromImage(back), scan[:9]) or not np.allclose(
            found, wanted, 0, 1e-5
        ):
            raise SystemExit(f"SimpleITK reads other voxels or another geometry from {name}.")


def check_zarr(ours: Ours, scan: Voxels) -> None:
    write_nrrd(ours.folder / "scan.nrrd", scan)
    ours.process("run", ours.folder / "scan.nrrd", "-o", ours.folder / "ours.zarr")
    group = zarr.open_group(str(ours.folder / "ours.zarr"), mode="r")
    half = scan.reshape(scan.shape[0] // 2, 2, scan.shape[1] // 2, 2, -1, 2).mean(axis=(1, 3, 5))
    if not np.array_equal(group["0"][:], scan) or np.abs(group["1"][:] - half).max() > 0.5:
        raise SystemExit("The zarr package reads other voxels from our output.")
    values = np.stack([scan[::-1], scan])
    for codec in (numcodecs.Blosc("zstd", 3, 2), numcodecs.Zstd(), numcodecs.Zlib(), numcodecs.GZip(), None):
        for order, dtype in (("C", "<i2"), ("F", ">f8")):
            path = ours.folder / "theirs.zarr"
            group = zarr.open_group(str(path), mode="w", zarr_format=2)
            options = {"chunks": (2, 50, 70, 90), "dtype": dtype, "order": order, "compressors": codec}
            group.create_array("s0", shape=values.shape, **options)[:] = values
            axes = [{"name": "c", "type": "channel"}, *({"name": name, "type": "space"} for name in "zyx")]
            group.attrs["multiscales"] = [{"version": "0.4", "axes": axes, "datasets": [{"path": "s0"}]}]
            ours.process("run", path, "-o", ours.folder / "back.nrrd", "--channel", "1")
            if not np.array_equal(read_nrrd(ours.folder / "back.nrrd"), scan):
                raise SystemExit(f"We read other voxels from what the zarr package wrote with {codec}.")


def write_series(image: SimpleITK.Image, folder: Path) -> None:
    folder.mkdir()
    writer = SimpleITK.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for z in range(image.GetDepth()):
        plane = image[:, :, z]
        tags = {"0008|0060": "CT", "0008|0018": f"2.25.1.{z}", "0020|000d": "2.25.2", "0020|000e": "2.25.1"}
        for tag, value in (tags | {"0020|0032": f"0\\0\\{z}", "0020|0037": "1\\0\\0\\0\\1\\0"}).items():
            plane.SetMetaData(tag, value)
        writer.SetFileName(str(folder / f"{z}.dcm"))
        writer.Execute(plane)


def read_with_peer(path: Path) -> SimpleITK.Image:
    return SimpleITK.ReadImage(SimpleITK.ImageSeriesReader.GetGDCMSeriesFileNames(str(path)) if path.is_dir() else path)


def run(ours: Ours, scan: Voxels) -> None:
    check_writers(ours, scan)
    check_zarr(ours, scan)
    image = SimpleITK.GetImageFromArray(tiled(scan, 512))
    SimpleITK.WriteImage(image, ours.folder / "raw.nrrd")
    SimpleITK.WriteImage(image, ours.folder / "gzip.nrrd", True, 1)
    write_series(image, ours.folder / "dicom")
    print_heading("512³ int16", "Onto the device", "SimpleITK", "`info`, a whole process", "Peak memory, in volumes")
    for name in ("raw.nrrd", "gzip.nrrd", "dicom"):
        path = ours.folder / name
        arguments: list[str | Path] = ["run", path, "-o", ours.folder / "out.nrrd"]
        own = statistics.median(ours.report(*arguments)["read_ms"] for _ in range(5))
        info, _ = median_ms(partial(subprocess.run, [ours.program, "info", path], check=True, capture_output=True), 5)
        peak = ours.process(*arguments).peak_bytes / (2 * 512**3)
        theirs, _ = median_ms(partial(read_with_peer, path), 5)
        print_row(name, f"{own:.0f} ms", ratio_cell(theirs, own), f"{info:.0f} ms", f"{peak:.2f}")
