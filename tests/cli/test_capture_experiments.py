"""The experiments that clwb capture makes of an application's launches."""
import json
import shutil
import sys
import tempfile
from pathlib import Path

import jsonschema
from capturing import APPLICATION, CaptureTest
from support import ROOT, TWO_DEVICES, clwb


def by_name(experiment):
    return {buffer["name"]: buffer for buffer in experiment["buffers"]}


class StoredCaptures(CaptureTest):
    def test_an_experiment_of_format_1_replays(self):
        report = self.run_as("passed", ROOT / "tests/data/stored/capture-1/0-scale/experiment.json")
        self.assertEqual((report["results"][0]["compared"], report["results"][0]["sum"]), (16, 3 * sum(range(16))))


class Arguments(CaptureTest):
    def one(self, scene):
        [experiment] = self.assert_replays(self.capture_scene(scene), 1)
        jsonschema.validate(experiment, json.loads((ROOT / "resources/experiment.schema.json").read_text()))
        return experiment

    def test_scalars_keep_every_bit_and_one_that_equals_a_handle_stays_a_number(self):
        experiment = self.one("scalars")
        self.assertEqual([(buffer["name"], buffer["type"]) for buffer in experiment["buffers"]], [("i_", "ulong")])
        arguments = experiment["steps"][0]["args"]
        self.assertEqual((arguments["small"], arguments["nothing"]), ([-1, 2, -3], "NAN"))

    def test_structs_in_buffers_and_by_value(self):
        experiment = self.one("structs")
        self.assertEqual((by_name(experiment)["bodies"]["struct"], by_name(experiment)["bodies"]["count"]), ("Body", 64))
        self.assertEqual((by_name(experiment)["padded"]["count"], by_name(experiment)["padded"]["reinterpret"]), (20, True))
        self.assertEqual(experiment["steps"][0]["args"]["change"], {"fields": {"kind": -7, "mass": 0.1, "cell": [5, 6]}})

    def test_overlapping_regions_share_a_parent_and_a_lone_one_is_a_buffer(self):
        buffers = by_name(self.one("regions"))
        self.assertEqual([buffers[name].get("parent") for name in ("a", "b", "out")], ["a_parent", "a_parent", None])
        self.assertEqual(buffers["a_parent"]["count"], 3 * buffers["b"]["first_element"])

    def test_one_buffer_as_two_arguments_and_a_null_pointer(self):
        experiment = self.one("one-buffer-twice")
        self.assertEqual((list(by_name(experiment)), experiment["steps"][0]["args"]), (["a"], {"b": "a", "none": None}))

    def test_a_buffer_that_the_host_may_not_touch(self):
        self.assertIn("HOST_NO_ACCESS", self.one("hidden-from-host")["buffers"][0]["flags"])
        self.assertEqual(self.ints(self.listing()["launches"][0], "a.after.bin"), list(range(8, 72)))

    def test_local_memory_and_an_offset(self):
        self.assertEqual(self.one("local-and-offset")["steps"],
                         [{"launch": "k", "global": [4, 6], "local": [4, 1], "offset": [4, 2], "args": {"row": {"local_bytes": 16}}}])

    def test_images_and_a_sampler(self):
        experiment = self.one("images")
        self.assertEqual(by_name(experiment)["volume"]["image"],
                         {"width": 4, "height": 3, "depth": 2, "order": "RGBA", "channel_type": "UNORM_INT16"})
        self.assertEqual(experiment["steps"][0]["args"]["sampler"],
                         {"sampler": {"normalized": True, "addressing": "REPEAT", "filter": "LINEAR"}})

    def test_what_cannot_be_captured_is_listed_with_its_reason(self):
        for scene, reason in ("svm", "shared virtual memory"), ("past-the-layer", "bypasses the layer"):
            with self.subTest(scene):
                [launch] = self.capture_scene(scene)["launches"]
                self.assert_not_kept(launch, reason)
                self.assertGreater(launch["duration_ns"], 0)

    def test_reused_handles_name_their_new_objects(self):
        experiments = self.assert_replays(self.capture_scene("reused-handles"), 3)
        self.assertEqual([(each["defines"], each["buffers"][0]["count"]) for each in experiments],
                         [({"FACTOR": 2}, 64), ({"FACTOR": 3}, 128), ({"FACTOR": 4}, 192)])


