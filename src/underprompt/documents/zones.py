"""The machine-readable zone of an ID card or passport (ICAO 9303: TD1, TD2, TD3), as OCR reads it."""

import re
from datetime import date
from itertools import cycle
from typing import NamedTuple

from underprompt.detect.checksums import dni_letter
from underprompt.documents.layout import Sheet

_FILLERS = str.maketrans(dict.fromkeys("«‹≤", "<") | dict.fromkeys(" \t"))
_AS_DIGITS = str.maketrans("OQDILZSGB", "000112568")
_AS_LETTERS = str.maketrans("01258", "OIZSB")
_FOREIGN = re.compile(r"[^A-Z0-9<]")
# Birth date, check digit, sex, expiry date, check digit: the same in all three sizes.
_DATES = re.compile(r"(\d\d[01]\d[0-3]\d)(\d)[MFXHK<](\d\d[01]\d[0-3]\d)(\d)")
# OCR reads a run of fillers as a run of these.
_PADDING = re.compile(r"<{3,}.*|<[<KCSELX]{3,}$|<[<K]*$|[KC]{3,}.*")
_MISREAD_FILLERS = re.compile(r"(?<=<)[cekx<]+")
_NAME_BREAK = re.compile(r"[A-Z0-9]{2}<<[A-Z<]{2}")
_SHORTEST_LINE = 20
_NUMBER_LENGTH = 9


class Zone(NamedTuple):
    start: int
    end: int
    is_passport: bool
    # Those that their check digit confirms, or that have none.
    fields: dict[str, str]
    # Everything that it seems to hold, confirmed or not.
    names: list[str]
    numbers: list[str]
    birth_date: str | None


def _compact(line: str) -> str:
    line = line.translate(_FILLERS)
    return _MISREAD_FILLERS.sub(lambda run: "<" * len(run[0]), line).upper()


def is_zone_line(line: str) -> bool:
    compact = _compact(line)
    if len(_FOREIGN.findall(compact)) > 3 or ">" in compact:
        return False
    if _DATES.search(compact.translate(_AS_DIGITS)):
        return len(compact) >= _SHORTEST_LINE and ("<" in compact or line.strip().count(" ") < 2)
    is_in_capitals = sum(char.islower() and char not in "cekx" for char in line) <= len(compact) / 4
    is_long = len(compact) >= _SHORTEST_LINE and compact.count("<") > 1
    return is_in_capitals and (is_long or bool(_NAME_BREAK.search(compact)))


def find_zones(sheet: Sheet) -> list[Zone]:
    lines = [sheet.text[row[0].start : row[-1].end] for row in sheet.rows]
    sure = {number for number, line in enumerate(lines) if is_zone_line(line)}
    runs: list[list[int]] = []
    for number, line in enumerate(lines):
        # A line whose fillers were all misread is still one long word beside the others.
        if number in sure or (
            sure & {number - 1, number + 1} and max(map(len, line.split())) >= _SHORTEST_LINE
        ):
            if not runs or runs[-1][-1] != number - 1 or len(runs[-1]) == 3:
                runs.append([])
            runs[-1].append(number)
    return [
        _zone(sheet.rows[run[0]][0].start, sheet.rows[run[-1]][-1].end, [_compact(lines[at]) for at in run])
        for run in runs
    ]


def check_digit(value: str) -> str:
    weighted = zip(value.replace("<", "0"), cycle((7, 3, 1)))
    return str(sum(int(char, 36) * weight for char, weight in weighted) % 10)


def _iso(century: int, coded: str) -> str:
    return f"{century}{coded[:2]}-{coded[2:4]}-{coded[4:]}"


def _spanish_number(line: str) -> str:
    """The DNI or NIE that ends the line, if its letter confirms it."""
    number = line.partition("<")[0][-_NUMBER_LENGTH:]
    digits = number[:-1].translate(str.maketrans("XYZO", "0120"))
    return number if digits.isdigit() and dni_letter(digits.encode()).decode().upper() == number[-1] else ""


def _zone(start: int, end: int, lines: list[str]) -> Zone:
    lines = [_FOREIGN.sub("", line) for line in lines]
    fields: dict[str, str] = {}
    found = [
        (at, dates) for at, line in enumerate(lines) if (dates := _DATES.search(line.translate(_AS_DIGITS)))
    ]
    if not found:
        pieces = [piece for line in lines for piece in line.split("<") if len(piece) > 1]
        numbers = [piece for piece in pieces if any(map(str.isdigit, piece))]
        return Zone(start, end, lines[0][:2] == "P<", fields, pieces, numbers, None)
    at, dates = found[0]
    line, above, below = lines[at], "".join(lines[at - 1 : at]), "".join(lines[at + 1 : at + 2])
    if is_td1 := dates.start() < _NUMBER_LENGTH:
        number, optional, holder = above[5:15], above[15:], below
        nationality = line[dates.end() : dates.end() + 3]
    else:
        number, optional, holder = line[: dates.start() - 3][-10:], line[dates.end() : -2], above[5:]
        nationality = line[dates.start() - 3 : dates.start()]
    optional = optional.partition("<")[0]
    for spelling in (number, number[:3] + number[3:].translate(_AS_DIGITS), number.translate(_AS_DIGITS)):
        if len(spelling) > _NUMBER_LENGTH and check_digit(spelling[:-1]) == spelling[-1]:
            fields.setdefault("number", spelling[:-1].strip("<"))
    if is_td1 and "ESP" in above[:6]:
        # Spain puts the card's serial number where others put the person's.
        fields["number"] = _spanish_number(above)
    if check_digit(dates[1]) == dates[2]:
        century = 19 if int(dates[1][:2]) > date.today().year % 100 else 20
        fields["birth_date"] = _iso(century, dates[1])
    if check_digit(dates[3]) == dates[4]:
        fields["expiry_date"] = _iso(20, dates[3])
    if (nationality := nationality.translate(_AS_LETTERS).strip("<")).isalpha() and "expiry_date" in fields:
        fields["nationality"] = nationality
    holder = holder.translate(_AS_LETTERS)
    surname, _, given = _PADDING.sub("", holder).partition("<<")
    fields["surname" if given else "name"] = surname.replace("<", " ").strip()
    fields["given_names"] = given.replace("<", " ").strip()
    return Zone(
        start,
        end,
        not is_td1 and above[:1] == "P",
        {name: value for name, value in fields.items() if value},
        [name for name in holder.split("<") if len(name) > 1],
        [each for each in (number[:-1].strip("<"), optional, fields.get("number")) if each],
        dates[1] if "birth_date" in fields else None,
    )
