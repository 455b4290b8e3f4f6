"""What the model must hear when a query ran, but may well not have asked what was meant."""

import re

from underprompt.core.errors import Refusal
from underprompt.core.normalise import squeeze
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.reading.binding import all_labels, is_plain
from underprompt.gate.request import Request
from underprompt.masking.places import is_public
from underprompt.policy.catalog import STRINGS
from underprompt.policy.rulebook import RuledField
from underprompt.postgres.reads import Fetched
from underprompt.query.checked import CheckedQuery, Column, Condition, Measure, Source

_MAX_LISTED = 30
_UNIT_PRICE = re.compile(r"(unit)?(price|cost)(each|perunit)?(cents)?|(precio|coste|costo)(unitario|unidad)?")
_QUANTITIES = ("quantity", "qty", "units", "cantidad", "unidades")


def hint_for(request: Request, checked: CheckedQuery, fetched: Fetched) -> str:
    """Raises a `Refusal` for a label that is only misspelled, since the rows would be wrong."""
    is_one_total = checked.is_grouped and not checked.groups
    has_matched = any(map(any, fetched.columns.values())) if is_one_total else fetched.length > 0
    hints = [
        _absent_labels(request, checked, condition.target.field, condition)
        for source in checked.root.walk()
        for condition in source.conditions
        if isinstance(condition.target, Column)
        and condition.target.field
        and condition.op in ("eq", "ne")
        and not (has_matched and _holds_for_every_row(source, condition))
    ]
    if checked.split_by and checked.having:
        hints.append(f"Each row is for one {checked.split_by}, and having tests each row by itself.")
    hints += (_per_unit(request, each) for each in checked.outputs.values() if isinstance(each, Measure))
    return " ".join(filter(None, hints))


def _per_unit(request: Request, measure: Measure) -> str:
    """Adding up prices looks like revenue, and is only when every quantity is one."""
    field = measure.column and measure.column.field
    if measure.fn != "sum" or not field or not _UNIT_PRICE.fullmatch(squeeze(field.name)):
        return ""
    fields = request.sight.fields(field.entity)
    quantity = next((name for name in fields if squeeze(name) in _QUANTITIES), None)
    if quantity is None:
        return ""
    repair = next(
        (name for name, other in fields.items() if {field.name, quantity} <= set(other.spec.uses)),
        f"a field that holds each line's amount, or group by {quantity} too and multiply",
    )
    return f"The sum of {field.name} ignores {quantity}. For revenue, total {repair}."


def _holds_for_every_row(source: Source | None, condition: Condition) -> bool:
    """Whether any row of the result proves that the condition's value exists."""
    while source and source.many != "without":
        source = source.parent
    return source is None and condition.op == "eq" and len(condition.values) == 1


def _absent_labels(request: Request, checked: CheckedQuery, field: RuledField, condition: Condition) -> str:
    """Only labels that masking leaves alone are consulted, so a guess at a hidden one is just absent."""
    if field.treatment or field.spec.type not in STRINGS:
        return ""
    texts = [text for text in condition.values if field.spec.public or is_plain(text)]
    masked = checked.labels[field].masked if field in checked.labels else {}
    source = request.sight.source(field.entity)
    try:
        held = request.reads("reader").labels_among(source, field, texts) if texts else []
        seen = {*(text for text in held if text not in masked), *masked.values()}
        absent = {squeeze(text) for text in condition.values if text not in seen}
        labels = _shown_labels(request, field) if absent else []
    except Refusal:
        # There are too many to look through, and the rows are right without a hint.
        return ""
    if not absent:
        return ""
    which = "that" if len(condition.values) == 1 else "one of those"
    fault = f"{condition.place}: no {field.entity} has {which} as its {field.name}."
    if near := [label for label in labels if squeeze(label) in absent and label not in texts]:
        raise Refusal(
            "invalid_query", f"{fault} Labels match exactly, so use: {to_json(near[:_MAX_LISTED])}."
        )
    if any(map(TOKEN.search, condition.values)):
        return f"{fault} Use search to find where a pseudonym occurs."
    if not labels or len(labels) > _MAX_LISTED:
        return f"{fault} Try contains, or group by it."
    return f"{fault} Its values include: {to_json(labels)}."


def _shown_labels(request: Request, field: RuledField) -> list[str]:
    raw = sorted(all_labels(request, field))
    scanned = [label for label in raw if not is_public(field.spec, label)]
    seen = dict(zip(scanned, request.text.preview(scanned), strict=True))
    return [label for label in raw if seen.get(label, label) == label]
