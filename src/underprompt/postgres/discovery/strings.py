"""Judges a string whose name gives no kind: personal after all, a label, or free text."""

import re

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import (
    Evidence,
    are_capitalised,
    are_coordinates,
    are_dates,
    are_lifetimes_ago,
    are_prose,
    are_signed_links,
    is_ordinary,
    shaped_like_names,
)
from underprompt.postgres.discovery.names import has_another_date, names_someone, what_it_names
from underprompt.postgres.discovery.verdict import Verdict, unsure

_DESCRIPTIVE = (words.LABELS, words.GOODS, words.THINGS, words.HEADINGS, words.TENANTS, words.ABOUT)
_MOST_STATES = 8
_STATE = re.compile("[a-z_-]+")


def _are_states(values: list[str]) -> bool:
    """A few plain words, over and over: a `sender` that is `system`, a `payer` that is `Self Pay`."""
    distinct = set(values)
    is_plain = all(is_ordinary(value) or _STATE.fullmatch(value) for value in distinct)
    return is_plain and 0 < len(distinct) <= min(_MOST_STATES, len(values) / 3)


def judge_string(name: str, values: list[str], evidence: Evidence, *, of_person: bool = False) -> Verdict:
    """`name` is the column's, or its table's for a bare `name`."""
    if are_signed_links(values):
        return unsure("links that open with no login")
    if are_dates(values) and are_lifetimes_ago(values) and not has_another_date(name):
        return Verdict(Field(kind=Kind.BIRTH_DATE))
    is_prose = words.PROSE.heads(name) or are_prose(values)
    # Cities, brands and films are named after people and streets.
    subject = what_it_names(name)
    has_namesakes = any(
        s.heads(subject) for s in (words.PLACES, words.BUSINESSES, words.GOODS, words.PERFORMERS)
    )
    has_namesakes = has_namesakes or (words.TRAITS.ends(subject) and len(set(values)) <= len(values) / 3)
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
    # Of a person, even dictionary words may be a street or an illness.
    is_doubtful = are_capitalised(values) if of_person else shaped_like_names(values)
    if not (is_prose or is_label) and len(set(values)) > len(values) / 4 and is_doubtful:
        return unsure("its values are shaped like names")
    if is_prose:
        return Verdict(Field(type=FieldType.TEXT))
    return Verdict(Field(type=FieldType.LABEL, place=words.PLACES.heads(subject)))
