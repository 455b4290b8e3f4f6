"""Known birth dates as people write them and answers show them: "11 Aug 1956", "11 de agosto de 1956", "11/8/1956"."""

import re
from collections.abc import Sequence

from underprompt.core.kinds import Kind
from underprompt.masking.hits import Found
from underprompt.masking.nets.passage import Net, Passage

_NAMES = "jan|ene feb mar apr|abr may jun jul aug|ago sep|set oct nov dec|dic"
_MONTHS = {name: number for number, names in enumerate(_NAMES.split(), 1) for name in names.split("|")}
# Apart, since a pattern that opens with a literal is searched for several times faster.
_YEARS = re.compile(r"19\d\d\b"), re.compile(r"20\d\d\b")
_DIGIT = re.compile(r"\d")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,7}}\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|º)?"
_BEFORE_A_YEAR = re.compile(
    rf"\b(?:{_DAY}(?:\sde\s|\sof\s|[\s/-]?)({_MONTH})|({_MONTH})\s{_DAY}|(\d\d?)[./-](\d\d?))"
    r"(?:,?\s(?:del?\s)?|[./-])$",
    re.IGNORECASE,
)
_LONGEST = 28


def known_dates(passage: Passage, nets: Sequence[Net]) -> list[Found]:
    """The nets hold a date in digits, so they are asked for that."""
    years = [year for pattern in _YEARS for year in pattern.finditer(passage.text)]
    dates = list(filter(None, map(_date_ending, years)))
    return [
        (start, end, hit.kind, hit.treatment)
        for net in (nets if dates else ())
        for (start, end, _), hits in zip(dates, net.find_many([date[2] for date in dates]), strict=True)
        for hit in hits
        if hit.kind is Kind.BIRTH_DATE
    ]


def _date_ending(year: re.Match[str]) -> tuple[int, int, str] | None:
    before = year.string, max(year.start() - _LONGEST, 0), year.start()
    if not (_DIGIT.search(*before) and (found := _BEFORE_A_YEAR.search(*before))):
        return None
    name, day = found[2] or found[3], int(found[1] or found[4] or found[5])
    month = _MONTHS.get(name[:3].lower(), 0) if name else int(found[6])
    # Only with the year first is there one order, and only digits leave the order open.
    written = f"{year[0]}-{month:02}-{day:02}" if name else f"{day:02}/{month:02}/{year[0]}"
    return found.start(), year.end(), written
