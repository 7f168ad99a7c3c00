"""Runs bench_plain with nvcc's code beside Kiln's, and then times the same work under torch.compile.

Usage: python3 bench/plain/against_torch.py build/bin/bench_plain
"""

import importlib
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

torch: Any = importlib.import_module("torch")
Tensor: TypeAlias = Any

HERE = Path(__file__).parent
MANY = 1 << 28
ROUNDS = 5
LAUNCHES = 4

# A function, and what makes its arguments. Those of the same name in workloads.c have the same sizes.
Work = tuple[Callable[..., Tensor], Callable[[], tuple[Tensor, ...]]]


def floats(*shape: int) -> Tensor:
    return torch.rand(*shape, device="cuda")


def octets(*shape: int) -> Tensor:
    return torch.randint(256, shape, dtype=torch.uint8, device="cuda")


def convolve(image: Tensor, weights: Tensor) -> Tensor:
    side = image.shape[0]
    padded = torch.nn.functional.pad(image[None], (2, 2, 2, 2), mode="replicate")[0]
    return sum(weights[j, i] * padded[j : j + side, i : i + side] for j in range(5) for i in range(5))


# "power" is missing, since torch.compile takes more than a minute over its 16 squarings.
WORK: dict[str, Work] = {
    "axpy_float": (lambda y, x: y.add_(0.5 * x), lambda: (floats(MANY), floats(MANY))),
    "axpy_half": (lambda y, x: y.add_(0.5 * x), lambda: (floats(MANY).half(), floats(MANY).half())),
    "axpy_bytes": (lambda y, x: y.add_(3 * x), lambda: (octets(MANY), octets(MANY))),
    "nearest": (
        lambda points, means: ((points[:, None] - means) ** 2).sum(2).amin(1),
        lambda: (floats(1 << 21, 8), floats(16, 8)),
    ),
    "convolve r=2": (convolve, lambda: (floats(4096, 4096), floats(5, 5))),
    "multiply": (torch.matmul, lambda: (floats(1024, 1024), floats(1024, 1024))),
}


def run_benchmark(program: str) -> dict[str, float]:
    """Prints its table, and gives Kiln's milliseconds by workload."""
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder, "plain.cu"), Path(folder, "plain.cubin")
        text = "".join((HERE / name).read_text() for name in ("as_cuda.cu", "tuned.cl", "unseen.cl"))
        source.write_text(text.replace("global ", ""))
        subprocess.run(["nvcc", "-O3", "-w", "-arch=native", "-cubin", source, "-o", cubin], check=True)
        table = subprocess.run([program, "--nvcc", cubin], check=True, stdout=subprocess.PIPE, text=True).stdout
    print(table, flush=True)
    return {line[:24].strip(): float(line[24:].split()[0]) for line in table.splitlines() if line[:24].strip() in WORK}


def time_compiled(work: Work) -> float:
    """In milliseconds. The launches are replayed from a CUDA graph, so Python's time doesn't count."""
    function, make_arguments = work
    compiled = torch.compile(function, dynamic=False)
    arguments = make_arguments()
    compiled(*arguments)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(LAUNCHES):
            compiled(*arguments)
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times: list[float] = []
    for _ in range(ROUNDS):
        graph.replay()
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / LAUNCHES)
    return statistics.median(times)


def main() -> None:
    ours = run_benchmark(sys.argv[1])
    print(f"{'torch.compile':24} {'ms':>9} {'Kiln':>8}")
    gains = []
    for name, work in WORK.items():
        theirs = time_compiled(work)
        gains.append(theirs / ours[name])
        print(f"{name:24} {theirs:9.4f} {gains[-1]:7.2f}x", flush=True)
    print(f"geometric mean {math.prod(gains) ** (1 / len(gains)):.2f}x, worst {min(gains):.2f}x")


if __name__ == "__main__":
    main()
