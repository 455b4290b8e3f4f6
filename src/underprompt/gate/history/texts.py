"""Recognising a text again, after a host has stored it, trimmed it or written its JSON another way."""

import json
from collections.abc import Callable, Iterator
from decimal import Decimal
from hashlib import sha256
from typing import Any, cast

import orjson

from underprompt.core.errors import Refusal
from underprompt.core.normalise import squeeze
from underprompt.core.results import as_parsed
from underprompt.masking.nested import MAX_DEPTH, Unscanned, as_container

_MAX_INTEGER_DIGITS = 18
_MAX_EXPONENT_DIGITS = 2


def digest(text: str | bytes) -> str:
    """Not keyed: digests are only ever stored sealed."""
    return sha256(text if isinstance(text, bytes) else text.encode(errors="replace")).hexdigest()[:32]


def _canonical(text: str) -> bytes | None:
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return orjson.dumps(orjson.loads(text), option=orjson.OPT_SORT_KEYS)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None


def content_digest(text: str) -> str:
    return digest(_canonical(text) or text.strip())


def canonical_json(data: object) -> bytes:
    """What `content_digest` would make of its JSON, with no writing and parsing in between."""
    return orjson.dumps(data, as_parsed, orjson.OPT_SORT_KEYS)


def wording_digest(text: str) -> str:
    """The same for one turn as plain text and as Markdown, since only letters and digits count."""
    canonical = _canonical(text)
    return digest(squeeze(canonical.decode() if canonical else text).lower())


def _integer(digits: str) -> int | Decimal:
    return int(digits) if len(digits) <= _MAX_INTEGER_DIGITS else Decimal(digits)


def _fraction(digits: str) -> Decimal | str:
    """Written out in full, 1e999999999 would fill the memory, so such a number stays text."""
    return (
        digits
        if len(digits.lower().partition("e")[2].lstrip("+-0")) > _MAX_EXPONENT_DIGITS
        else Decimal(digits)
    )


_DECODER = json.JSONDecoder(parse_float=_fraction, parse_int=_integer, parse_constant=str, strict=False)


def parsed(text: str) -> Any:
    """A JSON object, array or string as data, its decimals exact. None for any other text."""
    text = text.lstrip("\ufeff \t\r\n")
    if text[:1] not in ("{", "[", '"'):
        return None
    try:
        return _DECODER.decode(text)
    except ValueError:
        return None
    except RecursionError:
        raise Refusal("too_large", f"A message's JSON is nested over {MAX_DEPTH} deep. Flatten it.") from None


def written(data: object) -> str:
    return orjson.dumps(data, default=lambda number: orjson.Fragment(str(number))).decode()


def valid(text: str) -> str:
    """Without the lone surrogates that a cut emoji leaves, which no encoder takes."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def strings_in(value: object) -> Iterator[str]:
    """The texts of a JSON value, without its keys."""
    if isinstance(value, str | Unscanned):
        yield value if isinstance(value, str) else value.text
    elif isinstance(value, list | dict):
        items = cast(Any, value)
        for item in items.values() if isinstance(value, dict) else items:
            yield from strings_in(item)


def each_string(data: object, change: Callable[[str], str], depth: int = 0) -> Any:
    container = as_container(data, depth)
    if isinstance(container, list):
        return [each_string(item, change, depth + 1) for item in container]
    if container is None:
        return change(data) if isinstance(data, str) else data
    members = cast(dict[str, Any], container).items()
    return {change(key): each_string(item, change, depth + 1) for key, item in members}
