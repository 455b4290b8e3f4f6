"""The agent as a node of the host's own graph: synchronous, with a checkpointer for its history."""

from contextlib import contextmanager

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from tests.integrations.conformance.langchain import build

APIS = ("chat",)


@contextmanager
def chat(scene, api):
    agent = build(scene.provider, api)
    graph = StateGraph(MessagesState).add_node("agent", agent.agent).add_edge(START, "agent")
    options = {"graph": graph.compile(InMemorySaver()), "config": {"configurable": {"thread_id": "1"}}}

    def say(words, stream):
        with scene.session() as session:
            if stream:
                return "".join(piece.text for piece in agent.stream(session, words, **options))
            return agent.invoke(session, words, **options).text

    yield say
