"""Walking a parsed request by its shape. Each string is masked, checked or known to be plain; the rest is refused.

A shape is a function of the walk and of where a value stands. Nothing here masks: it gathers turns for the session.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, TypeAlias, cast

import orjson

from underprompt.core.errors import Refusal
from underprompt.gate.history.messages import Turn
from underprompt.integrations.sdks.words import UNMASKABLE, plain_words

Shape: TypeAlias = Callable[["Walk", Any, Any], None]
# Puts a changed text in its place.
Put: TypeAlias = Callable[[Any, Any, str], None]

# A shorter number can't be a phone, a card or an ID.
_LONG_NUMBER = 10**8
_PROSE_KEYS = frozenset({"description", "title", "enum", "const", "default", "examples", "input_examples"})


class Unknown(Exception):
    """A part that can't be masked. `name` is the request's own word for it, so it may be anything."""

    def __init__(self, name: object = None) -> None:
        self.name = name
        self.path: list[str] = []

    def refusal(self) -> Refusal:
        place = "".join(reversed(self.path)).lstrip(".") or "its top level"
        if isinstance(self.name, str) and self.name in UNMASKABLE:
            fault, fix = UNMASKABLE[self.name], f'pass allow=["{self.name}"] to send it unmasked'
        elif self.name is None:
            fault, fix = "a value of the wrong type", "correct it"
        else:
            fault, fix = "an unknown key or type", "name it in `allow` to send it unmasked"
        return Refusal(
            "unknown_shape", f"Nothing was sent: the request has {fault} at {place}. Leave it out, or {fix}."
        )


class Walk:
    def __init__(self, allow: Collection[str]) -> None:
        self.allow = allow
        self.plain = plain_words()
        self.turns: list[Turn] = []
        self.places: list[tuple[Put, Any, Any]] = []
        # The body's key that is being walked.
        self.section = ""

    def take(self, role: str, text: str, put: Put, holder: Any, key: Any) -> None:
        self.turns.append((role, text))
        self.places.append((put, holder, key))

    def check(self, text: str, role: str = "system") -> None:
        """For a name, an id or a setting, which would mean nothing once masked."""
        if text not in self.plain and self.section not in self.allow:
            self.take(role, text, _refuse, None, self.section)

    def require(self, name: object) -> None:
        if not isinstance(name, str) or name not in self.allow:
            raise Unknown(name)

    def fill(self, masked: list[str]) -> None:
        for (_, before), after, (put, holder, key) in zip(self.turns, masked, self.places, strict=True):
            if after != before:
                put(holder, key, after)


def _put(holder: Any, key: Any, masked: str) -> None:
    holder[key] = masked


def _put_json(holder: Any, key: Any, masked: str) -> None:
    # A turn that is withheld comes back as a sentence.
    holder[key] = orjson.loads(masked) if masked.startswith("{") else {}


def _refuse(_: None, section: str, __: str) -> None:
    raise Refusal(
        "hidden_value",
        f"Nothing was sent: a name, id or setting in `{section}` holds a hidden value, and masking would break it. "
        f'Change it, or pass allow=["{section}"] to send those as they are.',
    )


def text(role: str, parts: Shape | None = None) -> Shape:
    """A string or, with `parts`, a list of those."""
    listed = parts and each(parts)

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        if type(value := holder[key]) is str:
            if value:
                walk.turns.append((role, value))
                walk.places.append((_put, holder, key))
        elif listed:
            listed(walk, holder, key)
        else:
            raise Unknown

    return shape


def data(role: str) -> Shape:
    """An object, masked by its keys and its strings."""

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        if type(holder[key]) is not dict:
            raise Unknown
        walk.take(role, orjson.dumps(holder[key]).decode(), _put_json, holder, key)

    return shape


def identifier(plain: re.Pattern[str]) -> Shape:
    def shape(walk: Walk, holder: Any, key: Any) -> None:
        if type(value := holder[key]) is not str:
            raise Unknown
        if not plain.fullmatch(value):
            walk.check(value)

    return shape


def as_own_name(name: str) -> str:
    """A called tool's name is the model's text too. As JSON, it stays out of `recall`."""
    return orjson.dumps([name]).decode()


def called_name(walk: Walk, holder: Any, key: Any) -> None:
    if type(name := holder[key]) is not str:
        raise Unknown
    if name not in walk.plain:
        walk.check(as_own_name(name), "assistant")


def setting(walk: Walk, holder: Any, key: Any) -> None:
    """Any JSON that must go as it is."""
    _scan(walk, holder, key, False)


def definition(walk: Walk, holder: Any, key: Any) -> None:
    """A schema, or what holds one. Its prose and its example values are masked, and its names are checked."""
    if _has_own_words(orjson.dumps(holder[key])):
        _scan(walk, holder, key, True)


@lru_cache(maxsize=256)
def _has_own_words(written: bytes) -> bool:
    """The gate's tools have none, and they are most of a short request."""
    walk = Walk(())
    _scan(walk, [orjson.loads(written)], 0, True)
    return bool(walk.turns)


