"""The parts from which a request's shape is built. Each is a function of the walk and of where a value stands."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import orjson

from underprompt.gate.history.messages import UNKNOWN_NAME
from underprompt.integrations.walking.walk import Shape, Unknown, Walk, put_text

_SEAL = re.compile(r"[\w+/=.:-]*", re.ASCII)


def as_arguments(masked: str) -> Any:
    """A turn that is withheld comes back as a sentence."""
    return orjson.loads(masked) if masked.startswith("{") else {}


def _put_json(holder: Any, key: Any, masked: str) -> None:
    holder[key] = as_arguments(masked)


class Text:
    """A string or, with `parts`, a list of those."""

    def __init__(self, role: str, parts: Shape | None = None) -> None:
        self.role = role
        self._listed = parts and each(parts)

    def __call__(self, walk: Walk, holder: Any, key: Any) -> None:
        if type(value := holder[key]) is str:
            walk.take(self.role, value, put_text, holder, key)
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


class Tagged:
    """An object whose `tag` says which shape it has."""

    def __init__(self, tag: str, shapes: Mapping[str, Shape], default: str = "") -> None:
        self.tag, self.default = tag, default
        self.shapes = shapes

    def __call__(self, walk: Walk, holder: Any, key: Any) -> None:
        try:
            chosen = self.shapes.get(name := holder[key].get(self.tag) or self.default)
        except (AttributeError, TypeError):
            raise Unknown from None
        if chosen:
            chosen(walk, holder, key)
        else:
            walk.require(name)


def each(item: Shape) -> Shape:
    # A long history is mostly tagged objects, so one whose tag is known goes straight to its shape.
    tagged = item if isinstance(item, Tagged) else Tagged("", {})
    tag, shapes, default = tagged.tag, tagged.shapes, tagged.default

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        items: list[Any] = holder[key]
        if type(items) is not list:
            raise Unknown
        for index, node in enumerate(items):
            try:
                chosen = shapes[node.get(tag, default)]
            except (LookupError, AttributeError, TypeError):
                chosen = item
            try:
                chosen(walk, items, index)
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
                walk.places.append((put_text, node, name))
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


def signed(seal: str, sealed: Shape, unsealed: Shape) -> Shape:
    """A provider refuses such a block once a byte of it has changed. With no seal, it is only text."""

    def shape(walk: Walk, holder: Any, key: Any) -> None:
        (sealed if holder[key].get(seal) else unsealed)(walk, holder, key)

    return shape


def opaque(_: Walk, holder: Any, key: Any) -> None:
    """A signature or a ciphertext."""
    if type(value := holder[key]) is not str or not _SEAL.fullmatch(value):
        raise Unknown
