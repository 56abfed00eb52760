"""Flags, element types, transfers and sub-buffers, on a real driver."""
import itertools

from support import ClwbTest, buffer, launch, result

KERNEL_ACCESS = [[], ["READ_WRITE"], ["READ_ONLY"], ["WRITE_ONLY"]]
HOST_POINTER = [[], ["USE_HOST_PTR"], ["ALLOC_HOST_PTR"], ["COPY_HOST_PTR"], ["ALLOC_HOST_PTR", "COPY_HOST_PTR"]]
HOST_ACCESS = [[], ["HOST_READ_ONLY"], ["HOST_WRITE_ONLY"], ["HOST_NO_ACCESS"]]
SCALARS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"]
COPY = "kernel void k(global const int *a, global int *c) { c[I] = a[I] + 1; }"


class BuffersTest(ClwbTest):
    def test_all_80_flag_sets_carry_data_in_and_out(self):
        buffers, steps = [buffer("plain", fill="3 * i")], []
        for number, groups in enumerate(itertools.product(KERNEL_ACCESS, HOST_POINTER, HOST_ACCESS)):
            flags = sum(groups, [])
            if "WRITE_ONLY" not in flags:
                buffers += [buffer(f"in{number}", flags=flags, fill="3 * i"), buffer(f"seen{number}", expect="3 * i + 1")]
                steps.append(launch(args={"a": f"in{number}", "c": f"seen{number}"}))
            if "READ_ONLY" not in flags:
                buffers.append(buffer(f"out{number}", flags=flags, expect="3 * i + 1"))
                steps.append(launch(args={"a": "plain", "c": f"out{number}"}))
        report = self.run_as("passed", self.experiment(COPY, buffers, steps), "--samples", 2)
        self.assertEqual([entry["compared"] for entry in report["results"]], [64] * 120)

    def test_every_element_type(self):
        source, buffers, steps = "", [], []
        for scalar, lanes in itertools.product(SCALARS, ["", 2, 3, 4, 8, 16]):
            name = f"{scalar}{lanes}"
            source += f"kernel void add_{name}(global {name} *x, {name} by) {{ x[I] += by; }}\n"
            buffers.append(buffer(f"x_{name}", name, 4, fill="i", expect="i + 5"))
            steps.append(launch(f"add_{name}", 4, args={"x": f"x_{name}", "by": 5}))
        source += "kernel void k(global half *h) { vstore_half(vload_half(I, h) + 5, I, h); }"
        buffers.append(buffer("h", "half", fill="i", expect="i + 5"))
        report = self.run_as("passed", self.experiment(source, buffers, steps + [launch()]))
        self.assertEqual(len(report["results"]), 61)
        self.assertEqual(result(report, "x_ulong3")["sum"], sum(range(5, 17)))

    def test_each_way_of_transfer_is_the_one_used(self):
        for upload, download, kinds in [("write", "read", ["write", "launch", "read"]),
                                        ("map", "map", ["map", "host_copy", "unmap", "launch", "map", "host_copy", "unmap"])]:
            path = self.experiment(COPY, [buffer("a", fill="i", upload=upload), buffer("c", expect="i + 1", download=download)])
            self.assertEqual([command["kind"] for command in self.run_as("passed", path)["commands"]], kinds)

    def test_a_forbidden_transfer_is_refused(self):
        path = self.experiment(COPY, [buffer("a", fill=1), buffer("c", flags=["HOST_NO_ACCESS"], download="map")])
        self.assertEqual(self.said(self.run_as("invalid", path), "illegal_flags")["pointer"], "/buffers/1/download")

    def test_timing_passes_do_not_change_the_verdict(self):
        path = self.experiment("kernel void k(global int *x) { x[I] += 1; }", [buffer("x", fill=0, expect=1)])
        report = self.run_as("passed", path, "--samples", 7)
        self.assertEqual((report["kernels"][0]["samples"], result(report, "x")["sum"]), (7, 64))

    def test_a_kernel_that_writes_nothing_never_passes(self):
        for scalar in SCALARS:
            with self.subTest(scalar):
                path = self.experiment(f"kernel void k(global {scalar} *c) {{}}", [buffer("c", scalar, 256, expect="i - 128")])
                self.assertEqual(result(self.run_as("mismatch", path), "c")["unwritten"], 256)
