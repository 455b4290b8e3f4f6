"""Makes the stored-data fixture of a new format version: python -m tests.stored.make FOLDER

Keep the folders of released versions as they are. They are what users' databases hold.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Event
from typing import Annotated

import orjson

from tests.fixtures import installed
from tests.parts import quick_postgres
from underprompt import Principal, Token
from underprompt.gate.policy.saving import save_policy
from underprompt.gate.worker import jobs, run_once
from underprompt.policy.rules import Policy
from underprompt.postgres import rotation
from underprompt.postgres.credentials import ROOT_KEY, Credentials

SQL = """
CREATE TABLE organisation (id integer PRIMARY KEY);
CREATE TABLE contact (
  id integer PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation,
  full_name text, email text, city text, team text, notes text
);
CREATE INDEX ON contact (organisation_id);
INSERT INTO organisation VALUES (1);
INSERT INTO contact VALUES
  (1, 1, 'Zuleika Quintanar', 'zuleika@example.org', 'Teruel', 'north', 'Wants the boiler serviced before the winter.'),
  (2, 1, 'Osric Fenwick', 'osric@example.org', 'Hexham', 'south', 'Asked for a second quote for the garden wall.');
"""
ANA = Principal("ana", tenant="1", roles=["owner"])
POLICIES = (
    Policy(allow=["Acme"]),
    Policy(allow=["Acme"], rules=[{"pattern": "contact.city", "strategy": "redact"}]),
)
QUESTION = {"role": "user", "content": "When is the boiler of Zuleika Quintanar due?"}
# The fixture must still open years from now, so nothing in it may expire.
LASTING = """
UPDATE underprompt.vault SET expires_at = '2200-01-01';
UPDATE underprompt.approvals SET expires_at = '2200-01-01';
UPDATE underprompt.broken_glass SET expires_at = '2200-01-01'
"""


def with_action(gate):
    sent = []

    @gate.action
    def remind(to: Annotated[str, Token("email")], subject: str):
        """Mails a customer."""
        sent.append((to, subject))

    return sent


def fill(gate):
    """Writes to every store, and returns what the model was given."""
    with_action(gate)
    for policy in POLICIES:
        save_policy(gate.operator("1"), policy)
    rotation.rotate_data_key(gate.services.database, "1")
    with gate.session(ANA, conversation="kept") as session:
        session.tighten([{"pattern": "contact.team", "strategy": "drop"}])
        history = session.mask_history([QUESTION])
        result = session.call("query", {"entity": "contact"})
        row = result["rows"][0]
        assert session.call("remember", {"text": f"{row['ref']} pays late"}) == {"remembered": True}
        assert (
            session.call("remind", {"to": row["email"], "subject": "Service"})["status"]
            == "awaiting_approval"
        )
    assert not any(report.error for report in run_once(jobs(gate), Event()))
    return {"history": history, "result": result}


def main(folder):
    os.environ["UNDERPROMPT_SEARCH_MODEL"] = "none"
    with (
        quick_postgres(15) as server,
        tempfile.TemporaryDirectory() as scratch,
        installed(server, Path(scratch), SQL) as project,
    ):
        project.edit(
            append="[limits]\nconversation_minutes = 52_560_000\nhistory_days = 36_500\nmemory_days = 36_500\n"
        )
        given = fill(project.gate)
        project.sql(LASTING)
        dump = [server.bin / "pg_dump", "--no-owner", "--no-privileges", project.dsn]
        files = {
            "dump.sql": subprocess.check_output(dump, encoding="utf-8"),
            "underprompt.toml": re.sub(r"(?m)^dsn = .*", 'dsn = ""', project.config.read_text("utf-8")),
            "sample-root-key.txt": Credentials(project.folder).require(ROOT_KEY) + "\n",
            "given.json": orjson.dumps(
                given, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
            ).decode(),
        }
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
