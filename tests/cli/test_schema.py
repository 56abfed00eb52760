"""The JSON Schema and clwb's reader must agree on the keys and shapes of an experiment."""
import json
import re

from jsonschema import Draft202012Validator

from support import ROOT, ClwbTest, buffer, launch

SCHEMA = json.loads((ROOT / "resources/experiment.schema.json").read_bytes())
VALIDATOR = Draft202012Validator(SCHEMA)
KERNEL = "kernel void k(global int *c) { c[I] = 1; }"


def complaints(path):
    try:
        document = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        return [str(error)]
    return [f"{list(error.absolute_path)}: {error.message}"
            for error in VALIDATOR.iter_errors(document)]


def with_buffer(**keys):
    return {"buffers": [buffer("c", **keys)]}


def with_step(step):
    return {"steps": [step]}


# Each is one change to a good experiment, under the pointer that clwb gives for it.
BAD = [
    ("/format", {"format": 2}),
    ("/format", {"format": "1"}),
    ("/bufers", {"bufers": []}),
    ("/source", {"source": 3}),
    ("/guard", {"guard": "yes"}),
    ("/params/N", {"params": {"N": [1]}}),
    ("/context_type", {"context_type": "fpga"}),
    ("/queues", {"queues": []}),
    ("/queues", {"queues": [{}] * 65}),
    ("/queues/0/profile", {"queues": [{"profile": True}]}),
    ("/buffers", {"buffers": {}}),
    ("/buffers/0/type", with_buffer(type="int5")),
    ("/buffers/0/count", with_buffer(count=None)),
    ("/buffers/0/flags", with_buffer(flags=["READONLY"])),
    ("/buffers/0/upload", with_buffer(upload="read")),
    ("/buffers/0/fill", with_buffer(fill={"random": [1]})),
    ("/buffers/0/fill/seed", with_buffer(fill={"random": [0, 1], "seed": -1})),
    ("/buffers/0/tolerance/ulp", with_buffer(tolerance={"ulp": 0.5})),
    ("/buffers/0/tolerance/rel", with_buffer(tolerance={"rel": -1})),
    ("/buffers/0/image/order", with_buffer(image={"order": "RGB"})),
    ("/steps/0", with_step({})),
    ("/steps/0/copy", with_step(launch(copy="c"))),
    ("/steps/0/queue", with_step(launch(queue="0"))),
    ("/steps/0/args/c", with_step(launch(args={"c": {}}))),
    ("/steps/0/args/c/sampler/filter", with_step(launch(args={"c": {"sampler": {"filter": "cubic"}}}))),
    ("/steps/0/via", with_step({"snapshot": "c", "as": "s", "via": "write"})),
    ("/steps/0/queue", with_step({"alias": "c", "as": "d", "queue": 0})),
    ("/reference", {"reference": ["r.c"]}),
    ("/buffers/0/shape", with_buffer(shape={"rows": 8})),
    ("/buffers/0/struct", with_buffer(struct=1)),
    ("/buffers/0/fields", with_buffer(fields=["x"])),
    ("/buffers/0/fields/x/type", with_buffer(fields={"x": {"type": "int"}})),
    ("/buffers/0/fill/file", with_buffer(fill={"file": 1})),
    ("/buffers/0/fill/seed", with_buffer(fill={"file": "c.npy", "seed": 1})),
    ("/steps/0/args/c/fields/x", with_step(launch(args={"c": {"fields": {"x": None}}}))),
    ("/steps/0/args/c", with_step(launch(args={"c": {"fields": {}, "local_bytes": 4}}))),
    ("/steps/0/repeat", with_step({"repeat": [2]})),
    ("/steps/0/counter", with_step({"repeat": 2, "counter": 0})),
    ("/steps/0/swap/1", with_step({"repeat": 2, "swap": ["c", 1]})),
    ("/steps/0/id", with_step({"repeat": 2, "id": "loop"})),
    ("/steps/0/steps", with_step(launch(steps=[]))),
    ("/steps/0/steps/0/globl", with_step({"repeat": 2, "steps": [launch(globl=1)]})),
]


