"""Saving and reading a person's memories. One with a topic belongs to their profile, and replaces the last."""

from typing import Any

import orjson

from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.notebook import person_of
from underprompt.gate.memory.kept import Author, Kept, for_model
from underprompt.gate.memory.links import Link, links_of
from underprompt.gate.request import Request
from underprompt.postgres.stores import memories as memory_store
from underprompt.vault.keys import Keyring, Unopenable

MAX_MEMORIES = 200
MAX_CHARACTERS = 1_000
MAX_TOPIC_CHARACTERS = 40


def require_role(request: Request) -> None:
    if not request.access.has_role:
        raise Refusal("forbidden", "This account has no role here, so it has no memory.")


def sealed(keyring: Keyring, person: bytes, name: bytes, content: dict[str, Any]) -> bytes:
    return keyring.seal(orjson.dumps(content), person + name)


def opened(keyring: Keyring, person: bytes, name: bytes, stored: bytes) -> dict[str, Any] | None:
    try:
        return orjson.loads(keyring.open(stored, person + name))
    except Unopenable:
        return None


def save(request: Request, author: Author, text: str, topic: str | None) -> None:
    """`text` is masked already. It is safe to repeat."""
    require_role(request)
    keyring, user = request.state.keyring, request.principal.user
    links = links_of(request, sorted({token[0] for token in TOKEN.finditer(text)}))
    meaning = TOKEN.sub(lambda token: links[token[0]].fingerprint, text)
    person = person_of(keyring, user)
    name = keyring.derive("memory", user, author, topic, None if topic else meaning)[:16]
    content = {
        "author": author,
        "text": text,
        "topic": topic,
        "links": {token: link.stored() for token, link in links.items()},
    }
    stored = sealed(keyring, person, name, content)
    if not memory_store.save(request.services.database, request.tenant, person, name, stored, MAX_MEMORIES):
        raise Refusal("too_large", f"A person may have {MAX_MEMORIES} memories. Ask them to delete some.")


def load(request: Request) -> list[Kept]:
    """From the newest."""
    keyring = request.state.keyring
    person = person_of(keyring, request.principal.user)
    found: list[Kept] = []
    for name, at, stored in memory_store.read(request.services.database, request.tenant, person):
        if content := opened(keyring, person, name, stored):
            links = {token: Link.restored(link) for token, link in content["links"].items()}
            found.append(Kept(name.hex(), at, content["author"], content["text"], links, content["topic"]))
    return found


def read(request: Request, event: AuditEvent, most: int = MAX_MEMORIES) -> dict[str, Any]:
    """The profile and the newest `most` memories, as the model gets them."""
    require_role(request)
    kept = load(request)
    # What the host says of the person comes last, and so stands over what the model wrote.
    about = sorted([each for each in kept if each.topic], key=lambda each: each.author == "user")[-most:]
    plain = [each for each in kept if not each.topic]
    found = for_model(request, event, [*about, *plain[:most]])
    return {
        "profile": {each.topic: text for each, text in found if each.topic},
        "memories": [
            {"text": text, "saved": each.at.astimezone(request.zone).date().isoformat()}
            for each, text in found
            if not each.topic
        ],
        "more": len(about) + len(plain[:most]) < len(kept),
    }
