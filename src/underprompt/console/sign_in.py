"""The way in by one-time link, signing out, and a person's preferences."""

from urllib.parse import quote, unquote

from starlette.requests import Request as Http
from starlette.responses import Response

from underprompt.console.screen import LANGUAGE, TENANT, THEME, Screen
from underprompt.console.visit import Site, Visit
from underprompt.core.principal import Principal
from underprompt.gate import sign_ins
from underprompt.gate.gate import Gate

SIGN_IN = "underprompt_sign_in"
_WANTED = "underprompt_wanted"
_WANTED_SECONDS = 3600
_YEAR_SECONDS = 365 * 86_400


def link_url(gate: Gate, principal: Principal, url: str) -> str:
    """A link that signs this person in, once, to the console at `url`."""
    return f"{url.rstrip('/')}/sign-in/{sign_ins.new_link(gate, principal)}"


def ask_to_sign_in(site: Site, http: Http) -> Response:
    screen = Screen(http)
    wanted = screen.here
    if site.sign_in_url:
        location = (
            f"{site.sign_in_url}{'&' if '?' in site.sign_in_url else '?'}next={quote(screen.root + wanted)}"
        )
        return Response(status_code=303, headers={"Location": location})
    response = screen.page("sign_in", 401, state="needed" if site.links else "host")
    if site.links and wanted != "/" and http.headers.get("sec-fetch-dest", "document") == "document":
        screen.set_cookie(response, _WANTED, quote(wanted, safe=""), _WANTED_SECONDS)
    return response


def follow_link(site: Site, http: Http) -> Response:
    """Mail and chat programs fetch links to preview them, so only the button's POST spends one."""
    link = http.path_params["link"]
    if http.method != "POST" and (person := sign_ins.link_holder(site.gate, link)):
        return Screen(http, person.locale).page("sign_in", state="ready", person=person)
    screen = Screen(http)
    if http.method != "POST" or not (secret := sign_ins.spend_link(site.gate, link)):
        return screen.page("sign_in", 401, state="spent")
    response = screen.redirect(unquote(http.cookies.get(_WANTED, "/")))
    screen.set_cookie(response, SIGN_IN, secret, sign_ins.BROWSER_HOURS * 3600)
    screen.set_cookie(response, _WANTED, "", 0)
    return response


def sign_out(visit: Visit) -> Response:
    sign_ins.sign_out(visit.site.gate, visit.http.cookies.get(SIGN_IN, ""))
    response = visit.screen.redirect("/")
    visit.screen.set_cookie(response, SIGN_IN, "", 0)
    return response


def set_preference(visit: Visit) -> Response:
    response = visit.screen.redirect("/" if visit.given("tenant") else visit.given("back"))
    for field, cookie in (("language", LANGUAGE), ("theme", THEME), ("tenant", TENANT)):
        if value := visit.given(field):
            visit.screen.set_cookie(response, cookie, quote(value, safe=""), _YEAR_SECONDS)
    return response
