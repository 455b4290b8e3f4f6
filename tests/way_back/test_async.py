"""Each async twin gives what its synchronous method does."""

import asyncio

import pytest

from tests.way_back.office import NOT_AVAILABLE, Customer, person, table, value
from underprompt import Principal, Refusal
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy


def test_what_follows_an_answer(office):
    first = Customer(office, last_name="Abad")
    Customer(office, city=first.city, last_name="Zapata")

    async def follow(session):
        result = first.query(session)
        refs = [row["ref"] for row in result["rows"]]
        answer = await session.areveal({"parts": [{"type": "choice", "refs": refs}, table(result)]})
        choice, rows = (part["id"] for part in answer.parts)
        assert await session.achoose(choice, 2) == refs[1]
        with pytest.raises(Refusal, match="position"):
            await session.achoose(choice, 3)
        exported = await session.aexport(rows, ["last_name"], sort="last_name", descending=True)
        assert exported.split()[2:] == ['"Zapata"', '"Abad"']
        assert (await session.amodel_card(refs[0])).text == session.model_card(refs[0]).text

    with office.gate.session(person("owner")) as session:
        asyncio.run(follow(session))


def test_what_names_one_of_several_tenants(office, customer):
    grant = {"purpose": "general", "processor": "eu", "fields": ["contact.email"], "review": False}
    ana = Principal(person().user, tenants={"2": ["member"], "1": ["on_call"]})

    async def work(session):
        data = {"id": customer.id, "email": customer.email, "unlisted": 1}
        record = await session.aprotect(data, "contact", tenant="1")
        assert record["email"].startswith("email_") and "unlisted" not in record
        ref = customer.query(session, tenant="1")["rows"][0]["ref"]
        assert (await session.areveal({"parts": [value(ref, "email")]})).text == NOT_AVAILABLE
        with pytest.raises(Refusal, match="at most 60"):
            await session.abreak_glass("An outage", minutes=61, tenant="1")
        await session.abreak_glass("An outage", minutes=1, tenant="1")
        exposure = await session.aexpose([ref], ["email"], processor="eu", tenant="1")
        assert exposure.rows == [{"ref": ref, "email": customer.email}]

    save_policy(office.gate.operator("1"), Policy.model_validate({"grants": [grant]}))
    try:
        with office.gate.session(ana) as session:
            asyncio.run(work(session))
    finally:
        save_policy(office.gate.operator("1"), Policy())
