"""Compiles a Windows program against the public headers, as C11 and C++17, with MinGW-w64 and with clang-cl.

Microsoft's own compiler and headers aren't at hand. So clang-cl borrows MinGW's headers, and since it accepts GNU's
extensions, which Microsoft's compiler doesn't, its view of Kiln's headers is searched for them.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

EXIT_SKIPPED = 77
MINGW = "x86_64-w64-mingw32-gcc"
PROGRAM = "tests/cxx/windows_program.c"
COMMON = ["-Iinclude", "-DNVRTC_GET_TYPE_NAME"]
GNU_ONLY = r"__attribute__|__extension__|__typeof|\btypeof\b|__builtin_|__asm|\(\{|, *## *__VA_ARGS__"


def run(*command: str) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)}\n{result.stderr}")
    return result


def borrowed_headers() -> list[str]:
    """Flags for MinGW's C and C++ headers, less those of gcc itself, for which clang has its own."""
    listing = run(MINGW, "-xc++", "-E", "-v", "-").stderr
    folders = [
        folder
        for folder in re.findall(r"^ (/\S+)$", listing, re.MULTILINE)
        if re.search(r"c\+\+|mingw32/include$", folder)
    ]
    return ["/clang:-fgnuc-version=12", "-D__STRICT_ANSI__", *(f"/imsvc{folder}" for folder in folders)]


def lines_of_kiln(preprocessed: str) -> Iterator[str]:
    file = ""
    for line in preprocessed.splitlines():
        if marker := re.match(r'#(?:line)? \d+ "(.*)"', line):
            file = marker[1]
        elif file.startswith("include/kiln/"):
            yield line


def main() -> None:
    if not (shutil.which(MINGW) and shutil.which("x86_64-w64-mingw32-g++") and shutil.which("clang")):
        print("skipped: this needs MinGW-w64 and clang")
        sys.exit(EXIT_SKIPPED)

    for language in (["-xc", "-std=c11"], ["-xc++", "-std=c++17"]):
        run(MINGW, *language, *COMMON, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", PROGRAM)

    clang_cl = ["clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", *COMMON, *borrowed_headers()]
    for language in (["/TC", "/std:c11"], ["/TP", "/std:c++17", "/EHsc", "/permissive-"]):
        run(*clang_cl, *language, "/W4", "/WX", "-Wconversion", "-Wshadow", "/Zs", PROGRAM)
        lines = list(lines_of_kiln(run(*clang_cl, *language, "/E", "/clang:-dD", PROGRAM).stdout))
        if not any("__declspec(dllimport) kiln_status kiln_launch(" in line for line in lines):
            sys.exit("kiln_launch isn't imported from the DLL")
        if extensions := [line for line in lines if re.search(GNU_ONLY, line)]:
            sys.exit("Microsoft's compiler would refuse these:\n" + "\n".join(extensions))


if __name__ == "__main__":
    main()
