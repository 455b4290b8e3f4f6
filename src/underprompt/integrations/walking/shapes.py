"""The parts from which a request's shape is built. Each is a function of the walk and of where a value stands."""

import re
from collections.abc import Collection, Mapping
from typing import Any, cast

import orjson

from underprompt.gate.history.messages import UNKNOWN_NAME
from underprompt.integrations.walking.walk import Shape, Unknown, Walk

_PROSE_KEYS = frozenset({"description", "title", "enum", "const", "default", "examples", "input_examples"})
# Their keys are the host's names, even one called "title".
_NAMING_KEYS = ("properties", "$defs")
# A class called Price is no customer of that name.
_CLASS_NAME = re.compile(r"(?:#/\$defs/)?([A-Z][a-z]+)")
# A shorter number can't be a phone, a card or an ID.
_LONG_NUMBER = 10**8
_SEAL = re.compile(r"[\w+/=.:-]*", re.ASCII)
# Those with plain words only. The gate's own tools are such, and they are most of a short request.
_PLAIN_DEFINITIONS: set[bytes] = set()
_MAX_PLAIN = 256


def _put(holder: Any, key: Any, masked: str) -> None:
    holder[key] = masked


def _put_json(holder: Any, key: Any, masked: str) -> None:
    # A turn that is withheld comes back as a sentence.
    holder[key] = orjson.loads(masked) if masked.startswith("{") else {}


class Text:
    """A string or, with `parts`, a list of those."""

    def __init__(self, role: str, parts: Shape | None = None) -> None:
        self.role = role
        self._listed = parts and each(parts)

    def __call__(self, walk: Walk, holder: Any, key: Any) -> None:
        if type(value := holder[key]) is str:
            walk.take(self.role, value, _put, holder, key)
        elif self._listed:
            self._listed(walk, holder, key)
        else:
            raise Unknown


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
    """A called tool's name is the model's text too. As JSON, it stays out of `recall`, and a result may echo it."""
    return orjson.dumps([name]).decode()


def called_name(walk: Walk, holder: Any, key: Any) -> None:
    if type(name := holder[key]) is not str:
        raise Unknown
    if name not in walk.plain and "tools" not in walk.allow:
        places = walk.called.setdefault(name, [])
        places.append((holder, key))
        walk.take("assistant", as_own_name(name), _put_no_name, places, None)


def answered_name(walk: Walk, holder: Any, key: Any) -> None:
    """It goes as its call's does. A turn of its own would part the results from the calls that they may echo."""
    if type(name := holder[key]) is str and name in walk.called:
        walk.called[name].append((holder, key))
    else:
        called_name(walk, holder, key)


def _put_no_name(places: list[tuple[Any, Any]], _key: None, _masked: str) -> None:
    for holder, key in places:
        holder[key] = UNKNOWN_NAME


def prose(walk: Walk, holder: Any, key: Any) -> None:
    """Any JSON whose strings are the host's free text."""
    _scan(walk, holder, key, True, True)


def described(walk: Walk, holder: Any, key: Any) -> None:
    """The attributes of a framework's own object for a tool or an output."""
    node: dict[str, Any] = holder[key]
    for name in node:
        (prose if name.endswith(("description", "template")) else definition)(walk, node, name)


def setting(walk: Walk, holder: Any, key: Any) -> None:
    """Any JSON that must go as it is."""
    _scan(walk, holder, key, False)


def definition(walk: Walk, holder: Any, key: Any) -> None:
    """A schema, or what holds one. Its prose and its example values are masked, and its names are checked."""
    if (written := orjson.dumps(holder[key])) not in _PLAIN_DEFINITIONS:
        before = len(walk.turns)
        _scan(walk, holder, key, True)
        if (
            len(walk.turns) == before
            and walk.section not in walk.allow
            and len(_PLAIN_DEFINITIONS) < _MAX_PLAIN
        ):
            _PLAIN_DEFINITIONS.add(written)


def _scan(walk: Walk, holder: Any, key: Any, has_prose: bool, is_prose: bool = False) -> None:
    value = holder[key]
    if type(value) is str:
        if not has_prose:
            walk.check(value)
        elif not is_prose:
            walk.check_name(_unless_class(value) if key in ("name", "$ref") else value)
        elif value not in walk.plain:
            walk.take("system", value, _put, holder, key)
    elif type(value) is dict:
        for name in cast(dict[str, Any], value):
            walk.check_name(_unless_class(name) if key == "$defs" else name)
            names_prose = has_prose and key not in _NAMING_KEYS and name in _PROSE_KEYS
            _scan(walk, value, name, has_prose, is_prose or names_prose)
    elif type(value) is list:
        for index in range(len(cast(list[Any], value))):
            _scan(walk, value, index, has_prose, is_prose)
    elif value and (number := abs(int(value))) >= _LONG_NUMBER and not _is_type_bound(number):
        walk.check(str(number))


def _unless_class(name: str) -> str:
    return word[1].lower() if (word := _CLASS_NAME.fullmatch(name)) else name


def _is_type_bound(number: int) -> bool:
    """2147483647 reads as a phone number."""
    return number.bit_count() == 1 or (number + 1).bit_count() == 1


def each(item: Shape) -> Shape:
    def shape(walk: Walk, holder: Any, key: Any) -> None:
        items: list[Any] = holder[key]
        if type(items) is not list:
            raise Unknown
        for index in range(len(items)):
            try:
                item(walk, items, index)
            except Unknown as fault:
                fault.path.append(f"[{index}]")
                raise

    return shape


def closed(
    fields: Mapping[str, Shape | None], *, left_out: Collection[str] = (), is_body: bool = False
) -> Shape:
    """An object with only these keys. One whose shape is None is not looked at."""
    known = frozenset(fields)
    walked = {name: field for name, field in fields.items() if field}
    # A long history is mostly these, so they are spared two calls.
    roles = {name: field.role for name, field in walked.items() if isinstance(field, Text)}

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        node: dict[str, Any] = holder[key]
        if type(node) is not dict:
            raise Unknown
        if not known.issuperset(node):
            _remove_others(walk, node, known, left_out)
        for name, value in node.items():
            if name in roles and type(value) is str:
                walk.turns.append((roles[name], value))
                walk.places.append((_put, node, name))
            elif name in walked and value is not None:
                if is_body:
                    walk.section = name
                try:
                    walked[name](walk, node, name)
                except Unknown as fault:
                    fault.path.append(f".{name}")
                    raise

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
