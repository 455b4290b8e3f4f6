"""The scanner: see through the text's disguises, run the detectors, and map what they find back."""

from collections.abc import Collection, Sequence

from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind, Span
from underprompt.detect.codes import is_company_tax_id
from underprompt.detect.common import EDGE, Hit
from underprompt.detect.emails import find_emails
from underprompt.detect.labels import kind_of_label
from underprompt.detect.numbers import Numbers
from underprompt.detect.plain import see_through
from underprompt.detect.spans import around_tokens, merged
from underprompt.detect.tenant import AllowList, Patterns

MAX_TEXT_LENGTH = 10_000_000

_ALL_KINDS = frozenset(Kind) - {Kind.COMPANY_TAX_ID}
_PAD = len(EDGE)


class Scanner:
    """Finds personal values in text. One scanner may serve many threads."""

    def __init__(
        self,
        *,
        region: str | None = None,
        kinds: Collection[Kind] | None = None,
        patterns: Sequence[str] = (),
        allow: Sequence[str] = (),
        ner: bool = False,
        trust_shape: bool = False,
    ) -> None:
        self._kinds = _ALL_KINDS if kinds is None else _ALL_KINDS.intersection(kinds)
        self._numbers = Numbers((region or "").upper(), check=not trust_shape)
        self._patterns = Patterns(patterns) if patterns else None
        self._allowed = AllowList(allow) if allow else None

    def find(self, text: str, label: str | None = None) -> list[Span]:
        """Sorted spans that don't overlap. `label` is the key, header or column that the text stood under."""
        hits = self._scan(f"{EDGE}{_checked(text)}{EDGE}", kind_of_label(label) if label else None)
        return [Span(start - _PAD, end - _PAD, kind) for start, end, kind in hits]

    def find_many(self, texts: Sequence[str]) -> list[list[Span]]:
        """What `find` gives for each text, in one pass."""
        found: list[list[Span]] = [[] for _ in texts]
        number, base = 0, _PAD
        for start, end, kind in self._scan(EDGE.join(["", *map(_checked, texts), ""]), None):
            while start >= base + len(texts[number]):
                base += len(texts[number]) + _PAD
                number += 1
            found[number].append(Span(start - base, end - base, kind))
        return found

    def _scan(self, written: str, labelled: Kind | None) -> list[Hit]:
        text, layers = see_through(written)
        raw = text.encode("latin-1", "replace")
        hits: list[Hit] = []
        self._numbers.find(text, raw, hits)
        find_emails(text, hits)
        if self._patterns:
            self._patterns.find(text, hits)
        if labelled in self._kinds and (value := text[_PAD:-_PAD].strip()) and not is_company_tax_id(value):
            start = text.index(value)
            hits = [(start, start + len(value), labelled)]
        hits = [hit for hit in hits if hit[2] in self._kinds]
        if self._allowed:
            hits = [hit for hit in hits if not self._allowed.allows(text, hit)]
        hits = around_tokens(text, merged(hits))
        for layer in layers:
            hits = merged(list(map(layer.back, hits)))
        return hits


def _checked(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal("too_large", f"A text is over {MAX_TEXT_LENGTH:,} characters. Send it in parts.")
    # A NUL of the text's own is one more invisible mark.
    return text.replace("\0", "\u200b")
