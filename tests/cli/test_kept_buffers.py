"""Large buffers stay on the device from run to run. No verdict may differ from that of an ordinary run."""
import json
import subprocess
import time

from support import CLWB, ClwbTest, buffer, launch

COUNT = (1 << 22) + 3  # no multiple of the fingerprint's block
RIGHT = "c[I] = a[I] + 1;"


class KeptBuffersTest(ClwbTest):
    def add(self, body=RIGHT, expect="a[i] + 1", flags=("WRITE_ONLY",), **keys):
        return self.experiment(f"kernel void k(global const int *a, global int *c) {{ {body} }}",
                               [buffer("a", count=COUNT, fill="i"), buffer("c", count=COUNT, expect=expect, flags=flags)],
                               [launch(size=COUNT)], **keys)

    def watch(self, path):
        """Gives a function that returns the report of the next run."""
        watcher = self.enterContext(subprocess.Popen([CLWB, "run", path, "--watch", "--json", "--samples", "0"], stdout=subprocess.PIPE,
                                                     stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(watcher.terminate)

        def report():
            whole = json.loads("".join(iter(watcher.stdout.readline, "}\n")) + "}")
            time.sleep(0.05)  # so that the next edit gets a later time
            return whole
        return report

    def edit(self, body):
        self.write("k.new", f"#define I get_global_id(0)\nkernel void k(global const int *a, global int *c) {{ {body} }}").replace(self.folder / "k.cl")

    def test_an_edit_repeats_no_transfer_and_says_so(self):
        report = self.watch(self.add())
        first = report()
        self.assertEqual([command["kind"] for command in first["commands"]], ["write", "launch", "read"])
        self.edit("c[I] = 1 + a[I];")
        second = report()
        self.assertEqual((second["status"], second["not_uploaded"], second["not_downloaded"]), ("passed", ["a", "c"], ["c"]))
        self.assertEqual([command["kind"] for command in second["commands"]], ["launch"])
        self.assertEqual(second["results"][0]["sum"], first["results"][0]["sum"])

    def test_each_fault_after_a_pass_gets_its_ordinary_verdict(self):
        report = self.watch(self.add(flags=[]))
        self.assertEqual(report()["status"], "passed")
        for body, status, mismatches in [
                ("", "mismatch", COUNT),  # the earlier results must not be there still
                (f"c[I] = a[I] + 1 + (I == {COUNT - 1});", "mismatch", 1),
                ("c[I ^ (I < 16 ? 8 : 0)] = a[I] + 1;", "mismatch", 16),  # the same values in other places
                ("c[I] = a[I] + 1 + (c[I] == 0);", "mismatch", None),  # right only from the poison
                (RIGHT + f"c[{COUNT}] = 0;", "kernel_fault", 0)]:
            with self.subTest(body):
                self.edit(body)
                found = report()
                self.assertEqual(found["status"], status)
                self.assertIn(mismatches, (None, found["results"][0]["mismatches"]))
                self.edit(RIGHT)
                self.assertEqual(report()["status"], "passed")

    def test_an_input_that_a_kernel_changed_is_uploaded_again(self):
        report = self.watch(self.add("c[I] = ++((global int *)a)[I];"))
        self.assertEqual(report()["status"], "passed")
        self.edit("c[I] = a[I];")
        found = report()
        self.assertEqual((found["status"], found["not_uploaded"]), ("mismatch", ["c"]))

    def test_a_tuned_value_that_changes_the_expectation_is_judged_anew(self):
        sweep = self.report("passed", "tune", self.add(expect="a[i] + P", params={"P": 1}, tune={"P": [1, 2]}), "--samples", 1)
        self.assertEqual([point["status"] for point in sweep["points"]], ["passed", "mismatch"])

    def test_an_expectation_that_reads_another_buffer_is_judged_anew(self):
        path = self.experiment("kernel void k(global const int *a, global const int *b, global int *c) { c[I] = a[I]; }",
                               [buffer("a", count=COUNT, fill="i"), buffer("b", count=COUNT, fill="i + 1"),
                                buffer("c", count=COUNT, expect="a[i]")], [launch(size=COUNT)])
        report = self.watch(path)
        self.assertEqual(report()["status"], "passed")
        self.write("e.new", path.read_text().replace("a[i]", "b[i]")).replace(path)
        found = report()
        self.assertEqual((found["status"], found["results"][-1]["mismatches"]), ("mismatch", COUNT))

    def test_a_read_through_a_pasted_name_still_gets_the_trials(self):
        for body, status, passes in ("JOIN(in, t) v = 1; out[I] = v;", "passed", 1), ("out[I] = 1 + (JOIN(o, ut)[I] == 0);", "mismatch", 4):
            path = self.experiment(f"#define JOIN(x, y) x##y\nkernel void k(global int *out) {{ {body} }}", [buffer("out", expect=1)])
            self.assertEqual(self.run_as(status, path)["verdict_passes"], passes)

    def test_a_wrong_variant_cannot_win(self):
        path = self.add("if (V != 2) c[I] = a[I] + 1 + (V == 3 && I == 77);", defines={"V": 1}, tune={"V": [1, 2, 3, 4]})
        sweep = self.report("passed", "tune", path, "--samples", 1)
        self.assertEqual([point["status"] for point in sweep["points"]], ["passed", "mismatch", "mismatch", "passed"])
