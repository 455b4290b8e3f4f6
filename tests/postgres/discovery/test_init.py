"""`underprompt init`, as a developer runs it."""

import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import psycopg
from hypothesis import given
from hypothesis import strategies as st

from tests.parts.servers import fetch_value
from underprompt.policy.catalog import Catalog, Entity, Field
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import load_catalog
from underprompt.postgres.discovery import draft_catalog, inspect_schema
from underprompt.postgres.embedded import run_script

UNDERPROMPT = Path(sys.executable).with_name("underprompt")


def run(folder, *arguments):
    return subprocess.run([UNDERPROMPT, *arguments], cwd=folder, capture_output=True, text=True)


def test_each_printed_command_leads_to_the_next(sample_dsns, tmp_path):
    dsn = sample_dsns["rails"]
    output = run(tmp_path, "init", "--dsn", dsn).stdout
    assert "looks multi-tenant" in output
    for _ in ("--tenant", "--shared"):
        printed = next(line for line in output.splitlines() if line.startswith("  underprompt init"))
        output = run(tmp_path, *(dsn if word == "DSN" else word for word in shlex.split(printed)[1:])).stdout
    catalog = load_catalog(tmp_path / "underprompt.toml")
    assert (catalog.tenant, catalog.entities["plans"].shared) == ("customers.account_id", True)
    assert "left out (may be personal: pay): salary_cents" in output
    assert output.endswith("underprompt apply --dsn DSN\n")
    assert "Gallagher" not in output
    assert not {"user", "password"} & psycopg.conninfo.conninfo_to_dict(catalog.database.dsn).keys()


def test_an_existing_file_is_kept(sample_dsns, tmp_path):
    (tmp_path / "underprompt.toml").write_text("mine")
    result = run(tmp_path, "init", "--dsn", sample_dsns["rails"])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "--force" in result.stderr
    assert (tmp_path / "underprompt.toml").read_text() == "mine"


def test_an_empty_database_gets_one_line_and_no_file(database, tmp_path):
    result = run(tmp_path, "init", "--dsn", database)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no tables" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_sampling_a_view_cannot_write(drafted, database):
    draft = drafted("""CREATE TABLE hits (n int);
        CREATE FUNCTION hit() RETURNS int LANGUAGE sql AS 'INSERT INTO hits VALUES (1) RETURNING n';
        CREATE VIEW counted AS SELECT hit()""")
    assert draft.catalog.left_out == ("counted",)
    assert fetch_value(database, "SELECT count(*) FROM hits") == 0


def test_our_own_schemas_are_not_listed(drafted):
    draft = drafted(
        "CREATE SCHEMA underprompt; CREATE TABLE underprompt.audit_log (n int); CREATE TABLE t (n int)"
    )
    assert (list(draft.catalog.entities), draft.catalog.left_out) == (["t"], ())


def test_many_tables_take_five_queries_to_inspect_and_report_progress(database):
    run_script(database, "".join(f"CREATE TABLE t{n} (id int PRIMARY KEY);" for n in range(60)))
    queries = []

    class Counting(psycopg.Cursor):
        def execute(self, query, *arguments, **options):
            queries.append(query)
            return super().execute(query, *arguments, **options)

    with psycopg.connect(database, cursor_factory=Counting) as conn:
        assert len(inspect_schema(conn)) == 60
    assert len(queries) == 5
    steps = []
    draft_catalog(database, None, on_progress=lambda *step: steps.append(step))
    assert steps[:60] == [("Sampling", done, 60) for done in range(1, 61)]


@given(st.text(), st.text(), st.text())
def test_any_text_survives_the_file(name, description, reason):
    entity = Entity(fields={name: Field(description=description)}, left_out=(name,))
    catalog = Catalog(entities={name: entity}, left_out=(name,))
    text = to_toml(catalog, {name: reason}, {name: {name: reason}})
    assert Catalog.model_validate(tomllib.loads(text)) == catalog
