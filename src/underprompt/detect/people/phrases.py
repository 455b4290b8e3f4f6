"""Runs of capitalised words in flattened text, and what stands beside them."""

import re

from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import LEGAL_FORMS, PARTICLES

Stretch = tuple[int, int]

_REST = r"[A-Za-z]*+(?:-[A-Za-z]++|'(?![sS]\b)[A-Za-z]++)*"
PARTICLE = "|".join(sorted(PARTICLES - {"y", "ten", "ben"}))
# Capitalised words in a row, with the initials and particles between them.
RUN = re.compile(rf"[A-Z](?<!\w.){_REST}(?:(?: (?:(?:{PARTICLE}) ){{0,2}}|(?<=\b[A-Z])\. ?)[A-Z]{_REST})*")
_NEXT_WORD = re.compile(r" ([A-Za-z]{1,20})")
_LEGAL_FORM = re.compile(r"(?: & [A-Z][a-z]{1,20})?(?:,| &| and| y)? ((?:[A-Z][A-Za-z]{0,3}\.?){1,4})(?!\w)")


class Phrase:
    """The words of one run, where each starts, and their roles."""

    __slots__ = ("end", "roles", "starts", "words")

    def __init__(self, flat: str, start: int, end: int) -> None:
        self.end = end
        self.words: list[str] = []
        self.starts: list[int] = []
        for word in flat[start:end].replace(".", " ").split(" "):
            if word:
                self.words.append(word)
                self.starts.append(start)
            start += len(word) + 1
        self.roles = "".join(map(ROLES.__getitem__, self.words))
        following = flat[end : end + 1]
        if following == "_" or following == "@" or (following.isdigit() and self.roles[-1] not in "GS"):
            self.roles = self.roles[:-1] + "f"  # Part of an identifier.

    def stretch(self, first: int, last: int) -> Stretch:
        return self.starts[first], self.starts[last - 1] + len(self.words[last - 1])


def word_before(flat: str, start: int) -> str:
    """The word one space before, in lower case, or nothing."""
    if start < 2 or flat[start - 1] != " " or not flat[start - 2].isalpha():
        return ""
    window = flat[max(start - 20, 0) : start - 1].lower()
    return window[len(window.rstrip("abcdefghijklmnopqrstuvwxyz")) :]


def word_after(flat: str, end: int) -> str:
    return found[1].lower() if (found := _NEXT_WORD.match(flat, end)) else ""


def is_company(flat: str, phrase: Phrase, first: int, last: int) -> bool:
    """Whether these words of the phrase name a firm or an institution."""
    person = phrase.roles[first] in "Gg" and last - first > 1
    # A full name stays hidden beside "Bank" or "Hospital"; only a legal form right after it shows a firm.
    if not person and (
        "O" in phrase.roles[last : last + 3] or phrase.roles[max(first - 1, 0) : first] == "O"
    ):
        return True
    end = phrase.stretch(first, last)[1] if person or len(phrase.roles) - last > 3 else phrase.end
    if last < len(phrase.roles) or phrase.roles[-1] == "I":
        while phrase.roles[last - 1] == "I" and last - 1 > first:
            last -= 1
            end = phrase.stretch(first, last)[1]
    form = _LEGAL_FORM.match(flat, end)
    return bool(form) and form[1].replace(".", "").lower() in LEGAL_FORMS
