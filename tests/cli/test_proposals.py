"""What Clang adds to a proposal, and what is left of one without Clang."""
import json

from support import ClwbTest, clwb

NO_CLANG = {"CLWB_CLANG": "/nonexistent"}
TILED = """#ifndef TILE
#define TILE 4
#endif
kernel void k(global const float *a, global const float *b, global float *c, int n) {
    local float left[TILE][TILE], right[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        left[y][x] = a[row * n + t + x];
        right[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < TILE; ++j) sum += left[y][j] * right[j][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}"""


class ProposalsTest(ClwbTest):
    def proposal(self, source, *arguments, env=None):
        done = clwb("new", self.write("k.cl", source), *arguments, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        proposed = json.loads(done.stdout)
        self.buffers = {entry["name"]: entry for entry in proposed["buffers"]}
        return proposed

    def is_sound(self, *arguments):
        self.run_as("unverified", self.folder / "k.cl", "--sanitize", *arguments)

    def test_only_a_buffer_that_is_never_read_has_no_fill(self):
        self.proposal("""#define SET(p, v) p[get_global_id(0)] = v
            void put(global float *to, float value) { *to = value; }
            kernel void k(global float *in, global float *called, global float *macro, global float *stored, global float *added,
                          global float *aliased, global float *unused) {
                int i = get_global_id(0);
                put(called + i, in[i]); SET(macro, 1); vstore4((float4)0, i, stored); added[i] += 1;
                global float *p = aliased; aliased[i] = p[i] + 1;
            }""")
        self.assertEqual([name for name, entry in self.buffers.items() if "fill" not in entry], ["called", "macro", "stored"])
        self.is_sound()

    def test_a_tiled_kernel_gets_its_define_its_group_and_shapes(self):
        proposed = self.proposal(TILED)
        self.assertEqual((proposed["defines"], proposed["steps"][0]["local"]), ({"TILE": 4}, ["TILE", "TILE"]))
        self.assertEqual([(entry["shape"], "fill" in entry) for entry in proposed["buffers"]],
                         [(["N", "N"], True), (["N", "N"], True), (["N", "N"], False)])
        self.is_sound()
        self.is_sound("--set", "TILE=8", "--set", "N=40")

    def test_guards_and_switches_become_no_defines(self):
        proposed = self.proposal("#ifndef K_CL\n#define K_CL 1\n#ifndef REAL\n#define REAL float\n#endif\n#ifndef FAST\n#define FAST\n#endif\n"
                                 "#ifndef GAIN\n#define GAIN (3)\n#endif\nkernel void k(global REAL *x) { x[get_global_id(0)] = GAIN; }\n#endif")
        self.assertEqual(proposed["defines"], {"REAL": "float", "GAIN": 3})

    def test_a_macro_that_the_source_demands_is_offered(self):
        path = self.write("k.cl", "#ifndef TILE\n#error Say how large.\n#endif\nkernel void k(global int *x) { x[0] = 1; }")
        self.assertEqual(self.said(self.run_as("build_failed", path), "undefined_macro")["detail"], "TILE=16")

    def test_the_local_size_fits_the_local_arrays(self):
        for declaration, index, wanted in [("t[8]", "[x]", [8]), ("t[128]", "[2 * x + 1]", [64]), ("t[34]", "[x + 2]", [32]), ("t[2][32]", "[get_local_id(1)][x]", [32, 2])]:
            with self.subTest(declaration):
                proposed = self.proposal(f"kernel void k(global float *c) {{ local float {declaration}; int x = get_local_id(0); t{index} = x; "
                                         f"barrier(CLK_LOCAL_MEM_FENCE); if (t{index} < 0) c[0] = 1; }}")
                self.assertEqual(proposed["steps"][0]["local"], wanted)

    def test_tables_and_counters_get_their_own_size(self):
        self.proposal("kernel void k(global const uchar *data, global uint *bins) { atomic_inc(bins + data[get_global_id(0)]); }")
        self.assertEqual((self.buffers["data"]["count"], self.buffers["bins"]["count"], self.buffers["bins"]["fill"]), ("N", 256, 0))
        self.is_sound()

    def test_a_plain_proposal_needs_no_clang(self):
        for source in (TILED, "kernel void k(global const int *a, global int *c) { c[get_global_id(0)] = a[get_global_id(0)]; }"):
            proposed = self.proposal(source.replace("TILE 4", "TILE 8"), env=NO_CLANG)
            self.assertEqual({(entry["count"], "fill" in entry) for entry in proposed["buffers"]}, {("ROOM", True)})
            self.run_as("unverified", self.folder / "k.cl", env=NO_CLANG)
        self.run_as("unverified", self.folder / "k.cl", "--set", "N=100000", "--samples", 0, env=NO_CLANG)

    def test_a_header_in_a_folder_above_is_offered(self):
        self.write("lib/common/defs.h", "#define ONE 1")
        self.write("include/more.h", "")
        self.write("lib/kernels/k.cl", '#include "common/defs.h"\n#include <more.h>\nkernel void k(global int *x) { x[0] = ONE; }')
        self.write("lib/kernels/e.json", json.dumps({"format": 1, "source": "k.cl", "include_dirs": [".."], "steps": [{"launch": "k", "global": [1]}]}))
        here = self.folder / "lib/kernels"
        for command in ("run", "build", "new"):
            self.said(self.report("build_failed", command, "k.cl", cwd=here), "usage", "common/defs.h lies in '..'", "--options '-I ..'")
        self.said(self.run_as("build_failed", here / "e.json"), "usage", "more.h lies in '../../include'")
        self.report("unverified", "run", "k.cl", "--options", "-I .. -I ../../include", "--samples", 0, cwd=here)

    def test_each_kind_of_image_gets_its_sides(self):
        self.proposal("""kernel void k(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_array_t planes,
                                       read_only image3d_t volume, write_only image2d_t out) {
                int2 p = (int2)(get_global_id(0), get_global_id(1));
                write_imagef(out, p, read_imagef(line, p.x) + read_imagef(lines, p) + read_imagef(planes, (int4)(p, 1, 0)) + read_imagef(volume, (int4)(p, 1, 0)));
            }""")
        self.assertEqual({name: [key for key in ("width", "height", "depth", "layers") if key in entry["image"]] for name, entry in self.buffers.items()},
                         {"line": ["width"], "lines": ["width", "layers"], "planes": ["width", "height", "layers"],
                          "volume": ["width", "height", "depth"], "out": ["width", "height"]})
        self.assertNotIn("fill", self.buffers["out"])
        self.run_as("unverified", self.folder / "k.cl")

    def test_an_atomic_is_its_scalar_and_starts_at_zero(self):
        options = ("--options", "-cl-std=CL3.0")
        self.proposal("kernel void k(global atomic_uint *n) { atomic_fetch_add_explicit(n + 2, 1, memory_order_relaxed, memory_scope_work_group); }", *options)
        self.assertEqual([self.buffers["n"][key] for key in ("type", "count", "fill")], ["uint", 3, 0])
        self.run_as("unverified", self.folder / "k.cl", *options)
