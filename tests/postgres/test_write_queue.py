"""`count_writes`: a feed reads the queued rows alone, scans where the queue can't tell, and never hinders the host."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

import psycopg
import pytest

from tests.fixtures import installed
from tests.postgres.test_changes import changes_of, follow
from underprompt.postgres.feeds import write_queue
from underprompt.postgres.feeds.feed import Feed, FeedReads

SCHEMA = """
CREATE TABLE team (id int PRIMARY KEY);
CREATE TABLE client (id int PRIMARY KEY, team_id int NOT NULL REFERENCES team, email text);
CREATE TABLE visit (id int PRIMARY KEY, client_id int NOT NULL REFERENCES client ON DELETE CASCADE, email text);
CREATE TABLE login (handle text PRIMARY KEY, team_id int NOT NULL REFERENCES team, email text);
CREATE TABLE mail (id int, year int, team_id int NOT NULL REFERENCES team, email text, PRIMARY KEY (id, year))
  PARTITION BY LIST (year);
CREATE TABLE mail_1 PARTITION OF mail FOR VALUES IN (1);
CREATE TABLE mail_2 PARTITION OF mail FOR VALUES IN (2);
INSERT INTO team VALUES (1), (2);
INSERT INTO client VALUES (1, 1, 'a@x.example'), (2, 1, 'b@x.example'), (3, 2, 'c@x.example');
INSERT INTO visit VALUES (1, 1, 'd@x.example'), (2, 3, 'e@x.example');
INSERT INTO login VALUES ('ana.ruiz', 1, 'f@x.example');
INSERT INTO mail VALUES (1, 1, 1, 'g@x.example');
"""
FEEDS = CLIENTS, VISITS, LOGINS, MAILS = [
    Feed("test", entity, ("email",)) for entity in ("client", "visit", "login", "mail")
]
RING, MOST_ROWS = 40, 10


@pytest.fixture
def project(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(write_queue, "RING_ENTRIES", RING)
    monkeypatch.setattr(write_queue, "MOST_ROWS", MOST_ROWS)
    with installed(postgres, tmp_path, SCHEMA, "client.team_id") as project:
        text = project.config.read_text()
        for feed in FEEDS:
            heading = f"[entities.{feed.entity}]\n"
            text = text.replace(heading, f"{heading}count_writes = true\n")
        project.config.write_text(text)
        project.apply()
        for feed in FEEDS:
            follow(project, feed)
        yield project


@contextmanager
def no_scan():
    with patch.multiple(FeedReads, sums=None, bucket_sums=None, in_buckets=None):
        yield


def queue_length(project):
    return project.sql("SELECT count(*) FROM underprompt.write_queue")[0][0]


def test_writes_moves_and_late_commits_need_no_scan(project):
    with no_scan(), psycopg.connect(project.dsn) as slow:
        slow.execute("INSERT INTO client VALUES (4, 1, 'slow')")
        project.sql("UPDATE client SET team_id = 3 - team_id WHERE id > 1")
        assert follow(project, CLIENTS) == ({("3",): ("c@x.example",)}, [("2",)])
        slow.commit()
        assert follow(project, CLIENTS) == ({("4",): ("slow",)}, [])
        project.sql("UPDATE client SET id = 5 WHERE id = 4; DELETE FROM client WHERE id = 1")
        written, removed = follow(project, CLIENTS)
        assert (written, sorted(removed)) == ({("5",): ("slow",)}, [("1",), ("4",)])
        project.sql("UPDATE client SET email = 'other' WHERE id = 2")
        assert changes_of(project).positions([CLIENTS])[1][CLIENTS].is_quiet


def test_a_row_follows_its_parent_to_another_tenant(project):
    with no_scan():
        project.sql("UPDATE visit SET email = 'new'")
        assert follow(project, VISITS) == ({("1",): ("new",)}, [])
    project.sql("UPDATE client SET team_id = 3 - team_id")
    assert follow(project, VISITS) == ({("2",): ("new",)}, [("1",)])


def test_partitions_and_truncation(project):
    with no_scan():
        project.sql("INSERT INTO mail_2 VALUES (2, 2, 1, 'direct'); UPDATE mail SET year = 2")
        assert follow(project, MAILS) == (
            {("1", "2"): ("g@x.example",), ("2", "2"): ("direct",)},
            [("1", "1")],
        )
    project.sql(
        "CREATE TABLE mail_3 (email text, year int NOT NULL, id int NOT NULL, team_id int NOT NULL);"
        "INSERT INTO mail_3 VALUES ('old', 3, 3, 1); ALTER TABLE mail ATTACH PARTITION mail_3 FOR VALUES IN (3)"
    )
    assert follow(project, MAILS) == ({("3", "3"): ("old",)}, [])
    with no_scan():
        project.sql("UPDATE mail_3 SET email = 'new'")
        assert follow(project, MAILS) == ({("3", "3"): ("new",)}, [])
    project.sql("ALTER TABLE mail DETACH PARTITION mail_3")
    assert follow(project, MAILS) == ({}, [("3", "3")])
    project.sql("TRUNCATE mail_2")
    assert sorted(follow(project, MAILS)[1]) == [("1", "2"), ("2", "2")]


def test_a_text_key_is_never_queued(project):
    project.sql(
        "INSERT INTO login VALUES ('eva.soler', 1, 'eva@x.example'); DELETE FROM login WHERE handle ~ 'ana'"
    )
    assert project.sql("SELECT DISTINCT entity, tenant, key, bucket FROM underprompt.write_queue") == [
        ("login", "1", None, None)
    ]
    assert follow(project, LOGINS) == ({("eva.soler",): ("eva@x.example",)}, [("ana.ruiz",)])


def test_nothing_is_missed_while_the_trigger_is_off_or_a_column_is_renamed(project):
    project.sql("ALTER TABLE client DISABLE TRIGGER USER; UPDATE client SET email = 'off' WHERE id = 1")
    assert follow(project, CLIENTS) == ({("1",): ("off",)}, [])
    project.sql("ALTER TABLE client ENABLE TRIGGER USER")
    project.apply()
    follow(project, CLIENTS)
    project.sql("ALTER TABLE client RENAME id TO number; INSERT INTO client VALUES (4, 1, 'renamed')")
    assert follow(project, CLIENTS) == ({("4",): ("renamed",)}, [])


@pytest.mark.parametrize("first", [MOST_ROWS - 1, MOST_ROWS])
def test_a_bulk_write_queues_little_and_loses_nothing(project, first):
    project.sql(
        f"INSERT INTO mail SELECT n, 1, 1, 'x' FROM generate_series(2, {first + 1}) n;"
        "UPDATE mail SET id = -1 WHERE id = 1; INSERT INTO mail SELECT n, 1, 1, 'x' FROM generate_series(100, 599) n"
    )
    assert queue_length(project) <= MOST_ROWS + 2
    assert len(follow(project, MAILS)[0]) == first + 501


def test_the_queue_stays_short_with_no_worker_and_what_it_dropped_is_found(project):
    project.sql("UPDATE client SET email = 'dropped' WHERE id = 1")
    with psycopg.connect(project.dsn) as host:
        for number in range(30 * RING):
            host.execute("INSERT INTO mail VALUES (%s, 2, 2)", [number])
            host.rollback() if number % 3 else host.commit()
    assert queue_length(project) <= 2 * RING
    assert follow(project, CLIENTS) == ({("1",): ("dropped",)}, [])


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_writers_neither_wait_nor_fail_and_a_feed_keeps_up_with_them(project, isolation, monkeypatch):
    # Long enough that a lap's start and end are on different pages of the index, as they are in use.
    monkeypatch.setattr(write_queue, "RING_ENTRIES", 1000)
    project.apply()
    project.sql("ALTER TABLE mail DROP CONSTRAINT mail_team_id_fkey")

    def write(writer):
        pick = random.Random(writer)
        with psycopg.connect(project.dsn, autocommit=True, options="-c lock_timeout=20s") as host:
            for number in range(200):
                host.execute(f"BEGIN ISOLATION LEVEL {isolation}")
                for year in (1, 2):
                    row = writer * 1000 + number, year, pick.choice([1, 2])
                    host.execute("INSERT INTO mail VALUES (%s, %s, %s, 'x')", row)
                host.execute("ROLLBACK" if pick.random() < 0.1 else "COMMIT")

    changes, held = changes_of(project), {("1", "1")}

    def catch_up():
        moment, positions = changes.positions([MAILS])
        for lead in changes.behind(positions).values():
            list(changes.follow(MAILS, lambda _, page: held.update(page.written), lead=lead))
        changes.vouch([MAILS], moment)

    with psycopg.connect(project.dsn) as idle, ThreadPoolExecutor(4) as threads:
        idle.execute("INSERT INTO mail VALUES (2, 1, 1, 'late')")
        writers = [threads.submit(write, writer) for writer in range(1, 5)]
        while not all(writer.done() for writer in writers):
            catch_up()
        for writer in writers:
            writer.result()
    catch_up()
    assert held == set(project.sql("SELECT id::text, year::text FROM mail WHERE team_id = 1"))


def test_the_triggers_go_with_the_setting_or_with_our_schema(project):
    def tables():
        found = project.sql(
            "SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger WHERE tgname ~ '^underprompt '"
        )
        return {table for (table,) in found}

    assert "login" in tables()
    project.edit("[entities.login]\ncount_writes = true\n", "[entities.login]\n")
    assert tables() == {"client", "visit", "mail", "mail_1", "mail_2"}
    project.sql("DROP SCHEMA underprompt CASCADE")
    assert tables() == set()
