"""Where an address starts: a street and its number, a flat, a box or a postcode."""

import re

from underprompt.detect.people import street_words as kinds
from underprompt.detect.people.addresses import (
    FLAT,
    FREE,
    FREE_NUMBER,
    NUMBER,
    NUMBERS_BEFORE,
    POSTCODE,
    SPELLED,
    goes_on,
    is_known_place,
)
from underprompt.detect.people.letters import flat_pattern
from underprompt.detect.people.phrases import (
    FIELD_GAP,
    PARTICLE,
    Stretch,
    behind,
    roles_of,
    word_after,
    word_before,
)
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import word_set

_ORDINAL = r"\d{1,3}(?i:st|nd|rd|th)"
_CAPITAL = rf"(?:[A-Z]{{1,2}}-\d{{1,4}}\b|[A-Z][A-Za-z'-]{{0,30}}+(?:(?<!\w{{5}})\.)?|{_ORDINAL})"
_LINKED = rf"(?:(?:{PARTICLE}|des|[eiy]) ){{0,2}}(?:[dl]')?{_CAPITAL}"
_CAPITALS = rf"{_LINKED}(?: {_LINKED}){{0,5}}"
_ANY_WORD = r"[A-Za-z][A-Za-z'-]{0,30}+\.?"
_ANY_WORDS = rf"{_ANY_WORD}(?: {_ANY_WORD}){{0,5}}"
_HOUSE = (
    rf",? (?:(?:(?i:n[o^]?\.?\^?|num\.?|numero|nr\.?|km\.?|#) ?)?(?:{NUMBER}|(?i:s/n))"
    rf"|(?i:numero {SPELLED}|sin numero))"
)
_LINE = rf"(?:{NUMBER},? ){{1,2}}{_CAPITALS}(?: {NUMBER})?|{_CAPITALS}{_HOUSE}"

_NUMBER_AND_NAME = flat_pattern(rf"{FREE_NUMBER},? ((?:(?:{_ANY_WORD}|{_ORDINAL}) ){{1,4}}|\d{{1,3}} )\Z")
_NAME_BEFORE = flat_pattern(rf"(?<![\w'-])(?:{_CAPITAL} ){{1,3}}\Z")
_HOUSE_AFTER = flat_pattern(rf"\.?{_HOUSE}")
_NAME_AFTER = flat_pattern(
    rf"(?:\.?\^?\.? |/\.? ?|\. ?)(?:(?:\d{{1,2}} (?=de ))?({_CAPITALS})((?<![ .]N){_HOUSE}|(?<= N)\^? ?{NUMBER})?"
    # Numbered streets: "Calle 7 N° 810", "Carrera 7 # 12-30 Sur".
    r"|\d{1,3}[A-Za-z]? ?(?:#|N[o^]\.?) ?\d{1,4}[A-Za-z]?(?: ?- ?\d{1,3})?(?: Sur| Este)?)"
)
_LOWER_NAME_AFTER = flat_pattern(rf"(?:\.? |[./] ?)({_ANY_WORDS}?)({_HOUSE})?(?(2)|(?=[,\n\0]|\Z))")
_COMPASS = flat_pattern(
    r"\.? (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?![.'-]?\w| [A-Z][a-z])"
    r"|(?:(?<=y Road)|(?<=Route)|(?<=Highway)|(?<=Hwy)) \d{1,4}\b"
)
_LINE_BEFORE = flat_pattern(
    rf"{FREE}(?:{_LINE}|{NUMBER} [a-z]+ {NUMBER})(?=\.?,?(?:\r?\n[^\w\n\0]{{0,5}}| | - )\Z)"
)
_AFTER_LABEL = flat_pattern(
    r"(?i:[ _]?(?:line ?)?[12]| (?:postal|fiscal|social|real|actual|habitual|particular|completa|publica)"
    r"| (?:de|a efectos de|para) \w{1,14})?"
    rf"(?:(?P<field>{FIELD_GAP})|(?i: (?:is|es|at|en|of) |\r?\n))"
)
_LABELLED_LINE = flat_pattern(
    rf"{_LINE}|(?:(?:{NUMBER},? ){{1,2}}{_ANY_WORDS}(?: {NUMBER})?|{_ANY_WORDS}?{_HOUSE})(?=[,\n\r\0\"]|\Z)"
)
_HAS_NUMBER = flat_pattern(r"[^\n\0]{0,70}?(?:\d|s/n)")
_NAME_ALONE = flat_pattern(rf"(?>{_CAPITALS})(?=[,\t\r\n\0]|  |\Z)")
_FLAT_HERE = flat_pattern(FLAT)
_SHORT_TYPE = flat_pattern(r"(?i:(?:c|r|al|pl)(?:\. |/)(?!o ))|P\.?\^")
_POSTCODE_INITIALS = flat_pattern(r"(?i)c\. ?p\b")
_CORNER = flat_pattern(
    rf"(?:corner of|esquina(?: de| con)?) ((?:[a-z]{{2,3}}\. )?{_CAPITALS}(?: {NUMBER})?"
    rf"(?: (?:and|&|con|y) (?:[a-z]{{2,3}}\. )?{_CAPITALS}(?: {NUMBER})?|(?<=[a-z])(?=,)))"
)
_BOX = flat_pattern(
    r"(?i)\b(?:(?:p\.? ?o\.? ?|post office |(?:psc|unit) \d{1,5},? )box|apartado(?: de correos| postal)"
    r"|apdo\.?(?: de correos)?|postfach|postbus) (?:n[o^]\.? ?)?\d{1,6}\b"
    r"|(?:\bus(?:s|ns|nv|cgc) [\w' -]{1,30}\s)?\b[adf]po a[aep] \d{5}\b"
)
_LABELLED_POSTCODE = flat_pattern(rf"(?i:[ _]?code|\. ?p)?(?:{FIELD_GAP}|\.?\s(?:is |es )?)({POSTCODE})")
_WORD = re.compile(r"\b([A-Z]+) (?=[A-Z0-9])")
_DIGIT = re.compile("[0-9]")
_DIGIT_OR_SLASH = re.compile("[0-9/]")
_YEAR = re.compile(r"(?:19|20)\d\d")

