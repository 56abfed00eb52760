"""Data files of every format, written by NumPy and PIL as users write them."""
import subprocess
import sys
import unittest.mock
import zipfile

import numpy as np
from PIL import Image

from support import CLWB, ClwbTest, buffer, clwb, launch, result

NOTHING = "kernel void k() {}"
ITEMS = """typedef struct { char tag; float3 at; int id; } Item;
kernel void k(global Item *p) {}"""
RANDOM = np.random.default_rng(1)


def image(name, width, height, order, channel_type, **keys):
    return {"name": name, "image": {"width": width, "height": height, "order": order, "channel_type": channel_type}, **keys}


class DataFilesTest(ClwbTest):
    def holding(self, name, values, type="int", **keys):
        """A buffer that is filled from a file, and must then hold these values."""
        self.buffers = getattr(self, "buffers", 0) + 1
        return buffer(f"b{self.buffers}", type, len(values), fill={"file": name, **keys}, expect=np.ravel(values).tolist())

    def passes(self, buffers, *arguments, source=NOTHING):
        return self.run_as("passed", self.experiment(source, buffers, [launch(size=1)]), "--samples", 0, *arguments)

    def refuses(self, entry, *parts):
        self.said(self.run_as("invalid", self.experiment(NOTHING, [entry])), "invalid_experiment", *parts)

    def test_every_type_order_and_version_of_npy(self):
        types = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long",
                 "u8": "ulong", "f2": "half", "f4": "float", "f8": "double", "?": "uchar"}
        buffers = []
        for number, (code, type) in enumerate(types.items()):
            for order in "<>":
                values = np.arange(24).reshape(2, 3, 4).astype(order + code)
                name = f"{number}{order == '<'}.npy"
                with open(self.folder / name, "wb") as file:
                    np.lib.format.write_array(file, np.asarray(values, order="CF"[number % 2]), (1 + number % 3, 0))
                buffers.append(self.holding(name, values.ravel().astype(int), type))
        self.passes(buffers)

    def test_archives(self):
        a, b = np.arange(5, dtype="i4"), np.arange(5, dtype="i4")[::-1]
        np.savez(self.folder / "stored.npz", a=a, b=b)
        np.savez_compressed(self.folder / "deflated.NPZ.npz", b)
        with unittest.mock.patch.object(zipfile, "ZIP64_LIMIT", 16):
            np.savez_compressed(self.folder / "wide.npz", a=a, b=b)
        self.assertIn(b"PK\x06\x06", (self.folder / "wide.npz").read_bytes())
        self.passes([self.holding("stored.npz", b, array="b"), self.holding("deflated.NPZ.npz", b), self.holding("wide.npz", b, array="b")])
        self.refuses(self.holding("stored.npz", a), "2 arrays", "'array'")
        self.write("damaged.npz", (self.folder / "stored.npz").read_bytes().replace(a.tobytes(), b.tobytes()))
        self.refuses(self.holding("damaged.npz", b, array="a"), "damaged")

    def test_tables(self):
        values = np.array([[1.5, -2], [3, 4.25], [5, 6e3]])
        np.savetxt(self.folder / "plain.txt", values)
        np.savetxt(self.folder / "named.csv", values, delimiter=",", header="x,y")
        self.write("german.CSV", "\ufeffMessung\r\n\r\nx;y\r\n1,5;-2\r\n3;4,25\r\n5;6000\r\n;\r\n")
        self.write("unicode.txt", "名\tx\n\"a\tb\"\t1.5\nc\t3\nd\t5".encode("utf-16"))
        self.passes([self.holding("plain.txt", values.ravel(), "float"), self.holding("plain.txt", values[:, 1], "float", column=1),
                     self.holding("named.csv", values[:, 0], "float", column="X"), self.holding("german.CSV", values, "float2"),
                     self.holding("unicode.txt", values[:, 0], "float", column="x")])

    def test_a_bad_cell_is_named(self):
        for text, parts in [("x,y\n1,2\n3,four\n", ["row 3, column 2", "'four'"]), ("1,2\n,4\n", ["row 2, column 1 is empty"]),
                            ("1,2\n3,4.5\n", ["row 2, column 2", "4.5"]), ('"1,234",2\n3,4\n', ["row 1, column 1"]),
                            ("1,2\n3,4\n5,6\n", ["6 values in 3 rows of 2 columns", "has 4"])]:
            self.write("t.csv", text)
            self.refuses(buffer("a", count=4, fill={"file": "t.csv"}), *parts)

    def test_no_row_is_dropped_or_added_silently(self):
        for first in ("n/a", "#DIV/0!", "(3)", "１２", '""'):
            self.write("t.csv", f"v\n{first}\n1\n2\n")
            self.refuses(buffer("a", count=2, fill={"file": "t.csv"}), "row 2, column 1 is")
        self.write("t.csv", "name,v\na,1\nb,2\nTotal,3\n")
        self.refuses(buffer("a", count=3, fill={"file": "t.csv", "column": "v"}), "last row, 4", "'Total'")
        self.write("t.csv", "2024-01-02\n2theta\n1\n\n2\n")
        self.passes([self.holding("t.csv", [1, 2])])

    def test_a_transposed_file_is_named(self):
        def grid(name, type="int", key="fill"):
            return {"name": "a", "type": type, "shape": [3, 4], "fill": "i", "expect": "i", key: {"file": name}}

        for type, shape, is_transposed in [("int", (4, 3), True), ("int", (3, 4), False), ("int", (12, 1), False),
                                           ("int2", (4, 3, 2), True), ("int4", (3, 4, 4), False), ("int4", (12, 4), False)]:
            np.save(self.folder / "a.npy", np.arange(np.prod(shape), dtype="i4").reshape(shape))
            for key in ("fill", "expect"):
                warnings = [(each["pointer"], each["message"]) for each in self.passes([grid("a.npy", type, key)])["diagnostics"]]
                message = ("'a.npy' may be transposed: its rows have 3 elements, and those of a have 4. The values are taken in "
                           "the file's order: transpose the array, or change the shape")
                self.assertEqual(warnings, [(f"/buffers/0/{key}", message)] if is_transposed else [], (type, shape))
        np.savetxt(self.folder / "a.csv", np.arange(12).reshape(4, 3), "%d", ",")
        self.refuses(grid("a.csv"), "it has 4 rows of 3, and a has 3 rows of 4")

    def test_the_numbered_headings_of_pandas_are_named(self):
        self.write("a.csv", "0,1\n5,6\n7,8\n")
        self.refuses(self.holding("a.csv", [5, 6, 7, 8]), "6 values in 3 rows", "header=False", "has 4")
        self.passes([self.holding("a.csv", [6, 8], column="1"), self.holding("a.csv", [0, 1, 5, 6, 7, 8])])

    def test_raw_files(self):
        self.write("a.raw", b"head" + np.arange(3, dtype="<i4").tobytes())
        self.passes([self.holding("a.raw", [0, 1, 2], offset=4)])
        self.refuses(self.holding("a.raw", [0, 1, 2]), "4 values in 16 bytes", "3 values in 12 bytes")
        self.refuses(self.holding("a.raw", [0, 1, 2], column=0), "'column' is only for")

    def test_a_raw_file_may_hold_the_bytes_of_a_npy_file(self):
        with open(self.folder / "a.bin", "wb") as file:
            np.save(file, np.arange(3, dtype="i4"))
        self.passes([self.holding("a.bin", np.fromfile(self.folder / "a.bin", "u1"), "uchar"), self.holding("a.bin", [0, 1, 2])])

    def raw_items(self, name, padding, **changed):
        """Two Items in the device's layout, with this byte wherever no member is."""
        layout = np.dtype({"names": ["tag", "at", "id"], "formats": ["i1", ("f4", 3), "i4"], "offsets": [0, 16, 32], "itemsize": 48})
        memory = bytearray([padding]) * 96
        for member, values in ({"tag": [-1, 1], "at": [[1, 2, 3], [4, 5, 6]], "id": [7, 8]} | changed).items():
            np.frombuffer(memory, layout)[member] = values
        self.write(name, bytes(memory))
        return {"file": name}

    def test_raw_structs_are_compared_without_their_padding(self):
        def run(status, expect, **keys):
            entry = {"name": "p", "struct": "Item", "count": 2, "fill": self.raw_items("in.bin", 0xAA), "expect": expect, **keys}
            return self.run_as(status, self.experiment(ITEMS.replace("{}", "{ p[I].id += 10; }"), [entry], [launch(size=2)]))
        report = run("passed", self.raw_items("out.bin", 0x55, id=[17, 18]))
        self.assertEqual([(each["name"], each["compared"]) for each in report["results"]], [("p.tag", 2), ("p.at", 6), ("p.id", 2)])
        near = self.raw_items("near.bin", 0, id=[17, 18], at=[[1, 2, 3], [4, 5, 6.5]])
        self.assertEqual(result(run("mismatch", near), "p.at")["mismatches"], 1)
        run("passed", near, tolerance={"abs": 1})
        wrong = self.raw_items("wrong.bin", 0, id=[17, 19])
        run("mismatch", wrong, tolerance={"abs": 1})
        run("passed", wrong, fields={"id": {"expect": [17, 18]}})
        self.write("short.bin", bytes(48))
        self.said(run("invalid", {"file": "short.bin"}), "invalid_experiment", "1 struct in 48 bytes", "2 structs in 96 bytes")
        self.said(run("invalid", 0), "invalid_experiment", "give its fields their expectations")

    def test_members_that_a_file_cannot_check_are_named(self):
        def warnings(members, size):
            self.write("p.bin", bytes(size))
            source = f"typedef struct {{ char c; double d; }} Inner; typedef struct {{ {members} }} S; kernel void k(global S *p) {{}}"
            entry = {"name": "p", "struct": "S", "count": 1, "fill": {"file": "p.bin"}, "expect": {"file": "p.bin"}}
            report = self.run_as("passed", self.experiment(source, [entry], [launch(size=1)]))
            return [each["message"].split(" are not compared")[0] for each in report["diagnostics"] if each["severity"] == "warning"]
        self.assertEqual(warnings("int a; union { int u; float f; }; int b; struct { int x; } s;", 16),
                         ["bytes 4 to 7 and 12 to 15 of each S in p"])
        self.assertEqual(warnings("char a; Inner i; short s[3]; float3 v; bool b;", 64), [])

    def test_raw_structs_arrive_with_every_byte(self):
        items = {"name": "p", "struct": "Item", "count": 2, "fill": self.raw_items("in.bin", 0xAA), "fields": {"tag": {"fill": 5}}}
        source = ITEMS.replace(") {}", ", global uchar *c) { c[I] = ((global uchar *)p)[48 + I]; }")
        self.run_as("passed", self.experiment(source, [items, buffer("c", "uchar", 2, expect=[5, 0xAA])], [launch(size=2)]))

    def test_raw_three_vectors_may_have_their_fourth_lane(self):
        for name, rows in {"in": [[1, 2, 3, -1], [4, 5, 6, -1]], "out": [[2, 4, 6, 99], [8, 10, 12, np.nan]],
                           "packed": [[2, 4, 6], [8, 10, 12]], "wrong": [[2, 4, 6, 0], [8, 10, 13, 0]]}.items():
            np.array(rows, "f4").tofile(self.folder / f"{name}.bin")
        for name, status in [("out", "passed"), ("packed", "passed"), ("wrong", "mismatch")]:
            entry = buffer("v", "float3", 2, fill={"file": "in.bin"}, expect={"file": f"{name}.bin"})
            self.run_as(status, self.experiment("kernel void k(global float3 *v) { v[I] *= 2; }", [entry], [launch(size=2)]))

    def test_raw_images_hold_their_pixels_as_stored(self):
        source = """kernel void k(read_only image2d_t a, write_only image2d_t b) {
            int2 at = (int2)(I, get_global_id(1));
            write_imagef(b, at, read_imagef(a, at));
        }"""
        pixels = RANDOM.integers(0, 256, (2, 3, 4), dtype="u1")
        pixels.tofile(self.folder / "in.bin")
        buffers = [image("a", 3, 2, "BGRA", "UNORM_INT8", fill={"file": "in.bin"}), image("b", 3, 2, "RGBA", "FLOAT", expect={"file": "out.bin"})]
        for order, status in [([2, 1, 0, 3], "passed"), ([0, 1, 2, 3], "mismatch")]:
            (pixels[..., order] / 255).astype("f4").tofile(self.folder / "out.bin")
            self.run_as(status, self.experiment(source, buffers, [launch(size=[3, 2])]))

    def test_pictures(self):
        rgba = RANDOM.integers(0, 256, (2, 3, 4), dtype="u1")
        deep = RANDOM.integers(0, 65536, (2, 3)).astype("u2")
        colour = Image.fromarray(rgba)
        pictures = {"rgba": colour, "rgb": colour.convert("RGB"), "grey": colour.convert("L"), "la": colour.convert("LA"),
                    "palette": colour.convert("RGB").quantize(4), "bits": colour.convert("1")}
        buffers = []
        for name, picture in pictures.items():
            picture.save(self.folder / f"{name}.png")
            buffers.append(self.holding(f"{name}.png", np.asarray(picture.convert("RGBA")).reshape(6, 4), "uchar4"))
        Image.fromarray(deep).save(self.folder / "deep.png")
        self.passes(buffers + [self.holding("deep.png", deep.ravel(), "ushort"), self.holding("rgb.png", rgba[..., :3].ravel(), "uchar"),
                               image("bgra", 3, 2, "BGRA", "UNORM_INT8", fill={"file": "rgba.png"}, expect=rgba[..., [2, 1, 0, 3]].ravel().tolist()),
                               image("unit", 3, 2, "RGBA", "FLOAT", fill={"file": "rgba.png"}, expect=(rgba / 255).ravel().tolist())],
                    "--save", f"bgra={self.folder / 'out.png'}")
        np.testing.assert_array_equal(np.asarray(Image.open(self.folder / "out.png")), rgba)
        self.refuses(image("a", 2, 3, "RGBA", "UNORM_INT8", fill={"file": "rgba.png"}), "2 rows of 3 pixels", "3 rows of 2")
        self.refuses(buffer("a", "uchar", 6, fill={"file": "rgb.png"}), "colour", "convert")

    def test_records_go_by_field_name(self):
        items = np.zeros(2, [("id", ">i4"), ("note", "U3"), ("at", "f4", 3), ("tag", "i1")])
        items["id"], items["at"], items["tag"] = [7, 8], [[1, 2, 3], [4, 5, 6]], [-1, 1]
        np.save(self.folder / "p.npy", items)
        fields = {name: {"expect": items[name].ravel().tolist()} for name in ("id", "at", "tag")}
        entry = {"name": "p", "struct": "Item", "count": 2, "fill": {"file": "p.npy"}, "fields": fields}
        self.passes([entry, {"name": "q", "struct": "Item", "count": 2, "fill": {"file": "p.npy"}, "expect": {"file": "p.npy"}}], source=ITEMS)
        np.save(self.folder / "p.npy", items[["id", "at"]])
        self.said(self.run_as("invalid", self.folder / "e.json"), "invalid_experiment", "no field 'tag'")

    def test_a_fill_is_converted_only_on_request(self):
        np.save(self.folder / "a.npy", np.array([1, 300.0]))
        self.refuses(self.holding("a.npy", [1, 300], "float"), "float64", '"convert": true')
        self.passes([self.holding("a.npy", [1, 300], type, convert=True) for type in ("float", "short")])
        self.refuses(self.holding("a.npy", [1, 44], "uchar", convert=True), "index 1", "300")
        np.save(self.folder / "a.npy", np.zeros(2, "c8"))
        self.refuses(self.holding("a.npy", [0, 0], "float"), "2 complex numbers, which make 4 values")

    def test_a_wider_expectation_is_never_cut_to_pass(self):
        def against(type, fill, want, status):
            np.save(self.folder / "want.npy", np.array([want]))
            entry = buffer("c", type, 1, fill=fill, expect={"file": "want.npy"}, **({"tolerance": {"ulp": 0}} if type == "float" else {}))
            self.run_as(status, self.experiment(NOTHING, [entry]))
        against("float", 0.1, 0.1, "passed")
        against("float", 1, 1 + 2.0 ** -23, "mismatch")
        against("float", "INFINITY", 1e300, "invalid")
        against("int", 1, 1.25, "invalid")
        against("int", 1, 2 ** 32 + 1, "invalid")
        against("double", 1, np.float32(1), "invalid")

    def test_saved_files_hold_the_values(self):
        values = RANDOM.standard_normal((2, 3)).astype("f4")
        np.save(self.folder / "a.npy", values)
        entry = {"name": "a", "type": "float", "shape": [2, 3], "fill": {"file": "a.npy"}, "expect": {"file": "a.npy"}}
        self.passes([entry], *(part for name in ("a.csv", "a.txt", "a.bin") for part in ("--save", f"a={self.folder / name}")))
        np.testing.assert_array_equal(np.loadtxt(self.folder / "a.csv", "f4", delimiter=","), values)
        np.testing.assert_array_equal(np.loadtxt(self.folder / "a.txt", "f4"), values)
        self.assertEqual((self.folder / "a.bin").read_bytes(), values.tobytes())
        done = clwb("run", self.experiment(NOTHING, [buffer("a", fill=1, expect=1)]), "--save", f"a={self.folder / 'a.png'}")
        self.assertIn("give a a 'shape'", done.stdout + done.stderr)

    def test_an_exported_program_gets_the_same_values(self):
        self.write("t.csv", "x,y\n1,2\n3,4\n")
        np.save(self.folder / "want.npy", np.array([4.0, 8.0]))
        path = self.experiment("kernel void k(global float *a) { a[I] *= 2; }",
                               [buffer("a", "float", 2, fill={"file": "t.csv", "column": "y"}, expect={"file": "want.npy"})], [launch(size=2)])
        self.assertEqual(clwb("export", path, "--to", "pyopencl", "--out", self.folder / "out").returncode, 0)
        done = subprocess.run([sys.executable, "main.py"], cwd=self.folder / "out", capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(np.load(self.folder / "out/t_flat.npy").tolist(), [2, 4])

    def test_whole_structs_are_exported_sanitized_and_debugged(self):
        self.write("t.csv", "by\n10\n20\n")
        items = {"name": "p", "struct": "Item", "count": 2, "fill": self.raw_items("in.bin", 1), "expect": self.raw_items("out.bin", 2, id=[17, 28])}
        path = self.experiment(ITEMS.replace(") {}", ", global const int *by) { p[I].id += by[I]; }"),
                               [items, buffer("by", count=2, fill={"file": "t.csv"})], [launch(size=2)])
        self.run_as("passed", path, "--sanitize")
        trace = self.report("passed", "debug", path, "--item", 1)["trace"]
        self.assertIn(("by[1]", 20), [(access["place"], access["value"]) for entry in trace for access in entry["accesses"]])
        self.assertEqual(clwb("export", path, "--to", "pyopencl", "--out", self.folder / "out").returncode, 0)
        done = subprocess.run([sys.executable, "main.py"], cwd=self.folder / "out", capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_clwb_needs_no_library_for_a_format(self):
        needed = subprocess.run(["ldd", CLWB], capture_output=True, text=True, check=True).stdout
        self.assertNotRegex(needed, r"lib(png|z|csv)[\d.]*\.so")
