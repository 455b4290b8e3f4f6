import re
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.testclient import TestClient

from tests.fixtures import ANA, installed
from tests.integrations.serving import serving
from tests.parts.identity import AUDIENCE, IdentityProvider
from underprompt import Refusal, SetupError
from underprompt.integrations.api import MAX_BODY_BYTES, api_app
from underprompt.integrations.bearer import Bearer

MARIA = {"entity": "contact", "select": ["email"], "limit": 1}


@pytest.fixture(scope="module")
def provider():
    with IdentityProvider() as started:
        yield started


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("api")) as ready:
        yield ready


@pytest.fixture(scope="module")
def api(project, provider):
    with (
        serving(project, "serve", *provider.options, "--rate", "100000") as url,
        httpx2.Client(base_url=url, headers=provider.headers(), trust_env=False, timeout=60) as client,
    ):
        yield client


def post(api, path, headers=None, **body):
    return api.post(f"/v1/{path}", json={"conversation": "c1", **body}, headers=headers)


def maria(api):
    return post(api, "call", tool="query", arguments=MARIA).json()["for_model"]["rows"][0]


def test_the_round_trip(api, provider):
    row = maria(api)
    assert post(api, "mask", text="Mail maria.lopez@example.com").json() == {"text": f"Mail {row['email']}"}
    plan = {"parts": [{"type": "value", "refs": [row["ref"]], "fields": ["first_name"]}]}
    answer = post(api, "reveal", plan=plan)
    assert (answer.json()["text"], answer.headers["cache-control"]) == ("María", "no-store")
    shown = post(api, "call", tool="show", arguments=plan).json()
    assert (shown["for_model"], shown["for_person"][0]["text"]) == ({"shown": True}, "María")
    for other in ({"sub": "luis"}, {"tenant": "2"}, {"sid": "another login"}, {"purpose": "marketing"}):
        assert (
            post(api, "reveal", provider.headers(**other), plan=plan).json()["error"]["code"]
            == "unknown_token"
        )
    assert "María" not in post(api, "reveal", provider.headers(roles=[]), plan=plan).text


def test_an_action_runs_once_when_its_person_approves(api, project, provider):
    asked = post(api, "call", tool="remind", arguments={"to": maria(api)["email"]})
    assert asked.json()["for_model"] == {"status": "awaiting_approval"}
    (approval,) = api.get("/v1/approvals").json()
    assert "maria.lopez@example.com" in approval["shown"]["text"]
    path = f"/v1/approvals/{approval['id']}/approve"
    assert api.post(path, headers=provider.headers(sub="luis")).status_code == 404
    assert [api.post(path).status_code for _ in range(2)] == [200, 404]
    assert (project.folder / "sent.txt").read_text() == "maria.lopez@example.com\n"


@pytest.mark.parametrize(
    "change",
    [
        {"iss": "https://other.example"},
        {"aud": "other"},
        {"exp": time.time() - 600},
        {"exp": None},
        {"sub": None},
        {"roles": 7},
        {"zoneinfo": "Nowhere"},
        {"algorithm": "none"},
        {"algorithm": "HS256", "key": "k" * 32},
        {"key": ec.generate_private_key(ec.SECP256R1())},
    ],
    ids=lambda change: "-".join(change),
)
def test_a_bad_token_is_refused(api, provider, change):
    reply = post(api, "mask", provider.headers(**change), text="hello")
    assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")


def test_clocks_may_differ_by_thirty_seconds(api, provider):
    for claim, sign in (("exp", -1), ("nbf", 1)):
        tokens = (provider.headers(**{claim: time.time() + sign * seconds}) for seconds in (15, 45))
        assert [post(api, "mask", headers, text="hello").status_code for headers in tokens] == [200, 401]


def test_no_error_echoes_its_input(api, project):
    replies = [
        post(api, "mask", text=["maria"]),
        post(api, "mask", text="", maria=1),
        post(api, "mask", text="maria" * MAX_BODY_BYTES),
        post(api, "reveal", plan={"parts": [{"type": "maria"}]}),
        post(api, "history", messages=[{"role": "maria", "content": "maria"}]),
        post(api, "maria"),
        api.post("/v1/mask", content="{maria", headers={"Content-Type": "application/json"}),
        api.post("/v1/approvals/maria/approve"),
    ]
    assert [reply.status_code for reply in replies] == [422, 422, 413, 400, 400, 404, 422, 404]
    assert all(reply.json()["error"]["code"] for reply in replies)
    assert (
        "maria" not in "".join(reply.text for reply in replies) + (project.folder / "server.log").read_text()
    )


