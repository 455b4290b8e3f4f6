# pyright: basic
"""A specimen ID card for the sample business's María López. PDFium draws it, since it carries its own fonts."""

import ctypes
import io
from collections.abc import Iterable

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import ImageDraw, ImageOps

from underprompt.documents.zones import check_digit

# Points from the left and from the top, the font's size, its name, and the text.
Line = tuple[float, float, float, str, str]

CARD = (243, 153)


def add_page(
    document: pdfium.PdfDocument, size: tuple[float, float], lines: Iterable[Line]
) -> pdfium.PdfPage:
    page = document.new_page(*size)
    for left, top, points, font, text in lines:
        drawn = raw.FPDFPageObj_NewTextObj(document, font.encode(), points)
        letters = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(drawn, ctypes.cast(letters, raw.FPDF_WIDESTRING))
        raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, left, size[1] - top)
        raw.FPDFPage_InsertObject(page, drawn)
    page.gen_content()
    return page


def td1(country: str, number: str, optional: str, birth: str, expiry: str, name: str) -> list[str]:
    """A card's three machine-readable lines. Dates are YYMMDD."""
    first = f"ID{country}{number}{check_digit(number)}{optional}".ljust(30, "<")
    second = f"{birth}{check_digit(birth)}F{expiry}{check_digit(expiry)}{country}".ljust(29, "<")
    return [first, second + check_digit(first[5:] + second[:7] + second[8:15]), name.ljust(30, "<")[:30]]


def specimen_id_card() -> bytes:
    """A PNG."""
    lines: list[Line] = [
        (10, 15, 8, "Helvetica-Bold", "DOCUMENTO DE IDENTIDAD"),
        (170, 15, 10, "Helvetica-Bold", "SPECIMEN"),
    ]
    for left, top, label, value in (
        (70, 30, "Apellidos", "LÓPEZ"),
        (70, 53, "Nombre", "MARÍA"),
        (70, 76, "Fecha de nacimiento", "11 08 1956"),
        (170, 30, "DNI", "48778932A"),
        (170, 53, "Nacionalidad", "ESP"),
        (170, 76, "Validez", "02 03 2034"),
    ):
        lines += (left, top, 6, "Helvetica", label), (left, top + 10, 9, "Helvetica-Bold", value)
    lines.append((70, 100, 6, "Helvetica", "Muestra sin validez. Not a real document."))
    zone = td1("ESP", "ZZZ000000", "48778932A", "560811", "340302", "LOPEZ<<MARIA")
    lines += ((14, 118 + 13 * row, 12, "Courier", line) for row, line in enumerate(zone))
    with pdfium.PdfDocument.new() as document:
        grey = add_page(document, CARD, lines).render(5).to_pil().convert("L")
    card = ImageOps.colorize(grey, "#14213d", "#e4edf5")
    portrait = ImageDraw.Draw(card)
    portrait.rectangle((50, 120, 300, 470), "#cbd6e2")
    portrait.ellipse((115, 170, 235, 310), "#b2c0d0")
    portrait.pieslice((65, 330, 285, 610), 180, 360, "#b2c0d0")
    card.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
