"""Scoped reads for one tenant, as one role."""

from collections.abc import Sequence
from string import ascii_letters, digits
from typing import Any, NamedTuple

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.normalise import speller, squeeze
from underprompt.policy.rulebook import RuledField
from underprompt.postgres.compiler.compile import Compiler
from underprompt.postgres.compiler.sources import Sources
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.database import Database
from underprompt.postgres.names import Viewer, quoted
from underprompt.query.checked import CheckedQuery, Column, Output, Source

_PLAIN = ascii_letters + digits


class Fetched(NamedTuple):
    """Raw values, by column. A key's column holds tuples, and None where a join found nothing."""

    columns: dict[Output, Sequence[Any]]
    length: int
    more: bool

    def __repr__(self) -> str:
        return f"<{self.length} rows>"


class Reads:
    def __init__(self, database: Database, viewer: Viewer, tenant: str, *, zone: str, salt: str) -> None:
        self._database = database
        self._viewer: Viewer = viewer
        self._tenant = tenant
        self._zone = zone
        self._salt = salt

    def fetch(self, checked: CheckedQuery, outputs: Sequence[Output], *, primary: bool = False) -> Fetched:
        database, outputs = self._database, list(dict.fromkeys(outputs))
        compiler = Compiler(
            checked, database.catalog, database.not_null, self._viewer, zone=self._zone, salt=self._salt
        )
        statement, widths = compiler.compile(outputs)
        found = database.read(self._viewer, self._tenant, statement, primary=primary)
        rows = found[: checked.limit]
        raw: list[tuple[Any, ...]] = list(zip(*rows, strict=True)) if rows else [()] * sum(widths)
        columns: dict[Output, Sequence[Any]] = {}
        position = 0
        for output, width in zip(outputs, widths, strict=True):
            is_key = isinstance(output, Column) and output.field is None
            columns[output] = _keys(raw[position : position + width]) if is_key else raw[position]
            position += width
        return Fetched(columns, len(rows), len(found) > len(rows))

    def labels(self, source: Source, field: RuledField, limit: int) -> list[str]:
        """A label's distinct values."""
        statement = Statement()
        value, rows = self._rows(statement, source, field, "{} IS NOT NULL")
        return self._texts(statement, f"SELECT DISTINCT {value} {rows} LIMIT {limit}")

    def labels_among(self, source: Source, field: RuledField, texts: Sequence[str]) -> list[str]:
        """Those of the texts that some row has."""
        statement = Statement()
        wanted = f"unnest({statement.bind(list(texts))}::text[]) wanted"
        _, rows = self._rows(statement, source, field, "{} = wanted")
        return self._texts(statement, f"SELECT wanted FROM {wanted} WHERE EXISTS (SELECT {rows})")

    def spellings(self, source: Source, field: RuledField, values: Sequence[str]) -> list[str]:
        """Every way that the field spells one of these values."""
        spell, statement = speller(field.kind), Statement()
        wanted = set(map(spell, values))
        # PostgreSQL narrows the candidates without knowing our folding: any other character is a wildcard.
        pattern = "regexp_replace(lower({} COLLATE \"C\"), '[^a-z0-9]+', '%', 'g')"
        test = f"wanted LIKE {pattern}"
        if field.kind is Kind.PHONE:
            test = f"strpos(replace({pattern}, '%', ''), wanted) > 0 OR {test}"
        letters = [squeeze(value) for value in wanted]
        test = f"EXISTS (SELECT FROM unnest({statement.bind(letters)}::text[]) wanted WHERE {test})"
        # That is slow for each row, and most rows start or end with the wrong letter. A phone's start may be its country's.
        for end, at in (("right", -1), ("left", 0))[: 1 if field.kind is Kind.PHONE else 2]:
            right = {each[at] for each in letters if each}
            wrong = statement.bind("".join(char for char in _PLAIN if char.lower() not in right))
            test = f'strpos({wrong} COLLATE "C", {end}({{}}, 1)) = 0 AND {test}'
        value, rows = self._rows(statement, source, field, test)
        return [
            found
            for found in self._texts(statement, f"SELECT DISTINCT {value} {rows}")
            if spell(found) in wanted
        ]

    def _rows(self, statement: Statement, source: Source, field: RuledField, test: str) -> tuple[str, str]:
        """The field as text, and the FROM and WHERE of the rows that pass the test, in which `{}` is that text."""
        sources = Sources(self._database.catalog, self._database.not_null, self._viewer, statement)
        value = f"{sources.alias(source)}.{quoted(field.name)}::text"
        return value, sources.from_where(source, [test.replace("{}", value)])

    def _texts(self, statement: Statement, text: str) -> list[str]:
        statement.text = text
        return [found for (found,) in self._database.read(self._viewer, self._tenant, statement)]


def _keys(columns: list[tuple[Any, ...]]) -> list[Key | None]:
    """Each part as text: an integer comes as it is, since PostgreSQL is slower to cast it than we are."""
    if len(columns) == 1:
        return [None if part is None else (str(part),) for part in columns[0]]
    return [None if None in key else tuple(map(str, key)) for key in zip(*columns, strict=True)]
