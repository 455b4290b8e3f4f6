"""What an agent's turn gives the person: the model's prose, with each shown answer in its place."""

from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Iterator
from contextlib import aclosing, closing
from typing import Any, NamedTuple

from underprompt.answer import Answer, StreamedText
from underprompt.core.results import ToolResult
from underprompt.gate.history.messages import Turn
from underprompt.gate.session import RawArguments, Session

Piece = StreamedText | Answer


class ToolCall(NamedTuple):
    tool: str
    arguments: RawArguments
    result: ToolResult


class ToolEnded(NamedTuple):
    call_id: str


# What a framework's stream is boiled down to. A string is the model's prose.
Event = str | ToolEnded


class Reply:
    """`pieces`, `text`, `markdown`, `html` and `parts` hold real values. Only `history` may go back to the model."""

    def __init__(self, session: Session) -> None:
        self.pieces: list[Piece] = []
        # The framework's own result, and its messages for the next turn.
        self.result: Any = None
        self.history: list[Any] = []
        # The person's words as the model got them, each text of its last request, and its calls to our tools.
        self.question = ""
        self.sent: list[Turn] = []
        self.calls: list[ToolCall] = []
        self.session = session
        self._shown_before = len(session.shown)
        self._shown_by: dict[str, int] = {}
        # A run may be ahead of its stream's reader, so an answer waits here for its call's place in the stream.
        self._due: list[Answer] = []
        self._interleaving = session.interleaving(self._due)
        self._is_in_prose = False
        self.at_end: Callable[[], None] | None = None

    def __repr__(self) -> str:
        return f"<Reply of {len(self.pieces)} pieces>"

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces).strip()

    @property
    def markdown(self) -> str:
        return "".join(piece.markdown for piece in self.pieces).strip()

    @property
    def html(self) -> str:
        return "".join(piece.html for piece in self.pieces)

    @property
    def parts(self) -> list[dict[str, Any]]:
        return [part for piece in self.pieces for part in piece.parts]

    def note_call(self, call_id: str, call: ToolCall) -> None:
        self.calls.append(call)
        self._shown_by[call_id] = len(self.session.shown)

    def add(self, event: Event | None) -> list[Piece]:
        """The pieces that this event completes. None ends the reply."""
        if event is None and (at_end := self.at_end):
            self.at_end = None
            at_end()
        chunk, count = "", len(self._due)
        if isinstance(event, str):
            chunk, self._is_in_prose = event, self._is_in_prose or bool(event)
        else:
            last = self._shown_by.get(event.call_id, 0) if event else None
            self._due += self.session.shown[self._shown_before + count : last]
            if event and self._is_in_prose and len(self._due) == count:
                chunk = "\n\n"
            self._is_in_prose = False
        pieces = list(self._interleaving.pieces(chunk, is_last=event is None))
        self.pieces += pieces
        return pieces

    def finish(self, events: Iterable[Event]) -> "Reply":
        for event in (*events, None):
            self.add(event)
        return self


class StreamedReply(Reply):
    """Iterate it once. The run begins then, and the other attributes are complete when it ends."""

    events: Generator[Event]

    def __iter__(self) -> Iterator[Piece]:
        with closing(self.events):
            for event in self.events:
                yield from self.add(event)
        yield from self.add(None)


class AsyncStreamedReply(Reply):
    """Iterate it once, with `async for`. The run begins then, and the other attributes are complete when it ends."""

    events: AsyncGenerator[Event]

    async def __aiter__(self) -> AsyncGenerator[Piece]:
        async with aclosing(self.events):
            async for event in self.events:
                for piece in self.add(event):
                    yield piece
        for piece in self.add(None):
            yield piece
