import psycopg
import pytest

from tests.fixtures import installed
from underprompt.core.errors import SetupError
from underprompt.postgres.feeds import changes as changes_module
from underprompt.postgres.feeds.changes import Changes
from underprompt.postgres.feeds.feed import Feed, FeedReads

SCHEMA = """
CREATE TABLE team (id int PRIMARY KEY);
CREATE TABLE client (id int PRIMARY KEY, team_id int NOT NULL REFERENCES team, email text, deleted_at timestamptz);
CREATE TABLE visit (id int PRIMARY KEY, client_id int NOT NULL REFERENCES client, notes text);
CREATE TABLE mailing (team_id int NOT NULL REFERENCES team, email text);
CREATE VIEW client_list AS SELECT id, team_id, email FROM client;
INSERT INTO team VALUES (1), (2);
INSERT INTO client VALUES (1, 1, 'a@one.example'), (2, 1, 'b@one.example'), (3, 2, 'c@two.example');
INSERT INTO visit VALUES (1, 1, 'first'), (2, 3, 'other');
"""
VIEW = """
[entities.listed]
table = "client_list"
key = ["id"]
tenant_column = "team_id"
fields.email = { kind = "email" }
[entities.unkeyed]
table = "mailing"
tenant_column = "team_id"
fields.email = { kind = "email" }
"""
CLIENTS = Feed("test", "client", ("email",))


@pytest.fixture
def project(postgres, tmp_path):
    with installed(postgres, tmp_path, SCHEMA, "client.team_id") as project:
        yield project


def changes_of(project):
    services = project.gate.services
    return Changes(services.database, services.tenant("1"))


def follow(project, feed=CLIENTS):
    changes, pages = changes_of(project), []
    moment, positions = changes.positions([feed])
    for lead in changes.behind(positions).values():
        list(changes.follow(feed, lambda _, page: pages.append(page), lead=lead))
    changes.vouch([feed], moment)
    assert not changes.behind(changes.positions([feed])[1])
    written = {key: values for page in pages for key, values in page.written.items()}
    return written, [key for page in pages for key in page.removed]


def test_writes_and_removals_of_one_tenant_come_once(project):
    assert follow(project) == ({("1",): ("a@one.example",), ("2",): ("b@one.example",)}, [])
    assert follow(project) == ({}, [])
    project.sql(
        "UPDATE client SET email = 'new@x.example' WHERE id IN (1, 3); DELETE FROM client WHERE id = 2"
    )
    assert follow(project) == ({("1",): ("new@x.example",)}, [("2",)])


def test_a_late_commit_is_seen(project):
    with psycopg.connect(project.dsn) as slow:
        slow.execute("INSERT INTO client VALUES (4, 1, 'slow@one.example')")
        project.sql("INSERT INTO client VALUES (5, 1, 'quick@one.example')")
        assert ("4",) not in follow(project)[0]
    assert follow(project) == ({("4",): ("slow@one.example",)}, [])


def test_a_row_comes_and_goes_with_its_parent(project):
    visits = Feed("test", "visit", ("notes",))
    follow(project, visits)
    project.sql("UPDATE client SET team_id = 3 - team_id")
    assert follow(project, visits) == ({("2",): ("other",)}, [("1",)])


def test_views_and_tables_with_no_key_are_followed_by_content(project):
    project.edit(append=VIEW)
    listed, unkeyed = Feed("test", "listed", ("email",)), Feed("test", "unkeyed", ("email",))
    follow(project, listed)
    project.sql("UPDATE client SET email = 'new@x.example' WHERE id = 2")
    assert follow(project, listed) == ({("2",): ("new@x.example",)}, [])
    project.sql("INSERT INTO mailing VALUES (1, 'twice@x.example'), (1, 'twice@x.example')")
    written, _ = follow(project, unkeyed)
    assert list(written.values()) == [("twice@x.example",)]
    project.sql("TRUNCATE mailing")
    assert follow(project, unkeyed) == ({}, list(written))


def test_a_new_edition_writes_every_row_again(project):
    written, _ = follow(project)
    assert follow(project, CLIENTS._replace(edition="2")) == (written, [])


def test_following_resumes_after_a_failed_page(project):
    project.sql("INSERT INTO client SELECT n, 1, 'x' FROM generate_series(10, 509) n")
    stored = []

    def store(_, page):
        if stored:
            raise OSError
        stored.extend(page.written)

    with pytest.raises(OSError):
        list(changes_of(project).follow(CLIENTS, store, size=100))
    assert 100 <= len(stored) < 120
    assert sorted([*stored, *follow(project)[0]]) == sorted((str(n),) for n in (1, 2, *range(10, 510)))


def test_a_large_feed_takes_new_rows_by_key_and_still_notices_the_rest(project, monkeypatch):
    monkeypatch.setattr(changes_module, "LARGE_RECORDS", 1)
    follow(project)
    project.sql(
        "UPDATE client SET email = 'new@x.example' WHERE id = 1; INSERT INTO client VALUES (4, 1, 'd')"
    )
    with monkeypatch.context() as patched:
        patched.delattr(FeedReads, "bucket_sums")
        assert follow(project) == ({("1",): ("new@x.example",), ("4",): ("d",)}, [])
    project.sql("UPDATE client SET email = 'e' WHERE id = 1; DELETE FROM client WHERE id = 2")
    assert follow(project) == ({("1",): ("e",)}, [("2",)])


def test_one_worker_at_a_time_claims_a_scan(project):
    follow(project)
    assert [changes_of(project).claim(CLIENTS, seconds) for seconds in (0, 600, 600)] == [True, True, False]


def test_writes_to_a_view_cannot_be_counted(project):
    with pytest.raises(SetupError, match="remove count_writes"):
        project.edit(append=VIEW.replace('key = ["id"]', 'key = ["id"]\ncount_writes = true'))
