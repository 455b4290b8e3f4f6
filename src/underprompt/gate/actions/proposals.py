"""A call that waits for its person. It holds where its values are, and they are read when it is shown or run."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self

import orjson

from underprompt.core.audit import Key
from underprompt.core.errors import Refusal
from underprompt.gate.actions.markers import Marker, packed
from underprompt.gate.request import Request
from underprompt.gate.reveal.filling import Held
from underprompt.gate.reveal.standing import store_of
from underprompt.policy.rules import Tightening
from underprompt.postgres.stores import approvals
from underprompt.vault.keys import Unopenable

MAX_PENDING = 100
ID_BYTES = 16


class Proposal(NamedTuple):
    action: str
    # The model's arguments, with their tokens.
    arguments: dict[str, Any]
    # Stored, so that a process which doesn't have the action can still show it.
    markers: dict[str, list[Any]]
    roles: list[str] | None
    purpose: str
    conversation: str | None
    # As `Vault.packed` gives them.
    tokens: Any
    # What a request with no conversation had added to the policy, as JSON.
    tightening: str | None

    @classmethod
    def made_in(
        cls,
        request: Request,
        action: str,
        arguments: dict[str, Any],
        held: Held,
        markers: Mapping[str, Marker],
        roles: list[str] | None,
    ) -> Self:
        purpose, conversation, _, _ = request.occasion
        policy = request.sight.rulebook.policy
        base = request.services.rulebook(request.state.policy, ()).policy
        tightening = None
        if policy is not base and not conversation:
            added = {"exclude": policy.exclude[len(base.exclude) :], "rules": policy.rules[len(base.rules) :]}
            tightening = Tightening.model_validate(added).model_dump_json()
        stored = {name: packed(marker) for name, marker in markers.items()}
        return cls(
            action, arguments, stored, roles, purpose, conversation, request.vault.packed(held), tightening
        )

    def __repr__(self) -> str:
        return f"<proposal of {self.action}>"

    @classmethod
    def opened(cls, request: Request, owner: bytes, sealed: bytes) -> Self | None:
        with suppress(Unopenable):
            return cls(*orjson.loads(request.state.keyring.open(sealed, b"approval" + owner)))
        return None

    def resumed(self, request: Request) -> Request:
        """A request of the person as they are now, with the purpose, rules and tokens of the one that proposed."""
        occasion = request.occasion._replace(purpose=self.purpose, conversation=self.conversation)
        resumed = Request(request.services, request.principal, occasion)
        resumed.vault.unpack(self.tokens)
        if self.tightening:
            resumed.tighten(self.tightening)
        return resumed

    def save(self, request: Request, minutes: float) -> bytes:
        """Returns its id. The same call made twice is one proposal."""
        store, keyring = store_of(request), request.state.keyring
        call = orjson.dumps([self.action, self.purpose, self.arguments], option=orjson.OPT_SORT_KEYS).decode()
        sealed = keyring.seal(orjson.dumps(tuple(self)), b"approval" + store.owner)
        digest = keyring.derive("proposal", self.conversation, call)
        if id_ := store.add(digest, os.urandom(ID_BYTES), sealed, minutes * 60, MAX_PENDING):
            return id_
        raise Refusal(
            "too_many_approvals",
            f"{MAX_PENDING} actions already await approval. Ask the person to go through them.",
        )

    def mentions(self, records: Mapping[str, Collection[Key]]) -> bool:
        """A value from no known record may be anyone's."""
        return any(
            sort != "result" and (not key or tuple(key) in records.get(entity, ()))
            for sort, entity, _, _, keys, _ in self.tokens[1]
            for key in keys
        )


def erase(request: Request, records: Mapping[str, Collection[Key]]) -> int:
    request.start()
    run = request.services.database.keeper.run
    ids = [
        id_
        for owner, id_, sealed in approvals.of_tenant(run, request.tenant)
        if not (proposal := Proposal.opened(request, owner, sealed)) or proposal.mentions(records)
    ]
    return approvals.delete(run, request.tenant, ids)


def erase_user(request: Request, user: str) -> int:
    request.start()
    return store_of(request, user=user).erase()
