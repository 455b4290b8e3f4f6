"""Any JSON in a provider's request, and any bytes in its reply. Nothing leaks, and only a `Refusal` is raised."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fixtures import ANA
from tests.integrations.conformance import HIDDEN
from tests.integrations.sdk_bodies import BODIES
from tests.integrations.test_sdk_walk import PLANTS, copy_of, outcome, places
from tests.parts.provider_formats import MODEL_CALLS, Reply
from tests.test_fuzz import TIMES
from underprompt import Refusal
from underprompt.integrations.agents.reply import Reply as AgentReply
from underprompt.integrations.agents.run import AgentRun
from underprompt.integrations.walking.replies import ChatReader, MessagesReader, ResponsesReader

READERS = {"/chat/completions": ChatReader, "/responses": ResponsesReader, "/messages": MessagesReader}
TURN = Reply("Is it Castaño? 🙂", [("find", {"who": "a\nb"}), ("query", {"limit": 1})], "Perhaps.")


def json_of(*samples):
    """Made of the samples' own keys and strings, so that much of it gets past the first check."""
    found = [(key, holder[key]) for sample in samples for holder, key in places(sample)]
    words = sorted({word for pair in found for word in pair if isinstance(word, str)})
    strings = st.sampled_from(words) | st.sampled_from(PLANTS) | st.text(max_size=5)
    scalars = (
        strings | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    )
    return st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3),
        max_leaves=5,
    )


def damage(draw, body, values):
    for _ in range(draw(st.integers(1, 3))):
        holder, key = (found := list(places(body)))[draw(st.integers(0, len(found) - 1))]
        holder[key] = draw(values)
    return body


def lines_of(events, ending="\n"):
    written = (each if each == "[DONE]" else json.dumps(each, ensure_ascii=False) for each in events)
    return "".join(f": ping{ending}event: x{ending}data: {each}{ending * 2}" for each in written).encode()


IN_REQUESTS = json_of(*BODIES.values())
IN_REPLIES = json_of(*(list(make(TURN, 1)) for make in MODEL_CALLS.values()))


@pytest.mark.parametrize("path", BODIES)
@settings(max_examples=60 * TIMES)
@given(data=st.data())
def test_a_damaged_request_is_masked_or_refused(shared_business, path, data):
    with shared_business.gate.session(ANA) as session:
        outcome(session, path, damage(data.draw, copy_of(path), IN_REQUESTS))


@settings(max_examples=60 * TIMES)
@given(name=st.sampled_from(["user", "stop", "metadata", "extra_body", "text", "seed"]), value=IN_REQUESTS)
def test_any_setting_of_a_frameworks_is_masked_or_refused(shared_business, name, value):
    with shared_business.gate.session(ANA) as session, suppress(Refusal):
        changes = AgentRun(AgentReply(session), ()).masked(lambda mask: mask.settings({name: value}))
        assert not HIDDEN.search(json.dumps({name: value} | changes, ensure_ascii=False))


@pytest.mark.parametrize("path", READERS)
@settings(max_examples=30 * TIMES)
@given(data=st.data(), ending=st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_stream_cut_anywhere_is_read_as_its_whole_reply_is(path, data, ending):
    whole, events = MODEL_CALLS[path](TURN, 1)
    content, at_once, streamed = lines_of(events, ending), READERS[path](), READERS[path]()
    cuts = sorted(data.draw(st.sets(st.integers(1, len(content) - 1), max_size=60)))
    has_ended = [
        streamed.feed(content[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    at_once.read(json.dumps(whole).encode())
    read = [{text.replace(" ", "") for text in each.take()} for each in (at_once, streamed)]
    assert any(has_ended) and read[0] == read[1] >= {"IsitCastaño?🙂", '{"limit":1}', '["find"]'}


@pytest.mark.parametrize("path", READERS)
@settings(max_examples=60 * TIMES)
@given(data=st.data(), noise=st.binary(max_size=10))
def test_a_damaged_reply_raises_nothing(path, data, noise):
    whole, events = json.loads(json.dumps(MODEL_CALLS[path](TURN, 1)))
    at_once, streamed = READERS[path](), READERS[path]()
    at_once.read(json.dumps(damage(data.draw, whole, IN_REPLIES)).encode())
    for chunk in (noise, lines_of(damage(data.draw, events, IN_REPLIES)), noise):
        streamed.feed(chunk)
    assert all(type(text) is str for text in (*at_once.take(), *streamed.take()))
