"""The shop, on each supported PostgreSQL."""

import pytest

from tests.postgres.shop import shop_on


@pytest.fixture(scope="session", params=["postgres15", "postgres"])
def each_postgres(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def shop(postgres, tmp_path):
    with shop_on(postgres, tmp_path) as made:
        yield made


@pytest.fixture
def owned_shop(each_postgres, tmp_path):
    """With no superuser."""
    with shop_on(each_postgres, tmp_path, superuser=False) as made:
        yield made
