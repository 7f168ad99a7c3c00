"""Greedy decoding with the GPT-2 example, beside PyTorch with a CUDA graph. Usage: gpt2.py PROGRAM [TOKENS].

Both run seeded half-precision weights of distilgpt2's shape, choose each token on the GPU, and wait only at the end.
Both results are checked against NumPy.
"""

import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, TypeAlias

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "examples/gpt2"))
reference: Any = importlib.import_module("reference")
torch: Any = importlib.import_module("torch")
functional = torch.nn.functional
Tensor: TypeAlias = Any  # PyTorch need not be installed where this file is checked

WIDTH, LAYERS, TOKENS, POSITIONS = 768, 6, 50257, 1024
HEADS = WIDTH // reference.HEAD_WIDTH
PROMPT = [464, 2068, 835, 284, 2193, 327, 318, 284]
ROUNDS = 3


class TorchDecoder:
    """A step has fixed shapes and keeps its position on the GPU, so one captured graph serves every token."""

    def __init__(self, weights: dict[str, Any], length: int) -> None:
        self.weights = {name: torch.from_numpy(array).cuda() for name, array in weights.items()}
        self.caches = torch.zeros(LAYERS, 2, 1, HEADS, length, WIDTH // HEADS, dtype=torch.half, device="cuda")
        self.masks = torch.full((length, length), -torch.inf, dtype=torch.half, device="cuda").triu(1)
        self.tokens = torch.zeros(length + 1, dtype=torch.long, device="cuda")
        self.position = torch.zeros(1, dtype=torch.long, device="cuda")
        self.graph = torch.cuda.CUDAGraph()
        self.step()  # lets the libraries set themselves up, which can't be captured
        with torch.cuda.graph(self.graph):
            self.step()

    def norm(self, x: Tensor, part: str) -> Tensor:
        return functional.layer_norm(x, (WIDTH,), self.weights[f"{part}.weight"], self.weights[f"{part}.bias"])

    def linear(self, x: Tensor, part: str) -> Tensor:
        return torch.addmm(self.weights[f"{part}.bias"], x, self.weights[f"{part}.weight"])

    def step(self) -> None:
        table = self.weights["wte.weight"]
        state = table[self.tokens[self.position]] + self.weights["wpe.weight"][self.position]
        mask = self.masks[self.position].view(1, 1, 1, -1)
        for number, cache in enumerate(self.caches):
            layer = f"h.{number}"
            parts = self.linear(self.norm(state, f"{layer}.ln_1"), f"{layer}.attn.c_attn").view(3, 1, HEADS, 1, -1)
            cache.index_copy_(3, self.position, parts[1:])
            attended = functional.scaled_dot_product_attention(parts[0], cache[0], cache[1], attn_mask=mask)
            state = state + self.linear(attended.reshape(1, WIDTH), f"{layer}.attn.c_proj")
            hidden = self.linear(self.norm(state, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
            state = state + self.linear(functional.gelu(hidden, approximate="tanh"), f"{layer}.mlp.c_proj")
        self.position += 1
        self.tokens.index_copy_(0, self.position, functional.linear(self.norm(state, "ln_f"), table).argmax(-1))

    def generate(self, count: int) -> tuple[list[int], float]:
        self.position.zero_()
        self.tokens[0] = PROMPT[0]
        for position, token in enumerate(PROMPT[1:], 1):
            self.graph.replay()
            self.tokens[position] = token
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(count):
            self.graph.replay()
        tokens = self.tokens[: len(PROMPT) + count].tolist()
        return tokens, count / (time.perf_counter() - start)


def generate_with_kiln(program: str, model: Path, count: int) -> tuple[list[int], float]:
    command = [program, "--numbers", str(model), str(count), " ".join(map(str, PROMPT))]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    return [int(word) for word in result.stdout.split()], float(result.stderr.split()[0])


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 248
    weights = reference.seeded_weights(WIDTH, LAYERS, TOKENS, POSITIONS)
    decoder = TorchDecoder(weights, -(-(len(PROMPT) + count) // 16) * 16)  # its quickest attention needs whole tiles
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.safetensors"
        reference.save(model, weights)
        rounds = [(generate_with_kiln(sys.argv[1], model, count), decoder.generate(count)) for _ in range(ROUNDS)]

    speeds = []
    for name, runs in zip(("Kiln", "PyTorch"), zip(*rounds, strict=True), strict=True):
        shortfall = reference.worst_shortfall(weights, runs[-1][0], len(PROMPT))
        if not shortfall < 0.1:
            sys.exit(f"{name} chose a token whose score is {shortfall} below the best")
        speeds.append(statistics.median(speed for _, speed in runs))
    print(f"{count} tokens on {torch.cuda.get_device_name()}, with PyTorch {torch.__version__}\n")
    print("| Kiln, tokens a second | PyTorch with a CUDA graph | Speed-up |\n| ---: | ---: | ---: |")
    print(f"| {speeds[0]:,.0f} | {speeds[1]:,.0f} | {speeds[0] / speeds[1]:.2f}× |")


if __name__ == "__main__":
    main()
