import boto3
import pytest
from moto.server import ThreadedMotoServer

from tests.fixtures import ANA, OWNER, installed
from tests.keys.test_rotation import issue, shown, succeeds
from underprompt import SetupError, Unavailable
from underprompt.gate.log import REFUSED, Log, LogFilter
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.embedded.process import free_port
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
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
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
