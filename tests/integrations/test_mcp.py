import json
import os
import re
import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tests.fixtures import ANA, OLIVER, OWNER
from tests.integrations.serving import serving, with_host
from tests.parts.identity import IdentityProvider
from underprompt import Refusal
from underprompt.gate.links import open_link

MARIA = {"entity": "contact", "limit": 1}
HIDDEN = re.compile(r"(?i)mar[ií]a|l[oó]pez|655 501|Almendro|48778932")


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not HIDDEN.search(result.model_dump_json())
    data = json.loads(result.content[0].text)
    assert result.is_error == ("error" in data)
    return data


async def converse(client):
    """Gives the ref that it read, and the link to its answer."""
    assert {"query", "show", "remind"} <= {tool.name for tool in (await client.list_tools()).tools}
    assert "pseudonym" in client.instructions
    row = (await call(client, "query", **MARIA))["rows"][0]
    assert (await call(client, "query", entity="contact", order_by=[{"field": "phone"}]))["error"][
        "code"
    ] == "hidden_field"
    assert (await call(client, "maria"))["error"]["code"] == "unknown_tool"
    assert (await call(client, "remind", to=row["email"]))["link"].endswith("/approvals")
    part = {"type": "value", "refs": [row["ref"]], "fields": ["email"]}
    for change, code in (
        ({"fields": ["emial"]}, "invalid_plan"),
        ({"refs": ["contact_" + "a" * 16]}, "unknown_token"),
    ):
        assert (await call(client, "show", parts=[part | change]))["error"]["code"] == code
    shown = await call(client, "show", parts=[part])
    assert list(shown) == ["link"]
    return row["ref"], shown["link"]


def assert_only_ana_opens(project, link):
    id_ = link.rpartition("/answers/")[2]
    # She has seen nothing until she opens it.
    assert (
        "real values" not in (log := project.run("audit", "show", "--tenant", "1").stdout) and "a link" in log
    )
    session, plan = open_link(project.gate, ANA, id_)
    assert session.reveal(plan).text == "maria.lopez@example.com"
    assert len(session.approvals()) == 1
    for other in (OWNER, OLIVER):
        with pytest.raises(Refusal, match="unknown"):
            open_link(project.gate, other, id_)


def test_stdio_has_one_conversation_for_the_connection(business):
    arguments = ["-m", "underprompt", "mcp", "--user", "ana", "--tenant", "1", *with_host(business)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=business.folder, env=dict(os.environ)
    )

    async def run():
        with (business.folder / "server.log").open("w") as log:
            async with Client(stdio_client(server, log)) as client:
                ref, link = await converse(client)
            async with Client(stdio_client(server, log)) as later:
                assert (await call(later, "read", ref=ref))["error"]["code"] == "unknown_token"
        return link

    assert_only_ana_opens(business, anyio.run(run))


def test_http_takes_each_person_from_a_token_on_several_workers(business):
    @asynccontextmanager
    async def connected(headers):
        # A new connection for each request, so that they spread over the workers.
        limits = httpx2.Limits(max_keepalive_connections=0)
        async with (
            httpx2.AsyncClient(headers=headers, limits=limits, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            yield client

    async def run():
        async with connected(provider.headers(sid="login")) as client:
            ref, link = await converse(client)
        elsewhere = provider.headers(sid="login") | {"Underprompt-Conversation": "c2"}
        for headers in (provider.headers(sub="luis", sid="login"), elsewhere):
            async with connected(headers) as other:
                assert (await call(other, "read", ref=ref))["error"]["code"] == "unknown_token"
        return link

    with (
        IdentityProvider() as provider,
        serving(business, "mcp", "--http", "--workers", "2", *provider.options) as url,
    ):
        link = anyio.run(run)
        for headers in ({}, provider.headers(aud="other")):
            assert httpx2.post(f"{url}/mcp", json={}, headers=headers, trust_env=False).status_code == 401
        for path in ("/v1/approvals", "/approvals"):
            reply = httpx2.get(url + path, headers=provider.headers(), trust_env=False)
            assert reply.status_code != 200 and not HIDDEN.search(reply.text)
    assert link.startswith(url)
    assert_only_ana_opens(business, link)


def test_http_never_runs_without_authentication(shared_business):
    done = shared_business.run("mcp", "--http")
    assert done.returncode == 1
    assert "authentication" in done.stderr


@pytest.mark.parametrize("option", ["--url", "--issuer"])
def test_an_address_with_no_scheme_is_one_line(shared_business, option):
    with IdentityProvider() as provider:
        done = shared_business.run("mcp", "--http", *provider.options, option, "localhost:8400")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and option in done.stderr


def test_real_values_take_a_token_for_another_audience(business):
    with (
        IdentityProvider() as provider,
        serving(business, "mcp", "--http", "--pages-audience", "pages", *provider.options) as url,
    ):
        for path in ("/v1/approvals", "/approvals"):
            statuses = [
                httpx2.get(url + path, headers=headers, trust_env=False).status_code
                for headers in (provider.headers(aud="pages"), provider.headers())
            ]
            assert statuses[0] == 200 != statuses[1]


def test_a_call_counts_once_against_the_rate(business):
    async def run():
        async with (
            httpx2.AsyncClient(headers=provider.headers(), trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            await client.list_tools()
            codes = [(await call(client, "query", **MARIA)).get("error", {}).get("code") for _ in range(4)]
            with pytest.raises(MCPError, match="4 requests a minute"):
                await client.list_tools()
            return codes

    with (
        IdentityProvider() as provider,
        serving(business, "mcp", "--http", "--rate", "4", *provider.options) as url,
    ):
        assert anyio.run(run) == [None, None, None, "rate_limited"]
