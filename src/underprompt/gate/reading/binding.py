"""What a checked query still needs from the vault and the data before it can be compiled."""

from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.kinds import Kind
from underprompt.core.normalise import speller
from underprompt.core.tokens import TOKEN, prefix_of
from underprompt.gate.request import Request
from underprompt.gate.reveal.pseudonyms import values_of
from underprompt.masking.places import is_public
from underprompt.masking.replace import STARS
from underprompt.policy.rulebook import RuledField
from underprompt.query.checked import CheckedQuery, Column, Condition, Labels
from underprompt.vault.vault import Entry

MAX_DISTINCT_LABELS = 20_000
_ANY_PSEUDONYM = "\ufffc"
# People write these whole, and databases keep them in several columns.
_IN_PARTS = (Kind.NAME, Kind.ADDRESS)


def bind(request: Request, checked: CheckedQuery, held: dict[str, list[Entry]] | None = None) -> None:
    """`held` has the entries of all its tokens, if they have been looked up."""
    if conditions := checked.token_conditions():
        tokens = {token for condition in conditions for token in condition.values}
        entries = held or request.presume(tokens)
        if len(entries) < len(tokens):
            raise unknown_token()
        for condition in conditions:
            _swap_tokens(request, condition, {token: entries[token] for token in condition.values})
    for field, constants in checked.compared_labels.items():
        if labels := _masked_labels(request, field, constants):
            checked.labels[field] = labels


def _swap_tokens(request: Request, condition: Condition, entries: dict[str, list[Entry]]) -> None:
    assert isinstance(condition.target, Column)
    source, field = condition.target.source, condition.target.field
    firsts = [found[0] for found in entries.values()]
    if field is None:
        if any(entry.sort != "ref" or entry.entity != source.entity for entry in firsts):
            raise Refusal(
                "invalid_query",
                f"A {source.entity} is matched against its refs only. To get them from a pseudonym, use search.",
            )
        condition.values = [entry.key for entry in firsts]
    else:
        if any(entry.sort != "pseudonym" for entry in firsts) or {*map(prefix_of, entries)} != {field.kind}:
            name = f"{field.entity}.{field.name}"
            raise Refusal(
                "hidden_field", f"{name} is hidden, and is matched against {field.kind} pseudonyms only."
            )
        condition.values = _spellings(request, field, entries, condition.place)
    condition.has_tokens = False


def _spellings(request: Request, field: RuledField, entries: dict[str, list[Entry]], place: str) -> list[str]:
    values = values_of(request, entries)
    found = request.reads("reader").spellings(
        request.sight.source(field.entity), field, list(values.values())
    )
    spell = speller(field.kind)
    spelled = set(map(spell, found))
    for token, value in values.items() if field.kind in _IN_PARTS else ():
        is_from_text = all(entry.held is not None for entry in entries[token])
        if is_from_text and spell(value) not in spelled:
            raise Refusal(
                "invalid_query",
                f"{place}: no {field.entity} has that as its whole {field.name}. It may be more or less than one "
                "field holds, as a full name is. Use search with the pseudonym, and filter by the refs that it finds.",
            )
    return found


def is_plain(text: str) -> bool:
    """Masking leaves a mark, so a constant without one can only equal a label that spells it."""
    return not ("[" in text or STARS in text or TOKEN.search(text))


def all_labels(request: Request, field: RuledField) -> list[str]:
    raw = request.reads("reader").labels(request.sight.source(field.entity), field, MAX_DISTINCT_LABELS + 1)
    if len(raw) > MAX_DISTINCT_LABELS:
        raise Refusal(
            "too_large",
            f"{field.entity}.{field.name} has over {MAX_DISTINCT_LABELS:,} different values. "
            "Match it with eq or in, and sort or group by another field.",
        )
    return raw


def _masked_labels(request: Request, field: RuledField, constants: set[str] | None) -> Labels | None:
    """Masks the labels that a comparison can meet, so that it runs on what the model would see."""
    is_known = constants is not None and all(map(is_plain, constants))
    raw = sorted(constants or ()) if is_known else all_labels(request, field)
    raw = [label for label in raw if not is_public(field.spec, label)]
    masked = {
        label: seen for label, seen in zip(raw, request.text.preview(raw), strict=True) if label != seen
    }
    comparable = dict(zip(masked, request.text.preview(list(masked), pseudonym=_ANY_PSEUDONYM), strict=True))
    return Labels(masked, comparable) if masked else None
