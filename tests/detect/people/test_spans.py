from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.detect.people import test_addresses, test_names
from tests.detect.people.marked import hits_in, plain
from underprompt.detect.common import EDGE
from underprompt.detect.people import find_people

CASES = test_names.NAMES + test_names.ORDINARY + test_addresses.ADDRESSES + test_addresses.ORDINARY
WORDS = sorted({word for case in CASES for word in plain(case).split()})
GAPS = [" ", " ", " ", " ", ", ", ". ", ": ", "\n", "/", "-", "'", ""]
texts = st.lists(
    st.tuples(st.sampled_from(WORDS) | st.characters(exclude_characters="\0"), st.sampled_from(GAPS)),
    max_size=10,
).map(lambda parts: "".join(word + gap for word, gap in parts).rstrip())
people_in = partial(hits_in, find=find_people)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(texts)
def test_spans_are_in_order_apart_and_inside_the_text(text):
    spans = people_in(text)
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


def batch_matches_one_by_one(first, second):
    shifted = [
        (start + len(first + EDGE), end + len(first + EDGE), kind) for start, end, kind in people_in(second)
    ]
    return people_in(f"{first}{EDGE}{second}") == people_in(first) + shifted


@settings(derandomize=True, max_examples=600, deadline=None)
@given(texts, texts)
def test_nothing_crosses_between_batched_texts(first, second):
    assert batch_matches_one_by_one(first, second)


def test_nothing_crosses_a_cut_at_any_space():
    for text in map(plain, CASES):
        for cut in (index for index, char in enumerate(text) if char.isspace()):
            assert batch_matches_one_by_one(text[:cut], text[cut + 1 :]), (text, cut)


def test_a_word_is_read_the_same_when_first_met():
    text = "QZV 91, 28013 Madrid"
    assert people_in(text) == people_in(text)


@pytest.mark.parametrize("label", ["Zorbleton", "Ibarretxez", "Nuria", "Baker", "QZVX"])
def test_a_label_is_read_the_same_once_a_sentence_has_held_it(label):
    first = people_in(label)
    people_in(f"We met {label} there.")
    assert people_in(label) == first
