"""The transport under the real SDKs."""

import asyncio
import gzip
import io
import json
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from anthropic import Anthropic, AsyncAnthropic, beta_tool
from openai import AsyncOpenAI, OpenAI

from tests.fixtures import ANA, OLIVER
from tests.integrations.conformance import HIDDEN
from tests.parts import provider_formats
from tests.parts.provider import SIGNATURE, Reply
from underprompt import Refusal, SetupError
from underprompt.integrations.sdks import masked

APIS = ["chat", "responses", "messages"]
QUESTION = {"role": "user", "content": "Where does María López live?"}
# A known value that no detector finds, so only the record of the turn keeps it as it is.
GUESS = "Is it ruben_castano?"
DATA = "data:image/png;base64,AAAA"


def sdk(scene, api, *, is_async=False, **options):
    if api == "messages":
        return (AsyncAnthropic if is_async else Anthropic)(
            base_url=scene.provider.url, api_key="none", **options
        )
    return (AsyncOpenAI if is_async else OpenAI)(
        base_url=scene.provider.openai_url, api_key="none", **options
    )


def create(client, api, history, **options):
    if api == "messages":
        return client.messages.create(model="claude-sonnet-5", max_tokens=99, messages=history, **options)
    if api == "responses":
        return client.responses.create(model="gpt-5", input=history, **options)
    return client.chat.completions.create(model="gpt-5", messages=history, **options)


def last_history(scene):
    body = scene.provider.requests[-1].json
    return body.get("messages") or body["input"]


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("api", APIS)
def test_the_models_guess_is_kept_and_the_history_has_the_same_bytes(scene, api, stream, is_async):
    async def ask_async(session, history):
        async with sdk(scene, api, is_async=True) as client:
            response = await create(masked(client, session), api, history, stream=stream)
            if stream:
                assert [event async for event in response]

    def ask(history):
        scene.provider.play(GUESS)
        with scene.session() as session:
            if is_async:
                asyncio.run(ask_async(session, history))
            else:
                assert list(create(masked(sdk(scene, api), session), api, history, stream=stream))
        return last_history(scene)

    [first] = ask([QUESTION])
    guess, forged = ({"role": "assistant", "content": text} for text in (GUESS, "It is ruben_castano."))
    second = ask([QUESTION, guess, QUESTION, forged, QUESTION])
    assert second[:3] == [first, guess, first]
    assert not HIDDEN.search(first["content"] + second[3]["content"])


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("api", APIS)
def test_the_name_and_arguments_of_a_tool_call_are_the_models_own(scene, api, stream):
    name, arguments = "maria_lopez", {"who": GUESS}
    called = {"name": name, "arguments": json.dumps(arguments)}
    turn = {
        "chat": {"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": called}]},
        "responses": {"type": "function_call", "call_id": "c1", **called},
        "messages": {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "c1", "name": name, "input": arguments}],
        },
    }[api]
    scene.provider.play(Reply(calls=[(name, arguments)]), "Done")
    with scene.session() as session:
        client = masked(sdk(scene, api), session)
        list(create(client, api, [QUESTION], stream=stream))
        create(client, api, [QUESTION, turn])
    assert last_history(scene)[1] == turn


def test_a_compressed_stream_is_handed_on_as_it_arrives_and_recorded_before_its_end(scene):
    events = provider_formats.chat_completions(Reply(GUESS), 1)[1][:-1]
    produced = []

    def chunks():
        with gzip.GzipFile(fileobj=(buffer := io.BytesIO()), mode="w") as packed:
            for event in events:
                line = f"data: {json.dumps(event, ensure_ascii=False)}\r\n\r\n".encode()
                produced.append(event)
                for byte in line:
                    packed.write(bytes([byte]))
                    packed.flush()
                    yield buffer.getvalue()
                    buffer.seek(0)
                    buffer.truncate()

    headers = {"content-type": "text/event-stream", "content-encoding": "gzip"}
    slow = httpx2.MockTransport(lambda _: httpx2.Response(200, headers=headers, content=chunks()))
    with scene.session() as session:
        client = masked(sdk(scene, "chat", http_client=httpx2.Client(transport=slow)), session)
        stream = create(client, "chat", [QUESTION], stream=True)
        for count in range(1, len(events) + 1):
            assert next(stream) and len(produced) == count
        assert session.mask_turns([("assistant", GUESS)]) == [GUESS]


def user(part):
    return [{"role": "user", "content": [part]}]


