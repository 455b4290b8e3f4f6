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
OptionalUser = Annotated[str | None, Option(help="Act as this person. Default: as the install's operator.")]
Tenant = Annotated[str | None, Option(help="Their tenant. None for a single-tenant database.")]
Roles = Annotated[
    list[str] | None, Option("--role", help="Their role; repeat it for several. Default: member.")
]
Conversation = Annotated[str | None, Option(help="Any name. Without one, tokens end with the command.")]
Purpose = Annotated[str, Option(help="What the request is for. Roles may reveal by purpose.")]
Locale = Annotated[str, Option(help="Their language, such as es.")]
Timezone = Annotated[str, Option(help="Their time zone, such as Europe/Madrid.")]


@dataclass(kw_only=True)
class Person:
    """Subclass it where `--user` has a default."""

    user: User
    tenant: Tenant = None
    role: Roles = None
    locale: Locale = "en"
    timezone: Timezone = "UTC"

    def principal(self) -> Principal:
        roles = self.role or ["member"]
        return Principal(self.user, self.tenant, roles, locale=self.locale, timezone=self.timezone)


@dataclass(kw_only=True)
class Asker(Person):
    conversation: Conversation = None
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


@contextmanager
def administering(user: str | None, tenant: str | None, roles: list[str] | None) -> Generator[Request]:
    """With no person named, whoever holds the install's secrets is acting."""
    if user or roles:
        with Asker(user=user or "operator", tenant=tenant, role=roles).session() as session:
            yield session.request()
    else:
        with Gate.from_config() as gate:
            yield gate.operator(tenant)


def argument_or_stdin(text: str) -> str:
    """Standard input is UTF-8 whatever the locale, as the output is."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text
    except UnicodeDecodeError:
        raise Refusal("invalid_arguments", "Standard input isn't UTF-8. Save it as UTF-8.") from None
