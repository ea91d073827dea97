import pickle
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

import voxwright as vw


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", ">i2", "uint32", "int32", "float32"])
def test_arrays_of_any_stride_come_back_the_same(dtype):
    base = np.random.default_rng(2).integers(0, 100, (6, 9, 21)).astype(dtype)
    frozen = np.broadcast_to(base[:1], base.shape)
    for array in (base, base.T, base[::-1, ::2, 1::3], np.asfortranarray(base), frozen):
        volume = vw.Volume(array)
        assert (volume.shape, volume.dtype.name) == (array.shape, array.dtype.name)
        np.testing.assert_array_equal(volume, array)


def test_other_types_become_the_nearest_that_holds_them():
    assert vw.Volume(np.ones((2, 2, 2), bool)).kind == "mask"
    assert vw.Volume(np.ones((2, 2, 2))).dtype == np.float32
    np.testing.assert_array_equal(vw.Volume([[[-5, 2**31 - 1]]]), [[[-5, 2**31 - 1]]])
    np.testing.assert_array_equal(vw.Volume([[[0, 2**32 - 1]]]), [[[0, 2**32 - 1]]])


def test_a_volume_never_changes(grains):
    volume = vw.Volume(grains)
    first = grains.copy()
    grains[:] = 0
    np.asarray(volume)[:] = 0
    vw.invert(volume)
    np.testing.assert_array_equal(volume, first)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"array": np.ones((4, 4))}, ValueError, r"array\[None\]"),
        ({"array": np.ones((2, 2, 2, 2))}, ValueError, "three axes"),
        ({"array": np.ones((0, 2, 2))}, ValueError, "at least one voxel"),
        ({"array": np.ones((2, 2, 2), complex)}, TypeError, "real numbers"),
        ({"array": None}, TypeError, "NoneType"),
        ({"array": np.ma.masked_equal([[[1, 2]]], 1)}, TypeError, "masked"),
        ({"array": [[[2**40]]]}, ValueError, "32 bits"),
        ({"spacing": (1, 1)}, ValueError, "spacing must be 3"),
        ({"spacing": (1, 0, 1)}, ValueError, "positive"),
        ({"spacing": np.nan}, ValueError, "finite"),
        ({"direction": 2 * np.eye(3)}, ValueError, "length 1"),
        ({"direction": [[1, 1, 1], [0, 0, 0], [0, 0, 0]]}, ValueError, "span three"),
        ({"kind": "grey"}, ValueError, "kind must be"),
        ({"array": [[[0.5]]], "kind": "labels"}, vw.Error, "whole numbers"),
        ({"names": {1: "liver"}, "kind": "mask"}, ValueError, "Only labels"),
    ],
)
def test_a_wrong_volume_says_why(arguments, error, words):
    with pytest.raises(error, match=words):
        vw.Volume(**{"array": np.ones((2, 2, 2)), **arguments})


def test_simpleitk_sees_the_same_geometry(grains, tmp_path):
    image = sitk.GetImageFromArray(grains)
    image.SetSpacing((0.5, 0.7, 2))
    image.SetOrigin((10, -20, 30))
    image.SetDirection((0, -1, 0, 0.6, 0, -0.8, 0.8, 0, 0.6))
    sitk.WriteImage(image, tmp_path / "image.nrrd")
    corner = image.TransformIndexToPhysicalPoint((5, 7, 9))
    for volume in (vw.Volume.from_sitk(image), vw.read(tmp_path / "image.nrrd"), vw.gaussian(image, 0)):
        back = vw.crop(volume, x=(5, None), y=slice(7, 20), z=range(9, 12)).to_sitk()
        assert back.GetOrigin() == pytest.approx(corner)
        assert back.GetDirection() == pytest.approx(image.GetDirection())
        assert back.GetSpacing() == pytest.approx(image.GetSpacing())
        np.testing.assert_array_equal(sitk.GetArrayFromImage(back), grains[9:12, 7:20, 5:])
    with pytest.raises(ValueError, match="three dimensions"):
        vw.Volume(sitk.Image([4, 4], sitk.sitkVectorUInt8, 3))


def test_files_and_pickles_keep_names_and_geometry(strokes, tmp_path):
    labels = vw.Volume(strokes, (1, 2, 3), origin=(4, 5, 6), names={1: "Air", 2: "Sand, wet"})
    labels.write(tmp_path / "labels.seg.nrrd")
    for again in (vw.read(tmp_path / "labels.seg.nrrd"), pickle.loads(pickle.dumps(labels))):
        assert (again.names, again.kind) == (labels.names, "labels")
        assert (again.spacing, again.origin, again.unit) == ((1, 2, 3), (4, 5, 6), "mm")
        np.testing.assert_array_equal(again, strokes)


def test_a_pickle_remembers_the_dropped_particles():
    labels = np.zeros((8, 8, 8), np.uint32)
    labels[:4, :4, :4], labels[4:6, 2:4, 2:4] = 1, 2
    kept = vw.run(vw.Volume(labels, (1, 2, 3), origin=(4, 5, 6), kind="labels"), "keep:border=false")
    again = pickle.loads(pickle.dumps(kept))
    assert (again.spacing, again.origin, again.dtype) == ((1, 2, 3), (4, 5, 6), np.uint32)
    table = vw.measure(again)
    assert (list(table["label"]), list(table["contacts"])) == ([2], [1])


