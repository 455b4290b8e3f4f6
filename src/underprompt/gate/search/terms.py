"""The model's text, as tokens and terms. It meets the detectors and never a known value."""

from typing import NamedTuple

from underprompt.core.tokens import TOKEN
from underprompt.detect import Scanner
from underprompt.detect.people import lexicon
from underprompt.detect.people.words import is_common_word
from underprompt.masking.replace import spliced
from underprompt.policy.rulebook import Rulebook
from underprompt.postgres.search.words import words_of


class Terms(NamedTuple):
    tokens: list[str]
    # Each is one or more folded words that must all be there: "f 1001" for F-1001.
    terms: list[str]
    # What is left to embed.
    prose: str


def terms_of(text: str, scanner: Scanner, rulebook: Rulebook) -> Terms:
    """What looks like a personal value is matched only whole, and has no meaning, so it finds nothing by chance."""
    tokens = list(dict.fromkeys(found[0] for found in TOKEN.finditer(text)))
    text = TOKEN.sub(" ", text.replace("\0", " "))
    values = [span for span in scanner.find(text) if rulebook.for_kind(span.kind)]
    pieces = spliced(text, [(span.start, span.end, " ") for span in values]).split()
    wholes = [*(text[span.start : span.end] for span in values), *pieces]
    terms = [" ".join(words) for whole in wholes if (words := words_of(whole))]
    prose = " ".join(filter(_has_meaning, pieces))
    return Terms(tokens, list(dict.fromkeys(terms)), prose if _says(prose) else "")


def _says(prose: str) -> bool:
    """A model puts any noise near something, so a text with no dictionary word is left to the spelling."""
    words = words_of(prose)
    return len(words) > 2 or any(is_common_word(word) or not word.isascii() for word in words)


def _has_meaning(piece: str) -> bool:
    words = words_of(piece)
    return bool(words) and all(word.isalpha() and not _is_name(word) for word in words)


def _is_name(word: str) -> bool:
    flags = lexicon.flags_of(word)
    if flags & (lexicon.EVERYDAY | lexicon.CITY) or not flags & (lexicon.GIVEN | lexicon.SURNAME):
        return False
    # A dictionary holds "maria" and "smith" too.
    return bool(flags & (lexicon.USUAL_GIVEN | lexicon.USUAL_SURNAME)) or not is_common_word(word)
