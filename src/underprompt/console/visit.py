"""One request of a signed-in person, in one of their tenants."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote

from starlette.datastructures import FormData
from starlette.requests import Request as Http
from starlette.responses import Response

from underprompt.console.model import Model
from underprompt.console.screen import TENANT, Screen
from underprompt.core.errors import Refusal
from underprompt.core.principal import Principal
from underprompt.gate.gate import Gate
from underprompt.gate.reveal.standing import reauthorise
from underprompt.gate.session import Session
from underprompt.policy.roles import Permission

# A person, or a person and the purpose that they are held to. None if nobody is signed in.
Identity = Principal | tuple[Principal, str] | None
Identify = Callable[[Http], Identity | Awaitable[Identity]]

CHANNEL = "console"


class Site(NamedTuple):
    gate: Gate
    identify: Identify | None
    model: Model | None
    sign_in_url: str | None
    links: bool


class Visit:
    """`request` has the policy and the roles as they are now."""

    def __init__(self, site: Site, http: Http, person: Principal, purpose: str, form: FormData) -> None:
        self.site = site
        self.http = http
        self.screen = Screen(http, person.locale)
        # In all of their tenants.
        self.person = replace(person, locale=self.screen.locale)
        members, chosen = self.person.in_each_tenant(), unquote(http.cookies.get(TENANT, ""))
        self.member = next((each for each in members if each.tenant == chosen), members[0])
        self._purpose = purpose
        self._form = form
        self.session = self.open_session()
        self.request = self.session.request()
        self.request.refresh()
        reauthorise(self.request, self.request.event(CHANNEL))
        # It names the tenant, so a form from a tab that shows another one is refused.
        self.csrf = self.request.state.keyring.derive("csrf", person.user, person.session).hex()

    def open_session(self, conversation: str | None = None, *, everywhere: bool = False) -> Session:
        return self.site.gate.session(
            self.person if everywhere else self.member,
            purpose=self._purpose,
            conversation=conversation,
            channel=CHANNEL,
        )

    def check_form(self) -> None:
        if self.http.method == "POST" and not hmac.compare_digest(
            self.given("csrf").encode(), self.csrf.encode()
        ):
            raise stale_form()

    def require_role(self) -> None:
        if not self.request.access.has_role:
            raise Refusal("forbidden", "This account has no role here.")

    def require(self, permission: Permission, tool: str) -> None:
        """A refusal is logged."""
        if not self.can(permission):
            self.request.step(tool, lambda _: self.request.require(permission))

    def can(self, permission: Permission) -> bool:
        return self.request.access.can(permission)

    @property
    def may_play(self) -> bool:
        """The playground shows all that the model got, which some roles may not be shown."""
        sees_all = self.request.access.reveals_all() and not self.request.services.host.authorizer
        return sees_all or self.can("edit_policy")

    def all_given(self, name: str) -> list[str]:
        source = self._form if self.http.method == "POST" else self.http.query_params
        return [str(value) for value in source.getlist(name)]

    def given(self, name: str) -> str:
        return next(iter(self.all_given(name)), "").strip()

    def number(self, name: str) -> int | None:
        text = self.given(name)
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.request.zone)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        return self.screen.page(template, status, visit=self, **values)


def stale_form() -> Refusal:
    return Refusal("stale_form", "That form is out of date, or came from another site. Load the page again.")
