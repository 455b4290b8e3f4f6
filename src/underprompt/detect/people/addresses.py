"""Street addresses: a street and its number, then the flat and the postcode. Known cities stay visible."""

import re
from collections.abc import Iterator

from underprompt.detect.people import lexicon, streets
from underprompt.detect.people.phrases import PARTICLE, Stretch, word_before
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import word_set

_END = r"(?![\w%]|[.,:/-]\d)"
_NUMBER = rf"\d{{1,6}}(?:[A-Za-z]|[-/]\d{{1,4}}[A-Za-z]?| bis)?{_END}"
_FREE = r"(?<![\w$~/:.-])(?<!\d,)"
_CAPITAL = r"(?:[A-Z][A-Za-z'-]{0,30}+(?:(?<!\w{5})\.)?|\d{1,3}(?i:st|nd|rd|th))"
_CAPITALS = rf"(?:(?:{PARTICLE}|d'|l') ?){{0,2}}{_CAPITAL}(?: (?:(?:{PARTICLE}|des|[eiy]) ){{0,2}}(?:[dl]')?{_CAPITAL}){{0,5}}"
_ANY_WORDS = r"[A-Za-z][A-Za-z'-]{0,30}+\.?(?: [A-Za-z][A-Za-z'-]{0,30}+\.?){0,5}?"
_HOUSE = rf",? (?:(?i:n[o^]?\.?\^?|num\.?|numero|nr\.?|km\.?|#) ?)?(?:{_NUMBER}|(?i:s/n))"

_NUMBER_AND_NAME = re.compile(
    rf"{_FREE}{_NUMBER},? ((?:(?:[A-Za-z][A-Za-z'-]*+\.?|\d+(?i:st|nd|rd|th)) ){{1,4}})\Z"
)
_NAME_BEFORE = re.compile(rf"(?<![\w'-])(?:{_CAPITAL} ){{1,3}}\Z")
_NUMBERS_BEFORE = re.compile(rf"{_FREE}(?:{_NUMBER} )?{_NUMBER},? \Z")
_HOUSE_AFTER = re.compile(rf"\.?{_HOUSE}")
_NAME_AFTER = re.compile(
    rf"(?:\.?\^?\.? |[./] ?)(?:(?:\d{{1,2}} (?=de ))?({_CAPITALS})((?<![ .]N){_HOUSE})?"
    rf"|\d{{1,3}}[A-Za-z]? ?(?:#|N[o^]\.?) ?\d{{1,3}}[A-Za-z]? ?- ?\d{{1,3}})"
)
_LOWER_NAME_AFTER = re.compile(rf"(?:\.? |[./] ?)({_ANY_WORDS})({_HOUSE})?(?(2)|(?=[,\n\0]|\Z))")
_COMPASS = re.compile(r"\.? (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?![.'-]?\w| [A-Z][a-z])")
_STREET_LINE = rf"(?:{_NUMBER},? ){{1,2}}{_ANY_WORDS[:-1]}(?: {_NUMBER})?|{_ANY_WORDS}{_HOUSE}"
_STREET_BEFORE = re.compile(
    rf"{_FREE}(?:(?:{_NUMBER},? ){{1,2}}{_CAPITALS}(?: {_NUMBER})?|{_CAPITALS} {_NUMBER}|{_NUMBER} [a-z]+ {_NUMBER})"
    r"(?=\.?,?(?:\r?\n[^\w\n\0]{0,5}| )\Z)"
)
_LABELLED = re.compile(
    r"""(?i:[ _]?(?:line ?)?[12]| (?:postal|fiscal|de \w{1,12}))?(?i:[\\"'*]{0,3} ?[:=?][\s\\"'*]{0,12}| (?:is|es|at|en|of) )"""
    rf"((?:{_NUMBER},? ){{1,2}}{_CAPITALS}(?: {_NUMBER})?|{_CAPITALS}{_HOUSE}"
    rf"|(?:{_STREET_LINE})(?=[,\n\r\0\"]|\Z))"
)

