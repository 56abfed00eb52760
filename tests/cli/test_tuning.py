"""clwb tune and clwb sweep."""
import csv

from support import ClwbTest, buffer, clwb, launch

# Variant 1 is slow, 2 is fast and wrong, 3 crashes, 4 never ends, 5 does not build and 6 is fast and right.
VARIANTS = """
kernel void k(global volatile int *c) {
#if V == 5
    nonsense
#endif
    for (int k = 0; k < (V == 1 ? 60000 : V == 6 ? 1000 : 0) || V == 4; ++k) c[I] = k;
    c[V == 3 ? I * 100000000000L : I] = V == 2 ? 0 : 7;
}"""


class TuningTest(ClwbTest):
    def tune(self, status, path, *arguments):
        return self.report(status, "tune", path, *arguments)

    def test_only_a_right_point_wins(self):
        path = self.experiment(VARIANTS, [buffer("c", expect=7)], defines={"V": 1}, tune={"V": [2, 3, 4, 5, 1, 6]})
        sweep = self.tune("passed", path, "--timeout", 6)
        self.assertEqual([(point["values"]["V"], point["status"]) for point in sweep["points"]],
                         [(2, "mismatch"), (3, "crashed"), (4, "timed_out"), (5, "build_failed"), (1, "passed"), (6, "passed")])
        self.assertEqual([point["median_ns"] for point in sweep["points"][:4]], [None] * 4)
        self.assertEqual(sweep["best"], sweep["points"][5])
        self.assertTrue(sweep["best"]["confirmed"])

    def test_points_compiled_at_once_keep_their_own_verdicts(self):
        path = self.experiment(VARIANTS, [buffer("c", expect=7)], defines={"V": 6}, tune={"V": [3, 5, 2, 1, 6]})
        sweep = self.tune("passed", path, "--jobs", 3, "--samples", 5)
        self.assertEqual([(point["values"]["V"], point["status"]) for point in sweep["points"]],
                         [(3, "crashed"), (5, "build_failed"), (2, "mismatch"), (1, "passed"), (6, "passed")])
        self.assertEqual(sweep["best"]["values"], {"V": 6})

    def test_with_no_right_point_there_is_no_best(self):
        path = self.experiment(VARIANTS, [buffer("c", expect=8)], defines={"V": 6}, tune={"V": [2, 6]})
        self.assertIsNone(self.tune("mismatch", path)["best"])

    def test_without_an_expectation_the_untuned_result_is_the_judge(self):
        path = self.experiment(VARIANTS, [buffer("c", count=100)], defines={"V": 6}, tune={"V": [2, 6]})
        sweep = self.tune("unverified", path)
        self.assertEqual([point["status"] for point in sweep["points"]], ["mismatch", "passed"])
        self.assertIn("compared with its untuned result", clwb("tune", path).stdout)

    def test_without_tune_the_local_size_is_swept(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = get_local_size(0) < 16; }", [buffer("c", expect=0)],
                               [launch(local=[64])])
        sweep = self.tune("passed", path, "--samples", 5)
        self.assertEqual({point["values"]["local_x"]: point["status"] for point in sweep["points"]},
                         {4: "mismatch", 8: "mismatch", 16: "passed", 32: "passed", 64: "passed"})

    def test_less_work_is_not_called_a_speed_up(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c", count="N", expect=1)], [launch(size="N")],
                               params={"N": 4096}, tune={"N": [64, 4096]})
        self.assertIn("different amounts of work", clwb("tune", path, "--samples", 5).stdout)

    def two_params(self, values, **keys):
        return self.experiment("kernel void k(global int *c, int A, int B) { c[I] = A + B; }", [buffer("c", expect="A + B")],
                               params={"A": 1, "B": 1}, tune={"A": values, "B": values}, **keys)

    def test_constraints_and_csv(self):
        rows = list(csv.DictReader(clwb("tune", self.two_params([1, 2, 2, 3], constraints=["A < B"]), "--csv", "--samples", 1).stdout.splitlines()))
        self.assertEqual([(row["A"], row["B"], row["status"]) for row in rows], [("1", "2", "passed"), ("1", "3", "passed"), ("2", "3", "passed")])

    def test_a_large_grid_is_searched_at_random(self):
        for side in (30, 1000):
            sweep = self.tune("passed", self.two_params(list(range(side)), constraints="A != B"), "--budget", 0.3, "--samples", 1)
            tried = [tuple(point["values"].values()) for point in sweep["points"]]
            self.assertEqual((sweep["search"], len(set(tried))), ("random", len(tried)))
            self.assertTrue(all(a != b for a, b in tried))
            self.assertNotEqual(tried[0], (0, 1))

    def test_a_faulty_plan_is_refused_at_its_field(self):
        for keys, pointer, part in [({"tune": {"v": [1]}}, "/tune/v", "did you mean 'V'"), ({"tune": {"V": []}}, "/tune/V", "no value"),
                                    ({"tune": {"V": [6]}, "constraints": ["W > 1"]}, "/constraints/0", "'W'"),
                                    ({"tune": {"V": [6]}, "constraints": ["V > 6"]}, "/constraints", "no combination")]:
            sweep = self.tune("invalid", self.experiment(VARIANTS, [buffer("c", expect=7)], defines={"V": 6}, **keys))
            self.assertEqual((self.said(sweep, "invalid_experiment", part)["pointer"], sweep["points"]), (pointer, []))

    def test_a_size_sweep_doubles_until_a_size_fails(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = get_global_size(0) > 256; }", [buffer("c", count="N", expect=0)],
                               [launch(size="N", local=[32])], params={"N": 64})
        sweep = self.report("mismatch", "sweep", path)
        self.assertEqual([(point["size"], point["status"]) for point in sweep["points"]],
                         [(32, "passed"), (64, "passed"), (128, "passed"), (256, "passed"), (512, "mismatch")])
        self.assertEqual(sweep["points"][3]["bytes"], 1024)
        self.said(self.report("invalid", "sweep", path, "--param", "n"), "invalid_experiment", "did you mean 'N'")
