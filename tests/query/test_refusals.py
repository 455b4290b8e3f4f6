"""Each refusal has a stable code, and says how to repair the query."""

import pytest

from tests.query.sights import CATALOG, by, checked, measure, where
from underprompt.core.errors import Refusal
from underprompt.policy.catalog import Catalog

NAME = "name_" + "a" * 16
REF = "customer_" + "a" * 16


def customers(*conditions, **rest):
    return {"entity": "customer", "where": list(conditions), **rest}


def invoices(*conditions, **rest):
    return {"entity": "invoice", "where": list(conditions), **rest}


HIDDEN = {
    "a guess at a pseudonymized field": (customers(where("email", "eq", "a@b.es")), "against pseudonyms"),
    "a guess beside a pseudonym": (customers(where("last_name", "in", NAME, "Ruiz")), "against pseudonyms"),
    "a range on a pseudonym": (customers(where("last_name", "gt", NAME)), "eq or in"),
    "a guess through a join": (
        invoices(where("customer.last_name", "starts_with", "R")),
        "can't be filtered",
    ),
    "a guess inside with": (
        {"entity": "agent", "with": ["customer"], "where": [where("customer.phone", "eq", "1")]},
        "can't be filtered",
    ),
    "a partly shown field": (customers(where("iban", "eq", "****1332")), "can't be filtered"),
    "emptiness of a redacted field": (customers(where("birth_date", "is_empty")), "can't be filtered"),
    "a hidden JSON path": (customers(where("profile.backup", "contains", "@")), "can't be filtered"),
    "whole JSON": (customers(where("profile", "contains", "x")), "use a path"),
    "free text": (customers(where("notes", "contains", "late")), "Use search"),
    "sorting by a name": (customers(order_by=by("last_name")), "table in your answer can sort"),
    "sorting groups by a name": (
        invoices(group_by=by("customer"), order_by=by("customer.last_name")),
        "sorted",
    ),
    "sorting groups by an ungrouped name": (
        customers(group_by=by("city"), order_by=by("last_name")),
        "sorted",
    ),
    "grouping by a name": (invoices(group_by=by("customer.last_name")), "group by its relation"),
    "the earliest birth date": (customers(measures=measure("min", "birth_date")), "counted or totalled"),
    "an undeclared measure of one": (customers(having=[where("count_iban", "gt", 1)]), "counted or totalled"),
    "selecting a secret": (customers(select=["password"]), "can't be read"),
    "a person's key": (invoices(where("customer_id", "eq", 7)), "against its refs"),
    "all but one ref": (invoices(where("customer", "ne", REF)), "only with eq or in"),
}
INVALID = {
    "an unknown argument": (invoices(sql="SELECT 1"), "unknown key"),
    "too many rows": (invoices(limit=201), "200"),
    "null as a value": (invoices(where("status", "eq", None)), "use is_empty"),
    "is_empty false": (invoices(where("status", "is_empty", False)), "take no values"),
    "no value": (invoices(where("status", "eq")), "one value or more"),
    "two values for a range": (invoices(where("total", "gt", 1, 2)), "takes one value"),
    "a word for a number": (invoices(where("total", "gt", "a lot")), "a number"),
    "a month for a date": (invoices(where("issued_at", "eq", "2024-01")), "use gte and lt"),
    "contains on a date": (invoices(where("issued_at", "starts_with", "2024")), "labels only"),
    "either value as two conditions": (
        invoices(where("status", "eq", "paid"), where("status", "eq", "sent")),
        "one condition with in",
    ),
    "a pseudonym for a public label": (invoices(where("status", "eq", NAME)), "never masked"),
    "a measure in where": (invoices(where("count", "gt", 5), measures=measure("count")), "Move it to having"),
    "a field in having": (invoices(group_by=by("status"), having=[where("status", "eq", "x")]), "in where"),
    "an ungrouped field": (invoices(group_by=by("status"), select=["total"]), "add it to group_by"),
    "an ungrouped order": (invoices(measures=measure("sum", "total"), order_by=by("total")), "sum_total"),
    "a bucket of a label": (invoices(group_by=[{"field": "status", "bucket": "day"}]), "only a date"),
    "two buckets of one date": (
        invoices(group_by=[{"field": "issued_at", "bucket": each} for each in ("year", "month")]),
        "finer bucket",
    ),
    "a sum of nothing": (invoices(measures=measure("sum")), "needs a field"),
    "a sum of a label": (invoices(measures=measure("sum", "status")), "needs a number"),
    "a sum that a join would multiply": (
        {"entity": "line", "measures": measure("sum", "invoice.total")},
        "Query invoice itself",
    ),
    "a total grouped by its lines": (
        invoices(group_by=by("line.quantity"), measures=measure("sum", "total")),
        "query line",
    ),
    "a to-many path with no with": (
        customers(where("invoice.status", "eq", "paid")),
        "name invoice in `with`",
    ),
    "selecting inside with": (
        customers(select=["invoice.total"], **{"with": ["invoice"]}),
        "Query invoice instead",
    ),
    "both with and without": (customers(without=["invoice"], **{"with": ["invoice"]}), "two queries"),
    "a ref with no key": ({"entity": "visit", "select": ["ref"]}, "has no key"),
}
UNKNOWN = {
    "a field": (customers(select=["surname"]), "last_name"),
    "a JSON path": (customers(select=["profile.tier"]), "profile.plan"),
    "a column that the catalog leaves out": (customers(select=["owner_user"]), "It has:"),
    "a to-one relation in with": (invoices(**{"with": ["customer"]}), "needs no entry"),
}
CASES = {"hidden_field": HIDDEN, "invalid_query": INVALID, "unknown_field": UNKNOWN}


