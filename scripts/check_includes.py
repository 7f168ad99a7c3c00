"""Fails if an #include points against the layers that docs/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
RAW_HEADERS = r"kiln/(cuda\.h|nvrtc\.h|opencl\.h|generated/.*)"

# What each part of src/ may include beside itself. A folder in backend/ that isn't named here is a back end.
MAY_INCLUDE = {
    "base": set(),
    "os": {"base"},
    "binary": {"base"},
    "clc": {"base", "os", "binary"},
    "backend/loader": {"base", "os", "the raw headers"},
    "backend": {"base", "os", "binary", "clc"},
    "core": {"base", "os", "binary", "clc", "backend"},
    "algorithms": {"base", "os", "core"},
}
BACK_END = {"base", "os", "binary", "clc", "backend", "backend/loader", "the raw headers"}
USERS = ("include", "cli", "examples", "bench")
COMPILED_IN = {("cli", "base/json.h")}


def includes(folder: Path) -> Iterator[tuple[Path, int, str]]:
    for file in sorted(folder.rglob("*.[ch]")):
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if match := re.match(r'\s*#\s*include\s*[<"]([^>"]+)', line):
                yield file, number, match[1]


def part_of(file: Path) -> str:
    folders = file.relative_to(SOURCE).parent.parts
    return "/".join(folders[:2]) if folders[0] == "backend" else folders[0]


def part_included(file: Path, name: str) -> str | None:
    if re.fullmatch(RAW_HEADERS, name):
        return "the raw headers"
    found = next((path.resolve() for path in (file.parent / name, SOURCE / name) if path.is_file()), None)
    return part_of(found) if found and found.is_relative_to(SOURCE) else None


def problems() -> Iterator[str]:
    for file, number, name in includes(SOURCE):
        own = part_of(file)
        if (other := part_included(file, name)) not in {None, own, *MAY_INCLUDE.get(own, BACK_END)}:
            yield f"{file.relative_to(ROOT)}:{number}: {own} may not include {other}"
    for folder in USERS:
        for file, number, name in includes(ROOT / folder):
            if part_included(file, name) not in (None, "the raw headers") and (folder, name) not in COMPILED_IN:
                yield f"{file.relative_to(ROOT)}:{number}: {name} isn't a public header"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
