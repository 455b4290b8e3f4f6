"""A hit as the model gets it. It is read and masked as any query's row is."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold
from underprompt.core.tokens import TOKEN
from underprompt.gate.querying import run_query
from underprompt.gate.search.text import MAX_BODY, layout_of, strings_in
from underprompt.gate.tool import Call
from underprompt.policy.catalog import REF, FieldType
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.postgres.search.words import words_of
from underprompt.query.shape import Query, Where
from underprompt.query.sight import Sight

_MAX_FIELDS = 8
_MAX_RELATIONS = 3
_MAX_SEARCHED = 80
_SNIPPET_WORDS = 30
_WORDS_BEFORE = 8
_MAX_SNIPPET = 400
# Words that start alike are taken for forms of one word.
_STEM_LETTERS = 5
_LONG = (FieldType.TEXT, FieldType.JSON)
# A placeholder may have a space in it, and is never cut.
_PIECE = re.compile(r"(?:\[[^\[\]]{1,40}\]|\S)+")


def read_hits(
    call: Call, entity: str, keys: Sequence[Key], words: Collection[str]
) -> dict[Key, dict[str, Any]]:
    request, sight = call.request, call.request.sight
    refs = request.vault.refs(entity, keys)
    shown = _telling_fields(sight, entity)
    searched = [field.name for field in layout_of(sight.rulebook, entity).searched[:_MAX_SEARCHED]]
    query = Query(
        entity=entity,
        select=tuple(dict.fromkeys((REF, *shown, *searched))),
        where=(Where(field=REF, op="in", values=tuple(refs)),),
        limit=len(refs),
    )
    rows = {row[REF]: row for row in run_query(request, call.event, query)["rows"]}
    stems = {word[:_STEM_LETTERS] for word in words}
    return {
        key: {
            "entity": entity,
            REF: ref,
            "snippet": snippet([text for name in searched for text in strings_in(row[name])], stems),
            "fields": {name: row[name] for name in shown if row[name] is not None},
        }
        for key, ref in zip(keys, refs, strict=True)
        if (row := rows.get(ref))
    }


def _telling_fields(sight: Sight, entity: str) -> list[str]:
    """What the record is called, what tells it from a namesake, and what it belongs to."""
    owner, paths, fields = sight.catalog.entities[entity], sight.default_paths(entity), sight.fields(entity)
    short = [
        name
        for name in paths
        if (field := fields.get(name))
        and (
            field.kind in (Kind.NAME, Kind.EMAIL)
            if field.treatment == PSEUDONYMIZE
            else not field.treatment and field.spec.type not in _LONG
        )
    ]
    titles = [field.name for field in sight.title_fields(entity) if field.name in paths]
    tenant = (owner.tenant_column,)
    parents = [name for name in paths if name not in fields and owner.relations[name].columns != tenant]
    return [*dict.fromkeys((*titles, *short))][:_MAX_FIELDS] + parents[:_MAX_RELATIONS]


def snippet(masked: Sequence[str], stems: Collection[str]) -> str:
    """From the text that holds most of the words, or else the longest: the part around the first of them."""
    best: tuple[int, list[str], str] = 0, [], ""
    for text in (each[: 2 * MAX_BODY] for each in masked):
        pieces: list[str] = _PIECE.findall(text) if "[" in text else text.split()
        found = _stems_in(text, stems)
        if (weight := sum(map(len, found)), len(pieces)) > (best[0], len(best[1])):
            best = weight, pieces, max(found, key=len, default="")
    _, pieces, stem = best
    start = 0
    if stem and len(pieces) > _SNIPPET_WORDS:
        place = next((at for at, piece in enumerate(pieces) if _stems_in(piece, [stem])), 0)
        start = max(min(place - _WORDS_BEFORE, len(pieces) - _SNIPPET_WORDS), 0)
    kept = [
        piece if len(piece) <= _MAX_SNIPPET else _head(piece)
        for piece in pieces[start : start + _SNIPPET_WORDS]
    ]
    return " ".join(["…"] * (start > 0) + kept + ["…"] * (start + _SNIPPET_WORDS < len(pieces)))


def _stems_in(text: str, stems: Collection[str]) -> list[str]:
    """In the order of the text. Most texts hold none, and aren't split into words."""
    folded = fold(text)
    if not any(stem in folded for stem in stems):
        return []
    heads = dict.fromkeys(word[:_STEM_LETTERS] for word in words_of(TOKEN.sub(" ", folded)))
    return [head for head in heads if head in stems]


def _head(piece: str) -> str:
    """The start of a run with no spaces. Half a token would be of no use, so it stops before any."""
    return TOKEN.split(piece, maxsplit=1)[0][:_MAX_SNIPPET] + "…"
