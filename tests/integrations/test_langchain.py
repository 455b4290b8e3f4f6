"""LangChain's own ways round a mask."""

import langsmith
import pytest
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    LLMToolSelectorMiddleware,
    SummarizationMiddleware,
    wrap_model_call,
)
from langchain.agents.structured_output import ToolStrategy
from langchain.chat_models import init_chat_model
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import ConfigurableField
from langchain_core.tracers import LangChainTracer
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel

from tests.integrations.conformance import HIDDEN, loyalty_card
from tests.integrations.conformance.langchain import build, model
from tests.parts.provider import Reply
from underprompt import Refusal, SetupError
from underprompt.integrations.langchain import Underprompt

READS_A_CARD = Reply(calls=[("loyalty_card", {"number": 1})])


def ask(scene, agent, words="About María López", **options):
    with scene.session() as session:
        return agent.invoke(session, words, **options)


def test_the_summariser_reads_masked_messages(scene):
    summariser = SummarizationMiddleware(model(scene.provider), trigger=("messages", 5), keep=("messages", 1))
    agent = Underprompt(model(scene.provider), [loyalty_card], middleware=[summariser])
    earlier = [HumanMessage("Ring Rubén Castaño", name="Rubén"), AIMessage("On +34 655 501 011?")]
    scene.provider.play(READS_A_CARD, "They may mean Javier García.", "Done.")
    with scene.session() as session:
        reply = agent.stream(session, "About María López", earlier)
        assert "".join(piece.text for piece in reply) == "Done."
    assert "Ring name_" in scene.provider.requests[1].text
    assert HIDDEN.findall(scene.provider.wire) == []
    # The summary is a model's own words, so its guesses aren't tested.
    summary = scene.provider.requests[2].json["messages"][1]["content"]
    assert "They may mean" in summary and "name_" not in summary


@pytest.mark.parametrize("is_streamed", [False, True])
def test_langsmith_gets_nothing(scene, is_streamed):
    client = langsmith.Client(scene.provider.url, api_key="none", auto_batch_tracing=False, info={})
    agent = build(scene.provider)
    scene.provider.play(READS_A_CARD, "Done.")
    with langsmith.tracing_context(enabled=True, client=client), scene.session() as session:
        if is_streamed:
            list(agent.stream(session, "About María López"))
        else:
            agent.invoke(session, "About María López")
        assert [sent.path for sent in scene.provider.requests] == ["/v1/chat/completions"] * 2
        langsmith.traceable(lambda: "The host's own tracing still works.")()
    assert "/runs" in scene.provider.wire
    with pytest.raises(SetupError, match="LangSmith"):
        ask(scene, agent, config={"callbacks": [LangChainTracer(client=client)]})


def test_an_interrupt_is_resumed_and_a_tool_keeps_its_runtime(scene):
    def whose(runtime: ToolRuntime) -> str:
        """Whose call this is."""
        return f"{runtime.tool_call_id} is María López's"

    pause = HumanInTheLoopMiddleware({"whose": True})
    agent = Underprompt(model(scene.provider), [whose], middleware=[pause], checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "1"}}
    scene.provider.play(Reply(calls=[("whose", {})]), "Done.")
    assert ask(scene, agent, config=config).result["__interrupt__"]
    assert (
        ask(scene, agent, Command(resume={"decisions": [{"type": "approve"}]}), config=config).text == "Done."
    )
    assert "call_1_0 is name_" in scene.provider.wire


def test_the_graph_does_not_run_without_a_session(scene):
    with pytest.raises(SetupError, match="needs a session"):
        build(scene.provider).agent.invoke({"messages": ["About María López"]})
    assert scene.provider.requests == []


def test_history_at_the_provider_is_refused(scene):
    with pytest.raises(SetupError, match="use_previous_response_id"):
        ask(scene, Underprompt(model(scene.provider, "responses", use_previous_response_id=True)))
    assert scene.provider.requests == []


