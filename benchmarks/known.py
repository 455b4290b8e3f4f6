"""Known values through `session.mask`: the cost of a large tenant, of a note, and in ordinary text.

python -m benchmarks.known [CONTACTS] [TEXT_FILE]

A call after a pause or a write comes a second later, when the index must have been checked again. No worker runs.
The file has one ordinary text a line. Without one, the texts are the docstrings of Python's own library.
"""

import importlib
import inspect
import itertools
import random
import statistics
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import psycopg

from benchmarks.harness import CONTACTS, medians, report
from tests.fixtures import installed
from underprompt import Principal
from underprompt.gate import known
from underprompt.masking.hits import merged
from underprompt.postgres.embedded import EmbeddedPostgres

SMALL, LARGE = "1", "2"
MODULES = "argparse asyncio calendar collections csv decimal difflib email.message http.server imaplib logging mailbox"
MODULES += (
    " pathlib pickle smtplib socket statistics subprocess tarfile threading turtledemo unittest zipfile"
)


def fill(dsn, large):
    from faker import Faker

    fake, pick = Faker(["es_ES", "en_GB", "en_US"]), random.Random(5)
    fake.seed_instance(5)
    given, family, streets = (
        [make() for _ in range(20_000)] for make in (fake.first_name, fake.last_name, fake.street_name)
    )
    with psycopg.connect(dsn) as connection, connection.cursor() as cursor:
        cursor.execute("INSERT INTO organisation VALUES (1), (2), (3)")
        with cursor.copy(
            "COPY contact (organisation_id, first_name, last_name, email, phone, address) FROM STDIN"
        ) as copy:
            for number in range(1000 + large):
                first, last = pick.choice(given), pick.choice(family)
                email = f"{first}.{last}{number}@example.org".lower().replace(" ", "")
                phone, address = (
                    f"6{pick.randrange(10**8):08}",
                    f"{pick.randrange(1, 300)} {pick.choice(streets)}",
                )
                copy.write_row((SMALL if number < 1000 else LARGE, first, last, email, phone, address))
        cursor.execute("ANALYZE")


def ordinary_texts(path):
    """In pieces of 200 characters."""
    if path:
        words = Path(path).read_text("utf-8").split()
    else:
        things = (thing for name in MODULES.split() for thing in vars(importlib.import_module(name)).values())
        members = (each for thing in things for each in (thing, *getattr(thing, "__dict__", {}).values()))
        texts = dict.fromkeys(inspect.getdoc(each) or "" for each in members if callable(each))
        words = [word for text in texts for word in text.split() if word.strip(".,").isalpha()]
    whole = " ".join(words)
    return [whole[at : at + 200] for at in range(0, len(whole) - 200, 200)][:4000]


def masker(project, tenant, texts):
    """Masks the next text, in a request of its own."""
    person, waiting = Principal("ana", tenant=tenant, roles=["member"]), iter(texts)

    def mask():
        with project.gate.session(person) as session:
            session.mask(next(waiting))

    return mask


def net_of(project, tenant):
    request = project.gate.operator(tenant)
    request.start()
    return request.text.nets[-1]


def mean_seconds(job, during=3):
    job()
    started, calls = time.perf_counter(), 0
    while (taken := time.perf_counter() - started) < during:
        job()
        calls += 1
    return taken / calls


def after_pauses(*jobs, rounds=9, before=bool):
    """Each job's median time as the first call after a pause. Pauses differ a little, so they meet a check at any point."""
    times = [[] for _ in jobs]
    for number in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            before()
            time.sleep(1 + number / rounds)
            taken += medians(job, rounds=1, warm_up=0)
    return [statistics.median(each) for each in times]


def insert_seconds(project):
    """What the host pays for a row, with no wait for the disk."""
    with psycopg.connect(project.dsn, autocommit=True, options="-c synchronous_commit=off") as host:
        insert = "INSERT INTO contact (organisation_id) VALUES (3)"
        return medians(lambda: host.execute(insert), rounds=1000)[0]


def measure(project, large, texts):
    for tenant in (SMALL, LARGE):
        started = time.perf_counter()
        list(known.catch_up(project.gate.operator(tenant)))
    print(f"building the index of {large:,} contacts: {time.perf_counter() - started:.1f} s")
    project.sql("VACUUM ANALYZE contact")

    def compare(how, times):
        return report(f"mask at {large:,} contacts, {how}", times[1], "1,000", times[0], at_most=2)

    small, big = (masker(project, tenant, itertools.cycle(texts)) for tenant in (SMALL, LARGE))
    met = [compare("new texts", medians(small, big, rounds=len(texts) // 4, warm_up=len(texts) // 4))]
    renames = itertools.count()

    def write():
        project.sql("UPDATE contact SET address = %s WHERE id IN (1, 1001)", f"{next(renames)} New Road")

    for setting in ("by default", "count_writes"):
        if setting == "count_writes":
            project.edit("[entities.contact]\n", "[entities.contact]\ncount_writes = true\n")
        met.append(compare(f"{setting}, mean of a busy worker", [mean_seconds(job) for job in (small, big)]))
        met.append(compare(f"{setting}, after a pause", after_pauses(small, big)))
        met.append(compare(f"{setting}, after a write", after_pauses(small, big, before=write)))
        # As after a long pause: nothing checks ahead, so the call does it all.
        project.gate.services.known.close()
        met.append(compare(f"{setting}, after a long pause", after_pauses(small, big, rounds=3)))
        times = after_pauses(small, big, rounds=3, before=write)
        met.append(compare(f"{setting}, after a write and a long pause", times))
        print(f"the host's insert, {setting}: {insert_seconds(project) * 1e6:.0f} µs")

    project.gate = project.new_gate()
    net, half = net_of(project, SMALL), len(texts) // 2
    for at in range(0, half, 20):
        net.find_many(texts[at : at + 20])
    for label in ("new to the worker", "met before"):
        started = time.process_time()
        for at in range(half, len(texts), 20):
            net.find_many(texts[at : at + 20])
        print(f"a 200 B note, {label}: {(time.process_time() - started) / (len(texts) - half) * 1e6:.1f} µs")

    tracemalloc.start()
    found = net_of(project, LARGE).find_many(texts)
    print(f"memory held for {large:,} contacts: {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB")
    tracemalloc.stop()
    hidden = sum(hit.end - hit.start for hits in map(merged, texts, found) for hit in hits)
    share = hidden / sum(map(len, texts))
    print(f"ordinary text masked at {large:,} contacts: {share:.2%}; target under 1%")
    return all(met) and share < 0.01


def main(large=1_000_000, path=None):
    large = int(large)
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedPostgres() as server,
        installed(server, Path(folder), CONTACTS, before=lambda dsn: fill(dsn, large)) as project,
    ):
        return measure(project, large, ordinary_texts(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
