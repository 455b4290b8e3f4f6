"""FastAPI and the MCP SDK with none of our code, answering every call with the result in canned.json.

Uvicorn serves `api` and `mcp`. Run as a program, it serves MCP over stdio.
"""

from pathlib import Path

import anyio
from fastapi import FastAPI, Response
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

RESULT = Path("canned.json").read_text()
api = FastAPI()


@api.post("/v1/call")
async def call(body: dict):
    return Response(f'{{"for_model":{RESULT},"for_person":[]}}', media_type="application/json")


async def list_tools(*_):
    return types.ListToolsResult(tools=[types.Tool(name="query", input_schema={"type": "object"})])


async def call_tool(*_):
    return types.CallToolResult(content=[types.TextContent(text=RESULT)])


server = Server(
    "canned", on_list_tools=list_tools, on_call_tool=call_tool, get_tool_input_schema=lambda _: None
)
mcp = server.streamable_http_app(stateless_http=True, json_response=True)


async def serve_stdio():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve_stdio)