_FLAT = (
    r"(?i:(?:apt|apartment|flat|suite|ste|unit|floor|fl|room|building|bldg|block|box|piso|planta|puerta|pta|portal"
    r"|escalera|esc|bloque|apartamento|apto|depto|dpto|local|oficina|of|interior|int|casa|nave|parcela)\b\.?:? ?"
    rf"(?:#|n[o^]\.? ?)?)(?:\d{{1,2}}\.?\^(?: ?[A-Z]\b)?|[A-Z]?-?{_NUMBER}|(?<= )[A-Z]\b)"
)
_SIDE = r"(?i:izq(?:uier)?da|izq|izda|dcha|derecha|der|centro|ext|int)\b"
_UNIT = (
    rf"{_FLAT}|#\d{{1,5}}[A-Z]?\b|(?i:\d{{1,2}}(?:st|nd|rd|th) floor)"
    rf"|(?:\d{{1,2}}\.?(?:\^|(?:er|[onrt])\b)|(?i:bajo|atico|entresuelo|entlo|principal)\b)(?: (?i:piso|planta))?"
    rf"(?:[ -]?(?:{_SIDE}|[A-H]\b|[b-h]\b|\d\^?(?![\w.,]\d|\w)))?|{_SIDE}|\d{{1,2}}[ -]?[A-H]\b"
)
_LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
_POSTCODE = rf"(?:(?i:{_LETTERED_POSTCODE})|\d{{4}} ?[A-Z]{{2}}(?= [A-Z])|\d{{4,5}}-\d{{3,4}}|\d\d-\d{{3}}|\d{{4,6}}){_END}"
_PIECE = re.compile(
    r"\.?(?P<gap>(?:,? ?\r?\n[^\w\n\0]{0,5}|, ?| - | \(?|\)?,? ))"
    rf"(?:(?P<unit>{_UNIT})|(?i:c\.? ?p\.?:? ?)?(?P<postcode>{_POSTCODE})"
    r"|(?P<place>[A-Z][A-Za-z'-]++(?: (?:de |del |de la |am |upon )?(?!Apt|Suite|Flat)[A-Z][A-Za-z'-]++(?!\d)){0,3}+(?![\w:@])))"
)
_FLAT_HERE = re.compile(_FLAT)
_FLAT_BEFORE = re.compile(rf"(?<!\w){_FLAT}(?=,?\s{{1,3}}\Z)")
_BOX = re.compile(
    r"(?i)\b(?:(?:p\.? ?o\.? ?|post office |(?:psc|unit) \d{1,5},? )box|apartado(?: de correos| postal)|apdo\.?(?: de correos)?"
    r"|postfach|postbus) (?:n[o^]\.? ?)?\d{1,6}\b|(?:\bus(?:s|ns|nv|cgc) [\w' -]{1,30}\s)?\b[adf]po a[aep] \d{5}\b"
)
_LABELLED_POSTCODE = re.compile(
    rf"""(?i:[ _]?code)?(?:[\\"'*.]{{0,3}} ?[:=][ \\"'*]{{0,4}}|\.? (?:is |es )?)({_POSTCODE})"""
)
_SHAPED_POSTCODE = re.compile(
    rf"(?<![\w-])(?:({_LETTERED_POSTCODE})|(?<=[a-z], [A-Z]{{2}} )(\d{{5}}(?:-\d{{4}})?)){_END}"
)
_SHAPES = bytes(
    ord("9" if char.isdigit() else "A" if char.isupper() else char) if char.isascii() else 0
    for char in map(chr, range(256))
)
_POSTCODE_SHAPES = (b" 9AA", b"A 9A9", b"A 99999")

_BEFORE_ADDRESS = word_set("at to is on en")
_NOT_POSTAL = word_set("ip mac email mail web wallet memory network server url bitcoin")
_MEASURES = word_set("minute min hour day week month year mile km lane way star of a")

ADDRESS_CUES = (
    streets.ENGLISH
    | streets.ENGLISH_PLAIN
    | streets.ENGLISH_DOUBTFUL
    | streets.LEADING
    | streets.LEADING_DOUBTFUL
    | streets.TRAILING
    | streets.FLATS
    | streets.BOXES
    | streets.POSTCODE_LABELS
    | streets.LABELS
    | {"c"}
)


def _behind(pattern: re.Pattern[str], flat: str, end: int, reach: int = 70) -> re.Match[str] | None:
    return pattern.search(flat, max(end - reach, 0), end)


def _roles(words: str) -> str:
    return "".join([ROLES[word] for word in words.replace(".", " ").split()])


