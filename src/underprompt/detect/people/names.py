"""The names that a run of capitalised words may hold, and the settings in which each is one."""

import re
from itertools import product

from underprompt.detect.common import Memo
from underprompt.detect.people.lexicon import (
    BRAND,
    CAPITALISED,
    CITY,
    COUNTRY,
    EVERYDAY,
    FLAGS,
    GIVEN,
    PLACE,
    PLACE_FLAGS,
    SPANISH,
    TOWN,
    USUAL_GIVEN,
    USUAL_SURNAME,
    VERY_COMMON,
    WORD,
    ends_like_a_name,
    flags_of,
    place_key,
)
from underprompt.detect.people.phrases import Phrase, Stretch
from underprompt.detect.people.places import SELDOM_PEOPLE
from underprompt.detect.people.settings import (
    ALONE,
    ANYWHERE,
    APART,
    ARTICLE,
    CALLED,
    DOUBTFUL,
    IN_SENTENCE,
    INSIDE,
    LISTED,
    LOCATED,
    OPENING,
    ORDER,
    PAUSE,
    PERSONAL,
    SPEAKER,
    SUBJECT,
    TOPIC,
)
from underprompt.detect.people.street_words import ENGLISH_DOUBTFUL

# Where it starts and ends in the run, and the mask of its settings.
Name = tuple[int, int, int]

# The letters are those of `roles`.
_NAME = re.compile(
    r"""
    (?: I{0,3} (?: [hc]I?p{0,2}(?=[SU]) | c(?=[Gg]) | Ap{0,2}(?=[GS])
              | ^s(?=[GS]) | P(?=[SU]) | p{1,2}(?=[SU]) )? [GgSU]
      | [hc]?I{1,3}[sP] | c[sh]$ | ^hs$ | ^r[SU]$ )
    (?: [GgShsUAPI] | p{1,3}(?:[GgSsUA]|h(?=[GS])) | (?<=G)c(?=[SUA])
      | (?<=[GI])(?:r|[wcp]$) | (?<=[gSsU])r$ | r(?=[SU]) ){0,7}
    | (?:^|(?<=^[fw]))[cshP]$
    """,
    re.VERBOSE,
)
_MATCHES = Memo(lambda roles: [match.span() for match in _NAME.finditer(roles)], most=5_000)
_SURNAMES = re.compile(r"(?:p{0,3}[GgSsUAPh]){1,3}$")
_ANY_PLACE = PLACE | TOWN
_USUAL = USUAL_GIVEN | USUAL_SURNAME
PLAIN = {"".join(roles) for length in (1, 2, 3) for roles in product("GgSU", repeat=length)}
_LONGEST_PLACE = 7
# Set beside the settings of a word that a list of places would explain as well,
UNLESS_AMONG_PLACES = ANYWHERE + 1
# or that would end a product's name, were the run the whole text: "Jamón Serrano".
UNLESS_A_LABEL = 2 * UNLESS_AMONG_PLACES
# Given names that start a firm's name, and are a person's only in "Smith, John Ltd".
_AFTER_SURNAMES = 2 * UNLESS_A_LABEL
# Months and everyday words that are given names too, and count where `is_met` says so.
IF_MET = 2 * _AFTER_SURNAMES
_AS_A_NAME = PAUSE | APART | SUBJECT
_IN_PASSING = PAUSE | INSIDE | SUBJECT


def _lone_place(word: str, role: str, flags: int) -> int:
    """Sofia and Santiago are people too, unless the words around them speak of a place."""
    if role == "S" or (flags & PLACE and not flags & USUAL_GIVEN):
        return 0
    settings = TOPIC | _IN_PASSING if flags & USUAL_GIVEN and word.lower() not in SELDOM_PEOPLE else 0
    if role == "G" and not flags & COUNTRY:
        settings |= _IN_PASSING | APART | OPENING | (0 if flags & WORD else ORDER)
    return settings | UNLESS_AMONG_PLACES


