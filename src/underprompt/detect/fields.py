"""Values under a key or a column header, where JSON, XML, a query or a table is pasted into plain text."""

import re
from functools import cache

from ahocorasick_rs import BytesAhoCorasick

from underprompt.core.kinds import Kind
from underprompt.detect.codes import is_company_tax_id
from underprompt.detect.common import EMAIL, NATIONAL_ID, SECRET, Hit, Memo, byte_table, has_two_digits, lazy
from underprompt.detect.labels import kind_of_label, kind_of_title, label_of_member, with_people_named
from underprompt.detect.secret_values import is_placeholder

_KINDS = Memo(kind_of_label, most=4096)
_LONGEST_KEY = 64
_LONGEST_VALUE = 300
_DEEPEST = 1000
_WORDED = (Kind.NAME, Kind.ADDRESS, SECRET)
# Whoever holds a signed link can open it.
_SIGNATURES = ("sig", "signature", "credential", "hmac")
_SHORTEST_SIGNATURE = 16

_AFTER_KEY = lazy(r""":(?<=["']:)(?=(\s{0,8}[\[{])|)""")
# By the key's quote: JSON's values, and Python's.
_VALUES = {
    '"': lazy(r':\s{0,8}(?:(?:\[\s*)?"((?:[^"\\\n\0]++|\\[^\0])++)"[\s\0,}\]]|(\d{3,}+)[\s\0,}])'),
    "'": lazy(r": ?(?:'([^'\n\0]++)'|(\d{3,}+))[\s\0,}]"),
}
# A string, with the colon that makes it a key; a number; a bracket; or the end of the text.
_JSON_TOKEN = lazy(
    r"""(?:(?<!\\)"((?:[^"\\\n\0]|\\[^\0]){0,4000}+)"|(?<!\w)'([^'\n\0]{0,4000}+)')(\s{0,8}:)?|(\d{3,}+)|[\[\]{}\0]"""
)
_CLOSING_TAG = lazy(r"</(?!t[dhr]>)([\w:.-]{2,64})>")
_PAIR = r"([\w.\[\]-]{2,64})=([^\s\0&#\"'<>]++(?:(?: [^\s\0&#\"'<>=]++){1,8}(?=&\w))?)"
_QUERY_PAIRS = (("?", lazy(rf"\?{_PAIR}")), ("&", lazy(f"&{_PAIR}")))

_LINES = byte_table(
    lambda char: "\n" if char in "\n\0" else "," if char in ",;\t|" else ":" if char in ":@" else "a"
)
# A line of short cells, above another line of cells.
_HEADER = re.compile(rb"\n(?:a{0,64}+,)++a{0,64}+(?=\n{1,3}(?:a\n)?[a:]*+,)")
# Columns that are lined up with spaces are read as if tabs parted them.
_ALIGNMENT = lazy(r"  (?<=[^\s\0,;|]  )(?= *+[^\s\0,;|])")
# Many times faster than `in`, which stops at every single space.
_double_spaces = BytesAhoCorasick([b"  "]).find_matches_as_indexes
_RULE = lazy(r"[ |:+-]*-[ |:+-]*\r?\n")


def find_quoted_keys(text: str, hits: list[Hit]) -> None:
    done = 0
    for colon in _AFTER_KEY().finditer(text):
        at = colon.start()
        key = _key_before(text, at - 1)
        if (kind := _KINDS[key]) and (value := _VALUES[text[at - 1]]().match(text, at)):
            _add(text, *value.span(value.lastindex or 1), kind, hits)
        if colon[1] and at >= done:
            done = _nested(text, colon.end(1), key, hits)


def find_tags(text: str, hits: list[Hit]) -> None:
    for tag in _CLOSING_TAG().finditer(text):
        if kind := _KINDS[tag[1]]:
            start = text.rfind(">", max(tag.start() - _LONGEST_VALUE, 0), tag.start()) + 1
            if start and "\0" not in text[start : tag.start()]:
                _add(text, start, tag.start(), kind, hits)


def find_queries(text: str, hits: list[Hit]) -> None:
    for mark, pattern in _QUERY_PAIRS:
        for pair in pattern().finditer(text) if mark in text else ():
            if pair[1].lower().endswith(_SIGNATURES) and len(pair[2]) >= _SHORTEST_SIGNATURE:
                hits.append((*pair.span(2), SECRET))
            elif kind := _KINDS[pair[1]]:
                _add(text, *pair.span(2), kind, hits)


def _key_before(text: str, closing_quote: int) -> str:
    _, quote, key = text[max(closing_quote - _LONGEST_KEY, 0) : closing_quote].rpartition(text[closing_quote])
    return key if quote and "\0" not in key else ""


def _nested(text: str, at: int, key: str, hits: list[Hit]) -> int:
    """Reads the object or array under `key`, which need not be valid JSON, and returns its end."""
    label = label_of_member(None, key)
    parents = [(key, label)]
    for token in _JSON_TOKEN().finditer(text, at):
        if token[3]:
            key = (token[1] or token[2] or "")[-_LONGEST_KEY:]
            label = label_of_member(parents[-1][0], key)
        elif token.lastindex:
            if label and (kind := kind_of_label(label)):
                _add(text, *token.span(token.lastindex), kind, hits)
        elif token[0] in "[{":
            if len(parents) == _DEEPEST:
                return token.end()
            parents.append((key, label))
        else:
            key, label = parents.pop()
            if not parents or token[0] == "\0":
                return token.end()
    return len(text)


def find_columns(text: str, raw: bytes, hits: list[Hit]) -> None:
    if _double_spaces(raw):
        text = _ALIGNMENT().sub("\t ", text)
        raw = text.encode("latin-1", "replace")
    lines = raw.translate(_LINES)
    at = 0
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
            at = _rows(text, at + 1, delimiter, kinds, hits) - 1


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    stop = re.escape(delimiter)
    return re.compile(rf' ?"((?:[^"\0]|""){{0,2000}}+)" ?\r?(?=[{stop}\n\0])|([^{stop}\n\0]*)')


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
        elif len(cells) == 1 or (opening and abs(len(cells) - len(kinds)) > (len(kinds) > 3)):
            break
        elif opening and any(_is_title(text[start:stop]) for start, stop in cells):
            break  # another table, or a form with its labels down the side
        else:
            opening = False
            for (start, stop), kind in zip(cells, kinds, strict=False):
                if kind:
                    _add(text, start, stop, kind, hits)
        at = end
    return at


def _is_title(cell: str) -> bool:
    is_words = cell.replace("_", "").replace(" ", "").strip().isalpha()
    return is_words and kind_of_label(cell) not in (None, Kind.ADDRESS)


def _add(text: str, start: int, end: int, kind: Kind, hits: list[Hit]) -> None:
    """Adds a labelled value, unless it plainly is something else."""
    cell = text[start:end]
    value = cell.strip()
    if _fits(value, kind) and not is_placeholder(value):
        start += cell.index(value)
        hits.append((start, start + len(value), kind))


def _fits(value: str, kind: Kind) -> bool:
    if not value or (len(value) > _LONGEST_VALUE and kind is not SECRET):
        return False
    if kind in _WORDED:
        return True
    if kind is EMAIL:
        return "@" in value
    # A company's tax ID stays, and a sole trader's own is found by its shape.
    company = kind is Kind.COMPANY_TAX_ID or (kind is NATIONAL_ID and is_company_tax_id(value))
    return bool(has_two_digits(value)) and not company
