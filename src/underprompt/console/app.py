"""The console as an ASGI app. `_for_person` is every page's way in."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from urllib.parse import urlsplit

from fastapi import FastAPI
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request as Http
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from underprompt.console import log, person, playground, settings, sign_in
from underprompt.console.model import Model
from underprompt.console.screen import Screen
from underprompt.console.visit import Identify, Identity, Site, Visit, stale_form
from underprompt.core.errors import Refusal, SetupError, UnderpromptError
from underprompt.gate import sign_ins
from underprompt.gate.failures import safe_error, status_of
from underprompt.gate.gate import DEFAULT_PURPOSE, Gate
from underprompt.gate.threads import in_thread

MAX_BODY_BYTES = 1_000_000
_MAX_FIELDS = 10_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
}

Page = Callable[[Visit], Response]
Endpoint = Callable[[Http], Awaitable[Response]]


def _home(visit: Visit) -> Response:
    if visit.site.model and visit.may_play:
        return visit.screen.redirect("/playground")
    return visit.screen.redirect("/settings" if visit.can("edit_policy") else "/approvals")


def _not_found(_: Visit) -> Response:
    raise Refusal("not_found", "There is no such page.")


_PAGES: list[tuple[str, str, Page]] = [
    ("GET", "/", _home),
    ("GET", "/settings", settings.edit),
    ("POST", "/settings", settings.edit),
    ("POST", "/settings/preview", settings.live_preview),
    ("POST", "/settings/review", settings.review),
    ("GET", "/settings/versions", settings.compare),
    ("GET", "/log", log.entries),
    ("POST", "/log/find", log.find),
    ("GET", "/answers/{link}", person.answer),
    ("POST", "/answers/{link}", person.export),
    ("GET", "/approvals", person.approvals),
    ("POST", "/approvals", person.decide),
    ("GET", "/memories", person.memories),
    ("POST", "/memories", person.forget),
    ("GET", "/playground", playground.play),
    ("POST", "/playground", playground.play),
    ("POST", "/preferences", sign_in.set_preference),
    ("POST", "/sign-out", sign_in.sign_out),
    ("GET", "/{rest:path}", _not_found),
]
# A person with no role in one tenant can still leave it.
_NEED_NO_ROLE = (sign_in.set_preference, sign_in.sign_out)


def console_app(
    gate: Gate,
    identify: Identify | None = None,
    *,
    sign_in_url: str | None = None,
    links: bool = False,
    model: Model | None = None,
) -> FastAPI:
    """Mount it under any prefix. `identify(request)` gives the signed-in `Principal` or None, and may be async.

    A stranger is sent to `sign_in_url`, with `next`. `links` also lets people in by the operator's one-time links.
    """
    if not (identify or links):
        raise SetupError("no_authentication", "The console needs sign-in. Give `identify`, or `links=True`.")
    site = Site(gate, identify, model, sign_in_url, links)
    app = FastAPI(openapi_url=None, max_body_size=MAX_BODY_BYTES)
    app.mount("/static", StaticFiles(packages=[(__package__ or "", "static")]))
    if links:
        following = _guarded(lambda http: in_thread(sign_in.follow_link, site, http))
        app.add_route("/sign-in/{link}", following, ["GET", "POST"])
    for method, path, page in _PAGES:
        app.add_route(path, _guarded(_for_person(site, page)), [method])
    return app


def _for_person(site: Site, page: Page) -> Endpoint:
    def draw(visit: Visit) -> Response:
        try:
            visit.check_form()
            if page not in _NEED_NO_ROLE:
                visit.require_role()
            return page(visit)
        except UnderpromptError as error:
            return visit.page("problem", _status(error), error=error)
        finally:
            visit.session.close()

    async def endpoint(http: Http) -> Response:
        if not (identity := await _identity(site, http)):
            return sign_in.ask_to_sign_in(site, http)
        principal, purpose = identity if isinstance(identity, tuple) else (identity, DEFAULT_PURPOSE)
        form = await http.form(max_files=0, max_fields=_MAX_FIELDS) if http.method == "POST" else FormData()
        return await in_thread(lambda: draw(Visit(site, http, principal, purpose, form)))

    return endpoint


async def _identity(site: Site, http: Http) -> Identity:
    found = await in_thread(site.identify, http) if site.identify else None
    identity = await found if isawaitable(found) else found
    if not identity and site.links:
        return await in_thread(sign_ins.signed_in, site.gate, http.cookies.get(sign_in.SIGN_IN, ""))
    return identity


def _guarded(endpoint: Endpoint) -> Endpoint:
    async def guarded(http: Http) -> Response:
        try:
            if http.method == "POST" and _is_from_elsewhere(http):
                raise stale_form()
            response = await endpoint(http)
        except HTTPException:
            raise
        except Exception as error:
            ours = safe_error(error, "A page of the console")
            response = Screen(http).page("problem", _status(ours), error=ours)
        response.headers.update(_HEADERS)
        return response

    return guarded


def _is_from_elsewhere(http: Http) -> bool:
    if site := http.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = http.headers.get("origin")
    hosts = http.headers.get("host"), http.headers.get("x-forwarded-host")
    return origin is not None and urlsplit(origin).netloc not in hosts


def _status(error: UnderpromptError) -> int:
    return 404 if error.code == "unknown_token" else status_of(error)
