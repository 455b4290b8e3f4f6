"""Runs of capitalised words in flattened text, and what stands beside them."""

import re

from underprompt.detect.common import Memo
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import LEGAL_FORMS, PARTICLES

Stretch = tuple[int, int]

_REST = r"[A-Za-z]*+(?:-[A-Za-z]++|'(?![sS]\b)[A-Za-z]++){0,9}+"
PARTICLE = "|".join(sorted(PARTICLES - {"y", "ten", "ben"}))
_LINK = rf"(?: (?:(?:{PARTICLE}) ){{0,2}}(?:[dl]')?|(?<=\b[A-Z])(?:\.\^?|\^) ?(?:del? (?:l[ao]s? )?)?)"
# Capitalised words in a row, with the initials and particles between them. Unbounded, the
# matcher's stack would grow with the text.
RUN = re.compile(rf"[A-Z](?<!\w.){_REST}(?:{_LINK}[A-Z]{_REST}){{0,999}}+", re.A)
# What stands between a label and its value in JSON, XML or a form, whose dots may lead from one to the other.
FIELD_GAP = r"""(?:[\\"'*.]{0,3} ?[:=?|>]|(?= ?[._]{3}))(?: ?[._]{3,200}+)?[\s\\"'*]{0,12}"""
_NEXT_WORD = re.compile(r" ([A-Za-z]{1,20})")
_DOTTED_FORMS = "|".join(r"\.?".join(form) for form in sorted(LEGAL_FORMS))
LEGAL_FORM = rf"(?: & [A-Z][a-z]{{1,20}})?(?:,| &| and| y)? (?=[A-Z])(?i:{_DOTTED_FORMS})(?![\w-])"
_LEGAL_FORM = re.compile(LEGAL_FORM, re.A)


def _roles_of(words: str) -> str:
    return "".join(map(ROLES.__getitem__, words.replace(".", " ").split()))


def _layout(run: str) -> tuple[list[str], list[int], str]:
    words: list[str] = []
    offsets: list[int] = []
    at = 0
    for word in run.replace(".", " ").replace("^", " ").split(" "):
        if word:
            words.append(word)
            offsets.append(at)
        at += len(word) + 1
    return words, offsets, "".join(map(ROLES.__getitem__, words))


roles_of = Memo(_roles_of).__getitem__
_LAYOUTS = Memo(_layout, most=5_000)


class Phrase:
    """The words of one run, where each starts, and their roles."""

    __slots__ = ("end", "roles", "starts", "words")

    def __init__(self, flat: str, start: int, end: int) -> None:
        self.end = end
        self.words, offsets, self.roles = _LAYOUTS[flat[start:end]]
        self.starts = [start + offset for offset in offsets] if len(offsets) > 1 else [start]
        following = flat[end : end + 1]
        if following == "_" or following == "@" or (following.isdigit() and self.roles[-1] not in "GS"):
            self.roles = self.roles[:-1] + "f"  # Part of an identifier.

    def stretch(self, first: int, last: int) -> Stretch:
        return self.starts[first], self.starts[last - 1] + len(self.words[last - 1])


def behind(pattern: re.Pattern[str], flat: str, end: int, reach: int = 70) -> re.Match[str] | None:
    """A match just before `end`. The short reach keeps the whole scan linear."""
    first = end - reach if end > reach else 0
    return pattern.search(flat, flat.rfind("\0", first, end) + 1 or first, end)


def is_label(flat: str, end: int) -> bool:
    """Whether a colon and a value follow. A Spanish letter's greeting ends in a colon too, and then the line."""
    return flat.startswith(":", end) and not flat.startswith(("\n", "\r"), end + 1)


def is_whole_text(flat: str, start: int, end: int) -> bool:
    return flat[start - 1 : start] in "\0" and flat[end : end + 1] in "\0"


def word_before(flat: str, start: int) -> str:
    """The word one space before, in lower case, or nothing."""
    if start < 2 or flat[start - 1] != " " or not flat[start - 2].isalpha():
        return ""
    window = flat[start - 20 if start > 20 else 0 : start - 1].rpartition(" ")[2].lower()
    if window.isalpha():
        return window
    return window[len(window.rstrip("abcdefghijklmnopqrstuvwxyz")) :]


def word_after(flat: str, end: int) -> str:
    return found[1].lower() if (found := _NEXT_WORD.match(flat, end)) else ""


def is_company(flat: str, phrase: Phrase, first: int, last: int) -> bool:
    """Whether these words of the phrase name a firm or an institution."""
    roles = phrase.roles
    while last - first > 1 and roles[last - 1] == "I":
        last -= 1  # The letters of "S.L."
    if roles[first] in "Gg" and last - first > 1:
        # A full name is a firm's only with the legal form right after it: "Ana Ruiz Acme Ltd" holds a person.
        if last - first > 2 and roles[last - 1] not in "GgSs":
            return False
    elif "O" in roles[last : last + 3] or roles[max(first - 1, 0) : first] == "O":
        return True
    else:
        while last < min(len(roles), first + 5) and roles[last] != "I":
            last += 1
    return bool(_LEGAL_FORM.match(flat, phrase.stretch(first, last)[1]))
