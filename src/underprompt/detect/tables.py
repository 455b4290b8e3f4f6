"""Values under a column header, where a table is pasted into plain text."""

import re
from collections.abc import Iterable
from functools import cache

from ahocorasick_rs import BytesAhoCorasick

from underprompt.core.kinds import Kind
from underprompt.detect.common import EDGE, Hit, byte_table, latin_1, lazy
from underprompt.detect.fields import add_labelled
from underprompt.detect.labels import (
    header_labels,
    is_figure,
    is_wording,
    kind_of_label,
    kind_of_title,
    with_people_named,
)
from underprompt.detect.plain import plain_value

# Where each cell stands.
Row = list[tuple[int, int]]

_LINES = byte_table(
    lambda char: "\n" if char in "\n\0" else "," if char in ",;\t|" else ":" if char in ":@" else "a"
)
# A line of short cells, above another line of cells.
_HEADER = re.compile(rb"\n(?>a{0,64}+,)++a{0,64}+(?=\n{1,3}(?:a\n)?[a:]*+,)")
# Columns that are lined up with spaces are read as if tabs parted them.
_ALIGNMENT = lazy(r"  (?<=[^\s\0,;|]  )(?= *+[^\s\0,;|])")
# Many times faster than `in`, but only with one pattern in each.
_double_spaces = BytesAhoCorasick([b"  "]).find_matches_as_indexes
_crossings = BytesAhoCorasick([b"-+-"]).find_matches_as_indexes
# Lines of a drawn table: level ones become dashes, and uprights and corners bars.
_BOX = {code: "-" if chr(code) in "─━═" else "|" for code in range(0x2500, 0x2571)}
_RULE = lazy(r"[ |:+-]*-[ |:+-]*\r?\n")
# Such a table is left to `grids`, which knows its brackets from its values.
_ENDS_A_LIST = lazy(r"""(?:[^\[]*+\[.*["']\],?|[^(]*+\(.*\) ?(?i:values))\s*$""")
_TWO_LINES = lazy(r".*\n\s*.*\n")


def find_columns(text: str, raw: bytes, hits: list[Hit]) -> tuple[int, int]:
    """Returns where the last table with a label starts and ends."""
    if "│" in text or ("+" in text and _crossings(raw)):
        # A drawn table's rules become Markdown's.
        raw = latin_1(text := text.translate(_BOX).replace("-+-", "-|-"))
    if _double_spaces(raw):
        raw = latin_1(text := _ALIGNMENT().sub("\t ", text))
    lines = raw.translate(_LINES)
    at, last = 0, (0, 0)
    while header := _HEADER.search(lines, at):
        start, at = header.start() + 1, header.end()
        line = text[start:at]
        if text[at] != "\n":
            continue
        if line.lstrip().startswith("|") and not _RULE().match(text, at + 1):
            line = line.replace("||", "|")  # Jira doubles a header's bars.
            # With no rule below it, only a table's first row may be its header.
            is_first = not text[start - 4 : start].rstrip(" \r\n").endswith("|") or text[start - 2] in "\n\0"
            if not (is_first and header_labels(line.strip(" \r").strip("|").split("|"))):
                continue
        delimiter = max("\t;|,", key=line.count)
        titles = line.split(delimiter)
        if '"' in line:
            titles = [line[first:last] for first, last in _cells(f"{line}\n", 0, delimiter)[0]]
        if any(map(kind_of_title, titles)) and not _ENDS_A_LIST().match(line):
            kinds = list(map(kind_of_title, with_people_named(titles)))
            if delimiter == "\t" and line[0] == " " and len(_cells(text, at + 1, "\t")[0]) == len(kinds) + 1:
                kinds.insert(0, None)  # A data frame's index has no title.
            at = _rows(text, at + 1, delimiter, kinds, hits) - 1
            last = start, at
    return last


def open_header(text: str) -> str:
    """The header and first row of the table that is still going on at the end of `text`, if there is one."""
    lines = EDGE + plain_value(text).rpartition("\n")[0] + "\n" + EDGE
    start, end = find_columns(lines, latin_1(lines), [])
    opening = end >= len(lines.rstrip("\0\n")) > 0 and _TWO_LINES().match(lines, start)
    return opening[0] if opening else ""


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    stop = re.escape(delimiter)
    return re.compile(rf' ?"((?>[^"\0]|""){{0,2000}}+)" ?\r?(?=[{stop}\n\0])|([^{stop}\n\0]*)')


def _cells(text: str, at: int, delimiter: str) -> tuple[Row, int]:
    """Where the cells of a row stand, without their quotes, and where the next row starts."""
    cells: Row = []
    while cell := _cell(delimiter).match(text, at):
        cells.append(cell.span(cell.lastindex or 2))
        at = cell.end() + 1
        if text[at - 1] != delimiter:
            break
    return cells, at


def _rows(text: str, at: int, delimiter: str, kinds: list[Kind | None], hits: list[Hit]) -> int:
    """Reads rows for as long as they fit the header, and returns the start of the first line that doesn't."""
    opening = True  # at the first row, or after an empty line
    while text[at - 1] == "\n":
        cells, end = _cells(text, at, delimiter)
        if len(cells) == 1 and not text[at : end - 1].strip():
            opening = True
        elif len(cells) > 1 and opening and _RULE().match(text, at):
            opening = False
        elif len(cells) == 1 or (opening and not _goes_under(text, cells, len(kinds))):
            break
        else:
            opening = False
            _add_row(text, cells, kinds, hits)
        at = end
    return at


def label_tables(text: str, tables: Iterable[list[Row]], hits: list[Hit]) -> None:
    """Labels each table's cells by its first row or, in a form of two columns, by the cell on their left."""
    for rows in tables:
        labels = header_labels([text[start:end] for start, end in rows[0]]) if len(rows) > 1 else []
        # A log may have cut the first row short.
        if labels and _goes_under(text, rows[1], min(len(labels), len(rows[1]))):
            kinds = [kind_of_label(label) if label else None for label in labels]
            for cells in rows[1:]:
                _add_row(text, cells, kinds, hits)
            continue
        for cells in rows:
            if len(cells) == 2 and _is_title(left := text[slice(*cells[0])]):
                _add_row(text, cells, [None, kind_of_title(left)], hits)


def _add_row(text: str, cells: Row, kinds: list[Kind | None], hits: list[Hit]) -> None:
    for (start, end), kind in zip(cells, kinds, strict=False):
        if kind:
            add_labelled(text, start, end, kind, hits)


def _goes_under(text: str, row: Row, width: int) -> bool:
    """Whether a row is a header's data, and neither another header nor a form's, with a label at its side."""
    if abs(len(row) - width) > (width > 3):
        return False
    cells = [text[start:end] for start, end in row]
    if not any(map(_is_title, cells)):
        return True
    # Data may hold a word such as "card" too.
    return any(map(is_figure, cells)) and not _is_title(next(filter(str.strip, cells)))


def _is_title(cell: str) -> bool:
    return is_wording(cell) and kind_of_label(cell) not in (None, Kind.ADDRESS)
