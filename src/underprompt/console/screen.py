"""Drawing a page for a browser, signed in or not: its language, its cookies and its templates."""

from datetime import datetime
from typing import Any
from urllib.parse import quote, urlencode

from babel.dates import format_datetime
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request as Http
from starlette.responses import HTMLResponse, RedirectResponse, Response

from underprompt.answer.values import label
from underprompt.core.messages import is_spanish

LANGUAGE, THEME, TENANT = "underprompt_language", "underprompt_theme", "underprompt_tenant"

_SECTIONS = {
    "/settings/preview": "/settings",
    "/settings/review": "/settings",
    "/log/find": "/log",
    "/preferences": "/",
    "/sign-out": "/",
}
_TEMPLATES = Environment(
    loader=PackageLoader(__package__ or ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class Screen:
    def __init__(self, http: Http, locale: str | None = None) -> None:
        """The language that the person chose here comes before their `locale`, and that before the browser's."""
        self.http = http
        self.root = quote(http.scope.get("root_path", "").rstrip("/"))
        self.path = quote(http.scope["path"]).removeprefix(self.root)
        # Where to come back to. A page that only a form leads to goes back to its section.
        self.here = _SECTIONS.get(self.path) or f"{self.path}?{http.url.query}".rstrip("?")
        given = locale or http.headers.get("accept-language", "en")[:2]
        chosen = http.cookies.get(LANGUAGE)
        self.locale = chosen if chosen in ("en", "es") and chosen != given[:2] else given
        self.language = "es" if is_spanish(self.locale) else "en"

    def say(self, english: str, spanish: str) -> str:
        return spanish if self.language == "es" else english

    def url(self, path: str, **query: object) -> str:
        asked = urlencode({name: value for name, value in query.items() if value not in (None, "")})
        return f"{self.root}{path}{'?' * bool(asked)}{asked}"

    def when(self, moment: datetime, pattern: str = "d MMM y, HH:mm") -> str:
        return format_datetime(moment, pattern, locale=self.language)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        theme = self.http.cookies.get(THEME, "auto")
        shared = {"screen": self, "t": self.say, "url": self.url, "when": self.when, "label": label}
        page = _TEMPLATES.get_template(f"{template}.html").render(shared, theme=theme, **values)
        return HTMLResponse(page, status)

    def redirect(self, path: str, **query: object) -> Response:
        """To a page of the console, whatever `path` says."""
        is_local = path.startswith("/") and path[1:2] not in ("/", "\\") and path.isprintable()
        return RedirectResponse(self.url(path if is_local else "/", **query), 303)

    def set_cookie(self, response: Response, name: str, value: str, seconds: int) -> None:
        is_secure = "https" in (self.http.url.scheme, self.http.headers.get("x-forwarded-proto"))
        response.set_cookie(name, value, seconds, path=self.root or "/", secure=is_secure, httponly=True)
