import base64
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mimesis.datasets import COUNTRY_CODES

from underprompt.core.errors import Refusal, SetupError
from underprompt.core.kinds import Kind, Span
from underprompt.detect import (
    MAX_TEXT_LENGTH,
    Scanner,
    birth_dates,
    emails,
    fields,
    ibans,
    plain_value,
    secrets,
)

IDENTIFIERS = set(Kind) - {Kind.NAME, Kind.ADDRESS}
EXAMPLES = [
    line.replace("\\n", "\n")
    for line in Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines()
    if not line.startswith("# ")
]
VALUES = [
    ("begoña.ruiz@example.com", Kind.EMAIL),
    ("+34 612 345 678", Kind.PHONE),
    ("(212) 555-0147", Kind.PHONE),
    ("ES91 2100 0418 4502 0005 1332", Kind.IBAN),
    ("4111 1111 1111 1111", Kind.CARD),
    ("12345678Z", Kind.NATIONAL_ID),
    ("X1234567L", Kind.NATIONAL_ID),
    ("219-09-9999", Kind.NATIONAL_ID),
    ("203.0.113.77", Kind.IP),
    ("2001:db8::8a2e:370:7334", Kind.IP),
    ("AKIAIOSFODNN7EXAMPLE", Kind.SECRET),
]
DISGUISES = {
    "none": str,
    "percent": lambda value: quote(value, safe=""),
    "percent twice": lambda value: quote(quote(value, safe="")),
    "JSON": lambda value: "".join(f"\\u{ord(char):04x}" for char in value),
    "HTML": lambda value: "".join(f"&#{ord(char)};" for char in value),
    "zero width": "\u200b".join,
    "NUL": "\0".join,
    "wide": lambda value: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in value),
    "odd spaces and dashes": lambda value: value.replace(" ", "\xa0").replace("-", "\u2011"),
    "Arabic digits": lambda value: value.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")),
    "Cyrillic": lambda value: value.replace("e", "е").replace("X", "Х").replace("E", "Е"),
    "combining marks": lambda value: value.replace("ñ", "n\u0303"),
}


def unmarked(example):
    return example.replace("«", "").replace("»", "")


def found(text, label=None, **options):
    return [(text[start:end], kind) for start, end, kind in Scanner(**options).find(text, label)]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[:40])
