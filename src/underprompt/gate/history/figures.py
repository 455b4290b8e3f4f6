"""An answer replayed where nothing noted it. No net finds a hidden number, date, yes or no, or very short label."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from underprompt.core.kinds import Kind
from underprompt.core.messages import message, placeholder
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.texts import each_string, parsed, written
from underprompt.gate.reading.binding import MAX_DISTINCT_LABELS
from underprompt.gate.request import Request
from underprompt.masking.nets.known_fields import parts_of
from underprompt.policy.catalog import DATES, STRINGS, FieldType
from underprompt.query.sight import Sight

_KEPT = rf"(?P<kept>{TOKEN.pattern}|\*{{4}}\w+)"
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
# With its sign, which may stand before its currency.
_FIGURE = r"(?:(?<!\w)\\?[-−](?P<currency>[^\s\d-]{0,4}\xa0?))?\d(?:[\d.,:/’\xa0\u202f-]*\d)?"
# Longer ones are known values.
_SHORT_LABEL = 12

_shapes: WeakKeyDictionary[Sight, list[str]] = WeakKeyDictionary()


def without_figures(requests: Sequence[Request], masked: str) -> str:
    """An unverified turn may be an answer from anywhere, so it loses whatever could be a value that a rule hides."""
    for request in requests:
        if request.sight not in _shapes:
            _shapes[request.sight] = list(_hidden_shapes(request))
    if not (shapes := [shape for request in requests for shape in _shapes[request.sight]]):
        return masked
    hidden = placeholder(Kind.VALUE, requests[0].principal.locale)

    def stand_in(found: re.Match[str]) -> str:
        return found["kept"] or (found.groupdict().get("currency") or "") + hidden

    blank = partial(re.compile("|".join([_KEPT, *dict.fromkeys(shapes)])).sub, stand_in)
    return blank(masked) if (data := parsed(masked)) is None else written(each_string(data, blank))


def _hidden_shapes(request: Request) -> Iterator[str]:
    """Patterns for the values of the fields that only a rule hides, as the person reads them."""
    sight, locale = request.sight, request.principal.locale
    fields = (field for name in sight.catalog.entities for field in sight.rulebook.fields(name).values())
    hidden = [field for field in fields if field.treatment and field.kind is Kind.VALUE]
    types = {field.spec.type for field in hidden}
    if any(part.rules for part in parts_of(sight.rulebook)):
        types.add(FieldType.JSON)
    words: set[str] = set()
    if types & {FieldType.BOOLEAN, FieldType.JSON}:
        words |= {message("yes", locale), message("no", locale)}
    if types & {*DATES, FieldType.TIME}:
        from underprompt.answer.locales import patterns_of

        words |= {*patterns_of(locale).months, *patterns_of(locale).periods}
    for field in hidden:
        if field.spec.type is FieldType.LABEL and sight.sees(field.entity):
            labels = request.reads("reader").labels(sight.source(field.entity), field, MAX_DISTINCT_LABELS)
            words |= {label.strip() for label in labels if 0 < len(label.strip()) <= _SHORT_LABEL}
    if types - STRINGS - {FieldType.BOOLEAN}:
        yield from (_UUID, _FIGURE)
    if words:
        yield rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?!\w)"
