# Older versions of Typer know only `min` and `max`.
# pyright: reportDeprecated=false
"""What `serve` and `mcp --http` share: their options, and the app that each worker builds from them."""

import os
import pkgutil
import sys
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from typer import Option

from underprompt.core.errors import Refusal, SetupError
from underprompt.core.principal import Principal
from underprompt.core.validation import Closed
from underprompt.gate.gate import Gate

if TYPE_CHECKING:
    from starlette.requests import Request

    from underprompt.console import Model
    from underprompt.integrations.bearer import Bearer, Caller

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8400
_SETTINGS = "UNDERPROMPT_WORKER_SETTINGS"

Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int, Option(min=1, max=65535)]
Workers = Annotated[int, Option(min=1, help="How many processes.")]
Url = Annotated[
    str | None, Option(envvar="UNDERPROMPT_URL", help="Where people reach this server, for links.")
]
GateName = Annotated[
    str | None,
    Option("--gate", metavar="MODULE:NAME", help="Your own Gate, with its actions and authorizer."),
]
Issuer = Annotated[str | None, Option(envvar="UNDERPROMPT_ISSUER", help="Who signs the bearer tokens.")]
Audience = Annotated[str | None, Option(envvar="UNDERPROMPT_AUDIENCE", help="Whom the tokens must be for.")]
JwksUrl = Annotated[str | None, Option(envvar="UNDERPROMPT_JWKS_URL", help="Where the issuer's keys are.")]
TenantClaim = Annotated[str, Option(envvar="UNDERPROMPT_TENANT_CLAIM")]
RolesClaim = Annotated[str, Option(envvar="UNDERPROMPT_ROLES_CLAIM")]
Rate = Annotated[int, Option(min=1, help="Requests a minute, for one person on one worker.")]
ModelName = Annotated[str | None, Option("--model", help="The playground's model, such as openai:gpt-5.")]
BaseUrl = Annotated[
    str | None, Option(help="An OpenAI-compatible server. Its key, if any, is UNDERPROMPT_MODEL_KEY.")
]


class Settings(Closed):
    url: str
    gate: str | None
    # The arguments of a `Bearer`. Without them there is no API.
    bearer: dict[str, Any] | None
    with_mcp: bool = False
    # With MCP, real values take a token for this audience. A client may show its own token to the model.
    pages_audience: str | None = None
    model: str | None = None
    base_url: str | None = None


@contextmanager
def needs_extra(extra: str) -> Generator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise SetupError(
            "missing_extra", f"This command needs an extra. Install underprompt[{extra}]."
        ) from None


def bearer_settings(
    issuer: str | None,
    audience: str | None,
    jwks_url: str | None,
    tenant_claim: str,
    roles_claim: str,
    rate: int,
) -> dict[str, Any] | None:
    if not (issuer or audience or jwks_url):
        return None
    if not (issuer and audience and jwks_url):
        raise SetupError("no_authentication", "Give all three of --issuer, --audience and --jwks-url.")
    named = {"issuer": issuer, "audience": audience, "jwks_url": jwks_url, "requests_per_minute": rate}
    return named | {"tenant_claim": tenant_claim, "roles_claim": roles_claim}


def load_gate(name: str | None) -> Gate:
    if name is None:
        return Gate.from_config()
    sys.path.insert(0, "")
    try:
        gate = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        gate = None
    if not isinstance(gate, Gate):
        raise SetupError(
            "invalid_options", "--gate must name a Gate that imports from here, such as myapp.agent:gate."
        )
    return gate


def _bearer(settings: Settings) -> "Bearer | None":
    from underprompt.integrations.bearer import Bearer

    return Bearer(**settings.bearer) if settings.bearer else None


def _forwarded(bearer: "Bearer", request: "Request") -> "Caller | None":
    """The person whose token an authenticating proxy passed on."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token if scheme.lower() == "bearer" else request.headers.get("x-forwarded-access-token", "")
    try:
        caller = bearer.caller(token)
    except Refusal:
        return None
    bearer.count_request(caller.principal)
    return caller


def playground_model(name: str | None, base_url: str | None) -> "Model | None":
    if name is None:
        return None
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
    with needs_extra("chat"):
        from underprompt.integrations.assistant import assistant, run_turn
    from underprompt.console import Model

    # A wrong name or a missing key is said at the start.
    assistant(name, base_url)
    return Model(name, partial(run_turn, name, base_url=base_url))


def print_link(gate: Gate, principal: Principal, url: str) -> None:
    from underprompt.console import link_url
    from underprompt.gate.sign_ins import LINK_MINUTES

    link = link_url(gate, principal, url)
    print(f"Open this link to sign in. It works once, within {LINK_MINUTES} minutes:", file=sys.stderr)
    print(link, flush=True)


def worker_app() -> Any:
    """Uvicorn calls this in each worker process."""
    from starlette.applications import Starlette
    from starlette.routing import Route

    from underprompt.console import console_app
    from underprompt.integrations.api import api_app

    settings = Settings.model_validate_json(os.environ[_SETTINGS])
    gate, bearer = load_gate(settings.gate), _bearer(settings)
    app = Starlette()
    if bearer and settings.with_mcp:
        from underprompt.integrations.mcp import http_app

        app = http_app(gate, bearer, url=settings.url)
    if bearer:
        paths = ["/healthz", "/readyz"]
        if settings.pages_audience:
            bearer = replace(bearer, audience=settings.pages_audience)
        api = api_app(gate, bearer)
        if settings.pages_audience or not settings.with_mcp:
            paths += "/v1/{rest:path}", "/openapi.json"
        else:
            bearer = None
        app.routes.extend(Route(path, api) for path in paths)
    model = playground_model(settings.model, settings.base_url)
    app.mount("", console_app(gate, bearer and partial(_forwarded, bearer), links=True, model=model))
    return app


def run(settings: Settings, host: str, port: int, workers: int, guest: Principal | None = None) -> None:
    """`guest` gets a link to sign in with."""
    import uvicorn

    # What would stop every worker is said once here, in one line.
    _bearer(settings)
    playground_model(settings.model, settings.base_url)
    with load_gate(settings.gate) as gate:
        if guest:
            print_link(gate, guest, settings.url)
    os.environ[_SETTINGS] = settings.model_dump_json()
    # An access log would hold the links.
    uvicorn.run(
        f"{__name__}:worker_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        access_log=False,
        root_path=urlsplit(settings.url).path.rstrip("/"),
    )
