"""What Sanitize finds on the real device, and what it must leave alone.

The statements of one table share a kernel, in which an argument chooses the one that runs. A table then costs one build.
"""
import json

from idioms import ARGUMENTS, BUFFERS, HELPERS, LOCAL_VARIABLES, SIGNATURE, WITH_GROUPS, WITH_MEMORY, choosing_kernel
from support import ClwbTest, buffer, clwb, launch, result

FAULT_CODES = {"invalid_access", "uninitialized_read", "undefined_arithmetic", "data_race", "barrier_divergence"}


class SanitizerTest(ClwbTest):
    def reports(self, statements, declarations="", helpers=HELPERS, signature=SIGNATURE, buffers=BUFFERS, arguments=ARGUMENTS, **keys):
        """For each statement: its line, and the report of a launch of 4 groups of 16 items that runs it."""
        source, first_line = choosing_kernel(statements, declarations, helpers, signature)
        self.write("k.cl", source)
        paths = [self.write(f"{n}.json", json.dumps({"format": 1, "source": "k.cl", "buffers": buffers, **keys,
                                                     "steps": [launch(local=[16], args=arguments | {"which": n})]})) for n in range(len(statements))]
        runs = json.loads(clwb("run", *paths, "--sanitize", "--json", timeout=500).stdout)["runs"]
        return [(first_line + n, run.get("report", run)) for n, run in enumerate(runs)]

    def assert_found(self, code, rows, status="kernel_fault", **keys):
        """Each row is a statement, and what the one finding's message must contain. A leading number is the line, if it is another."""
        for (statement, *parts), (line, report) in zip(rows, self.reports([row[0] for row in rows], **keys), strict=True):
            with self.subTest(statement):
                findings = [each for each in report["diagnostics"] if each["code"] in FAULT_CODES and each["severity"] != "note"]
                self.assertEqual([report["status"], *(each["code"] for each in findings)], [status, code], report["diagnostics"])
                self.assertEqual(findings[0]["line"], parts.pop(0) if parts and isinstance(parts[0], int) else line)
                for part in parts:
                    self.assertIn(part, findings[0]["message"])

    def assert_clean(self, statements, **keys):
        for statement, (_, report) in zip(statements, self.reports(statements, **keys), strict=True):
            with self.subTest(statement):
                findings = [each for each in report["diagnostics"] if each["code"] in FAULT_CODES and each["severity"] != "note"]
                self.assertEqual((report["status"], findings), ("unverified", []), report["diagnostics"])

    def test_bad_accesses_to_buffers(self):
        self.assert_found("invalid_access", [
            ("c[i] = a[i + 1];", "63", "a", "64"),
            ("c[i - 1] = 1;", "c", "-1"),
            ("c[i] = *(a + i + 1);", "a"),
            ("global int *p = i > 5 ? a : c; p += 64; c[i] = *p;", "64"),
            ("global int *p = a + i; p = c + p[1]; *p = 0;", "a"),
            ("c[i] = second(a + i);", 8, "a"),
            ("*advanced(c, i + 1) = 1;", "c"),
            ("*advanced(c, -1) = 1;", "null"),
            ("c[i] = nothing[i];", "null"),
            ("View v = {a}; c[i] = v.data[i + 1];", "a"),
            ("c[i] = fixed[i + 1];", "fixed"),
            ("c[i] = (particles + i + 1)->id;", "particles"),
            ("particles[i + 1] = particles[i];", "particles"),
            ("c[i] = packed[i + 1].value;", "packed"),
            ("((global float4 *)f)[i + 1].y = 1;", "f"),
            ("c[i] = vload4(i, f + 1).x;", "f"),
            ("vstore3((float3)(1), i + 22, f);", "f"),
            ("vstore_half(1.0f, 449 + i, (global half *)f);", "f"),
            ("atomic_inc(c + i + 1);", "c"),
            ("sincos(1.0f, f + 193 + i);", "f"),
            ("c[i] = *(global int *)((global char *)a + 2);", "align"),
            ("c[(long)i << 34] = 1;", "c"),
            ("int j = 0; while (a[j] != -5) ++j; c[i] = j;", "a"),
        ])

    def test_bad_accesses_to_arrays(self):
        self.assert_found("invalid_access", [
            ("int4 v = 0; v[l] = 5; c[i] = v.x;", "of the 4 in v"),
            ("size_t j = i; for (;;) if (a[j++] == 777) break; c[i] = j;", "a"),
            ("shared[l + 1] = 1;", "shared", "16"),
            ("tile[l / 4][l % 4 + 1] = 1;", "tile[l / 4]", "4"),
            ("local int *p = &tile[0][0]; p[l + 1] = 1;", "tile"),
            ("int own[3] = {0}; c[i] = own[l];", "own", "3"),
            ("int own[3]; fill(own, 4 + zero);", 10, "own"),
            ("c[i] = table[l];", "table", "4"),
            ("particles[i].tail[l] = 1;", "tail", "3"),
            ("event_t e = async_work_group_copy(shared, a + 49 + zero, 16, 0); wait_group_events(1, &e);", "a"),
            ("event_t e = async_work_group_copy(shared, a, 17 + zero, 0); wait_group_events(1, &e);", "shared"),
        ], declarations="local int tile[4][4];")

    def test_reads_of_what_was_never_set(self):
        self.assert_found("uninitialized_read", [
            ("for (int j; j < 2; ++j) c[i] += 1;", "j"),
            ("int total; total += a[i]; c[i] = total;", "total"),
            ("int chosen; if (l > 0) chosen = 1; c[i] = chosen;", "chosen"),
            ("int itself; itself = itself + 1;", "itself"),
            ("float4 lanes; lanes.xy = 1; f[i] = lanes.z;", "lanes"),
            ("int own[4]; fill(own, 3); c[i] = own[l % 4];", "own"),
            ("int taken; fill(&taken, zero); c[i] = taken;", "taken"),
            ("Particle one; one.id = 1; f[i] = one.position.x;", "one"),
            ("for (int j = 0; j < 2; ++j) { int fresh; if (j == 0) fresh = 1; c[i] += fresh; }", "fresh"),
            ("if (l < 8) shared[l] = 1; synchronize(); c[i] = shared[l];", "shared"),
            ("c[i] = count;", "count"),
        ], declarations="local int count;")

    def test_undefined_arithmetic(self):
        self.assert_found("undefined_arithmetic", [
            ("int x = a[i]; x *= 1e20f; c[i] = x;", "int"),
            ("c[i] = a[i] / (4 / 8);", "by zero"),
            ("c[i] = 7 / a[i];", "zero"), ("c[i] %= zero;", "zero"), ("c[i] = ((int2)(4) / (int2)(1, l)).y;", "zero"),
            ("c[i] = mul24(i << 20, 2);", "mul24"), ("c[i] = mad24(3u, (uint)i << 24, 1u);", "mad24"),
            ("c[i] = f[i] * 1e9f;", "int"), ("c[i] = (uchar)(f[i] * 5);", "uchar"), ("c[i] = convert_uint4((float4)(-f[i])).x;", "uint"),
        ])
        self.assert_found("undefined_arithmetic", [("c[i] = INT_MAX - 5 + i;", "overflow"), ("int h = i; h *= 1 << 30; c[i] = h;", "overflow"),
                                                   ("c[i] = (LONG_MAX / 2) * (long)i;", "long")], status="unverified")

    def test_races(self):
        self.assert_found("data_race", [
            ('shared[l] = l; if (l == 0) printf("%d", shared[15]);',),
            ("shared[l] = i; c[i] = shared[15 - l];", "shared"),
            ("shared[l] = i; barrier(CLK_GLOBAL_MEM_FENCE); c[i] = shared[15 - l];", "CLK_LOCAL_MEM_FENCE"),
            ("count = i;", "count"),
            ("c[l] = i;", "c"),
            ("c[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); a[i] = c[(i + 1) % 64];", "c"),
            ("if (i == 9) c[0] = zero; else atomic_inc(c);", "c"),
        ], declarations="local int count;")

    def test_barriers_that_part_of_a_group_misses(self):
        self.assert_found("barrier_divergence", [
            ("if (l < 8) barrier(CLK_LOCAL_MEM_FENCE);",),
            ("for (int j = l; j < 20; j += 16) synchronize();",),
            ("if (i >= 60) return; barrier(CLK_LOCAL_MEM_FENCE);",),
            ("for (int j = 0; j < 4; ++j) { if (j == l) break; barrier(CLK_LOCAL_MEM_FENCE); }",),
            ("int n = 1; if (l == 3) n = 2; while (n-- > 0) barrier(CLK_LOCAL_MEM_FENCE);",),
        ])

    def test_right_idioms_with_memory(self):
        self.assert_clean(WITH_MEMORY)

    def test_right_idioms_with_groups(self):
        self.assert_clean(WITH_GROUPS, declarations=LOCAL_VARIABLES)

    def test_right_code_of_unusual_forms(self):
        self.assert_clean(['int j = 0; while (j < 2) printf("%d", j++);',
                           "int unused; (void)unused;",
                           "int x = a[i]; x *= 1.5f; const int n = 8 / (1 + 1); int t[n]; t[3] = x; c[i] = t[3];",
                           "c[i] = " + " + ".join(["l"] * 150) + ";",
                           "struct S { int v[256]; } s; s.v[200] = 1; c[i] = s.v[200] + small(l);"],
                          helpers=HELPERS + "int small(int x) { struct S { int v; } s; s.v = x; return s.v; }\n")

    def test_a_function_may_begin_with_a_pragma(self):
        pragma = "\n#pragma OPENCL FP_CONTRACT OFF\n"
        path = self.experiment(f"int one(void) {{{pragma}return 1; }} kernel void k(global int *c) {{{pragma}c[I] = one(); }}", [buffer("c", expect=1)])
        self.run_as("passed", path, "--sanitize")

    def test_a_local_variable_given_to_a_helper_that_is_not_inlined(self):
        # The helper is long and is called twice, always with the same address.
        helper = "void churn(local int *p, int l) { " + "p[l] += p[l] / (l + 1); " * 24 + "}\n"
        path = self.experiment(helper + "kernel void k(global int *c) { local int own[16]; int l = get_local_id(0);\n"
                               "own[l] = l; churn(own, l); c[I] = own[l]; churn(own, l); c[I] += own[l]; }",
                               [buffer("c", fill=0, expect="2 * (i % 16)")], [launch(local=[16])])
        self.run_as("passed", path, "--sanitize")

    def test_items_go_their_own_ways_after_a_barrier_under_a_condition(self):
        ways = "barrier(CLK_LOCAL_MEM_FENCE); if (get_local_id(0) == 3) c[I - 4] = 1; else f[I] += 2;"
        for body in [f"if (I < n) {{ {ways} }}", f"if (get_group_id(0) == n) return; {ways}", "if (n > 0) ways(c, f, n);"]:
            with self.subTest(body):
                path = self.experiment(f"void ways(global int *c, global float *f, int n) {{ if (n == 5) return; {ways} }}\n"
                                       f"kernel void k(global int *c, global float *f, int n) {{ {body} }}",
                                       [buffer("c", fill=0), buffer("f", "float", fill=0)], [launch(local=[16], args={"n": 64})])
                report = self.run_as("kernel_fault", path, "--sanitize")
                self.assertIn("work-item 3 writes before the start", report["diagnostics"][0]["message"])
                self.assertEqual([result(report, name)["sum"] for name in "cf"], [3, 120])

    def test_image_coordinates(self):
        images = {"helpers": "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE, none = CLK_FILTER_NEAREST;\n"
                             "float4 at(read_only image2d_t image, sampler_t s, int x) { return read_imagef(image, s, (int2)(x, 0)); }\n",
                  "signature": "read_only image2d_t in, write_only image2d_t out, sampler_t given, global float *f",
                  "buffers": [{"name": "in", "image": {"width": 63, "height": 2}, "fill": 1}, {"name": "out", "image": {"width": 63, "height": 2}},
                              buffer("f", "float", fill=0)],
                  "arguments": {"given": {"sampler": {"addressing": "NONE"}}}}
        self.assert_found("invalid_access", [("write_imagef(out, (int2)(i, 1), 0);", "out", "63"), ("f[i] = read_imagef(in, (int2)(0, -l)).x;", "in"),
                                             ("f[i] = read_imagef(in, none, (int2)(i, 0)).x;", "in"), ("f[i] = at(in, given, i).x;", 2)], **images)
        self.assert_clean(["f[i] = read_imagef(in, edge, (int2)(i, -1)).x;", "f[i] = at(in, edge, i).x + at(in, given, l).x;"], **images)

    def test_a_checked_kernel_computes_what_the_plain_one_does(self):
        path = self.experiment(
            "float mixed(float *own, int n) { float sum; sum = 0; while (n--) sum += *own++ * (n + 1); return sum; }\n"
            "kernel void k(global const float *a, global float4 *c, global long *d, local float *tile) { float own[4]; int l = get_local_id(0);\n"
            "tile[l] = a[I]; barrier(CLK_LOCAL_MEM_FENCE); for (int j = 0; j < 4; ++j) own[j] = tile[(l + j * 3) % 16];\n"
            "c[I] = (float4)(mixed(own, 4)); c[I].zw -= vload2(l, a); d[I] = (long)(own[1] * 1e6f) / (l + 1) - mad24(l, -l, 5); printf(\"%d\", l == 3); }",
            [buffer("a", "float", fill={"random": [-1, 1]}), buffer("c", "float4"), buffer("d", "long")],
            [launch(local=[16], args={"tile": {"local_bytes": 64}})])
        plain, checked = self.run_as("unverified", path), self.run_as("unverified", path, "--sanitize")
        self.assertEqual([result(checked, name)["sum"] for name in "cd"], [result(plain, name)["sum"] for name in "cd"])
        self.assertEqual(sorted(checked["output"]), sorted(plain["output"]))