def _lone(word: str, role: str) -> int:
    flags = FLAGS[word]
    if role == "c":  # "April says"
        return CALLED | IF_MET if flags & _USUAL else 0
    if role == "s":  # "Baker told the board"
        return CALLED if flags & USUAL_SURNAME else 0
    if role in "hP":  # "Unai dice", "a note from Ollie"
        if flags & (CITY | BRAND):
            return 0
        if flags & EVERYDAY:  # "with Max", but not "with Cash"
            return 0 if role == "P" else IF_MET | (PERSONAL if flags & USUAL_GIVEN else 0)
        is_doubtful = role == "P" or flags & (_ANY_PLACE | SPANISH) or word.isupper()
        return CALLED if is_doubtful else PERSONAL | TOPIC | PAUSE
    if flags & (BRAND | GIVEN | USUAL_SURNAME) == BRAND:
        return PERSONAL
    is_place = flags & _ANY_PLACE
    settings = PERSONAL if flags & PLACE else PERSONAL | LISTED
    if role == "U":
        # Brands and villages are unlisted too, so the word must end like a name and stand where one would.
        return settings | SPEAKER | (_AS_A_NAME if not is_place and ends_like_a_name(word) else 0)
    usual = flags & (USUAL_SURNAME if role == "S" else USUAL_GIVEN)
    if role == "g":
        if word.isupper():
            return settings
        if flags & CITY:
            return settings | _lone_place(word, role, flags)
        settings |= TOPIC | PAUSE | APART | INSIDE | (LOCATED if flags & CAPITALISED and not is_place else 0)
        return settings if flags & VERY_COMMON else settings | SUBJECT
    settings |= SPEAKER | (LOCATED if usual and not is_place else 0)
    other_meanings = WORD | (_ANY_PLACE if not usual else CITY if role == "G" else PLACE)
    if not flags & other_meanings and (usual or word.istitle()):
        settings |= ALONE | (ARTICLE if usual and role == "G" and not is_place else 0)  # "dile al Pedro"
    if flags & CITY or (is_place and not usual):
        return settings | _lone_place(word, role, flags)
    if not usual and word.isupper():
        return settings
    settings |= _IN_PASSING | APART | OPENING | TOPIC
    return settings if flags & WORD else settings | ORDER  # "Chase the payment"


def _lone_in_run(phrase: Phrase, at: int) -> int:
    """A lone word inside a longer title is part of that title: "Dell Latitude Laptop"."""
    word, roles = phrase.words[at], phrase.roles
    role, flags = roles[at], FLAGS[word]
    goes_on = roles[at + 1 : at + 2] in ("w", "r", "O")
    if goes_on or (at > 1 and roles[at - 1] in "wrsPp" and roles[: at - 1] != "f"):
        # In text that is all capitals, the neighbours' capitals say nothing.
        shouted = role in "GS" and len(word) > 5 and word.isupper()
        if shouted and not flags & (WORD | SPANISH | CAPITALISED | _ANY_PLACE):
            return ANYWHERE
        if role in "Gg" and flags & USUAL_GIVEN and flags & WORD and phrase.words[1:] == ["de", word]:
            return _lone(word, role) & ~LISTED | UNLESS_A_LABEL  # "Factura de Pilar"
        if role != "G" or flags & WORD or not flags & USUAL_GIVEN:
            return 0
    settings = _lone(word, role) & ~LISTED
    if at and roles[at - 1] in "wrsh" and (role == "U" or flags & WORD or (role == "S" and flags & SPANISH)):
        return settings | UNLESS_A_LABEL
    return settings


def _full(words: list[str], roles: str, flags: int) -> int:
    """The settings of a name of several words. `flags` are those of the words together."""
    if not flags and roles[0] == "G" and roles[1] not in "rw":
        return ANYWHERE
    first, last = FLAGS[words[0]], FLAGS[words[-1]]
    if flags & PLACE or (flags & TOWN and roles[0] not in "Gg"):
        return 0
    if flags & TOWN and words[-1].lower() in ENGLISH_DOUBTFUL:
        return ANYWHERE & ~ALONE  # Towns are often named after people: "Lincoln Park".
    if flags & BRAND and not (first & USUAL_GIVEN and ("S" in roles or last & _USUAL)):
        return PERSONAL
    if roles in ("Gr", "Gw", "gr") and first & WORD:
        return DOUBTFUL  # "Jasmine Rice"
    if roles[0] == "G" or (roles[0] == "g" and ("S" in roles or last & USUAL_SURNAME or not last & EVERYDAY)):
        return ANYWHERE
    return _without_given_name(words, roles, first, last)


