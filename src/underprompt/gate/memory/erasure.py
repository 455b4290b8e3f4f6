"""Erasing users and records from memories and histories.

Whatever is linked to a record goes whole, since its words may be about them. A value that is kept as text may be
anyone's, so those go from everything else, and a placeholder stays.
"""

from underprompt.core.audit import RecordSet
from underprompt.gate.history import notebook
from underprompt.gate.history.transcript import Note
from underprompt.gate.memory import memories
from underprompt.gate.memory.links import Link
from underprompt.gate.request import Request
from underprompt.postgres import history_store, memory_store
from underprompt.postgres.tenants import upkeep


def delete(request: Request, user: str, name: bytes | None = None) -> int:
    """The user's memory or conversation of that name, or everything of theirs."""
    where = (
        request.services.database.keeper.run,
        request.tenant,
        notebook.person_of(request.state.keyring, user),
        name,
    )
    return memory_store.delete(*where) + history_store.delete_conversations(*where)


def erase_memories(request: Request, records: RecordSet) -> int:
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
                if any(origin.key in records.get(origin.entity or "", ()) for origin in origins):
                    count += memory_store.delete(run, request.tenant, person, name)
                elif any(isinstance(origin.held, str) for origin in origins):
                    content["links"] = {token: _without_text(link).stored() for token, link in links.items()}
                    sealed = memories.sealed(state.keyring, person, name, content)
                    memory_store.rewrite(run, request.tenant, person, name, sealed)
                    count += 1


def _without_text(link: Link) -> Link:
    origins = [origin for origin in link.origins if not isinstance(origin.held, str)]
    return Link(link.kind, link.fingerprint if origins else "", origins)


def erase_history(request: Request, records: RecordSet) -> int:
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
                elif _drop_values(note):
                    count += history_store.rewrite_note(
                        run, address, number, notebook.sealed(state.keyring, address, note)
                    )


def _mentions(note: Note, records: RecordSet) -> bool:
    return any(
        tuple(key or ()) in records.get(entity, ())
        for _, entity, _, _, keys, _ in note.get("entries", ())
        for key in keys
    )


def _drop_values(note: Note) -> bool:
    """Its turns are then masked afresh if the host sends them again, which issues their tokens again."""
    entries = note.get("entries", [])
    kept = [
        each for each in entries if not (each[0] == "pseudonym" and each[5] and isinstance(each[5][0], str))
    ]
    if len(kept) < len(entries):
        note.update(entries=kept, masked={})
    return len(kept) < len(entries)
