"""Masking the turns that a conversation hasn't masked before, each according to who wrote it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, cast

from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.figures import without_figures
from underprompt.gate.history.messages import Turn
from underprompt.gate.history.outside import hits_in, mask_data, mask_texts, tightened
from underprompt.gate.history.own_calls import echoing
from underprompt.gate.history.rendered import without_tags
from underprompt.gate.history.texts import (
    content_digest,
    digest,
    each_string,
    parsed,
    valid,
    wording_digest,
    written,
)
from underprompt.gate.history.transcript import Note, Source, Transcript
from underprompt.gate.instructions import instructions
from underprompt.gate.memory.context import BLOCK, OPENING, context_block
from underprompt.gate.request import Request
from underprompt.gate.tool import Call, Tool
from underprompt.masking.replace import spliced

WITHHELD_RESULT = to_json(
    Refusal("withheld", "This earlier result is no longer available. Ask again if you need it.").as_result()
)
WITHHELD_TURN = "[This earlier reply is no longer available.]"

_EDGES = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


class NewTurns:
    """One attempt at one step. What it learns goes into `note`."""

    def __init__(
        self,
        requests: Sequence[Request],
        tools: Mapping[str, Tool],
        transcript: Transcript,
        view: str,
        event: AuditEvent,
    ) -> None:
        self._requests = requests
        self._tools = tools
        self._transcript = transcript
        self._view = view
        self._event = event
        self._masked: dict[str, str | None] = {}
        self._produced: dict[str, Source] = {}
        self._claims: list[tuple[str, str | None]] = []
        self._said: list[tuple[str, str]] = []
        self._occurrences = Counter[str]()
        self._readied = 0
        # Assistant turns whose masking depends on how many like them came before.
        self.contested: set[str] = set()

    @property
    def note(self) -> Note:
        return {
            "masked": self._masked,
            "produced": self._produced,
            "claims": self._claims,
            "said": self._said,
        }

    def _earlier(self, key: str, text: str) -> str | None:
        masked = self._transcript.masked.get((self._view, key), self._masked.get(key, False))
        return text if masked is None else masked if isinstance(masked, str) else None

    def _keep(self, key: str, text: str, masked: str) -> str:
        self._masked[key] = None if masked == text else masked
        return masked

    def outside(self, role: str, text: str, repeat: int = 0, asking: Callable[[], str] = str) -> str:
        """A system, user or tool turn. `asking` stands for the turns that led to a result."""
        key, echoes = _outside_key(role, text, repeat), self._requests[0].text.echoes
        if echoes and echoes.has_guesses and self._earlier(key, text) is None:
            # The same one-off tokens for another question would tell that the two results are equal.
            key = digest(key + asking())
        if (earlier := self._earlier(key, text)) is not None:
            return earlier
        if (ours := self._ours(text)) is not None:
            return ours if ours == text else self._keep(key, text, ours)
        data = parsed(text) if role == "tool" else None
        if data is None:
            masked, source = self._with_ours_inside(role, valid(text)), ["text"]
        elif _looks_like_ours(data):
            # Nothing says which fields it holds, so today's policy can't be applied to it.
            masked, source = WITHHELD_RESULT, ["keep"]
        else:
            masked, source = mask_data(self._requests, data), ["data"]
        self._produced[content_digest(masked)] = source
        return self._keep(key, text, masked)

    def ready_system_turns(self, turns: Sequence[Turn], place: int) -> None:
        """Masks the run that starts here in one scan, for `outside`. A host's tools make hundreds of short ones."""
        if place < self._readied:
            return
        run = list(takewhile(lambda at: turns[at][0] == "system", range(place, len(turns))))
        self._readied = place + len(run)
        if len(run) < 2:
            return
        keys = {turns[at][1]: _outside_key(*turns[at]) for at in run}
        new = [
            text
            for text, key in keys.items()
            if self._earlier(key, text) is None
            and content_digest(text) not in self._transcript.produced
            and not self._ours_inside.search(text)
        ]
        for text, masked in zip(new, mask_texts(self._requests, list(map(valid, new))), strict=True):
            self._produced[content_digest(masked)] = ["text"]
            self._keep(keys[text], text, masked)

    def _ours(self, text: str) -> str | None:
        """Text that this conversation produced: as it is, or masked again if the policy has changed."""
        sources = self._transcript.produced.get(content_digest(text))
        if not sources or self._view in sources:
            return text if sources else None
        source = next(iter(sources.values()))
        # Under another login only its tokens are stale, and only a call can issue them afresh.
        if source[0] not in ("call", "context") and any(
            view.split()[0] == self._view.split()[0] for view in sources
        ):
            return text
        match source[0]:
            case "keep":
                return text
            case "text":
                masked = self._with_ours_inside("", text, is_stale=True)
            case "data":
                data = each_string(parsed(text), lambda each: tightened(self._requests, each))
                masked = WITHHELD_RESULT if data is None else mask_data(self._requests, data)
            case "call":
                masked = self._called_again(*source[1:])
            case "context":
                masked = self._again(source[1], context_block)
            case _:
                masked = WITHHELD_RESULT
        self._produced[content_digest(masked)] = source
        return masked

    def _called_again(self, tenant: str, name: str, arguments: dict[str, Any]) -> str:
        def call(request: Request, event: AuditEvent) -> str:
            return to_json(self._tools[name].run(Call(request, event, _ignore, _ignore), dict(arguments)))

        return self._again(tenant, call)

    def _again(self, tenant: str, read: Callable[[Request, AuditEvent], str]) -> str:
        def work(event: AuditEvent) -> str:
            # Our own tools repeat no argument. Taking a field for an echo would confirm a guess at it.
            with request.unbudgeted(), echoing([request], None):
                try:
                    return read(request, event)
                finally:
                    event.arguments = {}

        request = next(each for each in self._requests if each.tenant == tenant)
        try:
            return work(self._event) if request is self._requests[0] else request.step("history", work)
        except Refusal:
            return WITHHELD_RESULT

    @cached_property
    def _ours_inside(self) -> re.Pattern[str]:
        return re.compile(f"({re.escape(instructions(list(self._requests)))}|{BLOCK})")

    def _with_ours_inside(self, role: str, text: str, *, is_stale: bool = False) -> str:
        """Hosts join our instructions and context to their own words."""
        pieces = self._ours_inside.split(text) if role != "user" or OPENING in text else [text]
        theirs = [tightened(self._requests, piece) if is_stale else piece for piece in pieces[::2]]
        pieces[::2] = masked = mask_texts(self._requests, theirs)
        # A block that this conversation didn't make holds the model's words, which must not meet known values.
        pieces[1::2] = [
            (self._ours(piece) or "") if piece.startswith(OPENING) else piece for piece in pieces[1::2]
        ]
        if role == "user":
            self._said.append((role, "".join(masked).strip()))
        return "".join(pieces)

    def assistant(self, text: str) -> str:
        wording = wording_digest(text)
        if wording not in self._transcript.claims and "<" in text:
            wording = wording_digest(without_tags(text))
        claims = self._transcript.claims.get(wording, ())
        if wording in self._transcript.contested:
            self.contested.add(text)
        elif not claims:
            self._transcript.unclaimed.add(wording)
        # Equal turns take their claims in order. Otherwise a right guess at a rendered answer would show.
        plan = claims[min(self._occurrences[wording], len(claims) - 1)] if claims else None
        self._occurrences[wording] += 1
        key = digest(f"assistant {bool(claims)} {plan} {text}")
        if (earlier := self._earlier(key, text)) is not None:
            return earlier
        if plan or (claims and wording == wording_digest(text)):
            masked = self._own(plan or valid(text))
            if (changed := wording_digest(masked)) not in self._transcript.claims:
                self._claims.append((changed, None))
        else:
            masked = WITHHELD_TURN if self._transcript.has_gaps else self._unverified(valid(text))
            self._masked[digest(f"assistant False None {masked}")] = None
            if masked != WITHHELD_TURN and parsed(masked) is None:
                self._said.append(("assistant", masked))
        return self._keep(key, text, masked)

    def _own(self, text: str) -> str:
        def mask(own: str) -> str:
            own = valid(own)
            for request in self._requests:
                own = request.text.mask_own(own)
            return own

        if (data := parsed(text)) is None:
            return mask(text)
        masked = each_string(data, mask)
        return text if masked == data else written(masked)

    def _unverified(self, text: str) -> str:
        if (data := parsed(text)) is not None:
            masked = mask_data(self._requests, each_string(data, self._without_shown_values))
            return without_figures(self._requests, masked)
        # A whole answer among other words gives way to its plan, with its punctuation: a dash is an empty value.
        pieces: list[str] = []
        position = 0
        for start, end, plan in self._transcript.marks.find(text):
            if plan and start >= position:
                pieces += self._beside_an_answer(text[position:start]), self._own(plan)
                position = end
        if not pieces:
            return self._maybe_shown(text)
        return "\n".join(filter(None, [*pieces, self._beside_an_answer(text[position:])]))

    def _beside_an_answer(self, text: str) -> str:
        if not (words := _EDGES.search(without_tags(text))):
            return ""
        if None in self._transcript.claims.get(wording_digest(words[0]), ()):
            return self._own(words[0])
        return self._maybe_shown(words[0])

    def _maybe_shown(self, text: str) -> str:
        """Words that may come from an answer, in this conversation or in any other."""
        [masked] = mask_texts(self._requests, [self._without_shown_values(text)])
        return without_figures(self._requests, masked)

    def _without_shown_values(self, text: str) -> str:
        """Removes the hidden values that the person was shown, unless the usual nets will catch them."""
        found = self._transcript.marks.find(text)
        hits = hits_in(self._requests, [text])[0] if found else ()
        caught = {place for hit in hits for place in range(hit.start, hit.end)}
        spans: list[tuple[int, int]] = []
        for start, end, _ in found:
            if spans and start < spans[-1][1]:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            elif not caught.issuperset(range(start, end)):
                spans.append((start, end))
        hidden = placeholder(Kind.VALUE, self._requests[0].principal.locale)
        return spliced(text, [(start, end, hidden) for start, end in spans])


def _outside_key(role: str, text: str, repeat: int = 0) -> str:
    return digest(f"{role == 'tool'}{repeat or ''} {text}")


def _ignore(_: object) -> None:
    """A tool that only reads shows nothing and has no effect."""


def _looks_like_ours(data: object) -> bool:
    """The result of a tool of ours that reads."""
    if isinstance(data, list):
        return any(map(_looks_like_ours, cast(list[object], data)[:1]))
    if not isinstance(data, dict):
        return False
    members = cast(dict[str, object], data)
    if "entity" in members and TOKEN.fullmatch(str(members.get("result", members.get("ref")))):
        return True
    if members.keys() in ({"profile", "memories", "more"}, {"recalled"}):
        return True
    row = members.get("row")
    return ("entity" in members and isinstance(row, dict) and "ref" in row) or _looks_like_ours(
        members.get("hits")
    )
