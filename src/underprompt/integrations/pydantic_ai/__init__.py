"""A Pydantic AI agent behind the gate."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from pydantic_ai import AgentRunResult, AgentRunResultEvent, RunContext, ToolDefinition
from pydantic_ai import messages as ai
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset
from pydantic_core import SchemaValidator, core_schema

from underprompt.core.errors import SetupError
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations.agents.reply import AsyncStreamedReply, Event, Reply, ToolEnded
from underprompt.integrations.agents.run import AgentRun
from underprompt.integrations.pydantic_ai.messages import rewritten
from underprompt.integrations.pydantic_ai.model import MaskingModel
from underprompt.integrations.walking.walk import allowed

History = Sequence[ai.ModelMessage]

# The session checks the arguments of its own tools.
_ANY = SchemaValidator(core_schema.any_schema())
# None of these shows the history to a model, or chooses among the tools.
_NO_READERS = frozenset({"ToolSearch", "PendingMessageDrainCapability"})


class Underprompt:
    """It keeps nothing of a person, so one serves them all. `options` go to the agent's method of the same name."""

    def __init__(self, agent: AbstractAgent[Any, Any], *, allow: Iterable[str] = ()) -> None:
        self.agent = agent
        self._allow = allowed(allow)

    async def run(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = AgentRun(Reply(session), self._allow)
        question = await in_thread(run.begin, words)
        _keep(run, await self.agent.run(question, **self._options(run, history, options)))
        return run.reply.finish(run.events)

    def run_sync(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = AgentRun(Reply(session), self._allow)
        _keep(run, self.agent.run_sync(run.begin(words), **self._options(run, history, options)))
        return run.reply.finish(run.events)

    def stream(
        self, session: Session, words: str, /, history: History = (), **options: Any
    ) -> AsyncStreamedReply:
        reply = AsyncStreamedReply(session)
        reply.events = self._events(AgentRun(reply, self._allow), words, history, options)
        return reply

    async def _events(
        self, run: AgentRun, words: str, history: History, options: dict[str, Any]
    ) -> AsyncGenerator[Event]:
        question = await in_thread(run.begin, words)
        async with self.agent.run_stream_events(question, **self._options(run, history, options)) as events:
            async for event in events:
                match event:
                    case (
                        ai.PartStartEvent(part=ai.TextPart(content=text))
                        | ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text))
                    ):
                        yield text
                    case ai.FunctionToolResultEvent():
                        yield ToolEnded(event.tool_call_id)
                    case AgentRunResultEvent():
                        _keep(run, event.result)
                    case _:
                        pass

    def _options(self, run: AgentRun, history: History, options: dict[str, Any]) -> dict[str, Any]:
        """Each capability costs a run half a millisecond, so `_First` comes only with others."""
        theirs = options.get("capabilities") or ()
        readers = [*theirs, *_readers(self.agent), *filter(None, [options.get("spec")])]
        kind = _LastWithCompaction if _may_use("compact_history", readers) else _Last
        last = kind(run, needs_toolset=_may_use("prepare_tools", readers))
        capabilities = [_First(run), *theirs, last] if readers else [last]
        return {"message_history": history or None} | options | {"capabilities": capabilities}


def _readers(agent: object) -> list[object]:
    """No public attribute has an agent's event hooks. An agent that can't say counts as a reader itself."""
    if not (base := getattr(agent, "_base_run_capability", None)):
        return [agent]
    return [each for each in base()[0].capabilities if type(each).__name__ not in _NO_READERS]


def _may_use(hook: str, readers: list[object]) -> bool:
    """False only of capabilities that leave the hook alone, and `for_run` too, which may give another in their place."""
    return any(
        getattr(type(each), name, None) is not getattr(AbstractCapability, name)
        for each in readers
        for name in (hook, "for_run")
    )


def _keep(run: AgentRun, result: AgentRunResult[Any]) -> None:
    run.reply.result, run.reply.history = result, result.all_messages()


@dataclass
class _First(AbstractCapability[Any]):
    """Masks the history before any other capability, such as a summariser, reads it."""

    run: AgentRun

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="outermost")

    async def process_history(
        self, ctx: RunContext[Any], messages: list[ai.ModelMessage]
    ) -> list[ai.ModelMessage]:
        return await self.run.areadable(partial(rewritten, messages))


@dataclass
class _Last(AbstractCapability[Any]):
    run: AgentRun
    # A toolset of our own costs several tasks a step, but `prepare_tools` doesn't see what a wrapper adds.
    needs_toolset: bool

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    async def for_run(self, ctx: RunContext[Any]) -> AbstractCapability[Any]:
        _refuse_tracing(ctx)
        return self

    async def before_run(self, ctx: RunContext[Any]) -> None:
        _refuse_tracing(ctx)

    def get_toolset(self) -> AbstractToolset[Any] | None:
        return _WithTools(FunctionToolset[Any](), self.run) if self.needs_toolset else None

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any] | None:
        return None if self.needs_toolset else _WithTools(toolset, self.run)

    def get_wrapper_model(self, model: Model) -> Model:
        return MaskingModel(model.wrapped if isinstance(model, MaskingModel) else model, self.run)


class _LastWithCompaction(_Last):
    """A compaction gets the model as this hook leaves it, with no capability's wrapper."""

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        request_context.model = MaskingModel(request_context.model, self.run, is_for_person=False)
        return request_context


def _refuse_tracing(ctx: RunContext[Any]) -> None:
    if ctx.trace_include_content:
        raise SetupError(
            "unsafe_tracing",
            "This agent's traces would hold raw values. Set InstrumentationSettings(include_content=False).",
        )


@dataclass
class _WithTools(WrapperToolset[Any]):
    run: AgentRun

    @cached_property
    def _ours(self) -> dict[str, ToolsetTool[Any]]:
        return {
            name: ToolsetTool[Any](
                toolset=self,
                tool_def=ToolDefinition(
                    name=name, description=tool["description"], parameters_json_schema=tool["parameters"]
                ),
                max_retries=3,
                args_validator=_ANY,
            )
            for name, tool in self.run.tools.items()
        }

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        theirs = await super().get_tools(ctx)
        self.run.check_names(theirs)
        return theirs | self._ours

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if name not in self.run.tools:
            return await super().call_tool(name, tool_args, ctx, tool)
        return await in_thread(self.run.call, ctx.tool_call_id, name, tool_args)
