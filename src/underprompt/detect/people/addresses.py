"""What surrounds a street in an address: the flat and the postcode, which are hidden, and the city."""

import re
from collections.abc import Iterator

from underprompt.detect.people import lexicon, street_words
from underprompt.detect.people.letters import flat_pattern
from underprompt.detect.people.lexicon import PLACE_FLAGS
from underprompt.detect.people.phrases import Stretch, behind, roles_of
from underprompt.detect.people.roles import ROLES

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
_ORDINAL = r"(?:primer|segund|tercer|cuart|quint|sext|septim|octav|noven|decim|baj)[oa]\b"
SPELLED = rf"(?i:{_CARDINAL}(?: (?:y )?{_CARDINAL}){{0,2}})"
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
POSTCODE = (
    rf"(?:(?i:{LETTERED_POSTCODE})|\d{{4}} ?[A-Z]{{2}}(?= [A-Z])|[A-Z]\d\d [A-Z][A-Z\d]{{3}}"
    rf"|\d{{4,5}}-\d{{3,4}}|\d\d-\d{{3}}|\d{{4,6}}){END}"
)
_SIDE = r"(?i:izq(?:uier)?da|izq|izda|dcha|derecha|der|drcha|dch|izqda|centro|ext|int|exterior|interior|ezk|esk)\b"
FLAT = (
    r"(?i:(?:apt|apartment|flat|suite|ste|unit|floor|fl|room|building|bldg|block|box|piso|planta|puerta|pta"
    r"|portal|escalera|esc|bloque|apartamento|apto|depto|dpto|local|oficina|interior|int|casa|nave|parcela"
    r"|edif|edificio|lote|manzana|mz|studio|appartamento|piano|scala|etage|andar|sala|bl|sc|ap"
    r"|letra|lt|pl|pt|blq|atico|chalet|torre|of(?=\.))"
    rf"\b\.?:? ?(?:#|n[o^]\.? ?)?)(?:\d{{1,2}}\.?\^(?: ?[A-Z]\b)?|[A-Z]?-?{NUMBER}|(?<= )[A-Z]\b"
    rf"|\"[A-Z]\"|(?<=[aloALO] )(?:(?i:{_ORDINAL})|{SPELLED}|{_SIDE}))"
)
# Spain's floor and door: "3.º B", "2n 1a", "bajo izda".
_FLOOR = (
    r"(?:\d{1,2}\.?(?:\^|(?:er|[onrt])\b)|(?i:bajos?|bj|atico|entresuelo|entlo|principal|pral|sotano)\b"
    rf"(?:\.(?= \w\w?\b))?|(?i:{_ORDINAL})(?= (?:{_SIDE}|[A-H]\b|planta))|P\d\d\b|\d\.(?= {_SIDE}))"
    r"(?: (?i:piso|planta))?"
    rf"(?:[ -]?(?:{_SIDE}|[A-Hb-dfgh]\b|[ae](?= ?[,\d\n])|\d\.?[a^]?{END}))?"
)
_UNIT = (
    rf"{FLAT}|#\d{{1,5}}[A-Z]?\b|(?i:\d{{1,2}}(?:st|nd|rd|th) (?:floor|block|cross|main))|{_FLOOR}|{_SIDE}"
    rf"|(?i:km\.? ?\d{{1,3}}(?:[.,]\d{{1,3}})?"
    rf"|(?:n\.?\^|num\.|numero|no\.(?= [ei]))(?: (?:ext|int)\.?)?:? ?{NUMBER}(?:-[A-Z]\b)?|s/n)"
    r"|\d{1,2}(?:[ -]?[A-H]|[a-f]| [a-h](?=,))\b"
)
_PLACE_WORD = r"(?!(?i:apt|suite|flat|unit|cp)\b)[A-Z][A-Za-z'-]++(?!\d)"
_PIECE = flat_pattern(
    r"(?:[,\s]{1,4}(?:nan|NaN|null|NULL|None|N/A)\b)?"  # what an export writes for an empty field
    r"(?:\.?(?P<gap>,? ?\r?\n[^\w\n\0]{0,5}| ?, ?| ?- |[ \t]{2,8}|\t)|(?P<stop>\.)?\)?,? \(?)"
    rf"(?=[\w#])(?:(?P<unit>{_UNIT})|(?i:c\.? ?p\.?:? ?)?(?P<postcode>{POSTCODE})"
    rf"|(?P<link>de |en )?(?P<place>(?:(?:Col|St|Sta)\. )?{_PLACE_WORD}"
    rf"(?>(?: (?:de |del |de la |am |upon |sur |nad )?(?![A-Z]{{2,3}} \d){_PLACE_WORD}){{0,3}})(?![\w:@])"
    r"|[a-z]{2,20}(?=(?:,? [a-z]{2,20}){0,2},? \d{5}\b)))"
)
NUMBERS_BEFORE = flat_pattern(rf"{FREE_NUMBER}(?: {NUMBER})?,? \Z")
_FLAT_BEFORE = flat_pattern(rf"(?<!\w){FLAT}(?=,?\s{{1,3}}\Z)")
_BUILDING_BEFORE = flat_pattern(
    r"(?<!\w)(?:(?:[A-Z][a-z'-]+ ){1,3}(?:Cottage|House|Farm|Lodge|Rectory|Barn|Mill|Manor|Court|Mansions)"
    r"|(?:Edificio|Edif\.|Residencial)(?: [A-Z][a-z]+){1,3})(?=,?\s{1,3}\Z)"
)
_COUNTED = re.compile(r" (?:[a-z]|EUR|USD|~)")  # "1500 euros", "2024 invoices"
_MOST_PIECES = 9


