"""Runs each benchmark in a process of its own, prints their ratios as one table, and draws the README's chart."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import chart
from benchmarks.harness import RATIOS_FILE, Ratio

FOLDER = Path(__file__).parent
CHART = FOLDER.parent / "docs" / "images" / "speed.svg"
MODULES = [path.stem for path in sorted(FOLDER.glob("[!_]*.py")) if '"__main__"' in path.read_text("utf-8")]
WITH_PEERS = {"call", "text"}
# Arguments that make a module end within a minute or two. Without them it runs at its full size.
QUICK = {
    "documents": ["--people", "1"],
    "known": ["20000"],
    "load": ["3000"],
    "log": ["200000"],
    "search": ["50"],
    "views": ["100000"],
}


def run(name, options):
    """Its ratios, and whether it failed in some way other than missing their targets."""
    python = options.peers if name in WITH_PEERS else sys.executable
    command = [python, "-m", f"benchmarks.{name}", *(() if options.full else QUICK.get(name, ()))]
    print(f"\n== {' '.join(command[2:])}", flush=True)
    started = time.monotonic()
    with tempfile.NamedTemporaryFile("r") as file:
        settings = os.environ | {RATIOS_FILE: file.name, "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(command, cwd=FOLDER.parent, env=settings, stderr=subprocess.PIPE, text=True)
        ratios = [Ratio(*json.loads(line)) for line in file]
    print(f"{done.stderr}({time.monotonic() - started:.0f} s)", flush=True)
    is_a_miss = (
        done.returncode == 1 and "Traceback" not in done.stderr and any(ratio.margin < 1 for ratio in ratios)
    )
    return ratios, bool(done.returncode) and not is_a_miss


def table(results):
    """As Markdown, with its columns lined up."""
    rows = [("module", "work", "against", "ratio", "target", "")]
    rows += [
        (name, ratio.work, ratio.against, *ratio.cells)
        for name, ratios in results.items()
        for ratio in ratios
    ]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("modules", nargs="*", help=f"of {', '.join(MODULES)}; default: all")
    parser.add_argument(
        "--full", action="store_true", help="1M rows, 10M log entries and 100,000 calls under load"
    )
    parser.add_argument("--peers", default=sys.executable, help="a Python that has Presidio and datafog")
    options = parser.parse_args()
    if unknown := set(options.modules) - set(MODULES):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    runs = {name: run(name, options) for name in options.modules or MODULES}
    results = {name: ratios for name, (ratios, _) in runs.items()}
    margins = [ratio.margin for ratios in results.values() for ratio in ratios]
    print(
        f"\n{table(results)}\n\n{sum(margin >= 1 for margin in margins)} of {len(margins)} targets are met."
    )
    if failed := [name for name, (_, has_failed) in runs.items() if has_failed]:
        print(f"These failed: {', '.join(failed)}.")
    if missing := chart.missing(results) | (chart.MODULES & set(failed)):
        print(f"The chart stays as it was: it needs every ratio of {', '.join(sorted(missing))}.")
    else:
        CHART.parent.mkdir(exist_ok=True)
        CHART.write_text(chart.svg(results), "utf-8")
        print(f"Drew {CHART.relative_to(FOLDER.parent)}.")
    return not failed


if __name__ == "__main__":
    sys.exit(not main())
