"""What surrounds a street in an address: the flat and the postcode, which are hidden, and the city."""

import re
from collections.abc import Iterator

from underprompt.detect.common import Memo
from underprompt.detect.people import street_words
from underprompt.detect.people.letters import any_case, flat_pattern
from underprompt.detect.people.lexicon import PLACE, TOWN, flags_of, place_key
from underprompt.detect.people.phrases import Stretch, roles_of
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import TITLES

# A number is not the start or the end of an amount, a date or a code.
FREE = r"(?<![\w$~/:.-])(?<!\d,)"
END = r"(?![\w%]|[.,:/-]\d)"
_AFTER_DIGITS = rf"(?:[A-Za-z]|[-/]\d{{1,4}}[A-Za-z]?| bis)?{END}"
NUMBER = rf"\d{{1,6}}{_AFTER_DIGITS}"
# `FREE` and `NUMBER` in one. With the digit first, `re` skips to it.
FREE_NUMBER = rf"[0-9](?<![\w$~/:.-].)(?<!\d,.)\d{{0,5}}{_AFTER_DIGITS}"
# Deeds and contracts spell their numbers out.
_CARDINAL = (
    r"(?:un[oa]|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce|quince|dieci[a-z]+"
    r"|veint[a-z]+|treinta|[a-z]{3,6}enta(?<!cuenta)|ciento?|cien|[a-z]{3,6}ientos)\b"
)
_ORDINAL = any_case("primer segund tercer cuart quint sext septim octav noven decim baj") + r"[oaOA]\b"
SPELLED = rf"(?i:{_CARDINAL}(?: (?:y )?{_CARDINAL}){{0,2}})"
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
POSTCODE = (
    rf"(?:(?i:{LETTERED_POSTCODE})|\d{{4}} ?[A-Z]{{2}}(?= [A-Z])|[A-Z]\d\d [A-Z][A-Z\d]{{3}}"
    rf"|\d{{4,5}}-\d{{3,4}}|\d\d-\d{{3}}|\d{{4,6}}){END}"
)
_SIDE = (
    any_case("izquierda izqda izq izda dcha derecha der drcha dch centro ext int exterior interior ezk esk")
    + r"\b"
)
_FLAT_WORD = any_case(r"""
    apt apartment flat suite ste unit floor fl room building bldg block box piso planta puerta pta portal
    escalera esc bloque apartamento apto depto dpto local oficina interior int casa nave parcela edif edificio
    lote manzana mz studio appartamento piano scala etage andar sala bl sc ap letra lt pl pt blq atico chalet
    torre of(?=\.)
""")
FLAT = (
    rf"{_FLAT_WORD}\b\.?:? ?(?:#|[nN][oO^]\.? ?)?(?:\d{{1,2}}\.?\^(?: ?[A-Z]\b)?|[A-Z]?-?{NUMBER}|(?<= )[A-Z]\b"
    rf"|\"[A-Z]\"|(?<=[aloALO] )(?:{_ORDINAL}|{SPELLED}|{_SIDE}))"
)
# Spain's floor and door: "3.º B", "2n 1a", "bajo izda".
_DOOR = rf"(?: (?i:piso|planta))?(?:[ -]?(?:{_SIDE}|[A-Hb-dfgh]\b|[ae](?= ?[,\d\n])|\d\.?[a^]?{END}))?"
_NUMBERED_UNIT = (
    r"(?i:\d{1,2}+(?:st|nd|rd|th) (?:floor|block|cross|main))"
    rf"|(?:\d{{1,2}}+\.?(?:\^|(?:er|[onrt])\b)|\d\.?(?= {_SIDE})){_DOOR}|\d{{1,2}}+(?:[ -]?[A-H]|[a-f]| [a-h](?=,))\b"
)
_NAMED_FLOOR = any_case("bajo bajos bj atico entresuelo entlo principal pral sotano")
# On a form: "Nº:", "No. Ext:", "House no:".
_NUMBER_LABEL = r"(?:[Hh]ouse )?[nN](?i:(?:\.?\^|o|ro|um|umero|umber)\.?(?: (?:ext|int)\.?)?):"
UNIT_LABEL = rf"(?:{_NUMBER_LABEL}|(?:{_FLAT_WORD}|[kK][mM])\.?:)"
_WORDED_UNIT = (
    rf"{FLAT}|(?:{_NAMED_FLOOR}\b(?:\.(?= \w\w?\b))?|{_ORDINAL}(?= (?:{_SIDE}|[A-H]\b|planta))|P\d\d\b){_DOOR}|{_SIDE}"
    r"|[kK][mM]\.?:? ?\d{1,3}(?:[.,]\d{1,3})?|[sS]/[nN]"
    rf"|{_NUMBER_LABEL} ?{NUMBER}(?:-[A-Z]\b)?"
    rf"|[nN](?i:(?:\.?\^|um\.|umero|o\.(?= [ei]))(?: (?:ext|int)\.?)? ?{NUMBER}(?:-[A-Z]\b)?)"
)
_PLACE_WORD = r"[A-Z](?!(?i:(?<=a)pt|(?<=s)uite|(?<=f)lat|(?<=u)nit|(?<=c)p)\b)[A-Za-z'-]++(?!\d)"
_PIECE = flat_pattern(
    r"(?:[,\s]{1,4}+(?:nan|NaN|null|NULL|None|N/A)\b)?"  # what an export writes for an empty field
    r"(?>\.?(?P<gap>,? ?\r?\n[^\w\n\0#]{0,5}| ?,[ \t]{0,4}+(?!\()| ?- |[ \t]{2,8}|\t|;)|(?P<stop>\.)?\)?,? \(?)(?=[\w#])"
    rf"(?:(?P<unit>(?=\d\d?\D)(?:{_NUMBERED_UNIT})|#(?:\d{{1,5}}[A-Z]?| ?\d{{1,3}}[A-Z]?-\d{{1,3}})\b(?!-)"
    rf"|(?=\D)(?:{_WORDED_UNIT}))"
    rf"|(?:[cC]\.? ?[pP]\.?:? ?)?(?=.?.?\d)(?P<postcode>{POSTCODE})"
    rf"|(?P<link>de |en )?(?P<place>(?:(?:Col|St|Sta)\. )?{_PLACE_WORD}"
    rf"(?> (?:de |del |de la |am |upon |sur |nad )?(?=[A-Z])(?![A-Z]{{2,3}} \d){_PLACE_WORD}){{0,3}}+(?![\w:@])"
    r"|[a-z]{2,20}+(?=(?:,? [a-z]{2,20}+){0,2},? (?:\d{5}|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2})\b)))"
)
NUMBERS_BEFORE = flat_pattern(rf"{FREE_NUMBER}(?: {NUMBER})?,? \Z")
_FLAT_BEFORE = flat_pattern(rf"(?<!\w){FLAT}(?=,?\s{{1,3}}\Z)")
_BUILDING_BEFORE = flat_pattern(
    r"(?<!\w)(?:(?:[A-Z][a-z'-]+ ){1,3}(?:Cottage|House|Farm|Lodge|Rectory|Barn|Mill|Manor|Court|Mansions)"
    r"|(?:Edificio|Edif\.|Residencial)(?: [A-Z][a-z]+){1,3})(?=,?\s{1,3}\Z)"
)
# Quick tests, which spare the searches above.
follows_number = re.compile(r"(?<=\d )|(?<=\d[,A-Za-z] )|(?<=(?:\d[A-Za-z],|bis) )|(?<=bis, )").match
_follows_flat = re.compile(
    r"(?<=[\dA-Z^\"]\s)|(?<=[\dA-Z^\"][,\sa-h]\s)|(?<=[\dA-Z^\"][,\sa-h][,\s]\s)"
).match
_follows_building = re.compile(r"(?<=[a-z]\n)|(?<=[a-z][,\r]\s)").match
_COUNTED = re.compile(r" (?:[a-z]|EUR|USD|~)")  # "1500 euros", "2024 invoices"
_MOST_PIECES = 9
READ = b"~"
_SHAPES = bytes.maketrans(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"9" * 10 + b"A" * 26)


