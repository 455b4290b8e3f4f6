"""IBANs, whole or in groups, in either case, and British and US accounts."""

import re
from functools import cache

from underprompt.detect import checksums
from underprompt.detect.common import IBAN, LOWER, Hit, lazy

STEMS = "sort code|routing"

_COUNTRIES_BY_LENGTH = {
    15: "no",
    16: "be",
    18: "dk fi fk fo gl nl sd",
    19: "mk si",
    20: "at ba ee kz lt lu mn xk",
    21: "ch hr li lv",
    22: "bg bh cr de gb ge ie me rs va",
    23: "ae gi il iq om so tl",
    24: "ad cz es md pk ro sa se sk tn vg",
    25: "ly pt st",
    26: "is tr",
    27: "bi dj fr gr it mc mr sm",
    28: "al az by cy do gt hn hu lb ni pl sv",
    29: "br eg ps qa ua",
    30: "jo kw mu ye",
    31: "mt sc",
    32: "lc",
    33: "ru",
}
LENGTHS = {code.encode(): length for length, codes in _COUNTRIES_BY_LENGTH.items() for code in codes.split()}
_AFTER_BRANCH = lazy(
    r"sort.code[^\d\0]{1,8}\d\d[ -]?\d\d[ -]?\d\d\b[^\d\0]{1,30}(\d{4} ?\d{4})\b"
    r"|routing[^\d\0]{1,20}\d{9}[^\w\0]{1,20}(?:and )?acc[^\d\0]{1,20}(\d{6,17})\b"
)

_SEPARATORS = b" .-\r\n\t"
# With no length to go by, a group is taken while it has a digit, or is the bank's four capitals.
_LOOSE = re.compile(
    rb"[A-Za-z]{2} ?\d\d(?:[ -]?[A-Z]{4})?(?:[ -]?(?=[A-Z]{0,3}\d)[A-Z\d]{1,30}+){1,9}(?![.,]\d\d\b)"
)


@cache
def _of_length(length: int) -> re.Pattern[bytes]:
    # The first branch is only a quicker way to read the usual groups of four.
    fours = b" ?+".join(b"[A-Za-z0-9]{%d}" % min(left, 4) for left in range(length, 0, -4))
    return re.compile(rb"%s|[A-Za-z]{2}(?:[ .\t\r\n-]{0,3}+[A-Za-z0-9]){%d}" % (fours, length - 2))


def iban_end(raw: bytes, start: int, *, check: bool) -> int:
    """Where the IBAN that opens at `start` ends, or 0 if there is none of its country's length."""
    length = LENGTHS.get(raw[start : start + 2].lower())
    match = length and _of_length(length).match(raw, start)
    if not match:
        return 0
    end = match.end()
    characters = match[0].translate(LOWER, _SEPARATORS)
    if not characters[2:4].isdigit():
        return 0
    if checksums.iban(characters):
        return end
    mostly_digits = sum(map(characters.count, b"0123456789")) * 2 > len(characters)
    return end if not check and mostly_digits and not raw[end : end + 1].isalnum() else 0


def loose_iban_end(raw: bytes, start: int) -> int:
    """The same for a labelled IBAN, which may be of any length."""
    match = _LOOSE.match(raw, start)
    return match.end() if match and match.end() - start >= 12 else 0


def read_account(_: str, lower: str, at: int, hits: list[Hit]) -> int:
    """The account after a sort code or a routing number. Those name only a branch, and stay."""
    if found := _AFTER_BRANCH().match(lower, at):
        hits.append((*found.span(found.lastindex or 1), IBAN))
    return at