@pytest.mark.parametrize(
    ("api", "history", "options", "name"),
    [
        ("chat", user({"type": "image_url", "image_url": {"url": DATA}}), {}, "image_url"),
        ("chat", user({"type": "input_audio", "input_audio": {"data": "AAAA"}}), {}, "input_audio"),
        ("chat", user({"type": "file", "file": {"file_id": "f"}}), {}, "file"),
        ("chat", [QUESTION], {"logit_bias": {"1734": 5}}, "logit_bias"),
        ("responses", user({"type": "input_image", "image_url": DATA}), {}, "input_image"),
        ("responses", user({"type": "input_file", "file_id": "f"}), {}, "input_file"),
        ("responses", [{"type": "item_reference", "id": "msg_1"}], {}, "item_reference"),
        ("responses", [QUESTION], {"previous_response_id": "resp_1"}, "previous_response_id"),
        ("responses", [QUESTION], {"conversation": "conv_1"}, "conversation"),
        ("responses", [QUESTION], {"tools": [{"type": "file_search"}]}, "file_search"),
        ("messages", user({"type": "document", "source": {"type": "file", "file_id": "f"}}), {}, "document"),
        (
            "messages",
            user({"type": "tool_result", "tool_use_id": "c", "content": [{"type": "image"}]}),
            {},
            "image",
        ),
    ],
)
def test_what_cannot_be_masked_is_refused_unless_it_is_allowed(scene, api, history, options, name):
    client = sdk(scene, api)
    with scene.session() as session:
        with pytest.raises(Refusal, match=rf'allow=\["{name}"\]') as refused:
            create(masked(client, session), api, history, **options)
        assert (refused.value.code, scene.provider.requests) == ("unknown_shape", [])
        scene.provider.play("Done")
        create(masked(client, session, allow=[name]), api, history, **options)
    assert name in scene.provider.wire and not HIDDEN.search(scene.provider.wire)


@pytest.mark.parametrize("api", APIS)
def test_a_refusal_is_not_tried_again(scene, api):
    attempts = []
    with scene.session() as session:
        client = masked(sdk(scene, api, max_retries=5), session)
        client._client.event_hooks["request"].append(attempts.append)
        with pytest.raises(Refusal):
            create(client, api, user({"type": "image"}))
    assert len(attempts) == 1


def test_an_async_refusal_reaches_the_caller(scene):
    async def ask(session):
        await create(
            masked(sdk(scene, "messages", is_async=True), session), "messages", user({"type": "image"})
        )

    with scene.session() as session, pytest.raises(Refusal, match=r"an image at messages\[0\]\.content\[0\]"):
        asyncio.run(ask(session))


def test_other_endpoints_parameters_and_bodies_are_refused(scene):
    deep = json.loads("[" * 300 + "]" * 300)
    with scene.session() as session:
        client = masked(sdk(scene, "chat"), session)
        for code, send in [
            ("unknown_endpoint", client.models.list),
            ("unknown_endpoint", lambda: client.files.create(file=b"text", purpose="batch")),
            ("unknown_endpoint", lambda: client.moderations.create(input="Hello")),
            ("unknown_shape", lambda: client.embeddings.create(model="e-3", input=[[1, 2]])),
            ("unknown_shape", lambda: client.embeddings.create(model="e-3", input=[1, 2])),
            ("unknown_shape", lambda: create(client, "chat", [QUESTION], extra_query={"who": "me"})),
            ("unknown_shape", lambda: create(client, "chat", [QUESTION], extra_body={"who": "me"})),
            ("unknown_shape", lambda: client.post("/responses", cast_to=object, content=b"Hello")),
            ("hidden_value", lambda: create(client, "chat", [QUESTION], service_tier="María López")),
            ("too_large", lambda: create(client, "chat", [QUESTION], extra_body={"seed": deep})),
        ]:
            with pytest.raises(Refusal) as refused:
                send()
            assert refused.value.code == code
        assert scene.provider.requests == []
        masked(client, session, allow=["/models"]).models.list()
    assert [sent.path for sent in scene.provider.requests] == ["/v1/models"]


def test_a_websocket_cannot_go_round_the_transport(scene):
    with scene.session() as session:
        client = masked(sdk(scene, "chat"), session).with_options(timeout=1)
        assert client.responses.connect()._prepare_url().scheme == "refused"


