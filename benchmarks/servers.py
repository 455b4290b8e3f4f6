"""What the HTTP API and the MCP server add to the `Session` call beneath them: python -m benchmarks.servers [api|http|stdio]

The end-to-end time includes the client, the socket or pipe and the web framework. A server's own time is that, less the
same request to the same framework with none of our code, which answers with the same reply, canned. So the bearer token,
the rate limit and validation count as ours. The servers are asynchronous, so they are held against the `a` methods. A
reveal is held against one medium, HTML, and MCP's `show` against the tool alone, without the link.
"""

import asyncio
import json
import os
import re
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from benchmarks.harness import contacts, medians, report
from tests.fixtures import ANA
from tests.integrations.serving import listening, serving
from tests.parts.identity import IdentityProvider

ROUNDS = 30
CANNED = Path(__file__).with_name("_canned.py")


def query(rows):
    return {"entity": "contact", "limit": rows}


def table(send, rows):
    """Tokens hold in one conversation, so each client has a plan of its own."""
    return {"parts": [{"type": "table", "result": re.search(r"result_\w+", send("query", query(rows)))[0]}]}


def tool_calls(send, _notes):
    """By what each does: the tool, its arguments, and a part of its reply."""
    return {
        "A query of 20 rows": ("query", query(20), '"rows"'),
        "A query of 200 rows": ("query", query(200), '"rows"'),
        "A search": ("search", {"text": "replacement part"}, "warehouse"),
    }


def for_mcp(send, notes):
    shown = {f"A table of {rows} rows": ("show", table(send, rows), "shown|link") for rows in (20, 200)}
    return tool_calls(send, notes) | shown


def for_api(send, notes):
    requests = tool_calls(send, notes)
    for rows in (20, 200):
        requests[f"A reveal of {rows} rows"] = "reveal", {"plan": table(send, rows)}, "@example."
    for count in (1, 200):
        requests[f"Masking {count} note{'s' * (count > 1)}"] = (
            "mask",
            {"text": "\n".join(notes[:count])},
            "Order",
        )
    for count in (4, 200):
        messages = [{"role": "user", "content": note} for note in notes[:count]]
        requests[f"A history of {count} messages"] = "history", {"messages": messages}, "Order"
    return requests


class Clients(ExitStack):
    """Each method gives a function that sends a tool call or an endpoint's body, and returns the reply's text."""

    def __init__(self, project, issuer):
        super().__init__()
        self.project, self.headers = project, issuer.headers()
        self.portal = self.enter_context(start_blocking_portal())
        self.loop = self.enter_context(asyncio.Runner())

    def session(self):
        async def send(name, given):
            async with self.project.gate.session(ANA, conversation="direct") as session:
                if name == "reveal":
                    return (await session.areveal(**given)).html
                if name == "mask":
                    return await session.amask(**given)
                if name == "history":
                    return (await session.amask_history(**given))[0]["content"]
                return str(await session.acall(name, given))

        return lambda *request: self.loop.run(send(*request))

    def api(self, server):
        def send(name, given):
            is_tool = name in self.project.gate.tools
            path, body = ("call", {"tool": name, "arguments": given}) if is_tool else (name, given)
            return http.post(f"/v1/{path}", json={"conversation": "api", **body}).text

        url = self.enter_context(server)
        http = self.enter_context(httpx2.Client(base_url=url, headers=self.headers, trust_env=False))
        return send

    def mcp_over_http(self, server):
        http = self._entered(httpx2.AsyncClient(headers=self.headers, trust_env=False))
        return self._mcp(streamable_http_client(f"{self.enter_context(server)}/mcp", http_client=http))

    def mcp_over_stdio(self, *arguments):
        place = {"cwd": self.project.folder, "env": dict(os.environ)}
        return self._mcp(StdioServerParameters(command=sys.executable, args=arguments, **place))

    def _mcp(self, transport):
        client = self._entered(Client(transport))
        return lambda *call: self.portal.call(client.call_tool, *call).content[0].text

    def _entered(self, manager):
        return self.enter_context(self.portal.wrap_async_context_manager(manager))


def checked(send, name, given, expected):
    reply = send(name, given)
    assert re.search(expected, reply), reply
    return reply


def compare(clients, interface, requests_for, served, start_canned):
    notes = [note for (note,) in clients.project.sql("SELECT notes FROM contact WHERE organisation_id = 1")]
    session = clients.session()
    requests, direct = requests_for(served, notes), requests_for(session, notes)
    replies = {work: checked(served, *request) for work, request in requests.items()}
    (clients.project.folder / "canned.json").write_text(json.dumps(replies))
    canned = start_canned()
    for work, (name, given, expected) in requests.items():
        whole, theirs, beneath, idle = medians(
            partial(checked, served, name, given, expected),
            partial(checked, canned, work, given, expected),
            partial(checked, session, *direct[work]),
            lambda: clients.loop.run(asyncio.sleep(0)),
            rounds=ROUNDS,
            warm_up=5,
        )
        work += f" through {interface}, {whole * 1000:.1f} ms end to end, less the client's and framework's"
        report(work, whole - theirs, "the Session call", beneath - idle, at_most=1.2)


def main(chosen):
    def ours(*command):
        return serving(project, *command, "--rate", "100000", *issuer.options)

    def bare(app):
        return listening(project, "uvicorn", "--no-access-log", "--app-dir", str(CANNED.parent), app)

    with contacts() as project, IdentityProvider() as issuer, Clients(project, issuer) as to:
        if "api" in chosen:
            compare(to, "the HTTP API", for_api, to.api(ours("serve")), lambda: to.api(bare("_canned:api")))
        if "http" in chosen:
            served = to.mcp_over_http(ours("mcp", "--http"))
            compare(to, "MCP over HTTP", for_mcp, served, lambda: to.mcp_over_http(bare("_canned:mcp")))
        if "stdio" in chosen:
            served = to.mcp_over_stdio("-m", "underprompt", "mcp", "--user", "ana", "--tenant", "1")
            compare(to, "MCP over stdio", for_mcp, served, partial(to.mcp_over_stdio, str(CANNED)))


if __name__ == "__main__":
    main(sys.argv[1:] or ("api", "http", "stdio"))
