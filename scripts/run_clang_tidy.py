"""Runs clang-tidy on every source of a finished build, except those that have passed before with the same inputs."""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_of_objects(build: Path) -> dict[str, list[Path]]:
    """The source and all headers of each object file, as the compiler told Ninja."""
    listing = subprocess.run(["ninja", "-C", build, "-t", "deps"], check=True, capture_output=True, text=True).stdout
    blocks = (block.splitlines() for block in listing.strip().split("\n\n"))
    return {lines[0].partition(": #deps")[0]: [build / line.strip() for line in lines[1:]] for lines in blocks}


def main() -> None:
    program, build = sys.argv[1], Path(sys.argv[2]).resolve()
    passed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxwright" / "clang-tidy"
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([program, "--version"], check=True, capture_output=True).stdout
    settings = [ROOT / ".clang-tidy", ROOT / "tests" / ".clang-tidy"]
    inputs = inputs_of_objects(build)

    def check(entry: dict[str, str]) -> bool:
        files = [*settings, *inputs[entry["command"].partition(" -o ")[2].split()[0]]]
        command = entry["command"].replace(str(ROOT), "").encode()
        stamp = passed / hashlib.sha256(b"".join([version, command, *map(digest, files)])).hexdigest()
        if stamp.exists():
            return True
        result = subprocess.run([program, "--quiet", "-p", build, entry["file"]], capture_output=True, text=True)
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    entries = json.loads((build / "compile_commands.json").read_text())
    written = [entry for entry in entries if not Path(entry["file"]).resolve().is_relative_to(build)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(check, written)).count(False)
    print(f"clang-tidy found faults in {failures} of {len(written)} sources.")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
