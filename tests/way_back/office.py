"""The sample business with more roles and fields, and the steps that these tests share."""

import itertools
from typing import Annotated

from tests.fixtures import BUSINESS
from underprompt import Draft, Principal, Ref, Token
from underprompt.core.tokens import TOKEN

NOT_AVAILABLE = "not available to this account"
SQL = f"""{BUSINESS}
ALTER TABLE contact ADD consent boolean NOT NULL DEFAULT true, ADD profile jsonb, ADD referrer_id integer REFERENCES contact;
UPDATE contact SET profile = '{{"plan": "basic"}}';
"""
ROLES = """
[roles.clerk]
read = ["*"]
reveal = { "*" = ["*", "!kind:email", "!kind:iban", "!invoice.total", "!contact.profile.salary"], billing = [] }

[roles.viewer]
read = ["*"]
reveal = { "*" = ["*.first_name", "*.notes"], support = ["contact.phone"] }

[roles.own]
read = ["contact", "invoice"]
rows = { contact = { owner_user = "user" } }
reveal = { "*" = ["*"] }

[roles.consented]
read = ["contact"]
rows = { contact = { consent = [true], country = "context.region" } }
reveal = { "*" = ["*"] }
when = { "attributes.status" = ["active"] }

[roles.night]
read = ["*"]
reveal = { "*" = ["*"] }
hours = { start = "22:00", end = "06:00", timezone = "Europe/Madrid", days = ["fri"] }

[roles.on_call]
read = ["*"]
can = ["break_glass"]

[entities.invoice.fields.doubled]
type = "decimal"
sql = "total * 2"
uses = ["total"]
"""
_numbers = itertools.count(1)


def person(*roles, **more):
    """Someone with no approvals or broken glass yet."""
    return Principal(f"user{next(_numbers)}", "1", roles or ["member"], **more)


class Customer:
    """A new contact with one invoice, which a test may change."""

    def __init__(self, project, **columns):
        number = next(_numbers)
        self.project, self.city, self.email = project, f"Town {number}", f"zuleika{number}@example.org"
        values = {
            **{"organisation_id": 1, "first_name": "Zuleika", "last_name": "Quintanar", "country": "ES"},
            **{"email": self.email, "phone": "+34 612 000 111", "city": self.city, **columns},
        }
        [(self.id,)] = project.sql(
            f"INSERT INTO contact ({', '.join(values)}) VALUES ({', '.join(['%s'] * len(values))}) RETURNING id",
            *values.values(),
        )
        [(self.invoice_id,)] = project.sql(
            "INSERT INTO invoice (organisation_id, number, contact_id, status, issued_on, due_on, currency, total)"
            " VALUES (1, %s, %s, 'sent', '2026-01-05', '2026-02-05', 'EUR', 731.25) RETURNING id",
            f"T-{number}",
            self.id,
        )

    def change(self, assignment, *values):
        self.project.sql(f"UPDATE contact SET {assignment} WHERE id = %s", *values, self.id)

    def query(self, session, entity="contact", **more):
        where = {
            "field": "city" if entity == "contact" else "contact.city",
            "op": "eq",
            "values": [self.city],
        }
        result = session.call("query", {"entity": entity, "where": [where], **more})
        assert "error" not in result, result
        return result

    def row(self, session, entity="contact"):
        return self.query(session, entity)["rows"][0]


def text(words):
    return {"type": "text", "text": words}


def value(ref, *fields):
    return {"type": "value", "refs": [ref], "fields": list(fields)}


def table(result, *fields, **more):
    return {"type": "table", "result": result["result"], "fields": list(fields), **more}


def shown(session, *parts):
    return session.reveal({"parts": list(parts)}).text


def with_reminder(gate, **options):
    """Registers `remind`, and returns the list of what it sends."""
    sent = []

    @gate.action(**options)
    def remind(
        to: Annotated[str, Token("email")],
        subject: str,
        body: Annotated[str, Draft(recipient="to")],
        invoice: Annotated[int | None, Ref("invoice")] = None,
    ):
        """Mails a customer."""
        sent.append((to, subject, body, invoice))

    return sent


def propose(session, row, *body, **more):
    body = body or (text("Dear "), value(row["ref"], "first_name"))
    return session.call("remind", {"to": row["email"], "subject": "Reminder", "body": list(body), **more})


def log_of(project, principal):
    """The person's entries as (tool, outcome, denied), once they are seen to hold no value or token."""
    rows = project.sql(
        "SELECT tool, outcome, denied, entry::text FROM underprompt.audit_log entry WHERE actor = %s ORDER BY id",
        principal.user,
    )
    for *_, whole in rows:
        assert not TOKEN.search(whole)
        assert not any(word in whole.lower() for word in ("zuleika", "quintanar", "@", "612 000", "731.25"))
    return [row[:3] for row in rows]
