"""What OCR may have broken past the detectors' knowing: words that it doubts, and the remains of values."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice, pairwise

from underprompt.core.kinds import Kind, Span
from underprompt.core.normalise import fold, squeeze
from underprompt.detect.people.lexicon import GIVEN, SURNAME, USUAL_GIVEN, USUAL_SURNAME, flags_of
from underprompt.detect.people.words import FUNCTION_WORDS, LEGAL_FORMS, TITLES, is_common_word
from underprompt.detect.vocabulary import LABELS
from underprompt.documents.dates import DATE
from underprompt.documents.layout import Sheet, Word

AMOUNT = r"\d{1,3}(?:[.,]?\d{3})*[.,]\d\d(?!\d)"

_LEGIBLE = 60
# Below this, a word needs the dictionary or its shape to vouch for it.
_CERTAIN = 90
_EDGES = "\"'“”‘’()[].,:;¿¡?!*%$€£"
_FIGURE = re.compile(rf"-?(?:{AMOUNT}|\d{{1,4}}|\d\d?[:.,]\d\d?)(?:[a-z]{{1,2}}|EUR)?")
_LETTERS = re.compile(r"[^\W\d_]+(?:[-'’/][^\W\d_]+)*")
# What is left of an email whose @ was misread, or that gained spaces.
_EMAIL = re.compile(
    r"""(?<!\S)(?:[\w-]+[._]\ ){0,3}(?:
        (?:\S{1,64}\ (?=\d|\S{1,3}[@©®]))?\S{1,64}[ \t]?[@©®][ \t]?[\w-]+(?:\ ?[.,]\ ?[a-z][\w-]*)+
      | (?:\S{1,64}[ \t](?:(?:[^a-z\s]{1,2}|[eoq])[ \t])?(?:\d\S{0,9}\ )?)?
        (?!www|http)[^\s@]{3,99}(?:(?:[.,]\ ?|\ )(?:com|org|net|co[.,\ ]\ ?uk)|\.[a-z]{2})\b(?!\S*@)
      | (?=\S{0,63}[^\W\d])\S{3,64}[ \t]?[@©®][ \t]?[^\W\d]{3}\S*
    )""",
    re.VERBOSE,
)
# OCR turns a digit into a stray mark, or one bracket into another.
_LONG_NUMBER = re.compile(
    r"(?<![\w.,/:])\w*\d(?>[][(){}|!?]?[ -]?\w*\d|[^\W\d]+[|!?] ?\w*\d)++\w?(?![.,/:]\d)"
)
_SHORTEST_IDENTIFIER = 9
_FEWEST_DIGITS = 7
# A date that lost or gained a mark, in a year when an adult may have been born.
_BROKEN_DATE = re.compile(r"(?<![\w/.-])[\dOIl][\dOIl/.,:;| -]{2,6}(?:19\d|20[01])\d(?!\d|[.,]\d)")
# A whole date as old as this is a birth date far more often than a label is read rightly.
_OLD_YEAR = re.compile(r"(?<!\d)(?:19\d|200)\d(?!\d)")
_CODE = re.compile(r"\b(?=(?:[^\W\d]*\d){5})\w+")
_SHORTEST_LABEL = 4
_LABELS = {
    kind: [label for label in map(squeeze, LABELS[kind]) if len(label) >= _SHORTEST_LABEL]
    for kind in (Kind.BIRTH_DATE, Kind.PASSPORT, Kind.NATIONAL_ID)
}
_NO_NAMES = FUNCTION_WORDS | TITLES | LEGAL_FORMS | {"de", "del", "la", "las", "los", "el"}
_LABEL_REACH = 30
_ALIKE = 0.75


def illegible(sheet: Sheet) -> list[tuple[int, int]]:
    """The doubtful words, and each cell that is half blur, since the rest has lost its context."""
    spans: list[tuple[int, int]] = []
    words = iter(sheet.words)
    for cell in (cell for row in sheet.rows for cell in row):
        own = list(islice(words, cell.text.count(" ") + 1))
        blurred = sum(len(word.text) for _, word in own if word.confidence < _LEGIBLE)
        if 2 * blurred >= sum(len(word.text) for _, word in own):
            spans.append((cell.start, cell.end))
        else:
            spans += ((at, at + len(word.text)) for at, word in own if not _is_legible(word))
    return spans


def _is_legible(word: Word) -> bool:
    """A misspelt name or a broken number would get past the detectors, and reads much as any rare word does."""
    if not _LEGIBLE <= word.confidence < _CERTAIN:
        return word.confidence >= _CERTAIN
    text = word.text.strip(_EDGES)
    if not _LETTERS.fullmatch(text):
        return not any(map(str.isalnum, text)) or bool(_FIGURE.fullmatch(text) or DATE.fullmatch(text))
    return all(map(_is_ordinary, re.split(r"\W", fold(text))))


def _is_ordinary(word: str) -> bool:
    return len(word) == 1 or is_common_word(word)


def suspects(sheet: Sheet) -> Iterator[Span]:
    text = sheet.text
    for (start, first), (at, second) in pairwise(sheet.words):
        if text[at - 1] == " " and first.text[-1] not in ",:" and _may_be_name(first, second):
            yield Span(start, at + len(second.text.rstrip(".,:;")), Kind.NAME)
    yield from (Span(*email.span(), Kind.EMAIL) for email in _EMAIL.finditer(text))
    for date in _BROKEN_DATE.finditer(text):
        if not (DATE.fullmatch(date[0]) and len(re.findall(r"\d+", date[0])) == 3):
            yield Span(*date.span(), Kind.BIRTH_DATE)
    for date in DATE.finditer(text):
        if _OLD_YEAR.search(date[0]) or _follows_label(text, date.start(), Kind.BIRTH_DATE):
            yield Span(*date.span(), Kind.BIRTH_DATE)
    undated = DATE.sub(lambda date: "\n" * len(date[0]), text)
    for code in _CODE.finditer(undated):
        for kind in (Kind.PASSPORT, Kind.NATIONAL_ID):
            if _follows_label(text, code.start(), kind):
                yield Span(*code.span(), kind)
    for number in _LONG_NUMBER.finditer(undated):
        digits = sum(map(str.isdigit, number[0]))
        if digits >= _FEWEST_DIGITS and len(squeeze(number[0])) >= _SHORTEST_IDENTIFIER:
            yield Span(*number.span(), Kind.VALUE)


def _may_be_name(*pair: Word) -> bool:
    """A detector knows a name by both its words, so one that is misread can leave the other bare."""
    words = [squeeze(word.text) for word in pair]
    if not all(word.text[0].isupper() for word in pair) or not _NO_NAMES.isdisjoint(words):
        return False
    listed = [bool(flags_of(word) & (GIVEN | SURNAME)) for word in words]
    return any(
        pair[at].confidence < _CERTAIN or (not _is_ordinary(words[at]) and _is_mostly_a_name(words[1 - at]))
        for at in (0, 1)
        if words[at].isalpha() and listed[1 - at] and not listed[at]
    )


def _is_mostly_a_name(listed: str) -> bool:
    """The lists also hold many a word of a receipt's goods, such as "toner"."""
    return bool(flags_of(listed) & (USUAL_GIVEN | USUAL_SURNAME)) or not _is_ordinary(listed)


def _follows_label(text: str, start: int, kind: Kind) -> bool:
    """Whether one of the last few words is no word, and is nearly a label of that kind."""
    words: list[str] = _LETTERS.findall(fold(text[max(start - _LABEL_REACH, 0) : start]))
    return any(get_close_matches(word, _LABELS[kind], 1, _ALIKE) for word in words if not _is_ordinary(word))
