"""`underprompt serve`."""

from typing import Annotated

from typer import Option

from underprompt.cli import _web as web
from underprompt.cli._person import Locale, Roles, Tenant, Timezone
from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal


def serve(
    user: Annotated[str | None, Option(help="Print a one-time link that signs this person in.")] = None,
    tenant: Tenant = None,
    role: Roles = None,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
    model: web.ModelName = None,
    base_url: web.BaseUrl = None,
    host: web.Host = web.DEFAULT_HOST,
    port: web.Port = web.DEFAULT_PORT,
    workers: web.Workers = 1,
    url: web.Url = None,
    gate: web.GateName = None,
    issuer: web.Issuer = None,
    audience: web.Audience = None,
    jwks_url: web.JwksUrl = None,
    tenant_claim: web.TenantClaim = "tenant",
    roles_claim: web.RolesClaim = "roles",
    rate: web.Rate = 600,
) -> None:
    """Serve the console and, with an issuer, the HTTP API."""
    bearer = web.bearer_settings(issuer, audience, jwks_url, tenant_claim, roles_claim, rate)
    if not (bearer or user):
        raise SetupError(
            "no_authentication",
            "It never runs without authentication. Give --user for a sign-in link, or --issuer, --audience and --jwks-url.",
        )
    guest = Principal(user, tenant, role or ["member"], locale=locale, timezone=timezone) if user else None
    with web.needs_extra("serve"):
        web.run(
            web.Settings(
                url=url or f"http://{host}:{port}", gate=gate, bearer=bearer, model=model, base_url=base_url
            ),
            host,
            port,
            workers,
            guest,
        )
