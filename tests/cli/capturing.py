"""What the tests of clwb capture share. The application's scenes are in tests/capture."""
import array
import json
import os
import subprocess

from support import CLWB, ClwbTest

APPLICATION = os.environ.get("CLWB_CAPTURED_APPLICATION", "")


class CaptureTest(ClwbTest):
    def setUp(self):
        super().setUp()
        self.captures = 0

    def capture_command(self, command, flags=()):
        """The whole command line, for a new folder in self.out."""
        self.captures += 1
        self.out = self.folder / f"capture {self.captures}"
        return [CLWB, "capture", "--out", str(self.out), *map(str, flags), "--", *map(str, command)]

    def capture(self, *command, flags=(), env=None, exit_code=0, **keys):
        """The listing. What was printed is left in self.done."""
        self.done = subprocess.run(self.capture_command(command, flags), env=os.environ | (env or {}), cwd=self.folder,
                                   capture_output=True, text=True, timeout=300, check=False, **keys)
        self.assertEqual(self.done.returncode, exit_code, self.done.stderr)
        return self.listing()

    def listing(self):
        return json.loads((self.out / "capture.json").read_text())

    def capture_scene(self, *words, flags=(), env=None):
        """The listing of a scene, which must print just what it prints alone."""
        listing = self.capture(APPLICATION, *words, flags=flags, env=env)
        alone = subprocess.run([APPLICATION, *map(str, words)], env=os.environ | (env or {}), capture_output=True, text=True, check=True)
        self.assertEqual(self.done.stdout, alone.stdout)
        return listing

    def kept(self, listing):
        return [launch for launch in listing["launches"] if "experiment" in launch]

    def experiment_of(self, launch):
        return json.loads((self.out / launch["experiment"]).read_text())

    def ints(self, launch, name):
        return list(array.array("i", (self.out / launch["experiment"]).with_name(name).read_bytes()))

    def assert_replays(self, listing, count):
        """So many launches are kept, and each passes. Returns their experiments."""
        kept = self.kept(listing)
        self.assertEqual([launch.get("replay") for launch in kept], ["same"] * count, self.done.stderr)
        self.report("passed", "run", *(self.out / launch["experiment"] for launch in kept), "--samples", 0)
        return [self.experiment_of(launch) for launch in kept]

    def assert_not_kept(self, launch, reason):
        self.assertNotIn("experiment", launch)
        self.assertIn(reason, launch["reason"])
        self.assertIn(reason, self.done.stderr)
        self.assertEqual(list(self.out.glob(f"{launch['number']}-*")), [])
