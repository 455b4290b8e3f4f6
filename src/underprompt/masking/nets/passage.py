"""Many texts read as one, since most are short, and what every net does with them."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, count

from underprompt.core.words import Words
from underprompt.masking.hits import Found, Hit, hit_of
from underprompt.masking.nets.spelled import BETWEEN_TEXTS, DISTINCTIVE, HEAD, SPLIT

# A word's place, and the lengths of the values that may start there.
Opening = tuple[int, tuple[int, ...]]
# A first word, the word after the last, and the term that they spell.
Run = tuple[int, int, str]


class Passage(Words):
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        super().__init__(BETWEEN_TEXTS.join([text.replace("\0", " ") for text in texts]))
        # Where each text starts.
        self.offsets = [0, *accumulate([len(text) + len(BETWEEN_TEXTS) for text in texts])]

    @cached_property
    def heads(self) -> list[str]:
        """The first letters from each word on."""
        letters = self.letters
        return [letters[at : at + HEAD] for at in self.starts]

    @cached_property
    def distinct_heads(self) -> set[str]:
        return set(self.heads) - {""}

    def headed(self, heads: Container[str]) -> list[int]:
        """The places of the words that have one of these heads."""
        places = compress(count(), map(heads.__contains__, self.heads)) if heads else ()
        return list(filter(self.words.__getitem__, places))

    def runs(self, opened: Iterable[Opening]) -> list[Run]:
        """The runs of whole words that have one of their opening's lengths."""
        letters, starts, last, found = self.letters, self.starts, len(self.words), list[Run]()
        for first, lengths in opened:
            at = starts[first]
            for length in lengths:
                after, end = first + 1, at + length
                if starts[after] == end:
                    found.append((first, after, letters[at:end]))
                elif starts[after] < end and starts[after := bisect_left(starts, end, after, last)] == end:
                    term = letters[at:end]
                    found.append((first, after, term + SPLIT if length < DISTINCTIVE else term))
        return found

    def parted(self, found: Iterable[Found]) -> list[list[Hit]]:
        """Each text's own hits."""
        offsets = self.offsets
        hits: list[list[Hit]] = [[] for _ in self.texts]
        for start, end, kind, treatment in found:
            offset = offsets[place := bisect_right(offsets, start) - 1]
            hits[place].append(hit_of((start - offset, end - offset, kind, treatment)))
        return hits


class Net(ABC):
    @abstractmethod
    def catch(self, passage: Passage, found: set[Found]) -> None:
        """Adds its hits, which may overlap."""

    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        self.catch(passage := Passage(texts), found := set[Found]())
        return passage.parted(sorted(found))
