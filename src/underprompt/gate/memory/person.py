"""What a person can see and delete of what is kept about them. Nothing here is for the model."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import TypeVar

from underprompt.answer.shown import DENIED
from underprompt.answer.values import Wording
from underprompt.core.arguments import parse_arguments
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal
from underprompt.core.principal import checked_id
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.notebook import address_of
from underprompt.gate.memory import memories
from underprompt.gate.memory.erasure import delete
from underprompt.gate.memory.kept import Author, Kept
from underprompt.gate.memory.links import Link, Today
from underprompt.gate.memory.recall import past_messages
from underprompt.gate.memory.tools import Remember
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.records import Records, Row
from underprompt.policy.catalog import REF

T = TypeVar("T")


@dataclass(frozen=True)
class Remembered:
    """A memory or a past message. `text` is plain text with real values: escape it, and keep it from the model."""

    # For `Memory.forget`. The messages of one conversation share theirs.
    id: str
    at: datetime
    author: Author
    text: str = field(repr=False)
    # Set on an entry of the profile.
    topic: str | None = field(repr=False)


class Memory:
    """One person's, in one tenant. Every call is logged."""

    def __init__(self, request: Callable[[], Request], lock: threading.RLock) -> None:
        self._request = request
        self._lock = lock

    def _step(self, tool: str, work: Callable[[Request, AuditEvent], T]) -> T:
        with self._lock:
            request = self._request()
            request.refresh()
            return request.step(tool, lambda event: work(request, event))

    def entries(self) -> list[Remembered]:
        """The memories and the profile, from the newest."""
        return self._step(
            "list_memory", lambda request, event: _shown(request, event, memories.load(request))
        )

    def messages(self, limit: int = 200) -> list[Remembered]:
        """What `recall` searches, from the newest."""

        def work(request: Request, event: AuditEvent) -> list[Remembered]:
            return _shown(request, event, list(islice(past_messages(request, any_sight=True), limit)))

        return self._step("list_memory", work)

    def set_profile(self, topic: str, text: str) -> None:
        """A fact about the person from the host or from them. It is masked like their words."""
        given = parse_arguments(Remember, {"topic": topic, "text": text})
        if not given.topic:
            raise Refusal("invalid_arguments", "The topic is empty. Name one, such as language.")

        def work(request: Request, _: AuditEvent) -> None:
            name, masked = request.text.mask_many([given.topic or "", given.text])
            if name != given.topic:
                raise Refusal("invalid_arguments", "The topic holds a personal value. Put that in the text.")
            memories.save(request, "user", masked, name)

        self._step("remember", work)

    def forget(self, id: str) -> bool:
        """Deletes a memory, or the whole conversation of a message. False if the person has none by that id."""
        try:
            name = bytes.fromhex(id)
        except ValueError:
            return False
        return bool(self._delete(lambda _: name))

    def forget_conversation(self, conversation: str) -> bool:
        """By the host's own id for it."""
        name = checked_id(conversation, "conversation")
        return bool(self._delete(lambda request: address_of(request, name).conversation))

    def forget_all(self) -> None:
        self._delete(lambda _: None)

    def _delete(self, name: Callable[[Request], bytes | None]) -> int:
        counts: list[int] = []
        self._step(
            "forget", lambda request, _: counts.append(delete(request, request.principal.user, name(request)))
        )
        return sum(counts)


def _shown(request: Request, event: AuditEvent, kept: Sequence[Kept]) -> list[Remembered]:
    records = Records(Clearance(request, event, "reveal"))
    today = Today(request, [link for each in kept for link in each.links.values() if link.kind])

    def row(link: Link) -> Row:
        if link.kind is None:
            return records.record(link.origins[0], [REF])
        if not (held := today.held(link)):
            return lambda: [DENIED]
        token = request.vault.pseudonyms_of(link.kind, [held[0][1]])[0]
        return records.pseudonym(token, [origin for origin, _ in held])

    rows = [{token: row(link) for token, link in each.links.items()} for each in kept]
    records.read()
    wording = Wording(request.principal.locale, request.principal.timezone)

    def filled(text: str, own: dict[str, Row]) -> str:
        return TOKEN.sub(lambda token: wording.cell(own[token[0]]()[0] if token[0] in own else DENIED), text)

    return [
        Remembered(each.id, each.at, each.author, filled(each.text, own), each.topic)
        for each, own in zip(kept, rows, strict=True)
    ]
