"""The histogram example, on files of every kind."""

import re
import unittest

from command_case import FAILURE, IS_WINDOWS, CommandCase, main, program

HISTOGRAM = program("histogram")


class Histogram(CommandCase):
    def bars(self, path: str, stdin: bytes = b"") -> dict[str, int]:
        text = self.output_of(*HISTOGRAM, path, stdin=stdin)
        self.assertIn("the CPU agrees", text)
        return {bar: int(count) for bar, count in re.findall(r"^(\w\w-\w\w) +([1-9]\d*) ", text, re.MULTILINE)}

    def test_an_empty_file(self) -> None:
        (self.folder / "empty").touch()
        self.assertEqual(self.bars("empty"), {})

    def test_no_byte_is_taken_for_text(self) -> None:
        (self.folder / "\u65e5 \xe9.bin").write_bytes(b"\r\n\x1a\r\n")
        self.assertEqual(self.bars("\u65e5 \xe9.bin"), {"08-0f": 4, "18-1f": 1})

    @unittest.skipIf(IS_WINDOWS, "Windows has no path for standard input")
    def test_a_pipe(self) -> None:
        self.assertEqual(self.bars("/dev/stdin", b"ab" * 50_000 + b"\xff"), {"60-67": 100_000, "f8-ff": 1})

    def test_a_file_of_more_than_one_chunk(self) -> None:
        with open(self.folder / "sparse", "wb") as file:
            file.seek(64 << 20)
            file.write(b"abc")
        self.assertEqual(self.bars("sparse"), {"00-07": 64 << 20, "60-67": 3})

    def test_what_can_not_be_read(self) -> None:
        for path, cause in {
            "missing": b"No such file",
            ".": b"Permission denied" if IS_WINDOWS else b"Is a directory",
        }.items():
            result = self.execute([*HISTOGRAM, path])
            self.assertEqual(result.returncode, FAILURE)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    main()
