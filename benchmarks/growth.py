"""Each feature at ten times its usual size, beside the usual size: python -m benchmarks.growth

Each run is a whole request. Where a feature takes text or rows, they are new at each run. Memory is the peak that
Python allocates in this process, so it leaves out PostgreSQL and the process that parses documents.
"""

import sys
import tracemalloc
from functools import partial

from benchmarks.harness import contacts, medians, report
from tests.documents import pages
from underprompt import Principal
from underprompt.gate.log import Log
from underprompt.gate.search import upkeep as search_upkeep

USUAL, TIMES, TARGET = 20, 10, 12
WARM_UP, ROUNDS = 2, 9
RUNS = WARM_UP + ROUNDS + 1
COLUMNS = "first_name", "last_name", "email", "phone", "city", "notes"


class Features:
    """At one size, in a tenant with that many rows for each run. Each feature prepares, then gives its job."""

    def __init__(self, project, tenant, size):
        self.gate, self.size = project.gate, size
        self.session = partial(self.gate.session, Principal("ana", tenant, ["owner"]))
        self.operator = self.gate.operator(tenant)
        rows = project.sql(
            f"SELECT {', '.join(COLUMNS)} FROM contact WHERE organisation_id = %s ORDER BY id", tenant
        )
        self.rows = [dict(zip(COLUMNS, row, strict=True)) for row in rows]

    def rows_of(self, run):
        return self.rows[run * self.size : (run + 1) * self.size]

    def notes_of(self, run, feature):
        return [f"{feature} {run}: {row['notes']}" for row in self.rows_of(run)]

    def page(self, session, run):
        result = session.call("query", {"entity": "contact", "limit": self.size, "offset": run * self.size})
        assert len(result["rows"]) == self.size
        return result

    def mask(self):
        """notes in one text"""
        return lambda session, run: session.mask(" ".join(self.notes_of(run, "Note")))

    def query(self):
        """rows"""
        return lambda session, run: str(self.page(session, run))

    def protect(self):
        """rows"""
        return lambda session, run: session.protect(self.rows_of(run), entity="contact")

    def reveal(self):
        """rows as HTML"""
        results = [
            self.page(self.session(conversation=f"reveal {run}"), run)["result"] for run in range(RUNS)
        ]

        def job(session, run):
            html = session.reveal({"parts": [{"type": "table", "result": results[run]}]}).html
            assert html.count("@example.") >= self.size

        return job

    def search(self):
        """dozen records in the tenant"""
        for work in (search_upkeep.catch_up, search_upkeep.embed):
            sum(work(self.operator))

        def job(session, run):
            assert session.call("search", {"text": f"replacement warehouse order {run}"})["hits"]

        return job

    def history(self):
        """new turns"""
        return lambda session, run: session.mask_history(
            [{"role": "user", "content": note} for note in self.notes_of(run, "Turn")]
        )

    def memory(self):
        """memories"""
        for row in self.page(self.session(conversation="remember"), 0)["rows"]:
            with self.session(conversation="remember") as session:
                assert session.call("remember", {"text": f"Chase {row['ref']} on Mondays"})["remembered"]

        def job(session, _):
            assert str(session.call("memories")).count("Mondays") == self.size

        return job

    def log(self):
        """entries in a page"""
        for _ in range(self.size):
            self.session().call("query", {"entity": "contact", "limit": 2})

        def job(session, _):
            assert len(Log(session.request()).page(limit=self.size, titles=True).entries) == self.size

        return job

    def documents(self):
        """notes in a PDF, ten to a page"""
        files = []
        for run in range(RUNS):
            notes = self.notes_of(run, "Letter")
            files.append(
                pages.pdf(*(pages.column(notes[at : at + 10], points=6) for at in range(0, self.size, 10)))
            )
        return lambda session, run: session.read_document(files[run])

    def job(self, name):
        work, runs = getattr(self, name)(), iter(range(RUNS))

        def request():
            run = next(runs)
            with self.session(conversation=f"{name} {run}") as session:
                work(session, run)

        return request


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare(name, usual, large):
    jobs = large.job(name), usual.job(name)
    times, peaks = medians(*jobs, rounds=ROUNDS, warm_up=WARM_UP), list(map(peak_megabytes, jobs))
    work, against = f"{name}, {large.size} {getattr(Features, name).__doc__}", f"the usual {usual.size}"
    yield report(f"{work}, time", times[0], against, times[1], at_most=TARGET)
    yield report(f"{work}, memory", peaks[0], against, peaks[1], at_most=TARGET, unit="kB")


def main():
    with contacts(tenants=2, each=USUAL * TIMES * RUNS) as project:
        first = "SELECT id FROM contact WHERE organisation_id = 1 ORDER BY id LIMIT %s"
        project.sql(f"DELETE FROM contact WHERE organisation_id = 1 AND id NOT IN ({first})", USUAL * RUNS)
        usual, large = Features(project, "1", USUAL), Features(project, "2", USUAL * TIMES)
        names = "mask", "query", "protect", "reveal", "search", "history", "memory", "log", "documents"
        met = [is_met for name in names for is_met in compare(name, usual, large)]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