def _is_known_place(words: str) -> bool:
    is_code = len(words) == 2 or (len(words) == 3 and words.isupper())  # A state's or a country's.
    return is_code or bool(flags_of(place_key(words)) & (PLACE | TOWN))


is_known_place = Memo(_is_known_place).__getitem__


def _pieces(flat: str, end: int) -> Iterator[re.Match[str]]:
    piece_at = _PIECE().match
    for _ in range(_MOST_PIECES):
        if not (piece := piece_at(flat, end)):
            return
        if place := piece["place"]:
            is_plain = place[0] > "Z" and ROLES[place] in "fwrsp"  # ", invoice 44120"
            if is_plain or place.lower() in TITLES or (piece["link"] and not is_known_place(place)):
                return
        yield piece
        end = piece.end()


def goes_on(flat: str, end: int) -> bool:
    """Whether a flat, or a known place and a postcode, follow."""
    seen: set[str | None] = set()
    for piece in _pieces(flat, end):
        if unit := piece["unit"]:
            if piece.start() == end and ("^" in unit or (unit[0].isalpha() and " " in unit)):
                return True
        elif piece["postcode"] or is_known_place(piece["place"]):
            seen.add(piece.lastgroup)
    return len(seen) == 2


def _start_of(flat: str, start: int) -> int:
    """Takes in the numbers and the flat that stand before the street."""
    if (before := flat[start - 4 : start - 1]).isalpha() and before != "bis" and flat[start - 1] == " ":
        return start
    if follows_number(flat, start) and (numbers := NUMBERS_BEFORE().search(flat, start - 16, start)):
        start = numbers.start()
    if _follows_flat(flat, start) and (unit := _FLAT_BEFORE().search(flat, start - 24, start)):
        return unit.start()
    if _follows_building(flat, start) and (building := _BUILDING_BEFORE().search(flat, start - 40, start)):
        return building.start()
    return start


