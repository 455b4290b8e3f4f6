from contextlib import contextmanager

import pytest

from tests.fixtures import installed
from tests.search.searching import AGENT, SHOP


@contextmanager
def _shop(server, folder):
    with installed(server, folder, SHOP, "client.shop_id") as project:
        project.edit(append=AGENT)
        yield project


@pytest.fixture
def shop(postgres, tmp_path):
    with _shop(postgres, tmp_path) as project:
        yield project


@pytest.fixture(scope="module", params=["postgres", "postgres15"])
def shared_shop(request, tmp_path_factory):
    """On both versions, for tests that change nothing."""
    with _shop(request.getfixturevalue(request.param), tmp_path_factory.mktemp("shop")) as project:
        yield project
