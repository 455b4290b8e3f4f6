"""The OpenAI Agents SDK's own ways round a mask."""

import asyncio

import pytest
from agents import (
    Agent,
    GuardrailFunctionOutput,
    ModelSettings,
    RunHooks,
    SQLiteSession,
    WebSearchTool,
    function_tool,
    input_guardrail,
    set_trace_processors,
    set_tracing_disabled,
)
from agents.mcp import MCPServer
from agents.memory import OpenAIConversationsSession
from agents.tracing.processors import BackendSpanExporter, BatchTraceProcessor
from mcp.types import CallToolResult, TextContent, Tool
from openai import AsyncOpenAI

from tests.integrations.conformance import HIDDEN, INSTRUCTIONS, finds_and_shows, loyalty_card
from tests.integrations.conformance.openai_agents import build, model
from tests.parts.provider import Reply
from underprompt import Refusal, SetupError
from underprompt.integrations.openai_agents import Underprompt

USES_TOOLS = Reply(calls=[("loyalty_card", {"number": 1}), ("track_parcel", {"number": 1})])


def ask(scene, agent, **options):
    with scene.session() as opened:
        return asyncio.run(agent.run(opened, "About María López", **options))


class Cards(MCPServer):
    name = "cards"
    connect = cleanup = list_prompts = get_prompt = None

    async def list_tools(self, *_, **__):
        return [Tool(name="card", description="Such as María López's.", input_schema={"type": "object"})]

    async def call_tool(self, *_, **__):
        return CallToolResult(content=[TextContent(text="Twelve points")])


def test_handoffs_and_a_servers_tools_are_described_masked(scene):
    cards = Agent(
        "Cards", handoff_description="For María López.", model=model(scene.provider), mcp_servers=[Cards()]
    )
    scene.provider.play(Reply(calls=[("transfer_to_cards", {})]), Reply(calls=[("card", {})]), "Done.")
    ask(scene, Underprompt(Agent("Desk", model=model(scene.provider), handoffs=[cards])))
    assert all(text in scene.provider.wire for text in ("For name_", "Such as name_", "Twelve points"))
    assert HIDDEN.findall(scene.provider.wire) == []


def test_uploaded_traces_hold_no_value(scene):
    processor = BatchTraceProcessor(BackendSpanExporter("none", endpoint=f"{scene.provider.url}/traces"))
    set_trace_processors([processor])
    set_tracing_disabled(False)
    try:
        scene.provider.play(USES_TOOLS, "Done.")
        ask(scene, build(scene.provider), run_config={"trace_include_sensitive_data": True})
    finally:
        processor.shutdown()
        set_tracing_disabled(True)
        set_trace_processors([])
    assert any(sent.path == "/traces" and "track_parcel" in sent.text for sent in scene.provider.requests)
    assert HIDDEN.findall(scene.provider.wire) == []


def test_guardrails_filters_and_hooks_of_the_host_run_on_masked_input(scene):
    seen = []

    @input_guardrail(run_in_parallel=False)
    def polite(context, agent, given):
        seen.append(("guardrail", given))
        return GuardrailFunctionOutput(None, False)

    def add_a_note(call):
        seen.append(("filter", repr(call.model_data)))
        call.model_data.input = [*call.model_data.input, {"role": "user", "content": "Ring +34 655 501 011"}]
        return call.model_data

    class Hooks(RunHooks):
        async def on_llm_end(self, *_):
            seen.append(("response", None))

        async def on_agent_end(self, *_):
            seen.append(("end", None))

    agent = Agent(
        "Accounts", instructions=INSTRUCTIONS, model=model(scene.provider), input_guardrails=[polite]
    )
    scene.provider.play("Done.")
    earlier = [{"role": "user", "content": "I am Rubén Castaño"}]
    ask(
        scene,
        Underprompt(agent),
        history=earlier,
        hooks=Hooks(),
        run_config={"call_model_input_filter": add_a_note},
    )
    assert [name for name, _ in seen] == ["guardrail", "filter", "response", "end"]
    assert "Ring phone_" in scene.provider.wire and HIDDEN.findall(repr(seen) + scene.provider.wire) == []


