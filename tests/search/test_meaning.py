"""Meaning from the local model or the host's function, and search without it."""

import pytest

from tests.fixtures import installed
from tests.search.searching import SHOP, cities, search, set_policy
from underprompt import Embedder, Gate, Principal, Unavailable
from underprompt.detect.hub import hub_folder
from underprompt.gate.search import model as search_model
from underprompt.gate.search import upkeep as search_upkeep

TOPICS = (("ceramics", "pottery"), ("printer", "machine"), ("parcels", "boxes"))


class Topics:
    """A host's function: one dimension for each topic."""

    def __init__(self):
        self.texts = []

    def __call__(self, texts):
        self.texts += texts
        return [[0.01, *(float(any(word in text for word in topic)) for topic in TOPICS)] for text in texts]


def gate_with(project, function, name="topics"):
    return Gate.from_config(project.config, embedder=Embedder(name, function))


@pytest.fixture
def local_model(monkeypatch):
    monkeypatch.delenv(search_model.MODEL_VARIABLE, raising=False)


def test_the_local_model_finds_meaning_across_languages(shared_shop, local_model):
    gate = shared_shop.new_gate()
    assert cities(search(shared_shop, "broken truck", gate=gate))[0] == "Soria"
    assert cities(search(shared_shop, "los paquetes llegaron con retraso", gate=gate))[0] == "Teruel"
    for guess in ("Marta Quiroga", "marta quiroga", "prichard", "maria", "marta@example.com", "xqzvw"):
        assert search(shared_shop, guess, gate=gate)["hits"] == []


def test_a_model_is_read_from_a_folder(tmp_path, monkeypatch):
    for file in hub_folder(search_model.MODEL, search_model._REVISION, search_model._FILES).iterdir():
        (tmp_path / file.name).symlink_to(file)
    monkeypatch.setenv(search_model.MODEL_VARIABLE, str(tmp_path))
    assert len(search_model.local_embedder().unit_vectors(["a truck"])[0]) == 384


def test_a_folder_with_no_model_is_reported_and_words_still_serve(shop, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv(search_model.MODEL_VARIABLE, str(tmp_path))
    gate = shop.new_gate()
    assert cities(search(shop, "parcels", gate=gate)) == ["Teruel"]
    assert "Can't load the search model" in caplog.text
    with pytest.raises(Unavailable, match="Can't load the search model"):
        sum(search_upkeep.embed(gate.operator("1")))


def test_upkeep_calls_no_model_when_there_is_nothing_to_embed(shop):
    def upkeep(function):
        with gate_with(shop, function) as gate:
            sum(search_upkeep.catch_up(gate.operator("1")))
            return sum(search_upkeep.embed(gate.operator("1")))

    assert upkeep(Topics()) == 5
    shop.sql("UPDATE client SET email = 'new@example.org' WHERE city = 'Teruel'")
    shop.apply()
    assert upkeep(lambda texts: 1 / 0) == 0


def test_the_hosts_function_gets_masked_text_only_and_each_text_once(shop):
    topics = Topics()
    with gate_with(shop, topics) as gate:
        assert cities(search(shop, "pottery for Marta Quiroga", gate=gate)) == ["Swansea"]
        assert not [
            word for word in ("marta", "quiroga", "walnut", "name_") if word in str(topics.texts).lower()
        ]
        topics.texts.clear()
        set_policy(shop, rules=[{"pattern": "client.owner_user", "strategy": "redact"}])
        shop.sql("UPDATE ticket SET notes = 'Lost the parcels.' WHERE id = 2")
        assert len(search(shop, "machine", gate=gate)["hits"]) == 1
        assert sorted(topics.texts) == ["Lost the parcels.", "machine"]
        set_policy(shop, rules=[{"pattern": "ticket.notes", "strategy": "redact"}])
        shop.sql("UPDATE ticket SET notes = 'Wants marzipan.'")
        search(shop, "machine", gate=gate)
        assert "marzipan" not in str(topics.texts)


def test_meaning_keeps_to_the_rows_that_a_role_reads(shared_shop):
    agent = Principal("ana", tenant="1", roles=["agent"])
    with gate_with(shared_shop, Topics()) as gate:
        assert cities(search(shared_shop, "boxes", gate=gate)) == ["Teruel"]
        assert search(shared_shop, "boxes", agent, gate=gate)["hits"] == []


@pytest.mark.parametrize(
    "function", [lambda texts: [], lambda texts: 1 / 0, lambda texts: [[float("nan")]] * len(texts)]
)
def test_words_still_serve_when_the_hosts_function_fails(shared_shop, function):
    with gate_with(shared_shop, function, "broken") as gate:
        assert cities(search(shared_shop, "parcels", gate=gate)) == ["Teruel"]


def test_words_still_serve_when_the_vectors_change_size_under_one_name(shared_shop):
    for size in (2, 3):
        with gate_with(shared_shop, lambda texts, size=size: [[1.0] * size] * len(texts), "resized") as gate:
            assert cities(search(shared_shop, "parcels", gate=gate))[0] == "Teruel"


def test_words_still_serve_without_the_right_to_create_extensions(postgres, tmp_path):
    refuse = """
    CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE insufficient_privilege; END $$;
    CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('CREATE EXTENSION') EXECUTE FUNCTION refuse()"""
    with (
        installed(postgres, tmp_path, SHOP + refuse, "client.shop_id") as shop,
        gate_with(shop, Topics()) as gate,
    ):
        assert cities(search(shop, "parcel", gate=gate)) == ["Teruel"]
        assert search(shop, "boxes", gate=gate)["hits"] == search(shop, "parrcel", gate=gate)["hits"] == []


def test_extensions_are_used_from_a_schema_of_their_own(postgres, tmp_path):
    own = 'CREATE SCHEMA "Add-ons"; CREATE EXTENSION vector SCHEMA "Add-ons"; CREATE EXTENSION pg_trgm SCHEMA "Add-ons"'
    with (
        installed(postgres, tmp_path, SHOP + own, "client.shop_id") as shop,
        gate_with(shop, Topics()) as gate,
    ):
        assert (
            cities(search(shop, "boxes", gate=gate))
            == cities(search(shop, "parrcels", gate=gate))
            == ["Teruel"]
        )
