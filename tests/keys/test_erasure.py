import pytest

from tests.fixtures import ANA, OWNER, installed
from tests.log.logs import faults, read
from underprompt import Principal, Refusal
from underprompt.gate.log import Log, LogFilter
from underprompt.postgres.tenants import load_tenant
from underprompt.vault.chain import open_records

SHOP = """
CREATE TABLE address (id integer PRIMARY KEY, street text);
CREATE TABLE employee (id integer PRIMARY KEY, shop integer, first_name text, email text);
CREATE TABLE customer (
  id uuid PRIMARY KEY, shop integer, first_name text, email text,
  address_id integer REFERENCES address, employee_id integer REFERENCES employee
);
CREATE TABLE sale (id integer PRIMARY KEY, customer_id uuid REFERENCES customer, created_by integer REFERENCES employee);
CREATE TABLE sale_line (sale_id integer REFERENCES sale, line integer, amount integer, PRIMARY KEY (sale_id, line));
INSERT INTO address VALUES (1, 'Calle Mayor 1');
INSERT INTO employee VALUES (1, 1, 'Eva', 'eva@example.com');
INSERT INTO customer VALUES ('aaaaaaaa-0000-0000-0000-000000000001', 1, 'Ivo', 'ivo@example.com', 1, 1);
INSERT INTO sale SELECT 1, id, 1 FROM customer;
INSERT INTO sale_line VALUES (1, 1, 5), (1, 2, 6);
"""
INVOICES = {"entity": "invoice", "select": ["total", "contact", "contact.email"], "limit": 200}


def logged_keys(project, entity):
    keyring = load_tenant(project.gate.services.database, "1").keyring
    rows = project.sql("SELECT sealed FROM underprompt.audit_records WHERE tenant = '1'")
    return {int(key[0]) for (sealed,) in rows for key in open_records(keyring, sealed).get(entity, ()) if key}


def test_a_person_and_their_records_leave_the_vault_and_the_log(business):
    maria, javier = read(business.gate, conversation="c")["rows"]
    read(business.gate, query=INVOICES, conversation="c")
    typed = business.gate.session(ANA, conversation="c").mask("maria@example.com")
    hers = {id_ for (id_,) in business.sql("SELECT id FROM invoice WHERE contact_id = 1")}
    invoices = logged_keys(business, "invoice")
    assert hers & invoices

    done = business.run("erase", "contact", "001", "--tenant", "1")
    assert "about 1 contact, 3 invoices" in done.stdout and "  log: 2" in done.stdout, done.stderr
    assert "still has the row" in done.stdout
    assert logged_keys(business, "invoice") == invoices - hers
    assert 1 not in logged_keys(business, "contact") and 2 in logged_keys(business, "contact")
    assert faults(business) == []
    log = Log(business.gate.session(OWNER).request())
    assert log.page(LogFilter(record=("contact", 1))).entries == []
    (entry,) = log.page(LogFilter(tool="erase record")).entries
    assert entry.sentence == "Erased 1 contact from every store" and not entry.counts
    assert set(entry.arguments) == {"entity", "stores"}
    first = log.page(LogFilter(user="ana"), titles=True).entries[-1]
    assert [(seen.title, seen.is_erased) for seen in first.records] == [
        ("Javier García", False),
        (None, True),
    ]
    with business.gate.session(ANA, conversation="c") as session:
        for token in (maria["ref"], maria["email"], typed):
            with pytest.raises(Refusal, match="unknown"):
                session.reveal({"parts": [{"type": "value", "refs": [token]}]})
        assert "@" in session.reveal({"parts": [{"type": "value", "refs": [javier["email"]]}]}).text


def test_a_row_that_the_host_has_deleted_is_erased_with_what_hung_on_it(business):
    read(business.gate, query=INVOICES, conversation="c")
    with business.gate.session(ANA) as session:
        maria = session.call("query", {"entity": "contact", "limit": 1})["rows"][0]["ref"]
        session.call("query", INVOICES | {"where": [{"field": "contact", "op": "eq", "values": [maria]}]})
    hers = {id_ for (id_,) in business.sql("SELECT id FROM invoice WHERE contact_id = 1")}
    invoices = logged_keys(business, "invoice")
    # Another person's invoices were read beside hers and are deleted too. The log must keep those.
    assert business.sql("SELECT id FROM invoice WHERE contact_id = 2")
    theirs = "invoice_id IN (SELECT id FROM invoice WHERE contact_id IN (1, 2))"
    business.sql(
        f"DELETE FROM payment WHERE {theirs}; DELETE FROM invoice_line WHERE {theirs};"
        "DELETE FROM invoice WHERE contact_id IN (1, 2); DELETE FROM contact WHERE id = 1"
    )
    erased = business.gate.erase("contact", 1)
    assert erased.stores["vault"] and erased.stores["log"] == 3 and not erased.is_still_in_host
    assert logged_keys(business, "invoice") == invoices - hers and 1 not in logged_keys(business, "contact")
    assert not any(business.gate.erase("contact", 1).stores.values())


def test_what_belongs_to_a_person_follows_the_schema(postgres, tmp_path):
    with installed(postgres, tmp_path, SHOP, "customer.shop") as shop:
        customer = shop.gate.erase("customer", "AAAAAAAA-0000-0000-0000-000000000001", tenant=1)
        assert customer.records == {"customer": 1, "address": 1, "sale": 1, "sale_line": 2}
        assert shop.gate.erase("employee", 1, tenant=1).records == {"employee": 1}
        assert shop.gate.erase("sale_line", (1, 2), tenant=1).is_still_in_host


def test_a_single_tenant_install_names_no_tenant(postgres, tmp_path):
    with installed(postgres, tmp_path, SHOP, None) as shop:
        read(shop.gate, Principal("ana", roles=["member"]), {"entity": "employee"})
        assert "log: 1" in shop.run("erase", "employee", "1").stdout
        assert "Erased 1 employee" in shop.run("audit", "show").stdout
        assert shop.run("keys", "rotate").returncode == shop.run("keys", "destroy", "--yes").returncode == 0
        assert "intact" in shop.run("audit", "verify").stdout


def test_a_user_loses_their_tokens_and_nobody_else_does(business):
    for principal in (ANA, OWNER):
        read(business.gate, principal, conversation="c")
    assert "vault: 1" in business.run("erase", "--user", "ana").stdout
    assert business.sql("SELECT actor FROM underprompt.vault") == [("luis",)]
    assert "ana" not in str(
        business.sql("SELECT l::text FROM underprompt.audit_log l WHERE tool = 'erase user'")
    )


@pytest.mark.parametrize(
    ("entity", "key", "code"),
    [
        ("contacts", 1, "unknown_entity"),
        ("contact", "María", "invalid_key"),
        ("contact", (1, 2), "invalid_key"),
    ],
)
def test_a_wrong_entity_or_key_is_refused_without_repeating_it(shared_business, entity, key, code):
    with pytest.raises(Refusal) as refused:
        shared_business.gate.erase(entity, key, tenant="1")
    assert refused.value.code == code and "María" not in str(refused.value)
