"""One session's history: it notes what goes to and comes from the model, and masks the turns that come back."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from underprompt.answer import Answer
from underprompt.core.arguments import as_object
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.results import to_json
from underprompt.gate.history.messages import ROLES, Turn
from underprompt.gate.history.notebook import Notebook
from underprompt.gate.history.own_calls import OwnCalls, echoing
from underprompt.gate.history.rendered import hidden_texts, marks_of
from underprompt.gate.history.texts import content_digest, parsed, valid, wording_digest
from underprompt.gate.history.transcript import Note, Source, Transcript
from underprompt.gate.history.turns import NewTurns
from underprompt.gate.memory.context import context_block
from underprompt.gate.request import Request
from underprompt.gate.tool import Tool

T = TypeVar("T")

MAX_TURNS = 20_000

# They change nothing, so after a change of policy their earlier calls are run again.
_READING_TOOLS = frozenset({"describe", "query", "read", "search", "memories", "recall"})
_UNSETTLED: Any = object()


class History:
    def __init__(self, requests: Sequence[Request], tools: Mapping[str, Tool]) -> None:
        self._requests = requests
        self._tools = tools
        self._notebook = Notebook(requests)
        self._claimed: set[tuple[str, str | None]] = set()
        # Without a conversation, most requests never mask a history, so they are spared the digests.
        self._unnoted: list[Answer] = []
        self.calls = OwnCalls()

    def mask(self, turns: Iterable[Turn]) -> list[str]:
        turns, first = list(turns), self._requests[0]
        if len(turns) > MAX_TURNS:
            raise Refusal("too_large", f"A history may have {MAX_TURNS:,} texts. Drop the oldest.")
        while self._unnoted:
            self._notebook.write(first, self._of_answer(self._unnoted.pop(0)))
        for sibling in first.siblings:
            sibling.refresh()
        with self._notebook.transcript() as transcript:
            self._notebook.renew_tokens(transcript)
            masked, settled, note = first.step("history", lambda event: self._mask(turns, transcript, event))
            self._notebook.write(first, note)
            transcript.settled.setdefault(self._notebook.view(), {}).update(settled)
        return masked

    def _mask(
        self, turns: list[Turn], transcript: Transcript, event: AuditEvent
    ) -> tuple[list[str], dict[int, str | None], Note]:
        view = self._notebook.view()
        earlier = transcript.settled.get(view, {})
        new = NewTurns(self._requests, self._tools, transcript, view, event)
        settled: dict[int, str | None] = {}
        occurrences = Counter[str]()
        result: list[str] = []
        answered = self.calls.answered_in(turns, transcript)
        for place, (role, text) in enumerate(turns):
            if not isinstance(text, str):  # pyright: ignore[reportUnnecessaryIsInstance]
                raise _unknown_turn()
            key = hash((role, text))
            masked = earlier.get(key, _UNSETTLED)
            if masked is _UNSETTLED:
                wording = None
                if role == "assistant":
                    wording = new.wording(text)
                    masked = new.assistant(text, wording, occurrences[wording])
                    occurrences[wording] += 1
                elif role == "tool":
                    with echoing(self._requests, answered(place)):
                        masked = new.outside(role, text)
                elif role in ROLES:
                    masked = new.outside(role, text)
                else:
                    raise _unknown_turn()
                if wording not in transcript.contested:
                    settled[key] = None if masked == text else masked
                    if wording and wording not in transcript.claims:
                        transcript.unclaimed.add(wording)
            result.append(text if masked is None else masked)
        return result, settled, new.note

    def note_own(self, texts: Iterable[str]) -> None:
        """What the model has just written: its words, and the arguments of its tool calls."""
        texts = [valid(text) for text in texts if text]
        self.calls.record(texts)
        claims = self._new_claims((wording_digest(text), None) for text in texts)
        said = [("assistant", text) for text in texts if claims and parsed(text) is None]
        self._notebook.write(self._requests[0], {"claims": claims, "said": said})

    def noted_text(self, masked: str) -> str:
        note: Note = {"produced": {content_digest(masked): ["text"]}, "said": [("user", valid(masked))]}
        self._notebook.write(self._requests[0], note)
        return masked

    def context(self) -> str:
        blocks: list[str] = []
        for request in self._requests:
            if block := request.step("context", partial(context_block, request)):
                self._notebook.write(
                    request, {"produced": {content_digest(block): ["context", request.tenant]}}
                )
                blocks.append(block)
        return "\n".join(blocks)

    def noted_data(self, request: Request, masked: T, entity: str | None) -> T:
        text = masked if isinstance(masked, str) else to_json(masked)
        source = "withhold" if entity else "text" if isinstance(masked, str) else "data"
        self._notebook.write(request, {"produced": {content_digest(text): [source]}})
        return masked

    def note_call(
        self, name: str, raw: str | bytes | Mapping[str, Any] | None, result: Mapping[str, Any]
    ) -> None:
        try:
            arguments = as_object(raw)
            own = to_json(arguments)
        except Refusal:
            arguments, own = {}, raw if isinstance(raw, str) else ""
        tenant = str(arguments.pop("tenant", None))
        request = next((each for each in self._requests if each.tenant == tenant), self._requests[0])
        source: Source = ["withhold"]
        if "error" in result or all(isinstance(value, bool) for value in result.values()):
            source = ["keep"]
        elif name in _READING_TOOLS:
            source = ["call", request.tenant, name, arguments]
        claims = self._new_claims([(wording_digest(own), None)])
        # The call has happened, and an unverified text is only ever masked more.
        with suppress(Unavailable):
            self._notebook.write(
                request, {"claims": claims, "produced": {content_digest(to_json(result)): source}}
            )

    def noted_answer(self, answer: Answer) -> Answer:
        """Raises rather than let hidden values out that a later turn couldn't recognise."""
        if not self._notebook.is_stored:
            self._unnoted.append(answer)
            return answer
        try:
            self._notebook.write(self._requests[0], self._of_answer(answer))
        except Unavailable:
            if any(hidden_texts(answer)):
                raise
        return answer

    def _of_answer(self, answer: Answer) -> Note:
        marks = marks_of(answer)
        renderings = [(wording, plan) for _, _, wording, plan in marks if plan]
        claims = self._new_claims([(wording_digest(answer.for_model), None), *renderings])
        parts = parsed(answer.for_model)["parts"]
        words = "".join(part.get("text", "…") for part in parts)
        return {"marks": marks, "claims": claims, "said": [("assistant", words)] if words.strip("…") else []}

    def _new_claims(self, claims: Iterable[tuple[str, str | None]]) -> list[tuple[str, str | None]]:
        """An adapter and a transport may both report one turn."""
        new = [claim for claim in dict.fromkeys(claims) if claim not in self._claimed]
        self._claimed.update(new)
        return new


def _unknown_turn() -> Refusal:
    return Refusal("unknown_shape", f"A turn is a role and a string. Roles: {', '.join(sorted(ROLES))}.")
