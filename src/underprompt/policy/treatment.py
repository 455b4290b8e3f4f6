"""The four strategies, their order of strictness, and each kind's default."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from underprompt.core.kinds import Kind

DEFAULT_KEEP = 4


class Strategy(StrEnum):
    """From the least strict to the most."""

    MASK_PARTIAL = "mask_partial"
    PSEUDONYMIZE = "pseudonymize"
    REDACT = "redact"
    DROP = "drop"


_RANK = {strategy: rank for rank, strategy in enumerate(Strategy)}


class Treatment(NamedTuple):
    """How a value is hidden. A visible one has None."""

    strategy: Strategy
    keep: int = 0

    @property
    def strictness(self) -> tuple[int, int]:
        return _RANK[self.strategy], -self.keep


def stricter(one: Treatment, other: Treatment) -> Treatment:
    return one if one == other or one.strictness > other.strictness else other


def strictest(treatments: Iterable[Treatment | None]) -> Treatment | None:
    return max(filter(None, treatments), key=lambda each: each.strictness, default=None)


LAST_FOUR = Treatment(Strategy.MASK_PARTIAL, DEFAULT_KEEP)
PSEUDONYMIZE = Treatment(Strategy.PSEUDONYMIZE)
REDACT = Treatment(Strategy.REDACT)
DROP = Treatment(Strategy.DROP)

DEFAULTS = {
    **dict.fromkeys((Kind.NAME, Kind.EMAIL, Kind.PHONE, Kind.ADDRESS, Kind.VALUE), PSEUDONYMIZE),
    **dict.fromkeys((Kind.IBAN, Kind.CARD, Kind.NATIONAL_ID, Kind.PASSPORT), LAST_FOUR),
    **dict.fromkeys((Kind.BIRTH_DATE, Kind.IP), REDACT),
    Kind.SECRET: DROP,
}
