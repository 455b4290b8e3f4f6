"""`underprompt mcp`."""

from typing import Annotated

from typer import Option

from underprompt.cli import _web as web
from underprompt.cli._groups import with_groups
from underprompt.cli._person import Purpose
from underprompt.core.errors import SetupError
from underprompt.gate.gate import DEFAULT_PURPOSE


@with_groups
def mcp(
    person: web.Guest,
    server: web.Server,
    purpose: Purpose = DEFAULT_PURPOSE,
    http: Annotated[
        bool, Option("--http", help="Serve many people at /mcp, each by their bearer token.")
    ] = False,
    pages_audience: Annotated[
        str | None, Option(help="Another audience, whose tokens open the pages and the HTTP API.")
    ] = None,
) -> None:
    """Serve the tools to an MCP client: to --user over stdio, or to many people over HTTP."""
    if http == bool(person.user):
        raise SetupError(
            "invalid_options", "Give either --user, for stdio, or --http, where tokens name the people."
        )
    if pages_audience and pages_audience == server.audience:
        raise SetupError(
            "invalid_options", "An MCP token must not open real values. Give --pages-audience another name."
        )
    with web.needs_extra("mcp"):
        import anyio

        from underprompt.integrations.mcp import person_server, serve_stdio

    if http:
        if server.issuer:
            # Clients are sent there to sign in.
            web.checked_url("--issuer", server.issuer)
        web.run(web.Settings(server=server, with_mcp=True, pages_audience=pages_audience))
    else:
        with web.load_gate(server.gate) as gate:
            served = person_server(gate, person.principal(), pages=server.address, purpose=purpose)
            anyio.run(serve_stdio, served)
