"""Sorts each column into a field, with its kind, or out of the catalog. When unsure, it hides."""

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import DATES, NUMBERS, Field, FieldType
from underprompt.postgres.discovery import names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.doubts import Doubts
from underprompt.postgres.discovery.evidence import (
    Evidence,
    are_codes,
    are_degrees,
    are_lifetimes_ago,
    are_opaque,
    are_prose,
    are_serials,
    is_ordinary,
    shaped_like_names,
    span_generations,
)
from underprompt.postgres.discovery.json_paths import judge_json
from underprompt.postgres.discovery.samples import Samples
from underprompt.postgres.discovery.schema import Column, Schema, Table
from underprompt.postgres.discovery.strings import judge_string
from underprompt.postgres.discovery.subjects import Nearness, subjects_of
from underprompt.postgres.discovery.tables import writes_utc
from underprompt.postgres.discovery.verdict import Verdict, unsure
from underprompt.postgres.discovery.words import Words

_SETTING_NAMES = Words("key name field field_name attribute meta_key var clave nombre campo")
_SETTING_VALUES = Words("value", "valor")
_AXES = Words("x y")
_DETAILS = {Kind.EMAIL, Kind.PHONE, Kind.ADDRESS, Kind.BIRTH_DATE, Kind.NATIONAL_ID, Kind.PASSPORT}
_PHONE_DIGITS = 9
_PUBLIC = Verdict(Field(type=FieldType.LABEL, public=True))


