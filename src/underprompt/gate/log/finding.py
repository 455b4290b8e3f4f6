"""Finding a record by its name, for an owner who asks the log "who saw this customer?"."""

from contextlib import suppress
from typing import NamedTuple

from underprompt.core.audit import VIEW, AuditEvent, Key
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.kinds import Kind
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.records import Records
from underprompt.gate.session import Session
from underprompt.policy.catalog import REF

_MOST = 8
_OUTAGES = ("unavailable", "indexing")


class Found(NamedTuple):
    entity: str
    key: Key
    # A real value.
    title: str


def find_records(session: Session, entity: str, words: str) -> list[Found]:
    """Those that the viewer may both find and be shown. The search is logged, as any other is."""
    session.request().require("read_log")
    if not (words.isdecimal() or words.startswith("#")):
        return _searched(session, entity, words) if words else []
    # A record that was deleted, or that the assistant can't search, still has its key.
    key = words.removeprefix("#")
    found = [Found(entity, tuple(key.split(",")), f"#{key}")]
    with suppress(Refusal, Unavailable):
        found += _searched(session, entity, words)
    return found


def _searched(session: Session, entity: str, words: str) -> list[Found]:
    request = session.request()

    def as_name(_: AuditEvent) -> str:
        [token] = request.vault.pseudonyms_of(Kind.NAME, [words])
        request.vault.issue(token, None, words)
        return token

    # In a sentence, a lone everyday word such as "castaño" isn't taken for a name. Here it may be one.
    if (text := session.mask(words)) == words:
        text += f" {request.step(VIEW, as_name)}"
    result = session.call("search", {"text": text, "entity": entity, "limit": _MOST})
    if error := result.get("error"):
        raise (Unavailable if error["code"] in _OUTAGES else Refusal)(error["code"], error["message"])
    refs = [hit["ref"] for hit in result["hits"]]
    held = request.vault.look_up(refs)

    def name(event: AuditEvent) -> list[Found]:
        records = Records(Clearance(request, event, "reveal"))
        rows = [(held[ref][0].key, records.record(held[ref][0], [REF])) for ref in refs]
        records.read()
        return [Found(entity, key, str(title)) for key, row in rows if key and (title := row()[0].value)]

    return request.step(VIEW, name) if refs else []
