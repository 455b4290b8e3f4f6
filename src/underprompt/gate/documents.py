"""A document's way to the model: read it, then mask its fields and text in one logged step."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Any

from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.core.results import ToolResult
from underprompt.detect.people.words import PARTICLES
from underprompt.documents.findings import Findings, Mark, address_under
from underprompt.documents.reader import Source, read_parts
from underprompt.gate.request import Request
from underprompt.masking.hits import Hit, merged
from underprompt.policy.documents import DOCUMENT, FIELDS, PATHS, TEXT
from underprompt.policy.treatment import DROP, REDACT, Treatment, strictest


def read_document(
    source: Source, request: Callable[[], Request], lock: AbstractContextManager[Any]
) -> ToolResult:
    """OCR is slow and a step may be redone, so the file is read first, and without the session's lock."""
    request()
    try:
        found: list[Findings] | Refusal = read_parts(source)
    except Refusal as refusal:
        found = refusal

    def work(event: AuditEvent) -> ToolResult:
        if isinstance(found, Refusal):
            raise found
        event.arguments["pages"] = found[-1].page
        return ToolResult({DOCUMENT: _DocumentMasker(request()).mask(found)})

    with lock:
        return request().step("read_document", work)


class _DocumentMasker:
    def __init__(self, request: Request) -> None:
        self._text = request.text
        self._rulebook = request.text.rulebook
        self._batch = request.batch()
        self._by_shape = request.services.scanner(self._rulebook.policy, trust_shape=True)

    def mask(self, parts: list[Findings]) -> list[dict[str, Any]]:
        # Every part's values are known before any text is scanned, so a later page's card hides an earlier echo.
        fields = [self._hidden_fields(part) for part in parts]
        own = [self._own_hits(part) for part in parts]
        found = self._text.find_many([part.text for part in parts])
        self._add_parts_of_names(parts, found)
        treatment = self._treatment(None, [TEXT])
        masked: list[dict[str, Any]] = []
        for part, hidden, hits, more in zip(parts, fields, own, found, strict=True):
            entry: dict[str, Any] = {"page": part.page}
            hits = self._all_hits(part, hits + more)
            if part.is_withheld:
                entry["withheld"] = True
            if part.sort and (given := hidden | self._visible_fields(part, hits)):
                entry[part.sort] = given
            if part.text and treatment is None:
                entry[TEXT] = self._text.replace(part.text, hits)
            elif part.text and treatment and treatment != DROP:
                # As one value it would be shown to the person whole, with any kind that they may not see.
                entry[TEXT] = self._batch.hide([None], Kind.VALUE, REDACT, None)[0]
            masked.append(entry)
        return masked

    def _add_parts_of_names(self, parts: list[Findings], found: list[list[Hit]]) -> None:
        """A letter gives a name in full once, and then only a word of it."""
        seen = self._text.seen
        for part, hits in zip(parts, found, strict=True):
            for hit in hits:
                if hit.kind is Kind.NAME:
                    words = part.text[hit.start : hit.end].split()
                    seen.add(
                        [word for word in words if word.lower() not in PARTICLES], hit.kind, hit.treatment
                    )
        for hits, more in zip(found, seen.find_many([part.text for part in parts]), strict=True):
            hits += more

    def _treatment(self, kind: Kind | None, paths: Iterable[str] = ()) -> Treatment | None:
        by_path = [self._rulebook.at(DOCUMENT, path, PATHS[path]) for path in paths]
        return strictest([*by_path, self._rulebook.for_kind(kind) if kind else None])

    def _field_treatment(self, sort: str, name: str) -> Treatment | None:
        # A whole name holds both parts, so their rules apply to it.
        names = (name, "given_names", "surname") if name == "name" else (name,)
        return self._treatment(FIELDS[sort][name], [f"{sort}.{each}" for each in names])

    def _hidden_fields(self, part: Findings) -> dict[str, str]:
        hidden: dict[str, str] = {}
        for name, kind in FIELDS[part.sort].items() if part.sort else ():
            treatment, value = self._field_treatment(part.sort or "", name), part.fields.get(name)
            # A redacted field stands whether or not it has a value.
            if treatment and (value or treatment == REDACT):
                [stand_in] = self._batch.hide([value], kind or Kind.VALUE, treatment, None)
                if treatment != DROP:
                    hidden[name] = stand_in
        return hidden

    def _visible_fields(self, part: Findings, hits: list[Hit]) -> dict[str, str]:
        """Less any that is hidden where it stands in the text: a receipt's first date may be a birth date."""
        hidden = [
            part.text[hit.start : hit.end]
            for hit in hits
            if hit.kind is not Kind.VALUE or part.sort == "receipt"
        ]
        visible = {
            name: value
            for name, value in part.fields.items()
            if not self._field_treatment(part.sort or "", name) and not any(value in each for each in hidden)
        }
        return dict(zip(visible, self._text.mask_many(list(visible.values())), strict=True))

    def _hits(self, marks: Iterable[Mark]) -> list[Hit]:
        return [
            Hit(start, end, kind or Kind.VALUE, treatment)
            for start, end, kind, paths in marks
            if (treatment := self._treatment(kind, paths))
        ]

    def _own_hits(self, part: Findings) -> list[Hit]:
        shaped = self._by_shape.find(part.text) if part.is_scanned else []
        hits = self._hits([*part.marks, *(Mark(*span) for span in shaped)])
        for hit in hits:
            self._text.seen.add([part.text[hit.start : hit.end]], hit.kind, hit.treatment)
        return hits

    def _all_hits(self, part: Findings, hits: list[Hit]) -> list[Hit]:
        hits += (Hit(start, end, Kind.VALUE, REDACT) for start, end in part.zones)
        doubts = [Hit(start, end, Kind.VALUE, REDACT) for start, end in part.illegible]
        names = [hit for hit in hits if hit.kind is Kind.NAME]
        addresses = [mark for name in names for mark in address_under(part.text, name.start, name.end)]
        for extra in (self._hits([*part.suspects, *addresses]), doubts):
            claimed = bytearray(len(part.text))
            for hit in hits:
                claimed[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
            for hit in extra:
                places = range(hit.start, hit.end)
                if any(part.text[at].isalnum() and not claimed[at] for at in places):
                    hits.append(hit)
        return merged(part.text, hits)
