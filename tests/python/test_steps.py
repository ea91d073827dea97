import ast
import inspect
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import SimpleITK as sitk

import voxwright as vw


def test_every_step_has_a_function_with_its_keys_help_and_stub():
    steps = json.loads(subprocess.run(["voxwright-cli", "steps", "--json"], capture_output=True, check=True).stdout)
    stub = ast.parse(Path(vw.__file__).with_name("_steps.pyi").read_text("utf-8"))
    stubs = {node.name: [own.arg for own in node.args.args] for node in stub.body if isinstance(node, ast.FunctionDef)}
    for step in (step for step in steps if step["name"] != "train"):
        function = getattr(vw, step["name"].replace("-", "_"))
        keys = ["with_" if own["name"] == "with" else own["name"].replace("-", "_") for own in step["parameters"]]
        assert list(inspect.signature(function).parameters)[: len(keys) + 1] == ["volume", *keys]
        assert stubs[function.__name__] == ["volume", *keys]
        assert step["summary"] in " ".join(function.__doc__.split())


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda v: vw.gaussian(v, sigma="1mm"), "gaussian:sigma=1mm"),
        (lambda v: vw.dilate(v, (2, 1, 0)), "dilate:radius=2x1x0"),
        (lambda v: vw.threshold(v, np.float32(500.5), 1e20), "threshold:low=500.5"),
        (lambda v: vw.otsu(v, 3, np.array([120, 500])), "otsu:classes=3,threshold=120+500"),
        (lambda v: vw.convert(v, np.uint8, (0, 1000)), "convert:type=uint8,range=0..1000"),
        (lambda v: vw.scales(v, [1, 2]), "scales:radii=1+2"),
        (lambda v: vw.derivative(v, order=2), "derivative:order=2"),
        (lambda v: vw.combine(v, np.asarray(v), "subtract"), "combine:with=input,op=subtract"),
    ],
)
def test_python_values_mean_what_the_texts_do(scan, call, text):
    np.testing.assert_array_equal(call(scan), vw.run(scan, text))


def test_a_kernel_may_be_an_array(grains):
    shifted = vw.convolve(grains, np.array([[[0, 0, 1]]], np.float32))
    np.testing.assert_array_equal(np.asarray(shifted)[:, :, 1:], grains[:, :, :-1])
    with pytest.raises(ValueError, match="at most 129"):
        vw.convolve(grains, np.ones((1, 1, 131)))


@pytest.mark.parametrize(
    "steps",
    [
        ["region:x=2..50,y=1..39", "gaussian", "otsu", "label"],
        ["crop:z=1..", "region:shape=box,x=1..45", "median", "otsu", "keep:border=false"],
        ["mask:with=half", "gaussian", "otsu", "label"],
        ["gaussian", "resample:factor=0.5", "otsu", "split:seams=1"],
    ],
)
def test_steps_give_the_same_one_by_one_as_in_a_recipe(grains, steps):
    # Otsu's method leaves out such a corner only if it can see it from before the Gaussian.
    grains[:, 30:, :14] = -30000
    scan = vw.Volume(grains, 0.5)
    also = {"half": np.indices(grains.shape)[2] < 34}
    whole, table = vw.run(scan, *steps, also=also), vw.run(scan, *steps, "measure", also=also)
    piecewise = scan
    for step in steps:
        piecewise = vw.run(piecewise, step, also=also)
    assert len(table["label"]) > 0
    np.testing.assert_array_equal(piecewise, whole)
    np.testing.assert_equal(dict(vw.measure(piecewise)), dict(table))
    assert vw.measure(piecewise).summary == table.summary


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda v: vw.gaussian(v, -1), ValueError, "In step gaussian, sigma must be"),
        (lambda v: vw.gaussian(v, {}), TypeError, "sigma needs a number"),
        (lambda v: vw.gaussian(v, np.nan), ValueError, "sigma must be"),
        (lambda v: vw.open(v, shape="egg"), ValueError, "box, ball"),
        (lambda v: vw.crop(v, x=5), TypeError, "two ends"),
        (lambda v: vw.combine(v), ValueError, "with_="),
        (lambda v: vw.combine(v, np.ones((2, 2, 2))), vw.Error, "2 × 2 × 2"),
        (lambda v: vw.run(v, "blur"), ValueError, "blur"),
        (lambda v: vw.run(v, ["otsu"]), TypeError, "separate texts"),
        (lambda v: vw.run(v, "otsu", also={"input": v}), ValueError, "taken"),
        (lambda v: vw.measure(v), vw.Error, 'kind="labels"'),
        (lambda v: vw.classify(v, vw.Model("{")), vw.Error, "model"),
        (lambda v: vw.segment(v, v, depth=40), ValueError, "depth must be"),
        (lambda v: vw.train([], []), ValueError, "needs a scan"),
        (lambda v: vw.render(v, size=(0, 5)), ValueError, "from 1 to"),
        (lambda v: vw.render(v, view="aslant"), ValueError, "anterior"),
        (lambda v: vw.render(v, hide=[999]), ValueError, "255"),
        (lambda v: vw.render(v, zoom="near"), TypeError, "zoom"),
    ],
)
def test_a_wrong_call_says_why(scan, call, error, words):
    with pytest.raises(error, match=words):
        call(scan)


