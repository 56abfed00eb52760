"""Images of every kind, types behind typedefs, atomics, and shared virtual memory."""
import itertools

import numpy as np

from support import TWO_DEVICES, ClwbTest, buffer, clwb, launch, result
from test_debug import accesses
from test_driver_quirks import quirk

# Each has 24 pixels: its sides, and the coordinates of pixel `n`.
IMAGES = {"image1d_t": ({"width": 24}, "(n)"),
          "image1d_array_t": ({"width": 4, "layers": 6}, "(int2)((n) % 4, (n) / 4)"),
          "image2d_array_t": ({"width": 4, "height": 3, "layers": 2}, "(int4)((n) % 4, (n) / 4 % 3, (n) / 12, 0)"),
          "image3d_t": ({"width": 4, "height": 3, "depth": 2}, "(int4)((n) % 4, (n) / 4 % 3, (n) / 12, 0)")}
WRITES_VOLUMES = "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
ADD = "kernel void k(global const int *a, global int *c) { c[I] = a[I] + 1; }"


def image_copies(kinds, written="I", **keys):
    """The source, buffers and steps that copy an image of each kind, with one kernel for each."""
    source, buffers, steps = WRITES_VOLUMES, [], []
    for number, kind in enumerate(kinds):
        sides, at = IMAGES[kind]
        source += f"""kernel void k{number}(read_only {kind} a{number}, write_only {kind} c{number}) {{
            write_imagef(c{number}, {at.replace("(n)", f"((int){written})")}, read_imagef(a{number}, {at.replace("(n)", "((int)I)")})); }}\n"""
        buffers += [{"name": f"a{number}", "image": sides, "fill": "i", **keys}, {"name": f"c{number}", "image": sides, "expect": "i", **keys}]
        steps.append(launch(f"k{number}", 24))
    return source, buffers, steps


def svm_steps(grain):
    """The source, buffers and steps that take SVM through every transfer, a region and a clone."""
    return ADD, [buffer("a", fill="i", svm=grain, upload="map"), buffer("c", svm=grain, download="map", expect="2 * i + 3"),
                 {"name": "part", "parent": "c", "first_element": 1, "count": 8}, buffer("plain", count=8, expect="2 * i + 6")], [
        {"host_edit": "a", "value": "2 * a[i]", "via": "map"}, launch(), {"snapshot": "c", "via": "read", "as": "first", "expect": "2 * i + 1"},
        {"clone": "c", "as": "twin"}, launch(args={"a": "twin", "c": "a"}), launch(), launch(size=8, args={"a": "part", "c": "plain"})]


class ImageKindsTest(ClwbTest):
    def test_each_kind_goes_in_and_out_every_way(self):
        for keys in [{}, {"upload": "map", "download": "map"}, {"flags": ["USE_HOST_PTR"]}, {"flags": ["COPY_HOST_PTR", "HOST_NO_ACCESS"]}]:
            with self.subTest(keys):
                report = self.run_as("passed", self.experiment(*image_copies(IMAGES, **keys)))
                self.assertEqual([result(report, f"c{n}")["shape"] for n in range(4)], [[1, 24], [6, 4], [6, 4], [6, 4]])

    def test_a_volume_is_filled_from_an_array_of_slices(self):
        source, buffers, steps = image_copies(["image3d_t"])
        np.save(self.folder / "v.npy", np.arange(96, dtype=np.float32).reshape(2, 3, 4, 4))
        buffers[0]["fill"] = {"file": "v.npy"}
        self.run_as("passed", self.experiment(source, buffers, steps))

    def test_sides_that_do_not_fit_are_named(self):
        source, buffers, steps = image_copies(["image3d_t"])
        for sides, code, part in [({"width": 4, "height": 6}, "argument_mismatch", "a width, a height and a depth"),
                                  ({"width": 4, "depth": 6}, "invalid_experiment", "a depth and no height"),
                                  ({"width": 4, "height": 3, "depth": 2, "layers": 2}, "invalid_experiment", "no arrays of 3-D images"),
                                  ({"width": 4, "height": 3, "depth": 0}, "invalid_experiment", "the depth of a0"),
                                  ({"width": 1, "height": 1, "depth": 100000}, "too_large", "for an image3d_t")]:
            with self.subTest(sides):
                self.said(self.run_as("invalid", self.experiment(source, [buffers[0] | {"image": sides}, buffers[1]], steps)), code, part)

    def test_sanitize_checks_every_coordinate(self):
        self.assertTrue(self.run_as("passed", self.experiment(*image_copies(IMAGES)), "--sanitize")["coverage"]["items_checked"])
        for kind, pixel, sizes in [("image1d_t", "(24)", "24"), ("image1d_array_t", "(0, 6)", "4 × 6"), ("image3d_t", "(0, 0, 2)", "4 × 3 × 2")]:
            with self.subTest(kind):
                report = self.run_as("kernel_fault", self.experiment(*image_copies([kind], "I + 1")), "--sanitize")
                self.said(report, "invalid_access", f"writes pixel {pixel}", f"which has {sizes}:")

    def test_the_debugger_finds_who_wrote_a_voxel(self):
        report = self.report("passed", "debug", self.experiment(*image_copies(["image3d_t"])), "--element", "c0[69]")
        self.assertEqual(report["item"], [17, 0, 0])
        self.assertEqual(accesses(report["trace"][-1]), [("read", "a0[17]", [68, 69, 70, 71]), ("write", "c0[17]", [68, 69, 70, 71])])


