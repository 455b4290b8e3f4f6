"""Each limit that the manual states: at it the work is done, and past it refused, within a cap on memory and CPU.

Documents, HTTP bodies and provider bodies have their limits tested beside them.
"""

import io
import json
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import count
from typing import Annotated

import pytest

from tests.fixtures import BUSINESS, installed
from underprompt import Gate, Masker, Principal, Ref
from underprompt.core.errors import UnderpromptError
from underprompt.core.validation import read_toml, settings_from
from underprompt.gate.log import Log, LogFilter
from underprompt.gate.policy.saving import save_policy
from underprompt.masking.files import Format, annotate_lines, mask_file
from underprompt.policy.catalog import Catalog
from underprompt.policy.review import remarks
from underprompt.policy.rules import Policy
from underprompt.postgres.discovery import draft_catalog
from underprompt.postgres.embedded import run_script

MEMORY_BYTES = 1_000_000_000
CPU_SECONDS = 30
QUESTION = {"entity": "invoice", "select": ["total"], "limit": 1}
NOTE = "The part left the warehouse today, and should reach ana@example.com within three working days. "
LIMITS = {}
SQL = f"""{BUSINESS}
CREATE TABLE reading (id integer PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation, amount numeric);
INSERT INTO reading SELECT n, 1, n / 8.0 FROM generate_series(1, 100000) n;
CREATE TABLE letter (id integer PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation, notes text);
CREATE TABLE part (
  id integer PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation,
  whole_id integer REFERENCES part, status text
);
INSERT INTO part SELECT n, 1, nullif(n - 1, 0), 'stage ' || n FROM generate_series(1, 20001) n;
"""


def limit(most, far=100):
    """Registers `attempt(session, size)`. It is tried at `most`, one past it, and `far` times past it."""

    def register(attempt):
        LIMITS[attempt.__name__] = attempt, most, far
        return attempt

    return register


