"""`underprompt audit`."""

import csv
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import orjson
from pydantic import TypeAdapter
from typer import BadParameter, Exit, Option, Typer

from underprompt.answer.defuse import printable
from underprompt.cli._groups import with_groups
from underprompt.cli._person import Administrator
from underprompt.core.errors import SetupError
from underprompt.core.spreadsheet import inert
from underprompt.gate.gate import Gate
from underprompt.gate.log import MAX_PAGE, Log, LogEntry, LogFilter
from underprompt.policy.catalog import Catalog
from underprompt.postgres.log import proof as log_proof
from underprompt.postgres.log.pages import logged_tenants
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


@dataclass
class Wanted:
    person: Annotated[str | None, Option(help="Only this person's entries.")] = None
    tool: Annotated[str | None, Option(help="Only this tool's.")] = None
    outcome: Annotated[str | None, Option(help="Only this outcome: ok, refused, or an error's code.")] = None
    channel: Annotated[str | None, Option(help="Only this channel's.")] = None
    since: Annotated[
        datetime | None, Option(parser=_time, metavar="TIME", help="From this day or time on.")
    ] = None
    until: Annotated[
        datetime | None, Option(parser=_time, metavar="TIME", help="Before this day or time.")
    ] = None
    record: Annotated[
        str | None,
        Option(metavar="ENTITY:KEY", help="Who saw this record. Commas part a key of several columns."),
    ] = None

    def as_filter(self, catalog: Catalog) -> LogFilter:
        entity, _, key = (self.record or "").partition(":")
        found = catalog.entities.get(entity)
        record = (entity, tuple(key.split(",", len(found.key) - 1 if found else 0))) if self.record else None
        return LogFilter(self.person, self.tool, self.outcome, self.channel, self.since, self.until, record)


@app.command()
@with_groups
def show(
    reader: Administrator,
    wanted: Wanted,
    limit: Annotated[int, Option(help="How many entries.")] = 50,
    names: Annotated[
        bool, Option("--names", help="Name the records, as --user may see them. This is logged.")
    ] = False,
) -> None:
    """Print the newest entries as sentences."""
    if limit < 1:
        raise BadParameter("it must be 1 or more.", param_hint="--limit")
    if names and not reader.user:
        raise BadParameter("names are read as a person. Add --user and --role.", param_hint="--names")
    with reader.request() as request:
        log, only, after = Log(request), wanted.as_filter(request.services.catalog), None
        for left in range(limit, 0, -MAX_PAGE):
            entries, after = log.page(only, after=after, limit=min(left, MAX_PAGE), titles=names)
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
@with_groups
def export(
    reader: Administrator,
    wanted: Wanted,
    format_: Annotated[Literal["jsonl", "csv"], Option("--format", help="JSON Lines or CSV.")] = "jsonl",
) -> None:
    """Write the entries to standard output, from the oldest. They hold no record's key or value."""
    with reader.request() as request:
        entries = Log(request).export(wanted.as_filter(request.services.catalog))
        rows = (_row(entry, reader.tenant) for entry in entries)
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
