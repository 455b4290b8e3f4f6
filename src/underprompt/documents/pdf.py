# pyright: basic, reportAttributeAccessIssue=false, reportArgumentType=false
"""A PDF's pages: the text that they show, and their pictures for OCR. PDFium has no type stubs."""

import ctypes
import math
import re
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from underprompt.core.errors import Refusal
from underprompt.documents import limits
from underprompt.documents.layout import Part, Word, in_rows

_DPI = 250
# In square points: half an ID card. Anything smaller is a logo, a stamp or a signature.
_SMALLEST_SCAN = 18_000
# What a font with no table of characters gives.
_GARBLED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_WORD = re.compile(r"[^\s\x00-\x1f\ud800-\udfff\ufffe]+\x02?")

Box = tuple[float, float, float, float]


def read_pdf(data: bytes, program: str | None) -> Iterator[Part]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refusal(
                "encrypted_document", "The PDF is encrypted. Save a copy with no password and send that."
            ) from None
        raise limits.broken() from None
    with document:
        limits.check(len(document), limits.MAX_PAGES, "pages")
        document.init_forms()
        pages = [_flattened(document, index) for index in range(len(document))]
        scans = [_scans(page) for page in pages]
        texts = [page.get_textpage() for page in pages]
        limits.check(sum(text.count_chars() for text in texts), limits.MAX_CHARACTERS, "characters")
        for number, (page, text, boxes) in enumerate(zip(pages, texts, scans, strict=True), 1):
            if rows := _shown_rows(text):
                yield Part(number, False, rows)
            if boxes or not rows:
                from underprompt.documents.tesseract import read_picture

                for picture in _pictures(page, boxes if rows else []):
                    yield Part(number, True, read_picture(picture, program))


def _flattened(document: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """What was typed into a form becomes part of the page's text."""
    page = document[index]
    if document.formenv and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        return document[index]
    return page


def _scans(page: pdfium.PdfPage) -> list[Box]:
    boxes: list[Box] = []
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        limits.check(math.prod(picture.get_px_size()), limits.MAX_PIXELS, "pixels in one picture")
        box, outer = picture.get_bounds(), picture.container
        while outer:
            box, outer = outer.get_matrix().on_rect(*box), outer.container
        if (box[2] - box[0]) * (box[3] - box[1]) >= _SMALLEST_SCAN:
            boxes.append(box)
    return boxes


def _shown_rows(text: pdfium.PdfTextPage) -> list[list[Word]]:
    """By place, not by the file's order: a form often draws all its labels before any value."""
    handle, box = text.raw, raw.FS_RECTF()
    characters = "".join([chr(raw.FPDFText_GetUnicode(handle, at)) for at in range(text.count_chars())])
    if len(_GARBLED.findall(characters)) > len(characters) / 10:
        return []
    by_turn: dict[int, list[Word]] = {}
    for word in _WORD.finditer(characters):
        # Invisible text is another program's OCR, of unknown quality.
        drawn = raw.FPDFText_GetTextObject(handle, word.start())
        if raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            continue
        turn = round(raw.FPDFText_GetCharAngle(handle, word.start()) / (math.pi / 2)) % 4
        corners: list[complex] = []
        for at in (word.start(), word.end() - 1):
            raw.FPDFText_GetLooseCharBox(handle, at, ctypes.byref(box))
            corners += complex(box.left, box.top) * 1j**turn, complex(box.right, box.bottom) * 1j**turn
        xs, ys = [corner.real for corner in corners], [-corner.imag for corner in corners]
        # PDFium gives a hyphen that ends a line as \x02.
        placed = Word(word[0].replace("\x02", "-"), min(xs), min(ys), max(xs), max(ys))
        by_turn.setdefault(turn, []).append(placed)
    return [row for words in by_turn.values() for row in in_rows(words)]


def _pictures(page: pdfium.PdfPage, boxes: list[Box]) -> Iterator:
    """The page as it looks, or only the boxes, less the text that has been read already."""
    from underprompt.documents.pictures import LONGEST_SIDE

    for drawn in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if boxes else ():
        raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    bitmap = page.render(min(_DPI / 72, LONGEST_SIDE / max(page.get_size())), grayscale=True)
    whole, places = bitmap.to_pil().convert("L"), bitmap.get_posconv(page)
    if not boxes:
        yield whole
    for box in boxes:
        xs, ys = zip(places.to_bitmap(*box[:2]), places.to_bitmap(*box[2:]), strict=True)
        left, top = max(min(xs), 0), max(min(ys), 0)
        right, bottom = min(max(xs), whole.width), min(max(ys), whole.height)
        if left < right and top < bottom:
            yield whole.crop((left, top, right, bottom))
