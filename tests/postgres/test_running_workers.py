"""What a worker that is already running learns from the database."""

import pytest

from tests.postgres.shop import TOTALS, shop_on, statement
from underprompt import Principal
from underprompt.core.errors import Unavailable

ANA = Principal("ana", tenant="1", roles=["member"])
STATUS = 'fields.status = { type = "label" }'
SKEWED = """
CREATE TABLE sale (id int PRIMARY KEY, shop_id int NOT NULL);
INSERT INTO sale SELECT n, CASE WHEN n % 4 = 0 THEN 1 ELSE 2 + n % 199 END FROM generate_series(1, 20000) n;
ANALYZE sale;
"""
SALES = 'tenant = "sale.shop_id"\n[entities.sale]\nkey = ["id"]\ntenant_column = "shop_id"'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (STATUS, 'fields.status = { kind = "secret" }'),
        (STATUS, 'fields.status = { kind = "name" }'),
        (STATUS, ""),
        (STATUS, STATUS + '\nfields.buyer = { kind = "name", column = "status" }'),
        ('read = ["*"]', 'read = ["client"]'),
    ],
)
def test_it_releases_nothing_under_a_catalog_that_has_been_tightened(shop, old, new):
    with shop.apply().gate.session(ANA) as under_way:
        assert under_way.protect({"status": "paid"}, entity="sale") == {"status": "paid"}
        shop.rewrite(old, new)
        shop.install()
        with pytest.raises(Unavailable, match="Restart this worker"):
            under_way.protect({"status": "paid"}, entity="sale")
    assert [shop.totals(tenant) for tenant in TOTALS] == ["unavailable", "unavailable"]


def test_it_goes_on_under_a_catalog_that_only_adds(shop):
    assert shop.apply().totals() == TOTALS["1"]
    shop.rewrite(
        STATUS, 'fields.status = { type = "label", description = "New" }\nfields.id.type = "integer"'
    )
    shop.rewrite("[roles.member]", "[roles.guest]\n[roles.member]")
    shop.install()
    assert shop.totals() == TOTALS["1"]


def test_a_far_larger_tenant_is_planned_for_its_own_size(each_postgres, tmp_path):
    with shop_on(each_postgres, tmp_path, SKEWED, SALES, superuser=False) as shop:
        database = shop.apply().gate.services.database
        database.follow_install()
        asked = "SELECT count(*), starts_with(current_query(), '/*') FROM v.sale"
        for _ in range(10):
            assert [shop.read(asked, tenant=each) for each in "12"] == [[(5000, True)], [(75, False)]]
        text, [_] = database.signer.scoped(statement("TABLE underprompt_reader.sale"), "1")
        with shop.login("reader") as reader:
            for opening, rows in (("/* */", 5000), ("", 100)):
                explain = f"{opening}EXPLAIN (FORMAT JSON) {text}"
                scope = database.signer.scope(explain, "1", ["sale"], 2**40)
                assert reader.execute(explain, [scope]).fetchone()[0][0]["Plan"]["Plan Rows"] == rows


def test_a_policy_is_saved_for_a_tenant_with_no_rows_only_on_request(shop):
    (shop.apply().folder / "policy.toml").write_text('exclude = ["sale"]')
    refused = shop.run("policy", "set", "policy.toml", "--tenant", "77")
    assert (refused.returncode, "--new-tenant" in refused.stdout + refused.stderr) == (1, True)
    assert shop.sql("SELECT count(*) FROM underprompt.policies") == [(0,)]
    for tenant in (["2"], ["77", "--new-tenant"]):
        assert shop.run("policy", "set", "policy.toml", "--tenant", *tenant).returncode == 0
