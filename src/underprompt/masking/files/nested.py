"""JSON and JSON Lines, masked token by token, so that size is no limit and the layout stays."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from underprompt.core.errors import UnderpromptError
from underprompt.detect import kind_of_label
from underprompt.masking.files.source import MAX_RECORD, too_long, unreadable
from underprompt.masking.files.text import value_masker
from underprompt.masking.masker import Masker

MAX_DEPTH = 1000
_SAMPLE = 4096
_MAX_LABEL = 200

# Every character belongs to a token, so none can pass unread. An unclosed string runs to the end.
_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:("(?:[^"\\]++|\\.?)*+"?)|([,:\[\]{}])|([^ \t\r\n",:\[\]{}]++)|\Z)""", re.DOTALL
)
_STRING, _PUNCTUATION = 1, 2
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_CONSTANTS = frozenset({"true", "false", "null", "NaN", "Infinity", "-Infinity"})
_decode = json.JSONDecoder().raw_decode


class _Next(Enum):
    VALUE = auto()
    VALUE_OR_END = auto()
    KEY = auto()
    KEY_OR_END = auto()
    COLON = auto()
    COMMA_OR_END = auto()


_VALUE, _VALUE_OR_END, _KEY, _KEY_OR_END, _COLON, _COMMA_OR_END = _Next


@dataclass(slots=True, repr=False)
class _Container:
    closer: str
    # The key that the container stands under, and the label of the values now being read in it.
    key: str | None
    label: str | None
    masked_keys: int = 0


@lru_cache(maxsize=4096)
def _label(parent: str | None, key: str) -> str:
    """A key that says little is read with its parent: customer.name, password.value, name.first."""
    if parent is None or kind_of_label(key):
        return key
    if key.lower() in ("value", "valor"):
        return parent
    readings = [f"{parent} {key}", f"{parent.removesuffix('s')} {key}"]
    readings += [f"{key} {parent}"] if parent.lower() == "name" else []
    return next(filter(kind_of_label, readings), key)


class _Walk:
    """Checks the grammar and masks each string and number."""

    def __init__(self, mask: Callable[[str, str | None], str]) -> None:
        self._mask = mask
        self._open = [_Container("", None, None)]
        self._next = _VALUE
        self._key: str | None = None
        self._line = 1

    def feed(self, text: str, last: bool) -> tuple[str, str]:
        """The masked text, and its last token, which the next chunk may continue."""
        pieces: list[str] = []
        copied, end = 0, len(text)
        for token in _TOKEN.finditer(text):
            group = token.lastindex
            if group is None:
                break
            if not last and token.end() == len(text):
                end = token.start(group)
                break
            try:
                if group == _PUNCTUATION:
                    self._punctuation(token[group])
                elif masked := self._scalar(token[group], group == _STRING):
                    pieces += text[copied : token.start(group)], masked
                    copied = token.end()
            except ValueError:
                raise self._invalid(text.count("\n", 0, token.start(group))) from None
        self._line += text.count("\n", 0, end)
        if len(text) - end > MAX_RECORD:
            raise too_long(f"The value on line {self._line}")
        if last and len(self._open) > 1:
            raise unreadable(f"The JSON stops at line {self._line}, before it is closed. Is the file whole?")
        return "".join(pieces) + text[copied:end], text[end:]

    def _invalid(self, lines_on: int) -> UnderpromptError:
        return unreadable(
            f"Line {self._line + lines_on} is not valid JSON. Look for a comment, a stray comma or a "
            "missing quote there, or pass --format text."
        )

    def _punctuation(self, mark: str) -> None:
        expected, inner = self._next, self._open[-1]
        if mark == ":" and expected is _COLON:
            self._next = _VALUE
        elif mark == "," and expected is _COMMA_OR_END:
            self._next = _KEY if inner.closer == "}" else _VALUE
        elif mark == inner.closer and expected in (_COMMA_OR_END, _KEY_OR_END, _VALUE_OR_END):
            self._key = self._open.pop().key
            self._next = _COMMA_OR_END if len(self._open) > 1 else _VALUE
        elif mark in "[{" and expected in (_VALUE, _VALUE_OR_END):
            if len(self._open) > MAX_DEPTH:
                raise UnderpromptError("input_too_large", f"The JSON is over {MAX_DEPTH} deep. Flatten it.")
            self._open.append(_Container("]" if mark == "[" else "}", self._key, inner.label))
            self._next = _VALUE_OR_END if mark == "[" else _KEY_OR_END
        else:
            raise ValueError

    def _scalar(self, spelling: str, quoted: bool) -> str | None:
        """Its masked spelling, or None when it stays."""
        expected, inner = self._next, self._open[-1]
        value: str = _decode(spelling)[0] if quoted else spelling
        if expected is _VALUE or expected is _VALUE_OR_END:
            self._next = _COMMA_OR_END if inner.closer else _VALUE
            if not quoted and not _NUMBER.fullmatch(spelling):
                if spelling in _CONSTANTS:
                    return None
                raise ValueError
            masked = self._mask(value, inner.label)
        elif quoted and (expected is _KEY or expected is _KEY_OR_END):
            self._next, self._key, inner.label = (
                _COLON,
                value[-_MAX_LABEL:],
                _label(inner.key, value[-_MAX_LABEL:]),
            )
            masked = self._mask(value, None)
            if masked != value:
                # Two keys with one placeholder would lose a member when the output is parsed.
                inner.masked_keys += 1
                masked += f" {inner.masked_keys}" * (inner.masked_keys > 1)
        else:
            raise ValueError
        return None if masked == value else json.dumps(masked, ensure_ascii=spelling.isascii())


def mask_json(chunks: Iterable[str], masker: Masker) -> Iterator[str]:
    """One document, or any number in a row."""
    walk, held = _Walk(value_masker(masker)), ""
    for chunk in chunks:
        masked, held = walk.feed(held + chunk, last=False)
        yield masked
    yield walk.feed(held, last=True)[0]


def looks_like_json(head: str) -> bool:
    """A bracket alone isn't enough: a line of a log may open with [INFO], [2024-01-02] or {"a": 1}."""
    if not head.lstrip().startswith(("{", "[")):
        return False
    try:
        _Walk(lambda value, _: value).feed(head[:_SAMPLE], last=False)
    except UnderpromptError:
        return False
    return True
