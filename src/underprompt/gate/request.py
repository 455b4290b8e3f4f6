"""One person's request in one tenant. Everything that it releases goes through `step`."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Generator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, TypeVar
from zoneinfo import ZoneInfo

from underprompt.access.roles import Access
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.principal import Principal, checked_id
from underprompt.gate.services import Services
from underprompt.gate.telemetry import observed
from underprompt.masking.batch import Batch
from underprompt.masking.echoes import Exchange
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.text import TextMasker
from underprompt.policy.roles import Permission
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.log import ledger
from underprompt.postgres.log.keyless import log_keyless
from underprompt.postgres.names import Viewer
from underprompt.postgres.reads import Reads
from underprompt.postgres.stores.history import SealedNote
from underprompt.postgres.stores.vault import StoredVault
from underprompt.postgres.tenants import TenantState, add_conversation_rules, revision_of
from underprompt.query.sight import Sight
from underprompt.vault.vault import Entry, Scope, Vault

T = TypeVar("T")

_ATTEMPTS = 5


class Occasion(NamedTuple):
    purpose: str
    conversation: str | None
    channel: str
    context: Mapping[str, Any]

    @classmethod
    def checked(
        cls, purpose: str, conversation: str | None, channel: str, context: Mapping[str, Any]
    ) -> Self:
        conversation = None if conversation is None else checked_id(conversation, "conversation")
        return cls(checked_id(purpose, "purpose"), conversation, checked_id(channel, "channel"), context)


class Request:
    # Set by `_adopt`, before any step's work runs, and again whenever the policy or the keys change.
    state: TenantState
    sight: Sight
    text: TextMasker

    def __init__(self, services: Services, principal: Principal, occasion: Occasion) -> None:
        self.services = services
        self.principal = principal
        self.occasion = occasion
        self.tenant = principal.tenant or ""
        self.zone = ZoneInfo(principal.timezone)
        self.access = Access(services.catalog, principal, occasion.purpose, occasion.context)
        # The same person's requests in their other tenants.
        self.siblings: list[Request] = []
        seconds = services.catalog.limits.conversation_minutes * 60
        store = StoredVault(services.database.keeper, self.tenant)
        self.vault = Vault(Scope(principal, occasion.purpose, occasion.conversation, seconds), store)
        self._seen = SeenValues()
        self.exchange = Exchange()
        # What the step under way adds to its conversation, to be written with its log entry.
        self.note: SealedNote | None = None
        self._tightenings: tuple[str, ...] = ()
        self._premise: ledger.Premise | None = None
        self._is_in_step = self._has_released = self._lacked_key = False
        self._rows_read = 0

    @observed
    def step(self, tool: str, work: Callable[[AuditEvent], T]) -> T:
        """Does the work, writes its log entry and tokens, and only then gives back its result or its error.

        The write fails if the policy changed meanwhile, and the work is done again under the new one.
        So work with any other effect must come after `refresh`, and be safe to repeat.
        """
        self.start(tool)
        for _ in range(_ATTEMPTS):
            started, masked_before, rows_before = time.perf_counter(), self.text.masked, self._rows_read
            event, is_released, self._is_in_step = self.event(tool), False, True
            try:
                try:
                    result = work(event)
                except (Refusal, Unavailable) as error:
                    event.outcome, event.records = error.code, {}
                    if self._commit(event, started):
                        raise
                else:
                    event.masked += self.text.masked - masked_before
                    if is_released := self._commit(event, started):
                        self._has_released = True
                        return result
            finally:
                self.vault.end_step(released=is_released)
                self.note, self._is_in_step = None, False
            self._rows_read = rows_before
            self.refresh()
        raise Unavailable("unavailable", "The privacy settings keep changing. Try again.")

    def event(self, tool: str) -> AuditEvent:
        purpose, _, channel, _ = self.occasion
        return AuditEvent(self.tenant, self.principal.user, channel, tool, purpose, self.state.policy_version)

    def log(self, event: AuditEvent, run: Run) -> bool:
        """Writes an entry inside the caller's transaction. False if the policy or keys have changed."""
        assert self._premise
        return ledger.commit(run, self._premise, event)

    def _commit(self, event: AuditEvent, started: float) -> bool:
        assert self._premise
        event.latency_ms = round((time.perf_counter() - started) * 1000, 3)
        batch, note = (self.vault.sealed(), self.note) if event.outcome == "ok" else (None, None)
        presumed = self.vault.presumed()
        premise = self._premise._replace(batches=presumed) if presumed else self._premise
        return ledger.commit(self.services.database.keeper.run, premise, event, batch, note)

    def start(self, tool: str | None = None) -> None:
        """Takes the policy as this worker last saw it, with no round trip."""
        if self._premise is None:
            self._adopt(self._loaded(self.services.tenant, tool), [])

    def refresh(self) -> None:
        """Takes the policy as it is now."""
        self.start()
        assert self._premise
        revision, rules = revision_of(self.services.database, self.tenant, self._premise.conversation)
        if revision != self.state.revision:
            self._adopt(self._loaded(self.services.reload_tenant, None), rules)
        elif len(rules) != self._premise.conversation_rules:
            self._adopt(self.state, rules)

    def _loaded(self, load: Callable[[str], TenantState], tool: str | None) -> TenantState:
        try:
            return load(self.tenant)
        except Unavailable:
            # What is tried around a refused step needs no entry of its own.
            if tool or not self._lacked_key:
                self._lacked_key, (purpose, _, channel, _) = True, self.occasion
                said = self.tenant, self.principal.user, channel, tool or "request", purpose
                log_keyless(self.services.database, *said)
            raise

    def tighten(self, tightening: str) -> None:
        self.refresh()
        assert self._premise
        if self._premise.conversation:
            add_conversation_rules(
                self.services.database, self.tenant, self._premise.conversation, tightening
            )
            self.refresh()
        else:
            self._tightenings += (tightening,)
            self._adopt(self.state, [])

    def _adopt(self, state: TenantState, conversation_rules: list[str]) -> None:
        rulebook = self.services.rulebook(state.policy, (*conversation_rules, *self._tightenings))
        name = self.occasion.conversation
        conversation = state.keyring.derive("conversation", self.principal.user, name)[:16] if name else None
        self.state = state
        self._premise = ledger.Premise(state, conversation, len(conversation_rules))
        self.sight = Sight(rulebook, self.access)
        self.vault.use(state.keyring, stable_pseudonyms=rulebook.policy.stable_pseudonyms)
        if self._has_released:
            self._seen.tighten(rulebook.for_kind)
        else:
            self._seen = SeenValues()
        scanner = self.services.scanner(rulebook.policy)
        known = self.services.known.net(state, rulebook)
        self.text = TextMasker(rulebook, scanner, self.vault, self.principal.locale, self._seen, known)

    def reads(self, viewer: Viewer) -> Reads:
        salt = self.state.keyring.derive("order").hex()
        return Reads(self.services.database, viewer, self.tenant, zone=self.principal.timezone, salt=salt)

    def batch(self) -> Batch:
        return Batch(self.text, self.zone)

    def look_up(self, tokens: Collection[str]) -> dict[str, list[Entry]]:
        """This tenant's entries for the tokens. A value that the person typed is theirs in every tenant."""
        return self._with_typed(tokens, self.vault.look_up(tokens))

    def presume(self, tokens: Collection[str]) -> dict[str, list[Entry]]:
        """`look_up`, for work that only reads. Inside a step, its write checks this request's own refs instead."""
        return (
            self._with_typed(tokens, self.vault.presume(tokens)) if self._is_in_step else self.look_up(tokens)
        )

    def _with_typed(self, tokens: Collection[str], found: dict[str, list[Entry]]) -> dict[str, list[Entry]]:
        for sibling in self.siblings if len(found) < len(tokens) else ():
            sibling.start()
            for token, entries in sibling.vault.look_up(set(tokens) - set(found)).items():
                if typed := [entry for entry in entries if entry.entity is None]:
                    found[token] = typed
        return found

    def spend(self, rows: int) -> None:
        if self._rows_read + rows > (budget := self.services.catalog.limits.rows_per_request):
            raise Refusal(
                "budget_exceeded", f"A request may read {budget} rows. Filter, or use measures instead."
            )
        self._rows_read += rows

    @contextmanager
    def unbudgeted(self) -> Generator[None]:
        """For reading again what the model has been given before."""
        spent, self._rows_read = self._rows_read, 0
        try:
            yield
        finally:
            self._rows_read = spent

    def require(self, permission: Permission) -> None:
        if not self.access.can(permission):
            raise Refusal(
                "forbidden", f"This account may not do that: it needs a role that can {permission}."
            )

    def close(self) -> None:
        self.vault.close()
        self._seen.clear()
