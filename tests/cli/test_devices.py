"""The device listing against clinfo's, drivers that misbehave, and a run's live objects."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import ROOT, TWO_DEVICES, ClwbTest, buffer, clwb, launch, other_drivers

FAKES = Path(os.environ.get("CLWB_FAKE_DRIVERS", ROOT / "build/tests/drivers"))
VECTOR_ADD = ROOT / "kernels/vector_add.json"
CHANGING = {"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", "CL_DEVICE_MAX_CLOCK_FREQUENCY"}


def packed(version):
    major, minor, patch = map(int, version.split("."))
    return major << 22 | minor << 12 | patch


def agrees(key, ours, theirs):
    """Whether our typed value is what `clinfo --raw` prints."""
    if theirs.startswith("<"):
        return ours is None
    match ours:
        case bool():
            return theirs == ("CL_TRUE" if ours else "CL_FALSE")
        case int():
            return key in CHANGING or int(theirs, 0) == ours
        case [dict(), *_]:
            return theirs == " ".join(f"{entry['name']}:{packed(entry['version']):#x}" for entry in ours)
        case [int(), *_]:
            return [int(word) for word in theirs.split()] == ours
        case list() if key == "CL_DEVICE_DOUBLE_FP_CONFIG":  # clinfo hides a bit that the standard has only for float
            return set(theirs.split(" | ")) - {""} == set(ours) - {"CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"}
        case list() if key.endswith("FP_ATOMIC_CAPABILITIES_EXT"):  # clinfo garbles the bits for local memory
            return set(re.findall(r"GLOBAL_FP_ATOMIC_\w+?_EXT", theirs)) == {name.removeprefix("CL_DEVICE_") for name in ours if "GLOBAL" in name}
        case list():
            return set(theirs.replace("|", " ").split()) - {"CL_NONE"} == set(ours)
        case str() if "NUMERIC_VERSION" in key:
            return int(theirs, 0) == packed(ours)
        case str() if key.endswith("LUID_KHR"):  # outside Windows, drivers leave it uninitialised
            return len(ours) == 16
        case str() if key.endswith("PCI_BUS_INFO_KHR"):
            return theirs.endswith(ours)
    return theirs == ours


def listing(env):
    done = clwb("devices", "--json", env=env)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)


def fake(name):
    return {"OCL_ICD_VENDORS": f"{FAKES / name}/", "CLWB_DRIVER_SECONDS": "3"}


class DevicesTest(ClwbTest):
    def test_we_have_every_key_and_value_of_clinfo(self):
        if not shutil.which("clinfo"):
            self.skipTest("clinfo is not installed")
        for name, env in {"pocl": {}, **other_drivers()}.items():
            with self.subTest(name):
                if env is None:
                    self.skipTest(f"{name} is not installed")
                printed = subprocess.run(["clinfo", "--raw"], env=os.environ | env, capture_output=True, text=True, check=True).stdout
                theirs = re.findall(r"^\[\S+/\d+\] +(CL_(?:DEVICE|DRIVER)_\w+) *(.*?) *$", printed, re.MULTILINE)
                infos = [device["info"] for platform in listing(env)["platforms"] for device in platform["devices"]]
                self.assertGreater(len(theirs), 60)
                for key, value in theirs:
                    if key == "CL_DEVICE_NAME":
                        info = next(info for info in infos if info[key] == value)
                    with self.subTest(key):
                        self.assertIn(key, list(info))
                        self.assertTrue(agrees(key, info[key], value), (key, info[key], value))

    def test_text_and_markdown_come_from_the_same_rows(self):
        self.assertRegex(clwb("devices").stdout, r"Sub-buffer alignment +128 bytes")
        self.assertRegex(clwb("devices", "--all").stdout, r"RGBA +SNORM_INT8, ")
        self.assertIn("| Sub-buffer alignment | 128 bytes (1,024 bits) | CL_DEVICE_MEM_BASE_ADDR_ALIGN |", clwb("devices", "--markdown").stdout)

    def test_a_driver_that_crashes_or_hangs_is_named_and_left_out(self):
        for name, what in [("crash_on_load", "crashed"), ("crash_on_query", "crashed"), ("hang", "hung")]:
            with self.subTest(name):
                found = listing(fake(name))
                self.assertEqual([platform["name"] for platform in found["platforms"]], ["Portable Computing Language"])
                self.said(found, "driver_left_out", f"libfake_{name}.so", "fake.icd", what)
                self.run_as("passed", VECTOR_ADD, env=fake(name))

    def test_odd_answers_spoil_only_their_own_rows(self):
        device = next(p for p in listing(fake("odd_strings"))["platforms"] if p["name"] == "Fake")["devices"][0]
        self.assertEqual(device["name"], '<b>caf\ufffd "\\\x01|\ufffd')
        self.assertEqual([device["info"][f"CL_DEVICE_{key}"] for key in ("VENDOR", "MAX_COMPUTE_UNITS", "TYPE")], ["no terminator", 7, None])
        self.assertEqual(device["errors"]["CL_DEVICE_TYPE"], "CL_INVALID_VALUE")
        self.assertNotIn("CL_DEVICE_SVM_CAPABILITIES", device["info"])

    def test_each_icd_file_that_gives_nothing_is_explained(self):
        for name, text in [("gone", "libgone.so"), ("empty", ""), ("other", "libm.so.6\r\n")]:
            self.write(f"vendors/{name}.icd", text)
        problems = [driver["problem"] for driver in listing({"OCL_ICD_VENDORS": str(self.folder / "vendors")})["drivers"]]
        for problem, part in zip(problems, ["names no library", "libgone.so: cannot open", "no OpenCL driver"], strict=True):
            self.assertIn(part, problem)
        self.assertIn("POCL_DEVICES", listing({"POCL_DEVICES": "none"})["drivers"][0]["problem"])

    def test_objects_are_what_the_driver_says(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }",
                               [buffer("whole", count=2048, flags=["ALLOC_HOST_PTR"]), {"name": "c", "parent": "whole", "first_element": 128, "count": 64, "expect": 1}],
                               [launch(queue=1)], queues=[{"out_of_order": True}, {"device": "other", "profiling": False}], context_type="cpu")
        report = self.run_as("passed", path, env=TWO_DEVICES)
        objects = report["objects"]
        self.assertEqual(objects["context"]["info"]["CL_CONTEXT_NUM_DEVICES"], 2)
        self.assertEqual([queue["info"]["CL_QUEUE_PROPERTIES"] for queue in objects["queues"]], [["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE"], []])
        self.assertTrue(objects["queues"][1]["info"]["CL_QUEUE_DEVICE"].endswith("#2"))
        whole, part = objects["buffers"]
        self.assertEqual(whole["info"]["CL_MEM_SIZE"] - whole["guard_bytes"], 8192)
        self.assertEqual([part["info"][key] for key in ("CL_MEM_ASSOCIATED_MEMOBJECT", "CL_MEM_OFFSET")], ["whole", 512])
        self.assertEqual(objects["kernels"][0]["arguments"], ["global int* c"])
        self.assertEqual(next(c["clock"] for c in report["commands"] if c["kind"] == "launch"), "wall")

    def test_queues_on_two_platforms_are_refused(self):
        path = self.experiment("kernel void k() {}", [], queues=[{"device": "cpu"}, {"device": "fake"}])
        self.said(self.run_as("invalid", path, env=fake("odd_strings")), "invalid_experiment", "one context covers one platform")

    def test_a_missing_queue_property_falls_back_with_a_warning(self):
        env = other_drivers()["rusticl"] or self.skipTest("rusticl is not installed")
        info = listing(env)["platforms"][0]["devices"][0]["info"]
        if "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE" in info["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"]:
            self.skipTest("this rusticl has out-of-order queues, which Debian 12's lacks")
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c", expect=1)], queues=[{"out_of_order": True}])
        self.said(self.run_as("passed", path, env=env), "device_fallback", "runs in order")