def _is_known_place(words: str) -> bool:
    if len(words) <= 3 and words.isupper():
        return True  # A state's or a country's code.
    return bool(lexicon.flags_of(lexicon.place_key(words)) & (lexicon.PLACE | lexicon.TOWN))


def _pieces(flat: str, end: int) -> Iterator[re.Match[str]]:
    for _ in range(9):
        if not (piece := _PIECE.match(flat, end)):
            return
        yield piece
        end = piece.end()


def _goes_on(flat: str, end: int) -> bool:
    """Whether a flat, or a place and a postcode, follow."""
    kinds: set[str | None] = set()
    for piece in _pieces(flat, end):
        if piece["unit"] and not kinds:
            return not piece["unit"][0].isdigit() or "^" in piece["unit"]
        if piece["postcode"] or (piece["place"] and _is_known_place(piece["place"])):
            kinds.add(piece.lastgroup)
    return len(kinds) == 2


def _english(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type, at `start`, follows its name."""
    if not (found := _behind(_NUMBER_AND_NAME, flat, start)):
        if cue in streets.ENGLISH and len(cue) > 3 and flat[start].isupper():
            name = _behind(_NAME_BEFORE, flat, start)
            if name and (roles := _roles(name[0]))[-1] in "GSUP":
                skipped = name[0].split(" ")[: len(roles) - len(roles.lstrip("fwr"))]
                return name.start() + sum(len(word) + 1 for word in skipped), end
        return None
    name, roles = found[1], _roles(found[1])
    if "f" in roles.replace("f", "", name.startswith("The ")) or name.split()[-1].lower() in _MEASURES:
        return None
    capitalised = not any(
        word.islower() and word[0].isalpha() and ROLES[word] != "p" for word in name.split()
    )
    if cue not in streets.ENGLISH and not (
        capitalised and flat[start].isupper() and cue in streets.ENGLISH_PLAIN
    ):
        introduced = word_before(flat, found.start()) in _BEFORE_ADDRESS
        proper = bool(roles.strip("wrshgcpAIO"))
        signs = (
            capitalised + proper + (introduced and (flat[start].isupper() or cue in streets.ENGLISH_PLAIN))
        )
        if signs < 2 and not _goes_on(flat, end):
            return None
    compass = _COMPASS.match(flat, end)
    return found.start(), compass.end() if compass else end


def _leading(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type comes first."""
    sure = cue in streets.LEADING or flat.startswith("/", end)
    numbered = flat[max(start - 3, 0) : start].rstrip(", ")[-1:].isdigit()
    if cue == "c" and (not flat.startswith(("/", ". "), end) or flat[end + 1 : end + 3].lower() == "o "):
        return None
    if found := _NAME_AFTER.match(flat, end):
        name = found[1] or ""
        stop = found.end() - (not found[2] and name.endswith("."))
        if not name:
            return start, stop
        if found[2] or numbered:
            proper = flat[start].isupper() and cue != "c" and bool(_roles(name).strip("wrpfcAI"))
            if sure or proper or _goes_on(flat, stop):
                return start, stop
        elif sure and len(cue) > 2 and _roles(name)[0] != "f":
            return start, stop
    if sure and (found := _LOWER_NAME_AFTER.match(flat, end)) and (found[2] or numbered):
        roles = _roles(found[1])
        if (
            "f" not in roles
            and "c" not in roles[:1]
            and (cue not in ("plaza", "paseo", "placa") or roles.strip("wrpI"))
        ):
            return start, found.end()
    return None


def _trailing(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """A street whose type stands between its name and its number."""
    if (house := _HOUSE_AFTER.match(flat, end)) and (name := _behind(_NAME_BEFORE, flat, start, 40)):
        last = name[0].split()[-1]
        if ROLES[last.rstrip(".")] in "GSUP" or cue not in ("gate", "ring", "tie", "tee", "str", "ut", "ter"):
            everyday = _roles(name[0])[0] in "fw"
            return (start - len(last) - 1 if everyday else name.start()), house.end()
    return None


def street_at_cue(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """The street, flat, box or postcode that one of `ADDRESS_CUES` belongs to."""
    if cue in streets.LABELS:
        found = _LABELLED.match(flat, end)
        if (
            found
            and word_before(flat, start) not in _NOT_POSTAL
            and not _roles(found[1]).startswith(("f", "c"))
        ):
            return found.span(1)
        return None
    if cue in streets.POSTCODE_LABELS and (found := _LABELLED_POSTCODE.match(flat, end)):
        return found.span(1)
    if cue in streets.BOXES:
        boxes = _BOX.finditer(flat, max(start - 40, 0), end + 30)
        return next((box.span() for box in boxes if box.start() <= start < box.end()), None)
    if cue in streets.FLATS and (found := _FLAT_HERE.match(flat, start)):
        if street := _behind(_STREET_BEFORE, flat, start):
            return street.start(), found.end()
        plain = cue in ("flat", "suite", "piso") and (flat[start].islower() or not found[0][-1].isdigit())
        return None if plain else found.span()
    street = None
    if start > 3 and flat[start - 1] == " ":
        if cue in streets.TRAILING:
            street = _trailing(flat, start, end, cue)
        elif cue in streets.ENGLISH or cue in streets.ENGLISH_PLAIN or cue in streets.ENGLISH_DOUBTFUL:
            street = _english(flat, start, end, cue)
    if not street and (cue in streets.LEADING or cue in streets.LEADING_DOUBTFUL or cue == "c"):
        return _leading(flat, start, end, cue)
    return street


def street_at_run(flat: str, start: int, end: int) -> Stretch | None:
    """A street with no separate type: capitalised words beside a number."""
    house = _HOUSE_AFTER.match(flat, end)
    if house:
        last = flat[start:end].rpartition(" ")[2]
        if last.lower().endswith(streets.JOINED) and ROLES[last] in "USA" and len(last) > 5:
            return end - len(last), house.end()
        end = house.end()
    numbered = _behind(_NUMBERS_BEFORE, flat, start, 20)
    if not house and not numbered:
        return None
    if _goes_on(flat, end) and not (numbered and not house and _is_known_place(flat[start:end])):
        return start, end
    if numbered and word_before(flat, numbered.start()) == "at" and ":" not in numbered[0]:
        return (start, end) if _roles(flat[start:end])[0] in "GSU" else None
    if (
        numbered
        and len(numbered[0]) == 6
        and flat[numbered.start() - 2 : numbered.start()].strip(", \n") == ""
    ):
        town = flat[start:end]
        return (numbered.start(), start - 1) if len(town) > 3 and _is_known_place(town) else None
    return None


def shaped_postcodes(flat: str, encoded: bytes) -> Iterator[Stretch]:
    """British and Canadian postcodes, and ZIP codes after a city and state, which need no street."""
    shapes = encoded.translate(_SHAPES)
    for shape in _POSTCODE_SHAPES:
        at = shapes.find(shape)
        while at >= 0:
            if found := _SHAPED_POSTCODE.search(flat, max(at - 4, 0), at + 14):
                yield found.span(found.lastindex or 0)
            at = shapes.find(shape, at + 4)


def complete(flat: str, start: int, end: int) -> tuple[list[Stretch], list[Stretch]]:
    """The parts to hide of the address that holds this street, and the places in it that stay visible."""
    if numbers := _behind(_NUMBERS_BEFORE, flat, start, 16):
        start = numbers.start()
    if flat[max(start - 4, 0) : start].strip(", \r\n")[-1:].isalnum() and (
        unit := _behind(_FLAT_BEFORE, flat, start, 24)
    ):
        start = unit.start()
    hidden, places = [(start, end)], list[Stretch]()
    unknown: list[Stretch] = []
    after_postcode = False
    for piece in _pieces(flat, end):
        kind = piece.lastgroup or ""
        stretch = piece.span(kind)
        if kind == "place":
            words = piece[kind]
            roles = _roles(words)
            if _is_known_place(words) or (
                after_postcode and roles[0] not in "Ggf" and "\n" not in piece["gap"]
            ):
                places.append(stretch)
            elif piece[0].startswith(". ") or "f" in roles or after_postcode:
                break
            else:
                unknown.append(stretch)
                continue
        elif (
            kind == "postcode" and piece[0].startswith(". ") and not word_before(flat, piece.end() + 1) == ""
        ):
            break
        elif hidden[-1][1] == piece.start() and kind == "unit":
            hidden[-1] = hidden[-1][0], stretch[1]
        else:
            hidden.append(stretch)
        # A place that no list holds is small enough to point at a home.
        hidden += unknown
        unknown = []
        after_postcode = kind == "postcode"
    return hidden, places
