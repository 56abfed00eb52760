"""clwb profile, against counts that are worked out by hand. A set has 32 lanes, a sector 32 bytes and a float 4."""
import json

from support import ROOT, ClwbTest, buffer, clwb, launch

KERNELS = ROOT / "kernels"


def settings(**values):
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


def messages(report):
    return [finding["message"] for finding in report["findings"]]


def as_reported(local_bytes, report):
    """PoCL 6 leaves a kernel's own local arrays out of CL_KERNEL_LOCAL_MEM_SIZE."""
    return 0 if report["devices"][0]["driver_version"].startswith("6.") else local_bytes


class ProfileTest(ClwbTest):
    def profile(self, path, *arguments, status=("passed", "unverified")):
        samples = () if "--samples" in arguments else ("--samples", 0)
        return self.report(status, "profile", path, *samples, *arguments)

    def expect(self, report, number, **wanted):
        """The keys of a line's "bytes" stand beside its own keys."""
        line = next(line for line in report["lines"] if line["line"] == number)
        got = {key: (line | line["bytes"])[key] for key in wanted}
        rounded = lambda values: {key: value and round(value, 6) for key, value in values.items()}
        self.assertEqual(rounded(got), rounded(wanted), f"line {number}")

    def test_the_shared_cases(self):
        for name, finding in {"bank-conflict": "line 8 reads a column of `tile`: a 32-way bank conflict; pad its rows to 33",
                              "strided-reads": "line 5 reads `a` with a stride of 8 elements: 32 sectors for each request, where 4 would do",
                              "divergent-branch": "line 4 sends the lanes of a set different ways 100% of the time"}.items():
            with self.subTest(name):
                folder = ROOT / "tests/cases/debug" / name
                want = json.loads((folder / "want.json").read_text())
                report = self.profile(folder / "experiment.json", status=want["status"])
                for line in want["lines"]:
                    self.expect(report, line.pop("line"), **line)
                self.assertEqual([message[:len(finding)] for message in messages(report)], [finding])

    def test_vector_add_is_perfect_and_its_sampled_groups_are_scaled_up(self):
        n = 1 << 22
        report = self.profile(KERNELS / "vector_add.json", *settings(N=n))
        self.assertLess(report["profile"]["groups_counted"], report["profile"]["groups"])
        # Each item reads two ints and writes one. The 32 ints of a set fill 4 sectors.
        self.expect(report, 6, executions=n, sectors_per_request=None)
        self.expect(report, 7, executions=n, global_read=8 * n, global_written=4 * n, flops=0, sectors_per_request=4,
                    bank_ways=None, divergence=None, active_lanes=1)
        self.assertEqual(report["findings"], [])

    def test_the_matrix_product(self):
        # 32 x 32 items in 4 groups of 16 x 16, each of which goes through 2 tiles. A set is 2 rows of a group.
        report = self.profile(KERNELS / "matrix_product.json", *settings(N=32))
        items, tiles = 1024, 2
        self.expect(report, 15, executions=items * (tiles + 1), divergence=0)  # the condition also runs to end the loop
        # Each of the two rows is 64 bytes, or 2 sectors. In the tile they lie side by side, over all 32 banks.
        self.expect(report, 18, executions=items * tiles, global_read=4 * items * tiles, local_written=4 * items * tiles,
                    sectors_per_request=4, bank_ways=1)
        self.expect(report, 23, executions=items * tiles * 17)
        # A multiplication and an addition, N^3 times. Each row shares one word of a_tile, 16 banks from the other's.
        self.expect(report, 25, executions=32 ** 3, flops=2 * 32 ** 3, local_read=8 * 32 ** 3, bank_ways=1, global_read=0)
        self.expect(report, 30, executions=items, global_written=4 * items, sectors_per_request=4)
        self.assertEqual(report["findings"], [])
        self.assertEqual(report["profile"]["local_bytes"], as_reported(2 * 16 * 16 * 4, report))
        # The experiment gives the flops and no bytes. Each of a and b is read once for each tile, and c is written once.
        kernel = report["kernels"][0]
        self.assertEqual((kernel["bytes"], kernel["bytes_are_estimated"], kernel["bytes_are_counted"]), (5 * 4096, False, True))
        self.assertNotIn("flops_are_counted", kernel)

    def test_the_reduction_and_the_choice_of_a_step(self):
        small = settings(N=1000, GROUPS=4)
        report = self.profile(KERNELS / "reduction.json", *small)
        # 256 items in 8 sets take 1,000 values in 4 passes. In the last, the last set has 8 lanes, which read 1 sector.
        self.expect(report, 11, executions=1000, flops=1000, global_read=4000, sectors_per_request=(31 * 4 + 1) / 32)
        # Each set meets the condition 5 times, and only the last set's lanes ever disagree, once.
        self.expect(report, 10, executions=1000 + 256, divergence=1 / 40)
        # Both sets of a group go through 6 rounds. The first set is split when 16, 8, 4, 2 or 1 items are active.
        self.expect(report, 18, executions=256 * 6, divergence=5 / 12)
        adds = 4 * (32 + 16 + 8 + 4 + 2 + 1)
        self.expect(report, 19, executions=adds, flops=adds, local_read=8 * adds, local_written=4 * adds, bank_ways=1,
                    active_lanes=63 / (6 * 32))
        self.expect(report, 22, executions=4, global_written=16, sectors_per_request=1)
        # The first step has bytes of its own, which stay. Its flops are counted, and the other step is left alone.
        first, second = report["kernels"]
        self.assertEqual((first["bytes"], first["flops"], first["flops_are_counted"]), (4016, 1000 + adds, True))
        self.assertEqual(("bytes_are_counted" in first, second["bytes_are_estimated"], second["flops"]), (False, True, None))
        self.expect(self.profile(KERNELS / "reduction.json", *small, "--step", 1), 11, executions=4, global_read=16)

    def test_one_pass_stands_for_a_loop_without_a_counter(self):
        path = self.experiment("kernel void k(global float *c) { c[I] *= 0.5f; }", [buffer("c", "float", 1024, fill=1)],
                               [{"repeat": 10, "steps": [launch()]}])
        kernel = self.profile(path)["kernels"][0]
        self.assertEqual((kernel["bytes"], kernel["flops"], kernel["bytes_are_counted"]), (64 * 8, 64, True))

    def test_a_pass_of_a_loop_with_a_counter_is_profiled_and_its_step_keeps_the_estimate(self):
        path = self.experiment("""#include "halves.h"
        kernel void k(global float *c, local float *tile, int count) {
            event_t copied = async_work_group_copy(tile, c, 48, 0);
            wait_group_events(1, &copied);
            if (I < count)
                halve(c);
        }""", [buffer("c", "float", fill=1)],
                               [{"repeat": 4, "counter": "pass", "steps": [
                                   launch(local=[64], args={"tile": {"local_bytes": 256}, "count": "8 * pass"})]}])
        self.write("halves.h", "\n" * 19 + "void halve(global float *c) { c[I] *= 0.5f; }")
        report = self.profile(path, "--pass", 3)
        self.expect(report, 4, global_read=48 * 4, local_written=48 * 4, sectors_per_request=None)  # once for the group
        self.expect(report, 20, executions=24, flops=24, global_read=96, global_written=96, sectors_per_request=3)
        self.assertEqual([line["file"] for line in report["lines"] if line["line"] == 20], ["halves.h"])
        self.assertTrue(report["kernels"][0]["bytes_are_estimated"])

    def test_the_histogram_counts_an_atomic_as_a_read_and_a_write(self):
        report = self.profile(KERNELS / "histogram.json", *settings(N=1024, GROUPS=2))
        self.expect(report, 13, executions=2 * 256, local_written=2 * 256 * 4, bank_ways=1)
        # A set's 32 bytes of data are one sector.
        self.expect(report, 17, executions=1024, global_read=1024, local_read=4096, local_written=4096, sectors_per_request=1)
        self.expect(report, 21, executions=512, local_read=2048, global_read=2048, global_written=2048, sectors_per_request=4)

    def test_vectors_and_pixels(self):
        report = self.profile(KERNELS / "nbody.json", *settings(N=64))
        # .xyz is 12 bytes of each 16. They lie in 16 sectors, and would fit 12.
        self.expect(report, 8, executions=64, global_read=64 * 12, sectors_per_request=16, least_sectors=12)
        self.expect(report, 12, executions=64 * 64, global_read=64 * 64 * 16, sectors_per_request=1)  # all read one body
        self.expect(report, 13, flops=64 * 64 * 3)
        self.expect(report, 16, flops=64 * 64 * 9)  # 3 products of scalars, and a product and a sum of 3 lanes each
        report = self.profile(KERNELS / "blur.json", *settings(W=16, H=12))
        # 25 pixels of 4 bytes for each of 192 items, and one of 4 floats. Only the driver knows how an image is laid out.
        self.expect(report, 14, executions=4800, global_read=4800 * 4, flops=4800 * 4, sectors_per_request=None)
        self.expect(report, 17, executions=192, global_written=192 * 16)

    def test_lanes_are_matched_by_their_passes_and_calls(self):
        path = self.experiment("""float at(global const float *a, int i) {
            return a[i];
        }
        kernel void k(global const float *a, global float *c, constant float *w) {
            float sum = 0;
            for (int pass = 0; pass < 2; ++pass)
                if (pass == I % 2)
                    sum += a[pass * 1024 + I];
            if (I % 2)
                sum += at(a, I / 2);
            sum += at(a, 2048 + I);
            for (int pass = 0; pass < 100000 + I; ++pass)
                sum += a[2 * I];
            c[I] = sum + w[I % 16];
        }""", [buffer("a", "float", 4096, fill=1), buffer("c", "float", 32), buffer("w", "float", 16, fill=1)],
                               [launch(size=32, local=[32])])
        report = self.profile(path)
        # The even lanes read in one pass and the odd ones in the next, each over 4 sectors. Matched by how often they
        # have run the line, they would seem to make one request of 8.
        self.expect(report, 8, executions=64, divergence=1)
        self.expect(report, 9, executions=32, sectors_per_request=4, active_lanes=0.5)
        # One call reads 16 floats in a row, in 2 sectors, and the other 32, in 4.
        self.expect(report, 3, executions=16 + 32, global_read=48 * 4, sectors_per_request=3)
        # Only the first passes of the long loop have events, but all are counted. Every second float takes 8 sectors.
        passes = 32 * 100000 + sum(range(32))
        self.expect(report, 14, executions=passes, global_read=4 * passes, flops=passes, sectors_per_request=8, least_sectors=4)
        self.assertLess(report["profile"]["executions_examined"], 100000)
        self.expect(report, 15, constant_read=128, global_written=128)
        self.assertIn("line 14 reads `a` with a stride of 2 elements", messages(report)[0])

    def test_each_finding_names_its_array_and_the_weightiest_is_first(self):
        path = self.experiment("""typedef float4 Point;
        kernel void k(global const float *a, global const Point *points, global float *c) {
            local float flat[1024];
            float sum = a[I * I * 37 % 1021];
            sum += points[I].y;
            for (int pass = 0; pass < 4; ++pass) sum += a[I + 1];
            flat[get_local_id(0) * 32] = sum;
            for (int pass = 0; pass < 8; ++pass) flat[get_local_id(0) * 2] = sum;
            c[I] = sum;
        }""", [buffer("a", "float", 1024, fill=1), buffer("points", "float4", 64, fill=1), buffer("c", "float")],
                               [launch(local=[32])])
        report = self.profile(path)
        found = {finding["line"]: (finding["kind"], finding["message"]) for finding in report["findings"]}
        for line, kind, part in [(5, "scattered", "reads `a` at scattered places"),
                                 (6, "strided", "reads a part of each element of `points`: 16 sectors for each request, where 4"),
                                 (7, "misaligned", "reads `a` from 4 bytes past the start of a sector: 5 sectors"),
                                 (8, "bank_conflict", "a 32-way bank conflict; if it holds rows of 32, pad them to 33"),
                                 (9, "bank_conflict", "writes `flat` with a stride of 2 elements: a 2-way bank conflict; let")]:
            self.assertEqual(found[line][0], kind)
            self.assertIn(part, found[line][1])
        self.assertEqual(report["findings"][0]["line"], 8)

    def test_the_sizes_of_the_model_can_be_changed(self):
        report = self.profile(KERNELS / "transpose.json", *settings(N=64), "--lanes", 16, "--sector-bytes", 16, "--banks", 64,
                              "--bank-bytes", 2)
        # 16 floats fill 4 sectors of 16 bytes. A row of the tile is 64 words of 2 bytes, so a column is in 2 banks.
        self.expect(report, 14, sectors_per_request=4, bank_ways=1)
        self.expect(report, 17, bank_ways=16)
        self.assertEqual([report["profile"][key] for key in ("lanes", "sector_bytes", "banks", "bank_bytes")], [16, 16, 64, 2])

    def test_two_variants_side_by_side(self):
        arguments = [KERNELS / "transpose.json", *settings(N=64), "--versus", "PAD=1", "--samples", 3]
        report = self.profile(*arguments)
        self.expect(report, 17, executions=64 * 64, bank_ways=32, sectors_per_request=4)
        self.expect(report["versus"], 17, executions=64 * 64, bank_ways=1)
        self.assertEqual([(side["variant"], side["profile"]["local_bytes"], len(side["findings"])) for side in (report, report["versus"])],
                         [("PAD=0", as_reported(32 * 32 * 4, report), 1), ("PAD=1", as_reported(32 * 33 * 4, report), 0)])
        self.assertGreater(report["versus"]["speed_up"], 0)
        text = clwb("profile", *arguments).stdout
        for row in [r"Work-groups +4 of 32 × 8 +4 of 32 × 8", r"Registers +(the driver does not tell|0 B spilled)", r"Line 17: bank ways +32 +1\n",
                    r"Findings of PAD=0\n  line 17 reads a column of `tile`", r"Findings of PAD=1\n  No findings", "not times"]:
            self.assertRegex(text, row)
        # A second variant that fails makes the command fail.
        report = self.profile(KERNELS / "transpose.json", *settings(N=64), "--versus", "PAD=-40", status="build_failed")
        self.assertEqual((len(report["findings"]), report["versus"]["profile"], report["versus"]["speed_up"]), (1, None, None))

    def test_the_text_has_the_table_the_findings_and_the_counted_rates(self):
        done = clwb("profile", KERNELS / "transpose.json", *settings(N=64), "--samples", 3)
        self.assertEqual(done.returncode, 0, done.stdout)
        for part in [r"B/s \(counted\)", r"\n  17 +\d+% +4,096 +4 +32 \(ideal 1\) +16 KiB +16 KiB +out\[", "pad its rows to 33",
                     "counts under a model of the hardware, not times: sets of 32 lanes"]:
            self.assertRegex(done.stdout, part)

    def test_a_kernel_with_a_fault_is_profiled_and_keeps_its_status(self):
        report = self.profile(KERNELS / "bugs/no_bounds_check.json", status="kernel_fault")
        # All 1,024 items run the line, but the 24 past the end touch no memory.
        self.expect(report, 4, executions=1024, global_written=4000)

    def test_a_failure_to_profile_is_an_error(self):
        path = KERNELS / "vector_add.json"
        report = self.profile(path, "--step", 7, status="invalid")
        self.assertEqual((report["profile"], report["lines"], report["results"][-1]["mismatches"]), (None, [], 0))
        self.assertIn("7", report["diagnostics"][-1]["message"])
        for arguments in (["--lanes", 0], ["--banks", 100000], ["--versus", "N"], ["--versus", "M=1"], ["--step", -1]):
            with self.subTest(arguments):
                self.profile(path, *arguments, status="invalid")
        broken = self.experiment("kernel void k(global int *c) { c[I] = x; }", [buffer("c")])
        self.assertEqual(self.profile(broken, status="build_failed")["lines"], [])
