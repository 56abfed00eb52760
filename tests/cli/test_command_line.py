"""What clwb prints, and how it takes bad input."""
import json
import signal
import subprocess

from support import CLWB, ROOT, ClwbTest, buffer, clwb

VECTOR_ADD = ROOT / "kernels/vector_add.json"


class CommandLineTest(ClwbTest):
    def test_a_run_reads_well(self):
        done = clwb("run", VECTOR_ADD)
        self.assertRegex(done.stdout.splitlines()[-1], r"^Passed: 2,048 of 2,048 match the host · kernel \d")
        self.assertRegex(done.stdout, r"launch vector_add +queue 0 +[\d.]+ [nµm]s +median of")

    def test_in_process_gives_the_same_values(self):
        sums = [result["sum"] for flags in (["--in-process"], ["--samples", 0])
                for result in self.run_as("passed", VECTOR_ADD, *flags)["results"]]
        self.assertEqual(sums[0], sums[1])

    def test_build_lists_kernels_and_places_errors(self):
        report = self.report("built", "build", ROOT / "kernels/vector_add.cl")
        self.assertEqual([p["name"] for p in report["build"]["kernels"][0]["parameters"]], ["a", "b", "c"])
        done = clwb("build", self.write("bad.cl", "kernel void k() {\n  oops;\n}"))
        self.assertEqual(done.returncode, 3)
        self.assertIn("bad.cl:2:3: error: use of undeclared identifier 'oops'", done.stdout)

    def test_usage_errors_are_json_too(self):
        for arguments in (["run"], ["frobnicate"], ["run", VECTOR_ADD, "--samples", "many"], ["run", VECTOR_ADD, "--set", "N"]):
            self.said(self.report("invalid", *arguments), "usage")

    def test_bad_files_name_their_cause(self):
        for text, cause in [('{"format": 1,,}', "line 1"), ('{"format": 2}', "newer clworkbench"),
                            ('{"format": 1, "source": "gone.cl"}', "'gone.cl' does not exist")]:
            self.said(self.run_as("invalid", self.write("e.json", text)), "invalid_experiment", cause)
        self.said(self.run_as("invalid", VECTOR_ADD, "--set", "N=-1"), "invalid_experiment", "the count of a")
        self.said(self.run_as("invalid", VECTOR_ADD, "--device", "abacus"), "no_device", "'abacus'")

    def test_a_missing_c_compiler_is_explained(self):
        env = {"CC": "/nonexistent/cc", "XDG_CACHE_HOME": str(self.folder)}
        self.said(self.run_as("invalid", VECTOR_ADD, env=env), "no_compiler", "apt install gcc")

    def test_a_platform_without_devices_is_explained(self):
        report = self.run_as("invalid", VECTOR_ADD, env={"POCL_DEVICES": "none"})
        self.said(report, "no_device", "pocl-opencl-icd")

    def test_an_interrupt_still_gives_a_report(self):
        path = self.experiment("kernel void k(global volatile int *x) { while (x[0]) {} }", [buffer("x", fill=1)])
        with subprocess.Popen([CLWB, "run", path, "--json"], stdout=subprocess.PIPE) as process:
            with self.assertRaises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            self.assertEqual(json.load(process.stdout)["status"], "cancelled")
            self.assertEqual(process.wait(), 4)
