"""The command's words, flags, exit codes and JSON, and the environment variables. Usage: commands.py KILN"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

KILN = Path(sys.argv[1]).resolve()
SOURCE = """#include "step.h"
kernel void add(global int *sum, global const int *x, int2 pair, global int *none, local int *spare, int n) {
  int i = get_global_id(0);
  if (i < n && !none) sum[i] += (x ? x[i] : 0) + STEP * pair.y;
}
"""
REST = "i32:0,2 null shared:4"
RUN = "run add.cl add -I headers -DBASE=5"


def kiln(words: str, code: int = 0, **settings: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"KILN_CACHE_DIR": "cache"} | settings
    result = subprocess.run([KILN, *words.split()], env=environment, capture_output=True, text=True, check=False)
    if result.returncode != code:
        raise AssertionError(f"kiln {words} exited with {result.returncode}, not {code}: {result.stderr}")
    return result


def report(words: str, **settings: str) -> dict[str, Any]:
    return dict(json.loads(kiln(f"{words} --json", 0, **settings).stdout))


def four_integers(path: str) -> tuple[int, ...]:
    return struct.unpack("4i", Path(path).read_bytes()[-16:])


class Release(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("headers").mkdir()
        Path("headers/step.h").write_text("#define STEP BASE\n")
        Path("add.cl").write_text(SOURCE)

    def assert_has(self, record: dict[str, Any], fields: str) -> None:
        self.assertEqual(set(fields.split()) - set(record), set())

    def test_usage(self) -> None:
        self.assertRegex(kiln("--version").stdout, r"^kiln 1\.\d+\.\d+")
        self.assertIn("--threads", kiln("run --help").stdout)
        kiln("info --no-such-option", 2)
        kiln("run missing.cl add --threads 1", 1)

    def test_info(self) -> None:
        info = report("info")
        self.assert_has(info, "version default_device devices platforms backends cache")
        device = info["devices"][0]
        self.assert_has(device, "id name kind backend platform uuid driver_version major minor features extensions")
        self.assert_has(device, "memory_bytes max_buffer_bytes max_shared_bytes compute_units max_block_threads")
        self.assert_has(device, "warp_size offset_alignment")
        self.assert_has(info["platforms"][0], "backend name vendor version profile extensions")
        self.assert_has(info["backends"][0], "name library problem compiler compiler_version compiler_problem")
        self.assert_has(info["cache"], "folder problem entries bytes limit_bytes")

    def test_variables_choose_devices_and_libraries(self) -> None:
        self.assertIsNone(report("info", KILN_DEVICE="name:no such device")["default_device"])
        missing = {f"KILN_{name}_LIBRARY": f"/missing/{name}" for name in ("CUDA", "NVRTC", "OPENCL")}
        info = report("info", **missing)
        self.assertEqual(info["devices"], [])
        for path in missing.values():
            self.assertIn(path, json.dumps(info["backends"]))

    def test_run_and_cache(self) -> None:
        kiln(f"{RUN} --threads 4 out:a.npy:i32:4 null {REST} 3")
        self.assertEqual(four_integers("a.npy"), (10, 10, 10, 0))
        flags = "--threads=3 --block 4 --round-up --repeat 2 --device opencl -U OTHER -w -cl-mad-enable"
        kiln(f"{RUN} {flags} inout:a.npy:b.npy in:a.npy {REST} 0x4")
        self.assertEqual(four_integers("b.npy"), (30, 30, 30, 10))
        self.assertEqual(report("cache show", KILN_CACHE_LIMIT="3M")["limit_bytes"], 3 << 20)
        self.assertIsNone(report("cache", KILN_CACHE_DIR="off")["folder"])
        self.assertEqual(report("cache clear")["entries"], 0)
        self.assertEqual(report("cache --clear")["folder"], "cache")

    def test_trace_and_check(self) -> None:
        correct = f"{RUN} --threads 4 out:a.npy:i32:4 null {REST} 4"
        kiln(correct, KILN_TRACE="trace.json")
        self.assertIn("add", [event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]])
        self.assertIn("add", kiln(correct, KILN_TRACE="summary").stderr)
        kiln(correct, KILN_CHECK="1")
        kiln(correct.replace("i32:4", "i32:3"), 1, KILN_CHECK="1")

    def test_compile(self) -> None:
        kiln("compile add.cl --target opencl -I headers -D BASE=4 -Werror")
        kiln(f"run add.kiln add --threads 4 out:a.npy:i32:2x2 null {REST} 4")
        self.assertEqual(four_integers("a.npy"), (8, 8, 8, 8))
        kiln("compile add.cl --target opencl -Iheaders -DBASE=4 --output add.h --name code")
        self.assertIn("code[", Path("add.h").read_text())
        kiln("compile add.cl --target opencl -o no_header.kiln", 1)

    def test_bench(self) -> None:
        self.assertIn("upload/4KiB", kiln("bench --list").stdout)
        result = report("bench --device opencl --transfer-threads 0 upload/4KiB")
        self.assert_has(result, "version device device_name rows")
        self.assert_has(result["rows"][0], "name unit kiln baseline baseline_name speedup pinned bytes")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
