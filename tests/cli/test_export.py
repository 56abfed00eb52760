"""clwb export: each exported program is built and run, and must reach the verdict that clwb run reaches."""
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from support import ROOT, TWO_DEVICES, ClwbTest, buffer, clwb, launch
from test_memory_kinds import IMAGES, image_copies, svm_steps

LANGUAGES = ("cpp", "pyopencl")
FLAGS = ["-O0", "-fwrapv", "-ffp-contract=off", "-Wno-overflow"]
VERDICTS = {"passed": "Passed", "unverified": "Unverified", "mismatch": "Failed", "kernel_fault": "Failed"}
SANITIZED = "ASAN_OPTIONS" in os.environ
ADD = "kernel void k(global const int *a, global int *c) { c[I] = a[I] + 1; }"
ADD_BUFFERS = [buffer("a", fill="i"), buffer("c", expect="a[i] + 1")]
CACHING_DEVICE = """import runpy, pyopencl as cl
real_map = cl.enqueue_map_buffer
def overwriting_map(*arguments, **keys):
    mapped, done = real_map(*arguments, **keys)
    mapped[:] = 0
    print("overwritten")
    return mapped, done
cl.enqueue_map_buffer = overwriting_map
runpy.run_path("main.py", run_name="__main__")
"""


def run(*command, cwd, env=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | (env or {}), capture_output=True,
                          text=True, timeout=300, check=False)


