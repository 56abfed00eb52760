"""Runs cases through both exports, and compares each program's verdict with that of clwb run.

A case is a folder with a want.json, as in tests/cases. Some cases crash or never end, so only PoCL is used.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

LANGUAGES = ("cpp", "pyopencl")
COMPILER = ["c++", "-O0", "-fwrapv", "-ffp-contract=off", "-w"]
POCL_ONLY = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
# The options of clwb run that export lacks, and how many values each takes. Both sides go without them.
RUN_ONLY_OPTIONS = {"--sanitize": 0, "--strict": 0, "--against": 1, "--samples": 1, "--timeout": 1}
# A program has one exit code for all of these. A run is "crashed" if an expression divides by zero.
ERROR_STATUSES = ("invalid", "driver_error", "crashed")
USUAL_TIMEOUT_S = 120
STARTUP_S = 10  # what a program gets beyond a case's own timeout, to load the driver and build


class Case:
    def __init__(self, want_file: Path) -> None:
        want = json.loads(want_file.read_text(encoding="utf-8"))
        self.folder = want_file.parent
        self.name = f"{self.folder.parent.name}/{self.folder.name}"
        self.environment: dict[str, str] = {**os.environ, **POCL_ONLY, **want.get("env", {})}
        self.arguments: list[str] = want.get("args", ["run", "experiment.json"])[1:]
        self.timeout_s: float = USUAL_TIMEOUT_S
        if "--timeout" in self.arguments:
            self.timeout_s = float(self.arguments[self.arguments.index("--timeout") + 1])
        for option, values in RUN_ONLY_OPTIONS.items():
            if option in self.arguments:
                at = self.arguments.index(option)
                del self.arguments[at:at + 1 + values]

    def report(self, clwb: Path, verb: str, *options: str) -> Any:
        done = subprocess.run([str(clwb), verb, *self.arguments, *options, "--json"], cwd=self.folder,
                              env=self.environment, capture_output=True, check=False)
        return json.loads(done.stdout)


def precompile_includes(clwb: Path, folder: Path) -> Path:
    """Every main.cpp starts with the same includes, which take most of its time to compile."""
    example = Path(__file__).resolve().parents[1] / "kernels/vector_add.json"
    subprocess.run([str(clwb), "export", str(example), "--to", "cpp", "--out", str(folder)],
                   env={**os.environ, **POCL_ONLY}, stdout=subprocess.DEVNULL, check=True)
    lines = (folder / "main.cpp").read_text(encoding="utf-8").splitlines(keepends=True)
    header = folder / "includes.h"
    header.write_text("".join(line for line in lines if line.startswith("#")), encoding="utf-8")
    subprocess.run([*COMPILER, "-std=c++20", "-x", "c++-header", str(header)], check=True)
    return header


def status_of_program(case: Case, folder: Path, header: Path) -> str:
    """Builds and runs an exported program, and names its end as a report's status would."""
    command = [sys.executable, "main.py"]
    if (folder / "main.cpp").exists():
        command = ["./main"]
        reference = ["-x", "c", "call_reference.c"] if (folder / "call_reference.c").exists() else []
        for step in (["-std=c++20", "-include", str(header), "-c", "main.cpp"],
                     ["main.o", *reference, "-o", "main", "-lOpenCL"]):
            if subprocess.run([*COMPILER, *step], cwd=folder, check=False).returncode != 0:
                return "a program that does not compile"
    try:
        done = subprocess.run(command, cwd=folder, env=case.environment, capture_output=True, text=True,
                              errors="replace", timeout=case.timeout_s + STARTUP_S, check=False)
    except subprocess.TimeoutExpired:
        return "timed_out"
    if done.returncode < 0:
        return "crashed"
    if done.returncode == 2:
        return "stopped by an error"
    last_line = (done.stdout.splitlines() or [""])[-1]
    failure = "kernel_fault" if ": written " in done.stdout else "mismatch"
    statuses = {("Passed", 0): "passed", ("Unverified", 0): "unverified", ("Failed", 1): failure}
    return statuses.get((last_line.split(":")[0], done.returncode), f"exit code {done.returncode} after {last_line!r}")


def compare(clwb: Path, case: Case, header: Path) -> list[str]:
    """Prints and returns how each language's export compares with a run."""
    wanted = case.report(clwb, "run", "--samples", "0", "--timeout", f"{case.timeout_s:g}")["status"]
    outcomes = []
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            export = case.report(clwb, "export", "--to", language, "--out", folder)
            refusals = [entry["message"] for entry in export["diagnostics"] if entry["code"] == "not_exportable"]
            if refusals:
                outcome, detail = "refused by name", refusals[0]
            elif export["status"] != "built":
                outcome = "rejected as a run is" if export["status"] == wanted else "different"
                detail = f"the run is {wanted}, and the export is {export['status']}"
            else:
                got = status_of_program(case, Path(folder), header)
                is_same = got == wanted or (got == "stopped by an error" and wanted in ERROR_STATUSES)
                outcome = "same verdict" if is_same else "different"
                detail = f"the run is {wanted}, and the program is {got}"
        print(f"{case.name} {language}: {outcome}: {detail}", flush=True)
        outcomes.append(outcome)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clwb", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="searched for want.json")
    options = parser.parse_args()
    cases = [Case(path) for folder in options.folders for path in sorted(folder.resolve().rglob("want.json"))]
    if not cases:
        parser.error("these folders hold no want.json")
    clwb = options.clwb.resolve()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        header = precompile_includes(clwb, Path(folder))
        counts = Counter(outcome for outcomes in pool.map(lambda case: compare(clwb, case, header), cases)
                         for outcome in outcomes)
    kinds = ("same verdict", "rejected as a run is", "refused by name", "different")
    print(f"{len(cases)} cases in {len(LANGUAGES)} languages:", ", ".join(f"{counts[kind]} {kind}" for kind in kinds))
    return 1 if counts["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
