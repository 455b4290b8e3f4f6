"""Tables whose cells are marked up: HTML, and lists in brackets as in JSON, Python and SQL."""

import re
from collections.abc import Iterator

from underprompt.detect.common import lazy
from underprompt.detect.labels import ROW_KEYS
from underprompt.detect.tables import Row

_LONGEST_HEADER = 4000
_ROWS_AT_ONCE = 1000

# A cell's text comes without the tags and spaces around it. Its closing tag may be left out.
_AROUND = r"(?>\s++|<(?!/?(?i:table|t[dhr])\b)[^<>\0]*+>)*+"
_ROW_OR_CELL = lazy(
    r"<(?i:tr\b"
    rf"""|t[dh]\b(?:[^<>\0]*?colspan=["']?(?P<columns>1?\d)\b)?[^<>\0]*+>"""
    rf"{_AROUND}(?P<cell>(?>{_AROUND}(?:[^<\s\0]++|<(?![\w/])))*+))"
)
_TABLE_EDGE = lazy(r"[<\0](?:(?<=\0)|/?(?i:table)\b)")
_AFTER_TITLE = lazy(r"</(?i:th>\s*+(<td)?)")

# What leads from one list to the next. Only in SQL, and in its errors, are titles written without quotes.
_LINK = (
    r"(?=[\s,=Vv])(?:(?P<sql>=|\s*+(?i:values)\s*+)|\r?\n *+"
    rf"""|,\s*+(?:["'](?:{"|".join(ROW_KEYS)})["'] ?:\s*+\[\s*+)?)[\[(]"""
)
_LINKS = {"[": lazy(rf"\]{_LINK}"), "(": lazy(rf"\){_LINK}")}
# In quotes; a query's parameter, which is no value; or anything else, with one level of brackets.
_ITEM = lazy(
    r"""\s*+(?:"((?>[^"\\\n\0]|\\[^\0])*+)"|'((?>[^'\\\n\0]|''|\\[^\0])*+)'|(?:[$%:@]\w++|DEFAULT)()"""
    r"|((?>[^,()\[\]{}\0]|\([^()\0]*+\)|\[[^\[\]\0]*+\]|\{[^{}\0]*+\})*+))\s*+[,\])\0]"
)
# Quick tests, which spare most texts the rest.
may_hold_tuples = re.compile(r"\)[\s,=]*+[(Vv]").search
may_hold_arrays = re.compile(r"""\][\s,]*+[\["']""").search
# What opens a row.
_MARKS = ("<tr", "<TR", "[", "(")


def html_tables(text: str) -> Iterator[list[Row]]:
    end = 0
    while first := _ROW_OR_CELL().search(text, end):
        edge = _TABLE_EDGE().search(text, first.end())
        end = edge.start() if edge else len(text)
        # Titles that run down the side are read like any other label.
        if (title := _AFTER_TITLE().search(text, first.start(), end)) and title[1]:
            continue
        rows: list[Row] = [[]]
        for tag in _ROW_OR_CELL().finditer(text, first.start(), end):
            if tag.lastgroup == "cell":
                rows[-1] += [tag.span("cell")] * int(tag["columns"] or 1)
            else:
                rows.append([])
        # In a wider table, a row of one cell is a caption.
        yield [row for row in rows if row and row[0] != row[-1]] or [row for row in rows if row]


def listed_tables(text: str, opener: str) -> Iterator[list[Row]]:
    """Lists that follow each other. A long table comes in parts, each with its first three rows."""
    links, done = _LINKS[opener](), 0
    while link := links.search(text, done):
        start = text.rfind(opener, max(link.start() - _LONGEST_HEADER, done - 1, 0), link.start()) + 1
        done = link.end()
        header = text[start : link.start()] if start else ""
        if header and "\0" not in header and (link["sql"] or header.lstrip().startswith(('"', "'"))):
            rows = [_items(text, start, link.start() + 1)[0]]
            while link:
                if len(rows) == _ROWS_AT_ONCE:
                    yield rows
                    rows = rows[:3]
                row, done = _items(text, link.end(), len(text))
                rows.append(row)
                link = _LINKS[text[link.end() - 1]]().match(text, done - 1)
            yield rows


def _items(text: str, at: int, end: int) -> tuple[Row, int]:
    """Where a list's items stand, without their quotes, and where it ends."""
    row: Row = []
    while item := _ITEM().match(text, at, end):
        row.append(item.span(item.lastindex or 0))
        at = item.end()
        if text[at - 1] != ",":
            break
    return row, at


def shortened(text: str, margin: int) -> str:
    """The text from the table that reaches into its last `margin` characters, less that table's middle rows."""
    for mark in filter(text.__contains__, _MARKS):
        for table in html_tables(text) if len(mark) > 1 else listed_tables(text, mark):
            rows = [row for row in table if row]
            if len(rows) > 3 and rows[0][0][0] < len(text) - margin < rows[-1][-1][1]:
                header, second, last = (text.rfind(mark, 0, rows[at][0][0]) for at in (0, 2, -1))
                if 0 <= header < second < last:
                    return text[header:second] + text[last:]
    return ""
