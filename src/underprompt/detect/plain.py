"""Undoing escapes, percent-encoding, look-alikes and invisible marks, while keeping the way back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from heapq import merge
from operator import methodcaller

from underprompt.detect.common import Hit, latin_1, lazy

_MOST_LAYERS = 3

# One pattern for each opening mark, since `re` skips quickly to a literal and slowly to one of several.
_ESCAPES = {
    "%": lazy(
        r"%(?i:[0-7][0-9A-F]|[CD][0-9A-F]%[89AB][0-9A-F]|E[0-9A-F](?:%[89AB][0-9A-F]){2}"
        r"|F[0-4](?:%[89AB][0-9A-F]){3}|[C-F][0-9A-F])",
        re.A,
    ),
    "\\": lazy(r"\\(?:u(?i:D[89AB][0-9A-F]{2}(?-i:\\u)D[C-F][0-9A-F]{2}|[0-9A-F]{4})|[\\/\"nrt])", re.A),
    "&": lazy(r"&(?i:#[0-9]{2,6}|#x[0-9A-F]{2,5}|[A-Z]{2,7});", re.A),
    "\x1b": lazy(r"\x1b\[[0-9;]{0,20}m"),  # a terminal's colours
}
_LONE_RETURN = lazy(r"\r(?!\n)")
_JSON_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

# Cyrillic and Greek letters that pass for Latin ones. They are folded only inside a Latin word or a number.
_TWINS = "аеорсухіјѕԁһӏАВЕКМНОРСТХУІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_LATIN = str.maketrans(_TWINS, "aeopcyxijsdhlABEKMHOPCTXYIJSoivABEZHIKMNOPTYX")
_TWIN_RUN = lazy(f"(?<=[A-Za-z0-9])[{_TWINS}]+|(?<![{_TWINS}])[{_TWINS}]++(?=[A-Za-z0-9])")
_MARKED = lazy(r"[A-Za-z0-9][\u0300-\u036f\u20e3]{1,8}")
_UNUSUAL = lazy(r"[^\x00-\xff\u4e00-\u9fff]")  # No ideograph stands for anything else.
_NOT_ENCODED = re.compile(rb"\?\?*+(?>[^?]{1,20}+\?++)*+")
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u2800\u3164\uffa0"
# The long dash parts clauses, and the rest have a meaning that NFKC would lose.
_KEPT = "—…™"
_TYPOGRAPHY = frozenset(f"{_KEPT}€‘’“”•").union(map(chr, range(0x100)))
_MARKS = {"−": "-", "⁃": "-", "。": ".", "∕": "/", "⁄": "/", "\u2028": "\n", "\u2029": "\n"}


class Layer:
    """One rewriting of a text. Only the edits that change its length need recording."""

    def __init__(self) -> None:
        self._new_starts: list[int] = []
        self._edits: list[tuple[int, int, int]] = []  # the new end, the old start and the old end

    def rewrite(self, text: str, matches: Iterable[re.Match[str]], convert: Callable[[str], str]) -> str:
        pieces: list[str] = []
        done = shift = 0
        for match in matches:
            if (new := convert(old := match[0])) == old:
                continue
            start, end = match.span()
            pieces += text[done:start], new
            done = end
            if len(new) != len(old):
                self._new_starts.append(start + shift)
                self._edits.append((start + shift + len(new), start, end))
                shift += len(new) - len(old)
        return "".join([*pieces, text[done:]])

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
    if "%" in text or "\\" in text or "&" in text or "\x1b" in text:
        text = _without_escapes(text, layers)
    if "\r" in text:
        text = _LONE_RETURN().sub("\n", text)
    if text.isascii():
        return text, layers
    # Latin-1 has three disguises. Most Spanish has nothing beyond it, and that test is quick.
    if "\xa0" in text or "\xad" in text or "\x85" in text:
        text = text.replace("\xa0", " ").replace("\xad", "\u200b").replace("\x85", "\u2028")
    if runs := _beyond_latin_1(text):
        text = _without_look_alikes(text, runs, layers)
    return text, layers


def plain_value(text: str) -> str:
    """A found value with its escapes, percent-encoding and look-alikes undone."""
    return see_through(text.replace("\0", ""))[0]


def _without_escapes(text: str, layers: list[Layer]) -> str:
    for _ in range(_MOST_LAYERS):
        found = [
            pattern().finditer(text, first.start())
            for mark, pattern in _ESCAPES.items()
            if mark in text and (first := pattern().search(text))
        ]
        if not found:
            break
        layers.insert(0, Layer())
        text = layers[0].rewrite(text, merge(*found, key=methodcaller("start")), _unescaped)
    return text


def _without_look_alikes(text: str, runs: list[tuple[int, int]], layers: list[Layer]) -> str:
    unusual = set("".join([text[start:end] for start, end in runs])) - _TYPOGRAPHY
    for is_needed, pattern, convert in _FOLDS if unusual else ():
        if any(map(is_needed, unusual)):
            find = pattern().finditer
            found = (match for start, end in runs for match in find(text, max(start - 1, 0), end + 1))
            layer = Layer()
            if (folded := layer.rewrite(text, found, convert)) != text:
                layers.insert(0, layer)
                text, runs = folded, _beyond_latin_1(folded)
    return text


def _beyond_latin_1(text: str) -> list[tuple[int, int]]:
    """The stretches that hold such characters. The encoder finds them many times faster than a regex would."""
    raw = latin_1(text)
    return [] if raw.decode("latin-1") == text else [run.span() for run in _NOT_ENCODED.finditer(raw)]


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


# In order: whether a character calls for the fold, what the fold applies to, and what it gives.
_FOLDS: tuple[tuple[Callable[[str], bool], Callable[[], re.Pattern[str]], Callable[[str], str]], ...] = (
    (lambda char: _unmasked(char) != char, _UNUSUAL, _unmasked),
    (
        lambda char: unicodedata.category(char) in ("Mn", "Me"),
        _MARKED,
        lambda marked: unicodedata.normalize("NFC", marked)[0],
    ),
    (_TWINS.__contains__, _TWIN_RUN, lambda run: run.translate(_LATIN)),
)
