"""References in Python: what they get, what they may return, their faults, and the life of their interpreter."""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from support import CLWB, ClwbTest, buffer, clwb, launch, result

DOUBLE = "kernel void k(global float *a, global float *c) { c[I] = 2 * a[I]; }"
PAIR = [buffer("a", "float", fill="i"), buffer("c", "float")]
RIGHT = "def reference(a):\n    return {'c': 2 * a}"
NOTHING = "kernel void k() {}"


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class PythonReferencesTest(ClwbTest):
    def path_with(self, code, source=DOUBLE, buffers=PAIR, **keys):
        self.write("my 参考.PY", code)
        return self.experiment(source, buffers, reference="my 参考.PY", **keys)

    def with_reference(self, status, code, source=DOUBLE, buffers=PAIR, env=None, **keys):
        return self.run_as(status, self.path_with(code, source, buffers, **keys), env=env)

    def fault(self, code, part, line, **keys):
        report = self.with_reference("build_failed", code, **keys)
        found = self.said(report, "compiler_message", part)
        self.assertEqual((found["file"], found["line"]), ("my 参考.PY", line))
        return report

    def wait_until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_parameters_bind_by_name(self):
        code = ("\ufeffdef reference(a, /, in_, *, HALF, c_count, gain, v, unused=7):\r\n"
                "    assert (in_, HALF, c_count, gain, list(v), unused) == (2**40, 0.5, 64, 2, [1, 2, 3], 7) and type(in_) is int\r\n"
                "    return {'c': gain * a}\r\n")
        self.with_reference("passed", code, "kernel void k(global float *a, global float *c, int gain, int3 v) { c[I] = gain * a[I]; }",
                            params={"in": 2 ** 40}, defines={"HALF": 0.5}, steps=[launch(args={"gain": 2, "v": [1, 2, 3]})])
        self.with_reference("passed", "def reference(**all):\n    return {'c': all['K'] * all['a']}", params={"K": 2})

    def test_a_wrong_kernel_is_found_though_the_reference_changes_its_input(self):
        code = "def reference(a):\n    a *= 2\n    return {'c': a}"
        self.with_reference("passed", code)
        self.assertEqual(result(self.with_reference("mismatch", code, DOUBLE.replace("2 * ", "")), "c")["mismatches"], 63)

    def test_arrays_have_their_shapes_and_lanes(self):
        buffers = [{"name": "m", "type": "int3", "shape": [2, 5], "fill": "i"}, buffer("h", "half", 4, fill="i"),
                   {"name": "picture", "image": {"width": 3, "height": 2, "order": "RGBA", "channel_type": "UNORM_INT8"}, "fill": "i"},
                   buffer("whole", count=2048, fill="i"), {"name": "part", "parent": "whole", "first_element": 1024, "count": 8}]
        code = ("def reference(m, h, picture, part):\n"
                "    print(m.shape, m.dtype, m[1, 0, 2], h.dtype, picture.shape, picture.dtype, part.shape, part[0])\n"
                "    return {'m': -m, 'part': part + 1}")
        report = self.with_reference("passed", code, "kernel void k(global int3 *m, global int *part) { m[I] = -m[I]; if (I < 8) ++part[I]; }",
                                     buffers, steps=[launch(size=10)])
        self.assertEqual(report["output"], "(2, 5, 3) int32 17 float16 (2, 3, 4) uint8 (8,) 1024\n")
        self.assertEqual([result(report, name)["compared"] for name in ("m", "part")], [30, 8])

    def test_structs_are_records(self):
        source = ("typedef struct { int n; } N; typedef struct { char tag; float3 at; N inner; } P; typedef struct { char pad; int by; } Step;\n"
                  "kernel void k(global P *p, Step s) { p[I].at += 1; p[I].inner.n += s.by; }")
        keys = {"source": source, "buffers": [{"name": "p", "struct": "P", "count": 64, "fill": "i % 100"}],
                "steps": [launch(args={"s": {"fields": {"pad": 0, "by": 5}}})]}
        whole = "def reference(p, s):\n    p['at'] += 1\n    p['inner.n'] += s['by']\n    return {'p': p}"
        self.assertEqual(result(self.with_reference("passed", whole, **keys), "p.at")["compared"], 192)
        self.assertEqual(result(self.with_reference("mismatch", "def reference(p): return {'p.inner.n': p['inner.n'] + 4}", **keys), "p.inner.n")["mismatches"], 64)
        self.fault("def reference(p): return {'p': p[['tag', 'at']]}", "has no field inner.n", 1, **keys)
        self.fault("def reference(p): return {'p': p, 'p.tag': p['tag']}", "p.tag twice", 1, **keys)

    def test_faults_are_placed_at_their_line_and_keep_what_was_printed(self):
        report = self.fault("import numpy as np\ndef inverse(m):\n    return np.linalg.inv(m)\ndef reference(a):\n    print('so far')\n    inverse(a)", "LinAlgError", 3)
        self.assertEqual(report["output"], "so far\n")
        for code, part, line in [("\ndef reference(a)\n    pass", "SyntaxError", 2), ("\nimport no_such_module", "PYTHONPATH", 2),
                                 ("def other(): pass", "no function named", 1), ("def reference(a,\n              cc): pass", "did you mean 'c'", 2),
                                 ("def reference():\n    raise SystemExit(0)", "SystemExit", 2), ("def reference():\n    input()", "EOFError", 2)]:
            with self.subTest(part):
                self.fault(code, part, line)

    def test_what_cannot_be_compared_is_refused(self):
        buffers = [{"name": "m", "type": "float", "shape": [2, 3], "fill": 0}, buffer("b", "uchar", 2, fill=0), buffer("d", "double", 2, fill=0),
                   buffer("n", "long", 1, fill=0), buffer("v", "float2", 3, fill=0)]
        for returned, part in [("None", "returns None"), ("{}", "an empty dict"), ("np.zeros(6)", "returns ndarray"), ("{0: 0}", "the key 0"),
                               ("{'mm': 0}", "did you mean 'm'"), ("{'m': None}", "None for m"), ("{'m': 0}", "1 value for m"),
                               ("{'m': np.zeros((3, 2))}", "the shape (3, 2)"), ("{'v': np.zeros((2, 3))}", "the shape (2, 3)"),
                               ("{'m': np.full(6, 1e300)}", "too large for float"), ("{'b': [0, 256]}", "256 for b[1], which does not fit uchar"),
                               ("{'b': [-1.0, 0]}", "does not fit"), ("{'b': [0, 0.5]}", "round it"), ("{'b': [0, np.nan]}", "nan for b[1]"),
                               ("{'b': ['0', '0']}", "dtype <U1"), ("{'d': np.zeros(2, 'f4')}", "too coarse"), ("{'n': 2.0 ** 60}", "compute it in integers"),
                               ("{'b': np.ma.array([0, 0], mask=[0, 1])}", "masked")]:
            with self.subTest(returned):
                self.fault(f"import numpy as np\ndef reference():\n    return {returned}", part, 3, source=NOTHING, buffers=buffers)
        code = ("import numpy as np\ndef reference():\n    return {'m': np.arange(6, dtype='>f8').reshape(3, 2).T, 'b': [False, True], 'd': [0, 1],"
                " 'n': 2 ** 62 + 1, 'v': np.arange(3) * (1 + 2j)}")
        for each, fill in zip(buffers, ["i % 3 * 2 + i / 3", "i", "i", 2 ** 62 + 1, "i / 2 * (1 + i % 2)"]):
            each["fill"] = fill
        results = self.with_reference("unverified", code, NOTHING, buffers)["results"]  # it returns only the fills
        self.assertEqual([(each["compared"], each["mismatches"]) for each in results], [(6, 0), (2, 0), (2, 0), (1, 0), (6, 0)])

    def test_poison_proves_nothing(self):
        part = "def reference(a, c):\n    c[:32] = 2 * a[:32]\n    return {'c': c}"
        self.assertEqual(result(self.with_reference("passed", part), "c")["compared"], 32)
        self.said(self.with_reference("unverified", "def reference(c): return {'c': c}"), "unfilled_input", "wrote nothing")
        copy = "kernel void k(global int *a, global int *c) { c[I] = a[I]; }"
        self.said(self.with_reference("unverified", "def reference(a): return {'c': a}", copy, [buffer("a"), buffer("c")]), "unfilled_input", "has no fill")
        only_input = self.with_reference("unverified", "def reference(): return {'a': range(64)}", copy, [buffer("a", fill="i"), buffer("c")])
        self.said(only_input, "unfilled_input", "checks nothing")
        every_byte = self.with_reference("mismatch", "def reference(): return {'c': range(256)}", "kernel void k(global uchar *c) {}", [buffer("c", "uchar", 256)])
        self.assertEqual(result(every_byte, "c")["mismatches"], 256)
        adds = self.with_reference("mismatch", RIGHT, "kernel void k(global float *a, global float *c) { c[I] += 2 * a[I]; }")
        self.said(adds, "unfilled_input", "it is right when c starts at 0")

    def test_rounding_is_tried_on_the_reference_or_else_on_the_device(self):
        source = "kernel void k(global const float *a, global float *c) { float s = 0; for (int j = 0; j < 4096; ++j) s += a[I * 4096 + j]; c[I] = s - rint(s) * (I == 0); }"
        buffers = [{"name": "a", "type": "float", "shape": [64, 4096], "fill": {"random": [-100, 100]}}, buffer("c", "float")]
        log = self.folder / "calls"
        code = ("import os\ndef reference(a):\n    print('called')\n    with open(os.environ['LOG'], 'a') as log:\n        log.write('.')\n"
                "    assert {}\n    s = a.sum(1, dtype='f8')\n    s[0] -= round(s[0])\n    return {{'c': s}}")
        for condition, fewest, most in [("True", 3, 99), ("os.path.getsize(os.environ['LOG']) == 1", 2, 2)]:
            with self.subTest(condition):
                log.write_text("")
                report = self.with_reference("passed", code.format(condition), source, buffers, env={"LOG": str(log)})
                self.assertEqual(report["output"], "called\n")
                self.assertTrue(fewest <= len(log.read_text()) <= most, log.read_text())

    def test_a_missing_python_or_numpy_is_named(self):
        without_numpy = self.write("bin dir/python", f'#!/bin/sh\necho welcome\nexec "{sys.executable}" -S -I "$@"\n')
        without_numpy.chmod(0o755)
        for python, part in [(self.folder / "none", "could not be started"), ("false", "ended at once"), (without_numpy, "cannot import NumPy")]:
            with self.subTest(part):
                self.said(self.with_reference("invalid", RIGHT, env={"CLWB_PYTHON": str(python)}), "no_compiler", part, "CLWB_PYTHON")

    def test_the_systems_python_stands_in_for_one_without_numpy(self):
        self.write("bin/python3", f'#!/bin/sh\nexec {sys.executable} -S "$@"\n').chmod(0o755)
        self.with_reference("passed", RIGHT, env={"CLWB_PYTHON": "", "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"})

    def test_the_working_folder_is_not_imported_from(self):
        for module in ("numpy", "json", "__future__"):
            self.write(f"{module}.py", "raise ImportError")
        self.report("passed", "run", self.path_with(RIGHT), "--samples", 0, cwd=self.folder)

    def test_a_crash_of_python_is_told_from_one_of_the_kernel(self):
        report = self.with_reference("crashed", "import ctypes\ndef reference():\n    ctypes.string_at(0)")
        self.said(report, "crashed", "Python died (Segmentation fault)")
        self.assertIn("line 3 in reference", report["output"])

    def test_endless_printing_is_cut(self):
        report = self.with_reference("passed", "print('x' * 20_000_000)\n" + RIGHT)
        self.assertIn("[output cut", report["output"][-200:])

    def test_a_comment_is_no_directive(self):
        self.with_reference("passed", '# include the border\n#include "/dev/zero"\n# if it isn\'t /* there\n' + RIGHT)

    def test_no_process_outlives_a_stop_or_a_kill(self):
        ids = self.folder / "ids"
        # The sum never lets go of the interpreter's lock.
        path = self.path_with("import os, subprocess\ndef reference():\n    child = subprocess.Popen(['sleep', '600'])\n"
                              f"    print(os.getpid(), child.pid, file=open({str(ids)!r}, 'w'), flush=True)\n    sum(range(10 ** 15))")
        for ending in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(ending):
                ids.write_text("")
                with subprocess.Popen([CLWB, "run", path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
                    self.addCleanup(run.kill)
                    try:
                        self.wait_until(lambda: ids.read_text().endswith("\n"))
                    finally:
                        os.kill(run.pid, ending)
                self.wait_until(lambda: not any(map(is_running, ids.read_text().split())))

    def test_sanitize_the_debugger_and_tuning_use_it(self):
        log = self.folder / "calls"
        path = self.path_with(f"print('.', file=open({str(log)!r}, 'a'), flush=True)\n" + RIGHT, defines={"UNUSED": 1}, tune={"UNUSED": [1, 2, 3]})
        self.assertEqual(result(self.run_as("passed", path, "--sanitize"), "c")["compared"], 64)
        log.write_text("")
        self.assertTrue(self.report("passed", "debug", path, "--item", 3)["trace"])
        self.assertEqual(clwb("tune", path).returncode, 0)
        self.assertEqual(log.read_text(), ".\n" * 2)

    def test_export_refuses_it_by_name(self):
        for language in ("cpp", "pyopencl"):
            done = clwb("export", self.path_with(RIGHT), "--to", language, "--out", self.folder / language)
            self.assertEqual(done.returncode, 2)
            self.assertIn("cannot export the Python reference my 参考.PY", done.stdout + done.stderr)
