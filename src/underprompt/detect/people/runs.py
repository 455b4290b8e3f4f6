"""The pass over runs of capitalised words. What their words alone say is remembered, and most need no more."""

import re
from bisect import bisect
from collections.abc import Iterator

from underprompt.detect.common import Hit, Memo
from underprompt.detect.people.addresses import READ, Addresses, follows_number, is_known_place
from underprompt.detect.people.bare_streets import street_at_run
from underprompt.detect.people.lexicon import CITY, FLAGS, PLACE, PLACE_FLAGS, USUAL_GIVEN
from underprompt.detect.people.names import (
    IF_MET,
    PLAIN,
    UNLESS_A_LABEL,
    UNLESS_AMONG_PLACES,
    Name,
    names_in,
    opens_with_a_word,
    plain_name,
    surnames_at,
)
from underprompt.detect.people.phrases import (
    NAME,
    Phrase,
    Stretch,
    as_meant,
    is_whole_text,
    run_pattern,
    tail_at,
    word_before,
)
from underprompt.detect.people.places import speaks_of_a_place
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.settings import (
    ANYWHERE,
    ARTICLE,
    LISTED,
    LOCATED,
    PERSONAL,
    PREFIXED,
    is_met,
    setting_of,
)

# With a literal first, `re` skips everything else quickly.
_runs = re.compile(run_pattern("A").encode()).finditer
_JOINER = r"(?:,? (?:and|or|y|e|o|&) |, )"
_joins = re.compile(_JOINER).fullmatch
_listed_before = re.compile(rf"([A-Z][A-Za-z]+){_JOINER}\Z").search
_listed_after = re.compile(rf"{_JOINER}([A-Z][A-Za-z]{{1,20}})").match
_NO_PERSON = ARTICLE | PREFIXED | LOCATED
_LONGEST_JOINER = len(", and ")

# Its roles; its names; those if it opens a sentence, where they differ; whether it may be a street; and its
# last word, if that could repeat a part of a name.
_Run = tuple[str, list[Name], list[Name] | None, bool, str]
_DULL: _Run = "", [], None, False, ""


def _judged(text: str) -> _Run:
    phrase = Phrase(text)
    if (roles := phrase.roles) in PLAIN:  # Most names, which need none of the steps below.
        return roles, plain_name(phrase), None, True, phrase.words[-1]
    if not roles.strip("wrfpOT"):
        return _DULL
    names, opening = names_in(phrase), None
    if names and roles[0] in "rs" and opens_with_a_word(phrase):
        phrase.roles = f"w{roles[1:]}"
        opening = names_in(phrase)
    last_word = phrase.words[-1] if roles[-1] in "GgSsUPh" else ""
    may_be_street = bool(roles.strip("wrsfpOPThIc")) and (len(text) > 6 or bool(roles.strip("A")))
    return (roles, names, opening, may_be_street, last_word) if names or may_be_street or last_word else _DULL


_RUNS = Memo(_judged, most=10_000)
_remembered = _RUNS.get
_SURNAMES_AT = Memo(lambda text: surnames_at(Phrase(text)), most=5_000)


def _is_among_places(flat: str, start: int, end: int) -> bool:
    """As in "Austin, Charlotte"."""
    matches = _listed_before(flat, start - 30, start), _listed_after(flat, end)
    beside = [found[1] for found in matches if found]
    if any(FLAGS[word] & (USUAL_GIVEN | CITY) == USUAL_GIVEN for word in beside):
        return False
    return any(map(is_known_place, beside))


def _fits(flat: str, run_start: int, start: int, end: int, settings: int, name_end: int) -> bool:
    """Whether a possible name stands in one of its settings. `name_end` is where the last name ended."""
    if start - name_end <= _LONGEST_JOINER and settings & LISTED and _joins(flat, name_end, start):
        return True
    if settings == IF_MET or not (setting := settings & setting_of(flat, start, end)):
        return settings >= IF_MET and is_met(flat, start, end)
    if settings <= ANYWHERE:
        return True
    if settings & UNLESS_AMONG_PLACES and speaks_of_a_place(flat, start, end):
        return False
    if setting & PERSONAL:
        return True
    if settings & UNLESS_A_LABEL and is_whole_text(flat, run_start, end):
        return False
    return not (settings & UNLESS_AMONG_PLACES and _is_among_places(flat, start, end))


