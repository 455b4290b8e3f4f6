"""An agent of the OpenAI Agents SDK behind the gate."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from dataclasses import replace
from typing import Any

from agents import Agent, RunConfig, Runner, RunResult, RunResultStreaming
from agents.memory import OpenAIConversationsSession, is_openai_responses_compaction_aware_session
from agents.stream_events import RawResponsesStreamEvent, RunItemStreamEvent
from openai.types.responses import ResponseTextDeltaEvent

from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations.agents.mask import provider_history, refuse_provider_history
from underprompt.integrations.agents.reply import AsyncStreamedReply, Event, Reply, ToolEnded
from underprompt.integrations.openai_agents.run import Recorder, SdkRun
from underprompt.integrations.walking.walk import allowed

History = Sequence[Any]


class Underprompt:
    """It keeps nothing of a person, so one serves them all. `options` go to `Runner`."""

    def __init__(self, agent: Agent[Any], *, allow: Iterable[str] = ()) -> None:
        self.agent = agent
        self._allow = allowed(allow)

    async def run(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = SdkRun(Reply(session), self._allow)
        _keep(run, await Runner.run(**await in_thread(self._begin, run, words, history, options)))
        return run.reply.finish(run.events)

    def run_sync(self, session: Session, words: str, /, history: History = (), **options: Any) -> Reply:
        run = SdkRun(Reply(session), self._allow)
        _keep(run, Runner.run_sync(**self._begin(run, words, history, options)))
        return run.reply.finish(run.events)

    def stream(
        self, session: Session, words: str, /, history: History = (), **options: Any
    ) -> AsyncStreamedReply:
        reply = AsyncStreamedReply(session)
        reply.events = self._events(SdkRun(reply, self._allow), words, history, options)
        return reply

    async def _events(
        self, run: SdkRun, words: str, history: History, options: dict[str, Any]
    ) -> AsyncGenerator[Event]:
        result = Runner.run_streamed(**await in_thread(self._begin, run, words, history, options))
        try:
            async for event in result.stream_events():
                match event:
                    case RawResponsesStreamEvent(data=ResponseTextDeltaEvent(delta=text)):
                        yield text
                    case RunItemStreamEvent(name="tool_output"):
                        output: Any = event.item.raw_item
                        yield ToolEnded(output["call_id"])
                    case _:
                        pass
        except BaseException:
            # The run is a task of its own, which would go on calling tools for a reader who has left.
            result.cancel()
            raise
        _keep(run, result)

    def _begin(self, run: SdkRun, words: str, history: History, options: dict[str, Any]) -> dict[str, Any]:
        """The arguments for `Runner`."""
        refuse_provider_history(options)
        memory = options.get("session")
        is_compacting = is_openai_responses_compaction_aware_session(memory)
        if is_compacting or isinstance(memory, OpenAIConversationsSession):
            raise provider_history(type(memory).__name__)
        given: Any = options.get("run_config") or {}
        config = given if isinstance(given, RunConfig) else RunConfig(**given)
        run.host_config = config
        if settings := config.model_settings:
            config = replace(config, model_settings=run.masked(lambda mask: mask.configured(settings)))
        return options | {
            "input": [*history, {"role": "user", "content": run.begin(words)}],
            "starting_agent": run.equipped(self.agent),
            "hooks": Recorder(run, options.get("hooks")),
            "run_config": replace(
                config,
                call_model_input_filter=run.model_input,
                tool_error_formatter=run.tool_error,
                input_guardrails=list(map(run.guardrail, config.input_guardrails or ())),
                # Tracing is on by default, and would upload what the host's tools return.
                trace_include_sensitive_data=False,
            ),
        }


def _keep(run: SdkRun, result: RunResult | RunResultStreaming) -> None:
    run.reply.result, run.reply.history = result, result.to_input_list()
