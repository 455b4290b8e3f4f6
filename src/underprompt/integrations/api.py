# pyright: reportUnusedFunction=false
"""The HTTP API, for hosts in other languages. Every endpoint but the health checks needs a bearer token."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from underprompt.core.errors import Refusal, UnderpromptError
from underprompt.core.results import to_json
from underprompt.gate.gate import Gate
from underprompt.gate.history.messages import texts_of
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations import api_shapes as shapes
from underprompt.integrations.bearer import Bearer, token_in
from underprompt.integrations.failures import safe_error

MAX_BODY_BYTES = 2_000_000

_STATUSES = {
    "unauthenticated": 401,
    "forbidden": 403,
    "invalid_principal": 403,
    "unknown_approval": 404,
    "changed": 409,
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
}
_EXTRA_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}
_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": shapes.ErrorOut},
    "503": {"model": shapes.ErrorOut},
}


def _json(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(
        to_json(data), status, {"Cache-Control": "no-store", **(headers or {})}, "application/json"
    )


async def _problem(_: Request, error: Exception) -> Response:
    """No reply repeats its request. FastAPI's own would."""
    if isinstance(error, UnderpromptError):
        status = _STATUSES.get(error.code, 400)
        return _json(error.as_result(), status, _EXTRA_HEADERS.get(status))
    if isinstance(error, HTTPException):
        refusal = Refusal("too_large" if error.status_code == 413 else "invalid_request", error.detail)
        return _json(refusal.as_result(), error.status_code, dict(error.headers or {}))
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    place = fault["loc"][1:2] if fault["type"] not in ("extra_forbidden", "json_invalid") else ()
    message = f"{place[0] if place else 'The body'}: {fault['msg']}. See /openapi.json."
    return _json(Refusal("invalid_request", message).as_result(), 422)


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """A dependency on `HTTPBearer` would say the same, at a cost to every request."""
        document = super().openapi()
        document["components"]["securitySchemes"] = {"HTTPBearer": {"type": "http", "scheme": "bearer"}}
        return document


def api_app(gate: Gate, bearer: Bearer) -> FastAPI:
    app = _Api(
        title="Underprompt",
        version=version("underprompt"),
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
    )
    for kind in (UnderpromptError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _problem)
    _add_endpoints(app, gate, bearer)

    @app.get("/healthz")
    async def alive() -> dict[str, bool]:
        return {"ok": True}

    @app.get("/readyz", responses={503: {"model": shapes.ErrorOut}})
    def ready() -> dict[str, bool]:
        """Whether the database answers."""
        gate.services.database.keeper.run("SELECT")
        return {"ok": True}

    return app


def _add_endpoints(app: FastAPI, gate: Gate, bearer: Bearer) -> None:
    guarded: dict[str, Any] = {"responses": _ERRORS, "openapi_extra": {"security": [{"HTTPBearer": []}]}}
    get, post = partial(app.get, **guarded), partial(app.post, **guarded)

    async def serve(http: Request, conversation: str | None, work: Callable[[Session], object]) -> Response:
        """One hop to a thread for all of it: the token, the session and the reply's JSON."""

        def run() -> Response:
            principal, purpose = bearer.caller(token_in(http.headers))
            bearer.count_request(principal)
            with gate.session(
                principal, purpose=purpose, conversation=conversation, channel="http"
            ) as session:
                return _json(work(session))

        try:
            return await in_thread(run)
        except Exception as error:
            raise safe_error(error, "An HTTP request") from None

    @get("/v1/tools", response_model=shapes.ToolsOut)
    async def tools(http: Request) -> Response:
        """The system prompt and the tools, for the model."""
        return await serve(
            http, None, lambda session: {"instructions": session.instructions, "tools": session.tools}
        )

    @post("/v1/mask", response_model=shapes.TextOut)
    async def mask(http: Request, body: shapes.MaskIn) -> Response:
        """The person's words as the model may get them."""
        return await serve(http, body.conversation, lambda session: {"text": session.mask(body.text)})

    @post("/v1/history", response_model=shapes.HistoryOut)
    async def history(http: Request, body: shapes.HistoryIn) -> Response:
        """A whole history as the model may get it."""
        return await serve(
            http, body.conversation, lambda session: {"messages": session.mask_history(body.messages)}
        )

    @post("/v1/model-turn", response_model=shapes.ProseOut)
    async def model_turn(http: Request, body: shapes.ModelTurnIn) -> Response:
        """Records what the model wrote, so that `history` knows it for the model's own."""

        def work(session: Session) -> object:
            session.record_model_turn(body.message)
            prose = texts_of([body.message | {"tool_calls": None}])
            return {"for_person": "".join(piece.text for piece in session.stream(prose))}

        return await serve(http, body.conversation, work)

    @post("/v1/call", response_model=shapes.CallOut)
    async def call(http: Request, body: shapes.CallIn) -> Response:
        """One tool call."""

        def work(session: Session) -> object:
            result = session.call(body.tool, body.arguments)
            return {"for_model": result, "for_person": list(map(shapes.answer_out, session.shown))}

        return await serve(http, body.conversation, work)

    @post("/v1/reveal", response_model=shapes.AnswerOut)
    async def reveal(http: Request, body: shapes.RevealIn) -> Response:
        """The model's plan, filled with what this person may see now."""
        return await serve(
            http, body.conversation, lambda session: shapes.answer_out(session.reveal(body.plan))
        )

    @post("/v1/choose", response_model=shapes.TextOut)
    async def choose(http: Request, body: shapes.ChooseIn) -> Response:
        """The ref of the option that the person picked, for the model."""
        return await serve(
            http, body.conversation, lambda session: {"text": session.choose(body.choice, body.position)}
        )

    @get("/v1/approvals", response_model=list[shapes.ApprovalOut])
    async def approvals(http: Request) -> Response:
        """The actions that await this person, with their real text."""

        def work(session: Session) -> object:
            plain = shapes.ApprovalOut.model_fields.keys() - {"shown"}
            return [
                {name: getattr(each, name) for name in plain} | {"shown": shapes.answer_out(each.shown)}
                for each in session.approvals()
            ]

        return await serve(http, None, work)

    @post("/v1/approvals/{approval}/approve", response_model=shapes.OutcomeOut)
    async def approve(http: Request, approval: str) -> Response:
        """Runs exactly what was shown, once."""

        def work(session: Session) -> object:
            outcome = session.approve(approval)
            return {"for_model": outcome.for_model, "error": outcome.error}

        return await serve(http, None, work)

    @post("/v1/approvals/{approval}/decline")
    async def decline(http: Request, approval: str) -> Response:
        return await serve(http, None, lambda session: session.decline(approval) or {})
