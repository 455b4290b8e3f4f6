"""Runs of capitalised words in flattened text, and the words beside them."""

import re
from string import ascii_lowercase

from underprompt.core.kinds import Kind
from underprompt.detect.common import Memo
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import LEGAL_FORMS, PARTICLES

Stretch = tuple[int, int]
# Reaching a member through its enum is slow.
NAME, ADDRESS = Kind.NAME, Kind.ADDRESS

PARTICLE = "|".join(sorted(PARTICLES - {"y", "ten", "ben"}))


def run_pattern(capital: str) -> str:
    """Capitalised words in a row, with the initials and particles between them."""
    letter = f"[a-z{capital}]"
    link = (
        rf" (?:[{capital}]|(?=[abdeiltv])(?>(?:{PARTICLE}) ){{0,2}}+(?:[dl]')?[{capital}])|-{letter}"
        rf"|'(?![s{capital}]\b){letter}|[.^](?<=\b[{capital}].)\^? ?(?:del? (?:l[ao]s? )?)?[{capital}]"
    )
    # Unbounded, the matcher's stack would grow with the text.
    return rf"[{capital}](?<!\w.){letter}*+(?>(?:{link}){letter}*+){{0,999}}+"


RUN = re.compile(run_pattern("A-Z"), re.A)
# What stands between a label and its value in JSON, XML or a form, whose dots may lead from one to the other.
FIELD_GAP = r"""(?:[\\"'*.]{0,3} ?[:=?|>]|(?= ?[._]{3}))(?: ?[._]{3,200}+)?[\s\\"'*]{0,12}"""
_DOTTED_FORMS = "|".join(r"\.?".join(form) for form in sorted(LEGAL_FORMS))
_LEGAL_FORM = rf"(?: & [A-Z][a-z]{{1,20}})?(?:,| &| and| y)? (?=[A-Z])(?i:{_DOTTED_FORMS})(?![\w-])"
_legal_form = re.compile(_LEGAL_FORM, re.A).match
_next_word = re.compile(r" ([A-Za-z]{1,20})").match
# A Spanish letter's greeting ends in a colon too, and then the line.
# Each group is empty and last, since `re` passes over a branch by its first character.
_tail = re.compile(
    r":(?![\r\n])(?P<label>)|[_@](?P<glued>)|[0-9](?P<digit>)"
    rf"|[ ,](?=[&ay ][ nA-Z]|[A-Z])(?<=(?={_LEGAL_FORM}).)(?P<firm>)"
    r"|[ ,.](?:(?<=\.),? |(?<=,) |(?<= ))[^\d\n\0]{0,5}+\d(?P<number>)|(?<= [AEIOY])(?!\.)(?P<word>)",
    re.A,
).match

_role_of = ROLES.__getitem__


class Phrase:
    """The words of one run, and their roles."""

    __slots__ = ("_starts", "roles", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        if text.isalpha():
            self.words, self.roles = [text], ROLES[text]
        else:
            self.words = text.replace(".", " ").replace("^", " ").split()
            self.roles = "".join(map(_role_of, self.words))
        self._starts: list[int] = []

    def stretch(self, first: int, last: int) -> Stretch:
        """Where these words stand in the run."""
        if last - first == len(self.words):
            return 0, len(self.text)
        if not (starts := self._starts):
            at = 0
            for word in self.words:
                starts.append(at := self.text.index(word, at))
                at += len(word)
        return starts[first], starts[last - 1] + len(self.words[last - 1])

    def has_dot(self, index: int) -> bool:
        """Whether a letter is an initial, not a word. At the run's end, `as_meant` has seen to that."""
        return not self.text.startswith(" ", self.stretch(index, index + 1)[1])

    def is_don(self, first: int, last: int) -> bool:
        """Whether the first word is the title in "D. Luis Mora", not an initial."""
        return self.words[first] == "D" and last - first > 2 and self.roles[first + 1] in "Gg"

    def is_company(self, first: int, last: int) -> bool:
        """Whether these words name a firm or an institution."""
        roles = self.roles
        if "O" not in roles and "I" not in roles:
            return False
        while last - first > 1 and roles[last - 1] == "I":
            last -= 1  # The letters of "S.L."
        if roles[first] in "Gg" and last - first > 1:
            # A full name is a firm's only with the legal form right after it: "Ana Ruiz Acme Ltd" holds a person.
            if last - first > 2 and roles[last - 1] not in "GgSs":
                return False
        elif "O" in roles[last : last + 3] or (
            last - first == 1 and roles[first] not in "Gg" and roles[first - 1 : first] == "O"
        ):
            return True
        else:
            while last < min(len(roles), first + 5) and roles[last] != "I":
                last += 1
        return bool(_legal_form(self.text, self.stretch(first, last)[1]))


roles_of = Memo(lambda text: Phrase(text).roles).__getitem__


def as_meant(run: str, tail: str | None, labels: str = "rw") -> str:
    """The run without a last word that belongs to what follows, or with the legal form that follows it."""
    if tail == "firm":
        return f"{run} Ltd"
    rest, _, word = run.rpartition(" ")
    last = roles_of(word)[-1]
    cut = (
        tail in ("glued", "word")
        or (tail == "label" and last in labels)
        or (tail == "digit" and last not in "GS")
    )
    return rest if cut else run


def tail_at(flat: str, end: int) -> str | None:
    """What after a run may change its reading: a label's colon, a firm's legal form, a number, and so on."""
    return (tail := _tail(flat, end)) and tail.lastgroup


def is_whole_text(flat: str, start: int, end: int) -> bool:
    return flat[end] == flat[start - 1] == "\0"


def word_before(flat: str, start: int, gap: str = " ") -> str:
    """The word that ends one space or mark before here, in lower case, or nothing."""
    if flat[start - 1] != gap:
        return ""
    window = flat[start - 21 if start > 21 else 0 : start - 1].rpartition(" ")[2].lower()
    return window if window.isalpha() else window[len(window.rstrip(ascii_lowercase)) :]


def word_after(flat: str, end: int) -> str:
    return found[1].lower() if (found := _next_word(flat, end)) else ""
