"""Keeping one tenant's search indexes in step with its rows, its policy and its known values."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.gate.request import Request
from underprompt.gate.search.text import documents_of, holding_known_values, layout_of
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy, Tightening
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.feeds.changes import Changes, Lead, Page, Position
from underprompt.postgres.feeds.feed import Feed, number_for
from underprompt.postgres.search import retention
from underprompt.postgres.search.records import FEED_PREFIX, Index
from underprompt.postgres.search.store import IndexState, Store
from underprompt.postgres.search.vectors import Vectors, inherit_vectors

# Up to this many records, a search brings the index up to date first. Past it, that is the worker's job.
USUAL_RECORDS = 20_000
# A larger tenant is looked over less often: one second's wait for this many records.
_RECORDS_A_SECOND = 10_000
# Work that has run out of time goes on until its thread has had this share of that time to itself.
_OWN_SHARE = 0.2
_PAGE = 500
_EMBEDDED_AT_ONCE = 64


@lru_cache(maxsize=256)
def _masking_of(rulebook: Rulebook) -> str:
    """Names all that decides which parts of a text are hidden, the detectors' release too.

    How they are hidden doesn't matter here.
    """
    from importlib.metadata import version

    catalog, policy = rulebook.catalog, rulebook.policy
    fields = [
        (entity, f.name, f.kind, f.spec.public, f.spec.place, bool(f.treatment), f.is_dropped)
        for entity in catalog.entities
        for f in rulebook.fields(entity).values()
    ]
    kinds = [kind for kind in Kind if rulebook.for_kind(kind)]
    rules = sorted({rule.pattern for rule in policy.rules})
    settings = policy.patterns, policy.allow, sorted(policy.disable_defaults), catalog.text.model_dump()
    return str(number_for(version("underprompt"), fields, kinds, rules, settings))


def indexes_of(request: Request, entities: Collection[str]) -> list[Index]:
    """Other rules mean another index, so no search ever meets text that was masked under looser ones."""
    sight = request.sight
    name = FEED_PREFIX + request.state.keyring.derive("search", _masking_of(sight.rulebook))[:12].hex()
    found: list[Index] = []
    for entity in entities:
        if sight.has_refs(entity) and (searched := layout_of(sight.rulebook, entity).searched):
            is_key_hidden = sight.source(entity).is_key_hidden
            feed = Feed(f"{name} {is_key_hidden:d}", entity, tuple(field.name for field in searched))
            found.append(Index(feed.id, feed, is_key_hidden))
    return found


class Indexer:
    """Each of its generators yields the count of records done since the last, and may be dropped at any point."""

    def __init__(self, request: Request, indexes: Sequence[Index], *, is_use: bool = True) -> None:
        """Without `is_use`, the work doesn't keep an index from expiring."""
        services = request.services
        self._request = request
        self._indexes = indexes
        self._is_use = is_use
        self._database = services.database
        self._store = Store(services.database, request.state)
        self._changes = Changes(services.database, request.state)
        self._vectors = services.extensions.vectors
        self.embedder = services.embedder if self._vectors else None
        self.model = number_for(self.embedder.name) if self.embedder else None
        self.records = 0
        # Whether the last `catch_up` took in every write and every known value.
        self.is_current = False
        self._states: Mapping[int, IndexState] = {}

    @property
    def is_built(self) -> bool:
        return all(index.id in self._states and self._states[index.id].is_built for index in self._indexes)

    def looks_current(self) -> bool:
        """Whether only the rows are left to check. One round trip tells, where `catch_up` takes three."""
        entities = self._request.services.catalog.entities
        if any(entities[index.entity].count_writes for index in self._indexes):
            return False
        self._learn_values(at_once=False)
        self._read_states()
        states = self._states.values()
        self.records = sum(state.records for state in states)
        is_ready = all(state.is_claimed and not state.has_work for state in states)
        return is_ready and self.is_built and self.records <= USUAL_RECORDS

    def check_rows(self) -> None:
        """After `looks_current`."""
        positions = {
            index.feed: Position(self._states[index.id].checksum, 0, 0, inf, None, None, False)
            for index in self._indexes
        }
        self.is_current = not self._changes.behind(positions)

    def catch_up(self, *, is_urgent: bool = False, is_worker: bool = False) -> Iterator[int]:
        self.is_current = False
        if not self._indexes:
            return
        now, positions = self._changes.positions([index.feed for index in self._indexes])
        self.records = sum(position.records for position in positions.values())
        is_usual = self.records <= USUAL_RECORDS
        pause = 0 if is_usual else self.records / _RECORDS_A_SECOND
        due = {feed: at for feed, at in positions.items() if is_usual or is_urgent or at.age >= pause}
        behind = self._changes.behind(due)
        self._learn_values(at_once=bool(behind))
        self._read_states()
        has_claimed = self._claim()
        waiting: list[tuple[Index, IndexState]] = []
        for index in self._indexes:
            if state := self._states.get(index.id):
                if not (is_usual or (is_worker and state.seconds_since_sweep >= pause)):
                    state = state._replace(unswept=None)
                if index.feed in behind or state.has_work:
                    waiting.append((index, state))
        if waiting:
            # Again, so that this worker knows at least the values that the states were read with.
            self._learn_values(at_once=True)
        for index, state in waiting:
            yield from self._update(index, state, behind.get(index.feed))
        # Vouching spares the next search its scan, where the tenant is large or its writes are counted.
        vouched = [
            feed for feed, at in due.items() if not at.is_quiet and (not is_usual or feed in now.marks)
        ]
        if vouched and self._states:
            self._changes.vouch(vouched, now)
        if waiting or has_claimed:
            self._read_states()
            self.drop_outdated()
        self.is_current = is_usual

    def queue_stale(self, index: Index, keys: Collection[Key]) -> list[Key]:
        """Those of the records that would be indexed otherwise now."""
        bodies = self._store.bodies_of(index, keys)
        now = documents_of(self._request, index.entity, list(keys))
        stale = [key for key in keys if key not in now or now[key].body != bodies.get(key)]
        self._store.queue(index, stale)
        return stale

    def embed(self) -> Iterator[int]:
        if not (self.embedder and self._vectors and self.model):
            return
        if not self._states:
            self._read_states()
        for index in self._indexes:
            if (state := self._states.get(index.id)) and not state.is_embedded:
                vectors = Vectors(self._database, self._vectors, self._request.state, index, self.model)
                after = ""
                while prose := vectors.missing(after, _EMBEDDED_AT_ONCE):
                    vectors.add(prose, self.embedder.unit_vectors(list(prose.values())))
                    after = max(prose)
                    yield len(prose)
                vectors.mark_complete(state.writes)

    def _learn_values(self, *, at_once: bool) -> None:
        """Known values may lag by a second. Text that was masked in that second would stay in the index."""
        known = self._request.services.known.of(self._request.state, self._request.sight.rulebook)
        if at_once:
            known.refresh()
        else:
            known.current()

    def _claim(self) -> bool:
        states = self._states
        unclaimed = [
            index
            for index in self._indexes
            if index.id not in states or (self._is_use and not states[index.id].is_claimed)
        ]
        for index in unclaimed:
            self._store.claim(index, _tightening(self._request))
        if unclaimed:
            self._read_states()
        return bool(unclaimed)

    def _read_states(self) -> None:
        self._states = self._store.states(self._indexes, self.model)

    def _update(self, index: Index, state: IndexState, lead: Lead | None) -> Iterator[int]:
        def queue(run: Run, page: Page) -> None:
            self._store.queue(index, [*page.written, *page.removed], run)

        # The queue first, so that searches that each have little time get further each time.
        yield from self._drain(index, state) if state.has_queue else ()
        yield from (0 for _ in (self._changes.follow(index.feed, queue, lead=lead) if lead else ()))
        if state.unswept:
            yield from self._sweep(index)
            self._store.mark_swept(index, state.unswept)
        yield from self._drain(index, state)
        if not state.is_built:
            self._store.mark_built(index)

    def _drain(self, index: Index, state: IndexState) -> Iterator[int]:
        after = ""
        while queued := self._store.queued(index, after, _PAGE):
            keys = [each.key for each in queued]
            self._store.write(index, queued, documents_of(self._request, index.entity, keys))
            if self._vectors and not state.is_built:
                inherit_vectors(self._database, self._request.tenant, index, [each.record for each in queued])
            after = queued[-1].record
            yield len(queued)

    def _sweep(self, index: Index) -> Iterator[int]:
        """Queues the records whose indexed text holds a value that has become known since."""
        after = ""
        while page := self._store.bodies(index, after, 4 * _PAGE):
            bodies = {key: body for _, key, body in page}
            self._store.queue(index, holding_known_values(self._request, index.entity, bodies))
            after = page[-1][0]
            yield 0

    def drop_outdated(self) -> None:
        """Removes what was indexed under an older policy or catalog."""
        request = self._request
        if _tightening(request) is None:
            rulebook = request.sight.rulebook
            current = indexes_of(request, rulebook.catalog.entities.keys() - rulebook.excluded)
            states = self._store.states(current, None)
            unbuilt = [
                each.entity for each in current if not (each.id in states and states[each.id].is_built)
            ]
            retention.drop_outdated(self._database, request.state, [each.id for each in current], unbuilt)


def within(seconds: float, work: Iterator[int]) -> None:
    """Time that went on waiting for other threads doesn't end it: a busy worker still finishes a small index."""
    deadline, least = time.monotonic() + seconds, time.thread_time() + seconds * _OWN_SHARE
    for _ in work:
        if time.monotonic() > deadline and time.thread_time() > least:
            return


def _tightening(request: Request) -> str | None:
    """The rules that the conversation has added, so that the worker can keep their index fresh too."""
    own: Policy = request.services.rulebook(request.state.policy, ()).policy
    added = request.sight.rulebook.policy.rules[len(own.rules) :]
    return Tightening(rules=added).model_dump_json() if added else None
