"""Putting stand-ins where values stood."""

from collections.abc import Iterable

from underprompt.core.normalise import squeeze

# Always four, so that it doesn't tell the value's length.
STARS = "****"


def partly_shown(value: str, keep: int) -> str:
    """The last `keep` letters and digits, and never over half of them."""
    letters = squeeze(value)
    return STARS + letters[len(letters) - min(keep, len(letters) // 2) :].upper()


def spliced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """The text with each (start, end) replaced. They are in order and don't overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, stand_in in replacements:
        pieces += text[position:start], stand_in
        position = end
    pieces.append(text[position:])
    return "".join(pieces)
