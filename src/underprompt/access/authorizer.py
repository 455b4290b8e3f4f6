"""The host's own say on each field of each record. It narrows what roles allow, and never widens it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from underprompt.core.kinds import Kind
from underprompt.core.principal import Principal

Operation = Literal["reveal", "export", "act", "expose"]


@dataclass(frozen=True, slots=True, repr=False)
class Asking:
    """Who wants the values, and what for. `action` names the action when the operation is "act"."""

    principal: Principal
    operation: Operation
    action: str | None
    purpose: str
    context: Mapping[str, Any]
    break_glass: bool


@dataclass(frozen=True, slots=True, repr=False)
class Resource:
    """One field of one record. A total, a group, or a value from no known record has no key and no attributes."""

    entity: str
    field: str
    kind: Kind | None
    # As PostgreSQL prints it. The columns of a composite key are joined by commas.
    key: str | None
    record: Mapping[str, Any]


class Authorizer(Protocol):
    @property
    def attributes(self) -> Mapping[str, Sequence[str]]:
        """For each entity, the fields or paths to read into `Resource.record`."""
        ...

    def allows(self, asking: Asking, resources: Sequence[Resource]) -> Sequence[bool]:
        """One answer for each resource. Only `True` allows, and an exception denies them all."""
        ...
