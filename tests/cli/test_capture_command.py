"""What clwb capture lists and keeps, and that the application runs as it does alone."""
import collections
import os
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from capturing import APPLICATION, CaptureTest
from support import CLWB, clwb


def loader():
    libraries = subprocess.run(["ldd", APPLICATION], capture_output=True, text=True, check=True).stdout
    return Path(re.search(r"libOpenCL\S* => (\S+)", libraries)[1])


class Listing(CaptureTest):
    def test_launches_and_transfers(self):
        listing = self.capture_scene("launches", 3)
        self.assertEqual((listing["format"], listing["exit"], listing["problems"]), (1, {"code": 0, "signal": 0}, []))
        self.assertEqual([(each["number"], each["kernel"], each["global"], each["queue"], each.get("experiment")) for each in listing["launches"]],
                         [(0, "k", [64], 0, "0-k/experiment.json"), (1, "k", [64], 0, None), (2, "k", [64], 0, None)])
        self.assertEqual([(each["kind"], each["bytes"]) for each in listing["transfers"]], [("read", 256)])
        self.assertTrue(all(each["duration_ns"] > 0 and each["start_ns"] >= each["called_ns"] for each in listing["launches"]))
        self.assertEqual(sorted(path.name for path in self.out.iterdir()), ["0-k", "capture.json"])
        self.assertEqual(self.done.stderr, "")

    def test_choosing_kernels_and_launches(self):
        listing = self.capture_scene("tasks")
        self.assert_replays(listing, 2)
        name = listing["launches"][1]["kernel"]
        listing = self.capture_scene("tasks", flags=["--kernel", name, "--launch", 4, "--launch", 2])
        self.assertEqual([launch["number"] for launch in self.kept(listing)], [1, 2, 4])
        self.assert_replays(listing, 3)
        listing = self.capture_scene("tasks", flags=["--kernel", "frist", "--launch", 5])
        self.assertEqual(listing["problems"], ["no kernel 'frist' was launched: did you mean 'first'?", "there was no launch 5: the last was 4"])

    def test_threads_and_child_processes(self):
        listing = self.capture("sh", "-c", '"$0" threads & "$0" launches 5; wait', APPLICATION)
        self.assertEqual([launch["number"] for launch in listing["launches"]], list(range(12005)))
        self.assertEqual(sorted(collections.Counter(launch["queue"] for launch in listing["launches"]).values()), [5] + [3000] * 4)
        self.assertEqual(len({queue["process"] for queue in listing["queues"]}), 2)
        self.assertEqual({launch["state"] for launch in listing["launches"]}, {"finished"})
        self.assert_replays(listing, 1)

    def test_failed_calls_and_build_logs(self):
        # The budget holds one launch, which neither the refused nor the empty one may take.
        listing = self.capture_scene("failed-calls", flags=["--budget", 600])
        self.assertEqual([(each["call"], each["error_name"]) for each in listing["failed_calls"]][:2],
                         [("clCreateBuffer", "CL_INVALID_BUFFER_SIZE"), ("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE")])
        self.assertEqual(listing["failed_calls"][2]["call"], "clEnqueueNDRangeKernel")
        self.assertIn("missing", listing["builds"][0]["log"])
        self.assert_not_kept(listing["launches"][0], "the driver refused it")
        self.assert_replays(listing, 1)

    def test_a_launch_behind_a_user_event_is_kept_as_it_ran(self):
        [launch] = self.capture_scene("user-event")["launches"]
        self.assertEqual((self.ints(launch, "a.bin"), self.ints(launch, "a.after.bin")), ([100] * 64, [101] * 64))


