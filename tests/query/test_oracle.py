"""Generated queries give the rows that plain SQL gives."""

import json
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path
from random import Random

import psycopg
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from psycopg.rows import dict_row

from tests.query.catalogs import installed_as_written
from tests.query.generated import generated_query, mutated
from tests.query.oracle import to_sql
from underprompt import Principal
from underprompt.core.tokens import TOKEN

# In Santiago the clocks change at midnight. CET is also an abbreviation, with no summer time.
ZONES = ["UTC", "Europe/Madrid", "America/Santiago", "Asia/Kolkata", "CET"]


@pytest.fixture(scope="module", params=["postgres", "postgres15"])
def shop(request, tmp_path_factory):
    sql, toml = (Path(__file__).with_name(name).read_text() for name in ("shop.sql", "shop.toml"))
    server = request.getfixturevalue(request.param)
    with (
        installed_as_written(server, tmp_path_factory.mktemp("shop"), sql, toml) as project,
        psycopg.connect(
            project.dsn, autocommit=True, row_factory=dict_row, options="-c jit=off"
        ) as connection,
    ):
        yield project, connection


def comparable(value, session):
    if isinstance(value, str) and TOKEN.fullmatch(value):
        return "/".join(session.request().look_up([value])[value][0].key)
    if isinstance(value, Decimal | float | int) and not isinstance(value, bool):
        return round(float(value), 6)
    return value.isoformat() if isinstance(value, date) else value


def test_generated_queries_agree_with_plain_sql(shop):
    project, connection = shop
    sizes = Counter()

    @settings(max_examples=350, phases=[Phase.generate], report_multiple_bugs=False)
    @given(st.integers(0, 2**32), st.sampled_from(ZONES), st.sampled_from(["member", "seller"]))
    def agrees(seed, zone, role):
        query = generated_query(Random(seed))
        connection.execute(
            "SELECT set_config('TimeZone', %s, false)", [zone.replace("CET", "Europe/Brussels")]
        )
        expected = connection.execute(to_sql(query, role).encode()).fetchall()
        with project.gate.session(Principal("ana", "1", [role], timezone=zone)) as session:
            result = session.call("query", query)
            if result.get("error", {}).get("code") == "too_large":
                return
            assert "error" not in result, query
            ours, theirs = (
                [
                    json.dumps(
                        {name: comparable(value, session) for name, value in row.items()}, sort_keys=True
                    )
                    for row in rows
                ]
                for rows in (json.loads(str(result))["rows"], expected[: query["limit"]])
            )
            shown = session.reveal({"parts": [{"type": "table", "result": result["result"]}]}).parts[0]
        in_order = sorted if query["entity"] == "event" and "measures" not in query else list
        assert in_order(ours) == in_order(theirs), query
        assert result["more"] == (len(expected) > query["limit"]), query
        assert len(shown["rows"]) == len(ours), query
        sizes[min(len(ours), 2)] += 1

    agrees()
    assert sizes[2] > sizes.total() / 3


def test_a_damaged_query_never_makes_the_database_fail(shop):
    project, _ = shop
    random, codes = Random(1), Counter()
    for _ in range(600):
        query = mutated(random, generated_query(random), "zqzq")
        with project.gate.session(Principal("ana", "1", ["member"], timezone="Asia/Kolkata")) as session:
            result = session.call("query", query)
        code = result.get("error", {}).get("code", "ok")
        assert code != "unavailable" and "zqzq" not in str(result), query
        codes[code] += 1
    assert codes["ok"] > 50
