"""What the host adds to a gate: its authorizer, its word on who a person is now, and its actions."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING

from underprompt.access.authorizer import Asking, Authorizer, Resource
from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal
from underprompt.policy.catalog import Catalog
from underprompt.policy.config import field_at

if TYPE_CHECKING:
    from underprompt.gate.actions.action import Action

# Returns the person as they are now, or None if they have no access any more.
RefreshPrincipal = Callable[[Principal], Principal | None]


def note_failure(what: str, error: BaseException) -> None:
    """Only the exception's type is logged: its message and traceback may quote a value."""
    logging.getLogger("underprompt").warning("%s raised %s.", what, type(error).__name__)


@dataclass(repr=False)
class Host:
    authorizer: Authorizer | None = None
    refresh_principal: RefreshPrincipal | None = None
    actions: dict[str, Action] = field(default_factory=dict[str, "Action"])

    def check(self, catalog: Catalog) -> None:
        if any(
            map(iscoroutinefunction, (self.refresh_principal, self.authorizer and self.authorizer.allows))
        ):
            raise SetupError(
                "invalid_authorizer",
                "refresh_principal and an authorizer's `allows` run in a thread. Remove `async`.",
            )
        for name, paths in self.authorizer.attributes.items() if self.authorizer else ():
            for path in paths:
                spec = name in catalog.entities and field_at(catalog, catalog.entities[name], path)
                if not spec or spec.kind == "secret":
                    raise SetupError(
                        "invalid_authorizer",
                        f"The authorizer's attribute {name}.{path} is a secret or no listed field. Correct it.",
                    )

    def current(self, principal: Principal) -> Principal:
        """The person now. If the callback fails, or names someone else, they have no role."""
        if self.refresh_principal is None:
            return principal
        try:
            fresh = self.refresh_principal(principal)
            for member in fresh.in_each_tenant() if fresh else ():
                if (member.user, member.tenant) == (principal.user, principal.tenant):
                    return member
        except Exception as error:
            note_failure("refresh_principal", error)
        return replace(principal, roles=())

    def allowed(self, asking: Asking, resources: Sequence[Resource]) -> list[bool]:
        assert self.authorizer
        try:
            answers = self.authorizer.allows(asking, resources)
            return [answer is True for answer, _ in zip(answers, resources, strict=True)]
        except Exception as error:
            note_failure("The authorizer", error)
            return [False] * len(resources)