def test_a_volume_outlives_its_file(scan, grains, tmp_path):
    path = tmp_path / "scan.nii.gz"
    scan.write(path)
    first = vw.read(path)
    for write in (lambda: vw.invert(first).write(path), lambda: vw.run(path, "invert", output=path)):
        with pytest.raises(ValueError, match="overwrite=True"):
            write()
    np.testing.assert_array_equal(vw.read(path), grains)
    vw.invert(first).write(path, overwrite=True)
    np.testing.assert_array_equal(first, grains)


def test_a_scene_outlives_its_scan(tmp_path):
    examples = shutil.copytree(Path(__file__).parents[1] / "examples", tmp_path / "examples")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        shown = vw.read(examples / "scene-1.vxscene")
        subprocess.run(["voxwright-cli", "measure", examples / "scene-1.vxscene", "-o", tmp_path / "a.csv"], check=True)
        shutil.rmtree(examples)
        vw.measure(shown).write(tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()


def test_what_would_silently_go_wrong_is_refused(scan):
    with pytest.raises(ValueError, match="sample"):
        pickle.dumps(vw.region(scan))
    with pytest.raises(TypeError, match="asarray"):
        _ = scan == 2


@pytest.mark.filterwarnings("ignore::voxwright.VoxwrightWarning")
@pytest.mark.parametrize("steps", [["crop:z=2..20", "crop:x=4..,z=3.."], ["resample:factor=2", "region:x=9..60"]])
def test_a_dicom_seg_finds_its_images_after_separate_steps(grains, steps, tmp_path):
    (tmp_path / "ct").mkdir()
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for z, values in enumerate(grains):
        image = sitk.GetImageFromArray(values)
        uids = {"0020|000d": "1.2.3", "0020|000e": "1.2.3.4", "0020|0052": "1.2.3.5", "0008|0018": f"1.2.3.6.{z}"}
        place = {"0020|0032": f"0\\0\\{z}", "0020|0037": "1\\0\\0\\0\\1\\0", "0008|0060": "CT"}
        for tag, value in {**uids, **place}.items():
            image.SetMetaData(tag, value)
        writer.SetFileName(tmp_path / f"ct/{z}.dcm")
        writer.Execute(image)
    volume = vw.read(tmp_path / "ct")
    vw.run(volume, *steps, "otsu", output=tmp_path / "whole.dcm")
    for step in (*steps, "otsu"):
        volume = vw.run(volume, step)
    volume.write(tmp_path / "piecewise.dcm")
    whole, piecewise = vw.read(tmp_path / "whole.dcm"), vw.read(tmp_path / "piecewise.dcm")
    assert piecewise.origin == whole.origin and np.any(whole)
    np.testing.assert_array_equal(piecewise, whole)
    with pytest.raises(ValueError, match="part of one"):
        volume.write(tmp_path / "ct/3.dcm")


def test_failures_of_files_are_os_errors(scan, tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.nrrd"):
        vw.read(tmp_path / "missing.nrrd")
    (tmp_path / "odd.nrrd").write_bytes(b"NRRD0004\ntype: \xff\xfe\n\n")
    with pytest.raises(OSError, match="odd.nrrd") as caught:
        vw.read(tmp_path / "odd.nrrd")
    assert not isinstance(caught.value, FileNotFoundError)
    with pytest.raises(ValueError, match="nrrd"):
        scan.write(tmp_path / "scan.txt")


def test_warnings_come_once_and_point_at_the_caller(tmp_path):
    sitk.WriteImage(sitk.Image([5, 5, 5], sitk.sitkVectorUInt8, 2), tmp_path / "two.nrrd")
    with pytest.warns(vw.VoxwrightWarning, match="channel=") as caught:
        volume = vw.read(tmp_path / "two.nrrd")
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        vw.invert(volume)
        vw.read(tmp_path / "two.nrrd", channel=1)


def test_a_notebook_sees_three_slices(scan, tmp_path):
    def picture_of(volume):
        (tmp_path / "slices.png").write_bytes(volume._repr_png_())
        return sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / "slices.png")).astype(int)

    grey = picture_of(scan)
    assert grey.shape[1] == 280 + 6 + 280 + 6 + 211
    assert grey[66, 60, 0] > 200 > 50 > grey[180, 20, 0]
    assert np.ptp(picture_of(vw.run(scan, "otsu", "label"))[66, 60, :3]) > 50
    assert picture_of(vw.Volume(np.full((1, 3, 3), np.nan))).shape[:2] == (280, 280)


def test_a_kernel_with_a_region_counts_as_its_array(scan):
    kernel = vw.region(np.arange(27, dtype=np.float32).reshape(3, 3, 3), shape="box", x=(1, None))
    assert not np.asarray(kernel)[..., 0].any()
    np.testing.assert_array_equal(vw.convolve(scan, kernel=kernel), vw.convolve(scan, kernel=np.asarray(kernel)))
