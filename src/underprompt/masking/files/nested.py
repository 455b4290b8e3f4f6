"""JSON and JSON Lines, masked token by token, so that size is no limit and the layout stays."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from underprompt.core.errors import UnderpromptError
from underprompt.detect.labels import (
    NAMING_KEYS,
    OWN_NAME,
    ROW_KEYS,
    VALUE_KEYS,
    header_labels,
    is_bare_name,
    label_of_member,
    marks_a_person,
    telling,
)
from underprompt.masking.files.source import MAX_RECORD, too_long, unreadable
from underprompt.masking.files.values import Labelled, mask_values
from underprompt.masking.masker import Masker
from underprompt.masking.replace import spliced

MAX_DEPTH = 1000
_SAMPLE = 4096
_MAX_LABEL = 200
_MAX_COLUMNS = 2000
_HEADER_KEYS = ("columns", "fields", "header", "headers")
_SPACE = " \t\r\n"

# Every character belongs to a token, so none can pass unread. An unclosed string runs to the end.
# A comma or colon straight after a token is read with it, which halves the number of matches.
_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:("([^"\\\0-\x1f]*+)"|"(?>[^"\\]++|\\.?)*+"?|[^ \t\r\n",:\[\]{}]++)|([,:\[\]{}])|\Z)([,:])?""",
    re.DOTALL,
)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_CONSTANTS = frozenset({"true", "false", "null", "NaN", "Infinity", "-Infinity"})
_FIRST_KEY = re.compile(r'[\s\[]*+\{\s*"')
_encode_ascii = json.JSONEncoder().encode
_encode = json.JSONEncoder(ensure_ascii=False).encode
_decode = json.JSONDecoder().raw_decode
# What the grammar allows next.
_VALUE, _VALUE_OR_END, _KEY, _KEY_OR_END, _COLON, _COMMA_OR_END = (object() for _ in range(6))


@dataclass(slots=True, repr=False)
class _Container:
    closer: str
    # The key that the container stands under, and the label of the values now being read in it.
    key: str | None
    label: str | None
    bare_name: bool = False
    # The label that {"name": "password", "value": …} gives to its value.
    named: str | None = None
    masked_keys: int = 0
    # In a table of arrays: the labels that its rows take, a row's labels still to come, and a header's titles.
    columns: list[str | None] | None = None
    cells: Iterator[str | None] | None = None
    titles: list[str] | None = None

    def array(self, key: str | None) -> "_Container":
        """An array that opens in this container."""
        array = _Container("]", key, self.label)
        if self.closer == "}":
            array.titles = [] if key in _HEADER_KEYS else None
            array.columns = (self.columns or None) if key in ROW_KEYS else None
        elif self.columns is None:
            self.columns, array.titles = [], []
        elif self.columns:
            array.cells = iter(self.columns)
            array.label = next(array.cells) or self.label
        return array


