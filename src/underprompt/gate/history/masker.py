"""One session's history: it notes what goes to and comes from the model, and masks the turns that come back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from underprompt.answer import Answer
from underprompt.core.arguments import as_object
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.results import ToolResult, to_json
from underprompt.gate.history.messages import ROLES, Turn
from underprompt.gate.history.notebook import Draft, Notebook
from underprompt.gate.history.own_calls import OwnCalls, echoing
from underprompt.gate.history.rendered import marks_of
from underprompt.gate.history.texts import (
    canonical_json,
    content_digest,
    digest,
    parsed,
    valid,
    wording_digest,
)
from underprompt.gate.history.transcript import Note, Source, Transcript
from underprompt.gate.history.turns import NewTurns
from underprompt.gate.memory.context import context_block
from underprompt.gate.request import Request
from underprompt.gate.tool import Tool

T = TypeVar("T")

Work = Callable[[AuditEvent], T]
RawArguments = str | bytes | Mapping[str, Any] | None

MAX_TURNS = 20_000

# They change nothing, so after a change of policy their earlier calls are run again.
_READING_TOOLS = frozenset({"describe", "query", "read", "search", "memories", "recall"})


class Called(NamedTuple):
    # None while an effect has yet to give it.
    result: ToolResult | None
    shown: list[Answer]


class History:
    def __init__(self, requests: Sequence[Request], tools: Mapping[str, Tool]) -> None:
        self._requests = requests
        self._tools = tools
        self._notebook = Notebook(requests)
        self.calls = OwnCalls()

    def mask(self, turns: Iterable[Turn]) -> list[str]:
        turns, first = list(turns), self._requests[0]
        if len(turns) > MAX_TURNS:
            raise Refusal("too_large", f"A history may have {MAX_TURNS:,} texts. Drop the oldest.")
        for sibling in first.siblings:
            sibling.refresh()
        with self._notebook.transcript() as transcript:
            self._notebook.renew_tokens(transcript)
            work = partial(self._mask, turns, transcript)
            masked, settled, _ = self._notebook.step(first, "history", work, lambda done: done[2].copy)
            transcript.settled.setdefault(self._notebook.view(), {}).update(settled)
        return masked

    def _mask(
        self, turns: list[Turn], transcript: Transcript, event: AuditEvent
    ) -> tuple[list[str], dict[int, str | None], Note]:
        """The masked turns, those that this worker needn't look at again, and what other workers must know."""
        _check(turns)
        view, result, settled = self._notebook.view(), list[str](), dict[int, str | None]()
        earlier = transcript.settled.get(view, {})
        new = NewTurns(self._requests, self._tools, transcript, view, event)
        answered, asking = self.calls.answered_in(turns, transcript), _Asking(turns, result)
        self._requests[0].exchange.histories.append((turns, result, 0))
        for place, role, text, key, repeat in _keyed(turns):
            if key in earlier:
                result.append(text if (masked := earlier[key]) is None else masked)
                continue
            if role == "assistant":
                masked = new.assistant(text)
            elif role == "tool":
                with echoing(self._requests, answered(place)):
                    masked = new.outside(role, text, repeat, asking)
            else:
                new.ready_system_turns(turns, place)
                masked = new.outside(role, text)
            result.append(masked)
            if text not in new.contested:
                settled[key] = None if masked == text else masked
        return result, settled, new.note

    def note_own(self, texts: Iterable[str]) -> None:
        """What the model has just written: its words, and the arguments of its tool calls."""
        texts = [valid(text) for text in texts if text]
        self.calls.record(texts)

        def draft() -> Note:
            claims = self._new_claims((wording_digest(text), None) for text in texts)
            said = [("assistant", text) for text in texts if claims and parsed(text) is None]
            return {"claims": claims, "said": said}

        self._notebook.write(self._requests[0], draft)

    def text_step(self, work: Work[str]) -> str:
        def note(masked: str) -> Note:
            return {**_produced(masked, ["text"]), "said": [("user", valid(masked))]}

        masked = self._notebook.step(self._requests[0], "mask", work, lambda masked: partial(note, masked))
        self._requests[0].exchange.histories.append(([("user", masked)], [masked], 0))
        return masked

    def context(self) -> str:
        def block_of(request: Request) -> str:
            def draft(block: str) -> Draft:
                return partial(_produced, block, ["context", request.tenant]) if block else Note

            return self._notebook.step(request, "context", partial(context_block, request), draft)

        return "\n".join(filter(None, map(block_of, self._requests)))

    def data_step(self, request: Request, work: Work[T], entity: str | None) -> T:
        return self._notebook.step(request, "protect", work, partial(_of_data, entity))

    def noted_data(self, request: Request, masked: T, entity: str | None) -> T:
        self._notebook.write(request, _of_data(entity, masked))
        return masked

    def answer_step(self, work: Work[Answer]) -> Answer:
        """No hidden value goes out that a later turn couldn't recognise."""
        return self._notebook.step(
            self._requests[0], "reveal", work, lambda answer: partial(self._of_answers, [answer])
        )

    def noted_words(self, answer: Answer) -> Answer:
        """For an answer that holds no value."""
        with suppress(Unavailable):
            self._notebook.write(self._requests[0], partial(self._of_answers, [answer]))
        return answer

    def call_step(self, request: Request, name: str, raw: RawArguments, work: Work[Called]) -> Called:
        return self._notebook.step(request, name, work, partial(self._of_call, request, name, raw))

    def note_call(self, name: str, raw: RawArguments, result: ToolResult) -> None:
        """For a result that no step released: a refusal, or what an effect gave."""
        tenant = str(_read(raw)[0].get("tenant"))
        request = next((each for each in self._requests if each.tenant == tenant), self._requests[0])
        # The call has happened, and an unverified text is only ever masked more.
        with suppress(Unavailable):
            self._notebook.write(request, self._of_call(request, name, raw, Called(result, [])))

    def _of_call(self, request: Request, name: str, raw: RawArguments, called: Called) -> Draft:
        result, shown = called
        if result is None:
            return partial(self._of_answers, shown)
        (arguments, own), written = _read(raw), canonical_json(result)
        arguments.pop("tenant", None)
        source: Source = ["withhold"]
        if "error" in result or all(isinstance(value, bool) for value in result.values()):
            source = ["keep"]
        elif name in _READING_TOOLS:
            source = ["call", request.tenant, name, arguments]
        return lambda: self._of_answers(shown, own) | {"produced": {digest(written): source}}

    def _of_answers(self, answers: Sequence[Answer], *own: str) -> Note:
        """`own` are more texts that the model wrote."""
        marks = [mark for answer in answers for mark in marks_of(answer)]
        plans = [answer.for_model for answer in answers]
        claims = [(wording_digest(text), None) for text in (*plans, *own)]
        renderings = [(str(each), plan) for _, _, wordings, plan in marks if plan for each in wordings]
        wordings = ("".join(part.get("text", "…") for part in parsed(plan)["parts"]) for plan in plans)
        said = [("assistant", words) for words in wordings if words.strip("…")]
        return {"marks": marks, "claims": self._new_claims([*claims, *renderings]), "said": said}

    def _new_claims(self, claims: Iterable[tuple[str, str | None]]) -> list[tuple[str, str | None]]:
        """An adapter and a transport may both report one turn."""
        return [claim for claim in dict.fromkeys(claims) if claim not in self._notebook.claimed]


