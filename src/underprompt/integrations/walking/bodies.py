"""The shape of each request that can be masked."""

from typing import Any

from underprompt.integrations.walking.schemas import definition, setting
from underprompt.integrations.walking.shapes import (
    Tagged,
    Text,
    answered_name,
    called_name,
    closed,
    data,
    each,
    identifier,
    opaque,
    signed,
    unless_empty,
)
from underprompt.integrations.walking.walk import Shape, Walk
from underprompt.integrations.walking.words import MODEL, PROVIDER_ID

Fields = dict[str, Shape | None]

_ID = identifier(PROVIDER_ID)
# The host's words, which aren't the person's and so stay out of `recall`.
_HOST = Text("system")
_STOPS = Text("system", _HOST)
_OWN = Text("assistant")


def _settings(names: str) -> Fields:
    return dict.fromkeys(names.split(), setting)


def _body(fields: Fields) -> Shape:
    return closed({"model": identifier(MODEL), **fields}, is_body=True)


def _block(fields: Fields, *left_out: str) -> Shape:
    """What `Tagged` has chosen by its type."""
    return closed(
        {"type": None, **_settings("cache_control prompt_cache_breakpoint"), **fields}, left_out=left_out
    )


def _tools(*types: str) -> Shape:
    return each(Tagged("type", dict.fromkeys(types, definition), default=types[0]))


_OPENAI: Fields = {
    **_settings(
        "temperature top_p top_logprobs stream stream_options store service_tier parallel_tool_calls "
        "prompt_cache_options prompt_cache_retention moderation"
    ),
    **dict.fromkeys(("user", "safety_identifier", "prompt_cache_key"), _HOST),
    "metadata": data("tool"),
    "tool_choice": definition,
    "tools": _tools("function", "custom", "namespace"),
}


def _chat_content(role: str) -> Shape:
    return Text(role, Tagged("type", {kind: _block({kind: Text(role)}) for kind in ("text", "refusal")}))


def _chat_message(role: str, fields: Fields) -> Shape:
    # A participant's name is often the person's own, and a placeholder isn't valid there.
    return closed({"role": None, "content": _chat_content(role), **fields}, left_out=("name", "parsed"))


_FUNCTION = closed({"name": called_name, "arguments": _OWN}, left_out=("parsed_arguments",))
_CHAT_CALLS = {
    kind: _block({"id": _ID, "index": setting, kind: shape})
    for kind, shape in (("function", _FUNCTION), ("custom", closed({"name": called_name, "input": _OWN})))
}
_CHAT_MESSAGES = {
    **{role: _chat_message(role, {}) for role in ("system", "developer", "user")},
    "assistant": _chat_message(
        "assistant",
        {
            **dict.fromkeys(("refusal", "reasoning", "reasoning_content"), _OWN),
            "tool_calls": each(Tagged("type", _CHAT_CALLS, default="function")),
            "function_call": _FUNCTION,
        },
    ),
    "tool": _chat_message("tool", {"tool_call_id": _ID, "name": answered_name}),
    "function": _chat_message("tool", {"name": answered_name}),
}
CHAT = _body(
    {
        **_OPENAI,
        **_settings(
            "max_tokens max_completion_tokens n seed logprobs frequency_penalty presence_penalty modalities "
            "reasoning_effort verbosity function_call top_k min_p repetition_penalty"
        ),
        "messages": each(Tagged("role", _CHAT_MESSAGES)),
        "functions": each(definition),
        "response_format": definition,
        "stop": _STOPS,
        "prediction": closed({"type": setting, "content": _chat_content("assistant")}),
    }
)


def _item(fields: Fields, *left_out: str) -> Shape:
    return _block(
        {"id": _ID, "call_id": _ID, **_settings("status phase caller namespace async"), **fields}, *left_out
    )


def _item_content(role: str) -> Shape:
    # Log probabilities spell the text out again.
    written = _block({"text": Text(role), "annotations": unless_empty}, "logprobs", "parsed")
    parts = {"input_text": written, "output_text": written, "refusal": _block({"refusal": Text(role)})}
    return Text(role, Tagged("type", parts))


def _reasoning(words: Shape | None) -> Shape:
    parts = each(Tagged("type", dict.fromkeys(("summary_text", "reasoning_text"), _block({"text": words}))))
    return _item({"summary": parts, "content": parts, "encrypted_content": opaque})


_ITEM_MESSAGES = {
    role: _item({"role": None, "content": _item_content(role)})
    for role in ("system", "developer", "user", "assistant")
}
_OUTPUT = _item({"name": answered_name, "output": _item_content("tool")})
_ITEMS = {
    "message": Tagged("role", _ITEM_MESSAGES),
    "function_call": _item({"name": called_name, "arguments": _OWN}, "parsed_arguments"),
    "custom_tool_call": _item({"name": called_name, "input": _OWN}),
    "function_call_output": _OUTPUT,
    "custom_tool_call_output": _OUTPUT,
    "reasoning": signed("encrypted_content", _reasoning(None), _reasoning(_OWN)),
    "compaction": _item({"encrypted_content": opaque}, "created_by"),
}
RESPONSES = _body(
    {
        **_OPENAI,
        **_settings("max_output_tokens max_tool_calls include reasoning truncation context_management"),
        "instructions": _HOST,
        "input": Text("user", Tagged("type", _ITEMS, default="message")),
        "text": definition,
        "background": unless_empty,
    }
)


def _embedded(walk: Walk, holder: Any, key: Any) -> None:
    if isinstance(holder[key], int | list):
        walk.require("token_ids")
    else:
        _HOST(walk, holder, key)


EMBEDDINGS = _body(
    {"input": Text("system", _embedded), "user": _HOST, **_settings("dimensions encoding_format")}
)


def _blocks(role: str, others: dict[str, Shape]) -> Shape:
    written = _block({"text": Text(role), "citations": unless_empty}, "parsed_output")
    return Text(role, Tagged("type", {"text": written, **others}))


_TOOL_RESULT = _block({"tool_use_id": _ID, "content": _blocks("tool", {}), **_settings("is_error status")})
_ASSISTANT_BLOCKS = {
    "tool_use": _block({"id": _ID, "name": called_name, "input": data("assistant"), "caller": setting}),
    "thinking": signed(
        "signature",
        _block({"thinking": None, "signature": opaque}),
        _block({"thinking": _OWN, "signature": opaque}),
    ),
    "redacted_thinking": _block({"data": opaque}),
}
_TURNS = {
    role: closed({"role": None, "content": _blocks(role, others)})
    for role, others in (
        ("system", {}),
        ("user", {"tool_result": _TOOL_RESULT}),
        ("assistant", _ASSISTANT_BLOCKS),
    )
}
MESSAGES = _body(
    {
        **_settings(
            "max_tokens temperature top_p top_k stream thinking service_tier speed inference_geo "
            "cache_control context_management"
        ),
        "system": _blocks("system", {}),
        "messages": each(Tagged("role", _TURNS)),
        "tool_choice": definition,
        "tools": _tools("custom"),
        "output_config": definition,
        "stop_sequences": _STOPS,
        "metadata": data("tool"),
    }
)
