"""Revealing and rendering a 50-row table, beside a bare fetch of the same cells plus one committed insert.

No row is revealed twice, and each reveal is the first of its request, in another tenant than the last. The model's
query comes before it, untimed. The fetch reads only the table's columns and the key.
"""

import statistics
import time
from functools import partial

from benchmarks.call import CONVERSATIONS, EACH, ORDINARY, PEOPLE, TENANTS, arguments_of, fetch_page, pages
from benchmarks.harness import contacts, floor, report

ROWS = 50
TABLES = {
    "5 columns": ("first_name", "last_name", "email", "balance", "joined_on"),
    "every column, with notes": (*ORDINARY, "notes"),
}
SCOPES = ("one request", "a conversation", "a later request of a conversation")


def reveal_seconds(gate, page, scope):
    conversation = None if scope == SCOPES[0] else next(CONVERSATIONS)
    open_session = partial(gate.session, PEOPLE[page.tenant], conversation=conversation)
    with open_session() as first, open_session() as later:
        plan = {"parts": [{"type": "table", "result": first.call("query", arguments_of(page))["result"]}]}
        started = time.perf_counter()
        html = (later if scope == SCOPES[2] else first).reveal(plan).html
        taken = time.perf_counter() - started
    assert html.count("@example.") >= ROWS
    return taken


def fetch_seconds(fetch, page):
    started = time.perf_counter()
    fetch_page(fetch, page)
    return time.perf_counter() - started


def compare(gate, fetch, columns, scope):
    times = [
        (reveal_seconds(gate, page, scope), fetch_seconds(fetch, page))
        for page in pages(ROWS, TABLES[columns])
    ]
    ours, bare = map(statistics.median, zip(*times, strict=True))
    work = f"Reveal {ROWS} rows as HTML, {columns}, in {scope}"
    return report(work, ours, "fetch and insert", bare, at_most=3)


def main():
    with contacts(TENANTS, EACH) as project, floor(project.dsn) as fetch:
        met = [compare(project.new_gate(), fetch, each, scope) for each in TABLES for scope in SCOPES]
    return all(met)


if __name__ == "__main__":
    main()
