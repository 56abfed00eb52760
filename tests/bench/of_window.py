"""Benchmarks of the window. They need a display."""
import itertools
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import HERE, KERNELS, Benchmark, Outcome, WholeProcess, answers, medians, output_of, with_empty_caches

KERNEL = KERNELS / "vector_add.cl"
FRAME_MS = 16


def rerun(programs: Path) -> Iterator[Outcome]:
    with answers(lambda: "run", programs / "bench_window") as ours:
        times = medians(ours, WholeProcess(sys.executable, HERE / "vector_add.py", KERNEL))
    yield Outcome("F5 to verdict, unchanged", "PyOpenCL script", *times, 0.15)


def edit(programs: Path) -> Iterator[Outcome]:
    numbers = itertools.count()

    def request() -> str:
        return f"edit {next(numbers)}"
    with answers(request, programs / "bench_window") as ours, \
            answers(request, programs / "bench_driver_build", KERNEL) as baseline:
        times = medians(ours, baseline)
    yield Outcome("F5 to verdict, after an edit", "driver's build and first launch", *times, 1.2)


def start(programs: Path) -> Iterator[Outcome]:
    times = medians(WholeProcess(programs / "bench_window", "start"), WholeProcess(programs / "bench_empty_window"))
    yield Outcome("Start to first paint", "empty window with a QScintilla", *times, 3)


def typing(programs: Path) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        def keystroke(line_end: str) -> float:
            rows = (", ".join(f"{math.sin(10 * row + i):.6f}f" for i in range(8)) + "," + line_end for row in range(5700))
            file = Path(folder, "table.cl")
            file.write_text("constant float table[] = {" + "".join(rows) + "};\n" + KERNEL.read_text())
            return float(output_of(programs / "bench_window", "typing", file))
        times = medians(lambda: keystroke(" "), lambda: keystroke("\n"), 5, 0)
    yield Outcome("A keystroke in a table of 0.5 MB on one line", "in ordinary lines", *times, 1.5)


def large_run(programs: Path, count: int) -> list[float]:
    return [float(word) for word in output_of(programs / "bench_large_run", HERE / "float_add.json", str(count)).split()]


def stall(programs: Path) -> Iterator[Outcome]:
    yield Outcome("Longest stall while 2^26 floats run", "one frame", large_run(programs, 1 << 26)[0], FRAME_MS, 1)


def paging(programs: Path) -> Iterator[Outcome]:
    _, page_ms, kilobytes = large_run(programs, 1 << 28)
    yield Outcome("Slowest jump in a table of 2^28 floats", "one frame", page_ms, FRAME_MS, 1)
    yield Outcome("The window's memory meanwhile", "one buffer", kilobytes * 1024 / 1e6, 4 * 2**28 / 1e6, 0.25, "MB")


def capture_page(programs: Path) -> Iterator[Outcome]:
    list_ms, timeline_ms = map(float, output_of(programs / "bench_long_capture").split())
    yield Outcome("Slowest jump in a list of a million launches", "one frame", list_ms, FRAME_MS, 1)
    yield Outcome("Slowest pan or zoom of their timeline", "one frame", timeline_ms, FRAME_MS, 1)


def debug_start(programs: Path) -> Iterator[Outcome]:
    experiment, count = HERE / "float_add.json", 1 << 24

    def click_to_first_step() -> float:
        with with_empty_caches() as env:
            return float(output_of(*env, programs / "bench_window", "debug-start", experiment, str(count)))

    def plain_run() -> float:
        with with_empty_caches() as env:
            return WholeProcess(*env, programs / "clwb", "run", experiment, "--set", f"N={count}", "--samples", "0")()
    yield Outcome("Debug this to the first step, on a vector add of 2^24", "an uncached build and plain run",
                  *medians(click_to_first_step, plain_run, 3, 0), 3)


def debug_step(programs: Path) -> Iterator[Outcome]:
    step_ms, kilobytes = map(float, output_of(programs / "bench_window", "debug-step", HERE / "long_loop.json").split())
    yield Outcome("Slowest step through a million events", "one frame", step_ms, FRAME_MS, 1)
    yield Outcome("The window's memory meanwhile", "the limit", kilobytes * 1024 / 1e6, 300, 1, "MB")


def soak(programs: Path) -> Iterator[Outcome]:
    early_files, early_kb, files, kb, children, stop_ms = map(float, output_of(programs / "bench_soak").split())
    yield Outcome("Descriptors after 1,000 runs", "after 100", files, early_files, 1.1, "open")
    yield Outcome("Memory after 1,000 runs", "after 100", kb * 1024 / 1e6, early_kb * 1024 / 1e6, 1.1, "MB")
    yield Outcome("Child processes at the end", "the runner", children, 1, 1, "alive")
    yield Outcome("Slowest of 100 stops", "the limit", stop_ms, 100, 1)


BENCHMARKS: list[Benchmark] = [rerun, edit, start, typing, stall, paging, capture_page, debug_start, debug_step, soak]
