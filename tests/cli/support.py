"""What the tests of clwb share. They run the real program on PoCL; ctest names it in CLWB."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLWB = os.environ.get("CLWB", str(ROOT / "build/bin/clwb"))
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}
EXIT_CODES = {"passed": 0, "unverified": 0, "built": 0, "mismatch": 1, "kernel_fault": 1, "invalid": 2,
              "build_failed": 3, "crashed": 4, "timed_out": 4, "cancelled": 4, "driver_error": 4}


def clwb(*arguments, env=None, cwd=None, timeout=120):
    return subprocess.run([CLWB, *map(str, arguments)], env=os.environ | (env or {}), cwd=cwd, capture_output=True,
                          text=True, timeout=timeout, check=False)


def other_drivers():
    """For each CPU driver besides PoCL, the environment in which it is the only one, or None if it is not installed."""
    places = {"rusticl": Path("/etc/OpenCL/vendors/rusticl.icd"), "oclgrind": Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")}
    return {name: {"OCL_ICD_VENDORS": str(path), "RUSTICL_ENABLE": "llvmpipe"} if path.exists() else None
            for name, path in places.items()}


def buffer(name, type="int", count=64, **keys):
    return {"name": name, "type": type, "count": count, **keys}


def launch(kernel="k", size=64, **keys):
    return {"launch": kernel, "global": size if isinstance(size, list) else [size], **keys}


def result(report, name):
    return next(entry for entry in report["results"] if entry["name"] == name)


class ClwbTest(unittest.TestCase):
    def setUp(self):
        # Users' folders have spaces and other scripts in their names, so every test's has too.
        folder = tempfile.TemporaryDirectory(prefix="clwb 测试 ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def experiment(self, source, buffers, steps=None, **keys):
        self.write("k.cl", "#define I get_global_id(0)\n" + source)
        return self.write("e.json", json.dumps(
            {"format": 1, "source": "k.cl", "buffers": buffers, "steps": steps or [launch()], **keys}))

    def need_oclgrind(self):
        if not other_drivers()["oclgrind"]:
            self.skipTest("Oclgrind is not installed")

    def report(self, status, *arguments, env=None, cwd=None):
        """The JSON report of a command, which must end with this status, or one of these, and its exit code."""
        if "--sanitize=oclgrind" in arguments and "CLWB_OCLGRIND" not in (env or {}):
            self.need_oclgrind()
        done = clwb(*arguments, "--json", env=env, cwd=cwd)
        report = json.loads(done.stdout)
        allowed = [status] if isinstance(status, str) else status
        self.assertIn((report["status"], done.returncode), [(each, EXIT_CODES[each]) for each in allowed], report["diagnostics"])
        return report

    def run_as(self, status, path, *arguments, env=None):
        return self.report(status, "run", path, *(arguments or ("--samples", 0)), env=env)

    def said(self, report, code, *parts):
        """The diagnostic with this code whose message has all these parts."""
        for diagnostic in report["diagnostics"]:
            if diagnostic["code"] == code and all(part in diagnostic["message"] for part in parts):
                return diagnostic
        self.fail(f"no {code} with {parts} in {report['diagnostics']}")
