"""Wrong kernels and unsound expectations, none of which may be called passed."""
import numpy as np

from support import TWO_DEVICES, ClwbTest, buffer, clwb, launch, result


class VerdictsTest(ClwbTest):
    def test_an_expectation_made_of_poison_proves_nothing(self):
        path = self.experiment("kernel void k(global const int *t, global int *c) { c[I] = 2 * t[I]; }",
                               [buffer("t"), buffer("c", expect="2 * t[i]")])
        self.said(self.run_as("unverified", path), "unfilled_input")

    def test_an_overrun_in_place_is_seen_whatever_it_computes(self):
        for scalar, value in [("float", "fmax(c[I], 0.f)"), ("float", "fmin(c[I], 0.f)"), ("int", "abs(c[I])"), ("uchar", "c[I] + 1")]:
            with self.subTest(value):
                path = self.experiment(f"kernel void k(global {scalar} *c) {{ c[I] = {value}; }}", [buffer("c", scalar, 60, fill=0)])
                self.said(self.run_as("kernel_fault", path), "write_past_end", "the launch has 64 items and c has 60")

    def test_a_write_to_a_read_only_buffer_is_a_fault(self):
        path = self.experiment("kernel void k(global int *a, global int *c) { c[I] = a[I]; a[I] = 0; }",
                               [buffer("a", fill=5, flags=["READ_ONLY"]), buffer("c", expect=5)])
        self.said(self.run_as("kernel_fault", path), "invalid_access", "64 elements were written in a")

    def test_a_write_that_leaves_its_region_is_found_without_guards(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }",
                               [buffer("whole", count=128, fill=0), {"name": "c", "parent": "whole", "count": 32, "expect": 1}], guard=False)
        self.said(self.run_as("kernel_fault", path), "write_past_end", "32 elements were written in whole", "from element 32")

    def test_an_undefined_conversion_is_no_expectation(self):
        path = self.experiment("kernel void k(global const float *a, global int *c) { c[I] = INT_MIN; }",
                               [buffer("a", "float", fill=3e10), buffer("c", expect="a[i]")])
        self.said(self.run_as("invalid", path), "invalid_experiment", "cannot hold when i is 0")

    def test_the_verdict_names_what_it_did_not_judge(self):
        path = self.experiment("kernel void k(global const int *a, global int *c) { c[I] = a[I]; }",
                               [buffer("a", fill=1, flags=["USE_HOST_PTR"]), buffer("c", expect=777), buffer("z", fill=1, expect=1)],
                               [{"host_edit": "a", "value": 2}, launch()])
        self.run_as("unverified", path)
        self.assertIn("the expectation of c was not judged", clwb("run", path).stdout.splitlines()[-1])

    def test_strict_fails_what_is_unverified(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c")])
        done = clwb("run", path, path, "--strict", "--samples", 0, "--junit", self.folder / "out.xml")
        self.assertEqual(done.returncode, 1)
        self.assertIn('failures="2"', (self.folder / "out.xml").read_text())
        self.assertEqual([clwb("run", path, "--samples", 0, *flags).returncode for flags in ([], ["--strict"])], [0, 1])

    def with_reference(self, source, reference, buffers):
        self.write("r.c", reference)
        return self.experiment(source, buffers, reference="r.c")

    def test_a_reference_that_adds_to_poison_proves_nothing(self):
        for scalar in ("float", "int", "uchar"):
            path = self.with_reference(f"kernel void k(global {scalar} *c) {{ c[I] = I ? c[I] + 2 : 1; }}",
                                       f"void reference({scalar} *c) {{ c[0] = 1; for (int i = 1; i < 64; ++i) c[i] += 2; }}",
                                       [buffer("c", scalar)])
            self.said(self.run_as("unverified", path), "unfilled_input", "leaves in c depends on")

    def test_a_reference_that_reads_poison_proves_nothing(self):
        for qualifier in ("const", ""):
            for fill in ({}, {"fill": 0}):
                path = self.with_reference("kernel void k(global int *t, global float *c) { c[I] = t[I]; }",
                                           f"void reference({qualifier} int *t, float *c) {{ for (int i = 0; i < 64; ++i) c[i] = t[i]; }}",
                                           [buffer("t"), buffer("c", "float", **fill)])
                self.said(self.run_as("unverified", path), "unfilled_input", "leaves in c depends on")

    def test_a_reference_may_not_change_what_the_kernel_gets(self):
        path = self.with_reference("kernel void k(global const int *a, global int *c) { c[I] = a[I]; }",
                                   "void reference(const int *a, int *c) { memset((void *)a, 0, 256); memset(c, 0, 256); }",
                                   [buffer("a", fill="i"), buffer("c")])
        self.said(self.run_as("invalid", path), "invalid_experiment", "changed a, which it takes as const")

    def test_a_reference_that_changes_nothing_proves_nothing(self):
        path = self.with_reference("kernel void k(global int *a, global int *c) { c[I] = -777; }", "void reference(int *a) {}",
                                   [buffer("a", fill="i"), buffer("c")])
        self.said(self.run_as("unverified", path), "unfilled_input", "checks nothing")

    def test_the_verdict_names_what_the_reference_left_out(self):
        path = self.with_reference("kernel void k(global int *a, global int *c, global int *d) { c[I] = d[I] = 1; }",
                                   "void reference(int *c) { c[0] = 1; }", [buffer("a", fill=0), buffer("c"), buffer("d")])
        self.assertIn("1 of 1 match the host; not compared: 63 values of c, d ·", clwb("run", path).stdout)

    def test_references_under_if_must_bind_alike(self):
        path = self.with_reference("kernel void k(global int *c) {}", "#if 0\nvoid reference(int *c, int *a) {}\n#else\n"
                                   "void reference(int *a, int *c) {}\n#endif", [buffer("a"), buffer("c")])
        self.assertEqual(self.said(self.run_as("build_failed", path), "compiler_message", "other parameters")["line"], 4)

    def test_what_neither_device_wrote_is_no_match(self):
        for scalar in ("int", "float", "uchar"):
            path = self.experiment(f"kernel void k(global {scalar} *c, int n) {{ if (I < n) c[I] = 1; }}", [buffer("c", scalar)], params={"n": 8})
            self.assertEqual(self.run_as("passed", path, "--against", "cpu #2", env=TWO_DEVICES)["results"][0]["compared"], 8)
            self.run_as("unverified", path, "--against", "cpu #2", "--set", "n=0", env=TWO_DEVICES)

    def test_a_short_poison_avoids_every_expectation(self):
        steps = [launch(), {"snapshot": "c", "as": "s", "expect": 205}, {"snapshot": "c", "as": "t", "expect": 50}]
        report = self.run_as("mismatch", self.experiment("kernel void k(global uchar *c) {}", [buffer("c", "uchar", expect=51)], steps))
        self.assertEqual([entry["mismatches"] for entry in report["results"]], [64, 64, 64])

    def test_a_test_of_a_float_is_0_or_1(self):
        self.run_as("passed", self.experiment("kernel void k(global const float *a, global int *c) { c[I] = isinf(a[I]) + signbit(a[I]); }",
                                              [buffer("a", "float", fill="-INFINITY"), buffer("c", expect="isinf(a[i]) + signbit(a[i])")]))

    def test_no_value_may_depend_on_the_poison(self):
        for scalar, statement, start in [("float", "c[I] = fmax(c[I], a[I]);", "1e+38"), ("float", "c[I] = fmin(c[I], a[I]);", "-1e+38"),
                                         ("float", "c[I] = 0 * c[I] + a[I];", "0"), ("uchar", "c[I] = min(c[I], a[I]);", "0"),
                                         ("int", "KEEP_LARGER;", "2147483647"), ("int", "global int *p = c + I; *p = max(*p, a[I]);", "2147483647")]:
            with self.subTest(statement):
                path = self.experiment(f"kernel void k(global const {scalar} *a, global {scalar} *c) {{ {statement} }}",
                                       [buffer("a", scalar, fill="i"), buffer("c", scalar, expect="i")], defines={"KEEP_LARGER": "c[I] = max(c[I], a[I])"})
                self.said(self.run_as("mismatch", path), "unfilled_input", f"when c starts at {start}.")

    def test_poison_that_is_harmless_when_high_and_low_is_found(self):
        for value in ("x[I] ? I : 0", "I + (x[I] - y[I])"):
            with self.subTest(value):
                path = self.experiment(f"kernel void k(global const int *x, global const int *y, global int *c) {{ c[I] = {value}; }}",
                                       [buffer("x"), buffer("y"), buffer("c", expect="i")])
                self.said(self.run_as("mismatch", path), "unfilled_input")

    def test_a_function_named_like_a_store_may_read(self):
        path = self.experiment("void vstore_max(float v, global float *p) { *p = fmax(*p, v); }\n"
                               "kernel void k(global float *c) { vstore_max(I, c + I); }", [buffer("c", "float", expect="i")])
        self.said(self.run_as("mismatch", path), "unfilled_input")

    def test_a_mask_of_floats_excuses_no_error(self):
        for wrong, expect, mask in [("(1 - m[I]) * -1e9f", "a[i] + (1 - m[i]) * -1e9", "i % 4 == 0"),
                                    ("m[I] == 7.5f ? 0 : -1e9f", "m[i] == 7.5 ? a[i] : -1e9", "i % 4 == 0 ? 7.5 : 0")]:
            with self.subTest(wrong):
                path = self.experiment(f"kernel void k(global const float *a, global const float *m, global float *c) {{ c[I] = {wrong}; }}",
                                       [buffer("a", "float", fill={"random": [1, 2]}), buffer("m", "float", fill=mask), buffer("c", "float", expect=expect)])
                self.assertEqual(result(self.run_as("mismatch", path), "c")["mismatches"], 16)

    def test_a_filter_of_bytes_may_round_beside_a_float_input(self):
        path = self.experiment("kernel void k(global const uchar *a, global const float *g, global float *c) {"
                               " c[I] = g[0] * (a[I] * 0.7f - a[I + 1] * 0.3f - a[I + 2] * 0.4f); }",
                               [buffer("a", "uchar", 4098, fill={"random": [0, 255]}), buffer("g", "float", 1, fill=1.5),
                                buffer("c", "float", 4096, fill=0, expect="g[0] * (a[i] * 0.7 - a[i + 1] * 0.3 - a[i + 2] * 0.4)")], [launch(size=4096)])
        self.assertGreater(result(self.run_as("passed", path), "c")["needed_abs"], 0)

    def test_a_relative_tolerance_on_integers_is_pointed_out(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 101; }", [buffer("c", expect=100, tolerance={"rel": 0.1})])
        self.said(self.run_as("mismatch", path), "invalid_experiment", "only an absolute tolerance")

    def test_the_buffer_whose_poison_matters_is_named(self):
        path = self.experiment("kernel void k(global int *s, global const int *t, global int *c) { s[I] = 5; c[I] = t[I] < 0 ? s[I] : 0; }",
                               [buffer("s"), buffer("t"), buffer("c", expect=5, flags=["WRITE_ONLY"])])
        self.assertEqual(self.said(self.run_as("mismatch", path), "unfilled_input", "what t held")["pointer"], "/buffers/1/fill")

    def test_only_a_kernel_that_may_read_poison_is_run_again(self):
        for statement, runs in [("c[I] = 1;", 1), ("vstore2((int2)1, 0, c + 2 * I);", 1), ("c[I] = 0; c[I] += 1;", 4)]:
            path = self.experiment(f"kernel void k(global int *c) {{ {statement} }}", [buffer("c", expect=1)], [launch(size=32 if "vstore" in statement else 64)])
            report = self.run_as("passed", path)
            self.assertEqual(report["verdict_passes"], runs, statement)

    def test_rounding_is_allowed_for_every_form_of_expectation(self):
        a = np.random.default_rng(1).uniform(-100, 100, (256, 256)).astype(np.float32)
        sums = a.sum(axis=1, dtype=np.float64).astype(np.float32)
        a[:, 0] -= np.where(np.arange(256) % 4 == 0, sums, 0)  # a quarter of the rows cancel almost wholly
        np.save(self.folder / "a.npy", a)
        sums = a.sum(axis=1, dtype=np.float64).astype(np.float32)
        np.save(self.folder / "c.npy", sums)
        for expect in ({"file": "c.npy"}, sums.tolist()):
            path = self.experiment("kernel void k(global const float *a, global float *c) { float s = 0; for (int j = 0; j < 256; ++j) s += a[256 * I + j]; c[I] = s; }",
                                   [buffer("a", "float", 65536, fill={"file": "a.npy"}), buffer("c", "float", 256, expect=expect)], [launch(size=256)])
            entry = result(self.run_as("passed", path), "c")
            self.assertTrue(entry["abs_is_limit"])
            self.assertGreater(entry["needed_abs"], 32)

    def test_every_difference_of_near_inputs_is_explained(self):
        path = self.experiment("kernel void k(global const float *a, global const float *b, global float *c) { c[I] = I < 4000 ? -1e9f : nextafter(a[I], 0.0f) - b[I]; }",
                               [buffer("a", "float", 6400, fill="1000 + i / 700.0"), buffer("b", "float", 6400, fill="999.9 + i / 700.0"),
                                buffer("c", "float", 6400, expect="i < 4000 ? -1e9 : a[i] - b[i]")], [launch(size=6400)])
        self.assertEqual(result(self.run_as("passed", path), "c")["needed_abs"], 2400)

    def test_a_jump_is_not_taken_for_rounding(self):
        path = self.experiment("kernel void k(global const float *a, global float *c) { c[I] = I % 4 ? 1e9f : floor(a[I]); }",
                               [buffer("a", "float", fill="i + 1"), buffer("c", "float", expect="i % 4 ? 1e9 : floor(a[i]) + 1")])
        self.assertEqual(result(self.run_as("mismatch", path), "c")["mismatches"], 16)

    def test_a_written_abs_keeps_its_value(self):
        for tolerance, status in [({"abs": 1.5}, "passed"), ({"abs": 0.5}, "mismatch"), ({"rel": 1e-4}, "mismatch")]:
            path = self.experiment("kernel void k(global const float *a, global float *c) { c[I] = a[I]; }",
                                   [buffer("a", "float", fill="i * 1000"), buffer("c", "float", expect="a[i] + 1", tolerance=tolerance)])
            self.run_as(status, path)

    def test_abs_does_not_let_a_short_poison_pass(self):
        path = self.experiment("kernel void k(global uchar *c) {}", [buffer("c", "uchar", expect="203 + i % 5", tolerance={"abs": 2})])
        self.assertEqual(result(self.run_as("mismatch", path), "c")["unwritten"], 64)

    def test_a_mismatch_is_given_its_likely_cause(self):
        def run(scalar, value, expect, **keys):
            return self.run_as("mismatch", self.experiment(f"kernel void k(global {scalar} *c) {{ c[I] = {value}; }}", [buffer("c", scalar, expect=expect)], **keys))

        self.said(run("float", "1.0001f", 1), "rounding", "FP_CONTRACT OFF", "tolerance")
        self.said(run("float", "0", "1e-40 * (i + 1)"), "rounding", "denormal")
        report = run("float", "2", 1, options="-cl-mad-enable")
        self.said(report, "compiler_message", "-cl-mad-enable")
        self.assertNotIn("rounding", [diagnostic["code"] for diagnostic in report["diagnostics"]])
        self.assertIn("multiple of 2^32", result(run("long", "(uint)I << 30", "i << 30"), "c")["pattern"])

    def test_a_weak_check_is_pointed_out(self):
        for fill, word in [(0, "zero"), ("INFINITY", "infinite")]:
            path = self.experiment("kernel void k(global const float *a, global float *c) { c[I] = a[I]; }",
                                   [buffer("a", "float", fill=fill), buffer("c", "float", expect="2 * a[i]")])
            self.said(self.run_as("passed", path), "invalid_experiment", f"every expected value of c is {word}")
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c", count=65536, fill=0, expect="i < 16")], [launch(size=16)])
        self.assertIn("65,536 of 65,536 match the host, but 65,520 of them still hold their fill and only 16 changed", clwb("run", path).stdout)

    def test_the_guard_of_large_structs_is_small(self):
        path = self.experiment("typedef struct { int v[65536]; } Big;\nkernel void k(global Big *b) { b[I].v[0] = 1; }",
                               [{"name": "b", "struct": "Big", "count": 2, "fill": 0}], [launch(size=2)])
        self.assertEqual(self.run_as("unverified", path)["objects"]["buffers"][0]["guard_bytes"], 4 * 65536)
