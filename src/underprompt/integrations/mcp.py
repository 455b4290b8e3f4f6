"""The tools over MCP. All that it sends may reach the model, so real values stay behind links."""

import secrets
from collections.abc import Callable
from typing import Any

from mcp import MCPError, types
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.principal import Principal
from underprompt.core.results import ToolResult
from underprompt.gate.failures import safe_error
from underprompt.gate.gate import DEFAULT_PURPOSE, Gate
from underprompt.gate.instructions import GUIDE
from underprompt.gate.links import link_to
from underprompt.gate.threads import in_thread
from underprompt.integrations.bearer import Bearer, Caller

CONVERSATION_HEADER = "Underprompt-Conversation"
MAX_BODY_BYTES = 1_000_000

_LINKS = "\n- The show tool and actions return a link. Give it to the person as it is: they sign in there to see the values."
_READ_ONLY = frozenset({"describe", "query", "read", "search", "memories", "recall", "show"})
_Context = ServerRequestContext[Any]
# Gives who is calling, and their conversation.
_Identify = Callable[[_Context], tuple[Caller, str]]


def _server(gate: Gate, pages: str, instructions: str, identify: _Identify) -> Server[Any]:
    def call(context: _Context, name: str, arguments: dict[str, Any] | None) -> ToolResult:
        caller, conversation = identify(context)
        with caller.session(gate, "mcp", conversation) as session:
            if name == "show":
                link = link_to(gate, caller.principal, session, arguments or {})
                return ToolResult(link=f"{pages}/answers/{link}")
            result = session.call(name, arguments)
        is_waiting = result.get("status") == "awaiting_approval"
        return ToolResult(result, link=f"{pages}/approvals") if is_waiting else result

    async def call_tool(context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await in_thread(call, context, params.name, params.arguments)
        except Exception as error:
            result = ToolResult(safe_error(error, "An MCP call").as_result())
        return types.CallToolResult(content=[types.TextContent(text=str(result))], is_error="error" in result)

    async def list_tools(context: _Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        try:
            caller, conversation = identify(context)
            with caller.session(gate, "mcp", conversation) as session:
                definitions = session.tools
        except Exception as error:
            raise MCPError(types.INVALID_REQUEST, safe_error(error, "An MCP request").message) from None
        tools = [
            types.Tool(
                name=tool["name"],
                description=tool["description"],
                input_schema=tool["parameters"],
                annotations=types.ToolAnnotations(read_only_hint=tool["name"] in _READ_ONLY),
            )
            for tool in definitions
        ]
        return types.ListToolsResult(tools=tools)

    pages = pages.rstrip("/")
    return Server(
        "underprompt",
        instructions=instructions + _LINKS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No tool has a parameter that goes in a header. To find that out, the SDK would list them for each call.
        get_tool_input_schema=lambda _: None,
    )


def person_server(
    gate: Gate, principal: Principal, *, pages: str, purpose: str = DEFAULT_PURPOSE
) -> Server[Any]:
    """For one person and one conversation. `pages` is where the console is served."""
    caller, conversation = Caller(principal, purpose), f"mcp {secrets.token_hex(16)}"
    with caller.session(gate, "mcp", None) as session:
        return _server(gate, pages, session.instructions, lambda _: (caller, conversation))


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


class _Verified(AccessToken):
    caller: Any


class _Verifier:
    def __init__(self, bearer: Bearer) -> None:
        self._bearer = bearer

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            caller = await self._bearer.acaller(token)
        except (Refusal, Unavailable):
            return None
        # The SDK keeps this object, so it doesn't get the token.
        return _Verified(token="", client_id="", scopes=[], subject=caller.principal.user, caller=caller)


def http_app(gate: Gate, bearer: Bearer, *, url: str, pages: str | None = None) -> Starlette:
    """For many people, at `url`/mcp. It keeps no state, so any worker serves any request."""

    def identify(context: _Context) -> tuple[Caller, str]:
        request: Any = context.request
        caller: Caller = request.user.access_token.caller
        bearer.count_request(caller.principal)
        return caller, request.headers.get(CONVERSATION_HEADER) or "mcp"

    addresses = {"issuer_url": bearer.issuer, "resource_server_url": f"{url.rstrip('/')}/mcp"}
    return _server(gate, pages or url, GUIDE, identify).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=MAX_BODY_BYTES,
        # Rebinding a name gives a page no bearer token, and `Bearer` has checked the audience.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        auth=AuthSettings.model_validate(addresses | {"validate_token_resource": False}),
        token_verifier=_Verifier(bearer),
    )
