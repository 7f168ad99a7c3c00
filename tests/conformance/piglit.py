"""Reads the OpenCL C cases of piglit, Mesa's test suite.

A file has a [config] section and any number of [test] sections, each of `key: value` lines. In a .cl file they stand in
a comment between /*! and !*/. A test inherits the keys of [config].
"""

import math
import re
import struct
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

FOLDERS = ("tests/cl/program", "generated_tests/cl")

# Each element type's code in the struct module.
CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q"}
CODES |= {"half": "e", "float": "f", "double": "d"}

# piglit's names for the values of kiln_channels, kiln_pixel and the KILN_SAMPLER_ flags.
CHANNELS = ("RGBA", "R", "RG", "BGRA")
PIXELS = ["FLOAT", "HALF_FLOAT", "UNORM_INT8", "UNORM_INT16", "SNORM_INT8", "SNORM_INT16"]
PIXELS += [f"{sign}_INT{bits}" for sign in ("UNSIGNED", "SIGNED") for bits in (8, 16, 32)]
SAMPLER_FLAGS = {"1": 1, "LINEAR": 2, "CLAMP": 4, "REPEAT": 8, "MIRRORED_REPEAT": 16}

OPTIONS_OF_ARGUMENTS = re.compile(
    r"\b(tolerance|image_\w+|normalized_coords|addressing_mode|filter_mode)\s+(\S+)( +ulp)?"
)


@dataclass
class Argument:
    """What an arg_in or arg_out line says."""

    index: int
    kind: str  # "value", "buffer", "image" or "sampler"
    options: dict[str, str]
    code: str = "B"
    lanes: int = 1
    count: int = 1
    words: list[str] = field(default_factory=list)
    in_ulps: bool = False

    @property
    def is_null(self) -> bool:
        return self.words == ["NULL"]

    @property
    def stride(self) -> int:
        """A vector of three has the room of four."""
        return 4 if self.lanes == 3 else self.lanes

    @property
    def size(self) -> int:
        return self.count * self.stride * struct.calcsize(self.code)

    def elements(self) -> dict[int, bytes]:
        """Each element that is given, by its offset. A list that is too short repeats."""
        width = struct.calcsize(self.code)
        return {
            (i // self.lanes * self.stride + i % self.lanes) * width: encode(word, self.code)
            for i, word in enumerate(islice(cycle(self.words), self.count * self.lanes))
        }

    def data(self) -> bytes:
        data = bytearray(self.size)
        for offset, element in self.elements().items():
            data[offset : offset + len(element)] = element
        return bytes(data)

    def first_difference(self, data: bytes) -> str | None:
        for offset, expected in self.elements().items():
            found = data[offset : offset + len(expected)]
            if found != expected and not self.is_near(found, expected):
                got, want = struct.unpack(f"<2{self.code}", found + expected)
                return f"element {offset // len(expected)} of argument {self.index} is {got}, not {want}"
        return None

    def is_near(self, found: bytes, expected: bytes) -> bool:
        got, want = struct.unpack(f"<2{self.code}", found + expected)
        if math.isnan(got) or math.isnan(want):
            return math.isnan(got) and math.isnan(want)
        distance = abs(rank(found) - rank(expected)) if self.in_ulps and self.code in "efd" else abs(got - want)
        return bool(distance <= float(self.options.get("tolerance", 0)))


def rank(real: bytes) -> int:
    """Neighbouring floating-point numbers have neighbouring ranks."""
    bits, sign = int.from_bytes(real, "little"), 1 << (8 * len(real) - 1)
    return sign - bits if bits & sign else bits


def encode(word: str, code: str) -> bytes:
    if code not in "efd":
        return (int(word, 0) & (1 << 64) - 1).to_bytes(8, "little")[: struct.calcsize(code)]
    number = float.fromhex(word) if "0x" in word.lower() else float(word)
    try:
        return struct.pack(f"<{code}", number)
    except OverflowError:
        return struct.pack(f"<{code}", number * math.inf)


def parse_argument(text: str) -> Argument:
    matches = OPTIONS_OF_ARGUMENTS.findall(text)
    index, *words = OPTIONS_OF_ARGUMENTS.sub("", text).split()
    kind = words.pop(0) if words[0] in ("buffer", "image", "sampler") else "value"
    argument = Argument(int(index), kind, {name: value for name, value, _ in matches})
    if kind == "sampler":
        return argument
    type_parts = re.fullmatch(r"([a-z]+)(\d*)(?:\[(\d+)\])?", words.pop(0))
    if not type_parts:
        raise ValueError(f"no type in the argument {text}")
    argument.code, argument.lanes, argument.count = (
        CODES[type_parts[1]],
        int(type_parts[2] or 1),
        int(type_parts[3] or 1),
    )
    if kind == "image":
        argument.count = int(argument.options["image_width"]) * int(argument.options["image_height"])
    argument.words = [word for word in words if word != "repeat"]
    argument.in_ulps = any(ulp for _, _, ulp in matches)
    return argument


@dataclass
class Section:
    settings: dict[str, str] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)

    def three_numbers(self, key: str, default: int) -> list[int]:
        """Those beyond the test's dimensions are the default too."""
        given = [int(word) for word in self.settings.get(key, "").split()][: int(self.settings.get("dimensions", 1))]
        return given + [default] * (3 - len(given))


@dataclass
class Program:
    path: Path
    config: Section
    tests: list[Section]  # if there are none, the one case is that it builds

    @property
    def source(self) -> Path:
        return self.path.parent / self.config.settings.get("program_source_file", self.path.name)

    @property
    def options(self) -> list[str]:
        return re.findall(r"-[DI]\s*\S+|\S+", self.config.settings.get("build_options", ""))


def read_program(path: Path) -> Program:
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = "\n".join(line.partition("#")[0].rstrip() for line in text.splitlines()).replace("\\\n", " ")
    program = Program(path, Section(), [])
    section = program.config
    for line in text.splitlines():
        key, colon, value = (part.strip() for part in line.partition(":"))
        if key == "[test]":
            section = Section(dict(program.config.settings), [*program.config.inputs], [*program.config.outputs])
            program.tests.append(section)
        elif key in ("arg_in", "arg_out"):
            (section.inputs if key == "arg_in" else section.outputs).append(value)
        elif colon:
            section.settings[key] = value
    return program


def find_programs(root: Path) -> list[Path]:
    files = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return sorted(path for path in files if path.suffix in (".cl", ".program_test"))
