"""Runners on another machine, which here is a real OpenSSH server on loopback."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy
from ssh_server import SSHD, SshServer
from support import CLWB, ROOT, ClwbTest, buffer, clwb
from test_memory_kinds import image_copies, svm_steps

ADD = ROOT / "kernels/vector_add.json"
SPIN = "kernel void k(global volatile int *c) { while (c[0] == 1) {} }"


def processor_seconds(process):
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@unittest.skipUnless(SSHD.exists(), "there is no SSH server to test with; ./dev test unpacks one")
class RemoteTest(ClwbTest):
    @classmethod
    def setUpClass(cls):
        cls.server = SshServer()
        cls.addClassCleanup(cls.server.close)
        cls.env = {"PATH": f"{cls.server.bin}:{os.environ['PATH']}"}

    def setUp(self):
        super().setUp()
        self.server.reset()
        self.installed = self.server.home / "bin/clwb"
        self.installed.symlink_to(CLWB)

    def remote(self, status, *arguments, host="lab"):
        return self.report(status, *arguments, f"--remote={host}", env=self.env)

    def install(self, script):
        self.installed.unlink()
        self.installed.write_text("#!/bin/sh\n" + script)
        self.installed.chmod(0o755)

    def test_sources_headers_and_data_go_along(self):
        self.write("my headers/k.h", 'R"(\n#define TWICE(x) (2 * (x))\n)"')
        self.write("r.c", "void reference(const int *a, int *c) { for (int i = 0; i < 64; ++i) c[i] = 2 * a[i]; }")
        numpy.save(self.folder / "a.npy", numpy.arange(64, dtype=numpy.int32))
        path = self.experiment('#define HEADER "k.h"\n#include HEADER\nkernel void k(global const int *a, global int *c) { c[I] = TWICE(a[I]); }',
                               [buffer("a", fill={"file": "a.npy"}), buffer("c")], include_dirs=["my headers"], reference="r.c")
        self.server.on_login("echo Welcome. CLWB is our cluster.; printf 'no line end'")
        report = self.remote("passed", "run", path, "--save", f"c={self.folder / 'c.npy'}")
        self.assertEqual((report["devices"][0]["host"], numpy.load(self.folder / "c.npy")[63]), ("lab", 126))
        self.assertGreater(report["kernels"][0]["samples"], 0)
        self.assertIsNotNone(self.remote("passed", "tune", path, "--samples", 1)["best"])
        self.assertEqual(len(self.remote("passed", "memory", "--largest", "4KiB")["points"]), 8)

    def test_a_sweep_spreads_over_two_hosts(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c", expect=1)], defines={"V": 0}, tune={"V": list(range(16))})
        sweep = self.remote("passed", "tune", path, "--samples", 1, "--remote=annex")
        self.assertEqual({point["device"].rpartition(" on ")[2] for point in sweep["points"]}, {"lab", "annex"})
        self.assertEqual(sorted(point["values"]["V"] for point in sweep["points"]), list(range(16)))

    def test_svm_and_a_volume_run_there(self):
        source, buffers, steps = image_copies(["image3d_t"])
        self.remote("passed", "run", self.experiment(source, buffers, steps), "--sanitize")
        self.remote("passed", "run", self.experiment(*svm_steps("fine")))

    def test_a_python_reference_runs_on_the_host(self):
        self.install(f'WHERE=lab CLWB_PYTHON={os.environ["CLWB_PYTHON"]} exec {CLWB} "$@"')
        self.write("r.py", "import os\ndef reference(a):\n    print(os.environ['WHERE'])\n    return {'c': 2 * a}")
        path = self.experiment("kernel void k(global const int *a, global int *c) { c[I] = 2 * a[I]; }",
                               [buffer("a", fill="i"), buffer("c")], reference="r.py")
        self.assertEqual(self.remote("passed", "run", path)["output"], "lab\n")

    def test_sanitize_needs_no_clang_on_the_host(self):
        self.install(f'CLWB_CLANG=/nonexistent exec {CLWB} "$@"')
        path = self.experiment("#if __OPENCL_VERSION__ >= 120\nkernel void k(global int *c) { c[I + 1] = 1; }\n#endif", [buffer("c")])
        report = self.remote("kernel_fault", "run", path, "--sanitize")
        self.assertEqual((report["devices"][0]["host"], self.said(report, "invalid_access", "work-item 63")["line"]), ("lab", 3))

    def test_a_work_item_is_recorded_on_the_host(self):
        path = self.experiment("kernel void k(global int *c) { c[63 - I] = I; }", [buffer("c", expect="63 - i")])
        report = self.remote("passed", "debug", path, "--element", "c[7]")
        self.assertEqual((report["devices"][0]["host"], report["item"], report["trace"][0]["accesses"][0]["value"]),
                         ("lab", [56, 0, 0], 56))

    def test_clwb_is_copied_when_asked(self):
        self.installed.unlink()
        self.said(self.remote("crashed", "run", ADD), "remote_needs_clwb", "lab has no clwb")
        self.assertIn("--copy-clwb", clwb("devices", "--remote", "lab", env=self.env).stdout)
        self.remote("passed", "run", ADD, "--copy-clwb")
        self.remote("passed", "run", ADD)
        self.assertEqual([path.name for path in self.server.home.glob(".local/share/clworkbench/*")], [clwb("--version").stdout.strip().replace(" ", "-")])

    def test_another_version_is_passed_over_once_ours_is_there(self):
        self.install(r"printf 'CLWB\030\0\0\0\242hprotocol\001gversiond0.01'; cat >/dev/null")
        self.said(self.remote("crashed", "run", ADD), "remote_needs_clwb", "another version", "0.01")
        self.remote("passed", "run", ADD, "--copy-clwb")

    def test_ssh_is_never_told_to_trust(self):
        self.said(self.remote("crashed", "run", ADD, host="stranger"), "remote", "does not know the key of stranger")
        self.assertNotIn("stranger", (self.server.folder / "known").read_text())
        self.said(self.remote("crashed", "run", ADD, host="locked"), "remote", "locked refused your key")

    def with_ssh_settings(self, settings):
        """The environment in which ssh reads these settings ahead of the server's, and notes each prompt in `asked`."""
        config = self.server.folder / "own_config"
        config.write_text(settings + (self.server.folder / "config").read_text())
        self.write("bin/ssh", f'#!/bin/sh\nexec {shutil.which("ssh")} -F {config} "$@"\n').chmod(0o755)
        self.write("bin/ask", f'#!/bin/sh\necho "$1" >>"{self.folder}/asked"; echo no\n').chmod(0o755)
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "SSH_ASKPASS": f"{self.folder}/bin/ask", "SSH_ASKPASS_REQUIRE": "force"}

    def test_jump_hosts_are_passed_through(self):
        port = re.search(r"Port (\d+)", (self.server.folder / "config").read_text())[1]
        for way in ["ProxyJump gate", f"ProxyJump gate,tester@second:{port}", "ProxyCommand ssh -W %h:%p gate"]:
            with self.subTest(way):
                done = clwb("devices", "--remote", "inner", "--copy-clwb", env=self.with_ssh_settings(f"Host inner\n {way}\n"))
                self.assertIn(" on inner", done.stdout)

    def test_no_jump_host_may_prompt(self):
        for way in ["ProxyJump stranger", "ProxyJump stranger,gate", "ProxyJump behind", "ProxyCommand ssh -W %h:%p stranger"]:
            with self.subTest(way):
                env = self.with_ssh_settings(f"Host inner\n {way}\nHost behind\n ProxyJump stranger\n")
                report = self.report("crashed", "run", ADD, "--remote", "inner", env=env)
                self.assertFalse((self.folder / "asked").exists())
                self.said(report, "remote", "does not know the key of " + ("stranger" if "Jump" in way else ""))

    def test_the_host_at_fault_is_named(self):
        for settings, host in [("Host inner\n ProxyJump locked\n", "inner"), ("Host locked\n ProxyJump gate\n", "locked")]:
            self.said(self.report("crashed", "run", ADD, "--remote", host, env=self.with_ssh_settings(settings)), "remote", "locked refused your key")

    def test_a_copy_that_stalls_is_given_up(self):
        self.write("bin/ssh", '#!/bin/sh\n[ "$1" = -G ] || while echo waiting; do sleep 0.02; done\n').chmod(0o755)
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "CLWB_COPY_SECONDS": "0.5"}
        self.said(self.report("crashed", "run", ADD, "--remote", "lab", "--copy-clwb", env=env), "remote", "made no progress for 0.5 s")

    def test_a_missing_ssh_is_named(self):
        self.said(self.report("crashed", "run", ADD, "--remote", "lab", env={"PATH": str(self.folder)}), "remote", "install OpenSSH's client")

    def test_a_name_is_never_an_option_or_a_command(self):
        for name in ["-V", "lab -V", "me@-V", "lab;true", "$(true)"]:
            self.said(self.remote("invalid", "run", ADD, host=name), "remote", "is no host name")
        self.said(self.report("invalid", "run", ADD, "--remote", "", env=self.env), "remote", "is no host name")

    def test_an_experiment_cannot_name_a_host(self):
        for keys in ({"remote": "lab"}, {"host": "lab"}, {"queues": [{"host": "lab"}]}, {"queues": [{"device": "lab: cpu"}]}):
            self.run_as("invalid", self.experiment("kernel void k() {}", [], **keys), env=self.env)

    def test_a_server_that_lacks_something_says_what(self):
        self.server.on_login('export CC=no-such-cc XDG_CACHE_HOME="$HOME/cache"')
        self.said(self.remote("invalid", "run", ADD), "no_compiler", "on lab, ")
        self.server.on_login("echo This account is closed.; exit 1")
        self.assertIn("account is closed", self.said(self.remote("crashed", "run", ADD), "remote", "without starting clwb")["detail"])
        self.server.on_login("")
        self.install("echo \"clwb: /lib64/libc.so.6: version \\`GLIBC_2.34' not found\" >&2; exit 1")
        self.said(self.remote("crashed", "run", ADD), "remote", "C library on lab is older")

    def test_a_crash_there_is_a_crash(self):
        path = self.experiment("kernel void k(global int *c) { c[I * 100000000000L] = 1; }", [buffer("c")])
        self.said(self.remote("crashed", "run", path), "crashed", "Segmentation fault", "running the kernel k")

    def spin(self, *command, **keys):
        """An endless run, and the ids of its runner and of the server's process for its connection."""
        note = self.folder / "ids"
        self.server.on_login(f'echo $PPID >"{note}"')
        self.install(f'echo $$ >>"{note}"; exec "{CLWB}" "$@"')
        client = subprocess.Popen([CLWB, *(command or ["run"]), self.experiment(SPIN, [buffer("c", fill=1)], **keys), "--remote", "lab", "--json"],
                                  env=os.environ | self.env, stdout=subprocess.PIPE)
        self.addCleanup(client.kill)
        while not note.exists() or len(note.read_text().split()) < 2 or len(os.listdir(f"/proc/{note.read_text().split()[-1]}/task")) < 3:
            time.sleep(0.02)
        ids = note.read_text().split()
        # The runner has its threads before it has greeted the client, so wait until it has also worked for a while.
        started = processor_seconds(ids[-1])
        while processor_seconds(ids[-1]) < started + 0.5:
            time.sleep(0.02)
        return client, int(ids[-1]), int(ids[0])

    def ended(self, client, runner):
        report = json.loads(client.communicate(timeout=60)[0])
        deadline, stat = time.monotonic() + 20, Path(f"/proc/{runner}/cmdline")
        while subprocess.run(["cat", stat], capture_output=True, check=False).stdout:
            self.assertLess(time.monotonic(), deadline, "the runner lives on")
            time.sleep(0.02)
        return report

    def test_stop_ends_the_runner_there(self):
        client, runner, _ = self.spin()
        client.send_signal(signal.SIGINT)
        self.assertEqual(self.ended(client, runner)["status"], "cancelled")

    def test_a_dropped_link_ends_a_sweep_and_is_no_points_fault(self):
        client, runner, connection = self.spin("tune", params={"P": 1}, tune={"P": [1, 2]})
        os.kill(connection, signal.SIGKILL)
        sweep = self.ended(client, runner)
        self.said(sweep, "remote", "the link to lab dropped")
        self.assertEqual(sweep["points"], [])

    def test_a_dropped_link_is_named(self):
        client, runner, connection = self.spin()
        os.kill(connection, signal.SIGKILL)
        self.said(self.ended(client, runner), "remote", "the link to lab dropped")
