from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.detect.people import test_addresses, test_names
from tests.detect.people.marked import plain
from underprompt.detect.people import find_people

CASES = test_names.NAMES + test_names.ORDINARY + test_addresses.ADDRESSES + test_addresses.ORDINARY
WORDS = sorted({word for case in CASES for word in plain(case).split()})
GAPS = [" ", " ", " ", " ", ", ", ". ", ": ", "\n", "/", "-", "'", ""]
texts = st.lists(
    st.tuples(st.sampled_from(WORDS) | st.characters(exclude_characters="\0"), st.sampled_from(GAPS)),
    max_size=10,
).map(lambda parts: "".join(word + gap for word, gap in parts).rstrip())


@settings(derandomize=True, max_examples=600, deadline=None)
@given(texts)
def test_spans_are_in_order_apart_and_inside_the_text(text):
    spans = find_people(text)
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


def batch_matches_one_by_one(first, second):
    shifted = [
        (start + len(first) + 1, end + len(first) + 1, kind) for start, end, kind in find_people(second)
    ]
    return find_people(f"{first}\0{second}") == find_people(first) + shifted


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
    assert find_people(text) == find_people(text)
