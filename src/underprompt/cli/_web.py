# Older versions of Typer know only `min` and `max`.
# pyright: reportDeprecated=false
"""What `serve` and `mcp --http` share: their options, and the app that each worker builds from them."""

import os
import pkgutil
import re
import sys
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from typer import Option

from underprompt.cli._person import Person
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


def checked_url(option: str, url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise SetupError("invalid_options", f"{option} must be a whole URL, such as https://example.com.")
    return url


Url = Annotated[
    str | None,
    Option(
        envvar="UNDERPROMPT_URL",
        parser=lambda url: checked_url("--url", url),
        metavar="URL",
        help="Where people reach this server, for links.",
    ),
]
GateName = Annotated[
    str | None,
    Option("--gate", metavar="MODULE:NAME", help="Your own Gate, with its actions and authorizer."),
]
ModelName = Annotated[str | None, Option("--model", help="The playground's model, such as openai:gpt-5.")]
BaseUrl = Annotated[
    str | None, Option(help="An OpenAI-compatible server. Its key, if any, is UNDERPROMPT_MODEL_KEY.")
]


@dataclass(kw_only=True)
class Guest(Person):
    user: Annotated[str, Option(help="The person's id.", show_default=False)] = ""


@dataclass(kw_only=True)
class Server:
    host: Annotated[str, Option(help="The address to listen on.")] = DEFAULT_HOST
    port: Annotated[int, Option(min=1, max=65535)] = DEFAULT_PORT
    workers: Annotated[int, Option(min=1, help="How many processes.")] = 1
    url: Url = None
    gate: GateName = None
    issuer: Annotated[
        str | None, Option(envvar="UNDERPROMPT_ISSUER", help="Who signs the bearer tokens.")
    ] = None
    audience: Annotated[
        str | None, Option(envvar="UNDERPROMPT_AUDIENCE", help="Whom the tokens must be for.")
    ] = None
    jwks_url: Annotated[
        str | None, Option(envvar="UNDERPROMPT_JWKS_URL", help="Where the issuer's keys are.")
    ] = None
    tenant_claim: Annotated[str, Option(envvar="UNDERPROMPT_TENANT_CLAIM")] = "tenant"
    roles_claim: Annotated[str, Option(envvar="UNDERPROMPT_ROLES_CLAIM")] = "roles"
    rate: Annotated[int, Option(min=1, help="Requests a minute, for one person on one worker.")] = 600

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return self.url or f"http://{host}:{self.port}"

    def bearer(self) -> "Bearer | None":
        """Without one there is no API."""
        from underprompt.integrations.bearer import Bearer

        if not (self.issuer or self.audience or self.jwks_url):
            return None
        if not (self.issuer and self.audience and self.jwks_url):
            raise SetupError("no_authentication", "Give all three of --issuer, --audience and --jwks-url.")
        return Bearer(
            self.issuer, self.audience, self.jwks_url, self.tenant_claim, self.roles_claim, self.rate
        )


class Settings(Closed):
    """What each worker is handed."""

    server: Server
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


def load_gate(name: str | None) -> Gate:
    if name is None:
        return Gate.from_config()
    sys.path.insert(0, "")
    try:
        if isinstance(gate := pkgutil.resolve_name(name), Gate):
            return gate
        cause = "This one is no Gate"
    except (ImportError, AttributeError, ValueError) as error:
        # What is missing may be a package that the host's module imports. Other texts may hold anything.
        cause = (
            str(error) if isinstance(error, ImportError) else f"Importing it raised {type(error).__name__}"
        )
    raise SetupError("invalid_options", f"--gate must name a Gate, such as myapp.agent:gate. {cause}.")


def _forwarded(bearer: "Bearer", request: "Request") -> "Caller | None":
    """The person whose token an authenticating proxy passed on."""
    from underprompt.integrations.bearer import token_in

    token = token_in(request.headers) or request.headers.get("x-forwarded-access-token", "")
    try:
        caller = bearer.caller(token)
    except Refusal:
        return None
    bearer.count_request(caller.principal)
    return caller


@contextmanager
def needs_chat() -> Generator[None]:
    """Pydantic AI would otherwise ask its makers for its newest version, and print a banner."""
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
    with needs_extra("chat"):
        yield


def playground_model(name: str | None, base_url: str | None) -> "Model | None":
    if name is None:
        return None
    with needs_chat():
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
    from starlette.routing import Route, Router

    from underprompt.console import console_app
    from underprompt.integrations.api import api_app

    settings = Settings.model_validate_json(os.environ[_SETTINGS])
    gate, bearer = load_gate(settings.server.gate), settings.server.bearer()
    app = Router()
    if bearer and settings.with_mcp:
        from underprompt.integrations.mcp import http_app

        app = http_app(gate, bearer, url=settings.server.address)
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


def run(settings: Settings, guest: Principal | None = None) -> None:
    """`guest` gets a link to sign in with."""
    import uvicorn

    # What would stop every worker is said once here, in one line.
    server = settings.server
    if not (server.bearer() or guest):
        other = "" if settings.with_mcp else ", or --user for a sign-in link"
        raise SetupError(
            "no_authentication",
            f"It never runs without authentication. Give --issuer, --audience and --jwks-url{other}.",
        )
    playground_model(settings.model, settings.base_url)
    with load_gate(server.gate) as gate:
        if guest:
            print_link(gate, guest, server.address)
    os.environ[_SETTINGS] = settings.model_dump_json()
    # An access log would hold the links.
    uvicorn.run(
        f"{__name__}:worker_app",
        factory=True,
        host=server.host,
        port=server.port,
        workers=server.workers,
        access_log=False,
        root_path=urlsplit(server.address).path.rstrip("/"),
    )
