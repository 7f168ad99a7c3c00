"""Puts new figures from `kiln bench --json` into docs/performance.md. Usage: refresh.py REPORT.json...

A table that follows the line `<!-- kiln bench: cuda -->` takes its figures from a report of that back end. Each of its
rows starts with the name of a row of the report and a description, which stay.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"
Row = dict[str, Any]


def three_digits(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def figure(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "bytes":
        return f"{three_digits(value / 2**20)} MiB"
    if unit == "cores":
        return f"{value:.2%} of a core"
    scale, name = (1e9, "ns") if value < 1e-6 else (1e6, "µs") if value < 1e-3 else (1e3, "ms")
    return f"{three_digits(value * scale)} {name}"


def figures(row: Row) -> list[str]:
    speed_up = f"{three_digits(row['speedup'])}×" if "speedup" in row else ""
    if "pinned" not in row:
        return [figure(row["kiln"], row["unit"]), figure(row["baseline"], row["unit"]), speed_up]
    rates = [three_digits(row["bytes"] / row[side] / 1e9) for side in ("kiln", "baseline")]
    return [*rates, speed_up, f"{row['pinned'] / row['kiln']:.0%}"]


def refreshed(lines: list[str], reports: dict[str, dict[str, Row]]) -> list[str]:
    result = []
    rows = None
    for line in lines:
        if marker := re.fullmatch(r"<!-- kiln bench: (\w+) -->", line):
            rows = reports.get(marker[1])
        elif line and not line.startswith("|"):
            rows = None
        elif rows is not None and (start := re.match(r"\| `([^`]+)` \|[^|]*\|", line)):
            if start[1] not in rows:
                sys.exit(f"the report has no row {start[1]}, so nothing was changed")
            line = f"{start[0]} {' | '.join(figures(rows[start[1]]))} |"
        result.append(line)
    return result


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    reports = {}
    for path in sys.argv[1:]:
        report = json.loads(Path(path).read_bytes())
        reports[report["device"].partition(":")[0]] = {row["name"]: row for row in report["rows"]}
    lines = refreshed(PAGE.read_text(encoding="utf-8").splitlines(), reports)
    PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
