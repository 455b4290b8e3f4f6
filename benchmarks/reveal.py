"""Revealing and rendering a 50-row table, beside a bare fetch of its rows plus one committed insert."""

from benchmarks.harness import contacts, floor, medians, report
from underprompt import Principal

ROWS = 50
ANA = Principal("ana", tenant="1", roles=["member"])
TABLES = {
    "5 columns": ["first_name", "last_name", "email", "balance", "joined_on"],
    "every column, with notes": [],
}


def compare(gate, fetch, columns, conversation):
    with gate.session(ANA, conversation=conversation) as session:
        result = session.call("query", {"entity": "contact", "limit": ROWS})
        plan = {"parts": [{"type": "table", "result": result["result"], "fields": TABLES[columns]}]}
        assert session.reveal(plan).html.count("@example.") >= ROWS
        ours, bare = medians(lambda: session.reveal(plan).html, lambda: fetch(ROWS))
    scope = "a conversation" if conversation else "one request"
    return report(
        f"Reveal {ROWS} rows as HTML, {columns}, in {scope}", ours, "fetch and insert", bare, at_most=3
    )


def main():
    with contacts() as project, floor(project.dsn) as fetch:
        met = [compare(project.gate, fetch, columns, name) for columns in TABLES for name in (None, "c1")]
    return all(met)


if __name__ == "__main__":
    main()
