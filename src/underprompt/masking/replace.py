"""Putting stand-ins where values stood."""

from collections.abc import Iterable, Sequence

from underprompt.core.kinds import Span
from underprompt.core.messages import placeholder
from underprompt.core.normalise import squeeze_all
from underprompt.masking.hits import Hit

# Always four, so that it doesn't tell the value's length.
STARS = "****"


def partly_shown(values: Sequence[str], keep: int) -> list[str]:
    """The last `keep` letters and digits of each, and never over half of them."""
    return [STARS + each[len(each) - min(keep, len(each) // 2) :].upper() for each in squeeze_all(values)]


def spliced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """The text with each (start, end) replaced. They are in order and don't overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, stand_in in replacements:
        pieces += text[position:start], stand_in
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def with_placeholders(text: str, hits: Iterable[Hit | Span], locale: str) -> str:
    """The text with only its kind in each hit's place, and so no token."""
    return spliced(text, [(hit.start, hit.end, placeholder(hit.kind, locale)) for hit in hits])
