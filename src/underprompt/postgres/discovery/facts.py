"""The reasons to show a column that stands near a person: it is the business's fact, and not theirs."""

from collections.abc import Sequence

from underprompt.policy.catalog import STRINGS
from underprompt.postgres.discovery import names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import are_prose
from underprompt.postgres.discovery.schema import Column
from underprompt.postgres.discovery.words import Words

TIMES = Words("at time timestamp ts ms millis epoch date fecha")
STANDINGS = Words("status state", "estado")
_ISSUED = Words(
    """id uuid guid ref reference external tracking serial batch lot po slug checksum sha hash etag commit version
    sequence seq order_no order_number""",
    "referencia seguimiento lote expediente localizador",
)
_SCANNED = (words.PLACES, words.PROSE, words.BUSINESSES)
_GRADES = Words(
    "score rating rank level value risk point pct percent avg average", "nota nivel valor riesgo punto"
)


def is_issued(name: str) -> bool:
    return _ISSUED.ends(name) or _ISSUED.starts(name)


def is_plumbing(name: str) -> bool:
    return is_issued(name) or TIMES.ends(name) or words.TENANTS.ends(name)


def is_scanned(name: str, values: list[str]) -> bool:
    """Places, firms and notes are shown once the detectors have been through them."""
    return any(sort.heads(name) for sort in _SCANNED) or are_prose(values)


def is_account_fact(name: str, values: Sequence[str] = ()) -> bool:
    """In a person's own row. A vague word needs plain words beside it, or values such as `pending`."""
    is_vague = words.VAGUE.within(name) or words.AMOUNTS.within(name) or names.is_explained(name)
    is_plain = is_vague and (names.is_all_plain(name) or any(map(words.STAGES.is_all_of, values)))
    is_fact = is_plumbing(name) or is_plain or words.ACCOUNT_FACTS.within(name)
    return is_fact and not words.FAMILY.within(name)


def is_work_fact(column: Column, values: list[str]) -> bool:
    """In someone's records, where a `type`, a `reason` or a `score` may tell anything of them."""
    name = column.name
    if words.FAMILY.within(name):
        return False
    if is_plumbing(name) or STANDINGS.is_all_of(name) or names.is_of_work(name):
        return True
    if column.type in STRINGS:
        return is_scanned(name, values) or (names.is_all_plain(name) and _are_plain(values))
    return names.is_all_plain(name) and not _GRADES.within(name)


def _are_plain(values: list[str]) -> bool:
    """Mostly the words of any business: `pending`, `email`, `monthly`."""
    sorts = (words.STAGES, words.ACCOUNT_FACTS, words.WORK, words.DOCUMENTS)
    plain = [any(sort.within(value) for sort in sorts) for value in set(values)]
    return sum(plain) >= len(plain) / 2 > 0
