"""What clwb capture costs the application that it lists."""
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import HERE, Benchmark, Outcome, medians, output_of

# With several threads, a short kernel's time on PoCL halves or doubles from one process to the next. PoCL 6 reads the second name.
ONE_THREAD = "env", "POCL_MAX_PTHREAD_COUNT=1", "POCL_CPU_MAX_CU_COUNT=1"


def capture(programs: Path) -> Iterator[Outcome]:
    host = programs / "bench_plain_host"

    def microseconds(*arguments: str | Path) -> float:
        return float(output_of(*ONE_THREAD, host, *arguments)) / 1000

    def captured(*arguments: str | Path) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return float(output_of(*ONE_THREAD, programs / "clwb", "capture", "--out", folder, "--", host, *arguments)) / 1000

    def compare(what: str, limit: float, *arguments: str | Path) -> Outcome:
        times = medians(lambda: captured(*arguments), lambda: microseconds(*arguments), 31, 1)
        return Outcome(what, "without capturing", *times, limit, "µs")

    yield compare("A launch of an empty kernel, captured", 2, "empty", "-", "1000")
    rounds = 1000
    for _ in range(4):  # a kernel's time is not quite in proportion to its rounds
        rounds = max(1, round(rounds * 100 / microseconds("spin", HERE / "spin.cl", str(rounds))))
    yield compare("A launch of a kernel of 100 µs and the wait for it, captured", 1.05, "wait", HERE / "spin.cl", str(rounds))


BENCHMARKS: list[Benchmark] = [capture]
