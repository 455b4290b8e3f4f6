"""The short cuts of a call change nothing that it gives or promises."""

import pytest

from tests.fixtures import ANA, OWNER
from tests.history.chats import set_policy
from underprompt import Unavailable
from underprompt.core.kinds import Kind
from underprompt.core.normalise import squeeze, squeeze_all
from underprompt.masking.nets.seen import SeenValues
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.postgres.connections.pool import Pool
from underprompt.postgres.stores.vault import StoredVault

CONTACTS = {"entity": "contact", "limit": 3}


@pytest.mark.parametrize("odd", ["O'Neil-Ruiz", "Íñigo", "Strauß", "Łódź €5", "a\0b", "", "\ud83d"])
def test_a_column_is_spelled_as_each_of_its_values_is(odd):
    column = ["María López", odd, "+34 600"]
    assert squeeze_all(column) == ["marialopez", squeeze(odd), "34600"]


def test_no_value_is_found_across_two_texts(session):
    texts = ["ask Mr", "Price", "on 655 501", "011", "hope", "655 501 011"]
    session.call("query", {"entity": "contact"})
    session.request().text.seen.add(["655501011", "Hope", "Price"], Kind.VALUE, PSEUDONYMIZE)
    for net in session.request().text.nets:
        assert net.find_many(texts) == [net.find_many([text])[0] for text in texts]
    assert session.request().text.seen.find_many(texts)[2:4] == [[], []]


def test_a_value_that_a_first_short_text_lacks_is_found_in_the_next():
    seen = SeenValues()
    seen.add(["Zelnik", "Okafor", "Li Na"], Kind.NAME, PSEUDONYMIZE)
    found = [seen.find_many([text])[0] for text in ("Zelnik, Li Na", "to Okafor")]
    assert [[hit[:2] for hit in hits] for hits in found] == [[(0, 6), (8, 13)], [(3, 9)]]


def test_a_conversations_call_or_reveal_writes_once(shared_business, monkeypatch):
    run, writes = Pool.run, []

    def counted(pool, sql, values=()):
        writes.extend(word for word in ("underprompt.append", "INTO underprompt.history") if word in sql)
        return run(pool, sql, values)

    monkeypatch.setattr(Pool, "run", counted)
    with shared_business.gate.session(ANA, conversation="once") as session:
        result = session.call("query", CONTACTS)
        answer = session.reveal({"parts": [{"type": "table", "result": result["result"]}]})
    assert writes == ["underprompt.append"] * 2
    with shared_business.new_gate().session(ANA, conversation="once") as session:
        turns = [("tool", str(result)), ("assistant", answer.text)]
        assert session.mask_turns(turns) == [str(result), answer.for_model]


def test_a_ref_of_this_request_is_read_with_no_look_up_while_the_vault_holds_it(business, monkeypatch):
    looked_up, batches = [], StoredVault.batches
    monkeypatch.setattr(StoredVault, "batches", lambda *given: looked_up.append(1) or batches(*given))
    with business.gate.session(ANA, conversation="own") as session:
        row = session.call("query", CONTACTS)["rows"][0]
        assert session.call("read", {"ref": row["ref"]})["row"] == row
        assert not looked_up
        business.sql("DELETE FROM underprompt.vault")
        assert session.call("read", {"ref": row["ref"]})["error"]["code"] == "unknown_token"


def test_a_step_that_is_done_again_is_noted_once_and_whole(business):
    business.gate.session(OWNER).call("query", CONTACTS)
    worker, business.gate = business.gate, business.new_gate()
    set_policy(business, rules=[{"pattern": "kind:email", "strategy": "redact"}])
    with worker.session(OWNER, conversation="again") as session:
        result = session.call("query", CONTACTS)
        assert result["rows"][0]["email"] == "[email]"
        assert business.sql("SELECT count(*) FROM underprompt.history") == [(1,)]
        assert session.mask_turns([("tool", str(result))]) == [str(result)]


def test_a_connection_keeps_few_prepared_statements_and_survives_their_errors(shared_business):
    keeper = shared_business.new_gate().services.database.keeper
    with keeper.transaction() as run:
        for number in range(250):
            assert [run(f"SELECT {number} + $1", [each]) for each in range(4)][-1] == [(number + 3,)]
        assert 0 < run("SELECT count(*) FROM pg_prepared_statements", ())[0][0] <= 100
    for _ in range(4):
        assert keeper.run("SELECT 6 / $1", [3]) == [(2,)]
        with pytest.raises(Unavailable, match="DivisionByZero"):
            keeper.run("SELECT 6 / $1", [0])


def test_a_prepared_statement_that_fails_as_it_commits_gives_no_rows(business):
    business.sql("CREATE TABLE underprompt.late (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    business.sql("GRANT ALL ON underprompt.late TO PUBLIC")
    keeper, insert = (
        business.gate.services.database.keeper,
        "INSERT INTO underprompt.late VALUES ($1) RETURNING n",
    )
    assert [keeper.run(insert, [n]) for n in range(9)] == [[(n,)] for n in range(9)]
    with pytest.raises(Unavailable, match="UniqueViolation"):
        keeper.run(insert, [0])
