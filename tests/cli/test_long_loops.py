"""Loops of many passes: their values, their order, their snapshots, their times, and how they end."""
import random
import re

import numpy as np
from support import TWO_DEVICES, ClwbTest, buffer, clwb, launch, result

ADD_ONE = "kernel void k(global int *a) { a[I] += 1; }"
NEXT = "kernel void k(global const int *a, global int *b) { b[I] = a[I] + 1; }"
MIX = "kernel void k(global const uint *a, global uint *b, uint t) { b[I] = 3 * a[I] + 5 * b[I] + t; }"


def repeat(times, *steps, **keys):
    return {"repeat": times, "steps": list(steps), **keys}


def snapshot(name="a", every=100, **keys):
    return {"snapshot": name, "as": "history", "every": every, **keys}


class LongLoops(ClwbTest):
    def test_nested_loops_give_what_a_plain_loop_gives(self):
        names = ["x", "y", "z"]
        for seed in range(12):
            chance = random.Random(seed)
            queues = chance.choice([[{}], [{"out_of_order": True}], [{}, {}], [{}, {"out_of_order": True}]])

            def mix(t):
                return launch(args=dict(zip("ab", chance.sample(names, 2)), t=t), queue=chance.randrange(len(queues)))

            def swap():
                return [name for _ in range(chance.randrange(3)) for name in chance.sample(names, 2)]

            every = chance.choice([1, 2, 7])
            inner = repeat(chance.choice([7, 20, 41]), mix("7 * s + t"), snapshot("x", every, queue=len(queues) - 1), mix("t"),
                           counter="t", swap=swap())
            steps = [repeat(chance.choice([1, 11, 29]), mix("s"), inner, counter="s", swap=swap()), mix("9")]
            values, seen = dict(zip(names, (1, 2, 3))), []

            def simulate(steps, counters):
                for step in steps:
                    if "launch" in step:
                        a, b, t = (step["args"][key] for key in "abt")
                        values[b] = (3 * values[a] + 5 * values[b] + eval(t, {}, counters)) % 2**32
                    elif "snapshot" in step:
                        seen.append(values["x"])
                    for number in range(step.get("repeat", 0)):
                        simulate(step["steps"], counters | {step["counter"]: number})
                        for a, b in zip(step["swap"][::2], step["swap"][1::2]):
                            values[a], values[b] = values[b], values[a]

            simulate(steps, {})
            np.save(self.folder / "history.npy", np.repeat(np.array(seen[every - 1::every], np.uint32), 64))
            inner["steps"][1]["expect"] = {"file": "history.npy"}
            buffers = [buffer(name, "uint", fill=k + 1, expect=values[name]) for k, name in enumerate(names)]
            with self.subTest(seed):
                report = self.run_as("passed", self.experiment(MIX, buffers, steps, queues=queues))
                self.assertEqual(result(report, "history")["compared"], len(seen) // every * 64)

    def test_a_loop_that_runs_no_step_is_named(self):
        triangle = repeat(3, repeat("t", launch()), counter="t")
        path = self.experiment(ADD_ONE, [buffer("a", fill=0, expect=3)], [triangle, repeat(0, repeat(5, launch()))])
        report = self.run_as("passed", path)
        self.assertEqual([each["pointer"] for each in report["diagnostics"]], ["/steps/1/repeat"])
        self.said(report, "invalid_experiment", "no step of this loop runs")

    def test_a_race_between_passes_is_named(self):
        path = self.experiment(ADD_ONE, [buffer("a", fill=0)], [repeat(20000, launch(after=[]))], queues=[{"out_of_order": True}])
        self.said(self.run_as("unverified", path), "unordered_steps", "so they race")

    def test_the_counter_reaches_offsets_vectors_and_structs(self):
        source = "typedef struct { char pad; int t; } S; kernel void k(global int *a, int2 v, S s) { a[I] = v.y + s.t; }"
        step = launch(size=1, offset=["t"], args={"v": [0, "2 * t"], "s": {"fields": {"pad": 0, "t": "t"}}})
        self.run_as("passed", self.experiment(source, [buffer("a", count=12000, expect="3 * i")], [repeat(12000, step, counter="t")]))

    def test_what_cannot_be_done_is_refused_by_name(self):
        source = "kernel void k(global int *a, short t) { a[I] = t; }"
        plain = launch(args={"t": 0})
        for steps, code, words in [
                ([repeat(40000, launch(), counter="t")], "argument_mismatch", "when t is 39999"),
                ([repeat(90, launch(args={"t": "9 / (t - 50)"}), counter="t")], "argument_mismatch", "when t is 50"),
                ([repeat(20000, launch(size="t % 2 + 1"), counter="t")], "too_large", "step 1 uses the counter t in its 'global'"),
                ([repeat(1e7, repeat(1e7, plain))], "too_large", "1,000,000,000,000 steps"),
                ([repeat(9, plain, {"snapshot": "a", "as": "history"})], "invalid_experiment", "set 'every'"),
                ([repeat(9, plain, snapshot(every=10))], "invalid_experiment", "never be taken"),
                ([plain, repeat(0, snapshot())], "invalid_experiment", "never be taken"),
                ([repeat(9, plain, snapshot(every=0))], "invalid_experiment", "whole number from 1"),
                ([repeat(1e10, plain, snapshot(every=1))], "too_large", "raise 'every'"),
                ([repeat(3, repeat(9, plain, snapshot(every=1, expect="t"), counter="t"))], "invalid_experiment", "in nested loops"),
                ([plain, snapshot()], "invalid_experiment", "in no loop")]:
            with self.subTest(words):
                self.said(self.run_as("invalid", self.experiment(source, [buffer("a")], steps)), code, words)

    def test_a_snapshot_keeps_every_kth_pass_by_each_way(self):
        for via in ("read", "map", "host"):
            steps = [repeat(1050, launch(), {"download": "b"}, snapshot("b", via=via, expect="i + t + 1"), counter="t", swap=["a", "b"])]
            path = self.experiment(NEXT, [buffer("a", fill="i"), buffer("b")], steps)
            history = result(self.run_as("passed", path, "--samples", 0, "--save", f"history={self.folder}/h.npy"), "history")
            self.assertEqual((history["every"], history["snapshots"], history["compared"]), (100, 10, 640))
            np.testing.assert_array_equal(np.load(self.folder / "h.npy"), np.arange(100, 1001, 100)[:, None] + np.arange(64))

    def test_the_first_snapshot_that_differs_is_named(self):
        def experiment(source, **keys):
            return self.experiment(source, [buffer("a", fill=0, expect=2000)], [repeat(2000, launch(), snapshot(**keys))])

        self.run_as("passed", experiment(ADD_ONE), "--save", f"history={self.folder}/kept.npy")
        self.run_as("passed", experiment(ADD_ONE), "--against", "#2", env=TWO_DEVICES)
        path = experiment("kernel void k(global int *a) { a[I] += 1 + (I == 5 && a[I] == 1234); }", expect={"file": "kept.npy"})
        self.assertIn("first in snapshot 13 of 20 of history, after 1,300 passes, where value 5 is 1301, not 1300", clwb("run", path).stdout)

    def test_the_timings_give_the_elapsed_time_of_a_loop(self):
        for steps, rows in ([repeat(3000, launch())], 1), ([launch()], 0):
            text = clwb("run", self.experiment(ADD_ONE, [buffer("a", fill=0)], steps), "--samples", 0).stdout
            self.assertEqual(len(re.findall(r"all steps .* \d[\d.]* [µm]?s .*elapsed", text)), rows, text)

    def test_the_report_is_bounded_and_counts_every_pass(self):
        for queue in ({}, {"profiling": False}):
            path = self.experiment(ADD_ONE, [buffer("a", fill=0, expect=12000)], [repeat(12000, launch())], queues=[queue])
            report = self.run_as("passed", path)
            launches = [each for each in report["commands"] if each["kind"] == "launch"]
            later, kernel = launches.pop(), report["kernels"][0]
            self.assertEqual((len(launches), later["later_passes"], kernel["launches"], kernel["bytes"]), (1000, 11000, 12000, 256))
            listed = sum(each.get("wall_ns", 0) if queue else each["end_ns"] - each["start_ns"] for each in launches)
            self.assertEqual(kernel["total_ns"], listed + later["busy_ns"])
            self.assertLessEqual(later["busy_ns"], later["wall_end_ns"] if queue else later["end_ns"] - later["start_ns"])
            self.assertIn(self.run_as("passed", path, "--samples", 1)["kernels"][0]["samples"], range(500, 3000))

    def test_the_timeout_ends_only_a_loop_that_stands_still(self):
        source = """kernel void k(volatile global uint *a, int t, int stuck) {
            for (int n = 0; n < 200000 || t == stuck; ++n) a[1] = a[1] * 3 + 1;
            a[0] += 1; }"""

        def run(status, passes, stuck):
            steps = [repeat(passes, launch(size=1, args={"stuck": stuck}), counter="t")]
            return self.run_as(status, self.experiment(source, [buffer("a", "uint", 2, fill=0)], steps), "--timeout", 3)

        pass_ns = run("unverified", 20, -1)["kernels"][0]["min_ns"]
        passes = int(4e9 / pass_ns)
        self.assertEqual(result(run("unverified", passes, -1), "a")["head"][0], passes)
        run("timed_out", 10**6, 30)

    def test_sanitize_and_the_debugger_name_a_late_pass(self):
        source = "kernel void k(global const int *a, global int *b, int t) { b[I] = a[I + (t == 1234)] + t; }"
        steps = [repeat("PASSES", launch(), snapshot("b"), counter="t", swap=["a", "b"])]
        path = self.experiment(source, [buffer("a", fill=0), buffer("b", fill=0)], steps, params={"PASSES": 1300})
        self.said(self.run_as("kernel_fault", path, "--sanitize"), "invalid_access", "pass 1234 of step 1")
        for arguments, t in [(["--item", 0, "--pass", 777], 777), (["--element", "history[130]"], 299)]:
            done = clwb("debug", path, "--set", "PASSES=1000", *arguments)
            self.assertIn(f"pass {t} of", done.stdout, done.stderr)
            self.assertIn(str(t * (t + 1) // 2), done.stdout.replace(",", ""))
