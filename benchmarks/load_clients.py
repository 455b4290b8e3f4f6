"""The load run's records and clients. Every value is a word that only one tenant has, so a leak can't pass unseen."""

import itertools
import json
import random
import re
import threading
import time
from collections import Counter
from contextlib import suppress

import psycopg

from benchmarks.load_worker import Ask, Reply

CONTACTS_EACH = 40
SCHEMA = """
CREATE TABLE organisation (id integer PRIMARY KEY);
CREATE TABLE contact (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation,
  first_name text, last_name text, email text, phone text, city text, team text, notes text
);
CREATE INDEX ON contact (organisation_id, id);
"""
HIDDEN = {"first_name", "last_name", "email", "phone"}
# The model sees it until the policy is tightened. It sees `team` throughout.
TIGHTENED = "city"
NOTE = "The delivery for {first_name} {last_name} is late. Call {phone} or write to {email}, who is now in {city}."
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORD = re.compile(r"\w+")
_BACK_OFF_SECONDS = 0.1
_REPLY_SECONDS = 60


class Records:
    def __init__(self, tenants):
        self.tenants = [str(number + 1) for number in range(tenants)]
        # From each word to its tenant and field.
        self.owners = {}
        self._random = random.Random(9)
        self.contacts = {
            tenant: [self._contact(tenant) for _ in range(CONTACTS_EACH)] for tenant in self.tenants
        }

    def _contact(self, tenant):
        words = {
            field: "".join(self._random.choices(_SYLLABLES, k=6))
            for field in ("first_name", "last_name", "email", "city", "team")
        }
        words["phone"] = str(610_000_000 + len(self.owners))
        assert self.owners.keys().isdisjoint(words.values())
        self.owners |= {word: (tenant, field) for field, word in words.items()}
        contact = {field: word.title() for field, word in words.items()} | {
            "email": f"{words['email']}@example.org"
        }
        return contact | {"notes": NOTE.format(**contact), "organisation_id": tenant}

    def fill(self, dsn):
        rows = [contact for contacts in self.contacts.values() for contact in contacts]
        with psycopg.connect(dsn) as connection, connection.cursor() as cursor:
            cursor.execute("INSERT INTO organisation SELECT generate_series(1, %s)", [len(self.tenants)])
            with cursor.copy(f"COPY contact ({', '.join(rows[0])}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(list(row.values()))
            cursor.execute("ANALYZE")

    def found_in(self, text):
        """The (tenant, field) of each value in the text."""
        return {self.owners[word] for word in self.owners.keys() & _WORD.findall(text.lower())}


class Clients:
    """They check each reply as it comes. They stop at `most_requests` or the `deadline`, or when told."""

    def __init__(self, records, workers, most_requests, deadline):
        self.records, self.workers = records, workers
        self.stop = threading.Event()
        self.tightened_tenants = set()
        self.served = 0
        self.latencies = []
        # Requests that failed, by outcome, and what the replies held, by kind.
        self.errors, self.seen = Counter(), Counter()
        # The (id, tenant, tool) of each result that left a worker.
        self.released = set()
        # The (worker, tenant) pairs that were served since the last failure.
        self._served_since = set()
        self._ids = iter(range(most_requests))
        self._deadline = deadline
        self._lock = threading.Lock()

    def are_all_served(self):
        return len(self._served_since) == len(self.workers) * len(self.records.tenants)

    def forget_served(self):
        self._served_since.clear()

    def run(self, number):
        """One client. Each conversation's requests alternate between the workers."""
        pick, connections = random.Random(number), {}
        tenants = itertools.islice(itertools.cycle(self.records.tenants), number, None)
        for visit, tenant in enumerate(tenants):
            if self.stop.is_set():
                break
            workers = itertools.cycle(pick.sample(self.workers, len(self.workers)))

            def ask(tool, arguments, who=(tenant, f"user{number}", f"c{visit}"), workers=workers):
                return self._request(connections, next(workers), (*who, tool, arguments))

            self._converse(ask, pick, pick.choice(self.records.contacts[tenant]))
        for connection in connections.values():
            connection.close()

    def _converse(self, ask, pick, contact):
        fields = ["first_name", "last_name", "email", "phone", "team", "notes"]
        if pick.random() < 0.2:
            question = ask("mask", "Where is the delivery for {first_name} {last_name}?".format(**contact))
            result = question and ask("search", {"text": question, "limit": 3})
            hits = json.loads(result)["hits"] if result else None
            part = hits and {"type": "card", "refs": [hits[0]["ref"]], "fields": fields}
        else:
            result = ask(
                "query", {"entity": "contact", "limit": 10, "offset": pick.randrange(CONTACTS_EACH - 10)}
            )
            part = result and {"type": "table", "result": json.loads(result)["result"], "fields": fields}
        if part:
            ask("reveal", {"parts": [part]})

    def _request(self, connections, worker, content):
        """What the model got, or None if the request failed."""
        number = next(self._ids, None)
        if number is None or time.monotonic() > self._deadline:
            self.stop.set()
            return None
        ask = Ask(f"r{number}", *content)
        is_tightened, started = ask.tenant in self.tightened_tenants, time.perf_counter()
        reply = Reply("worker_down")
        with suppress(EOFError, OSError):
            connection = connections.pop(worker, None) or worker.connect()
            connection.send(ask)
            if connection.poll(_REPLY_SECONDS):
                reply, connections[worker] = connection.recv(), connection
            else:
                reply = Reply("no_reply")
        with self._lock:
            self._note(worker, ask, reply, is_tightened, time.perf_counter() - started)
        if reply.outcome == "ok":
            return reply.for_model
        time.sleep(_BACK_OFF_SECONDS)
        return None

    def _note(self, worker, ask, reply, is_tightened, seconds):
        at_model, at_person = self.records.found_in(reply.for_model), self.records.found_in(reply.for_person)
        fields = {field for _, field in at_model}
        self.seen["foreign"] += any(tenant != ask.tenant for tenant, _ in at_model | at_person)
        self.seen["hidden"] += bool(fields & HIDDEN)
        if is_tightened and "team" in fields:
            self.seen["rows after tightening"] += 1
        self.seen["after tightening" if is_tightened else "before tightening"] += TIGHTENED in fields
        self.seen["revealed"] += any(field in HIDDEN for _, field in at_person)
        if reply.outcome == "ok" or at_model or at_person:
            self.released.add((ask.id, ask.tenant, ask.tool))
        if reply.outcome == "ok":
            self.served += ask.tool != "mask"
            self.latencies.append(seconds)
            self._served_since.add((worker, ask.tenant))
        else:
            self.errors[reply.outcome] += 1
            self.forget_served()
