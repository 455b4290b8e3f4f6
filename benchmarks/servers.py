"""What the HTTP API and the MCP server add to the `Session` call beneath them, for a query of 20 rows.

The end-to-end time includes the client, the socket or pipe and the web framework. A server's own time is that, less the
same request to the same framework with none of our code, which answers with a canned result of the same size. So the
bearer token, the rate limit and validation count as ours. The servers are asynchronous, so it is held against `acall`.
"""

import asyncio
import os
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

ROUNDS = 200
QUERY = {"entity": "contact", "limit": 20}
CANNED = Path(__file__).with_name("_canned.py")


class Clients(ExitStack):
    """Each method gives a job that makes the call."""

    def __init__(self, project, issuer):
        super().__init__()
        self.project, self.headers = project, issuer.headers()
        self.portal = self.enter_context(start_blocking_portal())

    def api(self, server):
        url = self.enter_context(server)
        http = self.enter_context(httpx2.Client(base_url=url, headers=self.headers, trust_env=False))
        body = {"conversation": "c", "tool": "query", "arguments": QUERY}
        return lambda: _check(http.post("/v1/call", json=body).text)

    def mcp_over_http(self, server):
        http = self._entered(httpx2.AsyncClient(headers=self.headers, trust_env=False))
        return self._mcp(streamable_http_client(f"{self.enter_context(server)}/mcp", http_client=http))

    def mcp_over_stdio(self, *arguments):
        place = {"cwd": self.project.folder, "env": dict(os.environ)}
        return self._mcp(StdioServerParameters(command=sys.executable, args=arguments, **place))

    def _mcp(self, transport):
        client = self._entered(Client(transport))
        return lambda: _check(self.portal.call(client.call_tool, "query", QUERY).content[0].text)

    def _entered(self, manager):
        return self.enter_context(self.portal.wrap_async_context_manager(manager))


def _check(result):
    assert '"rows"' in result, result
    return result


def main():
    async def awaited():
        async with project.gate.session(ANA, conversation="c") as session:
            return _check(str(await session.acall("query", QUERY)))

    def ours(*command):
        return serving(project, *command, "--rate", "100000", *issuer.options)

    with contacts() as project, IdentityProvider() as issuer, Clients(project, issuer) as clients:
        bare = partial(listening, project, "uvicorn", "--no-access-log", "--app-dir", str(CANNED.parent))
        loop = clients.enter_context(asyncio.Runner())
        (project.folder / "canned.json").write_text(loop.run(awaited()))
        on_loop = lambda: loop.run(awaited()), lambda: loop.run(asyncio.sleep(0))
        pairs = {
            "the HTTP API": (clients.api(ours("serve")), clients.api(bare("_canned:api"))),
            "MCP over HTTP": map(clients.mcp_over_http, (ours("mcp", "--http"), bare("_canned:mcp"))),
            "MCP over stdio": (
                clients.mcp_over_stdio("-m", "underprompt", "mcp", "--user", "ana", "--tenant", "1"),
                clients.mcp_over_stdio(str(CANNED)),
            ),
        }
        for name, (served, canned) in pairs.items():
            whole, theirs, beneath, idle = medians(served, canned, *on_loop, rounds=ROUNDS)
            work = (
                f"A query through {name}, {whole * 1000:.1f} ms end to end, less the client's and framework's"
            )
            report(work, whole - theirs, "Session.acall", beneath - idle, at_most=1.2)


if __name__ == "__main__":
    main()
