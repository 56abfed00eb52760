"""What the benchmarks share."""
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parent.parent / "kernels"

Sampler = Callable[[], float]


@dataclass
class Outcome:
    what: str
    baseline: str
    ours: float
    theirs: float
    limit: float
    unit: str = "ms"
    at_least: bool = False

    def holds(self) -> bool:
        return self.ours >= self.limit * self.theirs if self.at_least else self.ours <= self.limit * self.theirs

    def __str__(self) -> str:
        return (f"{'ok    ' if self.holds() else 'MISSED'} {self.what}: {self.ours:.5g} {self.unit}; {self.baseline}: "
                f"{self.theirs:.5g} {self.unit}; ratio {self.ours / self.theirs:.3f}, "
                f"{'at least' if self.at_least else 'at most'} {self.limit:.3g}")


Benchmark = Callable[[Path], Iterator[Outcome]]


def medians(ours: Sampler, baseline: Sampler, rounds: int = 21, warm_ups: int = 3) -> tuple[float, float]:
    """The two take turns, so that a busy spell of the machine slows both."""
    pairs = [(ours(), baseline()) for _ in range(warm_ups + rounds)][warm_ups:]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def best_of(ours: Sampler, baseline: Sampler, rounds: int = 3) -> tuple[float, float]:
    """Each side's shortest time, which leaves out what a busy machine adds to either."""
    pairs = [(ours(), baseline()) for _ in range(rounds)]
    return min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)


class WholeProcess:
    """Samples a command's milliseconds, and keeps the peak memory of the largest process under it."""

    def __init__(self, *command: str | Path) -> None:
        self.command = command
        self.megabytes = 0.0

    def __call__(self) -> float:
        start = time.perf_counter()
        with subprocess.Popen(self.command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, self.command)
        self.megabytes = usage.ru_maxrss * 1024 / 1e6
        return (time.perf_counter() - start) * 1000


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def answers(request: Callable[[], str], *command: str | Path) -> Iterator[Sampler]:
    """A program that stays up, and answers each request with the milliseconds that it took."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        def sample() -> float:
            assert process.stdin and process.stdout
            print(request(), file=process.stdin, flush=True)
            return float(process.stdout.readline())
        yield sample


@contextmanager
def with_empty_caches() -> Iterator[list[str]]:
    """The words to put before a command, so that it finds nothing built or instrumented."""
    with tempfile.TemporaryDirectory() as cache:
        yield ["env", f"XDG_CACHE_HOME={cache}", f"CUDA_CACHE_PATH={cache}"]