def _scan(walk: Walk, holder: Any, key: Any, has_prose: bool, is_prose: bool = False) -> None:
    value = holder[key]
    if type(value) is str:
        if not is_prose:
            walk.check(value)
        elif value not in walk.plain:
            walk.take("system", value, _put, holder, key)
    elif type(value) is dict:
        for name in cast(dict[str, Any], value):
            walk.check(name)
            names_prose = has_prose and key != "properties" and name in _PROSE_KEYS
            _scan(walk, value, name, has_prose, is_prose or names_prose)
    elif type(value) is list:
        for index in range(len(cast(list[Any], value))):
            _scan(walk, value, index, has_prose, is_prose)
    elif value and (number := abs(int(value))) >= _LONG_NUMBER and not _is_type_bound(number):
        walk.check(str(number))


def _is_type_bound(number: int) -> bool:
    """2147483647 reads as a phone number."""
    return number.bit_count() == 1 or (number + 1).bit_count() == 1


def each(item: Shape) -> Shape:
    def shape(walk: Walk, holder: Any, key: Any) -> None:
        items = holder[key]
        if type(items) is not list:
            raise Unknown
        index = 0
        try:
            for index in range(len(cast(list[Any], items))):
                item(walk, items, index)
        except Unknown as fault:
            fault.path.append(f"[{index}]")
            raise

    return shape


def closed(
    fields: Mapping[str, Shape | None], *, left_out: Collection[str] = (), is_body: bool = False
) -> Shape:
    """An object with only these keys. One whose shape is None is not looked at."""

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        node = holder[key]
        if type(node) is not dict:
            raise Unknown
        node = cast(dict[str, Any], node)
        if not node.keys() <= known:
            _remove_others(walk, node, known, left_out)
        name = ""
        try:
            for name, value in node.items():
                if (field := fields.get(name)) and value is not None:
                    if is_body:
                        walk.section = name
                    field(walk, node, name)
        except Unknown as fault:
            fault.path.append(f".{name}")
            raise

    known = frozenset(fields)
    return shape


def _remove_others(
    walk: Walk, node: dict[str, Any], known: frozenset[str], left_out: Collection[str]
) -> None:
    for name in [name for name in node if name not in known and name not in walk.allow]:
        # An SDK's own dump has more keys, all empty.
        if name not in left_out and node[name] not in (None, []):
            raise Unknown(name)
        del node[name]


def unless_empty(walk: Walk, holder: Any, key: Any) -> None:
    """For a key that a provider wants back, but whose content can't be masked."""
    if holder[key]:
        walk.require(key)


def tagged(tag: str, shapes: Mapping[str, Shape], default: str = "") -> Shape:
    """An object whose `tag` says which shape it has."""

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        try:
            chosen = shapes.get(name := holder[key].get(tag) or default)
        except (AttributeError, TypeError):
            raise Unknown from None
        if chosen:
            chosen(walk, holder, key)
        else:
            walk.require(name)

    return shape


def signed(seal: str, sealed: Shape, unsealed: Shape) -> Shape:
    """A provider refuses such a block once a byte of it has changed. With no seal, it is only text."""

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        (sealed if holder[key].get(seal) else unsealed)(walk, holder, key)

    return shape


def opaque(_: Walk, holder: Any, key: Any) -> None:
    """A signature or a ciphertext."""
    if type(value := holder[key]) is not str or not _SEAL.fullmatch(value):
        raise Unknown


_SEAL = re.compile(r"[\w+/=.:-]*", re.ASCII)
