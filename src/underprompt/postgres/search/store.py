"""Writing one tenant's indexes. A record is queued first and written later, so the work can stop anywhere."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from underprompt.core.audit import Key
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.known.feeds import ALWAYS
from underprompt.postgres.search.records import (
    IS_CURRENT,
    Document,
    Index,
    packed_key,
    record_name,
    unpacked_key,
)
from underprompt.postgres.search.words import can_be_misspelt, stemmed, words_of
from underprompt.postgres.tenants import TenantState

_OURS = "tenant = $1 AND index = $2"
_KNOWN_STATE = f"""
(SELECT coalesce(sum(revision), 0)::text FROM underprompt.feeds WHERE tenant = $1 AND name LIKE '{ALWAYS}%')"""
_STATES = f"""
SELECT index, is_built, EXISTS (SELECT FROM underprompt.search_queue q WHERE q.tenant = $1 AND q.index = i.index),
  nullif({_KNOWN_STATE}, known_state), date_part('epoch', now() - swept_at), writes,
  coalesce((embedded ->> $3)::bigint, 0) = writes, policy_version = $4 AND used_at > now() - interval '1 hour',
  coalesce(checksum, 0), coalesce(records, 0)
FROM underprompt.search_indexes i LEFT JOIN LATERAL (
  SELECT checksum, records FROM underprompt.feeds f WHERE f.tenant = $1 AND feed = index OFFSET 0) feed ON true
WHERE tenant = $1 AND index = ANY((SELECT $2::bigint[])::bigint[]) AND {IS_CURRENT.format(4)}
"""
_CLAIM = f"""
INSERT INTO underprompt.search_indexes AS old (tenant, index, entity, tightening, policy_version, known_state)
SELECT $1, $2, $3, $4, $5, {_KNOWN_STATE} WHERE {IS_CURRENT.format(5)}
ON CONFLICT (tenant, index) DO UPDATE SET used_at = now(), policy_version = greatest(old.policy_version, $5),
  tightening = CASE WHEN old.policy_version < $5 OR $4::text IS NULL THEN $4 ELSE old.tightening END
