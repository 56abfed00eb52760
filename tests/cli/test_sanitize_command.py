"""How `clwb run --sanitize` gets its instrumented kernels: Clang, the device's macros, the cache and the fallback."""
import shutil

from support import ROOT, TWO_DEVICES, ClwbTest, buffer, clwb, launch

ADD = ROOT / "kernels/vector_add.json"
OVERRUN = "kernel void k(global int *c) { c[I + 1] = 1; }"
NEITHER = {"CLWB_CLANG": "/nonexistent", "CLWB_OCLGRIND": "/nonexistent"}


class SanitizeCommandTest(ClwbTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"

    def sanitize(self, status, path, *arguments, env=None):
        """With a cache of instrumented kernels that starts empty."""
        return self.run_as(status, path, "--sanitize", *arguments, env={"XDG_CACHE_HOME": str(self.cache)} | (env or {}))

    def test_the_flag_takes_a_value_only_after_an_equals_sign(self):
        report = self.report("passed", "run", "--sanitize", ADD, "--device", "cpu")
        self.assertEqual((report["coverage"]["method"], report["kernels"]), ("instrumented", []))
        self.said(self.run_as("invalid", ADD, "--sanitize=valgrind"), "usage", "--sanitize=oclgrind")
        self.said(self.run_as("invalid", ADD, "--sanitize=oclgrind", "--all-devices", env=NEITHER), "usage", "does not go with")

    def test_tables_of_files_and_devices_say_what_was_covered(self):
        done = clwb("run", "--sanitize", ADD, self.experiment(OVERRUN, [buffer("c")]))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"Passed .*no faults found in 2,048 work-items")
        self.assertRegex(done.stdout, r"Kernel fault +.*work-item 63 writes")
        runs = self.run_as("passed", ADD, "--sanitize", "--all-devices", env=TWO_DEVICES)["runs"]
        self.assertEqual([(run["device_indices"], run["coverage"]["items_checked"]) for run in runs], [([0], 2048), ([1], 2048)])

    def test_unchecked_places_are_listed(self):
        path = self.experiment("kernel void k(global int *c) {\n local int t[64];\n"
                               " event_t e = async_work_group_copy(t, c, 64, 0);\n wait_group_events(1, &e);\n}",
                               [buffer("c", fill=1)], [launch(local=[64])])
        self.assertRegex(clwb("run", path, "--sanitize").stdout, r"(?s)k\.cl:4: note: not checked: races with .*places? not checked")

    def test_a_kernel_that_does_not_build_gets_the_drivers_error(self):
        report = self.sanitize("build_failed", self.experiment("kernel void k() { oops; }", []), env=NEITHER)
        self.assertEqual(self.said(report, "compiler_message", "undeclared identifier 'oops'")["line"], 2)

    def test_a_kernel_that_only_the_driver_reads_gets_the_reason(self):
        path = self.experiment("kernel void k(global int *c) {\n c[I] = POCL_DEVICE_ADDRESS_BITS; }", [buffer("c")])
        found = self.said(self.sanitize("invalid", path), "no_sanitizer", "Clang cannot read", "POCL_DEVICE_ADDRESS_BITS")
        self.assertEqual((found["file"], found["line"]), ("k.cl", 3))

    def test_conditions_choose_the_code_that_a_plain_run_has(self):
        conditions = ["defined(__SPIR__)", "POCL_DEVICE_ADDRESS_BITS == 64", "INT_MIN < 0", "defined cl_khr_fp64",
                      "defined(cl_khr_mipmap_image)", "defined(__FAST_RELAXED_MATH__)", "__OPENCL_C_VERSION__ == CL_VERSION_1_2",
                      "defined(M_PI_F)"]
        terms = "".join(f"#if {condition}\n + {1 << bit}\n#endif\n" for bit, condition in enumerate(conditions))
        path = self.experiment(f"kernel void k(global int *c) {{ c[I] = 1000 * __LINE__\n{terms}; }}", [buffer("c")],
                               options="-cl-std=CL1.2 -cl-fast-relaxed-math", defines={"UNUSED": "(a + b)"})
        self.assertEqual(self.sanitize("unverified", path)["results"][0]["head"], self.run_as("unverified", path)["results"][0]["head"])

    def test_a_copied_cache_serves_a_machine_without_clang(self):
        source = '#include "set.h"\n#ifdef cl_khr_fp64\nkernel void k(global int *c) { set(c); }\n#endif'
        for folder in ("here", "there"):
            self.write(f"{folder}/set.h", "\nvoid set(global int *c) { c[get_global_id(0) + OFFSET] = 1; }")
        path = self.experiment(source, [buffer("c")], include_dirs=["here"], defines={"OFFSET": 1})
        self.sanitize("kernel_fault", path)
        shutil.copytree(self.cache / "clworkbench/instrumented", self.folder / "copy/clworkbench/instrumented")
        self.cache = self.folder / "copy"
        path = self.experiment(source, [buffer("c")], include_dirs=["there"], defines={"OFFSET": 1})
        found = self.said(self.sanitize("kernel_fault", path, env=NEITHER), "invalid_access")
        self.assertEqual((found["file"], found["line"]), ("there/set.h", 2))
        self.said(self.sanitize("invalid", path, "--set", "OFFSET=0", env=NEITHER), "no_sanitizer", "apt install clang-19")

    def test_a_truncated_cache_entry_is_made_again(self):
        path = self.experiment(OVERRUN, [buffer("c")])
        self.sanitize("kernel_fault", path)
        [entry] = (self.cache / "clworkbench/instrumented").iterdir()
        whole = entry.read_bytes()
        entry.write_bytes(whole[:len(whole) // 2])
        self.sanitize("kernel_fault", path)
        self.assertEqual(entry.read_bytes(), whole)

    def test_without_clang_oclgrind_stands_in(self):
        self.need_oclgrind()
        report = self.sanitize("kernel_fault", self.experiment(OVERRUN, [buffer("c")]), env={"CLWB_CLANG": "/nonexistent"})
        self.said(report, "device_fallback", "Oclgrind", "apt install clang-19")
        self.assertEqual(report["devices"][0]["platform"], "Oclgrind")

    def test_an_old_clang_is_named(self):
        old = self.write("bin/clang", "#!/bin/sh\necho 'Debian clang version 14.0.6'\n")
        old.chmod(0o755)
        report = self.sanitize("invalid", self.experiment(OVERRUN, [buffer("c")]), env=NEITHER | {"CLWB_CLANG": "", "PATH": str(old.parent)})
        self.said(report, "no_sanitizer", "is version 14", "apt install clang-19", "apt install oclgrind")
