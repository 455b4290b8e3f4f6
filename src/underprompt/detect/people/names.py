"""Names among capitalised words, judged by the roles of the words and by their neighbours."""

import re
from bisect import bisect
from collections.abc import Iterator

from underprompt.detect.people import lexicon
from underprompt.detect.people.addresses import is_known_place
from underprompt.detect.people.lexicon import FLAGS, PLACE_FLAGS
from underprompt.detect.people.phrases import (
    Phrase,
    Stretch,
    behind,
    is_company,
    is_label,
    is_whole_text,
    word_after,
    word_before,
)
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.street_words import ENGLISH_DOUBTFUL
from underprompt.detect.people.words import word_set

# The letters are those of `roles`.
_NAME = re.compile(
    r"""
    (?: I{0,3} (?: [hc]I?p{0,2}(?=[SU]) | c(?=[Gg]) | Ap{0,2}(?=[GS])
              | ^s(?=[GS]) | P(?=S) | p{1,2}(?=[SU]) )? [GgSU]
      | [hc]?I{1,3}[sP] | c[sh]$ | ^r[SU]$ )
    (?: [GgShsUAPI] | p{1,3}[GgSsUA] | (?<=[GI])(?:r|[wcp]$) | (?<=[gSsU])r$ | r(?=[SU]) ){0,7}
    """,
    re.VERBOSE,
)
_SURNAMES = re.compile(r"(?:p{0,3}[GgSsUAPh]){1,3}$")
_SURNAMES_BEFORE = re.compile(
    r"(?<![\w'-])(?:[A-Z][A-Za-z'-]+ (?:de |del |de la |la |los )?){0,3}[A-Z][A-Za-z'-]+(?=(?:, ?|/)\Z)"
)
_JOINED = re.compile(r",? (?:and|or|y|e|o|&) |, ")
_LISTED_BEFORE = re.compile(rf"([A-Z][A-Za-z]+)(?:{_JOINED.pattern})\Z")
_LISTED_AFTER = re.compile(rf"(?:{_JOINED.pattern})([A-Z][A-Za-z]{{1,20}})")

_ARTICLES = word_set(
    "the an this that our your their its each every many which el los las un una unos del al"
)
_SAINTS = word_set("san santa santo sant sao saint")
_PLACE_PREFIXES = _SAINTS | word_set("""
    st fort port puerto lake mount cape new nueva nuevo north south east west
    northern southern upper lower costa ciudad isla villa rio
""")
_SHORT_PREFIXES = ("St. ", "Ft. ", "Mt. ")
_LETTER_WORDS = word_set("I A Y O E")
_SPANISH_SURNAME = lexicon.SPANISH | lexicon.USUAL_SURNAME
_LONGEST_PLACE = 7
_ANY_PLACE = lexicon.PLACE | lexicon.TOWN
_BEFORE_PLACE = word_set("in near en hacia")
_BEFORE_THING = word_set("at on of for from use uses using via about de para desde sobre")
_VERBS = word_set("is was has will can and es ha esta tiene")
# A line of a transcript: "Name: What they said".
_SPEAKS = re.compile(r": [A-Z][a-z']* [a-z]")
# A chat's export: "[12/3/26, 18:04] Name: what they said".
_CHAT_TIME = re.compile(r"\d:\d\d(?: ?[APap][Mm])?(?:\]| -) \Z")
BEFORE_PERSON = word_set("""
    hi hello hey dear thanks said says told tell ask asked call called named phoned emailed met meet cc attn
    contact remind with by son daughter wife husband partner brother sister mother father friend colleague
    customer client patient nurse cliente paciente
    kid child hola gracias estimado estimada querido querida con dijo dice hijo hija esposa esposo marido
    hermano hermana madre padre amigo amiga companero companera
""")
_AFTER_PERSON = word_set("""
    said says wrote writes asked asks called calls phoned rang told wants wanted replied answered emailed
    signed lives lived works worked spent moved left thinks agreed complained confirmed requested paid
    shouted who had dijo dice escribio escribe llamo llama pide pidio pregunta pregunto quiere vive trabaja
    firmo confirmo confirma solicita comenta reclama
""")


_BEFORE_A = word_set("""
    llama llamar llame llamo avisa avisar avise dile di decir pregunta preguntar escribe escribir contactar
    saluda autorizo autoriza
""")


def is_addressed(flat: str, start: int) -> bool:
    """Whether the word before is one that a person follows: "ask", "llama a"."""
    before = word_before(flat, start)
    return word_before(flat, start - 2) in _BEFORE_A if before == "a" else before in BEFORE_PERSON


def _is_place(flat: str, start: int, end: int, roles: str) -> bool:
    """Towns are often named after people, so after a given name only a larger place counts."""
    flags = PLACE_FLAGS[flat[start:end]]
    if flags & _ANY_PLACE != lexicon.TOWN:
        return bool(flags & lexicon.PLACE)
    landscape = flat[start:end].rpartition(" ")[2].lower() in ENGLISH_DOUBTFUL  # "Lincoln Park"
    return roles[0] not in "Gg" or (landscape and is_whole_text(flat, start, end))


