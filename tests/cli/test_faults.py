"""Finding a kernel's bug, and outliving it."""
import os
import signal
import stat
import subprocess
import time
from pathlib import Path

from support import CLWB, ROOT, ClwbTest, buffer, clwb, launch

BUGS = ROOT / "kernels/bugs"


def children_of(process):
    return [int(word) for task in Path(f"/proc/{process.pid}/task").iterdir() for word in (task / "children").read_text().split()]


def state_of(pid):
    """The fields of /proc/PID/stat from the state on; a process that is gone counts as a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z"]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class FaultsTest(ClwbTest):
    def sanitize(self, status, source, buffers, steps=None):
        return self.run_as(status, self.experiment(source, buffers, steps), "--sanitize=oclgrind")

    def test_an_invalid_access_names_the_buffer_the_element_and_the_item(self):
        report = self.run_as("kernel_fault", BUGS / "no_bounds_check.json", "--sanitize=oclgrind")
        found = self.said(report, "invalid_access", "work-item 1000 writes out of bounds, at element 1000 of the 1,000 in c", "24 like this")
        self.assertEqual((found["file"], found["line"]), ("no_bounds_check.cl", 4))
        self.said(self.sanitize("kernel_fault", "kernel void k(global int *a, global short *c) { c[I - 1] = 1; }", [buffer("a"), buffer("c", "short")]),
                  "invalid_access", "work-item 0 writes", "element -1 of the 64 in c")
        self.said(self.run_as("kernel_fault", BUGS / "packed_float3.json", "--sanitize=oclgrind"), "invalid_access", "work-item 48 reads", "in points")

    def test_a_race_has_both_lines_and_a_thousand_fold_into_one(self):
        report = self.run_as("kernel_fault", BUGS / "missing_barrier.json", "--sanitize=oclgrind")
        self.assertCountEqual([entry["line"] for entry in report["diagnostics"]], [5, 6])
        self.said(report, "data_race", "at line 5", "at line 6", "of the 256 in tile", "like this")

    def test_groups_are_of_a_realistic_size(self):
        source = "kernel void k(global int *c) { local volatile int seen; seen = get_local_id(0); c[I] = seen; }"
        self.said(self.sanitize("kernel_fault", source, [buffer("c")]), "data_race", "both write it")

    def test_a_launch_that_no_group_divides_is_not_called_clean(self):
        source = "kernel void k(global int *c) { local volatile int seen; seen = get_local_id(0); c[I] = seen; }"
        self.said(self.sanitize("kernel_fault", source, [buffer("c", count=1031)], [launch(size=1031)]), "data_race")
        self.said(self.sanitize("unverified", source, [buffer("c", count=4099)], [launch(size=4099)]), "bad_work_size", "went unchecked")

    def test_what_the_simulator_overlooks_does_not_pass(self):
        self.said(self.run_as("kernel_fault", BUGS / "unordered_read.json", "--sanitize=oclgrind"), "unordered_steps")
        self.said(self.run_as("invalid", BUGS / "misaligned_region.json", "--sanitize=oclgrind"), "misaligned_sub_buffer")

    def test_divergence_is_placed_in_its_header(self):
        self.write("wait.h", "\nvoid wait(void) {\n if (get_local_id(0) < 2)\n  barrier(CLK_LOCAL_MEM_FENCE);\n}")
        found = self.said(self.sanitize("kernel_fault", '#include "wait.h"\nkernel void k() { wait(); }', []), "barrier_divergence", "only 2 out of 64")
        self.assertEqual((found["file"], found["line"]), ("wait.h", 4))

    def test_a_clean_result_claims_no_more_than_it_saw(self):
        self.need_oclgrind()
        self.assertIn("Passed: Oclgrind: no faults found · 2,048 of", clwb("run", ROOT / "kernels/vector_add.json", "--sanitize=oclgrind").stdout)

    def test_too_large_for_the_simulator_offers_smaller_params(self):
        report = self.run_as("invalid", ROOT / "kernels/vector_add.json", "--sanitize=oclgrind", "--set", "N=1<<26")
        self.assertIsNone(report["build"])
        self.said(report, "too_large", "set N=1048576")

    def test_without_oclgrind_it_says_how_to_get_it(self):
        self.said(self.run_as("invalid", ROOT / "kernels/vector_add.json", "--sanitize=oclgrind", env={"CLWB_OCLGRIND": "/nonexistent"}), "no_sanitizer", "apt install oclgrind")

    def test_limits_are_refused_before_the_launch_with_valid_values(self):
        constant = "kernel void k(constant int *a) {}"
        self.said(self.run_as("invalid", self.experiment(constant, [buffer("a", count=1 << 26, fill=0)])), "too_large", "in constant memory")
        self.said(self.run_as("invalid", self.experiment(constant, [buffer("a")], [launch(size=1 << 20, local=[1 << 20])])), "bad_work_size", "work-items that a group")
        self.said(self.run_as("invalid", self.experiment(constant, [buffer("a")], options="-DA=1 stray")), "invalid_experiment", "'stray' is not a whole build option")
        many = [buffer(f"b{i}", "char", 1 << 29, expect=0, flags=["USE_HOST_PTR"]) for i in range(999)]
        self.said(self.run_as("invalid", self.experiment("kernel void k() {}", many)), "too_large", "make them smaller")

    def test_a_printf_flood_is_capped_and_says_so(self):
        report = self.run_as("unverified", self.experiment('kernel void k() { printf("%099d\\n", 1); }', [], [launch(size=20000)]))
        self.assertLess(len(report["output"]), 1_100_000)
        self.assertIn("[output cut: the first 1 MiB of", report["output"])

    def test_no_runner_outlives_a_killed_parent(self):
        path = self.experiment("kernel void k(global volatile int *x) { while (x[0]) {} }", [buffer("x", fill=1)])
        with subprocess.Popen([CLWB, "run", path], stdout=subprocess.DEVNULL) as process:
            try:
                self.assertTrue(eventually(lambda: children_of(process)))
                runner = children_of(process)[0]
                self.assertTrue(eventually(lambda: int(state_of(runner)[11]) > 3 * os.sysconf("SC_CLK_TCK")))
            finally:
                process.send_signal(signal.SIGKILL)
        self.assertTrue(eventually(lambda: state_of(runner)[0] == "Z"))

    def test_names_reach_no_shell_and_the_cache_is_private(self):
        name = "$(touch pwned);`touch pwned` \"x'.c"
        self.write(name, "void reference(int *c) { for (int i = 0; i < 64; ++i) c[i] = 1; }")
        path = self.experiment("kernel void k(global int *c) { c[I] = 1; }", [buffer("c")], reference=name)
        self.report("passed", "run", path, cwd=self.folder, env={"XDG_CACHE_HOME": str(self.folder / "cache")})
        self.assertFalse((self.folder / "pwned").exists())
        self.assertEqual(stat.S_IMODE((self.folder / "cache/clworkbench").stat().st_mode), 0o700)

    def test_a_crash_offers_sanitize_and_blames_private_memory_only_if_it_can_overflow_the_stack(self):
        source = """typedef struct { REAL cells[SIDE][SIDE]; } Tile;
            void crash(global int *c) { Tile tile; tile.cells[c[1]][c[2]] = 1; c[1L << 44] = tile.cells[c[3]][c[4]]; }
            kernel void k(global int *c) { local float shared[8192]; crash(c); }
            kernel void other(void) { float unused[1 << 24]; }"""
        for side, group, is_blamed in [(8, 1024, False), (256, 1, False), (256, 1024, True)]:
            with self.subTest(side=side, group=group):
                path = self.experiment(source, [buffer("c", fill=0)], [launch(size=1024, local=[group])], defines={"SIDE": side, "REAL": "float"})
                message = self.said(self.run_as("crashed", path), "crashed", "Sanitize (F6, or --sanitize)")["message"]
                self.assertEqual("private" in message, is_blamed, message)
                self.assertEqual("256 KiB of private memory for each work-item, and 1,024 work-items" in message, is_blamed, message)

    def test_the_runner_inherits_no_descriptor(self):
        path = self.experiment("kernel void k(global volatile int *x) { while (x[0]) {} }", [buffer("x", fill=1)])
        with open(self.write("inherited", ""), "rb") as file:
            with subprocess.Popen([CLWB, "run", path], stdout=subprocess.DEVNULL, pass_fds=[file.fileno()]) as process:
                try:
                    self.assertTrue(eventually(lambda: children_of(process)))
                    runner = children_of(process)[0]
                    self.assertTrue(eventually(lambda: b"serve" in Path(f"/proc/{runner}/cmdline").read_bytes()))
                    self.assertEqual(os.path.realpath(f"/proc/{process.pid}/fd/{file.fileno()}"), os.path.realpath(file.name))
                    self.assertNotEqual(os.path.realpath(f"/proc/{runner}/fd/{file.fileno()}"), os.path.realpath(file.name))
                finally:
                    process.kill()