class Programs(CaptureTest):
    def test_headers_are_copied_and_no_path_of_this_machine_is_left(self):
        with tempfile.TemporaryDirectory() as private:  # no driver takes a space in -I
            [experiment] = self.assert_replays(self.capture_scene("headers", private + "/include"), 1)
        self.assertEqual(experiment["defines"], {"TILE": 4000})
        self.assertIn("-cl-mad-enable", experiment["options"])
        for file in filter(lambda path: path.is_file(), self.out.rglob("*")):
            for path in private, str(self.folder), APPLICATION:
                self.assertNotIn(path.encode(), file.read_bytes(), file)
        sent = shutil.copytree(self.out / "0-k", self.folder / "sent")
        shutil.rmtree(self.out)
        self.assertEqual(sorted(path.name for path in sent.glob("*.h")), ["by_macro.h", "common-2.h", "common.h"])
        self.run_as("passed", sent / "experiment.json")

    def test_compile_and_link(self):
        [experiment] = self.assert_replays(self.capture_scene("compile-and-link"), 1)
        self.assertEqual(experiment["source"], ["kernel.cl", "kernel-2.cl"])

    def test_parts_that_would_get_each_others_settings_are_not_joined(self):
        for option, reason in ("-DFACTOR=4", "macro 'FACTOR'"), ("-cl-mad-enable", "option '-cl-mad-enable'"):
            with self.subTest(option):
                self.assert_not_kept(self.capture_scene("compile-and-link", option)["launches"][0], reason)
        self.assert_replays(self.capture_scene("compile-and-link", "-DOTHER=1"), 1)

    def test_programs_that_differ_only_in_a_header_are_two(self):
        with tempfile.TemporaryDirectory() as private:
            self.assert_replays(self.capture_scene("changing-header", private), 2)

    def test_a_cached_binary_has_its_source_once_a_capture_has_seen_it_made(self):
        binary = self.folder / "cached.bin"
        for run in "cold", "warm":
            with self.subTest(run):
                [experiment] = self.assert_replays(self.capture_scene("cached-binary", binary), 1)
                self.assertEqual(experiment["defines"], {"STEP": 9})
        listing = self.capture_scene("cached-binary", binary, env={"XDG_CACHE_HOME": str(self.folder / "another user")})
        self.assert_not_kept(listing["launches"][0], "binary whose source is not known")


class Expectations(CaptureTest):
    def test_the_verdict_does_not_call_the_captured_values_right(self):
        self.capture_scene("launches", 1)
        path = self.out / "0-k/experiment.json"
        text = clwb("run", path).stdout
        self.assertIn("Same as captured", text)
        self.assertIn("64 of 64 match what the application got", text)
        self.assertNotIn("Passed", text)
        source = path.with_name("kernel.cl")
        source.write_text(source.read_text().replace("++", "--"))
        self.assertIn("64 of 64 differ from what the application got", clwb("run", path).stdout)
        self.assertIn("++", (path.parent / "captured/kernel.cl").read_text())

    def test_an_output_that_does_not_repeat_is_shown_and_not_expected(self):
        beside_another, alone = self.capture_scene("unrepeatable")["launches"]
        for launch in beside_another, alone:
            self.assertIn(launch["replay"], ["varies", "differs"])
            self.assertRegex(launch["notes"][0], "^address .* shown and not expected")
            self.assertIn(launch["notes"][0], self.experiment_of(launch)["description"])
        # The runner's allocator decides whether the address varies, or is the same wrong one in every replay.
        varies = beside_another["replay"] == "varies"
        report = self.run_as("passed" if varies else "unverified", self.out / beside_another["experiment"])
        self.assertEqual([(each["name"], each["compared"]) for each in report["results"]], [("steady", 64 * varies), ("address", 0)])
        # The input still matches, and that must not make it pass.
        self.run_as("unverified", self.out / alone["experiment"])

    def test_a_buffer_that_the_launch_could_have_changed_must_stay_as_it_was(self):
        self.capture_scene("error-flag")
        source = self.out / "0-k/kernel.cl"
        source.write_text(source.read_text().replace("< 0", "> 0"))
        self.run_as("mismatch", source.with_name("experiment.json"))

    def test_a_whole_capture_runs_on_every_device(self):
        self.capture_scene("tasks")
        files = sorted(map(str, self.out.glob("*/experiment.json")))
        runs = self.report("passed", "run", *files, "--all-devices", env=TWO_DEVICES)["runs"]
        self.assertEqual([run["file"] for run in runs], [files[0]] * 2 + [files[1]] * 2)
        self.assertEqual(len({run["device"] for run in runs}), 2)

    def test_sanitize_finds_a_fault_that_the_application_survived(self):
        self.assert_replays(self.capture_scene("read-past-the-end"), 1)
        report = self.run_as("kernel_fault", self.out / "0-k/experiment.json", "--sanitize")
        self.assertEqual([(each["code"], each["file"], each["line"]) for each in report["diagnostics"] if each["severity"] == "error"],
                         [("invalid_access", "kernel.cl", 3)])


class RealApplications(CaptureTest):
    def test_pyopencl(self):
        script = self.write("sums.py", """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
a = pyopencl.array.to_device(queue, numpy.arange(1000, dtype=numpy.float32))
print(pyopencl.array.sum(2.5 * a).get())
""")
        listing = self.capture(sys.executable, script)
        self.assertEqual(self.done.stdout, "1248750.0\n")
        self.assertGreaterEqual(len(listing["launches"]), 2)
        self.assert_replays(listing, len(listing["launches"]))

    def test_boost_compute(self):
        application = Path(APPLICATION).with_name("boost_application")
        if not application.exists():
            self.skipTest("Boost's headers are not installed")
        listing = self.capture(application)
        self.assertEqual(self.done.stdout, "5050\n")
        kernels = {launch["kernel"] for launch in listing["launches"]}
        self.assertGreaterEqual(len(kernels), 2)
        self.assert_replays(listing, len(kernels))

    def test_clpeak(self):
        listing = self.capture("clpeak", "-p", 0, "-d", 0, "--kernel-latency")
        self.assertIn("Kernel launch latency", self.done.stdout)
        self.assertGreater(len(listing["launches"]), 1000)
        self.assertEqual({launch["state"] for launch in listing["launches"]}, {"finished"})
        self.assert_replays(listing, 1)
