"""Questions on a schema with a link table, JSON, cents, text keys and a key named like its relation."""

import pytest

from tests.gate.test_questions import ask, seen, shown
from tests.query.catalogs import installed_as_written
from tests.query.sights import by, measure, where
from underprompt import Principal

SQL = """
CREATE TABLE genre (code text PRIMARY KEY, name text, retired boolean DEFAULT false);
CREATE TABLE film (id int PRIMARY KEY, title text, length interval, ends date, rating real);
CREATE TABLE film_genre (film int, genre text, PRIMARY KEY (film, genre));
CREATE TABLE viewer (email text PRIMARY KEY, settings jsonb, tag text);
CREATE TABLE ticket (id int PRIMARY KEY, film int, viewer text, cents int, valid_to timestamptz);
INSERT INTO genre VALUES ('A', 'Drama'), ('B', 'Comedy'), ('C', 'Comedy');
INSERT INTO genre VALUES ('X', 'Silent', true), ('Y', 'Serial', true);
INSERT INTO film VALUES (1, 'María Luisa', '2 hours', '9999-12-31', 0.1),
  (2, 'Dune', '90 minutes', 'infinity', 4), (3, 'Up', NULL, NULL, NULL);
INSERT INTO film_genre VALUES (1, 'A'), (1, 'B'), (1, 'C'), (2, 'A'), (3, 'X'), (3, 'Y');
INSERT INTO viewer SELECT 'v' || lpad(n::text, 2, '0') || '@example.com',
  jsonb_build_object('plan', 'p' || n % 2, 'seats', n),
  'sent by ' || (ARRAY['kim', 'lee'])[1 + n % 2] || '@example.org' FROM generate_series(1, 20) n;
INSERT INTO ticket VALUES (1, 1, 'v01@example.com', 1050, '9999-12-31 23:59:59Z'), (2, 1, 'v02@example.com', 200, NULL),
  (3, 2, 'v01@example.com', 700, NULL), (4, 3, NULL, 5, NULL);
"""
CATALOG = """
roles.member = { read = ["*"], reveal = { "*" = ["*"] } }
[entities.genre]
key = ["code"]
where = "NOT retired"
fields = { code = { type = "label", public = true, visible = true }, name = { type = "label", public = true } }
[entities.film]
key = ["id"]
fields.id = { type = "integer", visible = true }
fields.title = { type = "label", public = true }
fields.length = { type = "interval" }
fields.ends = { type = "date" }
fields.rating = { type = "float" }
[entities.film_genre]
key = ["film", "genre"]
fields = { film = { type = "integer", visible = true }, genre = { type = "label" } }
relations = { film = { to = "film", columns = ["film"] }, genre = { to = "genre", columns = ["genre"] } }
[entities.viewer]
key = ["email"]
fields.email = { kind = "email" }
fields.tag = { type = "label" }
fields.settings = { type = "json" }
fields."settings.plan" = { type = "label" }
fields."settings.seats" = { type = "integer" }
[entities.ticket]
key = ["id"]
fields.id = { type = "integer", visible = true }
fields.cents = { type = "decimal", money = { scale = 2, currency = "EUR" } }
fields.valid_to = { type = "timestamptz" }
relations = { film = { to = "film", columns = ["film"] }, viewer = { to = "viewer", columns = ["viewer"] } }
"""
GENRE = "film.film_genre.genre.name"


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed_as_written(postgres, tmp_path_factory.mktemp("cinema"), SQL, CATALOG) as found:
        yield found


@pytest.fixture
def session(project):
    with project.gate.session(Principal("ana", roles=["member"], timezone="Asia/Tokyo")) as opened:
        yield opened


def test_revenue_by_genre_counts_a_ticket_once_in_each(session):
    result = ask(session, "ticket", group_by=by(GENRE), measures=measure("sum", "cents"))
    assert seen(result, GENRE, "sum_cents") == [
        ("Drama", 19.5),
        ("Comedy", 12.5),
        ("Comedy", 12.5),
        (None, 0.05),
    ]
    assert shown(session, result, GENRE, "sum_cents")[0] == ("Drama", "€19.50")


def test_revenue_of_one_genre(session):
    linked = {"measures": measure("sum", "cents"), "with": ["film.film_genre"]}
    assert seen(ask(session, "ticket", where(GENRE, "eq", "Comedy"), **linked), "sum_cents") == [(12.5,)]
    assert seen(ask(session, "ticket", group_by=by(GENRE), **linked), GENRE) == [
        ("Drama",),
        ("Comedy",),
        ("Comedy",),
    ]


def test_a_key_with_the_name_of_its_relation(session):
    result = ask(session, "film_genre", where("genre", "eq", "B"), select=["film", "film.title"])
    assert seen(result, "film.title") == [("María Luisa",)]
    assert seen(ask(session, "ticket", where("film", "eq", result["rows"][0]["film"])), "id") == [(1,), (2,)]


def test_money_is_filtered_in_whole_units(session):
    assert seen(ask(session, "ticket", where("cents", "gte", 7)), "cents") == [(10.5,), (7,)]


def test_json_paths_are_filtered_grouped_and_totalled(session):
    rest = {"group_by": by("settings.plan"), "measures": measure("sum", "settings.seats")}
    result = ask(session, "viewer", where("settings.seats", "lte", 4), **rest)
    assert seen(result, "settings.plan", "sum_settings.seats") == [("p0", 6), ("p1", 4)]


def test_the_order_of_a_hidden_key_is_not_told_and_pages_still_fit(session):
    pages = [ask(session, "viewer", select=["settings.seats"], limit=10, offset=offset) for offset in (0, 10)]
    seats = [each for page in pages for (each,) in seen(page, "settings.seats")]
    assert seats != sorted(seats) == list(range(1, 21))


@pytest.mark.parametrize("op", ["eq", "contains"])
def test_a_label_is_matched_by_the_pseudonym_in_it(session, op):
    [(tag,)] = seen(ask(session, "viewer", where("settings.seats", "eq", 1)), "tag")
    result = ask(
        session, "viewer", where("tag", op, tag if op == "eq" else tag.split()[-1]), measures=measure("count")
    )
    assert seen(result, "count") == [(10,)]


def test_a_right_guess_at_a_masked_label_looks_like_a_wrong_one(session):
    right, wrong = (
        ask(session, "viewer", where("tag", "eq", f"sent by {who}@example.org")) for who in ("kim", "sam")
    )
    assert (right["rows"], right["hint"]) == (wrong["rows"], wrong["hint"])


def test_dates_that_mean_never(session):
    assert seen(ask(session, "film"), "ends") == [("9999-12-31",), (None,), (None,)]
    assert seen(ask(session, "film", where("ends", "eq", "9999-12-31")), "id") == [(1,)]
    assert seen(ask(session, "ticket", where("valid_to", "gt", "2100-01-01")), "id") == [(1,)]


def test_durations_and_small_floats(session):
    assert seen(ask(session, "film", where("length", "gt", "PT100M"), where("rating", "eq", 0.1)), "id") == [
        (1,)
    ]
    assert "a duration" in ask(session, "film", where("length", "gt", 100))["error"]["message"]
