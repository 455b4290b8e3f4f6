"""What the nets catch in a text, and how their catches become one list."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from underprompt.core.kinds import Kind
from underprompt.policy.treatment import Treatment, stricter


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    treatment: Treatment


class Net(Protocol):
    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        """The hits in each text. They may overlap and come in any order."""
        ...


def merged(text: str, hits: list[Hit]) -> list[Hit]:
    """Overlapping hits become one, so no half of a value is left. So do a first name and the surname after it."""
    if len(hits) < 2:
        return hits
    first, *others = sorted(set(hits))
    result = [first]
    for hit in others:
        last = result[-1]
        if hit.start < last.end or (hit.kind is last.kind is Kind.NAME and text[last.end : hit.start] == " "):
            kind = hit.kind if hit.end - hit.start > last.end - last.start else last.kind
            treatment = stricter(last.treatment, hit.treatment)
            result[-1] = Hit(last.start, max(last.end, hit.end), kind, treatment)
        else:
            result.append(hit)
    return result
