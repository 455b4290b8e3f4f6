"""What sampled values say of a column, whatever its name."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold, squeeze
from underprompt.detect import Scanner
from underprompt.detect.people.lexicon import (
    EVERYDAY,
    GIVEN,
    SURNAME,
    USUAL_GIVEN,
    VERY_COMMON,
    WORD,
    flags_of,
)

_VALUES_SCANNED = 40
_SCANS_KEPT = 100_000
_ADULT_YEARS = 18
_GENERATION_YEARS = 25
_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME_PART = r"[^\W\d_](?:[^\W\d_]|['’.-])*"
_FEW_WORDS = re.compile(rf"{_NAME_PART}(?:,? {_NAME_PART}){{1,4}}")
_PARTICLES = frozenset({"de", "del", "la", "las", "los", "y", "da", "dos", "van", "von", "der", "bin", "al"})
_PASSWORD_HASH = re.compile(r"\$(2[abxy]|argon2\w*|scrypt|[156y])\$|(pbkdf2|argon2|bcrypt|scrypt)\w*[$:]")
_DEGREES = re.compile(r"-?(?:1[0-7]\d|\d{1,2})\.\d{4,}")
_COORDINATES = re.compile(
    r"(?:SRID=\d+;)?(?:POINT ?)?[\[(]?-?\d{1,3}\.\d{3,}(?: ?[,;/|] ?| )-?\d{1,3}\.\d{3,}[\])]?$"
)
_CODE = re.compile(r"[A-Z0-9#][A-Z0-9_/.-]{0,23}|[a-z_]{1,24}")
_DATE = re.compile(r"\d{1,2}[/.-]\d{1,2}[/.-]\d{4}|\d{4}[/.-]\d{1,2}[/.-]\d{1,2}(?:[T ][\d:.+Z-]+)?")
_SERIAL = re.compile(r"[A-Z]{0,5}[\d/_-]{1,14}")
_YEAR = re.compile(r"\d{4}")
_SIGNED_LINK = re.compile(r"(?i)https?://\S*[?&-](?:signature|sig|token|access_token|api_?key)=[^&\s]{12}")
_HANDLE = re.compile(r"@?[A-Za-z][A-Za-z._-]{3,30}\d{0,4}")
# A shorter name turns up inside other words.
_NAME_IN_HANDLE = 5
_NEVER_LEARNED = (Kind.BIRTH_DATE, Kind.COMPANY_TAX_ID)
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9+/=_]{16,}")
# A shorter value, such as a postcode, equals an unrelated one by chance.
_TELLING_LENGTH = 7


def _share(found: Iterable[object], values: list[str]) -> float:
    return sum(map(bool, found)) / len(values) if values else 0


def mostly(shape: re.Pattern[str], values: list[str]) -> bool:
    return _share(map(shape.fullmatch, values), values) >= 0.6


def _is_given_name(word: str) -> bool:
    """The scanner passes over a first name that stands alone, but a column of them is plain."""
    return flags_of(word) & (USUAL_GIVEN | EVERYDAY) == USUAL_GIVEN


def _is_name_shaped(value: str) -> bool:
    parts = [part for part in value.split() if part not in _PARTICLES]
    return bool(_FEW_WORDS.fullmatch(value.strip())) and all(part[0].isupper() for part in parts)


def is_ordinary(value: str) -> bool:
    """Dictionary words, one of which is nobody's name: `Winter Coats`, but not `Hope Price`."""
    flags = [flags_of(word) for word in _WORD.findall(fold(value)) if word not in _PARTICLES]
    is_plain = all(flag & WORD and flag & (USUAL_GIVEN | VERY_COMMON) != USUAL_GIVEN for flag in flags)
    return is_plain and any(not flag & (GIVEN | SURNAME) for flag in flags)


def are_capitalised(values: list[str]) -> bool:
    """Mostly a few capitalised words, as `Ana Ruiz` and `Blue Widget` both are."""
    return _share(map(_is_name_shaped, values), values) >= 0.6


def shaped_like_names(values: list[str]) -> bool:
    """Capitalised words that the dictionary doesn't explain."""
    shaped = list(filter(_is_name_shaped, values))
    return are_capitalised(values) and _share(map(is_ordinary, shaped), shaped) < 0.7


def are_signed_links(values: list[str]) -> bool:
    return any(map(_SIGNED_LINK.match, values))


def are_dates(values: list[str]) -> bool:
    """In a column of strings."""
    return mostly(_DATE, values)


def are_coordinates(values: list[str]) -> bool:
    return _share(map(_COORDINATES.match, values), values) >= 0.5


def are_degrees(values: list[str]) -> bool:
    return mostly(_DEGREES, values)


def years_spanned(dates: list[str]) -> int:
    years = [int(year[0]) for year in map(_YEAR.search, dates) if year]
    return max(years, default=0) - min(years, default=0)