"""
_QUEUE = """
INSERT INTO underprompt.search_queue (tenant, index, record, key) SELECT $1, $2, * FROM unnest($3::text[], $4::bytea[])
ON CONFLICT (tenant, index, record) DO UPDATE SET ticket = DEFAULT
"""
_PAGE = f"WHERE {_OURS} AND record > $3 ORDER BY record LIMIT $4"
_QUEUED = f"SELECT record, key, ticket FROM underprompt.search_queue {_PAGE}"
_BODIES = f"SELECT record, key, body FROM underprompt.search_documents {_PAGE}"
_LOCK_ENTITY = "SELECT tenant, index FROM underprompt.search_indexes WHERE tenant = $1 AND entity = $2 ORDER BY 2 FOR UPDATE"
_LOCK = f"UPDATE underprompt.search_indexes SET writes = writes + 1 WHERE {_OURS} RETURNING true"
_TAKE = f"DELETE FROM underprompt.search_queue WHERE {_OURS} AND record = ANY($3) AND ticket = ANY($4) RETURNING record, key"
_STORED = f"SELECT record, body, prose FROM underprompt.search_documents WHERE {_OURS} AND record = ANY($3)"
_REMOVE = f"DELETE FROM underprompt.search_documents WHERE {_OURS} AND record = ANY($3)"
# The index's own lexeme lets one GIN index skip every other tenant's entries.
_ADD = f"""
INSERT INTO underprompt.search_documents
SELECT $1, $2, record, key, {" || ".join(stemmed("to_tsvector", "words"))} || ('#' || $2::bigint)::tsvector, body, prose
FROM unnest($3::text[], $4::bytea[], $5::text[], $6::text[], $7::text[]) added(record, key, words, body, prose)
"""
_COUNT_WORDS = """
INSERT INTO underprompt.search_vocabulary AS old SELECT $1, $2, * FROM unnest($3::text[], $4::int[])
ON CONFLICT (tenant, index, word) DO UPDATE SET documents = old.documents + excluded.documents
"""
_FORGET_WORDS = (
    f"DELETE FROM underprompt.search_vocabulary WHERE {_OURS} AND word = ANY($3) AND documents <= 0"
)


class IndexState(NamedTuple):
    is_built: bool
    has_queue: bool
    # The state of the known values, if it has changed since the text was checked against them.
    unswept: str | None
    seconds_since_sweep: float
    writes: int
    is_embedded: bool
    is_claimed: bool
    # Of its feed.
    checksum: int
    records: int

    @property
    def has_work(self) -> bool:
        return bool(self.unswept) or self.has_queue or not self.is_built


class Queued(NamedTuple):
    record: str
    key: Key
    ticket: int


class Store:
    def __init__(self, database: Database, state: TenantState) -> None:
        self._keeper = database.keeper
        self._state = state
        self._keyring = state.keyring

    def states(self, indexes: Iterable[Index], model: int | None) -> dict[int, IndexState]:
        values = [self._state.tenant, [index.id for index in indexes], str(model), self._state.policy_version]
        return {index: IndexState(*state) for index, *state in self._keeper.run(_STATES, values)}

    def claim(self, index: Index, tightening: str | None) -> None:
        """Creates the index, or says that it is in use. A worker whose policy is out of date does neither."""
        self._keeper.run(_CLAIM, [*self._ids(index), index.entity, tightening, self._state.policy_version])

    def queue(self, index: Index, keys: Collection[Key], run: Run | None = None) -> None:
        named = sorted((self._name(index, key), packed_key(self._keyring, index, key)) for key in keys)
        if named:
            (run or self._keeper.run)(_QUEUE, [*self._ids(index), *_columns(named)])

    def queued(self, index: Index, after: str, limit: int) -> list[Queued]:
        rows = self._keeper.run(_QUEUED, [*self._ids(index), after, limit])
        return [
            Queued(record, unpacked_key(self._keyring, index, key), ticket) for record, key, ticket in rows
        ]

    def bodies(self, index: Index, after: str, limit: int) -> list[tuple[str, Key, str]]:
        rows = self._keeper.run(_BODIES, [*self._ids(index), after, limit])
        return [(record, unpacked_key(self._keyring, index, key), body) for record, key, body in rows]

    def bodies_of(self, index: Index, keys: Collection[Key]) -> dict[Key, str]:
        named = {self._name(index, key): key for key in keys}
        rows = self._keeper.run(_STORED, [*self._ids(index), list(named)])
        return {named[record]: body for record, body, _ in rows}

    def write(self, index: Index, queued: Sequence[Queued], documents: Mapping[Key, Document]) -> None:
        """A queued record with no document is removed. One that was queued again meanwhile is left for next time."""
        ids, keys = self._ids(index), {each.record: each.key for each in queued}
        with self._keeper.transaction() as run:
            if not run(_LOCK, ids):
                return
            taken: dict[str, bytes] = dict(run(_TAKE, [*ids, list(keys), [each.ticket for each in queued]]))
            fresh = {record: documents.get(keys[record]) for record in taken}
            _replace(run, ids, fresh, taken)

    def mark_built(self, index: Index) -> None:
        self._keeper.run(
            f"UPDATE underprompt.search_indexes SET is_built = true WHERE {_OURS}", self._ids(index)
        )

    def mark_swept(self, index: Index, known_state: str) -> None:
        self._keeper.run(
            f"UPDATE underprompt.search_indexes SET known_state = $3, swept_at = now() WHERE {_OURS}",
            [*self._ids(index), known_state],
        )

    def erase(self, entity: str, keys: Collection[Key]) -> int:
        """From every index of the entity, whichever way it names its records."""
        names = [record_name(self._keyring, key, is_hidden=each) for key in keys for each in (False, True)]
        with self._keeper.transaction() as run:
            indexes = run(_LOCK_ENTITY, [self._state.tenant, entity])
            for ids in indexes:
                run(f"DELETE FROM underprompt.search_queue WHERE {_OURS} AND record = ANY($3)", [*ids, names])
            return sum(_replace(run, ids, dict.fromkeys(names), {}) for ids in indexes)

    def _name(self, index: Index, key: Key) -> str:
        return record_name(self._keyring, key, is_hidden=index.is_key_hidden)

    def _ids(self, index: Index) -> list[object]:
        return [self._state.tenant, index.id]


def _replace(
    run: Run, ids: Sequence[object], fresh: Mapping[str, Document | None], keys: Mapping[str, bytes]
) -> int:
    """Leaves alone a document that is the same, so it keeps its vector. Returns how many it took out."""
    stored = {record: Document(*texts) for record, *texts in run(_STORED, [*ids, list(fresh)])}
    removed = {record: old for record, old in stored.items() if old != fresh[record]}
    counts: Counter[str] = Counter()
    added: list[tuple[object, ...]] = []
    for record, document in fresh.items():
        if document and document != stored.get(record):
            words = words_of(document.body)
            counts.update(set(words))
            added.append((record, keys[record], " ".join(words), *document))
    for old in removed.values():
        counts.subtract(set(words_of(old.body)))
    if removed:
        run(_REMOVE, [*ids, list(removed)])
    if added:
        run(_ADD, [*ids, *_columns(added)])
    if changed := [(word, count) for word, count in counts.items() if count and can_be_misspelt(word)]:
        run(_COUNT_WORDS, [*ids, *_columns(changed)])
    if fewer := [word for word, count in changed if count < 0]:
        run(_FORGET_WORDS, [*ids, fewer])
    return len(removed)


def _columns(rows: Sequence[tuple[object, ...]]) -> list[list[object]]:
    return [list(column) for column in zip(*rows, strict=True)]
