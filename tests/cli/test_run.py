"""kiln run, on the device that $KILN_DEVICE names."""

import json
import os
import unittest
from typing import Any

import numpy as np
from command_case import FAILURE, KERNELS, KILN, USAGE, CommandCase, main
from numpy.typing import ArrayLike


class Run(CommandCase):
    def save(self, name: str, values: ArrayLike, dtype: str) -> None:
        np.save(self.folder / name, np.array(values, dtype))

    def load(self, name: str) -> list[Any]:
        return list(np.load(self.folder / name).tolist())

    def run_kernel(self, line: str, file: str = KERNELS) -> str:
        return self.kiln("run", file, *line.split())

    def test_saxpy_in_place(self) -> None:
        self.save("x.npy", range(1000), "f4")
        self.save("y.npy", [1] * 1000, ">f4")
        self.assertEqual(self.run_kernel("saxpy --threads 1000 inout:y.npy:y.npy in:x.npy -2.5"), "")
        self.assertEqual(self.load("y.npy"), [1 - 2.5 * i for i in range(1000)])

    def test_the_checking_mode_finds_nothing_in_a_correct_run(self) -> None:
        self.save("x.npy", [1, 2], "f4")
        self.environment["KILN_CHECK"] = "1"
        result = self.execute([*KILN, "run", KERNELS, "saxpy", "--threads", "2", "inout:x.npy:y.npy", "in:x.npy", "2"])
        self.assertEqual((result.returncode, result.stderr, self.load("y.npy")), (0, b"", [3, 6]))

    def test_an_overrun_is_reported_and_nothing_is_saved(self) -> None:
        source = "kernel void k(global int *a, global int *b, int by) { a[(int)get_global_id(0) + by] = 7; }"
        (self.folder / "k.cl").write_text(source)
        self.save("b.npy", range(64), "i4")
        run = ["run", "k.cl", "k", "--threads=64", "out:a.npy:i32:64", "inout:b.npy:b.npy"]
        self.assert_refused(FAILURE, [*run, "192"], "past the end", "a.npy", "nothing was saved")
        self.assert_refused(FAILURE, [*run, "-1", "--repeat=3"], "before the start", "a.npy")

    def test_timed_runs_change_no_output_and_take_a_source_from_a_pipe(self) -> None:
        self.save("x.npy", [1, 2], "f4")
        source = b"kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }"
        run = [*KILN, "run", "/dev/stdin", "twice", "--threads=2", "--repeat=50", "inout:x.npy:x.npy"]
        result = self.execute(run, stdin=source)
        self.assertEqual((result.returncode, self.load("x.npy")), (0, [2, 4]), result.stderr)
        self.assertIn(b"over 50 runs", result.stdout)

    def test_timed_runs_have_no_guard_bands(self) -> None:
        self.save("x.npy", [1, 2], "f4")
        self.environment["KILN_TRACE"] = "trace.json"
        self.run_kernel("saxpy --threads 2 --repeat 2 out:y.npy:f32:2 in:x.npy 2")
        trace = json.loads((self.folder / "trace.json").read_text())
        pools = [event for event in trace["traceEvents"] if event["ph"] == "C"]
        checked, timed = (max(e["args"]["used bytes"] for e in pools if e["name"].endswith(number)) for number in "12")
        self.assertGreater(checked, 16384)
        self.assertLess(timed, 4096)

    def test_no_output_replaces_a_source_or_another_output(self) -> None:
        (self.folder / "k.cl").write_text('#include "k.h"\nkernel void k(global int *a, global int *b) {}')
        (self.folder / "k.h").write_text("\n")
        run = ["run", "k.cl", "k", "--threads=1", "out:a.npy:i32:1"]
        self.assert_refused(FAILURE, [*run, "out:./k.cl:i32:1"], "replace the source")
        self.assert_refused(FAILURE, [*run, "out:k.h:i32:1", "--repeat=1"], "replace the source")
        self.assert_refused(USAGE, [*run, "out:./a.npy:i32:1"], "two arguments")

    def test_empty_arrays_and_no_threads(self) -> None:
        self.save("x.npy", [], "f4")
        self.run_kernel("saxpy --threads 0 out:y.npy:f32:0 in:x.npy 2")
        self.assertEqual(self.load("y.npy"), [])

    def test_numbers_keep_their_values(self) -> None:
        numbers = "-9223372036854775808 9007199254740993 -0x10 -inf -.5"
        self.run_kernel(f"numbers out:whole.npy:i64:3 out:real.npy:f32:2 {numbers} --threads 1")
        self.assertEqual(self.load("whole.npy"), [-(2**63), 2**53 + 1, -16])
        self.assertEqual(self.load("real.npy"), [-np.inf, -0.5])

    def test_vectors_structs_and_null(self) -> None:
        self.save("pair.npy", [5, 6], "i4")
        self.run_kernel("values --threads 1 out:out.npy:f32:4 f32:1,2,3,4.5 i32:1,2,-3 value:pair.npy null")
        self.assertEqual(self.load("out.npy"), [5.5, -3, 6, 1])

    def test_a_structured_array_must_have_the_structs_size(self) -> None:
        fields: Any = [("tag", "u1"), ("weights", "f4", (2,))]
        records = [(1, (0, 0.5)), (3, (0, 0.25))]
        np.save(self.folder / "padded.npy", np.array(records, np.dtype(fields, align=True)))
        self.run_kernel("weigh --threads 2 inout:padded.npy:out.npy")
        self.assertEqual(np.load(self.folder / "out.npy")["weights"].tolist(), [[0, 1.5], [0, 3.25]])
        np.save(self.folder / "packed.npy", np.array(records, fields))
        run = ["run", KERNELS, "--threads=2"]
        self.assert_refused(FAILURE, [*run, "weigh", "in:packed.npy"], "12 bytes, not 9", "align=True")
        self.assert_refused(FAILURE, [*run, "saxpy", "in:padded.npy", "in:padded.npy", "1"], "structured", "float32")

    def test_vectors_of_three_need_rows_of_four(self) -> None:
        self.save("four.npy", np.arange(8).reshape(2, 4), "f4")
        self.run_kernel("sum_rows --threads 2 out:out.npy:f32:2 in:four.npy")
        self.assertEqual(self.load("out.npy"), [3, 15])
        self.save("three.npy", np.arange(6).reshape(2, 3), "f4")
        words = ["run", KERNELS, "sum_rows", "--threads=2", "out:out.npy:f32:2", "in:three.npy"]
        self.assert_refused(FAILURE, words, "float3", "four lanes")

    def test_a_global_offset(self) -> None:
        self.run_kernel("ids --threads 3,1 --offset 5,100 out:out.npy:i32:3")
        self.assertEqual(self.load("out.npy"), [105, 106, 107])

    def test_short_floats_by_value(self) -> None:
        self.run_kernel("store_halves --threads 1 out:out.npy:f16:4 f16:0.1,-65504,6e-8,inf")
        self.assertEqual(self.load("out.npy"), np.array([0.1, -65504, 6e-8, np.inf], "f2").tolist())
        self.run_kernel("store_halves --threads 1 out:out.npy:bf16:4 bf16:1.5,-3,1.00390625,nan")
        self.assertIn(b"'<V2'", (self.folder / "out.npy").read_bytes())
        self.assertEqual(np.load(self.folder / "out.npy").view("u2").tolist(), [0x3FC0, 0xC040, 0x3F80, 0x7FC0])

    def test_blocks_in_two_dimensions(self) -> None:
        partial = "places --threads 5,4 --block 3,2 out:out.npy:i32:4x5 5"
        self.assert_refused(FAILURE, ["run", KERNELS, *partial.split()], "--round-up")
        self.run_kernel(f"{partial} --round-up")
        self.assertEqual(self.load("out.npy"), [[0, 1, 2, 0, 1], [10, 11, 12, 10, 11]] * 2)

    def test_shared_memory(self) -> None:
        self.save("data.npy", range(8), "i4")
        self.run_kernel("reverse --threads 8 --block 4 inout:data.npy:result.npy shared:16")
        self.assertEqual(self.load("result.npy"), [3, 2, 1, 0, 7, 6, 5, 4])

    def test_repeats_are_timed_and_leave_the_result_of_one_run(self) -> None:
        self.save("scratch.npy", [40], "i4")
        text = self.run_kernel("count --threads 1 --repeat 5 out:total.npy:i32:1 in:scratch.npy")
        self.assertRegex(text, r"count on \w+:\d+: median [\d.]+ [num]?s over 5 runs")
        self.assertEqual(self.load("total.npy"), [41])

    def test_compiler_options_and_printf(self) -> None:
        (self.folder / "headers").mkdir()
        (self.folder / "headers/third.h").write_text("#define C 3\n")
        (self.folder / "k.cl").write_text('#include <third.h>\nkernel void k() { printf("%d%d%d\\n", A, B, C); }\n')
        self.assertEqual(self.run_kernel("k --threads 1 -D A=1 -DB=2 -I headers -cl-mad-enable", "k.cl"), "123\n")

    @unittest.skipUnless(os.environ["KILN_DEVICE"] == "cuda", "only CUDA runs CUDA C++")
    def test_a_cuda_template_with_dynamic_shared_memory(self) -> None:
        (self.folder / "k.cu").write_text(
            "template <int N> __global__ void k(int *out) {\n"
            "  extern __shared__ int room[];\n"
            "  room[threadIdx.x] = N * threadIdx.x;\n"
            "  __syncthreads();\n"
            "  out[threadIdx.x] = room[2 - threadIdx.x];\n"
            "}\n"
        )
        self.run_kernel("k<7> --threads 3 --block 3 out:out.npy:i32:3 shared:12", "k.cu")
        self.assertEqual(self.load("out.npy"), [14, 7, 0])

    def test_what_does_not_fit_the_kernel_is_refused(self) -> None:
        for dtype in ("f4", "f8", "u1"):
            self.save(f"{dtype}.npy", [1], dtype)
        for line, phrases in {
            "saxpy out:y.npy:f32:1 in:f8.npy 1": ["float64", "const float *x"],
            "saxpy out:y.npy:f32:1 in:u1.npy 1": ["uint8", "const float *x"],
            "saxpy out:y.npy:f32:1 in:f4.npy": ["saxpy", "float a"],
            "saxpy out:y.npy:f32:1 in:f4.npy i32:1": ["int32", "float a"],
            "saxpy out:y.npy:f32:1 1 1": ["const float *x"],
            "values out:y.npy:f32:4 f32:1,2,3,4 f32:1,2,3 i32:1,2 null": ["float32", "int3 three"],
            "values out:y.npy:f32:4 f32:1,2,3 i32:1,2,3 i32:1,2 null": ["four"],
            "places out:y.npy:i32:1 -1": ["width", "-1"],
            "saxby": ["saxby", "saxpy"],
            "keep null --device nonsense": ["nonsense"],
        }.items():
            with self.subTest(line):
                self.assert_refused(FAILURE, ["run", KERNELS, "--threads=1", *line.split()], *phrases)

    def test_source_that_is_missing_or_wrong(self) -> None:
        words = ["run", "k.cl", "k", "--threads=1", "out:y.npy:f32:1"]
        self.assert_refused(FAILURE, words, "k.cl")
        (self.folder / "k.cl").write_text("kernel void k(global float *y) {\n  y[0] = undeclared;\n}\n")
        self.assert_refused(FAILURE, words, "k.cl:2", "undeclared")


if __name__ == "__main__":
    main()
