"""Waits, overlap, the trace, and clwb memory."""
import csv
import json

from support import ROOT, TWO_DEVICES, ClwbTest, buffer, clwb, launch

INCREMENT = "kernel void k(global int *x) { x[I] += 1; }"


def launches(report):
    return [command for command in report["commands"] if command["kind"] == "launch"]


class QueuesTest(ClwbTest):
    def test_waits_follow_the_memory_that_steps_touch(self):
        path = self.experiment(INCREMENT, [buffer("x", fill=0, expect=2), buffer("y", fill=0, expect=1)],
                               [launch(), launch(args={"x": "y"}, queue=1), launch(queue=1)], queues=[{}, {"out_of_order": True}])
        report = self.run_as("passed", path)
        first, free, second = launches(report)
        self.assertEqual((free["waits"], second["waits"]), ([], [report["commands"].index(first)]))
        self.assertGreaterEqual(second["start_ns"], first["end_ns"])

    def test_a_provoked_race_is_told(self):
        path = self.experiment(INCREMENT, [buffer("x", fill=0)], [launch(), launch(queue=1, after=[])], queues=[{}, {}])
        self.said(self.run_as("unverified", path), "unordered_steps", "step 1 (launch k) writes x without waiting for step 0")

    def test_both_devices_are_given_work_before_either_is_waited_for(self):
        # The first kernel ends only once the second has run, and PoCL's devices share memory.
        source = "kernel void k(global volatile int *flag) { while (!flag[0]) {} }\nkernel void set(global int *flag) { flag[0] = 1; }"
        path = self.experiment(source, [buffer("flag", count=1, fill=0, flags=["USE_HOST_PTR"], expect=1)],
                               [launch(size=1), launch("set", 1, queue=1, after=[])], queues=[{}, {"device": "other"}])
        report = self.run_as("unverified", path, "--samples", 0, "--timeout", 30, env=TWO_DEVICES)
        self.said(report, "unordered_steps")
        self.assertEqual((len(report["devices"]), report["results"][0]["head"]), (2, [1]))

    def test_pinned_transfers_carry_the_data(self):
        path = self.experiment(INCREMENT, [buffer("x", fill="i", upload="pinned", download="pinned", expect="2 * i + 3")],
                               [launch(), {"download": "x", "via": "pinned"}, {"host_edit": "x", "value": "2 * x[i]"}, {"upload": "x", "via": "pinned"}, launch()])
        self.run_as("passed", path, "--samples", 2)

    def test_the_trace_has_each_command_and_wait(self):
        trace = self.folder / "trace.json"
        report = self.run_as("passed", ROOT / "kernels/overlap.json", "--trace", trace, "--set", "N=1024")
        events = json.loads(trace.read_text())["traceEvents"]
        spans = [event for event in events if event["ph"] == "X"]
        self.assertEqual([round(span["dur"] * 1000) for span in spans], [c["end_ns"] - c["start_ns"] for c in report["commands"]])
        self.assertEqual(sum(event["ph"] == "f" for event in events), sum(len(c["waits"]) for c in report["commands"]))
        self.said(self.run_as("invalid", ROOT / "kernels/float_add.json", "--trace", self.folder / "gone/t.json"), "file_error", "No such file")

    def test_memory_measures_and_verifies_each_strategy(self):
        points = self.report("passed", "memory", "--largest", "16KiB")["points"]
        self.assertEqual(len({(point["strategy"], point["bytes"]) for point in points}), 16)
        for point in points:
            self.assertNotIn("problem", point)
            self.assertEqual(point["trip_ns"], point["in_ns"] + point["kernel_ns"] + point["out_ns"])
        rows = list(csv.DictReader(clwb("memory", "--largest", "4096", "--csv").stdout.splitlines()))
        self.assertEqual([row["strategy"] for row in rows], [point["strategy"] for point in points[:8]])
        self.said(self.report("invalid", "memory", "--device", "abacus"), "no_device")
