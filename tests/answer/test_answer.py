import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from babel import dates, numbers

from tests.answer.readers import page, words
from tests.answer.tables import table_of
from underprompt.answer import Answer, Cell, ShownCard, ShownChoice, ShownText, ShownValue, to_csv
from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.core.messages import message, placeholder

NOON = datetime(2024, 3, 1, 23, 30, tzinfo=UTC)


def worded(value, locale="en", timezone="UTC", currency=None):
    return Answer([ShownValue([[Cell(value, currency)]])], "", locale, timezone).parts[0]["text"]


@pytest.mark.parametrize(
    ("value", "currency", "locale", "expected"),
    [
        (2024, None, "en", "2024"),
        (Decimal(10250), None, "en", "10250"),
        (Decimal("12345.60"), None, "es-ES", "12.345,60"),
        (Decimal("2.5000000000000000"), None, "en", "2.5"),
        (0.1, None, "es", "0,1"),
        (float("nan"), "EUR", "en", "NaN"),
        (1234, "usd", "en_US", "$1,234.00"),
        (Decimal("0.0125"), "USD", "en", "$0.0125"),
        (Decimal("5.6559417475728155"), "USD", "en", "$5.66"),
        (Decimal("1" * 40), "JPY", "en", "¥1" + ",111" * 13),
        (Decimal("-3"), "points", "en", "-3.00 points"),
        (True, None, "es", "Sí"),
        (None, None, "en", "—"),
        (date(2024, 3, 1), None, "xx-unknown", "Mar 1, 2024"),
        (date(2024, 3, 1), None, "es-XX", "1 mar 2024"),
        (time(9, 5), None, "en-GB", "09:05"),
        (timedelta(days=-1, hours=-2), None, "en", "-1 day 2 hr"),
        (timedelta(), None, "en", "0 sec"),
        (UUID(int=1), None, "en", "00000000-0000-0000-0000-000000000001"),
        ({"tags": ["a", "b"], "n": 1.5}, None, "es", "tags: (a, b), n: 1,5"),
    ],
)
def test_values_read_as_the_person_writes_them(value, currency, locale, expected):
    assert worded(value, locale, currency=currency) == expected


@pytest.mark.parametrize(
    "locale", ["en_US", "en_GB", "en_IN", "es", "es_MX", "de", "fr", "nl", "ja", "pt_BR"]
)
def test_the_fast_patterns_agree_with_babel(locale):
    for amount in (Decimal("1234567.5"), Decimal("-0.25"), Decimal(0)):
        for currency in ("EUR", "USD", "KWD"):
            assert worded(amount, locale, currency=currency) == numbers.format_currency(
                amount, currency, locale=locale
            )
    for moment in (datetime(2024, 9, 3, 0, 4, 5), datetime(1999, 12, 31, 12, 0, 59)):
        assert worded(moment, locale) == dates.format_datetime(moment, locale=locale)
        assert worded(moment.date(), locale) == dates.format_date(moment, locale=locale)


def test_a_moment_is_in_the_persons_time_zone():
    assert worded(NOON, "es", "Europe/Madrid") == "2 mar 2024, 0:30"
    assert worded(datetime.max.replace(tzinfo=UTC), "es", "Asia/Tokyo").startswith("31 dic 9999")
    with pytest.raises(SetupError, match="Europe/Madrid"):
        worded(NOON, timezone="../nowhere")


def test_an_unavailable_cell_never_shows_its_value():
    cells = [Cell("secret", "EUR", available=False)] * 2
    table = table_of(["a", "b"], [cells])
    parts = [ShownValue([cells]), ShownCard("c", ["a", "b"], [cells]), table, ShownChoice("c", [], [cells])]
    answer = Answer(parts, "")
    assert answer.text.startswith("not available to this account\n")
    assert "secret" not in answer.text + answer.html + answer.markdown + str(answer.parts) + to_csv(table)


def test_a_card_marks_what_the_assistant_did_not_see():
    card = ShownCard("customer", ["email", "city"], [[Cell("a@b.es", hidden_from_model=True), Cell("Vigo")]])
    answer = Answer([card], "")
    assert answer.text == "Customer\n  Email: a@b.es (Hidden from the assistant)\n  City: Vigo"
    assert [" ".join(words(entry)) for entry in page(answer.html).iter("dd")] == [
        "a@b.es Hidden from the assistant",
        "Vigo",
    ]
    assert [field["hidden_from_model"] for field in answer.parts[0]["fields"]] == [True, False]
    assert "Oculto para el asistente" in Answer([card], "", "es").markdown


def test_a_table_says_when_it_is_cut_or_empty():
    rows = [[Cell("Ana"), Cell(5)], [Cell("Bo\nb"), Cell(1200)]]
    assert Answer([table_of(["customer.name", "n"], rows, more=True)], "").text.splitlines() == [
        "Customer name     N",
        "-------------  ----",
        "Ana               5",
        "Bo b           1200",
        "Rows shown: 2. There are more.",
    ]
    assert Answer([table_of(["n"], [])], "").markdown.endswith("No rows.")


def test_a_choice_has_positions_only():
    choice = ShownChoice(
        "customer", ["name", "city"], [[Cell("Ana"), Cell(city)] for city in ("Vigo", "Lugo")]
    )
    answer = Answer([choice, choice], "")
    assert answer.parts[1]["options"][1] == {"position": 2, "text": "Ana · Lugo"}
    assert [button.get("data-position") for button in page(answer.html).iter("button")] == ["1", "2"] * 2


def test_csv_keeps_numbers_and_dates_usable():
    table = table_of(["total", "at"], [[Cell(Decimal("-1234.50"), "EUR"), Cell(NOON)]])
    assert to_csv(table, "es", "Europe/Madrid").splitlines() == [
        '"Total";"Total currency";"At"',
        '"-1234,50";"EUR";"2024-03-02 00:30:00"',
    ]
    assert to_csv(table, "en", "UTC").splitlines()[1] == '"-1234.50","EUR","2024-03-01 23:30:00"'


def test_no_repr_holds_a_value():
    cells = [[Cell("Gonçalves")]]
    parts = [
        ShownText("Gonçalves"),
        ShownValue(cells),
        ShownCard("c", ["a"], cells),
        table_of(["a"], cells),
    ]
    answer = Answer(parts, "Gonçalves")
    assert "Gonçalves" in answer.text
    assert "Gonçalves" not in repr([cells, parts, answer, ShownChoice("c", ["a"], cells)])


def test_messages_follow_the_language():
    assert (
        message("not_available", "en_GB")
        == message("not_available", "est")
        != message("not_available", "ES-mx")
    )
    assert [placeholder(kind, "en") for kind in (Kind.EMAIL, Kind.VALUE)] == ["[email]", "[hidden]"]
    assert placeholder(Kind.BIRTH_DATE, "es") == "[fecha de nacimiento]"
    assert len({placeholder(kind, "es") for kind in Kind}) == len(Kind)


def test_a_plain_answer_loads_no_formatting_library():
    script = (
        "import sys; from underprompt.answer import *\n"
        "assert Answer([ShownText('Hi '), ShownValue([[Cell('Ana')]])], '').text == 'Hi Ana'\n"
        "assert not {'babel', 'markdown_it'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