def _is_unlisted_name(flat: str, start: int, end: int, before: str, after: str) -> bool:
    """Brands and villages are unlisted too, so the word must end like a name and stand where one would."""
    if before in _BEFORE_THING or not lexicon.ends_like_a_name(flat[start:end]):
        return False
    if before == "a":  # "avisar a Conchi", but "buy a Frisbee"
        return bool(FLAGS[word_before(flat, start - 2)] & lexicon.SPANISH)
    if after in _VERBS or flat.startswith("'s ", end):
        return True
    in_sentence = bool(before) or flat[max(start - 2, 0) : start] == ", "
    return in_sentence and (not after or ROLES[after] in "fpI")


def _is_among_places(flat: str, start: int, end: int) -> bool:
    for beside in (behind(_LISTED_BEFORE, flat, start, 30), _LISTED_AFTER.match(flat, end)):
        if beside and is_known_place(beside[1]):
            return True
    return False


def is_lone_name(flat: str, start: int, end: int, role: str) -> bool:
    word = flat[start:end]
    flags = FLAGS[word]
    usual = bool(flags & (lexicon.USUAL_SURNAME if role == "S" else lexicon.USUAL_GIVEN))
    before, after = word_before(flat, start), word_after(flat, end)
    speaks = flat.startswith(": ", end) and _SPEAKS.match(flat, end)
    if (
        not before
        and flat.endswith(_SHORT_PREFIXES, 0, start)
        and PLACE_FLAGS[flat[start - 4 : end]] & _ANY_PLACE
    ):
        return False
    if before in _PLACE_PREFIXES or before in _ARTICLES:
        return role == "G" and usual and before in ("that", "this") and not flags & lexicon.PLACE
    if not before and flat.startswith(": ", end) and behind(_CHAT_TIME, flat, start, 12):
        return True
    if before in _BEFORE_PLACE and (flags & _ANY_PLACE or not usual):
        return False
    addressed = before in BEFORE_PERSON or (before == "a" and is_addressed(flat, start))
    if addressed or after in _AFTER_PERSON or speaks:
        return role in "GS" or not speaks or (role == "U" and not before)
    if flags & lexicon.WORD and not before and after in _ARTICLES:
        return False  # An order: "Dale un beso", "Chase the payment".
    if role == "U":
        return not flags & _ANY_PLACE and _is_unlisted_name(flat, start, end, before, after)
    if role == "g":
        in_sentence = flat[max(start - 2, 0) : start] == ", " or (bool(before) and flat[start - 2].islower())
        acts = after in _VERBS and not flags & lexicon.VERY_COMMON
        return (in_sentence or acts) and not flags & lexicon.CITY and after != "of"
    if is_whole_text(flat, start, end):
        place = _ANY_PLACE if not usual else lexicon.CITY if role == "G" else lexicon.PLACE
        return not flags & (lexicon.WORD | place) and (usual or word.istitle())
    if flags & lexicon.CITY or (flags & _ANY_PLACE and not usual):
        # Sofia and Santiago are people too, unless the words around them speak of a place.
        given = role == "G" and (usual or not flags & lexicon.PLACE) and not flags & lexicon.COUNTRY
        return given and before not in _BEFORE_THING and not _is_among_places(flat, start, end)
    return usual or not word.isupper()


def _surnames_before(flat: str, start: int) -> int | None:
    """Where "Surname, Given" starts, if the given names at `start` end one."""
    if flat[start - 1 : start] != "/" and "," not in flat[max(start - 2, 0) : start]:
        return None
    if not (found := _SURNAMES_BEFORE.search(flat, max(start - 60, 0), start)):
        return None
    phrase = Phrase(flat, *found.span())
    if not (surnames := _SURNAMES.search(phrase.roles)):
        return None
    words = zip(phrase.words[surnames.start() :], surnames[0], strict=True)
    if all(role in "SUAp" or FLAGS[word] & lexicon.USUAL_SURNAME for word, role in words):
        first = phrase.starts[surnames.start()]
        if word_before(flat, first) not in _BEFORE_PLACE and surnames[0] != "A":
            return first
    return None


