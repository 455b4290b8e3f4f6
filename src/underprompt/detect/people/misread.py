"""Putting back the capital I that OCR read as an l at the start of a name: "lain Dyer"."""

import re
from collections.abc import Callable

from underprompt.detect.common import Hit, lazy
from underprompt.detect.people.lexicon import FLAGS, GIVEN, SURNAME, USUAL_GIVEN, USUAL_SURNAME, WORD

_DOUBTFUL = lazy(r"(?<![\w@./-])[l|1]([a-zà-ÿ]{2,20})\b")


def find_misread_too(find: Callable[[str], list[Hit]], text: str) -> list[Hit]:
    restored = _with_initials_restored(text)
    return find(text) + (find(restored) if restored != text else [])


def _with_initials_restored(text: str) -> str:
    """A text of the same length."""

    def restore(word: re.Match[str]) -> str:
        listed = USUAL_GIVEN | USUAL_SURNAME if FLAGS[word[0]] & WORD else GIVEN | SURNAME
        return name if FLAGS[name := f"I{word[1]}"] & listed else word[0]

    return _DOUBTFUL().sub(restore, text)
