"""The gate: one for each process, shared by its threads."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from underprompt.access.authorizer import Authorizer
from underprompt.answer import Answer
from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal
from underprompt.gate.host import Host, RefreshPrincipal
from underprompt.gate.request import Occasion, Request
from underprompt.gate.search.model import Embedder
from underprompt.gate.services import Services
from underprompt.gate.session import Session
from underprompt.gate.tools import BUILT_IN_TOOLS
from underprompt.policy.catalog import Catalog
from underprompt.policy.config import CONFIG_NAME, load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.database import Database

if TYPE_CHECKING:
    from underprompt.gate.erasure import Erased

DEFAULT_PURPOSE = "general"

F = TypeVar("F", bound=Callable[..., Any])


class Gate:
    def __init__(self, catalog: Catalog, credentials: Credentials) -> None:
        self.catalog = catalog
        self.services = Services(Database(catalog, credentials))
        self.tools = {tool.name: tool for tool in BUILT_IN_TOOLS}

    @classmethod
    def from_config(
        cls,
        path: str | Path = CONFIG_NAME,
        *,
        authorizer: Authorizer | None = None,
        refresh_principal: RefreshPrincipal | None = None,
        embedder: Embedder | None = None,
    ) -> Self:
        """Raises `SetupError` unless the catalog, the root key and the install agree.

        Before any value is shown or used, `refresh_principal` gives the person as they are now, and
        `authorizer` is asked about each field that their roles allow. `embedder` takes the place of search's local model.
        """
        catalog, host = load_catalog(Path(path)), Host(authorizer, refresh_principal)
        host.check(catalog)
        gate = cls(catalog, Credentials(Path(path).parent))
        gate.services.host = host
        if embedder:
            gate.services.embedder = embedder
        return gate

    @overload
    def action(self, function: F, /) -> F: ...

    @overload
    def action(
        self,
        /,
        *,
        approval: bool = True,
        roles: Iterable[str] | None = None,
        minutes: float = 60,
        share_result: bool = False,
    ) -> Callable[[F], F]: ...

    def action(self, function: Any = None, /, **options: Any) -> Any:
        """Makes a typed function a tool. By default it runs only if the person approves within `minutes`.

        `roles` limits who may use it. With `share_result` the model gets its return value, masked.
        """
        from underprompt.gate.actions.running import register

        decorate = partial(register, self.tools, self.services, **options)
        return decorate(function) if function else decorate

    def session(
        self,
        principal: Principal,
        *,
        purpose: str = DEFAULT_PURPOSE,
        conversation: str | None = None,
        context: Mapping[str, Any] | None = None,
        rules: Iterable[Mapping[str, Any]] = (),
        exclude: Iterable[str] = (),
        channel: str = "python",
        on_show: Callable[[Answer], object] | None = None,
    ) -> Session:
        """One request. Its tokens end with it, unless it names a `conversation`.

        `rules` and `exclude` tighten the policy from here on. `on_show` gets each answer of the `show` tool.
        """
        members = principal.in_each_tenant()
        if self.catalog.tenant and any(member.tenant is None for member in members):
            raise SetupError(
                "invalid_principal", f"Name the person's tenant: a value of {self.catalog.tenant}."
            )
        if not self.catalog.tenant and any(member.tenant is not None for member in members):
            raise SetupError("invalid_principal", "This catalog has no tenants. Leave the tenant out.")
        occasion = Occasion.checked(purpose, conversation, channel, context or {})
        session = Session(
            [Request(self.services, member, occasion) for member in members], self.tools, on_show
        )
        if rules or exclude:
            session.tighten(rules, exclude=exclude)
        return session

    def operator(self, tenant: str | None = None) -> Request:
        """For whoever runs the install and holds its secrets. It administers a tenant, and reads no records."""
        request = self.session(
            Principal("operator", tenant), purpose="administration", channel="cli"
        ).request()
        request.access.is_operator = True
        return request

    def erase(self, entity: str, key: object, *, tenant: object = None) -> "Erased":
        """Removes a record, and those that belong to it, from every store of ours. With no tenant, in each."""
        from underprompt.gate.erasure import erase_record

        return erase_record(self.services.database, self.operator, entity, key, tenant)

    def erase_user(self, user: object, *, tenant: object = None) -> "Erased":
        """Removes what is stored for a user of the assistant."""
        from underprompt.gate.erasure import erase_user

        return erase_user(self.services.database, self.operator, user, tenant)

    def close(self) -> None:
        self.services.known.close()
        self.services.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
