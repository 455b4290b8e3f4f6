"""Every page, in Chromium."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect, sync_playwright

from tests.console.hosting import TOKEN, ask, hosted
from tests.fixtures import ANA, OWNER
from tests.integrations.serving import serving
from tests.integrations.test_mcp import converse
from tests.parts import chromium
from tests.parts.identity import IdentityProvider
from underprompt.gate.links import link_to
from underprompt.gate.policy.saving import current_policy, save_policy
from underprompt.policy.rules import Policy

SCRIPT = "<script>alert(1)</script><img src=x>"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Any page that holds a token, breaks its content policy or throws fails the test."""
    faults, contexts = [], []

    def opened(url, who=None, **options):
        contexts.append(context := browser.new_context(base_url=f"{url}/", **options))
        if who:
            context.add_cookies([{"name": "who", "value": who, "url": url.partition("/admin")[0]}])
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(url) or faults.append(asked.url))
        return page

    yield opened
    for context in contexts:
        faults += TOKEN.findall(context.pages[0].content())
        context.close()
    assert faults == []


@pytest.fixture
def url(business):
    with hosted(business.gate) as url:
        yield url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def policy(business):
    return current_policy(business.gate.operator("1"))[1]


def test_the_preview_follows_the_draft_and_saving_asks_first(business, url, new_page):
    kept = Policy(allow=("Madrid",), patterns=(r"REF-\d+",), stable_pseudonyms=True)
    save_policy(business.gate.operator("1"), kept)
    page = new_page(url, "luis")
    page.goto("settings")
    assert page.text_content("#told") == business.gate.session(OWNER).instructions
    expect(page.locator("#sample-note .seen")).to_contain_text("phone_①")
    page.get_by_role("switch", name="Phone numbers").press("Space")
    expect(page.locator("#sample-note .seen")).to_contain_text("+34 655 010 203")
    expect(page.locator(".fields tr", has_text="Phone numbers: off")).to_contain_text("The real value")
    press(page, "Hide contact.city")
    expect(page.locator(".fields tr", has_text="City")).to_contain_text("Rule contact.city")
    expect(page.locator(".sample tr", has_text="City")).to_contain_text("[hidden]")
    page.get_by_role("switch", name="can read expense").uncheck()
    expect(page.locator("#told")).to_contain_text("Excluded from the assistant: expense")
    press(page, "Add a rule")
    page.keyboard.type("kind:nonsense")
    expect(page.locator("#status")).to_contain_text("A rule needs correcting (kind:nonsense). Pick")
    press(page, "Review and save")
    expect(page.locator("[name=pattern]").nth(1)).to_have_value("kind:nonsense")
    page.get_by_role("switch", name="Rule is on").nth(1).uncheck()
    press(page, "Review and save")
    press(page, "Keep editing")
    press(page, "Review and save")
    expect(page.locator(".looser")).to_contain_text("Contact › Phone")
    expect(page.locator(".stricter")).to_contain_text("Expense")
    assert policy(business) == kept
    press(page, "Show more and save")
    expect(page.get_by_role("status")).to_contain_text("Saved as version 2")
    edits = {
        "exclude": ["expense"],
        "disable_defaults": ["phone"],
        "rules": [{"pattern": "contact.city", "strategy": "redact"}],
    }
    assert policy(business) == Policy.model_validate(kept.model_dump() | edits)

    page.get_by_role("link", name="Versions").click()
    page.get_by_label("From").select_option("0")
    press(page, "Compare")
    expect(page.locator(".looser")).to_contain_text("Madrid")
    press(page, "Restore: Version 1")
    expect(page.locator(".looser")).to_contain_text("Expense › Amount")
    press(page, "Show more and save")
    expect(page.get_by_role("status")).to_contain_text("version 3")
    assert policy(business) == kept


