"""The last stop before Pydantic AI's provider. It also sees the instructions, and what other capabilities added."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, cast

from pydantic_ai import RunContext
from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from underprompt.core.errors import SetupError
from underprompt.integrations.agents.mask import Mask
from underprompt.integrations.agents.run import AgentRun, ModelTurn
from underprompt.integrations.pydantic_ai.messages import rewritten, rewritten_instructions, written_in

_Request = tuple[list[ai.ModelMessage], ModelSettings | None, ModelRequestParameters]

_TOOL = ("name", "description", "parameters_json_schema", "return_schema")


class MaskingModel(WrapperModel):
    def __init__(self, model: Model, run: AgentRun, *, is_for_person: bool = True) -> None:
        super().__init__(model)
        self._run = run
        self._is_for_person = is_for_person

    def prepare_messages(
        self, messages: list[ai.ModelMessage], model_request_parameters: ModelRequestParameters | None = None
    ) -> list[ai.ModelMessage]:
        """Masking waits for the request, but by then errors and bytes would be mere text."""
        tidied = rewritten(messages, Mask(lambda _, text: text, self._run.allow))
        return super().prepare_messages(messages if tidied == messages else tidied, model_request_parameters)

    async def _masked(
        self,
        messages: list[ai.ModelMessage],
        settings: ModelSettings | None,
        parameters: ModelRequestParameters,
    ) -> _Request:
        def rewrite(mask: Mask) -> _Request:
            rest = self._masked_settings(settings, mask), self._masked_parameters(parameters, mask)
            return rewritten(messages, mask), *rest

        return await self._run.amasked(rewrite, is_request=True)

    def _masked_settings(self, given: ModelSettings | None, mask: Mask) -> ModelSettings | None:
        """A request's settings take the place of the model's own, so those are masked through them."""
        settings: dict[str, Any] = {**(self.settings or {}), **(given or {})}
        for fallback in _fallbacks(self.wrapped):
            mask.refuse(mask.settings(fallback.settings).keys() - settings.keys())
        changes = mask.settings(settings)
        return cast(ModelSettings, settings | changes) if changes else given

    def _masked_parameters(self, given: ModelRequestParameters, mask: Mask) -> ModelRequestParameters:
        ours = self._run.tools
        theirs = rewritten_instructions(given.instruction_parts or (), mask)
        parts = {
            "instruction_parts": [*theirs, ai.InstructionPart(self._run.instructions, dynamic=True)],
            "function_tools": [
                tool if tool.name in ours else mask.described(tool, *_TOOL) for tool in given.function_tools
            ],
            "native_tools": list(map(mask.configured, given.native_tools)),
            "deferred_capabilities": [
                mask.described(entry, "id", "description") for entry in given.deferred_capabilities
            ],
            "output_tools": [mask.described(tool, *_TOOL, section="output") for tool in given.output_tools],
            "output_object": mask.described(
                given.output_object, "name", "description", "json_schema", section="output"
            ),
        }
        return replace(mask.described(given, "prompted_output_template", section="output"), **parts)

    async def _record(self, response: ai.ModelResponse) -> ai.ModelResponse:
        prose = [
            part.content for part in response.parts if self._is_for_person and isinstance(part, ai.TextPart)
        ]
        tools = [call.tool_name for call in response.tool_calls]
        await self._run.arecord(ModelTurn(prose, tools, self._run.texts_in(partial(written_in, response))))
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

    async def batch_encode(self, request: object) -> NoReturn:
        """A batch would go round `request`, and holds other people's runs."""
        raise SetupError("invalid_options", "A batched request can't be masked. Drop BatchModelRequests.")

    async def compact_messages(
        self, request_context: ModelRequestContext, *, instructions: str | None = None
    ) -> ai.ModelResponse:
        given = request_context
        messages, settings, parameters = await self._masked(
            given.messages, given.model_settings, given.model_request_parameters
        )
        masked = replace(
            given, messages=messages, model_settings=settings, model_request_parameters=parameters
        )
        said = await self._run.amasked(lambda mask: instructions and mask.text("system", instructions))
        return await self.wrapped.compact_messages(masked, instructions=said)


def _fallbacks(model: Model) -> Iterator[Model]:
    if isinstance(model, WrapperModel):
        yield from _fallbacks(model.wrapped)
    elif isinstance(model, FallbackModel):
        for each in model.models:
            yield each
            yield from _fallbacks(each)
