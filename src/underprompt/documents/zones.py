"""The machine-readable zone of an ID card or passport (ICAO 9303: TD1, TD2, TD3), as OCR reads it."""

import re
from itertools import cycle
from typing import NamedTuple

from underprompt.documents.layout import Sheet

_FILLERS = str.maketrans(dict.fromkeys("«‹(≤£€", "<") | dict.fromkeys(" \t"))
_AS_DIGITS = str.maketrans("OQDILZSGB", "000112568")
_AS_LETTERS = str.maketrans("01258", "OIZSB")
_FOREIGN = re.compile(r"[^A-Z0-9<]")
# Birth date, check digit, sex, expiry date, check digit: the same in all three sizes.
_DATES = re.compile(r"(\d\d[01]\d[0-3]\d)(\d)[MFXHK<](\d\d[01]\d[0-3]\d)(\d)")
# OCR reads a run of fillers as a run of these.
_PADDING = re.compile(r"<{3,}.*|<[<KCSELX]{3,}$|<[<K]*$|[KC]{3,}.*")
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
    return line.translate(_FILLERS).upper()


def is_zone_line(line: str) -> bool:
    compact = _compact(line)
    if len(compact) < _SHORTEST_LINE or len(_FOREIGN.findall(compact)) > 3:
        return False
    has_fillers = (
        compact.count("<") > 1 and ">" not in compact and sum(map(str.islower, line)) < len(compact) / 2
    )
    return has_fillers or bool(_DATES.search(compact.translate(_AS_DIGITS)))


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
    return str(
        sum(int(char, 36) * weight for char, weight in zip(value.replace("<", "0"), cycle((7, 3, 1)))) % 10
    )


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
    if is_td1 and above[2:5] == "ESP" and len(optional) >= _NUMBER_LENGTH:
        # Spain puts the card's serial number where others put the person's.
        fields["number"] = optional[0] + optional[1:8].translate(_AS_DIGITS) + optional[8]
    if check_digit(dates[1]) == dates[2]:
        fields["birth_date"] = dates[1]
    if check_digit(dates[3]) == dates[4]:
        fields["expiry_date"] = f"20{dates[3][:2]}-{dates[3][2:4]}-{dates[3][4:]}"
    fields["nationality"] = nationality.translate(_AS_LETTERS).strip("<")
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
