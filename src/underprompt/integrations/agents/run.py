"""One person's turn in an agent framework. All that the adapters share goes through it to the session."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import orjson
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from underprompt.core.errors import Refusal, SetupError
from underprompt.gate.history.messages import Turn
from underprompt.gate.history.texts import valid
from underprompt.gate.session import RawArguments
from underprompt.gate.threads import in_thread
from underprompt.gate.tool import ToolDefinition
from underprompt.gate.tools import BUILT_IN_TOOLS
from underprompt.integrations.agents.mask import Mask
from underprompt.integrations.agents.reply import Event, Reply, ToolCall, ToolEnded

T = TypeVar("T")
# Builds a part of a request anew, passing each of its texts through the mask.
Rewrite = Callable[[Mask], T]

# A framework's own message would repeat the name, and masking that would tell the model whether it is a known value.
NO_SUCH_TOOL = "There is no such tool. Use one of those that you were given."

# Pydantic cuts a long input in the middle, which leaves two halves that no net would know.
_ECHOED_INPUT = re.compile(r"input_value=.{0,200}?, (?=input_type=)", re.DOTALL)
_BUILT_IN = frozenset(tool.name for tool in BUILT_IN_TOOLS)


class ModelTurn(NamedTuple):
    # What it says to the person.
    prose: list[str]
    # The names of those that it calls.
    tools: list[str]
    # All that it wrote.
    texts: list[str]


class AgentRun:
    def __init__(self, reply: Reply, allow: Collection[str]) -> None:
        self.session = reply.session
        self.reply = reply
        self.allow = allow
        # For a run that isn't streamed.
        self.events: list[Event] = []
        self.instructions = ""
        self._unrecorded: list[str] = []
        # What the model has been sent in this run, has written, or has from the session.
        self._cleared: set[Turn] = set()
        reply.at_end = self._record_late

    def begin(self, words: str) -> str:
        """Masked before the framework has them, since its guardrails and routers call models of their own."""
        if not isinstance(words, str):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise unknown_content("The person's message")
        self.reply.question = words and self.session.mask(valid(words))
        self._cleared.add(("user", self.reply.question))
        # Once a turn, so that its requests share a prefix.
        self.instructions = "\n\n".join(filter(None, [self.session.instructions, self.session.context()]))
        return self.reply.question

    @cached_property
    def tools(self) -> dict[str, ToolDefinition]:
        return {tool["name"]: tool for tool in self.session.tools}

    def with_instructions(self, theirs: str | None) -> str:
        return f"{theirs or ''}\n\n{self.instructions}".lstrip()

    def check_names(self, host_tools: Iterable[str | None]) -> None:
        if taken := sorted(self.tools.keys() & set(host_tools)):
            raise SetupError("invalid_options", f"Underprompt has a tool called {taken[0]}. Rename your own.")

    def masked(self, rewrite: Rewrite[T], *, is_request: bool = False) -> T:
        """`rewrite` runs once to gather the texts, and again to replace them."""

        def replace(role: str, text: str) -> str:
            # The host's objects are shared, so another thread may have changed one between the passes.
            ready = by_turn[role, text]
            return ready.popleft() if ready else self._mask([(role, text)])[0]

        unchanged, given = self._gathered(rewrite)
        texts = self._mask(given) if given else []
        masked = [(role, text) for (role, _), text in zip(given, texts, strict=True)]
        self._cleared.update(masked)
        if is_request:
            self.reply.sent = [("system", self.instructions), *masked]
        if masked == given:
            return unchanged
        by_turn = defaultdict[Turn, deque[str]](deque)
        for turn, text in zip(given, texts, strict=True):
            by_turn[turn].append(text)
        return rewrite(Mask(replace, self.allow))

    async def amasked(self, rewrite: Rewrite[T], *, is_request: bool = False) -> T:
        return await in_thread(lambda: self.masked(rewrite, is_request=is_request))

    def readable(self, rewrite: Rewrite[T]) -> T:
        """For the host's hooks, which may read what is cleared as it is. It is still masked before it is sent."""
        given, turns = self._gathered(rewrite)
        return given if self._cleared.issuperset(turns) else self.masked(rewrite)

    async def areadable(self, rewrite: Rewrite[T]) -> T:
        given, turns = self._gathered(rewrite)
        return given if self._cleared.issuperset(turns) else await self.amasked(rewrite)

    def texts_in(self, rewrite: Rewrite[object]) -> list[str]:
        return [text for _, text in self._gathered(rewrite)[1]]

    def _gathered(self, rewrite: Rewrite[T]) -> tuple[T, list[Turn]]:
        turns: list[Turn] = []
        return rewrite(Mask(lambda role, text: turns.append((role, text)) or text, self.allow)), turns

    def _mask(self, turns: list[Turn]) -> list[str]:
        self._record_late()
        return self.session.mask_turns(
            (role, _ECHOED_INPUT.sub("", text) if role == "tool" and "input_value=" in text else text)
            for role, text in turns
        )

    def record(self, turn: ModelTurn) -> None:
        """Before the model's tools run."""
        if not self._may_wait(turn):
            self.session.record_model_turn(*dict.fromkeys(turn.texts))
        self.events += turn.prose

    async def arecord(self, turn: ModelTurn) -> None:
        if not self._may_wait(turn):
            await in_thread(self.record, turn)

    def _may_wait(self, turn: ModelTurn) -> bool:
        """A call of a built-in tool records its own arguments, so afterwards there is seldom anything to write."""
        self._cleared.update(("assistant", text) for text in turn.texts)
        if may_wait := not any(turn.prose) and _BUILT_IN.issuperset(turn.tools):
            self._unrecorded += turn.texts
        return may_wait

    def _record_late(self) -> None:
        texts, self._unrecorded = self._unrecorded, []
        if texts:
            self.session.record_model_turn(*texts)

    def call(self, call_id: str, tool: str, arguments: RawArguments) -> str:
        result = self.session.call(tool, arguments)
        self.reply.note_call(call_id, ToolCall(tool, arguments, result))
        self.events.append(ToolEnded(call_id))
        self._cleared.add(("tool", text := str(result)))
        return text


