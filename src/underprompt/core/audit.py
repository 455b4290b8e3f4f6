"""What the log records of one step. It holds no values and no tokens."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

# A record's key columns, as PostgreSQL prints them.
Key = tuple[str, ...]
# Records, by entity.
RecordSet = Mapping[str, set[Key]]


@dataclass(slots=True, repr=False)
class AuditEvent:
    tenant: str
    user: str
    channel: str
    tool: str
    purpose: str
    policy_version: int
    # "ok", or an error code.
    outcome: str = "ok"
    latency_ms: float = 0
    arguments: dict[str, Any] = field(default_factory=dict[str, Any])
    # Sealed before they are stored, since a key can be a name.
    records: dict[str, set[Key]] = field(default_factory=dict[str, set[Key]])
    masked: int = 0
    denied: int = 0
    # Why, in the person's own words. Sealed with the records.
    reason: str | None = None

    def saw(self, entity: str, keys: Iterable[Key | None]) -> None:
        if found := set(filter(None, keys)):
            self.records.setdefault(entity, set()).update(found)


# The `tool` of the entries that upkeep writes. No tool of a model can have a space in its name.
PRUNE = "audit prune"
VIEW = "audit view"
EXPORT = "audit export"
ERASE = "erase record"
ERASE_USER = "erase user"
ROTATE = "keys rotate"
DESTROY = "keys destroy"
REOPEN = "keys reopen"
