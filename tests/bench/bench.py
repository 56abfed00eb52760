"""Measure clworkbench against baselines in the same run. docs/performance.md has the method.

usage: bench.py BIN_FOLDER [NAME...]
"""
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNEL = HERE.parent.parent / "kernels" / "vector_add.cl"
WARM_UPS = 3
ROUNDS = 21

Sampler = Callable[[], float]


@dataclass
class Outcome:
    what: str
    baseline: str
    ours_ms: float
    baseline_ms: float
    limit: float


def medians(ours: Sampler, baseline: Sampler) -> tuple[float, float]:
    """The two take turns, so that a busy spell of the machine slows both."""
    pairs = [(ours(), baseline()) for _ in range(WARM_UPS + ROUNDS)][WARM_UPS:]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def whole_process(*command: str | Path) -> Sampler:
    def sample() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000
    return sample


@contextmanager
def answers(request: Callable[[], str], *command: str | Path) -> Iterator[Sampler]:
    """A program that stays up, and answers each request with the milliseconds that it took."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        def sample() -> float:
            assert process.stdin and process.stdout
            print(request(), file=process.stdin, flush=True)
            return float(process.stdout.readline())
        yield sample


def rerun(programs: Path) -> Outcome:
    with answers(lambda: "run", programs / "bench_window") as ours:
        times = medians(ours, whole_process(sys.executable, HERE / "vector_add.py", KERNEL))
    return Outcome("F5 to verdict, unchanged", "PyOpenCL script", *times, 0.15)


def edit(programs: Path) -> Outcome:
    numbers = itertools.count()

    def request() -> str:
        return f"edit {next(numbers)}"
    with answers(request, programs / "bench_window") as ours, \
            answers(request, programs / "bench_driver_build", KERNEL) as baseline:
        return Outcome("F5 to verdict, after an edit", "driver's build and first launch", *medians(ours, baseline), 1.2)


def start(programs: Path) -> Outcome:
    times = medians(whole_process(programs / "bench_window", "start"), whole_process(programs / "bench_empty_window"))
    return Outcome("Start to first paint", "empty window with a QScintilla", *times, 3)


def devices(programs: Path) -> Outcome:
    times = medians(whole_process(programs / "clwb", "devices", "--json"), whole_process("clinfo", "--raw"))
    return Outcome("clwb devices --json", "clinfo --raw", *times, 1.5)


BENCHMARKS: dict[str, Callable[[Path], Outcome]] = {"rerun": rerun, "edit": edit, "start": start, "devices": devices}


@contextmanager
def private_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def main() -> int:
    programs, names = Path(sys.argv[1]), sys.argv[2:] or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        print(f"There is no benchmark {unknown[0]}: choose from {', '.join(BENCHMARKS)}.", file=sys.stderr)
        return 2
    missed = 0
    with tempfile.TemporaryDirectory() as home, private_display() as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb", XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home, XDG_DATA_HOME=home,
                          XDG_RUNTIME_DIR=home)
        for name in names:
            outcome = BENCHMARKS[name](programs)
            ratio = outcome.ours_ms / outcome.baseline_ms
            missed += ratio > outcome.limit
            print(f"{outcome.what}: {outcome.ours_ms:.1f} ms; {outcome.baseline}: {outcome.baseline_ms:.1f} ms; "
                  f"ratio {ratio:.2f}, {'within' if ratio <= outcome.limit else 'ABOVE'} {outcome.limit}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
