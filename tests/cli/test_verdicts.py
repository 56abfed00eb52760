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
