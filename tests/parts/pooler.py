"""A real PgBouncer in transaction mode, which any login role of its server can pass through."""

import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

from psycopg.conninfo import make_conninfo

from tests.parts.programs import pgbouncer
from tests.parts.servers import wait_until
from underprompt.postgres.embedded.process import Tethered, free_port, give_to_server

CONFIG = """\
[databases]
* = host=127.0.0.1 port={server_port} auth_user=postgres

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
pool_mode = transaction
default_pool_size = {pool_size}
max_client_conn = 500
server_login_retry = 1
auth_type = scram-sha-256
auth_file = {folder}/users.txt
auth_query = SELECT usename, passwd FROM pg_shadow WHERE usename = $1
log_connections = 0
log_disconnections = 0
"""


class PgBouncer:
    """A context manager. Each role gets `pool_size` server connections to a database."""

    def __init__(self, server, pool_size=4):
        self.server = server
        self.pool_size = pool_size

    def route(self, dsn):
        """The same login and database as `dsn`, through the pooler."""
        return make_conninfo(dsn, port=self.port)

    def dsn(self, dbname="postgres"):
        return self.route(self.server.dsn(dbname))

    def __enter__(self):
        program = pgbouncer()
        self.port = free_port()
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pgbouncer-")))
            config, users, log = folder / "pgbouncer.ini", folder / "users.txt", folder / "log"
            config.write_text(
                CONFIG.format(
                    server_port=self.server.port, port=self.port, pool_size=self.pool_size, folder=folder
                )
            )
            users.write_text(f'"postgres" "{self.server.password}"\n')
            for path in (config, users, folder):
                give_to_server(path)
            pooler = Tethered([program, config], log, signal.SIGKILL)
            stack.callback(pooler.stop)

            def is_up():
                assert pooler.process.poll() is None, log.read_text()
                return "process up" in log.read_text()

            wait_until(is_up, "PgBouncer is up")
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()
