"""Every example of kernels/ ends as it should, on every driver that is here."""
import json

from support import ROOT, TWO_DEVICES, ClwbTest, other_drivers, result

KERNELS = ROOT / "kernels"
# The status that each ends with, and a part of what it is told.
BUGS = {"reinterpreted": ("mismatch", None), "missing_barrier": ("mismatch", None), "packed_float3": ("mismatch", None),
        "no_bounds_check": ("kernel_fault", "24 elements were written past the end of c; the launch has 1,024 items and c has 1,000"),
        "short_launch": ("mismatch", "the last 40 elements of c were never written"),
        "misaligned_region": ("invalid", "use element 96 or 128"), "unordered_read": ("mismatch", "so they race")}
# What makes the larger examples small enough for a simulator.
SMALL = {"out_of_order": ["rounds=32"], "overlap": ["N=256"], "read_or_map": ["N=256"],
         "tuned_add": ["N=1024"], "matrix_product": ["N=32"], "reduction": ["N=1000", "GROUPS=4"], "histogram": ["N=1000", "GROUPS=4"],
         "heat": ["W=16", "H=12", "STEPS=5"], "blur": ["W=16", "H=12"], "nbody": ["N=32"],
         "mandelbrot": ["W=32", "H=24"]}


def small(path):
    return [word for setting in SMALL.get(path.stem, []) for word in ("--set", setting)]


class ExamplesTest(ClwbTest):
    def test_the_gallery_lists_them_all(self):
        listed = [line for line in (ROOT / "resources/gallery.txt").read_text().splitlines() if not line.startswith("#")]
        self.assertCountEqual([KERNELS / f"{name}.json" for name in listed], KERNELS.rglob("*.json"))
        for path in KERNELS.rglob("*.json"):
            self.assertGreater(len(json.loads(path.read_text())["description"]), 80)

    def test_each_passes_on_every_driver(self):
        for name, env in {"one PoCL device": {}, "two": TWO_DEVICES, **other_drivers()}.items():
            for path in sorted(KERNELS.glob("*.json")):
                with self.subTest(driver=name, example=path.stem):
                    if env is None:
                        self.skipTest(f"{name} is not installed")
                    report = self.run_as("passed", path, "--samples", 1, *(small(path) if "OCL_ICD_VENDORS" in env else []), env=env)
                    self.assertLessEqual({entry["code"] for entry in report["diagnostics"]}, {"device_fallback", "undefined_host_edit"})

    def test_each_bug_is_found(self):
        for path in sorted(KERNELS.glob("bugs/*.json")):
            with self.subTest(path.stem):
                status, part = BUGS[path.stem]
                report = self.run_as(status, path, env={"POCL_MAX_PTHREAD_COUNT": "4"})
                self.assertTrue(part is None or any(part in entry["message"] for entry in report["diagnostics"]), report["diagnostics"])

    def test_none_raises_a_false_alarm_under_oclgrind(self):
        for path in sorted(KERNELS.glob("*.json")):
            with self.subTest(path.stem):
                self.run_as("passed", path, "--sanitize=oclgrind", *small(path))

    def test_copy_or_use_gives_the_sums_that_it_teaches(self):
        report = self.run_as("passed", KERNELS / "copy_or_use.json")
        for name, sums in [("copied", [4096, 2048, 2048, 2048]), ("via_map", [4096] * 4)]:
            self.assertEqual([result(report, f"{name}_{way}")["sum"] for way in ("host", "read", "map", "kernel")], sums)
        self.assertEqual([result(report, f"used_{way}")["undefined"] for way in ("host", "read", "map", "kernel")], [False, True, True, True])

    def test_small_reinterpreted_sums_seem_right(self):
        self.assertEqual(result(self.run_as("mismatch", KERNELS / "bugs/reinterpreted.json"), "c")["first_mismatch"]["index"], 25)
