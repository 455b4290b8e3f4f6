"""What every test may use: seeded property tests and real PostgreSQL servers."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.parts import drop_database, new_database, quick_postgres, tesseract

pytest_plugins = ["tests.fixtures"]

# Only the tests of meaning load the search model.
os.environ["UNDERPROMPT_SEARCH_MODEL"] = "none"
# The tests share two cores, where a pool of threads only spins.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _tesseract():
    os.environ["UNDERPROMPT_TESSERACT"] = str(tesseract())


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
