"""A host on a plain SDK that masks nothing itself, and a model that writes guesses."""

import json

import httpx2

from tests.parts.provider_formats import MODEL_CALLS, Reply
from tests.twin.harness import route
from underprompt.integrations.sdks import MaskingTransport


def _chat(response, result):
    message = response["choices"][0]["message"]
    return [message, {"role": "tool", "tool_call_id": "call_1_0", "content": result}]


def _responses(response, result):
    return [*response["output"], {"type": "function_call_output", "call_id": "call_1_0", "output": result}]


def _messages(response, result):
    block = {"type": "tool_result", "tool_use_id": "call_1_0", "content": result}
    return [{"role": "assistant", "content": response["content"]}, {"role": "user", "content": [block]}]


_APIS = {
    "/chat/completions": ("messages", _chat),
    "/responses": ("input", _responses),
    "/messages": ("messages", _messages),
}


@route(weight=2)
def two_requests(turn):
    path = turn.random.choice(list(_APIS))
    key, next_turns = _APIS[path]
    # A right guess at what the tool itself returns can't be told from an echo: see the threat model.
    name, who = (str(turn.guess(field)) for field in ("subscriber.email", "agent.full_name"))
    reply = Reply(f"Is it {turn.guess()}?", [(name, {"who": who})], str(turn.guess()))
    wire = []

    def provider(request):
        wire.append(json.loads(request.content))
        return httpx2.Response(200, json=MODEL_CALLS[path](reply, 1)[0])

    transport = MaskingTransport(turn.session, httpx2.Client(transport=httpx2.MockTransport(provider)))
    client = httpx2.Client(transport=transport, base_url="http://127.0.0.1/v1")
    body = {
        "model": "scripted-1",
        key: [{"role": "user", "content": turn.outside_text()}],
        "tools": [{"name": "look_up", "description": turn.outside_text()}],
        "metadata": {"subject": turn.outside_text()},
    }
    body[key] += next_turns(
        client.post(path, json=body).json(), json.dumps({"for": who, "found": turn.outside_text()})
    )
    client.post(path, json=body)
    client.post("/embeddings", json={"model": "scripted-1", "input": [turn.outside_text()]})
    return wire
