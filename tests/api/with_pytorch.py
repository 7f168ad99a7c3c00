"""A PyTorch custom operation on Kiln, run eagerly and inside torch.cuda.graph. Usage: with_pytorch.py LIBKILN"""

import ctypes
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from types import ModuleType
from typing import Any, TypeAlias

Tensor: TypeAlias = Any  # PyTorch need not be installed where this file is checked

SKIPPED = 77
SOURCE = b"""
kernel void add_squares(global float *sum, global const float *x, global const float *y) {
  size_t i = get_global_id(0);
  sum[i] = x[i] * x[i] + y[i] * y[i];
}"""


class ModuleDesc(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("path", c_char_p), ("source", c_char_p))


class BufferDesc(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("bytes", c_uint64))


class Grid(ctypes.Structure):
    _fields_ = (
        ("dimensions", c_uint32),
        ("flags", c_uint32),
        ("threads", c_uint64 * 3),
        ("block", c_uint32 * 3),
        ("shared_bytes", c_uint32),
    )


class Arg(ctypes.Structure):
    _fields_ = (("private", c_uint64 * 3),)


class Kiln:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.kiln_error_message.restype = c_char_p
        self.library.kiln_arg_buffer.restype = Arg
        self.library.kiln_threads.restype = Grid
        self.context = self.make("context_create", None)
        desc = ModuleDesc(ctypes.sizeof(ModuleDesc), None, SOURCE)
        self.kernel = self.make("kernel_find", self.make("module_create", self.context, byref(desc)), b"add_squares")

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, f"kiln_{name}")(*arguments):
            raise RuntimeError(self.library.kiln_error_message().decode())

    def make(self, name: str, *arguments: object) -> c_uint64:
        handle = c_uint64()
        self.call(name, *arguments, byref(handle))
        return handle

    @contextmanager
    def owning(self, kind: str, how: str, *arguments: object) -> Iterator[c_uint64]:
        handle = self.make(f"{kind}_{how}", self.context, *arguments)
        yield handle
        self.call(f"{kind}_destroy", handle)

    def add_squares(self, native_stream: int, result: Tensor, x: Tensor, y: Tensor) -> None:
        """Wraps everything anew, and goes through a temporary from Kiln's pool."""
        desc = byref(BufferDesc(ctypes.sizeof(BufferDesc), x.nbytes))
        with (
            self.owning("stream", "wrap", c_void_p(native_stream)) as stream,
            self.owning("buffer", "wrap", c_void_p(result.data_ptr()), desc) as to,
            self.owning("buffer", "wrap", c_void_p(x.data_ptr()), desc) as first,
            self.owning("buffer", "wrap", c_void_p(y.data_ptr()), desc) as second,
            self.owning("buffer", "create", desc) as temporary,
        ):
            args = (Arg * 3)(*(self.library.kiln_arg_buffer(buffer) for buffer in (temporary, first, second)))
            grid = self.library.kiln_threads(c_uint64(x.numel()))
            self.call("launch", stream, self.kernel, grid, args, c_size_t(len(args)))
            self.call("copy", stream, to, c_uint64(0), temporary, c_uint64(0), c_uint64(x.nbytes))


def check(torch: ModuleType, kiln: Kiln) -> None:
    def add_squares(x: Tensor, y: Tensor) -> Tensor:
        result = torch.empty_like(x)
        kiln.add_squares(torch.cuda.current_stream().cuda_stream, result, x, y)
        return result

    schema = "(Tensor x, Tensor y) -> Tensor"
    operation = torch.library.custom_op("kiln::add_squares", add_squares, mutates_args=(), schema=schema)
    for count in (0, 1, 1 << 20):
        x, y = torch.rand(count, device="cuda"), torch.rand(count, device="cuda")
        torch.testing.assert_close(operation(x + 1, y) * 2, ((x + 1) ** 2 + y**2) * 2)

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = operation(operation(x + 1, y), y) * 2
    for _ in range(3):
        x.uniform_()
        graph.replay()
        eager = operation(y, y)
        torch.testing.assert_close(captured, (((x + 1) ** 2 + y**2) ** 2 + y**2) * 2)
        torch.testing.assert_close(eager, 2 * y**2)
    del graph
    kiln.call("context_destroy", kiln.context)


def main() -> int:
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    if not torch or not torch.cuda.is_available():
        print("This needs PyTorch and a CUDA device")
        return SKIPPED
    check(torch, Kiln(sys.argv[1]))
    print(f"PyTorch {torch.__version__} agrees, eagerly and in a graph")
    return 0


if __name__ == "__main__":
    sys.exit(main())
