from contextlib import suppress
from typing import Annotated

import boto3
import pytest
from moto.server import ThreadedMotoServer

from tests.fixtures import ANA, OWNER, installed
from tests.keys.test_rotation import issue, shown, succeeds
from tests.way_back.office import NOT_AVAILABLE, propose, value, with_reminder
from underprompt import SetupError, Token, Unavailable
from underprompt.gate.log import REFUSED, Log, LogFilter
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.embedded.process import free_port
from underprompt.vault.keys import LocalRootKey
from underprompt.vault.kms import KmsRootKey


@pytest.fixture
def kms(monkeypatch, tmp_path):
    port = free_port()
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ENDPOINT_URL_KMS": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "eu-west-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "no_proxy": "127.0.0.1",
    }
    for name, setting in settings.items():
        monkeypatch.setenv(name, setting)
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    yield server
    server.stop()


def new_key():
    return "aws-kms:" + boto3.Session().client("kms").create_key()["KeyMetadata"]["Arn"]


def test_no_value_comes_out_while_kms_is_down(kms, postgres, tmp_path, monkeypatch):
    monkeypatch.setenv(ROOT_KEY, new_key())
    with installed(postgres, tmp_path) as project:
        assert ROOT_KEY not in (tmp_path / ".underprompt" / "secrets.env").read_text()
        token, idle = issue(project.gate, "c"), project.new_gate()
        assert "@" in shown(project.gate, "c", token)
        kms.stop()
        assert shown(idle, "c", token) == "not available to this account"
        with pytest.raises(Unavailable, match="AWS KMS"):
            project.new_gate()
        assert shown(project.gate, "c", token) == "not available to this account"
        assert (
            project.gate.session(ANA).call("query", {"entity": "contact"})["error"]["code"] == "unavailable"
        )
        refused = (
            "SELECT tool, outcome FROM underprompt.audit_log WHERE outcome <> 'ok' OR denied > 0 ORDER BY id"
        )
        assert project.sql(refused) == [("reveal", "no_key"), ("reveal", "ok"), ("query", "no_key")]


def test_refusals_without_the_key_are_in_the_log_once_it_is_back(kms, postgres, tmp_path, monkeypatch):
    monkeypatch.setenv(ROOT_KEY, new_key())
    with installed(postgres, tmp_path) as project:
        token = issue(project.gate, "c")
        with monkeypatch.context() as outage:
            outage.setattr(KmsRootKey, "_ask", down)
            assert [shown(project.gate, "c", token) for _ in range(2)] == [
                "not available to this account"
            ] * 2
        assert "@" in shown(project.gate, "c", token)
        log = Log(project.gate.session(OWNER).request())
        [entry] = log.page(LogFilter(outcome=REFUSED)).entries
        assert entry.user == "ana" and "the key was out of reach" in entry.sentence
        assert (log.verify().faults, log.verify().keyless) == ([], 1)
        project.sql(
            "ALTER TABLE underprompt.audit_log DISABLE TRIGGER append_only;"
            "UPDATE underprompt.audit_log SET outcome = 'ok' WHERE outcome = 'no_key'"
        )
        assert "inserted" in log.verify().faults[0]


def test_every_way_to_a_value_asks_the_key_service_first(business, monkeypatch):
    sent = with_reminder(business.gate)

    @business.gate.action(approval=False)
    def ping(to: Annotated[str, Token("email")]):
        sent.append(to)

    grant = {"purpose": "general", "processor": "eu", "fields": ["contact.email"], "review": False}
    save_policy(business.gate.operator("1"), Policy.model_validate({"grants": [grant]}))
    with business.gate.session(OWNER) as session:
        result = session.call("query", {"entity": "contact", "limit": 1})
        [row] = result["rows"]
        propose(session, row)
        [approval] = session.approvals()
        ways = {
            "show": lambda: session.call("show", {"parts": [value(row["email"])]}) and session.shown[-1].text,
            "model_card": lambda: session.model_card(row["ref"]).text,
            "export": lambda: session.export(result["result"]),
            "expose": lambda: session.expose([row["ref"]], ["email"], processor="eu").rows,
            "approvals": lambda: session.approvals()[0].arguments,
            "approve": lambda: session.approve(approval.id) and sent,
            "act": lambda: session.call("ping", {"to": row["email"]}) and sent,
        }
        for name, way in ways.items():
            with monkeypatch.context() as outage, suppress(Unavailable):
                outage.setattr(LocalRootKey, "unwrap", down)
                assert way() in ([], NOT_AVAILABLE), name
            assert sent == [] and way() not in ([], NOT_AVAILABLE), name
            sent.clear()


def test_masked_results_stop_once_the_keys_are_stale(business, monkeypatch):
    def call():
        return business.gate.session(ANA).call(
            "query", {"entity": "contact", "select": ["email"], "limit": 1}
        )

    call()
    monkeypatch.setattr(LocalRootKey, "unwrap", down)
    assert call()["rows"][0]["email"].startswith("email_")
    monkeypatch.setattr("underprompt.postgres.tenants.KEY_SECONDS", 0)
    assert call()["error"]["code"] == "unavailable"


def down(*_, **__):
    raise Unavailable("unavailable", "AWS KMS is down.")


def test_the_root_key_moves_into_kms_and_between_its_keys(kms, business, monkeypatch):
    token, before = issue(business.gate, "c"), Credentials(business.folder).get(ROOT_KEY)
    missing = business.run("keys", "rotate", "--root", "--to", "aws-kms:alias/missing")
    assert "NotFoundException" in missing.stderr and Credentials(business.folder).get(ROOT_KEY) == before
    first, second = new_key(), new_key()
    for key in (first, second):
        succeeds(business, "keys", "rotate", "--root", "--to", key)
        assert "@" in shown(business.gate, "c", token)
    monkeypatch.setenv(ROOT_KEY, second)
    assert "@" in shown(business.new_gate(), "c", token)
    monkeypatch.setenv(ROOT_KEY, before)
    with pytest.raises(SetupError, match="root key"):
        business.new_gate()
