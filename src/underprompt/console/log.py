"""The log: its sentences, filters and chart, and "who saw this customer?"."""

from datetime import UTC, date, datetime, time, timedelta

import orjson
from starlette.responses import Response

from underprompt.console.visit import Visit
from underprompt.core.audit import VIEW
from underprompt.core.errors import Refusal
from underprompt.gate.log import Log, LogFilter
from underprompt.gate.log.finding import Found, find_records
from underprompt.postgres.log.pages import Bucket
from underprompt.vault.keys import Unopenable

PAGE = 25
MAX_WORDS = 200
_MENUS = ("user", "tool", "channel", "outcome")
_SPANS: dict[str, tuple[timedelta, Bucket]] = {
    "day": (timedelta(hours=23), "hour"),
    "month": (timedelta(days=29), "day"),
    "half": (timedelta(weeks=25), "week"),
}


def entries(visit: Visit) -> Response:
    log, record = Log(visit.request), _opened(visit)
    user, tool, channel, outcome = (visit.given(name) or None for name in _MENUS)
    since, until = _day(visit, "since"), _day(visit, "until", timedelta(days=1))
    wanted = LogFilter(user, tool, outcome, channel, since, until, record and (record.entity, record.key))
    span = visit.given("span") if visit.given("span") in _SPANS else "month"
    length, bucket = _SPANS[span]
    return visit.page(
        "log",
        page=log.page(wanted, after=visit.given("after"), limit=PAGE, titles=True),
        activity=log.activity(datetime.now(UTC) - length, bucket=bucket),
        span=span,
        choices=log.choices(),
        filters={name: visit.given(name) for name in (*_MENUS, "since", "until", "record")},
        record=record,
        entities=_findable(visit),
    )


def find(visit: Visit) -> Response:
    """A POST, so that no name is left in an address bar or an access log."""
    visit.require("read_log", VIEW)
    entity, words = visit.given("entity"), visit.given("words")[:MAX_WORDS]
    if entity not in _findable(visit):
        raise Refusal("not_found", "That entity isn't available to this account.")
    links = [(each, _sealed(visit, each)) for each in find_records(visit.session, entity, words)]
    if len(links) == 1:
        return visit.screen.redirect("/log", record=links[0][1])
    return visit.page("log_find", links=links, entities=_findable(visit))


def _findable(visit: Visit) -> list[str]:
    entities = visit.site.gate.catalog.entities
    readable = (name for name in entities if entities[name].key and visit.request.access.may_read(name))
    return sorted(readable, key=lambda name: not entities[name].person)


def _context(visit: Visit) -> bytes:
    return orjson.dumps(["log record", visit.member.user, visit.member.session])


def _sealed(visit: Visit, found: Found) -> str:
    """A key can be a name."""
    return visit.request.state.keyring.seal(orjson.dumps(tuple(found)), _context(visit)).hex()


def _opened(visit: Visit) -> Found | None:
    if not (sealed := visit.given("record")):
        return None
    try:
        entity, key, title = orjson.loads(
            visit.request.state.keyring.open(bytes.fromhex(sealed), _context(visit))
        )
    except (ValueError, Unopenable):
        raise Refusal("not_found", "That search has expired. Look the record up again.") from None
    return Found(entity, tuple(key), title)


def _day(visit: Visit, name: str, later: timedelta = timedelta()) -> datetime | None:
    if not (day := visit.given(name)):
        return None
    try:
        return datetime.combine(date.fromisoformat(day), time()) + later
    except (ValueError, OverflowError):
        raise Refusal("invalid_arguments", "That isn't a date. Write it like 2026-03-14.") from None
