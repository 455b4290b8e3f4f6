"""One request on its way out: which endpoint it is for, its turns, and the request that takes its place."""

from collections.abc import Collection

import httpx2
import orjson

from underprompt.core.errors import Refusal
from underprompt.integrations.walking.bodies import CHAT, EMBEDDINGS, MESSAGES, RESPONSES
from underprompt.integrations.walking.replies import ChatReader, MessagesReader, ReplyReader, ResponsesReader
from underprompt.integrations.walking.walk import Shape, Walk, too_deep

MAX_BODY_BYTES = 64_000_000

# By how the path ends, since a base URL may have any prefix.
_ENDPOINTS: dict[str, tuple[Shape, type[ReplyReader] | None]] = {
    "/chat/completions": (CHAT, ChatReader),
    "/responses": (RESPONSES, ResponsesReader),
    "/responses/input_tokens": (RESPONSES, None),
    "/embeddings": (EMBEDDINGS, None),
    "/v1/messages": (MESSAGES, MessagesReader),
    "/v1/messages/count_tokens": (MESSAGES, None),
}
_QUERY_KEYS = frozenset({"beta", "api-version"})
_NOT_JSON = "Nothing was sent: the body isn't plain JSON. Send JSON, in one piece."


class Outgoing:
    """Raises `Refusal` unless all of the request can be masked or is allowed."""

    def __init__(self, request: httpx2.Request, allow: Collection[str]) -> None:
        self._request = request
        self._walk = Walk(allow)
        self._body: object = None
        self.turns = self._walk.turns
        self.reader: ReplyReader | None = None
        path = request.url.path
        end = next(filter(path.endswith, _ENDPOINTS), None) if request.method == "POST" else None
        if end:
            shape, reader = _ENDPOINTS[end]
            self._read(shape)
            self.reader = reader and reader()
        elif not any(name.startswith("/") and path.endswith(name) for name in allow):
            raise Refusal(
                "unknown_endpoint",
                "Nothing was sent: only Chat Completions, Responses, Messages and embeddings can be masked. "
                'To send another request unmasked, allow the end of its path, as in allow=["/models"].',
            )

    def _read(self, shape: Shape) -> None:
        url = self._request.url
        if url.query and not _QUERY_KEYS.union(self._walk.allow).issuperset(url.params):
            raise Refusal(
                "unknown_shape",
                "Nothing was sent: the URL has an unknown query parameter. Leave it out, or name it in `allow`.",
            )
        try:
            if len(content := self._request.content) > MAX_BODY_BYTES:
                raise Refusal("too_large", f"A request may have {MAX_BODY_BYTES:,} bytes. Send less.")
            self._body, fault = orjson.loads(content), ""
        except (httpx2.RequestNotRead, orjson.JSONDecodeError) as error:
            # The error holds the body, so ours is raised outside this block.
            fault = str(error)
        if self._body is None:
            raise too_deep() if "depth" in fault else Refusal("unknown_shape", _NOT_JSON)
        self._walk.over(shape, self._body)

    def masked(self, texts: list[str]) -> httpx2.Request:
        """`texts` are the turns, masked. The body is always written again, so only what was walked is sent."""
        request = self._request
        if self._body is None:
            return request
        self._walk.fill(texts)
        try:
            content = orjson.dumps(self._body)
        except orjson.JSONEncodeError:
            raise too_deep() from None
        masked = httpx2.Request(
            "POST",
            request.url,
            headers=request.headers,
            stream=httpx2.ByteStream(content),
            extensions=request.extensions,
        )
        masked.headers["Content-Length"] = str(len(content))
        masked.read()
        return masked
