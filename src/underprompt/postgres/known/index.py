"""Known values for a worker: each tenant's index, brought up to date before a text meets it."""

import os
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial

from underprompt.core.errors import Refusal, Unavailable
from underprompt.masking.nets.known import Hidden, KnownValues
from underprompt.policy.rulebook import Rulebook
from underprompt.postgres.database import Database
from underprompt.postgres.feeds.changes import LARGE_RECORDS, Changes, Lead, Position
from underprompt.postgres.feeds.feed import Feed
from underprompt.postgres.known.ahead import Ahead
from underprompt.postgres.known.feeds import KnownFeed, KnownPlan
from underprompt.postgres.known.lookups import StoredLookups
from underprompt.postgres.known.store import Digests, KnownStore, view_key
from underprompt.postgres.tenants import TenantState

FRESH_SECONDS = 1.0
# A request that has caught up for this long gives way. What it did is kept.
PATIENCE_SECONDS = 10.0
# A check is written down this often in any case, to show that the feed is in use.
_IN_USE_SECONDS = 3600
_LEAST_NOTICE, _MOST_NOTICE = 0.1, 0.6
_CACHED_PLANS = 256
_MOST_WEIGHT = 600_000
_WEIGHT_OF_A_TENANT = 100
_USES_BETWEEN_WEIGHINGS = 16


class TenantIndex:
    def __init__(
        self, database: Database, state: TenantState, plan: KnownPlan, key: bytes | None, ahead: Ahead
    ) -> None:
        self.plan = plan
        self._ahead = ahead
        self._is_large = False
        self._check_seconds = 0.0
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

    def current(self) -> StoredLookups:
        """Holds every value that was committed over a second ago. Raises `Unavailable` if it can't."""
        if (asked := time.monotonic()) >= self._fresh_until:
            self._refresh(asked, FRESH_SECONDS)
        if self._is_large:
            self._ahead.keep(self)
        lookups = self._lookups
        if (trimmed := lookups.trimmed()) is not lookups:
            with self._lock:
                if self._lookups is lookups:
                    self._lookups = trimmed
        return trimmed

    def refresh(self) -> None:
        """Takes in every value that has been committed by now."""
        self._refresh(time.monotonic(), 0)

    @property
    def due(self) -> float:
        """When a check must start so that no request waits for it. Never, if checks would run back to back."""
        return self._fresh_until - self._notice if self._notice < _MOST_NOTICE else float("inf")

    @property
    def _notice(self) -> float:
        return self._check_seconds * 1.25 + _LEAST_NOTICE

    def check_early(self) -> None:
        """Does nothing while another worker is scanning, and takes its word afterwards."""
        trusted_seconds = FRESH_SECONDS - self._notice
        _, positions = self._changes.positions(list(self.plan.feeds))
        feed, at = max(positions.items(), key=lambda each: (each[1].queued is None) * each[1].records)
        needs_no_scan = at.queued is not None or at.age < trusted_seconds
        if needs_no_scan or self._changes.claim(feed, min(self._notice, trusted_seconds)):
            self._refresh(time.monotonic(), trusted_seconds)

    def _refresh(self, asked: float, trusted_seconds: float) -> None:
        if not self._lock.acquire(timeout=PATIENCE_SECONDS):
            raise _behind()
        try:
            if asked - trusted_seconds >= self._fresh_until - FRESH_SECONDS:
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
            self._check_seconds = time.monotonic() - started
            for feed, lead in behind.items():
                yield from self.follow(self.plan.feeds[feed], lead)
            if behind:
                _, positions = changes.positions(feeds)
            if vouches or any(_is_worth_vouching(positions[feed], feed in now.marks) for feed in unsure):
                changes.vouch(list(unsure), now)
        self._adopt(positions, started - oldest + FRESH_SECONDS)

    def follow(self, known: KnownFeed, lead: Lead | None = None) -> Iterator[int]:
        return self._changes.follow(known.feed, partial(known.store, self.store, self.digests), lead=lead)

    def _adopt(self, positions: dict[Feed, Position], fresh_until: float) -> None:
        revisions = {feed: at.revision for feed, at in positions.items()}
        if revisions != self._revisions:
            records = sum(at.records for at in positions.values())
            self._is_large = records >= LARGE_RECORDS
            self._revisions, self._lookups = revisions, StoredLookups(self.store, self.digests, records)
        self._fresh_until = fresh_until


def _is_worth_vouching(at: Position, is_queued: bool) -> bool:
    """It takes a commit, and spares other workers a scan or a stretch of the queue."""
    saves_work = not at.is_quiet and (is_queued or at.records >= LARGE_RECORDS)
    return saves_work or (at.records > 0 and at.age > _IN_USE_SECONDS)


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
        self._indexes: OrderedDict[tuple[int, str, str, KnownPlan], TenantIndex] = OrderedDict()
        self._uses = 0
        # By process, as the indexes are: a fork has no threads, and may copy a lock that one of them held.
        self._ahead = defaultdict[int, Ahead](Ahead)
        self.plan = lru_cache(_CACHED_PLANS)(KnownPlan)

    @cached_property
    def _view_key(self) -> bytes:
        return view_key(self._database)

    def net(self, state: TenantState, rulebook: Rulebook) -> KnownValues:
        def current() -> tuple[StoredLookups, Hidden]:
            index = self.of(state, rulebook)
            return index.current(), index.plan.hidden

        return KnownValues(current)

    def of(self, state: TenantState, rulebook: Rulebook) -> TenantIndex:
        plan = self.plan(rulebook)
        key = self._view_key if plan.has_withheld else None
        name = os.getpid(), state.tenant, state.revision, plan
        with self._lock:
            if name not in self._indexes:
                self._indexes[name] = TenantIndex(self._database, state, plan, key, self._ahead[os.getpid()])
                self._uses += _USES_BETWEEN_WEIGHINGS
            self._indexes.move_to_end(name)
            index = self._indexes[name]
            # Weighing takes longer the more tenants there are, so it is done less often then.
            self._uses += 1
            if self._uses > max(_USES_BETWEEN_WEIGHINGS, len(self._indexes) // _USES_BETWEEN_WEIGHINGS):
                self._uses = 0
                self._evict()
            return index

    def close(self) -> None:
        self._ahead[os.getpid()].stop()

    @property
    def weight(self) -> int:
        return sum(index.weight for index in self._indexes.values())

    def _evict(self) -> None:
        weight = self.weight
        while weight > _MOST_WEIGHT and len(self._indexes) > 1:
            weight -= self._indexes.popitem(last=False)[1].weight