def span_generations(dates: list[str]) -> bool:
    """As the births of a crowd do, and a business's own dates seldom."""
    return are_lifetimes_ago(dates) and years_spanned(dates) >= _GENERATION_YEARS


def are_codes(values: list[str]) -> bool:
    """`INV-2024-17`, `EUR`, `past_due`: a program wrote every one."""
    return bool(values) and all(map(_CODE.fullmatch, values))


def are_serials(values: list[str]) -> bool:
    """A few capitals and a number: `INV-2024-17`."""
    return all(map(_SERIAL.fullmatch, values))


def are_lifetimes_ago(dates: list[str]) -> bool:
    latest = date.today().year - _ADULT_YEARS
    return _share((year and int(year[0]) <= latest for year in map(_YEAR.search, dates)), dates) >= 0.6


def are_opaque(values: list[str]) -> bool:
    """Long runs of letters and digits, as hashes and keys are."""
    return mostly(_OPAQUE, values)


def are_identifiers(values: list[str], digits: int = 6) -> bool:
    """Each different, and with the digits of a document's number."""
    is_long = (sum(map(str.isdigit, value)) >= digits and len(value) < 30 for value in values)
    return len(set(values)) >= 0.9 * len(values) and _share(is_long, values) >= 0.6


def are_prose(values: list[str]) -> bool:
    return (
        _share((len(value) > 80 or "\n" in value or value.count(" ") > 6 for value in values), values) > 0.1
    )


class Evidence:
    """Knows the values of the plainly personal columns, and so finds their copies."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        # A table that turns out to be of people is judged twice.
        self._find = lru_cache(_SCANS_KEPT)(self._scanner.find)
        self._known: dict[str, Kind] = {}
        self._name_words: set[str] = set()

    def learn(self, kind: Kind, values: Iterable[str]) -> None:
        for value in values:
            if kind is Kind.NAME:
                self._name_words.update(_WORD.findall(fold(value)))
            if len(plain := squeeze(value)) >= _TELLING_LENGTH and kind not in _NEVER_LEARNED:
                self._known.setdefault(plain, kind)

    def _kind_of_value(self, value: str, learned: bool) -> Kind | None:
        if learned and (known := self._known.get(squeeze(value))):
            return known
        if _PASSWORD_HASH.match(value):
            return Kind.SECRET
        spans = self._find(value)
        if spans and sum(span.end - span.start for span in spans) >= 0.6 * len(value.strip()):
            return max(spans, key=lambda span: span.end - span.start).kind
        parts = [word for word in _WORD.findall(fold(value)) if word not in _PARTICLES]
        is_known = all(word in self._name_words or _is_given_name(word) for word in parts)
        if parts and is_known and not any(map(str.isdigit, value)):
            return Kind.NAME
        return Kind.NAME if self._is_handle(value) else None

    def _is_handle(self, value: str) -> bool:
        """`mdelacroix51`, where someone is called Delacroix."""
        if not _HANDLE.fullmatch(value):
            return False
        runs = [run for run in _WORD.findall(value.lower()) if not flags_of(run)]
        parts = (
            run[start:end]
            for run in runs
            for start in range(len(run))
            for end in range(start + _NAME_IN_HANDLE, len(run) + 1)
        )
        return any(part in self._name_words and not flags_of(part) & EVERYDAY for part in parts)

    def kind_of_values(self, values: list[str], at_least: float, *, learned: bool = True) -> Kind | None:
        """The commonest kind, if this share of the distinct values are each one personal value."""
        distinct = list(dict.fromkeys(values))[:_VALUES_SCANNED]
        kinds = Counter(filter(None, (self._kind_of_value(value, learned) for value in distinct)))
        return kinds.most_common(1)[0][0] if kinds and kinds.total() >= at_least * len(distinct) else None

    def corrected(self, kind: Kind, values: list[str]) -> Kind:
        """An `address` may be an email's, a `mail_to` a street, and a sole trader's `vat_number` their id."""
        if kind is Kind.EMAIL and not any("@" in value for value in values):
            return Kind.ADDRESS if self.kind_of_values(values, 0.8, learned=False) is Kind.ADDRESS else kind
        if kind not in (Kind.ADDRESS, Kind.COMPANY_TAX_ID):
            return kind
        found = self.kind_of_values(values, 0.8 if kind is Kind.ADDRESS else 0.01, learned=False)
        return found if found and found in (Kind.EMAIL, Kind.IP, Kind.NATIONAL_ID) else kind

    def mention_someone(self, values: list[str]) -> bool:
        """Whether a value holds a full name from this database, or an identifier such as an email."""
        for value in set(values):
            known = [
                word in self._name_words for word in _WORD.findall(fold(value)) if word not in _PARTICLES
            ]
            if any(map(bool.__and__, known, known[1:])):
                return True
        spans = self._scanner.find("\n\n".join(set(values)))
        return any(span.kind not in (Kind.NAME, Kind.ADDRESS) for span in spans)
