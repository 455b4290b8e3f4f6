import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.fixtures import installed
from underprompt import Principal
from underprompt.core.errors import Unavailable
from underprompt.core.kinds import Kind
from underprompt.gate import known
from underprompt.postgres.known import ahead
from underprompt.postgres.known import index as known_index
from underprompt.postgres.known import lookups as known_lookups

SCHEMA = """
CREATE TABLE team (id int PRIMARY KEY);
CREATE TABLE client (
  id int PRIMARY KEY, team_id int NOT NULL REFERENCES team, first_name text, last_name text, email text, phone text,
  address text, postcode text, birth_date date, card_number text, password text, phones text[], profile jsonb,
  segment text, notes text
);
CREATE TABLE login (handle text PRIMARY KEY, client_id int NOT NULL REFERENCES client);
INSERT INTO team VALUES (1), (2);
INSERT INTO client VALUES
  (1, 1, 'María', 'López', 'ana.b@correo.example', '+34 910 00 11 22', 'Finca Los Almendros s/n',
   '28005', '1984-03-09',
   '1234 5000 0000 9876', 'Tr0mbón-azul', '{7700-1234}',
   '{"contact": {"passport": "QZ 55 ABX"}, "team": "Zanzibel", "pin": 17}', 'kestrel tier', NULL),
  (2, 1, 'Hope', 'Price', 'anab@correo.example', NULL, NULL, '2010', NULL, NULL, 'none', NULL, NULL, 'plain',
   'ask hope price'),
  (3, 1, 'Maria José', 'de la Torre López', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'plain', NULL),
  (4, 1, 'Rich', 'Brown', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'plain',
   'lives at finca los almendros, s/n'),
  (5, 2, 'Dawn', 'Field', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'plain', NULL);
INSERT INTO login VALUES ('mlp_runner', 1);
"""
ANA = Principal("ana", tenant="1", roles=["member"])


@pytest.fixture
def project(postgres, tmp_path):
    with installed(postgres, tmp_path, SCHEMA, "client.team_id") as project:
        yield project


@pytest.fixture(scope="module")
def unchanged(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("known"), SCHEMA, "client.team_id") as project:
        yield project


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(known_index, "FRESH_SECONDS", 1e-9)


def mask(project, text, gate=None, **options):
    """With each pseudonym as <kind>."""
    with (gate or project.gate).session(ANA, **options) as session:
        return re.sub(r"([a-z_]+)_[a-z2-7]{16}", r"<\1>", session.mask(text))


def holders(project, kind, value, **options):
    with project.gate.session(ANA, **options) as session:
        return sorted(key[0] for _, key in known.records_holding(session.request(), kind, value))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("what does maria lopez owe", "what does <name> owe"),
        ("López, María owes", "<name> owes"),
        ("ask hope j. price or PRICE, HOPE", "ask <name> or <name>"),
        ("(hope price) - hope price; hope price", "(<name>) - <name>; <name>"),
        ("see maria jose de la torre", "see <name>"),
        ("see /c/hope%20price", "see /c/<name>"),
        ("see ｈｏｐｅ pri\u200bce", "see <name>"),
        ("€5… Straße ❤️ hope price’s", "€5… Straße ❤️ <name>’s"),
        ("ref 91-000-1122 then", "ref <phone> then"),
        ("at FINCA LOS ALMENDROS, S/N today", "at <address> today"),
        ("near 28005", "near <address>"),
        ("on 09/03/1984", "on [birth date]"),
        ("ref 1234-5000-0000-9876", "ref ****9876"),
        ("try tr0mbon azul", "try [secret]"),
        ("ref 77001234", "ref <phone>"),
        ("ref qz55abx", "ref ****ABX"),
        ("who is MLP-runner", "who is <value>"),
    ],
)
def test_a_hidden_value_is_found_in_any_spelling(unchanged, text, masked):
    assert mask(unchanged, text).lower() == masked.lower()


@pytest.mark.parametrize(
    "text",
    [
        "we hope the price is brown",
        "hope brown and rich price are nobody",
        "dawn field is in another tenant",
        "sales in 2010 were €28005, or 28005.50",
        "zanzibel and kestrel tier are visible",
        "there are none",
    ],
)
def test_ordinary_text_stays(unchanged, text):
    assert mask(unchanged, text) == text


