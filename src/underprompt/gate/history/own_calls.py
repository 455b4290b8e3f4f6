"""Which of the model's calls a host's tool result answers, so that an echo of their arguments is known for one."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager

from underprompt.gate.history.messages import Turn
from underprompt.gate.history.texts import parsed, wording_digest
from underprompt.gate.history.transcript import Transcript
from underprompt.gate.request import Request
from underprompt.masking.echoes import Echoes


@contextmanager
def echoing(requests: Sequence[Request], echoes: Echoes | None) -> Generator[None]:
    maskers = [request.text for request in requests]
    for masker in maskers:
        masker.echoes = echoes
    try:
        yield
    finally:
        for masker in maskers:
            masker.echoes = None


def _is_call(text: object) -> bool:
    return isinstance(text, str) and text.lstrip()[:1] in ("{", "[")


def _echoes(calls: Iterable[str]) -> Echoes | None:
    """Arguments that aren't valid JSON come back whole, in an error."""
    given = [parsed(text) or text for text in set(calls)]
    return Echoes(given) if given else None


class OwnCalls:
    """The calls of the model's last recorded turn, for a result that is masked on its own."""

    def __init__(self) -> None:
        self._latest: list[str] = []
        self._is_answered = False

    def record(self, texts: Iterable[str]) -> None:
        """One turn may be recorded in several parts."""
        if self._is_answered:
            self._latest, self._is_answered = [], False
        self._latest += filter(_is_call, texts)

    def latest(self) -> Echoes | None:
        self._is_answered = True
        return _echoes(self._latest)

    def answered_in(self, turns: Sequence[Turn], transcript: Transcript) -> Callable[[int], Echoes | None]:
        """For the place of a tool turn. A call that wasn't recorded may hold a real value, and doesn't count."""
        self._is_answered = True
        before: dict[int, Echoes | None] = {}

        def answered(place: int) -> Echoes | None:
            if place - 1 in before:
                return before.setdefault(place, before[place - 1])
            last = next((at for at in range(place, -1, -1) if turns[at][0] != "tool"), -1)
            first = next((at for at in range(last, -1, -1) if turns[at][0] != "assistant"), -1) + 1
            calls = [
                text
                for _, text in turns[first : last + 1]
                if _is_call(text) and None in transcript.claims.get(wording_digest(text), ())
            ]
            is_newest = all(turns[at][0] != "assistant" for at in range(place, len(turns)))
            return before.setdefault(place, _echoes([*calls, *(self._latest if is_newest else ())]))

        return answered
