"""Runs the built programs as a user would, each test in a folder of its own.

$KILN_TEST_PROGRAMS is their folder. Programs for Windows run through $KILN_TEST_EMULATOR, whose words end at each "|".
"""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import sys
import tempfile
import termios
import unittest
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

PROGRAMS = Path(os.environ["KILN_TEST_PROGRAMS"]).resolve()
EMULATOR = [word for word in os.environ.get("KILN_TEST_EMULATOR", "").split("|") if word]
IS_WINDOWS = (PROGRAMS / "kiln.exe").exists()
FAILURE, USAGE, SKIPPED = 1, 2, 77

# How each system words a cause.
NOT_FOUND = "not found" if IS_WINDOWS else "No such file"
DISK_FULL = "Disk full" if IS_WINDOWS else "No space"
IS_A_FOLDER = "is a folder" if IS_WINDOWS else "Is a directory"


def program(name: str) -> list[str]:
    return [*EMULATOR, str(PROGRAMS / (f"{name}.exe" if IS_WINDOWS else name))]


def native(path: Path) -> str:
    """An absolute path as the programs spell it. Under Wine, this machine's files are on the drive Z:."""
    return "Z:" + str(path).replace("/", "\\") if IS_WINDOWS else str(path)


def text_of(output: bytes) -> str:
    return output.decode().replace("\r\n", "\n") if IS_WINDOWS else output.decode()


KILN = program("kiln")
KERNELS = native(Path(__file__).resolve().with_name("kernels.cl"))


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
        return text_of(result.stdout)

    def screen_after(self, command: Sequence[str]) -> str:
        """What it draws on a terminal, which Wine makes a console of, with a space for each escape sequence."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        drawn = b""
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdin=terminal, stdout=terminal, stderr=terminal
        ):
            os.close(terminal)
            with suppress(OSError):  # how a terminal ends
                while more := os.read(screen, 4096):
                    drawn += more
        return re.sub(r"\x1b\[[\d;?]*\w", " ", drawn.decode())

    def kiln(self, *words: str) -> str:
        return self.output_of(*KILN, *words)

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused(self, code: int, words: Sequence[str], *phrases: str) -> None:
        """It exits with `code`, says all the phrases on standard error, and changes no file."""
        before = self.files()
        result = self.execute([*KILN, *words])
        message = text_of(result.stderr)
        self.assertEqual((result.returncode, result.stdout), (code, b""), message)
        for phrase in phrases:
            self.assertIn(phrase, message)
        self.assertEqual(self.files(), before)


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def main(needs_nvrtc: bool = False) -> None:
    """Runs the script's tests, or skips them if $KILN_DEVICE names a device that isn't here."""
    wanted = os.environ.get("KILN_DEVICE")
    machine = json.loads(subprocess.check_output([*KILN, "info", "--json"])) if wanted or needs_nvrtc else {}
    if wanted and not machine["default_device"]:
        skip(f"no device matches {wanted}")
    if needs_nvrtc and not any(backend["compiler"] for backend in machine["backends"]):
        skip("there is no NVRTC")
    unittest.main()
