"""The ranked lists. A document's score comes from its own text alone: no other row can move it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from underprompt.core.audit import Key
from underprompt.postgres.database import Database
from underprompt.postgres.search.records import Index, unpacked_key
from underprompt.postgres.search.vectors import vector_text
from underprompt.postgres.search.words import stemmed
from underprompt.postgres.tenants import TenantState

_NEAR_SPELLING = 0.4
_NEAR_LENGTH = 2

_ENGLISH, _SPANISH = stemmed("plainto_tsquery", "words")
# Lists are given through subqueries. PostgreSQL then finds no better plan for their values, and stops planning.
_READABLE = """(index = ANY((SELECT $3::bigint[])::bigint[])
  OR (index, record) IN (SELECT * FROM unnest((SELECT $4::bigint[]), (SELECT $5::text[]))))"""
# A stop word of either language counts only in a text that has no other word.
# The indexes' own lexemes, $9, narrow the scan. Concatenating keeps the planner from reading the tenant's every key too.
_WORDS = f"""
WITH stemmed AS MATERIALIZED (
  SELECT term, english || spanish AS query, numnode(english) > 0 AND numnode(spanish) > 0 AS is_telling
  FROM unnest((SELECT $7::int[]), (SELECT $8::text[])) given(term, words), {_ENGLISH} english, {_SPANISH} spanish
), terms AS MATERIALIZED (
  SELECT term, query FROM stemmed WHERE numnode(query) > 0 AND is_telling = (SELECT bool_or(is_telling) FROM stemmed)
), matches AS (
  SELECT index, record, key, term, max(score) AS score FROM terms, LATERAL (
    SELECT index, record, key, ts_rank(words, query, 1) AS score FROM underprompt.search_documents
    WHERE words @@ (query && $9::tsquery) AND tenant || '' = $1 AND {_READABLE} OFFSET 0) found
  GROUP BY 1, 2, 3, 4
)
(SELECT index, key, count(*)::float / (SELECT count(DISTINCT term) FROM terms),
  ARRAY(SELECT term FROM terms EXCEPT SELECT term FROM matches)
FROM matches GROUP BY index, record, key
ORDER BY count(*) DESC, sum(score::numeric) DESC, array_position($2::bigint[], index), record LIMIT (SELECT $6::int))
"""
_SPELLINGS = f"""
SELECT DISTINCT typed, word FROM underprompt.search_vocabulary, unnest($3::text[]) typed
WHERE tenant = $1 AND index = ANY($2) AND CASE WHEN abs(length(word) - length(typed)) <= {_NEAR_LENGTH}
  THEN {{}}.similarity(word COLLATE "default", typed) >= {_NEAR_SPELLING} END
"""
# Rounded, since one text's vector differs in its last digits with what was embedded beside it.
_AND_MEANING = f"""
UNION ALL (SELECT index, (SELECT key FROM underprompt.search_documents d
  WHERE d.tenant = $1 AND d.index = near.index AND d.record = near.record), 0, NULL
FROM (
  SELECT index, record, round((embedding OPERATOR({{0}}.<#>) $11::{{0}}.vector) * 1000) AS distance
  FROM underprompt.search_vectors WHERE tenant = (SELECT $1::text) AND index = ANY((SELECT $2::bigint[])::bigint[])
    AND model = (SELECT $10::bigint) AND {_READABLE} OFFSET 0
) near WHERE distance <= (SELECT -1000 * $12::float)
ORDER BY distance, array_position($2, index), record LIMIT (SELECT $6::int))
"""

# Each index to search, with the only records that may be found in it, or None for all.
Among = Mapping[Index, Collection[str] | None]


@dataclass(slots=True, repr=False)
class Match:
    index: Index
    key: Key
    # The share of the terms that it holds.
    coverage: float


class Meaning(NamedTuple):
    """`schema` is pgvector's."""

    schema: str
    model: int
    vector: Sequence[float]
    min_similarity: float


class Lists(NamedTuple):
    by_words: list[Match]
    by_meaning: list[Match]
    # The places of the terms that nothing holds.
    unmatched: list[int]


class Matcher:
    def __init__(self, database: Database, state: TenantState, among: Among, depth: int) -> None:
        self._run = database.keeper.run
        self._keyring = state.keyring
        self._indexes = {index.id: index for index in among}
        only = [(index.id, record) for index, records in among.items() for record in records or ()]
        self._values = [
            state.tenant,
            list(self._indexes),
            [index.id for index, records in among.items() if records is None],
            [index for index, _ in only],
            [record for _, record in only],
            depth,
        ]

    def lists(
        self,
        terms: Sequence[Sequence[str]],
        meaning: Meaning | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> Lists:
        """Each term is a list of its spellings."""
        places = [place for place, spellings in enumerate(terms) for _ in spellings]
        scope = " | ".join(f"#{index}" for index in self._indexes)
        sql = _WORDS
        values: list[object] = [*self._values, places, [each for term in terms for each in term], scope]
        if meaning:
            sql += _AND_MEANING.format(meaning.schema)
            values += meaning.model, vector_text(meaning.vector), meaning.min_similarity
        rows = self._run(sql, values, meanwhile=meanwhile)
        by_words = [row for row in rows if row[2]]
        return Lists(
            [self._match(*row[:3]) for row in by_words],
            [self._match(*row[:3]) for row in rows if not row[2]],
            by_words[0][3] if by_words else list(range(len(terms))),
        )

    def spellings(self, schema: str, words: Sequence[str]) -> dict[str, list[str]]:
        """Every indexed word that is near each of these. None is cut, so an unreadable row's can't crowd one out."""
        found: dict[str, list[str]] = {}
        for typed, word in self._run(_SPELLINGS.format(schema), [*self._values[:2], list(words)]):
            found.setdefault(typed, []).append(word)
        return found

    def _match(self, number: int, key: bytes, coverage: float) -> Match:
        index = self._indexes[number]
        return Match(index, unpacked_key(self._keyring, index, key), coverage)
