"""The log, for a person whose role can `read_log`: pages, a chart's counts, export and verification."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import EXPORT, VIEW, AuditEvent
from underprompt.core.errors import Refusal
from underprompt.gate.log.sentences import sentence
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.records import Records
from underprompt.gate.reveal.standing import reauthorise
from underprompt.policy.catalog import REF
from underprompt.postgres.log import ledger
from underprompt.postgres.log import pages as log_reads
from underprompt.postgres.log import proof as log_proof
from underprompt.postgres.log import records as log_records
from underprompt.postgres.log.pages import REFUSED, Activity, Bucket, LogFilter
from underprompt.postgres.record_keys import spelt_key
from underprompt.postgres.tenants import existing_tenant, stored_tenant
from underprompt.vault.chain import open_reason, open_records
from underprompt.vault.vault import Entry

__all__ = ["REFUSED", "Activity", "Log", "LogEntry", "LogFilter", "LogPage", "SeenRecord"]

MAX_PAGE = 200
# Of each entity, in one entry.
MAX_TITLES = 5
_MAX_CHART_DAYS = 3_660
_EXPORT_BATCH = 2_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_EVERYTHING = LogFilter()
_ARGUMENTS = 9


@dataclass(frozen=True, repr=False)
class SeenRecord:
    entity: str
    # Its name or number now. None if it is gone or erased, or the viewer may not see it.
    title: str | None
    is_erased: bool = False


@dataclass(repr=False)
class LogEntry:
    id: int
    # In the viewer's time zone.
    at: datetime
    user: str
    channel: str
    tool: str
    purpose: str
    policy_version: int
    outcome: str
    latency_ms: float
    arguments: dict[str, Any]
    masked: int
    denied: int
    # How many records of each entity.
    counts: dict[str, int]
    # In the viewer's language.
    sentence: str = ""
    # What the person gave, as for breaking glass.
    reason: str | None = None
    # The first few of them, if the page was asked for with `titles`.
    records: list[SeenRecord] = field(default_factory=list[SeenRecord])


class LogPage(NamedTuple):
    entries: list[LogEntry]
    # Pass it as `after` for the next page. None on the last one.
    next: str | None


class Log:
    """One tenant's log. Making one raises `Refusal`, and logs that, unless the person may read it."""

    def __init__(self, request: Request) -> None:
        if not request.access.is_operator:
            request.start()
            reauthorise(request, request.event(VIEW))
        if not request.access.can("read_log"):
            request.step(VIEW, lambda _: request.require("read_log"))
        self._request = request
        self._database = request.services.database
        self._tenant = request.tenant

    def page(
        self,
        wanted: LogFilter = _EVERYTHING,
        *,
        after: str | None = None,
        limit: int = 50,
        titles: bool = False,
    ) -> LogPage:
        """The newest entries first. `titles` reads the records' names as the viewer, and is logged itself."""
        if not 1 <= limit <= MAX_PAGE:
            raise Refusal("too_large", f"A page has 1 to {MAX_PAGE} entries.")
        rows = self._reader(wanted)(_position(after), limit + 1, oldest_first=False, with_keys=titles)
        entries = self._entries(rows[:limit])
        if titles and any(sealed := [row[-1] for row in rows[:limit]]):
            # The page may hold keys newer than the ones that this worker last saw.
            self._request.refresh()
            self._request.step(VIEW, partial(self._add_titles, entries, sealed))
        return LogPage(
            entries, f"{(entries[-1].at - _EPOCH) // _TICK}_{entries[-1].id}" if rows[limit:] else None
        )

    def export(self, wanted: LogFilter = _EVERYTHING) -> Iterator[LogEntry]:
        """Every entry that matches, from the oldest, a batch at a time. The export is logged first."""
        read, request = self._reader(wanted), self._request
        if request.access.is_operator:
            # An operator can still export once the tenant's keys are destroyed, when no step can run.
            run = self._database.keeper.run
            ledger.note(run, existing_tenant(self._database, run, self._tenant), EXPORT, {})
        else:
            request.step(EXPORT, lambda _: None)

        def entries() -> Iterator[LogEntry]:
            after = None
            while rows := read(after, _EXPORT_BATCH, oldest_first=True, with_keys=False):
                yield from self._entries(rows)
                after = rows[-1][1], rows[-1][0]

        return entries()

    def activity(
        self, since: datetime, until: datetime | None = None, bucket: Bucket = "day"
    ) -> list[Activity]:
        """Reads and refusals in each bucket of the viewer's time zone, empty ones too."""
        zone = self._request.zone
        since, until = self._aware(since), self._aware(until or datetime.now(UTC))
        if (until - since).days > _MAX_CHART_DAYS:
            raise Refusal("too_large", f"A chart may span {_MAX_CHART_DAYS:,} days. Choose a later start.")
        found = log_reads.activity(self._database, self._tenant, since, until, bucket, zone.key)
        return [each._replace(start=each.start.astimezone(zone)) for each in found]

    def choices(self) -> dict[str, list[str]]:
        """What the filters `user`, `tool`, `channel` and `outcome` can be set to."""
        distinct = partial(log_reads.distinct, self._database, self._tenant)
        outcomes = ["ok", REFUSED, *distinct("outcome")]
        return {
            "user": distinct("actor"),
            "tool": distinct("tool"),
            "channel": distinct("channel"),
            "outcome": outcomes,
        }

    def verify(self, earlier: log_proof.Checkpoint | None = None) -> log_proof.Verification:
        return log_proof.verify(self._database, self._tenant, earlier)

    def _reader(self, wanted: LogFilter) -> partial[list[tuple[Any, ...]]]:
        if not all(
            text.isprintable() for text in (wanted.user, wanted.tool, wanted.outcome, wanted.channel) if text
        ):
            raise Refusal("invalid_arguments", "A filter holds a control character. Type it again.")
        since, until = (time and self._aware(time) for time in (wanted.since, wanted.until))
        record = self._record_hash(*wanted.record) if wanted.record else None
        dated = replace(wanted, since=since, until=until)
        return partial(log_reads.entry_rows, self._database, self._tenant, dated, record)

    def _record_hash(self, entity: str, key: object) -> int:
        database, access = self._database, self._request.access
        if not access.is_operator and not access.may_read(entity):
            raise Refusal("unknown_entity", "That entity isn't available to this account.")
        spelt = spelt_key(database, self._tenant, entity, key)
        log_records.index_all(database, self._tenant)
        state = stored_tenant(database, database.keeper.run, self._tenant)
        return log_records.record_hashes(state.keyring, entity, [spelt])[0] if state else 0

    def _aware(self, time: datetime) -> datetime:
        return time if time.tzinfo else time.replace(tzinfo=self._request.zone)

    def _entries(self, rows: list[tuple[Any, ...]]) -> list[LogEntry]:
        entries = list(map(self._entry, rows))
        if reasons := [
            (entry, row[-1]) for entry, row in zip(entries, rows, strict=True) if "reason" in entry.arguments
        ]:
            keyring = existing_tenant(self._database, self._database.keeper.run, self._tenant).keyring
            for entry, sealed in reasons:
                entry.reason = open_reason(keyring, sealed)
        return entries

    def _entry(self, row: tuple[Any, ...]) -> LogEntry:
        """A row has the entry's fields up to `counts`, then its sealed keys."""
        values, request = list(row[:-1]), self._request
        values[_ARGUMENTS], values[-1] = orjson.loads(row[_ARGUMENTS]), orjson.loads(values[-1] or "{}")
        entry = LogEntry(*values)
        entry.at = entry.at.astimezone(request.zone)
        said = entry.tool, entry.outcome, entry.arguments, entry.counts, entry.denied
        entry.sentence = sentence(*said, request.principal.locale)
        return entry

    def _add_titles(self, entries: list[LogEntry], sealed: list[bytes | None], event: AuditEvent) -> None:
        records = Records(Clearance(self._request, event, "reveal"))
        self._request.require("read_log")
        refs = [
            [
                Entry("ref", entity, None, key)
                for entity, keys in open_records(self._request.state.keyring, each).items()
                for key in sorted(keys, key=lambda key: (key is None, len(str(key)), key))[:MAX_TITLES]
            ]
            for each in sealed
        ]
        rows = {ref: records.record(ref, [REF]) for ref in {ref for each in refs for ref in each}}
        records.read()
        for entry, each in zip(entries, refs, strict=True):
            titles = (rows[ref]()[0].value for ref in each)
            entry.records = [
                SeenRecord(ref.entity or "", None if title is None else str(title), ref.key is None)
                for ref, title in zip(each, titles, strict=True)
            ]


def _position(cursor: str | None) -> tuple[datetime, int] | None:
    if not cursor:
        return None
    try:
        ticks, number = map(int, cursor.split("_"))
        return _EPOCH + ticks * _TICK, number
    except (ValueError, OverflowError):
        raise Refusal(
            "invalid_arguments", "That isn't a page of the log. Start again from the first."
        ) from None
