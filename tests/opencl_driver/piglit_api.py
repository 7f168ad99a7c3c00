"""Runs piglit's tests of the OpenCL API where Debian installs them. All must pass but those named here.

Usage: piglit_api.py KILN, the command's path.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SKIPPED = 77

# What each of them expects, and the specification doesn't promise. NVIDIA's driver fails them too.
MISSES = {
    "cl-api-get-command-queue-info": "a size from a queue that isn't on the device",
    "cl-api-get-device-info": "OpenCL 1.1 or 1.2 as the device's version",
    "cl-api-get-kernel-arg-info": "no information without -cl-kernel-arg-info",
    "cl-api-create-program-with-binary": "kernels from a program that hasn't been built",
}
# It expects that the loader has no platform by default, and some do.
UP_TO_THE_LOADER = "cl-api-get-extension-function-address-for-platform"


def is_expected(name: str, result: str) -> bool:
    if name == UP_TO_THE_LOADER:
        return result in ("pass", "fail")
    return result == ("fail" if name in MISSES else "pass")


def run(program: Path) -> tuple[str, str]:
    output = subprocess.run(
        [sys.argv[1], "exec", program], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", timeout=120
    ).stdout
    results = re.findall(r'"result": "(\w+)"', output)
    return results[-1] if results else "crash", output


def main() -> int:
    programs = sorted(Path("/usr/lib").glob("*/piglit/bin/cl-[ac]*"))
    if not programs or run(programs[0].with_name("cl-custom-run-simple-kernel"))[0] == "skip":
        return SKIPPED
    with ThreadPoolExecutor(2) as pool:
        outcomes = dict(zip((program.name for program in programs), pool.map(run, programs), strict=True))
    surprises = [name for name, (result, _) in outcomes.items() if not is_expected(name, result)]
    for name in surprises:
        print(f"{name}: {outcomes[name][0]}\n{outcomes[name][1]}")
    print(f"{sum(result == 'pass' for result, _ in outcomes.values())} of {len(outcomes)} pass")
    return bool(surprises)


if __name__ == "__main__":
    sys.exit(main())
