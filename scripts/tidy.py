#!/usr/bin/env python3
"""Run clang-tidy on every file of a build, skipping those that passed before with the same inputs.

usage: tidy.py BUILD_FOLDER [FILE...]

A file's inputs are its text, the project headers that it includes, its compiler flags, the checks and clang-tidy's
version. Passes are remembered in the user's cache, so clones share them. Nearly all of the time goes to Qt's and the
standard library's headers, so the files of one target in one folder are checked as one, and so are all test programs
that have the same flags.
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-16"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clworkbench-lint"
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)
ANY_INCLUDE = re.compile(r'^#include [<"].*$', re.MULTILINE)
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


class Group(NamedTuple):
    flags: tuple[str, ...]
    objects: Path | None  # CMake's folder of objects for one target and folder of sources; None for test programs


def group_of(source: Path, command: str) -> Group:
    words = shlex.split(command)
    output = words.index("-o")
    # Each target has an include folder for moc's files, which check() replaces.
    flags = tuple(word for word in words[1:output] if not (word.startswith("-I") and word.endswith("_autogen/include")))
    return Group(flags, None if source.name.endswith("_test.cpp") else Path(words[output + 1]).parent)


def joined_programs(sources: list[Path]) -> str:
    """Each program in a namespace of its own. Their headers come first, so that those stay outside the namespaces."""
    includes = [line for source in sources for line in ANY_INCLUDE.findall(source.read_text(encoding="utf-8"))]
    programs = [f'namespace program{index} {{\n#include "{source}"\n}}' for index, source in enumerate(sources)]
    return "\n".join(includes + programs) + "\n"


def check(group: Group, keys: dict[Path, str]) -> bool:
    joins_programs = group.objects is None and len(keys) > 1
    with tempfile.TemporaryDirectory() as folder:
        for source in keys:
            for name in MOC_INCLUDE.findall(source.read_bytes()):
                Path(folder, name.decode()).touch()
        joined = Path(folder, "joined.cpp")
        text = joined_programs(list(keys)) if joins_programs else "".join(f'#include "{source}"\n' for source in keys)
        joined.write_text(text, encoding="utf-8")
        # Compiler warnings are the build's job; clang does not know all of g++'s warning flags.
        done = subprocess.run([TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(joined), "--", *group.flags,
                               "-w", f"-I{folder}"], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        for key in keys.values():
            (PASSES / key).touch()
    elif joins_programs and "clang-diagnostic-error" in done.stdout:
        # Some valid programs, such as one that specialises a library's template, do not compile inside a namespace.
        print(f"clang-tidy: checking {len(keys)} test programs one by one, since together they do not compile:\n"
              + next(line for line in done.stdout.splitlines() if "clang-diagnostic-error" in line), flush=True)
        outcomes = [check(group, {source: key}) for source, key in keys.items()]
        return all(outcomes)
    else:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    only = {Path(name).resolve() for name in sys.argv[2:]}
    due: dict[Group, dict[Path, str]] = defaultdict(dict)
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if build not in source.parents and (not only or source in only):
            key = key_of(source, entry["command"])
            if not (PASSES / key).exists():
                due[group_of(source, entry["command"])][source] = key
    PASSES.mkdir(parents=True, exist_ok=True)
    print(f"clang-tidy: {sum(map(len, due.values()))} files have changed", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        largest_first = sorted(due, key=lambda group: -len(due[group]))
        outcomes = list(pool.map(lambda group: check(group, due[group]), largest_first))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
