"""The person on whose behalf a request runs. Only the host builds one."""

import zoneinfo
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from underprompt.core.errors import SetupError

MAX_ID_LENGTH = 255


def checked_id(value: object, what: str) -> str:
    text = "" if value is None else str(value)
    if not 0 < len(text) <= MAX_ID_LENGTH or not text.isprintable():
        raise SetupError(
            "invalid_principal", f"The {what} must be 1 to {MAX_ID_LENGTH} printable characters."
        )
    return text


def _role_names(roles: Iterable[str]) -> tuple[str, ...]:
    return (roles,) if isinstance(roles, str) else tuple(roles)


@dataclass(frozen=True, repr=False)
class Principal:
    """An authenticated person. One in several tenants has `tenants`, each with its roles, in place of `tenant`."""

    user: str
    tenant: str | None = None
    roles: Iterable[str] = ()
    _: KW_ONLY
    tenants: Mapping[str, Iterable[str]] = field(default_factory=dict[str, Iterable[str]])
    # The host's login session: tokens don't outlive it.
    session: str | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict[str, Any])
    locale: str = "en"
    timezone: str = "UTC"

    def __post_init__(self) -> None:
        if self.tenants and (self.tenant is not None or self.roles):
            raise SetupError("invalid_principal", "Give either `tenants`, or `tenant` with `roles`.")
        try:
            zoneinfo.ZoneInfo(self.timezone)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            raise SetupError(
                "invalid_principal", "Unknown time zone. Use a name like Europe/Madrid."
            ) from None
        tenants = {checked_id(name, "tenant"): _role_names(roles) for name, roles in self.tenants.items()}
        object.__setattr__(self, "user", checked_id(self.user, "user"))
        object.__setattr__(self, "roles", _role_names(self.roles))
        object.__setattr__(self, "tenants", tenants)
        if self.tenant is not None:
            object.__setattr__(self, "tenant", checked_id(self.tenant, "tenant"))

    def in_each_tenant(self) -> list[Self]:
        """This person as a member of one tenant at a time."""
        each = [replace(self, tenant=name, roles=roles, tenants={}) for name, roles in self.tenants.items()]
        return each or [self]

    def __repr__(self) -> str:
        # The user may be a mail address, and the session is a credential.
        return f"Principal(tenant={self.tenant!r}, roles={self.roles!r})"
