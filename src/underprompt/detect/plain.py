"""Undoing escapes, percent-encoding, look-alikes and invisible marks, while keeping the way back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache

from underprompt.detect.common import Hit, lazy

_MOST_LAYERS = 3
_ASCII = bytes(range(128))

# Each branch opens with a literal, outside any flag, which lets `re` skip the rest of the text quickly.
_ESCAPE = lazy(
    r"%(?i:[0-7][0-9A-F]|[CD][0-9A-F]%[89AB][0-9A-F]|E[0-9A-F](?:%[89AB][0-9A-F]){2}"
    r"|F[0-4](?:%[89AB][0-9A-F]){3}|[C-F][0-9A-F])"
    r"|\\(?:u(?i:D[89AB][0-9A-F]{2}(?-i:\\u)D[C-F][0-9A-F]{2}|[0-9A-F]{4})|[\\/\"nrt])"
    r"|&(?i:#[0-9]{2,6}|#x[0-9A-F]{2,5}|[A-Z]{2,7});"
    r"|\x1b\[[0-9;]{0,20}m",  # a terminal's colours
    re.ASCII,
)
_ESCAPE_STARTS = (
    ("%", lazy(r"%[0-9A-Fa-f]{2}")),
    ("\\", lazy(r'\\[\\/"nrtu]')),
    ("&", lazy(r"&#?[0-9A-Za-z]{2,7};")),
    ("\x1b", lazy(r"\x1b\[")),
)
_LONE_RETURN = lazy(r"\r(?!\n)")
_JSON_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

# Cyrillic and Greek letters that pass for Latin ones. They are folded only inside a Latin word or a number.
_TWINS = "аеорсухіјѕԁһӏАВЕКМНОРСТХУІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_LATIN = str.maketrans(_TWINS, "aeopcyxijsdhlABEKMHOPCTXYIJSoivABEZHIKMNOPTYX")
_TWIN_RUN = lazy(f"(?<=[A-Za-z0-9])[{_TWINS}]+|(?<![{_TWINS}])[{_TWINS}]++(?=[A-Za-z0-9])")
_MARKED = lazy(r"[A-Za-z0-9][\u0300-\u036f\u20e3]{1,8}")
_UNUSUAL = lazy(r"[^\x00-\x7f\xc0-\xff]")
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u2800\u3164\uffa0"
# The long dash parts clauses, and the rest have a meaning that NFKC would lose.
_KEPT = "—ºª´¨¯¸µ¹²³¼½¾…™"
_TYPOGRAPHY = frozenset(f"{_KEPT}€£‘’“”«»•¿¡°·").union(map(chr, range(0xC0, 0x100)))
_MARKS = {"−": "-", "⁃": "-", "。": ".", "∕": "/", "⁄": "/", "\u2028": "\n", "\u2029": "\n", "\x85": "\n"}


class Layer:
    """One rewriting of a text. Only the edits that change its length need recording."""

    def __init__(self) -> None:
        self._new_starts: list[int] = []
        self._edits: list[tuple[int, int, int]] = []  # the new end, the old start and the old end

    def rewrite(self, text: str, pattern: re.Pattern[str], convert: Callable[[str], str]) -> str:
        shift = 0

        def edit(match: re.Match[str]) -> str:
            nonlocal shift
            old = match[0]
            new = convert(old)
            if len(new) != len(old):
                start = match.start()
                self._new_starts.append(start + shift)
                self._edits.append((start + shift + len(new), start, start + len(old)))
                shift += len(new) - len(old)
            return new

        return pattern.sub(edit, text)

    def back(self, hit: Hit) -> Hit:
        """Where a hit stood before the rewriting. It never cuts an escape in two."""
        start, end, kind = hit
        if place := bisect_right(self._new_starts, start):
            new_end, old_start, old_end = self._edits[place - 1]
            start = old_start if start < new_end else old_end + start - new_end
        if place := bisect_left(self._new_starts, end):
            new_end, _, old_end = self._edits[place - 1]
            end = old_end + max(end - new_end, 0)
        return start, end, kind


def see_through(text: str) -> tuple[str, list[Layer]]:
    """The text as a reader would take it, and the layers that were undone, last first."""
    layers: list[Layer] = []
    while len(layers) < _MOST_LAYERS and _has_escape(text):
        layers.insert(0, Layer())
        text = layers[0].rewrite(text, _ESCAPE(), _unescaped)
    if "\r" in text:
        text = _LONE_RETURN().sub("\n", text)
    if text.isascii() or _is_plain_latin(text):
        return text, layers
    unusual = set(text.encode(errors="ignore").translate(None, _ASCII).decode())
    if unusual <= _TYPOGRAPHY:
        return text, layers
    if any(_unmasked(char) != char for char in unusual):
        layers.insert(0, Layer())
        text = layers[0].rewrite(text, _UNUSUAL(), _unmasked)
    if any(unicodedata.category(char) in ("Mn", "Me") for char in unusual):
        layers.insert(0, Layer())
        text = layers[0].rewrite(text, _MARKED(), lambda marked: unicodedata.normalize("NFC", marked)[0])
    if not unusual.isdisjoint(_TWINS):
        text = _TWIN_RUN().sub(lambda run: run[0].translate(_LATIN), text)
    return text, layers


def plain_value(text: str) -> str:
    """A found value with its escapes, percent-encoding and look-alikes undone."""
    return see_through(text.replace("\0", ""))[0]


def _is_plain_latin(text: str) -> bool:
    """Whether the text is Latin-1, without its three disguises. Most Spanish is, and this test is quick."""
    disguised = "\xa0" in text or "\xad" in text or "\x85" in text
    return not disguised and len(text.encode("latin-1", "ignore")) == len(text)


def _has_escape(text: str) -> bool:
    if not ("%" in text or "\\" in text or "&" in text or "\x1b" in text):
        return False
    return any(mark in text and pattern().search(text) for mark, pattern in _ESCAPE_STARTS)


@lru_cache(maxsize=4096)
def _unescaped(escape: str) -> str:
    if escape[0] == "%":
        data = bytes.fromhex(escape.replace("%", ""))
        plain = data.decode("latin-1" if len(data) == 1 else "utf-8", "replace")
    elif escape[0] == "&":
        import html  # Its table of entities is slow to load.

        plain = html.unescape(escape)
    elif escape[0] == "\x1b":
        plain = ""
    elif escape[1] == "u":
        plain = bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    else:
        plain = _JSON_ESCAPES.get(escape[1], escape[1])
    return plain.replace("\0", "")


@lru_cache(maxsize=8192)
def _unmasked(char: str) -> str:
    if char in _KEPT:
        return char
    category = unicodedata.category(char)
    if category == "Cf" or char in _BLANKS or "\ufe00" <= char <= "\ufe0f":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category == "Pd":
        return "-"
    plain = _MARKS.get(char) or unicodedata.normalize("NFKC", char)
    return plain if plain.isascii() else char
