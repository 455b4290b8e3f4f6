"""Each part is the real thing."""

import os
import subprocess

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from tests.parts import PgBouncer, Replica, TlsPostgres, chromium, new_database, quick_postgres, tesseract
from tests.parts.servers import fetch_value
from underprompt.postgres.embedded import run_script


@pytest.mark.parametrize(("fixture", "version"), [("postgres", 18), ("postgres15", 15)])
def test_each_server_has_its_version_and_the_search_extensions(request, fixture, version):
    extensions = "".join(
        f"CREATE EXTENSION {name};" for name in ("vector", "pg_trgm", "unaccent", "pgcrypto")
    )
    dsn = new_database(request.getfixturevalue(fixture), extensions)
    assert int(fetch_value(dsn, "SHOW server_version_num")) // 10_000 == version
    assert fetch_value(dsn, "SELECT '[0,3]'::vector <-> '[4,0]'") == 5
    assert fetch_value(dsn, "SELECT unaccent(lower('LÓPEZ'))") == "lopez"


def test_pgbouncer_shares_one_backend_between_clients_of_any_role(postgres, database):
    run_script(database, "CREATE ROLE pooled LOGIN PASSWORD 'right'")
    with PgBouncer(postgres, pool_size=1) as pooler:
        dsn = pooler.route(make_conninfo(database, user="pooled", password="right"))
        with psycopg.connect(dsn, autocommit=True) as one, psycopg.connect(dsn, autocommit=True) as other:
            one.execute("SET app.left_behind = 'yes'")
            seen = other.execute("SELECT current_user, current_setting('app.left_behind')").fetchone()
            assert seen == ("pooled", "yes")
        with pytest.raises(psycopg.OperationalError, match="authentication failed"):
            psycopg.connect(dsn, password="wrong")
        assert fetch_value(pooler.dsn(), "SELECT current_user") == "postgres"


def test_the_replica_streams_and_refuses_writes():
    with quick_postgres() as primary, Replica(primary) as replica:
        dsn = new_database(primary, "CREATE TABLE later AS SELECT 7 AS n")
        replica.catch_up()
        assert fetch_value(replica.route(dsn), "SELECT n FROM later") == 7
        with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
            run_script(replica.route(dsn), "DELETE FROM later")


def test_the_tls_server_passes_full_verification():
    with TlsPostgres() as server:
        dsn = make_conninfo(server.dsn(), sslmode="verify-full", sslrootcert=str(server.certificate))
        assert fetch_value(dsn, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") is True


def test_tesseract_reads_the_english_and_spanish_that_chromium_draws(tmp_path):
    page, picture = tmp_path / "page.html", tmp_path / "page.png"
    page.write_text('<meta charset="utf-8"><p style="font: 40px sans-serif">Invoice for mañana', "utf-8")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *quiet]
    # Chromium's sandbox refuses root, and an unpacked copy has no setuid helper for other users.
    if os.geteuid() == 0 or chromium().parent.name == "debian-chromium":
        flags.append("--no-sandbox")
    draw = [
        chromium(),
        *flags,
        f"--user-data-dir={tmp_path}/profile",
        f"--screenshot={picture}",
        page.as_uri(),
    ]
    subprocess.run(draw, check=True, capture_output=True, timeout=120)
    read = [tesseract(), picture, "stdout", "-l", "spa+eng"]
    text = subprocess.check_output(read, encoding="utf-8", env={"OMP_THREAD_LIMIT": "1"}, timeout=120)
    assert text.strip() == "Invoice for mañana"
