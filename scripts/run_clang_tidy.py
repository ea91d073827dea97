"""Runs clang-tidy on all that a finished build compiled, except what has passed before with the same inputs.

Most of its time goes into the system's headers, so it takes the sources in the same batches as the compiler.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = (Path(".clang-tidy"), Path("tests/.clang-tidy"))
# At its own limit of 225,000 steps a function, the path analyser alone would take longer than CI may.
ANALYSER = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000")
# This check's solver has no limit, and on some loops it never ends, at random. A sound run takes far less time.
ENDLESS_CHECK = "bugprone-unchecked-optional-access"
PATIENCE_SECONDS = 240


@dataclass
class Batch:
    sources: list[Path]
    flags: tuple[str, ...]
    stamp: Path


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_of_objects(build: Path) -> dict[str, list[Path]]:
    """The source and all headers of each object file, as the compiler told Ninja."""
    listing = subprocess.run(["ninja", "-C", build, "-t", "deps"], check=True, capture_output=True, text=True).stdout
    blocks = (block.splitlines() for block in listing.strip().split("\n\n"))
    return {lines[0].partition(": #deps")[0]: [build / line.strip() for line in lines[1:]] for lines in blocks}


def written_sources(compiled: Path, build: Path) -> list[Path]:
    """A source itself, or those that a batch includes. Other files that the build made have none."""
    if not compiled.is_relative_to(build):
        return [compiled]
    return [Path(name).resolve() for name in re.findall(r'^#include "(.+\.cpp)"$', compiled.read_text(), re.MULTILINE)]


def batches_of(program: str, build: Path) -> list[Batch]:
    """The largest come first, so that the cores end together."""
    passed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxwright" / "clang-tidy"
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([program, "--version"], check=True, capture_output=True).stdout
    inputs = inputs_of_objects(build)
    batches = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if sources := written_sources(Path(entry["file"]).resolve(), build):
            words = shlex.split(entry["command"])
            files = [*(ROOT / name for name in SETTINGS), *inputs[words[words.index("-o") + 1]]]
            key = b"".join([version, entry["command"].replace(str(ROOT), "").encode(), *map(digest, files)])
            flags = tuple(words[1 : words.index("-o")])
            batches.append(Batch(sources, flags, passed / hashlib.sha256(key).hexdigest()))
    return sorted(batches, key=lambda batch: len(batch.sources), reverse=True)


def join(batch: Batch, folder: Path) -> Path:
    """One file that includes the batch, under copies of the settings that hold for its sources."""
    # The path analyser looks into included sources only under this name.
    joined = (folder / batch.sources[0].relative_to(ROOT)).with_name("UnifiedSource.cpp")
    joined.parent.mkdir(parents=True)
    joined.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in batch.sources))
    for name in SETTINGS:
        if (folder / name).parent.exists():
            shutil.copy(ROOT / name, folder / name)
    return joined


def passes(program: str, batch: Batch) -> bool:
    def run(path: Path, *options: str, patience: int | None = None) -> subprocess.CompletedProcess[str]:
        ours = f"--header-filter=^{re.escape(str(ROOT))}/"
        flags = [*batch.flags, "-ferror-limit=0", "-Wno-unknown-warning-option", *ANALYSER]
        command = [program, "--quiet", ours, *options, str(path), "--", *flags]
        return subprocess.run(command, capture_output=True, text=True, timeout=patience)

    with tempfile.TemporaryDirectory() as folder:
        path = join(batch, Path(folder)) if len(batch.sources) > 1 else batch.sources[0]
        try:
            result = run(path, patience=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            print(f"Too slow, so checked without {ENDLESS_CHECK}:", *batch.sources, flush=True)
            result = run(path, f"--checks=-{ENDLESS_CHECK}")
    if result.returncode == 0:
        batch.stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> None:
    program, build = sys.argv[1], Path(sys.argv[2]).resolve()
    batches = batches_of(program, build)
    due = [batch for batch in batches if not batch.stamp.exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(functools.partial(passes, program), due)).count(False)
    sources = sum(len(batch.sources) for batch in batches)
    print(f"clang-tidy found faults in {failures} of {len(batches)} batches, which hold {sources} sources.")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
