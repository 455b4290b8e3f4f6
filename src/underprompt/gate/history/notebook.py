"""Writing and reading one conversation's notes. Without a conversation id they never leave the request."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, TypeVar

import orjson

from underprompt.core.audit import AuditEvent
from underprompt.gate.history.texts import digest
from underprompt.gate.history.transcript import Note, Transcript
from underprompt.gate.request import Request
from underprompt.policy.rulebook import Rulebook
from underprompt.postgres.stores.history import Address, SealedNote, add_note, notes_after
from underprompt.query.sight import Sight
from underprompt.vault.keys import Keyring, Unopenable

T = TypeVar("T")
# Makes a note from values that won't change. Most requests with no conversation never read theirs.
Draft = Callable[[], Note]


def person_of(keyring: Keyring, user: str) -> bytes:
    return keyring.derive("person", user)[:16]


def sealed(keyring: Keyring, address: Address, note: Note) -> bytes:
    return keyring.seal(orjson.dumps(note), address.person + address.conversation)


def opened(keyring: Keyring, address: Address, stored: bytes | None) -> Note | None:
    try:
        return orjson.loads(keyring.open(stored or b"", address.person + address.conversation))
    except Unopenable:
        return None


@lru_cache(maxsize=256)
def _rules_digest(rulebook: Rulebook) -> str:
    catalog = rulebook.catalog.model_dump_json(include={"entities", "text"})
    return digest(catalog + rulebook.policy.model_dump_json())


def _holder(request: Request) -> str:
    return digest(repr((request.occasion.purpose, request.principal.session)))


def sight_digest(requests: Sequence[Request]) -> str:
    """Changes with anything that decides what this person's model may see."""
    return _digest_of(_sights(requests))


def _sights(requests: Sequence[Request]) -> dict[str, Sight]:
    for request in requests:
        request.start()
    return {request.tenant: request.sight for request in requests}


def _digest_of(sights: dict[str, Sight]) -> str:
    facts: dict[str, object] = {}
    for tenant, sight in sights.items():
        rows = [(name, sight.access.readable_rows(name)) for name in sight.entities()]
        facts[tenant] = _rules_digest(sight.rulebook), rows
    return digest(repr(sorted(facts.items())))


def address_of(request: Request, conversation: str | None = None) -> Address:
    """Of the request's own conversation, unless another is named."""
    keyring, user = request.state.keyring, request.principal.user
    name = keyring.derive("history", user, conversation or request.occasion.conversation)[:16]
    return Address(request.tenant, person_of(keyring, user), name)


