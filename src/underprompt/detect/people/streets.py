"""Where an address starts: a street and its number, a flat, a box or a postcode."""

import re

from underprompt.detect.people import street_words as kinds
from underprompt.detect.people.addresses import (
    FLAT,
    FREE,
    FREE_NUMBER,
    NUMBER,
    POSTCODE,
    SPELLED,
    UNIT_LABEL,
    follows_number,
    goes_on,
    is_known_place,
)
from underprompt.detect.people.letters import any_case, flat_pattern
from underprompt.detect.people.lexicon import is_usual_name
from underprompt.detect.people.phrases import FIELD_GAP, PARTICLE, Stretch, roles_of, word_before
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import word_set

_ORDINAL = r"\d{1,3}(?i:st|nd|rd|th)"
_CAPITAL = (
    rf"(?:[A-Z]{{1,2}}-\d{{1,4}}\b|(?:[A-Z]\.){{2,3}}|[A-Z][A-Za-z'-]{{0,30}}+(?:(?<!\w{{5}})\.)?|{_ORDINAL})"
)
_LINKED = rf"(?:(?:{PARTICLE}|des|[eiy]) ){{0,2}}(?:[dl]')?(?!{UNIT_LABEL}){_CAPITAL}"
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
HOUSE_AFTER = flat_pattern(rf"\.?{_HOUSE}")
_NAME_AFTER = flat_pattern(
    rf"(?:\.?\^?\.? |/\.? ?|\. ?)(?:(?:\d{{1,2}} (?=de ))?({_CAPITALS})((?<![ .]N){_HOUSE}|(?<= N)\^? ?{NUMBER})?"
    # Numbered streets: "Calle 7 N° 810", "Carrera 7 # 12-30 Sur".
    r"|\d{1,3}[A-Za-z]?(?: (?:Bis|Sur|Este|[A-Z]\b(?!\^))){0,3}"
    r" ?(?:#|N[o^]\.?) ?\d{1,4}[A-Za-z]?(?: ?- ?\d{1,3})?(?: Sur| Este)?)"
)
_LOWER_NAME_AFTER = flat_pattern(rf"(?:\.? |[./] ?)({_ANY_WORDS}?)({_HOUSE})?(?(2)|(?=[,\n\0]|\Z))")
_COMPASS = flat_pattern(
    r"\.? (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?![.'-]?\w|\.?\^| [A-Z][a-z])"
    r"|(?:(?<=y Road)|(?<=Route)|(?<=Highway)|(?<=Hwy)) \d{1,4}\b"
)
_LINE_BEFORE = flat_pattern(
    rf"{FREE}(?:{_LINE}|{NUMBER} [a-z]+ {NUMBER})(?=\.?,?(?:\r?\n[^\w\n\0]{{0,5}}| | - )\Z)"
)
_AFTER_LABEL = flat_pattern(
    r"(?i:[ _]?(?:line ?)?[12]| (?:postal|fiscal|social|real|actual|habitual|particular|completa|publica)"
    r"| (?:de|a efectos de|para) \w{1,14}| y n[a-z]{0,5}[.^]?|/[a-z]{2,9})?"
    rf"(?:(?P<field>{FIELD_GAP})|(?i: (?:is|es|at|en|of) |\r?\n))"
)
_LABELLED_LINE = flat_pattern(
    rf"{_LINE}|(?:(?:{NUMBER},? ){{1,2}}{_ANY_WORDS}(?: {NUMBER})?|{_ANY_WORDS}?{_HOUSE})(?=[,\n\r\0\"]|\Z)"
)
_HAS_NUMBER = flat_pattern(r"[^\n\0]{0,70}?(?:\d|s/n)")
_NAME_ALONE = flat_pattern(rf"(?>{_CAPITALS})(?=[,\t\r\n\0]|  | {UNIT_LABEL}|\Z)")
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
_field_colon = re.compile(r"""(?i)(?: y n[a-z]{0,5}[.^]?|/[a-z]{2,9})?["'*]{0,2}:""").match
_WORD = re.compile(r"\b([A-Z]+) (?=[A-Z0-9])")
_DIGIT = re.compile("[0-9]")
_ENDS_LIKE_A_LINE = flat_pattern(r"[0-9/][^\n\0]*+(?:\n[^\w\0]*)?\Z")
NUMBERED_THING = flat_pattern(
    any_case("anexo articulo capitulo clausula apartado punto pagina tema curso grupo section article page")
    + r" \d+\Z"
)
YEAR = re.compile(r"(?:19|20)\d\d")

