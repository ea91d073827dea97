"""Rigid registration of two contrasts at 256³, against SimpleITK on all cores."""

import itertools
import os
import statistics
import time
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from harness import Ours, print_heading, print_row, ratio_cell

SIDE = 256
CASES = 5


def enlarged(scan: Path) -> sitk.Image:
    """The scan in a cube of SIDE voxels of 1 mm, with values from 0 to 1."""
    image = sitk.ReadImage(scan, sitk.sitkFloat32)
    image.SetSpacing([(SIDE - 1) / (side - 1) for side in image.GetSize()])
    image.SetOrigin((0, 0, 0))
    image.SetDirection(np.eye(3).ravel())
    return sitk.RescaleIntensity(sitk.Resample(image, [SIDE] * 3), 0, 1)


def known_motion(rng: np.random.Generator) -> sitk.Transform:
    """15 degrees about a random axis, and 20 mm in a random direction."""
    axis, direction = (vector / np.linalg.norm(vector) for vector in rng.normal(size=(2, 3)))
    return sitk.VersorRigid3DTransform(list(axis), np.radians(15), list(20 * direction), [(SIDE - 1) / 2] * 3)


def with_contrast(image: sitk.Image, greys: list[int], rng: np.random.Generator) -> sitk.Image:
    values = np.interp(sitk.GetArrayViewFromImage(image), np.linspace(0, 1, len(greys)), greys)
    return sitk.GetImageFromArray((values + 20 * rng.standard_normal(values.shape, np.float32)).astype(np.int16))


def register_with_simpleitk(fixed: sitk.Image, moving: sitk.Image) -> sitk.Transform:
    """The settings of SimpleITK's registration tutorial: Mattes' metric on 1% of the voxels, and three levels."""
    method = sitk.ImageRegistrationMethod()
    method.SetMetricAsMattesMutualInformation(50)
    method.SetMetricSamplingStrategy(method.RANDOM)
    method.SetMetricSamplingPercentage(0.01, 1)
    method.SetInterpolator(sitk.sitkLinear)
    # The tutorial's plain gradient descent often stops short of the maximum.
    method.SetOptimizerAsRegularStepGradientDescent(2, 0.01, 200, gradientMagnitudeTolerance=1e-8)
    method.SetOptimizerScalesFromPhysicalShift()
    method.SetShrinkFactorsPerLevel([4, 2, 1])
    method.SetSmoothingSigmasPerLevel([2, 1, 0])
    method.SetInitialTransform(sitk.CenteredTransformInitializer(fixed, moving, sitk.Euler3DTransform(), 0))
    return method.Execute(fixed, moving)


def corner_error(found: sitk.Transform, truth: sitk.Transform) -> float:
    corners = itertools.product((0.0, SIDE - 1.0), repeat=3)
    return max(float(np.linalg.norm(np.subtract(found.TransformPoint(at), truth.TransformPoint(at)))) for at in corners)


def run(ours: Ours, scan: Path) -> None:
    image = enlarged(scan)
    fixed_file, moving_file, result, transform = (
        ours.folder / name for name in ("f.nrrd", "m.nrrd", "r.nrrd", "r.tfm")
    )
    print_heading("Case", "Ours", "Error in voxels", f"SimpleITK, {os.cpu_count()} cores", "Its error")
    ratios = []
    for seed in range(CASES):
        rng = np.random.default_rng(seed)
        truth = known_motion(rng)
        fixed = with_contrast(image, [0, 2000], rng)
        moving = with_contrast(sitk.Resample(image, truth.GetInverse()), [0, 900, 300, 1000, 100], rng)
        sitk.WriteImage(fixed, fixed_file)
        sitk.WriteImage(moving, moving_file)
        report = ours.report("register", moving_file, "--to", fixed_file, "-o", result, "--transform", transform)
        our_ms = float(report["registration"]["ms"])
        our_error = corner_error(sitk.ReadTransform(transform), truth)
        if our_error > 0.5:
            raise SystemExit(f"Registration is {our_error:.2f} voxels off, so no ratio is given.")

        floats = [sitk.Cast(own, sitk.sitkFloat32) for own in (fixed, moving)]
        start = time.perf_counter()
        theirs = register_with_simpleitk(*floats)
        their_ms = 1000 * (time.perf_counter() - start)
        ratios.append(their_ms / our_ms)
        cells = [f"{our_error:.3f}", ratio_cell(their_ms, our_ms), f"{corner_error(theirs, truth):.3f}"]
        print_row(str(seed), f"{our_ms:.0f} ms", *cells)
    print(f"\nThe median ratio is {statistics.median(ratios):.1f}.")
