"""Finding a person's past messages. They are opened and matched in memory, so no index holds their words."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from underprompt.core.audit import AuditEvent
from underprompt.core.kinds import Kind
from underprompt.core.tokens import TOKEN, prefix_of
from underprompt.core.words import Words
from underprompt.gate.history.notebook import opened, person_of, sight_digest
from underprompt.gate.history.transcript import Note
from underprompt.gate.memory.kept import Kept, for_model
from underprompt.gate.memory.links import Link, fingerprint
from underprompt.gate.memory.memories import require_role
from underprompt.gate.request import Request
from underprompt.postgres.stems import beginnings
from underprompt.postgres.stores import history as history_store
from underprompt.vault.vault import Entry

MAX_SEARCHED = 2_000
_HITS = 10
_EXCERPT = 600
# The longest token, so that none is cut.
_TOKEN_ROOM = 80


def past_messages(request: Request, *, any_sight: bool = False) -> Iterator[Kept]:
    """From the newest. Each one's id is its conversation's.

    The assistant's words may quote any field that it saw, so they count only under the same policy and permissions.
    """
    database, keyring = request.services.database, request.state.keyring
    person, days = person_of(keyring, request.principal.user), database.catalog.limits.history_days
    sight = sight_digest([request, *request.siblings])
    latest = history_store.messages_of(database.keeper, request.tenant, person, days, MAX_SEARCHED)
    for conversation, at, sealed in latest:
        note = opened(keyring, history_store.Address(request.tenant, person, conversation), sealed) or {}
        typed = _typed(request, note)
        for role, text in reversed(note.get("said", ())):
            if role == "user":
                links = {token: link for token, link in typed.items() if token in text}
                yield Kept(conversation.hex(), at, "user", text, links)
            elif any_sight or note.get("view", "").startswith(sight):
                yield Kept(conversation.hex(), at, "assistant", text, {})


def _typed(request: Request, note: Note) -> dict[str, Link]:
    links: dict[str, Link] = {}
    for sort, entity, field, tokens, _, held in note.get("entries", ()):
        is_typed = sort == "pseudonym" and not (entity or field)
        for token, value in zip(tokens, held, strict=True) if is_typed else ():
            kind, origin = Kind(prefix_of(token)), Entry(sort, None, None, None, value)
            links[token] = Link(kind, fingerprint(request, kind, value), [origin])
    return links


class _Question(NamedTuple):
    beginnings: set[str]
    tokens: set[str]

    def score(self, text: str, tokens: set[str]) -> int:
        """How many of its words and pseudonyms the text has. A pseudonym says more than a word."""
        spaced = " ".join(["", *Words(TOKEN.sub(" ", text) if "_" in text else text).words])
        return sum(f" {each}" in spaced for each in self.beginnings) + 2 * len(self.tokens & tokens)

    def excerpt(self, text: str) -> str:
        """The part of a long message that matches best."""
        if len(text) <= _EXCERPT + _TOKEN_ROOM:
            return text
        halves = range(_EXCERPT // 2, len(text), _EXCERPT // 2)
        starts = [0, *(text.find(" ", at, at + _TOKEN_ROOM) + 1 or at for at in halves)]
        parts = [text[start:end] for start, end in zip(starts, [*starts[2:], None, None], strict=False)]
        return max(parts, key=lambda part: self.score(part, _tokens(part))).strip() + " …"


def _tokens(text: str) -> set[str]:
    return {token[0] for token in TOKEN.finditer(text)}


def recall(request: Request, event: AuditEvent, text: str) -> list[dict[str, Any]]:
    """The messages that have most of the text's words, and of those the newest."""
    require_role(request)
    words = filter(None, Words(TOKEN.sub(" ", text)).words)
    question = _Question(beginnings(request.services.database.keeper, words), _tokens(text))

    def fresh(kept: Kept) -> set[str]:
        pseudonyms_of, links = request.vault.pseudonyms_of, kept.links.values() if question.tokens else ()
        return {pseudonyms_of(link.kind, [link.origins[0].held])[0] for link in links if link.kind}

    # A stored text can only lose words when it is masked again, so its score is a ceiling.
    scored = [(question.score(kept.text, fresh(kept)), kept) for kept in past_messages(request)]
    candidates = sorted([each for each in scored if each[0]], key=lambda each: -each[0])
    # By author and text: its score, and then its time.
    ranks: dict[tuple[str, str], tuple[int, datetime]] = {}
    best: list[tuple[str, str]] = []
    for start in range(0, len(candidates), _HITS):
        ceiling, newest = candidates[start]
        if len(best) == _HITS and ranks[best[-1]] >= (ceiling, newest.at):
            break
        batch = [kept for _, kept in candidates[start : start + _HITS]]
        for kept, masked in for_model(request, event, batch):
            if score := question.score(masked, _tokens(masked)):
                ranks.setdefault((kept.author, masked), (score, kept.at))
        best = sorted(ranks, key=ranks.__getitem__, reverse=True)[:_HITS]
    days = (ranks[each][1].astimezone(request.zone).date().isoformat() for each in best)
    return [
        {"role": role, "text": question.excerpt(masked), "date": day}
        for (role, masked), day in zip(best, days, strict=True)
    ]
