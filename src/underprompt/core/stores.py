"""What the packages below `postgres` need from a store."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol


class SealedBatch(NamedTuple):
    """The vault entries of one step. `hints` are a few letters of each token, so that a look-up opens few batches."""

    holder: bytes
    hints: str
    sealed: bytes
    seconds: float


class VaultStore(Protocol):
    def batches(self, holder: bytes, hints: Sequence[str] | None) -> Iterable[bytes]:
        """The holder's unexpired batches, newest first: those that have one of the hints, or all of them."""
        ...
