"""Tables whose cells are marked up: HTML, and lists in brackets as in JSON, Python and SQL."""

import re
from collections.abc import Iterator

from underprompt.detect.common import lazy
from underprompt.detect.labels import ROW_KEYS
from underprompt.detect.tables import Row

_LONGEST_HEADER = 4000
_ROWS_AT_ONCE = 1000

_TABLE_TAG = re.compile(
    r"<(?=/?[tT])(?i:(?P<table>/?table)|(?P<row>tr)|(?P<cell>t[dh])|/t[dhr])\b([^<>\0]*+)>"
)
_COLSPAN = lazy(r"""(?i)colspan=["']?(1?\d)\b""")
_SIDE_TITLE = lazy(r"(?i)</th>\s*<td")
# A cell's text, without the tags and spaces around it.
_CONTENT = lazy(r"(?>\s|<[^<>]*+>)*+((?>(?>\s|<[^<>]*+>)*+[^<\s]++)*+)")

# What leads from one list to the next. Only in SQL, and in its errors, are titles written without quotes.
_LINK = (
    r"(?=[\s,=Vv])(?:(?P<sql>=|\s*+(?i:values)\s*+)|\r?\n *+"
    rf"""|,\s*+(?:["'](?:{"|".join(ROW_KEYS)})["'] ?:\s*+\[\s*+)?)[\[(]"""
)
_LINKS = {"[": lazy(rf"\]{_LINK}"), "(": lazy(rf"\){_LINK}")}
# In quotes; a query's parameter, which is no value; or anything else, with one level of brackets.
_ITEM = lazy(
    r"""\s*+(?:"((?>[^"\\\n\0]|\\[^\0])*+)"|'((?>[^'\\\n\0]|''|\\[^\0])*+)'|(?:[$%:@]\w++|DEFAULT)()"""
    r"|((?>[^,()\[\]{}\0]|\([^()\0]*+\)|\[[^\[\]\0]*+\]|\{[^{}\0]*+\})*+))\s*+[,\])]"
)
# What opens a row.
_MARKS = ("<tr", "<TR", "[", "(")


def html_tables(text: str) -> Iterator[list[Row]]:
    rows: list[Row] = [[]]
    last: re.Match[str] | None = None
    for tag in _TABLE_TAG.finditer(text):
        is_other_text = last and text.find("\0", last.end(), tag.start()) >= 0
        # A cell runs to the next tag of the table, since its own closing tag may be left out.
        if last and last["cell"] and not is_other_text:
            content, columns = _CONTENT().match(text, last.end(), tag.start()), _COLSPAN().search(last[4])
            rows[-1] += [content.span(1)] * int(columns[1] if columns else 1) if content else []
        if tag["table"] or is_other_text:
            yield _headed(text, rows)
            rows = [[]]
        if tag["row"]:
            rows.append([])
        last = tag
    if last:
        yield _headed(text, rows)


def _headed(text: str, rows: list[Row]) -> list[Row]:
    """The rows without captions. None, if the titles run down the side, as those are read like any label."""
    rows = [row for row in rows if len(set(row)) > 1] or [row for row in rows if row]
    is_form = rows and len(rows[0]) == 2 and _SIDE_TITLE().search(text, rows[0][0][1], rows[0][1][0])
    return [] if is_form else rows


def listed_tables(text: str, opener: str) -> Iterator[list[Row]]:
    """Lists that follow each other. A long table comes in parts, each with its first three rows."""
    links, done = _LINKS[opener](), 0
    while link := links.search(text, done):
        start = text.rfind(opener, max(link.start() - _LONGEST_HEADER, done - 1, 0), link.start()) + 1
        done = link.end()
        header = text[start : link.start()] if start else ""
        if header and "\0" not in header and (link["sql"] or header.lstrip().startswith(('"', "'"))):
            rows = [_items(text, start)[0]]
            while link:
                if len(rows) == _ROWS_AT_ONCE:
                    yield rows
                    rows = rows[:3]
                row, done = _items(text, link.end())
                rows.append(row)
                link = _LINKS[text[link.end() - 1]]().match(text, done - 1)
            yield rows


def _items(text: str, at: int) -> tuple[Row, int]:
    """Where a list's items stand, without their quotes, and where it ends."""
    row: Row = []
    while item := _ITEM().match(text, at):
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
