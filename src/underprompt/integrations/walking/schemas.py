"""The shapes of free JSON: a schema, a setting or prose. Where a string stands says how it is read."""

import re
from functools import lru_cache
from typing import Any, cast

import orjson

from underprompt.core.words import Words
from underprompt.detect.people.lexicon import EVERYDAY, USUAL_GIVEN, USUAL_SURNAME
from underprompt.detect.people.words import describe, is_common_word
from underprompt.integrations.walking.walk import Shape, Walk, put_text
from underprompt.integrations.walking.words import strings_in

_PROSE_KEYS = frozenset({"description", "examples", "input_examples"})
_LABEL_KEYS = frozenset({"title", "enum", "const", "default"})
# Their keys are the host's names, even one called "title".
_NAMING_KEYS = ("properties", "$defs")
# A shorter number can't be a phone, a card or an ID.
_LONG_NUMBER = 10**8
_IDENTIFIER = re.compile(r"(?:#/\$defs/)?([A-Za-z]+(?:[_-]+[A-Za-z]+)*)")
_CAMEL_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Those with plain words only. The gate's own tools are such, and they are most of a short request.
_PLAIN_DEFINITIONS: set[bytes] = set()
_MAX_PLAIN = 256


def prose(walk: Walk, holder: Any, key: Any) -> None:
    """Any JSON whose strings are the host's free text."""
    _scan(walk, holder, key, _text)


def setting(walk: Walk, holder: Any, key: Any) -> None:
    """Any JSON that must go as it is."""
    _scan(walk, holder, key, _fixed)


def definition(walk: Walk, holder: Any, key: Any) -> None:
    """A schema, or what holds one. Its prose and its example values are masked, and its names are checked."""
    if (written := orjson.dumps(holder[key])) not in _PLAIN_DEFINITIONS:
        before = len(walk.turns)
        _scan(walk, holder, key, _name)
        if (
            len(walk.turns) == before
            and walk.section not in walk.allow
            and len(_PLAIN_DEFINITIONS) < _MAX_PLAIN
        ):
            _PLAIN_DEFINITIONS.add(written)


def described(walk: Walk, holder: Any, key: Any) -> None:
    """The attributes of a framework's own object for a tool or an output."""
    node: dict[str, Any] = holder[key]
    for name in node:
        (prose if name.endswith(("description", "template")) else definition)(walk, node, name)


def check_name(walk: Walk, name: str) -> None:
    if name not in walk.plain:
        walk.check(_in_a_sentence(name))


def _scan(walk: Walk, holder: Any, key: Any, string: Shape) -> None:
    value = holder[key]
    if type(value) is str:
        if value not in walk.plain:
            string(walk, holder, key)
    elif type(value) is dict:
        node = cast(dict[str, Any], value)
        is_schema = string is _name and key not in _NAMING_KEYS
        for name in node:
            check_name(walk, name)
            if shape := _of_keyword(walk, node, name, key) if is_schema else string:
                _scan(walk, node, name, shape)
    elif type(value) is list:
        for index in range(len(cast(list[Any], value))):
            _scan(walk, value, index, string)
    elif value and _may_be_an_id(number := abs(int(value))):
        walk.check(str(number))


def _of_keyword(walk: Walk, schema: dict[str, Any], keyword: str, named: object) -> Shape | None:
    """How the strings under a schema's keyword are read. `named` is the schema's own key."""
    if keyword in _PROSE_KEYS:
        return _text
    if keyword not in _LABEL_KEYS:
        return _name
    # A title often repeats a property's or a class's name. A token there would tell the model what it stands for.
    if keyword == "title" and schema[keyword] == str(named).title().replace("_", " "):
        return None
    is_class = keyword == "title" and "properties" in schema
    return _label if is_class or not _may_list_people(walk, schema[keyword]) else _text


def _text(walk: Walk, holder: Any, key: Any) -> None:
    walk.take("system", holder[key], put_text, holder, key)


def _fixed(walk: Walk, holder: Any, key: Any) -> None:
    walk.check(holder[key])


def _name(walk: Walk, holder: Any, key: Any) -> None:
    check_name(walk, holder[key])


def _may_list_people(walk: Walk, labels: object) -> bool:
    texts = [text for text in strings_in(labels) if text not in walk.plain]
    flags = [describe(word) for text in texts for word in Words(text).words]
    return any(each & USUAL_GIVEN or (each & USUAL_SURNAME and not each & EVERYDAY) for each in flags)


def _label(walk: Walk, holder: Any, key: Any) -> None:
    """Beside Red, Green is nobody. A token there would break the tool, and tell the model whose token it is."""
    word: str = holder[key]
    if word.isascii() and word.isalpha():
        walk.take("system", _in_a_sentence(word), _put_label, holder, key)
    else:
        _text(walk, holder, key)


def _put_label(holder: Any, key: Any, masked: str) -> None:
    holder[key] = masked.removeprefix("the ").removesuffix(" key")


@lru_cache(maxsize=4096)
def _in_a_sentence(name: str) -> str:
    """As written, `BillSummary` reads as a person. In a sentence, only a full name or a rarer word does."""
    if not (identifier := _IDENTIFIER.fullmatch(name)):
        return name
    words: list[str] = []
    for run in re.split("[_-]+", identifier[1]):
        parts = [part.lower() for part in _CAMEL_WORD.findall(run)]
        words += parts
        # MariaLopez is two words, but McDonald is one.
        if len(parts) > 1 and not all(map(is_common_word, parts)):
            words.append(run.lower())
    # `max_price` is no customer's full name.
    return " ".join(["the", *(word for word in words if word != "max"), "key"])


def _may_be_an_id(number: int) -> bool:
    """2147483647 and 9999999999 read as phone numbers, and are only limits."""
    if number < _LONG_NUMBER:
        return False
    return all(near.bit_count() > 1 and str(near).rstrip("0") != "1" for near in (number, number + 1))
