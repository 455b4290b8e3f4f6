"""A LangChain agent, which is a LangGraph graph, behind the gate."""

from collections.abc import AsyncGenerator, Generator, Iterable, Iterator, Sequence
from contextlib import aclosing, closing
from typing import Any

from langchain.agents import create_agent  # pyright: ignore[reportUnknownVariableType]
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.runnables import ensure_config
from langchain_core.tracers import LangChainTracer
from langchain_core.tracers.context import tracing_v2_callback_var
from langgraph.types import Command
from langsmith import tracing_context  # pyright: ignore[reportUnknownVariableType]

from underprompt.core.errors import SetupError
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations.agents.reply import AsyncStreamedReply, Event, Reply, StreamedReply, ToolEnded
from underprompt.integrations.langchain.middleware import RUN, GraphRun, around
from underprompt.integrations.walking.walk import allowed

History = Sequence[Any]

_STREAM: dict[str, Any] = {"stream_mode": ["messages", "values"], "subgraphs": True, "version": "v1"}


class Underprompt:
    """Takes the arguments of `create_agent`. It keeps nothing of a person, so one serves them all.

    `options` go to the graph's method of the same name. With `graph=`, that is a graph of yours with `agent` as a node.
    """

    def __init__(
        self,
        model: Any,
        tools: Any = None,
        *,
        middleware: Sequence[Any] = (),
        allow: Iterable[str] = (),
        **options: Any,
    ) -> None:
        self.agent: Any = create_agent(model, tools, middleware=around(middleware), **options)
        self._allow = allowed(allow)

    def invoke(self, session: Session, words: Any, /, history: History = (), **options: Any) -> Reply:
        run = GraphRun(Reply(session), self._allow)
        graph, state = self._begin(run, words, history, options)
        with tracing_context(enabled=False):
            _keep(run, graph.invoke(state, **options))
        return run.reply.finish(run.events)

    async def ainvoke(self, session: Session, words: Any, /, history: History = (), **options: Any) -> Reply:
        run = GraphRun(Reply(session), self._allow)
        graph, state = await in_thread(self._begin, run, words, history, options)
        with tracing_context(enabled=False):
            _keep(run, await graph.ainvoke(state, **options))
        return run.reply.finish(run.events)

    def stream(self, session: Session, words: Any, /, history: History = (), **options: Any) -> StreamedReply:
        def events(run: GraphRun) -> Generator[Event]:
            graph, state = self._begin(run, words, history, options)
            with closing(graph.stream(state, **options | _STREAM)) as items:
                while True:
                    # A generator shares its reader's context, so tracing is off for one item at a time.
                    with tracing_context(enabled=False):
                        item = next(items, None)
                    if item is None:
                        return
                    yield from _events(run, *item)

        reply = StreamedReply(session)
        reply.events = events(GraphRun(reply, self._allow))
        return reply

    def astream(
        self, session: Session, words: Any, /, history: History = (), **options: Any
    ) -> AsyncStreamedReply:
        async def events(run: GraphRun) -> AsyncGenerator[Event]:
            graph, state = await in_thread(self._begin, run, words, history, options)
            async with aclosing(graph.astream(state, **options | _STREAM)) as items:
                while True:
                    with tracing_context(enabled=False):
                        item = await anext(items, None)
                    if item is None:
                        return
                    for event in _events(run, *item):
                        yield event

        reply = AsyncStreamedReply(session)
        reply.events = events(GraphRun(reply, self._allow))
        return reply

    def _begin(self, run: GraphRun, words: Any, history: History, options: dict[str, Any]) -> tuple[Any, Any]:
        """The graph and its input. It leaves `options` ready for the graph."""
        config: Any = options.get("config") or {}
        _refuse_tracers(ensure_config(config).get("callbacks"))
        options["config"] = config | {"configurable": config.get("configurable", {}) | {RUN: run}}
        graph = options.pop("graph", self.agent)
        is_resumed = bool(isinstance(words, Command))
        question = run.begin("" if is_resumed else words)
        return graph, words if is_resumed else {"messages": [*history, HumanMessage(question)]}


def _refuse_tracers(callbacks: Any) -> None:
    """Turning tracing off doesn't stop a tracer that was handed to the run."""
    handlers = getattr(callbacks, "handlers", callbacks) or ()
    if tracing_v2_callback_var.get() or any(isinstance(each, LangChainTracer) for each in handlers):
        raise SetupError(
            "unsafe_tracing", "LangSmith would get raw values. Run this agent outside its tracer."
        )


def _keep(run: GraphRun, state: Any) -> None:
    run.reply.result, run.reply.history = state, state["messages"]


def _events(run: GraphRun, namespace: tuple[str, ...], mode: str, data: Any) -> Iterator[Event]:
    if mode == "values":
        if not namespace:
            _keep(run, data)
        return
    message, about = data
    # A model that runs inside one of the host's tools isn't speaking to the person.
    is_agent = about["langgraph_node"] == "model" and not any(step.startswith("tools:") for step in namespace)
    if isinstance(message, ToolMessage):
        yield ToolEnded(message.tool_call_id)
    elif isinstance(message, AIMessage) and is_agent:
        yield str(message.text)
