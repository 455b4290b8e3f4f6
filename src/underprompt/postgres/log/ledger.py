"""The write that comes before any result is released: its log entry, vault entries and history note, in one statement."""

from collections.abc import Collection
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import AuditEvent
from underprompt.core.stores import SealedBatch
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.stores.history import SealedNote
from underprompt.postgres.tenants import TenantState
from underprompt.vault.chain import entry_secret, seal_records

# The columns that an entry's secret covers, in the order of `_append`'s content.
CONTENT = (
    "tenant, actor, channel, tool, purpose, policy_version, outcome, latency_ms, "
    "arguments::text, masked, denied, records::text"
)
# In the arguments of an entry whose reason is sealed.
HAS_REASON = '"reason":true'
_APPEND = "SELECT underprompt.append($1, $2, $3, $4, $5, $6)"


class Premise(NamedTuple):
    """What a step took to be true. Checking it in the write saves asking first, at every call."""

    state: TenantState
    conversation: bytes | None
    conversation_rules: int
    # A holder, and the first bytes of each vault batch whose tokens the step used without reading it.
    batches: tuple[bytes, Collection[bytes]] | None = None


def commit(
    run: Run,
    premise: Premise,
    event: AuditEvent,
    batch: SealedBatch | None = None,
    noted: SealedNote | None = None,
) -> bool:
    """False if the premise no longer holds. Then nothing is written, and nothing may be released."""
    state, conversation, rules, batches = premise
    checks = state.revision, conversation and conversation.hex(), rules
    return _append(run, state, event, checks, batch, noted, batches)


def note(run: Run, state: TenantState, tool: str, arguments: dict[str, Any], *, channel: str = "cli") -> None:
    """Logs the operator's upkeep, which rests on no policy."""
    event = AuditEvent(state.tenant, "operator", channel, tool, "administration", state.policy_version)
    event.arguments = arguments
    _append(run, state, event, (None, None, None))


def _append(
    run: Run,
    state: TenantState,
    event: AuditEvent,
    checks: tuple[object, ...],
    batch: SealedBatch | None = None,
    noted: SealedNote | None = None,
    presumed: tuple[bytes, Collection[bytes]] | None = None,
) -> bool:
    counts = {entity: len(keys) for entity, keys in event.records.items()}
    arguments = event.arguments | {"reason": True} if event.reason else event.arguments
    content = (
        *(state.tenant, event.user, event.channel, event.tool, event.purpose, event.policy_version),
        *(event.outcome, float(event.latency_ms), orjson.dumps(arguments).decode()),
        *(event.masked, event.denied, orjson.dumps(counts).decode() if counts else None),
    )
    secret, tag = entry_secret(state.keyring, content)
    records = (
        seal_records(state.keyring, tag, event.records, event.reason) if counts or event.reason else None
    )
    # The small values travel as one, since the driver's cost is by parameter.
    step = [*content, *checks, *((batch.holder.hex(), batch.seconds) if batch else (None, None))]
    if noted:
        step += noted.address.person.hex(), noted.address.conversation.hex(), noted.has_words, noted.has_marks
    if presumed:
        step.append({"holder": presumed[0].hex(), "batches": [start.hex() for start in presumed[1]]})
    large = records, batch and batch.hints, batch and batch.sealed, noted and noted.sealed
    return run(_APPEND, (orjson.dumps(step).decode(), secret, *large))[0][0]
