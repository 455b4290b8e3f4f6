"""What the model gets of a document's text and fields."""

import anyio
import pytest

from tests.documents import pages
from tests.documents.pages import Person, column, leaks, pdf
from tests.fixtures import ANA
from underprompt.core.tokens import TOKEN
from underprompt.documents.findings import examine
from underprompt.documents.layout import Part, Word
from underprompt.gate import documents
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.review import remarks
from underprompt.policy.rules import Policy

PROSE = "We have received the copy of the document that you sent to our office last week."
ZONES = {
    "TD1": ["I<UTOD231458907<<<<<<<<<<<<<<<", "7408122F3404159UTO<<<<<<<<<<<6", "BROOK<<SUMMER<<<<<<<<<<<<<<<<<"],
    "TD2": ["I<UTOBROOK<<SUMMER<<<<<<<<<<<<<<<<<<", "D231458907UTO7408122F3404159<<<<<<<6"],
    "TD3": ["P<UTOBROOK<<SUMMER<<<<<<<<<<<<<<<<<<<<<<<<<<", "D231458907UTO7408122F3404159<<<<<<<<<<<<<<06"],
    "misread": ["P<UTOBROOK<<SUMMER<<<<cccKKKKKKK«««", "D23I458907UT0 74O8122F3404159<<<<<< <<<06"],
}  # fmt: skip


def as_pdf(sample):
    return pdf(sample.lines, size=sample.size)


@pytest.fixture
def scanned(session, monkeypatch):
    """Masks lines as if OCR had read them, so that each misreading is exact. A word ending in ~ is doubtful."""

    def read(*lines):
        rows = [
            [
                Word(word.rstrip("~"), at, 0, at + 1, 1, 20 if word[-1] == "~" else 95)
                for at, word in enumerate(line.split())
            ]
            for line in lines
        ]
        monkeypatch.setattr(documents, "read_parts", lambda _: examine([Part(1, True, rows)]))
        [page] = session.read_document(b"")["document"]
        return page | {"text": TOKEN.sub(r"<\1>", page["text"])}

    return read


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("sort", pages.SORTS)
def test_a_pdf_with_text_is_masked_and_still_of_use(session, sort, language):
    sample = sort(Person(language, 3))
    result = session.read_document(as_pdf(sample))
    assert sample.useful in str(result)
    assert leaks(sample, result) == []


@pytest.mark.parametrize("zone", ZONES)
def test_what_a_zone_holds_is_hidden_wherever_else_it_stands(scanned, zone):
    page = scanned(PROSE, "summer brook, 12 AUG 74, ref D23145890, filed 01/02/2026", *ZONES[zone])
    assert page["text"].split("\n")[1:] == [
        "<name>, [birth date], ref ****5890, filed 01/02/2026",
        "[hidden]",
    ]
    fields = page["national_id" if zone in ("TD1", "TD2") else "passport"]
    assert (fields["number"], fields["nationality"]) == ("****5890", "UTO")
    assert fields["surname"].startswith("name_")


@pytest.mark.parametrize(
    ("read", "masked"),
    [
        ("Paid to ES91 21OO O418 45O2 OOO5 1333 today", "Paid to ****1333 today"),
        ("Shown 48778932B at the desk", "Shown ****932B at the desk"),
        ("Fecha de nacimlento: ll.O8 l956", "Fecha de nacimlento: [birth date]"),
        ("Cliente: rnarta de Ia torre", "Cliente: <name>"),
        ("ana. ruizQexample.com", "<email>"),
        ("anaruiz O example.com", "<email>"),
        ("anaruiz 18@example.com", "<email>"),
        ("It says 1506 1995 here", "It says [birth date] here"),
        ("For Mr Modesto Coll. Modesto pays", "For Mr <name>. <name> pays"),
        ("It says 1407/1966, on 14/03/2026", "It says [birth date], on 14/03/2026"),
        ("Noted 5512 90817 2263 3 here", "Noted <value> here"),
        ("Two HP LaserJet Toner for 54.99", "Two HP LaserJet Toner for 54.99"),
        ("From MERCADONA S.A. today", "From MERCADONA S.A. today"),
        ("Two boxes of wqzx~ for 1.284,50", "Two boxes of [hidden] for 1.284,50"),
    ],
)
def test_misread_values_are_masked_by_shape_and_label(scanned, read, masked):
    assert scanned(read)["text"] == masked


def test_a_label_meets_its_value_whatever_order_the_pdf_draws_them_in(session):
    labels, values = (
        column(["Passport no.", "Colour", "Size"]),
        column(["563920418", "green", "large"], left=200),
    )
    [page] = session.read_document(pdf(labels + values))["document"]
    assert page["text"] == "Passport no.\t****0418\nColour\tgreen\nSize\tlarge"


@pytest.mark.parametrize(
    "lines",
    [
        ["DRIVING LICENCE", "1. BROOK", "2. SUMMER", "3. 11.03.1976 WALES", "5. BROOK753116S99IJ"],
        ["DRIVER LICENSE", "DL I1234568", "LN BROOK", "FN SUMMER", "DOB 08/31/1977"],
    ],
)
def test_a_driving_licence_is_a_card(session, lines):
    [page] = session.read_document(pdf(column(lines)))["document"]
    assert "text" not in page
    assert page["national_id"].keys() == {"number", "surname", "given_names", "birth_date"}


def test_the_lines_under_a_name_are_its_address(session):
    [page] = session.read_document(pdf(column(["Derek Byrne", "Studio 86X, Hall Motorway", PROSE])))[
        "document"
    ]
    assert TOKEN.sub(r"<\1>", page["text"]) == f"<name>\n<address>\n{PROSE}"


def test_rules_name_fields_and_follow_them_into_the_text(business):
    who = Person("en", 3)
    strategies = {
        "document.national_id.number": "drop",
        "document.*.expiry_date": "redact",
        "document.receipt.total": "drop",
    }
    policy = Policy(rules=[{"pattern": pattern, "strategy": each} for pattern, each in strategies.items()])
    assert remarks(business.gate.operator("1").services.catalog, policy) == []
    save_policy(business.gate.operator("1"), policy)
    with business.gate.session(ANA) as session:
        card = session.read_document(as_pdf(pages.card(who)))["document"][0]["national_id"]
        [receipt] = session.read_document(as_pdf(pages.receipt(who)))["document"]
        assert "number" not in card and card["expiry_date"] == "[hidden]"
        assert receipt["receipt"] == {"date": "14/03/2026"} and who.total not in receipt["text"]
        session.tighten([{"pattern": "document", "strategy": "drop"}])
        assert session.read_document(as_pdf(pages.receipt(who))) == {"document": [{"page": 1}]}
    logged = business.sql("SELECT outcome FROM underprompt.audit_log WHERE tool = 'read_document'")
    assert logged == [("ok",)] * 3


def test_a_path_an_open_file_and_async_give_the_same_and_never_the_name(session, tmp_path):
    path = tmp_path / "quigley-payslip.pdf"
    path.write_bytes(pdf(column([PROSE])))
    expected = {"document": [{"page": 1, "text": PROSE}]}
    with path.open("rb") as file:
        assert session.read_document(file) == session.read_document(str(path)) == expected
    assert anyio.run(session.aread_document, path) == expected


def test_an_address_is_masked_with_another_column_beside_it(session):
    lines = column(["Scott Elliott", "569 Max Wynding"]) + column(["Our ref: A", "Second notice"], left=400)
    text = session.read_document(pdf(lines))["document"][0]["text"]
    assert "569" not in text and "Wynding" not in text and "Second notice" in text
