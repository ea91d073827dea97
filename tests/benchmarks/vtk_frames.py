"""Times VTK's ray caster on the frames that `render` times. It needs python3-vtk9 and a display."""

import json
import math
import statistics
import sys
import time
from pathlib import Path

import vtk

HALF_VIEW = 0.22


def read_scan(path: Path) -> vtk.vtkImageData:
    """The sample: raw int16, with plain spacings. VTK's own reader wants MPI in Debian's build."""
    header, _, data = path.read_bytes().partition(b"\n\n")
    fields = dict(line.split(": ", 1) for line in header.decode().splitlines() if ": " in line)
    extent = [end for side in fields["sizes"].split() for end in (0, int(side) - 1)]
    source = vtk.vtkImageImport()
    source.CopyImportVoidPointer(data, len(data))
    source.SetDataScalarTypeToShort()
    source.SetWholeExtent(extent)
    source.SetDataExtent(extent)
    source.SetDataSpacing([float(step) for step in fields["spacings"].split()])
    source.Update()
    image = vtk.vtkImageData()
    image.DeepCopy(source.GetOutput())
    return image


def main() -> None:
    scan, preset, size, repeats, picture = sys.argv[1:]
    image = read_scan(Path(scan))
    step = min(image.GetSpacing())

    colours, opacities = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for point in json.loads(Path(preset).read_text())["points"]:
        colours.AddRGBPoint(point["value"], *point["colour"])
        opacities.AddPoint(point["value"], point["opacity"])
    volume = vtk.vtkVolume()
    look = volume.GetProperty()
    look.SetColor(colours)
    look.SetScalarOpacity(opacities)
    look.SetScalarOpacityUnitDistance(step)
    look.SetInterpolationTypeToLinear()
    look.ShadeOn()
    mapper = vtk.vtkGPUVolumeRayCastMapper()
    mapper.SetInputData(image)
    mapper.AutoAdjustSampleDistancesOff()
    mapper.SetSampleDistance(step)
    volume.SetMapper(mapper)

    renderer, window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
    renderer.AddVolume(volume)
    window.AddRenderer(renderer)
    window.SetSize(*map(int, size.split("x")))
    window.SetMultiSamples(0)
    bounds, middle = volume.GetBounds(), volume.GetCenter()
    width, depth, height = (bounds[i + 1] - bounds[i] for i in (0, 2, 4))
    camera = renderer.GetActiveCamera()
    camera.SetViewAngle(2 * math.degrees(math.atan(HALF_VIEW)))
    camera.SetFocalPoint(middle)
    camera.SetPosition(middle[0], middle[1] - depth / 2 - 1.03 * max(width, height) / 2 / HALF_VIEW, middle[2])
    camera.SetViewUp(0, 0, 1)

    times = []
    for _ in range(int(repeats) + 1):
        camera.Azimuth(-360 / (int(repeats) + 1))
        renderer.ResetCameraClippingRange()
        start = time.perf_counter()
        window.Render()
        window.WaitForCompletion()
        times.append(1000 * (time.perf_counter() - start))
    grab, writer = vtk.vtkWindowToImageFilter(), vtk.vtkPNGWriter()
    grab.SetInput(window)
    writer.SetInputConnection(grab.GetOutputPort())
    writer.SetFileName(picture)
    writer.Write()
    print(json.dumps({"version": vtk.vtkVersion.GetVTKVersion(), "frame_ms": statistics.median(times[1:])}))


if __name__ == "__main__":
    main()
