"""Every example of kernels/ ends as it should, on every driver that is here."""
import json

from support import ROOT, TWO_DEVICES, ClwbTest, clwb, other_drivers, result

KERNELS = ROOT / "kernels"
# The status that each ends with, and a part of what it is told.
BUGS = {"reinterpreted": ("mismatch", None), "missing_barrier": ("mismatch", None), "packed_float3": ("mismatch", None),
        "no_bounds_check": ("kernel_fault", "24 elements were written past the end of c; the launch has 1,024 items and c has 1,000"),
        "short_launch": ("mismatch", "the last 40 elements of c were never written"),
        "misaligned_region": ("invalid", "use element 96 or 128"), "unordered_read": (("mismatch", "unverified"), "so they race"),
        "row_overrun": ("mismatch", None), "wrong_tile": ("mismatch", None)}
# What a plain run of these gives is a matter of luck.
LUCK = {"unset_sum", "uncleared_bins", "float_too_large", "shared_total", "outside_image"}
# What Sanitize says of each: the status, and a finding's code, line and a part of its message.
FINDINGS = {"reinterpreted": ("mismatch", None), "short_launch": ("mismatch", ("unwritten_output", None, "the last 40")),
            "misaligned_region": ("invalid", ("misaligned_sub_buffer", None, "use element 96 or 128")),
            "unordered_read": ("kernel_fault", ("unordered_steps", None, "so they race")),
            "no_bounds_check": ("kernel_fault", ("invalid_access", 4, "work-item 1000 reads past the end")),
            "packed_float3": ("kernel_fault", ("invalid_access", 4, "work-item 48 reads past the end")),
            "missing_barrier": ("kernel_fault", ("data_race", 6, "of the 256 in tile")),
            "unset_sum": ("kernel_fault", ("uninitialized_read", 7, "reads sum")),
            "uncleared_bins": ("kernel_fault", ("uninitialized_read", 6, "of the 16 in bins")),
            "float_too_large": ("kernel_fault", ("undefined_arithmetic", 5, "work-item 128 converts 256 to uchar")),
            "shared_total": ("kernel_fault", ("data_race", 11, "different groups")),
            "row_overrun": ("kernel_fault", ("invalid_access", 9, "element 8 of the 8")),
            "outside_image": ("kernel_fault", ("invalid_access", 7, "pixel (32, 0)")), "wrong_tile": ("mismatch", None)}
# What makes the larger examples small enough for a simulator.
SMALL = {"out_of_order": ["rounds=32"], "overlap": ["N=256"], "read_or_map": ["N=256"],
         "tuned_add": ["N=1024"], "matrix_product": ["N=32"], "reduction": ["N=1000", "GROUPS=4"], "histogram": ["N=1000", "GROUPS=4"],
         "heat": ["W=16", "H=12", "STEPS=5"], "blur": ["W=16", "H=12"], "nbody": ["N=32"], "orbits": ["N=8", "STEPS=20", "INTERVAL=10"],
         "mandelbrot": ["W=32", "H=24"], "transpose": ["N=64"], "volume": ["N=8"], "svm_and_buffer": ["N=256"]}


def small(path):
    return [word for setting in SMALL.get(path.stem, []) for word in ("--set", setting)]


def has_svm(env):
    device = json.loads(clwb("devices", "--json", env=env).stdout)["platforms"][0]["devices"][0]
    return bool(device["info"].get("CL_DEVICE_SVM_CAPABILITIES"))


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
                    if path.stem == "svm_and_buffer" and not has_svm(env):
                        self.said(self.run_as("invalid", path, env=env), "invalid_experiment", "has no shared virtual memory")
                        continue
                    report = self.run_as("passed", path, "--samples", 1, *(small(path) if "OCL_ICD_VENDORS" in env else []), env=env)
                    self.assertLessEqual({entry["code"] for entry in report["diagnostics"]}, {"device_fallback", "undefined_host_edit"})

    def test_each_bug_is_found(self):
        for path in sorted(path for path in KERNELS.glob("bugs/*.json") if path.stem not in LUCK):
            with self.subTest(path.stem):
                status, part = BUGS[path.stem]
                report = self.run_as(status, path, env={"POCL_MAX_PTHREAD_COUNT": "4"})
                self.assertTrue(part is None or any(part in entry["message"] for entry in report["diagnostics"]), report["diagnostics"])

    def test_sanitize_finds_each_bug(self):
        for path in sorted(KERNELS.glob("bugs/*.json")):
            with self.subTest(path.stem):
                status, finding = FINDINGS[path.stem]
                report = self.run_as(status, path, "--sanitize")
                if finding:
                    code, line, part = finding
                    self.assertEqual(self.said(report, code, part).get("line"), line)

    def test_each_is_clean_under_sanitize_at_its_full_size(self):
        for path in sorted(KERNELS.glob("*.json")):
            with self.subTest(path.stem):
                report = self.run_as("passed", path, "--sanitize")
                self.assertEqual(report["coverage"]["method"], "instrumented")
                self.assertLessEqual({entry["code"] for entry in report["diagnostics"]}, {"device_fallback", "undefined_host_edit"})

    def test_none_raises_a_false_alarm_under_oclgrind(self):
        for path in sorted(set(KERNELS.glob("*.json")) - {KERNELS / "svm_and_buffer.json"}):  # Oclgrind has no SVM
            with self.subTest(path.stem):
                self.run_as("passed", path, "--sanitize=oclgrind", *small(path))

    def test_copy_or_use_gives_the_sums_that_it_teaches(self):
        report = self.run_as("passed", KERNELS / "copy_or_use.json")
        for name, sums in [("copied", [4096, 2048, 2048, 2048]), ("via_map", [4096] * 4)]:
            self.assertEqual([result(report, f"{name}_{way}")["sum"] for way in ("host", "read", "map", "kernel")], sums)
        self.assertEqual([result(report, f"used_{way}")["undefined"] for way in ("host", "read", "map", "kernel")], [False, True, True, True])

    def test_small_reinterpreted_sums_seem_right(self):
        self.assertEqual(result(self.run_as("mismatch", KERNELS / "bugs/reinterpreted.json"), "c")["first_mismatch"]["index"], 25)
