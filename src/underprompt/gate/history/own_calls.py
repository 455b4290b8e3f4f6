"""What the model has written to the host's tools, so that an echo of it is known for one, then or later."""

from bisect import bisect
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial, reduce

from underprompt.core.words import Words
from underprompt.gate.history.messages import Turn
from underprompt.gate.history.notebook import Notebook
from underprompt.gate.history.texts import content_digest, parsed, wording_digest
from underprompt.gate.history.transcript import Transcript
from underprompt.gate.memory.context import OPENING
from underprompt.gate.request import Request
from underprompt.masking.echoes import Echoes, Exchange, guesses_in, strings_of
from underprompt.masking.nets.seen import SeenValues

# These give the model its own words back, and no net has met them.
_OWN_WORDS = (OPENING, '"memories":', '"recalled":')
# The sources of results that no tool of the host's had a part in.
_OURS = ("call", "keep")

# The strings in some calls' arguments, as `strings_of` gives them.
Calls = Mapping[str, bool]


@contextmanager
def echoing(requests: Sequence[Request], calls: Calls | None) -> Generator[None]:
    """While the result of these calls to the host's tools is masked. None is for a result of ours."""
    echoes = None if calls is None else Echoes(calls, note_calls(requests[0], calls))
    before = [(request.text, request.text.seen, request.text.nets) for request in requests]
    for request in requests:
        masker, exchange = request.text, request.exchange
        masker.echoes = echoes
        if echoes and echoes.has_guesses:
            masker.seen = exchange.seen = exchange.seen or SeenValues()
            masker.nets = [masker.seen, *masker.nets]
    try:
        yield
    finally:
        for masker, seen, nets in before:
            masker.echoes, masker.seen, masker.nets = None, seen, nets


def note_calls(request: Request, calls: Calls) -> Exchange:
    """Keeps the calls' strings for the rest of the conversation, and gives them with the earlier ones."""
    requests = sorted([request, *request.siblings], key=lambda each: each.tenant)
    exchange, notebook = requests[0].exchange, Notebook(requests)
    if notebook.is_stored:
        with notebook.transcript() as transcript:
            exchange.learn(transcript.arguments)

    def was_given(word: str) -> bool:
        return any(word in _given(each.exchange) for each in requests)

    def is_of_schema(is_key: bool, word: str) -> bool:
        return is_key or any(word in action.words for action in request.services.host.actions.values())

    new: dict[str, list[str]] = {}
    for text, is_key in calls.items():
        # A key is judged otherwise than the same string as a value.
        if (name := f"{':' if is_key else '='}{text}") not in exchange.arguments:
            undetected = reduce(lambda text, each: each.text.mask_own(text), requests, text)
            new[name] = guesses_in(text, undetected, partial(is_of_schema, is_key), was_given)
    exchange.learn(new)
    if new and notebook.is_stored:
        notebook.write(request, lambda: {"arguments": new})
    return exchange


def _given(exchange: Exchange) -> set[str]:
    """The words that the model got in this request's history. To repeat one is no guess."""
    for at, (turns, masked, read) in enumerate(exchange.histories):
        for (role, _), text in zip(turns[read : len(masked)], masked[read:], strict=True):
            if role != "assistant" and not any(mark in text for mark in _OWN_WORDS):
                exchange.given.update(Words(text).words)
        exchange.histories[at] = turns, masked, len(masked)
    return exchange.given


def _is_call(text: object) -> bool:
    return isinstance(text, str) and text.lstrip()[:1] in ("{", "[")


def _strings(calls: Iterable[str]) -> Calls:
    """Arguments that aren't valid JSON come back whole, in an error."""
    return strings_of(parsed(text) or text for text in set(calls))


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

    def latest(self) -> Calls:
        self._is_answered = True
        return _strings(self._latest)

    def answered_in(self, turns: Sequence[Turn], transcript: Transcript) -> Callable[[int], Calls | None]:
        """For the place of a tool turn. A call that wasn't recorded may hold a real value, and doesn't count."""
        self._is_answered = True

        def answered(place: int) -> Calls | None:
            sources = transcript.produced.get(content_digest(turns[place][1]), {}).values()
            if sources and all(source[0] in _OURS for source in sources):
                return None
            return of_calls_before(others()[bisect(others(), place) - 1])

        @cache
        def others() -> list[int]:
            return [-1, *(at for at, (role, _) in enumerate(turns) if role != "tool")]

        @cache
        def of_calls_before(last: int) -> Calls:
            first = next((at for at in range(last, -1, -1) if turns[at][0] != "assistant"), -1) + 1
            calls = [
                text
                for _, text in turns[first : last + 1]
                if _is_call(text) and None in transcript.claims.get(wording_digest(text), ())
            ]
            is_newest = all(turns[at][0] != "assistant" for at in range(last + 1, len(turns)))
            return _strings([*calls, *(self._latest if is_newest else ())])

        return answered
