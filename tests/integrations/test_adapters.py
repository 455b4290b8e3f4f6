"""What holds for every framework's adapter."""

import asyncio
import json
from contextlib import aclosing
from datetime import date
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, ValidationError

from tests.fixtures import ANA, OLIVER
from tests.integrations.conformance import (
    finds_and_shows,
    langchain,
    openai_agents,
    pydantic_ai,
    show,
)
from tests.parts.provider import Reply
from underprompt import Refusal


@pytest.fixture(
    params=[pydantic_ai, langchain, openai_agents], ids=lambda driver: driver.__name__.split(".")[-1]
)
def build(request, scene):
    def build(*tools):
        agent = request.param.build(scene.provider, "chat", tools)
        is_langchain = request.param is langchain
        return (agent.ainvoke, agent.astream) if is_langchain else (agent.run, agent.stream)

    return build


def ask(scene, run, words="Hello", person=ANA):
    with scene.session(person) as session:
        return asyncio.run(run(session, words))


def last_result(scene):
    return scene.provider.requests[-1].json["messages"][-1]["content"]


def test_one_agent_serves_two_people_at_once(scene, build):
    def step(sent):
        if not (refs := sent.tokens("contact")):
            return Reply(calls=[("query", {"entity": "contact", "select": ["city"], "limit": 1})])
        return "Done." if len(refs) > 1 else Reply(calls=[show(refs[0], "first_name")])

    async def turn(person):
        async with scene.session(person) as session:
            return (await run(session, "Who is first?")).text

    async def both():
        return await asyncio.gather(turn(ANA), turn(OLIVER))

    run, _ = build()
    scene.provider.play(*[step] * 6)
    assert asyncio.run(both()) == ["María\n\nDone.", "Emily\n\nDone."]


def test_a_slow_reader_gets_each_answer_in_its_place(scene, build):
    async def read():
        async with scene.session() as session:
            reply = stream(session, "María López's email?")
            async for _ in reply:
                await asyncio.sleep(0.05)
            return reply

    _, stream = build()
    scene.provider.play(*finds_and_shows("email"))
    reply = asyncio.run(read())
    assert reply.text == "Here it is.\n\nmaria.lopez@example.com\n\nAnything else?"
    assert "maria.lopez" not in repr(reply.history) + repr(reply)


def test_a_stream_ends_with_its_reader(scene, build):
    async def wait() -> str:
        """Takes a long time."""
        await asyncio.Event().wait()

    async def read_a_little():
        async with scene.session() as session, aclosing(aiter(stream(session, "Hello"))) as pieces:
            return (await anext(pieces)).text

    _, stream = build(wait)
    scene.provider.play(Reply("Let me look into it.", [("wait", {})]))
    assert asyncio.run(read_a_little()).startswith("Let")


def test_the_model_gets_the_persons_memories(scene, build):
    with scene.session() as session:
        session.memory().set_profile("style", "Prefers tables")
        scene.provider.play("Hello.")
        ask(scene, build()[0])
        session.memory().forget_all()
    assert "Prefers tables" in scene.provider.wire


class Member(BaseModel):
    password: str
    birth_date: date
    points: int


@pytest.mark.parametrize("shape", [Member, dict])
def test_a_tools_data_is_masked_by_its_keys(scene, build, shape):
    def member() -> object:
        """A member."""
        return shape(password="correct horse", birth_date=date(1990, 2, 3), points=12)

    scene.provider.play(Reply(calls=[("member", {})]), "Done.")
    ask(scene, build(member)[0])
    assert json.loads(last_result(scene))["points"] == 12
    assert "horse" not in scene.provider.wire and "1990" not in scene.provider.wire


def test_a_tools_description_and_schema_are_masked_and_it_still_runs(scene, build):
    def points(title: Annotated[str, Field(description="Such as maria.lopez@example.com")]) -> int:
        """A card's points, such as those of María López."""
        return 12

    scene.provider.play(Reply(calls=[("points", {"title": "Gold"})]), "Done.")
    ask(scene, build(points)[0])
    tools = {tool["function"]["name"]: tool["function"] for tool in scene.provider.requests[0].json["tools"]}
    assert tools["points"]["description"].startswith("A card's points, such as those of name_")
    assert tools["points"]["parameters"]["properties"]["title"]["description"].startswith("Such as email_")
    assert "López" not in scene.provider.wire and last_result(scene) == "12"


def test_a_tools_bytes_are_never_sent(scene, build):
    def scan() -> object:
        """A scan."""
        return {"file": b"a scanned passport"}

    scene.provider.play(Reply(calls=[("scan", {})]), "Done.")
    try:
        ask(scene, build(scan)[0])
    except Exception as error:
        assert "can't be masked" in str(error) and len(scene.provider.requests) == 1
    else:
        # The host's error handler told the model.
        assert "can't be masked" in last_result(scene)


@pytest.mark.parametrize("guess", ["María López", "Zenobia Quux"])
def test_a_validation_error_does_not_test_the_models_guess(scene, build, guess):
    def points(number: int) -> int:
        """A card's points."""
        return number

    scene.provider.play(Reply(calls=[("points", {"number": guess, guess: 1})]), "Sorry.")
    ask(scene, build(points)[0])
    assert guess not in last_result(scene) and "name_" not in last_result(scene)


def test_a_validation_error_inside_a_tool_loses_its_input(scene, build):
    def member() -> str:
        """A member."""
        try:
            return str(
                Member(password="", birth_date=date.min, points=f"48778932A {'x' * 40} harbour-pebble")
            )
        except ValidationError as error:
            raise LookupError(str(error)) from None

    scene.provider.play(Reply(calls=[("member", {})]), "Sorry.")
    ask(scene, build(member)[0])
    assert "int_parsing" in last_result(scene) and "pebble" not in scene.provider.wire


def test_the_models_own_words_never_meet_known_values(scene, build):
    scene.provider.play(Reply("Is it Castaño?", [("describe", {})]), "No.")
    ask(scene, build()[0])
    assert "Is it Castaño?" in scene.provider.requests[-1].text


def test_words_that_end_in_half_an_emoji_are_sent(scene, build):
    scene.provider.play("Done.")
    assert ask(scene, build()[0], "Hello \ud83d").question == "Hello ?"


def test_words_that_are_not_text_are_refused(scene, build):
    with pytest.raises(Refusal, match="can't be masked"):
        ask(scene, build()[0], [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}])
    assert scene.provider.requests == []


def test_a_tool_may_not_take_one_of_our_names(scene, build):
    def search(text: str) -> str:
        """The host's own."""
        return text

    with pytest.raises(Exception, match="search"):
        ask(scene, build(search)[0])
    assert scene.provider.requests == []
