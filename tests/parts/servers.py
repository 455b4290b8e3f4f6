"""PostgreSQL servers for tests: a quick one, a streaming replica and one with TLS."""

import ipaddress
import secrets
import time
from datetime import UTC, datetime, timedelta

import psycopg
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from underprompt.postgres.embedded import EmbeddedPostgres, run_script
from underprompt.postgres.embedded.process import give_to_server

QUICK = {"fsync": "off", "full_page_writes": "off", "max_connections": "300"}


def quick_postgres(version=18):
    """A server to enter with `with`. It would not survive a power cut."""
    return EmbeddedPostgres(version=version, settings=QUICK)


def new_database(server, sql=""):
    """The owner's DSN of a new database, in which `sql` has run."""
    name = f"test_{secrets.token_hex(6)}"
    run_script(server.dsn(), f"CREATE DATABASE {name}")
    if sql:
        run_script(server.dsn(name), sql)
    return server.dsn(name)


def drop_database(server, dsn):
    run_script(server.dsn(), f"DROP DATABASE IF EXISTS {conninfo_to_dict(dsn)['dbname']} WITH (FORCE)")


def fetch_value(dsn, sql, *parameters):
    with psycopg.connect(dsn) as connection:
        return connection.execute(sql, parameters or None).fetchone()[0]


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


class Replica(EmbeddedPostgres):
    """A streaming replica. It copies every database of `primary`, so a small primary is quicker."""

    def __init__(self, primary):
        super().__init__(version=primary.version, settings=QUICK)
        self.primary = primary

    def route(self, dsn):
        """The same login and database as `dsn`, on the replica."""
        return make_conninfo(dsn, port=self.port)

    def catch_up(self):
        """Waits until everything committed on the primary can be read here."""
        position = fetch_value(self.primary.dsn(), "SELECT pg_current_wal_lsn()")
        replayed = "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn"
        wait_until(lambda: fetch_value(self.dsn(), replayed, position), "the replica has caught up")

    def _create(self, data):
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
        self._run("pg_basebackup", data, f"--dbname={self.primary.dsn()}", *options)
        return self.primary.password


class TlsPostgres(EmbeddedPostgres):
    """A server that offers TLS. `certificate` is its `sslrootcert`, for localhost and 127.0.0.1."""

    def __init__(self, version=18):
        super().__init__(version=version, settings={**QUICK, "ssl": "on"})

    @property
    def certificate(self):
        return self._data / "server.crt"

    def _create(self, data):
        password = super()._create(data)
        for name, content in zip(("server.crt", "server.key"), _self_signed(), strict=True):
            (data / name).touch(0o600)
            (data / name).write_bytes(content)
            give_to_server(data / name)
        return password


def _self_signed():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    hosts = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem), private
