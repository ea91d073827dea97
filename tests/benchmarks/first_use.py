"""What the first use of a step takes in the window: with empty caches, and once its kernels were precompiled."""

import json
import os
import subprocess
from pathlib import Path

from harness import Ours, print_heading, print_row

STEPS = ("gaussian", "median", "open", "otsu", "label")


def first_uses(ours: Ours, scan: Path, precompiles: bool) -> tuple[dict[str, float], float]:
    """Also gives the seconds that precompiling took."""
    cache = ours.folder / f"cache_{precompiles}"
    folders = {name: str(cache / name) for name in ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")}
    environment = {**os.environ, **folders}
    start = os.times().elapsed
    if precompiles:
        subprocess.run([ours.program, "precompile", "int16", "--device", ours.device], env=environment, check=True)
    seconds = os.times().elapsed - start
    display = [] if "DISPLAY" in os.environ else ["xvfb-run", "-a", "-s", "-screen 0 2600x1200x24"]
    command: list[str | Path] = [*display, ours.program.with_name("voxwright-latency"), "first", scan, *STEPS]
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout), seconds


def run(ours: Ours, scan: Path) -> None:
    print_heading("First use", *STEPS)
    for precompiles in (False, True):
        times, seconds = first_uses(ours, scan, precompiles)
        title = f"After precompiling for {seconds:.0f} s" if precompiles else "With empty caches"
        print_row(title, *(f"{times[step]:.0f} ms" for step in STEPS))