def _surnames_before(flat: str, previous: Stretch, start: int, end: int, roles: str) -> int | None:
    """Where "Surname, Given" starts, if this run ends one. In a mail header's quotes, any last word does."""
    given = not roles.strip("GgIpO") or (len(roles) == 1 and flat[end] == '"')
    if not given or flat[previous[1] : start] not in (", ", ",", "/"):
        return None
    if (at := _SURNAMES_AT[flat[previous[0] : previous[1]]]) is None or PLACE_FLAGS[flat[start:end]] & PLACE:
        return None
    return None if word_before(flat, at := at + previous[0]) in ("in", "near", "en") else at


def _is_addressee(unread: bytearray, start: int, end: int, names: list[Name]) -> bool:
    """Whether the run is a full name, and the number after it another street's: "Ana Ruiz, 12 Oak Road"."""
    return unread.startswith(b", " + READ, end) and (0, end - start, ANYWHERE) in names


def _repeated(flat: str, names: list[Hit], last_words: list[tuple[str, int]]) -> Iterator[Hit]:
    """Lone words that are part of a name found in the same text: "Frank Price called. Price wants ..."."""
    text_end, known = -1, set[str]()
    for word, end in last_words:
        if end > text_end:
            text_end = flat.find("\0", end)
            near = names[bisect(names, (flat.rfind("\0", 0, end),)) : bisect(names, (text_end,))]
            known = set(" ".join([flat[first:last] for first, last, _ in near]).split(" "))
        if word in known:
            start = end - len(word)
            before = word_before(flat, start)
            # A label, or the end of another title: "Price:", "Unit Price".
            titled = flat[end] == ":" or (
                before and ROLES[before] != "f" and flat[start - len(before) - 1] < "a"
            )
            if not ((titled and ROLES[word] in "sghP") or setting_of(flat, start, end) & _NO_PERSON):
                yield start, end, NAME


def read_runs(flat: str, cued: list[Stretch], addresses: Addresses) -> list[Hit]:
    """Returns the names, with those that cues gave, and adds the streets that have no type."""
    names: list[Hit] = [(start, end, NAME) for start, end in cued] if cued else []
    name_end = -_LONGEST_JOINER - 1
    previous = name_end, name_end
    last_words: list[tuple[str, int]] = []
    cued_ends = dict(cued)
    for match in _runs(unread := addresses.unread):
        start, end = match.span()
        if (run := _remembered(text := flat[start:end])) is None:
            # A label of one word, such as a town, is no name unless a list or its ending says so.
            if is_whole_text(flat, start, end) and text.isalpha() and ROLES[text] not in "GS":
                continue
            run = _RUNS[text]
        if run is _DULL:
            continue
        roles, found, opening, may_be_street, last_word = run
        if start in cued_ends and cued_ends[start] == end:
            name_end = end
        elif found or may_be_street:
            tail = tail_at(flat, end)
            if tail == "number" and _is_addressee(unread, start, end, found):
                tail = None
            by_number = may_be_street and (tail == "number" or follows_number(flat, start))
            if by_number and (street := street_at_run(flat, start, end, roles)):
                addresses.add(*street)
                last_word = ""
                _, found, opening, _, _ = _RUNS[flat[start : street[0]].rstrip()]
            elif tail and tail != "number":
                _, found, opening, _, _ = _RUNS[as_meant(flat[start:end], tail)]
            if opening is not None and not word_before(flat, start) and flat[start - 2 : start] != ", ":
                found = opening
            for first, last, settings in found:
                first, last = start + first, start + last
                if first - previous[1] <= 2 and (at := _surnames_before(flat, previous, first, last, roles)):
                    names.append((at, name_end := last, NAME))
                elif settings == ANYWHERE or _fits(flat, start, first, last, settings, name_end):
                    names.append((first, name_end := last, NAME))
        if last_word and name_end != end:
            last_words.append((last_word, end))
        previous = start, end
    if names and last_words:
        names.sort()
        names += [*_repeated(flat, names, last_words)]
    return names
