"""What a search finds, and what it gives the model."""

import pytest

from tests.fixtures import ANA, installed
from tests.search.searching import cities, search, stored
from underprompt import Principal
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.search.hits import snippet

AGENT = Principal("ana", tenant="1", roles=["agent"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("parcel deliveries complaining", ["Teruel"]),
        ("reclamación", ["Soria"]),
        ("RECLAMACION camiones", ["Soria"]),
        ("the ceramics of the", ["Swansea"]),
        ("wholesale", ["Soria"]),
        ("teruel", ["Teruel"]),
        ("complaned", ["Teruel"]),
        ("reclamaciomes", ["Soria"]),
        ("printer", ["ticket", "ticket"]),
        ("zeppelin", []),
        ("the zeppelin", []),
        ("' | !:* & \\ %_ \0 parcels", ["Teruel"]),
    ],
)
def test_words_are_found_in_any_form_and_spelling(shared_shop, text, found):
    assert cities(search(shared_shop, text)) == found


@pytest.mark.parametrize(
    "guess",
    [
        "Marta Quiroga",
        "quiroga",
        "quirogga",
        "marta@example.com",
        "655 501 011",
        "walnut-otter-77",
        "1970-03-04",
    ],
)
def test_a_hidden_value_finds_nothing_and_moves_nothing(shared_shop, guess):
    assert search(shared_shop, guess) == {"hits": [], "more": False}
    assert cities(search(shared_shop, f"parcels, ceramics, {guess}")) == cities(
        search(shared_shop, "parcels ceramics")
    )


def test_the_index_holds_no_hidden_value_or_token(shared_shop):
    search(shared_shop, "parcels")
    held = stored(shared_shop)
    assert "ceramics" in held
    assert not [
        word for word in ("mart", "quirog", "prichard", "example", "655", "walnut", "name_") if word in held
    ]


def test_a_pseudonym_finds_the_record_and_its_namesake(shared_shop):
    with shared_shop.gate.session(ANA) as session:
        name = TOKEN.search(session.mask("what does marta quiroga owe?"))[0]
        found = session.call("search", {"text": name})
        assert cities(found) == ["Soria", "Teruel"]
        assert "Quiroga" not in to_json(found)
        assert cities(session.call("search", {"text": f"{name} in Teruel"})) == ["Teruel", "Soria"]
        assert cities(session.call("search", {"text": f"{name} ceramics"})) == ["Soria", "Teruel", "Swansea"]
        email = found["hits"][1]["fields"]["email"]
        assert cities(session.call("search", {"text": f"{name} {email}"})) == ["Teruel", "Soria"]
        ref = found["hits"][1]["ref"]
        assert cities(session.call("search", {"text": ref})) == ["Teruel"]
        assert session.call("read", {"ref": ref})["row"]["city"] == "Teruel"


def test_a_pseudonym_finds_only_readable_records_through_pseudonymized_fields(shared_shop):
    with shared_shop.gate.session(AGENT) as session:
        name = session.mask("Marta Quiroga")
        found = session.call("search", {"text": name, "limit": 1})
        assert (cities(found), found["more"]) == (["Soria"], False)
        session.tighten([{"pattern": "client.full_name", "strategy": "redact"}])
        assert session.call("search", {"text": name})["hits"] == []


def test_unreadable_rows_and_excluded_entities_count_for_nothing(shared_shop):
    found = search(shared_shop, "printer", AGENT, limit=1)
    assert ([hit["snippet"] for hit in found["hits"]], found["more"]) == (
        ["The printer jams on thick paper."],
        False,
    )
    assert search(shared_shop, "printer", limit=1)["more"]
    with shared_shop.gate.session(ANA, exclude=["ticket"]) as session:
        assert session.call("search", {"text": "printer"}) == {"hits": [], "more": False}
        assert (
            session.call("search", {"text": "printer", "entity": "ticket"})["error"]["code"]
            == "unknown_entity"
        )


def test_a_hit_has_a_masked_snippet_and_its_parent(shared_shop):
    [hit] = search(shared_shop, "ceramics")["hits"]
    assert TOKEN.sub("<>", hit["snippet"]) == "Referred by <>. Ask zorblat vexmoor about the ceramics."
    [hit] = search(shared_shop, "printer jams", entity="ticket", limit=1)["hits"]
    assert hit["fields"]["client"].startswith("client_")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"text": "name_aaaaaaaaaaaaaaaa"}, "unknown_token"),
        ({"text": " ?! "}, "invalid_arguments"),
        ({"text": "a " * 300}, "invalid_arguments"),
        ({"text": "parcels", "limit": 51}, "invalid_arguments"),
        ({"text": "parcels", "entity": "nothing"}, "unknown_entity"),
    ],
)
def test_bad_arguments_are_refused(shared_shop, arguments, code):
    assert search(shared_shop, **arguments)["error"]["code"] == code


def test_no_role_means_no_search(shared_shop):
    assert search(shared_shop, "parcels", Principal("eve", tenant="1"))["error"]["code"] == "forbidden"


def test_hits_spend_the_budget_and_the_log_holds_no_text(shop):
    shop.edit(append="[limits]\nrows_per_request = 3")
    with shop.gate.session(ANA) as session:
        assert len(session.call("search", {"text": "printer"})["hits"]) == 2
        assert session.call("search", {"text": "printer"})["error"]["code"] == "budget_exceeded"
    entries = shop.sql("SELECT entry::text FROM underprompt.audit_log entry WHERE tool = 'search'")
    assert len(entries) == 2
    assert "printer" not in str(entries)


def test_a_hidden_key_is_not_in_the_index(postgres, tmp_path):
    sql = """CREATE TABLE member (email text PRIMARY KEY, notes text);
    INSERT INTO member VALUES ('quiroga@example.com', 'Wants the ceramics catalogue sent by post.')"""
    with installed(postgres, tmp_path, sql, None) as project:
        assert len(search(project, "ceramics", Principal("ana", roles=["member"]))["hits"]) == 1
        assert "quiroga" not in stored(project)


def test_a_snippet_is_the_part_around_the_words_and_cuts_no_stand_in():
    text = "word " * 100 + "[hidden birth date] " * 9 + "ceramics " + "word " * 100
    cut = snippet(["Soria", text], {"ceram"})
    assert cut == "… " + "[hidden birth date] " * 8 + "ceramics " + "word " * 21 + "…"
    assert snippet(["x" * 390 + ",name_aaaaaaaaaaaaaaaa," * 9], set()) == "x" * 390 + ",…"


def test_keys_of_any_shape_and_odd_texts_are_indexed(postgres, tmp_path):
    sql = """
    CREATE TABLE "Odd ""name" (a integer, b date, notes text, tags text[], PRIMARY KEY (a, b));
    CREATE TABLE paper (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), notes text);
    CREATE TABLE keyless (notes text);
    INSERT INTO "Odd ""name" VALUES (1, '2024-01-01', 'Wants the ceramics catalogue.', '{marzipan}'),
      (2, '2024-01-01', '', NULL);
    INSERT INTO paper (notes) VALUES ('ceramics 東京 🙂 ' || repeat('x', 5000) || repeat(' and more words', 20000));
    INSERT INTO keyless VALUES ('ceramics')"""
    ana = Principal("ana", roles=["member"])
    with installed(postgres, tmp_path, sql, None) as project:
        found = search(project, "ceramics", ana)
        assert sorted(hit["entity"] for hit in found["hits"]) == ['Odd "name', "paper"]
        assert len(to_json(found)) < 2_000
        assert [len(search(project, text, ana)["hits"]) for text in ("marzipan", "東京")] == [1, 1]