_BEFORE_ADDRESS = word_set("at to is on en")
_NOT_POSTAL = word_set("ip mac email mail web wallet memory network server url bitcoin")
_MEASURES = word_set("minute min hour day week month year mile km lane way star wheel of a")
_ALSO_WORDS = word_set("gate ring tie tee str ut ter plaza paseo placa flat suite piso")
_NEED_A_NUMBER = word_set("av bd ul pg p pol")
_LEADING = kinds.LEADING | kinds.LEADING_DOUBTFUL | kinds.SHORT
ADDRESS_CUES = (
    kinds.ENGLISH_ANY
    | _LEADING
    | kinds.TRAILING
    | kinds.FLATS
    | kinds.BOXES
    | kinds.CORNERS
    | kinds.POSTCODE_LABELS
    | kinds.LABELS
)


def _past_the_sentence(flat: str, start: int, end: int) -> int:
    """In text that is all capitals, the words before a street run on into it."""
    words = _WORD.finditer(flat, start, end - 1)
    return max((word.end() for word in words if ROLES[word[1]] == "f"), default=start)


def _unnumbered(flat: str, start: int, end: int) -> Stretch | None:
    """A street such as "Harley Street", which would otherwise pass for a person."""
    name = behind(_NAME_BEFORE(), flat, start)
    if not name or ((roles := roles_of(name[0]))[-1] not in "GSUP" and not goes_on(flat, end)):
        return None
    skipped = name[0].split(" ")[: min(len(roles) - len(roles.lstrip("fwr")), len(roles) - 1)]
    house = _HOUSE_AFTER().match(flat, end)
    return name.start() + sum(len(word) + 1 for word in skipped), house.end() if house else end


