"""Installed databases for tests: any SQL, or the sample business."""

import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.resources import files

import psycopg
import pytest

from tests.parts import drop_database, new_database
from underprompt import Gate, Principal
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.discovery import draft_catalog
from underprompt.postgres.setup import install

BUSINESS = files("underprompt.demo").joinpath("business.sql").read_text("utf-8")
ANA = Principal("ana", tenant="1", roles=["member"])
OWNER = Principal("luis", tenant="1", roles=["owner"])
OLIVER = Principal("oliver", tenant="2", roles=["member"])


class Project:
    """A folder with a drafted and applied catalog, and the owner's DSN of its database."""

    def __init__(self, dsn, folder, tenant, shared=()):
        self.dsn = dsn
        self.folder = folder
        self.config = folder / "underprompt.toml"
        self.config.write_text(to_toml(draft_catalog(dsn, tenant, shared).catalog))
        self._gates = []
        self.apply()

    def apply(self):
        install.apply(self.dsn, load_catalog(self.config), Credentials(self.folder))
        self.gate = self.new_gate()

    def edit(self, old="", new="", *, append=""):
        """Changes the catalog's text, applies it and starts a new `gate`."""
        text = self.config.read_text()
        assert old in text
        self.config.write_text(text.replace(old, new, 1) + "\n" + append)
        self.apply()

    def new_gate(self):
        """Another worker."""
        self._gates.append(Gate.from_config(self.config))
        return self._gates[-1]

    def sql(self, statement, *values):
        """Runs as the owner, and returns the rows if there are any."""
        with psycopg.connect(self.dsn, autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def run(self, *arguments, stdin=None, **environment):
        """The real command, in this folder."""
        command = [sys.executable, "-m", "underprompt", *arguments]
        return subprocess.run(
            command,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | environment,
        )

    def close(self):
        for gate in self._gates:
            gate.close()


@contextmanager
def installed(server, folder, sql=BUSINESS, tenant="contact.organisation_id", shared=(), before=None):
    """`before(dsn)` may add rows ahead of `init`."""
    dsn = new_database(server, sql)
    if before:
        before(dsn)
    project = Project(dsn, folder, tenant, shared)
    try:
        yield project
    finally:
        project.close()
        drop_database(server, dsn)


@pytest.fixture
def business(postgres, tmp_path):
    """The sample business, for a test that changes it."""
    with installed(postgres, tmp_path) as project:
        yield project


@pytest.fixture(scope="session")
def shared_business(postgres, tmp_path_factory):
    """The sample business, for tests that leave its rows, catalog and policy alone."""
    with installed(postgres, tmp_path_factory.mktemp("business")) as project:
        yield project


@pytest.fixture
def session(shared_business):
    with shared_business.gate.session(ANA) as opened:
        yield opened
