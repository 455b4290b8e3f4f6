"""Pydantic AI's own ways round a mask."""

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic_ai import (
    Agent,
    BinaryContent,
    InstrumentationSettings,
    ModelAPIError,
    ModelRequest,
    ModelResponse,
    TextPart,
    UnexpectedModelBehavior,
    UserPromptPart,
)
from pydantic_ai.agent import WrapperAgent
from pydantic_ai.capabilities import (
    BatchModelRequests,
    Instrumentation,
    ModelFallback,
    NativeCompaction,
    PrepareTools,
    ProcessHistory,
)
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAICompaction

from tests.integrations.conformance import HIDDEN, HOST_TOOLS, INSTRUCTIONS
from tests.integrations.conformance.pydantic_ai import APIS, ReportErrors, model
from tests.parts.provider import Reply
from underprompt import Refusal, SetupError
from underprompt.integrations.pydantic_ai import Underprompt

USES_TOOLS = Reply(calls=[("loyalty_card", {"number": 1}), ("track_parcel", {"number": 1})])


def ask(scene, *capabilities, api="chat", agent=None, **options):
    agent = agent or Agent(
        model(scene.provider, api),
        instructions=INSTRUCTIONS,
        tools=HOST_TOOLS,
        capabilities=[*capabilities, ReportErrors()],
    )
    with scene.session() as session:
        return Underprompt(agent).run_sync(session, "About María López", **options)


def test_every_kind_of_instruction_is_masked(scene):
    agent = Agent(
        model(scene.provider), system_prompt="First, María López.", instructions=lambda: INSTRUCTIONS
    )
    scene.provider.play("Hello.")
    ask(scene, agent=agent, instructions="Last, maria.lopez@example.com.")
    assert all(
        words in scene.provider.wire for words in ("First, name_", "complaints to name_", "Last, email_")
    )
    assert HIDDEN.findall(scene.provider.wire) == []


def test_a_summariser_reads_masked_history_and_what_it_adds_is_masked(scene):
    async def summarise(messages):
        if len(messages) > 1:
            await Agent(model(scene.provider)).run("Summarise.", message_history=messages)
        return [ModelRequest([UserPromptPart("Her phone is +34 655 501 011")]), *messages]

    scene.provider.play(USES_TOOLS, "A summary.", "Done.")
    ask(scene, ProcessHistory(summarise))
    assert "Summarise." in scene.provider.requests[1].text and "420" in scene.provider.requests[1].text
    assert HIDDEN.findall(scene.provider.wire) == []


def test_traces_hold_no_value(scene):
    spans, tracers = InMemorySpanExporter(), TracerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(spans))
    with pytest.raises(SetupError, match="include_content=False"):
        ask(scene, Instrumentation(settings=InstrumentationSettings(tracer_provider=tracers)))
    scene.provider.play(USES_TOOLS, "Done.")
    ask(
        scene,
        Instrumentation(settings=InstrumentationSettings(tracer_provider=tracers, include_content=False)),
    )
    traced = "".join(span.to_json() for span in spans.get_finished_spans()).encode().decode("unicode_escape")
    assert "track_parcel" in traced and HIDDEN.findall(traced) == []


def test_instrumenting_all_agents_is_noticed_too(scene):
    Agent.instrument_all()
    try:
        with pytest.raises(SetupError, match="include_content=False"):
            ask(scene)
    finally:
        Agent.instrument_all(False)


def test_a_made_up_tool_name_is_not_repeated(scene):
    scene.provider.play(Reply(calls=[("Castaño", {})]), "Sorry.")
    ask(scene)
    assert "There is no such tool" in scene.provider.requests[-1].json["messages"][-1]["content"]


@pytest.mark.parametrize("setting", ["openai_previous_response_id", "openai_conversation_id"])
def test_history_at_the_provider_is_refused(scene, setting):
    with pytest.raises(SetupError, match=setting):
        ask(scene, api="responses", model_settings={setting: "auto"})
    assert scene.provider.requests == []


def test_an_image_in_the_history_is_refused(scene):
    image = BinaryContent(b"\x89PNG", media_type="image/png")
    with pytest.raises(Refusal, match="can't be masked"):
        ask(scene, history=[ModelRequest([UserPromptPart(["Look", image])])])
    assert scene.provider.requests == []