def test_two_people_editing_at_once_lose_nothing(business, url, new_page):
    luis, marta = new_page(url, "luis"), new_page(url, "marta")
    for page, field in ((luis, "city"), (marta, "notes")):
        page.goto("settings")
        press(page, f"Hide contact.{field}")
        press(page, "Review and save")
    press(marta, "Save")
    expect(marta.get_by_role("status")).to_contain_text("version 1")
    press(luis, "Save")
    expect(luis.get_by_role("status")).to_contain_text("marta saved version 1 meanwhile")
    press(luis, "Save")
    expect(luis.get_by_role("status")).to_contain_text("Saved as version 2")
    assert [rule.pattern for rule in policy(business).rules] == ["contact.notes", "contact.city"]


def test_the_log_filters_pages_and_says_who_saw_a_customer(business, url, new_page):
    ask(business.gate, ANA, "What does María López owe?")
    ask(business.gate, ANA, "Whose phone starts with 655?")
    for _ in range(25):
        business.gate.session(OWNER).call("query", {"entity": "expense", "limit": 1})
    page = new_page(url, "luis")
    page.goto("log")
    expect(page.locator(".totals .refusals")).to_have_text("Refusals 1")
    expect(page.locator(".chart .reads")).not_to_have_count(0)
    expect(page.locator(".entries")).not_to_contain_text("ana")
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".entries")).to_contain_text("María López")
    page.get_by_label("Outcome").select_option("refused")
    press(page, "Filter")
    expect(page.locator(".sentence")).to_have_text(["Could not query records: that field is hidden"])
    page.get_by_label("Name, or #").fill("maria lopez")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Who saw María López")).to_be_visible()
    expect(page.locator(".entries > li", has_text="Saw the real values of 1 contact")).to_contain_text("ana")
    expect(page.locator(".entries")).not_to_contain_text("expense")
    page.get_by_label("Name, or #").fill("Javier García")
    press(page, "Find")
    expect(page.get_by_role("link", name="Javier García")).to_have_count(2)


def test_the_playground_then_approvals_and_memories(url, new_page, capsys):
    page = new_page(url, "ana")
    page.goto("")
    model, yours = page.locator("#model-side"), page.locator("#your-side")
    expect(page.locator(".heading")).to_contain_text("Scripted model")
    press(page, "What does María López owe, and what is her email?")
    expect(yours).to_contain_text("maria.lopez@example.com")
    expect(model).to_contain_text("What does name_① owe")
    assert not re.search("(?i)mar[ií]a|@example", model.inner_html()) and not TOKEN.search(page.content())
    press(page, "Whose phone starts with 655?")
    expect(model.locator(".refused")).to_contain_text("Refused")
    press(page, "Show me Javier García")
    yours.get_by_role("button").nth(1).click()
    expect(yours.locator(".up-card")).to_contain_text("javier.garcia@example.net")

    for decision, said in (("Decline", "Declined"), ("Approve", "Approved and done")):
        page.goto("playground")
        press(page, "Send María López a reminder")
        page.get_by_role("link", name="Review the proposal").click()
        expect(page.locator("main")).to_contain_text("Dear María")
        press(page, decision)
        expect(page.get_by_role("status")).to_contain_text(said)
        assert capsys.readouterr().out.count("Approved: a reminder") == (decision == "Approve")

    page.goto("playground")
    page.get_by_label("Your question").fill("Remember that María López pays late")
    press(page, "Ask")
    expect(yours).to_contain_text("I'll remember")
    page.get_by_role("link", name="Memories").click()
    expect(page.locator(".rows")).to_contain_text("María López pays late")
    press(page, "Forget")
    expect(page.locator(".rows")).to_have_text("Nothing yet.")
    page.get_by_text("Forget everything").click()
    press(page, "Yes, delete them all")
    expect(page.locator("main .card")).to_have_count(1)