def test_a_note_is_masked_with_values_that_the_call_did_not_read(unchanged):
    with unchanged.gate.session(ANA) as session:
        rows = session.call("query", {"entity": "client", "select": ["notes"]})["rows"]
    notes = sorted(re.sub("_[a-z2-7]{16}", "", row["notes"]) for row in rows if row["notes"])
    assert notes == ["ask name", "lives at address"]


def test_a_value_gets_its_fields_treatment_under_todays_rules(unchanged):
    def rule(pattern, strategy="pseudonymize"):
        return {"rules": [{"pattern": pattern, "strategy": strategy}]}

    assert mask(unchanged, "a Kestrel-Tier one", **rule("client.segment")) == "a <value> one"
    assert mask(unchanged, "feed zanzibel", **rule("client.profile.team")) == "feed <value>"
    assert mask(unchanged, "hope price", **rule("client.last_name", "redact")) == "[name]"
    assert mask(unchanged, "hope price", exclude=["client"]) == "<name>"
    assert mask(unchanged, "kestrel tier zanzibel") == "kestrel tier zanzibel"


def test_records_holding_a_value(unchanged):
    assert holders(unchanged, Kind.NAME, "lopez, MARIA") == ["1", "3"]
    assert holders(unchanged, Kind.NAME, "Mrs de la Torre") == ["3"]
    assert holders(unchanged, Kind.NAME, "hope brown") == holders(unchanged, Kind.NAME, "dawn field") == []
    assert holders(unchanged, Kind.PHONE, "910001122") == ["1"]
    assert holders(unchanged, Kind.EMAIL, "Ana.B@correo.example") == ["1"]
    redacted = [{"pattern": "client.phone", "strategy": "redact"}]
    assert holders(unchanged, Kind.PHONE, "910001122", rules=redacted) == []


def test_only_hashes_are_stored_and_no_secret_leaves_the_database(unchanged):
    mask(unchanged, "anything")
    tables = ("feeds", "feed_buckets", "known_records", "known_values")
    stored = "".join(str(unchanged.sql(f"SELECT * FROM underprompt.{table}")) for table in tables).lower()
    assert len(stored) > 1000
    assert not re.search("lopez|lópez|correo|almendros|mlp_?runner|tr0mb|5000 ?0000", stored)
    assert mask_with_no_revealer(unchanged, "try TR0MBON AZUL") == "try [secret]\n"


def mask_with_no_revealer(project, text):
    secrets = project.folder / ".underprompt"
    saved = {path: path.read_text() for path in secrets.iterdir()}
    try:
        for path, content in saved.items():
            kept = [line for line in content.splitlines() if "revealer" not in f"{path.name}{line}".lower()]
            path.write_text("\n".join(kept)) if kept else path.unlink()
        assert {path: path.read_text().strip() for path in secrets.iterdir()} != saved
        return project.run("ask", text, "--user", "ana", "--tenant", "1").stdout
    finally:
        for path, content in saved.items():
            path.write_text(content)


def test_writes_are_known_a_second_later_with_no_worker(project):
    text = "hope price, then rich brown, then sunny day, then honey baker"
    assert mask(project, text) == "<name>, then <name>, then sunny day, then honey baker"
    with psycopg.connect(project.dsn) as late:
        late.execute(
            "INSERT INTO client (id, team_id, first_name, last_name) VALUES (6, 1, 'Honey', 'Baker')"
        )
        project.sql("UPDATE client SET first_name = 'Sunny', last_name = 'Day' WHERE id = 2")
        project.sql("DELETE FROM client WHERE id = 4")
        list(known.catch_up(project.new_gate().operator("1")))
    time.sleep(1)
    assert mask(project, text) == "hope price, then rich brown, then <name>, then <name>"


def test_workers_catch_up_at_once_and_a_large_tenant_is_never_loaded(project, monkeypatch):
    monkeypatch.setattr(known_lookups, "MOST_POSTINGS", 1000)
    project.sql(
        "INSERT INTO client (id, team_id, address) SELECT n, 1, 'plot ' || n || ' west' FROM generate_series(1000, 6999) n"
    )
    gates = [project.new_gate() for _ in range(3)]
    with ThreadPoolExecutor(6) as threads:
        masked = threads.map(
            lambda gate: mask(project, "plot 1000 west; plot6999west; plot 7000 west", gate), gates * 2
        )
        assert set(masked) == {"<address>; <address>; plot 7000 west"}
    assert project.sql("SELECT count(*) FROM underprompt.known_records WHERE tenant = '1'") == [(6005,)]
    assert all(gate.services.known.weight < 1000 for gate in gates)


