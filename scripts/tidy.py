#!/usr/bin/env python3
"""Run clang-tidy on every file of a build, skipping those that passed before with the same inputs.

usage: tidy.py BUILD_FOLDER [FILE...]

A file's inputs are its text, the project headers that it includes, its compiler flags, the checks and clang-tidy's
version. Passes are remembered in the user's cache, so clones share them.
"""
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-16"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clworkbench-lint"
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)
# A test's last line includes what moc makes of it, which only a real build has.
MOC_INCLUDE = re.compile(rb'^#include "([^"]+\.moc)"', re.MULTILINE)


@functools.cache
def inputs_of(path: Path) -> frozenset[Path]:
    included = [ROOT / name.decode() for name in INCLUDE.findall(path.read_bytes())]
    return frozenset({path}).union(*(inputs_of(header) for header in included if header.is_file()))


@functools.cache
def tool_state() -> bytes:
    version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
    return version + (ROOT / ".clang-tidy").read_bytes()


def key_of(source: Path, command: str) -> str:
    digest = hashlib.sha256(tool_state() + command.replace(str(ROOT), "").encode())
    for path in sorted(inputs_of(source)):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def check(build: Path, source: Path, key: str) -> bool:
    stand_ins = build / "moc-stand-ins"
    stand_ins.mkdir(exist_ok=True)
    for name in MOC_INCLUDE.findall(source.read_bytes()):
        (stand_ins / name.decode()).touch()
    # Compiler warnings are g++'s job; clang does not know all of its warning flags.
    done = subprocess.run([TIDY, "--quiet", "-p", str(build), "--extra-arg=-w", f"--extra-arg=-I{stand_ins}", str(source)],
                          capture_output=True, text=True, check=False)
    if done.returncode == 0:
        (PASSES / key).touch()
    else:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    only = {Path(name).resolve() for name in sys.argv[2:]}
    keys: dict[Path, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if build not in source.parents and (not only or source in only):
            keys[source] = key_of(source, entry["command"])
    PASSES.mkdir(parents=True, exist_ok=True)
    due = [source for source, key in keys.items() if not (PASSES / key).exists()]
    print(f"clang-tidy: {len(due)} of {len(keys)} files have changed", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda source: check(build, source, keys[source]), due))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
