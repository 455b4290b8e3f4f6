"""The options of the commands that act for a person."""

import sys
from collections.abc import Generator
from contextlib import contextmanager
from typing import Annotated

from typer import Option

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


@contextmanager
def person_session(
    user: str,
    tenant: str | None,
    roles: list[str] | None,
    conversation: str | None = None,
    purpose: str = DEFAULT_PURPOSE,
    locale: str = "en",
    timezone: str = "UTC",
) -> Generator[Session]:
    principal = Principal(user, tenant, roles or ["member"], locale=locale, timezone=timezone)
    with (
        Gate.from_config() as gate,
        gate.session(principal, purpose=purpose, conversation=conversation, channel="cli") as session,
    ):
        yield session


@contextmanager
def administering(user: str | None, tenant: str | None, roles: list[str] | None) -> Generator[Request]:
    """With no person named, whoever holds the install's secrets is acting."""
    if user or roles:
        with person_session(user or "operator", tenant, roles) as session:
            yield session.request()
    else:
        with Gate.from_config() as gate:
            yield gate.operator(tenant)


def argument_or_stdin(text: str) -> str:
    return sys.stdin.read() if text == "-" else text
