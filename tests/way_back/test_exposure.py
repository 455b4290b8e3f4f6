import pytest

from tests.way_back.office import Customer, log_of, person
from underprompt import Refusal
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy

GRANTS = [
    {
        "purpose": "translate",
        "processor": "eu",
        "fields": ["contact.address", "*.email", "*password"],
        "review": False,
    },
    {"purpose": "translate", "processor": "eu", "fields": ["contact.phone"]},
]


@pytest.fixture(autouse=True)
def grants(office):
    save_policy(office.gate.operator("1"), Policy.model_validate({"grants": GRANTS}))
    yield
    save_policy(office.gate.operator("1"), Policy())


def test_a_grant_exposes_only_those_fields_of_those_records(office):
    customer, ana = Customer(office, address="Calle Mayor 7"), person()
    with office.gate.session(ana, purpose="translate") as session:
        ref = customer.row(session)["ref"]
        exposure = session.expose([ref], ["address"], processor="eu")
        assert exposure.rows == [{"ref": ref, "address": "Calle Mayor 7"}] and "Mayor" not in repr(exposure)
        assert "Mayor" not in str(customer.query(session))
    assert ("expose", "ok", 0) in log_of(office, ana)


@pytest.mark.parametrize(
    ("role", "options", "processor", "fields"),
    [
        ("member", {"purpose": "general"}, "eu", ["address"]),
        ("member", {}, "us", ["address"]),
        ("member", {}, "eu", ["address", "last_name"]),
        ("member", {}, "eu", ["portal_password"]),
        ("member", {}, "eu", ["referrer.email"]),
        ("member", {"rules": [{"pattern": "address", "strategy": "drop"}]}, "eu", ["address"]),
        ("clerk", {}, "eu", ["email"]),
    ],
)
def test_nothing_else_is_exposed(office, customer, role, options, processor, fields):
    with office.gate.session(ana := person(role), **{"purpose": "translate"} | options) as session:
        ref = customer.row(session)["ref"]
        with pytest.raises(Refusal):
            session.expose([ref], fields, processor=processor)
    assert log_of(office, ana)[-1][:2] == ("expose", "forbidden")


def test_review_comes_first_and_the_grant_must_still_stand(office, customer):
    with office.gate.session(person(), purpose="translate") as session:
        ref = customer.row(session)["ref"]
        exposure = session.expose([ref], ["phone"], processor="eu")
        assert exposure.rows is None and exposure.approval.arguments["values"] == "(phone: +34 612 000 111)"
        assert session.approve(exposure.approval.id).value == [{"ref": ref, "phone": "+34 612 000 111"}]
        again = session.expose([ref], ["phone"], processor="eu")
        save_policy(office.gate.operator("1"), Policy())
        with pytest.raises(Refusal):
            session.approve(again.approval.id)
