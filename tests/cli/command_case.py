"""Runs the built programs as a user would, each test in a folder of its own."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import IO

PROGRAMS = Path(os.environ["KILN_TEST_PROGRAMS"]).resolve()
KILN = str(PROGRAMS / "kiln")
KERNELS = str(Path(__file__).resolve().with_name("kernels.cl"))
FAILURE, USAGE, SKIPPED = 1, 2, 77


class CommandCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = dict(os.environ)

    def execute(
        self, command: Sequence[str], stdin: bytes = b"", stdout: int | IO[bytes] = subprocess.PIPE
    ) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, input=stdin, stdout=stdout, stderr=subprocess.PIPE
        )

    def output_of(self, *command: str, stdin: bytes = b"") -> str:
        result = self.execute(command, stdin)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def kiln(self, *words: str) -> str:
        return self.output_of(KILN, *words)

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused(self, code: int, words: Sequence[str], *phrases: str) -> None:
        """It exits with `code`, says all the phrases on standard error, and changes no file."""
        before = self.files()
        result = self.execute([KILN, *words])
        message = result.stderr.decode()
        self.assertEqual((result.returncode, result.stdout), (code, b""), message)
        for phrase in phrases:
            self.assertIn(phrase, message)
        self.assertEqual(self.files(), before)


def main() -> None:
    """Runs the script's tests, or skips them if $KILN_DEVICE names a device that isn't here."""
    wanted = os.environ.get("KILN_DEVICE")
    if wanted and not json.loads(subprocess.check_output([KILN, "info", "--json"]))["default_device"]:
        print(f"skipped: no device matches {wanted}")
        sys.exit(SKIPPED)
    unittest.main()