def refusal(query, **setting):
    with pytest.raises(Refusal) as raised:
        checked(query, **setting)
    return raised.value


@pytest.mark.parametrize(("code", "case"), [(code, case) for code, cases in CASES.items() for case in cases])
def test_refusal(code, case):
    query, repair = CASES[code][case]
    found = refusal(query)
    assert found.code == code
    assert repair in found.message


def test_no_role_reads_nothing():
    assert refusal(invoices(), role="guest").code == "forbidden"


def test_an_entity_out_of_sight_is_like_one_that_does_not_exist():
    found = [
        refusal({"entity": name}, role="seller", exclude=["agent"]) for name in ("expense", "agent", "zebra")
    ]
    assert {(each.code, each.message) for each in found} == {("unknown_entity", found[0].message)}
    assert "agent" not in found[0].message


def test_no_path_leads_to_an_excluded_entity():
    assert refusal(customers(select=["agent.team"]), exclude=["agent"]).code == "unknown_field"
    assert refusal(invoices(without=["line"]), exclude=["line"]).code == "unknown_field"


def test_a_redacted_relation_is_cut_both_ways():
    rules = [{"pattern": "customer.agent", "strategy": "redact"}]
    assert refusal(customers(select=["agent.team"]), rules=rules).code == "hidden_field"
    assert refusal({"entity": "agent", "with": ["customer"]}, rules=rules).code == "unknown_field"


def test_a_computed_field_is_as_hidden_as_what_it_uses():
    rules = [{"pattern": "invoice.total", "strategy": "redact"}]
    assert refusal(customers(order_by=by("owed")), rules=rules).code == "hidden_field"


def test_amounts_are_not_totalled_across_a_hidden_currency():
    rules = [{"pattern": "currency", "strategy": "redact"}]
    assert refusal(invoices(measures=measure("sum", "total")), rules=rules).code == "hidden_field"


def test_a_hidden_key_is_not_reached_through_its_relation():
    rules = [{"pattern": "invoice.id", "strategy": "redact"}]
    query = {"entity": "line", "where": [where("invoice_id", "eq", 98)]}
    assert checked(query).root.conditions[0].values == [98]
    assert refusal(query, rules=rules).code == "hidden_field"


def test_an_entity_with_nothing_to_show_can_only_be_counted():
    setting = {"rules": [{"pattern": "visit.*", "strategy": "drop"}]}
    assert "counted" in refusal({"entity": "visit"}, **setting).message
    assert list(checked({"entity": "visit", "measures": measure("count")}, **setting).outputs) == ["count"]


def test_a_query_reaches_only_so_many_entities():
    data = CATALOG.model_dump(by_alias=True)
    data["entities"]["agent"]["relations"] = {"boss": {"to": "agent", "columns": ["boss_id"]}}
    query = {"entity": "agent", "select": ["boss." * 12 + "team"]}
    assert refusal(query, catalog=Catalog.model_validate(data)).code == "too_large"
