"""A small database with a catalog written by hand, for tests of the install."""

import secrets
from contextlib import contextmanager

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tests.fixtures import Project
from tests.parts import drop_database, new_database
from underprompt import Principal
from underprompt.policy.config import load_catalog
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.credentials import Credentials, password_name
from underprompt.postgres.embedded import run_script
from underprompt.postgres.setup import install

TABLES = """
CREATE TABLE address (id int PRIMARY KEY, city text);
CREATE TABLE client (
  id int PRIMARY KEY, shop_id int NOT NULL, email text, password text, card text, address_id int REFERENCES address
);
CREATE TABLE sale (id int PRIMARY KEY, client_id int NOT NULL REFERENCES client, total int NOT NULL, status text);
CREATE INDEX ON client (shop_id);
CREATE INDEX ON sale (client_id);
INSERT INTO address VALUES (1, 'Leeds'), (2, 'Vigo');
INSERT INTO client VALUES
  (1, 1, 'one@example.com', 'hunter-one', '4111 1111 1111 1111', 1),
  (2, 2, 'two@example.com', 'hunter-two', '5555 5555 5555 4444', 2);
INSERT INTO sale VALUES (1, 1, 10, 'paid'), (2, 1, 11, 'open'), (3, 2, 20, 'paid');
ANALYZE address, client, sale;
"""

CATALOG = """
tenant = "client.shop_id"

[entities.client]
key = ["id"]
tenant_column = "shop_id"
fields.email = { kind = "email" }
fields.password = { kind = "secret" }
fields.card = { kind = "card" }
relations.address = { to = "address", columns = ["address_id"] }

[entities.sale]
key = ["id"]
tenant_via = "client"
fields.total = { type = "integer" }
fields.status = { type = "label" }
relations.client = { to = "client", columns = ["client_id"] }

[entities.address]
key = ["id"]
tenant_from = ["client.address"]
fields.city = { type = "label" }
"""
TOTALS = {"1": [10, 11], "2": [20]}


class Shop(Project):
    """Nothing is applied until the test says so."""

    def __init__(self, dsn, folder, catalog=CATALOG):
        self.dsn, self.folder, self._gates = dsn, folder, []
        folder.mkdir(exist_ok=True)
        self.config = folder / "underprompt.toml"
        self.address = make_conninfo(
            **{k: v for k, v in conninfo_to_dict(dsn).items() if k in ("host", "port", "dbname")}
        )
        rest = (
            f'[database]\ndsn = "{self.address}"\n[roles.member]\nread = ["*"]\nreveal = {{ "*" = ["*"] }}\n'
        )
        self.config.write_text(f"{catalog}\n{rest}")

    def install(self, **options):
        return install.apply(self.dsn, load_catalog(self.config), Credentials(self.folder), **options)

    def apply(self, **options):
        self.install(**options)
        self.gate = self.new_gate()
        return self

    def rewrite(self, old, new):
        assert old in self.config.read_text()
        self.config.write_text(self.config.read_text().replace(old, new, 1))

    def role(self, login):
        return Credentials(self.folder).role(login)

    def login(self, login):
        password = Credentials(self.folder).require(password_name(login))
        return psycopg.connect(
            self.address,
            user=self.role(login),
            password=password,
            autocommit=True,
            cursor_factory=psycopg.RawCursor,
        )

    def totals(self, tenant="1", gate=None):
        """The tenant's sales, through the door, or the code of the error."""
        with (gate or self.gate).session(Principal("ana", tenant=tenant, roles=["member"])) as session:
            result = session.call("query", {"entity": "sale", "select": ["total", "client.address.city"]})
        return (
            result["error"]["code"] if "error" in result else sorted(row["total"] for row in result["rows"])
        )

    def read(self, sql, viewer="reader", tenant="1"):
        """Any SQL over a viewer's views, written `v.name`, under a valid scope."""
        query = statement(sql.replace(" v.", f" underprompt_{viewer}."), *self.gate.catalog.entities)
        return self.gate.services.database.read(viewer, tenant, query)

    def state(self):
        """All that an install could have changed."""
        files = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        return files, self.sql("""SELECT ARRAY(SELECT rolname || coalesce(rolpassword, '') FROM pg_authid ORDER BY 1),
            ARRAY(SELECT nspname FROM pg_namespace ORDER BY 1), ARRAY(SELECT oid FROM pg_policy ORDER BY 1),
            ARRAY(SELECT (oid, relacl, relrowsecurity)::text FROM pg_class ORDER BY 1)""")


def statement(text, *entities):
    made = Statement()
    made.text, made.entities = text, set(entities)
    return made


def new_role(server, dsn, attributes=""):
    """A login's name and DSN."""
    name = f"role_{secrets.token_hex(4)}"
    run_script(server.dsn(), f"CREATE ROLE {name} LOGIN PASSWORD 'sesame' {attributes}")
    return name, make_conninfo(dsn, user=name, password="sesame")


@contextmanager
def shop_on(server, folder, tables=TABLES, catalog=CATALOG, *, superuser=True):
    """Without `superuser`, the tables' owner has the privileges that docs/deployment.md lists, and no more."""
    dsn = admin = new_database(server)
    if not superuser:
        name, dsn = new_role(server, admin, "CREATEROLE")
        database = conninfo_to_dict(dsn)["dbname"]
        run_script(
            admin, f"GRANT CREATE ON DATABASE {database} TO {name}; GRANT CREATE ON SCHEMA public TO {name}"
        )
    run_script(dsn, tables)
    shop = Shop(dsn, folder, catalog)
    shop.admin = admin
    try:
        yield shop
    finally:
        shop.close()
        drop_database(server, admin)
