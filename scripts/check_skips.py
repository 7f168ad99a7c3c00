"""Reports what a run of CTest skipped, which CTest itself shows only for whole programs.

By default this fails if a test that needs no GPU found nothing to run on, as when PoCL or NVRTC has gone missing.
A test that needs a GPU has "cuda", "cublas" or "gpu" at the end of its name.
"""

import argparse
import sys
from xml.etree import ElementTree

from run_packed import skipped_cases

NEEDS_GPU = ("cuda", "cublas", "gpu")


def output_of(test: ElementTree.Element) -> str:
    return test.findtext("system-out", "")


def list_skipped_cases(tests: list[ElementTree.Element]) -> None:
    lines = [f"{test.attrib['name']}: {case}" for test in tests for case in skipped_cases(output_of(test))]
    print(f"{len(lines)} cases were skipped on a device that lacks what they need:")
    print("".join(f"\t{line}\n" for line in sorted(lines)), end="")


def lacked_a_device(test: ElementTree.Element) -> bool:
    """A program that skipped each of its cases did have a device to ask."""
    return test.find("skipped") is not None and not skipped_cases(output_of(test))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("junit_file")
    parser.add_argument("--list", action="store_true", help="only list the cases that require() skipped")
    options = parser.parse_args()
    tests = list(ElementTree.parse(options.junit_file).iter("testcase"))
    if options.list:
        list_skipped_cases(tests)
        return 0

    wrongly_skipped = [test for test in tests if lacked_a_device(test) and not test.attrib["name"].endswith(NEEDS_GPU)]
    for test in wrongly_skipped:
        print(f"{test.attrib['name']} must not be skipped here: {output_of(test).strip()}")
    return 1 if wrongly_skipped else 0


if __name__ == "__main__":
    sys.exit(main())
