"""What search may know of a record: its text as the model would see it, less every stand-in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from underprompt.access.roles import EVERY_ROW
from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.tokens import TOKEN
from underprompt.detect.scanner import MAX_TEXT_LENGTH
from underprompt.gate.history.texts import strings_in
from underprompt.gate.request import Request
from underprompt.gate.reveal.pseudonyms import by_keys
from underprompt.masking.batch import Batch
from underprompt.masking.hits import Hit, merged
from underprompt.masking.nested import NestedMasker
from underprompt.masking.nets.passage import Net, Passage
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.nets.worded_dates import known_dates
from underprompt.masking.places import is_public
from underprompt.masking.replace import spliced
from underprompt.masking.text import TextMasker
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.rulebook import Rulebook, RuledField
from underprompt.policy.treatment import Treatment
from underprompt.postgres.search.records import Document
from underprompt.postgres.search.words import words_of
from underprompt.query.checked import Column, Source
from underprompt.vault.vault import Origin

MAX_BODY = 50_000
# Stands where a value was taken out. It is part of no word.
_GAP = "_"
_MAX_PROSE = 1_000
_DIGIT = re.compile(r"\d")


class Layout(NamedTuple):
    searched: tuple[RuledField, ...]
    # Read only to take them out of the record's other fields, as `read` would.
    hidden: tuple[RuledField, ...]


@lru_cache(maxsize=4096)
def layout_of(rulebook: Rulebook, entity: str) -> Layout:
    """One index serves every role, so it has no field that is computed from another entity."""
    catalog, owner = rulebook.catalog, rulebook.catalog.entities[entity]
    fields = [
        field
        for field in rulebook.fields(entity).values()
        if not (field.is_ref_only or field.is_dropped or field.spec.is_cut)
        and (field.spec.public or not owner.json_root(field.name))
        and all((catalog.used_field(entity, use) or (entity,))[0] == entity for use in field.spec.uses)
    ]
    return Layout(
        tuple(f for f in fields if not f.treatment and f.spec.type in (*STRINGS, FieldType.JSON)),
        tuple(f for f in fields if f.treatment),
    )


class _Unissued(Batch):
    """Notes what a JSON value hides, and issues nothing for it."""

    def will_hide(self, value: str | None, kind: Kind, treatment: Treatment, origin: Origin | None) -> object:
        self.text.seen.add(filter(None, [value]), kind, treatment)
        return None


class _Record(NamedTuple):
    texts: list[tuple[RuledField, str]]
    hidden: SeenValues

    @property
    def scanned(self) -> list[str]:
        return [text for field, text in self.texts if not is_public(field.spec, text)]


def _known_net(request: Request) -> Net:
    return request.services.known.net(request.state, request.sight.rulebook)


def _rows(
    request: Request, entity: str, keys: Sequence[Key], fields: Sequence[RuledField]
) -> dict[Key, Sequence[Any]]:
    root = Source(entity, (EVERY_ROW,), False)
    columns = [Column(root), *(Column(root, f, as_text=f.spec.type is not FieldType.JSON) for f in fields)]
    # A replica may not have the write yet that put a record in the queue.
    fetched = request.reads("reader").fetch(by_keys(root, keys), columns, primary=True)
    return {key: values for key, *values in zip(*(fetched.columns[each] for each in columns), strict=True)}


def holding_known_values(request: Request, entity: str, bodies: Mapping[Key, str]) -> set[Key]:
    """The records whose indexed text may hold a known value, or the rest of one that was taken out in part."""
    # A body that nothing was taken out of holds whatever its record does.
    gapped = {key: body for key, body in bodies.items() if _GAP in body or len(body) >= MAX_BODY}
    searched = layout_of(request.sight.rulebook, entity).searched
    rows = _rows(request, entity, list(gapped), searched) if gapped else {}
    texts = [(key, body) for key, body in bodies.items() if key not in gapped]
    texts += (
        (key, text) for key, row in rows.items() for text in strings_in(row) if len(text) <= MAX_TEXT_LENGTH
    )
    return {
        key
        for key, value in _known_values(request, texts)
        if key not in gapped or _is_left(value, gapped[key])
    }


def _known_values(request: Request, texts: Sequence[tuple[Key, str]]) -> Iterator[tuple[Key, str]]:
    net, passage = _known_net(request), Passage([text for _, text in texts])
    net.catch(passage, found := set(known_dates(passage, [net])))
    for (key, text), hits in zip(texts, passage.parted(found), strict=True):
        yield from ((key, text[hit.start : hit.end]) for hit in hits)


def _is_left(value: str, body: str) -> bool:
    """Whether the body may hold the value, or a part of it beside a gap. One that was cut short ends in a gap."""
    if " ".join(value.split()) in body:
        return True
    parted = [words_of(piece) for piece in body.split(_GAP)]
    before = [words[-1] for words in (parted if len(body) >= MAX_BODY else parted[:-1]) if words]
    after = [words[0] for words in parted[1:] if words]
    words = words_of(value)
    if not {*before, *after}.isdisjoint(words):
        return True
    # A gap may also start or end inside a word. Many a name starts as "to" does, so one that short doesn't count.
    starts, ends = (tuple(edge for edge in edges if len(edge) > 2) for edges in (before, after))
    return any(word.startswith(starts) or word.endswith(ends) for word in words)


def documents_of(request: Request, entity: str, keys: Sequence[Key]) -> dict[Key, Document]:
    """The documents of these records now, whoever asks. A record that is gone or has no text is left out."""
    rulebook = request.sight.rulebook
    layout = layout_of(rulebook, entity)
    fields = (*layout.searched, *layout.hidden)
    rows = _rows(request, entity, keys, fields)
    # What this request has masked before must leave no mark on an index that others share.
    scanner = request.services.scanner(rulebook.policy)
    masker = TextMasker(rulebook, scanner, request.vault, "en", SeenValues(), _known_net(request))
    batch = _Unissued(masker, request.zone)
    records = {key: _record(batch, fields, values) for key, values in rows.items()}
    texts = list({text for each in records.values() for text in each.scanned})
    hits = dict(zip(texts, masker.find_many(texts, remember=False), strict=True))
    titles = request.sight.title_fields(entity)
    documents = {key: _document(record, hits, titles) for key, record in records.items()}
    return {key: document for key, document in documents.items() if document.body}


def _record(batch: Batch, fields: Sequence[RuledField], values: Sequence[Any]) -> _Record:
    record = _Record([], SeenValues())
    batch.text.seen = record.hidden
    for field, value in zip(fields, values, strict=True):
        if not value:
            continue
        if field.spec.type is FieldType.JSON:
            walked = NestedMasker(batch, field.entity, None).walk(
                value, field.name, field.kind, field.treatment
            )
            record.texts.extend(
                (field, text) for text in strings_in(walked) if 0 < len(text) <= MAX_TEXT_LENGTH
            )
        elif field.treatment:
            record.hidden.add([value], field.kind, field.treatment)
        elif len(value) <= MAX_TEXT_LENGTH:
            record.texts.append((field, value))
    return record


def _document(record: _Record, hits: dict[str, list[Hit]], titles: Sequence[RuledField]) -> Document:
    scanned = record.scanned
    for text in scanned:
        for hit in hits[text]:
            record.hidden.add([text[hit.start : hit.end]], hit.kind, hit.treatment)
    repeats = dict(zip(scanned, record.hidden.find_many(scanned), strict=True))
    lines: list[str] = []
    prose: list[str] = []
    for field, text in record.texts:
        if not is_public(field.spec, text) and (found := merged(text, hits[text] + repeats[text])):
            text = spliced(text, [(hit.start, hit.end, f" {_GAP} ") for hit in found])
        if words := (TOKEN.sub(f" {_GAP} ", text) if "_" in text else text).split():
            lines.append(" ".join(words))
            # Codes and one-word labels, such as a status, would only blur the meaning.
            if field.spec.type is not FieldType.LABEL or len(words) > 1 or field in titles:
                prose += (word for word in words if word != _GAP and not _DIGIT.search(word))
    return Document("\n".join(lines)[:MAX_BODY], " ".join(prose)[:_MAX_PROSE])