BEFORE_ADDRESS = word_set("at to is on en")
_NOT_POSTAL = word_set("ip mac email mail web wallet memory network server url bitcoin")
_MEASURES = word_set("minute min hour day week month year mile km lane way star wheel of a")
_ALSO_WORDS = word_set("gate ring tie tee str ut ter plaza paseo placa flat suite piso")
_NEED_A_NUMBER = word_set("av bd ul pg p pol")
_LEADING = kinds.LEADING | kinds.LEADING_DOUBTFUL | kinds.SHORT


def past_the_sentence(flat: str, start: int, end: int) -> int:
    """In text that is all capitals, the words before a street run on into it."""
    words = _WORD.finditer(flat, start, end - 1)
    return max((word.end() for word in words if ROLES[word[1]] == "f"), default=start)


def _unnumbered(flat: str, start: int, end: int) -> Stretch | None:
    """A street such as "Harley Street", which would otherwise pass for a person."""
    name = _NAME_BEFORE().search(flat, start - 70, start)
    if not name or ((roles := roles_of(name[0]))[-1] not in "GSUP" and not goes_on(flat, end)):
        return None
    skipped = name[0].split(" ")[: min(len(roles) - len(roles.lstrip("fwr")), len(roles) - 1)]
    house = HOUSE_AFTER().match(flat, end)
    return name.start() + sum(len(word) + 1 for word in skipped), house.end() if house else end


