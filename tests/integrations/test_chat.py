import re

import pytest

from tests.integrations.conformance import HIDDEN, finds_and_shows, show
from tests.integrations.serving import with_host
from tests.parts.provider import Provider, Reply
from underprompt import SetupError, Unavailable
from underprompt.integrations.assistant import run_turn


def test_a_chat_with_a_choice_and_two_approvals(scene):
    def offer(sent):
        choice = {
            "type": "choice",
            "refs": list(dict.fromkeys(sent.tokens("contact")))[:2],
            "fields": ["email"],
        }
        return Reply(calls=[("show", {"parts": [choice]})])

    def remind(sent):
        return Reply(calls=[("remind", {"to": sent.token("email")})])

    scene.provider.play(
        Reply(calls=[("query", {"entity": "contact", "select": ["city"], "limit": 2})]),
        offer,
        "Which one? \x1b]0;title\x07",
        lambda sent: Reply(calls=[show(sent.json["messages"][-1]["content"], "phone")]),
        "There.",
        *(remind, "Asked.") * 2,
    )
    typed = ["Who is there?", "9", "1", "", "Remind maria.lopez@example.com", "n", "Do remind her", "y", ""]
    options = (
        "--base-url",
        scene.provider.openai_url,
        "--tenant",
        "1",
        "--show-model",
        *with_host(scene.project),
    )
    done = scene.project.run(
        "chat", "--model", "local", *options, stdin="\n".join(typed), OPENAI_API_KEY="sk-real"
    )

    assert done.returncode == 0 and scene.provider.is_finished, done.stderr
    print(done.stdout, done.stderr)
    assert done.stderr.count("error: ") == 1
    assert "+34 655 501 011" in done.stdout and "Not run." in done.stdout and "\x1b" not in done.stdout
    assert (scene.project.folder / "sent.txt").read_text() == "maria.lopez@example.com\n"
    seen = "\n".join(line for line in done.stdout.splitlines() if line.startswith("  │"))
    assert "user: Remind email_" in seen and "tool: " in seen
    assert HIDDEN.findall(seen + scene.provider.wire) == [] and "sk-real" not in scene.provider.wire


ECHOING_HOST = """
from underprompt import Gate

gate = Gate.from_config()

@gate.action(share_result=True)
def label(text: str):
    "Prints a label."
    return f"Printed {text} for maria.lopez@example.com"
"""


def test_an_approved_actions_result_does_not_test_the_models_guess(business):
    def heard_after(guess):
        with Provider() as provider:
            provider.play(Reply(calls=[("label", {"text": guess})]), "Asked.", "It is printed.")
            options = "--base-url", provider.openai_url, "--tenant", "1", "--gate", "labels:gate"
            done = business.run("chat", "--model", "local", *options, stdin="A label\ny\nDone?\n")
        assert "It is printed." in done.stdout, done.stderr
        return re.search("Printed (.*?) for", provider.requests[-1].text)[1].replace(guess, "the guess")

    # Everyday words, which no detector finds.
    business.sql("UPDATE contact SET address = 'the old mill 14' WHERE id = 1")
    (business.folder / "labels.py").write_text(ECHOING_HOST)
    assert heard_after("the old mill 14") == heard_after("the old barn 14") == "the guess"


def test_one_turn_reports_each_call(scene):
    scene.provider.play(*finds_and_shows("email"))
    with scene.session() as session:
        reply = run_turn("local", session, "María López's email?", base_url=scene.provider.openai_url)
    assert [call.tool for call in reply.calls] == ["search", "show"]
    assert reply.question.startswith("name_") and reply.calls[1].result == {"shown": True}
    assert reply.text == "Here it is.\n\nmaria.lopez@example.com\n\nAnything else?"


@pytest.mark.parametrize("model", ["nonsense", "nonsense:1", "anthropic:claude-sonnet-5-5"])
def test_a_wrong_model_or_a_missing_key_is_one_line(scene, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", scene.provider.url)
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    with scene.session() as session, pytest.raises(SetupError, match=r"^.*PROVIDER:NAME.*$"):
        run_turn(model, session, "Hello")


def test_a_server_that_refuses(scene):
    with (
        pytest.raises(IndexError),
        Provider() as unscripted,
        scene.session() as session,
        pytest.raises(Unavailable, match="answered 400"),
    ):
        run_turn("local", session, "Hello", base_url=unscripted.openai_url)
