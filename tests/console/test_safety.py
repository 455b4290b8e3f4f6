"""Who gets in, and what a request can't do."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.console.hosting import PREFIX, TOKEN, Client, ask, hosted
from tests.fixtures import ANA, OWNER, installed
from tests.integrations.serving import serving
from tests.parts.provider import Provider, Reply
from underprompt import Principal, SetupError
from underprompt.console import Model, console_app, link_url
from underprompt.console.app import _PAGES
from underprompt.console.stand_ins import StandIns
from underprompt.gate import sign_ins
from underprompt.gate.policy.saving import current_policy

ROUTES = [(method, re.sub(r"\{.*\}", "x", path)) for method, path, _ in _PAGES]
OWN = ("/preferences", "/sign-out")
CLERK = '[roles.clerk]\nread = ["*"]\nreveal = { "*" = ["*", "!contact.city"] }'


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("console")) as project:
        project.edit(append=CLERK)
        yield project


@pytest.fixture(scope="module")
def url(project):
    with hosted(project.gate, links=True) as url:
        yield url


def test_no_page_without_sign_in_or_a_role(project, url):
    stranger, nadia = Client(url), Client(url, "nadia")
    for method, path in ROUTES:
        assert stranger.request(method, path).status_code == 401, path
        response = nadia.submit(path) if method == "POST" else nadia.get(path)
        assert response.status_code == (303 if path in OWN else 403), path
        assert response.headers["cache-control"] == "no-store"
        assert "default-src 'none'" in response.headers["content-security-policy"]
    with pytest.raises(SetupError, match="sign-in"):
        console_app(project.gate)


def test_a_member_gets_neither_settings_nor_log(url):
    ana = Client(url, "ana")
    for method, path in ROUTES:
        if path.startswith(("/settings", "/log")):
            response = ana.submit(path, base=0, reviewed=0) if method == "POST" else ana.get(path)
            assert response.status_code == 403, path
    assert "Could not change the privacy settings" in Client(url, "luis").get("/log").text


def test_the_playground_is_not_for_a_role_that_may_be_shown_less_than_the_model(url):
    assert Client(url, "clerk").submit("/playground", question="Who is María López?").status_code == 403


def test_a_role_that_the_host_took_away_stops_counting(project):
    gate = project.new_gate()
    gate.services.host.refresh_principal = lambda _: Principal("luis", tenant="1", roles=["member"])
    with hosted(gate) as url:
        assert Client(url, "luis").get("/settings").status_code == 403


def test_a_form_needs_its_own_persons_token_and_site(project, url):
    luis, save = Client(url, "luis"), {"base": 0, "reviewed": 0}
    for csrf, headers in (
        ("", {}),
        ("ñ", {}),
        (Client(url, "marta").csrf(), {}),
        (luis.csrf(), {"Sec-Fetch-Site": "same-site"}),
        (luis.csrf(), {"Origin": "https://other.example"}),
    ):
        assert luis.post("/settings/review", data=save | {"csrf": csrf}, headers=headers).status_code == 403
    assert current_policy(project.gate.operator("1"))[0] == 0
    assert luis.submit("/playground", question="x" * 1_100_000).status_code == 413
    assert luis.submit("/preferences", back="//other.example").headers["location"] == f"{PREFIX}/"


def test_tenants_stay_apart(project, url):
    ask(project.gate, ANA, "What does María López owe?")
    assert "María López" in Client(url, "luis").get("/log").text
    priya = Client(url, "priya")
    assert "María" not in priya.get("/log").text
    assert "No record matches" in priya.submit("/log/find", entity="contact", words="María López").text
    search = Client(url, "luis").submit("/log/find", entity="contact", words="#1").headers["location"]
    assert priya.get(search.removeprefix(PREFIX)).status_code == 404
    both = Client(url, "both")
    in_first = both.csrf()
    assert both.get("/settings").status_code == 200
    both.submit("/preferences", tenant="2")
    assert both.get("/settings").status_code == 403
    assert both.post("/memories", data={"csrf": in_first, "everything": "yes"}).status_code == 403


@pytest.mark.parametrize(("words", "title"), [("María", "María López"), ("castaño", "Rubén Castaño")])
def test_who_saw_finds_a_customer_by_one_everyday_word_of_their_name(url, words, title):
    luis = Client(url, "luis")
    found = luis.submit("/log/find", entity="contact", words=words).headers["location"]
    assert title in luis.get(found.removeprefix(PREFIX)).text
    assert "No record matches" in Client(url, "priya").submit("/log/find", entity="contact", words=words).text


def test_who_saw_says_why_a_search_failed_and_still_takes_a_key(url, monkeypatch):
    monkeypatch.setattr("underprompt.gate.search.index.Indexer.is_built", False)
    luis = Client(url, "luis")
    failed = luis.submit("/log/find", entity="contact", words="ask about delivery")
    assert failed.status_code == 503 and "No record matches" not in failed.text
    assert luis.submit("/log/find", entity="contact", words="#1").status_code == 303


def test_odd_input_is_refused_and_never_fails_a_page(url):
    luis = Client(url, "luis")
    usual = {
        "base": "0",
        "entity": "contact",
        "question": "Hi",
        "pattern": "a",
        "strategy": "drop",
        "keep": "4",
        "rule": "0",
    }
    fields = {
        ("GET", "/log"): "user since until record after span",
        ("GET", "/settings/versions"): "from",
        ("POST", "/log/find"): "entity words",
        ("POST", "/settings/review"): "base restore pattern strategy keep",
        ("POST", "/playground"): "question choice",
        ("POST", "/approvals"): "approve decline",
        ("POST", "/memories"): "forget",
    }
    csrf = luis.csrf()
    for (method, path), names in fields.items():
        for name in names.split():
            for odd in ("a\0<b>", "9" * 5000, "0001-01-01", "9999-12-31", "#²"):
                given = (
                    {"data": usual | {name: odd, "csrf": csrf}}
                    if method == "POST"
                    else {"params": {name: odd}}
                )
                response = luis.request(method, path, **given)
                assert response.status_code < 500 and "<b>" not in response.text, (path, name, odd[:12])
    for path in ("/answers/%00", "/answers/ñ", "/sign-in/00-00", "/sign-in/ff-%00", "/sign-in/-"):
        assert luis.get(path).status_code in (401, 404), path


def test_a_mistake_is_explained_in_the_persons_language(url):
    luis = Client(url, "luis")
    luis.submit("/preferences", language="es")
    rule = {"base": 0, "rule": 0, "pattern": "city", "strategy": "mask_partial", "keep": 4}
    many = {name: [value] * 1001 for name, value in rule.items()} | {"rule": list(range(1001))}
    for change, advice in (
        ({"pattern": "contact..city"}, "(<code>contact..city</code>).\nElige un campo"),
        ({"pattern": "cyti"}, "no coincide con nada"),
        ({"pattern": "contact.email", "group": "email"}, "no tiene efecto"),
        ({"keep": 65}, "de 0 a 64"),
        (many, "Hay demasiadas"),
    ):
        assert advice in luis.submit("/settings/review", **rule | change).text
    assert "Las fechas se escriben" in luis.get("/log?since=ayer").text
    assert luis.submit("/playground", question="x" * 2_000).status_code == 200
    too_long = luis.submit("/playground", question="x" * 2_001)
    assert too_long.status_code == 413 and "Acórtalo" in too_long.text


def test_a_link_survives_a_preview_and_works_once_among_workers(project, url):
    link = link_url(project.gate, OWNER, url)
    assert [Client(url).request(method, link).status_code for method in ("GET", "HEAD")] == [200, 200]
    assert Client(url).post(link, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    secret, workers = link.rpartition("/")[2], [project.new_gate() for _ in range(3)]
    assert sign_ins.signed_in(project.gate, secret) is None
    with ThreadPoolExecutor(3) as threads:
        [cookie] = filter(None, threads.map(lambda gate: sign_ins.spend_link(gate, secret), workers))
    assert sign_ins.signed_in(project.gate, cookie).user == "luis"
    assert sign_ins.spend_link(project.gate, cookie) is None
    browser = Client(url)
    browser.cookies.set("underprompt_sign_in", cookie)
    browser.submit("/sign-out")
    assert sign_ins.signed_in(project.gate, cookie) is None


def test_a_form_sent_after_the_sign_in_ended_leads_back_to_a_page(project, url):
    for method, path in ROUTES:
        if method == "POST":
            browser = Client(url)
            assert browser.post(path).status_code == 401
            landing = browser.post(link_url(project.gate, OWNER, url)).headers["location"]
            assert ("GET", landing.removeprefix(PREFIX)) in ROUTES, path


def test_a_link_expires(project, url):
    link = link_url(project.gate, OWNER, url)
    project.sql("UPDATE underprompt.sign_ins SET expires_at = expires_at - interval '15 minutes'")
    assert Client(url).post(link).status_code == 401
    with pytest.raises(SetupError, match="Unknown role"):
        link_url(project.gate, Principal("ana", tenant="1", roles=["onwer"]), url)


def test_a_sign_in_lasts_eight_hours(project, url):
    browser = Client(url)
    browser.post(link_url(project.gate, OWNER, url))
    for time, status in (("7 hours 59 minutes", 200), ("1 minute", 401)):
        project.sql("UPDATE underprompt.sign_ins SET expires_at = expires_at - %s::interval", time)
        assert browser.get("/approvals").status_code == status


def test_the_host_signs_strangers_in_and_a_failure_tells_nothing(project, caplog):
    def failing(*_):
        raise RuntimeError("María López")

    with hosted(project.gate, sign_in_url="/login", model=Model("m", failing)) as url:
        assert (
            Client(url).get("/log?user=ana").headers["location"] == f"/login?next={PREFIX}/log%3Fuser%3Dana"
        )
        assert Client(url).post(link_url(project.gate, OWNER, url)).status_code == 405
        response = Client(url, "ana").submit("/playground", question="Hi")
    assert response.status_code == 503 and "María" not in response.text + caplog.text


def test_serve_prints_a_link_has_no_api_and_uses_a_real_model(project):
    def show(sent):
        return Reply(calls=[("show", {"parts": [{"type": "value", "refs": [sent.token("contact")]}]})])

    with Provider() as provider:
        model = "--model", "local", "--base-url", provider.openai_url
        with serving(project, "serve", "--user", "ana", "--tenant", "1", *model) as url:
            browser = Client(url)
            browser.post(re.search(r"http\S+/sign-in/\S+", (project.folder / "server.log").read_text())[0])
            assert browser.get("/v1/tools").status_code == 404
            query = Reply(calls=[("query", {"entity": "contact", "limit": 1})])
            provider.play(query, show, lambda sent: f"That is {sent.token('contact')}.")
            page = browser.submit("/playground", question="Who is first?").text
        assert "María López" in page and "contact_①" in page and not TOKEN.search(page)
        assert "María" not in str(provider.wire)


def test_stand_ins_are_stable_and_no_spelling_of_a_token_gets_through():
    first, second = "name_" + "k4q7" * 4, "name_" + "zjm3" * 4
    as_seen = StandIns("en").html
    assert as_seen([second, first, second]).striptags() == '["name_①", "name_②", "name_①"]'
    shown = as_seen({first: [first.upper(), f"{first[:9]}\u200b{first[9:]}", f"\n{first}", "<b>"]})
    assert "k4q7" not in shown.lower() and "<b>" not in shown
    assert (
        as_seen([f"name_{letter * 16}" for letter in "abcdefghijklmnopqrs"])
        .striptags()
        .endswith('name_(21)"]')
    )


def test_a_single_tenant_database_behind_a_proxy_that_strips_a_path(postgres, tmp_path):
    sql = """
    CREATE TABLE cliente (correo text PRIMARY KEY, nombre text, perfil jsonb, alta timestamptz, saldo numeric);
    INSERT INTO cliente VALUES ('eva@example.com', 'Eva Roca', '{"telefono": "+34 655 111 222"}', now(), 1);
    """
    options = "--user", "eva", "--role", "owner", "--url", "https://127.0.0.1/privacy"
    with (
        installed(postgres, tmp_path, sql, tenant=None) as project,
        serving(project, "serve", *options) as url,
    ):
        link = re.search(r"/privacy(/sign-in/\S+)", (tmp_path / "server.log").read_text())[1]
        browser = Client(url)
        entered = browser.post(link, headers={"X-Forwarded-Proto": "https"})
        cookie, *flags = entered.headers.get_list("set-cookie")[0].split("; ")
        assert entered.headers["location"] == "/privacy/" and {"Secure", "HttpOnly", "Path=/privacy"} <= set(
            flags
        )
        browser.headers["Cookie"] = cookie
        settings = browser.get("/settings").text
        assert 'action="/privacy/settings/review"' in settings and "email_①" in settings
        assert browser.get("/static/frame.css").status_code == 200
        search = browser.submit("/log/find", entity="cliente", words="Eva Roca").headers["location"]
        assert "eva" not in search and "Eva Roca" in browser.get(search.removeprefix("/privacy")).text
