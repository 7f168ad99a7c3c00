"""Release 1.0 opens the bundles of today that it can run, and says that the others need a later release.

Usage: earlier_release.py KILN [KILN_OF_RELEASE_1_0]

Without the second command, each bundle is judged by 1.0's rule alone: it refuses a record that it doesn't know, unless
the tag starts with a small letter. With it, that command must give the same verdict.
"""

import hashlib
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

HEADER_BYTES, CHECKSUM_BYTES = 20, 32
NESTING_TAGS = {"IMAG", "KERN", "PARM", "GLOB", "SRCE", "HEAD"}
TAGS_OF_1_0 = NESTING_TAGS | {
    "TRGT",
    "CODE",
    "NAME",
    "SYMB",
    "TRTS",
    "BLCK",
    "DECL",
    "KIND",
    "TYPE",
    "SIZE",
    "TEXT",
    "OPTN",
}
LAST_VALUES_OF_1_0 = {"KIND": 4, "TYPE": 11}
REFUSAL = "needs a later release"

IMAGE = "typedef image2d_t picture; kernel void k(global int *out, picture in) { *out = get_image_width(in); }"
SAMPLER = "kernel void k(sampler_t how) {}"
BLOCK = "#include <kiln/block.h>\nkernel void k(global int *out) { BLOCK_SCRATCH(s); *out = block_sum_int(1, s); }"
NEW_LANGUAGE = """#include <kiln/kernel.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
int unused(image2d_t picture) { return get_image_width(picture); }
kernel void k(global const half3 *in, global float *out, half x) { *out = sub_group_reduce_add((float)(in->x * x)); }
"""
BFLOAT16 = 'struct __nv_bfloat16 { short bits; }; extern "C" __global__ void k(__nv_bfloat16 *to, __nv_bfloat16 x) {}'


def records(content: bytes) -> Iterator[tuple[str, bytes]]:
    while content:
        tag, length = content[:4].decode(), int.from_bytes(content[4:8], "little")
        inner, content = content[8 : 8 + length], content[8 + length :]
        yield tag, inner
        if tag in NESTING_TAGS:
            yield from records(inner)


def says_later_release(command: str, bundle: Path) -> bool:
    """No bundle has a kernel of this name, so the command gets no further than opening it."""
    words = [command, "run", str(bundle), "absent", "--threads=1"]
    return REFUSAL in subprocess.run(words, capture_output=True, text=True, check=False).stderr


class EarlierRelease(unittest.TestCase):
    def compile(self, name: str, source: str, target: str) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path, bundle = Path(folder.name, name), Path(folder.name, "bundle.kiln")
        path.write_text(source)
        subprocess.run([sys.argv[1], "compile", path, "--target", target, "-o", bundle], check=True)
        return bundle

    def assert_refused_for(self, tags: set[str], bundle: Path) -> None:
        found = list(records(bundle.read_bytes()[HEADER_BYTES:-CHECKSUM_BYTES]))
        self.assertEqual({tag for tag, _ in found if tag.isupper()} - TAGS_OF_1_0, tags)
        for tag, content in found:
            if not tags and tag in LAST_VALUES_OF_1_0:
                self.assertLessEqual(int.from_bytes(content, "little"), LAST_VALUES_OF_1_0[tag])
        for command in sys.argv[2:]:
            self.assertEqual(says_later_release(command, bundle), bool(tags))

    def test_refuses_code_that_takes_images_or_samplers(self) -> None:
        self.assert_refused_for({"PICT"}, self.compile("a.cl", IMAGE, "compute_75"))
        self.assert_refused_for({"SAMP"}, self.compile("a.cl", SAMPLER, "compute_75"))

    def test_refuses_source_that_it_can_run_nowhere(self) -> None:
        for source in (IMAGE, SAMPLER, BLOCK):
            with self.subTest(source):
                self.assert_refused_for({"NEED"}, self.compile("a.cl", source, "opencl"))

    def test_opens_all_else(self) -> None:
        self.assert_refused_for(set(), self.compile("a.cl", NEW_LANGUAGE, "opencl"))
        self.assert_refused_for(set(), self.compile("a.cl", NEW_LANGUAGE + BLOCK.replace(" k(", " sum("), "compute_75"))
        self.assert_refused_for(set(), self.compile("a.cu", BFLOAT16, "compute_75"))

    def test_this_release_refuses_source_for_a_later_one(self) -> None:
        bundle = self.compile("a.cl", SAMPLER, "opencl")
        self.assertFalse(says_later_release(sys.argv[1], bundle))
        for_1_1, for_9_0 = (b"NEED" + struct.pack("<II", 4, release) for release in (1010, 9000))
        content = bundle.read_bytes()[:-CHECKSUM_BYTES].replace(for_1_1, for_9_0)
        bundle.write_bytes(content + hashlib.blake2b(content, digest_size=CHECKSUM_BYTES).digest())
        self.assertTrue(says_later_release(sys.argv[1], bundle))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
