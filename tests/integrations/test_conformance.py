"""One conversation through every integration, with the real SDKs and a provider that records what it is sent."""

import pkgutil
from importlib import import_module

import pytest
from pydantic import BaseModel, Field, create_model

from tests.integrations import conformance
from tests.integrations.conformance import HIDDEN, Parts, show
from tests.parts.provider import SIGNATURE, Reply
from underprompt import Refusal

DRIVERS = {
    module.name: import_module(f"{conformance.__name__}.{module.name}")
    for module in pkgutil.iter_modules(conformance.__path__)
    if not module.name.startswith("_")
}
THOUGHT = "Perhaps I should ring +34 600 111 222."


def first_turn(sees_the_host):
    def look(sent):
        if not sees_the_host:
            return Reply(calls=[("query", {"entity": "contact", "select": ["email"], "limit": 1})])
        where = [{"field": "email", "op": "eq", "values": [sent.token("email")]}]
        calls = [
            ("query", {"entity": "contact", "select": ["email"], "where": where}),
            ("search", {"text": sent.token("name")}),
            ("loyalty_card", {"number": 7}),
            ("track_parcel", {"number": 31}),
        ]
        return Reply("Let me look.", calls, THOUGHT)

    return (
        look,
        lambda sent: Reply("Her phone:", [show(sent.tokens("contact")[0], "phone")]),
        "Anything else?",
    )


def second_turn(first):
    """It uses the first turn's tokens, and writes one in its prose."""
    return (
        Reply("I will write to", [show(first.tokens("contact")[0], "email")]),
        Reply(calls=[("remind", {"to": first.tokens("email")[0]})]),
        f"A reminder for {first.tokens('contact')[0]} awaits you.",
    )


@pytest.mark.parametrize(
    ("name", "api"), [(name, api) for name, driver in DRIVERS.items() for api in driver.APIS]
)
def test_a_conversation_hides_every_value_and_gives_the_real_answer(scene, name, api):
    driver, provider = DRIVERS[name], scene.provider
    sees_the_host = getattr(driver, "SEES_THE_HOST", True)
    who = "María López (maria.lopez@example.com)" if sees_the_host else "our first contact"

    with driver.chat(scene, api) as say:
        provider.play(*first_turn(sees_the_host))
        first = say(f"What is the phone of {who}?", stream=False)
        provider.play(*second_turn(provider.requests[1]))
        second = say(f"Send a reminder to {who}.", stream=True)

    assert provider.is_finished
    assert HIDDEN.findall(provider.wire) == []
    assert [bool(sent.json.get("stream")) for sent in provider.requests] == [False] * 3 + [True] * 3
    assert "+34 655 501 011" in first and "Anything else?" in first
    assert (
        second.index("I will write to")
        < second.index("maria.lopez@example.com")
        < second.index("awaits you.")
    )
    assert provider.requests[1].tokens("contact")[0] not in second or not sees_the_host

    last = provider.requests[-1].text
    assert "masked copy" in last and "Her phone:" in last and "awaiting_approval" in last
    assert "withheld" not in last and "unknown_token" not in last
    if sees_the_host:
        assert "accounts team" in last and "420" in last and "The courier has no parcel 31" in last
        assert api == "chat" or (SIGNATURE in last and THOUGHT in last)

    assert scene.outbox == []
    with scene.session() as session:
        [approval] = session.approvals()
        session.approve(approval.id)
    assert scene.outbox == ["maria.lopez@example.com"]


SENDERS = [(name, api) for name, each in DRIVERS.items() if hasattr(each, "sending") for api in each.APIS]


class Card(BaseModel):
    """A card, such as that of María López."""

    holder: str = Field(description="Such as maria.lopez@example.com")


def email_maria_lopez(number: int) -> str:
    """Writes to her."""


def points(ruben_castano: int) -> int:
    """His points."""


def send(scene, name, api, parts):
    def answer(sent):
        is_tool = name == "langchain" and "Card" in [
            each.get("function", each)["name"] for each in sent.json["tools"]
        ]
        return Reply(calls=[("Card", {"holder": "none"})]) if is_tool else '{"holder": "none"}'

    scene.provider.play(answer)
    DRIVERS[name].sending(scene, api, parts)


@pytest.mark.parametrize(("name", "api"), SENDERS)
def test_settings_output_schemas_and_called_names_are_masked(scene, name, api):
    settings = {
        "user": "ruben.castano@example.net",
        "metadata": "Ring +34 655 501 011",
        "stop": "María López:",
    }
    send(scene, name, api, Parts(output=Card, called="ruben_castano", **settings))
    [sent] = scene.provider.requests
    assert HIDDEN.findall(sent.text) == []
    assert len(set(sent.tokens("email"))) == 2 and '"unknown"' in sent.text
    assert all(text in sent.text for text in ("Ring phone_", "such as that of name_", "Such as email_"))


@pytest.mark.parametrize(("name", "api"), SENDERS)
def test_a_name_or_a_setting_that_masking_would_break_is_refused(scene, name, api):
    for parts in (
        Parts(tool=email_maria_lopez),
        Parts(tool=points),
        Parts(output=create_model("Card", maria_lopez=str)),
        Parts(extra_body={"service_tier": "María López"}),
        Parts(extra_body={"cache_key": "maria.lopez@example.com"}),
        Parts(extra_body={"client": "María López"}),
        Parts(extra_body={"callback_url": "https://example.com/?to=maria.lopez@example.com"}),
        Parts(extra_body={"thinking": {"maria.lopez@example.com": 1}}),
    ):
        with pytest.raises(Refusal, match="Nothing was sent") as refused:
            DRIVERS[name].sending(scene, api, parts)
        assert HIDDEN.findall(str(refused.value)) == [] and scene.provider.requests == []
    send(scene, name, api, Parts(tool=email_maria_lopez, allow=["tools"]))
    assert "email_maria_lopez" in scene.provider.wire


@pytest.mark.parametrize(("name", "api"), [each for each in SENDERS if not each[0].endswith("_sdk")])
def test_credentials_addresses_and_model_names_go_as_they_are(scene, name, api):
    key = "sk-abcdef1234567890ABCDEFabcdef1234567890"
    keys = dict.fromkeys(("apiKey", "X-ApiKey", "x-functions-key", "aws_access_key_id", "Authorization"), key)
    others = {"host": "10.0.0.5", "api_base": "http://10.0.0.5:11434/v1", "models": ["acme/ruben-7b"]}
    send(scene, name, api, Parts(extra_body=keys | others))
    assert (keys | others).items() <= scene.provider.requests[0].json.items()
