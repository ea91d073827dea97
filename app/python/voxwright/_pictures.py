"""Drawing a picture, and opening the window."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._engine import translated, with_engine
from ._errors import Error, UsageError, warn
from ._native import core
from ._settings import settings_of
from ._volume import FilePath, Volume, VolumeLike, handle_of


def render(
    volume: VolumeLike,
    *,
    labels: VolumeLike | None = None,
    size: tuple[int, int] = (1024, 1024),
    view: str | None = None,
    mode: str | None = None,
    preset: FilePath | None = None,
    slice: str | None = None,
    range: tuple[float, float] | None = None,
    orbit: tuple[float, float] | None = None,
    zoom: float | None = None,
    iso: float | None = None,
    colour_map: str | None = None,
    background: str | None = None,
    scan_opacity: float | None = None,
    hide: Sequence[int] = (),
    transparent: bool = False,
    parallel: bool = False,
    shadows: bool = False,
    occlusion: bool = False,
    outline: bool = False,
    scale_bar: bool = False,
    colour_bar: bool = False,
    legend: bool = False,
) -> NDArray[np.uint8]:
    """Draw a volume, with any labels over it, into an array of rows x columns x RGBA. It needs OpenGL, but no display.

    `size` is (width, height). The other keywords are the options of `voxwright-cli render`, such as view="left",
    mode="mip" or slice="z=40".
    """
    if np.shape(size) != (2,):
        raise UsageError(f"size must be (width, height), not {size!r}.")
    options = core.PictureOptions()
    words = {"view": view, "mode": mode, "slice": slice, "colour_map": colour_map, "background": background}
    numbers = {"range": range, "orbit": orbit, "zoom": zoom, "iso": iso, "scan_opacity": scan_opacity, "hide": hide}
    effects = {"transparent": transparent, "parallel": parallel, "shadows": shadows, "occlusion": occlusion}
    marks = {"outline": outline, "scale_bar": scale_bar, "colour_bar": colour_bar, "legend": legend}
    others = {"width": size[0], "height": size[1], "preset": preset and os.fspath(preset)}
    for name, value in {**words, **numbers, **effects, **marks, **others}.items():
        try:
            if value is not None:
                setattr(options, name, value.item() if isinstance(value, np.generic) else value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}.") from None
    handle, settings = handle_of(volume), settings_of([("file", "name", labels)])
    recipe = translated(lambda: core.Recipe().then("labels", settings)) if settings else core.Recipe()
    picture = with_engine(lambda engine: engine.render(handle, options, recipe))
    warn(picture.warnings)
    return picture.pixels()


def show(volume: VolumeLike, *, labels: VolumeLike | None = None) -> None:
    """Open the window on a volume, with any labels over it, and wait until it is closed.

    The program `voxwright` must be on the path. It gets the volumes as files, which are kept only if a scene is saved.
    """
    program = shutil.which("voxwright")
    if program is None:
        raise Error("The window is no part of this package; install Voxwright's tarball or .deb, and put it on PATH.")
    parent = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "Voxwright/shown")
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=parent))

    def file_of(given: VolumeLike, name: str) -> Path:
        if isinstance(given, str | os.PathLike):
            return Path(given).absolute()
        Volume._of(handle_of(given)).write(folder / name)
        return folder / name

    has_saved = False
    try:
        command = [program, "--list-scenes", str(file_of(volume, "volume.nrrd"))]
        if labels is not None:
            command += ["--labels", str(file_of(labels, "labels.nrrd"))]
        # In a session of its own, Ctrl+C ends only the wait, and costs no work in the window.
        window = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
        has_saved = True
        scenes, complaints = window.communicate()
        # After a crash, the autosaved copy needs the files too.
        has_saved = bool(scenes) or window.returncode < 0
        if window.returncode != 0:
            raise Error(complaints.decode(errors="replace").strip() or "The window has crashed.")
    finally:
        if has_saved and any(folder.iterdir()):
            warn([f"The volumes stay in '{folder}', since a scene may need them."])
        else:
            shutil.rmtree(folder)
