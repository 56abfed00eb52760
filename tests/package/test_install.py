"""Installs the build, moves the prefix, and uses what is there from outside the checkout."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CASES = ROOT / "tests/cases/basics"
CMAKE = os.environ["CMAKE"]
EXPERIMENT_TYPE = "application/x-clworkbench-experiment+json"
COMPLETE = """
source /usr/share/bash-completion/bash_completion
source "$1"
shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
COMP_POINT=${#COMP_LINE}
"_$1" "$1"
printf '%s\\n' "${COMPREPLY[@]}"
"""


class InstallTest(unittest.TestCase):
    folder: Path
    prefix: Path
    examples: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="clwb install ")))
        cls.prefix = cls.folder / "moved prefix"
        cls.examples = cls.prefix / "share/clworkbench/examples"
        cls.output(CMAKE, "--install", os.environ["CLWB_BUILD"], "--prefix", cls.folder / "first prefix")
        (cls.folder / "first prefix").rename(cls.prefix)

        project = shutil.copytree(HERE / "consumer", cls.folder / "consumer")
        shutil.copy(HERE / "reruns.cpp", project)
        with (project / "CMakeLists.txt").open("a", encoding="utf-8") as lists:
            lists.write("add_executable(reruns reruns.cpp)\ntarget_link_libraries(reruns clworkbench::clworkbench)\n")
        cls.output(CMAKE, "-S", project, "-B", "build", f"-DCMAKE_PREFIX_PATH={cls.prefix}", "-DCMAKE_CXX_STANDARD=11")
        cls.output(CMAKE, "--build", "build")

    @classmethod
    def output(cls, *command: str | Path, code: int = 0, **environment: str) -> str:
        done = subprocess.run(command, cwd=cls.folder, env=os.environ | environment, capture_output=True,
                              encoding="utf-8", timeout=200, check=False)
        if done.returncode != code:
            raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def help_of(self, program: str, *verb: str) -> str:
        return self.output(self.prefix / "bin" / program, *verb, "--help")

    def options_of(self, program: str, *verb: str) -> set[str]:
        return set(re.findall(r"^  (?:-\w, ?)?(--[\w-]+)", self.help_of(program, *verb), re.MULTILINE))

    def verbs(self) -> list[str]:
        verbs = re.findall(r"^  (\w+)", self.help_of("clwb"), re.MULTILINE)
        self.assertIn("run", verbs)
        return verbs

    def man_page(self, program: str) -> str:
        page = (self.prefix / f"share/man/man1/{program}.1").read_text(encoding="utf-8")
        return page.replace(r"\-", "-").replace(r"\&", "")

    def completions(self, *words: str) -> set[str]:
        script = self.prefix / "share/bash-completion/completions" / words[0]
        path = f"{self.prefix}/bin:{os.environ['PATH']}"
        return set(self.output("bash", "-c", COMPLETE, "bash", script, *words, PATH=path).split())

    def need_window(self) -> None:
        if not (self.prefix / "bin/clworkbench").exists():
            self.skipTest("this build has no window")

    def test_clwb_runs_an_installed_example(self) -> None:
        report = json.loads(self.output(self.prefix / "bin/clwb", "run", self.examples / "vector_add.json", "--json"))
        self.assertEqual(report["status"], "passed")
        for name in "clworkbench/experiment.schema.json", "doc/clworkbench/docs/../kernels/vector_add.cl":
            self.assertTrue((self.prefix / "share" / name).is_file(), name)

    def test_clwb_captures_when_installed_and_from_the_tarball(self) -> None:
        self.output(CMAKE, "--install", os.environ["CLWB_BUILD"], "--component", "tarball", "--prefix", self.folder / "tarball")
        for name, clwb in ("installed", self.prefix / "bin/clwb"), ("unpacked", self.folder / "tarball/clwb"):
            self.output(clwb, "capture", "--out", name, "--", os.environ["CLWB_CAPTURED_APPLICATION"], "launches", "1")
            self.assertIn("Same as captured", self.output(clwb, "run", f"{name}/0-k/experiment.json"))

    def test_the_manual_shows_the_consumer(self) -> None:
        manual = (ROOT / "docs/installing.md").read_text(encoding="utf-8")
        for name in "CMakeLists.txt", "main.cpp":
            self.assertIn((HERE / "consumer" / name).read_text(encoding="utf-8"), manual)

    def test_consumer_passes_with_a_param(self) -> None:
        printed = self.output("build/check", self.examples / "vector_add.json", "N", "1 << 9")
        self.assertRegex(printed, r"(?s)^Passed: .*\nc: 0 of 512 differ\nvector_add: [1-9]\d* ns\n")

    def test_consumer_sees_a_mismatch(self) -> None:
        self.assertIn("c: 1 of 2048 differ", self.output("build/check", CASES / "one-wrong-element/experiment.json", code=1))

    def test_consumer_outlives_a_crash(self) -> None:
        self.assertIn("error crashed: ", self.output("build/check", CASES / "wild-write/experiment.json", code=4))

    def test_bad_input_is_a_report(self) -> None:
        self.assertIn("absent.json", self.output("build/check", "absent.json", code=2))
        self.assertIn("no param", self.output("build/check", self.examples / "vector_add.json", "M", "1", code=2))

    def test_a_missing_runner_is_a_report(self) -> None:
        runner = self.prefix / "bin/clwb"
        self.addCleanup(runner.rename(self.folder / "aside").rename, runner)
        self.assertIn("bin/clwb", self.output("build/check", self.examples / "vector_add.json", code=4))

    def test_an_experiment_runs_again_after_each_failure(self) -> None:
        (self.folder / "modes.cl").write_text("""kernel void k(global volatile int* a, int mode) {
            while (mode == 2) a[0] = 0;
            a[get_global_id(0) * (mode == 1 ? 100000000000L : 1)] = 7;
        }""")
        for name, key in ("modes", "expect"), ("unchecked", "fill"):
            (self.folder / f"{name}.json").write_text(json.dumps({
                "format": 1, "source": "modes.cl", "params": {"MODE": 0},
                "buffers": [{"name": "a", "type": "int", "count": 64, key: 7}],
                "steps": [{"launch": "k", "global": [64], "args": {"mode": "MODE"}}]}))
        reports = [text.split(" ", 2) for text in self.output("build/reruns").split("\0")[:-1]]
        self.assertEqual([status for status, _, _ in reports],
                         ["passed", "crashed", "timed_out", "passed", "invalid", "invalid", "invalid", "unverified"])
        for status, passed, text in reports:
            self.assertEqual((json.loads(text)["status"], passed == "1"), (status, status == "passed"))
        self.assertEqual(json.loads(reports[0][2])["kernels"][0]["samples"], 3)

    def test_the_library_exports_only_its_api(self) -> None:
        library = next(self.prefix.rglob("libclworkbench.so"))
        names = self.output("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", library).splitlines()
        self.assertIn("clworkbench::Experiment::run()", names)
        self.assertEqual([name for name in names if not name.startswith("clworkbench::")], [])

    def test_man_page_and_completion_have_every_verb_and_option(self) -> None:
        sections = {text.split()[0]: text for text in self.man_page("clwb").split('.SS "clwb ')[1:]}
        self.assertEqual(list(sections), self.verbs())
        self.assertEqual(self.completions("clwb", ""), set(sections))
        for verb, text in sections.items():
            with self.subTest(verb):
                options = self.options_of("clwb", verb)
                self.assertEqual(set(re.findall(r"\\fB(--[\w-]+)", text)) | {"--help"}, options)
                self.assertEqual(self.completions("clwb", verb, "--"), options)

    def test_completion_of_files_and_values(self) -> None:
        self.assertEqual(self.completions("clwb", "run", "--device", "g"), {"gpu"})
        self.assertEqual(self.completions("clwb", "run", "--samples", ""), set())
        self.assertEqual(self.completions("clwb", "run", "--cold", "--wa"), {"--watch"})
        for name in "mine.cl", "mine.json", "mine.txt":
            (self.folder / name).touch()
        self.assertEqual(self.completions("clwb", "run", "--json", "mine"), {"mine.cl", "mine.json"})

    def test_the_windows_man_page_and_completion_have_its_options(self) -> None:
        self.need_window()
        options = self.options_of("clworkbench")
        self.assertEqual(set(re.findall(r"--[\w-]+", self.man_page("clworkbench"))), options)
        self.assertEqual(self.completions("clworkbench", "--"), options)

    def test_the_desktop_opens_kernels_and_experiments_but_no_other_json(self) -> None:
        self.need_window()
        share = self.prefix / "share"
        entry = share / "applications/clworkbench.desktop"
        self.assertEqual(self.output("desktop-file-validate", entry), "")
        self.output("update-mime-database", share / "mime")
        other = self.folder / "other.json"
        other.write_text('{"format": 1, "source": "camera"}')

        def types_of(*files: Path) -> set[str]:
            printed = self.output("gio", "info", "--attributes=standard::content-type", *files,
                                  XDG_DATA_HOME=str(share), XDG_DATA_DIRS="/usr/share")
            return set(re.findall(r"content-type: (\S+)", printed))

        self.assertEqual(types_of(other), {"application/json"})
        self.assertEqual(types_of(*self.examples.rglob("*.json")), {EXPERIMENT_TYPE})
        for name in EXPERIMENT_TYPE, *types_of(self.examples / "vector_add.cl"):
            self.assertIn(f"{name};", entry.read_text(encoding="utf-8"))
