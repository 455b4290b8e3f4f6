from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.answer.readers import FRAGMENTS, LETTERS, TOKEN, bare_links, markdown_pages, seeded, tags, words
from underprompt.answer import ProseStream
from underprompt.answer.defuse import without_markup
from underprompt.core.normalise import fold

DISGUISES = [TOKEN, TOKEN.upper(), "\u200d".join(TOKEN), TOKEN.replace("_", "\\_"), f"name_**{LETTERS}**"]
prose = st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(DISGUISES), max_size=16).map("".join)


def streamed(chunks, locale="en"):
    stream = ProseStream(locale)
    return "".join(map(stream.feed, chunks)) + stream.close()


@seeded
@given(prose, st.lists(st.integers(0, 80), max_size=12))
def test_no_token_or_link_gets_through_however_chunks_split(text, cuts):
    edges = [0, *sorted(cuts), None]
    output = streamed(text[start:end] for start, end in pairwise(edges))
    assert without_markup(output) == without_markup(streamed([text])) == without_markup(streamed(text))
    assert LETTERS not in fold(output)
    assert bare_links(output) == []
    for tree in markdown_pages(output):
        assert tags(tree).isdisjoint({"a", "img", "script"})
        assert [link for word in words(tree) for link in bare_links(word)] == []


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        (f"Ask _{TOKEN}_, ({TOKEN}).", "en", "Ask _a customer_, (a customer)."),
        (f"invoice_line_{LETTERS} email_{LETTERS}", "en", "an invoice line an email"),
        (f"Es {TOKEN}, address_{LETTERS}", "es-ES", "Es un registro, una dirección"),
        (f"{TOKEN}_{LETTERS}x", "en", "a customer"),
        ("**Sum** of first_name:\n- 3.5", "en", "**Sum** of first_name:\n- 3.5"),
    ],
)
def test_a_token_reads_as_words(text, locale, expected):
    assert streamed(text, locale) == expected


def test_only_the_unfinished_word_is_held():
    stream = ProseStream()
    assert [stream.feed(chunk) for chunk in ("Your to", "p", " customer ", "is")] == [
        "Your ",
        "",
        "top customer ",
        "",
    ]
    assert stream.close() == "is"
    assert ProseStream().feed("最大の顧客は") == "最大の顧客"
