"""Measure clworkbench against baselines in the same run. docs/performance.md has the method.

usage: bench.py BIN_FOLDER [NAME...]
"""
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import of_capture
import of_engine
import of_sanitizer
import of_tuner
import of_window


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
    programs = Path(sys.argv[1])
    on_gpu = of_engine.ON_GPU + of_tuner.ON_GPU
    everything = [each for module in (of_window, of_engine, of_sanitizer, of_capture, of_tuner) for each in module.BENCHMARKS] + on_gpu
    known = {each.__name__: each for each in everything}
    if unknown := [name for name in sys.argv[2:] if name not in known]:
        print(f"There is no benchmark {unknown[0]}: choose from {', '.join(known)}.", file=sys.stderr)
        return 2
    chosen = [known[name] for name in sys.argv[2:] or known]
    if not sys.argv[2:] and not of_engine.has_gpu(programs):
        chosen = [each for each in chosen if each not in on_gpu]
        print("skipped, since there is no GPU:", *(each.__name__ for each in on_gpu))
    missed = 0
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        # A machine without Clang can measure `checks` with kernels that were instrumented on another.
        instrumented = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clworkbench/instrumented"
        if instrumented.is_dir():
            shutil.copytree(instrumented, Path(home, "clworkbench/instrumented"))
        os.environ.update(XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, XDG_RUNTIME_DIR=home,
                          CUDA_CACHE_PATH=home)
        if any(each in of_window.BENCHMARKS for each in chosen):
            os.environ.update(DISPLAY=stack.enter_context(private_display()), QT_QPA_PLATFORM="xcb")
        for benchmark in chosen:
            for outcome in benchmark(programs):
                missed += not outcome.holds()
                print(outcome, flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
