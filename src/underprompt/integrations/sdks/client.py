"""One person's copy of a shared OpenAI or Anthropic client."""

from collections.abc import Iterable
from typing import Any, TypeVar

import httpx2

from underprompt.core.errors import SetupError
from underprompt.gate.session import Session
from underprompt.integrations.sdks.transport import AsyncMaskingTransport, MaskingTransport

Client = TypeVar("Client")

# A WebSocket would go round the transport, so the copy gets an address that none can open.
_NO_WEBSOCKETS = "refused://websockets-cannot-be-masked"


def masked(client: Client, session: Session, *, allow: Iterable[str] = ()) -> Client:
    """A copy of an SDK's client, sync or async, that masks every request for this session.

    It has the client's settings and connections. `allow` names what is sent unmasked rather than refused.
    """
    sdk: Any = client
    shared: Any = getattr(client, "_client", None)
    # A copy of a copy is for the new session alone.
    shared = getattr(getattr(shared, "_transport", None), "through", shared)
    if not isinstance(shared, httpx2.Client | httpx2.AsyncClient):
        raise SetupError("invalid_client", "Pass an OpenAI or Anthropic client that runs on httpx2.")
    # What a client adds as it builds a request. The shared one only sends.
    added: dict[str, Any] = {"headers": shared.headers, "params": shared.params, "timeout": shared.timeout}
    if isinstance(shared, httpx2.Client):
        http = httpx2.Client(transport=MaskingTransport(session, shared, allow=allow), **added)
    else:
        http = httpx2.AsyncClient(transport=AsyncMaskingTransport(session, shared, allow=allow), **added)
    options = {"websocket_base_url": _NO_WEBSOCKETS} if hasattr(client, "websocket_base_url") else {}
    return sdk.with_options(http_client=http, **options)
