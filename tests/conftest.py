"""What every test may use: seeded property tests and real PostgreSQL servers."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.parts import drop_database, new_database, quick_postgres

pytest_plugins = ["tests.fixtures"] if Path(__file__).with_name("fixtures.py").exists() else []

# Only the tests of meaning load the search model.
os.environ["UNDERPROMPT_SEARCH_MODEL"] = "none"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with quick_postgres(18) as server:
        yield server


@pytest.fixture(scope="session")
def postgres15():
    with quick_postgres(15) as server:
        yield server


@pytest.fixture
def database(postgres):
    """The owner's DSN of an empty database."""
    dsn = new_database(postgres)
    yield dsn
    drop_database(postgres, dsn)
