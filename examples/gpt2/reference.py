"""GPT-2 in NumPy, and seeded weights in a safetensors file, for the example's test and benchmark."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]
HEAD_WIDTH = 64


def seeded_weights(width: int, layers: int, tokens: int, positions: int) -> Weights:
    """Half-precision weights, scaled so that every part of the model has a say in the next token."""
    generator = np.random.default_rng(1)

    def draw(scale: float, *shape: int) -> Array:
        return (scale * generator.standard_normal(shape, dtype=np.float32)).astype(np.float16)

    weights = {"wte.weight": draw(0.1, tokens, width), "wpe.weight": draw(0.1, positions, width)}
    linears = {"attn.c_attn": (1, 3), "attn.c_proj": (1, 1), "mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}
    for layer in range(layers):
        for part, (inputs, outputs) in linears.items():
            weights[f"h.{layer}.{part}.weight"] = draw(1.5 / (inputs * width) ** 0.5, inputs * width, outputs * width)
            weights[f"h.{layer}.{part}.bias"] = draw(0.1, outputs * width)
    for norm in ["ln_f", *(f"h.{layer}.ln_{which}" for layer in range(layers) for which in (1, 2))]:
        weights[f"{norm}.weight"] = 1 + draw(0.2, width)
        weights[f"{norm}.bias"] = draw(0.1, width)
    return weights


def save(path: Path, weights: Weights) -> None:
    """An array of uint16 holds the bits of bfloat16."""
    types = {"float32": "F32", "float16": "F16", "uint16": "BF16", "int8": "I8"}
    header: dict[str, object] = {"__metadata__": {"format": "pt"}}
    offset = 0
    for name, array in weights.items():
        ends = [offset, offset := offset + array.nbytes]
        header[name] = {"dtype": types[array.dtype.name], "shape": array.shape, "data_offsets": ends}
    text = json.dumps(header).encode()
    path.write_bytes(b"".join([struct.pack("<Q", len(text)), text, *(array.tobytes() for array in weights.values())]))


def scores(stored: Weights, tokens: list[int]) -> Array:
    """For each position, the score of each token as the next."""
    weights = {name: array.astype(np.float32) for name, array in stored.items()}

    def norm(x: Array, part: str) -> Array:
        normal = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return np.asarray(normal * weights[f"{part}.weight"] + weights[f"{part}.bias"])

    def linear(x: Array, part: str) -> Array:
        return np.asarray(x @ weights[f"{part}.weight"] + weights[f"{part}.bias"])

    count = len(tokens)
    state = weights["wte.weight"][tokens] + weights["wpe.weight"][:count]
    for layer in (name.removesuffix(".ln_1.weight") for name in weights if name.endswith(".ln_1.weight")):
        parts = linear(norm(state, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        queries, keys, values = parts.reshape(count, 3, -1, HEAD_WIDTH).transpose(1, 2, 0, 3)
        likeness = np.where(np.tri(count), queries @ keys.transpose(0, 2, 1) / HEAD_WIDTH**0.5, -np.inf)
        shares = np.exp(likeness - likeness.max(-1, keepdims=True))
        attended = (shares / shares.sum(-1, keepdims=True) @ values).transpose(1, 0, 2).reshape(count, -1)
        state = state + linear(attended, f"{layer}.attn.c_proj")
        x = linear(norm(state, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        hidden = 0.5 * x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))
        state = state + linear(hidden, f"{layer}.mlp.c_proj")
    return np.asarray(norm(state, "ln_f") @ weights["wte.weight"].T)


def worst_shortfall(weights: Weights, tokens: list[int], prompt_length: int) -> float:
    """How far any chosen token's score is below the best at its position. Rounding may decide a near tie either way."""
    rows = scores(weights, tokens[:-1])[prompt_length - 1 :]
    return float((rows.max(-1) - rows[np.arange(len(rows)), tokens[prompt_length:]]).max())
