"""Wrong kernels and unsound expectations, none of which may be called passed."""
from support import ClwbTest, buffer, clwb, launch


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
        self.assertIn("undefined and not judged: c", clwb("run", path).stdout.splitlines()[-1])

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
            self.assertEqual(self.run_as("passed", path, "--against", "cpu")["results"][0]["compared"], 8)
            self.run_as("unverified", path, "--against", "cpu", "--set", "n=0")

    def test_a_short_poison_avoids_every_expectation(self):
        steps = [launch(), {"snapshot": "c", "as": "s", "expect": 205}, {"snapshot": "c", "as": "t", "expect": 50}]
        report = self.run_as("mismatch", self.experiment("kernel void k(global uchar *c) {}", [buffer("c", "uchar", expect=51)], steps))
        self.assertEqual([entry["mismatches"] for entry in report["results"]], [64, 64, 64])

    def test_a_test_of_a_float_is_0_or_1(self):
        self.run_as("passed", self.experiment("kernel void k(global const float *a, global int *c) { c[I] = isinf(a[I]) + signbit(a[I]); }",
                                              [buffer("a", "float", fill="-INFINITY"), buffer("c", expect="isinf(a[i]) + signbit(a[i])")]))
