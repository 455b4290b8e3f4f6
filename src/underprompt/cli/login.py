"""`underprompt login`."""

from underprompt.cli import _web as web
from underprompt.cli._person import Locale, Roles, Tenant, Timezone, User
from underprompt.core.principal import Principal


def login(
    user: User,
    tenant: Tenant = None,
    role: Roles = None,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
    url: web.Url = None,
) -> None:
    """Print a link that signs a person in to the console, once."""
    principal = Principal(user, tenant, role or ["member"], locale=locale, timezone=timezone)
    with web.needs_extra("serve"), web.load_gate(None) as gate:
        web.print_link(gate, principal, url or f"http://{web.DEFAULT_HOST}:{web.DEFAULT_PORT}")