def _english(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type, at `start`, follows its name."""
    capital = flat[start].isupper()
    if not (found := behind(_NUMBER_AND_NAME(), flat, start)):
        return _unnumbered(flat, start, end) if capital and len(cue) > 3 and cue in kinds.ENGLISH else None
    name, roles = found[1], roles_of(found[1])
    words = name.split()
    if "f" in roles[name.startswith("The ") :] or words[-1].lower() in _MEASURES:
        return None
    if cue not in kinds.ENGLISH:
        plain = cue in kinds.ENGLISH_PLAIN
        capitalised = not any(word[0].islower() and ROLES[word] != "p" for word in words)
        proper = bool(roles.strip("wrshgcpAIO"))
        introduced = word_before(flat, found.start()) in _BEFORE_ADDRESS
        product = ("A" in roles and not name.isupper()) or (_YEAR.match(found[0]) and not proper)
        signs = (
            (capitalised and not product) + proper + (plain and capital) + (introduced and (capital or plain))
        )
        if signs < 2 and not goes_on(flat, end):
            return None
    compass = _COMPASS().match(flat, end)
    return found.start(), compass.end() if compass else end


def _leading(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type comes first."""
    sure = cue in kinds.LEADING or flat[start : end + 1] in ("C/", "c/", "P^")
    numbered = flat[max(start - 3, 0) : start].rstrip(", ")[-1:].isdigit()
    if found := _NAME_AFTER().match(flat, end):
        if not (name := found[1]):
            return start, found.end()
        stop = found.end() - (not found[2] and name.endswith("."))
        if found[2] or numbered:
            marked = flat[start].isupper() or cue in kinds.SHORT
            proper = marked and bool(roles_of(name).strip("wrpfcAI")) and not _YEAR.search(found[2] or "")
            located = marked and cue not in kinds.SHORT and word_before(flat, start) in ("en", "la", "el")
            if sure or proper or (located and found[2]) or "^" in found[0] or goes_on(flat, stop):
                return start, stop
        elif (sure and cue not in _NEED_A_NUMBER and roles_of(name)[0] != "f") or goes_on(flat, stop):
            return start, stop
    if sure and (found := _LOWER_NAME_AFTER().match(flat, end)) and (found[2] or numbered):
        roles = roles_of(found[1])
        if "f" not in roles and roles[0] != "I" and roles.strip("wrp" if cue in _ALSO_WORDS else "p"):
            return start, found.end()
    return None


def _trailing(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type stands between its name and its number."""
    if not (house := _HOUSE_AFTER().match(flat, end)):
        return None
    last = word_before(flat, start)
    if name := behind(_NAME_BEFORE(), flat, start, 40):
        roles = roles_of(name[0])
        if roles[-1] in "GSUP" or cue not in _ALSO_WORDS:
            return (start - len(name[0].split()[-1]) - 1 if roles[0] in "fw" else name.start()), house.end()
    elif last and ROLES[last] in "GSU" and cue not in kinds.ENGLISH_DOUBTFUL:
        return start - len(last) - 1, house.end()
    return None


def _flat(flat: str, start: int, cue: str) -> Stretch | None:
    """A flat's number shows that the line before it is a street, of whatever language."""
    if not (found := _FLAT_HERE().match(flat, start)):
        return None
    if street := line_before(flat, start):
        return street[0], found.end()
    doubtful = cue in _ALSO_WORDS and (
        flat[start].islower() or not _DIGIT.search(found[0]) or _YEAR.search(found[0])
    )
    return None if doubtful else found.span()


def _labelled(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    if (gap := _AFTER_LABEL().match(flat, end)) and word_before(flat, start) not in _NOT_POSTAL:
        line = _HAS_NUMBER().match(flat, gap.end()) and _LABELLED_LINE().match(flat, gap.end())
        if not line and gap["field"] and "|" not in gap[0] and cue in kinds.FIELDS:
            line = _NAME_ALONE().match(flat, gap.end())
            is_town = line and cue in kinds.LABELS and is_known_place(line[0])
            if is_town or (line and line[0].lower() in _LEADING):
                return None
        if line and (roles_of(line[0])[0] not in "fc" or gap["field"]) and " is " not in line[0]:
            return line.span()
    return None


def street_at_cue(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """The street, flat, box or postcode that one of `ADDRESS_CUES` belongs to."""
    if cue in kinds.LABELS:
        return _labelled(flat, start, end, cue)
    if cue in kinds.FIELDS and flat.startswith(":", end):
        is_field = cue != "via" or word_before(flat, start) in ("la", "nombre")
        if is_field and (street := _labelled(flat, start, end, cue)):
            return street
    if cue in kinds.POSTCODE_LABELS or (cue == "c" and _POSTCODE_INITIALS().match(flat, start)):
        return found.span(1) if (found := _LABELLED_POSTCODE().match(flat, end)) else None
    if cue in kinds.CORNERS and (found := _CORNER().match(flat, start)):
        return found.start(1), found.start(1) + len(found[1].rstrip("."))
    if cue in kinds.BOXES:
        boxes = _BOX().finditer(flat, max(start - 40, 0), end + 30)
        return next((box.span() for box in boxes if box.start() <= start < box.end()), None)
    if cue in kinds.SHORT and not _SHORT_TYPE().match(flat, start):
        return None
    street = _flat(flat, start, cue) if cue in kinds.FLATS else None
    if not street and start > 1 and flat[start - 1] == " ":
        if cue in kinds.TRAILING:
            street = _trailing(flat, start, end, cue)
        elif cue in kinds.ENGLISH_ANY:
            street = _english(flat, start, end, cue)
    return _leading(flat, start, end, cue) if not street and cue in _LEADING else street


def _is_joined(word: str) -> bool:
    """ "Hauptstraße" or "Anna-Seghers-Weg", but not "Spring"."""
    proper = ROLES[word] in "USA" or ("-" in word and ROLES[word] == "G")
    return proper and len(word) > 6 and word.lower().endswith(kinds.JOINED)


def _is_introduced(flat: str, start: int, roles: str, house: re.Match[str]) -> bool:
    """Many languages drop the street's type: "en Joaquín Suárez 2906", "to Plzeňská 70"."""
    before, after = word_before(flat, start), word_after(flat, house.end())
    counts = house[0][0] != " " or _YEAR.search(house[0]) or (after and ROLES[after] not in "fp")
    if counts or roles[-1] not in "GSU" or "f" in roles:
        return False
    if len(roles) == 1:
        return before in _BEFORE_ADDRESS and roles != "G" and house.start() - start > 6
    return before in _BEFORE_ADDRESS


def street_at_run(flat: str, start: int, end: int, roles: str) -> Stretch | None:
    """A street with no separate type: capitalised words beside a number."""
    words = flat[start:end]
    if house := _HOUSE_AFTER().match(flat, end):
        if _is_joined(last := words.rpartition(" ")[2]):
            return end - len(last), house.end()
        end = house.end()
    numbers = behind(NUMBERS_BEFORE(), flat, start, 20)
    if numbers and not house and is_known_place(words):
        return None
    if (house or numbers) and goes_on(flat, end):
        return _past_the_sentence(flat, start, start + len(words)), end
    if numbers:
        introduced = word_before(flat, numbers.start()) in ("at", "to") and len(roles) + bool(house) > 1
        return (start, end) if introduced and roles[0] in "GSU" else None
    return (start, end) if house and _is_introduced(flat, start, roles, house) else None


def street_at_place(flat: str, start: int, end: int) -> Stretch | None:
    """Words that are known to be a place, with the house number after them."""
    house = _HOUSE_AFTER().match(flat, end)
    if (
        not house
        or flat[start].islower()
        or house[0][0] != " "
        or _YEAR.search(house[0])
        or is_known_place(flat[start:end])
    ):
        return None
    return start, house.end()


def line_before(flat: str, start: int) -> Stretch | None:
    """The street, of whatever language, that stands just before a flat or a postcode."""
    line = behind(_LINE_BEFORE(), flat, start) if behind(_DIGIT_OR_SLASH, flat, start) else None
    return line and (_past_the_sentence(flat, *line.span()), line.end())