def prose(length):
    return (NOTE * (length // len(NOTE) + 1))[:length]


def query(session, **more):
    return session.call("query", QUESTION | more)


def condition(*values, op="in"):
    return {"field": "number", "op": op, "values": values}


def reveal(session, *parts):
    return session.reveal({"parts": list(parts)}).html


def saved(session, **policy):
    """It stands for the session's first call, and is then taken back."""
    save_policy(session.request(), settings_from(Policy, policy, "invalid_policy", "The policy"))
    try:
        return session.call("query", {"entity": "contact"})
    finally:
        save_policy(session.request(), Policy())


def masked_file(text, file_format):
    return "".join(mask_file(io.StringIO(text), Masker(), file_format))


@limit(200, far=10**20)
def query_rows(session, size):
    return query(session, limit=size)


@limit(1_000_000, far=10**20)
def query_offset(session, size):
    return query(session, offset=size)


@limit(100)
def selected_fields(session, size):
    return query(session, select=["total"] * size)


@limit(30)
def conditions(session, size):
    return query(session, where=[condition(str(number), op="ne") for number in range(size)])


LISTS = {
    "order_by": {"field": "total"},
    "group_by": {"field": "status"},
    "measures": {"fn": "count"},
    "having": {"field": "count", "op": "gt", "values": [0]},
    "with": "payment",
    "without": "payment",
}


def entries_in(clause, session, size):
    return query(session, select=[], **{clause: [LISTS[clause]] * size})


LIMITS |= {f"entries_in_{clause}": (partial(entries_in, clause), 30, 100) for clause in LISTS}


@limit(12, far=5)
def entities_in_a_query(session, size):
    return query(session, entity="part", select=["whole." * (size - 1) + "status"])


@limit(2_000, far=3)
def rows_in_a_request(session, size):
    pages = [min(200, size - offset) for offset in range(0, size, 200)]
    return [query(session, entity="reading", select=["amount"], limit=rows) for rows in pages][-1]


@limit(200)
def values_in_a_condition(session, size):
    return query(session, where=[condition(*map(str, range(size)))])


@limit(2_000)
def characters_in_a_value(session, size):
    return query(session, where=[condition(prose(size))])


@limit(200_000)
def bytes_of_arguments(session, size):
    return session.call("query", json.dumps(QUESTION).ljust(size))


@limit(100, far=3)
def calls_in_a_request(session, size):
    return [query(session) for _ in range(size)][-1]


@limit(500)
def characters_searched(session, size):
    return session.call("search", {"text": prose(size - 1) + "."})


@limit(50, far=10**20)
def search_hits(session, size):
    return session.call("search", {"text": "factura", "limit": size})


@limit(1_000)
def characters_in_a_memory(session, size):
    return session.call("remember", {"text": "x" * size})


@limit(40)
def characters_in_a_topic(session, size):
    return session.call("remember", {"text": "Prefers tables", "topic": "x" * size})


@limit(200, far=2)
def memories(session, size):
    for number in range(size):
        result = gate().session(session.request().principal).call("remember", {"text": f"Fact {number}"})
    return result


@limit(200)
def parts_in_a_plan(session, size):
    return reveal(session, *[{"type": "text", "text": "word "}] * size)


@limit(200)
def refs_in_a_plan(session, size):
    ref = query(session)["rows"][0]["ref"]
    return reveal(session, {"type": "card", "refs": [ref] * size, "fields": ["total"]})


@limit(10)
def tables_in_a_plan(session, size):
    return reveal(session, *[{"type": "table", "result": query(session)["result"]}] * size)


@limit(20_000)
def characters_in_a_plan(session, size):
    return reveal(session, {"type": "text", "text": ("*[_`<" * size)[:size]})


@limit(10_000, far=10)
def exported_rows(session, size):
    where = [{"field": "id", "op": "lte", "values": [str(size)]}]
    csv = session.export(
        session.call("query", {"entity": "reading", "where": where})["result"], sort="amount"
    )
    assert csv.count("\n") == size + 1


@limit(60, far=10**20)
def minutes_of_broken_glass(session, size):
    return session.break_glass("An outage", minutes=size)


@limit(1_000, far=10_000)
def characters_in_a_reason(session, size):
    return session.break_glass(prose(size))


def cancel(invoices: Annotated[list[int], Ref("invoice")], note: str):
    """Cancels invoices."""


def propose(session, invoices, note):
    with gate().session(session.request().principal) as request:
        return request.call(
            "cancel", {"invoices": [query(request)["rows"][0]["ref"]] * invoices, "note": note}
        )


@limit(200, far=10)
def tokens_in_an_argument(session, size):
    result = propose(session, size, "")
    assert all(session.approve(each.id).error is None for each in session.approvals())
    return result


@limit(100, far=2)
def waiting_approvals(session, size):
    results = [propose(session, 1, f"{number} {prose(10_000)}") for number in range(size)]
    assert len(session.approvals()) == 100
    return results[-1]


@limit(10_080, far=10**20)
def minutes_that_an_approval_waits(_, size):
    with Gate.from_config(_config) as another:
        another.action(minutes=size)(cancel)


@limit(200)
def exposed_records(session, size):
    grant = {"purpose": "general", "processor": "eu", "fields": ["invoice.total"]}
    save_policy(session.request(), Policy.model_validate({"grants": [grant]}))
    try:
        exposure = session.expose([query(session)["rows"][0]["ref"]] * size, ["total"], processor="eu")
        assert len(session.approve(exposure.approval.id).value) == size
    finally:
        save_policy(session.request(), Policy())


@limit(10_000_000, far=10)
def characters_masked(session, size):
    return session.mask(prose(size))


@limit(20_000)
def turns_in_a_history(session, size):
    return session.mask_turns([("user", f"Is order {number} late?") for number in range(size)])


@limit(64, far=1_000)
def depth_of_protected_data(session, size):
    data = "ana@example.com"
    for _ in range(size):
        data = [data]
    return session.protect(data)


@limit(1_000, far=10_000)
def depth_of_a_json_file(_, size):
    return masked_file("[" * size + "]" * size, Format.JSON)


@limit(1_000)
def rules(session, size):
    return saved(
        session, rules=[{"pattern": f"*.*f{number}*", "strategy": "redact"} for number in range(size)]
    )


@limit(200, far=10_000)
def characters_in_a_rule(session, size):
    return saved(session, rules=[{"pattern": ("*a" * size)[:size], "strategy": "redact"}])


@limit(100)
def text_patterns(session, size):
    return saved(session, patterns=[f"(a+)+X{number}-[0-9]{{4}}" for number in range(size)])


@limit(10_000)
def allowed_texts(session, size):
    return saved(session, allow=[f"Talleres Vega {number}" for number in range(size)])


@limit(1_000)
def exclusions(session, size):
    return saved(session, exclude=["expense"] * size)


@limit(64, far=10**20)
def characters_kept(session, size):
    return saved(session, rules=[{"pattern": "city", "strategy": "mask_partial", "keep": size}])


def grants_of(session, grants, fields):
    grant = {"purpose": "support", "fields": [f"*f{number}*" for number in range(fields)]}
    return saved(session, grants=[grant | {"processor": f"model {number}"} for number in range(grants)])


@limit(100)
def grants(session, size):
    return grants_of(session, size, 1)


@limit(1_000)
def fields_in_a_grant(session, size):
    return grants_of(session, 1, size)


@limit(1_000)
def rules_over_a_large_catalog(_, size):
    entity = {"fields": {f"column{number}": {} for number in range(20)}}
    catalog = Catalog(entities={f"table{number}": entity for number in range(300)})
    rules = [{"pattern": f"word{number}", "strategy": "redact"} for number in range(size)]
    assert (
        len(remarks(catalog, settings_from(Policy, {"rules": rules}, "invalid_policy", "The policy"))) == size
    )


@limit(8_000_000, far=10)
def bytes_of_settings(_, size):
    path = _config.with_name("large.toml")
    path.write_text("#" * size)
    try:
        return read_toml(path, "invalid_policy")
    finally:
        path.unlink()


@limit(200, far=10**20)
def log_entries_in_a_page(session, size):
    return Log(session.request()).page(limit=size)


@limit(3_660)
def days_in_a_chart(session, size):
    return Log(session.request()).activity(datetime.now(UTC) - timedelta(days=size), bucket="hour")


_config, _users = None, count()


def _enter(config):
    global _config
    _config = config
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


@cache
def gate():
    started = Gate.from_config(_config)
    started.action(cancel)
    return started


def _within_cpu_seconds(work, *arguments):
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CPU_SECONDS, resource.RLIM_INFINITY))
    return work(*arguments)


