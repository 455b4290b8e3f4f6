"""A field that adds up another entity's rows is there only for someone who reads all those rows."""

import pytest

from underprompt import Principal
from underprompt.access.roles import Access
from underprompt.policy.catalog import Catalog
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy
from underprompt.query.sight import Sight

ENTITIES = {
    "customer": {"key": ["id"]},
    "invoice": {
        "key": ["id"],
        "fields": {"unpaid": {"type": "decimal", "sql": "0", "uses": ["payment.amount"]}},
        "relations": {"customer": {"to": "customer", "columns": ["customer_id"]}},
    },
    "payment": {
        "fields": {"amount": {"type": "decimal"}},
        "relations": {"invoice": {"to": "invoice", "columns": ["invoice_id"]}},
    },
}


@pytest.mark.parametrize(
    ("role", "is_seen"),
    [
        ({"read": ["*"]}, True),
        ({"read": ["invoice"]}, False),
        ({"read": ["*"], "rows": {"invoice": {"owner": "user"}}}, True),
        ({"read": ["*"], "rows": {"payment": {"cashier": "user"}}}, False),
        ({"read": ["*"], "rows": {"customer": {"owner": "user"}}}, True),
        ({"read": ["*"], "rows": {"customer": {"owner": "user"}, "payment": {"owner": "user"}}}, False),
    ],
)
def test_a_sum_of_unreadable_rows_is_out_of_sight(role, is_seen):
    catalog = Catalog.model_validate({"entities": ENTITIES, "roles": {"clerk": role}})
    access = Access(catalog, Principal("ana", roles=["clerk"]), "support", {})
    assert ("unpaid" in Sight(Rulebook(catalog, Policy()), access).fields("invoice")) == is_seen
