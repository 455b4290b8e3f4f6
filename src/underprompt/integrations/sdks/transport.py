"""The last net: an httpx2 transport that masks each request for one session, and records what the model replies."""

import sys
from collections.abc import AsyncIterator, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Generic, TypeVar

import httpx2
from anyio import CancelScope

from underprompt.core.errors import UnderpromptError
from underprompt.gate.session import Session
from underprompt.integrations.sdks.outgoing import Outgoing
from underprompt.integrations.walking.replies import ReplyReader
from underprompt.integrations.walking.walk import allowed

Client = TypeVar("Client", httpx2.Client, httpx2.AsyncClient)


class _Masking(Generic[Client]):
    def __init__(self, session: Session, through: Client, *, allow: Iterable[str] = ()) -> None:
        """Masked requests go out `through` a client that any number of sessions may share, and that stays open.

        `allow` names the keys, types and endpoints that are sent unmasked rather than refused.
        """
        self._session = session
        self.through: Client = through
        self._allow = allowed(allow)


class MaskingTransport(_Masking[httpx2.Client], httpx2.BaseTransport):
    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        with _past_retries():
            outgoing = Outgoing(request, self._allow)
            masked = outgoing.masked(self._session.mask_turns(outgoing.turns))
        response = self.through.send(masked, stream=True)
        if not outgoing.reader or not response.is_success:
            return response
        if _is_events(response):
            return _decoded(response, _Recorded(self._session, response, outgoing.reader))
        outgoing.reader.read(response.read())
        _record(self._session, outgoing.reader)
        return response


class AsyncMaskingTransport(_Masking[httpx2.AsyncClient], httpx2.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        with _past_retries():
            outgoing = Outgoing(request, self._allow)
            masked = outgoing.masked(await self._session.amask_turns(outgoing.turns))
        response = await self.through.send(masked, stream=True)
        if not outgoing.reader or not response.is_success:
            return response
        if _is_events(response):
            return _decoded(response, _Recorded(self._session, response, outgoing.reader))
        outgoing.reader.read(await response.aread())
        await _arecord(self._session, outgoing.reader)
        return response


class _Recorded(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Hands on each chunk as it comes. The turn is recorded just before its end, so before its tools run."""

    def __init__(self, session: Session, response: httpx2.Response, reader: ReplyReader) -> None:
        self._session = session
        self._response = response
        self._reader = reader
        # Bytes that need no decoding are spared the response's three generators.
        is_plain = "content-encoding" not in response.headers and not response.is_stream_consumed
        self._plain: Any = response.stream if is_plain else None

    def __iter__(self) -> Iterator[bytes]:
        ends_with = self._reader.feed
        for chunk in self._plain or self._response.iter_bytes():
            if ends_with(chunk):
                _record(self._session, self._reader)
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._plain or self._response.aiter_bytes():
            if self._reader.feed(chunk):
                await _arecord(self._session, self._reader)
            yield chunk

    def close(self) -> None:
        self._response.close()
        # What came of a stream that was cut short. Its session may have ended by now.
        with suppress(UnderpromptError):
            _record(self._session, self._reader)

    async def aclose(self) -> None:
        with CancelScope(shield=True), suppress(UnderpromptError):
            await self._response.aclose()
            await _arecord(self._session, self._reader)


def _record(session: Session, reader: ReplyReader) -> None:
    if texts := reader.take():
        with _past_retries():
            session.record_model_turn(*texts)


async def _arecord(session: Session, reader: ReplyReader) -> None:
    if texts := reader.take():
        with _past_retries():
            await session.arecord_model_turn(*texts)


def _is_events(response: httpx2.Response) -> bool:
    return "event-stream" in response.headers.get("content-type", "")


def _decoded(response: httpx2.Response, stream: _Recorded) -> httpx2.Response:
    headers = [
        (name, value)
        for name, value in response.headers.raw
        if name.lower() not in (b"content-encoding", b"content-length")
    ]
    return httpx2.Response(
        response.status_code, headers=headers, stream=stream, extensions=response.extensions
    )


@contextmanager
def _past_retries() -> Generator[None]:
    """Anthropic's SDK takes any error but its own for a lost connection: it retries, then hides the cause."""
    try:
        yield
    except UnderpromptError as error:
        if not (sdk := sys.modules.get("anthropic")):
            raise
        raise _also(type(error), sdk.AnthropicError)(error.code, error.message) from None


@cache
def _also(ours: type[UnderpromptError], theirs: type[Exception]) -> type[UnderpromptError]:
    return type(ours.__name__, (ours, theirs), {"__module__": ours.__module__})
