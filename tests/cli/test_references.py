"""Expected values from C, from NumPy files and from another device, and what is said of the differences."""
import subprocess
import sys

import numpy as np
from support import TWO_DEVICES, ClwbTest, buffer, clwb, launch, result

DOUBLE = "kernel void k(global float *a, global float *c) { c[I] = 2 * a[I]; }"
PAIR = [buffer("a", "float", fill="i"), buffer("c", "float")]


class ReferencesTest(ClwbTest):
    def with_reference(self, status, code, source=DOUBLE, buffers=PAIR, **keys):
        self.write("my r.c", code)
        return self.run_as(status, self.experiment(source, buffers, reference="my r.c", **keys))

    def test_parameters_bind_by_name_and_poison_is_not_compared(self):
        code = "\ufeffvoid reference(int half_n, float c[], const float *restrict a) {\r\n for (int i = 0; i < half_n; ++i) c[i] = TWO * a[i]; }"
        report = self.with_reference("passed", code, params={"half_n": 32}, defines={"TWO": 2})
        self.assertEqual(result(report, "c")["compared"], 32)

    def test_a_count_binds_by_its_buffers_name_unless_a_param_has_that_name(self):
        code = "void reference(const float *a, float *c, long c_count) { long a_count = c_count; while (a_count--) c[a_count] = 2 * a[a_count]; }"
        self.assertEqual(result(self.with_reference("passed", code), "c")["compared"], 64)
        self.assertEqual(clwb("export", self.folder / "e.json", "--to", "pyopencl", "--out", self.folder / "out").returncode, 0)
        exported = subprocess.run([sys.executable, "main.py"], cwd=self.folder / "out", capture_output=True, text=True, check=False)
        self.assertIn("Passed", exported.stdout, exported.stderr)
        self.assertEqual(result(self.with_reference("passed", code, params={"c_count": 5}), "c")["compared"], 5)

    def test_a_reference_that_does_nothing_proves_nothing(self):
        for body in ["", "for (int i = 0; i < 64; ++i) c[i] += 2 * a[i];"]:
            self.said(self.with_reference("unverified", "void reference(float *a, float *c) {" + body + "}"), "unfilled_input", "has no fill" if body else "wrote nothing")

    def test_a_byte_that_equals_the_poison_is_still_compared(self):
        code = "void reference(uchar *c) { for (int i = 0; i < 256; ++i) c[i] = i; }"
        keys = {"buffers": [buffer("c", "uchar", 300)], "steps": [launch(size=256)]}
        self.assertEqual(result(self.with_reference("passed", code, "kernel void k(global uchar *c) { c[I] = I; }", **keys), "c")["compared"], 256)
        self.assertEqual(result(self.with_reference("mismatch", code, "kernel void k(global uchar *c) {}", **keys), "c")["mismatches"], 256)

    def test_three_vectors_are_flat(self):
        self.with_reference("passed", "void reference(const int *a, int *c) { for (int i = 0; i < 192; ++i) c[i] = a[i] + 1; }",
                            "kernel void k(global int3 *a, global int3 *c) { c[I] = a[I] + 1; }", [buffer("a", "int3", fill="i"), buffer("c", "int3")])

    def test_faults_in_a_reference_are_placed_in_it(self):
        for code, line, part in [("void reference(float *c) {\n  c[0] = oops;\n}", 2, "oops"), ("void reference(\nfloat *cc) {}", 2, "did you mean 'c'"),
                                 ("\nvoid reference(int *c) {}", 2, "c holds float"), ("void other(void) {}", 1, "no function named")]:
            with self.subTest(part):
                found = self.said(self.with_reference("build_failed", code), "compiler_message", part)
                self.assertEqual((found["file"], found["line"]), ("my r.c", line))
        self.said(self.with_reference("invalid", "void reference(float *c) { c[64] = 1; }"), "invalid_experiment", "wrote past the end of c")
        self.said(self.with_reference("invalid", "void reference(float *c, int x) {}", params={"x": 0.5}), "invalid_experiment", "x is 0.5")
        self.said(self.with_reference("crashed", "void reference(float *c) { c[1L << 40] = 1; }"), "crashed", "computing the reference")

    def test_npy_files_as_numpy_writes_them(self):
        values = np.arange(24).reshape(2, 3, 4)
        for scalar, dtype in [("float", ">f4"), ("half", "<f2"), ("half", ">f2"), ("uchar", "u1"), ("long", ">i8"), ("double", "<f8")]:
            for order in "CF":
                with self.subTest(dtype=dtype, order=order):
                    np.save(self.folder / "in 数.npy", np.asarray(values.astype(dtype), order=order))
                    path = self.experiment("kernel void k() {}", [buffer("x", scalar + "2", 12, fill={"file": "in 数.npy"}, expect="i", shape=[4, 3])])
                    self.run_as("passed", path, "--save", f"x={self.folder / 'out.npy'}")
                    saved = np.load(self.folder / "out.npy")
                    self.assertEqual((saved.shape, saved.dtype.str[1:]), ((4, 3, 2), dtype[-2:]))
                    np.testing.assert_array_equal(saved.ravel(), values.ravel())

    def test_another_device_can_be_the_baseline(self):
        report = self.run_as("passed", self.experiment(DOUBLE, PAIR), "--against", "cpu #2", env=TWO_DEVICES)
        self.assertEqual((report["baseline"], result(report, "c")["compared"]), (report["devices"][0]["name"], 64))

    def test_plain_patterns_are_named(self):
        for wrong, pattern in [("I >= 1000", "only the last 24 are wrong"), ("I % 4 == 3", "every fourth is wrong, from 3"), ("I % 97 == 3 || I == 5", None),
                               ("I < 32 || I >= 992 || (I + 1) % 32 < 2", "only the border is wrong")]:
            path = self.experiment(f"kernel void k(global int *c) {{ c[I] = {wrong}; }}", [{"name": "c", "type": "int", "shape": [32, 32], "expect": 0}], [launch(size=1024)])
            self.assertEqual(result(self.run_as("mismatch", path), "c").get("pattern"), pattern)
        path = self.experiment("kernel void k(global float *c) { c[I] = as_float(as_int(1.0f) + 2 + (int)I % 2); }", [buffer("c", "float", expect=1, tolerance={"ulp": 1})])
        found = result(self.run_as("mismatch", path), "c")
        self.assertEqual((found["pattern"], found["largest_errors"]["abs"]), ("all are within 3 ULP", 3 * 2.0 ** -23))
