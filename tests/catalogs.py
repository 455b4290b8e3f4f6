"""A small catalog, and a masker over it, for tests that need no database."""

from datetime import UTC

from underprompt import Principal
from underprompt.detect import Scanner
from underprompt.masking.batch import Batch
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.text import TextMasker
from underprompt.policy.catalog import Catalog
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy
from underprompt.vault.keys import Keyring
from underprompt.vault.vault import Scope, Vault

SHOP = {
    "tenant": "customer.shop_id",
    "entities": {
        "customer": {
            "person": True,
            "key": ["id"],
            "tenant_column": "shop_id",
            "fields": {
                "id": {"type": "integer"},
                "name": {"kind": "name"},
                "email": {"kind": "email"},
                "mobile_phone": {"kind": "phone"},
                "iban": {"kind": "iban"},
                "born_on": {"type": "date", "kind": "birth_date"},
                "pin": {"kind": "secret"},
                "city": {"type": "label"},
                "notes": {},
                "profile": {"type": "json"},
                "profile.alias": {"kind": "name"},
                "domain": {"type": "label", "sql": "split_part(email, '@', 2)", "uses": ["email"]},
            },
        },
        "invoice": {
            "key": ["id"],
            "tenant_via": "customer",
            "fields": {"id": {"type": "integer", "visible": True}, "total": {"type": "decimal"}},
            "relations": {"customer": {"to": "customer", "columns": ["customer_id"]}},
        },
    },
    "roles": {"member": {"read": ["*"], "reveal": {"*": ["*"]}}},
}


def rule(pattern, strategy, **more):
    return {"pattern": pattern, "strategy": strategy, **more}


def rulebook(*rules, **policy):
    return Rulebook(Catalog.model_validate(SHOP), Policy.model_validate({"rules": rules, **policy}))


def request_vault():
    vault = Vault(Scope(Principal("ana"), "support", None, 60), store=None)
    vault.use(Keyring.generate(), stable_pseudonyms=False)
    return vault


def batch(*rules, locale="en", **policy):
    text = TextMasker(rulebook(*rules, **policy), Scanner(), request_vault(), locale, SeenValues(), None)
    return Batch(text, UTC)