def _is_village(flat: str, piece: re.Match[str], roles: str) -> bool:
    """A place that is too small for any list points at the home, as a street does."""
    if piece["stop"] or "f" in roles or "T" in roles or "O" in roles or (roles[0] in "Gg" and len(roles) > 1):
        return False
    gap, after = piece["gap"] or "", flat[piece.end()]
    unlisted = "U" in roles or (roles[0] == "A" and len(piece["place"]) > 5)
    if "\n" in gap:
        return unlisted and after in ",\r\n\0"
    return unlisted or ("," in gap and after in ',.;)"\r\n\0')


def whole_address(flat: str, start: int, end: int) -> tuple[list[Stretch], list[Stretch]]:
    """The parts to hide of the address that holds this street, and the places in it that stay visible."""
    hidden = [(start if flat[start:end].isdigit() else _start_of(flat, start), end)]
    places: list[Stretch] = []
    unlisted: list[Stretch] = []
    after_postcode = has_postcode = False
    for piece in _pieces(flat, end):
        kind = piece.lastgroup or ""
        text, stretch = piece[kind], piece.span(kind)
        if kind == "postcode":
            if not places and len(text) == 4 and _COUNTED.match(flat, stretch[1]):
                break
            hidden.append(stretch)
            has_postcode = True
        elif kind == "unit":
            if ": " in text:  # A form's label stays.
                stretch = stretch[0] + text.index(": ") + 2, stretch[1]
            elif hidden[-1][1] == piece.start():
                stretch = hidden.pop()[0], stretch[1]
            hidden.append(stretch)
        elif is_known_place(text):
            places.append(stretch)
        else:
            roles, is_next_line = roles_of(text), "\n" in (piece["gap"] or "")
            if has_postcode and places and is_next_line and roles != "U":
                break  # The address is whole, and the next line is about something else.
            if _is_village(flat, piece, roles):
                hidden.append(stretch)
            elif after_postcode and not is_next_line and {*"Ggf"}.isdisjoint(roles):
                places.append(stretch)
            elif piece["stop"] or "f" in roles or after_postcode:
                break
            elif text.rpartition(" ")[2].lower() in street_words.ENGLISH_ANY and len(roles) > 1:
                hidden.append(stretch)  # The street of a flat whose house has no number.
            else:
                unlisted += [] if roles[0] == "G" and len(roles) > 1 else [stretch]
                continue
        # Between a street and its city or postcode stands a district or a village, which points at the home.
        if unlisted:
            hidden += unlisted
            unlisted = []
        after_postcode = kind == "postcode"
    return hidden, places


class Addresses:
    """The addresses found so far in one text."""

    __slots__ = ("_flat", "hidden", "unread")

    def __init__(self, flat: str, encoded: bytes) -> None:
        self._flat = flat
        self.hidden: list[Stretch] = []
        # What later passes search: the text with "9" for a digit, "A" for a capital and `READ` over each address.
        self.unread = bytearray(encoded.translate(_SHAPES))

    def add(self, start: int, end: int) -> int:
        """Adds the whole address that holds this street, and returns where the street and its flat end."""
        unread = self.unread
        if unread.count(READ, start, end) == end - start:
            return end
        hidden, places = whole_address(self._flat, start, end)
        self.hidden += hidden
        for first, last in hidden + places:
            unread[first:last] = READ * (last - first)
        return hidden[0][1]
