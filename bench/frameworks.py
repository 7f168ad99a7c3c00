"""Transfers and launches in Kiln, CuPy and PyTorch, on one CUDA device. Usage: frameworks.py KILN_COMMAND.

Kiln's side is `kiln bench`, so it is called from C, and the others from Python as their users call them. The work is
the same: a transfer is of ordinary memory that has been touched, until the data has arrived, and a launch is one of a
chain of small dependent kernels, until it has run. The result is a table for docs/performance.md.
"""

import importlib
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

cupy: Any = importlib.import_module("cupy")
torch: Any = importlib.import_module("torch")

SIZES = {"4KiB": 4 << 10, "4MiB": 4 << 20, "256MiB": 256 << 20}
CHAIN, THREADS, BLOCK = 200, 1024, 256
ADVANCE = """extern "C" __global__ void advance(int *to, const int *from) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i] + 1;
}"""

Times = dict[str, float]


def median_seconds(work: Callable[[], object]) -> float:
    work()
    times: list[float] = []
    while len(times) < 5 or sum(times) < 0.1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class Cupy:
    def __init__(self, words: int) -> None:
        self.host = np.arange(words, dtype=np.int32)
        self.arrays = [cupy.zeros(words, cupy.int32) for _ in range(2)]
        self.advance = cupy.RawKernel(ADVANCE, "advance")
        self.sync = cupy.cuda.Stream.null.synchronize

    def upload(self) -> None:
        self.arrays[0].set(self.host)
        self.sync()

    def download(self) -> None:
        self.arrays[0].get(out=self.host)

    def run_chain(self) -> None:
        for link in range(CHAIN):
            self.advance((THREADS // BLOCK,), (BLOCK,), (self.arrays[1 - link % 2], self.arrays[link % 2]))
        self.sync()


class Torch:
    def __init__(self, words: int) -> None:
        self.host = np.arange(words, dtype=np.int32)
        self.host_tensor = torch.from_numpy(self.host)
        self.arrays = [torch.zeros(words, dtype=torch.int32, device="cuda") for _ in range(2)]

    def upload(self) -> None:
        self.arrays[0].copy_(self.host_tensor)  # which waits

    def download(self) -> None:
        self.host_tensor.copy_(self.arrays[0])

    def run_chain(self) -> None:
        for link in range(CHAIN):
            torch.add(self.arrays[link % 2], 1, out=self.arrays[1 - link % 2])
        torch.cuda.synchronize()


def measure(framework: type[Cupy] | type[Torch]) -> Times:
    times = {}
    for name, size in SIZES.items():
        side = framework(size // 4)
        times[f"upload/{name}"] = median_seconds(side.upload)
        side.host.fill(0)
        times[f"download/{name}"] = median_seconds(side.download)
        if not np.array_equal(side.host, np.arange(size // 4, dtype=np.int32)):
            sys.exit(f"{name} came back changed through {framework.__name__}")

    side = framework(THREADS)
    times["launch/cuda-c++"] = median_seconds(side.run_chain) / CHAIN
    side.upload()
    side.run_chain()
    side.download()
    if not np.array_equal(side.host, np.arange(THREADS) + CHAIN):
        sys.exit(f"a chain gave a wrong result through {framework.__name__}")
    return times


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    others = [measure(Cupy), measure(Torch)]
    report = json.loads(subprocess.check_output([sys.argv[1], "bench", "--device", "cuda:0", "--json", *others[0]]))
    print(f"{report['device_name']}, CuPy {cupy.__version__}, PyTorch {torch.__version__}\n")
    print("| Work | Kiln | CuPy | Kiln's speed-up | PyTorch | Kiln's speed-up |\n| --- |" + " ---: |" * 5)
    for row in report["rows"]:
        cells = [f"{times[row['name']] * 1e6:,.1f} µs | {times[row['name']] / row['kiln']:.2f}×" for times in others]
        print(f"| `{row['name']}` | {row['kiln'] * 1e6:,.1f} µs | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
