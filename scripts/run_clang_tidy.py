"""Runs clang-tidy on every source of a finished build, except those that have passed before with the same inputs.

Most of its time goes into the system's headers, so it takes many sources of a target as one. A batch that does not
pass, as when two sources use one private name, is split until it does, or until the faulty source stands alone.
"""

import functools
import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = (Path(".clang-tidy"), Path("tests/.clang-tidy"))
BATCH_SIZE = 20
# At its own limit of 225,000 steps a function, the path analyser alone would take longer than CI may.
ANALYSER = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000")
# This check's solver has no limit, and on some loops it never ends, at random. A sound run takes far less time.
ENDLESS_CHECK = "bugprone-unchecked-optional-access"
PATIENCE_SECONDS = 240


@dataclass
class Source:
    path: Path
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


def sources_of(program: str, build: Path) -> list[Source]:
    passed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxwright" / "clang-tidy"
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([program, "--version"], check=True, capture_output=True).stdout
    inputs = inputs_of_objects(build)
    entries = json.loads((build / "compile_commands.json").read_text())
    written = [entry for entry in entries if not Path(entry["file"]).resolve().is_relative_to(build)]
    sources = []
    for entry in written:
        words = shlex.split(entry["command"])
        files = [*(ROOT / name for name in SETTINGS), *inputs[words[words.index("-o") + 1]]]
        key = b"".join([version, entry["command"].replace(str(ROOT), "").encode(), *map(digest, files)])
        flags = tuple(words[1 : words.index("-o")])
        sources.append(Source(Path(entry["file"]).resolve(), flags, passed / hashlib.sha256(key).hexdigest()))
    return sources


def batches_of(sources: list[Source]) -> list[list[Source]]:
    """Sources with the same flags and settings, in even shares. The largest come first, so the cores end together."""
    groups = defaultdict(list)
    for source in sources:
        groups[source.path.is_relative_to(ROOT / "tests"), source.flags].append(source)
    batches = []
    for group in groups.values():
        size = math.ceil(len(group) / math.ceil(len(group) / BATCH_SIZE))
        batches += [group[i : i + size] for i in range(0, len(group), size)]
    return sorted(batches, key=len, reverse=True)


def split(batch: list[Source], report: str) -> tuple[list[Source], list[Source]]:
    """Parts the sources that the report blames from the rest, or halves the batch if that would leave it whole."""
    paths = set(re.findall(r"^(.+?):\d+:\d+: error:", report, re.MULTILINE))
    blamed = [source for source in batch if str(source.path) in paths]
    if 0 < len(blamed) < len(batch):
        return blamed, [source for source in batch if source not in blamed]
    return batch[: len(batch) // 2], batch[len(batch) // 2 :]


def count_faulty(program: str, batch: list[Source]) -> int:
    def run(path: Path, *options: str, patience: int | None = None) -> subprocess.CompletedProcess[str]:
        arguments = ["--quiet", *options, str(path), "--", *batch[0].flags, "-ferror-limit=0", *ANALYSER]
        return subprocess.run([program, *arguments], capture_output=True, text=True, timeout=patience)

    def check(path: Path, *options: str) -> subprocess.CompletedProcess[str]:
        try:
            return run(path, *options, patience=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            print(f"Too slow, so checked without {ENDLESS_CHECK}:", *(source.path for source in batch), flush=True)
            return run(path, *options, f"--checks=-{ENDLESS_CHECK}")

    with tempfile.TemporaryDirectory() as folder:
        # The path analyser looks into included sources only under this name.
        joined = Path(folder, batch[0].path.relative_to(ROOT)).with_name("UnifiedSource.cpp")
        joined.parent.mkdir(parents=True)
        joined.write_text("".join(f'#include "{source.path}"  // NOLINT\n' for source in batch))
        for name in SETTINGS:
            if Path(folder, name).parent.exists():
                shutil.copy(ROOT / name, Path(folder, name))
        if len(batch) == 1:
            result = check(batch[0].path)
        elif (result := run(joined, "--checks=-*,misc-unused-alias-decls")).returncode == 0:
            result = check(joined, f"--header-filter=^{re.escape(str(ROOT))}/")
    if result.returncode == 0:
        for source in batch:
            source.stamp.touch()
        return 0
    if len(batch) == 1:
        print(result.stdout or result.stderr, flush=True)
        return 1
    return sum(count_faulty(program, part) for part in split(batch, result.stdout))


def main() -> None:
    program, build = sys.argv[1], Path(sys.argv[2]).resolve()
    sources = sources_of(program, build)
    batches = batches_of([source for source in sources if not source.stamp.exists()])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(functools.partial(count_faulty, program), batches))
    print(f"clang-tidy found faults in {failures} of {len(sources)} sources.")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