def test_examples(example):
    text = unmarked(example)
    for start, end, _ in reversed(Scanner(kinds=IDENTIFIERS).find(text)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == example


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize(("value", "kind"), VALUES)
def test_a_disguised_value_is_found_whole_and_reads_the_same(value, kind, disguise):
    written = DISGUISES[disguise](value)
    assert found(f"🎉 we got {written}, thanks") == [(written, kind)]
    assert plain_value(written) == value


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
@pytest.mark.parametrize(("value", "kind"), VALUES)
def test_base64_is_hidden_whole_when_it_holds_a_value(value, kind, encode):
    written = encode(f"{'¿so? ' * 9}{value}".encode()).decode().strip()
    assert found(f"body:\n{written}\n") == [(written, kind)]


@pytest.mark.parametrize(
    ("text", "value", "kind"),
    [
        ("passport no. 563920418", "563920418", Kind.PASSPORT),
        ("NHS number 943 476 5919", "943 476 5919", Kind.NATIONAL_ID),
        ("card 1234567812345678", "1234567812345678", Kind.CARD),
        ("fax 5550147", "5550147", Kind.PHONE),
        ("cuenta bancaria 0012345678", "0012345678", Kind.IBAN),
        ("born 7 May 1990", "7 May 1990", Kind.BIRTH_DATE),
        ("password: ana@example.com/7x", "ana@example.com/7x", Kind.SECRET),
        ('{"firstName": "zzyx"}', "zzyx", Kind.NAME),
        ("n,passport\r1,563920418\r", "563920418", Kind.PASSPORT),
        ('"Item, size",passport\n\n"a, b","563920418"', "563920418", Kind.PASSPORT),
        ("\x1b[1mfax\x1b[0m \x1b[31m5550147\x1b[0m", "5550147", Kind.PHONE),
        ("id;dirección\r\n4;la casa azul\r\n", "la casa azul", Kind.ADDRESS),
    ],
)
def test_a_label_in_the_text_decides_the_kind(text, value, kind):
    assert found(text) == [(value, kind)]


def test_a_label_from_outside_covers_the_whole_value():
    assert found(" k-77 12 ", "passport_no") == [("k-77 12", Kind.PASSPORT)]
    assert found("rose", "firstName") == [("rose", Kind.NAME)]
    assert found("see ana@example.com", "notes") == [("ana@example.com", Kind.EMAIL)]
    assert found("  ", "teléfono") == found("B12345674", "nif") == found("B12345674", "cif") == []


def test_names_and_addresses_map_back_through_escapes():
    text = "Send it to Mrs Mar\\u00eda L\\u00f3pez at 14 Harbour Street."
    assert [kind for _, kind in found(text)] == [Kind.NAME, Kind.ADDRESS]
    assert plain_value(found(text)[0][0]).endswith("María López")


def test_masked_json_still_parses():
    text = json.dumps({"note": 'typed "password=a1\\b2" then\nmail ñu@example.com\n', "pwd": 'x"y\\', "n": 1})
    for start, end, _ in reversed(Scanner().find(text)):
        text = f"{text[:start]}#{text[end:]}"
    assert json.loads(text) == {"note": 'typed "password=#" then\nmail #\n', "pwd": "#", "n": 1}


@pytest.mark.parametrize("label", [None, "email", "password", "first_name"])
def test_our_tokens_stay(label):
    assert found("email_a2345672345672bc, phone_234567234567abcd", label) == []


def test_what_stands_beside_a_token_is_still_hidden():
    assert found("name_abcdefghijklmnop Ruiz", "surname") == [("Ruiz", Kind.NAME)]


def test_kinds_limit_what_is_found():
    text = "ana@example.com 4111 1111 1111 1111 612 345 678"
    assert found(text, kinds=[Kind.PHONE]) == [("612 345 678", Kind.PHONE)]
    assert found(text, "email", kinds=[]) == []


def test_a_region_adds_its_bare_numbers():
    assert found("try 22334455") == []
    for region in ("DK", "dk", "DNK", "208"):
        assert found("try 22334455", region=region) == [("22334455", Kind.PHONE)]


def test_every_country_is_a_region():
    for code in [*COUNTRY_CODES["a2"], *COUNTRY_CODES["a3"], "BQ", "CW", "SX", "XK", "UK"]:
        assert found("try 612 345 678", region=code.lower()) == [("612 345 678", Kind.PHONE)]


@pytest.mark.parametrize("region", ["Denmark", "SP", "EN", "EU", "ZZ", "es-ES", "+34", " "])
def test_a_region_that_is_no_country_is_refused(region):
    with pytest.raises(SetupError, match="ISO code") as raised:
        Scanner(region=region, kinds=[Kind.NAME])
    assert raised.value.code == "invalid_options"


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("ES9l 21OO O418 4502 OOO5 1333", Kind.IBAN),
        ("FI2l 1234 56OO 0007 86", Kind.IBAN),
        ("3782 822463 l0006", Kind.CARD),
        ("12345678a", Kind.NATIONAL_ID),
        ("l234S67OB", Kind.NATIONAL_ID),
        ("X12345O7L", Kind.NATIONAL_ID),
    ],
)
def test_scanned_text_is_judged_by_shape(value, kind):
    assert found(f"we got {value} today", kinds=IDENTIFIERS, trust_shape=True) == [(value, kind)]
    assert (value, kind) not in found(f"we got {value} today")


def test_tenant_patterns():
    patterns = [r"\bSOC-\d{4}\b", r"^é\d"]
    assert found("é1 and SOC%2D1234, not SOC-12345", patterns=patterns) == [
        ("é1", Kind.VALUE),
        ("SOC%2D1234", Kind.VALUE),
    ]
    assert Scanner(patterns=patterns).find_many(["é1", "é2"]) == [[Span(0, 2, Kind.VALUE)]] * 2


@pytest.mark.parametrize("pattern", ["(secret", r"(?<=secret)\d", r"(secret)\1", "(secret)?"])
def test_a_bad_pattern_is_refused_without_being_quoted(pattern, capfd):
    with pytest.raises(SetupError, match="Pattern 2") as error:
        Scanner(patterns=["ok", pattern])
    assert error.value.code == "invalid_policy"
    assert "secret" not in f"{error.value}{capfd.readouterr()}"


def test_allowed_values_stay_in_any_spelling_but_not_inside_others():
    allow = ["Info@example.com", "+34 915 550 100", "Marta Ibáñez Studio"]
    assert found("info@example.com, 915 55 01 00, Marta Ibáñez Studio", allow=allow) == []
    assert found("ana.info@example.com, Marta Ibáñez", allow=allow) == [
        ("ana.info@example.com", Kind.EMAIL),
        ("Marta Ibáñez", Kind.NAME),
    ]


def test_an_endless_row_of_numbers_loses_none_at_any_offset():
    text = "1 22 4111 1111 1111 1111 7 " * 2_000
    hidden = {at for start, end, _ in Scanner().find(text) for at in range(start, end)}
    assert hidden >= {at for at in range(len(text)) if 5 <= at % 27 < 24}


def test_a_long_text_loses_no_cue_at_any_offset():
    text = "so, Mr. Stone; ok" * 20_000
    assert found(text) == [("Stone", Kind.NAME)] * 20_000


