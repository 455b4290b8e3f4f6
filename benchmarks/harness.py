"""What the benchmarks share: a durable server, the floor that a call is held to, and timing side by side."""

import json
import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import psycopg

from tests.fixtures import installed
from underprompt.postgres.embedded import EmbeddedPostgres

# The variable that names the file in which `python -m benchmarks` collects the ratios.
RATIOS_FILE = "BENCHMARK_RATIOS"
# Each tenant's people differ, and each note names its contact or holds one of their values.
CONTACTS = """
CREATE TABLE organisation (id integer PRIMARY KEY);
CREATE TABLE contact (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation,
  first_name text, last_name text, email text, phone text, address text, iban text,
  city text, balance numeric(12, 2), joined_on date, notes text
);
CREATE INDEX ON contact (organisation_id, id);
CREATE INDEX ON contact (organisation_id, joined_on, id);
CREATE TABLE floor_log (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz DEFAULT now(), entry text);
"""
NOTE_ENDINGS = (
    "{first_name} asked us to send the receipt to {email} instead.",
    "Left a voicemail on {phone}, and will try again tomorrow.",
    "Hablar con {first_name} {last_name} antes de emitir la factura.",
    "Nothing else to report on this account for now.",
)
NOTE_STARTS = (
    "The replacement part left the warehouse this morning and should arrive within three working days.",
    "El cliente prefiere recibir las facturas a final de mes y pagar por transferencia bancaria.",
    "We checked the account and can see no further charges since the statement of 2026-03-14.",
)


def joining_day(place):
    """One contact joins each tenant each day."""
    return date(2015, 1, 1) + timedelta(place)


def fill_contacts(dsn, tenants, each):
    from faker import Faker

    fake = Faker(["es_ES", "en_GB"])
    fake.seed_instance(11)
    with psycopg.connect(dsn) as connection, connection.cursor() as cursor:
        cursor.execute("INSERT INTO organisation SELECT generate_series(1, %s)", [tenants])
        columns = "first_name, last_name, email, phone, address, iban, city, balance, joined_on, notes, organisation_id"
        with cursor.copy(f"COPY contact ({columns}) FROM STDIN") as copy:
            for number in range(tenants * each):
                person = {
                    "first_name": fake.first_name(),
                    "last_name": fake.last_name(),
                    "email": fake.safe_email(),
                    "phone": fake.phone_number(),
                    "address": fake.street_address(),
                    "iban": fake.iban(),
                }
                note = (
                    f"{fake.random_element(NOTE_STARTS)} Order {number}. {fake.random_element(NOTE_ENDINGS)}"
                )
                rest = (
                    fake.city(),
                    number * 7 % 900 + 0.5,
                    joining_day(number // tenants),
                    note.format(**person),
                )
                copy.write_row((*person.values(), *rest, number % tenants + 1))
        cursor.execute("ANALYZE")


@contextmanager
def contacts(tenants=5, each=200):
    """An installed project of contacts with notes, on a server that syncs its commits to disk."""
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedPostgres() as server,
        installed(
            server, Path(folder), CONTACTS, before=lambda dsn: fill_contacts(dsn, tenants, each)
        ) as project,
    ):
        yield project


@contextmanager
def floor(dsn):
    """Gives a bare fetch of a tenant's contacts from a day on, plus one committed insert."""
    with psycopg.connect(dsn, autocommit=True) as connection:

        def fetch(rows, tenant, since, columns):
            query = (
                f"SELECT {columns} FROM contact WHERE organisation_id = %s AND joined_on >= %s"
                f" ORDER BY joined_on, id LIMIT {rows}"
            )
            found = connection.execute(query, [tenant, since]).fetchall()
            assert len(found) == rows
            connection.execute("INSERT INTO floor_log (entry) VALUES (%s)", ["read contacts"])
            return found

        yield fetch


def medians(*jobs, rounds=200, warm_up=10):
    """Each job's median seconds. They take turns, so that a busy moment slows them all."""
    times = [[] for _ in jobs]
    for _ in range(warm_up + rounds):
        for job, taken in zip(jobs, times, strict=True):
            started = time.perf_counter()
            job()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken[warm_up:]) for taken in times]


class Ratio(NamedTuple):
    work: str
    against: str
    value: float
    target: float
    # Whether `value` is how many times faster we are. If not, it is our cost as a multiple of theirs.
    is_speed_up: bool

    @property
    def margin(self):
        """1 at the target, and more beyond it."""
        return self.value / self.target if self.is_speed_up else self.target / self.value

    @property
    def cells(self):
        """The figure, the target and the verdict, in words."""
        verdict = "met" if self.margin >= 1 else "MISSED"
        if self.is_speed_up:
            figure = f"{self.value:.1f}x faster" if self.value >= 1 else f"{1 / self.value:.1f}x slower"
            return figure, f"{self.target}x faster", verdict
        return f"{self.value:.2f}x", f"at most {self.target}x", verdict


def report(work, ours, against, theirs, *, at_most=None, faster=None, unit="ms"):
    """Prints one ratio beside its target, and returns whether it is met. Give seconds, or megabytes with `unit="kB"`."""
    ratio = Ratio(work, against, theirs / ours if faster else ours / theirs, faster or at_most, bool(faster))
    figure, target, verdict = ratio.cells
    amounts = f"{ours * 1000:.3f} {unit} against {theirs * 1000:.3f} {unit} for {against}"
    print(f"{work}: {figure} ({amounts}); target {target}: {verdict}", flush=True)
    if path := os.environ.get(RATIOS_FILE):
        with Path(path).open("a") as file:
            print(json.dumps(list(ratio)), file=file)
    return ratio.margin >= 1
