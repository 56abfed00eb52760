"""Samples, rates, ceilings and the compiled code."""
import pyopencl
from support import TWO_DEVICES, ClwbTest, buffer, clwb, launch

COPY = "kernel void k(global const int *a, global int *c) { c[I] = a[I]; }"
BUFFERS = [buffer("a", fill="i"), buffer("c", expect="i")]


class TimingTest(ClwbTest):
    def test_samples_follow_a_warm_up(self):
        kernel = self.report("passed", "run", self.experiment(COPY, BUFFERS))["kernels"][0]
        self.assertGreaterEqual(min(kernel["warm_ups"], kernel["samples"]), 1)
        self.assertLessEqual(kernel["min_ns"], min(kernel["median_ns"], *kernel["series_ns"]))
        self.assertGreater(kernel["total_ns"], sum(kernel["series_ns"]))

    def test_an_estimated_rate_says_so(self):
        path = self.experiment(COPY, BUFFERS)
        self.assertRegex(clwb("run", path, "--samples", 3).stdout, r"B/s \(estimated\)")
        self.assertEqual(self.run_as("passed", path)["kernels"][0]["bytes"], 512)
        given = clwb("run", self.experiment(COPY, BUFFERS, [launch(bytes=100, flops=64)]), "--samples", 3).stdout
        self.assertNotIn("estimated", given)
        self.assertIn("FLOP/s", given)

    def test_a_crash_while_timing_takes_the_pass_back(self):
        # A WRITE_ONLY buffer is not restored between passes, so the second finds the first's value.
        path = self.experiment("kernel void k(global int *c) { c[c[I] == 1 ? I * 100000000000L : I] = 1; }",
                               [buffer("c", flags=["WRITE_ONLY"], expect=1)])
        report = self.run_as("crashed", path, "--samples", 3)
        self.said(report, "crashed", "for timing")
        self.assertEqual(report["results"][0]["compared"], 64)

    def test_ceilings_are_measured_once_and_then_shown(self):
        env = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        path = self.experiment(COPY, BUFFERS)
        self.assertIsNone(self.run_as("passed", path, env=env)["ceilings"])
        ceilings = self.report("built", "ceilings", env=env)["ceilings"]
        self.assertGreater(min(ceilings.values()), 0)
        report = self.run_as("passed", path, "--cold", "--samples", 2, env=env)
        self.assertEqual((report["ceilings"], report["cold_cache"], report["kernels"][0]["samples"]), (ceilings, True, 2))
        self.assertRegex(clwb("run", path, env=env).stdout, "ceiling|launch overhead")
        kept, = (self.folder / "cache/clworkbench/ceilings").iterdir()
        kept.write_bytes(kept.read_bytes()[:-2])
        self.assertIsNone(self.run_as("passed", path, env=env)["ceilings"])

    def test_all_devices_make_one_table(self):
        runs = self.report("passed", "run", self.experiment(COPY, BUFFERS), "--all-devices", env=TWO_DEVICES)["runs"]
        self.assertEqual([run["device_indices"] for run in runs], [[0], [1]])

    def test_code_tells_of_each_kernel(self):
        path = self.write("k.cl", "kernel void k(global int *c) { local volatile int t[256]; t[c[0]] = 1; c[1] = t[c[2]]; }")
        code = self.report("built", "code", path)["code"]
        device = pyopencl.get_platforms()[0].get_devices()[0]
        kernel = pyopencl.Program(pyopencl.Context([device]), path.read_text()).build().k
        # PoCL 3.1 counts the array, and PoCL 6 does not.
        size = {1024: "1 KiB", 0: "0 B"}[kernel.get_work_group_info(pyopencl.kernel_work_group_info.LOCAL_MEM_SIZE, device)]
        self.assertRegex(code["resources"][0], f"^k: {size} of local memory")
        self.assertIn("not text", clwb("code", path).stdout)
