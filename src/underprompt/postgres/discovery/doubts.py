"""Second thoughts on a column that its name and values leave visible.

No list holds every name of a personal column, so these ask for a reason to show it, and look at its neighbours.
"""

import re
from collections.abc import Mapping
from functools import cached_property

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import DATES, NUMBERS, STRINGS, FieldType
from underprompt.postgres.discovery import facts, names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import (
    are_degrees,
    are_identifiers,
    are_prose,
    mostly,
    years_spanned,
)
from underprompt.postgres.discovery.samples import Sample
from underprompt.postgres.discovery.schema import Column, Table
from underprompt.postgres.discovery.subjects import Nearness, Subject
from underprompt.postgres.discovery.words import Words, stems_of

_TALLIES = Words("count total")
_HOUSE_NUMBERS = Words("no num number numero")
_BIRTHS_SPAN_YEARS = 8
_REGION_DEGREES = 60
# A number plate or a door's code has few digits, so among one person's things even those tell.
_FEW_DIGITS = 2
_CARD_PART = "part of a card's number"
_LAST_FOUR = re.compile(r"(?i)(?:last|ultimos)_?(?:4|four|cuatro|digit)")
_ACCOUNT_NUMBER = re.compile(r"(?:\d[ -]?){6,}")
_LONG_NUMBER = re.compile(r"\d{9,}")
_CODE = re.compile(r"[A-Z\d][A-Z\d /-]{3,}")
_NUMBERED = re.compile(r"[A-Za-z/_-]{0,6}\d[\d/_-]{3,}")
_FILE = re.compile(r"\S*/\S+\.(?i:jpe?g|png|gif|webp|heic|tiff?|pdf|mp[34]|m4a|wav|ogg|mov|webm)(?:\?\S*)?")
_KEY = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d+/=]{24,}")
_SHAPES = {
    "a device's address": re.compile(r"(?i)(?:[\da-f]{2}[:-]){5}[\da-f]{2}"),
    "a user name": re.compile(r"@[\w.]{2,30}"),
    "a document's machine-readable lines": re.compile(r"(?=.*<<)[A-Z\d<\s]{20,}"),
    _CARD_PART: re.compile(r"[\d ]*[*xX•][*xX• -]{3,}\d{4}"),
    "a file's contents": re.compile(r"data:[\w/+.-]+;base64,.*|[A-Za-z\d+/]{120,}=*"),
    "links that open with no login": re.compile(r"https?://\S+/(?=\w*\d)(?=\w*[A-Za-z])\w{24,}\b\S*"),
}


def _are_pins(values: list[str]) -> bool:
    """Scattered over one length of four digits or more, as a door's codes are and amounts aren't."""
    return len(values) > 1 and len(set(map(len, values))) == 1 and are_identifiers(values, 4)


def _is_figure(name: str) -> bool:
    return words.AMOUNTS.within(name) or names.is_measure(name) or facts.TIMES.ends(name)


