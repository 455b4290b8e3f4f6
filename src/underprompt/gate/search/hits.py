"""A hit as the model gets it. It is read and masked as any query's row is."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.tokens import TOKEN
from underprompt.core.words import Words
from underprompt.gate.history.texts import strings_in
from underprompt.gate.reading.querying import run_query
from underprompt.gate.search.text import MAX_BODY, layout_of
from underprompt.gate.tool import Call
from underprompt.policy.catalog import REF, FieldType
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.query.shape import Query, Where
from underprompt.query.sight import Sight

MAX_HITS = 50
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
        limit=MAX_HITS,  # One statement serves any count of hits, and so is prepared.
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
    texts = [text[: 2 * MAX_BODY] for text in masked]
    split: list[list[str]] = [_PIECE.findall(text) if "[" in text else text.split() for text in texts]
    pieces, stem = max(split, key=len, default=list[str]()), ""
    # Most records have one short note, which is shown whole unless a label holds a word.
    others = [text for text, each in zip(texts, split, strict=True) if each is not pieces]
    if len(pieces) > _SNIPPET_WORDS or any(_stems_in(text, stems) for text in others):
        found = [(_stems_in(text, stems), each) for text, each in zip(texts, split, strict=True)]
        held, pieces = max(found, key=lambda each: (sum(map(len, each[0])), len(each[1])))
        stem = max(held, key=len, default="")
    start = 0
    if stem and len(pieces) > _SNIPPET_WORDS:
        place = next((at for at, piece in enumerate(pieces) if _stems_in(piece, [stem])), 0)
        start = max(min(place - _WORDS_BEFORE, len(pieces) - _SNIPPET_WORDS), 0)
    kept = pieces[start : start + _SNIPPET_WORDS]
    if max(map(len, kept), default=0) > _MAX_SNIPPET:
        kept = [piece if len(piece) <= _MAX_SNIPPET else _head(piece) for piece in kept]
    return " ".join(["…"] * (start > 0) + kept + ["…"] * (start + _SNIPPET_WORDS < len(pieces)))


def _stems_in(text: str, stems: Collection[str]) -> list[str]:
    """In the order of the text."""
    words = Words(TOKEN.sub(" ", text) if "_" in text else text)
    if not any(map(words.letters.__contains__, stems)):
        return []
    return [head for head in dict.fromkeys(word[:_STEM_LETTERS] for word in words.words) if head in stems]


def _head(piece: str) -> str:
    """The start of a run with no spaces. Half a token would be of no use, so it stops before any."""
    return TOKEN.split(piece, maxsplit=1)[0][:_MAX_SNIPPET] + "…"