class Classifier:
    """Judges by names, types and the samples of every table at once."""

    def __init__(self, schema: Schema, samples: Samples) -> None:
        self._samples = samples
        self._evidence = Evidence()
        self._writes_utc = writes_utc(schema)
        tables = [schema[table] for table in samples]
        self._people = {table.id for table in tables if names.is_named_for_people(table)}
        for table in tables:
            for column in table.columns.values():
                if column.type is FieldType.TEXT and (kind := self._named_kind(table, column)):
                    self._evidence.learn(kind, self._values(table, column))
        self._people.update([table.id for table in tables if self._has_people_for_rows(table)])
        self._credited = {
            key.to
            for table in tables
            if names.is_named_for_goods(table)
            for key in table.foreign_keys
            if words.PERFORMERS.heads(key.to.name) and key.to not in self._people
        }
        # Lines and carts copy the names of goods.
        self._goods = {
            value
            for table in tables
            for column in table.columns.values()
            if self._is_goods(table, False) and names.is_own_name(table, column)
            for value in self._values(table, column)
        }
        column_names = {name for table in schema.values() for name in table.columns}
        # Kinds depend on whom a table is about, and then tell more of that.
        self._subjects = subjects_of(schema, self._people, {})
        kinds = {table.id: self._kinds(table) for table in tables}
        self._people.update([table.id for table in tables if self._identifies_people(table, kinds[table.id])])
        self._subjects = subjects_of(schema, self._people, kinds)
        self._doubts = {
            each.id: Doubts(each, self._subjects[each.id], samples[each.id], column_names) for each in tables
        }

    def _kinds(self, table: Table) -> dict[str, Kind]:
        verdicts = {name: self._first_verdict(table, column, False) for name, column in table.columns.items()}
        return {name: verdict.kind for name, verdict in verdicts.items() if verdict.kind}

    def _identifies_people(self, table: Table, kinds: dict[str, Kind]) -> bool:
        """A table of no known sort is of people if it has a name and two other details, or opens with a name."""
        if names.is_named_for_things(table) or names.is_named_for_documents(table):
            return False
        # A title may come first. A `signed_by` is someone else's name.
        opening = [name for name in table.columns if not table.is_link(name)][:2]
        is_own = any(kinds.get(name) is Kind.NAME and not names.names_someone(name) for name in opening)
        is_apart = not any(key.to in self._people for key in table.foreign_keys)
        is_detailed = Kind.NAME in kinds.values() and len(_DETAILS.intersection(kinds.values())) > 1
        return is_detailed or (is_own and is_apart)

    def is_person(self, table: Table) -> bool:
        return table.id in self._people

    def is_plain_key(self, table: Table, column: str) -> bool:
        """A string that people ask by: an invoice's `F-17`, or the term in the key of a pupil's mark."""
        values = self._samples[table.id][column].values
        if not values or any(column in key.columns for key in table.foreign_keys):
            return False
        is_numbered = names.is_named_for_documents(table) and are_serials(values)
        return is_numbered or (len(table.key) > 1 and all(map(is_ordinary, values)))

    def classify(self, table: Table, column: Column, *, shared: bool = False) -> Verdict:
        verdict, doubts = self._first_verdict(table, column, shared), self._doubts[table.id]
        is_goods = self._is_goods(table, shared) and (shared or self._nearness(table) is not Nearness.RECORDS)
        if not verdict.field or verdict.field.kind or table.is_link(column.name) or is_goods:
            return verdict
        if column.type and (kind := doubts.kind(column)):
            return Verdict(Field(type=column.type, kind=kind))
        doubt = doubts.about(column)
        return unsure(doubt) if doubt else verdict

    def _first_verdict(self, table: Table, column: Column, shared: bool) -> Verdict:
        kind, values = self._named_kind(table, column), self._values(table, column)
        if column.type is None:
            return Verdict(why_left_out="a secret" if kind else f"no field holds a {column.base_type}")
        if kind is not Kind.SECRET and (topic := self._sensitive_topic(table, column, kind)):
            return unsure(topic)
        if column.is_enum:
            return Verdict(Field(type=column.type, public=True))
        if column.type is FieldType.JSON:
            is_theirs = self._nearness(table) in (Nearness.PERSON, Nearness.RECORDS)
            return judge_json(column, kind, values, is_theirs, self._evidence)
        if column.type is FieldType.TEXT:
            return self._string(table, column, kind, shared)
        return (
            Verdict(Field(type=column.type, kind=kind)) if kind else self._scalar(table, column, column.type)
        )

    def _values(self, table: Table, column: Column) -> list[str]:
        return self._samples[table.id][column.name].values

    def _named_kind(self, table: Table, column: Column) -> Kind | None:
        if self.is_person(table) and names.stands_for_name(table, column):
            return Kind.NAME
        if not names.is_own_name(table, column):
            return names.declared_kind(table, column)
        return Kind.NAME if self.is_person(table) else None

    def _has_people_for_rows(self, table: Table) -> bool:
        """A table of no known sort, whose `name` column reads like people's."""
        if names.is_named_for_things(table) or names.is_named_for_documents(table):
            return False
        own = [self._values(table, c) for c in table.columns.values() if names.is_own_name(table, c)]
        return any(self._evidence.kind_of_values(values, 0.4) is Kind.NAME for values in own)

    def _nearness(self, table: Table) -> Nearness:
        return self._subjects[table.id].nearness

    def _is_about_people(self, table: Table) -> bool:
        return self._nearness(table) is Nearness.PERSON

    def _sensitive_topic(self, table: Table, column: Column, kind: Kind | None) -> str | None:
        nearness, is_clinical, _ = self._subjects[table.id]
        is_sorted = names.is_named_for_things(table) or names.is_named_for_documents(table)
        is_someones = nearness is Nearness.RECORDS or (nearness is Nearness.DEALINGS and not is_sorted)
        is_someones = is_someones and not table.is_link(column.name)
        is_about_people = not kind and (nearness is Nearness.PERSON or is_someones)
        if topic := names.sensitive_column(table, column, is_about_people, is_clinical):
            return topic if not kind or names.sensitive_topic(column.name, of_person=False) else None
        values = self._values(table, column)
        if is_clinical and not kind and column.type is FieldType.TEXT and are_prose(values):
            return words.HEALTH
        is_opaque = is_about_people and not table.is_link(column.name) and are_opaque(values)
        if is_opaque and not self._evidence.kind_of_values(values, 0.3):
            return "its values are shaped like keys"
        if _SETTING_VALUES.heads(column.name) and self._has_personal_settings(table):
            return "values of several kinds"
        return None

    def _has_personal_settings(self, table: Table) -> bool:
        """Rows of a name and a value, where a name is `smtp_password` or `date_of_birth`."""
        named = (column for column in table.columns.values() if _SETTING_NAMES.is_all_of(column.name))
        labels = {label for column in named for label in self._values(table, column)}
        return any(map(names.is_personal, labels))

    def _scalar(self, table: Table, column: Column, field_type: FieldType) -> Verdict:
        values = self._values(table, column)
        if field_type in NUMBERS and not table.is_link(column.name) and not words.AMOUNTS.within(column.name):
            long = [value for value in values if value.isdigit() and len(value) >= _PHONE_DIGITS]
            if len(long) > len(values) / 2 and (kind := self._evidence.kind_of_values(long, 0.7)):
                return Verdict(Field(type=field_type, kind=kind))
        if _AXES.ends(column.name) and are_degrees(values):
            return unsure("coordinates")
        is_unexplained = field_type in DATES and not names.has_another_date(column.name)
        if is_unexplained and self._may_be_births(table, values):
            return unsure("dates as old as birth dates")
        # Midnight on every row is a date, which no time zone should move.
        is_date = bool(values) and all(value.endswith(" 00:00:00") for value in values)
        utc = field_type is FieldType.TIMESTAMP and self._writes_utc and not is_date
        return Verdict(Field(type=field_type, utc=utc))

    def _may_be_births(self, table: Table, dates: list[str]) -> bool:
        if self._is_about_people(table):
            return are_lifetimes_ago(dates)
        return not names.is_named_for_things(table) and span_generations(dates)

    def _string(self, table: Table, column: Column, kind: Kind | None, shared: bool) -> Verdict:
        values = self._values(table, column)
        if shared and words.WORKS.heads(table.id.name) and words.CREDITS.ends(column.name):
            return _PUBLIC  # As a known name, a composer called Metallica would be hidden in every question.
        if kind:
            kind = self._evidence.corrected(kind, values)
            return Verdict(
                Field(type=FieldType.LABEL if kind is Kind.COMPANY_TAX_ID else FieldType.TEXT, kind=kind)
            )
        if shared and self._is_goods(table, shared) and names.is_heading(table, column):
            return (
                _PUBLIC  # A shared catalogue holds no tenant's words, though a film may be called "Ana Ruiz".
            )
        if table.id in self._credited and names.is_own_name(table, column):
            return _PUBLIC  # The name on an album, with no details beside it.
        if names.is_own_name(table, column):
            verdict = self._own_name(table, values, shared)
        else:
            verdict = judge_string(
                column.name, values, self._evidence, of_person=self._is_about_people(table)
            )
        return (
            _PUBLIC
            if verdict.field and not verdict.kind and self._is_public(table, column, shared)
            else verdict
        )

    def _is_goods(self, table: Table, shared: bool) -> bool:
        """A customer's `payment_methods` and `treatment_plans` are named like goods, and aren't."""
        is_someones = not shared and any(
            key.to in self._people and not words.BY_SOMEONE.within(key.columns[-1])
            for key in table.foreign_keys
        )
        return names.is_named_for_goods(table) and not (is_someones or table.is_view or self.is_person(table))

    def _own_name(self, table: Table, values: list[str], shared: bool) -> Verdict:
        """The `name` of something that isn't plainly a person: a project's, or a booking's."""
        is_goods = self._is_goods(table, shared)
        kinds = {names.declared_kind(table, column) for column in table.columns.values()} - {None}
        is_holders = bool(kinds & {Kind.CARD, Kind.IBAN}) and not words.TENANTS.heads(table.id.name)
        is_signed = names.is_named_for_documents(table) and not are_codes(values)
        is_doubtful = kinds or is_signed or not values or (shaped_like_names(values) and not shared)
        if is_holders or (is_doubtful and not names.is_named_for_things(table)):
            return Verdict(Field(kind=Kind.NAME))
        has_namesakes = is_goods or any(
            sort.heads(table.id.name) for sort in (words.PLACES, words.PERFORMERS)
        )
        kind = judge_string("product" if has_namesakes else "label", values, self._evidence).kind
        is_place = words.PLACES.heads(table.id.name)
        return Verdict(Field(kind=kind) if kind else Field(type=FieldType.LABEL, place=is_place))

    def _is_public(self, table: Table, column: Column, shared: bool) -> bool:
        values = self._values(table, column)
        if not values or table.is_view or self.is_person(table) or words.PERFORMERS.heads(table.id.name):
            return False
        is_code = words.CODES.heads(column.name) and are_codes(values)
        is_plain = shared and (names.is_named_for_things(table) or not shaped_like_names(values))
        is_title = (is_plain or self._is_goods(table, shared)) and names.is_heading(table, column)
        is_copy = self._goods.issuperset(values) and words.LINES.heads(table.id.name)
        is_listed = self._is_goods(table, shared) or len(set(values)) <= len(values) / 3
        is_trait = words.TRAITS.ends(names.what_it_names(column.name)) and is_listed and not are_prose(values)
        return (is_code or is_title or is_copy or is_trait) and not self._evidence.mention_someone(values)