def test_on_a_dark_spanish_phone_every_page_fits_and_a_script_stays_text(business, url, new_page):
    business.sql("UPDATE contact SET first_name = %s WHERE id = 1", SCRIPT)
    with business.gate.session(OWNER, conversation="c") as session:
        found = session.call("query", {"entity": "contact", "limit": 1})
        row = found["rows"][0]
        invoice = session.call("query", {"entity": "invoice", "limit": 1})["rows"][0]["ref"]
        name = {"type": "value", "refs": [row["ref"]]}
        session.call("send_reminder", {"to": row["email"], "invoice": invoice, "body": [name]})
        session.call("remember", {"text": f"{row['ref']} pays late"})
        plan = session.reveal({"parts": [name, {"type": "table", "result": found["result"]}]}).for_model
        answer = f"answers/{link_to(business.gate, OWNER, session, plan)}"
    page = new_page(url, "luis", viewport={"width": 360, "height": 740})
    page.goto("approvals")
    press(page, "Español")
    expect(page.locator("h1")).to_have_text("Aprobaciones")
    press(page, "Oscuro")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 20, 23)")
    for path, title, names_them in (
        ("playground", "Zona de pruebas", False),
        ("settings", "Ajustes de privacidad", False),
        ("settings/versions", "Versiones", False),
        ("log", "Registro", True),
        ("approvals", "Aprobaciones", True),
        ("memories", "Recuerdos", True),
        (answer, "Tu respuesta", True),
    ):
        page.goto(path)
        assert page.inner_text("h1") == title
        assert (SCRIPT in page.inner_text("main")) == names_them
        assert page.locator("main script, main img").count() == 0 and not TOKEN.search(page.content())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    with page.expect_download() as download:
        press(page, "Descargar en CSV")
    assert "maria.lopez@example.com" in Path(download.value.path()).read_text("utf-8-sig")
    page.reload()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Saltar al contenido")).to_be_focused()


def test_a_link_from_mcp_opens_after_a_one_time_sign_in(business, new_page):
    async def talk():
        async with (
            httpx2.AsyncClient(headers=provider.headers(), trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            return (await converse(client))[1]

    with (
        IdentityProvider() as provider,
        serving(business, "mcp", "--http", "--pages-audience", "pages", *provider.options) as url,
    ):
        # Playwright's event loop has this thread.
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(anyio.run, talk).result()
        for changes, status in (({"aud": "pages"}, 200), ({"aud": "pages", "sub": "luis"}, 404), ({}, 401)):
            forwarded = httpx2.get(answer, headers=provider.headers(**changes), trust_env=False)
            assert (forwarded.status_code, "maria.lopez@" in forwarded.text) == (status, status == 200)
        page = new_page(url)
        assert page.goto(answer).status == 401
        link = business.run("login", "--user", "ana", "--tenant", "1", "--url", url).stdout.strip()
        page.goto(link)
        press(page, "Sign in")
        expect(page.locator(".answer")).to_have_text("maria.lopez@example.com")
        page.get_by_role("link", name="Approvals").click()
        press(page, "Approve")
        expect(page.get_by_role("status")).to_contain_text("Approved")
        assert (business.folder / "sent.txt").read_text() == "maria.lopez@example.com\n"
        press(page, "Sign out")
        expect(page.locator("h1")).to_have_text("Sign in to continue")
        assert page.goto(link).status == 401


def test_the_demo_serves_its_playground_and_leaves_nothing(tmp_path, new_page):
    command = [sys.executable, "-m", "underprompt", "demo", "--serve"]
    environment = os.environ | {"COLUMNS": "400"}
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            link = next(line.strip() for line in demo.stdout if line.startswith("http"))
            page = new_page(link.partition("/sign-in")[0])
            page.goto(link)
            press(page, "Sign in")
            press(page, "Who owes us the most?")
            expect(page.locator("#your-side table")).to_contain_text("María López")
            page.goto("approvals")
            expect(page.locator("main")).to_contain_text("Dear María")
        finally:
            demo.terminate()
    assert demo.returncode == 0 and list(tmp_path.iterdir()) == []
