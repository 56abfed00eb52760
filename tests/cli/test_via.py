"""Runners that a command of the user's starts. A script stands in for a scheduler."""
import json
import shlex
import signal
import subprocess
import time

from support import CLWB, ClwbTest, buffer

# As Slurm does, it says that it waits, passes output on a line at a time, and gives the job back on SIGTERM. Job N starts
# only while there is no file hold-N, and is cancelled after as many lines as the file cancel-N says.
SCHEDULER = """
import itertools, os, signal, subprocess, sys, time
from pathlib import Path

folder = Path(__file__).parent
for number in itertools.count():
    try:
        (folder / f"job-{number}").touch(exist_ok=False)
        break
    except FileExistsError:
        pass
signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
try:
    print(f"job {number} queued and waiting for resources", file=sys.stderr, flush=True)
    while (folder / f"hold-{number}").exists():
        time.sleep(0.02)
    cancel = folder / f"cancel-{number}"
    job = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
    for count, line in enumerate(job.stdout):
        if cancel.exists() and count == int(cancel.read_text()):
            sys.exit(143)
        sys.stdout.buffer.write(line)
        sys.stdout.flush()
    sys.exit(job.wait())
finally:
    (folder / f"released-{number}").touch()
"""


class ViaTest(ClwbTest):
    def setUp(self):
        super().setUp()
        self.via = "python3 " + shlex.quote(str(self.write("scheduler.py", SCHEDULER)))

    def ones(self, source="c[I] = 1;", **keys):
        return self.experiment(f"kernel void k(global int *c) {{ {source} }}", [buffer("c", expect=1)], **keys)

    def start(self, *arguments):
        process = self.enterContext(subprocess.Popen([CLWB, *map(str, arguments), "--via", self.via, "--json"], stdout=subprocess.PIPE))
        self.addCleanup(process.kill)
        while not (self.folder / "job-0").exists() and process.poll() is None:
            time.sleep(0.02)
        return process

    def test_waiting_in_the_queue_is_no_timeout(self):
        self.run_as("passed", self.ones())  # so that the driver has the build
        hold = self.write("hold-0", "")
        process = self.start("run", self.folder / "e.json", "--timeout", 4, "--samples", 0)
        time.sleep(4.5)
        hold.unlink()
        report = json.loads(process.communicate()[0])
        self.assertEqual((report["status"], report["devices"][0]["host"]), ("passed", "via " + self.via))

    def test_stop_says_what_it_waited_for_and_releases_the_job(self):
        self.write("hold-0", "")
        process = self.start("run", self.ones())
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        self.said(json.loads(process.communicate()[0]), "cancelled", "waiting for", "job 0 queued")
        self.assertTrue((self.folder / "released-0").exists())

    def test_a_crash_is_the_kernels_and_a_failing_command_is_not(self):
        self.said(self.run_as("crashed", self.ones("c[I * 100000000000L] = 1;"), "--via", self.via), "crashed", "Sanitize")
        self.said(self.run_as("crashed", self.ones(), "--via", "no-such-scheduler -n 1"), "remote", "without starting clwb", "not found")
        self.said(self.run_as("invalid", self.ones(), "--via", " "), "remote", "empty")

    def test_a_lost_runner_costs_no_point_and_one_that_never_starts_holds_nothing_up(self):
        self.write("cancel-0", "150")
        self.write("hold-2", "")
        path = self.ones(params={"P": 0}, tune={"P": list(range(60))})
        sweep = self.report("passed", "tune", path, "--via", self.via, "--runners", 3, "--samples", 1)
        self.assertEqual(sorted((point["values"]["P"], point["status"]) for point in sweep["points"]), [(p, "passed") for p in range(60)])
        self.said(sweep, "remote", "a runner was left out", "ended")
        self.assertTrue(sweep["best"]["confirmed"])
        self.assertEqual(len(list(self.folder.glob("released-*"))), len(list(self.folder.glob("job-*"))))

    def test_an_experiment_cannot_name_a_command(self):
        self.said(self.run_as("invalid", self.ones(via=self.via)), "invalid_experiment", "via")
        self.run_as("invalid", self.ones(queues=[{"device": "via " + self.via}]))
        self.assertEqual(list(self.folder.glob("job-*")), [])