class Export(ClwbTest):
    @classmethod
    def setUpClass(cls):
        if SANITIZED:
            return
        # Every main.cpp starts with the same includes, which take most of its time to compile.
        shared = tempfile.TemporaryDirectory()
        cls.addClassCleanup(shared.cleanup)
        clwb("export", ROOT / "kernels/vector_add.json", "--to", "cpp", "--out", shared.name)
        lines = Path(shared.name, "main.cpp").read_text().splitlines(keepends=True)
        cls.header = Path(shared.name, "all.h")
        cls.header.write_text("".join(line for line in lines if line.startswith("#")))
        run("c++", "-std=c++20", *FLAGS, "-x", "c++-header", cls.header, cwd=shared.name).check_returncode()

    def export(self, path, language, *options):
        out = Path(tempfile.mkdtemp(dir=self.folder))
        self.report("built", "export", path, "--to", language, "--out", out, *options)
        return out

    def skip_programs_if_sanitized(self):
        """Sanitizers watch only the exporter, so a test does all its exports before it builds a program."""
        if SANITIZED:
            self.skipTest("exported; the release tests build and run the same program")

    def build(self, out):
        """Builds the program in this folder, and gives the command that runs it."""
        self.skip_programs_if_sanitized()
        if (out / "main.py").exists():
            return [sys.executable, "main.py"]
        reference = ["-x", "c", "call_reference.c"] if (out / "call_reference.c").exists() else []
        uses_svm = "clSVMAlloc" in (out / "main.cpp").read_text()  # its includes are for another version of OpenCL
        done = run("c++", "-std=c++20", *FLAGS, *([] if uses_svm else ["-include", self.header]), "-c", "main.cpp", cwd=out)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        done = run("c++", *FLAGS, "main.o", *reference, "-o", "main", "-lOpenCL", cwd=out)
        self.assertEqual(done.returncode, 0, done.stderr)
        return ["./main"]

    def ends(self, out, command, verdict, env=None):
        done = run(*command, cwd=out, env=env)
        last = (done.stdout.splitlines() or [""])[-1].split(":")[0]
        self.assertEqual((last, done.returncode), (verdict, int(verdict == "Failed")), done.stdout + done.stderr)
        return done.stdout

    def programs(self, path, *options):
        with ThreadPoolExecutor(2) as pool:
            folders = [self.export(path, language, *options) for language in LANGUAGES]
            return list(zip(folders, pool.map(self.build, folders)))

    def both_pass(self, path):
        self.run_as("passed", path)
        programs = self.programs(path)
        for out, command in programs:
            self.ends(out, command, "Passed")
        return programs

    def agree(self, status, path, said=""):
        """A run has this status, and the Python program has the same verdict and prints `said`."""
        self.run_as(status, path, "--samples", 0)
        out = self.export(path, "pyopencl")
        if not SANITIZED:
            self.assertIn(said, self.ends(out, self.build(out), VERDICTS[status]))

    def all_fail_with(self, programs, source, said):
        for out, command in programs:
            (out / "k.cl").write_text("#define I get_global_id(0)\n" + source)
            self.assertIn(said, self.ends(out, command, "Failed"))

    def test_a_reference_that_reads_an_unfilled_buffer_does_not_pass(self):
        self.write("r.c", "void reference(const int *t, float *c) { for (int i = 0; i < 64; ++i) c[i] = t[i]; } int main() {}")
        path = self.experiment("kernel void k(global const int *t, global float *c) { c[I] = t[I]; }",
                               [buffer("t"), buffer("c", "float", fill=0)], reference="r.c")
        for out, command in self.programs(path):
            self.ends(out, command, "Unverified")

    def test_a_reference_that_writes_nothing_does_not_pass(self):
        self.write("r.c", "void reference(int *d) {}")
        out = self.export(self.experiment(ADD, [*ADD_BUFFERS, buffer("d")], reference="r.c"), "pyopencl")
        self.ends(out, self.build(out), "Unverified")

    def test_floats_stay_floats_and_defines_win_over_options(self):
        path = self.experiment("kernel void k(global const float *a, global int *c) { c[I] = (int)(a[I] * 1000000) + X; }",
                               [buffer("a", "float", fill={"random": [0, 1]}), buffer("c", expect="(int)(a[i] * 1000000) + 3")],
                               defines={"X": 3}, options="-DX=4")
        out = self.export(path, "pyopencl")
        self.ends(out, self.build(out), "Passed")

    def test_force_stays_in_its_folder_and_spares_the_experiment(self):
        path, precious = self.experiment(ADD, ADD_BUFFERS), self.write("precious", "mine")
        (self.folder / "out").mkdir()
        (self.folder / "out/k.cl").symlink_to(precious)
        self.report("built", "export", path, "--to", "cpp", "--out", self.folder / "out", "--force")
        self.assertEqual(precious.read_text(), "mine")
        self.write("k.cl", "\ufeff" + (self.folder / "k.cl").read_text())
        self.said(self.report("invalid", "export", path, "--to", "cpp", "--out", self.folder, "--force"), "file_error", "own 'k.cl'")

    def test_every_example_passes(self):
        def passes(example, language):
            out = self.export(example, language)
            self.ends(out, self.build(out), "Passed", env=TWO_DEVICES if example.stem == "two_devices" else None)

        with ThreadPoolExecutor(2) as pool:
            jobs = {(example.stem, language): pool.submit(passes, example, language)
                    for example in sorted(ROOT.glob("kernels/*.json")) for language in LANGUAGES
                    if not example.with_suffix(".py").exists()}  # a Python reference is refused
        self.assertGreater(len(jobs), 30)
        for key, job in jobs.items():
            with self.subTest(key):
                job.result()

    def test_every_kind_of_image(self):
        path = self.experiment(*image_copies(IMAGES, flags=["COPY_HOST_PTR"]))
        self.said(self.report("invalid", "export", path, "--to", "pyopencl", "--out", self.folder / "out"), "not_exportable", "image1d_t a0")
        out = self.export(path, "cpp")
        self.agree("passed", self.experiment(*image_copies(["image2d_array_t", "image3d_t"])))
        self.ends(out, self.build(out), "Passed")

    def test_svm_of_either_grain(self):
        source, buffers, steps = svm_steps("fine")
        path = self.experiment(source, [*buffers, buffer("d")], [*steps, {"copy": "c", "to": "d"}])
        self.said(self.report("invalid", "export", path, "--to", "cpp", "--out", self.folder / "out"), "not_exportable", "between SVM and a buffer")
        buffers[1]["svm"] = "coarse"
        programs = self.both_pass(self.experiment(source, buffers, steps))
        self.all_fail_with(programs, "kernel void k(global const int *a, global int *c) { c[I + 1] = 1; }", "c: written past its end")

    def test_cmake_builds_a_program_with_a_reference(self):
        out = self.export(ROOT / "kernels/heat.json", "cpp", "--set", "STEPS=7")
        self.skip_programs_if_sanitized()
        for command in (["-B", "build", "-DCMAKE_BUILD_TYPE=None"], ["--build", "build"]):
            done = run("cmake", *command, cwd=out)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.ends(out, ["build/main"], "Passed")
        text = (out / "main.cpp").read_text()
        for part in ("const int64_t STEPS = 7;", "< STEPS; ++", "std::swap(plate_buffer, next_buffer);"):
            self.assertIn(part, text)
        self.assertNotIn("random_integers", text)

    def test_a_program_has_only_its_helpers_and_nothing_meant_for_linters(self):
        path = self.experiment(ADD, ADD_BUFFERS)
        cpp = (self.export(path, "cpp") / "main.cpp").read_text()
        python = (self.export(path, "pyopencl") / "main.py").read_text()
        self.assertIn("\ndef launch(queue, kernel, global_size, local_size=None, offset=None, waits=None):\n", python)
        self.assertIn("\n    def compare(self, name, got, want, tolerance=Tolerance(), skipped=None):\n", python)
        for unwanted in ("random_reals", "Trial", "Doubts", "MOST_PATTERNS", "import ctypes", "helper:", "#pragma", "# type:", "typing"):
            self.assertNotIn(unwanted, cpp + python)

    def test_faulty_kernels_fail(self):
        programs = self.both_pass(self.experiment(ADD, ADD_BUFFERS))
        self.all_fail_with(programs, ADD.replace("+ 1", "+ 1 + (I == 9)"), "c[9] is 11, expected 10")
        self.all_fail_with(programs, ADD.replace("; }", "; c[64] = 0; }"), "c: written past its end")
        self.all_fail_with(programs, ADD.replace("; }", "; ((global int *)a)[64] = 0; }"), "a: written past its end")

    def test_rounding_excuses_cancellation_and_nothing_else(self):
        """Most values are so large that `abs` at its limit would let the others be anything."""
        source = """kernel void k(global const float *a, global float *c) {
            c[I] = I < 40 ? -1e9f : nextafter(a[I], 0.0f) - 1000; }"""
        buffers = [buffer("a", "float", fill="1000 + i / 700.0"), buffer("c", "float", expect="i < 40 ? -1e9 : a[i] - 1000")]
        programs = self.both_pass(self.experiment(source, buffers))
        self.all_fail_with(programs, source.replace("- 1000", "- 1000 + (I == 50)"), "than rounding explains; c[50] is")

    def test_rounding_of_a_file_is_found_on_the_device(self):
        np.save(self.folder / "c.npy", np.float32([-1e9] * 40 + [0.5] * 24))
        buffers = [buffer("a", "float", fill=1000.5), buffer("c", "float", expect={"file": "c.npy"})]
        source = "kernel void k(global const float *a, global float *c) { c[I] = I < 40 ? -1e9f : a[I] - 1000.001f; }"
        self.agree("passed", self.experiment(source, buffers))
        self.agree("mismatch", self.experiment(source.replace("1000.001f", "1000.5f"), buffers), "c: 24 of those differ")

    def test_without_float_inputs_only_the_floor_excuses(self):
        path = self.experiment("kernel void k(global float *c) { c[I] = I < 40 ? -1e9f : 0; }",
                               [buffer("c", "float", expect="i < 40 ? -1e9 : 0.5")])
        self.agree("mismatch", path, "c: 24 of those differ")

    def test_a_result_may_not_depend_on_the_poison(self):
        source = "kernel void k(global int *c) { c[I] = max(c[I], 0) * 0 + 7; }"
        programs = self.both_pass(self.experiment(source, [buffer("c", expect=7)]))
        for body, said in [("max(c[I], 7)", "wrong from a high start"), ("c[I] + 7", "right from a zero start"),
                           ("c[I] == INT_MIN ? 0 : 7", "wrong from a low start")]:
            self.all_fail_with(programs, source.replace("max(c[I], 0) * 0 + 7", body), said)

    def test_abs_holds_for_integers_and_never_admits_the_poison(self):
        source = "kernel void k(global uchar *c) { c[I] = I + 171; }"
        programs = self.both_pass(self.experiment(source, [buffer("c", "uchar", expect="i + 170", tolerance={"abs": 2})]))
        self.all_fail_with(programs, source.replace("171", "173"), "c: 0 of 64 match")
        self.all_fail_with(programs, source.replace("c[I] = I + 171;", ""), "c: 0 of 64 match")

    def test_an_expectation_that_divides_by_zero_is_an_error(self):
        path = self.experiment(ADD, [ADD_BUFFERS[0], buffer("c", expect="(a[i] + 1) / ZERO")], params={"ZERO": 0})
        for out, command in self.programs(path):
            done = run(*command, cwd=out)
            self.assertEqual(done.returncode, 2, done.stdout)
            self.assertIn("divides by zero", done.stderr)

    def test_racing_steps_and_an_expectation_that_was_not_judged_do_not_pass(self):
        steps = [launch(), launch(queue=1, after=[])]
        self.agree("unverified", self.experiment(ADD, ADD_BUFFERS, steps, queues=[{}, {}]), "steps race")
        buffers = [*ADD_BUFFERS, buffer("d", fill=0, expect=1, flags=["USE_HOST_PTR"])]
        steps = [launch(), {"host_edit": "d", "via": "host", "value": 1}]
        self.agree("unverified", self.experiment(ADD, buffers, steps), "expectation of d was not judged")

    def test_a_write_to_a_read_only_buffer_fails_even_without_guards(self):
        source = "kernel void k(global int *a, global int *c) { c[I] = a[I] + 1; a[I] = 0; }"
        buffers = [buffer("a", fill="i", flags=["READ_ONLY"]), ADD_BUFFERS[1]]
        self.agree("kernel_fault", self.experiment(source, buffers, guard=False), "a: written where it is READ_ONLY")

    def test_an_upload_by_map_keeps_the_edit_of_a_borrowed_array(self):
        """PoCL maps such a buffer in place, so this makes each map overwrite the array, as a caching device may."""
        buffers = [buffer("a", fill="i", flags=["USE_HOST_PTR"]), buffer("c", expect=6)]
        steps = [{"host_edit": "a", "via": "host", "value": 5}, {"upload": "a", "via": "map"}, launch()]
        out = self.export(self.experiment(ADD, buffers, steps), "pyopencl")
        (out / "caching.py").write_text(CACHING_DEVICE)
        self.skip_programs_if_sanitized()
        self.assertIn("overwritten", self.ends(out, [sys.executable, "caching.py"], "Passed"))

    def test_a_short_launch_fails_even_where_the_poison_is_expected(self):
        path = self.experiment("kernel void k(global uchar *c) { c[I] = 0xcd; }", [buffer("c", "uchar", expect=0xcd)],
                               [launch(size=63)])
        for out, command in self.programs(path):
            self.assertIn("c: 63 of 64 match", self.ends(out, command, "Failed"))

    def test_comparing_nothing_is_no_pass(self):
        for out, command in self.programs(self.write("bare.cl", "#define I get_global_id(0)\n" + ADD)):
            self.ends(out, command, "Unverified")

    def test_a_reference_that_changes_no_fill_is_no_pass(self):
        self.write("r.c", "void reference(int *c) {}")
        path = self.experiment("kernel void k(global int *c) {}", [buffer("c", fill=0)], reference="r.c")
        for out, command in self.programs(path):
            self.ends(out, command, "Unverified")

    def test_values_are_those_of_a_run(self):
        """Each fill is compared, bit for bit, with what clwb itself saved of it."""
        fills = [("int", "(i - 30) / 7 + (i - 30) % 7 * 100 + -N / 5"), ("uint", "(uint)i * 2654435761u >> 7"),
                 ("uchar", "i * 37 + 200"), ("long", "(int)(i * 100000) * 100000 / 3"), ("int", "-1 < 1u * (int)i"),
                 ("long", "BIG * 6364136223846793005 + i"), ("ulong", "~(ulong)i / 3 + (1 << 40)"),
                 ("int", "i != 3 && 100 / (i - 3) > 9 || !(i & 1)"), ("int", "(i > 3) + (i > 5) - (char)(i * 9)"),
                 ("float", "0.1f * i + (float)N / 3"), ("double", "round(i / 2.0 - 9) + fmod(i - 9, 4) + sqrtf(i)"),
                 ("long", "clamp(i - 9, -2, 7u) + abs(5 - i) + ceil_div(i - 9, 4)"), ("half", "i / 7.0"),
                 ("long", "(i % 2 ? -1 : 0xffffffff) + (i & 6 ^ 3) + (i < 9 == 1)"), ("int", "THIRD * i"),
                 ("char", {"random": [-128, 127]}), ("long", {"random": ["LONG_MIN", "LONG_MAX"]}),
                 ("uint", {"random": [5, "N"], "seed": 3}), ("float", {"random": [-0.1, 0.7]}),
                 ("half", {"random": [0.1, 0.11]}), ("double", {"random": [0, 1]})]
        buffers = [buffer(f"v{n}", kind, "N", fill=fill, download="read") for n, (kind, fill) in enumerate(fills)]
        keys = {"params": {"N": "1e3 > 5 ? (1 << 36) >> 30 : 0", "BIG": 77, "THIRD": "(5 - N) / 3"}}
        source, steps = "kernel void k() {}", [launch(size=1)]
        saves = [part for entry in buffers for part in ("--save", f"{entry['name']}={self.folder}/{entry['name']}.npy")]
        self.run_as("unverified", self.experiment(source, buffers, steps, **keys), "--samples", 0, *saves)
        for entry in buffers:
            entry.update(expect={"file": entry["name"] + ".npy"}, tolerance={"ulp": 0})
        self.both_pass(self.experiment(source, buffers, steps, **keys))

    def test_names_and_text_stay_text(self):
        self.write("头 files/a b.h", "#define ONE (TEXT[1] == '\\\\')")
        np.save(self.folder / "数 据.npy", np.asfortranarray(np.arange(64, dtype=">i4").reshape(8, 8)))
        source = '#include "a b.h"\nkernel void k(global const int *a, global int *c) { c[I] = a[I] + ONE; }'
        buffers = [buffer("class", count="lambda", fill={"file": "数 据.npy"}),
                   buffer("queue", count="EOF", expect="(i ? class[i - 1] : -1) * 0 + class[i] + np"),
                   buffer("class_buffer", fill=0), buffer("errno", fill=1), buffer("launch", fill=2)]
        self.both_pass(self.experiment(
            source, buffers, [launch(args={"a": "class", "c": "queue"})], include_dirs=["头 files"],
            params={"lambda": 64, "EOF": "lambda", "np": 1}, defines={"TEXT": '"\\"\\\\"'},
            title='coding: nonsense """\n#error \\', description="*/ 说明\r\nraise SystemExit(7) \\"))

    def test_structs_vectors_loops_and_hidden_buffers(self):
        source = """typedef struct { char tag; float3 x; } P;
            kernel void k(global P *p, global float3 *v, P by) { p[I].x += by.x; p[I].tag = by.tag; v[I] *= 2; }
            kernel void add(global const int *a, global int *b, int t) { b[I] = a[I] + t; }"""
        self.write("r.c", "void reference(P *p, P by) { for (int i = 0; i < 64; ++i) p[i].tag = by.tag; }")
        buffers = [{"name": "p", "struct": "P", "count": 64,
                    "fields": {"x": {"fill": "i", "expect": "p.x[i] + i % 3", "tolerance": {"abs": 0.01}}}},
                   buffer("v", "float3", fill="i", expect="2 * v[i]", flags=["HOST_NO_ACCESS"]),
                   buffer("a", fill="i", expect="i + 33", flags=["USE_HOST_PTR"]), buffer("b", download="pinned")]
        steps = [launch(args={"by": {"fields": {"tag": 5, "x": [0, 1, 2]}}}),
                 {"repeat": 3, "counter": "t", "swap": ["a", "b"], "steps": [
                     launch("add"), {"host_edit": "b", "via": "map", "value": "b[i] + 10 * t", "queue": 1}]}]
        programs = self.both_pass(self.experiment(source, buffers, steps, reference="r.c",
                                                  queues=[{"out_of_order": True}, {}]))
        self.all_fail_with(programs, source.replace("+= by.x", "+= by.x + 0.02f"), "p.x: 0 of 192 match")

    def test_refusals_name_their_cause(self):
        image = {"name": "picture", "image": {"width": 4, "height": 4}, "fill": 0, "upload": "map"}
        for language, extra, parts in [("pyopencl", buffer("g", "float", fill="tgamma(i)"), ["fill of g", "tgamma"]),
                                       ("cpp", image, ["map", "picture"]),
                                       ("cpp", buffer("d", expect="c[i]"), ["expectation of d", "c has no fill"])]:
            path = self.experiment(ADD, [*ADD_BUFFERS, extra])
            report = self.report("invalid", "export", path, "--to", language, "--out", self.folder / "out")
            self.said(report, "not_exportable", *parts)
        self.report("build_failed", "export", self.experiment("nonsense", ADD_BUFFERS), "--to", "cpp", "--out",
                    self.folder / "out")
        self.assertFalse((self.folder / "out").exists())

    def test_a_differing_file_is_kept_unless_forced(self):
        command = ["export", self.experiment(ADD, ADD_BUFFERS), "--to", "cpp", "--out", self.folder]
        mine = self.write("main.cpp", "// mine")
        self.said(self.report("invalid", *command), "file_error", "main.cpp", "--force")
        self.assertEqual(mine.read_text(), "// mine")
        self.assertFalse((self.folder / "CMakeLists.txt").exists())
        self.assertEqual(self.report("built", *command, "--force")["files"], ["main.cpp", "k.cl", "CMakeLists.txt"])
        self.assertIn("int main(", mine.read_text())
        self.report("built", *command)
