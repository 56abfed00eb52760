"""A user's own kernel: proposals, structs, loops and hints."""
import json
import subprocess

from support import CLWB, ClwbTest, buffer, clwb, launch, other_drivers, result

PARTICLES = """
typedef float real;
typedef struct { char tag; real weight; } Extra;
typedef struct particle { float3 position; short id, counts[3]; Extra extra; double energy; } Particle;
typedef struct { uchar steps; float2 push; } Setting;
kernel void k(global Particle *p, Setting setting) {
    p[I].position.y += setting.push.y * setting.steps;
    p[I].extra.weight = p[I].counts[2] + p[I].id;
}
"""
SETTING = {"setting": {"fields": {"steps": 3, "push": [0, 0.5]}}}


class OwnKernelsTest(ClwbTest):
    def proposal(self, source, *arguments):
        done = clwb("new", self.write("k.cl", source), *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_an_elementwise_kernel_gets_buffers_as_long_as_its_launch(self):
        proposed = self.proposal("kernel void k(global float *a, global float *c, int n) { int i = get_global_id(0); if (i < n) c[i] = -a[i]; }")
        a, c = proposed["buffers"]
        self.assertEqual((a["count"], "fill" in a, "fill" in c, proposed["params"]["n"]), ("N", True, False, "N"))
        c["expect"] = "-a[i]"
        self.run_as("passed", self.write("e.json", json.dumps(proposed)))

    def test_other_kernels_get_small_launches_and_roomy_zeroed_buffers(self):
        source = """#define ROW get_global_id(1)
            kernel void first(void) {}
            kernel __attribute__((reqd_work_group_size(32, 2, 1)))
            void k(global int *index, global float *data, constant float4 *weights, local float *tile, int width, int i,
                   read_only image2d_t picture, sampler_t sampler, global void *raw) {
                tile[get_local_id(0)] = weights[i].x + read_imageui(picture, sampler, (int2)0).x;
                data[index[ROW * width + get_global_id(0)] + ROW * width * width] = tile[get_local_id(0)];
            }"""
        proposed = self.proposal(source, "--kernel", "k")
        self.assertEqual(proposed["steps"][0]["local"], [32, 2])
        self.assertEqual((proposed["buffers"][0]["fill"], proposed["buffers"][3]["image"]["channel_type"]), (0, "UNSIGNED_INT32"))
        self.run_as("unverified", self.folder / "k.cl", "--kernel", "k")
        self.said(self.run_as("unverified", self.folder / "k.cl"), "usage", "the first of 2 kernels")
        self.said(self.run_as("invalid", self.folder / "k.cl", "--kernel", "frist"), "invalid_experiment", "did you mean 'first'")

    def test_an_undefined_macro_offers_to_become_a_define(self):
        path = self.write("k.cl", "kernel void k(global REAL *x) { x[get_global_id(0)] = SCALE; }")
        self.said(self.run_as("build_failed", path), "undefined_macro", "add REAL=float")
        report = self.run_as("unverified", path, "--set", "REAL=short", "--set", "SCALE=7")
        self.assertEqual((result(report, "x")["type"], result(report, "x")["head"][0]), ("short", 7))

    def test_the_switch_that_would_define_a_macro_is_offered_instead_of_a_guess(self):
        choice = "#if defined(NARROW) // 32 bits\n#define PAIR float2\n#elif WIDE\n#define PAIR double2\n"
        for ending in ("#endif\n", "#else\n#error Pick a width.\n#endif\n"):
            with self.subTest(ending):
                path = self.write("k.cl", choice + ending + "kernel void k(global PAIR *x) { x[get_global_id(0)].y = 1; }")
                offered = [d["detail"] for d in self.run_as("build_failed", path)["diagnostics"] if d["code"] == "undefined_macro"]
                self.assertEqual(offered, ["NARROW=1"])
                self.run_as("unverified", path, "--set", *offered)

    def test_a_missing_header_or_function_says_what_to_supply(self):
        self.said(self.run_as("build_failed", self.write("k.cl", '#include "absent.h"')), "usage", "add the folder that holds it")
        path = self.write("k.cl", "int combine(int a);\nkernel void k(global int *x) { x[0] = combine(x[1]); }")
        self.said(self.run_as("build_failed", path), "usage", "the function combine is called but has no body")

    def test_sizes_fixed_in_the_source_get_room(self):
        for index, cells in {"(SIDE - 1) * SIDE": 599 * 600 + 64, "layer * SIDE * DEPTH": 64 * 600 * 40 + 64}.items():
            with self.subTest(index):
                source = f"#define SIDE 600\n#define DEPTH (40)\nkernel void k(global float *x, int layer) {{ x[{index} + get_global_id(0)] = 1; }}"
                for env in ({}, {"CLWB_CLANG": "/nonexistent"}):
                    report = self.run_as("unverified", self.write("k.cl", source), env=env)
                    self.assertGreaterEqual(result(report, "x")["count"], cells)

    def test_a_missing_extension_is_named(self):
        path = self.write("k.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half *x) { half y = x[0]; x[1] = y * y; }")
        self.said(self.run_as("build_failed", path), "missing_extension", "cl_khr_fp16")

    def test_a_missing_built_in_names_what_it_needs(self):
        for code, options, kind, part in [("x[0] = work_group_reduce_add(1);", "-cl-std=CL1.2", "usage", "put -cl-std=CL2.0 in the options"),
                                          ("get_default_queue();", "-cl-std=CL3.0", "usage", "does not offer it under -cl-std=CL3.0"),
                                          ("atomic_int y;", "-cl-std=CL1.2", "usage", "atomic_int needs OpenCL C 2.0"),
                                          ("x[0] = amd_bfe(1, 2, 3);", "", "missing_extension", "cl_amd_media_ops2")]:
            with self.subTest(part):
                report = self.run_as("build_failed", self.experiment("kernel void k(global int *x) { " + code + " }", [buffer("x")], options=options))
                self.assertEqual([entry for entry in report["diagnostics"] if entry["severity"] == "note"], [self.said(report, kind, part)])

    def test_every_kind_of_line_end_gives_the_same_proposal(self):
        source = """#define TWICE(x) \\
            (2 * (x))
            #define UNUSED get_global_id(1) // it's not called
            typedef struct { int id; float weight; } Item;
            kernel void k(global Item *items, global float *c) { int i = get_global_id(0); c[i] = TWICE(items[i].weight); }"""
        wanted = self.proposal(source)
        self.assertEqual((len(wanted["steps"][0]["global"]), "fill" in wanted["buffers"][1]), (1, False))
        for end in ("\r", "\r\n"):
            self.assertEqual(self.proposal(source.replace("\n", end)), wanted)

    def test_struct_fields_are_filled_and_compared_by_name(self):
        fields = {"position": {"fill": "i", "expect": "i + (i % 3 == 1) * 1.5"}, "id": {"fill": "i"}, "counts": {"fill": "i"},
                  "extra.weight": {"expect": "p.counts[3 * i + 2] + p.id[i]"}}
        path = self.experiment(PARTICLES, [{"name": "p", "struct": "Particle", "count": 64, "fill": 0, "fields": fields}], [launch(args=SETTING)])
        for name, env in {"pocl": {}, "oclgrind": other_drivers()["oclgrind"]}.items():
            with self.subTest(name):
                report = self.run_as("passed", path, env=env if env is not None else self.skipTest(f"{name} is not installed"))
                layout = next(entry for entry in report["build"]["structs"] if entry["name"] == "Particle")
                self.assertEqual([(f["name"], f["type"], f["offset"]) for f in layout["fields"]], [
                    ("position", "float3", 0), ("id", "short", 16), ("counts", "short3", 18), ("extra.tag", "char", 24),
                    ("extra.weight", "float", 28), ("energy", "double", 32)])
                self.assertEqual((layout["size"], result(report, "p.extra.weight")["head"][:2]), (48, [2, 6]))

    def test_a_member_under_if_costs_the_struct_no_other(self):
        source = "typedef struct { int x;\n#ifdef MORE\nint z;\n#endif\nint y; } P; kernel void k(global P *p) { p[I].y = 2; }"
        self.run_as("passed", self.experiment(source, [{"name": "p", "struct": "P", "count": 64, "fields": {"y": {"expect": 2}}}]))

    def test_a_reference_sees_structs_as_the_device_does(self):
        self.write("r.c", """void reference(Particle *p, Setting setting) {
            for (int i = 0; i < 64; ++i) { p[i].position[1] += setting.push[1] * setting.steps; p[i].extra_weight = p[i].counts[2] + p[i].id; } }""")
        buffers = [{"name": "p", "struct": "Particle", "count": 64, "fill": {"random": [1, 100]}}]
        self.run_as("passed", self.experiment(PARTICLES, buffers, [launch(args=SETTING)], reference="r.c"))
        report = self.run_as("mismatch", self.experiment(PARTICLES.replace("counts[2] +", "counts[1] +"), buffers, [launch(args=SETTING)], reference="r.c"))
        self.assertEqual([entry["name"] for entry in report["results"] if entry["mismatches"]], ["p.extra.weight"])
        self.said(self.run_as("invalid", self.experiment(PARTICLES, [buffer("p", "float", fill=0)], [launch(args=SETTING)])), "argument_mismatch", "p holds float")
        self.run_as("unverified", self.folder / "k.cl")

    def test_loops_count_swap_and_nest(self):
        source = "kernel void k(global const int *a, global int *b, int t) { b[I] = 2 * a[I] + t; }"
        inner = {"repeat": "outer + 1", "counter": "t", "swap": ["a", "b"], "steps": [launch()]}
        path = self.experiment(source, [buffer("a", fill=1, expect=9), buffer("b", expect=4)], [{"repeat": 2, "counter": "outer", "steps": [inner]}])
        self.assertEqual(self.run_as("passed", path, "--samples", 2)["kernels"][0]["launches"], 3)
        path = self.experiment(source, [buffer("a", fill=1), buffer("b")], [{"repeat": 1e15, "steps": [launch(args={"t": 0})]}])
        self.said(self.run_as("invalid", path), "too_large", "1,000,000,000,000")
        path = self.experiment(source, [buffer("a", fill=1), buffer("b")], [{"repeat": 2, "steps": [launch(args={"t": 0}), launch(args={"t": 0}, local=[7])]}])
        self.assertEqual(self.said(self.run_as("invalid", path), "bad_work_size")["pointer"], "/steps/0/steps/1/local")

    def test_three_dimensions_with_offsets(self):
        source = "kernel void k(global int *c) { c[(get_global_id(2) - 5) * 8 + (get_global_id(1) - 3) * 4 + I - 1] = I + get_global_id(1) + get_global_id(2); }"
        self.run_as("passed", self.experiment(source, [buffer("c", count=24, expect="9 + i % 4 + i / 4 % 2 + i / 8")], [launch(size=[4, 2, 3], offset=[1, 3, 5])]))

    def test_watch_runs_again_when_a_header_changes(self):
        self.write("value.h", "#define VALUE 2")
        path = self.experiment('#include "value.h"\nkernel void k(global int *c) { c[I] = VALUE; }', [buffer("c", expect=1)])
        with subprocess.Popen([CLWB, "run", path, "--watch", "--samples", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            def verdict():
                return next(line for line in process.stdout if line.startswith(("Passed", "Mismatch"))).split(":")[0]
            try:
                self.assertEqual(verdict(), "Mismatch")
                self.write("value.h", "#define VALUE 1")
                self.assertEqual(verdict(), "Passed")
            finally:
                process.terminate()