def test_embeddings_and_token_counts_are_masked(scene):
    with scene.session() as session:
        openai, anthropic = (masked(sdk(scene, api), session) for api in ("chat", "messages"))
        assert len(openai.embeddings.create(model="e-3", input=["María López", "Rubén Castaño"]).data) == 2
        openai.responses.input_tokens.count(model="gpt-5", input=[QUESTION])
        anthropic.messages.count_tokens(model="claude-sonnet-5", messages=[QUESTION])
        anthropic.beta.messages.count_tokens(model="claude-sonnet-5", messages=[QUESTION])
    assert [bool(sent.tokens("name")) for sent in scene.provider.requests] == [True] * 4
    assert not HIDDEN.search(scene.provider.wire)


def test_the_error_that_anthropics_tool_runner_reports_is_masked(scene):
    @beta_tool
    def track(number: int) -> str:
        """Finds a parcel."""
        raise KeyError("maria.lopez@example.com")

    options = {"model": "claude-sonnet-5", "max_tokens": 99, "tools": [track], "messages": [QUESTION]}
    scene.provider.play(Reply(calls=[("track", {"number": 1})]), "It is lost.")
    with scene.session() as session:
        messages = masked(sdk(scene, "messages"), session).beta.messages
        with pytest.raises(Refusal, match="thread=False"):
            messages.tool_runner(**options).until_done()
        messages.tool_runner(**options, thread=False).until_done()
    assert scene.provider.requests[-1].tokens("email") and not HIDDEN.search(scene.provider.wire)


def test_signed_and_encrypted_blocks_keep_their_bytes(scene):
    thought = 'Ring "+34 600 111 222"\nmañana'
    blocks = [
        {"type": "thinking", "thinking": thought, "signature": SIGNATURE},
        {"type": "redacted_thinking", "data": SIGNATURE},
    ]
    items = [
        {
            "type": "reasoning",
            "summary": [{"type": "summary_text", "text": thought}],
            "encrypted_content": SIGNATURE,
        },
        {"type": "compaction", "encrypted_content": SIGNATURE},
    ]
    with scene.session() as session:
        for api, history in [("messages", [{"role": "assistant", "content": blocks}]), ("responses", items)]:
            scene.provider.play("Done", "Done")
            for client in (sdk(scene, api), masked(sdk(scene, api), session)):
                create(client, api, history)
            assert scene.provider.requests[-2].raw == scene.provider.requests[-1].raw


def test_one_client_serves_many_people_at_once(scene):
    shared = sdk(scene, "chat", http_client=httpx2.Client(headers={"x-team": "accounts"}))
    scene.provider.play(*[lambda sent: sent.json["messages"][0]["content"]] * 8)

    def ask(person):
        with scene.gate.session(person) as session, masked(shared, session) as client:
            words = "María López and Emily Hartley"
            echo = create(client, "chat", [{"role": "user", "content": words}]).choices[0].message.content
            assert echo == session.mask(words)
            return echo

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, [ANA, OLIVER] * 4))) == 8
    assert not shared.is_closed()
    assert {sent.headers["x-team"] for sent in scene.provider.requests} == {"accounts"}


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_a_copy_sends_nothing_once_its_session_has_ended(scene, api):
    with scene.session() as session:
        client = masked(sdk(scene, api), session)
    with pytest.raises(SetupError, match="has ended"):
        create(client, api, [QUESTION])
    assert scene.provider.requests == []
    scene.provider.play("Done")
    with scene.session(OLIVER) as session:
        create(masked(client, session), api, [QUESTION])


@pytest.mark.parametrize("name", ["openai_sdk", "anthropic_sdk"])
def test_the_example_runs(scene, name, monkeypatch, capsys):
    example = Path(__file__).parents[2] / "examples" / f"{name}.py"
    monkeypatch.chdir(scene.project.folder)
    for provider, url in [("OPENAI", scene.provider.openai_url), ("ANTHROPIC", scene.provider.url)]:
        monkeypatch.setenv(f"{provider}_BASE_URL", url)
        monkeypatch.setenv(f"{provider}_API_KEY", "none")
    scene.provider.play(
        Reply(calls=[("query", {"entity": "contact", "limit": 1})]),
        lambda sent: Reply(calls=[("show", {"parts": [{"type": "value", "refs": [sent.token("email")]}]})]),
        "That is her email.",
    )
    runpy.run_path(str(example))["gate"].close()
    assert capsys.readouterr().out == "maria.lopez@example.com\nThat is her email.\n"
    assert not HIDDEN.search(scene.provider.wire)
    assert len(example.read_text().splitlines()) <= 20
