"""One person in all the stores at once, through a rotation, an erasure and `keys destroy`."""

import pytest

from tests.fixtures import ANA, OWNER
from tests.log.logs import faults
from tests.way_back.office import propose, with_reminder
from underprompt.gate.sign_ins import new_link
from underprompt.postgres import rotation


@pytest.fixture
def stored(business):
    with_reminder(business.gate)
    new_link(business.gate, ANA)
    for principal, position in ((ANA, 0), (OWNER, 1)):
        with business.gate.session(principal, conversation="c") as session:
            row = session.call("query", {"entity": "contact", "limit": 2})["rows"][position]
            assert session.call("remember", {"text": f"{row['ref']} pays late"}) == {"remembered": True}
            assert propose(session, row) == {"status": "awaiting_approval"}
        with business.gate.session(principal, conversation="talk") as session:
            name = ("María López", "Rubén Castaño")[position]
            session.mask_history([{"role": "user", "content": f"What does {name} owe?"}])
    return business


def held(project, principal):
    with project.gate.session(principal) as session:
        texts = [each.text for each in (*session.memory().entries(), *session.memory().messages())]
        return [*texts, *(approval.arguments["to"] for approval in session.approvals())]


def rows(project, tenant="1"):
    stores = [name for (name,) in project.sql("SELECT name FROM underprompt.tenant_stores()")]
    return {
        name: project.sql(f"SELECT count(*) FROM {name} WHERE tenant = %s", tenant)[0][0] for name in stores
    }


def test_a_rotation_keeps_every_store_and_destroying_empties_them(stored):
    database, before = stored.gate.services.database, held(stored, ANA)
    assert len(before) == 3 and "María López pays late" in before
    hits = len(stored.gate.session(ANA).call("search", {"text": "factura"})["hits"])
    rotation.rotate_data_key(database, "1")
    stored.sql("UPDATE underprompt.tenants SET rotated_at = rotated_at - interval '2 hours'")
    assert rotation.retire_old_keys(database, "1")
    stored.gate = stored.new_gate()
    assert held(stored, ANA) == before
    session = stored.gate.session(ANA)
    assert len(session.call("search", {"text": "factura"})["hits"]) == hits > 0
    assert sum(map(bool, rows(stored).values())) >= 10
    rotation.destroy_keys(database, "1")
    assert not any(rows(stored).values())


def test_erasing_a_record_reaches_every_store(stored):
    stored.gate.session(ANA).call("search", {"text": "factura"})
    stored.sql("UPDATE contact SET deleted_at = now() WHERE id = 1")
    erased = stored.gate.erase("contact", 1, tenant="1")
    assert [store for store, count in erased.stores.items() if not count] == []
    assert "María" not in str(held(stored, ANA)) and "pays late" not in str(held(stored, ANA))
    assert "Javier García pays late" in held(stored, OWNER) and faults(stored) == []


def test_erasing_a_user_reaches_every_store(stored):
    before = held(stored, OWNER)
    erased = stored.gate.erase_user("ana")
    assert [store for store, count in erased.stores.items() if not count] == []
    assert held(stored, ANA) == [] and held(stored, OWNER) == before