def test_a_handoff_keeps_the_tools_and_its_agent_can_serve_the_next_turn(scene):
    billing = Agent("billing", instructions="Copy ruben.castano@example.net.", model=model(scene.provider))
    triage = Agent("triage", model=model(scene.provider), handoffs=[billing])
    scene.provider.play(Reply(calls=[("transfer_to_billing", {})]), *finds_and_shows("email"))
    first = ask(scene, Underprompt(triage))
    scene.provider.play(*finds_and_shows("phone"))
    second = ask(scene, Underprompt(first.result.last_agent))
    assert "maria.lopez@example.com" in first.text and "+34 655 501 011" in second.text
    assert HIDDEN.findall(scene.provider.wire) == [] and billing.tools == []


def test_an_agent_used_as_a_tool_is_masked(scene):
    cards = Agent(
        "cards", instructions=INSTRUCTIONS, model=model(scene.provider), tools=[function_tool(loyalty_card)]
    )
    agent = Agent("Accounts", model=model(scene.provider), tools=[cards.as_tool("cards", "Knows cards.")])
    calls = [("cards", {"input": "Card 1?"}), ("loyalty_card", {"number": 1})]
    scene.provider.play(*(Reply(calls=[call]) for call in calls), "420 points.", "Done.")
    assert ask(scene, Underprompt(agent)).text == "Done."
    assert "holder" in scene.provider.wire and HIDDEN.findall(scene.provider.wire) == []


def test_the_sdks_own_memory_is_masked(scene):
    memory = SQLiteSession("1")
    scene.provider.play(USES_TOOLS, "Done.", "Again.")
    for _ in range(2):
        ask(scene, build(scene.provider), session=memory)
    memory.close()
    assert "420" in scene.provider.requests[-1].text and HIDDEN.findall(scene.provider.wire) == []


def test_history_at_the_provider_is_refused(scene):
    client = AsyncOpenAI(base_url=scene.provider.openai_url, api_key="none")
    for options in (
        {"previous_response_id": "resp_1"},
        {"auto_previous_response_id": True},
        {"conversation_id": "conv_1"},
        {"session": OpenAIConversationsSession(openai_client=client)},
        {"run_config": {"model_settings": ModelSettings(extra_body={"conversation": "conv_1"})}},
    ):
        with pytest.raises(SetupError, match="provider keeps"):
            ask(scene, build(scene.provider), **options)
    assert scene.provider.requests == []


def test_an_image_in_the_history_is_refused(scene):
    image = {"role": "user", "content": [{"type": "input_image", "image_url": "data:,"}]}
    with pytest.raises(Refusal, match="can't be masked"):
        ask(scene, build(scene.provider), history=[image])
    assert scene.provider.requests == []


def test_an_agent_used_as_a_tool_sends_nothing_that_it_cannot_mask(scene):
    def desk(cards, **options):
        tool = cards.as_tool("cards", "Knows cards.", failure_error_function=None, **options)
        return Underprompt(Agent("Desk", model=model(scene.provider), tools=[tool]))

    cards = Agent("cards", model=model(scene.provider))
    with pytest.raises(SetupError, match="run_config"):
        ask(scene, desk(cards, run_config={"workflow_name": "cards"}))
    for parts in (
        {"tools": [function_tool(loyalty_card, description_override="Such as María López's.")]},
        {"model_settings": ModelSettings(metadata={"for": "maria.lopez@example.com"})},
    ):
        scene.provider.play(Reply(calls=[("cards", {"input": "Card 1?"})]))
        with pytest.raises(Exception, match="holds a hidden value"):
            ask(scene, desk(cards.clone(**parts)))
    assert len(scene.provider.requests) == 2 and HIDDEN.findall(scene.provider.wire) == []


def test_a_hosted_tools_settings_are_checked(scene):
    search = WebSearchTool(
        user_location={"type": "approximate", "city": "Calle del Almendro 14, María López"}
    )
    with pytest.raises(Refusal, match="user_location"):
        ask(scene, Underprompt(Agent("Desk", model=model(scene.provider), tools=[search])))
    assert scene.provider.requests == []


def test_an_sdk_without_what_masking_reads_is_refused(scene, monkeypatch):
    monkeypatch.delattr("agents.FunctionTool._resolve_agent_tool_run_config")
    with pytest.raises(SetupError, match="which masking needs"):
        ask(scene, Underprompt(Agent("Desk", model=model(scene.provider))))
    assert scene.provider.requests == []
