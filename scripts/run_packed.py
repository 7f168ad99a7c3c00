#!/usr/bin/env python3
"""Runs the tests of a folder made by `make pack`. Benchmarks, examples and the kiln command are in build/bin."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
EXIT_SKIPPED = 77
SKIPPED_CASE = re.compile(r"^needs (.*)\n\[  SKIPPED \] (.+)$", re.MULTILINE)  # see skip_unless in tests/test.h


@dataclass
class Result:
    name: str
    verdict: str
    seconds: float
    output: str


def skipped_cases(output: str) -> list[str]:
    """A line for each case that a test program skipped, with the reason."""
    return [f"{case} needs {condition}" for condition, case in SKIPPED_CASE.findall(output)]


def environment(properties: dict[str, Any], cache: str) -> dict[str, str]:
    variables = dict(os.environ, XDG_CACHE_HOME=cache, CUDA_CACHE_PATH=f"{cache}/cuda")
    variables.pop("KILN_CACHE_DIR", None)
    variables.update(setting.split("=", 1) for setting in properties.get("ENVIRONMENT", []))
    folders = [variables.get("LD_LIBRARY_PATH"), f"{ROOT}/build/lib"]
    variables["LD_LIBRARY_PATH"] = ":".join(folder for folder in folders if folder)
    return variables


def judge(properties: dict[str, Any], code: int, output: str) -> str:
    def matches(name: str) -> bool:
        return any(re.search(pattern, output, re.DOTALL) for pattern in properties.get(name, []))

    if code == EXIT_SKIPPED or matches("SKIP_REGULAR_EXPRESSION"):
        return "skipped"
    succeeded = matches("PASS_REGULAR_EXPRESSION") if "PASS_REGULAR_EXPRESSION" in properties else code == 0
    succeeded = succeeded and not matches("FAIL_REGULAR_EXPRESSION")
    return "passed" if code >= 0 and succeeded != properties.get("WILL_FAIL", False) else "failed"


def run(test: dict[str, Any], limit: float | None, cache: str) -> Result:
    properties = test["properties"]
    limit = limit or properties.get("TIMEOUT", 300)
    folder = Path(properties.get("WORKING_DIRECTORY", ROOT))
    folder.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    try:
        process = subprocess.Popen(
            test["command"],
            cwd=folder,
            env=environment(properties, cache),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        return Result(test["name"], "failed", 0, str(error))
    try:
        output = process.communicate(timeout=limit)[0]
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        output = process.communicate()[0] + f"\nstopped after {limit:g} seconds"
    verdict = judge(properties, process.returncode, output)
    if verdict == "failed":
        output += f"\nexit status {process.returncode}"
    return Result(test["name"], verdict, time.monotonic() - start, output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="regular expressions for the tests' names (default: all)")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("-l", "--list", action="store_true", help="only print the names")
    parser.add_argument("-t", "--timeout", type=float, help="seconds for each test")
    parser.add_argument("-v", "--verbose", action="store_true", help="print the output of passing tests too")
    options = parser.parse_args()

    tests = json.loads((ROOT / "tests.json").read_text().replace("@ROOT@", json.dumps(str(ROOT))[1:-1]))
    tests = [test for test in tests if any(re.search(pattern, test["name"]) for pattern in options.patterns or [""])]
    if not tests:
        parser.error("no test matches; --list names them all")
    if options.list:
        print("\n".join(test["name"] for test in tests))
        return 0

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(options.jobs) as pool:
        for future in as_completed([pool.submit(run, test, options.timeout, cache) for test in tests]):
            result = future.result()
            counts[result.verdict] += 1
            print(f"{result.verdict:8}{result.seconds:6.1f} s  {result.name}", flush=True)
            if options.verbose or result.verdict != "passed":
                print("".join(f"    {line}\n" for line in result.output.splitlines()), end="", flush=True)
                continue
            for case in skipped_cases(result.output):
                counts["cases"] += 1
                print(f"    skipped: {case}", flush=True)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    print(f"The tests that passed skipped {counts['cases']} of their cases.")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
