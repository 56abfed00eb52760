"""Benchmarks of sweeps, and of the buffers that stay on the device between runs."""
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import HERE, KERNELS, Benchmark, Outcome, WholeProcess, medians, output_of

TUNED_ADD = KERNELS / "tuned_add.json"


def sweep(programs: Path) -> Iterator[Outcome]:
    count = 1 << 26
    times = medians(WholeProcess(programs / "clwb", "tune", TUNED_ADD, "--set", f"N={count}"),
                    WholeProcess(sys.executable, HERE / "tuned_add.py", KERNELS / "tuned_add.cl", str(count)), 3, 1)
    yield Outcome("The 20 points of the vector add, at 2^26 floats", "PyOpenCL script", *times, 0.7)


def search(programs: Path) -> Iterator[Outcome]:
    for name in "product", "convolution", "reduction":
        lines = output_of(programs / "bench_search", HERE / f"spaces/{name}.json", HERE / f"spaces/{name}.csv").splitlines()
        guided, random = zip(*(map(float, line.split()) for line in lines))
        yield Outcome(f"Seeds that get within 5% of the best {name}", "all", sum(ratio <= 1.05 for ratio in guided), len(guided),
                      0.9, "seeds", True)
        yield Outcome("Their mean time, as a share of the best", "in random order", statistics.mean(guided), statistics.mean(random), 1, "×")


def tuning(programs: Path) -> Iterator[Outcome]:
    def from_empty_caches(*flags: str) -> Any:
        with tempfile.TemporaryDirectory() as cache:
            return json.loads(output_of("env", f"XDG_CACHE_HOME={cache}", f"CUDA_CACHE_PATH={cache}", programs / "clwb",
                                        "tune", KERNELS / "matrix_product.json", "--json", *flags))

    def whole_process() -> float:
        start = time.perf_counter()
        from_empty_caches()
        return time.perf_counter() - start

    def drivers() -> float:
        sweep = from_empty_caches("--jobs", "1")  # builds that share the machine are slower, which would flatter us
        return float(sum(run["driver_ns"] for run in [sweep["untuned"], *sweep["points"]])) / 1e9
    yield Outcome("Tuning the matrix product", "the driver's builds and kernels", *medians(whole_process, drivers, 3, 0), 1.2, "s")


def large_sweep(programs: Path) -> Iterator[Outcome]:
    size = f"N={1 << 28}"
    drivers: list[float] = []

    def whole_process() -> float:
        with tempfile.TemporaryDirectory() as cache:
            start = time.perf_counter()
            found = json.loads(output_of("env", f"CUDA_CACHE_PATH={cache}", programs / "clwb", "tune", TUNED_ADD, "--set", size, "--json"))
            drivers.append(sum(run["driver_ns"] for run in [found["untuned"], *found["points"]]) / 1e6)
            return (time.perf_counter() - start) * 1000
    ours, ordinary = medians(whole_process, WholeProcess(programs / "clwb", "run", TUNED_ADD, "--set", size), 3, 0)
    yield Outcome("The 20 points of the vector add, at 2^28 floats", "two ordinary runs, and the driver's builds and kernels",
                  ours, 2 * ordinary + statistics.median(drivers), 1.5)


def large_edit(programs: Path) -> Iterator[Outcome]:
    """`clwb run --watch` keeps its buffers as the window does."""
    with tempfile.TemporaryDirectory() as folder:
        experiment, kernel = (Path(shutil.copy(TUNED_ADD.with_suffix(ending), folder)) for ending in (".json", ".cl"))
        start = time.perf_counter()
        command: list[str | Path] = [programs / "clwb", "run", experiment, "--set", f"N={1 << 28}", "--samples", "0", "--watch", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watcher:
            try:
                times = []
                for edit in range(6):
                    assert watcher.stdout
                    report = json.loads("".join(iter(watcher.stdout.readline, "}\n")) + "}")
                    assert report["status"] == "passed"
                    times.append((time.perf_counter() - start) * 1000)
                    time.sleep(0.3)
                    kernel.write_text(kernel.read_text() + f"constant int edit{edit} = {time.time_ns() % 10**9};\n")
                    start = time.perf_counter()
            finally:
                watcher.terminate()
    yield Outcome("A run of 2^28 floats after an edit", "the first run", statistics.median(times[1:]), times[0], 0.3)


BENCHMARKS: list[Benchmark] = [sweep, search]
ON_GPU: list[Benchmark] = [tuning, large_sweep, large_edit]
