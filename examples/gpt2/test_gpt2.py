"""The GPT-2 example on small seeded weights, against NumPy. Usage: test_gpt2.py [EMULATOR...] PROGRAM."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from reference import Weights, save, seeded_weights, worst_shortfall

PROGRAM = sys.argv[1:]
LINE_END = b"\r\n" if PROGRAM[-1].endswith(".exe") else b"\n"
SKIPPED = 77
WEIGHTS = seeded_weights(width=128, layers=2, tokens=9001, positions=300)


class Gpt2(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.model = Path(folder.name) / "model.safetensors"
        save(self.model, WEIGHTS)

    def run_with(self, *words: object) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*PROGRAM, *map(str, words)], capture_output=True, timeout=300, check=False)

    def generate(self, prompt: list[int], count: int) -> list[int]:
        result = self.run_with("--numbers", self.model, count, " ".join(map(str, prompt)))
        self.assertEqual(result.returncode, 0, result.stderr)
        tokens = [int(word) for word in result.stdout.split()]
        self.assertEqual((tokens[: len(prompt)], len(tokens)), (prompt, len(prompt) + count))
        return tokens

    def assert_greedy(self, weights: Weights, prompt: list[int], count: int) -> None:
        tokens = self.generate(prompt, count)
        self.assertLess(worst_shortfall(weights, tokens, len(prompt)), 1e-3)
        self.assertGreater(len(set(tokens[len(prompt) :])), 3, "a model that only repeats itself shows little")

    def assert_refused(self, phrase: str, count: int = 1, prompt: str = "1") -> None:
        result = self.run_with("--numbers", self.model, count, prompt)
        self.assertEqual((result.returncode in (1, 2), result.stdout), (True, b""), result.stderr)
        self.assertIn(phrase, result.stderr.decode())

    def test_chooses_as_numpy_does_up_to_the_last_position(self) -> None:
        small = {name: array for name, array in WEIGHTS.items() if not name.startswith("h.1.")}
        small["wte.weight"] = WEIGHTS["wte.weight"][:301]  # one layer and few tokens keep so many steps quick
        save(self.model, small)
        self.assert_greedy(small, [300, 0, 17], 297)

    def test_takes_float_and_bfloat16_under_either_name(self) -> None:
        wide = {name: array.astype(np.float32) for name, array in WEIGHTS.items()}
        save(self.model, {f"transformer.{name}": array for name, array in wide.items()})
        self.assert_greedy(WEIGHTS, [9000], 12)
        bits = {name: (array.view(np.uint32) >> 16).astype(np.uint16) for name, array in wide.items()}
        save(self.model, bits)
        self.assert_greedy({name: (a.astype(np.uint32) << 16).view(np.float32) for name, a in bits.items()}, [5], 12)

    def test_turns_text_into_tokens_and_back(self) -> None:
        shown = [byte for byte in range(256) if chr(byte).isprintable() and byte != 32]
        hidden = [byte for byte in range(256) if byte not in shown]
        letters = {byte: chr(byte) for byte in shown} | {byte: chr(256 + i) for i, byte in enumerate(hidden)}
        words = [bytes([byte]) for byte in range(256)] + [b"he", b" t", b" the", b"'s", b"e'", "í".encode(), b"  "]
        words += [b"<%d>" % token for token in range(len(words), 9001)]
        vocabulary = {"".join(letters[byte] for byte in word): token for token, word in enumerate(words)}
        pieces = [b"he", b"'s", b" ", b" the", b" ", "í".encode(), b'"', b"\n"]
        wanted = b"".join(words[token] for token in self.generate([words.index(piece) for piece in pieces], 6))
        for escapes, encoding in ((True, "ascii"), (False, "utf-8-sig")):
            text = json.dumps(vocabulary, ensure_ascii=escapes, indent=1)
            self.model.with_name("vocab.json").write_text(text, encoding=encoding)
            result = self.run_with(self.model, 6, b"".join(pieces).decode())
            self.assertEqual(result.stdout, (wanted + b"\n").replace(b"\n", LINE_END))

    def test_names_what_is_wrong_with_the_prompt(self) -> None:
        self.assert_refused("has 9001 tokens", prompt="1 9001")
        self.assert_refused("300 positions", count=300)
        self.assert_refused("whole number", prompt="1 x")
        self.assertIn(b"vocab.json", self.run_with(self.model, 1, "text").stderr)

    def test_names_what_is_wrong_with_the_file(self) -> None:
        whole = self.model.read_bytes()
        damaged = {
            "is empty": b"",
            "within its header": whole[:100],
            "ends before the tensor": whole[:-1],
            "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
            "lacks ':'": whole.replace(b":", b";", 1),
            "no tensor wte.weight": whole.replace(b"wte", b"xyz", 1),
        }
        for phrase, content in damaged.items():
            self.model.write_bytes(content)
            self.assert_refused(phrase)
        for phrase, bias in (("1 by 128", np.zeros(127, np.float16)), ("F32, F16 or BF16", np.zeros(128, np.int8))):
            save(self.model, WEIGHTS | {"ln_f.bias": bias})
            self.assert_refused(phrase)


if __name__ == "__main__":
    if subprocess.run([*PROGRAM, "--numbers", "", "1", "1"], capture_output=True, check=False).returncode == SKIPPED:
        print("skipped: no device")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
