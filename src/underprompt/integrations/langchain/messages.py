"""The texts in LangChain's messages. A block that isn't known to be text is refused."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from underprompt.integrations.agents.mask import Mask
from underprompt.integrations.agents.run import as_text, unknown_content
from underprompt.integrations.walking.shapes import as_arguments

_ROLES = {AIMessage: "assistant", HumanMessage: "user", ToolMessage: "tool", SystemMessage: "system"}
_SIGNED = frozenset({"thinking", "redacted_thinking", "reasoning", "reasoning_content"})
# Providers keep a copy of each tool call among the content.
_CALLS = frozenset({"tool_use", "function_call", "tool_call"})
_ARGUMENTS = ("input", "arguments", "args", "partial_json")
_TEXT_KEYS = frozenset({"type", "text", "id", "index", "cache_control", "phase", "extras"})
# Of a model's `additional_kwargs`, these must go back to it.
_SIGNED_EXTRAS = ("reasoning", "signature", "__openai")


def is_summary(message: BaseMessage) -> bool:
    return message.additional_kwargs.get("lc_source") == "summarization"


def rewritten(messages: Iterable[Any], mask: Mask) -> list[Any]:
    """A message that doesn't change is the same object."""
    return [_message(message, mask) for message in messages]


def bare(message: Any) -> Any:
    """Without a participant's name and the extras, which some providers send on as they are."""
    role = _role_of(message.__class__)
    if not message.additional_kwargs and (role == "tool" or not message.name):
        return message
    extras = {
        key: value
        for key, value in message.additional_kwargs.items()
        if role == "assistant" and any(word in key for word in _SIGNED_EXTRAS)
    }
    return message.model_copy(
        update={"additional_kwargs": extras, "name": message.name if role == "tool" else None}
    )


def prose_of(message: AIMessage) -> list[str]:
    content: Any = message.content
    blocks: list[Any] = [content] if isinstance(content, str) else content
    return [
        block if isinstance(block, str) else block[block["type"]]
        for block in blocks
        if isinstance(block, str) or block.get("type") in ("text", "refusal")
    ]


@cache
def _role_of(kind: type[Any]) -> str:
    for base, role in _ROLES.items():
        if issubclass(kind, base):
            return role
    raise unknown_content("A message")


def _message(message: Any, mask: Mask) -> BaseMessage:
    role, changes = _role_of(message.__class__), dict[str, Any]()
    content, author = message.content, "assistant" if is_summary(message) else role
    if (masked := _content(content, author, mask)) != content:
        changes["content"] = masked
    for name in ("tool_calls", "invalid_tool_calls") if role == "assistant" else ():
        if (calls := getattr(message, name)) and (masked := [_call(call, mask) for call in calls]) != calls:
            changes[name] = masked
    if role == "tool" and message.name and (answered := mask.answered(message.name)) != message.name:
        changes["name"] = answered
    return message.model_copy(update=changes) if changes else message


def _content(content: str | list[Any], role: str, mask: Mask) -> str | list[Any]:
    return (
        _block(content, role, mask)
        if isinstance(content, str)
        else [_block(each, role, mask) for each in content]
    )


def _block(block: Any, role: str, mask: Mask) -> Any:
    if isinstance(block, str):
        return block and mask.text(role, block)
    kind = block.get("type")
    if kind == "text" and not any(block[key] for key in block.keys() - _TEXT_KEYS):
        return block | {"text": mask.text(role, block["text"])}
    if role == "assistant" and kind == "refusal":
        return block | {"refusal": mask.text(role, block["refusal"])}
    if role == "assistant" and kind in _SIGNED:
        return block
    if role == "assistant" and kind in _CALLS:
        return _call(block, mask)
    raise unknown_content("A message")


def _call(call: dict[str, Any], mask: Mask) -> dict[str, Any]:
    for key in _ARGUMENTS:
        if given := call.get(key):
            masked = mask.text("assistant", text := as_text(given))
            if masked != text:
                call = call | {key: masked if isinstance(given, str) else as_arguments(masked)}
    return call | {"name": mask.called(call["name"])} if call.get("name") else call
