"""A tenant's own patterns, and the values that it allows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold, speller, squeeze
from underprompt.detect.common import EDGE, Hit
from underprompt.detect.plain import plain_value


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    """The pattern in RE2, which can't backtrack, or None if it is not valid."""
    import re2  # pyright: ignore[reportMissingTypeStubs]

    engine: Any = re2
    options = engine.Options()
    options.log_errors = False
    try:
        return engine.compile(pattern, options)
    except (engine.error, UnicodeError):
        return None


class Patterns:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [_compiled(pattern) for pattern in patterns]
        for number, pattern in enumerate(self._patterns, 1):
            # The pattern isn't quoted, as it may spell out a value.
            if pattern is None:
                problem = "is not valid RE2. Check its brackets, and use no lookaround or backreference"
            elif pattern.fullmatch(""):
                problem = "matches empty text. Make it require at least one character"
            else:
                continue
            raise SetupError("invalid_policy", f"Pattern {number} {problem}.")

    def find(self, texts: str, hits: list[Hit]) -> None:
        base = 0
        # RE2 reads UTF-8, which has no lone surrogates.
        for text in texts.encode(errors="replace").decode().split(EDGE):
            for pattern in self._patterns if text else ():
                spans = (match.span() for match in pattern.finditer(text))
                hits.extend((base + start, base + end, Kind.VALUE) for start, end in spans if start < end)
            base += len(text) + len(EDGE)


class AllowList:
    def __init__(self, values: Sequence[str]) -> None:
        self._values = [plain_value(value) for value in values]
        self._spellings: dict[Kind, frozenset[str]] = {}
        self._phrases: dict[str, list[str]] = {}
        for phrase in map(fold, self._values):
            for word in set(phrase.split()):
                self._phrases.setdefault(squeeze(word), []).append(phrase)

    def allows(self, text: str, hit: Hit) -> bool:
        start, end, kind = hit
        spell = speller(kind)
        if kind not in self._spellings:
            self._spellings[kind] = frozenset(map(spell, self._values)) - {""}
        if spell(text[start:end]) in self._spellings[kind]:
            return True
        if kind is not Kind.NAME and kind is not Kind.ADDRESS:
            return False
        # "Vega" is allowed where it is part of an allowed "Talleres Vega".
        found = fold(text[start:end])
        for phrase in self._phrases.get(squeeze(found.partition(" ")[0]), ()):
            first = start - phrase.find(found)
            if 0 <= first <= start and fold(text[first : first + len(phrase)]) == phrase:
                return True
        return False
