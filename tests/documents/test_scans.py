"""Scans and photos, through the real OCR engine."""

import io
import random

import pytest
from PIL import Image, ImageFilter

from tests.documents import pages
from tests.documents.pages import Person, column, leaks, pdf, rendered, saved
from underprompt import Refusal, SetupError
from underprompt.demo.id_card import specimen_id_card
from underprompt.documents.findings import examine
from underprompt.documents.layout import Part, Word
from underprompt.documents.outline import from_above

NOTE = column(["Please send the parcel today.", "Write to ana.ruiz@example.com first."], left=15)


def note():
    return rendered((260, 90), NOTE)


def assert_is_note(part):
    assert part["text"].startswith("Please send the parcel today.\nWrite to email_")


def test_the_specimen_card_gives_fields_only_and_the_person_can_be_shown_them(session):
    [page] = session.read_document(specimen_id_card())["document"]
    card = page["national_id"]
    assert page.keys() == {"page", "national_id"}
    assert (card["number"], card["birth_date"]) == ("****932A", "[birth date]")
    assert (card["nationality"], card["expiry_date"]) == ("ESP", "2034-03-02")
    shown = session.reveal({"parts": [{"type": "value", "refs": [card["surname"]]}]})
    assert shown.text in ("LÓPEZ", "LOPEZ")


@pytest.mark.parametrize(
    ("sort", "language"),
    [(pages.card, "en"), (pages.passport, "es"), (pages.receipt, "es"), (pages.letter, "en")],
)
def test_a_skewed_blurred_noisy_photo_is_read_and_masked(session, sort, language):
    sample = sort(Person(language, 7))
    result = session.read_document(pages.worn(sample, "medium", 7))
    assert sample.useful in str(result)
    assert leaks(sample, result) == []


@pytest.mark.parametrize(("sort", "language"), [(pages.card, "es"), (pages.receipt, "en")])
def test_a_photo_from_an_angle_on_a_table_under_a_shadow_is_read_and_masked(session, sort, language):
    sample = sort(Person(language, 7))
    result = session.read_document(pages.photographed(sample, 7))
    assert sample.useful in str(result)
    assert leaks(sample, result) == []


def test_a_pale_panel_is_not_taken_for_the_whole_page(session):
    page = rendered((300, 200), column(["Garden work for the month", *[""] * 4, "Paid in full today"]))
    grey = page.point(lambda level: level * 0.7)
    grey.paste(page.crop(box := (60, 260, 700, 460)), box)
    assert from_above(grey)
    text = session.read_document(saved(grey))["document"][0]["text"]
    assert "Garden work" in text and "Paid in full" in text


def test_an_email_with_spaces_and_a_misread_ending_is_masked(session):
    scan = rendered(
        (300, 100), column(["Please write to robinsonjayne @ yahoo c0n1 today", "Apples 2 @ 4.20"])
    )
    text = session.read_document(saved(scan))["document"][0]["text"]
    assert "robinson" not in text and "4.20" in text


@pytest.mark.parametrize(
    ("reading", "value"),
    [
        ("Hola. Natanaet:~72", "Natanae"),
        ("Mancela~89 Villanueva", "Villanueva"),
        ("il~28 Grueme~52 Parkway", "Parkway"),
        ("the account GB29HMSF? 1 129555507367 next week", "HMSF"),
        ("your passpon number is K333435.", "K333"),
        ("su fecha de nacirmento es 26/02/2021", "2021"),
        ("nacido el 03.12,1977, pido", "1977"),
        ("or call (0141}4960920.", "4960"),
        ("sophiemccarthy & yahoo co.uk", "mccarthy"),
    ],
)
def test_a_value_that_ocr_broke_is_not_given(session, monkeypatch, reading, value):
    """These are Tesseract's readings of worn pages, with its confidence where it is under 96."""

    def row(top, text):
        words = [each.partition("~") for each in text.split()]
        return [
            Word(word, at, top, at + 1, top + 1, int(sure or 96)) for at, (word, _, sure) in enumerate(words)
        ]

    plain = "Order 4471 of~75 14/03/2026~80 comes~70 to 25.40~85"
    parts = examine([Part(1, True, [row(0, reading), row(2, plain)])])
    monkeypatch.setattr("underprompt.gate.documents.read_parts", lambda _: parts)
    text = session.read_document(b"")["document"][0]["text"]
    assert value not in text and text.endswith("Order 4471 of 14/03/2026 comes to 25.40")


def test_the_measure_of_leaks_sees_them():
    sample = pages.receipt(Person("en", 7))
    assert leaks(sample, {"text": "\n".join(line[-1] for line in sample.lines)}) == sample.hidden


def turned_by_exif():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Rosalind Quigley"})
    return saved(note().rotate(90, expand=True), "JPEG", exif=exif)


def transparent():
    ink = Image.new("RGBA", note().size, "black")
    ink.putalpha(note().point(lambda level: 255 - level))
    return saved(ink)


def sixteen_bits():
    return saved(note().convert("I").point(lambda level: level * 200 + 9000).convert("I;16"), "TIFF")


def upside_down():
    return saved(note().rotate(180), "WEBP")


@pytest.mark.parametrize("file", [turned_by_exif, transparent, sixteen_bits, upside_down])
def test_a_picture_reads_the_same_however_it_was_saved(session, file):
    [page] = session.read_document(file())["document"]
    assert_is_note(page)
    assert page.keys() == {"page", "text"}


def test_a_table_s_columns_are_not_taken_for_its_lines(session):
    table = rendered((200, 260), column(["Garden work 120.50"] * 12, "Courier", left=15))
    assert session.read_document(saved(table))["document"][0]["text"].count("Garden work") == 12


def test_a_tiff_gives_each_page_and_withholds_the_unreadable_one(session):
    smeared = note().filter(ImageFilter.GaussianBlur(5))
    result = session.read_document(saved(note(), "TIFF", save_all=True, append_images=[smeared]))
    assert_is_note(result["document"][0])
    assert result["document"][1] == {"page": 2, "withheld": True}


def test_a_pdf_may_mix_text_and_scans_and_a_card_hides_its_holder_on_other_pages(session):
    card = Image.open(io.BytesIO(specimen_id_card()))
    letter = column(["A copy follows.", "Filed under lopez, 11/08/56."])
    text, picture, scan = session.read_document(pdf((letter, card), note(), size=(300, 300)))["document"]
    assert text["text"] == f"A copy follows.\nFiled under {picture['national_id']['surname']}, [birth date]."
    assert (picture["page"], scan["page"]) == (1, 2)
    assert_is_note(scan)


@pytest.mark.parametrize(
    "picture",
    [Image.new("L", (400, 300), 255), Image.frombytes("L", (300, 200), random.Random(1).randbytes(60_000))],
    ids=["blank", "noise"],
)
def test_what_cannot_be_read_is_withheld(session, picture):
    with pytest.raises(Refusal) as raised:
        session.read_document(saved(picture))
    assert raised.value.code == "unreadable_document"


def test_a_missing_engine_is_one_line_and_text_needs_none(session, monkeypatch, tmp_path):
    monkeypatch.setenv("UNDERPROMPT_TESSERACT", str(tmp_path / "absent"))
    with pytest.raises(SetupError, match=r"^Reading scans needs Tesseract[^\n]*$"):
        session.read_document(saved(note()))
    assert_is_note(session.read_document(pdf(NOTE))["document"][0])