@pytest.mark.parametrize(
    "block", [{"type": "image", "url": "data:,"}, {"type": "text-plain", "text": "María"}]
)
def test_an_unknown_block_is_refused(scene, block):
    with pytest.raises(Refusal, match="can't be masked"):
        ask(scene, build(scene.provider), history=[HumanMessage([block])])
    assert scene.provider.requests == []


class Card(BaseModel):
    """Such as María López's."""

    points: int


@pytest.mark.parametrize("strategy", [ToolStrategy, lambda schema: schema], ids=["named", "chosen"])
def test_an_output_that_is_a_tool_is_masked_and_still_read(scene, strategy):
    agent = Underprompt(
        model(scene.provider).model_copy(update={"model_name": "local", "profile": {}}),
        response_format=strategy(Card),
    )
    scene.provider.play(Reply(calls=[("Card", {"points": 3})]))
    assert ask(scene, agent).result["structured_response"] == Card(points=3)
    assert scene.provider.wire.count('"name":"Card"') == 1 and "Such as name_" in scene.provider.wire
    assert HIDDEN.findall(scene.provider.wire) == []


def test_settings_that_are_bound_or_that_middleware_adds_are_masked(scene):
    @wrap_model_call
    def identify(request, handler):
        return handler(request.override(model_settings={"user": "maria.lopez@example.com"}))

    spare = model(scene.provider, stop=["Rubén Castaño"])
    options = {"base_url": scene.provider.openai_url, "api_key": "none", "stop": spare.stop}
    for chosen in (
        spare.bind(safety_identifier="María López"),
        spare.with_fallbacks([spare]),
        spare.configurable_fields(temperature=ConfigurableField("temperature")),
        init_chat_model("openai:local", configurable_fields=["temperature"], **options),
    ):
        scene.provider.play("Done.")
        ask(scene, Underprompt(chosen, middleware=[identify]))
        assert scene.provider.requests[-1].json["user"].startswith("email_")
    assert HIDDEN.findall(scene.provider.wire) == [] and spare.stop == ["Rubén Castaño"]


def test_a_call_that_never_ran_is_still_the_models_own(scene):
    agent = Underprompt(
        model(scene.provider), [loyalty_card], checkpointer=InMemorySaver(), interrupt_before=["tools"]
    )
    scene.provider.play(Reply(calls=[("search", {"text": "ruben_castano"})]))
    ask(scene, agent, config={"configurable": {"thread_id": "1"}})
    with scene.session() as session:
        assert session.mask_turns([("assistant", guess := '{"text": "ruben_castano"}')]) == [guess]


def test_a_langchain_without_what_masking_reads_is_refused(scene, monkeypatch):
    chosen = init_chat_model(
        "openai:local",
        configurable_fields=["temperature"],
        base_url=scene.provider.openai_url,
        api_key="none",
    )
    agents = Underprompt(chosen), Underprompt(model(scene.provider), response_format=Card)
    monkeypatch.delattr(type(chosen), "_model")
    monkeypatch.delattr("langchain.agents.factory._supports_provider_strategy")
    for agent in agents:
        with pytest.raises(SetupError, match="which masking needs"):
            ask(scene, agent)
    assert scene.provider.requests == []


def test_a_tool_selector_reads_masked_tools(scene):
    def points(number: int) -> int:
        """A card's points, such as those of María López."""
        return 12

    chosen = model(scene.provider, stop=["Rubén Castaño"])
    agent = Underprompt(chosen, [points, loyalty_card], middleware=[LLMToolSelectorMiddleware(max_tools=1)])
    selected = '{"tools": ["points"]}'
    scene.provider.play(selected, Reply(calls=[("points", {"number": 1})]), selected, "Done.")
    assert ask(scene, agent).text == "Done."
    assert "those of name_" in scene.provider.requests[0].text and HIDDEN.findall(scene.provider.wire) == []
    assert scene.provider.requests[-1].json["messages"][-1]["content"] == "12"
