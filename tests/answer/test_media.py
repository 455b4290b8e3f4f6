"""Whatever the model writes and whatever a value holds, each medium shows text and nothing else."""

import csv
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.answer.readers import (
    LETTERS,
    TOKEN,
    bare_links,
    hostile,
    markdown_pages,
    page,
    seeded,
    tags,
    words,
)
from tests.answer.tables import table_of
from underprompt.answer import Answer, Cell, ShownCard, ShownChoice, ShownText, ShownValue, to_csv
from underprompt.answer.defuse import printable

PROSE_TAGS = {"p", "br", "em", "strong", "ul", "ol", "li"}
TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}


def value(text):
    return ShownValue([[Cell(text)]])


def answer(*parts):
    return Answer([ShownText(part) if isinstance(part, str) else part for part in parts], "")


sentences = st.lists(st.one_of(hostile, hostile.map(value)), max_size=5)


@seeded
@given(sentences)
def test_prose_and_values_make_no_link_image_or_html(parts):
    shown = answer(*parts)
    assert tags(page(shown.html)) <= PROSE_TAGS | {"bdi"}
    for tree in markdown_pages(shown.markdown):
        assert tags(tree) <= PROSE_TAGS | {"code"}


@seeded
@given(st.lists(hostile, max_size=4))
def test_no_client_finds_an_address_in_the_models_words(texts):
    shown = answer(*texts)
    source = "".join(part["text"] for part in shown.parts)
    for text in (shown.text, source, *words(page(shown.html))):
        assert bare_links(text) == []


@seeded
@given(hostile, hostile, hostile, hostile)
def test_a_value_never_rides_in_a_link_that_its_neighbours_make(before, planted, between, after):
    shown = answer(before, value(planted), between, value("Zq9"), after)
    assert "Zq9" in shown.text
    assert not [link for link in bare_links(shown.text) if "Zq9" in link]


@seeded
@given(hostile)
def test_a_value_reads_the_same_in_every_part_and_medium(text):
    expected = printable(text).split()
    cells = [[Cell(text), Cell("end")]]
    table = answer(table_of(["a", "b"], cells))
    for tree in (page(table.html.replace("<br>", " ")), *markdown_pages(table.markdown)):
        assert [words(cell) for cell in tree.iter("td")] == [expected, ["end"]]
        assert tags(tree) <= TABLE_TAGS | {"code"}
    for part, around in [
        (value(text), []),
        (ShownCard("c", ["a"], [[Cell(text)]]), ["C", "A:"]),
        (ShownChoice("c", ["a"], [[Cell(text)]]), ["Which", "one", "do", "you", "mean?"]),
    ]:
        assert tags(page(answer(part).html)).isdisjoint({"a", "img", "script"})
        for tree in markdown_pages(answer(part).markdown):
            assert words(tree) == around + (expected or ["—"])
            assert tags(tree) <= PROSE_TAGS | {"code"}


@seeded
@given(hostile)
def test_no_control_or_bidi_character_reaches_any_medium(text):
    table = table_of([text], [[Cell(text)], [Cell({text: [text]})], [Cell(1, currency=text)]])
    shown = answer(text, value(text), table)
    for output in (shown.text, shown.html, shown.markdown, to_csv(table).replace("\r\n", "\n")):
        unprintable = {char for char in output if unicodedata.category(char) in ("Cc", "Cf")}
        assert unprintable <= set("\n\t\u200d")
    assert json.loads(json.dumps(shown.parts)) == shown.parts


@pytest.mark.parametrize("text", ["=1+1", "+34 600", "-2+3", "@SUM(A1)", " \t=1", "\r=1", "\u200b=1", "＝1"])
def test_a_spreadsheet_gets_no_formula(text):
    table = table_of([text], [[Cell(text)], [Cell([text])]])
    rows = list(csv.reader(io.StringIO(to_csv(table))))
    assert [row[0][0] for row in rows] == ["'"] * 3


def test_emphasis_may_span_a_value():
    shown = answer("Top: **", value("Ana *"), "**.\n\n3. one\n4. *two*\n   - deep")
    assert shown.text == "Top: Ana *.\n\n3. one\n4. two\n   - deep"
    for tree in (page(shown.html), *markdown_pages(shown.markdown)):
        assert words(tree.find(".//strong")) == ["Ana", "*"]
        assert words(tree.find("ol[@start='3']/li/ul/li")) == ["deep"]


def test_values_keep_their_places_under_lists_too_deep_to_parse():
    shown = answer("- " * 40, value("first"), "\n\nthen ", value("second"))
    assert shown.text.endswith("first\n\nthen second")


def test_a_url_started_in_text_does_not_take_in_the_next_value():
    assert answer("https://ev", "il.com/?q=", value("Ana")).text == "https[://]evil[.]com/?q= Ana"
    assert answer(value("https://evil.com/?q="), value("Ana")).text == "https://evil.com/?q= Ana"


def test_a_value_keeps_its_punctuation():
    shown = answer("(", value("ana@example.com"), "), ", value("Ana"), "'s, #", value(7), value("x"))
    assert shown.text == "(ana@example.com), Ana's, #7 x"


@pytest.mark.parametrize(
    "text",
    [
        "Acme S.L. owes 1.234.567,89 €, e.g. in the EE.UU.",
        "See report.pdf... R&D is 3 < 4 and/or 1.200.000.000.",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert answer(text).text == text


def test_a_token_split_by_a_part_that_shows_nothing_stays_out():
    assert LETTERS not in answer(TOKEN[:12], TOKEN[12:]).html
