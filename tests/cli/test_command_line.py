"""What clwb prints, and how it takes bad input."""
import json
import os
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
        for text, cause in [('{"format": 1,,}', "line 1"), ('{"format": 1,\n\n}', "line 1 has a comma before the closing '}'"),
                            ('{"source": ["a", ]}', "comma before the closing ']'"), ('{\r\n// why\r\n"format": 1}', "line 2 has a comment"),
                            ('\ufeff{"format": 1 /* why */}', "line 1 has a comment"), ('{"format": 1}\n# why', "line 2 has a comment"),
                            ("{'format': 1}", "single quote"), ('{"title": "\\#"}', "invalid string"), ('{"format": 2}', "newer clworkbench"),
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

    def test_output_that_cannot_be_written_is_a_failure(self):
        for arguments in (["--version"], ["--help"], ["run", VECTOR_ADD, "--json"], ["run", VECTOR_ADD, "--watch"]):
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                done = subprocess.run([CLWB, *arguments], stdout=full, stderr=subprocess.PIPE, text=True, timeout=120, check=False)
                self.assertEqual((done.returncode, done.stderr), (2, "clwb: cannot write to standard output: No space left on device\n"))
        closed = subprocess.run(["sh", "-c", '"$0" devices >&-', CLWB], stderr=subprocess.PIPE, text=True, timeout=120, check=False)
        self.assertEqual((closed.returncode, closed.stderr), (2, "clwb: cannot write to standard output: Bad file descriptor\n"))

    def test_a_closed_pipe_is_a_failure_even_if_its_signal_is_ignored(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for has_signal, code in [(True, -signal.SIGPIPE), (False, 2)]:
            done = subprocess.run([CLWB, "--version"], stdout=writing, stderr=subprocess.DEVNULL, restore_signals=has_signal, check=False)
            self.assertEqual(done.returncode, code)