def test_a_vcard_shows_only_its_titles_and_places():
    lines = [
        "BEGIN:VCARD",
        "N:«Cuesta»;«Paz»;;Dra.;",
        "NICKNAME:«Sunny»",
        'item2.ADR;type="home":;;«Los Palmitos 76»;Telde;Las Palmas;«35200»;España',
        "NOTE:Urgent",
        "ATTENDEE;ROLE=CHAIR;CN=«Chip Wood»;RSVP=TRUE:urn:x",
        'ORGANIZER;CN="«Field; Hope»":urn:x',
    ]
    text = "\r\n".join(lines)
    assert [value for value, _ in found(unmarked(text))] == re.findall("«(.*?)»", text)


def test_a_bare_name_is_a_persons_in_a_table_of_people():
    assert ("luz", Kind.NAME) in found("id;nombre;apellidos\n1;luz;toro\n")


def test_too_large():
    for scan in (Scanner().find, lambda text: Scanner().find_many(["", text])):
        with pytest.raises(Refusal) as error:
            scan(" " * (MAX_TEXT_LENGTH + 1))
        assert error.value.code == "too_large"


def test_no_label_or_value_reaches_into_the_next_text():
    texts = ["passport", "563920418", "password:", "hunter22", "born", "1/2/1980", "ana", "@example.com", ""]
    assert Scanner(kinds=IDENTIFIERS).find_many(texts) == [[]] * len(texts)
    assert Scanner().find_many([]) == []


def test_a_number_in_the_text_before_makes_no_street():
    line = "Herreros número veinte piso segundo"
    assert Scanner().find_many(["1", line])[1] == Scanner().find(line)


def test_threads_share_a_scanner():
    scanner, texts = Scanner(region="PT"), list(map(unmarked, EXAMPLES))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(scanner.find, texts)) == scanner.find_many(texts)


def test_the_stems_fit_the_quick_search():
    stems = "|".join(module.STEMS for module in (birth_dates, emails, fields, ibans, secrets)).split("|")
    assert len({stem.replace("v", "c") for stem in stems}) <= 64
    assert min(map(len, stems)) >= 4


@pytest.mark.parametrize("gap", ["", " ", " ¿qué? ", " " * 19, " " * 21])
def test_disguises_of_different_sorts_stand_side_by_side(gap):
    values = ["ana%40example.com", "ana&#64;exаmple.com", "６１２ 3\xad45\xa0678", "ana\\u0040example.com"]
    text = f"привет{gap} " + f"; {gap} ".join(values)
    assert [value for value, _ in found(text, kinds=IDENTIFIERS)] == values


def test_the_import_is_light():
    code = "import sys, underprompt.detect; print({'pydantic', 're2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


SCRAPS = st.one_of(
    st.builds(
        lambda example, start, length: unmarked(example)[start : start + length],
        st.sampled_from(EXAMPLES),
        st.integers(0, 40),
        st.integers(1, 80),
    ),
    st.sampled_from(
        [*" \n\t@.:-+()/\"'\\%=&,|_\0\u200b\u0301\ud800²ﬁİ", "%00", "\\u0000", "key_abcdefghijklmnop"]
    ),
    st.text(max_size=6),
)


@pytest.mark.parametrize("options", [{}, {"trust_shape": True, "patterns": [r"^\d+"], "allow": ["a b"]}])
@settings(max_examples=400)
@given(texts=st.lists(st.lists(SCRAPS, max_size=6).map("".join), max_size=4))
def test_any_text_gives_ordered_spans_alone_or_in_a_batch(options, texts):
    scanner = Scanner(**options)
    alone = [scanner.find(text) for text in texts]
    assert scanner.find_many(texts) == alone
    for text, spans in zip(texts, alone, strict=True):
        edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
        assert edges == sorted(edges)
        assert all(span.start < span.end for span in spans)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(VALUES), min_size=2, max_size=5),
    st.sampled_from([" ", ",", "\n", " / ", " - ", "\t"]),
)
def test_values_side_by_side_leave_no_half(values, gap):
    text = gap.join(value for value, _ in values)
    for start, end, _ in reversed(Scanner().find(text)):
        text = text[:start] + text[end:]
    assert not any(map(str.isalnum, text))


@pytest.mark.parametrize("ending", ["4mr", "5pza", "7bd", "2pin", "3dob", "6pwd", "2calle"])
@pytest.mark.parametrize("after", ["soon", "4821", "Mayor 5", "12/03/1985"])
def test_a_tokens_random_letters_are_no_cue(ending, after):
    assert found(f"Ask customer_{ending.rjust(16, 'k')} {after}, please") == []


@pytest.mark.parametrize("name", ["lain Dyer", "lsabel Mesa", "|van Baker", "Marta lglesias"])
def test_a_scanned_name_whose_capital_i_was_misread_is_hidden_whole(name):
    text = f"{name}\nis on the last line, con la lana y las latas"
    assert found(text, trust_shape=True) == [(name, Kind.NAME)]
