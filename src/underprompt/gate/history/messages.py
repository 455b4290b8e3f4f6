"""OpenAI-style messages as turns of text, and back. Whatever isn't known to be text is refused."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

from underprompt.core.errors import Refusal

Turn = tuple[str, str]
Message = dict[str, Any]

# Where compatible servers put a model's unsigned reasoning.
_THOUGHTS = ("reasoning", "reasoning_content")
_KEYS = {
    "system": {"role", "content", "name"},
    "developer": {"role", "content", "name"},
    "user": {"role", "content", "name"},
    "assistant": {"role", "content", "name", "refusal", "tool_calls", *_THOUGHTS},
    "tool": {"role", "content", "name", "tool_call_id"},
}
ROLES = frozenset(_KEYS)
_PART_KEYS = {"type", "text", "refusal", "cache_control"}
_CALL_KEYS = {"id", "type", "function", "index"}
_FUNCTION_KEYS = {"name", "arguments"}
# For a called name that holds a hidden value. Refusing it would end the conversation.
UNKNOWN_NAME = "unknown"


class _Unknown(Exception):
    """Its argument says what is wrong, in our words only."""


def _quoted(name: str) -> str:
    """As JSON, it stays out of `recall`. A list would count as arguments, and here nothing tells a host's own name."""
    return json.dumps(name, ensure_ascii=False)


def mask_messages(
    messages: Iterable[Mapping[str, Any]], mask: Callable[[Sequence[Turn]], list[str]]
) -> list[Message]:
    """Copies of the messages, with every text in them masked in one call."""
    found = _Texts()
    copies: list[Message] = []
    for message in messages:
        try:
            copies.append(found.message(message))
        except _Unknown as fault:
            raise Refusal(
                "unknown_shape", f"Message {len(copies) + 1} can't be masked: {fault}. Send text only."
            ) from None
    for (holder, key), text in zip(found.places, mask(found.turns), strict=True):
        holder[key] = text
    found.put_names()
    return copies


def texts_of(turn: Iterable[str | Mapping[str, Any]]) -> list[str]:
    """The texts of a model's turn, given as strings or as assistant messages."""
    texts: list[str] = []

    def collect(turns: Sequence[Turn]) -> list[str]:
        if any(role != "assistant" for role, _ in turns):
            raise Refusal("unknown_shape", "Only an assistant message can be the model's own turn.")
        texts.extend(text for _, text in turns)
        return [text for _, text in turns]

    given = ({"role": "assistant", "content": each} if isinstance(each, str) else each for each in turn)
    mask_messages(given, collect)
    return texts


def prose_of(message: Mapping[str, Any]) -> list[str]:
    """What an assistant message says to the person."""
    return texts_of([{key: message.get(key) for key in ("role", "content", "refusal")}])


def _copy(given: Any, keys: set[str], what: str) -> Message:
    if type(given) is not dict and not isinstance(given, Mapping):
        raise _Unknown(f"{what} isn't a dict")
    copy = dict(cast(Mapping[str, Any], given))
    # An SDK's own dump has more keys, all empty.
    if not keys.issuperset(copy) and any(copy[key] not in (None, []) for key in copy.keys() - keys):
        raise _Unknown(f"{what} has an image, a file or a key other than {', '.join(sorted(keys))}")
    return copy


def _items(given: object, what: str) -> Sequence[Any]:
    if not isinstance(given, (list, tuple)):
        raise _Unknown(f"{what} isn't a list")
    return cast(Sequence[Any], given)


class _Texts:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.places: list[tuple[Message, str]] = []
        # By a called tool's name: its masked form, and each call and result that has it.
        self._named: dict[str, tuple[Message, list[Message]]] = {}

    def _name(self, holder: Message, *, is_call: bool) -> None:
        """A result's name goes as its call's does. A turn of its own would part the results from their calls."""
        if not isinstance(name := holder["name"], str):
            raise _Unknown("a tool's name isn't a string")
        is_new = name not in self._named
        masked, holders = self._named.setdefault(name, ({"name": _quoted(name)}, []))
        holders.append(holder)
        if is_call or is_new:
            self._take(masked, "name", "assistant")

    def put_names(self) -> None:
        for name, (masked, holders) in self._named.items():
            for holder in holders if masked["name"] != _quoted(name) else ():
                holder["name"] = UNKNOWN_NAME

    def _take(self, holder: Message, key: str, role: str) -> None:
        if not isinstance(text := holder.get(key), str):
            raise _Unknown(f"its {key} isn't a string")
        self.turns.append((role, text))
        self.places.append((holder, key))

    def message(self, given: Any) -> Message:
        try:
            role = given["role"]
            keys = _KEYS[role]
        except (TypeError, KeyError):
            raise _Unknown(f"it isn't a dict whose role is one of {', '.join(_KEYS)}") from None
        message = _copy(given, keys, "it")
        content = message.get("content")
        if isinstance(content, str):
            self.turns.append((role, content))
            self.places.append((message, "content"))
        elif content is not None:
            message["content"] = [self._part(part, role) for part in _items(content, "its content")]
        if role == "assistant":
            for key in ("refusal", *_THOUGHTS):
                if message.get(key) is not None:
                    self._take(message, key, role)
            if (calls := message.get("tool_calls")) is not None:
                message["tool_calls"] = [self._call(call) for call in _items(calls, "tool_calls")]
        # It is often the person's own, and a placeholder isn't valid there.
        if role != "tool":
            message.pop("name", None)
        elif message.get("name"):
            self._name(message, is_call=False)
        return message

    def _part(self, given: object, role: str) -> Message:
        part = _copy(given, _PART_KEYS, "a part")
        if (kind := part.get("type")) not in ("text", "refusal") or (
            part.get("text") and part.get("refusal")
        ):
            raise _Unknown("a part's type isn't text")
        self._take(part, kind, role)
        return part

    def _call(self, given: object) -> Message:
        call = _copy(given, _CALL_KEYS, "a tool call")
        function = call["function"] = _copy(call.get("function"), _FUNCTION_KEYS, "a tool call's function")
        self._take(function, "arguments", "assistant")
        if function.get("name"):
            self._name(function, is_call=True)
        return call
