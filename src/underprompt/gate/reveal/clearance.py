"""What one person may be shown in one step: roles decide first, then the host's authorizer."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from underprompt.access.authorizer import Asking, Operation, Resource
from underprompt.access.roles import EVERY_ROW, RowRules
from underprompt.core.audit import AuditEvent
from underprompt.core.kinds import Kind
from underprompt.gate.request import Request
from underprompt.gate.reveal.standing import reauthorise
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import Treatment
from underprompt.query.sight import Sight

SECRETS = frozenset({Kind.SECRET})

# Values that the model may not see, and how they are hidden from it.
Hidden = tuple[list[str], Kind, Treatment]


class PersonSight(Sight):
    """For checking a plan's names. What the person may not read is a denied cell, and not a bad plan."""

    def sees(self, entity: str) -> bool:
        return entity in self.catalog.entities and entity not in self.rulebook.excluded

    def fields(self, entity: str) -> dict[str, RuledField]:
        return self.rulebook.fields(entity)


class Record(NamedTuple):
    """A row as the authorizer is told of it. Rows with one `identity` are the same record."""

    identity: object
    key: str | None
    attributes: Mapping[str, Any]


NO_RECORD = Record(None, None, {})


class Clearance:
    def __init__(
        self, request: Request, event: AuditEvent, operation: Operation, action: str | None = None
    ) -> None:
        reauthorise(request, event)
        self.request = request
        self.event = event
        self.operation: Operation = operation
        self._action = action
        self.sight = PersonSight(request.sight.rulebook, request.access)
        self._reveals_all = request.access.reveals_all()
        self.authorizer = request.services.host.authorizer
        # What an action is given, to be found again in what its function says.
        self.hidden: list[Hidden] = []

    def made_from(self, field: RuledField) -> list[RuledField]:
        """The field, and those that it is computed from: it is shown only if they all may be."""
        used = filter(None, (self.sight.catalog.used_field(field.entity, use) for use in field.spec.uses))
        return [field, *(self.sight.fields(entity)[name] for entity, name in used)]

    def rows(self, field: RuledField) -> RowRules:
        """The rows whose field the roles reveal."""
        access = self.request.access
        if self._reveals_all and field.kind is not Kind.SECRET and not field.spec.uses:
            return access.readable_rows(field.entity)
        rules = access.revealable_rows(field.entity, field.name, field.kind)
        for used in self.made_from(field)[1:] if field.spec.uses else ():
            theirs = access.revealable_rows(used.entity, used.name, used.kind)
            if not theirs or (used.entity != field.entity and theirs != access.readable_rows(used.entity)):
                return ()
            if used.entity == field.entity and theirs != (EVERY_ROW,):
                rules = tuple(rule for rule in theirs if rule in rules or rules == (EVERY_ROW,))
        return rules

    @cached_property
    def quotable(self) -> list[RuledField]:
        """The fields whose values a text may quote, and which can be found there."""
        fields = (field for name in self.sight.catalog.entities for field in self.sight.fields(name).values())
        return [f for f in fields if f.kind is not Kind.SECRET and (f.kind is not Kind.VALUE or f.treatment)]

    @cached_property
    def denied_kinds(self) -> frozenset[Kind]:
        """A text doesn't say whose value it quotes, so one denied field or row denies the whole kind."""
        access = self.request.access
        if self._reveals_all:
            return SECRETS
        places = [(field.entity, field.name, field.kind) for field in self.quotable]
        places += (("text", kind, kind) for kind in set(Kind) - {kind for *_, kind in places})
        return frozenset(
            kind for entity, name, kind in places if not access.reveals_everywhere(entity, name, kind)
        )

    def refused(self, asked: Iterable[tuple[RuledField, Record]]) -> Collection[tuple[RuledField, object]]:
        """Which of these fields and identities the authorizer refuses, asked in one batch."""
        resources = {
            (field, record.identity): Resource(
                field.entity,
                field.name,
                None if field.kind is Kind.VALUE else field.kind,
                record.key,
                record.attributes,
            )
            for field, record in (asked if self.authorizer else ())
        }
        if not resources:
            return ()
        access, (purpose, _, _, context) = self.request.access, self.request.occasion
        asking = Asking(
            access.principal, self.operation, self._action, purpose, context, access.is_glass_broken
        )
        answers = self.request.services.host.allowed(asking, list(resources.values()))
        return {name for name, is_allowed in zip(resources, answers, strict=True) if not is_allowed}
