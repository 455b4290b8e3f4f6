"""Changes to rows, rules and known values count at once, and the index follows them."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.fixtures import ANA
from tests.parts.servers import wait_until
from tests.search.searching import cities, search, set_policy, stored
from underprompt.gate.search import index as search_index
from underprompt.gate.search import upkeep as search_upkeep

NOTHING = {"hits": [], "more": False}
NO_NOTES = [{"pattern": "client.notes", "strategy": "redact"}]


@pytest.fixture(params=["usual", "large"])
def indexed(request, shop, monkeypatch):
    """A large tenant's search leaves the index to the worker, and must still show nothing stale."""
    if request.param == "large":
        monkeypatch.setattr(search_index, "USUAL_RECORDS", 0)
        monkeypatch.setattr(search_index, "_RECORDS_A_SECOND", 0.001)
    for _ in range(2):
        assert cities(search(shop, "parcels")) == ["Teruel"]
    return shop


def add_clients(shop, count, notes):
    shop.sql(
        "INSERT INTO client (shop_id, city, notes) SELECT 1, 'Lugo', %s FROM generate_series(1, %s)",
        notes,
        count,
    )


def test_a_row_written_a_moment_ago_is_found(shop):
    assert search(shop, "marzipan") == NOTHING
    add_clients(shop, 1, "Ordered marzipan.")
    assert cities(search(shop, "marzipan")) == cities(search(shop, "marzipam")) == ["Lugo"]


def test_a_changed_or_deleted_row_is_not_found_by_what_it_held(indexed):
    indexed.sql("UPDATE client SET notes = 'Ordered marzipan.' WHERE city = 'Teruel'")
    assert search(indexed, "parcels") == NOTHING
    indexed.sql("DELETE FROM ticket")
    assert search(indexed, "printer") == NOTHING
    assert cities(search(indexed, "marzipan")) == ["Teruel"]
    assert not [word for word in ("parcel", "printer") if word in stored(indexed)]


def test_a_value_that_has_become_known_finds_nothing(indexed):
    assert cities(search(indexed, "vexmoor")) == ["Swansea"]
    indexed.sql("INSERT INTO client (shop_id, full_name) VALUES (1, 'Zorblat Vexmoor')")
    with indexed.gate.session(ANA) as session:
        wait_until(lambda: "vexmoor" not in session.mask("ask zorblat vexmoor"), "the value to be known")
    assert search(indexed, "vexmoor") == NOTHING
    assert "vexmoor" not in stored(indexed)


def test_a_value_that_has_become_known_leaves_the_index_though_nobody_asks_for_it(shop):
    search(shop, "parcels")
    shop.sql("UPDATE client SET password = 'zorblat vexmoor' WHERE city = 'Teruel'")
    search(shop, "parcels")
    assert "vexmoor" not in stored(shop)


@pytest.mark.parametrize(
    ("notes", "word", "column", "value"),
    [
        ("Send it to owen@example.org zumbelot depot.", "zumbelot", "password", "example.org zumbelot"),
        ("Send it to zumbelot, owen@example.org.", "zumbelot", "password", "zumbelot owen"),
        ("Sent on 11 August 1956.", "august", "birth_date", "1956-08-11"),
    ],
)
def test_a_known_value_is_dropped_though_half_masked_or_in_other_words(shop, notes, word, column, value):
    add_clients(shop, 1, notes)
    assert cities(search(shop, word)) == ["Lugo"]
    shop.sql(f"INSERT INTO client (shop_id, {column}) VALUES (1, %s)", value)
    search(shop, "parcels")
    assert word not in stored(shop)
    assert search(shop, word) == NOTHING


def test_a_tightened_policy_counts_at_once_on_every_worker(indexed):
    other = indexed.new_gate()
    assert cities(search(indexed, "parcels", gate=other)) == ["Teruel"]
    set_policy(indexed, rules=NO_NOTES, exclude=["ticket"])
    assert search(indexed, "parcels printer") == search(indexed, "parcels printer", gate=other) == NOTHING
    assert cities(search(indexed, "teruel")) == ["Teruel"]
    assert not [word for word in ("parcel", "printer") if word in stored(indexed)]


def test_a_conversations_rules_count_at_once_and_for_it_alone(indexed):
    assert search(indexed, "parcels", rules=NO_NOTES) == NOTHING
    assert (
        cities(search(indexed, "teruel", rules=NO_NOTES)) == cities(search(indexed, "parcels")) == ["Teruel"]
    )


def test_the_worker_keeps_a_conversations_index_until_it_expires(shop):
    search(shop, "teruel", rules=NO_NOTES)
    add_clients(shop, 1, None)
    shop.sql("UPDATE underprompt.search_indexes SET used_at = now() - interval '2 days'")
    sum(search_upkeep.catch_up(shop.gate.operator("1")))
    count = "SELECT count(*) FROM underprompt.search_documents WHERE body = 'Lugo'"
    assert shop.sql(count) == [(2,)]
    assert search_upkeep.delete_expired(shop.gate.services.database) == 2
    assert shop.sql(count) == [(1,)]


def test_indexing_resumes_where_it_stopped(shop):
    add_clients(shop, 1200, "Ordered marzipan.")
    first = next(count for count in search_upkeep.catch_up(shop.gate.operator("1")) if count > 2)
    rest = sum(search_upkeep.catch_up(shop.new_gate().operator("1")))
    assert first == 500
    assert rest in (1203 - first, 1205 - first)
    assert shop.sql("SELECT documents FROM underprompt.search_vocabulary WHERE word = 'marzipan'") == [
        (1200,)
    ]


def test_an_index_that_is_half_built_answers_nothing_and_each_try_builds_more(shop, monkeypatch):
    add_clients(shop, 1200, "Ordered marzipan.")
    monkeypatch.setattr(
        "underprompt.gate.search.ranks.within", lambda _, work: next(filter(None, work), None)
    )
    results = [search(shop, "marzipan") for _ in range(6)]
    assert results[0]["error"]["code"] == "indexing"
    assert len(results[-1]["hits"]) == 10


def test_a_worker_that_is_kept_waiting_still_builds_a_small_index(shop, monkeypatch):
    # Whenever it looks at the clock, other threads have had a minute.
    clock = SimpleNamespace(monotonic=itertools.count(step=60).__next__, thread_time=time.thread_time)
    monkeypatch.setattr(search_index, "time", clock)
    assert cities(search(shop, "parcels")) == ["Teruel"]


def test_searches_that_build_one_index_at_once_agree(shop):
    add_clients(shop, 700, "Ordered marzipan.")
    with ThreadPoolExecutor(10) as threads:
        assert list(threads.map(lambda _: cities(search(shop, "parcels")), range(10))) == [["Teruel"]] * 10
    assert shop.sql("SELECT documents FROM underprompt.search_vocabulary WHERE word = 'marzipan'") == [(700,)]


def test_erasing_removes_a_record_from_every_index(shop):
    search(shop, "teruel")
    search(shop, "teruel", rules=NO_NOTES)
    assert search_upkeep.erase(shop.gate.operator("1"), {"client": {("2",)}}) == 2
    assert "teruel" not in stored(shop)
    assert "soria" in stored(shop)
