"""A recorded kernel computes what the plain one does, and its events are those of the source, for many forms of OpenCL C."""
from idioms import ARGUMENTS, BUFFERS, HELPERS, LOCAL_VARIABLES, WITH_GROUPS, WITH_MEMORY, choosing_kernel
from support import ClwbTest, buffer, launch, result


class RecorderTest(ClwbTest):
    def recordings(self, statements, *where, **keys):
        """For each statement: its line, and the report of `clwb debug` on a launch of 4 groups of 16 items that runs it."""
        source, first_line = choosing_kernel(statements, **keys)
        for n in range(len(statements)):
            path = self.experiment("", BUFFERS, [launch(local=[16], args=ARGUMENTS | {"which": n})])
            self.write("k.cl", source)
            yield first_line + n, self.report("unverified", "debug", path, *where)

    def assert_agree(self, statements, **keys):
        compared = 0
        for statement, (line, report) in zip(statements, self.recordings(statements, "--item", 21, **keys), strict=True):
            with self.subTest(statement):
                self.assertEqual(report["comparison"]["different"], 0, report["comparison"])
                self.assertGreater([step["line"] for step in report["trace"]].count(line), 1)
                compared += report["comparison"]["compared"]
        self.assertGreater(compared, 4 * len(statements))

    def test_idioms_with_memory(self):
        self.assert_agree(WITH_MEMORY)

    def test_idioms_with_groups(self):
        # One idiom copies members that nothing has set, and PoCL 3.1 miscompiles the plain form of another.
        sound = [each for each in WITH_GROUPS if "some[l]" not in each and "if (zero) return" not in each]
        self.assert_agree(sound, declarations=LOCAL_VARIABLES)

    def test_the_values_that_each_form_sets(self):
        rows = [("int x = 1, y; y = x++ + 5; x = y = --x;", [{"x": 1}, {"x": 2, "y": 6}, {"x": 1, "y": 1}]),
                ("int j = 0; do j += 2; while (j < 3); for (;;) if (++j > 5) break;", [{"j": n} for n in (0, 2, 4, 5, 6)]),
                ("int n = 0; top: for (int j = 5; j < 6; ++j) {} if (!n++) goto top;", [{"n": 0}, {"n": 1}, {"n": 2}] + [{"j": 5}, {"j": 6}] * 2),
                ("typedef enum { Low = -1 } Level; Level level = Low;", [{"level": -1}]),
                ("int own[1] = {0}, s = 0; for (int j = -1; j < 1; ++j) s = own[l + j] * 0 + 7;", [{"own": [0], "s": 0}, {"j": -1}, {"s": 7}, {"j": 0}, {"s": 7}, {"j": 1}]),
                ("int j = 0; again: if (++j < 2) goto again;", [{"j": 0}, {"j": 1}, {"j": 2}]),
                ("int s = 0;\n#pragma unroll\nfor (int j = 1, m = 3; j < m; ++j) s += j;",
                 [{"s": 0}, {"j": 1, "m": 3}, {"s": 1}, {"j": 2}, {"s": 3}, {"j": 3}]),
                ("int x = 0; switch ((char)l) { case 5: x = 1; case 6: x += 2; break; default: x = 9; }", [{"x": 0}, {"x": 1}, {"x": 3}]),
                ("int4 v = (int4)(a[2]); v.wy = (int2)(7, 8); v.lo += 1;", [{"v": [2, 2, 2, 2]}, {"v": [2, 8, 2, 7]}, {"v": [3, 9, 2, 7]}]),
                ("int old = c[i]++, now = c[i] += 4;", [{"old": 0, "now": 5}]),
                ("int x = ({ int t = a[3]; t * t; });", [{"t": 3, "x": 9}]),
                ("bool b = odd(6); char narrow = low(257);", [{"x": 6}, {"b": 1}, {"x": 257}, {"narrow": 1}]),
                ("global int *p = a + 3; p -= 4; p = nothing;", [{"p": "a + 3"}, {"p": "a - 1"}, {"p": "nothing"}])]
        helpers = HELPERS + "bool odd(int x) { return x & 2; }\nchar low(int x) { return x; }\n"
        for (statement, wanted), (_, report) in zip(rows, self.recordings([row[0] for row in rows], "--item", 21, helpers=helpers), strict=True):
            with self.subTest(statement):
                got = [step["values"] for step in report["trace"] if step["values"]][1:]
                self.assertCountEqual(got, wanted)

    def test_the_watch_sees_each_way_to_write(self):
        # f[13] is written in each way by item 3, among the writes of other items to its neighbours.
        statements = ["if (i < 8) vstore4((float4)(i), i, f);",
                      "global float4 *v = (global float4 *)f + 3; if (i == 3) v->y = 1; if (i == 9) v->xz = 2;",
                      "if (i == 3) sincos(1.0f, f + 13);",
                      "if (i == 3) atomic_xchg(f + 13, 1.0f);",
                      "if (i == 9) f[13] = 1; barrier(CLK_GLOBAL_MEM_FENCE); if (i == 3) f[13] = 2;",
                      "View view = {(global int *)f}; view.data[i + 10] = 1;",
                      "*advanced((global int *)f, i + 10) = 1;"]
        for statement, (line, report) in zip(statements, self.recordings(statements, "--element", "f[13]"), strict=True):
            with self.subTest(statement):
                self.assertEqual(report["item"], [3, 0, 0])
                self.assertEqual([step["line"] for step in report["trace"] if step.get("wrote_element")], [line])

    def test_a_write_that_the_watch_cannot_see_is_not_denied(self):
        rows = [("global int (*rows)[4] = (global int (*)[4])c; if (I == 0) rows[0][I + 5] = 9;", "global int *c", "c[5]", "run Sanitize first"),
                ("((global int *)c)[I] = 9;", "global const int *c", "c[5]", "A plain run leaves another value"),
                ("if (I == 0) ((global int4 *)c)[0][I] = 9;", "global int *c", "c[3]", "even if it left the value alone")]
        for body, parameter, element, doubt in rows:
            with self.subTest(body):
                path = self.experiment(f"kernel void k({parameter}) {{ {body} }}", [buffer("c", fill=0)])
                last = self.report(["unverified", "kernel_fault"], "debug", path, "--element", element)["last_write"]
                self.assertFalse(last["certain"])
                self.assertIn(doubt, last["message"])
                self.assertNotIn("Nothing wrote", last["message"])

    def test_a_kernel_that_uses_groups_is_recorded_in_the_drivers_own(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = get_local_size(0); }", [buffer("c", count=1 << 16)], [launch(size=1 << 16)])
        report = self.report("unverified", "debug", path, "--element", "c[60000]")
        size = result(report, "c")["sum"] >> 16
        self.assertEqual(report["trace"][0]["accesses"][0]["value"], size)
        self.assertEqual((report["comparison"]["compared"], report["comparison"]["different"]), (size, 0))

    def test_a_difference_is_not_called_rounding_for_its_first_value(self):
        # Only the recording runs no group but its own.
        path = self.experiment("kernel void k(global float *c, global int *groups) { if (get_local_id(0) == 0) ++*groups;\n"
                               "barrier(CLK_GLOBAL_MEM_FENCE); c[I] = I % 16 ? *groups : 1 + *groups * 2e-7f; }",
                               [buffer("c", "float"), buffer("groups", count=1, fill=0)], [launch(local=[16])])
        comparison = self.report("unverified", "debug", path, "--item", 63, env={"POCL_MAX_PTHREAD_COUNT": "1"})["comparison"]
        self.assertEqual(comparison["first_difference"], {"buffer": "c", "index": 49, "recorded": 1, "plain": 4})
        self.assertIn("race", comparison["message"])

    def test_a_profile_says_that_the_checks_held_a_fault_back(self):
        path = self.experiment("kernel void k(global int *c) { int own[2] = {0, 0};\nfor (int j = 0; j < 3; ++j)\nc[I] += own[j] * 0; }", [buffer("c", fill=0)])
        report = self.report("unverified", "profile", path)
        self.assertTrue(report["profile"]["has_faults"])
        self.assertEqual(report["lines"][-1]["executions"], 3 * 64)

    def test_a_kernel_without_any_variable(self):
        path = self.experiment("kernel void k() { barrier(CLK_LOCAL_MEM_FENCE); }", [])
        self.assertEqual([step["line"] for step in self.report("unverified", "debug", path, "--item", 0)["trace"]], [2])

    def test_a_finding_names_its_launch_and_item(self):
        path = self.experiment("kernel void k(global int *c, int by) { c[I + by] = 1; }", [buffer("c", fill=0)],
                               [{"repeat": 2, "counter": "pass", "steps": [launch(args={"by": "pass"})]}])
        finding = self.said(self.run_as("kernel_fault", path, "--sanitize"), "invalid_access")
        self.assertEqual(finding["found_in"], {"step": 1, "pass": 1, "item": [63, 0, 0]})
