"""Dates that a word such as "born" or "nacimiento" marks as birth dates. Other dates stay."""

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, lazy

STEMS = (
    "birth|born|dob |d o b|bday|naci|nac |cumpleanos|fn  |f n  |fnac|nasci"
    "|nato il |nata il |naissance|nee le |ne le |geburts|gebo|geb |urodzenia"
)

_REACH = 80
_LONGEST_DATE = 90
_LONGEST_DAY_AND_MONTH = 36

_CUE = lazy(
    r"birth(?! ?(?:place|cert|name|weight|rate|control|day (?:party|gift|cake|dinner)))[a-z]{0,6}"
    r"|nacimiento|(?<![a-z])(?:born|d.?o.?b|bday|cumpleanos|f?nac(?:id[oa]s?|io|im?|imto)?|f\.? ?n(?=\.?:? \d)"
    r"|nasci(?:mento|ta|d[oa])|nat[oa] il|naissance|nee? le|geburts(?:datum|tag)|geboortedatum|geb(?:oren)?"
    r"|urodzenia)(?![a-z])"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary|rero)?|mar(?:ch|zo)?|apr(?:il)?|mayo?|jun(?:e|io)?|jul(?:y|io)?|aug(?:ust)?"
    r"|sep(?:t|tember|tiembre)?|setiembre|oct(?:ober|ubre)?|nov(?:ember|iembre)?|dec(?:ember)?|ene(?:ro)?"
    r"|abr(?:il)?|ago(?:sto)?|dic(?:iembre)?)(?![a-z])"
)
_DAY = (
    r"(?:\d\d?(?:st|nd|rd|th|\.?°|ro)?|(?:twenty[ -]|thirty[ -])?(?:first|second|third|[a-z]{3,8}th)"
    r"|primero|(?:treinta y )?uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce"
    r"|quince|dieci[a-z]{4,5}|veint[a-z]{1,7}|treinta)"
)
_YEAR = (
    r"(?:\d{4}|1\.9\d\d|'?\d\d(?![:\d])"
    r"|(?:mil novecientos|dos mil)(?: (?!con |del )[a-z]{3,12}(?: y [a-z]{3,6})?)?)"
)
_DATE = lazy(
    r"(?<![a-z\d])(?=\d|[a-z]{3})(?:\d{1,4} ?[./-] ?\d\d? ?[./-] ?\d{1,4}(?:t\d\d:[\d:.]{2,15}z?)?"
    r"|\d\d? \d\d? \d{4}|\d\d?[./-][ivx]{1,4}[./-]\d{2,4}|\d{4} \d\d \d\d"
    rf"|{_DAY}(?: de | of |[ ./-]{{0,3}}){_MONTH}(?:(?:\.?,? del? (?:ano )?|[ ,./-]{{0,3}}){_YEAR})?"
    rf"|(?:\d{{4}}[ /-])?{_MONTH}[ ./-]{{1,2}}(?:the )?\d\d?(?:st|nd|rd|th)?"
    rf"(?:(?: de |[ ,/-]{{1,2}}){_YEAR})?"
    rf"|{_MONTH}(?: del? | of |[ ,./-]{{1,2}})\d{{4}}|\d\d?/\d{{4}}"
    r"|(?P<bare>\d{8}|\d{6}|\d\d?/\d\d?|\d\d \d\d \d\d|(?:19|20)\d\d))(?!\d)"
)
_SIGN_OF_DATE = lazy(r"\d|mil\b")
_ONLY_LINKS = lazy(r"(?>[^a-z\d]|date|\b(?:is|in|on|es|en|el|td|th|ano|[dmya]{2,8})\b)*+")
# Between the cue and a date, any of these means that the date is about something else. A question's answer may follow.
_BREAK = lazy(
    r"(?:^|[a-z]{4})(?!\?\r?\n)[.!?]\s+[a-z]|(?<!\?)(?<!\?\r)\n[^\n]*[a-z]{3}|\d{3}"
    r"|\b(?:issue|expir|due|died|until|since|signed|joined|dated|expedi|caduc|venc|fallec|hasta|desde|alta)"
)


def read_birth_date(_: str, lower: str, at: int, hits: list[Hit]) -> int:
    cue = _CUE().match(lower, at)
    date = cue and (_date_after(lower, cue.end()) or _date_before(lower, at))
    if date:
        hits.append((*date, Kind.BIRTH_DATE))
    return at


def _date_after(lower: str, at: int) -> tuple[int, int] | None:
    ahead = lower[at : at + _REACH + _LONGEST_DATE].partition("\0")[0]
    # The search is slow, so it starts just ahead of the first thing that every date holds.
    sign = _SIGN_OF_DATE().search(ahead)
    date = sign and _DATE().search(ahead, max(sign.start() - _LONGEST_DAY_AND_MONTH, 0))
    if not date or date.start() > _REACH:
        return None
    between = ahead[: date.start()]
    # A bare number is a date only straight after its label.
    if _ONLY_LINKS().fullmatch(between) or not (date["bare"] or _BREAK().search(between)):
        return at + date.start(), at + date.end()
    return None


def _date_before(lower: str, at: int) -> tuple[int, int] | None:
    """As in "12/03/1985 (DOB)"."""
    behind = lower[max(at - 48, 0) : at].rpartition("\0")[2]
    head, bracket, label = behind.rpartition(" (")
    if not bracket or label not in ("", "date of ", "fecha de "):
        return None
    base = at - len(behind)
    ends_there = (date for date in _DATE().finditer(head) if date.end() == len(head))
    return next(((base + date.start(), base + date.end()) for date in ends_there), None)
