"""Experiments as a project's tests."""
from xml.etree import ElementTree

from support import ROOT, ClwbTest, buffer, clwb

ADD, BUGS = ROOT / "kernels/vector_add.json", ROOT / "kernels/bugs"


class SeveralFilesTest(ClwbTest):
    def test_junit_has_a_case_for_each_and_keeps_text_as_text(self):
        silent = self.experiment(r'kernel void k(global int *c) { if (I == 0) printf("<&\xff\x01]]>\xef\xbf\xbf"); }', [buffer("c")])
        silent = silent.rename(self.folder / 'a "<b>" & c.json')
        files = [ADD, BUGS / "short_launch.json", silent, self.folder / "missing.json", ADD]
        report = self.report("invalid", "run", *files, "--samples", 0, "--junit", self.folder / "r.xml")
        self.assertEqual([(run["file"], run["status"]) for run in report["runs"]],
                         list(zip(map(str, files), ["passed", "mismatch", "unverified", "invalid", "passed"])))
        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], ["5", "1", "1", "1"])
        self.assertEqual([[part.tag for part in case] for case in suite], [[], ["failure"], ["skipped", "system-out"], ["error"], []])
        self.assertEqual((suite[2].get("name"), suite[2][1].text), (str(silent), "<&\ufffd?]]>?"))
        self.assertIn("never written", suite[1][0].text)

    def test_all_must_pass_for_passed(self):
        self.assertIn("2 of 2 files passed", clwb("run", ADD, ADD, "--samples", 0).stdout)
        self.report("unverified", "run", ADD, self.experiment("kernel void k() {}", []), "--samples", 0)
        self.report("mismatch", "run", ADD, BUGS / "short_launch.json", "--samples", 0)
        self.said(self.report("invalid", "run", ADD, ADD, "--watch"), "usage", "one file at a time")
