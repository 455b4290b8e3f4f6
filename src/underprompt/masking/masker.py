"""Masking text with no database. It is one-way: there are no tokens and nothing to reveal."""

from collections.abc import Iterable, Sequence

from underprompt.core.kinds import Kind, Span
from underprompt.core.messages import placeholder
from underprompt.detect import Scanner
from underprompt.masking.replace import spliced


class Masker:
    """Replaces each personal value with its kind: `[email]`.

    `patterns` are regular expressions for more values to hide, and `allow` lists texts to leave alone.
    """

    def __init__(
        self,
        *,
        region: str | None = None,
        ner: bool = False,
        locale: str = "en",
        patterns: Sequence[str] = (),
        allow: Sequence[str] = (),
    ) -> None:
        self._scanner = Scanner(region=region, ner=ner, patterns=patterns, allow=allow)
        self._placeholders = {kind: placeholder(kind, locale) for kind in Kind}

    def find(self, text: str, label: str | None = None) -> list[Span]:
        """Where values stand. `label` is the key or header that the text stood under."""
        return self._scanner.find(text, label)

    def find_many(self, texts: Sequence[str]) -> list[list[Span]]:
        """What `find` gives for each text, in one pass."""
        return self._scanner.find_many(texts)

    def mask(self, text: str, label: str | None = None) -> str:
        return self.replace(text, self.find(text, label))

    def mask_many(self, texts: Sequence[str]) -> list[str]:
        found = zip(texts, self.find_many(texts), strict=True)
        return [self.replace(text, spans) if spans else text for text, spans in found]

    def replace(self, text: str, spans: Iterable[Span]) -> str:
        return spliced(text, [(start, end, self._placeholders[kind]) for start, end, kind in spans])
