"""The ranked lists. A document's score comes from its own text alone: no other row can move it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from underprompt.core.audit import Key
from underprompt.postgres.database import Database
from underprompt.postgres.search.records import Index, unpacked_key
from underprompt.postgres.search.vectors import vector_text
from underprompt.postgres.search.words import stemmed
from underprompt.postgres.tenants import TenantState

_NEAR_SPELLING = 0.4
_NEAR_LENGTH = 2

_ENGLISH, _SPANISH = stemmed("plainto_tsquery", "words")
_AMONG = """tenant = $1 AND index = ANY($2)
  AND (index = ANY($3) OR (index, record) IN (SELECT * FROM unnest($4::bigint[], $5::text[])))"""
_DOCUMENT = """LATERAL (SELECT key, body FROM underprompt.search_documents d
  WHERE d.tenant = $1 AND d.index = best.index AND d.record = best.record OFFSET 0) document"""
# A stop word of either language counts only in a text that has no other word.
_WORDS = f"""
WITH stemmed AS MATERIALIZED (
  SELECT term, english || spanish AS query, numnode(english) > 0 AND numnode(spanish) > 0 AS is_telling
  FROM unnest($7::int[], $8::text[]) given(term, words), {_ENGLISH} english, {_SPANISH} spanish
), terms AS MATERIALIZED (
  SELECT term, query FROM stemmed WHERE numnode(query) > 0 AND is_telling = (SELECT bool_or(is_telling) FROM stemmed)
), matches AS (
  SELECT index, record, term, max(score) AS score FROM terms, LATERAL (
    SELECT index, record, ts_rank(words, query, 1) AS score FROM underprompt.search_documents
    WHERE {_AMONG} AND words @@ (query && $9::tsquery) OFFSET 0) found
  GROUP BY 1, 2, 3
), best AS (
  SELECT index, record, count(*) AS matched, sum(score::numeric) AS score FROM matches GROUP BY 1, 2
  ORDER BY 3 DESC, 4 DESC, array_position($2, index), record LIMIT $6
)
SELECT index, record, key, body, matched::float / (SELECT count(DISTINCT term) FROM terms),
  ARRAY(SELECT term FROM terms EXCEPT SELECT term FROM matches)
FROM best, {_DOCUMENT} ORDER BY matched DESC, score DESC, array_position($2, index), record
"""
_SPELLINGS = f"""
SELECT DISTINCT typed, word FROM underprompt.search_vocabulary, unnest($3::text[]) typed
WHERE tenant = $1 AND index = ANY($2) AND CASE WHEN abs(length(word) - length(typed)) <= {_NEAR_LENGTH}
  THEN {{}}.similarity(word COLLATE "default", typed) >= {_NEAR_SPELLING} END
"""
# Rounded, since one text's vector differs in its last digits with what was embedded beside it.
_MEANING = f"""
SELECT index, record, key, body FROM (
  SELECT index, record, round((embedding OPERATOR({{0}}.<#>) $8::{{0}}.vector) * 1000) AS distance
  FROM underprompt.search_vectors WHERE {_AMONG} AND model = $7 ORDER BY 3, array_position($2, index), record LIMIT $6
) best, {_DOCUMENT} WHERE distance <= -1000 * $9::float ORDER BY distance, array_position($2, index), record
"""

# Each index to search, with the only records that may be found in it, or None for all.
Among = Mapping[Index, Collection[str] | None]


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    index: Index
    record: str
    key: Key
    body: str
    # The share of the terms that it holds.
    coverage: float = 0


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

    def words(self, terms: Sequence[Sequence[str]]) -> tuple[list[Match], list[int]]:
        """Each term is a list of its spellings. Also gives the places of the terms that nothing holds."""
        places = [place for place, spellings in enumerate(terms) for _ in spellings]
        scope = " | ".join(f"#{index}" for index in self._indexes)
        rows = self._run(_WORDS, [*self._values, places, [each for term in terms for each in term], scope])
        return [self._match(*row[:5]) for row in rows], rows[0][5] if rows else list(range(len(terms)))

    def spellings(self, schema: str, words: Sequence[str]) -> dict[str, list[str]]:
        """Every indexed word that is near each of these. None is cut, so an unreadable row's can't crowd one out."""
        found: dict[str, list[str]] = {}
        for typed, word in self._run(_SPELLINGS.format(schema), [*self._values[:2], list(words)]):
            found.setdefault(typed, []).append(word)
        return found

    def meaning(self, schema: str, model: int, vector: Sequence[float], min_similarity: float) -> list[Match]:
        rows = self._run(_MEANING.format(schema), [*self._values, model, vector_text(vector), min_similarity])
        return [self._match(*row) for row in rows]

    def _match(self, number: int, record: str, key: bytes, body: str, coverage: float = 0) -> Match:
        index = self._indexes[number]
        return Match(index, record, unpacked_key(self._keyring, index, key), body, coverage)
