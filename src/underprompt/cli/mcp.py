"""`underprompt mcp`."""

from typing import Annotated

from typer import Option

from underprompt.cli import _web as web
from underprompt.cli._person import Locale, Purpose, Roles, Tenant, Timezone
from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal
from underprompt.gate.gate import DEFAULT_PURPOSE


def mcp(
    user: Annotated[str | None, Option(help="The person to serve over stdio.")] = None,
    tenant: Tenant = None,
    role: Roles = None,
    purpose: Purpose = DEFAULT_PURPOSE,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
    http: Annotated[
        bool, Option("--http", help="Serve many people at /mcp, each by their bearer token.")
    ] = False,
    host: web.Host = web.DEFAULT_HOST,
    port: web.Port = web.DEFAULT_PORT,
    workers: web.Workers = 1,
    url: web.Url = None,
    gate: web.GateName = None,
    issuer: web.Issuer = None,
    audience: web.Audience = None,
    pages_audience: Annotated[
        str | None, Option(help="Another audience, whose tokens open the pages and the HTTP API.")
    ] = None,
    jwks_url: web.JwksUrl = None,
    tenant_claim: web.TenantClaim = "tenant",
    roles_claim: web.RolesClaim = "roles",
    rate: web.Rate = 600,
) -> None:
    """Serve the tools to an MCP client."""
    url = url or f"http://{host}:{port}"
    if http == bool(user):
        raise SetupError(
            "invalid_options", "Give either --user, for stdio, or --http, where tokens name the people."
        )
    with web.needs_extra("mcp"):
        import anyio

        from underprompt.integrations.mcp import person_server, serve_stdio

    if user:
        principal = Principal(user, tenant, role or ["member"], locale=locale, timezone=timezone)
        with web.load_gate(gate) as opened:
            anyio.run(serve_stdio, person_server(opened, principal, pages=url, purpose=purpose))
    elif bearer := web.bearer_settings(issuer, audience, jwks_url, tenant_claim, roles_claim, rate):
        if pages_audience == audience:
            raise SetupError(
                "invalid_options",
                "An MCP token must not open real values. Give --pages-audience another name.",
            )
        settings = web.Settings(
            url=url, gate=gate, bearer=bearer, with_mcp=True, pages_audience=pages_audience
        )
        web.run(settings, host, port, workers)
    else:
        raise SetupError(
            "no_authentication",
            "It never runs without authentication. Give --issuer, --audience and --jwks-url.",
        )
