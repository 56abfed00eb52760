"""clwb debug: which work-item is recorded, and what its trace shows."""
from support import ClwbTest, buffer, clwb, launch

TYPES = """typedef struct { float2 at; int id; } Body;
int twice(int n) { return 2 * n; }
kernel void k(global Body *p, global int4 *c, constant int *a, int scale) {
    int2 v = (int2)(I, 1);
    v.x += 1;
    int t[3];
    t[1] = twice(a[I]) + a[0];
    Body b = p[I];
    constant int *next = a + I + 1;
    switch (scale) { case 3: p[I].at.y = t[1]; }
    if (b.id == 5) c[I].yw = v;
    else c[I] = vload4(0, next);
}"""

PIPELINE = """kernel void k(global const int *from, global int *to) { to[63 - I] = from[I] + 1; }
kernel void even(global int *c) { if (I % 2 == 0) c[I] = I; }
kernel void count(global int *c) { atomic_inc(c); }"""


def on_line(report, line):
    return [entry for entry in report["trace"] if entry["line"] == line]


def accesses(entry):
    return [(access["kind"], access["place"], access["value"]) for access in entry["accesses"]]


class DebugTest(ClwbTest):
    def debug(self, status, path, *arguments, env=None):
        return self.report(status, "debug", path, *arguments, env=env)

    def writer(self, path, element):
        """The step, the pass and the work-item that last wrote the element."""
        report = self.debug("unverified", path, "--element", element)
        return report["last_write"]["step"], report["last_write"]["pass"], report["item"] and report["item"][0]

    def types(self):
        bodies = {"name": "p", "struct": "Body", "count": 64, "fill": 0.0, "fields": {"id": {"fill": "i"}}}
        return self.experiment(TYPES, [bodies, buffer("c", "int4", fill=0), buffer("a", count=68, fill="10 + i")],
                               [launch(local=[16], args={"scale": 3})])

    def test_values_keep_their_shapes(self):
        report = self.debug("unverified", self.types(), "--item", 5)
        self.assertEqual((report["item"], report["step"], report["pass"], report["trace_is_whole"]), ([5, 0, 0], 0, 0, True))
        self.assertEqual(report["arguments"], {"p": "p", "c": "c", "a": "a", "scale": 3})
        self.assertEqual([(entry["line"], entry["values"]) for entry in report["trace"]], [
            (5, {"v": [5, 1]}), (6, {"v": [6, 1]}), (7, {}), (8, {"t": [None, 40, None]}), (3, {"n": 15}), (3, {}),
            (9, {"b": {"at": [0, 0], "id": 5}}), (10, {"next": "a + 6"}), (11, {}), (11, {}), (12, {}), (12, {})])
        self.assertEqual(sorted(accesses(on_line(report, 8)[0])), [("read", "a[0]", 10), ("read", "a[5]", 15)])
        self.assertEqual(on_line(report, 3)[1]["result"], 30)
        self.assertNotIn("condition", on_line(report, 11)[0])
        self.assertEqual(accesses(on_line(report, 11)[1]), [("write", "p[5].at.y", 40)])
        self.assertIs(on_line(report, 12)[0]["condition"], True)
        self.assertEqual(accesses(on_line(report, 12)[1]), [("write", "c[5].yw", [6, 1])])
        self.assertEqual(report["comparison"]["different"], 0)
        self.assertGreater(report["comparison"]["compared"], 0)

    def test_an_element_may_be_a_lane_or_a_field(self):
        path = self.types()
        report = self.debug("unverified", path, "--element", "c[26]")
        self.assertEqual(report["item"], [6, 0, 0])
        self.assertEqual(accesses(report["trace"][-1]), [("read", "a[7..10]", [17, 18, 19, 20]), ("write", "c[6]", [17, 18, 19, 20])])
        self.assertTrue(report["trace"][-1]["wrote_element"])
        self.assertEqual(self.writer(path, "c[22]"), (None, None, None))
        self.assertEqual(self.writer(path, "p.at[15]"), (0, 0, 7))

    def test_the_text_lists_each_line_with_its_values(self):
        text = clwb("debug", self.types(), "--element", "c[21]").stdout
        self.assertIn("c[5].y was last written by the launch of k (step 0 of the experiment).\n\n"
                      "Work-item 5 in the launch of k (step 0 of the experiment)\n", text)
        self.assertRegex(text, r"k\.cl:6 +v\.x \+= 1; +v = \(6, 1\)\n")
        self.assertRegex(text, r"c\[5\]\.yw = \(6, 1\) +← the last write to c\[5\]\.y\n")
        self.assertIn("agrees with the plain run", text)

    def test_the_first_mismatch_is_the_default_and_an_element_has_a_flat_index_or_a_row_and_a_column(self):
        path = self.experiment("kernel void k(global int *c) { c[get_global_id(0)] = get_global_id(0) == 11; }",
                               [{"name": "c", "type": "int", "shape": [8, 8], "expect": "0"}], [launch()])
        self.assertEqual(self.debug("mismatch", path)["item"], [11, 0, 0])
        for element in "c[11]", "c[1, 3]", "c[1][3]":
            self.assertEqual(self.debug("mismatch", path, "--element", element)["item"], [11, 0, 0])
        self.said(self.debug("invalid", path, "--element", "c[1, 8]"), "usage", "such as 'c[7]'")

    def test_the_last_writer_is_found_across_steps(self):
        path = self.experiment(PIPELINE, [buffer("from", fill="i"), buffer("to"), buffer("c", count=128), buffer("d"),
                                          {"name": "head", "parent": "c", "count": 64}, buffer("n", count=1, fill=0)], [
            launch(), {"snapshot": "to", "as": "first"},
            {"repeat": 3, "swap": ["from", "to"], "steps": [launch()]},
            {"copy": "from", "to": "d"}, launch("even", args={"c": "head"}), launch("count", args={"c": "n"})])
        self.assertEqual(self.writer(path, "first[3]"), (0, 0, 60))
        self.assertEqual(self.writer(path, "from[3]"), (3, 2, 60))
        self.assertEqual(self.writer(path, "to[3]"), (3, 1, 60))
        self.assertEqual(self.writer(path, "c[4]"), (5, 0, 4))
        self.assertIn("runs no kernel", self.debug("unverified", path, "--element", "d[3]")["last_write"]["message"])
        unwritten = self.debug("unverified", path, "--element", "c[5]")
        self.assertEqual((unwritten["trace"], unwritten["last_write"]["message"][:18]), ([], "Nothing wrote c[5]"))
        counted = self.debug("unverified", path, "--element", "n[0]")
        self.assertEqual((counted["last_write"]["items"], counted["trace"][0]["accesses"][-1]["atomic"]), (64, True))
        later = self.debug("unverified", path, "--item", 0, "--step", 3, "--pass", 1)
        self.assertEqual(accesses(later["trace"][0]), [("read", "from[0]", 64), ("write", "to[63]", 65)])

    def test_a_mismatch_in_two_dimensions_with_a_barrier(self):
        path = self.experiment("""kernel void k(global int *c) {
                local int tile[4][4];
                int x = get_local_id(0), y = get_local_id(1);
                tile[y][x] = 10 * y + x;
                barrier(CLK_LOCAL_MEM_FENCE);
                c[(get_global_id(1) - 8) * 8 + I] = tile[x][y];
            }""", [buffer("c", expect=0)], [launch(size=[8, 8], local=[4, 4], offset=[0, 8])])
        report = self.debug("mismatch", path, "--element", "c[53]")
        self.assertEqual(report["item"], [5, 14, 0])
        read = report["trace"][-1]["accesses"][0]
        self.assertEqual([read[key] for key in ("memory", "index", "place", "space", "value")], ["tile", 6, "tile[1][2]", "local", 12])
        self.assertEqual(self.debug("mismatch", path, "--item", "5,14")["trace"][0]["values"], {"x": 1, "y": 2})

    def test_pixels_are_accesses(self):
        image = {"width": 8, "height": 8}
        path = self.experiment("""kernel void k(read_only image2d_t from, write_only image2d_t to) {
                int2 at = (int2)(I, get_global_id(1));
                write_imagef(to, at.yx, read_imagef(from, at));
            }""", [{"name": "from", "image": image, "fill": "i"}, {"name": "to", "image": image}], [launch(size=[8, 8])])
        report = self.debug("unverified", path, "--element", "to[41]")
        self.assertEqual(report["item"], [1, 2, 0])
        self.assertEqual(accesses(report["trace"][-1]), [("read", "from[17]", [68, 69, 70, 71]), ("write", "to[10]", [68, 69, 70, 71])])

    def test_a_kernel_with_a_fault_is_still_recorded(self):
        path = self.experiment("kernel void k(global int *c) { c[I + 1] = 7; }", [buffer("c")])
        entry, = self.debug("kernel_fault", path, "--item", 63)["trace"]
        self.assertEqual((entry["accesses"][0]["index"], entry["accesses"][0]["invalid"]), (64, True))
        self.assertIn("invalid write to c", entry["faults"][0])

    def test_an_endless_loop_is_recorded_as_far_as_it_fits(self):
        path = self.experiment("kernel void k(global volatile int *c) {\nint n = 0;\nwhile (c[I] == 1) n ^= 1;\nc[I] = n; }",
                               [buffer("c", count=1024, fill="i == STUCK")], [launch(size=1024, local=[1024])], params={"STUCK": 3})
        # This run ends, and leaves every build in the caches, so that the time limit is spent on the loop alone.
        self.assertTrue(self.debug("unverified", path, "--item", 3, "--set", "STUCK=-1")["trace_is_whole"])
        report = self.debug("timed_out", path, "--item", 3, "--timeout", 5)
        self.assertEqual((report["trace_is_whole"], report["comparison"]), (False, None))
        self.assertEqual([entry["values"] for entry in report["trace"][:5]], [{"n": 0}, {}, {"n": 1}, {}, {"n": 0}])

    def test_a_long_trace_is_cut_and_has_later_parts(self):
        path = self.experiment("kernel void k(global int *c) {\nint sum = 0;\nfor (int j = 0; j < 20000; ++j) sum += 2;\nc[I] = sum; }",
                               [buffer("c", count=256, expect=40000)], [launch(size=256, local=[256])])
        text = clwb("debug", path, "--item", 3).stdout
        self.assertRegex(text, r"steps left out(.|\n)*ran out of room.* 60,005 steps.*--from-step \d+\. With --only-item")
        later = self.debug("passed", path, "--item", 3, "--from-step", 60002)
        self.assertEqual([(entry["number"], entry["values"]) for entry in later["trace"]],
                         [(60002, {"sum": 40000}), (60003, {"j": 20000}), (60004, {}), (60005, {})])
        self.assertRegex(clwb("debug", path, "--element", "c[3]", "--only-item").stdout, r"60005 .*c\[3\] = 40000 +← the last write")

    def test_bad_choices_are_refused(self):
        path = self.experiment(PIPELINE, [buffer("from", fill=0), buffer("to")], [launch(), {"copy": "to", "to": "from"}])
        for arguments, part in [((), "--item 5"), (("--item", "1,x"), "'1,x'"), (("--item", ""), "--item needs"),
                                (("--element", "to"), "such as 'c[7]'"), (("--element", "to[-1]"), "such as 'c[7]'"),
                                (("--item", 0, "--element", "to[1]"), "excludes"), (("--item", 0, "--pass", -1), "--pass"),
                                (("--item", 64), "64"), (("--item", "0,1"), "(0, 1"), (("--element", "to[64]"), "64"),
                                (("--element", "too[1]"), "'too'"), (("--item", 0, "--step", 1), "step 1"),
                                (("--item", 0, "--pass", 1), "pass")]:
            with self.subTest(arguments):
                self.said(self.debug("invalid", path, *arguments), "usage", part)

    def test_a_failure_to_record_is_an_error(self):
        path = self.experiment("kernel void k(global int *c) { c[I] = 14; }", [buffer("c", expect=14)])
        env = {"CLWB_CLANG": "/nonexistent", "XDG_CACHE_HOME": str(self.folder)}
        report = self.debug("invalid", path, "--item", 0, env=env)
        self.said(report, "no_sanitizer", "clang")
        self.assertEqual((report["results"][0]["mismatches"], report["trace"]), (0, []))
