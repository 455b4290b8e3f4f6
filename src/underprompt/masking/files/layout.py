"""What the start of a CSV file tells: its delimiter, its width and which row is its header."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode
from typing import NamedTuple

from underprompt.detect import kind_of_label
from underprompt.masking.files.source import lines_of

# Ties go to the first: a file with both semicolons and commas has its commas inside cells.
_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 50
_SAMPLE_SIZE = 64 * 1024
_MAX_HEADING_WORDS = 8
# What a heading doesn't hold. It may end in one digit, as "phone 2" does.
_DATA = re.compile(r"@|\d\d|^\d")


class Layout(NamedTuple):
    delimiter: str
    width: int
    # Empty when there is none. A title and blank rows may stand above it.
    header: list[str]


def _sample(head: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(lines_of([head[:_SAMPLE_SIZE]]), delimiter=delimiter, skipinitialspace=True)
    return list(islice(filter(any, rows), _SAMPLE_ROWS))


def _agreement(rows: list[list[str]]) -> int:
    widths = [len(row) for row in rows if len(row) > 1]
    return widths.count(mode(widths)) if widths else 0


def _labels_in(row: Sequence[str]) -> int:
    # "12 Mill Street" ends in a label too.
    return sum(bool(kind_of_label(cell)) for cell in row if not cell.split(" ")[0].isdigit())


def _is_header(row: list[str], width: int) -> bool:
    filled = [cell for cell in row if cell.strip()]
    if any("@" in cell for cell in filled):
        return False
    if _labels_in(filled):
        return len(filled) * 2 > width
    # "Exported:,2024-01-02" is a title, however wide.
    return len(filled) >= width and not any(cell[0].isdigit() or cell.endswith(":") for cell in filled)


def is_headings(row: list[str], *, labels: int) -> bool:
    """Whether a row has only headings, of which at least `labels` name a kind."""
    return len(row) > 1 and not any(map(_DATA.search, row)) and _labels_in(row) >= labels


def layout_of(head: str) -> Layout:
    samples = {delimiter: _sample(head, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(samples, key=lambda candidate: _agreement(samples[candidate]))
    if not _agreement(samples[delimiter]):
        delimiter = ","
    rows = samples[delimiter]
    lengths = [len(row) for row in rows]
    usual = max(lengths, key=lambda length: (lengths.count(length), length), default=0)
    width = min(usual, max((sum(map(bool, row)) for row in rows), default=0))
    header = next((row for row in rows if _is_header(row, width)), list[str]())
    if not _labels_in(header) and rows and len(rows[0]) == 1 and _labels_in(rows[0]):
        # One column, whose commas are inside its cells: López, Ana.
        return Layout(min(samples, key=lambda candidate: _agreement(samples[candidate])), 1, rows[0])
    return Layout(delimiter, width, header)


def looks_like_csv(head: str) -> bool:
    """Only with a header above rows of its width: prose and logs have commas too."""
    delimiter, width, header = layout_of(head)
    if width < 2 or not header or any(len(cell.split()) > _MAX_HEADING_WORDS for cell in header):
        return False
    rows = _sample(head, delimiter)
    below = rows[rows.index(header) + 1 :]
    fitting = sum(len(row) == len(header) for row in below)
    spaced_like_prose = _labels_in(header) < 2 and any(
        f"{header[0]}{delimiter}{space}" in head for space in " \xa0"
    )
    return fitting * 2 > len(rows) - 2 and fitting > 0 and not spaced_like_prose