def as_text(value: object) -> str:
    """Data as JSON, so that it is masked by its keys too. A framework would send its `repr`, or bytes as Base64."""
    if isinstance(value, str):
        return value
    try:
        return orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS).decode()
    except orjson.JSONEncodeError:
        raise unknown_content("A tool's result") from None


def _plain(value: Any) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    if isinstance(value, (bytes, bytearray, memoryview)):
        raise TypeError
    if isinstance(value, (set, frozenset, tuple)):
        return [*value]  # pyright: ignore[reportUnknownVariableType]
    return to_jsonable_python(value, fallback=str)


def without_input(errors: Iterable[Mapping[str, Any]]) -> str:
    """A validation error that repeats nothing that the model wrote, for the same reason as `NO_SUCH_TOOL`."""
    faults = (
        f"{error['loc'][0]}: {error['type']}"
        if error["loc"] and error["type"] != "extra_forbidden"
        else error["type"]
        for error in errors
    )
    return f"Validation failed ({'; '.join(faults)}). Correct it to match the schema."


def internal(owner: Any, name: str) -> Any:
    """What a framework has no public name for. Without it, a part of a request could go unmasked."""
    if not hasattr(owner, name):
        raise SetupError(
            "missing_extra",
            f"This version of the framework has no {owner.__name__}.{name}, which masking needs. "
            "Upgrade underprompt, or go back to an earlier version of the framework.",
        )
    return getattr(owner, name)


def unknown_content(what: str) -> Refusal:
    return Refusal(
        "unknown_shape",
        f"{what} holds an image, a file or other content that can't be masked. "
        "Send text only: session.read_document gives a file's.",
    )
