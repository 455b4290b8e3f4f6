"""A session: one request of one person. Every method that gives the model anything writes the log first."""

import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from underprompt.answer import Answer
from underprompt.core.arguments import as_object
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.core.results import ToolResult
from underprompt.core.validation import settings_from
from underprompt.gate.history.masker import Called, History, RawArguments
from underprompt.gate.history.messages import Message, Turn, mask_messages, texts_of
from underprompt.gate.history.outside import mask_texts
from underprompt.gate.history.own_calls import echoing
from underprompt.gate.instructions import instructions
from underprompt.gate.request import Request
from underprompt.gate.reveal.show import RawPlan
from underprompt.gate.threads import in_thread
from underprompt.gate.tool import Call, Effect, Tool, ToolDefinition
from underprompt.gate.way_back import WayBack
from underprompt.masking.protect import Protector
from underprompt.policy.review import check_exclusions
from underprompt.policy.rules import Tightening
from underprompt.query.sight import listed

if TYPE_CHECKING:
    from underprompt.documents.reader import Source
    from underprompt.gate.memory.person import Memory


class Session(WayBack):
    def __init__(
        self, requests: list[Request], tools: Mapping[str, Tool], on_show: Callable[[Answer], object] | None
    ) -> None:
        self._requests = requests
        for request in requests:
            request.siblings = [other for other in requests if other is not request]
        self._tools = tools
        self._history = History(requests, tools)
        self._on_show = on_show
        # Frameworks run a turn's tool calls in parallel.
        self._lock = threading.RLock()
        self._calls = 0
        self._is_closed = False
        # What the `show` tool has rendered for the person, in order.
        self.shown: list[Answer] = []

    def request(self, tenant: object = None) -> Request:
        """The part of this session that belongs to one of the person's tenants."""
        if self._is_closed:
            raise SetupError("closed", "This session has ended. Open a new one for each request.")
        for request in self._requests:
            if str(tenant) == request.tenant or (tenant is None and len(self._requests) == 1):
                return request
        tenants = listed(request.tenant for request in self._requests if request.tenant)
        raise Refusal("unknown_tenant", f"Set `tenant` to one of this person's: {tenants}.")

    def _first(self) -> Request:
        return self.request(self._requests[0].tenant)

    @property
    def tools(self) -> list[ToolDefinition]:
        """Each tool's `name`, `description` and `parameters`. They are the same for every tenant."""
        return [tool.definition(names_tenant=len(self._requests) > 1) for tool in self._tools.values()]

    @property
    def instructions(self) -> str:
        """For the model's system prompt, under the policy as it is now."""
        with self._lock:
            for request in self._requests:
                request.refresh()
            return instructions(self._requests)

    def mask(self, text: str) -> str:
        """The person's words, or any other text from outside, as the model may get them."""

        def work(_: AuditEvent) -> str:
            for sibling in first.siblings:
                sibling.refresh()
            return mask_texts(self._requests, [text])[0]

        with self._lock:
            first = self._first()
            return self._history.text_step(work)

    def mask_history(self, messages: Iterable[Mapping[str, Any]]) -> list[Message]:
        """Copies of OpenAI-style messages as the model may get them, the same bytes on every turn."""
        return mask_messages(messages, self.mask_turns)

    def mask_turns(self, turns: Iterable[Turn]) -> list[str]:
        """`mask_history` for any message type: (role, text) pairs in, masked texts out."""
        with self._lock:
            self._first()
            return self._history.mask(turns)

    def record_model_turn(self, *turn: str | Mapping[str, Any]) -> None:
        """Call it with what the model wrote, as it arrives: texts, tool arguments, or an OpenAI-style message."""
        with self._lock:
            self._first()
            self._history.note_own(texts_of(turn))

    def context(self) -> str:
        """The person's profile and newest memories, as a block to add to each turn. Empty if there are none."""
        with self._lock:
            self._first()
            return self._history.context()

    def memory(self, tenant: str | None = None) -> "Memory":
        """For the person to list and delete what is kept about them, with real values."""
        from underprompt.gate.memory.person import Memory

        return Memory(partial(self.request, tenant), self._lock)

    def protect(self, data: object, entity: str | None = None, *, tenant: str | None = None) -> Any:
        """The host's own data as the model may get it. With `entity`, keys that the catalog doesn't list are left out."""

        def work(event: AuditEvent) -> Any:
            if entity is not None:
                request.sight.require(entity)
            with echoing([request], None if entity else self._history.calls.latest()):
                return Protector(request.batch(), request.sight.sees, event).protect(data, entity)

        with self._lock:
            request = self.request(tenant)
            return self._history.data_step(request, work, entity)

    def read_document(self, source: "Source", *, tenant: str | None = None) -> ToolResult:
        """A PDF, scan or photo (bytes, a path or an open file) as the model may get it, or `Refusal` if it is withheld."""
        from underprompt.gate.documents import read_document

        result = read_document(source, partial(self.request, tenant), self._lock)
        with self._lock:
            return self._history.noted_data(self.request(tenant), result, "document")

    def call(self, tool: str, arguments: RawArguments = None) -> ToolResult:
        """One tool call, as the model sees it. A refusal or an outage is a result too: `{"error": ...}`."""
        effects: list[Effect] = []
        try:
            with self._lock:
                if (result := self._call(tool, arguments, effects)) is not None:
                    return result
            result = ToolResult(effects[0](self._lock))
        except Unavailable as error:
            return ToolResult(error.as_result())
        except Refusal as refusal:
            result = ToolResult(refusal.as_result())
        with self._lock:
            self._history.note_call(tool, arguments, result)
        return result

    def _call(self, name: str, raw: RawArguments, effects: list[Effect]) -> ToolResult | None:
        """None if an effect is to give the result."""
        request, tool = self._first(), self._tools.get(name)
        try:
            self._calls += 1
            if self._calls > (budget := request.services.catalog.limits.calls_per_request):
                raise Refusal(
                    "budget_exceeded", f"A request may make {budget} tool calls. Answer with what you have."
                )
            if tool is None:
                raise Refusal("unknown_tool", f"There is no such tool. Use one of: {listed(self._tools)}.")
            arguments = as_object(raw)
            if tool.is_per_tenant:
                request = self.request(arguments.pop("tenant", None))
        except Refusal as refusal:
            # The name is the model's text, so only a known one is logged.
            return request.step(tool.name if tool else "unknown", partial(_refuse, refusal))

        def work(event: AuditEvent) -> Called:
            shown: list[Answer] = []
            effects.clear()
            result = tool.run(Call(request, event, shown.append, effects.append), arguments)
            return Called(None if effects else ToolResult(result), shown)

        result, shown = self._history.call_step(request, tool.name, raw, work)
        for answer in shown:
            self.shown.append(answer)
            if self._on_show:
                self._on_show(answer)
        return result

    def reveal(self, plan: RawPlan) -> Answer:
        """The model's plan, filled with the values that the person may see now. A bad one raises `Refusal`."""
        from underprompt.gate.reveal.answering import reveal

        with self._lock:
            return reveal(self._first(), plan, self._history)

    def tighten(self, rules: Iterable[Mapping[str, Any]] = (), *, exclude: Iterable[str] = ()) -> None:
        """Hides more, for the rest of the conversation and on every worker. Nothing here can show more."""
        given = {"rules": list(rules), "exclude": [exclude] if isinstance(exclude, str) else list(exclude)}
        tightening = settings_from(Tightening, given, "invalid_policy", "The conversation's rules")
        with self._lock:
            check_exclusions(self._first().services.catalog, tightening.exclude)
            for request in self._requests:
                request.tighten(tightening.model_dump_json())

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for request in self._requests:
                request.close()

    async def ainstructions(self) -> str:
        return await in_thread(lambda: self.instructions)

    async def amask(self, text: str) -> str:
        return await in_thread(self.mask, text)

    async def amask_history(self, messages: Iterable[Mapping[str, Any]]) -> list[Message]:
        return await in_thread(self.mask_history, messages)

    async def amask_turns(self, turns: Iterable[Turn]) -> list[str]:
        return await in_thread(self.mask_turns, turns)

    async def arecord_model_turn(self, *turn: str | Mapping[str, Any]) -> None:
        await in_thread(self.record_model_turn, *turn)

    async def acontext(self) -> str:
        return await in_thread(self.context)

    async def aprotect(self, data: object, entity: str | None = None, *, tenant: str | None = None) -> Any:
        return await in_thread(self.protect, data, entity, tenant=tenant)

    async def aread_document(self, source: "Source", *, tenant: str | None = None) -> ToolResult:
        return await in_thread(self.read_document, source, tenant=tenant)

    async def acall(self, tool: str, arguments: RawArguments = None) -> ToolResult:
        return await in_thread(self.call, tool, arguments)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()


def _refuse(refusal: Refusal, _: AuditEvent) -> ToolResult:
    raise refusal
