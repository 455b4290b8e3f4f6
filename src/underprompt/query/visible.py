"""The guard's one rule: no filter, order, group or total may depend on a value that the model can't see."""

from collections.abc import Iterable

from underprompt.core.errors import Refusal
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.query.checked import CheckedQuery, Column

_INSTEAD = {
    "grouped": " To total by record, group by its relation or ref, and select its fields.",
    "sorted": " A table in your answer can sort by it for the person.",
}
_BY_PSEUDONYM = " It can be matched only with eq or in, against pseudonyms from this conversation."


def invalid(message: str) -> Refusal:
    return Refusal("invalid_query", message)


def hidden(field: RuledField, verb: str) -> Refusal:
    is_matchable = field.treatment == PSEUDONYMIZE and verb == "filtered"
    return Refusal(
        "hidden_field",
        f"{field.entity}.{field.name} is hidden from the assistant, so it can't be {verb}."
        + (_BY_PSEUDONYM if is_matchable else _INSTEAD.get(verb, "")),
    )


def require_visible(
    checked: CheckedQuery, column: Column, verb: str, constants: Iterable[str] | None = None
) -> None:
    """Every use but selecting passes here. A label is noted, to be compared as the model would see it."""
    field = column.field
    if field is None:
        return
    if field.treatment:
        raise hidden(field, verb)
    name = f"{field.entity}.{field.name}"
    if field.spec.type is FieldType.JSON:
        raise Refusal(
            "hidden_field",
            f"{name} is JSON, so it can't be {verb}. Select it, or use a path that describe lists.",
        )
    if field.spec.public or field.spec.type not in STRINGS:
        return
    if field.spec.type is FieldType.TEXT and field.spec.kind is None:
        raise Refusal("hidden_field", f"{name} is free text, so it can't be {verb}. Use search.")
    known = checked.compared_labels.get(field, set[str]())
    checked.compared_labels[field] = None if known is None or constants is None else known | set(constants)
