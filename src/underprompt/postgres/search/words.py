"""How a text becomes words, the same for a document and for what is searched."""

import re

from underprompt.core.normalise import fold

_WORD = re.compile(r"[^\W_]+")
_MAX_LETTERS = 64
# Below this, most words are one letter from several others.
_MIN_SPELLED = 4


def words_of(text: str) -> list[str]:
    return [word for word in _WORD.findall(fold(text)) if len(word) <= _MAX_LETTERS]


def can_be_misspelt(word: str) -> bool:
    return len(word) >= _MIN_SPELLED and word.isalpha()


def stemmed(function: str, words: str) -> tuple[str, str]:
    """SQL for a text search function over folded words, in English and in Spanish."""
    # The Spanish stemmer knows these endings by their accents.
    accented = rf"regexp_replace({words}, 'cion\M', U&'ci\00F3n', 'g')"
    return f"{function}('english', {words})", f"{function}('spanish', {accented})"
