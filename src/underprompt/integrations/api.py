# pyright: reportUnusedFunction=false
"""The HTTP API, for hosts in other languages. Every endpoint but the health checks needs a bearer token."""

import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from underprompt.core.errors import Refusal, UnderpromptError
from underprompt.core.results import to_json
from underprompt.core.validation import first_problem
from underprompt.gate.failures import safe_error, status_of
from underprompt.gate.gate import Gate
from underprompt.gate.history.messages import prose_of
from underprompt.gate.history.texts import each_string, valid
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread
from underprompt.integrations import api_shapes as shapes
from underprompt.integrations.bearer import Bearer, Caller, token_in

MAX_BODY_BYTES = 2_000_000

# It gets the session, then the body, the approval's id or None.
Work = Callable[[Session, Any], object]

_EXTRA_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}
_APPROVAL = {"name": "approval", "in": "path", "required": True, "schema": {"type": "string"}}


def _json(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(
        to_json(data), status, {"Cache-Control": "no-store", **(headers or {})}, "application/json"
    )


async def _problem(_: Request, error: Exception) -> Response:
    """No reply repeats its request."""
    if isinstance(error, HTTPException):
        refusal = Refusal("invalid_request", error.detail)
        return _json(refusal.as_result(), error.status_code, dict(error.headers or {}))
    ours = safe_error(error, "An HTTP request")
    status = status_of(ours)
    return _json(ours.as_result(), status, _EXTRA_HEADERS.get(status))


async def _content(http: Request) -> bytes:
    content = bytearray()
    async for chunk in http.stream():
        content += chunk
        if len(content) > MAX_BODY_BYTES:
            raise Refusal("too_large", f"A request may have {MAX_BODY_BYTES:,} bytes. Send less.")
    return bytes(content)


def _parsed(shape: type[shapes.InConversation], content: bytes) -> shapes.InConversation:
    try:
        data = json.loads(content)
        # JavaScript and .NET write half an emoji as an escape.
        return shape.model_validate(each_string(data, valid) if b"\\ud" in content.lower() else data)
    except ValidationError as error:
        fault = first_problem(error)
    except (ValueError, RecursionError):
        fault = "The body isn't JSON in UTF-8, or is nested too deep"
    raise Refusal("invalid_request", f"{fault}. See /openapi.json.")


class _Api(FastAPI):
    """It reads tokens and bodies itself. FastAPI would read a stranger's body first, and echo a bad one."""

    def __init__(self, gate: Gate, bearer: Bearer) -> None:
        super().__init__(title="Underprompt", version=version("underprompt"), docs_url=None, redoc_url=None)
        self._gate, self._bearer = gate, bearer
        self._bodies: dict[str, Any] = {}
        for kind in (UnderpromptError, HTTPException):
            self.add_exception_handler(kind, _problem)

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["securitySchemes"] = {"HTTPBearer": {"type": "http", "scheme": "bearer"}}
        document["components"]["schemas"] |= self._bodies
        return document

    def endpoint(
        self, request: str, reply: Any, body: type[shapes.InConversation] | None = None
    ) -> Callable[[Work], None]:
        method, path = request.split()
        described: dict[str, Any] = {"security": [{"HTTPBearer": []}]}
        if body:
            self._bodies[body.__name__] = body.model_json_schema()
            schema = {"$ref": f"#/components/schemas/{body.__name__}"}
            described["requestBody"] = {"required": True, "content": {"application/json": {"schema": schema}}}
        elif "{approval}" in path:
            described["parameters"] = [_APPROVAL]

        def add(work: Work) -> None:
            def respond(caller: Caller, content: bytes, approval: str | None) -> Response:
                given = body and _parsed(body, content)
                with caller.session(self._gate, "http", given and given.conversation) as session:
                    return _json(work(session, given or approval))

            async def route(http: Request) -> Response:
                try:
                    caller = await self._bearer.acaller(token_in(http.headers))
                    self._bearer.count_request(caller.principal)
                    content = await _content(http)
                    return await in_thread(respond, caller, content, http.path_params.get("approval"))
                except Exception as error:
                    return await _problem(http, error)

            self.add_api_route(
                path,
                route,
                methods=[method],
                name=work.__name__,
                description=work.__doc__,
                response_model=reply,
                responses={"4XX": {"model": shapes.ErrorOut}, "503": {"model": shapes.ErrorOut}},
                openapi_extra=described,
            )

        return add


def api_app(gate: Gate, bearer: Bearer) -> FastAPI:
    api = _Api(gate, bearer)

    @api.endpoint("POST /v1/call", shapes.CallOut, shapes.CallIn)
    def call(session: Session, body: shapes.CallIn) -> object:
        """One tool call."""
        result = session.call(body.tool, body.arguments)
        return {"for_model": result, "for_person": list(map(shapes.answer_out, session.shown))}

    @api.endpoint("GET /v1/tools", shapes.ToolsOut)
    def tools(session: Session, _: None) -> object:
        """The system prompt and the tools, for the model."""
        return {"instructions": session.instructions, "tools": session.tools}

    @api.endpoint("POST /v1/mask", shapes.TextOut, shapes.MaskIn)
    def mask(session: Session, body: shapes.MaskIn) -> object:
        """The person's words as the model may get them."""
        return {"text": session.mask(body.text)}

    @api.endpoint("POST /v1/history", shapes.HistoryOut, shapes.HistoryIn)
    def history(session: Session, body: shapes.HistoryIn) -> object:
        """A whole history as the model may get it."""
        return {"messages": session.mask_history(body.messages)}

    @api.endpoint("POST /v1/model-turn", shapes.ProseOut, shapes.ModelTurnIn)
    def model_turn(session: Session, body: shapes.ModelTurnIn) -> object:
        """Records what the model wrote, so that `history` knows it for the model's own."""
        session.record_model_turn(body.message)
        return {"for_person": "".join(piece.text for piece in session.stream(prose_of(body.message)))}

    @api.endpoint("POST /v1/reveal", shapes.AnswerOut, shapes.RevealIn)
    def reveal(session: Session, body: shapes.RevealIn) -> object:
        """The model's plan, filled with what this person may see now."""
        return shapes.answer_out(session.reveal(body.plan))

    @api.endpoint("POST /v1/choose", shapes.TextOut, shapes.ChooseIn)
    def choose(session: Session, body: shapes.ChooseIn) -> object:
        """The ref of the option that the person picked, for the model."""
        return {"text": session.choose(body.choice, body.position)}

    @api.endpoint("GET /v1/approvals", list[shapes.ApprovalOut])
    def approvals(session: Session, _: None) -> object:
        """The actions that await this person, with their real text."""
        plain = shapes.ApprovalOut.model_fields.keys() - {"shown"}
        return [
            {name: getattr(each, name) for name in plain} | {"shown": shapes.answer_out(each.shown)}
            for each in session.approvals()
        ]

    @api.endpoint("POST /v1/approvals/{approval}/approve", shapes.OutcomeOut)
    def approve(session: Session, approval: str) -> object:
        """Runs exactly what was shown, once."""
        outcome = session.approve(approval)
        return {"for_model": outcome.for_model, "error": outcome.error}

    @api.endpoint("POST /v1/approvals/{approval}/decline", None)
    def decline(session: Session, approval: str) -> object:
        """The action never runs."""
        session.decline(approval)
        return {}

    @api.get("/healthz")
    async def alive() -> dict[str, bool]:
        return {"ok": True}

    @api.get("/readyz", responses={503: {"model": shapes.ErrorOut}})
    def ready() -> dict[str, bool]:
        """Whether the database answers."""
        gate.services.database.keeper.run("SELECT")
        return {"ok": True}

    return api