class TheApplication(CaptureTest):
    def test_queries_do_not_show_the_layer(self):
        listing = self.capture_scene("queries", flags=["--launch", 0, "--launch", 1])
        self.assertEqual([launch["duration_ns"] > 0 for launch in listing["launches"]], [True] * 4)

    def test_a_callback_is_told_of_the_launch_and_not_of_the_copies_after_it(self):
        self.assert_replays(self.capture_scene("callback"), 1)

    def test_released_queues_are_still_collected(self):
        launches = self.capture_scene("short-lived-queues")["launches"]
        self.assertEqual([launch["state"] for launch in launches[:-1]], ["finished"] * 19)

    def test_a_stop_after_it_has_ended_skips_the_replays_and_loses_no_launch(self):
        with subprocess.Popen(self.capture_command([APPLICATION, "reused-handles"]), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (self.out / "0-k").exists():
                time.sleep(0.001)
            process.terminate()
            self.assertEqual(process.wait(120), 0)
        kept = self.kept(self.listing())
        self.assertEqual(len(kept), 3)
        self.assertIn("cut short", kept[-1]["notes"][0])

    def test_its_input_output_arguments_and_exit_code_are_its_own(self):
        self.capture("sh", "-c", 'cat; "$0" launches 0; printf "%s|" "$@" >&2; exit 7', APPLICATION, "--out", "a b", "$HOME", "",
                     input="typed\n", exit_code=7)
        self.assertEqual(self.done.stdout, "typed\n2016\n")
        self.assertEqual(self.done.stderr, "--out|a b|$HOME||clwb capture: the application used OpenCL, and made no launches\n")

    def test_a_launch_that_crashes_is_kept(self):
        listing = self.capture(APPLICATION, "crash", exit_code=-signal.SIGSEGV)
        self.assertEqual([(each["state"], each.get("replay")) for each in listing["launches"]], [("finished", "same"), ("unfinished", None)])
        self.assertIn("kept as 1-k/experiment.json", self.done.stderr)
        self.assertEqual(self.ints(listing["launches"][1], "a.bin"), list(range(5, 69)))
        self.assertNotIn("expect", self.experiment_of(listing["launches"][1])["buffers"][0])
        self.run_as("kernel_fault", self.out / "1-k/experiment.json", "--sanitize")

    def test_a_crash_in_a_launch_that_was_not_chosen_says_how_to_keep_it(self):
        self.capture(APPLICATION, "crash", "again", exit_code=-signal.SIGSEGV)
        self.assertIn("capture again with --launch 1", self.done.stderr)

    def test_a_launch_that_hangs_is_kept_when_a_signal_ends_it(self):
        for send, number in (os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT):
            with self.subTest(number), subprocess.Popen(self.capture_command([APPLICATION, "hang"]), stdout=subprocess.PIPE,
                                                        stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
                self.assertEqual(process.stdout.readline(), "the kernel runs\n")
                send(process.pid, number)
                self.assertEqual(process.wait(120), -number)
                [launch] = self.listing()["launches"]
                self.assertEqual((launch["state"], self.ints(launch, "a.bin")[:2]), ("unfinished", [1, 2]))

    def test_a_signal_that_it_handles_is_passed_on(self):
        script = 'trap "exit 5" USR1; echo ready; while :; do sleep 0.05; done'
        with subprocess.Popen(self.capture_command(["sh", "-c", script]), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGUSR1)
            self.assertEqual(process.wait(60), 5)


class Disk(CaptureTest):
    def test_equal_contents_are_stored_once(self):
        self.assert_replays(self.capture_scene("large-input", 4), 3)
        sizes = {path.stat().st_ino: path.stat().st_size for path in self.out.rglob("*.bin")}
        self.assertLess(sum(sizes.values()), 5 << 20)

    def test_a_launch_past_the_budget_is_listed_and_not_kept(self):
        listing = self.capture_scene("large-input", 4, flags=["--budget", "1MiB"])
        self.assert_not_kept(listing["launches"][0], "budget of 1 MiB")
        self.assert_replays(listing, 1)

    def limited(self, size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    def test_memory_that_the_disk_cannot_take_costs_only_that_launch(self):
        listing = self.capture(APPLICATION, "large-input", 32, preexec_fn=self.limited(16 << 20))
        self.assertEqual(self.done.stdout, "2080\n")
        self.assert_not_kept(listing["launches"][0], "could not be written")
        self.assert_replays(listing, 1)

    def test_a_log_that_the_disk_cannot_take_costs_only_the_capture(self):
        subprocess.run([APPLICATION, "launches", "1"], capture_output=True, check=True)  # so that the driver has nothing to write
        done = subprocess.run(self.capture_command([APPLICATION, "launches", 100000]), preexec_fn=self.limited(4 << 20),
                              capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (0, "6402016\n"))
        self.assertIn("capturing failed", done.stderr)
        done = subprocess.run(self.capture_command(["sh", "-c", "echo ran; exit 3"]), preexec_fn=self.limited(1024),
                              capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (3, "ran\n"))
        self.assertIn("capturing failed", done.stderr)


class Loading(CaptureTest):
    def test_a_layer_that_was_never_loaded_is_told_from_no_launches(self):
        listing = self.capture("env", "-u", "OPENCL_LAYERS", APPLICATION, "launches", 1)
        self.assertFalse(listing["layer_loaded"])
        self.assertIn("never loaded", self.done.stderr)
        self.assertTrue(self.capture_scene("launches", 0)["layer_loaded"])
        self.assertNotIn("never loaded", self.done.stderr)

    def test_a_loader_without_layers_that_comes_first(self):
        self.write("cuda/libOpenCL.so.1", loader().read_bytes().replace(b"OPENCL_LAYERS", b"NO_SUCH_THING"))
        self.assert_replays(self.capture_scene("launches", 1, env={"LD_LIBRARY_PATH": str(self.folder / "cuda")}), 1)
        # That loader also takes drivers from a variable which the system's does not read.
        driver = Path(os.environ["OCL_ICD_VENDORS"], "pocl.icd").read_text().strip()
        listing = self.capture(APPLICATION, "launches", 1, env={"LD_LIBRARY_PATH": str(self.folder / "cuda"),
                                                                "OCL_ICD_VENDORS": str(self.folder / "cuda"), "OCL_ICD_FILENAMES": driver})
        self.assert_replays(listing, 1)
        # A driver that is both there and in the vendors folder is still one platform.
        self.capture("clinfo", "-l", env={"LD_LIBRARY_PATH": str(self.folder / "cuda"), "OCL_ICD_FILENAMES": driver})
        self.assertEqual(self.done.stdout.count("Platform #"), 1)

    def test_two_loaders_in_one_process(self):
        listing = self.capture_scene("second-loader", shutil.copy(loader(), self.folder / "libOpenCL-copy.so"))
        self.assertEqual([launch["global"] for launch in listing["launches"]], [[64], [1]])

    def test_the_layer_brings_no_shared_cpp_runtime(self):
        layer = Path(CLWB).with_name("libclwb-capture.so")
        libraries = subprocess.run(["ldd", layer], capture_output=True, text=True, check=True).stdout
        self.assertIn("libc.so", libraries)
        self.assertNotRegex(libraries, r"libstdc\+\+|libgcc|libOpenCL")

    def test_refusals_come_before_the_application_runs(self):
        mine = self.write("used/mine.txt", "kept")
        touch = ["--", "touch", self.folder / "ran"]
        for arguments, message in [(["--out", mine.parent, *touch], "is not empty"), (["--out", mine, *touch], "cannot make the folder"),
                                   (["--out", self.folder / "new", "--launch", "-1", *touch], "--launch"), (touch, "--out"),
                                   (["--out", self.folder / "new", "--", "no such program"], "cannot start 'no such program'")]:
            with self.subTest(message):
                done = clwb("capture", *arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [mine])
