import pytest

from tests.fixtures import installed
from tests.way_back.office import ROLES, SQL, Customer
from underprompt import Gate


@pytest.fixture(scope="package")
def office(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("office"), SQL) as project:
        project.edit(append=ROLES)
        yield project


@pytest.fixture
def worker(office):
    """Starts gates, each with actions and callbacks of its own."""
    gates = []

    def start(**options):
        gates.append(Gate.from_config(office.config, **options))
        return gates[-1]

    yield start
    for gate in gates:
        gate.close()


@pytest.fixture
def customer(office):
    return Customer(office)