def _is_name(flat: str, phrase: Phrase, first: int, last: int) -> bool:
    roles = phrase.roles[first:last]
    start, end = phrase.stretch(first, last)
    if is_company(flat, phrase, first, last):
        return False
    if len(roles) < len(phrase.roles) <= _LONGEST_PLACE and _is_place(
        flat, *phrase.stretch(0, len(phrase.roles)), "P"
    ):
        return False
    if first and roles[0] == "p" and len(roles.lstrip("p")) == 1:
        return _is_name(flat, phrase, last - 1, last)  # "Hornazo de Salamanca"
    if len(roles) == 1:
        # A lone word inside a longer title is part of that title: "Dell Latitude Laptop".
        flags = FLAGS[phrase.words[first]]
        before = phrase.roles[first - 1] if first else ""
        inside = phrase.roles[last : last + 1] in ("w", "r", "O") or (first > 1 and before in "wrsPp")
        # In text that is all capitals, the neighbours' capitals say nothing.
        shouted = inside and roles in "GS" and end - start > 5 and phrase.words[first].isupper()
        if shouted and not flags & (lexicon.WORD | lexicon.SPANISH | lexicon.CAPITALISED | _ANY_PLACE):
            return True
        if inside and (roles != "G" or flags & lexicon.WORD or not flags & lexicon.USUAL_GIVEN):
            return False
        ordinary = flags & lexicon.WORD or (roles == "S" and flags & lexicon.SPANISH)
        if ordinary and first and is_whole_text(flat, phrase.starts[0], phrase.end):
            return phrase.words[first - 1].lower() in BEFORE_PERSON
        return is_lone_name(flat, start, end, roles)
    if _is_place(flat, start, end, roles):
        return False
    if roles == "SP" and FLAGS[phrase.words[last - 1]] & lexicon.COUNTRY and is_whole_text(flat, start, end):
        return False  # A firm's branch: "Rogers Canada".
    if roles in ("Gr", "Gw", "gr") and FLAGS[phrase.words[first]] & lexicon.WORD:
        return bool(word_before(flat, start))  # "Jasmine Rice", unless it stands in a sentence.
    if roles[0] == "G" and word_before(flat, start) not in _SAINTS:
        return True
    if word_before(flat, start) in _PLACE_PREFIXES and ("S" not in roles or "p" in roles):
        return False
    if roles[0] == "I":
        return flat[start + 1] in ".^" and bool(roles.strip("IsPh") or word_before(flat, start))
    if roles in ("cs", "ch", "cg"):
        return FLAGS[phrase.words[last - 1]] & lexicon.USUAL_SURNAME != 0
    if roles[0] == "r":
        return lexicon.ends_like_a_name(phrase.words[last - 1])
    if roles[0] == "U":
        return bool(roles[1:].strip("rAPp"))
    return bool(roles.strip("ghA")) or roles[:2] == "gg"


def _trimmed(flat: str, phrase: Phrase, first: int, last: int) -> tuple[int, int]:
    """Drops the words at either end that only look like part of the name."""
    roles, words, starts = phrase.roles, phrase.words, phrase.starts
    if roles[last - 1] in "rw" and last == len(roles) and is_label(flat, phrase.end):
        last -= 1  # The next field's label.
    if roles[first] in "rs" and not word_before(flat, starts[0]):
        # Any word has a capital where a sentence starts, but few sentences start with a Spanish surname.
        first += FLAGS[words[first]] & _SPANISH_SURNAME != _SPANISH_SURNAME
    if words[first] == "D" and last - first > 2 and roles[first + 1] in "Gg":
        first += 1  # "Don"
    while roles[first] == "I" and first + 1 < last and flat[starts[first] + 1] not in ".^":
        first += 1  # "I" or "A" as a word.
    while (
        words[last - 1] in _LETTER_WORDS
        and first + 1 < last
        and not flat.startswith(".", starts[last - 1] + 1)
    ):
        last -= 1
    return first, last


def names_in(flat: str, phrase: Phrase, previous_end: int) -> Iterator[Stretch]:
    """`previous_end` is where the last name ended: what is listed after a name is likely one too."""
    for match in _NAME.finditer(phrase.roles):
        first, last = _trimmed(flat, phrase, *match.span())
        start, end = phrase.stretch(first, last)
        roles = phrase.roles[first:last]
        given = roles[0] in "Gg" and not roles.strip("GgIp")
        # In a mail header's quotes, any last word is the given name.
        if first == 0 and (given or (len(roles) == 1 and flat.startswith('"', end))):
            surnames = _surnames_before(flat, start)
            if surnames is not None and not _is_place(flat, start, end, "G"):
                yield surnames, end
                continue
        listed = (
            previous_end
            and (len(roles) == 1 or roles[0] == "U")
            and _JOINED.fullmatch(flat, previous_end, start)
        )
        if (listed and phrase.roles == roles and not _is_place(flat, start, end, "P")) or _is_name(
            flat, phrase, first, last
        ):
            yield start, end


def can_hold_name(roles: str) -> bool:
    return bool(_NAME.search(roles) or _NAME.search(roles[:-1] + "f"))


def repeated_names(flat: str, names: list[Stretch], last_words: list[tuple[str, int]]) -> Iterator[Stretch]:
    """Lone words that are part of a name found in the same text: "Frank Price called. Price wants ..."."""
    known = set(" ".join([flat[start:end] for start, end in names]).split(" "))
    again = [(word, end) for word, end in last_words if word in known]
    if not again:
        return
    breaks = [found.start() for found in re.finditer("\0", flat)]
    named = {(bisect(breaks, start), word) for start, end in names for word in flat[start:end].split(" ")}
    for word, end in again:
        start = end - len(word)
        before = word_before(flat, start)
        # A label, or the end of another title: "Price:", "Unit Price".
        titled = flat[end : end + 1] == ":" or (
            before and ROLES[before] != "f" and flat[start - len(before) - 1] < "a"
        )
        thing = before in _ARTICLES or before in _BEFORE_PLACE or (titled and ROLES[word] in "sghP")
        if (bisect(breaks, start), word) in named and not thing:
            yield start, end
