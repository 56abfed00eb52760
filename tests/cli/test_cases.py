"""Each folder of tests/cases holds an input, and in want.json what its report must contain."""
import json

from support import ROOT, ClwbTest


def holds(got, want):
    """An object holds the wanted keys, a list the wanted start, and a text what follows a wanted '~'."""
    match want:
        case dict():
            return isinstance(got, dict) and all(holds(got.get(key), want[key]) for key in want)
        case list():
            return isinstance(got, list) and len(got) >= len(want) and all(holds(*pair) for pair in zip(got, want))
        case str() if want[:1] == "~":
            return want[1:] in (got or "")
    return got == want


class CasesTest(ClwbTest):
    def test_every_case(self):
        paths = sorted((ROOT / "tests/cases").glob("*/*/want.json"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.parent.name):
                want = json.loads(path.read_text(encoding="utf-8"))
                report = self.report(want["status"], *want.get("args", ["run", "experiment.json"]), env=want.get("env"),
                                     cwd=path.parent)
                self.assertTrue(holds(report["output"], want.get("output", "~")), report["output"])
                self.assertEqual(report.get("item"), want.get("item"))
                trace = iter(report.get("trace", []))  # the wanted entries must come in their order
                for entry in want.get("trace", []):
                    self.assertTrue(any(holds(got, entry) for got in trace), (entry, report["trace"]))
                for key in ("diagnostics", "results", "devices", "lines"):
                    for entry in want.get(key, []):
                        self.assertTrue(any(holds(got, entry) for got in report[key]), (entry, report[key]))