def test_a_table_equals_that_of_the_command_line(scan, cli, tmp_path):
    scan.write(tmp_path / "scan.nrrd")
    cli("measure", "scan.nrrd", "-o", "theirs.csv", "--unit", "um", "gaussian", "otsu", "split")
    table = vw.measure(vw.run(vw.gaussian(scan), "otsu", "split"), intensity=scan, unit="um")
    assert table["label"].tolist() == [1, 2, 3]
    assert table["volume"] is table["volume_um3"]
    theirs = pd.read_csv(tmp_path / "theirs.csv")
    pd.testing.assert_frame_equal(pd.DataFrame(table), theirs, check_dtype=False, rtol=1e-5)
    table.write(tmp_path / "ours.csv")
    assert (tmp_path / "ours.csv").read_text() == (tmp_path / "theirs.csv").read_text()


def test_morphometry_surfaces_and_comparison_of_a_box(tmp_path):
    box = np.zeros((12, 14, 16), bool)
    box[2:8, 3:11, 4:14] = True
    table = vw.morphometry(vw.Volume(box, 2), topology=True)
    assert (table["volume_mm3"][1], table["euler"][1]) == (480 * 8, 1)
    assert len(next(iter(table.details["profile"].values()))) >= 12
    assert vw.compare(vw.Volume(box, 2), np.roll(box, 1, axis=2))["dice"] == pytest.approx([0.9])

    surfaces = vw.mesh(vw.Volume(box, 2))
    corners = surfaces[0].vertices[surfaces[0].triangles]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(480 * 8, rel=0.05)
    surfaces.write(tmp_path / "box.stl")
    assert (tmp_path / "box.stl").stat().st_size == 84 + 50 * len(corners)
    surfaces[0].triangles[0] = 10**6
    with pytest.raises(ValueError, match="missing vertex"):
        surfaces.write(tmp_path / "box.stl")


def test_segmenting_and_training_equal_the_command_line(scan, grains, strokes, cli, tmp_path):
    scan.write(tmp_path / "scan.nrrd")
    vw.Volume(strokes, scan.spacing, origin=scan.origin, kind="labels").write(tmp_path / "strokes.nrrd")
    cli("segment", "scan.nrrd", "--labels", "strokes.nrrd", "-o", "labels.nrrd")
    with pytest.warns(vw.VoxwrightWarning, match="background="):
        labels = vw.segment(scan, strokes)
    np.testing.assert_array_equal(labels, vw.read(tmp_path / "labels.nrrd"))
    assert np.mean((np.asarray(labels)[:, :22] == 2) == (grains[:, :22] > 500)) > 0.9

    # A model knows the steps before it, also where they were calls of their own.
    vw.train(vw.gaussian(scan), strokes, background=1).write(tmp_path / "model.json")
    cli("run", "scan.nrrd", "-o", "applied.nrrd", "gaussian", "classify:model=model.json")
    model = vw.Model.read(tmp_path / "model.json")
    np.testing.assert_array_equal(vw.classify(vw.gaussian(scan), model), vw.read(tmp_path / "applied.nrrd"))
    with pytest.warns(vw.VoxwrightWarning, match="trained after 'gaussian'"):
        vw.classify(scan, model)


def test_a_model_asks_for_its_further_volumes(scan, grains, strokes):
    model = vw.train([scan, scan], [strokes, strokes], also=[{"t2": -grains}] * 2, background=1)
    assert np.asarray(vw.classify(scan, model, also={"t2": -grains}))[12, 12, 11] == 2
    with pytest.raises(ValueError, match='also={"t2"'):
        vw.classify(scan, model)


def test_registration_finds_a_shift(grains, tmp_path):
    fixed = vw.gaussian(vw.Volume(grains, 2, origin=(0, 0, 0)))
    moving = vw.Volume(np.asarray(fixed), 2, origin=(3, -2, 1))
    aligned = vw.register(moving, fixed, transform=tmp_path / "motion.tfm")
    assert (aligned.transform @ [50, 40, 24, 1])[:3] == pytest.approx([53, 38, 25], abs=0.3)
    assert sitk.ReadTransform(tmp_path / "motion.tfm").TransformPoint((50, 40, 24)) == pytest.approx(
        [53, 38, 25], abs=0.3
    )
    assert aligned.origin == fixed.origin
    assert np.corrcoef(np.ravel(aligned), np.ravel(fixed))[0, 1] > 0.97


def test_a_picture_equals_that_of_the_command_line(scan, cli, tmp_path):
    labels = vw.run(scan, "otsu", "label")
    scan.write(tmp_path / "scan.nrrd")
    labels.write(tmp_path / "labels.nrrd")
    cli("render", "scan.nrrd", "--labels", "labels.nrrd", "--size", "80x60", "--view", "left", "-o", "theirs.png")
    picture = vw.render(scan, labels=labels, size=(80, 60), view="left")
    assert (picture.shape, picture.dtype) == ((60, 80, 4), np.uint8)
    assert np.ptp(picture[..., :3].astype(int), axis=2).max() > 50
    np.testing.assert_array_equal(picture, sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / "theirs.png")))
