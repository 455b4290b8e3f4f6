"""The scanner: see through the text's disguises, run the detectors, and map what they find back."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from underprompt.core.countries import country_code
from underprompt.core.errors import Refusal, SetupError
from underprompt.core.kinds import Kind, Span
from underprompt.detect.codes import is_company_tax_id
from underprompt.detect.common import EDGE, Hit, latin_1
from underprompt.detect.cues import cues_for
from underprompt.detect.emails import find_bracketed_emails, find_emails
from underprompt.detect.fields import find_queries, find_quoted_keys, find_tags
from underprompt.detect.grids import html_tables, listed_tables, may_hold_arrays, may_hold_tuples
from underprompt.detect.ipv6 import find_ipv6
from underprompt.detect.labels import kind_of_label
from underprompt.detect.long_words import find_long_words
from underprompt.detect.numbers import NUMBER_KINDS, Numbers
from underprompt.detect.ocr import with_digits_restored
from underprompt.detect.plain import Layer, see_through
from underprompt.detect.secrets import find_url_credentials
from underprompt.detect.spans import around_tokens, blanked, has_token, merged, with_neutral_tokens
from underprompt.detect.tables import find_columns, label_tables
from underprompt.detect.tenant import AllowList, Patterns
from underprompt.detect.vcards import find_vcard_fields

MAX_TEXT_LENGTH = 10_000_000

_ALL_KINDS = frozenset(Kind) - {Kind.COMPANY_TAX_ID}
_PAD = len(EDGE)

# Half the cost of calling Span.
_new: Callable[[type[Span], Hit], Span] = tuple.__new__  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]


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
        self._kinds = kinds = _ALL_KINDS if kinds is None else _ALL_KINDS.intersection(kinds)
        try:
            country = country_code(region) if region else ""
        except ValueError as error:
            raise SetupError("invalid_options", f"The region {error}.") from None
        self._numbers = Numbers(country, check=not trust_shape) if kinds & NUMBER_KINDS else None
        self._cues = cues_for(kinds)
        self._wants_emails = Kind.EMAIL in kinds
        self._trust_shape = trust_shape
        self._patterns = Patterns(patterns) if patterns else None
        self._allowed = AllowList(allow) if allow else None
        self._people = _people_finder(ner=ner) if Kind.NAME in kinds or Kind.ADDRESS in kinds else None
        if self._people and trust_shape:
            from underprompt.detect.people.misread import find_misread_too

            self._people = partial(find_misread_too, self._people)

    def find(self, text: str, label: str | None = None) -> list[Span]:
        """Sorted spans that don't overlap. `label` is the key, header or column that the text stood under."""
        if "\0" in text or len(text) > MAX_TEXT_LENGTH:
            text = _checked(text)
        spans: list[Span] = []
        for start, end, kind in self._scan(f"{EDGE}{text}{EDGE}", kind_of_label(label) if label else None):
            spans.append(_new(Span, (start - _PAD, end - _PAD, kind)))
        return spans

    def find_many(self, texts: Sequence[str]) -> list[list[Span]]:
        """What `find` gives for each text, in one pass."""
        if not texts:
            return []
        if "\0" in (together := "".join(texts)) or len(together) > MAX_TEXT_LENGTH:
            texts = list(map(_checked, texts))
        found: list[list[Span]] = [[] for _ in texts]
        number, base, next_base = -1, 0, _PAD
        for start, end, kind in self._scan(EDGE.join(["", *texts, ""]), None):
            while start >= next_base:
                number += 1
                base, next_base = next_base, next_base + len(texts[number]) + _PAD
            found[number].append(_new(Span, (start - base, end - base, kind)))
        return found

    def _scan(self, written: str, labelled: Kind | None) -> list[Hit]:
        text, layers = see_through(written)
        if has_tokens := "_" in text and has_token(text):
            text = with_neutral_tokens(text)
        whole = _whole_value(text, labelled) if labelled and labelled in self._kinds else None
        hits = whole or self._detect(text)
        if hits:
            hits = self._settled(text, hits)
            if has_tokens:
                hits = around_tokens(text, hits)
        return self._as_written(written, layers, hits) if layers else hits

    def _as_written(self, written: str, layers: list[Layer], hits: list[Hit]) -> list[Hit]:
        for layer in layers:
            hits = list(map(layer.back, hits))
        # What was undone may have been meant as it stood: a password may hold "%20".
        if has_tokens := has_token(written):
            written = with_neutral_tokens(written)
        literal: list[Hit] = []
        cues_for(self._kinds & {Kind.SECRET}).find(written, latin_1(written), literal)
        find_quoted_keys(written, literal)
        if self._patterns:
            self._patterns.find(written, literal)
        literal = self._settled(written, literal)
        return merged(hits + (around_tokens(written, literal) if has_tokens else literal))

    def _detect(self, text: str) -> list[Hit]:
        hits: list[Hit] = []
        raw = latin_1(text)
        if has_colon := ":" in text:
            find_ipv6(text, hits)
        if self._numbers:
            # An IPv6 address's outer groups would run into a number beside it.
            figures = blanked(text, hits) if hits else text
            self._numbers.find(figures, latin_1(figures) if hits else raw, hits)
            if self._trust_shape and (restored := with_digits_restored(figures)) != figures:
                self._numbers.find(restored, latin_1(restored), hits)
        self._cues.find(text, raw, hits)
        find_long_words(text, raw, self.find, hits)
        # A search for one character is almost free, and spares a detector its call.
        if "@" in text and self._wants_emails:
            find_emails(text, hits)
        if "(" in text:
            find_bracketed_emails(text, "(", hits)
            if may_hold_tuples(text):
                label_tables(text, listed_tables(text, "("), hits)
        if "[" in text:
            find_bracketed_emails(text, "[", hits)
            if may_hold_arrays(text):
                label_tables(text, listed_tables(text, "["), hits)
        if has_colon:
            if "@" in text:
                find_url_credentials(text, hits)
            if '"' in text or "'" in text:
                find_quoted_keys(text, hits)
        if "<" in text:
            find_tags(text, hits)
            label_tables(text, html_tables(text), hits)
        if "=" in text:
            find_queries(text, hits)
        if "\n" in text:
            find_columns(text, raw, hits)
            if has_colon and "BEGIN:V" in text:
                find_vcard_fields(text, hits)
        if self._people:
            hits += self._people(text)
        if self._patterns:
            self._patterns.find(text, hits)
        return hits

    def _settled(self, text: str, hits: list[Hit]) -> list[Hit]:
        if self._kinds is not _ALL_KINDS:
            hits = [hit for hit in hits if hit[2] in self._kinds]
        if self._allowed:
            hits = [hit for hit in hits if not self._allowed.allows(text, hit)]
        return merged(hits) if len(hits) > 1 else hits


def _people_finder(*, ner: bool) -> Callable[[str], list[Hit]]:
    if ner:
        from underprompt.detect.ner import Model

        return Model().find  # It adds to what `find_people` gives.
    from underprompt.detect.people import find_people

    return find_people


def _checked(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal("too_large", f"A text is over {MAX_TEXT_LENGTH:,} characters. Send it in parts.")
    # A NUL of the text's own is one more invisible mark.
    return text.replace("\0", "\u200b")


def _whole_value(text: str, kind: Kind) -> list[Hit]:
    value = text[_PAD:-_PAD].strip()
    if not value or (kind is Kind.NATIONAL_ID and is_company_tax_id(value)):
        return []
    start = text.index(value)
    return [(start, start + len(value), kind)]
