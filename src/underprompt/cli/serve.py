"""`underprompt serve`."""

from underprompt.cli import _web as web
from underprompt.core.errors import SetupError


def serve(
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
    """Serve the HTTP API."""
    bearer = web.bearer_settings(issuer, audience, jwks_url, tenant_claim, roles_claim, rate)
    if bearer is None:
        raise SetupError(
            "no_authentication",
            "It never runs without authentication. Give --issuer, --audience and --jwks-url.",
        )
    with web.needs_extra("serve"):
        web.run(
            web.Settings(url=url or f"http://{host}:{port}", gate=gate, bearer=bearer), host, port, workers
        )
