"""Judges a string whose name gives no kind: personal after all, a label, or free text."""

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import Evidence, are_coordinates, are_prose, shaped_like_names
from underprompt.postgres.discovery.names import names_someone
from underprompt.postgres.discovery.verdict import Verdict, unsure

_DESCRIPTIVE = (words.LABELS, words.GOODS, words.THINGS, words.HEADINGS, words.TENANTS, words.ABOUT)
_MOST_STATES = 8


def _are_states(values: list[str]) -> bool:
    """A few lower-case words, over and over: a `sender` that is `system` or `user`."""
    distinct = set(values)
    is_plain = all(value.islower() and " " not in value for value in distinct)
    return is_plain and 0 < len(distinct) <= min(_MOST_STATES, len(values) / 3)


def judge_string(name: str, values: list[str], evidence: Evidence) -> Verdict:
    """`name` is the column's, or its table's for a bare `name`."""
    is_prose = words.PROSE.heads(name) or are_prose(values)
    # Cities, brands and films are named after people and streets.
    has_namesakes = any(
        s.heads(name) for s in (words.PLACES, words.BUSINESSES, words.GOODS, words.PERFORMERS)
    )
    is_label = has_namesakes or any(sort.heads(name) for sort in _DESCRIPTIVE)
    kind = evidence.kind_of_values(values, 0.3)
    if kind and (is_prose or (is_label and kind is Kind.NAME)):
        kind = evidence.kind_of_values(values, 0.7)
    if has_namesakes and kind in (Kind.NAME, Kind.ADDRESS):
        kind = None
    if not kind and names_someone(name) and not _are_states(values):
        kind = Kind.NAME
    if kind:
        return Verdict(Field(kind=kind))
    if are_coordinates(values):
        return unsure("coordinates")
    if not (is_prose or is_label) and len(set(values)) > len(values) / 4 and shaped_like_names(values):
        return unsure("its values are shaped like names")
    return Verdict(Field(type=FieldType.TEXT if is_prose else FieldType.LABEL))
