# pyright: reportUnknownMemberType=false
"""Opening a picture, and making it fit for OCR: grey, evenly lit, level and of a good size."""

import io
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise

from PIL import Image, ImageFilter, ImageMath, ImageOps, UnidentifiedImageError

from underprompt.core.errors import Refusal
from underprompt.documents import limits

# Only these decoders ever see the bytes.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
LONGEST_SIDE = 3000
_SHORTEST_LONG_SIDE = 1400
_SKETCH_SIDE = 700
_MAX_TILT = 16
_SMEARS = (4, 8, 16)
_INK = 170
_PAPER = 200
_LEAST_CONTRAST = 40

# `frames` checks each frame against our own limit.
Image.MAX_IMAGE_PIXELS = None


def frames(data: bytes) -> Iterator[Image.Image]:
    """Each page in grey, turned as its EXIF data says. Sizes are checked before any is decoded."""
    try:
        file = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise Refusal(
            "invalid_document",
            f"The file is damaged, or isn't one of: PDF, {', '.join(_FORMATS)}. Convert it.",
        ) from None
    # A JPEG's other frames are previews and depth maps.
    count: int = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
    limits.check(count, limits.MAX_PAGES, "pages")
    for number in range(count):
        file.seek(number)
        limits.check(file.width * file.height, limits.MAX_PIXELS, "pixels in one picture")
    for number in range(count):
        file.seek(number)
        file.draft("L", (LONGEST_SIDE // 2, LONGEST_SIDE // 2))
        yield _grey(ImageOps.exif_transpose(file))


def _grey(picture: Image.Image) -> Image.Image:
    across, down = picture.info.get("dpi", (1, 1))
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda level: level / 256)
    elif picture.has_transparency_data:
        picture = picture.convert("RGBA")
        picture = Image.composite(picture.convert("L"), Image.new("L", picture.size, "white"), picture)
    picture = picture.convert("L")
    # A fax has half as many rows to the inch as columns.
    is_fax = down > 0 and 1.5 < across / down < 2.5
    return _resized(picture, picture.width, picture.height * 2) if is_fax else picture


def _resized(picture: Image.Image, width: float, height: float) -> Image.Image:
    size = max(round(width), 1), max(round(height), 1)
    return picture.resize(size, Image.Resampling.BICUBIC)


def _with_long_side(picture: Image.Image, side: int) -> Image.Image:
    scale = side / max(picture.size)
    return _resized(picture, picture.width * scale, picture.height * scale)


def prepared(picture: Image.Image) -> Image.Image | None:
    """Its lines are level, and most likely run across. None for a blank page."""
    picture = _with_long_side(picture, min(max(picture.size), LONGEST_SIDE))
    picture = _without_grain(_evenly_lit(picture.filter(ImageFilter.GaussianBlur(0.6))))
    picture = _with_long_side(picture, max(*picture.size, _SHORTEST_LONG_SIDE))
    ink = picture.point([255 * (level < _INK) for level in range(256)])
    if not (box := ink.getbbox()):
        return None
    picture, sketch = picture.crop(box), _with_long_side(ink.crop(box), _SKETCH_SIDE)
    tilts = range(-_MAX_TILT, _MAX_TILT + 1, 2)
    angle: float = max((turn + tilt for turn in (0, 90) for tilt in tilts), key=lambda a: _banding(sketch, a))
    for step in (1, 0.5, 0.25):
        angle = max((angle, angle - step, angle + step), key=lambda a: _banding(sketch, a))
    if _runs_down(sketch.rotate(angle, expand=True)):
        angle -= 90
    level = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    return ImageOps.expand(level, 20, 255)


def _evenly_lit(picture: Image.Image) -> Image.Image:
    """Each pixel against the paper around it, which removes shadows, tints and the table under a photo."""
    paper = _with_long_side(picture, 200).filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.MinFilter(7))
    # Noise in a dark corner must not be raised to the strength of ink.
    dimmest = max(paper.tobytes()) * 2 // 3 + 1
    even: Image.Image = ImageMath.lambda_eval(
        lambda given: (
            _PAPER - (given["paper"] - given["picture"]) * _PAPER / given["max"](given["paper"], dimmest)
        ),
        picture=picture,
        paper=_resized(paper, *picture.size),
    )
    return even.convert("L")


def _runs_down(sketch: Image.Image) -> bool:
    """Columns band as sharply as rows. But letters stand closer than lines, so a smear along them adds least."""
    across = sum(sketch.filter(ImageFilter.BoxBlur((reach, 0))).histogram()[0] for reach in _SMEARS)
    down = sum(sketch.filter(ImageFilter.BoxBlur((0, reach))).histogram()[0] for reach in _SMEARS)
    return down > across


def _without_grain(picture: Image.Image) -> Image.Image:
    """The paper and its grain become white, and the darkest ink black."""
    counts = list(accumulate(picture.histogram()))
    black, dull, paper = (bisect(counts, counts[-1] * share) for share in (0.0005, 0.25, 0.5))
    # A quartile lies two thirds of a standard deviation from the median.
    white = paper - min(max(3 * (paper - dull), 8), _LEAST_CONTRAST)
    spread = max(white - black, _LEAST_CONTRAST)
    levels = [min(max(255 - (white - level) * 255 // spread, 0), 255) for level in range(256)]
    return picture.point(levels)


def _banding(sketch: Image.Image, angle: float) -> int:
    """How sharply rows of ink alternate with rows of paper."""
    turned = sketch.rotate(angle, expand=True)
    rows = turned.convert("F").reduce((turned.width, 1)).point(lambda mean: mean * turned.width)
    sums = memoryview(rows.convert("I").tobytes()).cast("i")
    return sum((above - below) ** 2 for above, below in pairwise(sums))
