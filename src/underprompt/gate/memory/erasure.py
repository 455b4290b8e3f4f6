"""Erasing users and records from memories and histories.

Whatever is linked to a record goes whole, since its words may be about them. So does whatever holds, as text, a
value that is theirs alone. One that they share with others goes with the typed values beside it, and the words stay.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from itertools import starmap
from typing import Any

from underprompt.core.audit import RecordSet
from underprompt.core.kinds import Kind
from underprompt.core.tokens import prefix_of
from underprompt.gate.history import notebook
from underprompt.gate.history.transcript import Note
from underprompt.gate.memory import memories
from underprompt.gate.memory.links import Link
from underprompt.gate.memory.owners import Owner, owners_of
from underprompt.gate.request import Request
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.postgres import record_keys
from underprompt.postgres.stores import history as history_store
from underprompt.postgres.stores import memories as memory_store
from underprompt.postgres.tenants import upkeep


def delete(request: Request, user: str, name: bytes | None = None) -> int:
    """The user's memory or conversation of that name, or everything of theirs."""
    person = notebook.person_of(request.state.keyring, user)
    where = request.services.database.keeper.run, request.tenant, person, name
    return memory_store.delete(*where) + history_store.delete_conversations(*where)


def _is_among(owners: Iterable[Owner], records: RecordSet) -> bool:
    return any(key in records.get(entity, ()) for entity, key in owners)


def _is_only_theirs(owners: Collection[Owner], records: RecordSet) -> bool:
    return bool(owners) and all(_is_among([owner], records) for owner in owners)


def erase_memories(request: Request, records: RecordSet) -> int:
    def whose(link: Link) -> list[Owner]:
        texts = [origin.held for origin in link.origins if isinstance(origin.held, str)]
        return [*link.owners, *(owner for text in texts if link.kind for owner in owners(link.kind, text))]

    owners = cache(partial(owners_of, request))
    count, after = 0, (b"", b"")
    while True:
        with upkeep(request.services.database, request.tenant) as (run, state):
            if not (rows := memory_store.page(run, request.tenant, after)):
                return count
            for person, name, sealed in rows:
                after = person, name
                content = memories.opened(state.keyring, person, name, sealed) or {"links": {}}
                links = {token: Link.restored(link) for token, link in content["links"].items()}
                origins = [origin for link in links.values() for origin in link.origins]
                typed = list(map(whose, links.values()))
                is_linked = any(origin.key in records.get(origin.entity or "", ()) for origin in origins)
                if is_linked or any(_is_only_theirs(each, records) for each in typed):
                    count += memory_store.delete(run, request.tenant, person, name)
                elif any(_is_among(each, records) for each in typed):
                    content["links"] = {token: _without_text(link).stored() for token, link in links.items()}
                    sealed = memories.sealed(state.keyring, person, name, content)
                    memory_store.rewrite(run, request.tenant, person, name, sealed)
                    count += 1


def _without_text(link: Link) -> Link:
    origins = [origin for origin in link.origins if not isinstance(origin.held, str)]
    return Link(link.kind, link.fingerprint if origins else "", origins)


def erase_history(request: Request, records: RecordSet) -> int:
    def may_be_theirs(kind: Kind, value: str) -> bool:
        if found := owners(kind, value):
            return _is_among(found, records)
        # Nothing tells whose it was once the row is deleted, or its kind has no pseudonyms.
        return is_gone or request.sight.rulebook.for_kind(kind) != PSEUDONYMIZE

    def cleaned(note: Note) -> bool:
        """False if it held nothing of theirs."""
        if theirs := [
            text for text, values in _guessed(request, note) if any(starmap(may_be_theirs, values))
        ]:
            kept = {text: words for text, words in note.get("arguments", {}).items() if text not in theirs}
            # A blank guess stays, so that the conversation's results are masked as strictly as before.
            note["arguments"] = kept | {"": [""]}
        texts = _texts(request, note)
        if has_typed := any(starmap(may_be_theirs, texts)):
            if any(_is_only_theirs(owners(*each), records) for each in texts):
                note["said"] = []
            _drop_texts(note)
        return bool(theirs) or has_typed

    owners = cache(partial(owners_of, request))
    existing = partial(record_keys.existing, request.services.database, request.tenant)
    is_gone = any(keys and not existing(entity, keys) for entity, keys in records.items())
    count, after = 0, (history_store.Address(request.tenant, b"", b""), 0)
    while True:
        with upkeep(request.services.database, request.tenant) as (run, state):
            if not (rows := history_store.page_of_notes(run, *after)):
                return count
            for address, number, sealed in rows:
                after = address, number
                note = notebook.opened(state.keyring, address, sealed) or {}
                if _mentions(note, records):
                    count += history_store.delete_conversations(run, *address)
                elif cleaned(note):
                    count += history_store.rewrite_note(
                        run, *after, notebook.sealed(state.keyring, address, note)
                    )


def _guessed(request: Request, note: Note) -> Iterator[tuple[str, list[tuple[Kind, str]]]]:
    """Each string that the model gave to a tool of the host's, with the personal values that it may hold."""
    arguments = note.get("arguments", {})
    found = request.text.find_many(list(arguments), remember=False)
    for (text, words), hits in zip(arguments.items(), found, strict=True):
        values = [(hit.kind, text[hit.start : hit.end]) for hit in hits]
        yield text, values or [(Kind.NAME, word) for word in words if word]


def _mentions(note: Note, records: RecordSet) -> bool:
    return any(
        tuple(key or ()) in records.get(entity, ())
        for _, entity, _, _, keys, _ in note.get("entries", ())
        for key in keys
    )


def _holds_text(group: list[Any]) -> bool:
    return group[0] == "pseudonym" and bool(group[5]) and isinstance(group[5][0], str)


def _texts(request: Request, note: Note) -> list[tuple[Kind, str]]:
    groups = filter(_holds_text, note.get("entries", ()))
    texts = [
        (Kind(prefix_of(token)), text)
        for group in groups
        for token, text in zip(group[3], group[5], strict=True)
    ]
    # A one-off token doesn't name its kind, and may stand for several values.
    mixed = [text for kind, text in texts if kind is Kind.VALUE]
    found = zip(mixed, request.text.find_many(mixed, remember=False), strict=True)
    return texts + [(hit.kind, text[hit.start : hit.end]) for text, hits in found for hit in hits]


def _drop_texts(note: Note) -> None:
    """Its turns are then masked afresh if the host sends them again, which issues their tokens again."""
    note.update(entries=[group for group in note.get("entries", ()) if not _holds_text(group)], masked={})
