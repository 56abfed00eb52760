"""The cache folder: what is compiled into it and when, and what happens if it is damaged or cannot be written."""
import os

from support import ClwbTest, buffer, clwb

COPY = "kernel void k(global const int *a, global int *c) { c[I] = a[I]; }"


class CachesTest(ClwbTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache/clworkbench"
        self.env = {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def count_compilations(self):
        """From now on the C compiler is a script. Gives a function that tells how often it ran since the last call."""
        log = self.write("bin/log", "")
        self.write("bin/counting-cc", '#!/bin/sh\necho >> "${0%/*}/log"\nexec cc "$@"\n').chmod(0o755)
        self.env |= {"CC": "counting-cc", "PATH": f"{log.parent}:{os.environ['PATH']}"}

        def count():
            runs = len(log.read_text())
            log.write_text("")
            return runs
        return count

    def test_files_that_were_cut_short_are_made_again(self):
        self.write("r.c", "void reference(const int *a, int *c) { for (int i = 0; i < 64; ++i) c[i] = a[i]; }")
        path = self.experiment(COPY, [buffer("a", fill="3 * i"), buffer("c")], reference="r.c")
        self.run_as("passed", path, env=self.env)
        for patterns, kept in [(["host-code/*.so", "pocl/**/k.so"], 0.1), (["pocl/**/program.bc"], 0.9), (["**/*.so", "**/*.bc"], 0)]:
            with self.subTest(patterns):
                for pattern in patterns:
                    files = list(self.cache.glob(pattern))
                    self.assertTrue(files)
                    for file in files:
                        os.truncate(file, int(file.stat().st_size * kept))
                self.run_as("passed", path, env=self.env)
        whole = {file: file.stat().st_mtime_ns for pattern in ("**/*.so", "**/*.bc") for file in self.cache.glob(pattern)}
        self.run_as("passed", path, env=self.env)
        self.assertEqual({file: file.stat().st_mtime_ns for file in whole}, whole)

    def test_a_cache_that_cannot_be_written_is_named(self):
        blocked = str(self.write("file", "") / "cache")  # permissions would not stop root
        path = self.experiment(COPY, [buffer("a", fill=1), buffer("c")])
        for variable in ("XDG_CACHE_HOME", "POCL_CACHE_DIR"):
            with self.subTest(variable):
                found = self.said(self.run_as("invalid", path, env={variable: blocked}), "no_device", blocked, f"set {variable}")
                self.assertNotIn("install", found["message"].lower())
                listed = clwb("devices", env={variable: blocked}).stdout
                self.assertIn(f"set {variable}", listed)
                self.assertNotIn("apt install", listed)

    def test_many_expressions_take_one_run_of_the_compiler_and_are_kept_one_by_one(self):
        compilations = self.count_compilations()
        buffers = [buffer(f"b{n}", fill=f"i * {n}", expect=f"{n} * i") for n in range(20)]
        self.run_as("passed", self.experiment("kernel void k() {}", buffers), env=self.env)
        self.assertEqual(compilations(), 1)
        self.run_as("passed", self.experiment("kernel void k() {}", buffers[7:2:-1]), env=self.env)
        self.assertEqual(compilations(), 0)
        buffers[5]["expect"] = "5 * i + 1"
        report = self.run_as("mismatch", self.experiment("kernel void k() {}", buffers), env=self.env)
        self.assertEqual(([entry["name"] for entry in report["results"] if entry["mismatches"]], compilations()), (["b5"], 1))

    def test_the_one_bad_expression_among_many_is_pointed_at(self):
        compilations = self.count_compilations()
        buffers = [buffer(f"b{n}", "float", fill=f"i * {n}") for n in range(32)]
        buffers[29]["expect"] = "b0[i] % 2"
        found = self.said(self.run_as("invalid", self.experiment("kernel void k() {}", buffers), env=self.env), "invalid_experiment", "is not valid C")
        self.assertEqual(found["pointer"], "/buffers/29/expect")
        self.assertLess(compilations(), len(buffers) / 2)