def _english(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type, at `start`, follows its name."""
    if flat[start - 1] != " ":
        return None
    capital = flat[start].isupper()
    if not (found := _NUMBER_AND_NAME().search(flat, start - 50, start)):
        return _unnumbered(flat, start, end) if capital and len(cue) > 3 and cue in kinds.ENGLISH else None
    name, roles = found[1], roles_of(found[1])
    words = name.split()
    if "f" in roles[name.startswith("The ") :] or words[-1].lower() in _MEASURES:
        return None
    if cue not in kinds.ENGLISH:
        plain = cue in kinds.ENGLISH_PLAIN
        capitalised = not any(word[0].islower() and ROLES[word] != "p" for word in words)
        proper = bool(roles.strip("wrshgcpAIO")) or (capital and is_usual_name(words[0]))
        heads_line = flat[found.start() - 1] == "\n" and flat[end] == ","
        introduced = heads_line or word_before(flat, found.start()) in BEFORE_ADDRESS
        product = ("A" in roles and not name.isupper()) or (YEAR.match(found[0]) and not proper)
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
    if not (found := _NAME_AFTER().match(flat, end)) and not sure:
        return None
    numbered = follows_number(flat, start)
    if found:
        if not (name := found[1]):
            return start, found.end()
        stop = found.end() - (not found[2] and name.endswith("."))
        if found[2] or numbered:
            marked = flat[start].isupper() or cue in kinds.SHORT
            proper = marked and bool(roles_of(name).strip("wrpfcAI")) and not YEAR.search(found[2] or "")
            located = marked and cue not in kinds.SHORT and word_before(flat, start) in ("en", "la", "el")
            if sure or proper or (located and found[2]) or "^" in found[0] or goes_on(flat, stop):
                return start, stop
        elif flat[end] == "." and len(cue) > 4:
            return None  # A full stop, not an abbreviation's.
        elif (sure and cue not in _NEED_A_NUMBER and roles_of(name)[0] != "f") or goes_on(flat, stop):
            return start, stop
    if sure and (found := _LOWER_NAME_AFTER().match(flat, end)) and (found[2] or numbered):
        roles = roles_of(found[1])
        if "f" not in roles and roles[0] != "I" and roles.strip("wrp" if cue in _ALSO_WORDS else "p"):
            return start, found.end()
    return None


def _gran_via(flat: str, start: int, end: int, _cue: str) -> Stretch | None:
    """The one type of two words, which needs no name."""
    if word_before(flat, start) != "gran":
        return None
    found = HOUSE_AFTER().match(flat, end) or _NAME_AFTER().match(flat, end)
    return found and (start - len("Gran "), found.end())


def _trailing(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type stands between its name and its number."""
    if flat[start - 1] != " " or not (house := HOUSE_AFTER().match(flat, end)):
        return None
    last = word_before(flat, start)
    if name := _NAME_BEFORE().search(flat, start - 40, start):
        roles = roles_of(name[0])
        if roles[-1] in "GSUP" or cue not in _ALSO_WORDS:
            return (start - len(name[0].split()[-1]) - 1 if roles[0] in "fw" else name.start()), house.end()
    elif last and ROLES[last] in "GSU" and cue not in kinds.ENGLISH_DOUBTFUL:
        return start - len(last) - 1, house.end()
    return None


def _flat(flat: str, start: int, _end: int, cue: str) -> Stretch | None:
    """A flat's number shows that the line before it is a street, of whatever language."""
    if not (found := _FLAT_HERE().match(flat, start)):
        return None
    if street := line_before(flat, start):
        return street[0], found.end()
    doubtful = cue in _ALSO_WORDS and (
        flat[start].islower() or not _DIGIT.search(found[0]) or YEAR.search(found[0])
    )
    label, colon, _ = found[0].partition(": ")
    return None if doubtful else (start + len(label + colon) if colon else start, found.end())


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


def _field(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street type that is a form's label: "Calle: Morelos"."""
    if not _field_colon(flat, end) or not (street := _labelled(flat, start, end, cue)):
        return None
    # "Vía: Correo" is a channel.
    is_street = cue != "via" or word_before(flat, start) in ("la", "nombre") or goes_on(flat, street[1])
    return street if is_street else None


def _postcode(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    is_label = cue != "c" or _POSTCODE_INITIALS().match(flat, start)
    return found.span(1) if is_label and (found := _LABELLED_POSTCODE().match(flat, end)) else None


def _corner(flat: str, start: int, _end: int, _cue: str) -> Stretch | None:
    found = _CORNER().match(flat, start)
    return found and (found.start(1), found.start(1) + len(found[1].rstrip(".")))


def _box(flat: str, start: int, end: int, _cue: str) -> Stretch | None:
    boxes = _BOX().finditer(flat, max(start - 40, 0), end + 30)
    return next((box.span() for box in boxes if box.start() <= start < box.end()), None)


def _short(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    return _leading(flat, start, end, cue) if _SHORT_TYPE().match(flat, start) else None


_READINGS = (
    (kinds.LABELS, _labelled),
    (kinds.FIELDS - kinds.LABELS, _field),
    (kinds.POSTCODE_LABELS | {"c"}, _postcode),
    (kinds.CORNERS, _corner),
    (kinds.BOXES, _box),
    (kinds.FLATS, _flat),
    (kinds.TRAILING, _trailing),
    (kinds.ENGLISH_ANY - kinds.TRAILING, _english),
    (kinds.SHORT, _short),
    (word_set("via"), _gran_via),
    (kinds.LEADING | kinds.LEADING_DOUBTFUL, _leading),
)
# For each word that may belong to a street, flat, box or postcode, the ways to read it, in order.
STREET_READERS = {
    cue: tuple(reader for others, reader in _READINGS if cue in others)
    for cues, _ in _READINGS
    for cue in cues
}


def line_before(flat: str, start: int) -> Stretch | None:
    """The street, of whatever language, that stands just before a flat or a postcode."""
    if not _ENDS_LIKE_A_LINE().search(flat, start - 50, start):
        return None
    first = max(flat.rfind("\n", max(start - 70, 0), max(start - 8, 0)), start - 70)
    if not (line := _LINE_BEFORE().search(flat, first, start)) or NUMBERED_THING().search(line[0]):
        return None
    return past_the_sentence(flat, *line.span()), line.end()
