"""Roles, as the catalog declares them. No role, no access."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, StringConstraints

from underprompt.core.validation import Closed
from underprompt.policy.patterns import parse_pattern

Permission = Literal["edit_policy", "read_log", "export", "break_glass"]
Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)

# Something that the host knows of the person or of the request.
_Fact: TypeAlias = Annotated[str, StringConstraints(pattern=r"^(user|(attributes|context)\..+)$")]
_Values: TypeAlias = tuple[bool | int | str, ...]
_Time: TypeAlias = Annotated[str, StringConstraints(pattern=r"^(([01]\d|2[0-3]):[0-5]\d|24:00)$")]


def _parsed(pattern: str) -> str:
    parse_pattern(pattern.removeprefix("!"))
    return pattern


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("unknown time zone; use a name like Europe/Madrid") from None
    return name


class Hours(Closed):
    """In the role's own time zone, since the person's may come from their browser. They may cross midnight."""

    start: _Time
    end: _Time
    timezone: Annotated[str, AfterValidator(_zone)]
    days: tuple[Day, ...] = DAYS

    def include(self, moment: datetime) -> bool:
        local = moment.astimezone(ZoneInfo(self.timezone))
        time, day = f"{local:%H:%M}", local.weekday()
        if self.start < self.end:
            return DAYS[day] in self.days and self.start <= time < self.end
        # A night's shift belongs to the day that it began on.
        return (
            DAYS[day] in self.days if time >= self.start else time < self.end and DAYS[day - 1] in self.days
        )


class Role(Closed):
    # Entity names, or "*".
    read: tuple[str, ...] = ()
    # Entity to {column: a fact or a list of values}: only the rows where the column holds one of them.
    rows: dict[str, dict[str, _Fact | _Values]] = {}
    # Purpose, or "*", to the patterns of the fields that may be shown for it. "!" takes fields back out.
    reveal: dict[str, tuple[Annotated[str, AfterValidator(_parsed)], ...]] = {}
    can: tuple[Permission, ...] = ()
    # The role counts only while each fact has one of its values, and during its hours.
    when: dict[_Fact, _Values] = {}
    hours: Hours | None = None


DEFAULT_ROLES = {
    "member": Role.model_construct(read=("*",), reveal={"*": ("*",)}),
    "owner": Role.model_construct(
        read=("*",), reveal={"*": ("*",)}, can=("edit_policy", "read_log", "export")
    ),
}
