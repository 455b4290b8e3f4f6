"""The model's answer plan: closed and capped. A plan that parses may still name a token that is refused."""

from collections.abc import Mapping
from copy import deepcopy
from itertools import groupby
from typing import Annotated, Any, Literal, Self, TypeAlias, cast

from pydantic import Field, StringConstraints, ValidationError, model_validator

from underprompt.answer.defuse import holds_token
from underprompt.core.errors import Refusal
from underprompt.core.validation import Closed

MAX_PLAN_SIZE = 200_000
MAX_PARTS = 200
MAX_TEXT = 20_000
MAX_REFS = 200
MAX_FIELDS = 100
MAX_TABLES = 10

_Name: TypeAlias = Annotated[str, StringConstraints(strict=True, min_length=1, max_length=256)]
_Fields: TypeAlias = Annotated[tuple[_Name, ...], Field(max_length=MAX_FIELDS)]
_KEYS = frozenset({"text", "refs", "fields", "result", "sort", "dir"})


class _Part(Closed):
    @model_validator(mode="before")
    @classmethod
    def _without_unused_keys(cls, data: Any) -> Any:
        """A provider's strict mode makes the model write every key of every part type."""
        if not isinstance(data, Mapping):
            return data
        return {
            key: tuple(cast(list[Any], value)) if isinstance(value, list) else value
            for key, value in cast(Mapping[Any, Any], data).items()
            if key not in _KEYS or not (value is None or (key != "text" and value in ("", [], ())))
            if not (key == "text" and value == "" and cls is not TextPart)
        }


class TextPart(_Part):
    type: Literal["text"] = "text"
    text: str = Field(strict=True, max_length=MAX_TEXT, repr=False)


class _RefsPart(_Part):
    refs: tuple[_Name, ...] = Field(max_length=MAX_REFS, repr=False)
    fields: _Fields = ()


class ValuePart(_RefsPart):
    type: Literal["value"] = "value"


class CardPart(_RefsPart):
    type: Literal["card"] = "card"


class ChoicePart(_RefsPart):
    type: Literal["choice"] = "choice"


class TablePart(_Part):
    type: Literal["table"] = "table"
    result: _Name = Field(repr=False)
    fields: _Fields = ()
    sort: _Name | None = None
    dir: Literal["asc", "desc"] = "asc"


Part: TypeAlias = TextPart | ValuePart | CardPart | TablePart | ChoicePart


def _nullable(schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}], "description": description}


def _strings(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


# Strict modes take no size limits, so the caps are checked here on the server.
PLAN_SCHEMA: dict[str, Any] = _closed(
    {
        "parts": {
            "type": "array",
            "description": "The answer, in order. In each part, leave the keys it doesn't use null or empty.",
            "items": _closed(
                {
                    "type": {
                        "type": "string",
                        "enum": ["text", "value", "card", "table", "choice"],
                        "description": "text: your words. value: real values inside a sentence. card: a "
                        "record's details. table: a query's rows. choice: the person picks one record.",
                    },
                    "text": _nullable(
                        {"type": "string"}, "For text. Emphasis and lists work. No tokens, links or HTML."
                    ),
                    "refs": _strings("For value, card and choice: tokens, copied exactly from results."),
                    "fields": _strings("The fields to show. Empty for a pseudonym, or for every field."),
                    "result": _nullable({"type": "string"}, "For table: a query's result token."),
                    "sort": _nullable({"type": "string"}, "For table: a column to sort by, hidden or not."),
                    "dir": _nullable({"type": "string", "enum": ["asc", "desc"]}, "For table, with sort."),
                }
            ),
        }
    }
)


class Plan(Closed):
    """An answer for the person. Text is yours; the server puts real values in place of the other parts."""

    parts: tuple[Annotated[Part, Field(discriminator="type")], ...] = Field(max_length=MAX_PARTS)

    @model_validator(mode="after")
    def _check_as_a_whole(self) -> Self:
        parts = self.parts
        if not parts:
            raise ValueError("parts is empty; add at least one part")
        if sum(len(part.text) for part in parts if isinstance(part, TextPart)) > MAX_TEXT:
            raise ValueError(f"the text is over {MAX_TEXT} characters in all; shorten it")
        if sum(len(part.refs) for part in parts if isinstance(part, _RefsPart)) > MAX_REFS:
            raise ValueError(f"there are over {MAX_REFS} refs in all; show a table instead")
        if sum(isinstance(part, TablePart) for part in parts) > MAX_TABLES:
            raise ValueError(f"there are over {MAX_TABLES} tables; show fewer")
        for _, run in groupby(parts, type):
            if holds_token("".join(part.text for part in run if isinstance(part, TextPart))):
                raise ValueError("a text part holds a token; move it to the refs of a value part")
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any, /) -> dict[str, Any]:
        """Frameworks that take `Plan` as an output type send the flat schema too."""
        return {"title": "Plan", "description": cls.__doc__, **deepcopy(PLAN_SCHEMA)}


_SHAPE = 'send one JSON object like {"parts": [{"type": "text", "text": "..."}]}'
_PART_TYPES = "type must be text, value, card, table or choice"
_KEYS_BY_PART = (
    "has a key that doesn't belong; a plan takes parts, a text part takes text, "
    "a value, card or choice takes refs and fields, and a table takes result, fields, sort and dir"
)
# Pydantic's own words for these quote the input or speak of Python's types.
_REPAIRS = {
    "json_invalid": f"not valid JSON; {_SHAPE}",
    "model_type": _SHAPE,
    "union_tag_invalid": _PART_TYPES,
    "union_tag_not_found": _PART_TYPES,
    "extra_forbidden": _KEYS_BY_PART,
    "invalid_key": _KEYS_BY_PART,
    "missing": "is missing or empty; add it",
    "tuple_type": "must be a list",
    "too_long": "has over {max_length} items; send fewer",
}


def _repair(error: ValidationError) -> str:
    problem = error.errors(include_input=False, include_url=False)[0]
    steps = problem["loc"][:-1] if problem["type"] in ("extra_forbidden", "invalid_key") else problem["loc"]
    # The third step is the part's type, which is no key of the plan.
    place = ".".join(map(str, (*steps[:2], *steps[3:])))
    repair = _REPAIRS.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    repair = repair.replace("{max_length}", str(problem.get("ctx", {}).get("max_length")))
    return f"{place}: {repair}" if place else repair


def parse_plan(raw: str | bytes | Mapping[str, Any] | Plan) -> Plan:
    """Raises `invalid_plan` with one line that says how to repair the plan and repeats none of it."""
    try:
        if not isinstance(raw, str | bytes):
            return Plan.model_validate(raw)
        if len(raw) <= MAX_PLAN_SIZE:
            return Plan.model_validate_json(raw)
        repair = f"it is over {MAX_PLAN_SIZE} characters; shorten it"
    except ValidationError as error:
        repair = _repair(error)
    raise Refusal("invalid_plan", f"Invalid plan: {repair}.")
