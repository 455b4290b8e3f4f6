"""Known values for a worker: each tenant's index, brought up to date before a text meets it."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial

from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.words import Words
from underprompt.masking.known import Hidden, KnownValues
from underprompt.policy.rulebook import Rulebook
from underprompt.postgres.changes import Changes, Feed, Position, number_for
from underprompt.postgres.database import Database
from underprompt.postgres.known.feeds import KnownFeed, KnownPlan
from underprompt.postgres.known.lookups import StoredLookups
from underprompt.postgres.known.store import Digests, KnownStore, view_key
from underprompt.postgres.tenants import TenantState

FRESH_SECONDS = 1.0
# A request that has caught up for this long gives way. What it did is kept.
PATIENCE_SECONDS = 10.0
# A check that took this long is worth a commit, to spare other workers theirs.
_SLOW_CHECK_SECONDS = 0.02
# And one is written this often in any case, to show that the feed is in use.
_IN_USE_SECONDS = 3600
_CACHED_PLANS = 256
_MOST_WEIGHT = 600_000
_WEIGHT_OF_A_TENANT = 100
_USES_BETWEEN_WEIGHINGS = 16


class TenantIndex:
    def __init__(self, database: Database, state: TenantState, plan: KnownPlan, key: bytes | None) -> None:
        self.plan = plan
        self.store = KnownStore(database, state)
        self.digests = Digests(state, key)
        self._changes = Changes(database, state)
        self._lock = threading.Lock()
        self._fresh_until = float("-inf")
        self._revisions: dict[Feed, int] = {}
        self._lookups = StoredLookups(self.store, self.digests, 0)

    @property
    def weight(self) -> int:
        return _WEIGHT_OF_A_TENANT + self._lookups.weight

    @property
    def revision(self) -> int:
        """Changes when the values do."""
        return number_for(sorted(self._revisions.values()))

    def current(self) -> StoredLookups:
        """Holds every value that was committed over a second ago. Raises `Unavailable` if it can't."""
        if (asked := time.monotonic()) >= self._fresh_until:
            self._refresh(asked, FRESH_SECONDS)
        lookups = self._lookups
        if (trimmed := lookups.trimmed()) is not lookups:
            with self._lock:
                if self._lookups is lookups:
                    self._lookups = trimmed
        return trimmed

    def refresh(self) -> None:
        """Takes in every value that has been committed by now."""
        self._refresh(time.monotonic(), 0)

    def _refresh(self, asked: float, trusted_seconds: float) -> None:
        if not self._lock.acquire(timeout=PATIENCE_SECONDS):
            raise _behind()
        try:
            if asked >= self._fresh_until or not trusted_seconds:
                for left in self._catch_up(trusted_seconds):
                    if left and time.monotonic() > asked + PATIENCE_SECONDS:
                        raise _behind()
        except Refusal:
            raise _behind() from None
        finally:
            self._lock.release()

    def catch_up(self) -> Iterator[int]:
        """Looks now, and tells other workers. Yields about how many rows of a feed are left after each page."""
        pages = self._catch_up(0, vouches=True)
        while True:
            # Never held across a yield: the worker's next job runs in this thread, and may want it.
            with self._lock:
                left = next(pages, None)
            if left is None:
                return
            yield left

    def _catch_up(self, trusted_seconds: float, *, vouches: bool = False) -> Iterator[int]:
        feeds, changes, started = list(self.plan.feeds), self._changes, time.monotonic()
        if not feeds:
            self._fresh_until = float("inf")
            return
        now, positions = changes.positions(feeds)
        unsure = {feed: at for feed, at in positions.items() if not 0 <= at.age < trusted_seconds}
        oldest = max((at.age for feed, at in positions.items() if feed not in unsure), default=0)
        if unsure:
            behind = changes.behind(unsure)
            yield from self.follow(self.plan.feeds[feed] for feed in behind)
            is_slow = time.monotonic() - started > _SLOW_CHECK_SECONDS
            is_unused = any(at.records and at.age > _IN_USE_SECONDS for at in unsure.values())
            is_recounted = any(feed in now.marks and not at.is_quiet for feed, at in unsure.items())
            if vouches or is_slow or is_unused or is_recounted:
                changes.vouch(list(unsure), now)
            if behind:
                _, positions = changes.positions(feeds)
        self._adopt(positions, started - oldest + FRESH_SECONDS)

    def follow(self, feeds: Iterable[KnownFeed]) -> Iterator[int]:
        for known in feeds:
            yield from self._changes.follow(known.feed, partial(known.store, self.store, self.digests))

    def _adopt(self, positions: dict[Feed, Position], fresh_until: float) -> None:
        revisions = {feed: at.revision for feed, at in positions.items()}
        if revisions != self._revisions:
            records = sum(at.records for at in positions.values())
            self._revisions, self._lookups = revisions, StoredLookups(self.store, self.digests, records)
        self._fresh_until = fresh_until


def _behind() -> Unavailable:
    return Unavailable(
        "unavailable",
        "The index of this tenant's hidden values is catching up. Try again, or run `underprompt worker`.",
    )


class KnownIndexes:
    """The indexes that this worker has used lately, within one limit of memory."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._indexes: OrderedDict[tuple[str, str, KnownPlan], TenantIndex] = OrderedDict()
        self._uses = 0
        self.plan = lru_cache(_CACHED_PLANS)(KnownPlan)

    @cached_property
    def _view_key(self) -> bytes:
        return view_key(self._database)

    def net(self, state: TenantState, rulebook: Rulebook, words_of: Callable[[str], Words]) -> KnownValues:
        def current() -> tuple[StoredLookups, Hidden]:
            index = self.of(state, rulebook)
            return index.current(), index.plan.hidden

        return KnownValues(current, words_of)

    def of(self, state: TenantState, rulebook: Rulebook) -> TenantIndex:
        plan = self.plan(rulebook)
        key, name = self._view_key if plan.has_withheld else None, (state.tenant, state.revision, plan)
        with self._lock:
            if name not in self._indexes:
                self._indexes[name] = TenantIndex(self._database, state, plan, key)
                self._uses += _USES_BETWEEN_WEIGHINGS
            self._indexes.move_to_end(name)
            index = self._indexes[name]
            # Weighing takes longer the more tenants there are, so it is done less often then.
            self._uses += 1
            if self._uses > max(_USES_BETWEEN_WEIGHINGS, len(self._indexes) // _USES_BETWEEN_WEIGHINGS):
                self._uses = 0
                self._evict()
            return index

    @property
    def weight(self) -> int:
        return sum(index.weight for index in self._indexes.values())

    def _evict(self) -> None:
        weight = self.weight
        while weight > _MOST_WEIGHT and len(self._indexes) > 1:
            weight -= self._indexes.popitem(last=False)[1].weight
