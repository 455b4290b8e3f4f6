"""`underprompt reveal`."""

from typing import Annotated, Literal

from typer import Argument, Option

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
from underprompt.core.results import to_json
from underprompt.gate.gate import DEFAULT_PURPOSE


def reveal(
    plan: Annotated[str, Argument(metavar="PLAN_JSON", help="The model's plan, or - for standard input.")],
    *,
    user: User,
    medium: Annotated[Literal["text", "html", "markdown", "json"], Option("--format")] = "text",
    tenant: Tenant = None,
    role: Roles = None,
    conversation: Conversation = None,
    purpose: Purpose = DEFAULT_PURPOSE,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
) -> None:
    """Fill a plan with real values, and print what the person would get."""
    with person_session(user, tenant, role, conversation, purpose, locale, timezone) as session:
        answer = session.reveal(argument_or_stdin(plan))
    print(to_json({"parts": answer.parts}) if medium == "json" else getattr(answer, medium))
