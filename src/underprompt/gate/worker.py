"""The upkeep that no call waits for. Any number of workers may run it at once, and be stopped at any point."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from math import inf
from threading import Event
from typing import NamedTuple

from underprompt.core.errors import UnderpromptError
from underprompt.gate import known
from underprompt.gate.gate import Gate
from underprompt.gate.request import Request
from underprompt.gate.search import upkeep as search_upkeep
from underprompt.postgres import rotation
from underprompt.postgres.database import Database
from underprompt.postgres.log import proof as log_proof
from underprompt.postgres.log import records as log_records
from underprompt.postgres.stores import approvals, sign_ins
from underprompt.postgres.stores import history as history_store
from underprompt.postgres.stores import memories as memory_store
from underprompt.postgres.stores import vault as vault_store
from underprompt.postgres.tenants import all_tenants, delete_idle_rules, open_tenants

_SOON = 5
_MINUTE = 60
_HOUR = 3_600
_TICK_SECONDS = 0.5
_PROGRESS_SECONDS = 10
_TURN_SECONDS = 30
# A round of an index reads every tenant's rows. On a large database, rounds five seconds apart would never stop.
_REST_FOR_WORK = 4
_LONGEST_REST = 300

# One tenant's share of a job. It yields after each committed piece, with how much that was.
Task = Callable[[], Iterable[int]]


class Job(NamedTuple):
    name: str
    every_seconds: float
    tasks: Callable[[], list[Task]]


class Report(NamedTuple):
    job: str
    done: int
    error: UnderpromptError | None
    has_more: bool


def _until_none(work: Callable[[], int]) -> Iterator[int]:
    return iter(work, 0)


def jobs(gate: Gate) -> list[Job]:
    database = gate.services.database

    def overall(work: Callable[[Database], int]) -> Callable[[], list[Task]]:
        return lambda: [partial(_until_none, partial(work, database))]

    def in_each(
        tenants: Callable[[Database], list[str]], task: Callable[[str], Iterable[int]]
    ) -> Callable[[], list[Task]]:
        return lambda: [partial(task, tenant) for tenant in tenants(database)]

    def indexing(task: Callable[[Request], Iterable[int]]) -> Callable[[], list[Task]]:
        return in_each(open_tenants, lambda tenant: task(gate.operator(tenant or None)))

    def prune(tenant: str) -> Iterable[int]:
        return _until_none(partial(log_proof.prune_some, database, tenant))

    def end_rotation(tenant: str) -> Iterable[int]:
        return [rotation.retire_old_keys(database, tenant)]

    return [
        Job("Expired token batches deleted", _MINUTE, overall(vault_store.delete_expired)),
        Job("Expired approvals deleted", _MINUTE, overall(approvals.delete_expired)),
        Job("Expired sign-ins deleted", _MINUTE, overall(sign_ins.delete_expired)),
        Job("Old memories deleted", _HOUR, overall(memory_store.delete_expired)),
        Job("Old messages deleted", _HOUR, overall(history_store.delete_expired)),
        Job("Rules of old conversations deleted", _HOUR, overall(delete_idle_rules)),
        Job("Unused known values deleted", _HOUR, overall(known.delete_expired)),
        Job("Unused search indexes deleted", _HOUR, overall(search_upkeep.delete_expired)),
        Job("Log entries pruned", _HOUR, in_each(all_tenants, prune)),
        Job(
            "Log entries indexed",
            _SOON,
            in_each(log_records.unindexed_tenants, partial(log_records.index, database)),
        ),
        Job("Key rotations ended", _MINUTE, in_each(rotation.settled_tenants, end_rotation)),
        Job(
            "Pages of known values indexed",
            _SOON,
            indexing(lambda request: (1 for _ in known.catch_up(request))),
        ),
        Job("Records indexed for search", _SOON, indexing(search_upkeep.catch_up)),
        Job("Records embedded", _SOON, indexing(search_upkeep.embed)),
    ]


def run_once(todo: list[Job], stop: Event) -> Iterator[Report]:
    for job in todo:
        with closing(_pieces(job, turn_seconds=inf)) as pieces:
            for report in pieces:
                if report:
                    yield report
                if stop.is_set():
                    return


def run(todo: list[Job], stop: Event) -> Iterator[Report]:
    """Jobs that are due take turns, a piece each, so that building an index holds up no deletion."""
    due, worked = dict.fromkeys(todo, 0.0), dict.fromkeys(todo, 0.0)
    running: dict[Job, Generator[Report | None]] = {}
    while not stop.wait(0 if running else _TICK_SECONDS):
        for job in todo:
            if stop.is_set() or due[job] > (started := time.monotonic()):
                continue
            report = next(running.setdefault(job, _pieces(job, _TURN_SECONDS)))
            worked[job] += time.monotonic() - started
            if report:
                yield report
            if report and not report.has_more:
                rest = min(worked[job] * _REST_FOR_WORK, _LONGEST_REST)
                due[job] = time.monotonic() + (_SOON if report.error else max(job.every_seconds, rest))
                del running[job]
                worked[job] = 0
    for pieces in running.values():
        pieces.close()


def _pieces(job: Job, turn_seconds: float) -> Generator[Report | None]:
    """Yields after each piece: a report now and then, and at the end.

    A tenant that fails, or that has more than a turn's work, holds up no other. That work resumes next round.
    """
    done, failure, reported, is_cut_short = 0, None, time.monotonic(), True
    while is_cut_short and not failure:
        is_cut_short = False
        try:
            tasks = job.tasks()
        except UnderpromptError as error:
            tasks, failure = [], error
        for task in tasks:
            turn_ends = time.monotonic() + turn_seconds
            try:
                for count in task():
                    done += count
                    if is_time := time.monotonic() - reported > _PROGRESS_SECONDS:
                        reported = time.monotonic()
                    yield Report(job.name, done, None, has_more=True) if is_time else None
                    if count and time.monotonic() > turn_ends:
                        is_cut_short = True
                        break
            except UnderpromptError as error:
                failure = error
            yield None
    yield Report(job.name, done, failure, has_more=False)