def _are_of_one_region(values: list[str]) -> bool:
    """Degrees that lie close together, and away from zero as a ratio doesn't."""
    degrees = sorted(map(float, values)) if are_degrees(values) else [0]
    return degrees[-1] - degrees[0] < _REGION_DEGREES and abs(degrees[len(degrees) // 2]) > 1


class Doubts:
    """Of one table. `column_names` are those of the whole database."""

    def __init__(
        self, table: Table, subject: Subject, samples: Mapping[str, Sample], column_names: set[str]
    ) -> None:
        self._table, self._subject = table, subject
        self._values = {name: sample.values for name, sample in samples.items()}
        self._column_names = column_names

    def kind(self, column: Column) -> Kind | None:
        """What a weak name means, given its values or its neighbours: `payer_acct`, or `floor` beside a street."""
        name = column.name
        if column.type not in (FieldType.TEXT, FieldType.INTEGER) or column.is_enum:
            return None
        if names.is_bank_detail(name) and mostly(_ACCOUNT_NUMBER, self._values[name]):
            return Kind.IBAN
        is_part = names.is_address_part(name) or (_HOUSE_NUMBERS.is_all_of(name) and self._address_parts > 1)
        return Kind.ADDRESS if is_part and self._holds_an_address else None

    def about(self, column: Column) -> str | None:
        """Why it may be personal after all."""
        match self._subject.nearness:
            case Nearness.PERSON:
                doubt = self._of_a_person(column)
            case Nearness.RECORDS:
                doubt = self._of_their_records(column)
            case Nearness.DEALINGS:
                doubt = self._of_their_dealings(column)
            case Nearness.NOBODY:
                return self._of_anyone(column)
        return doubt or self._topic_of_values(column) or self._of_anyone(column)

    def _of_a_person(self, column: Column) -> str | None:
        """In a table of people, a column shows only if its name says that it is the business's fact."""
        name, values = column.name, self._values[column.name]
        if column.type in DATES:
            is_birth = years_spanned(values) >= _BIRTHS_SPAN_YEARS and not names.has_another_date(name)
            return "dates as spread as birth dates" if is_birth else None
        if names.is_business_code(self._table, name) or column.type is FieldType.JSON:
            return None
        is_long = column.type in NUMBERS and mostly(_LONG_NUMBER, values) and not _is_figure(name)
        if is_long or self._are_identifiers(column, of_someone=True):
            return "a person's identifier"
        is_worded = column.type not in (*NUMBERS, FieldType.BOOLEAN)
        is_known = facts.is_scanned(name, values) if is_worded else self._is_tally(name)
        is_known = is_known or facts.is_account_fact(name, values)
        return None if is_known else "a person's detail of no known sort"

    def _of_their_records(self, column: Column) -> str | None:
        """Dates show, and what the business records of its own work."""
        name, values = column.name, self._values[column.name]
        if column.type not in (*STRINGS, *NUMBERS, FieldType.BOOLEAN):
            return None
        topic = names.hinted_topic(name) or names.hinted_topic(self._table.id.name)
        if topic and not facts.STANDINGS.is_all_of(name):
            return topic
        is_counted = words.WORK.within(name) and not (words.PRICES.within(name) or words.AMOUNTS.within(name))
        if (
            column.type in NUMBERS
            and self._subject.is_of_staff
            and not (is_counted or facts.is_plumbing(name))
        ):
            return words.PAY
        is_ours = column.type in STRINGS and self._is_our_number(name) and mostly(_NUMBERED, values)
        is_known = is_ours or facts.is_work_fact(column, values)
        return None if is_known else "a detail of no known sort, in someone's records"

    def _of_their_dealings(self, column: Column) -> str | None:
        """A column shows if its name can be read."""
        name, values = column.name, self._values[column.name]
        if column.type in DATES or facts.is_plumbing(name) or names.has_plain_word(name):
            return None
        if column.type is FieldType.INTEGER and _are_pins(values):
            return "unexplained identifiers"
        return "an abbreviation of no known meaning" if names.is_cryptic(name) else None

    def _topic_of_values(self, column: Column) -> str | None:
        """A label that is picked from a list, with `sick leave` or `wheelchair` among the choices."""
        values = self._values[column.name]
        is_listed = column.type in STRINGS and len(set(values)) <= len(values) / 3 and not are_prose(values)
        if not is_listed or (words.TRAITS.ends(column.name) and self._subject.nearness is Nearness.DEALINGS):
            return None
        topics = words.SENSITIVE_TABLES.items()
        return next((topic for topic, telling in topics if any(map(telling.within, set(values)))), None)

    def _of_anyone(self, column: Column) -> str | None:
        """Values that single out a person, a place or a device."""
        name, values = column.name, self._values[column.name]
        of_someone = self._subject.nearness is not Nearness.NOBODY and not names.is_named_for_documents(
            self._table
        )
        if _LAST_FOUR.search(name):
            return _CARD_PART
        if column.type in NUMBERS:
            return self._of_numbers(name, values)
        if column.type is not FieldType.TEXT or len(set(values)) <= len(values) / 4:
            return None
        if topic := next((topic for topic, shape in _SHAPES.items() if mostly(shape, values)), None):
            return topic
        if mostly(_FILE, values) and not names.is_named_for_things(self._table):
            return "photos, scans or recordings"
        if mostly(_KEY, values) and not facts.is_issued(name):
            return "its values are shaped like keys"
        is_explained = names.is_explained(name) and not (of_someone and words.CODES.ends(name))
        if is_explained or self._is_our_number(name):
            return None
        if self._are_identifiers(column, of_someone):
            return "unexplained identifiers"
        return "values of several kinds" if self._logs_changes else None

    def _is_tally(self, name: str) -> bool:
        """What a business counts and adds up is its own doing, unless it is a clinic."""
        return _TALLIES.within(name) and not (words.FAMILY.within(name) or self._subject.is_clinical)

    def _of_numbers(self, name: str, values: list[str]) -> str | None:
        if _is_figure(name):
            return None
        if mostly(_LONG_NUMBER, values) and not (names.has_another_date(name) or self._is_our_number(name)):
            return "unexplained identifiers"
        others = (
            self._values[c.name] for c in self._table.columns.values() if c.type in NUMBERS and c.name != name
        )
        return "coordinates" if _are_of_one_region(values) and any(map(_are_of_one_region, others)) else None

    def _are_identifiers(self, column: Column, of_someone: bool) -> bool:
        values = self._values[column.name]
        is_short = of_someone and mostly(_CODE, values) and are_identifiers(values, _FEW_DIGITS)
        return column.type is FieldType.TEXT and not column.is_enum and (is_short or are_identifiers(values))

    def _is_our_number(self, name: str) -> bool:
        """One that the business gave: `invoice_no`, or `doc_no` on an order. Elsewhere that may be a passport's."""
        if facts.is_issued(name) or (names.is_named_for_documents(self._table) and words.CODES.within(name)):
            return True
        own = stems_of(self._table.id.name)
        sorts = (words.CODES, words.DOCUMENTS, words.GOODS, words.THINGS, words.STOCK)
        return all(
            any(each.startswith(stem) for each in own) or any(sort.has(stem) for sort in sorts)
            for stem in stems_of(name)
        )

    @cached_property
    def _address_parts(self) -> int:
        return sum(map(names.is_address_part, self._table.columns))

    @cached_property
    def _holds_an_address(self) -> bool:
        table = self._table
        has_street = any(
            names.declared_kind(table, column) is Kind.ADDRESS for column in table.columns.values()
        )
        return has_street or (self._address_parts > 1 and any(map(words.PLACES.heads, table.columns)))

    @cached_property
    def _logs_changes(self) -> bool:
        """Whether some column's values are the names of columns, a personal one among them."""
        return any(
            self._column_names.issuperset(values) and any(map(names.is_personal, set(values)))
            for values in self._values.values()
        )
