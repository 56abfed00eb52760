"""Sources that a C++ host includes as strings, and files that are no sources."""
import json

from support import ClwbTest, buffer, launch

CODE = """kernel void k(global const int *x, global int *y) {
    int i = get_global_id(0);
    y[i] = 2 * x[i];
}"""
# Each has one line before the code.
WRAPPERS = {"raw": 'R"(\n%s\n)"\n',
            "delimited": 'static const char *const source = R"CLC(\n%s\n)CLC";\n',
            "in a namespace": 'namespace gpu { const std::string code = std::string(R"(\n%s\n)"); }\n',
            "macro": "STRINGIFY(\n%s\n)\n",
            "declared": "const char *source = MSTRINGIFY(\n%s\n);\n",
            "own macro": "const char *source = OCL_CODE( // passed to the driver\n%s\n);\n"}


class WrappedSourcesTest(ClwbTest):
    def wrapped(self, text):
        self.write("k.cl", text)
        return self.write("e.json", json.dumps({"format": 1, "source": "k.cl", "steps": [launch()],
                                                "buffers": [buffer("x", fill="i"), buffer("y", expect="2 * i")]}))

    def place(self, report):
        return next((entry["line"], entry["column"]) for entry in report["diagnostics"] if entry["severity"] == "error")

    def test_each_wrapper_runs_as_it_is(self):
        for name, wrapper in WRAPPERS.items():
            with self.subTest(name):
                self.run_as("passed", self.wrapped(wrapper % CODE))

    def test_errors_keep_their_line_and_column(self):
        bad = CODE.replace("2 * x", "2 * z")
        wanted = self.place(self.run_as("build_failed", self.wrapped("\n" + bad)))
        self.assertEqual(wanted, (4, 16))
        for name in ("delimited", "macro"):
            for end in ("\n", "\r\n", "\r"):
                with self.subTest(name, end=end):
                    text = "\ufeff" + (WRAPPERS[name] % bad).replace("\n", end)
                    self.assertEqual(self.place(self.run_as("build_failed", self.wrapped(text))), wanted)

    def test_pieces_headers_and_escaped_directives(self):
        self.write("common.opencl", 'R"(\n#define TWO 2\n)"')
        self.run_as("passed", self.wrapped('#include "common.opencl"\nR"(\n#define I get_global_id(0)\n)"\n// The compiler limits a literal.\n'
                                           'R"(kernel void k(global const int *x, global int *y) { y[I] = TWO * x[I]; })"'))
        self.run_as("passed", self.wrapped("#define STRINGIFY(...) #__VA_ARGS__\nconst char *source =\n"
                                           "STRINGIFY(\n\\n#define TWO 2\\n\n" + CODE.replace("2", "TWO") + "\n);"))

    def test_a_kernel_that_uses_such_a_macro_itself_is_left_alone(self):
        self.run_as("passed", self.wrapped("#define STRINGIFY(x) #x\nconstant char name[] = STRINGIFY(a; b);\n" + CODE))

    def test_a_broken_wrapper_is_named_with_its_line(self):
        for text, part in {'\nR"x(\n' + CODE + '\n)"': 'line 2 opens a raw string that never ends: close it with )x"',
                           'auto s = R"(int a;)"\n+ options + R"(\n' + CODE + ')";': "line 2 puts options between the pieces"}.items():
            with self.subTest(part):
                self.said(self.run_as("invalid", self.wrapped(text)), "invalid_experiment", "k.cl", part)

    def test_every_tool_sees_the_code_at_its_lines(self):
        for name in ("raw", "declared"):
            with self.subTest(name):
                path = self.wrapped(WRAPPERS[name] % CODE)
                self.run_as("unverified", self.folder / "k.cl")
                trace = self.report("passed", "debug", path, "--item", 3)["trace"]
                self.assertEqual([entry["line"] for entry in trace if entry["accesses"]], [4])
                self.report("built", "export", path, "--to", "pyopencl", "--out", self.folder / name)
                self.assertEqual((self.folder / name / "k.cl").read_text().strip(), CODE)
                path = self.wrapped(WRAPPERS[name] % CODE.replace("x[i]", "x[i + 1]"))
                self.assertEqual(self.said(self.run_as("kernel_fault", path, "--sanitize"), "invalid_access")["line"], 4)

    def test_spir_v_is_named(self):
        module = b"\x03\x02\x23\x07\x00\x00\x01\x00" + bytes(12)
        for contents in (module, module[3::-1] + module[4:]):
            for path in (self.wrapped(contents), self.folder / "k.cl", self.write("k.spv", contents)):
                self.said(self.run_as("invalid", path), "invalid_experiment", "it is a SPIR-V module")
        self.said(self.run_as("invalid", self.wrapped(CODE.encode("utf-16"))), "invalid_experiment", "save it as UTF-8")
