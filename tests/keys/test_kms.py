import boto3
import pytest
from moto.server import ThreadedMotoServer

from tests.fixtures import ANA, installed
from tests.keys.test_rotation import issue, shown, succeeds
from underprompt import SetupError, Unavailable
from underprompt.postgres import tenants
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.embedded_process import free_port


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
        monkeypatch.setattr(tenants, "KEY_SECONDS", 0)
        assert shown(project.gate, "c", token) == "not available to this account"
        assert (
            project.gate.session(ANA).call("query", {"entity": "contact"})["error"]["code"] == "unavailable"
        )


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
