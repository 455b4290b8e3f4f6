"""FastAPI and the MCP SDK with none of our code. Each answers with the reply that canned.json has under the name asked.

Uvicorn serves `api` and `mcp`. Run as a program, it serves MCP over stdio.
"""

import json
from pathlib import Path

import anyio
from fastapi import FastAPI, Request, Response
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

REPLIES = json.loads(Path("canned.json").read_text())
api = FastAPI()


@api.post("/v1/{name}")
async def call(name: str, request: Request):
    await request.json()
    return Response(REPLIES[name], media_type="application/json")


async def list_tools(*_):
    tools = [types.Tool(name=name, input_schema={"type": "object"}) for name in REPLIES]
    return types.ListToolsResult(tools=tools)


async def call_tool(_, params):
    return types.CallToolResult(content=[types.TextContent(text=REPLIES[params.name])])


server = Server(
    "canned", on_list_tools=list_tools, on_call_tool=call_tool, get_tool_input_schema=lambda _: None
)
mcp = server.streamable_http_app(stateless_http=True, json_response=True)


async def serve_stdio():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve_stdio)
