"""A tool call with everything on, beside a bare fetch plus one committed insert: python -m benchmarks.call

Each case has a new process, which reads no row twice and moves to another tenant at every call. So every name is new
to it. The cases marked "seen before" read one page again and again: no text or result is cached, but words are.
The comparison with Presidio needs presidio-analyzer and the model en_core_web_lg.
"""

import itertools
import os
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import anyio.from_thread
import anyio.lowlevel
import orjson

from benchmarks.harness import contacts, floor, joining_day, medians, report
from underprompt import Gate, Principal

TENANTS, EACH = 16, 420
FLOOR = "a bare fetch and one insert"
ORDINARY = ("first_name", "last_name", "email", "phone", "address", "iban", "city", "balance", "joined_on")
CASES = {"of ordinary fields": ORDINARY, "with notes": (*ORDINARY, "notes")}
PEOPLE = {tenant: Principal("ana", tenant=str(tenant), roles=["member"]) for tenant in range(1, TENANTS + 1)}
CONVERSATIONS = map(str, itertools.count())
# The rows of each tenant that are read before the timing starts.
FIRST_ROWS = 20


class Page(NamedTuple):
    rows: int
    tenant: int
    since: date
    fields: tuple[str, ...]


def pages(rows, fields):
    """Each starts at a date, since an OFFSET would add the same work to both sides and flatter the ratio."""
    skipped = range(FIRST_ROWS, EACH - rows + 1, rows)
    return [Page(rows, tenant, joining_day(count), fields) for count in skipped for tenant in PEOPLE]


def paging(job, each_page):
    """A job that takes the next page at each run."""
    return partial(next, map(job, each_page))


def arguments_of(page):
    return {
        "entity": "contact",
        "select": page.fields,
        "where": [{"field": "joined_on", "op": "gte", "values": [page.since.isoformat()]}],
        "order_by": [{"field": "joined_on"}],
        "limit": page.rows,
    }


def as_json(result, page):
    assert len(result["rows"]) == page.rows
    return str(result)


def call(gate, page, conversation=None):
    """A whole request: open a session, make the call, write its result as JSON, and close."""
    with gate.session(PEOPLE[page.tenant], conversation=conversation) as session:
        return as_json(session.call("query", arguments_of(page)), page)


async def acall(gate, page, conversation=None):
    async with gate.session(PEOPLE[page.tenant], conversation=conversation) as session:
        return as_json(await session.acall("query", arguments_of(page)), page)


def started_gate(config, fields):
    """A worker that has served each tenant once."""
    gate = Gate.from_config(config)
    for tenant in PEOPLE:
        call(gate, Page(FIRST_ROWS, tenant, joining_day(0), fields))
    return gate


def fetch_page(fetch, page):
    return fetch(page.rows, page.tenant, page.since, ", ".join(("id", *page.fields)))


def warm(config, dsn, rows, case, is_async, is_stored, is_new=True):
    each_page = pages(rows, CASES[case]) if is_new else pages(rows, CASES[case])[:1] * 100
    with (
        started_gate(config, CASES[case]) as gate,
        floor(dsn) as fetch,
        anyio.from_thread.start_blocking_portal() as portal,
    ):

        def whole_call(page):
            run = partial(portal.call, acall) if is_async else call
            return run(gate, page, next(CONVERSATIONS) if is_stored else None)

        # Reaching the event loop from this thread is the benchmark's cost, and not the call's.
        reach = partial(portal.call, anyio.lowlevel.checkpoint) if is_async else bool
        jobs = paging(partial(fetch_page, fetch), each_page), paging(whole_call, each_page), reach
        bare, ours, reaching = medians(*jobs, rounds=len(each_page), warm_up=0)
    work = f"{rows}-row call {case}{', in a conversation' * is_stored}{', async' * is_async}"
    work += "" if is_new else ", seen before"
    return report(work, ours - reaching, FLOOR, bare, at_most=3 if rows <= 20 else 6)


def beside_presidio(config, dsn):
    """The peer finds the personal values in each row, as one text, and does nothing with them."""
    work = "20-row call with notes"
    if not (find_spec("presidio_analyzer") and find_spec("en_core_web_lg")):
        print(f"{work}: not compared with Presidio, which needs presidio-analyzer and en_core_web_lg")
        return True
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import AnalyzerEngine

    engine, each_page = AnalyzerEngine(), pages(20, CASES["with notes"])

    def peer(page):
        rows = fetch_page(fetch, page)
        return [engine.analyze(orjson.dumps(row, default=str).decode(), "en") for row in rows]

    # One after the other, since the peer's turns would outlast the second for which known values are trusted.
    with floor(dsn) as fetch:
        [theirs] = medians(paging(peer, each_page), rounds=9, warm_up=1)
    with started_gate(config, CASES["with notes"]) as gate:
        [ours] = medians(paging(partial(call, gate), each_page), rounds=len(each_page), warm_up=0)
    return report(work, ours, "psycopg plus Presidio", theirs, faster=50)


def main():
    with contacts(TENANTS, EACH) as project, ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:

        def apart(measure, *case):
            return processes.submit(measure, project.config, project.dsn, *case).result()

        sizes = (20, "of ordinary fields"), (20, "with notes"), (200, "with notes")
        met = [
            apart(warm, *size, *way) for size in sizes for way in itertools.product((False, True), repeat=2)
        ]
        met += [
            apart(warm, *size, False, is_stored, False) for size in sizes[1:] for is_stored in (False, True)
        ]
        return all([*met, apart(beside_presidio)])


if __name__ == "__main__":
    main()
