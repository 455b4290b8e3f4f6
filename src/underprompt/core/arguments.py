"""A tool's arguments: closed, capped, and with a schema that providers' strict modes accept."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

import orjson
from pydantic import BaseModel, ValidationError

from underprompt.core.errors import Refusal
from underprompt.core.validation import Model, first_problem

MAX_ARGUMENT_BYTES = 200_000
# Deeper than a strict schema may nest.
_NULLS_DEPTH = 24
_SCHEMA_KEYS = frozenset({"type", "description", "enum", "required", "additionalProperties"})


def _without_nulls(data: Any, depth: int) -> Any:
    """A strict mode makes the model write null for what it leaves out."""
    if depth and isinstance(data, list):
        return [
            item if type(item) is str else _without_nulls(item, depth - 1) for item in cast(list[Any], data)
        ]
    if depth and isinstance(data, dict):
        members = cast(dict[Any, Any], data).items()
        return {key: _without_nulls(value, depth - 1) for key, value in members if value is not None}
    return data


def as_object(raw: str | bytes | Mapping[str, Any] | None) -> dict[str, Any]:
    """A copy of the arguments as plain JSON, whether they came parsed or not."""
    try:
        encoded = raw if isinstance(raw, str | bytes) else orjson.dumps(dict(raw or {}), default=str)
        if len(encoded) > MAX_ARGUMENT_BYTES:
            raise Refusal("too_large", f"The arguments are over {MAX_ARGUMENT_BYTES:,} bytes. Send fewer.")
        parsed = orjson.loads(encoded or "{}")
    except (TypeError, ValueError):
        parsed = None
    if not isinstance(parsed, dict):
        raise Refusal(
            "invalid_arguments", "The arguments aren't a valid JSON object. Send one, in double quotes."
        )
    return cast(dict[str, Any], parsed)


def parse_arguments(
    model: type[Model], arguments: Mapping[str, Any], code: str = "invalid_arguments"
) -> Model:
    try:
        return model.model_validate(_without_nulls(arguments, _NULLS_DEPTH))
    except ValidationError as error:
        raise Refusal(code, f"{first_problem(error)}. Correct it to match the tool's schema.") from None


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    """Flat, with no references and no limits: those are enforced here, on the server."""
    return orjson.loads(_written_schema(model))


@lru_cache(maxsize=256)
def _written_schema(model: type[BaseModel]) -> bytes:
    schema = model.model_json_schema()

    def flat(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return flat(schema["$defs"][node["$ref"].rpartition("/")[2]])
        result = {key: value for key, value in node.items() if key in _SCHEMA_KEYS}
        if "const" in node:
            result["enum"] = [node["const"]]
        if "anyOf" in node:
            options = [flat(option) for option in node["anyOf"] if option.get("type") != "null"]
            result |= options[0] if len(options) == 1 else {"anyOf": options}
        if "items" in node:
            result["items"] = flat(node["items"])
        if "properties" in node:
            result["properties"] = {name: flat(value) for name, value in node["properties"].items()}
            result.pop("description", None)
        return result

    return orjson.dumps(flat(schema))