def is_known_place(words: str) -> bool:
    if len(words) == 2 or (len(words) == 3 and words.isupper()):
        return True  # A state's or a country's code.
    return bool(PLACE_FLAGS[words] & (lexicon.PLACE | lexicon.TOWN))


def _pieces(flat: str, end: int) -> Iterator[re.Match[str]]:
    for _ in range(_MOST_PIECES):
        if not (piece := _PIECE().match(flat, end)):
            return
        if (place := piece["place"]) and place.islower() and ROLES[place] in "fwrsp":
            return  # ", invoice 44120"
        if piece["link"] and not is_known_place(place):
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
    if flat[max(start - 3, 0) : start].rstrip(", ")[-1:].isalnum() and (
        numbers := behind(NUMBERS_BEFORE(), flat, start, 16)
    ):
        start = numbers.start()
    before = flat[max(start - 5, 0) : start].rstrip(", \r\n")[-2:]
    if (
        before
        and not (before.isalpha() and before.islower())
        and (unit := behind(_FLAT_BEFORE(), flat, start, 24))
    ):
        return unit.start()
    if flat[start - 2 : start - 1] == "," or flat[start - 1 : start] == "\n":
        building = behind(_BUILDING_BEFORE(), flat, start, 40)
        return building.start() if building else start
    return start


def _is_village(flat: str, piece: re.Match[str], roles: str) -> bool:
    """A place that is too small for any list points at the home, as a street does."""
    if piece["stop"] or not {*"fTO"}.isdisjoint(roles) or (roles[0] in "Gg" and len(roles) > 1):
        return False
    gap, after = piece["gap"] or "", flat[piece.end() : piece.end() + 1]
    unlisted = "U" in roles or (roles[0] == "A" and len(piece["place"]) > 5)
    if "\n" in gap:
        return unlisted and after in ",\r\n\0"
    return unlisted or ("," in gap and after in ',.;)"\r\n\0')


def whole_address(flat: str, start: int, end: int) -> tuple[list[Stretch], list[Stretch]]:
    """The parts to hide of the address that holds this street, and the places in it that stay visible."""
    hidden, places = [(start if flat[start:end].isdigit() else _start_of(flat, start), end)], list[Stretch]()
    unlisted: list[Stretch] = []
    after_postcode = False
    for piece in _pieces(flat, end):
        kind = piece.lastgroup or ""
        stretch = piece.span(kind)
        if kind == "place":
            same_line = "\n" not in (piece["gap"] or "")
            roles = roles_of(piece[kind])
            if is_known_place(piece[kind]):
                places.append(stretch)
            elif _is_village(flat, piece, roles):
                hidden.append(stretch)
            elif after_postcode and same_line and not {*roles} & {*"Ggf"}:
                places.append(stretch)
            elif piece["stop"] or "f" in roles or after_postcode:
                break
            elif piece[kind].rpartition(" ")[2].lower() in street_words.ENGLISH_ANY and len(roles) > 1:
                hidden.append(stretch)  # The street of a flat whose house has no number.
            else:
                unlisted += [] if roles[0] == "G" and len(roles) > 1 else [stretch]
                continue
        elif (
            kind == "postcode" and not places and len(piece[kind]) == 4 and _COUNTED.match(flat, piece.end())
        ):
            break
        elif kind == "unit" and hidden[-1][1] == piece.start():
            hidden[-1] = hidden[-1][0], stretch[1]
        else:
            hidden.append(stretch)
        # Between a street and its city or postcode stands a district or a village, which points at the home.
        hidden += unlisted
        unlisted = []
        after_postcode = kind == "postcode"
    return hidden, places
