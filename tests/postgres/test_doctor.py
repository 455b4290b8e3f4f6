"""`doctor`."""

import pytest

from underprompt.policy.config import load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.doctor import examine
from underprompt.postgres.setup import install


def findings(project):
    found = examine(project.dsn, load_catalog(project.config), Credentials(project.folder))
    return {f"{check}:{subject}" for check, subject, _ in found}


def test_a_fresh_install_passes(shared_business):
    assert findings(shared_business) == set()


def test_it_passes_with_rls_and_no_superuser(owned_shop):
    owned_shop.install(rls=True)
    assert findings(owned_shop) == set()


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("ALTER TABLE sale RENAME total TO amount", "drift:catalog unlisted:sale.amount"),
        ("ALTER TABLE sale ALTER client_id DROP NOT NULL", "drift:sale.client_id"),
        ("DROP VIEW underprompt_revealer.sale", "drift:sale"),
        ("ALTER TABLE sale DISABLE ROW LEVEL SECURITY", 'drift:"public"."sale"'),
        ("CREATE POLICY late ON sale AS RESTRICTIVE USING (false)", "drift:catalog"),
        ("ALTER ROLE {keeper} NOLOGIN", "drift:{keeper}"),
        (
            "ALTER TABLE client ADD phone text; CREATE TABLE refund ()",
            "unlisted:client.phone unlisted:refund",
        ),
        ("UPDATE sale SET status = 'buyer' || id || '@example.com'", "personal:sale.status"),
        ("GRANT SELECT (email) ON client TO PUBLIC", "grant:client"),
        ("GRANT SELECT ON underprompt.signing_key TO {keeper}", "grant:underprompt.signing_key"),
        ("GRANT SELECT ON underprompt.policies TO {reader}", "grant:underprompt.policies"),
        ("GRANT SELECT ON underprompt.vault TO pg_monitor", "grant:underprompt.vault"),
        ("GRANT {revealer} TO {reader}; ALTER ROLE {keeper} BYPASSRLS", "grant:{revealer} grant:{keeper}"),
        ("GRANT CREATE ON SCHEMA public TO PUBLIC", "grant:public"),
        (
            "CREATE FUNCTION dump() RETURNS SETOF client SECURITY DEFINER LANGUAGE sql AS 'TABLE client'",
            "grant:dump()",
        ),
        ("DROP INDEX client_shop_id_idx, sale_client_id_idx", "index:client.shop_id index:sale.client_id"),
    ],
)
def test_each_fault_is_found_and_nothing_else(shop, sql, expected):
    shop.install(rls=True)
    roles = {login: shop.role(login) for login in ("reader", "revealer", "keeper")}
    shop.sql(sql.format(**roles))
    assert findings(shop) == set(expected.format(**roles).split())


def test_an_edited_catalog_and_detached_views_are_drift(shop):
    shop.install()
    install.detach(shop.dsn)
    assert findings(shop) == {"drift:views"}
    shop.rewrite('fields.status = { type = "label" }', 'left_out = ["status"]')
    assert findings(shop) == {"drift:catalog"}


def test_personal_data_in_a_public_field_or_a_new_json_path_is_found(shop):
    shop.sql("""ALTER TABLE sale ADD extra jsonb DEFAULT '{"gift": true, "email": "three@example.com"}';
        UPDATE sale SET status = 'on hold until we hear from one@example.com about the refund' WHERE id = 1""")
    shop.rewrite(
        'status = { type = "label" }',
        'status = { type = "label", public = true }\nfields.extra = { type = "json" }',
    )
    shop.install()
    assert findings(shop) == {"personal:sale.status", "personal:sale.extra.email"}


def test_apply_takes_back_grants_on_our_tables_and_warns_of_the_hosts(shop):
    shop.install()
    shop.sql(f"GRANT SELECT ON underprompt.signing_key, client TO {shop.role('reader')}")
    assert shop.run("apply", "--dsn", shop.dsn, "--no-index").stderr.startswith(
        "warning: client: The reader can use this table"
    )
    assert findings(shop) == {"grant:client"}


def test_the_command_fails_until_a_finding_is_fixed_or_accepted_and_prints_no_value(shop):
    shop.install()
    shop.sql("UPDATE sale SET status = 'buyer' || id || '@example.com'")
    failed = shop.run("doctor", "--dsn", shop.dsn)
    assert failed.returncode == 1
    assert 'kind = "email"' in failed.stdout and "example.com" not in failed.stdout
    assert shop.run("doctor", "--dsn", shop.dsn, "--ignore", "personal:sale.status").returncode == 0
