"""The options of the commands that act for a person."""

import sys
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from underprompt.core.errors import Refusal
from underprompt.core.principal import Principal
from underprompt.gate.gate import DEFAULT_PURPOSE, Gate
from underprompt.gate.request import Request
from underprompt.gate.session import Session

User = Annotated[str, Option(help="The person's id.")]
Tenant = Annotated[str | None, Option(help="Their tenant. None for a single-tenant database.")]
Purpose = Annotated[str, Option(help="What the request is for. Roles may reveal by purpose.")]


@dataclass(kw_only=True)
class Person:
    """Subclass it where `--user` has a default."""

    user: User
    tenant: Tenant = None
    role: Annotated[list[str] | None, Option(help="Their role; repeat it for several. Default: member.")] = (
        None
    )
    locale: Annotated[str, Option(help="Their language, such as es.")] = "en"
    timezone: Annotated[str, Option(help="Their time zone, such as Europe/Madrid.")] = "UTC"

    def principal(self) -> Principal:
        roles = self.role or ["member"]
        return Principal(self.user, self.tenant, roles, locale=self.locale, timezone=self.timezone)


@dataclass(kw_only=True)
class Asker(Person):
    conversation: Annotated[
        str | None, Option(help="Any name. Without one, tokens end with the command.")
    ] = None
    purpose: Purpose = DEFAULT_PURPOSE

    @contextmanager
    def session(self) -> Generator[Session]:
        principal = self.principal()
        with (
            Gate.from_config() as gate,
            gate.session(
                principal, purpose=self.purpose, conversation=self.conversation, channel="cli"
            ) as session,
        ):
            yield session


@dataclass(kw_only=True)
class Administrator(Person):
    user: Annotated[str, Option(help="Act as this person. Default: as the install's operator.")] = ""

    @contextmanager
    def request(self) -> Generator[Request]:
        """With no person named, whoever holds the install's secrets is acting, and is shown no record."""
        is_operator = not (self.user or self.role)
        roles = () if is_operator else self.role or ["member"]
        principal = Principal(
            self.user or "operator", self.tenant, roles, locale=self.locale, timezone=self.timezone
        )
        with (
            Gate.from_config() as gate,
            gate.session(principal, purpose="administration", channel="cli") as session,
        ):
            session.request().access.is_operator = is_operator
            yield session.request()


def argument_or_stdin(text: str) -> str:
    """Standard input is UTF-8 whatever the locale, as the output is."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text
    except UnicodeDecodeError:
        raise Refusal("invalid_arguments", "Standard input isn't UTF-8. Save it as UTF-8.") from None
