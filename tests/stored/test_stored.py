"""What each format version stored is restored into a new cluster, applied, and opened whole."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

from tests.parts import quick_postgres
from tests.parts.servers import fetch_value
from tests.stored.make import ANA, POLICIES, QUESTION, with_action
from underprompt import Gate, SetupError
from underprompt.gate.log import Log, LogFilter
from underprompt.policy.config import load_catalog
from underprompt.policy.rules import Policy
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.setup import install
from underprompt.postgres.tenants import load_tenant, policy_versions
from underprompt.vault.keys import new_root_key

FORMATS = [Path(__file__).with_name(name) for name in ("format_1",)]


class Restored:
    def __init__(self, fixture, server, folder, patch):
        self.given, self.dsn = json.loads((fixture / "given.json").read_text("utf-8")), server.dsn()
        self.config = Path(shutil.copy(fixture / "underprompt.toml", folder))
        restore = [server.bin / "psql", "--no-psqlrc", "--quiet", f"--file={fixture / 'dump.sql'}", self.dsn]
        errors = subprocess.run(restore, capture_output=True, text=True, check=True).stderr.splitlines()
        # As the manual says, a policy that names one of our roles is left to `apply`.
        assert [line for line in errors if not line.endswith("does not exist") or "role" not in line] == []
        self.log_entries = fetch_value(self.dsn, "SELECT count(*) FROM underprompt.audit_log")
        patch.setenv(ROOT_KEY, (fixture / "sample-root-key.txt").read_text().strip())
        patch.setenv("UNDERPROMPT_DSN", make_conninfo(host="127.0.0.1", port=server.port, dbname="postgres"))
        install.apply(self.dsn, load_catalog(self.config), Credentials(folder))
        self.gate = Gate.from_config(self.config)


@pytest.fixture(scope="module", params=FORMATS, ids=lambda folder: folder.name)
def restored(request, tmp_path_factory):
    with quick_postgres() as server, pytest.MonkeyPatch.context() as patch:
        project = Restored(request.param, server, tmp_path_factory.mktemp("restored"), patch)
        with project.gate:
            yield project


@pytest.fixture
def kept(restored):
    with restored.gate.session(ANA, conversation="kept") as session:
        yield session


def test_every_version_of_the_policy_opens(restored):
    database = restored.gate.services.database
    versions = policy_versions(database, load_tenant(database, "1"))
    assert [Policy.model_validate_json(each.policy) for each in reversed(versions)] == list(POLICIES)


def test_the_conversation_keeps_its_tokens_and_rules(restored, kept):
    given = restored.given["result"]
    first, second = given["rows"]
    parts = [
        {"type": "value", "refs": [first["email"]]},
        {"type": "card", "refs": [second["ref"]], "fields": ["full_name"]},
        {"type": "table", "result": given["result"], "fields": ["email"]},
    ]
    text = kept.reveal({"parts": parts}).text
    assert text.count("zuleika@example.org") == 2 and "Osric Fenwick" in text
    assert kept.call("query", {"entity": "contact"})["rows"] == given["rows"]
    assert (
        "team" not in first
        and "team" in restored.gate.session(ANA).call("query", {"entity": "contact"})["rows"][0]
    )


def test_the_history_and_memories_open(restored, kept):
    assert [message.text for message in kept.memory().messages()][-1:] == [QUESTION["content"]]
    assert [memory.text for memory in kept.memory().entries()] == ["Zuleika Quintanar pays late"]
    assert kept.mask_history([QUESTION]) == restored.given["history"]


def test_the_indexes_find_a_record_by_its_words_and_by_its_name(restored, kept):
    for text, row in zip(
        ("boiler", kept.mask("osric fenwick")), restored.given["result"]["rows"], strict=True
    ):
        assert [hit["ref"] for hit in kept.call("search", {"text": text})["hits"]] == [row["ref"]]


def test_the_pending_approval_runs(restored):
    sent = with_action(restored.gate)
    with restored.gate.session(ANA) as session:
        [approval] = session.approvals()
        assert session.approve(approval.id).error is None
    assert sent == [("zuleika@example.org", "Service")]


def test_the_log_verifies_and_names_its_records(restored, kept):
    log = Log(kept.request())
    verified = log.verify()
    assert not verified.faults and verified.entries >= restored.log_entries > 0
    entries, _ = log.page(LogFilter(tool="query", record=("contact", 2)), titles=True)
    assert entries[-1].id <= restored.log_entries
    titles = {seen.title for seen in entries[-1].records if seen.entity == "contact"}
    assert titles == {"Zuleika Quintanar", "Osric Fenwick"}


def test_another_root_key_opens_nothing(restored, monkeypatch):
    monkeypatch.setenv(ROOT_KEY, new_root_key())
    with pytest.raises(SetupError, match="root key"):
        Gate.from_config(restored.config)
