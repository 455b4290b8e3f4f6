import json
import re
from concurrent.futures import ThreadPoolExecutor

import anyio
import jsonschema
import pytest

from tests.fixtures import ANA, OLIVER, OWNER
from underprompt import Principal, Refusal, SetupError, Unavailable
from underprompt.gate.policy.saving import current_policy, save_policy
from underprompt.policy.rules import Policy

CONTACTS = {"entity": "contact", "limit": 200}
CITY = {"entity": "contact", "select": ["city"], "limit": 1}
HIDE_CITY = {"pattern": "contact.city", "strategy": "redact"}
HIDDEN = "first_name, last_name, email, phone, address, national_id, iban, card_number, birth_date, portal_password"


def city(gate, principal=ANA, **options):
    with gate.session(principal, **options) as session:
        return session.call("query", CITY)["rows"][0]["city"]


def save(gate, principal=OWNER, **policy):
    with gate.session(principal) as session:
        return save_policy(session.request(), Policy.model_validate(policy))


def test_a_query_gives_the_tenants_rows_and_none_of_their_hidden_values(shared_business, session):
    result = session.call("query", CONTACTS)
    rows = shared_business.sql(
        f"SELECT {HIDDEN} FROM contact WHERE organisation_id = 1 AND deleted_at IS NULL"
    )
    assert len(result["rows"]) == len(rows)
    assert [
        value
        for row in rows
        for value in row
        if value and re.search(rf"\b{re.escape(str(value))}\b", str(result))
    ] == []
    assert json.loads(json.dumps(result)) == json.loads(str(result))


def test_read_gives_the_row_of_a_ref(session):
    row = session.call("query", {"entity": "invoice", "limit": 1})["rows"][0]
    assert session.call("read", {"ref": row["ref"]})["row"] == row


def test_the_persons_words_and_a_field_share_a_token(session):
    email = session.call("query", {"entity": "contact", "select": ["email"], "limit": 1})["rows"][0]["email"]
    assert session.mask("Write to Maria.Lopez@example.com") == f"Write to {email}"


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("sql", {}, "unknown_tool"),
        ("query", "{'entity': 'maria'}", "invalid_arguments"),
        ("query", ["maria"], "invalid_arguments"),
        ("query", {"entity": "maria"}, "unknown_entity"),
        ("query", {"entity": "contact", "maria": 1}, "invalid_query"),
        ("query", {"entity": "contact", "tenant": "2"}, "unknown_tenant"),
        ("query", {"entity": "maria" * 100_000}, "too_large"),
        ("read", {"ref": "contact_mariamariamariaa"}, "unknown_token"),
    ],
)
def test_the_models_mistakes_are_logged_results_that_echo_nothing(
    shared_business, session, tool, arguments, code
):
    result = session.call(tool, arguments)
    assert result["error"]["code"] == code
    (entry,) = shared_business.sql(
        "SELECT outcome, l::text FROM underprompt.audit_log l ORDER BY at DESC LIMIT 1"
    )
    assert entry[0] == code
    assert "maria" not in entry[1] + str(result)


def test_no_role_no_access(shared_business):
    with shared_business.gate.session(Principal("ana", "1", ["visitor"])) as session:
        assert session.call("query", CONTACTS)["error"]["code"] == "forbidden"
        assert session.call("describe")["error"]["code"] == "forbidden"


@pytest.mark.parametrize("tenant", [None, "01", " 1", "one", "1 OR true"])
def test_a_tenant_has_one_spelling(shared_business, tenant):
    with pytest.raises(SetupError, match="organisation_id"):
        city(shared_business.gate, Principal("ana", tenant, ["member"]))


def test_nothing_is_released_without_its_log_entry(business):
    with business.gate.session(ANA) as session:
        ref = session.call("query", CITY)["rows"][0]["ref"]
        business.sql("ALTER TABLE underprompt.audit_log ADD CHECK (false) NOT VALID")
        assert list(session.call("query", CITY)) == ["error"]
        assert (
            "María"
            not in session.reveal(
                {"parts": [{"type": "value", "refs": [ref], "fields": ["first_name"]}]}
            ).text
        )
        with pytest.raises(Unavailable):
            session.mask("hello")


def test_a_request_has_a_read_budget(business):
    business.edit(append="[limits]\nrows_per_request = 30\ncalls_per_request = 3")
    with business.gate.session(ANA) as session:
        twenty = {"entity": "invoice", "limit": 20}
        assert len(session.call("query", twenty)["rows"]) == 20
        assert session.call("query", twenty)["error"]["code"] == "budget_exceeded"
        assert "rows" in session.call("query", CITY)
        assert session.call("query", CITY)["error"]["code"] == "budget_exceeded"


