"""A scripted reply in each provider's format: whole, and as the events of a stream."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

MODEL = "scripted"
# It looks like a phone number and an IBAN, so a masker that walks into it changes it.
SIGNATURE = "EqQB/+34612345678/ES9121000418450200051332/Zm9v=="


@dataclass(frozen=True)
class Reply:
    text: str = ""
    # (tool, arguments) pairs. Arguments that are a string go as they are.
    calls: Sequence = ()
    # A signed thinking block in Messages, and an encrypted reasoning item in Responses.
    thinking: str = ""

    def numbered_calls(self, turn):
        for index, (name, arguments) in enumerate(self.calls):
            yield (
                f"call_{turn}_{index}",
                name,
                arguments if isinstance(arguments, str) else json.dumps(arguments),
            )


def _chunks(text):
    """Short enough to split every token."""
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def chat_completions(reply, turn):
    head = {"id": f"chatcmpl-{turn}", "created": 1, "model": MODEL}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    message = {"role": "assistant", "content": reply.text or None}
    deltas = [{"role": "assistant"}, *({"content": chunk} for chunk in _chunks(reply.text))]
    for index, (call_id, name, arguments) in enumerate(reply.numbered_calls(turn)):
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        message.setdefault("tool_calls", []).append(call)
        pieces = [call | {"function": {"name": name, "arguments": ""}}]
        pieces += [{"function": {"arguments": chunk}} for chunk in _chunks(arguments)]
        deltas += [{"tool_calls": [piece | {"index": index}]} for piece in pieces]
    end = {"index": 0, "finish_reason": "tool_calls" if reply.calls else "stop"}
    whole = head | {"object": "chat.completion", "choices": [end | {"message": message}], "usage": usage}
    head |= {"object": "chat.completion.chunk"}
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    return whole, [*events, head | {"choices": [end | {"delta": {}}], "usage": usage}, "[DONE]"]


def responses(reply, turn):
    output, events = [], []

    def add(item, emptied, steps):
        place = {"output_index": len(output)}
        events.append(place | {"type": "response.output_item.added", "item": item | emptied})
        events.extend(place | {"item_id": item["id"]} | step for step in steps)
        events.append(place | {"type": "response.output_item.done", "item": item})
        output.append(item)

    if reply.thinking:
        part, at = {"type": "summary_text", "text": reply.thinking}, {"summary_index": 0}
        item = {"type": "reasoning", "id": f"rs_{turn}", "summary": [part], "encrypted_content": SIGNATURE}
        steps = [
            at | {"type": "response.reasoning_summary_part.added", "part": part | {"text": ""}},
            at | {"type": "response.reasoning_summary_text.delta", "delta": reply.thinking},
            at | {"type": "response.reasoning_summary_part.done", "part": part},
        ]
        add(item, {"summary": [], "encrypted_content": None}, steps)
    if reply.text:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        at = {"content_index": 0, "logprobs": []}
        item = {"type": "message", "id": f"msg_{turn}", "role": "assistant", "status": "completed"}
        steps = [
            at | {"type": "response.content_part.added", "part": part | {"text": ""}},
            *(at | {"type": "response.output_text.delta", "delta": chunk} for chunk in _chunks(reply.text)),
            at | {"type": "response.output_text.done", "text": reply.text},
            at | {"type": "response.content_part.done", "part": part},
        ]
        add(item | {"content": [part]}, {"content": [], "status": "in_progress"}, steps)
    for call_id, name, arguments in reply.numbered_calls(turn):
        item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name}
        steps = [
            {"type": "response.function_call_arguments.delta", "delta": each} for each in _chunks(arguments)
        ]
        steps.append({"type": "response.function_call_arguments.done", "name": name, "arguments": arguments})
        add(item | {"arguments": arguments, "status": "completed"}, {"arguments": ""}, steps)
    whole = {
        "id": f"resp_{turn}",
        "object": "response",
        "created_at": 1,
        "model": MODEL,
        "status": "completed",
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 1,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": 1,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 2,
        },
    }
    begun = {
        "type": "response.created",
        "response": whole | {"status": "in_progress", "output": [], "usage": None},
    }
    events = [begun, *events, {"type": "response.completed", "response": whole}]
    return whole, [event | {"sequence_number": number} for number, event in enumerate(events)]


def messages(reply, turn):
    content, events = [], []

    def add(block, emptied, deltas):
        place = {"index": len(content)}
        events.append(place | {"type": "content_block_start", "content_block": block | emptied})
        events.extend(place | {"type": "content_block_delta", "delta": delta} for delta in deltas)
        events.append(place | {"type": "content_block_stop"})
        content.append(block)

    if reply.thinking:
        block = {"type": "thinking", "thinking": reply.thinking, "signature": SIGNATURE}
        deltas = [{"type": f"{key}_delta", key: block[key]} for key in ("thinking", "signature")]
        add(block, {"thinking": "", "signature": ""}, deltas)
    if reply.text:
        deltas = [{"type": "text_delta", "text": chunk} for chunk in _chunks(reply.text)]
        add({"type": "text", "text": reply.text}, {"text": ""}, deltas)
    for call_id, name, arguments in reply.numbered_calls(turn):
        deltas = [{"type": "input_json_delta", "partial_json": chunk} for chunk in _chunks(arguments)]
        add(
            {"type": "tool_use", "id": call_id, "name": name, "input": json.loads(arguments)},
            {"input": {}},
            deltas,
        )
    end = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": MODEL, "usage": usage}
    return head | end | {"content": content}, [
        {"type": "message_start", "message": head | {"content": [], "stop_reason": None}},
        *events,
        {"type": "message_delta", "delta": end, "usage": usage},
        {"type": "message_stop"},
    ]


def embeddings(body):
    inputs = body["input"] if isinstance(body["input"], list) else [body["input"]]
    data = [{"object": "embedding", "index": index, "embedding": [0.6, 0.8]} for index in range(len(inputs))]
    return {"object": "list", "model": MODEL, "data": data, "usage": {"prompt_tokens": 1, "total_tokens": 1}}


MODEL_CALLS = {"/chat/completions": chat_completions, "/responses": responses, "/messages": messages}
