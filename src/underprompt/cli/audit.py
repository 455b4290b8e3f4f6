"""`underprompt audit`."""

import csv
import sys
from collections.abc import Generator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import orjson
from pydantic import TypeAdapter
from typer import BadParameter, Exit, Option, Typer

from underprompt.answer.defuse import printable
from underprompt.cli._person import Locale, OptionalUser, Roles, Tenant, Timezone
from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal
from underprompt.core.spreadsheet import inert
from underprompt.gate.gate import Gate
from underprompt.gate.log import MAX_PAGE, Log, LogEntry, LogFilter
from underprompt.postgres import log_proof
from underprompt.postgres.log_reads import logged_tenants
from underprompt.postgres.tenants import all_tenants, existing_tenant

app = Typer(help="Read, export and verify the log.", no_args_is_help=True)

_Checkpoints = dict[str, dict[str, tuple[int, str]]]
_COLUMNS = (
    *("id", "at", "tenant", "user", "channel", "tool", "purpose", "policy_version", "outcome", "latency_ms"),
    *("arguments", "masked", "denied", "counts", "sentence", "reason"),
)


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise BadParameter("write it as 2026-03-14 or 2026-03-14T09:30.") from None


Person = Annotated[str | None, Option(help="Only this person's entries.")]
Tool = Annotated[str | None, Option(help="Only this tool's.")]
Outcome = Annotated[str | None, Option(help="Only this outcome: ok, refused, or an error's code.")]
Channel = Annotated[str | None, Option(help="Only this channel's.")]
Since = Annotated[datetime | None, Option(parser=_time, metavar="TIME", help="From this day or time on.")]
Until = Annotated[datetime | None, Option(parser=_time, metavar="TIME", help="Before this day or time.")]
Record = Annotated[
    str | None,
    Option(metavar="ENTITY:KEY", help="Who saw this record. Commas part a key of several columns."),
]


@contextmanager
def _log(
    user: str | None, tenant: str | None, roles: list[str] | None, locale: str, timezone: str
) -> Generator[tuple[Log, Gate]]:
    """With no person named, the install's operator reads, and is shown no record's name."""
    with Gate.from_config() as gate:
        is_operator = not user and not roles
        held = () if is_operator else roles or ["member"]
        principal = Principal(user or "operator", tenant, held, locale=locale, timezone=timezone)
        with gate.session(principal, purpose="administration", channel="cli") as session:
            session.request().access.is_operator = is_operator
            yield Log(session.request()), gate


def _record(gate: Gate, text: str | None) -> tuple[str, tuple[str, ...]] | None:
    if not text:
        return None
    entity, _, key = text.partition(":")
    found = gate.catalog.entities.get(entity)
    return entity, tuple(key.split(",", len(found.key) - 1 if found else 0))


@app.command()
def show(
    tenant: Tenant = None,
    person: Person = None,
    tool: Tool = None,
    outcome: Outcome = None,
    channel: Channel = None,
    since: Since = None,
    until: Until = None,
    record: Record = None,
    limit: Annotated[int, Option(help="How many entries.")] = 50,
    names: Annotated[
        bool, Option("--names", help="Name the records, as --user may see them. This is logged.")
    ] = False,
    user: OptionalUser = None,
    role: Roles = None,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
) -> None:
    """Print the newest entries as sentences."""
    if limit < 1:
        raise BadParameter("it must be 1 or more.", param_hint="--limit")
    if names and not user:
        raise BadParameter("names are read as a person. Add --user and --role.", param_hint="--names")
    with _log(user, tenant, role, locale, timezone) as (log, gate):
        wanted, after = LogFilter(person, tool, outcome, channel, since, until, _record(gate, record)), None
        for left in range(limit, 0, -MAX_PAGE):
            entries, after = log.page(wanted, after=after, limit=min(left, MAX_PAGE), titles=names)
            if not entries:
                print("No entries match.", file=sys.stderr)
            for entry in entries:
                titles = ", ".join(seen.title for seen in entry.records if seen.title)
                line = f"{entry.at:%Y-%m-%d %H:%M:%S}  {entry.user} ({entry.channel})  {entry.sentence}"
                line += f": {entry.reason}" if entry.reason else ""
                print(printable(f"{line}  [{titles}]" if titles else line))
            if not after:
                break


