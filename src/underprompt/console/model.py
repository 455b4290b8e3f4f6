"""The playground's model: a function that takes one turn in a session."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from underprompt.answer import Answer, StreamedText
from underprompt.gate.session import RawArguments, Session


class Reply(Protocol):
    """What the agent frameworks' adapters return."""

    @property
    def question(self) -> str:
        """As the model got it."""
        ...

    @property
    def sent(self) -> Sequence[tuple[str, str]]:
        """Each role and text of the last request to the model."""
        ...

    @property
    def calls(self) -> Sequence[tuple[str, RawArguments, Mapping[str, Any]]]:
        """Each tool, its arguments and its result."""
        ...

    @property
    def pieces(self) -> Sequence[StreamedText | Answer]: ...


class Model(NamedTuple):
    name: str
    # It gets the person's own words, and masks them through the session. It runs in a worker thread.
    take_turn: Callable[[Session, str], Reply]
    # Questions to suggest, each in English and in Spanish.
    suggestions: Sequence[tuple[str, str]] = ()
    is_scripted: bool = False
