"""`underprompt init`: drafts the catalog, and says what to review."""

import shlex
import sys
import textwrap
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from underprompt.answer.defuse import printable
from underprompt.cli._owner import OwnerDsn
from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Entity, Field, FieldType
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import CONFIG_NAME
from underprompt.postgres.discovery.draft import Draft, OnProgress, draft_catalog

_TABLES_BETWEEN_LINES = 100


def init(
    dsn: OwnerDsn,
    tenant: Annotated[
        str | None, typer.Option(metavar="TABLE.COLUMN", help="A column that says whose a row is.")
    ] = None,
    shared: Annotated[
        list[str] | None, typer.Option(metavar="T1,T2", help="Tables that every tenant may read.")
    ] = None,
    config: Annotated[Path, typer.Option(help="The file to write.")] = Path(CONFIG_NAME),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Inspect a database and draft underprompt.toml."""
    if config.exists() and not force:
        raise SetupError("catalog_exists", f"{config} already exists. Pass --force to replace it.")
    names = [name.strip() for listed in shared or () for name in listed.split(",") if name.strip()]
    with _progress() as on_progress:
        draft = draft_catalog(dsn, tenant, names, on_progress)
    try:
        config.write_text(to_toml(draft.catalog, draft.left_out_tables, draft.left_out_columns), "utf-8")
    except OSError as error:
        raise SetupError("cannot_write", f"Can't write {config}: {error.strerror}. Check the path.") from None
    print(f"Wrote {config} with {len(draft.catalog.entities)} entities.")
    for line in (*_review(draft), *_next_steps(draft, names)):
        print(printable(line))


@contextmanager
def _progress() -> Generator[OnProgress]:
    """A bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():

        def log(step: str, done: int, total: int) -> None:
            if total > _TABLES_BETWEEN_LINES and (done % _TABLES_BETWEEN_LINES == 0 or done == total):
                print(f"{step}: {done}/{total} tables", file=sys.stderr)

        yield log
        return
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Inspecting", total=None)
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total)


def _listed(label: str, names: Iterable[str], indent: str = "  ") -> Iterator[str]:
    if text := ", ".join(names):
        yield textwrap.fill(
            f"{label}: {text}",
            110,
            initial_indent=indent,
            subsequent_indent=f"{indent}  ",
            break_on_hyphens=False,
        )


def _by_reason(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    grouped: defaultdict[str, list[str]] = defaultdict(list)
    for name, reason in reasons.items():
        grouped[reason].append(name)
    return grouped


def _route(entity: Entity) -> str:
    if entity.tenant_column:
        return f" (tenant in {entity.tenant_column})"
    if entity.tenant_via:
        return f" (tenant through {entity.tenant_via})"
    if entity.tenant_from:
        return f" (belongs to {', '.join(entity.tenant_from)})"
    return " (shared by every tenant)" if entity.shared else ""


def _exposure(name: str, field: Field, entity: Entity) -> str:
    if field.kind not in (None, Kind.COMPANY_TAX_ID) or (name in entity.key and not field.visible):
        return "hidden"
    is_scanned = field.type in (FieldType.TEXT, FieldType.LABEL, FieldType.JSON) and not field.public
    return "visible once scanned" if is_scanned else "visible"


def _review(draft: Draft) -> Iterator[str]:
    for name, entity in draft.catalog.entities.items():
        yield f"\n{name}{_route(entity)}"
        exposures = _by_reason({n: _exposure(n, field, entity) for n, field in entity.fields.items()})
        for exposure in ("hidden", "visible once scanned", "visible"):
            yield from _listed(exposure, exposures.get(exposure, ()))
        for reason, columns in _by_reason(draft.left_out_columns.get(name, {})).items():
            yield from _listed(f"left out ({reason})", columns)
        if entity.where:
            yield f"  only rows where {entity.where}"
    if draft.left_out_tables:
        yield "\nTables left out"
    for reason, tables in _by_reason(draft.left_out_tables).items():
        yield from _listed(reason, tables)
    if doubts := list(_doubts(draft)):
        yield "\nTo check"
        yield from doubts


def _doubts(draft: Draft) -> Iterator[str]:
    for entity, taken, rival, rows, of_rows in draft.disagreements:
        yield f"  {entity} takes its tenant from {taken}; {rival} disagrees on {rows} of {of_rows} rows."
    for entity, rows in draft.rows_without_tenant.items():
        yield f"  {entity}: {rows} {'row has' if rows == 1 else 'rows have'} no tenant, so no one sees them."
    people = (name for name, entity in draft.catalog.entities.items() if entity.shared and entity.person)
    yield from _listed("People whom every tenant can be shown", people)
    implied = (f"{column} -> {table}" for column, table in draft.implied_keys.items())
    yield from _listed("Relations with no constraint, taken from names and data", implied)
    yield from _listed("Empty, so judged by column names alone", draft.without_samples)


def _next_steps(draft: Draft, shared: list[str]) -> Iterator[str]:
    again = "  underprompt init --dsn DSN --force --tenant"
    if draft.likely_tenant:
        yield "\nThis database looks multi-tenant, and with no --tenant everyone reads every row. Run:"
        yield f"{again} {shlex.quote(draft.likely_tenant)}"
    if draft.tenant_schemas:
        yield "\nThis database looks multi-tenant, with a schema for each, and everyone would read them all."
        yield "Keep one schema's entities in each catalog."
        yield from _listed("Schemas", draft.tenant_schemas)
    if draft.lookup_tables and draft.catalog.tenant:
        yield "\nSome tables with no route look the same for every tenant. If they are, include them with:"
        tables = ",".join([*shared, *draft.lookup_tables])
        yield f"{again} {shlex.quote(draft.catalog.tenant)} --shared {shlex.quote(tables)}"
    yield "\nReview the file, then run:\n  underprompt apply --dsn DSN"
