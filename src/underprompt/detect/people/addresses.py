"""What surrounds a street in an address: the flat and the postcode, which are hidden, and the city."""

import re
from collections.abc import Iterator

from underprompt.detect.common import lazy
from underprompt.detect.people import lexicon, street_words
from underprompt.detect.people.phrases import Stretch, behind, roles_of
from underprompt.detect.people.roles import ROLES

# A number is not the start or the end of an amount, a date or a code.
FREE = r"(?<![\w$~/:.-])(?<!\d,)"
END = r"(?![\w%]|[.,:/-]\d)"
NUMBER = rf"\d{{1,6}}(?:[A-Za-z]|[-/]\d{{1,4}}[A-Za-z]?| bis)?{END}"
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
POSTCODE = (
    rf"(?:(?i:{LETTERED_POSTCODE})|\d{{4}} ?[A-Z]{{2}}(?= [A-Z])"
    rf"|\d{{4,5}}-\d{{3,4}}|\d\d-\d{{3}}|\d{{4,6}}){END}"
)
FLAT = (
    r"(?i:(?:apt|apartment|flat|suite|ste|unit|floor|fl|room|building|bldg|block|box|piso|planta|puerta|pta"
    r"|portal|escalera|esc|bloque|apartamento|apto|depto|dpto|local|oficina|interior|int|casa|nave|parcela"
    r"|edif|edificio|lote|manzana|mz|studio|appartamento|piano|scala|etage|andar|sala|bl|sc|ap"
    r"|of(?=\.))"
    rf"\b\.?:? ?(?:#|n[o^]\.? ?)?)(?:\d{{1,2}}\.?\^(?: ?[A-Z]\b)?|[A-Z]?-?{NUMBER}|(?<= )[A-Z]\b)"
)
_SIDE = r"(?i:izq(?:uier)?da|izq|izda|dcha|derecha|der|centro|ext|int)\b"
# Spain's floor and door: "3.º B", "2n 1a", "bajo izda".
_FLOOR = (
    r"(?:\d{1,2}\.?(?:\^|(?:er|[onrt])\b)|(?i:bajo|atico|entresuelo|entlo|principal)\b)(?: (?i:piso|planta))?"
    rf"(?:[ -]?(?:{_SIDE}|[A-Hb-dfgh]\b|[ae](?= ?[,\d\n])|\d[a^]?{END}))?"
)
_UNIT = (
    rf"{FLAT}|#\d{{1,5}}[A-Z]?\b|(?i:\d{{1,2}}(?:st|nd|rd|th) floor)|{_FLOOR}|{_SIDE}"
    r"|\d{1,2}(?:[ -]?[A-H]|[a-f])\b"
)
_PLACE_WORD = r"(?!(?i:apt|suite|flat|unit|cp)\b)[A-Z][A-Za-z'-]++(?!\d)"
_PIECE = lazy(
    r"(?:\.?(?P<gap>,? ?\r?\n[^\w\n\0]{0,5}| ?, ?| - )|(?P<stop>\.)?\)?,? \(?)"
    rf"(?:(?P<unit>{_UNIT})|(?i:c\.? ?p\.?:? ?)?(?P<postcode>{POSTCODE})"
    rf"|(?P<place>(?:(?:Col|St|Sta)\. )?{_PLACE_WORD}"
    rf"(?>(?: (?:de |del |de la |am |upon |sur |nad )?(?![A-Z]{{2,3}} \d){_PLACE_WORD}){{0,3}})(?![\w:@])"
    r"|[a-z]{2,20}(?=(?:,? [a-z]{2,20}){0,2},? \d{5}\b)))"
)
NUMBERS_BEFORE = lazy(rf"(?=\d){FREE}(?:{NUMBER} )?{NUMBER},? \Z")
_FLAT_BEFORE = lazy(rf"(?<!\w){FLAT}(?=,?\s{{1,3}}\Z)")
_COUNTED = re.compile(r" (?:[a-z]|EUR|USD|~)")  # "1500 euros", "2024 invoices"
_MOST_PIECES = 9


def is_known_place(words: str) -> bool:
    if len(words) == 2 or (len(words) == 3 and words.isupper()):
        return True  # A state's or a country's code.
    return bool(lexicon.flags_of(lexicon.place_key(words)) & (lexicon.PLACE | lexicon.TOWN))


def _pieces(flat: str, end: int) -> Iterator[re.Match[str]]:
    for _ in range(_MOST_PIECES):
        if not (piece := _PIECE().match(flat, end)):
            return
        if (place := piece["place"]) and place.islower() and ROLES[place] in "fwrsp":
            return  # ", invoice 44120"
        yield piece
        end = piece.end()


def goes_on(flat: str, end: int) -> bool:
    """Whether a flat, or a known place and a postcode, follow."""
    seen: set[str | None] = set()
    for piece in _pieces(flat, end):
        if unit := piece["unit"]:
            return piece.start() == end and ("^" in unit or (unit[0].isalpha() and unit[-1].isdigit()))
        if piece["postcode"] or is_known_place(piece["place"]):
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
    return start


def whole_address(flat: str, start: int, end: int) -> tuple[list[Stretch], list[Stretch]]:
    """The parts to hide of the address that holds this street, and the places in it that stay visible."""
    hidden, places = [(_start_of(flat, start), end)], list[Stretch]()
    unlisted: list[Stretch] = []
    after_postcode = False
    for piece in _pieces(flat, end):
        kind = piece.lastgroup or ""
        stretch = piece.span(kind)
        if kind == "place":
            same_line = "\n" not in (piece["gap"] or "")
            roles = roles_of(piece[kind])
            if is_known_place(piece[kind]) or (after_postcode and same_line and not {*roles} & {*"Ggf"}):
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
