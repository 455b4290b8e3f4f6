"""What the log's tests share."""

from tests.fixtures import ANA
from underprompt.postgres.log import proof as log_proof

CONTACTS = {"entity": "contact", "select": ["email"], "limit": 2}


def read(gate, principal=ANA, query=CONTACTS, **options):
    with gate.session(principal, **options) as session:
        result = session.call("query", query)
    assert "error" not in result, result
    return result


def faults(project, tenant="1", earlier=None):
    return log_proof.verify(project.gate.services.database, tenant, earlier).faults


def tamper(project, *statements):
    """As only a database's superuser could."""
    project.sql(";".join(("SET session_replication_role = replica", *statements)))


def set_clock(project, days_ago):
    """Entries written from now on are that old."""
    ((source,),) = project.sql("SELECT pg_get_functiondef('underprompt.append'::regproc)")
    start = source.index("new_at := ")
    end = source.index(";", start)
    project.sql(f"{source[:start]}new_at := clock_timestamp() - interval '{days_ago} days'{source[end:]}")
