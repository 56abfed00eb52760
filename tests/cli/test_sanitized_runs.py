"""How the runner takes an experiment through Sanitize: its steps, its budget, and what the report says it covered."""
import json

from support import EXIT_CODES, TWO_DEVICES, ClwbTest, buffer, clwb, launch, result

COPY = "kernel void k(global const int *a, global int *c) { c[I] = a[I]; }"
ADD_ONE = "kernel void k(global int *a) { a[I] += 1; }"
SHIFT = "kernel void k(global const int *a, global int *c) { c[I] = a[(I + 1) % get_global_size(0)]; }"


def repeat(times, *steps, **keys):
    return {"repeat": times, "steps": list(steps), **keys}


class SanitizedRuns(ClwbTest):
    def sanitize(self, status, *experiment, env=None, **keys):
        return self.run_as(status, self.experiment(*experiment, **keys), "--sanitize", env=env)

    def test_a_clean_run_is_compared_and_not_timed(self):
        buffers = [buffer("a", fill="i"), buffer("c", expect="i")]
        report = self.sanitize("passed", COPY, buffers, [launch(local=[16])])
        coverage = report["coverage"]
        self.assertGreater(coverage.pop("time_with_checks_ns"), 0)
        self.assertEqual(coverage, {"method": "instrumented", "complete": True, "items_checked": 64, "launches": 1,
                                    "launches_traced": 1, "groups": 4, "groups_traced": 4, "cut_traces": 0, "unchecked": []})
        self.assertEqual(report["kernels"], [])
        command = next(each for each in report["commands"] if each["kind"] == "launch")
        self.assertEqual((command["start_ns"], command["end_ns"], command["call_end_ns"] - command["call_start_ns"]), (None, None, 0))
        buffers[1]["expect"] = "i + 1"
        self.sanitize("mismatch", COPY, buffers, [launch(local=[16])])

    def test_tracing_leaves_no_mark_on_buffers_or_output(self):
        source = 'kernel void k(global int *a) { a[I] += 1; if (I == 0) printf("once\\n"); }'
        report = self.sanitize("passed", source, [buffer("a", fill=0, expect=3, flags=["HOST_NO_ACCESS"])], [repeat(3, launch())])
        self.assertEqual(report["output"], "once\n" * 3)
        self.assertEqual((report["coverage"]["items_checked"], report["coverage"]["launches_traced"]), (192, 3))

    def test_a_stored_pointer_that_left_its_buffer_is_a_fault(self):
        for offset in ("64", "1L << 36", "-64"):
            source = f"kernel void k(global int *c) {{ struct {{ global int *p; }} w = {{c + I}}; w.p += {offset}; *w.p = 1; }}"
            with self.subTest(offset):
                self.said(self.sanitize("kernel_fault", source, [buffer("c", fill=0)]), "invalid_access", "of the 64 in c")

    def test_a_stored_pointer_to_the_end_of_a_region_may_read_back(self):
        source = ("kernel void k(global const int *a, global const int *b, global int *c) {"
                  " global const int *ends[2] = {a + 64, b + 64}; c[I] = ends[I & 1][-1]; }")
        buffers = [buffer("all", count=128, fill="i"), {"name": "a", "parent": "all", "count": 64},
                   {"name": "b", "parent": "all", "first_element": 64, "count": 64}, buffer("c", expect="i % 2 ? 127 : 63")]
        self.assertTrue(self.sanitize("passed", source, buffers)["coverage"]["complete"])

    def test_regions_on_two_devices(self):
        buffers = [buffer("all", count=256, fill=1, expect=2), {"name": "low", "parent": "all", "count": 128},
                   {"name": "high", "parent": "all", "first_element": 128, "count": 128}]
        steps = [launch(size=128, args={"a": "low"}), launch(size=128, args={"a": "high"}, queue=1)]
        queues = [{}, {"device": "#2"}]
        self.sanitize("passed", ADD_ONE, buffers, steps, queues=queues, env=TWO_DEVICES)
        steps[0]["global"] = [130]
        report = self.sanitize("kernel_fault", ADD_ONE, buffers, steps, queues=queues, env=TWO_DEVICES)
        self.said(report, "invalid_access", "in step 0 (launch k), work-item 128", "element 128 of the 128 in low (passed as a)",
                  "(2 like this)")
        self.assertEqual(result(report, "all")["mismatches"], 0)

    def test_findings_fold_over_the_passes_of_a_loop(self):
        report = self.sanitize("kernel_fault", ADD_ONE, [buffer("a", count=63, fill=0)], [repeat(5, launch())])
        self.assertEqual(len(report["diagnostics"]), 1)
        self.said(report, "invalid_access", "in pass 0 of step", "(5 like this)")

    def test_a_null_argument(self):
        report = self.sanitize("kernel_fault", COPY, [buffer("c")], [launch(args={"a": None})])
        self.said(report, "invalid_access", "reads through a, which is a null pointer")

    def test_an_understated_size_is_told_only_to_the_checks(self):
        report = self.sanitize("kernel_fault", COPY, [buffer("a", fill=1), buffer("c")], env={"CLWB_UNDERSTATE": "a=60"})
        self.said(report, "invalid_access", "work-item 60 reads past the end, at element 60 of the 60 in a", "(4 like this)")

    def test_one_buffer_behind_two_parameters_races(self):
        report = self.sanitize("kernel_fault", SHIFT, [buffer("a", fill="i")], [launch(args={"c": "a"})])
        self.said(report, "data_race", "one reads it while the other writes it")

    def test_steps_that_race_are_an_error(self):
        report = self.sanitize("kernel_fault", ADD_ONE, [buffer("a", fill=0, expect=2)], [launch(), launch(queue=1, after=[])],
                               queues=[{}, {}])
        self.assertEqual(self.said(report, "unordered_steps")["severity"], "error")

    def test_a_trial_with_other_poison_runs_with_checks(self):
        # With the poison that the trials choose, the plain kernel would write far outside the buffer.
        source = "kernel void k(global const long *a, global int *c) { c[I] = 1; if (a[I] != a[I] * 2) c[I + (a[I] == POISON ? 0 : 1L << 44)] = 1; }"
        poison = result(self.run_as("unverified", self.experiment("kernel void k(global long *a) {}", [buffer("a", "long")])), "a")["head"][0]
        report = self.sanitize("passed", source, [buffer("a", "long"), buffer("c", expect=1)], defines={"POISON": f"({poison}L)"})
        self.assertGreater(report["verdict_passes"], 1)

    def test_past_the_budget_both_ends_are_traced(self):
        source = """kernel void k(global int *c, int racing) {
            for (int pass = 0; pass < (I == 0 ? 1000 : 1); ++pass)
                c[I] = pass;
            if (racing && I == get_global_size(0) - 1)
                c[0] = racing;
        }"""
        buffers = [buffer("c", count=1 << 16)]
        path = self.experiment(source, buffers, [launch(size=1 << 16, local=[64], args={"racing": 0})])
        self.assertIn("no faults found in 65,536 work-items; races checked in 65 of 1,024 groups", clwb("run", path, "--sanitize").stdout)
        report = self.sanitize("kernel_fault", source, buffers, [launch(size=1 << 16, local=[64], args={"racing": 1})])
        self.said(report, "data_race", "work-item 65535 at line 6 and work-item 0 at line 4", "different groups")
        self.assertEqual(self.said(report, "data_race", "the other side")["line"], 4)

    def test_a_long_item_in_an_uncounted_group_is_traced_whole(self):
        source = "kernel void k(global int *c) { for (int pass = 0; pass < (I == 300 ? 50 : 1); ++pass) c[I] = 1; }"
        report = self.sanitize("passed", source, [buffer("c", count=1024, expect=1)], [launch(size=1024, local=[16])])
        self.assertTrue(report["coverage"]["complete"])

    def test_an_item_past_its_share_is_counted(self):
        source = "kernel void k(global int *c) { for (int pass = 0; pass < (I == 0 ? 20000 : 1); ++pass) c[I] = 1; }"
        report = self.sanitize("passed", source, [buffer("c", count=256, expect=1)], [launch(size=256, local=[256])])
        self.assertEqual((report["coverage"]["complete"], report["coverage"]["cut_traces"]), (False, 1))

    def test_a_long_loop_is_traced_in_some_passes(self):
        report = self.sanitize("passed", ADD_ONE, [buffer("a", fill=0, expect=1500)], [repeat(1500, launch())])
        self.assertEqual((report["coverage"]["launches"], report["coverage"]["launches_traced"]), (1500, 1024))

    def test_what_a_lock_guards_is_left_unjudged(self):
        release = {"": "mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(lock, 0)",
                   "-cl-std=CL3.0": "atomic_store_explicit((global atomic_int *)lock, 0, memory_order_release, memory_scope_device)"}
        for options, statement in release.items():
            source = "kernel void k(global int *lock, global int *sum) { while (atomic_cmpxchg(lock, 0, 1)); *sum += 1; %s; }"
            report = self.sanitize("passed", source % statement, [buffer("lock", count=1, fill=0), buffer("sum", count=1, fill=0, expect=8)],
                                   [launch(size=8, local=[1])], options=options)
            self.assertIn("fences and atomics", report["coverage"]["unchecked"][0]["reason"])

    def test_local_memory_set_by_an_exchange_or_by_packed_members(self):
        for declaration, setting, value in [("local int n", "atomic_xchg(&n, 7)", "n"),
                                            ("local P n", "{ n.a = 1; n.b = 7; }", "second(n)")]:
            source = """typedef struct __attribute__((packed)) { char a; int b; } P;
                int second(P p) { return p.b; }
                kernel void k(global int *c) { %s; if (I == 0) %s; barrier(CLK_LOCAL_MEM_FENCE); c[I] = %s; }"""
            self.sanitize("passed", source % (declaration, setting, value), [buffer("c", expect=7)], [launch(local=[64])])

    def test_a_kernel_with_no_room_for_its_checks_gets_the_reason(self):
        source = "kernel void k(global int *c, local int *tile) { tile[I] = 1; c[I] = tile[I]; }"
        limit = json.loads(clwb("devices", "--json").stdout)["platforms"][0]["devices"][0]["info"]["CL_DEVICE_LOCAL_MEM_SIZE"]
        steps = [launch(local=[64], args={"tile": {"local_bytes": limit}})]
        with_an_array = source.replace("tile[I] = 1;", "local int own[64]; own[I] = I; barrier(CLK_LOCAL_MEM_FENCE); tile[I] = own[63 - I];")
        if clwb("run", self.experiment(with_an_array, [buffer("c")], steps), "--samples", 0).returncode != EXIT_CODES["invalid"]:
            self.skipTest("this driver does not count a kernel's own local variables")
        report = self.sanitize("invalid", source, [buffer("c")], steps)
        self.said(report, "no_sanitizer", "with its checks, k needs", "local memory")

    def test_checks_that_the_driver_rejects_come_with_its_log(self):
        cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        self.sanitize("unverified", ADD_ONE, [buffer("a", fill=0)], env=cache)
        spoilt = [path for path in (self.folder / "cache").rglob("*") if path.is_file() and b"scratch_bytes" in path.read_bytes()]
        for path in spoilt:
            path.write_bytes(path.read_bytes().replace(b"uint4 *slice;", b"bogus *slice;"))
        report = self.sanitize("invalid", ADD_ONE, [buffer("a", fill=0)], env=cache)
        self.assertIn("bogus", self.said(report, "no_sanitizer", "the driver rejects it with checks")["detail"])

    def test_work_items_have_the_ids_of_their_launch(self):
        source = "kernel void k(global int *c) { if (I == 13 && get_global_id(1) >= 26) c[0] = get_global_id(1); }"
        report = self.sanitize("kernel_fault", source, [buffer("c")], [launch(size=[8, 8], local=[2, 4], offset=[10, 20])])
        self.said(report, "data_race", "work-item (13, 26)", "work-item (13, 27)")

    def test_an_endless_kernel_times_out(self):
        path = self.experiment("kernel void k(volatile global int *a) { while (a[I] == 0); a[I] = 2; }", [buffer("a", fill=0)])
        report = self.run_as("timed_out", path, "--sanitize", "--timeout", 3)
        self.assertTrue(report["sanitized"])

    def test_oclgrind_says_why_it_refuses_a_kernel(self):
        source = "kernel void k(global int *a) { int v = a[I]; a[I] = v < 0 ? -v : v; }"
        report = self.run_as("driver_error", self.experiment(source, [buffer("a", fill=-1)]), "--sanitize=oclgrind")
        self.said(report, "opencl_error", "Oclgrind cannot simulate this kernel", "llvm.abs")