@app.command()
def export(
    tenant: Tenant = None,
    format_: Annotated[Literal["jsonl", "csv"], Option("--format", help="JSON Lines or CSV.")] = "jsonl",
    person: Person = None,
    tool: Tool = None,
    outcome: Outcome = None,
    channel: Channel = None,
    since: Since = None,
    until: Until = None,
    record: Record = None,
    user: OptionalUser = None,
    role: Roles = None,
    locale: Locale = "en",
    timezone: Timezone = "UTC",
) -> None:
    """Write the entries to standard output, from the oldest. They hold no record's key or value."""
    with _log(user, tenant, role, locale, timezone) as (log, gate):
        entries = log.export(LogFilter(person, tool, outcome, channel, since, until, _record(gate, record)))
        rows = (_row(entry, tenant) for entry in entries)
        if format_ == "jsonl":
            sys.stdout.buffer.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
            return
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            writer = csv.writer(output)
            writer.writerow(_COLUMNS)
            writer.writerows(map(_cell, row.values()) for row in rows)


def _row(entry: LogEntry, tenant: str | None) -> dict[str, Any]:
    values = vars(entry) | {"tenant": tenant or "", "at": entry.at.isoformat()}
    return {name: values[name] for name in _COLUMNS}


def _cell(value: object) -> str:
    return inert(value or "") if isinstance(value, str | None) else orjson.dumps(value).decode()


@app.command()
def verify(
    tenant: Annotated[str | None, Option(help="Default: every tenant.")] = None,
    checkpoint: Annotated[
        Path | None,
        Option(
            help="A file, kept away from the database, of where the log ended last time. It is read, then renewed."
        ),
    ] = None,
) -> None:
    """Check that no entry was changed, removed or inserted. Exits 1 if one was."""
    earlier, entries, faults = _checkpoints(checkpoint), 0, 0
    with Gate.from_config() as gate:
        database = gate.services.database
        tenants = {*all_tenants(database), *logged_tenants(database), *earlier}
        if tenant and tenant not in tenants:
            existing_tenant(database, database.keeper.run, tenant)
        for name in [tenant] if tenant else sorted(tenants):
            found = log_proof.verify(database, name, earlier.get(name))
            lines = list(found.faults)
            if found.pruned_faults:
                lines.append(
                    f"Note: prunes met {found.pruned_faults} faults among the entries that they removed."
                )
            if found.keyless:
                lines.append(
                    f"Note: {found.keyless} refusals were logged without the key, and can't be checked."
                )
            for line in lines:
                print(printable(f"Tenant {name}: {line}" if name else line))
            entries, faults = entries + found.entries, faults + found.fault_count
            earlier[name] = earlier.get(name, {}) | found.checkpoint
    if faults:
        print(f"The log was tampered with. Faults: {faults:,}. Entries checked: {entries:,}.")
        raise Exit(1)
    if checkpoint:
        _save(checkpoint, earlier)
    print(f"The log is intact. Entries checked: {entries:,}.")


def _checkpoints(path: Path | None) -> _Checkpoints:
    if not path or not path.exists():
        return {}
    try:
        return TypeAdapter(_Checkpoints).validate_json(path.read_text("utf-8-sig"))
    except (OSError, ValueError):
        raise SetupError(
            "invalid_checkpoint",
            f"{path} isn't a checkpoint as `audit verify` writes it. Name that file, or a new one.",
        ) from None


def _save(path: Path, checkpoints: _Checkpoints) -> None:
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_bytes(orjson.dumps(checkpoints))
        draft.replace(path)
    except OSError as error:
        raise SetupError(
            "invalid_checkpoint", f"Can't write {path}: {error.strerror}. Check the folder."
        ) from None
