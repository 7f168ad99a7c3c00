"""The words, flags and variables that release 1.1 added to the command. Usage: commands.py KILN"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KILN = Path(sys.argv[1]).resolve()
SOURCE = """
kernel void paint(write_only image2d_t to) { write_imageui(to, (int2)(get_global_id(0), 0), get_global_id(0) + 7); }
kernel void peek(global float *out, read_only image2d_t from, sampler_t how, global ushort *bits) {
  *out = 255 * read_imagef(from, how, (float2)(0.75f, 0.5f)).x;
  *bits = 0x3fc0;
}
"""


def kiln(words: str, code: int = 0, **settings: str) -> str:
    command = [str(KILN), *words.split()]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    if result.returncode != code:
        raise AssertionError(f"kiln {words} exited with {result.returncode}, not {code}: {result.stderr}")
    return result.stdout


class Release(unittest.TestCase):
    def test_images_offsets_and_bfloat16(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        Path("a.cl").write_text(SOURCE)

        kiln("run a.cl paint --threads 1 --offset 1 integer:out:picture.npy:u8:1x2x4")
        self.assertEqual(Path("picture.npy").read_bytes()[-8:], bytes([0, 0, 0, 0, 8, 8, 8, 8]))
        for sampler, expected in (
            ("nearest,edge", 0),
            ("normalized,border", 8),
            ("linear,normalized,repeat", 8),
            ("normalized,mirror", 8),
        ):
            arguments = f"out:red.npy:f32:1 in:picture.npy sampler:{sampler} out:bits.npy:bf16:1"
            kiln(f"run a.cl peek --threads 1 {arguments}", KILN_POOL="off")
            self.assertAlmostEqual(struct.unpack("f", Path("red.npy").read_bytes()[-4:])[0], expected, places=3)
        self.assertIn(b"<V2", Path("bits.npy").read_bytes())
        self.assertEqual(Path("bits.npy").read_bytes()[-2:], b"\xc0\x3f")

    def test_cooperative_is_a_flag(self) -> None:
        kiln("run missing.cl k --threads 1 --cooperative", 1)  # an unknown flag gives 2

    def test_info(self) -> None:
        self.assertIn("images", json.loads(kiln("info --json", KILN_POOL="on"))["devices"][0]["features"])

    def test_bench(self) -> None:
        rows = kiln("bench --list")
        for row in ("uncached/upload", "untouched/download", "bound/upload", "pitched/upload", "graph/8-chains"):
            self.assertIn(row, rows)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
