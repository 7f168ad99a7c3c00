"""Fails if CTest skipped a test that needs no GPU, as it does when PoCL or NVRTC has gone missing.

Usage: check_skips.py JUNIT_FILE. A test that needs a GPU has "cuda", "cublas" or "gpu" at the end of its name.
"""

import sys
from xml.etree import ElementTree

NEEDS_GPU = ("cuda", "cublas", "gpu")


def main() -> int:
    cases = ElementTree.parse(sys.argv[1]).iter("testcase")
    skipped = [case for case in cases if case.find("skipped") is not None]
    wrongly = [case for case in skipped if not case.attrib["name"].endswith(NEEDS_GPU)]
    for case in wrongly:
        print(f"{case.attrib['name']} must not be skipped here: {case.findtext('system-out', '').strip()}")
    return 1 if wrongly else 0


if __name__ == "__main__":
    sys.exit(main())
