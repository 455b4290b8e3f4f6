"""The embedded server: who can reach it, what it keeps, and what it leaves behind."""

import os
import pwd
import socket
import stat
import subprocess
import sys
import tempfile

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.parts.servers import QUICK, fetch_value, wait_until
from underprompt.core.errors import SetupError
from underprompt.postgres.embedded import EmbeddedPostgres, run_script
from underprompt.postgres.embedded.cache import cache_folder, cached

SERVE_UNTIL_KILLED = """
from underprompt.postgres.embedded import EmbeddedPostgres
with EmbeddedPostgres(settings={"fsync": "off"}) as server:
    print(server.port, flush=True)
    input()
"""
FILL_SLOWLY = """
import time
from underprompt.postgres.embedded.cache import cached
def fill(folder):
    print("filled")
    time.sleep(0.5)
    (folder / "program").touch()
assert (cached("part", fill) / "program").exists()
"""


def refusal(server):
    with pytest.raises(SetupError) as caught, server:
        pass
    assert "\n" not in caught.value.message
    return caught.value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UNDERPROMPT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("UNDERPROMPT_POSTGRES_BIN", raising=False)
    return tmp_path / "cache"


def test_only_loopback_with_the_password_gets_in(postgres):
    dsn = postgres.dsn()
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(dsn, password="wrong")
    assert fetch_value(dsn, "SELECT array_agg(DISTINCT auth_method) FROM pg_hba_file_rules") == [
        "scram-sha-256"
    ]
    assert fetch_value(dsn, "SHOW listen_addresses") == "127.0.0.1"
    assert fetch_value(dsn, "SHOW unix_socket_directories") == ""
    assert postgres.password not in repr(postgres)


def test_a_restart_keeps_data_and_dsn_in_a_folder_that_stays_private(tmp_path, monkeypatch):
    private = tmp_path / "María's data"
    private.mkdir(0o700)
    monkeypatch.setattr(tempfile, "tempdir", str(private))
    with EmbeddedPostgres() as server:
        dsn = server.dsn()
        assert fetch_value(dsn, "SHOW fsync") == "on"
        run_script(dsn, "CREATE TABLE kept AS SELECT 1 AS n")
        with psycopg.connect(dsn) as connection:
            server.restart()
            with pytest.raises(psycopg.OperationalError):
                connection.execute("SELECT 1")
        assert fetch_value(dsn, "SELECT n FROM kept") == 1
        [folder] = private.iterdir()
        assert [stat.S_IMODE(path.stat().st_mode) for path in (private, folder)] == [0o700, 0o700]
        runs_as = os.geteuid() or pwd.getpwnam("nobody").pw_uid
        assert (folder / "cluster/postmaster.opts").stat().st_uid == runs_as
    assert not is_listening(server.port) and not folder.exists()


def test_a_killed_parent_leaves_no_server_and_no_files(postgres, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path), "UNDERPROMPT_POSTGRES_BIN": str(postgres.bin)}
    command = [sys.executable, "-c", SERVE_UNTIL_KILLED]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as parent:
        port = int(parent.stdout.readline())
        assert is_listening(port)
        assert list(tmp_path.glob("*/cluster"))
        parent.kill()
    wait_until(lambda: not list(tmp_path.iterdir()), "the data has gone")
    assert not is_listening(port)


def test_a_setting_names_other_binaries_and_pg_variables_are_ignored(postgres15, empty_cache, monkeypatch):
    monkeypatch.setenv("UNDERPROMPT_POSTGRES_BIN", str(postgres15.bin))
    monkeypatch.setenv("PGDATA", "/nowhere")
    with EmbeddedPostgres(settings=QUICK) as server:
        assert fetch_value(server.dsn(), "SHOW server_version").startswith("15.")
        assert conninfo_to_dict(server.dsn("other"))["dbname"] == "other"
    assert not empty_cache.exists()


def test_a_setting_that_names_no_binaries_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("UNDERPROMPT_POSTGRES_BIN", str(tmp_path))
    assert refusal(EmbeddedPostgres()).code == "bad_setting"


def test_without_the_extra_the_error_names_it(empty_cache, monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)
    assert "underprompt[demo]" in refusal(EmbeddedPostgres()).message


def test_without_a_network_the_error_says_so(empty_cache, monkeypatch):
    # A proxy on a port that is ours and accepts nothing.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")
        error = refusal(EmbeddedPostgres())
    assert error.code == "fetch_failed"
    assert "network" in error.message


def test_racing_processes_fill_the_cache_once(empty_cache):
    racers = [subprocess.Popen([sys.executable, "-c", FILL_SLOWLY], stdout=subprocess.PIPE) for _ in range(3)]
    assert b"".join(racer.communicate()[0] for racer in racers) == b"filled\n"
    assert [racer.returncode for racer in racers] == [0, 0, 0]


def test_an_interrupted_fetch_starts_afresh(empty_cache):
    def break_off(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("part", break_off)
    folder = cached("part", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]


def test_a_cache_that_others_can_write_to_is_refused(empty_cache):
    cache_folder().chmod(0o777)
    assert refusal(EmbeddedPostgres()).code == "bad_cache"


def test_another_users_cache_is_refused(empty_cache, monkeypatch):
    owner = cache_folder().stat().st_uid
    monkeypatch.setattr(os, "geteuid", lambda: owner + 1)
    assert refusal(EmbeddedPostgres()).code == "bad_cache"