def test_a_large_tenant_is_checked_ahead_of_requests_until_it_is_idle(project, monkeypatch):
    def wait_until(holds):
        assert any(holds() or time.sleep(0.05) for _ in range(600))

    def postings():
        return project.sql("SELECT count(*) FROM underprompt.known_values")[0][0]

    def checkers():
        return [thread for thread in threading.enumerate() if thread.name == "underprompt-known"]

    monkeypatch.setattr(known_index, "LARGE_RECORDS", 1)
    monkeypatch.setattr(ahead, "LINGER_SECONDS", 60)
    mask(project, "warm")
    # Keeps a slow machine from deciding that it can't stay ahead.
    monkeypatch.setattr(known_index, "_MOST_NOTICE", 60)
    before = postings()
    project.sql("INSERT INTO client (id, team_id, first_name, last_name) VALUES (6, 1, 'Honey', 'Baker')")
    wait_until(lambda: postings() > before)
    monkeypatch.setattr(ahead, "LINGER_SECONDS", 0)
    mask(project, "warm")
    wait_until(lambda: not checkers())


def test_apply_suggests_count_writes_for_a_large_entity_that_lacks_it(project):
    mask(project, "warm")
    project.sql("UPDATE underprompt.feeds SET records = 100000")
    project.edit("[entities.login]\n", "[entities.login]\ncount_writes = true\n")
    assert re.findall(
        r"rows of (\w+) .* count_writes", project.run("apply", "--dsn", project.dsn).stderr
    ) == ["client"]


def test_memory_is_bounded_over_many_tenants(project, monkeypatch):
    monkeypatch.setattr(known_index, "_MOST_WEIGHT", 1000)
    project.sql("INSERT INTO team SELECT generate_series(3, 40)")
    project.sql(
        "INSERT INTO client (id, team_id, first_name, last_name) SELECT id + 9, id, 'Hope', 'Price' FROM team"
    )
    for tenant in (*range(3, 41), 3):
        with project.gate.session(Principal("ana", tenant=str(tenant), roles=["member"])) as session:
            assert session.mask("hope price").startswith("name_")
    assert project.gate.services.known.weight < 1200


def test_nothing_is_masked_with_a_stale_index(project, no_grace):
    mask(project, "warm")
    project.sql('DROP VIEW underprompt_reader."#client"')
    with pytest.raises(Unavailable):
        mask(project, "hope price")


def test_a_request_gives_way_to_a_long_catch_up(project, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(Unavailable, match="catching up"):
        patched.setattr(known_index, "PATIENCE_SECONDS", 0)
        mask(project, "hope price")
    assert mask(project, "hope price") == "<name>"


def test_erasure_forgets_a_deleted_row_and_keeps_masking_a_live_one(project):
    rules = [{"pattern": "client.notes", "strategy": "redact"}]
    mask(project, "warm", rules=rules)
    project.sql("DELETE FROM client WHERE id = 4")
    assert known.erase(project.gate.operator("1"), {"client": {("2",), ("4",)}}) == 2
    assert mask(project, "hope price, rich brown") == "<name>, rich brown"


def test_what_was_indexed_for_an_unused_rule_expires(project):
    def postings():
        return project.sql("SELECT count(*) FROM underprompt.known_values WHERE record <> 0")[0][0]

    mask(project, "warm")
    before, rules = postings(), [{"pattern": "client.segment", "strategy": "redact"}]
    mask(project, "warm", rules=rules)
    database = project.gate.services.database
    assert (known.delete_expired(database), postings() > before) == (0, True)
    project.sql("UPDATE underprompt.feeds SET current_at = '2020-01-01', added_at = '2020-01-01'")
    assert (known.delete_expired(database), postings()) == (4, before)
    assert mask(project, "kestrel tier", project.new_gate(), rules=rules).startswith("[")


def test_a_row_that_python_cannot_load_stops_nothing(project):
    project.sql(
        "UPDATE client SET birth_date = 'infinity', profile = (repeat('[', 3000) || repeat(']', 3000))::jsonb"
    )
    assert mask(project, "hope price") == "<name>"
