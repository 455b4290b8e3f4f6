"""The `query` and `read` tools. `run_query` is a read's whole path."""

from functools import partial
from itertools import repeat
from typing import Any

import orjson

from underprompt.core.arguments import parse_arguments, schema_of
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.validation import Closed
from underprompt.gate.reading.binding import bind
from underprompt.gate.reading.hints import hint_for
from underprompt.gate.request import Request
from underprompt.gate.tool import Call, Tool
from underprompt.masking.columns import RawColumn, mask_columns
from underprompt.policy.catalog import REF
from underprompt.postgres.reads import Fetched
from underprompt.query.checked import CheckedQuery, Column, Measure, Output
from underprompt.query.guard import check_query
from underprompt.query.shape import Name, Query, Where
from underprompt.query.summary import summary
from underprompt.vault.vault import Entry


def run_query(
    request: Request, event: AuditEvent, query: Query, held: dict[str, list[Entry]] | None = None
) -> dict[str, Any]:
    """Guard, compile, read and mask: the `rows`, `more`, and any `hint`. The step around it logs them."""
    checked = check_query(query, request.sight, request.zone)
    event.arguments = summary(query)
    bind(request, checked, held)
    owners = _owners(request, checked)
    fetched = request.reads("reader").fetch(checked, [*checked.outputs.values(), *owners])
    hint = hint_for(request, checked, fetched)
    request.spend(fetched.length)
    note_records(event, fetched)
    columns = mask_columns(request.batch(), [_raw(output, fetched) for output in checked.outputs.values()])
    rows = list(map(dict, map(zip, repeat(tuple(checked.outputs)), zip(*columns, strict=True))))
    return {"rows": rows, "more": fetched.more} | ({"hint": hint} if hint else {})


def _owners(request: Request, checked: CheckedQuery) -> list[Output]:
    """The keys of the records whose fields are read: for the log, and as the pseudonyms' origins."""
    keys = dict.fromkeys(Column(each.source) for each in checked.outputs.values() if isinstance(each, Column))
    return [key for key in keys if request.sight.has_refs(key.source.entity) and checked.is_one_per_row(key)]


def note_records(event: AuditEvent, fetched: Fetched) -> None:
    for output, values in fetched.columns.items():
        if isinstance(output, Column) and output.field is None:
            event.saw(output.source.entity, values)


def _raw(output: Column | Measure, fetched: Fetched) -> RawColumn:
    values = fetched.columns[output]
    if isinstance(output, Measure):
        return RawColumn(None, values)
    return RawColumn(output.field or output.source.entity, values, fetched.columns.get(Column(output.source)))


def _query(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    query = parse_arguments(Query, arguments, "invalid_query")
    found = run_query(call.request, call.event, query)
    result = call.request.vault.result(
        query.entity, orjson.dumps(arguments, option=orjson.OPT_SORT_KEYS).decode()
    )
    return {"entity": query.entity, "result": result, **found}


class Read(Closed):
    ref: Name


def _read(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    ref = parse_arguments(Read, arguments).ref
    held = call.request.presume([ref])
    entry = next(iter(held.get(ref, ())), None)
    if not entry or entry.sort != "ref" or not entry.entity:
        raise unknown_token()
    query = Query(entity=entry.entity, where=(Where(field=REF, op="eq", values=(ref,)),), limit=1)
    rows = run_query(call.request, call.event, query, held)["rows"]
    if not rows:
        raise Refusal("not_found", "That record is no longer available.")
    return {"entity": entry.entity, "row": rows[0]}


QUERY = Tool(
    "query",
    "Lists, counts or totals the records of one entity. Paths such as customer.city follow to-one relations. "
    "Returns masked rows, and a result token that a table in your answer can show.",
    partial(schema_of, Query),
    _query,
)
READ = Tool("read", "Reads every field of one record, by its ref.", partial(schema_of, Read), _read)
