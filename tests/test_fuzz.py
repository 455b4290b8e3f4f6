"""Damaged catalogs, policies and plans, all the way to the database. Each works or gets one line that says why not."""

import os
import tomllib
from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from tests.fixtures import ANA
from tests.query.generated import mutated
from underprompt import Gate, Principal
from underprompt.core.errors import UnderpromptError
from underprompt.core.validation import settings_from
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.catalog import Catalog
from underprompt.policy.config import checked
from underprompt.policy.rules import Policy
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.setup import install

# FUZZ_TIMES=20 runs twenty times as many.
TIMES = int(os.environ.get("FUZZ_TIMES", "1"))
MARK = "zqzq"
POLICY = {
    "exclude": ["expense"],
    "disable_defaults": ["ip"],
    "stable_pseudonyms": True,
    "patterns": ["EXP-[0-9]{4}"],
    "allow": ["Talleres Vega"],
    "rules": [
        {"pattern": "contact.*phone*", "strategy": "mask_partial", "keep": 2},
        {"pattern": "kind:address", "strategy": "redact"},
        {"pattern": "invoice.total", "strategy": "pseudonymize"},
        {"pattern": "city", "strategy": "drop"},
    ],
    "grants": [{"purpose": "support", "fields": ["contact.email"], "processor": "local", "review": False}],
}

# What `init` doesn't draft.
MORE_CATALOG = """
[limits]
statement_seconds = 5
rows_per_request = 2000
conversation_minutes = 60
history_days = 30

[text]
region = "ES"

[roles.agent]
read = ["contact", "invoice"]
rows = { contact = { owner_user = "user", country = ["ES"] } }
reveal = { "*" = ["*", "!kind:iban"] }
when = { user = ["ana"] }
hours = { start = "00:00", end = "24:00", timezone = "UTC" }

[entities.invoice.fields.doubled]
type = "decimal"
sql = "total * 2"
uses = ["total"]
money = { scale = 2, currency = "EUR" }
"""


def outcomes(attempt, whole, rounds):
    """How often each code came of `attempt(damaged)`."""
    found = Counter()
    for seed in range(rounds * TIMES):
        try:
            attempt(mutated(Random(seed), deepcopy(whole), MARK))
            found["ok"] += 1
        except UnderpromptError as error:
            assert "\n" not in error.message and len(error.message) < 1_000, (seed, error.message)
            found[error.code] += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return found


def use(gate, principal=ANA):
    """Asks for everything, and gives what the model got."""
    with gate.session(principal, conversation="fuzz") as session:
        results = [session.call("query", {"entity": entity, "limit": 3}) for entity in gate.catalog.entities]
        results += session.call("describe"), session.instructions, session.mask("Has María López paid?")
        for result in results:
            if isinstance(result, dict) and "result" in result:
                session.reveal({"parts": [{"type": "table", "result": result["result"]}]})
    return " ".join(map(str, results))


def test_a_damaged_policy_is_refused_or_still_hides_what_it_never_named(business):
    def attempt(data):
        save_policy(business.gate.operator("1"), settings_from(Policy, data, "invalid_policy", "The policy"))
        assert "maria.lopez@" not in use(business.gate)

    assert outcomes(attempt, POLICY, 120).keys() == {"ok", "invalid_policy"}


def test_a_damaged_catalog_is_refused_or_applies_and_serves(business):
    def attempt(data):
        catalog = checked(settings_from(Catalog, data, "invalid_catalog", "The catalog"))
        install.apply(business.dsn, catalog, Credentials(business.folder))
        with Gate(catalog, Credentials(business.folder)) as gate:
            use(gate, Principal("ana", "1" if catalog.tenant else None, ["agent", "member"]))

    whole = tomllib.loads(business.config.read_text("utf-8") + MORE_CATALOG)
    # The address stays whole, so that nothing is sent anywhere but to this test's server.
    database = whole.pop("database")
    found = outcomes(lambda data: attempt(data | {"database": database}), whole, 150)
    assert {"ok", "invalid_catalog"} <= found.keys() and "unavailable" not in found


@pytest.mark.parametrize("conversation", [None, "fuzz"])
def test_a_damaged_plan_is_refused_or_rendered(shared_business, conversation):
    def attempt(plan):
        try:
            answer = session.reveal(plan)
        except UnderpromptError as error:
            assert MARK not in error.message
            raise
        assert answer.parts and "maria.lopez@" not in answer.for_model
        assert all(isinstance(each, str) for each in (answer.text, answer.html, answer.markdown))

    with shared_business.gate.session(ANA, conversation=conversation) as session:
        contacts = session.call("query", {"entity": "contact", "limit": 2})
        invoices = session.call("query", {"entity": "invoice", "limit": 2})
        refs = [row["ref"] for row in contacts["rows"]]
        parts = [
            {"type": "text", "text": "Here is *everything*: "},
            {"type": "value", "refs": [contacts["rows"][0]["email"]]},
            {"type": "card", "refs": [invoices["rows"][0]["ref"]], "fields": ["total", "contact.email"]},
            {"type": "choice", "refs": refs, "fields": ["first_name", "city"]},
            {
                "type": "table",
                "result": invoices["result"],
                "fields": ["total"],
                "sort": "total",
                "dir": "desc",
            },
        ]
        assert outcomes(attempt, {"parts": parts}, 400).keys() == {"ok", "invalid_plan", "unknown_token"}
