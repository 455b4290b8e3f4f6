"""Words with places, put into rows and cells, so that a label stands beside or above its value."""

from collections.abc import Iterable
from typing import NamedTuple

# In heights of a word. Even a typewriter's space is narrower.
_CELL_GAP = 1.6


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    # From 0 to 100.
    confidence: float = 100


class Cell(NamedTuple):
    """Words that stand together. `start` is its place in the sheet's text."""

    text: str
    start: int
    left: float
    right: float

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Part(NamedTuple):
    """What was read from a page's text, or from a picture on it."""

    page: int
    is_scanned: bool
    # None if it couldn't be read with confidence.
    rows: list[list[Word]] | None


def in_rows(words: Iterable[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    floor = float("-inf")
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        if (word.top + word.bottom) / 2 > floor:
            rows.append([])
            floor = word.bottom
        rows[-1].append(word)
        floor = min(floor, word.bottom)
    return [sorted(row, key=lambda word: word.left) for row in rows]


class Sheet:
    """A part's text, with a line for each row and a tab between cells."""

    def __init__(self, rows: list[list[Word]]) -> None:
        self.rows: list[list[Cell]] = []
        self.words: list[tuple[int, Word]] = []
        position = 0
        for row in rows:
            gap = _CELL_GAP * max(word.bottom - word.top for word in row)
            cells: list[list[Word]] = []
            for word in row:
                if not cells or word.left - cells[-1][-1].right > gap:
                    cells.append([])
                cells[-1].append(word)
            self.rows.append([])
            for cell in cells:
                text = " ".join(word.text for word in cell)
                self.rows[-1].append(Cell(text, position, cell[0].left, cell[-1].right))
                for word in cell:
                    self.words.append((position, word))
                    position += len(word.text) + 1
        self.text = "\n".join("\t".join(cell.text for cell in row) for row in self.rows)

    def below(self, row: int, cell: Cell) -> Cell | None:
        under = self.rows[row + 1] if row + 1 < len(self.rows) else []
        return next((other for other in under if other.left < cell.right and other.right > cell.left), None)