class Notebook:
    """Each note is kept by the tenant whose tokens it holds."""

    def __init__(self, requests: Sequence[Request]) -> None:
        self._requests = requests
        self.is_stored = requests[0].occasion.conversation is not None
        self._local: Transcript | None = None
        self._drafts: list[tuple[str, dict[str, Sight], Draft]] = []
        self._view: tuple[dict[str, Sight], str] = {}, ""
        # The claims of this session's notes so far.
        self.claimed: set[tuple[str, str | None]] = set()

    def view(self, sights: dict[str, Sight] | None = None) -> str:
        if (sights := sights or _sights(self._requests)) != self._view[0]:
            self._view = sights, f"{_digest_of(sights)} {_holder(self._requests[0])}"
        return self._view[1]

    def step(
        self, owner: Request, tool: str, work: Callable[[AuditEvent], T], draft: Callable[[T], Draft]
    ) -> T:
        """A step, and the note of its result. A conversation's is written in the log entry's own statement."""
        if not self.is_stored:
            result = owner.step(tool, work)
            self.write(owner, draft(result))
            return result

        def noted(event: AuditEvent) -> tuple[T, Note]:
            result = work(event)
            note = draft(result)()
            note["entries"] = owner.vault.to_release()
            owner.note = self._sealed(owner, note)
            return result, note

        result, note = owner.step(tool, noted)
        owner.vault.take_released()
        self.claimed.update(note.get("claims", ()))
        if owner.siblings:
            self.write(owner, Note)
        return result

    def write(self, owner: Request, draft: Draft) -> None:
        """Adds the note, with the tokens released since the last one."""
        if not self.is_stored:
            self._drafts.append((owner.tenant, _sights(self._requests), draft))
            return
        note = draft()
        for request in self._requests:
            own: Note = note if request is owner else {}
            own["entries"] = request.vault.take_released()
            self._store(request, own)
        self.claimed.update(note.get("claims", ()))

    def _store(self, request: Request, note: Note) -> None:
        if stored := self._sealed(request, note):
            add_note(request.services.database.keeper, stored)

    def _sealed(self, request: Request, note: Note) -> SealedNote | None:
        if not any(note.values()):
            return None
        note.setdefault("view", self.view())
        note.update(at=time.time(), holder=_holder(request))
        address = address_of(request)
        stored = sealed(request.state.keyring, address, note)
        return SealedNote(address, bool(note.get("said")), stored, bool(note.get("marks")))

    def _local_transcript(self) -> Transcript:
        self._local = self._local or Transcript()
        for tenant, sights, draft in self._drafts:
            note = draft()
            note.setdefault("view", self.view(sights))
            self._local.add(tenant, note)
            self.claimed.update(note.get("claims", ()))
        self._drafts.clear()
        return self._local

    @contextmanager
    def transcript(self) -> Generator[Transcript]:
        """Up to date, and this thread's alone. Only notes that this worker hasn't read are fetched."""
        if not self.is_stored:
            yield self._local_transcript()
            return
        for request in self._requests:
            request.start()
        addresses = tuple(map(address_of, self._requests))
        transcript = self._requests[0].services.transcripts.of(addresses)
        with transcript.lock:
            if not all(map(partial(self._catch_up, transcript), self._requests, addresses)):
                transcript.clear()
                for request, address in zip(self._requests, addresses, strict=True):
                    self._catch_up(transcript, request, address)
            yield transcript

    def _catch_up(self, transcript: Transcript, request: Request, address: Address) -> bool:
        """False if notes were deleted, or one was committed behind a later one."""
        count, last = transcript.read.get(request.tenant, (0, 0))
        total, rows = notes_after(request.services.database.keeper, address, last)
        if count + len(rows) != total:
            return False
        for _, stored in rows:
            note = opened(request.state.keyring, address, stored)
            if note is None and stored:
                # Another worker may have sealed it under a newer key.
                request.refresh()
                note = opened(request.state.keyring, address, stored)
            transcript.has_gaps |= note is None
            transcript.add(request.tenant, note or {})
            transcript.size += len(stored or b"")
        transcript.read[request.tenant] = total, rows[-1][0] if rows else last
        return True

    def renew_tokens(self, transcript: Transcript) -> None:
        """Issues the conversation's tokens again once they are half way to expiry, for the same login and purpose.

        That gives nothing away: only this person gets here, and a token is authorised whenever it is used.
        """
        for request in self._requests if self.is_stored else ():
            half_life = time.time() - request.services.catalog.limits.conversation_minutes * 30
            if transcript.issued_at.get((request.tenant, _holder(request)), half_life) < half_life:
                self.write(request, Note)
                request.step("history", partial(_issue_again, request))
                request.vault.take_released()
                self._store(request, {"renewed": True})


def _issue_again(request: Request, _: AuditEvent) -> None:
    address = address_of(request)
    groups: dict[bytes, Any] = {}
    for _id, stored in notes_after(request.services.database.keeper, address, 0)[1]:
        note = opened(request.state.keyring, address, stored) or {}
        if note.get("holder") == _holder(request):
            groups |= {orjson.dumps(group): group for group in note.get("entries", ())}
    request.vault.issue_again(groups.values())
