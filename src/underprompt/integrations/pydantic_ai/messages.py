"""The texts in Pydantic AI's messages. A part that isn't known to be text is refused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import messages as ai

from underprompt.integrations.agents.mask import Mask
from underprompt.integrations.agents.run import NO_SUCH_TOOL, as_text, unknown_content, without_input

# Thinking is signed. The others hold names of tools and settings only.
_UNTOUCHED = (
    ai.ThinkingPart,
    ai.ToolAvailabilityDeltaPart,
    ai.CapabilityLoadDeltaPart,
    ai.ModelSettingsDeltaPart,
)


def rewritten(messages: Iterable[ai.ModelMessage], mask: Mask) -> list[ai.ModelMessage]:
    return [_message(message, mask) for message in messages]


def rewritten_instructions(parts: Iterable[ai.InstructionPart], mask: Mask) -> list[ai.InstructionPart]:
    return [_with(part, "content", mask.text("system", part.content)) for part in parts]


def written_in(response: ai.ModelResponse, mask: Mask) -> None:
    """Passes its prose and its tool calls through the mask."""
    for part in response.parts:
        if isinstance(part, ai.TextPart):
            mask.text("assistant", part.content)
    for call in response.tool_calls:
        _part(call, mask)


def _with(holder: Any, name: str, value: object) -> Any:
    return holder if getattr(holder, name) == value else replace(holder, **{name: value})


def _message(message: ai.ModelMessage, mask: Mask) -> ai.ModelMessage:
    if isinstance(message, ai.ModelRequest) and message.instructions:
        message = _with(message, "instructions", mask.text("system", message.instructions))
    return _with(message, "parts", [_part(part, mask) for part in message.parts])


def _part(part: Any, mask: Mask) -> Any:
    if isinstance(part, ai.ToolCallPart):
        return _call(part, mask)
    if isinstance(part, ai.ToolReturnPart):
        return _return(part, mask)
    return part if isinstance(part, _UNTOUCHED) else _with(part, "content", _content(part, mask))


def _call(part: Any, mask: Mask) -> Any:
    masked = mask.text("assistant", arguments := as_text(part.args or "{}"))
    part = _with(part, "tool_name", mask.called(part.tool_name))
    return part if masked == arguments else _with(part, "args", masked)


def _return(part: Any, mask: Mask) -> Any:
    masked = mask.text("tool", text := _result(part))
    part = _with(part, "tool_name", mask.answered(part.tool_name))
    # The framework reads the typed results of its own tools, such as its tool search.
    is_typed = part.tool_kind and part.outcome == "success"
    return part if is_typed and masked == text else _with(part, "content", masked)


def _content(part: Any, mask: Mask) -> object:
    match part:
        case ai.TextPart(content=text, citations=None | []):
            return mask.text("assistant", text)
        case ai.SystemPromptPart(content=text):
            return mask.text("system", text)
        case ai.UserPromptPart(content=str(text)):
            return mask.text("user", text)
        case ai.UserPromptPart(content=items):
            return [_item(item, mask) for item in items]
        case ai.RetryFeedbackPart(content=feedback):
            return mask.text("tool", feedback if isinstance(feedback, str) else without_input(feedback))
        case ai.CompactionPart(content=text, encrypted_content=encrypted):
            return text if encrypted or not text else mask.text("assistant", text)
        case _:
            raise unknown_content("A message")


def _item(item: object, mask: Mask) -> object:
    match item:
        case ai.CachePoint():
            return item
        case str(text) | ai.TextContent(content=text):
            return mask.text("user", text)
        case _:
            raise unknown_content("A message")


def _result(part: "ai.ToolReturnPart[Any, Any]") -> str:
    content: Any = part.content
    if type(part.content) is not str and part.files:
        raise unknown_content("A tool's result")
    if part.retry and part.retry.cause == "unknown_tool":
        return NO_SUCH_TOOL
    if part.outcome == "retried" and _is_validation(content):
        return without_input(content)
    return "" if content is None else as_text(content)


def _is_validation(content: Sequence[Any] | object) -> bool:
    return isinstance(content, list) and all(isinstance(each, dict) and "loc" in each for each in content)  # pyright: ignore[reportUnknownVariableType]
