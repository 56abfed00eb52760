"""Headers that an #include names through macros."""
import os
import subprocess
import sys

from support import ClwbTest, buffer, clwb

KERNEL = "\nkernel void k(global int *c) { c[I] = VALUE; }"
QUOTE = "#define QUOTE_(x) #x\n#define QUOTE(x) QUOTE_(x)\n"
REFERENCE = "\nvoid reference(int *c) { for (int i = 0; i < 64; ++i) c[i] = VALUE; }"


class IncludesTest(ClwbTest):
    def setUp(self):
        super().setUp()
        self.write("one.h", "#define VALUE 1")
        self.write("my headers/two.h", "#define VALUE 2")
        self.write("two.h", '#define INNER "my headers/two.h"\n#include INNER')
        self.write("elsewhere/two.h", "#define VALUE 99")

    def run_elsewhere(self, status, path):
        return self.report(status, "run", path, "--samples", 0, cwd=self.folder / "elsewhere")

    def test_the_header_is_found_from_any_working_folder(self):
        default = '#ifndef H\n#define H "one.h"\n#endif\n#include H'
        for start, keys in [(default, {"defines": {"H": '"two.h"'}}), (default, {"options": '-D H="two.h"'}),
                            ('#if WIDE > 1\r#define H <two.h>\r#else\r#define H "one.h"\r#endif\r#include H', {"defines": {"WIDE": 2}}),
                            (QUOTE + "#define FILE_OF(a, b) QUOTE(a##b.h)\n#include FILE_OF(t, wo)", {}),
                            (QUOTE + "#include QUOTE(NAME.h)", {"defines": {"NAME": "two"}})]:
            with self.subTest(start):
                self.run_elsewhere("passed", self.experiment(start + KERNEL, [buffer("c", expect=2)], **keys))

    def test_an_error_in_the_header_is_placed_in_it(self):
        self.write("bad.h", "\nint f(void) { return oops; }")
        found = self.said(self.run_elsewhere("build_failed", self.experiment('#define H "bad.h"\n#include H', [])), "compiler_message", "oops")
        self.assertEqual((found["file"], found["line"]), ("bad.h", 2))

    def test_a_tuned_define_is_not_taken_for_its_first_value(self):
        path = self.experiment("#include H" + KERNEL, [buffer("c", expect=1)], defines={"H": '"one.h"'}, tune={"H": ['"one.h"', '"two.h"']})
        self.said(self.run_elsewhere("build_failed", path), "usage", "a tuned define")

    def test_a_reference_follows_a_change_of_its_header(self):
        path = self.experiment("#define VALUE 1" + KERNEL, [buffer("c")], reference="r.c")
        # The second name depends on a macro of the C compiler's, so only that compiler finds the header.
        for start, header in [('#define H "value.h"\n#include H', "value.h"), (QUOTE + "#include QUOTE(value/__STDC__.h)", "value/1.h")]:
            self.write("r.c", start + REFERENCE)
            for value, status in [(1, "passed"), (2, "mismatch")]:
                with self.subTest(header, value=value):
                    self.write(header, f"#define VALUE {value}")
                    self.run_as(status, path, env={"C_INCLUDE_PATH": str(self.folder)} if "/" in header else None)

    def test_an_export_takes_the_headers_along(self):
        self.write("r.c", "#include H" + REFERENCE)
        path = self.experiment("#include H" + KERNEL, [buffer("c")], reference="r.c", defines={"H": '"two.h"'})
        out = self.folder / "out"
        self.assertEqual(clwb("export", path, "--to", "pyopencl", "--out", out).returncode, 0)
        self.assertIn("#define VALUE 2", [header.read_text() for header in out.glob("*.h")])
        if "ASAN_OPTIONS" in os.environ:
            self.skipTest("exported; the release tests run the same program")
        done = subprocess.run([sys.executable, "main.py"], cwd=out, capture_output=True, text=True, timeout=120, check=False)
        self.assertRegex(done.stdout, "(?m)^Passed", done.stderr)
