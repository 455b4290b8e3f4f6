"""Dates that a word such as "born" or "nacimiento" marks as birth dates. Other dates stay."""

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, lazy, places

_STEMS = ("birth", "born", "dob", "d.o.b", "nac", "cumplea", "bday")
_REACH = 80
_LONGEST_DATE = 90

_CUE = lazy(
    r"birth(?! ?(?:place|cert|name|weight|rate|control))[a-z]*|(?<![a-z])(?:born|d\.?o\.?b|bday|cumpleanos)(?![a-z])"
    r"|naci(?:miento|d[oa]s?|o|eron)?(?![a-z])|(?<![a-z])nac(?![a-z])"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary|rero)?|mar(?:ch|zo)?|apr(?:il)?|mayo?|jun(?:e|io)?|jul(?:y|io)?|aug(?:ust)?"
    r"|sep(?:t|tember|tiembre)?|setiembre|oct(?:ober|ubre)?|nov(?:ember|iembre)?|dec(?:ember)?|ene(?:ro)?|abr(?:il)?"
    r"|ago(?:sto)?|dic(?:iembre)?)(?![a-z])"
)
_DAY = (
    r"(?:\d\d?(?:st|nd|rd|th|\.?°|ro)?|(?:twenty|thirty)[ -][a-z]+|treinta y uno"
    r"|[a-z]{3,12}(?= (?:de|of) )(?<!mes)(?<!month))"
)
_YEAR = r"(?:\d{4}|'?\d\d(?![:\d])|1\.9\d\d|(?:mil novecientos|dos mil)(?: (?!en |con |de )[a-z]{3,12}(?: y [a-z]{3,6})?)?)"
_DATE = lazy(
    r"(?<![a-z\d])(?:\d{1,4} ?[./-] ?\d\d? ?[./-] ?\d{1,4}(?:t\d\d:[\d:.]{2,15}z?)?|\d\d? \d\d? \d{4}|\d{4} \d\d \d\d"
    rf"|{_DAY}(?: de | of |[ ./-]{{0,3}}){_MONTH}(?:(?:\.?,? del? (?:ano )?|[ ,./-]{{0,3}}){_YEAR})?"
    rf"|(?:\d{{4}}[ /-])?{_MONTH}[ ./-]{{1,2}}(?:the )?\d\d?(?:st|nd|rd|th)?(?:(?: de |[ ,/-]{{1,2}}){_YEAR})?"
    rf"|{_MONTH}(?: del? | of |[ ,./-]{{1,2}})\d{{4}}|\d\d?/\d{{4}}|(?P<bare>\d{{8}}|\d{{6}}|\d\d?/\d\d?|(?:19|20)\d\d))(?![\d])"
)
# Between the cue and a date, any of these means that the date is about something else.
_BREAK = lazy(
    r"\0|(?:^|[a-z]{4})[.!?]\s+[a-z]|\n[^\n]*[a-z]{3}|\d{3}"
    r"|\b(?:issued?|expir|due|died|until|since|signed|updated|changed|joined|dated|expedi|caduc|venc|fallec|hasta|desde|alta)"
)
_NOTHING_BUT_LINKS = lazy(r"(?:\W|_|date|\b(?:is|in|on|es|en|el|td|th|ano|[dmya]{6,8})\b)*")


def find_birth_dates(lower: str, hits: list[Hit]) -> None:
    for stem in filter(lower.__contains__, _STEMS):
        for at in places(lower, stem):
            if (cue := _CUE().match(lower, at)) and (
                date := _date_after(lower, cue.end()) or _date_before(lower, at)
            ):
                hits.append((*date, Kind.BIRTH_DATE))


def _date_after(lower: str, at: int) -> tuple[int, int] | None:
    date = _DATE().search(lower, at, at + _REACH + _LONGEST_DATE)
    if not date or date.start() - at > _REACH:
        return None
    between = lower[at : date.start()]
    # A bare number is a date only straight after its label.
    if _NOTHING_BUT_LINKS().fullmatch(between) and "\0" not in between:
        return date.span()
    return None if date["bare"] or _BREAK().search(between) else date.span()


def _date_before(lower: str, at: int) -> tuple[int, int] | None:
    """As in "12/03/1985 (DOB)"."""
    bracket = lower.rfind(" (", max(at - 12, 0), at)
    if bracket < 0 or "\0" in lower[bracket:at]:
        return None
    dates = list(_DATE().finditer(lower, max(bracket - 30, 0), bracket))
    return dates[-1].span() if dates and dates[-1].end() == bracket else None
