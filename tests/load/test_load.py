"""A short load run, and one on broken workers to show that each of its checks can fail."""

import pytest

from benchmarks.load import Size, load
from tests.load.sabotage import sabotage
from tests.parts import quick_postgres

SHORT = Size(calls=600, clients=24, tenants=6, seconds=300)


@pytest.fixture(scope="module")
def server():
    """One of its own, since it is made to crash."""
    with quick_postgres() as started:
        yield started


def test_nothing_leaks_or_goes_unlogged_while_parts_fail(server):
    checks = load(server, SHORT)
    assert {name: check.evidence for name, check in checks.items() if not check.is_met} == {}


def test_each_check_catches_its_defect(server):
    checks = load(server, SHORT._replace(calls=400, clients=8, recovery_seconds=0.2), sabotage)
    assert [name for name, check in checks.items() if check.is_met] == ["Completed in time"]
    assert not any(check.evidence.startswith("in 0 ") for check in checks.values())
