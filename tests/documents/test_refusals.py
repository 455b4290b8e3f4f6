"""Files that are too large, damaged or encrypted, and PDFs as other programs write them."""

import struct
import traceback
import zlib

import pytest
from PIL import Image

from tests.documents.pages import column, pdf, rendered, saved
from underprompt import Refusal
from underprompt.documents import limits
from underprompt.documents.reader import read_parts

PAGE = column(["A short page."])
FONT = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>%s>>"


def written(content, *, page=b"", resources=b"", root=b"", trailer=b"", extra=b"null", filters=b""):
    """A PDF of one page, with `extra` as its object 5."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % root,
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents 4 0 R%s%s>>" % (FONT % resources, page),
        b"<</Length %d%s>>stream\n%s\nendstream" % (len(content), filters, content),
        extra,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def vast_png():
    data = saved(Image.new("1", (8, 8)))
    header = b"IHDR" + struct.pack(">II", 50_000, 50_000) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def vast_picture_in_pdf():
    picture = b"<</Subtype/Image/Width 30000/Height 30000/BitsPerComponent 1/ColorSpace/DeviceGray/Length 1>>"
    picture += b"stream\n0\nendstream"
    return written(b"300 0 0 300 0 0 cm /I Do", resources=b"/XObject<</I 5 0 R>>", extra=picture)


def bomb():
    """Two gigabytes of spaces in two megabytes. Each flushed block stands alone, so one can be repeated."""
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return written(first + block * 200, filters=b"/Filter/FlateDecode")


def encrypted():
    lock = b"<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"ab" * 32, b"cd" * 32)
    return written(b"", trailer=b"/Encrypt 5 0 R/ID[<00><00>]", extra=lock)


def long_tiff():
    dot = Image.new("1", (8, 8))
    return saved(dot, "TIFF", save_all=True, append_images=[dot] * limits.MAX_PAGES)


@pytest.mark.parametrize(
    ("file", "code", "cause"),
    [
        (lambda: bytes(limits.MAX_BYTES + 1), "too_large", "bytes"),
        (lambda: pdf(*[PAGE] * (limits.MAX_PAGES + 1)), "too_large", "pages"),
        (lambda: pdf(*[column(["word " * 500] * 5, points=1)] * 45), "too_large", "characters"),
        (long_tiff, "too_large", "pages"),
        (vast_png, "too_large", "pixels"),
        (vast_picture_in_pdf, "too_large", "pixels"),
        (bomb, "too_large", "memory"),
        (encrypted, "encrypted_document", "password"),
        (lambda: pdf(PAGE)[:200], "invalid_document", "damaged"),
        (lambda: saved(Image.effect_noise((200, 200), 50))[:900], "invalid_document", "damaged"),
        (lambda: b"", "invalid_document", "PDF, JPEG"),
        (lambda: b"PK\x03\x04 a word processor's file", "invalid_document", "PDF, JPEG"),
    ],
)
def test_the_refusal_names_its_cause(file, code, cause):
    with pytest.raises(Refusal, match=cause) as raised:
        read_parts(file())
    assert raised.value.code == code


def picture_of_most_pixels():
    """With transparency, which takes the most memory."""
    picture = rendered((300, 300), PAGE).resize((8000, limits.MAX_PIXELS // 8000))
    return saved(picture.convert("RGBA"), compress_level=1)


@pytest.mark.parametrize(
    ("file", "pages", "characters"),
    [
        (lambda: pdf(PAGE).ljust(limits.MAX_BYTES), 1, 13),
        (
            lambda: pdf(*[column(["word " * 399] * 5, points=0.5)] * limits.MAX_PAGES),
            limits.MAX_PAGES,
            498_700,
        ),
        (picture_of_most_pixels, 1, 13),
    ],
)
def test_a_file_at_the_limits_is_read_within_the_workers_memory_and_time(file, pages, characters):
    parts = read_parts(file())
    assert (len(parts), sum(len(part.text) for part in parts)) == (pages, characters)


def test_a_missing_file_is_not_named(tmp_path):
    path = tmp_path / "quigley.pdf"
    with pytest.raises(Refusal, match="No such file") as raised:
        read_parts(path)
    assert "quigley" not in "".join(traceback.format_exception(raised.value))


def test_a_slow_file_is_stopped_and_the_next_is_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_SECONDS", 0.01)
        with pytest.raises(Refusal, match="seconds"):
            read_parts(saved(Image.effect_noise((2000, 2000), 80)))
    assert lines(pdf(PAGE)) == ["A short page."]


def lines(data):
    return [line for part in read_parts(data) for line in part.text.split("\n")]


@pytest.mark.parametrize("matrix", [b"1 0 0 1", b"0 1 -1 0", b"-1 0 0 -1", b"0 -1 1 0"])
def test_turned_text_keeps_its_order(matrix):
    content = b"BT /F 10 Tf %s 150 150 Tm (one two) Tj 0 -20 Td (three four) Tj ET" % matrix
    assert lines(written(content)) == ["one two", "three four"]


def test_invisible_text_is_left_out():
    assert lines(written(b"BT /F 10 Tf 20 200 Td (shown) Tj 3 Tr 0 -20 Td (unseen) Tj ET")) == ["shown"]


def test_what_was_typed_into_a_form_is_read():
    field = b"<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(green)/F 4/Rect[70 195 170 211]/DA(/Helv 10 Tf 0 g)>>"
    form = {
        "page": b"/Annots[5 0 R]",
        "root": b"/AcroForm<</Fields[5 0 R]/NeedAppearances true>>",
        "extra": field,
    }
    assert lines(written(b"BT /F 10 Tf 20 200 Td (Colour:) Tj ET", **form)) == ["Colour:\tgreen"]
