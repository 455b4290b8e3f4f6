"""Drafts of the sample schemas, and of any other SQL."""

from functools import cache
from pathlib import Path

import pytest

from tests.parts import drop_database, new_database
from underprompt.policy.config import checked
from underprompt.postgres.discovery import draft_catalog
from underprompt.postgres.embedded import run_script

SCHEMAS = Path(__file__).parents[2] / "schemas"
TENANTS = {
    "django": "clinics_patient.clinic_id",
    "rails": "customers.account_id",
    "prisma": "Workspace.id",
    "spanish": "ventas.clientes.id_empresa",
}


@pytest.fixture(scope="module")
def sample_dsns(postgres):
    dsns = {name: new_database(postgres, (SCHEMAS / f"{name}.sql").read_text("utf-8")) for name in TENANTS}
    yield dsns
    for dsn in dsns.values():
        drop_database(postgres, dsn)


@pytest.fixture(scope="module")
def sample(sample_dsns):
    return cache(lambda name: draft_catalog(sample_dsns[name], TENANTS[name]))


@pytest.fixture
def drafted(database):
    def draft(sql, tenant=None, shared=()):
        run_script(database, sql)
        result = draft_catalog(database, tenant, shared)
        checked(result.catalog)
        return result

    return draft
