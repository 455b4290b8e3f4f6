"""Text and JSON on their way to the person, with any kind that they may not see still masked."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from underprompt.core.kinds import Kind
from underprompt.gate.reveal.clearance import SECRETS, Clearance
from underprompt.masking.shown import ShownTextMasker
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import DROP


def may_quote(field: RuledField) -> bool:
    """Whether the field can hold values of other kinds."""
    is_free = field.spec.type in STRINGS and field.kind is Kind.VALUE and not field.spec.public
    return is_free or field.spec.type is FieldType.JSON


def masked(
    clearance: Clearance, field: RuledField, values: Sequence[Any], refused: Collection[RuledField] = ()
) -> Sequence[Any]:
    """`refused` are the fields that the authorizer refuses for these rows."""
    request = clearance.request
    denied = denied_kinds(clearance, refused)
    scanner = request.services.scanner(request.sight.rulebook.policy, denied)
    # No secret is a known value: the views hold none.
    nets = [] if denied == SECRETS else request.text.nets
    masker = ShownTextMasker(denied, scanner, nets, request.principal.locale)
    if field.spec.type is not FieldType.JSON:
        return masker.texts(values)
    may_show = partial(_may_show_inside, clearance, field, denied, refused)
    return [masker.json(value, field.name, may_show) for value in values]


def denied_kinds(clearance: Clearance, refused: Collection[RuledField]) -> frozenset[Kind]:
    return clearance.denied_kinds | {field.kind for field in refused if field in clearance.quotable}


def _may_show_inside(
    clearance: Clearance,
    root: RuledField,
    denied: Collection[Kind],
    refused: Collection[RuledField],
    path: str,
    labelled: Kind | None,
) -> bool:
    access, rulebook = clearance.request.access, clearance.sight.rulebook
    listed = rulebook.fields(root.entity).get(path)
    kind = listed.kind if listed else labelled or root.kind
    if listed in refused or (not listed and labelled in denied):
        return False
    if clearance.operation == "expose" and rulebook.at(root.entity, path, kind) == DROP:
        return False
    return access.revealable_rows(root.entity, path, kind) == clearance.rows(root)
