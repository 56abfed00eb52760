"""What other drivers and loaders do, and PoCL does not. A layer over PoCL, tests/drivers/quirks_layer.cpp, imitates them."""
import json
import re
import secrets
import shutil
import subprocess
from pathlib import Path

from support import CLWB, TWO_DEVICES, ClwbTest, buffer, clwb, launch
from test_devices import FAKES, fake, listing

ONES = "kernel void k(global int *c) { c[I] = 1; }"


def quirk(name, **more):
    return {"OPENCL_LAYERS": str(FAKES / "libquirks_layer.so"), "CLWB_QUIRK": name, **more}


def failing_build(code, log):
    return quirk("failing_build", CLWB_QUIRK_CODE=str(code), CLWB_QUIRK_LOG=log)


class DriverQuirksTest(ClwbTest):
    def ones(self, steps=None, **keys):
        return self.experiment(ONES, [buffer("c", expect=1)], steps, **keys)

    def test_a_build_keeps_its_log_whatever_the_code(self):
        for code, log in [(-9999, "ptxas error   : Entry function 'k' uses too much shared data"), (-5, "the kernel needs too many registers")]:
            with self.subTest(code):
                report = self.run_as("build_failed", self.ones(), env=failing_build(code, log))
                self.assertEqual(report["build"]["log"].strip(), log)
                self.said(report, "compiler_message", log)
                self.said(report, "opencl_error", f"({code})")
                self.said(self.run_as("driver_error", self.ones(), env=failing_build(code, " \n")), "opencl_error", f"({code})", "compiler gave up")

    def test_amds_older_log_is_placed_in_the_users_file(self):
        report = self.run_as("build_failed", self.ones(), env=failing_build(-11, '"/tmp/OCL7.cl", line 2: error: expected a ";"\n'))
        error = self.said(report, "compiler_message", 'expected a ";"')
        self.assertEqual((Path(error["file"]).name, error["line"]), ("k.cl", 2))

    def test_non_uniform_groups_run_where_they_are_legal(self):
        for name, options, local in [("non_uniform", "-cl-std=CL3.0", 24), ("non_uniform", "-cl-std=CL3.0", 100), ("opencl_2_0", "-cl-std=CL3.0", 24)]:
            with self.subTest(name, local=local):
                self.run_as("passed", self.ones([launch(local=[local])], options=options), env=quirk(name))

    def test_a_refused_non_uniform_launch_says_what_would_make_it_legal(self):
        for env, options, need in [(quirk("non_uniform"), "", "build options with -cl-std=CL3.0"),
                                   (quirk("opencl_2_0"), "-cl-std=CL1.2", "build options with -cl-std=CL2.0"),
                                   (quirk("non_uniform"), "-cl-std=CL3.0 -cl-uniform-work-group-size", "build options without -cl-uniform-work-group-size"),
                                   ({}, "-cl-std=CL3.0", "a device with non-uniform work-groups")]:
            with self.subTest(need):
                report = self.run_as("invalid", self.ones([launch(local=[24])], options=options), env=env)
                self.said(report, "bad_work_size", "use a local size of 16", need)

    def test_an_upload_by_map_carries_an_edit_of_the_borrowed_array(self):
        for name, env in [("whole", quirk("cached_host_arrays")), ("part", quirk("cached_host_arrays")), ("part", {})]:
            with self.subTest(name, cached=bool(env)):
                buffers = [buffer("whole", count=128, fill=1, flags=["USE_HOST_PTR"], upload="map"),
                           {"name": "part", "parent": "whole", "first_element": 64, "count": 64}, buffer("c", expect=7)]
                steps = [{"host_edit": name, "value": 7}, {"upload": name, "via": "map"}, launch(args={"a": name})]
                path = self.experiment("kernel void k(global const int *a, global int *c) { c[I] = a[I]; }", buffers, steps)
                self.run_as("passed", path, "--samples", 2, env=env)

    def test_two_platforms_of_one_name_share_no_context(self):
        env = quirk("twin_platforms", **TWO_DEVICES)
        report = self.run_as("passed", self.ones([launch(queue=1)], queues=[{}, {"device": "other"}]), env=env)
        self.said(report, "device_fallback", "has no other device")
        report = self.run_as("invalid", self.ones(queues=[{}, {"device": "cpu #2"}]), env=env)
        self.said(report, "invalid_experiment", "another platform of that name")
        self.assertEqual(self.run_as("passed", self.ones(), "--device", "cpu #2", "--samples", 0, env=env)["devices"][0]["platform_ordinal"], 1)

    def test_a_device_that_cannot_be_used_is_passed_over_and_explained(self):
        for name, cause in [("unavailable", "not available"), ("no_compiler", "has no compiler"), ("opencl_1_1", "OpenCL 1.1, and clworkbench needs 1.2")]:
            with self.subTest(name):
                env = quirk(name, **TWO_DEVICES)
                report = self.run_as("passed", self.ones(queues=[{}, {"device": "other"}]), env=env)
                self.assertEqual([device.get("problem") for device in report["devices"]], [None])
                self.said(self.run_as("invalid", self.ones(), "--device", "cpu #1", env=env), "no_device", cause)
                self.said(self.run_as("invalid", self.ones(context_type="cpu"), env=quirk(name)), "no_device", cause)
                self.assertIn(cause, clwb("devices", env=env).stdout)

    def test_types_are_resolved_without_long(self):
        source = "typedef float real;\ntypedef struct { int n; float3 v; } item;\nkernel void k(global real *c, real x, global item *s) { c[I] = x; }"
        path = self.experiment(source, [buffer("c", "float", expect=2)], [launch(args={"x": 2, "s": None})])
        struct = self.run_as("passed", path, env=quirk("no_long"))["build"]["structs"][0]
        self.assertEqual([field["type"] for field in struct["fields"]], ["int", "float3"])
        self.run_as("build_failed", self.experiment("kernel void k(global long *c) {}", []), env=quirk("no_long"))

    def test_a_read_write_image_needs_both_kinds_of_access(self):
        source = "kernel void k(read_write image2d_t m) { int2 at = (int2)(I, 0); write_imagef(m, at, read_imagef(m, at) + 1); }"
        for flag, lacking in [("WRITE_ONLY", "read"), ("READ_ONLY", "write"), ("READ_WRITE", None)]:
            with self.subTest(flag):
                image = {"name": "m", "image": {"width": 64, "height": 1}, "flags": [flag], "fill": 1, "expect": 2}
                report = self.run_as("invalid" if lacking else "passed", self.experiment(source, [image], options="-cl-std=CL3.0"))
                if lacking:
                    self.assertEqual(self.said(report, "argument_mismatch", f"may {lacking}", flag)["pointer"], "/steps/0/args/m")

    def test_a_struct_over_the_limit_is_called_too_large(self):
        source = "typedef struct { float v[300000]; } big;\nkernel void k(global big *c) { c->v[I] = 1; }"
        report = self.run_as("invalid", self.experiment(source, [{"name": "c", "struct": "big", "count": 1}]))
        self.said(report, "too_large", "big has 1,200,000 bytes", "at most 1,048,576 bytes")
        self.run_as("passed", self.experiment(source, [buffer("c", "float", 300000, fill=0, expect="i < 64")]))

    def test_a_driver_whose_entry_point_is_only_a_symbol_is_listed(self):
        self.assertIn("Fake", [platform["name"] for platform in listing(fake("symbol_only"))["platforms"]])

    def loader_with_vendors_folder(self, folder):
        """The environment for a copy of the ICD loader that has another folder compiled in, as conda's has."""
        usual = b"/etc/OpenCL/vendors"
        linked = subprocess.run(["ldd", CLWB], capture_output=True, text=True, check=True).stdout
        loader = Path(re.search(r"libOpenCL\.so\.1 => (\S+)", linked)[1]).read_bytes()
        self.assertEqual(len(folder), len(usual))
        if usual not in loader:
            self.skipTest("this ICD loader has another vendors folder already")
        self.write("lib/libOpenCL.so.1", loader.replace(usual, folder.encode()))
        return {"LD_LIBRARY_PATH": str(self.folder / "lib"), "OCL_ICD_VENDORS": "", "OPENCL_VENDOR_PATH": ""}

    def test_drivers_in_the_loaders_own_folder_are_listed_and_blamed(self):
        prefix = Path("/tmp") / secrets.token_hex(3)  # short, since it must fit into the loader's string
        prefix.mkdir()
        self.addCleanup(shutil.rmtree, prefix)
        (prefix / "vendors").mkdir()
        for name in ("odd_strings", "crash_on_load"):
            shutil.copy(FAKES / name / "fake.icd", prefix / f"vendors/{name}.icd")
        found = listing(self.loader_with_vendors_folder(f"{prefix}/vendors"))
        self.assertIn("Fake", [platform["name"] for platform in found["platforms"]])
        self.said(found, "driver_left_out", f"{prefix}/vendors/crash_on_load.icd")

    def test_a_loader_whose_folder_cannot_be_found_out_searches_by_itself(self):
        self.write("icds/fake.icd", (FAKES / "odd_strings/fake.icd").read_text())
        done = clwb("devices", "--json", env=self.loader_with_vendors_folder("/proc/self/cwd/icds"), cwd=self.folder)
        self.assertIn("Fake", [platform["name"] for platform in json.loads(done.stdout)["platforms"]])
