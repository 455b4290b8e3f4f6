"""A Pydantic AI agent behind the gate."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import AgentRunResult, AgentRunResultEvent, RunContext, ToolDefinition
from pydantic_ai import messages as ai
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool
from pydantic_ai.usage import RequestUsage
from pydantic_core import SchemaValidator, core_schema

from underprompt.core.errors import SetupError
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations.agent_run import AgentRun, Mask, refuse_provider_history
from underprompt.integrations.definitions import with_described
from underprompt.integrations.pydantic_ai_messages import rewritten, rewritten_instructions, written_in
from underprompt.integrations.reply import AsyncStreamedReply, Event, Reply, ToolEnded

History = Sequence[ai.ModelMessage]
_Request = tuple[list[ai.ModelMessage], ModelSettings | None, ModelRequestParameters]

# The session checks the arguments of its own tools.
_ANY = SchemaValidator(core_schema.any_schema())
_DESCRIBING = ("description", "parameters_json_schema", "return_schema")
# Every run has these capabilities, and none of them shows the history to a model.
_NO_READERS = frozenset({"_First", "_Last", "ToolSearch", "PendingMessageDrainCapability"})


class Underprompt:
    """It keeps nothing of a person, so one serves them all. `options` go to the agent's method of the same name."""

    def __init__(self, agent: AbstractAgent[Any, Any]) -> None:
        self.agent = agent

    async def run(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = AgentRun(session, Reply(session))
        question = await in_thread(run.begin, words)
        _keep(run, await self.agent.run(question, **_options(run, history, options)))
        return run.reply.finish(run.events)

    def run_sync(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = AgentRun(session, Reply(session))
        _keep(run, self.agent.run_sync(run.begin(words), **_options(run, history, options)))
        return run.reply.finish(run.events)

    def stream(
        self, session: Session, words: str, /, history: History = (), **options: Any
    ) -> AsyncStreamedReply:
        reply = AsyncStreamedReply(session)
        reply.events = self._events(AgentRun(session, reply), words, history, options)
        return reply

    async def _events(
        self, run: AgentRun, words: str, history: History, options: dict[str, Any]
    ) -> AsyncGenerator[Event]:
        question = await in_thread(run.begin, words)
        async with self.agent.run_stream_events(question, **_options(run, history, options)) as events:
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


def _options(run: AgentRun, history: History, options: dict[str, Any]) -> dict[str, Any]:
    capabilities = [_First(run), *(options.get("capabilities") or ()), _Last(run)]
    return {"message_history": history or None} | options | {"capabilities": capabilities}


def _keep(run: AgentRun, result: AgentRunResult[Any]) -> None:
    run.reply.result, run.reply.history = result, result.all_messages()


@dataclass
class _First(AbstractCapability[Any]):
    """Masks the history before any other capability, such as a summariser, reads it."""

    run: AgentRun

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="outermost")

    async def for_run(self, ctx: RunContext[Any]) -> AbstractCapability[Any]:
        await self.before_run(ctx)
        return self

    async def before_run(self, ctx: RunContext[Any]) -> None:
        if ctx.trace_include_content:
            raise SetupError(
                "unsafe_tracing",
                "This agent's traces would hold raw values. Set InstrumentationSettings(include_content=False).",
            )

    async def process_history(
        self, ctx: RunContext[Any], messages: list[ai.ModelMessage]
    ) -> list[ai.ModelMessage]:
        if all(type(each).__name__ in _NO_READERS for each in ctx.capabilities.values()):
            # Masking can wait for the request, but by then errors and bytes would be mere text.
            return rewritten(messages, lambda _, text: text)
        return await self.run.amasked(lambda mask: rewritten(messages, mask))


@dataclass
class _Last(AbstractCapability[Any]):
    run: AgentRun

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    def get_toolset(self) -> AbstractToolset[Any]:
        return _Tools(self.run)

    def get_wrapper_model(self, model: Model) -> Model:
        return _MaskingModel(model, self.run)


class _Tools(AbstractToolset[Any]):
    def __init__(self, run: AgentRun) -> None:
        self._run = run
        self._tools = {
            name: ToolsetTool[Any](
                toolset=self,
                tool_def=ToolDefinition(
                    name=name, description=tool["description"], parameters_json_schema=tool["parameters"]
                ),
                max_retries=3,
                args_validator=_ANY,
            )
            for name, tool in run.tools.items()
        }

    @property
    def id(self) -> str:
        return "underprompt"

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        return dict(self._tools)

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> str:
        return await in_thread(self._run.call, ctx.tool_call_id, name, tool_args)


class _MaskingModel(WrapperModel):
    """The last stop before the provider. It also sees the instructions, and what other capabilities added."""

    def __init__(self, model: Model, run: AgentRun) -> None:
        super().__init__(model)
        self._run = run

    async def _masked(
        self,
        messages: list[ai.ModelMessage],
        settings: ModelSettings | None,
        parameters: ModelRequestParameters,
    ) -> _Request:
        def rewrite(mask: Mask) -> _Request:
            theirs = rewritten_instructions(parameters.instruction_parts or (), mask)
            parts = [*theirs, ai.InstructionPart(self._run.instructions, dynamic=True)]
            masked = replace(
                parameters,
                instruction_parts=parts,
                function_tools=[
                    tool if tool.name in self._run.tools else with_described(tool, mask, *_DESCRIBING)
                    for tool in parameters.function_tools
                ],
                output_tools=[with_described(tool, mask, *_DESCRIBING) for tool in parameters.output_tools],
                output_object=with_described(parameters.output_object, mask, "description", "json_schema"),
            )
            return rewritten(messages, mask), settings, masked

        refuse_provider_history(settings, self.settings)
        return await self._run.amasked(rewrite, is_request=True)

    async def _record(self, response: ai.ModelResponse) -> ai.ModelResponse:
        await in_thread(self._run.record, *written_in(response))
        return response

    async def request(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ai.ModelResponse:
        masked = await self._masked(messages, model_settings, model_request_parameters)
        return await self._record(await self.wrapped.request(*masked))

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        masked = await self._masked(messages, model_settings, model_request_parameters)
        async with self.wrapped.request_stream(*masked, run_context) as stream:
            yield stream
        await self._record(stream.get())

    async def count_tokens(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> RequestUsage:
        return await self.wrapped.count_tokens(
            *await self._masked(messages, model_settings, model_request_parameters)
        )

    async def compact_messages(
        self, request_context: ModelRequestContext, *, instructions: str | None = None
    ) -> ai.ModelResponse:
        messages, _, parameters = await self._masked(
            request_context.messages, request_context.model_settings, request_context.model_request_parameters
        )
        masked = replace(request_context, messages=messages, model_request_parameters=parameters)
        return await self.wrapped.compact_messages(masked, instructions=instructions)
