"""Benchmarks of clwb. Those in ON_GPU are meant for one, and run on whatever device "auto" is."""
import json
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import HERE, KERNELS, Benchmark, Outcome, WholeProcess, best_of, medians, output_of

KERNEL = KERNELS / "float_add.cl"


def ours(programs: Path, count: int) -> WholeProcess:
    return WholeProcess(programs / "clwb", "run", HERE / "float_add.json", "--samples", "0", "--set", f"N={count}")


def script(count: int) -> WholeProcess:
    return WholeProcess(sys.executable, HERE / "float_add.py", KERNEL, str(count))


def answer(programs: Path, *arguments: str | Path) -> Any:
    return json.loads(output_of(programs / "clwb", *arguments, "--json"))


def has_gpu(programs: Path) -> bool:
    return any(device["type"] == "gpu" for platform in answer(programs, "devices")["platforms"] for device in platform["devices"])


def devices(programs: Path) -> Iterator[Outcome]:
    times = medians(WholeProcess(programs / "clwb", "devices", "--json"), WholeProcess("clinfo", "--raw"))
    yield Outcome("clwb devices --json", "clinfo --raw", *times, 1.5)


def small(programs: Path) -> Iterator[Outcome]:
    what = "Fill, run and verify 2,048 floats"
    yield Outcome(what, "PyOpenCL script", *medians(ours(programs, 2048), script(2048)), 0.7)
    host = WholeProcess(programs / "bench_plain_host", "add", KERNEL, "2048")
    yield Outcome(what, "plain host", *medians(ours(programs, 2048), host), 1.3)


def large(programs: Path) -> Iterator[Outcome]:
    run, baseline = ours(programs, 1 << 26), script(1 << 26)
    yield Outcome("Fill, run and verify 2^26 floats", "PyOpenCL script", *medians(run, baseline, 7, 1), 0.6)
    yield Outcome("The same, each side's best of three", "PyOpenCL script", *best_of(run, baseline), 0.6)
    yield Outcome("Its peak memory", "PyOpenCL script", run.megabytes, baseline.megabytes, 0.65, "MB")


def megabytes_read_by(process: WholeProcess) -> float:
    """From files and pipes, by the process and by those under it. Linux adds them to our own count when they end."""
    def so_far() -> int:
        return int(Path("/proc/self/io").read_text().split()[1])
    before = so_far()
    process()
    return (so_far() - before) / 1e6


def data_file(programs: Path) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("from_file.json", "from_file.cl"):
            shutil.copy(HERE / name, folder)
        with open(Path(folder) / "values.bin", "wb") as file:
            file.writelines(b"\x01" * (1 << 20) for _ in range(1 << 10))
        path = Path(folder) / "from_file.json"
        once, twice = (WholeProcess(programs / "clwb", "run", *[path] * runs, "--samples", "0") for runs in (1, 2))
        time.sleep(2)  # a file is sent again while it is so new that its clock could hide a change
        read_once, read_twice = megabytes_read_by(once), megabytes_read_by(twice)
    peak = max(once.megabytes, twice.megabytes)
    yield Outcome("Peak memory of a run and a rerun on a data file", "the file", peak, (1 << 30) / 1e6, 3.3, "MB")
    yield Outcome("What they read, from the disk and from the client", "the run alone", read_twice, read_once, 1.01, "MB")


def python_reference(programs: Path) -> Iterator[Outcome]:
    count = 1 << 24
    run = WholeProcess("env", f"CLWB_PYTHON={sys.executable}", programs / "clwb", "run", HERE / "numpy_add.json",
                       "--samples", "0", "--set", f"N={count}")
    yield Outcome("Verify 2^24 floats against a Python reference", "PyOpenCL script", *medians(run, script(count), 7, 1), 1.5)


def scaling(programs: Path) -> Iterator[Outcome]:
    tenfold, once = ours(programs, 10 << 23), ours(programs, 1 << 23)
    yield Outcome("10 × 2^23 floats", "2^23", *medians(tenfold, once, 7, 1), 10)
    yield Outcome("Their peak memory", "2^23", tenfold.megabytes, once.megabytes, 10, "MB")


def long_loop(programs: Path) -> Iterator[Outcome]:
    def passes(count: int) -> WholeProcess:
        return WholeProcess(programs / "clwb", "run", HERE / "many_passes.json", "--set", f"PASSES={count}")
    run, host = passes(10**6), WholeProcess(programs / "bench_plain_host", "loop", HERE / "many_passes.cl", str(10**6))
    short = passes(10**4)
    short()
    yield Outcome("A loop of a million launches", "plain host", *medians(run, host, 3, 0), 1.2)
    yield Outcome("Its peak memory", "10,000 launches", run.megabytes, short.megabytes, 1.1, "MB")


def accuracy(programs: Path) -> Iterator[Outcome]:
    def plain(rounds: int) -> float:
        return float(output_of(programs / "bench_plain_host", "spin", HERE / "spin.cl", str(rounds))) / 1000

    def reported(rounds: int) -> float:
        return float(answer(programs, "run", HERE / "spin.json", "--set", f"rounds={rounds}")["kernels"][0]["median_ns"]) / 1000
    rounds_per_microsecond = 10_000 / plain(10_000)
    for microseconds in (10, 100, 1000, 10_000):
        rounds = max(1, round(microseconds * rounds_per_microsecond))
        mine, theirs = medians(lambda: reported(rounds), lambda: plain(rounds), 3, 0)
        yield Outcome(f"Reported {mine:.2f} µs, against a plain host's {theirs:.2f}; the difference", "2% or 1 µs",
                      abs(mine - theirs), max(1, 0.02 * theirs), 1, "µs")


def tuned(programs: Path) -> Iterator[Outcome]:
    count = 1 << 28
    best = answer(programs, "tune", KERNELS / "tuned_add.json", "--set", f"N={count}")["best"]
    plain_ns = float(output_of(programs / "bench_plain_host", "float4", "-", str(count)))
    yield Outcome(f"Vector add at {best['values']}", "plain float4 host", 12 * count / best["median_ns"],
                  12 * count / plain_ns, 0.98, "GB/s", True)


def ceilings(programs: Path) -> Iterator[Outcome]:
    report = answer(programs, "ceilings")
    # clpeak measures every device, and prints the best of each test among the rates of its vector widths.
    text = output_of("clpeak", "--global-bandwidth", "--compute-sp", "--use-event-timer")
    own = next(part for part in text.split("Device: ") if part.startswith(report["devices"][0]["name"]))
    for title, key, unit in [("Global memory bandwidth", "gb_per_s", "GB/s"), ("Single-precision", "gflop_per_s", "GFLOP/s")]:
        rates = re.findall(r"float\d* +: ([\d.]+)", own[own.index(title):].split("\n\n")[0])
        yield Outcome(f"{title} ceiling", "clpeak", report["ceilings"][key], max(map(float, rates)), 0.95, unit, True)


BENCHMARKS: list[Benchmark] = [devices, small, large, data_file, python_reference, scaling, long_loop]
ON_GPU: list[Benchmark] = [accuracy, tuned, ceilings]
