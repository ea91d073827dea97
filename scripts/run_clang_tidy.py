"""Runs clang-tidy on all that a finished build compiled, except what has passed before with the same inputs.

Most of its time goes into the system's headers, so it takes the sources in batches, as the compiler does.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = ROOT / ".clang-tidy"
# Qt's parents own their children, which the analyser takes for leaks.
ANALYSER_CHECKS = "clang-analyzer-core.*,clang-analyzer-cplusplus.*,clang-analyzer-deadcode.*,-*.NewDelete*"
# Its own limit of 225,000 steps a function would make it several times as slow.
ANALYSER_LIMIT = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000")
# This check's solver has no limit, and on some loops it never ends, at random. A sound run takes far less time.
ENDLESS_CHECK = "bugprone-unchecked-optional-access"
PATIENCE_SECONDS = 300
# Larger batches save more, but the cores no longer end together.
MOST_SOURCES = 60


@dataclass
class Batch:
    target: str
    sources: list[Path]
    flags: tuple[str, ...]
    stamps: list[Path]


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


def batches_of(program: str, build: Path, follows_paths: bool) -> list[Batch]:
    passed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxwright" / "clang-tidy"
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([program, "--version"], check=True, capture_output=True).stdout
    checks = ANALYSER_CHECKS.encode() if follows_paths else digest(SETTINGS)
    inputs = inputs_of_objects(build)
    batches = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if sources := written_sources(Path(entry["file"]).resolve(), build):
            words = shlex.split(entry["command"])
            output = words[words.index("-o") + 1]
            files = inputs[output]
            key = b"".join([version, checks, entry["command"].replace(str(ROOT), "").encode(), *map(digest, files)])
            flags = tuple(words[1 : words.index("-o")])
            batches.append(
                Batch(output.partition(".dir/")[0], sources, flags, [passed / hashlib.sha256(key).hexdigest()])
            )
    return batches


def merged(batches: list[Batch]) -> list[Batch]:
    """Joins the batches of each target, whose private names all differ."""
    fewer: list[Batch] = []
    for batch in batches:
        last = fewer[-1] if fewer else None
        if (
            last
            and last.target == batch.target
            and last.flags == batch.flags
            and len(last.sources + batch.sources) <= MOST_SOURCES
        ):
            fewer[-1] = Batch(last.target, last.sources + batch.sources, last.flags, last.stamps + batch.stamps)
        else:
            fewer.append(batch)
    return fewer


def tidy(program: str, batch: Batch, *options: str, patience: int | None = None) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        # The path analyser looks into included sources only under this name.
        joined = Path(folder) / "UnifiedSource.cpp"
        joined.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in batch.sources))
        settings = ["--quiet", f"--config-file={SETTINGS}", f"--header-filter=^{re.escape(str(ROOT))}/", *options]
        flags = [*batch.flags, "-ferror-limit=0", "-Wno-unknown-warning-option", *ANALYSER_LIMIT]
        command = [program, *settings, str(joined if len(batch.sources) > 1 else batch.sources[0]), "--", *flags]
        return subprocess.run(command, capture_output=True, text=True, timeout=patience)


def follow_paths(program: str, batch: Batch) -> subprocess.CompletedProcess[str]:
    try:
        return tidy(program, batch, f"--checks=-*,{ANALYSER_CHECKS},{ENDLESS_CHECK}", patience=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        print(f"Too slow, so checked without {ENDLESS_CHECK}:", *batch.sources, flush=True)
        return tidy(program, batch, f"--checks=-*,{ANALYSER_CHECKS}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("build", type=Path)
    parser.add_argument("--paths", action="store_true", help="run the slow checks, which follow each path of the code")
    arguments = parser.parse_args()

    def passes(batch: Batch) -> bool:
        result = (follow_paths if arguments.paths else tidy)(arguments.program, batch)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        for stamp in batch.stamps:
            stamp.touch()
        return True

    batches = batches_of(arguments.program, arguments.build.resolve(), arguments.paths)
    if arguments.paths:
        # They spend minutes in GoogleTest's macros, and find nothing there that a run would not.
        batches = [batch for batch in batches if not batch.sources[0].is_relative_to(ROOT / "tests")]
    due = [batch for batch in batches if not batch.stamps[0].exists()]
    # The largest come first, so that the cores end together.
    due = sorted(due if arguments.paths else merged(due), key=lambda batch: len(batch.sources), reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, due)).count(False)
    sources = sum(len(batch.sources) for batch in batches)
    print(f"clang-tidy found faults in {failures} batches. There are {sources} sources.")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
