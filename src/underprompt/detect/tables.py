"""Values under a column header, where a table is pasted into plain text."""

import re
from functools import cache

from ahocorasick_rs import BytesAhoCorasick

from underprompt.core.kinds import Kind
from underprompt.detect.common import EDGE, Hit, byte_table, latin_1, lazy
from underprompt.detect.fields import add_labelled
from underprompt.detect.labels import kind_of_label, kind_of_title, with_people_named
from underprompt.detect.plain import plain_value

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
        # In Markdown only the row above the rule is a header.
        if text[at] != "\n" or (line.lstrip().startswith("|") and not _RULE().match(text, at + 1)):
            continue
        delimiter = max("\t;|,", key=line.count)
        titles = line.split(delimiter)
        if '"' in line:
            titles = [line[first:last] for first, last in _cells(f"{line}\n", 0, delimiter)[0]]
        if any(map(kind_of_title, titles)):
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


def _cells(text: str, at: int, delimiter: str) -> tuple[list[tuple[int, int]], int]:
    """Where the cells of a row stand, without their quotes, and where the next row starts."""
    cells: list[tuple[int, int]] = []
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
        elif len(cells) == 1 or (opening and abs(len(cells) - len(kinds)) > (len(kinds) > 3)):
            break
        elif opening and any(_is_title(text[start:stop]) for start, stop in cells):
            break  # another table, or a form with its labels down the side
        else:
            opening = False
            for (start, stop), kind in zip(cells, kinds, strict=False):
                if kind:
                    add_labelled(text, start, stop, kind, hits)
        at = end
    return at


def _is_title(cell: str) -> bool:
    is_words = cell.replace("_", "").replace(" ", "").strip().isalpha()
    return is_words and kind_of_label(cell) not in (None, Kind.ADDRESS)
