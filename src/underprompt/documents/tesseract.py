"""Reading a picture with Tesseract, and judging whether the reading can be trusted."""

import io
import subprocess

from PIL import Image

from underprompt.core.errors import SetupError
from underprompt.documents import limits
from underprompt.documents.layout import Word
from underprompt.documents.outline import from_above
from underprompt.documents.pictures import prepared
from underprompt.documents.zones import is_zone_line

# Spanish first, or ñ is read as n. Tesseract carries on if only one is installed.
_OPTIONS = "stdin stdout -l spa+eng --psm 6 --dpi 300 -c tessedit_do_invert=0 -c tessedit_create_tsv=1"
_SURE = 70
_SURE_SHARE = 0.8
_SURE_LETTERS = 8
_AS_FULL = 0.97
_LARGE = 3_000_000
_STRIP = 150


def read_picture(picture: Image.Image, program: str | None) -> list[list[Word]] | None:
    """Its rows of words, or None if they can't be read with confidence any way up."""
    rows = _read(picture, program)
    # What looks like a card on a table may be a pale panel of a page, so the fuller reading stands.
    if (flat := from_above(picture)) and (straight := _read(flat, program)):
        return straight if _sure_letters(straight) >= _AS_FULL * _sure_letters(rows or []) else rows
    return rows


def _sure_letters(rows: list[list[Word]]) -> int:
    return sum(len(word.text) for row in rows for word in row if word.confidence >= _SURE)


def _read(picture: Image.Image, program: str | None) -> list[list[Word]] | None:
    level = prepared(picture)
    if level is None:
        return []
    for angle in (0, 180, 90, 270):
        turned = level.rotate(angle, expand=True)
        is_promising = angle == 0 or _is_worth_reading(turned, program)
        if is_promising and _is_confident(rows := _rows(turned, program)):
            return rows
    return None


def _is_worth_reading(picture: Image.Image, program: str | None) -> bool:
    """A large page takes seconds, so a strip across its middle is tried first."""
    if picture.width * picture.height < _LARGE:
        return True
    middle = picture.height // 2
    strip = _rows(picture.crop((0, middle - _STRIP, picture.width, middle + _STRIP)), program)
    words = [word for row in strip for word in row]
    return 2 * sum(word.confidence >= _SURE for word in words) >= len(words)


def _rows(picture: Image.Image, program: str | None) -> list[list[Word]]:
    if program is None:
        raise SetupError(
            "no_ocr",
            "Reading scans needs Tesseract: put `tesseract` on PATH, or its path in UNDERPROMPT_TESSERACT.",
        )
    # Through a pipe, so that no copy is ever on disk.
    picture.save(file := io.BytesIO(), "PPM")
    done = subprocess.run(
        [program, *_OPTIONS.split()], input=file.getvalue(), capture_output=True, timeout=limits.MAX_SECONDS
    )
    if done.returncode:
        raise SetupError("no_ocr", "Tesseract failed. Check that `tesseract --list-langs` shows eng and spa.")
    lines: dict[tuple[str, ...], list[Word]] = {}
    for entry in done.stdout.decode().split("\n")[1:-1]:
        *place, left, top, width, height, confidence, text = entry.rstrip("\r").split("\t")
        if text.strip():
            x, y = int(left), int(top)
            word = Word(text.strip(), x, y, x + int(width), y + int(height), float(confidence))
            lines.setdefault(tuple(place[:5]), []).append(word)
    # Specks and the edges of a card come out as doubtful punctuation.
    rows = ([word for word in line if not _is_speck(word)] for line in lines.values())
    return [row for row in rows if any(len(word.text) > 3 or word.confidence >= _SURE for word in row)]


def _is_speck(word: Word) -> bool:
    has_meaning = any(char.isalnum() or char in "<«@" for char in word.text)
    return not has_meaning and (word.confidence < _SURE or word.text in "|—_")


def _is_confident(rows: list[list[Word]]) -> bool:
    sure = total = 0
    for row in rows:
        # Tesseract doubts whatever its dictionary lacks. A zone has check digits, and is never shown.
        is_zone = is_zone_line("".join(word.text for word in row))
        for word in row:
            is_sure = is_zone or word.confidence >= _SURE
            # Any blot makes a convincing letter or two.
            if len(word.text) > 2 or not is_sure:
                total += len(word.text)
                sure += len(word.text) * is_sure
    return sure >= max(_SURE_LETTERS, _SURE_SHARE * total)
