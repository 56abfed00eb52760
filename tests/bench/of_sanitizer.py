"""What Sanitize's checks cost, against the plain kernel on the same device."""
from collections.abc import Iterator
from pathlib import Path

from measuring import HERE, KERNELS, Benchmark, Outcome, WholeProcess, medians, with_empty_caches
from of_engine import answer, has_gpu


def checked_and_plain_ms(programs: Path, experiment: Path, size: int) -> tuple[float, float]:
    """Each side is the one launch of a run, by its event."""
    arguments = ("run", experiment, "--set", f"N={size}", "--samples", "0")

    def checked() -> float:
        report = answer(programs, *arguments, "--sanitize")
        return float(report["coverage"]["time_with_checks_ns"]) / 1e6

    def plain() -> float:
        launch = next(command for command in answer(programs, *arguments)["commands"] if command["kind"] == "launch")
        return float(launch["end_ns"] - launch["start_ns"]) / 1e6
    return medians(checked, plain, 3, 1)


def checks(programs: Path) -> Iterator[Outcome]:
    on_gpu = has_gpu(programs)
    count, side = (1 << 26, 1024) if on_gpu else (1 << 24, 512)
    yield Outcome(f"Vector add of {count:,} floats with checks", "the plain kernel",
                  *checked_and_plain_ms(programs, HERE / "float_add.json", count), 1.3 if on_gpu else 6)
    yield Outcome(f"Tiled product of {side}² with checks", "the plain kernel",
                  *checked_and_plain_ms(programs, KERNELS / "matrix_product.json", side), 5 if on_gpu else 6)


def sanitize(programs: Path) -> Iterator[Outcome]:
    def from_empty_caches(*flags: str) -> float:
        with with_empty_caches() as env:
            return WholeProcess(*env, programs / "clwb", "run",
                                HERE / "float_add.json", "--set", f"N={1 << 24}", "--samples", "0", *flags)()
    yield Outcome("Sanitizing a vector add of 2^24, from empty caches", "an uncached build and plain run",
                  *medians(lambda: from_empty_caches("--sanitize"), from_empty_caches, 3, 0), 6)


BENCHMARKS: list[Benchmark] = [checks, sanitize]
