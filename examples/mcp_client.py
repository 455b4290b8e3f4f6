"""An MCP client on the demo business: it gets a masked row, and a link for the person. Needs underprompt[mcp]."""

import asyncio
import json

from mcp import Client, StdioServerParameters

server = StdioServerParameters(command="underprompt", args=["mcp", "--user", "ana", "--tenant", "1"])


async def main():
    async with Client(server) as client:
        found = await client.call_tool("query", {"entity": "contact", "select": ["email"], "limit": 1})
        [row] = json.loads(found.content[0].text)["rows"]
        shown = await client.call_tool("show", {"parts": [{"type": "card", "refs": [row["ref"]]}]})
        print(row, shown.content[0].text)


asyncio.run(main())
