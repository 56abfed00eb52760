"""clwb tune and clwb sweep."""
import csv
import itertools
import json
import os
import signal
import subprocess
import time

from support import CLWB, TWO_DEVICES, ClwbTest, buffer, clwb, launch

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

    def test_a_large_grid_gets_a_guided_search(self):
        for side in (30, 1000):
            sweep = self.tune("passed", self.two_params(list(range(side)), constraints="A != B"), "--budget", 0.3, "--samples", 1, "--fresh")
            tried = [tuple(point["values"].values()) for point in sweep["points"]]
            self.assertEqual((sweep["search"], len(set(tried))), ("random", len(tried)))
            self.assertTrue(all(a != b for a, b in tried))
            self.assertNotEqual(tried[0], (0, 1))

    def test_constraints_find_the_few_points_of_a_huge_grid(self):
        names = "ABCDEFG"
        for constraints in ["SUM >= 62"], [f"{name} == G" for name in names] + ["(G + 1) % 5 != 0"]:
            path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c", expect=1)], constraints=constraints,
                                   params=dict.fromkeys(names, 0) | {"SUM": " + ".join(names)}, tune=dict.fromkeys(names, list(range(10))))
            sweep = self.tune("passed", path, "--samples", 1)
            self.assertEqual((sweep["grid_size"], len(sweep["points"])), (8, 8), constraints)

    def test_pruning_keeps_exactly_the_points_that_meet_the_constraints(self):
        values = [-3, 0, 2, 5]
        for constraint in "A * B - A >= 6", "A - B == 2 or A * A < B", "A != 0 and 10 % (A * A) == 2 and B <= A":
            path = self.two_params(values, constraints=[constraint.replace("or", "||").replace("and", "&&")])
            self.assertEqual([tuple(point["values"].values()) for point in self.tune("passed", path, "--samples", 1)["points"]],
                             [(a, b) for a, b in itertools.product(values, values) if eval(constraint, {"A": a, "B": b})])

    def spins(self, values, **keys):
        return self.experiment("kernel void k(global volatile int *c, int R) { for (int k = 0; k <= R; ++k) c[I] = k - R + 7; }",
                               [buffer("c", expect=7)], params={"R": values[-1]}, tune={"R": values}, **keys)

    def test_a_clearly_slower_point_is_dropped_and_the_untuned_row_is_the_untuned_time(self):
        sweep = self.tune("passed", self.spins([1000, 400000, 500000]))
        self.assertEqual([(point["status"], point["dropped"]) for point in sweep["points"]], [("passed", False), ("passed", True), ("passed", False)])
        self.assertEqual(sweep["untuned"]["median_ns"], sweep["points"][2]["median_ns"])
        self.assertGreaterEqual(sweep["untuned"]["samples"], 5)

    def test_a_killed_sweep_resumes_and_a_changed_kernel_starts_afresh(self):
        path, env = self.spins(list(range(2000, 2030))), {"XDG_CACHE_HOME": str(self.folder / "cache")}

        def kill_after_some_points():
            with subprocess.Popen([CLWB, "tune", path, "--samples", "100"], env=os.environ | env, stdout=subprocess.DEVNULL) as sweep:
                while sweep.poll() is None and sum(file.read_text().count("\n") for file in self.folder.rglob("*.jsonl")) < 3:
                    time.sleep(0.005)
                sweep.send_signal(signal.SIGKILL)

        def resumed(*flags):
            points = self.report("passed", "tune", path, "--samples", 100, *flags, env=env)["points"]
            self.assertEqual([point["values"]["R"] for point in points], list(range(2000, 2030)))
            return sum(point["resumed"] for point in points)
        kill_after_some_points()
        self.assertGreaterEqual(resumed(), 2)
        self.assertEqual(list(self.folder.rglob("*.jsonl")), [], "a finished sweep leaves nothing to resume")
        kill_after_some_points()
        self.assertEqual(resumed("--fresh"), 0)
        kill_after_some_points()
        self.write("k.cl", (self.folder / "k.cl").read_text() + "\n")
        self.assertEqual(resumed(), 0)

    def test_resumed_points_that_are_wrong_now_cannot_win(self):
        env = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        path = self.experiment("kernel void k(global int *c, int R) { c[I] = R; }", [buffer("c", expect=0)], params={"R": 0},
                               tune={"R": list(range(1, 101))})
        self.report("mismatch", "tune", path, "--samples", 1, "--budget", 0.001, env=env)
        journal, = self.folder.rglob("*.jsonl")
        entry = json.loads(journal.read_text())
        entry["run"] = self.report("mismatch", "tune", path, "--samples", 1, "--budget", 0.001)["untuned"]
        journal.write_text("\n".join(json.dumps(entry | {"values": [["R", str(r)]]}) for r in range(1, 100)))
        sweep = self.report("mismatch", "tune", path, "--samples", 1, env=env)
        self.assertEqual((sweep["best"], sum(point["resumed"] for point in sweep["points"])), (None, 99))
        self.said(sweep, "invalid_experiment", "fails now")

    def test_saved_values_are_those_that_the_kernel_got(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 64 / W; }", [buffer("c", expect=8)], params={"N": 4, "P": 1},
                               defines={"W": 8}, tune={"W": ["2 * N"], "P": ["N / 2"]})
        self.tune("passed", path, "--save-best", self.folder / "best.h", "--samples", 1)
        self.assertIn("\n#define W 8\n#define P 2\n", (self.folder / "best.h").read_text())

    def test_the_best_values_of_each_device_are_saved(self):
        path = self.spins([10, 300000])
        other = "#ifdef TUNED_FOR_OTHER\n#define R 5\n#endif\n"
        header, table = self.write("best.h", other), self.write("best.json", '{"format": 1, "best": {"other": {}}}')
        for file in header, header, table:
            device = self.tune("passed", path, "--save-best", file, "--samples", 5)["devices"][0]
        self.assertRegex(header.read_text(), rf"^{other}\n#ifdef TUNED_FOR_\w+\n#define R 10\n#endif\n$")
        best = json.loads(table.read_text())["best"]
        self.assertEqual((best["other"], best[f"{device['platform']} / {device['name']}"]["values"]), ({}, {"R": 10}))
        before = path.read_text()
        self.said(self.tune("invalid", path, "--save-best", path, "--samples", 1), "file_error", "other than best values")
        self.assertEqual(path.read_text(), before)

    def test_a_sweep_spreads_over_devices_of_one_model_only(self):
        path = self.spins(list(range(2000, 2040)))
        sweep = self.report("passed", "tune", path, "--runners", 3, "--samples", 100, env=TWO_DEVICES)
        self.assertEqual(sorted(point["values"]["R"] for point in sweep["points"]), list(range(2000, 2040)))
        self.assertEqual(len({point["device"] for point in sweep["points"]}), 2)
        self.assertEqual(len({point["device"] for point in sweep["points"] if point["confirmed"]}), 1)
        self.said(sweep, "no_device", "there is no further")
        sweep = self.report("passed", "tune", path, "--runners", 2, "--samples", 50, env={"POCL_DEVICES": "pthread basic"})
        self.assertEqual(len({point["device"] for point in sweep["points"]}), 1)
        self.said(sweep, "no_device", "other models cannot be ranked")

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
