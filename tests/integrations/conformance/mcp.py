"""An MCP client, whose person opens each link that the model is given."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client

from tests.fixtures import ANA
from tests.integrations.conformance._completion import complete
from underprompt.gate.links import open_link
from underprompt.integrations.mcp import person_server

APIS = ("chat",)
SEES_THE_HOST = False
PAGES = "http://127.0.0.1"


@contextmanager
def chat(scene, api):
    def say(words, stream):
        messages.append({"role": "user", "content": words})
        shown = []
        while True:
            messages.append(message := complete(scene.provider, messages, tools, stream))
            shown.append(message.get("content", ""))
            if not message.get("tool_calls"):
                return "\n".join(shown)
            for call in message["tool_calls"]:
                name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
                result = loop.call(client.call_tool, name, arguments).content[0].text
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
                if link := json.loads(result).get("link", "").partition("/answers/")[2]:
                    session, plan = open_link(scene.gate, ANA, link)
                    shown.append(session.reveal(plan).text)

    with (
        start_blocking_portal() as loop,
        loop.wrap_async_context_manager(Client(person_server(scene.gate, ANA, pages=PAGES))) as client,
    ):
        listed = loop.call(client.list_tools).tools
        tools = [
            {"name": each.name, "description": each.description, "parameters": each.input_schema}
            for each in listed
        ]
        messages = [{"role": "system", "content": client.instructions}]
        yield say
