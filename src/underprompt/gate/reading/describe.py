"""The `describe` tool: the schema as this person's model sees it."""

from functools import partial
from typing import Any

from pydantic import Field

from underprompt.core.arguments import parse_arguments, schema_of
from underprompt.core.kinds import Kind
from underprompt.core.validation import Closed
from underprompt.gate.tool import Call, Tool
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import Strategy
from underprompt.query.shape import Name
from underprompt.query.sight import Sight

# Past this, the whole schema would crowd the model's context.
MAX_DETAILED = 40

_SEEN_AS = {
    Strategy.MASK_PARTIAL: "partial",
    Strategy.PSEUDONYMIZE: "pseudonym",
    Strategy.REDACT: "hidden",
    Strategy.DROP: "hidden",
}


class Describe(Closed):
    entity: Name | None = Field(default=None, description="Leave out for all of them.")


def seen_as(field: RuledField) -> str | None:
    return field.treatment and _SEEN_AS[field.treatment.strategy]


def _field(field: RuledField) -> dict[str, Any]:
    spec = field.spec
    facts = {
        "type": spec.type.value,
        "kind": None if field.kind is Kind.VALUE else field.kind.value,
        "seen_as": seen_as(field),
        "unit": spec.money and spec.money.scale and "whole currency units, whatever its name says",
        "currency": spec.money and spec.money.currency,
        "currency_field": spec.money and spec.money.currency_field,
        "description": spec.description,
    }
    return {name: fact for name, fact in facts.items() if fact}


def _entity(sight: Sight, name: str, *, in_full: bool) -> dict[str, Any]:
    facts: dict[str, Any] = {"description": sight.catalog.entities[name].description}
    if in_full:
        fields = sight.fields(name).values()
        facts["fields"] = {
            f.name: _field(f) for f in fields if not f.is_ref_only and f.kind is not Kind.SECRET
        }
        facts["to_one"] = {relation: each.to for relation, each in sight.relations(name).items()}
        facts["to_many"] = {relation: each.entity for relation, each in sight.to_many(name).items()}
    return {key: fact for key, fact in facts.items() if fact}


def _describe(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    sight, entity = call.request.sight, parse_arguments(Describe, arguments).entity
    names = [entity] if entity else sight.entities()
    if entity or not names:
        sight.require(entity or "")
    described = {
        "entities": {name: _entity(sight, name, in_full=len(names) <= MAX_DETAILED) for name in names}
    }
    return described | ({"hint": "Describe one entity for its fields."} if len(names) > MAX_DETAILED else {})


DESCRIBE = Tool(
    "describe",
    "Lists the entities that you can query, with their fields and relations, and how each field is masked.",
    partial(schema_of, Describe),
    _describe,
)
