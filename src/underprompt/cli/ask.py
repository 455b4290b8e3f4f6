"""`underprompt ask`."""

from typing import Annotated

from typer import Argument

from underprompt.cli._person import (
    Conversation,
    Locale,
    Purpose,
    Roles,
    Tenant,
    User,
    argument_or_stdin,
    person_session,
)
from underprompt.gate.gate import DEFAULT_PURPOSE


def ask(
    text: Annotated[str, Argument(help="The person's words, or - for standard input.")],
    *,
    user: User,
    tenant: Tenant = None,
    role: Roles = None,
    conversation: Conversation = None,
    purpose: Purpose = DEFAULT_PURPOSE,
    locale: Locale = "en",
) -> None:
    """Print the person's words as the model would get them."""
    with person_session(user, tenant, role, conversation, purpose, locale) as session:
        print(session.mask(argument_or_stdin(text)))
