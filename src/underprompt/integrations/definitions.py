"""The prose in a host's tools and output schemas, which may quote a record as an example."""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar, cast

T = TypeVar("T")

PROSE_KEYS = frozenset({"description", "title", "enum", "const", "default", "examples", "input_examples"})


def described(value: Any, mask: Callable[[str, str], str], key: str = "", is_prose: bool = False) -> Any:
    """A copy of a schema with its prose and example values masked. Names stay, or no call would match."""
    if isinstance(value, str):
        return mask("system", value) if is_prose and value else value
    if isinstance(value, dict):
        return {
            name: described(each, mask, name, is_prose or (key != "properties" and name in PROSE_KEYS))
            for name, each in cast(dict[str, Any], value).items()
        }
    if isinstance(value, list):
        return [described(each, mask, "", is_prose) for each in cast(list[Any], value)]
    return value


def with_described(holder: T, mask: Callable[[str, str], str], *names: str) -> T:
    """Each of these attributes is a description or a schema. The host's own object is never changed."""
    result = holder
    for name in names:
        given = getattr(holder, name, None)
        if (masked := described(given, mask, is_prose=isinstance(given, str))) != given:
            result = copy(result)
            setattr(result, name, masked)
    return result
