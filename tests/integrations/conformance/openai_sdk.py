"""A host on OpenAI's SDK."""

from openai import OpenAI

from tests.integrations.conformance import INSTRUCTIONS
from tests.integrations.conformance._plain import defined, host_tools, hosted, run_tool
from underprompt.integrations.sdks import chat_tools, masked, responses_tools

APIS = ("chat", "responses")


def _chat(client, session, history, stream):
    completions = masked(client, session).chat.completions
    system = {"role": "system", "content": f"{INSTRUCTIONS}\n\n{session.instructions}"}
    own = [{"type": "function", "function": tool} for tool in host_tools("parameters")]
    while True:
        request = {"model": "gpt-5", "messages": [system, *history], "tools": chat_tools(session) + own}
        if stream:
            with completions.stream(**request | {"tools": chat_tools(session)}) as events:
                yield from (event.delta for event in events if event.type == "content.delta")
                reply = events.get_final_completion().choices[0].message
        else:
            reply = completions.create(**request).choices[0].message
            yield reply.content
        history.append(reply)
        if not reply.tool_calls:
            return
        for call in reply.tool_calls:
            result = run_tool(session, call.function.name, call.function.arguments)
            history.append({"role": "tool", "tool_call_id": call.id, "content": result})


def _responses(client, session, history, stream):
    responses = masked(client, session).responses
    request = {
        "model": "gpt-5",
        "instructions": f"{INSTRUCTIONS}\n\n{session.instructions}",
        "tools": responses_tools(session)
        + [{"type": "function", **tool} for tool in host_tools("parameters")],
        "input": history,
    }
    while True:
        if stream:
            with responses.stream(**request) as events:
                yield from (event.delta for event in events if event.type == "response.output_text.delta")
                reply = events.get_final_response()
        else:
            reply = responses.create(**request)
            yield reply.output_text
        history += reply.output
        if not (calls := [item for item in reply.output if item.type == "function_call"]):
            return
        for call in calls:
            result = run_tool(session, call.name, call.arguments)
            history.append({"type": "function_call_output", "call_id": call.call_id, "output": result})


def chat(scene, api):
    client = OpenAI(base_url=scene.provider.openai_url, api_key="none")
    return hosted(scene, client, _chat if api == "chat" else _responses)


def sending(scene, api, parts):
    request = {"model": "gpt-5", "user": parts.user, "metadata": {"topic": parts.metadata}}
    request["extra_body"] = parts.extra_body
    tool, call = defined(parts.tool, "parameters"), {"name": parts.called, "arguments": "{}"}
    output = parts.output and {"name": "output", "schema": parts.output.model_json_schema()}
    with scene.session() as session, OpenAI(base_url=scene.provider.openai_url, api_key="none") as shared:
        client = masked(shared, session, allow=parts.allow)
        if api == "chat":
            client.chat.completions.create(
                messages=[
                    {
                        "role": "assistant",
                        "tool_calls": [{"id": "call_1", "type": "function", "function": call}],
                    },
                    {"role": "tool", "tool_call_id": "call_1", "name": parts.called, "content": "Done"},
                ],
                tools=[{"type": "function", "function": tool}],
                response_format=output and {"type": "json_schema", "json_schema": output},
                stop=[parts.stop],
                **request,
            )
        else:
            client.responses.create(
                input=[{"type": "function_call", "call_id": "call_1", **call}],
                tools=[{"type": "function", **tool}],
                text=output and {"format": {"type": "json_schema", **output}},
                **request,
            )
