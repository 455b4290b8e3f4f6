"""Whatever the model writes, it gets rows or a refusal that doesn't repeat its words."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.query.generated import generated_query, mutated
from tests.query.sights import SHOP, checked
from underprompt.core.errors import Refusal

MARK = "zqzq"


def outcome(arguments):
    try:
        checked(arguments, catalog=SHOP)
    except Refusal as refusal:
        assert MARK not in refusal.message
        return refusal.code
    return "ok"


def test_damaged_queries():
    outcomes = Counter()

    @settings(max_examples=100)
    @given(st.integers(0, 2**32))
    def is_checked_or_refused(seed):
        random = Random(seed)
        outcomes.update(outcome(mutated(random, generated_query(random), MARK)) for _ in range(60))

    is_checked_or_refused()
    assert {"ok", "invalid_query", "unknown_field", "unknown_entity", "hidden_field"} <= set(outcomes)


_WORDS = st.sampled_from(
    ["entity", "invoice", "where", "field", "values", "op", "eq", "with", "measures", MARK]
)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS | st.text(), inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=200)
@given(st.dictionaries(_WORDS, _JSON) | st.text() | st.binary())
def test_any_json_text_or_bytes(arguments):
    assert outcome(arguments) in {
        "ok",
        "invalid_arguments",
        "invalid_query",
        "unknown_entity",
        "unknown_field",
    }
