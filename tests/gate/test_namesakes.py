"""Words that are a known name in one place and not in another."""

import pytest

from tests.fixtures import installed
from underprompt import Principal

ANA = Principal("ana", roles=["member"])
SQL = """CREATE TABLE customers (id int PRIMARY KEY, first_name text, last_name text, city text);
INSERT INTO customers VALUES (1, 'Paloma', 'Toledo', 'Toledo'), (2, 'April', 'Okafor', 'St. Louis'),
    (3, 'Mark', 'Zelnik', 'Toledo'), (4, 'Ana', 'Ruiz', 'Lugo'), (5, 'Eva', 'Gil', 'Vigo');"""


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("namesakes"), SQL, tenant=None) as project:
        project.sql("UPDATE customers SET city = 'Toledo, care of Okafor' WHERE id = 5")
        yield project


@pytest.fixture
def session(project):
    with project.gate.session(ANA) as session:
        yield session


def test_a_city_shows_though_someone_has_its_name_and_anything_else_there_is_scanned(session):
    rows = session.call("query", {"entity": "customers"})["rows"]
    cities = [row["city"] for row in rows]
    assert cities[:4] == ["Toledo", "St. Louis", "Toledo", "Lugo"]
    assert "Okafor" not in cities[4] and rows[0]["last_name"].startswith("name_")


def test_such_a_city_can_be_filtered_by(session):
    where = [{"field": "city", "op": "eq", "values": ["Toledo"]}]
    result = session.call("query", {"entity": "customers", "where": where, "measures": [{"fn": "count"}]})
    assert result["rows"] == [{"count": 2}]


@pytest.mark.parametrize(
    ("text", "is_name"),
    [
        ("Paloma empujó la puerta", True),
        ("Hi April, see you soon", True),
        ("Mark it paid", False),
        ("due in April", False),
    ],
)
def test_a_first_name_that_is_a_word_counts_as_a_subject_or_after_a_greeting(session, text, is_name):
    assert ("name_" in session.mask(text)) is is_name