class _Walk:
    """Checks the grammar, and lists each key, string and number with its label."""

    def __init__(self) -> None:
        self.values: list[Labelled] = []
        # Each value's start and end and, for a key, its object.
        self.places: list[tuple[int, int, _Container | None]] = []
        self._open = [_Container("", None, None)]
        self._next = _VALUE
        self._key: str | None = None
        self._line = 1
        # The values under a bare "name" with their objects' keys, and the keys whose objects are people.
        self._bare_names: list[tuple[int, str | None]] = []
        self._people: set[str | None] = set()

    def read(self, text: str, last: bool) -> int:
        """Where it stopped: before the last token, when the next chunk may continue that."""
        self.values, self.places, self._bare_names = [], [], []
        self._people &= {container.key for container in self._open}
        end = length = len(text)
        for token in _TOKEN.finditer(text):
            scalar, unescaped, mark, separator = token.groups()
            if not last and token.end() == length:
                end = length - len(token[0].lstrip(_SPACE))
                break
            try:
                if scalar:
                    self._scalar(scalar, unescaped, token.end(1))
                elif mark:
                    self._punctuation(mark)
                if separator:
                    self._punctuation(separator)
            except ValueError:
                raise self._invalid(text.count("\n", 0, token.start(1 if scalar else 3))) from None
        for index, key in self._bare_names:
            if key in self._people:
                self.values[index] = self.values[index][0], OWN_NAME
        self._line += text.count("\n", 0, end)
        if len(text) - end > MAX_RECORD:
            raise too_long(f"The value on line {self._line}")
        if last and len(self._open) > 1:
            raise unreadable(f"The JSON stops at line {self._line}, before it is closed. Is the file whole?")
        return end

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
            if inner.cells:
                inner.label = next(inner.cells, None) or self._open[-2].label
        elif mark == inner.closer and expected in (_COMMA_OR_END, _KEY_OR_END, _VALUE_OR_END):
            self._key = self._open.pop().key
            if inner.titles:
                self._open[-1].columns = header_labels(inner.titles)
            self._next = _COMMA_OR_END if len(self._open) > 1 else _VALUE
        elif mark in "[{" and expected in (_VALUE, _VALUE_OR_END):
            if len(self._open) > MAX_DEPTH:
                raise UnderpromptError("input_too_large", f"The JSON is over {MAX_DEPTH} deep. Flatten it.")
            self._open.append(
                inner.array(self._key) if mark == "[" else _Container("}", self._key, inner.label)
            )
            self._next = _VALUE_OR_END if mark == "[" else _KEY_OR_END
        else:
            raise ValueError

    def _scalar(self, spelling: str, unescaped: str | None, end: int) -> None:
        expected, inner = self._next, self._open[-1]
        quoted = spelling[0] == '"'
        value: str = unescaped or (_decode(spelling)[0] if quoted else spelling)
        if expected is _VALUE or expected is _VALUE_OR_END:
            self._next = _COMMA_OR_END if inner.closer else _VALUE
            if inner.titles is not None:
                inner.titles.append(value[-_MAX_LABEL:])
                if not quoted or len(inner.titles) > _MAX_COLUMNS:
                    inner.titles = None
            if quoted or _NUMBER.fullmatch(spelling):
                if inner.closer == "}" and self._key in NAMING_KEYS:
                    inner.named = telling(value[-_MAX_LABEL:])
                if inner.bare_name:
                    self._bare_names.append((len(self.values), inner.key))
                self.values.append((value, inner.label))
                self.places.append((end - len(spelling), end, None))
            elif spelling not in _CONSTANTS:
                raise ValueError
        elif quoted and (expected is _KEY or expected is _KEY_OR_END):
            self._next, self._key = _COLON, value[-_MAX_LABEL:]
            inner.label = label_of_member(inner.key, self._key)
            if inner.named and value.lower() in VALUE_KEYS:
                inner.label = inner.named
            inner.bare_name = is_bare_name(value)
            if inner.label and marks_a_person(inner.label):
                self._people.add(inner.key)
            self.values.append((value, None))
            self.places.append((end - len(spelling), end, inner))
        else:
            raise ValueError


def _masked(text: str, walk: _Walk, masker: Masker) -> str:
    changes: list[tuple[int, int, str]] = []
    results = mask_values(walk.values, masker)
    for (value, _), masked, (start, end, keyed) in zip(walk.values, results, walk.places, strict=True):
        if masked == value:
            continue
        if keyed:
            # Two keys with one placeholder would lose a member when the output is parsed.
            keyed.masked_keys += 1
            masked += f" {keyed.masked_keys}" * (keyed.masked_keys > 1)
        changes.append((start, end, (_encode_ascii if text[start:end].isascii() else _encode)(masked)))
    return spliced(text, changes)


def mask_json(chunks: Iterable[str], masker: Masker) -> Iterator[str]:
    """One document, or any number in a row."""
    walk, held = _Walk(), ""
    for chunk in chunks:
        text = held + chunk
        end = walk.read(text, last=False)
        yield _masked(text[:end], walk, masker)
        held = text[end:]
    walk.read(held, last=True)
    yield _masked(held, walk, masker)


def looks_like_json(head: str) -> bool:
    """A bracket alone isn't enough: a line of a log may open with [INFO] or [2024-01-02]."""
    # Broken JSON is refused rather than read as text, where its keys would label less.
    if _FIRST_KEY.match(head):
        return True
    try:
        _Walk().read(head[:_SAMPLE], last=False)
    except UnderpromptError:
        return False
    return head.lstrip().startswith(("{", "["))
