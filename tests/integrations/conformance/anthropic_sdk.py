"""A host on Anthropic's SDK."""

import json

from anthropic import Anthropic

from tests.integrations.conformance import INSTRUCTIONS
from tests.integrations.conformance._plain import defined, host_tools, hosted, run_tool
from underprompt.integrations.sdks import anthropic_tools, masked

APIS = ("messages",)


def _turn(client, session, history, stream):
    messages = masked(client, session).messages
    request = {
        "model": "claude-sonnet-5",
        "max_tokens": 2000,
        "system": [{"type": "text", "text": text} for text in (INSTRUCTIONS, session.instructions)],
        "tools": anthropic_tools(session) + host_tools("input_schema"),
        "messages": history,
    }
    while True:
        if stream:
            with messages.stream(**request) as events:
                yield from events.text_stream
                reply = events.get_final_message()
        else:
            reply = messages.create(**request)
            yield from (block.text for block in reply.content if block.type == "text")
        history.append({"role": "assistant", "content": reply.content})
        if not (calls := [block for block in reply.content if block.type == "tool_use"]):
            return
        results = {call.id: run_tool(session, call.name, json.dumps(call.input)) for call in calls}
        blocks = [
            {"type": "tool_result", "tool_use_id": id_, "content": text} for id_, text in results.items()
        ]
        history.append({"role": "user", "content": blocks})


def chat(scene, api):
    return hosted(scene, Anthropic(base_url=scene.provider.url, api_key="none"), _turn)


def sending(scene, api, parts):
    call = {"type": "tool_use", "id": "call_1", "name": parts.called, "input": {}}
    output = parts.output and {"type": "json_schema", "schema": parts.output.model_json_schema()}
    with scene.session() as session, Anthropic(base_url=scene.provider.url, api_key="none") as shared:
        masked(shared, session, allow=parts.allow).messages.create(
            model="claude-sonnet-5",
            max_tokens=99,
            messages=[{"role": "assistant", "content": [call]}],
            tools=[defined(parts.tool, "input_schema")],
            output_config={"format": output},
            metadata={"user_id": parts.user, "topic": parts.metadata},
            stop_sequences=[parts.stop],
            extra_body=parts.extra_body,
        )
