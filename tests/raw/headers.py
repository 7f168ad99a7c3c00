#!/usr/bin/env python3
"""Checks the raw headers as a compiler sees them: alone, beside the vendors' headers, and against them."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from c_interface import Enum, Header, Record, read_headers  # noqa: E402
from generate_raw_apis import OPENCL_FLAGS  # noqa: E402

CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
KILN = f"-I{ROOT}/include"
SDK = ["-isystem", str(CUDA)]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
C, CPP = ["-x", "c", "-std=c11"], ["-x", "c++", "-std=c++17", "-DNVRTC_GET_TYPE_NAME"]
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
EXIT_SKIPPED = 77

# The vendors' own plumbing. cl_platform.h's vector registers (__cl_float4, and members such as .v4) are left out too.
PLUMBING = r"__\w+|CUDAAPI|CUDA_CB|CL_API_\w+|CL_CALLBACK|CL_PROGRAM_STRING_DEBUG_INFO|CU_UUID_HAS_BEEN_DEFINED"


def output_of(*command: str | Path, source: str = "") -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def skip_unless(condition: object, need: str) -> None:
    if not condition:
        print(f"skipped: this needs {need}")
        sys.exit(EXIT_SKIPPED)


def skip_without_sdk() -> None:
    for header in (CUDA / "cuda.h", CUDA / "cudaProfiler.h", CUDA / "nvrtc.h", Path("/usr/include/CL/cl.h")):
        skip_unless(header.is_file(), str(header))


def skip_without_generator_inputs() -> None:
    skip_without_sdk()
    skip_unless(shutil.which("clang"), "clang")
    skip_unless("#define CUDA_VERSION 13000" in (CUDA / "cuda.h").read_text(), "the headers of CUDA 13.0")


def symbols(*arguments: str | Path) -> set[str]:
    return {line.split()[-1] for line in output_of("nm", "-A", *arguments).splitlines()}


def declared_calls(library: str) -> list[str]:
    text = (ROOT / f"include/kiln/generated/{library}_calls.h").read_text()
    return re.findall(r"^KILN_API .*?\bkiln_(\w+)\(", text, re.MULTILINE)


# ---- Building a user's program ----


def run_user_program(options: argparse.Namespace, flags: list[str]) -> None:
    """It links no vendor's library, so it builds only if every call goes to Kiln."""
    program = options.scratch / "user_program"
    link = [f"-L{options.libraries}", f"-Wl,-rpath,{options.libraries}", "-lkiln", "-lstdc++"]
    sanitize = [f"-fsanitize={options.sanitize}", "-fno-sanitize=vptr"] if options.sanitize else []
    output_of(options.cc, *STRICT, *sanitize, KILN, *flags, ROOT / "tests/raw/user_program.c", "-o", program, *link)
    output_of("env", *(f"KILN_{name}_LIBRARY=/missing" for name in ("CUDA", "NVRTC", "OPENCL")), program)


def alone(options: argparse.Namespace) -> None:
    for flags in (C, CPP, [*C, "-std=c99", "-DKILN_CUDA_13", PER_THREAD, "-DCL_TARGET_OPENCL_VERSION=120"]):
        run_user_program(options, flags)
    for compiler in filter(shutil.which, ("gcc", "clang")):
        for source in ("examples/raw_driver.c", "tests/raw/user_program.c"):
            read = output_of(compiler, *C, *STRICT, KILN, "-fsyntax-only", "-MD", "-MF", "-", ROOT / source)
            require("kiln/cuda.h" in read, f"{compiler} listed no headers")
            vendors = re.findall(r"\S*(?:(?<!kiln)/(?:cuda|nvrtc)\.h|/CL/\S+)", read)
            require(not vendors, f"{source} reads {vendors}")


def beside_vendor(options: argparse.Namespace) -> None:
    skip_without_sdk()
    for order in ("-DVENDOR_FIRST", "-DVENDOR_AFTER"):
        for flags in (C, CPP, [*C, PER_THREAD, "-DCL_TARGET_OPENCL_VERSION=120"]):
            run_user_program(options, [*SDK, order, *flags])


def exports(options: argparse.Namespace) -> None:
    calls = {f"kiln_{name}" for library in ("cuda", "nvrtc", "opencl") for name in declared_calls(library)}
    for table, file in (("--dynamic", "libkiln.so"), ("--extern-only", "libkiln.a")):
        exported = symbols(table, "--defined-only", options.libraries / file)
        # Linkers and sanitizers add reserved names of their own.
        foreign = {name for name in exported if not name.startswith(("kiln_", "_"))}
        require(not foreign, f"{file} exports {sorted(foreign)}")
        require(calls <= exported, f"{file} lacks {sorted(calls - exported)}")


def current(_: argparse.Namespace) -> None:
    skip_without_generator_inputs()
    sys.exit(subprocess.run([sys.executable, ROOT / "scripts/generate_raw_apis.py", "--check"], check=False).returncode)