def test_a_body_is_read_as_hosts_really_send_it(api):
    for half in ("d83d", "D83D"):
        cut = (
            f'{{"conversation": "c1", "messages": [{{"role": "user", "content": "\\u{half} María López"}}]}}'
        )
        assert api.post("/v1/history", content=cut).json()["messages"][0]["content"].startswith("? name_")
        cut = f'\ufeff{{"conversation": "c1", "text": "\\u{half} María López"}}'
        assert api.post("/v1/mask", content=cut).json()["text"].startswith("? name_")
    assert "entities" in post(api, "call", tool="describe", arguments=None).json()["for_model"]
    message = {"role": "assistant", "content": "Hello.", "reasoning_content": "A greeting."}
    assert post(api, "model-turn", message=message).json() == {"for_person": "Hello."}
    assert post(api, "history", messages=[message]).json() == {"messages": [message]}


def test_a_stranger_is_refused_before_the_body_is_read(api):
    assert api.post("/v1/mask", content="{", headers={"Authorization": ""}).status_code == 401


def test_a_person_has_a_rate_and_nested_claims_are_read(project, provider):
    bearer = Bearer(
        provider.issuer, AUDIENCE, provider.jwks_url, roles_claim="realm.roles", requests_per_minute=2
    )
    client = TestClient(
        api_app(project.gate, bearer), headers=provider.headers(roles=None, realm={"roles": ["member"]})
    )
    assert re.match("contact_", maria(client)["ref"])
    assert [client.get("/v1/tools").status_code for _ in range(2)] == [200, 429]
    assert client.get("/v1/tools", headers=provider.headers(sub="luis")).status_code == 200
    assert client.get("/readyz").json() == {"ok": True}


def test_the_rate_is_600_a_minute_and_then_begins_again(provider, monkeypatch):
    bearer, now = Bearer(provider.issuer, AUDIENCE, provider.jwks_url), time.monotonic()
    for seconds in (0, 60):
        monkeypatch.setattr(time, "monotonic", lambda seconds=seconds: now + seconds)
        for _ in range(600):
            bearer.count_request(ANA)
        with pytest.raises(Refusal, match="600 requests a minute"):
            bearer.count_request(ANA)


def test_an_outage_of_any_kind_is_a_503(business, provider):
    api = TestClient(api_app(business.gate, Bearer(provider.issuer, AUDIENCE, provider.jwks_url)))
    assert post(api, "mask", provider.headers(), text="Hello").status_code == 200
    business.run("keys", "destroy", "--tenant", "1", "--yes").check_returncode()
    reply = post(api, "mask", provider.headers(), text="Hello")
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "keys_destroyed")


def test_a_gate_that_does_not_import_says_why(project):
    (project.folder / "broken.py").write_text("import no_such_package")
    done = project.run("mcp", "--user", "ana", "--tenant", "1", "--gate", "broken:gate")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "no_such_package" in done.stderr


def test_it_never_runs_without_authentication(project):
    done = project.run("serve")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    with pytest.raises(SetupError, match="https"):
        Bearer("https://id.example", AUDIENCE, "http://id.example/keys")


def test_schemathesis_finds_no_fault(api, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{api.base_url}/openapi.json",
        "--seed",
        "1",
    ]
    command += ["--checks", f"{checks},negative_data_rejection,ignored_auth", "--max-examples", "15"]
    command += ["--phases", "coverage,fuzzing", "--header", f"Authorization: {api.headers['authorization']}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]


def test_a_withdrawn_key_stops_working_within_five_minutes(provider, monkeypatch):
    def pass_time(seconds):
        for name, clock in clocks.items():
            monkeypatch.setattr(time, name, lambda clock=clock: clock() + seconds)

    clocks = {"time": time.time, "monotonic": time.monotonic}
    bearer, token = Bearer(provider.issuer, AUDIENCE, provider.jwks_url), provider.token()
    assert bearer.caller(token)
    with IdentityProvider() as rotated:
        bearer._keys.uri = rotated.jwks_url
        pass_time(235)
        assert bearer.caller(token)
        pass_time(300)
        with pytest.raises(Refusal, match="valid bearer token"):
            bearer.caller(token)


def test_a_token_that_was_verified_still_expires(provider, monkeypatch):
    bearer = Bearer(provider.issuer, AUDIENCE, provider.jwks_url)
    now = time.time()
    brief, lasting = provider.token(exp=now + 20), provider.token()
    assert [bearer.caller(token) for token in (brief, lasting)] == [bearer.known_caller(brief)] * 2
    assert replace(bearer, audience="other").known_caller(lasting) is None
    monkeypatch.setattr(time, "time", lambda: now + 21)
    assert bearer.known_caller(brief) is None and bearer.known_caller(lasting)
    monkeypatch.setattr(time, "time", lambda: now + 120)
    assert bearer.known_caller(lasting) is None