def snippets(language, page="*"):
    return [text for path in sorted((ROOT / "docs").glob(page + ".md"))
            for text in re.findall(f"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)]


class SchemaTest(ClwbTest):
    def changed(self, keys):
        good = json.loads(self.experiment(KERNEL, [buffer("c", expect=1)]).read_bytes())
        return self.write("e.json", json.dumps(good | keys))

    def test_the_schema_is_well_formed(self):
        Draft202012Validator.check_schema(SCHEMA)

    def test_every_example_validates(self):
        paths = sorted((ROOT / "kernels").rglob("*.json"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertEqual(complaints(path), [])

    def test_every_case_validates_unless_clwb_refuses_it(self):
        refused = [path for path in sorted(ROOT.glob("tests/cases/*/*/experiment.json")) if complaints(path)]
        self.assertIn("misspelt-key", [path.parent.name for path in refused])
        for path in refused:
            with self.subTest(path.parent.name, complaints=complaints(path)):
                # A file that the reader refuses never gets as far as choosing a device.
                self.assertEqual(self.run_as("invalid", path)["devices"], [])

    def test_both_reject_bad_keys_and_shapes(self):
        for pointer, keys in BAD:
            with self.subTest(pointer, keys=keys):
                path = self.changed(keys)
                self.assertTrue(complaints(path))
                self.assertEqual(self.run_as("invalid", path)["diagnostics"][0]["pointer"], pointer)

    def test_both_need_the_format(self):
        path = self.write("e.json", '{"source": "k.cl"}')
        self.assertTrue(complaints(path))
        self.said(self.run_as("invalid", path), "invalid_experiment", '"format": 1')

    def test_both_accept_short_forms_and_any_letter_case(self):
        path = self.changed({
            "$schema": "experiment.schema.json", "source": ["k.cl"], "options": ["-w"], "context_type": "ALL",
            "buffers": [buffer("c", "Int", flags="cl_mem_write_only", download="MAP", expect=1),
                        {"name": "p", "image": {"width": 2, "height": 2, "order": "CL_RGBA", "channel_type": "float"}}],
            "steps": [{"launch": "k", "global": 64, "id": 7}, {"snapshot": "c", "as": "s", "after": 7}]})
        self.assertEqual(complaints(path), [])
        self.run_as("passed", path)

    def test_both_accept_structs_and_nested_loops(self):
        source = """typedef struct { int x; float2 v; } P;
                    kernel void k(global const P *a, global P *b, P by) { b[I].x = a[I].x + by.x; b[I].v = by.v; }"""
        fields = {"x": {"fill": "i", "expect": "a.x[i] + 6"}, "v": {"expect": "i % 2", "tolerance": {"ulp": 0}}}
        inner = {"repeat": "1 + 2", "counter": "t", "swap": ["a", "b"],
                 "steps": [launch(args={"by": {"fields": {"x": "t", "v": [0, 1]}}})]}
        path = self.experiment(source, [{"name": "a", "struct": "P", "shape": [8, "8"], "fill": 0, "fields": fields},
                                        {"name": "b", "struct": "P", "count": 64}], [{"repeat": 2, "steps": [inner]}])
        self.assertEqual(complaints(path), [])
        self.run_as("passed", path)

    def test_both_accept_numpy_files(self):
        self.run_as("passed", self.changed({}), "--save", f"c={self.folder / 'c.npy'}")
        path = self.changed(with_buffer(fill={"file": "c.npy"}, expect={"file": "c.npy"}))
        self.assertEqual(complaints(path), [])
        self.run_as("passed", path)

    def test_the_manuals_experiments_validate_and_pass(self):
        for source in (ROOT / "kernels").glob("*.cl"):
            self.write(source.name, source.read_bytes())
        whole = [text for text in snippets("json") if '"format"' in text]
        self.assertGreaterEqual(len(whole), 2)
        for text in whole:
            path = self.write("e.json", text)
            self.assertEqual(complaints(path), [])
            self.report("passed", "tune" if '"tune"' in text else "run", path, "--samples", 1)

    def test_the_manuals_fragments_pass_in_their_places(self):
        struct, loop, snapshots = [json.loads(text) for text in snippets("json", "experiment-format") if '"format"' not in text]
        self.run_as("passed", self.experiment("typedef struct { float x, v; } Particle; kernel void k(global Particle *p) { p[I].x += p[I].v; }",
                                              [struct], params={"N": 64}))
        plates = [{"name": "plate", "type": "float", "count": 1, "fill": 0, "expect": 0.3}, {"name": "next", "type": "float", "count": 1}]
        self.run_as("passed", self.experiment("kernel void heat(global float *plate, global float *next, float rate) { *next = *plate + rate; }",
                                              plates, [loop], params={"STEPS": 2, "W": 1, "H": 1}))
        snapshots["steps"][1]["expect"] = "t + 1"
        self.run_as("passed", self.experiment("kernel void orbit(global int *position) { ++position[I]; }",
                                              [{"name": "position", "type": "int", "count": 1, "fill": 0}], [snapshots], params={"N": 1}))
        self.assertIn(snippets("c", "experiment-format")[0], (ROOT / "kernels/histogram.c").read_text())

    def test_the_manuals_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
                target = page.parent / (file or page.name)
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
                self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], page.name)