@pytest.mark.parametrize("is_bare", [False, True])
def test_structured_output_with_a_retry(scene, is_bare):
    scene.provider.play(*(Reply(calls=[("final_result", {"response": each})]) for each in ("Castaño", 7)))
    assert (
        ask(scene, agent=Agent(model(scene.provider)) if is_bare else None, output_type=int).result.output
        == 7
    )
    assert "response: int_parsing" in scene.provider.requests[-1].text


def test_a_models_own_settings_are_masked_and_a_fallbacks_are_refused(scene):
    own = model(scene.provider, settings={"openai_user": "maria.lopez@example.com"})
    with pytest.raises(Refusal, match="openai_user"):
        ask(scene, agent=Agent(FallbackModel(model(scene.provider), own)))
    scene.provider.play("Hello.")
    ask(scene, agent=Agent(own))
    [sent] = scene.provider.requests
    assert sent.json["user"].startswith("email_")


def test_headers_are_checked_unless_they_are_credentials(scene):
    headers = {"X-Api-Key": "sk-ant-api03-Zk8sQ2m1Xw9LpT4vB7nR0cYd", "anthropic-beta": "tools-2025-05-14"}
    with pytest.raises(Refusal, match="extra_headers"):
        ask(scene, model_settings={"extra_headers": headers | {"X-Who": "maria.lopez@example.com"}})
    scene.provider.play("Hello.")
    ask(scene, model_settings={"extra_headers": headers})
    assert headers["X-Api-Key"] in scene.provider.wire


def test_the_host_chooses_among_our_tools_too(scene):
    scene.provider.play("Hello.")
    ask(scene, PrepareTools(lambda _, tools: [tool for tool in tools if tool.name == "query"]))
    assert [tool["function"]["name"] for tool in scene.provider.requests[0].json["tools"]] == ["query"]


@pytest.mark.parametrize("wrap", [lambda agent: agent, WrapperAgent], ids=["bare", "one that can't say"])
def test_an_agents_event_hooks_read_masked_history(scene, wrap):
    agent, seen = Agent(model(scene.provider)), []

    @agent.on_event
    async def note(ctx, event):
        seen.append(repr(ctx.messages))

    scene.provider.play("Hello.")
    ask(scene, agent=wrap(agent), history=[ModelRequest([UserPromptPart("I am Rubén Castaño")])])
    assert "I am name_" in seen[-1] and HIDDEN.findall(scene.provider.wire) == []


def test_the_runs_own_ids_are_not_sent(scene):
    for api in APIS:
        scene.provider.play("Hello.")
        ask(scene, api=api, user_id="maria.lopez@example.com", conversation_id="ruben.castano@example.net")
    assert HIDDEN.findall(scene.provider.wire) == []


def test_a_compaction_is_masked(scene):
    earlier = [ModelRequest([UserPromptPart("I am Rubén Castaño")]), ModelResponse([TextPart("Hello.")])]
    settings = {"extra_body": {"user": "maria.lopez@example.com"}}
    # The loopback provider gives no compaction.
    with pytest.raises(UnexpectedModelBehavior):
        compaction = OpenAICompaction(message_count_threshold=1)
        ask(scene, compaction, api="responses", history=earlier, model_settings=settings)
    [sent] = scene.provider.requests
    assert sent.path.endswith("/compact") and "complaints to name_" in sent.text
    assert HIDDEN.findall(sent.text) == []


def test_an_agent_that_may_compact_is_masked_once_and_falls_back(scene):
    def fail(*_):
        raise ModelAPIError("first", "It is down.")

    spare = ModelFallback(model(scene.provider, "responses"))
    scene.provider.play(USES_TOOLS, "Done.")
    reply = ask(scene, NativeCompaction(), spare, model=FunctionModel(fail))
    assert reply.text == "Done." and HIDDEN.findall(scene.provider.wire) == []
    assert scene.provider.requests[-1].text.count("masked copy") == 1


def test_a_batch_is_refused(scene):
    with pytest.raises(SetupError, match="batched"):
        ask(scene, BatchModelRequests(max_requests=1), api="messages")
    assert scene.provider.requests == []