class HiddenTypesTest(ClwbTest):
    def test_images_and_samplers_behind_typedefs(self):
        source = """typedef image3d_t Volume; typedef Volume Scan; typedef write_only image2d_t Target; typedef sampler_t How;
            kernel void k(Scan a, How how, Target c) { write_imagef(c, (int2)(I, 0), read_imagef(a, how, (int4)(I, 0, 5, 0))); }"""
        buffers = [{"name": "a", "image": {"width": 8, "height": 1, "depth": 2}, "fill": "i"}, {"name": "c", "image": {"width": 8, "height": 1}, "expect": "i + 32"}]
        path = self.experiment(source, buffers, [launch(size=8, args={"how": {"sampler": {}}})])
        self.run_as("passed", path)
        self.run_as("passed", path, "--sanitize")
        self.report("passed", "debug", path, "--item", 1)
        path = self.experiment(source, buffers, [launch(size=8, args={"how": {"sampler": {"addressing": "NONE"}}})])
        self.said(self.run_as("kernel_fault", path, "--sanitize"), "invalid_access", "pixel (0, 0, 5)")

    def test_atomics_are_their_scalars(self):
        source = """typedef atomic_uint Counter; typedef struct { atomic_int hits; float weight; } Bin;
            #define ADD(p) atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_device)
            kernel void k(global Counter *n, volatile global atomic_long *l, global atomic_float *f, global Bin *b) {
                ADD(n); ADD(l); ADD(&b->hits); atomic_store_explicit(f + I, 0.5f, memory_order_relaxed, memory_scope_device); }"""
        buffers = [buffer("n", "uint", 1, fill=0, expect=64), buffer("l", "long", 1, fill=0, expect=64), buffer("f", "float", expect=0.5),
                   {"name": "b", "struct": "Bin", "count": 1, "fill": 0, "fields": {"hits": {"expect": 64}}}]
        path = self.experiment(source, buffers, options="-cl-std=CL3.0")
        self.assertEqual(result(self.run_as("passed", path), "b.hits")["type"], "int")
        self.run_as("passed", path, "--sanitize")
        self.report("passed", "debug", path, "--item", 1)
        buffers[0]["type"] = "float"
        self.said(self.run_as("invalid", self.experiment(source, buffers, options="-cl-std=CL3.0")), "argument_mismatch", "uint")


class SvmTest(ClwbTest):
    def test_every_transfer_of_either_grain(self):
        for grain in ("coarse", "fine"):
            with self.subTest(grain):
                path = self.experiment(*svm_steps(grain))
                report = self.run_as("passed", path, "--samples", 2)
                self.assertEqual(any(command["kind"] == "map" for command in report["commands"]), grain == "coarse")
                self.run_as("passed", path, "--sanitize")

    def test_copies_between_svm_and_buffer_objects(self):
        for first, second in itertools.permutations([{}, {"svm": "coarse"}, {"svm": "fine"}], 2):
            with self.subTest((first, second)):
                self.run_as("passed", self.experiment(ADD, [buffer("a", fill="i"), buffer("c", **first), buffer("d", expect="i + 1", **second)],
                                                      [launch(), {"copy": "c", "to": "d"}]))

    def test_the_host_waits_for_another_queue_before_it_touches_fine_svm(self):
        source = "kernel void k(global int *c) { for (int n = 0; n < 100000; ++n) atomic_inc(c + I); }"
        path = self.experiment(source, [buffer("c", fill=0, svm="fine", download="map", expect=200001)],
                               [launch(queue=1), {"host_edit": "c", "value": "c[i] + 1", "via": "map"}, launch(queue=1)],
                               queues=[{"out_of_order": True}, {"device": "other"}])
        self.run_as("passed", path, env=TWO_DEVICES)

    def test_a_write_past_the_end_is_found(self):
        path = self.experiment("kernel void k(global int *c) { c[I + 1] = 7; }", [buffer("c", svm="coarse", fill=0)])
        self.assertIn("past the end of c", self.run_as("kernel_fault", path)["diagnostics"][0]["message"])
        self.said(self.run_as("kernel_fault", path, "--sanitize"), "invalid_access", "work-item 63")
        self.assertEqual(self.report("kernel_fault", "debug", path, "--element", "c[5]")["item"], [4, 0, 0])

    def test_what_svm_cannot_have_is_named(self):
        for spec, code, part in [(buffer("c", svm="fine", flags=["USE_HOST_PTR"]), "illegal_flags", "cannot have USE_HOST_PTR"),
                                 ({"name": "c", "image": {"width": 4}, "svm": "fine"}, "invalid_experiment", "only a buffer")]:
            with self.subTest(part):
                self.said(self.run_as("invalid", self.experiment(ADD, [buffer("a", fill=0), spec])), code, part)

    def test_a_device_without_it_says_so(self):
        path = self.experiment(*svm_steps("fine"))
        for name, part, lacking in [("no_svm", "has no shared virtual memory", ["coarse_svm", "fine_svm"]),
                                    ("coarse_svm_only", "has only coarse-grained SVM", ["fine_svm"])]:
            with self.subTest(name):
                self.said(self.run_as("invalid", path, env=quirk(name)), "invalid_experiment", "a is fine-grained SVM", part)
                points = self.report("passed", "memory", "--largest", "4KiB", env=quirk(name))["points"]
                self.assertEqual([point["strategy"] for point in points if point.get("unsupported")], lacking)
                self.assertIn(part, clwb("memory", "--largest", "4KiB", env=quirk(name)).stdout)