def _without_given_name(words: list[str], roles: str, first: int, last: int) -> int:
    if (roles == "SP" and last & COUNTRY) or (roles == "PU" and first & (CITY | CAPITALISED)):
        return PERSONAL  # A firm's branch: "Rogers Canada".
    if roles[0] == "I":
        return ANYWHERE if roles.strip("IsPh") else PERSONAL | IN_SENTENCE
    if roles[0] == "U" and not roles[1:].strip("rAPp"):
        return LISTED
    if roles[0] == "U" and first & BRAND and not last & _USUAL:
        return PERSONAL | LISTED | SUBJECT  # "Renault Clio"
    if roles in ("cs", "ch", "cg", "hs"):
        return ANYWHERE if last & USUAL_SURNAME and not (roles == "hs" and first & EVERYDAY) else 0
    if roles[0] == "r":
        return ANYWHERE if ends_like_a_name(words[-1]) and not last & PLACE else 0
    return ANYWHERE if roles.strip("ghA") or roles[:2] == "gg" else 0


def _settings(phrase: Phrase, first: int, last: int) -> int:
    text, words, roles = phrase.text, phrase.words, phrase.roles
    if len(roles) == 1:
        return _lone(text, roles)
    if phrase.is_company(first, last):
        return _AFTER_SURNAMES if not first and roles[0] in "Gg" else 0
    if last - first < len(roles):
        if len(roles) <= _LONGEST_PLACE and PLACE_FLAGS[text] & (_ANY_PLACE | BRAND):
            return 0
        if last - first == 1 or (first and not roles[first : last - 1].strip("p")):
            return _lone_in_run(phrase, last - 1)  # "Hornazo de Salamanca"
    start, end = phrase.stretch(first, last)
    return _full(words[first:last], roles[first:last], PLACE_FLAGS[text[start:end]])


def _trimmed(phrase: Phrase, first: int, last: int) -> Stretch:
    """Drops the letters at either end that are words, not initials."""
    words, roles = phrase.words, phrase.roles
    first += phrase.is_don(first, last)
    while roles[first] == "I" and first + 1 < last and not phrase.has_dot(first):
        first += 1
    while first + 1 < last and words[last - 1] in "AEIOY" and not phrase.has_dot(last - 1):
        last -= 1
    return first, last


def plain_name(phrase: Phrase) -> list[Name]:
    """`names_in` for a phrase whose roles are `PLAIN`."""
    text, roles = phrase.text, phrase.roles
    settings = _full(phrase.words, roles, flags_of(place_key(text))) if len(roles) > 1 else _lone(text, roles)
    return [(0, len(text), settings)] if settings else []


def names_in(phrase: Phrase) -> list[Name]:
    words, roles = phrase.words, phrase.roles
    names: list[Name] = []
    for first, last in _MATCHES[roles]:
        if first and roles[first] == "c" and last - first > 1 and words[first].lower().endswith("day"):
            first += 1  # "On Monday Baker said"
        if "I" in roles:
            first, last = _trimmed(phrase, first, last)
        if settings := _settings(phrase, first, last):
            names.append((*phrase.stretch(first, last), settings))
    return names


def opens_with_a_word(phrase: Phrase) -> bool:
    """Any word has a capital where a sentence starts, but few sentences start with a Spanish surname."""
    surname = SPANISH | USUAL_SURNAME
    return len(phrase.roles) > 1 and FLAGS[phrase.words[0]] & surname != surname


def surnames_at(phrase: Phrase) -> int | None:
    """Where the surnames start, if the phrase could end in those of "Surname, Given"."""
    if not (surnames := _SURNAMES.search(phrase.roles)) or surnames[0] == "A":
        return None
    words = zip(phrase.words[surnames.start() :], surnames[0], strict=True)
    listed = all(role in "SUAp" or FLAGS[word] & USUAL_SURNAME for word, role in words)
    return phrase.stretch(*surnames.span())[0] if listed else None
