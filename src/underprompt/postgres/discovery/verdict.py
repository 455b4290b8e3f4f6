"""What becomes of a column."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Field
from underprompt.postgres.discovery.schema import TableId


class Verdict(NamedTuple):
    """A field and the paths inside it, or why the column is left out."""

    field: Field | None = None
    paths: Mapping[str, Field] = MappingProxyType({})
    why_left_out: str = ""

    @property
    def kind(self) -> Kind | None:
        """Its kind, if that is a personal one."""
        kind = self.field.kind if self.field else None
        return None if kind is Kind.COMPANY_TAX_ID else kind

    @property
    def hides_something(self) -> bool:
        return not self.field or bool(self.kind) or any(path.kind for path in self.paths.values())

    @property
    def is_withheld(self) -> bool:
        """The views hold no secret and no whole card number, so neither can be a key."""
        return self.kind in (Kind.SECRET, Kind.CARD)


Verdicts = Mapping[TableId, Mapping[str, Verdict]]


def unsure(topic: str) -> Verdict:
    return Verdict(why_left_out=f"may be personal: {topic}")
