"""The README's chart: each headline target, and the worst of the cases that were measured against it."""

import math
import os
import platform
from html import escape

# A title, and what picks its ratios: their module, their target, and words in what they are compared to.
HEADLINES = (
    ("Masking text, all detectors, against Presidio", "text", 300, "Presidio"),
    ("Masking identifiers, against datafog's Rust core", "text", 2, "datafog"),
    ("A 20-row call, against psycopg plus Presidio", "call", 50, "Presidio"),
    ("A 20-row call, against a bare fetch and one insert", "call", 3, "fetch"),
    ("A 200-row call, against a bare fetch and one insert", "call", 6, "fetch"),
    ("A cold command, against importing psycopg and pydantic", "commands", 3, "import"),
    ("Any feature at ten times its usual size", "growth", 12, "usual"),
)
MODULES = {module for _, module, *_ in HEADLINES}
WIDTH, ROW, TOP, LEFT, TARGET = 860, 50, 66, 16, 640
# A bar doubles its margin every so many pixels, and is cut off at the longest.
DOUBLING, LONGEST = 60, 150
GREEN, RED, INK, GREY = "#1a7f37", "#cf222e", "#1f2328", "#59636e"


def _cases(results, module, target, words):
    return [each for each in results.get(module, ()) if each.target == target and words in each.against]


def missing(results):
    """The modules that lack a headline's ratios."""
    return {picker[0] for _, *picker in HEADLINES if not _cases(results, *picker)}


def _text(x, y, content, colour=INK, size=14, more=""):
    return f'<text x="{x}" y="{y}" fill="{colour}" font-size="{size}" {more}>{escape(content)}</text>'


def _row(y, title, cases):
    worst, best = (pick(cases, key=lambda ratio: ratio.margin) for pick in (min, max))
    figure, target, verdict = (cell.replace("x", "×") for cell in worst.cells)
    colour = GREEN if worst.margin >= 1 else RED
    reach = max(-LONGEST, min(LONGEST, DOUBLING * math.log2(worst.margin)))
    others = (
        f" at worst, {best.cells[0].replace('x', '×')} at best, of {len(cases)} cases" if cases[1:] else ""
    )
    return [
        _text(LEFT, y + 16, title, more='font-weight="600"'),
        _text(LEFT, y + 35, f"{figure}{others}. Target: {target}.", GREY, 12),
        f'<rect x="{TARGET + min(reach, 0):.0f}" y="{y + 4}" width="{max(abs(reach), 2):.0f}" height="16" fill="{colour}"/>',
        _text(TARGET + max(reach, 0) + 8, y + 17, verdict.lower(), colour, 13, 'font-weight="600"'),
    ]


def svg(results):
    height = TOP + ROW * len(HEADLINES) + 30
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" role="img">',
        "<title>Each speed target, and whether it is met</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        _text(LEFT, 32, "Speed against each target", size=18, more='font-weight="600"'),
        _text(TARGET, TOP - 14, "short of it  ◂  target  ▸  past it", GREY, 12, 'text-anchor="middle"'),
        f'<path d="M{TARGET} {TOP - 6}V{height - 40}" stroke="{GREY}"/>',
    ]
    for place, (title, *picker) in enumerate(HEADLINES):
        parts += _row(TOP + ROW * place, title, _cases(results, *picker))
    note = f"One run of make bench: {machine}. Each bar is the worst case, on a log scale."
    return "\n".join([*parts, _text(LEFT, height - 14, note, GREY, 12), "</svg>\n"])
