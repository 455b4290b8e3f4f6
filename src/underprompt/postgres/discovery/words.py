"""Reading the name of a table or column as words, whatever its case and number."""

import re
from functools import lru_cache

from underprompt.core.normalise import fold

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_IRREGULAR = {"people": "person", "children": "child", "diagnoses": "diagnosis", "statuses": "status"}


def _stem(word: str) -> str:
    """One spelling for a word's singular and plural. It need not be a word."""
    word = _IRREGULAR.get(word, word)
    if len(word) > 3 and not word.endswith("ss"):
        word = word.removesuffix("s")
    # A short word keeps its e, or `late` would be a latitude.
    return re.sub(r"(?<=x)e$|(?<=....)e$", "", re.sub(r"(ie|y)$", "i", word)) if len(word) > 3 else word


def split(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(_CAMEL_HUMP.sub("_", name)))


@lru_cache(maxsize=20_000)
def stems_of(name: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in split(name) if word not in ("de", "del", "of"))


def singular(name: str) -> str:
    """Good enough to read as a label: `phones`, `addresses`, `direcciones`."""
    return re.sub(r"(?i)(?<=ss)es$|(?<=ion)es$|(?<![su])s$", "", re.sub("ies$", "y", name))


class Words:
    """A set of words, and of two-word phrases written with `_`."""

    def __init__(self, english: str, spanish: str = "") -> None:
        self._spanish = frozenset(map(stems_of, spanish.split()))
        self._all = self._spanish.union(map(stems_of, english.split()))

    def has(self, stem: str) -> bool:
        return (stem,) in self._all

    def within(self, name: str) -> bool:
        stems = stems_of(name)
        return any(stems[at : at + size] in self._all for at in range(len(stems)) for size in (1, 2))

    def starts(self, name: str) -> bool:
        return stems_of(name)[:1] in self._all

    def ends(self, name: str) -> bool:
        stems = stems_of(name)
        return stems[-1:] in self._all or stems[-2:] in self._all

    def heads(self, name: str) -> bool:
        """Whether the name is for one of these: `invoice_lines` and `lineas_factura` are both lines."""
        stems = stems_of(name)
        return self.ends(name) or stems[:1] in self._spanish or stems[:2] in self._spanish

    def may_head(self, name: str) -> bool:
        return self.heads(name) or any(map(self.shortens, stems_of(name)[:1]))

    def shortens(self, stem: str) -> bool:
        """`emp` for `employee`. Many words start alike, so this is a reason to hide and never one to show."""
        return len(stem) > 2 and any(len(each) == 1 and each[0].startswith(stem) for each in self._all)

    def is_all_of(self, name: str) -> bool:
        return stems_of(name) in self._all
