"""Values under a key, where JSON, XML or a query is pasted into plain text."""

from underprompt.core.kinds import Kind
from underprompt.detect.codes import is_company_tax_id
from underprompt.detect.common import EMAIL, NATIONAL_ID, SECRET, Hit, has_two_digits, lazy
from underprompt.detect.labels import NAMING_KEYS, kind_of_label, label_of_member
from underprompt.detect.secret_values import is_placeholder

STEMS = "value |valor "

_LONGEST_KEY = 64
_LONGEST_VALUE = 300
_DEEPEST = 1000
_WORDED = (Kind.NAME, Kind.ADDRESS, SECRET)
# Whoever holds a signed link can open it.
_SIGNATURES = ("sig", "signature", "credential", "hmac")
_SHORTEST_SIGNATURE = 16

_AFTER_KEY = lazy(r""":(?:(?<=["']:)|(?<=["'] :))(?=(\s{0,40}[\[{])|)""")
# By the key's quote: JSON's values, and Python's.
_VALUES = {
    '"': lazy(r':\s{0,40}(?:(?:\[\s*)?"((?>[^"\\\n\0]++|\\[^\0])++)"[\s\0,}\]]|(\d{3,}+)[\s\0,}])'),
    "'": lazy(r": ?(?:'([^'\n\0]++)'|(\d{3,}+))[\s\0,}]"),
}
# A string, with the colon that makes it a key; a number; a bracket; or the end of the text.
_JSON_TOKEN = lazy(
    r"""(?:(?<!\\)"((?>[^"\\\n\0]|\\[^\0]){0,4000}+)"|(?<!\w)'([^'\n\0]{0,4000}+)')(\s{0,8}:)?|(\d{3,}+)|[\[\]{}\0]"""
)
_CLOSING_TAG = lazy(r"</(?!t[dhr]>)([\w:.-]{2,64})>")
_PAIR = r"([\w.\[\]-]{2,64})=([^\s\0&#\"'<>]++(?:(?: [^\s\0&#\"'<>=]++){1,8}(?=&\w))?)"
_QUERY_PAIRS = (("?", lazy(rf"\?{_PAIR}")), ("&", lazy(f"&{_PAIR}")))

# A value that another member names, in JSON, YAML or a tag's attributes.
_NAMED_VALUE = lazy(
    r"""(?<![A-Za-z])(?i:value|valor)["']? ?[:=] {0,40}"""
    r"""(?:"((?>[^"\\\n\0]|\\[^\0])++)"|'([^'\n\0]++)'|([^\s\0"'\[{][^\n\0,}<>]{0,300}))"""
)
_NAMING = lazy(
    rf"""(?s:.*)\b(?:{"|".join(sorted(NAMING_KEYS))})["']? ?[:=] {{0,40}}["']?([\w .:/-]{{1,64}}+)[^{{}}<>\0]*+\Z"""
)


def read_named_value(text: str, _: str, at: int, hits: list[Hit]) -> int:
    value = _NAMED_VALUE().match(text, at)
    name = value and _NAMING().match(text, max(at - _LONGEST_VALUE, 0), at)
    if value and name and (kind := kind_of_label(name[1])):
        add_labelled(text, *value.span(value.lastindex or 1), kind, hits)
    return at


def find_quoted_keys(text: str, hits: list[Hit]) -> None:
    done = 0
    for colon in _AFTER_KEY().finditer(text):
        at = colon.start()
        quote = at - 2 if text[at - 1] == " " else at - 1
        key = _key_before(text, quote)
        if (kind := kind_of_label(key)) and (value := _VALUES[text[quote]]().match(text, at)):
            add_labelled(text, *value.span(value.lastindex or 1), kind, hits)
        if colon[1] and at >= done:
            done = _nested(text, colon.end(1), key, hits)


def find_tags(text: str, hits: list[Hit]) -> None:
    for tag in _CLOSING_TAG().finditer(text):
        if kind := kind_of_label(tag[1]):
            end, opener = tag.start(), ">"
            if text.endswith("]]>", 0, end):
                end, opener = end - len("]]>"), "<![CDATA["
            _, opened, value = text[max(end - _LONGEST_VALUE, 0) : end].rpartition(opener)
            if opened and "\0" not in value:
                add_labelled(text, end - len(value), end, kind, hits)


def find_queries(text: str, hits: list[Hit]) -> None:
    for mark, pattern in _QUERY_PAIRS:
        for pair in pattern().finditer(text) if mark in text else ():
            if pair[1].lower().endswith(_SIGNATURES) and len(pair[2]) >= _SHORTEST_SIGNATURE:
                hits.append((*pair.span(2), SECRET))
            elif kind := kind_of_label(pair[1]):
                add_labelled(text, *pair.span(2), kind, hits)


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
                add_labelled(text, *token.span(token.lastindex), kind, hits)
        elif token[0] in "[{":
            if len(parents) == _DEEPEST:
                return token.end()
            parents.append((key, label))
        else:
            key, label = parents.pop()
            if not parents or token[0] == "\0":
                return token.end()
    return len(text)


def add_labelled(text: str, start: int, end: int, kind: Kind, hits: list[Hit]) -> None:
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
