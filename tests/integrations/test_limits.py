"""Each size that the manual states for a server or the transport: at it and past it, under a cap on memory and CPU."""

import json
import multiprocessing
import os
import re
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import httpx2
import pytest
from starlette.testclient import TestClient

from tests.fixtures import ANA, OWNER
from tests.parts.identity import AUDIENCE, IdentityProvider
from tests.test_limits import prose
from underprompt import Gate, Refusal
from underprompt.console import console_app
from underprompt.integrations.api import api_app
from underprompt.integrations.bearer import Bearer
from underprompt.integrations.mcp import http_app
from underprompt.integrations.sdks import MaskingTransport

# The JSON parser reserves twelve times a body's size, though it touches little of that.
MEMORY_BYTES = 1_500_000_000
CPU_SECONDS = 120
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


gate = cache(Gate.from_config)


def enter(folder):
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.fixture(scope="module")
def capped(shared_business):
    """Calls a function in the capped process."""
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), enter, (shared_business.folder,)
    ) as process:
        yield lambda *call: process.submit(*call).result()


@cache
def issuer():
    provider = IdentityProvider().__enter__()
    return Bearer(provider.issuer, AUDIENCE, provider.jwks_url), provider.headers() | JSON


def of_size(size, body, filling=prose):
    """The body as JSON, with text in place of its "…"."""
    before, after = json.dumps(body, ensure_ascii=False).split("…")
    return (before + filling(size - len(before + after)) + after).encode()


def unannounced(content):
    """With no Content-Length, so that the server must count."""
    return iter([content])


def api(size, wrap):
    bearer, headers = issuer()
    content = wrap(of_size(size, {"conversation": "c", "text": "…"}))
    reply = TestClient(api_app(gate(), bearer)).post("/v1/mask", content=content, headers=headers)
    assert "ana@example" not in reply.text
    return reply.status_code


def mcp(size, wrap):
    bearer, headers = issuer()
    call = {"name": "search", "arguments": {"text": "…"}}
    content = wrap(of_size(size, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}))
    with TestClient(http_app(gate(), bearer, url="http://127.0.0.1")) as client:
        return client.post("/mcp", content=content, headers=headers).status_code


def console(size, wrap):
    client = TestClient(console_app(gate(), lambda _: OWNER))
    form = (
        "csrf="
        + re.search(r'name="csrf" value="(\w+)"', client.get("/settings").text)[1]
        + "&base=0&pattern="
    )
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    content = wrap(form.ljust(size, "x").encode())
    return client.post("/settings/preview", content=content, headers=headers).status_code


@pytest.mark.parametrize("wrap", [bytes, unannounced])
@pytest.mark.parametrize(("server", "most"), [(api, 2_000_000), (mcp, 1_000_000), (console, 1_000_000)])
def test_a_servers_body(capped, server, most, wrap):
    assert [capped(server, size, wrap) for size in (most, most + 1, most * 20)] == [200, 413, 413]


def refusal(content):
    provider = httpx2.Client(transport=httpx2.MockTransport(lambda _: httpx2.Response(200)))
    with gate().session(ANA) as session:
        client = httpx2.Client(transport=MaskingTransport(session, provider, allow=["image_url"]))
        try:
            client.post("http://127.0.0.1/v1/chat/completions", content=content)
        except Refusal as refused:
            return refused.code
    return None


def large(size):
    image = {"type": "image_url", "image_url": {"url": "…"}}
    return refusal(of_size(size, {"messages": [{"role": "user", "content": [image]}]}, "A".__mul__))


def deep(levels):
    return refusal('{"seed":' + "[" * (levels - 1) + "]" * (levels - 1) + "}")


@pytest.mark.parametrize(("send", "most", "far"), [(large, 64_000_000, 100_000_000), (deep, 254, 100_000)])
def test_a_providers_body(capped, send, most, far):
    assert [capped(send, size) for size in (most, most + 1, far)] == [None, "too_large", "too_large"]
