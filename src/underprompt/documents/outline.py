"""Finding a card or a sheet in a photo, and seeing it from straight above, without the table that it lies on."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import dist

from PIL import Image, ImageFilter

Point = tuple[float, float]

_SKETCH_SIDE = 240
# Of the photo's area.
_SMALLEST, _LARGEST = 0.06, 0.9
# The share of a four-sided outline that paper must fill, and of the paper that must lie inside it.
_FIT = 0.93
_HULL_POINTS = 14
# Paper under a shadow is darker than the best single threshold, and a pale table lighter.
_THRESHOLDS = (1, 0.85, 0.7, 0.55, 1.15, 1.3)
_TRIM = 0.008


def from_above(picture: Image.Image) -> Image.Image | None:
    """None unless one pale four-sided thing stands clear of the photo's edges."""
    factor = max(max(picture.size) // _SKETCH_SIDE, 1)
    # Print goes first, and then the table's thin pale streaks.
    sketch = picture.reduce(factor).filter(ImageFilter.MaxFilter(3)).filter(ImageFilter.MinFilter(7))
    sketch = sketch.filter(ImageFilter.MaxFilter(5))
    middle = _dividing_level(sketch.histogram())
    outlines = filter(None, (_outline(sketch, middle * share) for share in _THRESHOLDS))
    if not (outline := max(outlines, key=_area, default=None)):
        return None
    corners = [((x + 0.5) * factor, (y + 0.5) * factor) for x, y in outline]
    first, second, third, fourth = corners
    width = round(max(dist(first, fourth), dist(second, third)))
    height = round(max(dist(first, second), dist(fourth, third)))
    view = perspective(corners, (width, height))
    flat = picture.transform((width, height), Image.Transform.PERSPECTIVE, view, Image.Resampling.BICUBIC)
    trim = round(_TRIM * max(width, height))
    return flat.crop((trim, trim, width - trim, height - trim))


def perspective(corners: Sequence[Point], size: tuple[int, int]) -> tuple[float, ...]:
    """Pillow's coefficients for filling `size` from four corners: top left, then anticlockwise."""
    (x0, y0), (x3, y3), (x2, y2), (x1, y1) = corners
    off_x, off_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
    scale = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
    across = (off_x * (y3 - y2) - (x3 - x2) * off_y) / scale
    down = ((x1 - x2) * off_y - off_x * (y1 - y2)) / scale
    width, height = size
    return (
        *((x1 - x0 + across * x1) / width, (x3 - x0 + down * x3) / height, x0),
        *((y1 - y0 + across * y1) / width, (y3 - y0 + down * y3) / height, y0),
        *(across / width, down / height),
    )


def _dividing_level(counts: list[int]) -> int:
    """Otsu's threshold."""
    sizes, sums = list(accumulate(counts)), list(accumulate(level * n for level, n in enumerate(counts)))

    def spread(level: int) -> float:
        dark, light = sizes[level], sizes[-1] - sizes[level]
        return (sums[-1] * dark - sums[level] * sizes[-1]) ** 2 / (dark * light) if dark and light else 0

    return max(range(256), key=spread)


def _outline(sketch: Image.Image, threshold: float) -> Sequence[Point] | None:
    width, height = sketch.size
    pale = {(at % width, at // width) for at, level in enumerate(sketch.tobytes()) if level > threshold}
    patches = [each for each in _patches(pale) if len(each) > _SMALLEST * width * height / 4]
    inner = [each for each in patches if all(0 < x < width - 1 and 0 < y < height - 1 for x, y in each)]
    # With two cards in one photo, the whole of it is read.
    if len(inner) != 1 or not _SMALLEST < len(inner[0]) / (width * height) < _LARGEST:
        return None
    hull = _hull(inner[0])
    whole = _area(hull)
    while len(hull) > _HULL_POINTS:
        del hull[min(range(-1, len(hull) - 1), key=lambda at: _area([hull[at - 1], hull[at], hull[at + 1]]))]
    corners = max(combinations(hull, 4), key=_area, default=())
    if _area(corners) < _FIT * whole or len(inner[0]) < _FIT * whole:
        return None
    first = min(range(4), key=lambda at: sum(corners[at]))
    return corners[first:] + corners[:first]


def _patches(points: set[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    while points:
        patch = [points.pop()]
        for x, y in patch:
            for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if near in points:
                    points.remove(near)
                    patch.append(near)
        yield patch


def _hull(points: Sequence[Point]) -> list[Point]:
    """Anticlockwise as seen, by Andrew's monotone chain."""
    hull: list[Point] = []
    for ordered in (sorted(points), sorted(points, reverse=True)):
        side: list[Point] = []
        for point in ordered:
            while len(side) > 1 and _area([side[-2], side[-1], point]) <= 0:
                side.pop()
            side.append(point)
        hull += side[:-1]
    return hull


def _area(corners: Sequence[Point]) -> float:
    """Negative if they run clockwise."""
    return sum(x * corners[at - 1][1] - corners[at - 1][0] * y for at, (x, y) in enumerate(corners)) / 2