def test_a_policy_applies_to_the_next_call_on_every_worker_of_that_tenant(business):
    other = business.new_gate()
    with other.session(ANA) as session:
        assert session.call("query", CITY)["rows"][0]["city"] == "Madrid"
        save(business.gate, rules=[HIDE_CITY], exclude=["expense"])
        assert session.call("query", CITY)["rows"][0]["city"] == "[hidden]"
        assert session.call("query", {"entity": "expense"})["error"]["code"] == "unknown_entity"
        assert re.search(r"Hidden: .*contact\.city", session.instructions)
        assert "Excluded from the assistant: expense" in session.instructions
    assert city(other, OLIVER) != "[hidden]"
    save(business.gate)
    assert city(other) == "Madrid"
    changes = business.sql("SELECT arguments FROM underprompt.audit_log WHERE tool = 'policy' ORDER BY at")
    assert changes[0][0]["after"]["rules"] == changes[1][0]["before"]["rules"] == [HIDE_CITY]


def test_only_an_owner_saves_a_policy_and_never_over_a_newer_one(business):
    with pytest.raises(Refusal, match="edit_policy"):
        save(business.gate, ANA, disable_defaults=["name"])
    with pytest.raises(SetupError, match="no entity"):
        save(business.gate, exclude=["expenses"])
    with business.gate.session(OWNER) as session:
        version, policy = current_policy(session.request())
        save(business.gate, rules=[HIDE_CITY])
        with pytest.raises(Refusal, match="Someone else"):
            save_policy(session.request(), policy, based_on=version)


def test_a_conversations_rules_hold_in_its_later_requests_only(business):
    assert city(business.gate, conversation="c1", rules=[HIDE_CITY]) == "[hidden]"
    assert city(business.new_gate(), conversation="c1") == "[hidden]"
    assert city(business.gate, conversation="c2") == "Madrid"
    assert city(business.gate, rules=[HIDE_CITY]) == "[hidden]"
    assert city(business.gate) == "Madrid"


def test_a_person_in_several_tenants_names_one_in_each_call(business):
    save(business.gate, rules=[HIDE_CITY])
    with business.gate.session(Principal("ana", tenants={"1": ["member"], "2": ["member"]})) as session:
        assert session.call("query", CITY)["error"]["code"] == "unknown_tenant"
        first, second = (session.call("query", CITY | {"tenant": tenant})["rows"][0] for tenant in "12")
        assert first["city"] == "[hidden]" != second["city"]
        assert session.call("read", {"tenant": "1", "ref": second["ref"]})["error"]["code"] == "unknown_token"
        parts = [{"type": "card", "refs": [row["ref"]], "fields": ["first_name"]} for row in (first, second)]
        assert re.search("(?s)María.*Emily", session.reveal({"parts": parts}).text)


def test_tool_schemas_are_flat_closed_and_take_a_real_query(session):
    schemas = {tool["name"]: tool["parameters"] for tool in session.tools}
    assert not re.search(r"\$ref|oneOf|contact", json.dumps(schemas))
    objects = re.findall('"type": "object"', json.dumps(schemas))
    assert len(objects) == len(re.findall('"additionalProperties": false', json.dumps(schemas)))
    query = {
        "entity": "invoice",
        "with": ["payment"],
        "where": [{"field": "total", "op": "gte", "values": [1]}],
    }
    jsonschema.validate(query, schemas["query"])


def test_async_and_parallel_calls_agree_with_plain_ones(shared_business):
    async def ask():
        async with shared_business.gate.session(ANA, conversation="same") as session:
            return await session.acall("query", CONTACTS)

    with shared_business.gate.session(ANA, conversation="same") as session, ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: session.call("query", CONTACTS), range(8)))
    assert "rows" in results[0]
    assert results == [anyio.run(ask)] * 8


def test_a_session_ends_with_its_block_and_no_repr_holds_a_token(shared_business):
    with shared_business.gate.session(
        Principal("ana@example.com", "1", ["member"], session="cookie")
    ) as session:
        result = session.call("query", CITY)
        assert not re.search(
            "_[a-z2-7]{16}|ana@|cookie", repr((result, session, session.request().principal))
        )
    with pytest.raises(SetupError, match="has ended"):
        session.call("query", CITY)


def test_a_known_name_is_found_without_its_space(session):
    masked = session.mask("See RubenCastano, or castanoruben.pdf")
    assert "ruben" not in masked.lower()
    assert session.call("search", {"text": masked.split()[1].rstrip(",")})["hits"]


@pytest.mark.parametrize("reply", ["María", "¿María?", "Castaño.", "maria"])
def test_a_known_name_is_found_as_a_whole_reply(session, reply):
    assert re.fullmatch(r"\W?name_\w+\W?", session.mask(reply))
