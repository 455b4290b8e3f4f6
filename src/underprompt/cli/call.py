"""`underprompt call`."""

from typing import Annotated

from typer import Argument, Exit

from underprompt.cli._person import (
    Conversation,
    Locale,
    Purpose,
    Roles,
    Tenant,
    Timezone,
    User,
    argument_or_stdin,
    person_session,
)
from underprompt.gate.gate import DEFAULT_PURPOSE


def call(
    tool: Annotated[str, Argument(help="describe, query, read…")],
    arguments: Annotated[
        str, Argument(metavar="[JSON]", help="The tool's arguments, or - for standard input.")
    ] = "{}",
    *,
    user: User,
    tenant: Tenant = None,
    role: Roles = None,
    conversation: Conversation = None,
    purpose: Purpose = DEFAULT_PURPOSE,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
) -> None:
    """Make one tool call, and print what the model would get."""
    with person_session(user, tenant, role, conversation, purpose, locale, timezone) as session:
        result = session.call(tool, argument_or_stdin(arguments))
    print(result)
    if "error" in result:
        raise Exit(1)
