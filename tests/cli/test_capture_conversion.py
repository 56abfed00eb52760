"""How clwb capture turns what real applications do into experiments. Each test's application is a PyOpenCL script."""
import importlib.util
import json
import os
import struct
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from support import ClwbTest, clwb, other_drivers

PRELUDE = """
import struct
import numpy as np
import pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
def memory(values):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
def launch(source, *arguments, options=(), size=(4,), local=None):
    cl.Program(context, source).build(list(options)).k(queue, size, local, *arguments).wait()
out = memory(np.zeros(4, "i4"))
"""


@unittest.skipUnless(importlib.util.find_spec("pyopencl"), "PyOpenCL is not installed")
class ConversionTest(ClwbTest):
    def captured(self, script: str) -> Path:
        """The experiment of the script's only launch, of which capturing had nothing to remark."""
        done = clwb("capture", "--out", self.folder / "capture", "--", sys.executable, "-W", "ignore",  # PyOpenCL may warn
                    self.write("host.py", PRELUDE + script))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.folder / "capture/0-k/experiment.json"

    def arguments_of(self, experiment: Path) -> Any:
        return json.loads(experiment.read_text())["steps"][0]["args"]

    def test_members_that_the_text_does_not_show_keep_their_values(self) -> None:
        experiment = self.captured('''
launch("""#define PAIR(T) typedef union { struct { T x, y; }; T both[2]; } pair_##T;
PAIR(int)
typedef struct { int a[3]; union { int bits; float real; }; char c; union { char d; }; int e; } Mixed;
kernel void k(global int *out, pair_int p, Mixed m) { out[get_global_id(0)] = p.x * p.y + m.bits * m.d + m.e; }""",
       out, struct.pack("2i", 3, 5), struct.pack("4i2bi", 1, 2, 3, 7, 1, 9, 100))''')
        self.assertEqual(experiment.with_name("out.after.bin").read_bytes(), struct.pack("i", 178) * 4)
        self.run_as("passed", experiment)
        self.assertEqual(self.arguments_of(experiment), {
            "p": {"fields": {"@0": [3, 0, 0, 0, 5, 0, 0, 0]}},
            "m": {"fields": {"a": [1, 2, 3], "c": 1, "e": 100, "@12": [7, 0, 0, 0], "@17": [9, 0, 0]}}})

        experiment.write_text(experiment.read_text().replace('"@17"', '"@22"'))
        self.said(self.run_as("invalid", experiment), "argument_mismatch", "@22", "3 values", "24 bytes")

    def test_whoever_may_read_the_experiment_may_read_its_other_files(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        experiment = self.captured("""
import os
os.umask(0o077)  # as hashcat does
launch("kernel void k(global int *out) { out[get_global_id(0)] = 1; }", out)""")
        self.assertEqual({path.name: path.stat().st_mode & 0o777 for path in experiment.parent.glob("*.*")},
                         dict.fromkeys(["experiment.json", "kernel.cl", "out.bin", "out.after.bin"], 0o644))

    def test_parameters_named_like_built_in_functions_keep_their_names(self) -> None:
        experiment = self.captured(
            'launch("kernel void k(global int *length, int step) { length[get_global_id(0)] = step; }", out, np.int32(7))')
        self.assertEqual(self.arguments_of(experiment), {"step": 7})
        self.run_as("passed", experiment, "--sanitize")
        # Experiments that were stored with PoCL's names.
        stored = experiment.with_name("stored.json")
        stored.write_text(experiment.read_text().replace('"step"', '"_cl_step"').replace('"length"', '"_cl_length"'))
        self.run_as("passed", stored)
        if not (rusticl := other_drivers()["rusticl"]):
            self.skipTest("rusticl is not installed")
        self.run_as("passed", experiment, env=rusticl)

    def test_a_nan_keeps_its_sign(self) -> None:
        experiment = self.captured("""
launch("kernel void k(global int *out, float f) { out[get_global_id(0)] = as_int(f); }", out, struct.pack("I", 0xffc00000))""")
        self.assertEqual(self.arguments_of(experiment), {"f": "-NAN"})
        self.run_as("passed", experiment)

    def test_a_program_with_headers_is_compiled_once_for_all_replays(self) -> None:
        # The #include that is left to the compiler makes each replay build again, so only the driver's cache can help.
        self.write("value.h", "#ifdef ON_HOST\n#include <stdio.h>\n#endif\n#define VALUE 5\n")
        with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, POCL_CACHE_DIR=cache):
            experiment = self.captured(f"""
import os
os.chdir({str(self.folder)!r})
launch('#include "value.h"\\nkernel void k(global int *out) {{ out[get_global_id(0)] = VALUE; }}', out, options=["-I."])""")
            self.run_as("passed", experiment)
            self.assertEqual(len(list(Path(cache).rglob("program.bc"))), 2, "the application's build, and one more")

    def test_sanitize_reads_only_what_the_kernel_uses_of_a_large_library(self) -> None:
        # Clang's description of the unused function would be over the limit of 1 GiB. hashcat's kernels come with such.
        experiment = self.captured('''
launch("""#define TEN(x) x x x x x x x x x x
typedef struct __attribute__((aligned(8))) { int n; } Count;
static int unused(int x) {
    TEN(x = TEN(TEN(TEN(x + x -))) x;)
    return x;
}
int last(global int *p, int i);
int __attribute__((overloadable)) third(global int *p, float i) { return 0; }
int __attribute__((overloadable)) third(global int *p, int i) { return last(p, i); }
int second(global int *p, int i) { if (i < 0) { return 0; } return third(p, i); }
int first(global int *p, Count c) __attribute__((noinline)) { return second(p, c.n); }
int last(global int *p, int i) { return p[i]; }
kernel void k(global int *out, global int *in, int n) { Count c = {n}; out[get_global_id(0)] = first(in, c); }""",
       out, memory(np.arange(4, dtype="i4")), np.int32(3), options=["-w"])''')
        self.run_as("passed", experiment, "--sanitize")
        experiment.write_text(experiment.read_text().replace('"n": 3', '"n": 4'))
        report = self.run_as("kernel_fault", experiment, "--sanitize")
        self.assertEqual([(each["code"], each["line"]) for each in report["diagnostics"] if each["severity"] == "error"],
                         [("invalid_access", 12)])