# ---- Comparing with the vendors' headers ----
# One C++ program prints the facts, and is built against each side. The generator's parser only supplies the names.

PRINTER = r"""
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <typeinfo>
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
static void fact(const char *name, const char *type, size_t a, size_t b) {
  printf("%s: %s %zu %zu\n", name, type, a, b);
}
template <class T> void value(const char *name, T given) {
  size_t bits = 0;
  memcpy(&bits, &given, sizeof given);
  fact(name, typeid(T).name(), sizeof given, bits);
}
#define VALUE(id) value(#id, id);
#define TYPE(id) fact(#id, typeid(id).name(), sizeof(id), alignof(id));
#define MEMBER(type, path) fact(#type "." #path, typeid(((type *)0)->path).name(), offsetof(type, path), 0);
#define NESTED(type, path) fact(#type "." #path, "", offsetof(type, path), sizeof(((type *)0)->path));
#define CALL(id) printf("%s: %s %s\n", #id, EXPANDED(id), typeid(&id).name());
#ifdef KILN_API
#define SYMBOL(id) printf("%s: %s\n", #id, typeid(&kiln_##id).name());
#else
#define SYMBOL(id) printf("%s: %s\n", #id, typeid(&id).name());
#endif
"""


def member_facts(name: str, record: Record, path: str = "") -> Iterator[str]:
    for member in record.members:
        if member.name:
            yield f"{'NESTED' if member.record else 'MEMBER'}({name}, {path}{member.name})"
        if member.record:
            step = member.name + "[0]" * member.type.count("[") + "." if member.name else ""
            yield from member_facts(name, member.record, path + step)


def header_facts(header: Header) -> Iterator[str]:
    for name, macro in header.macros.items():
        if macro.body and not macro.parameters and not re.fullmatch(rf"cu\w+|{PLUMBING}", name):
            yield f"VALUE({name})"
    for each in header.types:
        name = each.name or (each.definition.tag if each.definition else "")
        if name:
            yield f"TYPE({name})"
        if isinstance(each.definition, Enum):
            yield from (f"VALUE({enumerator})" for enumerator in each.definition.values)
        elif each.definition:
            yield from member_facts(name, each.definition)
    plain_names = [name for name in header.macros if re.fullmatch(r"cu[A-Z]\w+", name)]
    yield from (f"CALL({name})" for name in [*header.functions, *plain_names])


def print_facts(options: argparse.Namespace, facts: list[str], headers: list[str], flags: list[str]) -> list[str]:
    source = "".join(f"#include <{name}>\n" for name in headers) + PRINTER + "\n".join(["int main() {", *facts, "}"])
    program = options.scratch / "facts"
    output_of(options.cc, "-w", *flags, "-x", "c++", "-", "-o", program, "-lstdc++", source=source)
    return output_of(program).replace(": kiln_", ": ").splitlines()


def compare(options: argparse.Namespace, library: str, vendor: list[str], facts: list[str], flags: list[str]) -> None:
    theirs = print_facts(options, facts, vendor, [*SDK, *flags])
    ours = print_facts(options, facts, [f"kiln/{library}.h"], [KILN, *flags])
    differences = [f"vendor {a}\nkiln   {b}" for a, b in zip(theirs, ours, strict=True) if a != b]
    require(facts and not differences, "\n".join(differences))
    print(f"{library}: {len(ours)} facts agree", *flags)


def against_vendor(options: argparse.Namespace) -> None:
    skip_without_generator_inputs()
    cuda = ["cuda.h", "cudaProfiler.h"]
    for library, vendor, flags in (
        ("cuda", cuda, ["-DKILN_CUDA_13"]),
        ("cuda", cuda, ["-DKILN_CUDA_13", PER_THREAD]),
        ("nvrtc", ["nvrtc.h"], []),
        ("opencl", ["CL/cl.h"], ["-DCL_TARGET_OPENCL_VERSION=300"]),
    ):
        headers = read_headers(vendor, [*SDK, *flags, *OPENCL_FLAGS])
        facts = [fact for header in headers for fact in header_facts(header)]
        if PER_THREAD in flags:  # each side wraps cuGetProcAddress under a name of its own
            facts = [fact for fact in facts if fact.startswith("CALL") and "cuGetProcAddress" not in fact]
        compare(options, library, vendor, facts, flags)

    # The symbols that CUDA 13's plain names have left behind are declared only in the driver's own view.
    every = [f"SYMBOL({name})" for name in declared_calls("cuda")]
    compare(options, "cuda", cuda, every, ["-D__CUDA_API_VERSION_INTERNAL"])


def main() -> None:
    checks = {check.__name__: check for check in (alone, beside_vendor, against_vendor, exports, current)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--cc", default="cc", help="the compiler that built the library")
    parser.add_argument("--sanitize", default="", help="the value of -fsanitize= that it was built with")
    parser.add_argument("--libraries", type=Path, default=ROOT / "build/lib", help="the folder that holds it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        checks[options.check](options)


if __name__ == "__main__":
    main()