def _check(turns: Sequence[tuple[str, object]]) -> None:
    if not all(role in ROLES and isinstance(text, str) for role, text in turns):
        raise Refusal("unknown_shape", f"A turn is a role and a string. Roles: {', '.join(sorted(ROLES))}.")


def _keyed(turns: Iterable[Turn]) -> Iterator[tuple[int, str, str, int, int]]:
    """Each turn's place, role and text, a hash of all that its masking depends on, and how often it came before."""
    repeats: dict[str, int] = {}
    asking = 0
    for place, (role, text) in enumerate(turns):
        key, repeat = hash((role, text)), 0
        if role == "tool":
            # A result that comes again may be an echo this time, so each time has its own masking.
            repeat = repeats[text] = repeats.get(text, -1) + 1
            key += repeat + asking
        elif role == "user":
            asking = key
        elif role == "assistant":
            asking = hash((asking, key))
        yield place, role, text, key, repeat


class _Asking:
    """A digest of what led to the next turn: the latest user turn and the model's turns since, as masked so far."""

    def __init__(self, turns: Sequence[Turn], masked: Sequence[str]) -> None:
        self._turns, self._masked, self._read, self._digest = turns, masked, 0, ""

    def __call__(self) -> str:
        for at in range(self._read, len(self._masked)):
            if (role := self._turns[at][0]) in ("user", "assistant"):
                self._digest = digest(f"{'' if role == 'user' else self._digest} {self._masked[at]}")
        self._read = len(self._masked)
        return self._digest


def _read(raw: RawArguments) -> tuple[dict[str, Any], str]:
    """A call's arguments, and their text."""
    try:
        arguments = as_object(raw)
    except Refusal:
        return {}, raw if isinstance(raw, str) else ""
    return arguments, to_json(arguments)


def _produced(text: str, source: Source) -> Note:
    return {"produced": {content_digest(text): source}}


def _of_data(entity: str | None, masked: object) -> Draft:
    text = masked if isinstance(masked, str) else to_json(masked)
    return partial(_produced, text, ["withhold" if entity else "text" if isinstance(masked, str) else "data"])
