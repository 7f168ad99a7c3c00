"""Runs the histogram example's kernel through ctypes. Usage: histogram.py LIBRARY FILE, beside histogram.cl."""

import sys
from collections import Counter
from ctypes import CDLL, Structure, byref, c_char_p, c_size_t, c_uint32, c_uint64, sizeof
from pathlib import Path

KILN_U8, KILN_U32 = 2, 6
RUN_BYTES = 4096


class Handle(Structure):
    _fields_ = [("id", c_uint64)]


class ModuleDesc(Structure):
    """Its first fields are enough, since struct_size says where it ends."""

    _fields_ = [("struct_size", c_size_t), ("path", c_char_p)]


class Grid(Structure):
    _fields_ = [
        ("dimensions", c_uint32),
        ("flags", c_uint32),
        ("threads", c_uint64 * 3),
        ("block", c_uint32 * 3),
        ("shared_bytes", c_uint32),
    ]


class Arg(Structure):
    _fields_ = [("private", c_uint64 * 3)]


def count_on_device(kiln: CDLL, content: bytes) -> list[int]:
    kiln.kiln_error_message.restype = c_char_p
    kiln.kiln_context_stream.restype = Handle
    kiln.kiln_blocks.restype = Grid
    kiln.kiln_arg_buffer.restype = kiln.kiln_arg_uint.restype = Arg

    def must(status: int) -> None:
        if status:
            sys.exit(kiln.kiln_error_message().decode())

    gpu, module, kernel, counts, data = (Handle() for _ in range(5))
    got, start, size = (c_uint32 * 256)(), c_uint64(0), c_uint64(len(content))
    must(kiln.kiln_context_create(None, byref(gpu)))
    must(kiln.kiln_module_create(gpu, byref(ModuleDesc(sizeof(ModuleDesc), b"histogram.cl")), byref(module)))
    must(kiln.kiln_kernel_find(module, b"count_bytes", byref(kernel)))
    must(kiln.kiln_buffer_create_array(gpu, KILN_U32, c_size_t(4), c_uint64(len(got)), byref(counts)))
    must(kiln.kiln_buffer_create_array(gpu, KILN_U8, c_size_t(1), size, byref(data)))

    stream = kiln.kiln_context_stream(gpu)
    grid = kiln.kiln_blocks(c_uint64(len(content) // RUN_BYTES + 1), 1)
    args = (Arg * 4)(*map(kiln.kiln_arg_buffer, (counts, data)), *map(kiln.kiln_arg_uint, (size, c_uint64(RUN_BYTES))))
    must(kiln.kiln_upload(stream, data, start, content, size))
    must(kiln.kiln_zero(stream, counts))
    must(kiln.kiln_launch(stream, kernel, grid, args, c_size_t(len(args))))
    must(kiln.kiln_download(stream, got, counts, start, c_uint64(sizeof(got))))
    must(kiln.kiln_context_destroy(gpu))
    return list(got)


def main() -> int:
    content = Path(sys.argv[2]).read_bytes()
    expected = Counter(content)
    agrees = count_on_device(CDLL(sys.argv[1]), content) == [expected[byte] for byte in range(256)]
    print(f"{len(content)} bytes, counted from Python; the CPU {'agrees' if agrees else 'disagrees'}")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