def refusal(name, size):
    """The error's message, or None."""
    try:
        with gate().session(
            Principal(f"user{next(_users)}", "1", ["owner", "on_call"]), conversation="c"
        ) as session:
            result = LIMITS[name][0](session, size)
    except UnderpromptError as error:
        return error.message
    return result["error"]["message"] if isinstance(result, dict) and "error" in result else None


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("limits"), SQL) as project:
        project.edit(append='[roles.on_call]\nread = ["*"]\ncan = ["break_glass"]')
        yield project


@pytest.fixture(scope="module")
def capped(project):
    """Calls a function in the capped process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _enter, (project.config,)) as process:
        yield lambda *call: process.submit(_within_cpu_seconds, *call).result()


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_reached_and_not_passed(capped, name):
    _, most, far = LIMITS[name]
    assert capped(refusal, name, most) is None
    assert str(most) in (capped(refusal, name, most + 1) or "").replace(",", "")
    assert 0 < len(capped(refusal, name, most * far) or "") < 400


def test_init_reads_only_the_rows_that_it_says(capped, database):
    """Each table tells a different story just past the rows that are read."""
    run_script(
        database,
        """CREATE TABLE shop (id int PRIMARY KEY); INSERT INTO shop VALUES (1);
        CREATE TABLE sale AS SELECT NULL::int AS shop_id FROM generate_series(1, 100001);
        CREATE TABLE refund AS SELECT CASE WHEN n > 1000 THEN n ELSE 1 END AS shop_id FROM generate_series(1, 9000) n;
        CREATE VIEW endless AS SELECT 1 AS shop_id, 1 / (5001 - n) AS total, repeat('word ', 2000) AS notes
          FROM (SELECT generate_series(1, 1e12::bigint) AS n) numbers""",
    )
    draft = capped(draft_catalog, database, "sale.shop_id")
    assert draft.rows_without_tenant == {"sale": 100_000}
    assert draft.implied_keys["refund.shop_id"] == "shop"
    assert "total" in draft.catalog.entities["endless"].fields


def sorted_by_status():
    with gate().session(Principal("ana", "1", ["owner"])) as session:
        return dict(query(session, entity="part", select=["status"], order_by=[{"field": "status"}]))


def test_a_label_is_sorted_only_while_it_has_few_enough_values(capped, project):
    assert "20,000" in capped(sorted_by_status)["error"]["message"]
    project.sql("UPDATE part SET status = NULL WHERE id = 1")
    assert capped(sorted_by_status)["rows"][0]["status"] == "stage 10"


def letters(rows):
    with gate().session(Principal("ana", "1", ["owner"])) as session:
        result = query(session, entity="letter", select=["notes"], limit=rows)
    return result.get("error") or len(result["rows"])


def test_a_result_holds_no_more_text_than_one_text_may(capped, project):
    project.sql(
        "INSERT INTO letter SELECT n, 1, n + 100 || %s FROM generate_series(1, 200) n", prose(500_000 - 3)
    )
    assert capped(letters, 20) == 20
    assert "10,000,000" in capped(letters, 21)["message"]
    assert capped(letters, 200)["code"] == "too_large"


def titles_in_a_full_page():
    with gate().session(Principal("luis", "1", ["owner"])) as session:
        for offset in range(100):
            session.call(
                "query", {"entity": "invoice", "select": ["total"], "limit": 20, "offset": offset % 50}
            )
    with gate().session(Principal("luis", "1", ["owner"])) as session:
        entries, _ = Log(session.request()).page(LogFilter(user="luis"), limit=200, titles=True)
    return [sum(seen.title is not None for seen in entry.records) for entry in entries]


def test_the_log_names_five_records_of_an_entry(capped):
    assert capped(titles_in_a_full_page) == [5] * 100


def file_with_one_record(sort, size):
    """Whether its values were masked, or else the refusal."""
    text = json.dumps(prose(size))
    try:
        if sort == "annotated":
            masked = "".join(annotate_lines(io.StringIO(f'{{"text": {text}}}'), Masker()))
        else:
            masked = masked_file(f"id,note\n1,{text}\n" if sort == "csv" else f"[{text}]", Format(sort))
    except UnderpromptError as error:
        return error.message
    return "[email]" in masked and "ana@" not in masked[:-100]


@pytest.mark.parametrize("sort", ["json", "csv", "annotated"])
def test_a_files_longest_record(capped, sort):
    assert capped(file_with_one_record, sort, 7_999_980) is True
    assert "over 8,000,000" in capped(file_with_one_record, sort, 8_300_000)


def person_in(conversation):
    return gate().session(Principal("keeper of long talks", "1", ["owner"]), conversation=conversation)


def searched(*words):
    with person_in(None) as session:
        return [len(session.call("search", {"text": word, "entity": "invoice"})["hits"]) for word in words]


def test_search_indexes_only_the_start_of_a_record(capped, project):
    notes = f"{'word ' * 9_980}zeppelin {'word ' * 30}quagmire {'word ' * 200_000}"
    project.sql("UPDATE invoice SET notes = %s WHERE id = 1", notes)
    assert capped(searched, "zeppelin", "quagmire") == [1, 0]


def recalled():
    with person_in("recalled") as session:
        for text in ("zeppelin", "quagmire", *(f"{number} {prose(1_000)}" for number in range(1_999))):
            session.mask(text)
        found = [
            session.call("recall", {"text": word})["recalled"] for word in ("zeppelin", "quagmire", "part")
        ]
        return [*map(len, found), len(session.memory().messages()), len(session.memory().messages(10**9))]


def test_recall_searches_only_the_last_steps(capped):
    assert capped(recalled) == [0, 1, 10, 200, 2_000]


def answered(calls, results):
    """Every call holds a new guess, and all the results are masked at once, as after a change of policy."""
    written = [json.dumps({"order": f"wexlo{'bcdfghjklm'[number % 10]} {number}"}) for number in range(calls)]
    turns = [
        turn
        for number, call in enumerate(written)
        for turn in (("assistant", call), *[("tool", f"Order {number} is for ana@example.com")] * results)
    ]
    with person_in(None) as session:
        session.record_model_turn(*written)
        return sum(" for value_" in text for text in session.mask_turns(turns))


@pytest.mark.parametrize(("calls", "results"), [(10_000, 1), (1, 19_999)])
def test_the_longest_history_may_be_all_calls_to_the_hosts_tools(capped, calls, results):
    assert capped(answered, calls, results) == calls * results
