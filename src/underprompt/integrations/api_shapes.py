"""The bodies of the HTTP API, as its OpenAPI document gives them."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from underprompt.answer import Answer
from underprompt.core.principal import MAX_ID_LENGTH


class InConversation(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    conversation: Annotated[
        str, StringConstraints(pattern=r"^[ -~]+$", min_length=1, max_length=MAX_ID_LENGTH)
    ] = Field(description="Any id of yours. Tokens hold only within one person's conversation.")


class MaskIn(InConversation):
    text: str


class HistoryIn(InConversation):
    messages: list[dict[str, Any]] = Field(description="OpenAI-style messages, the whole history.")


class ModelTurnIn(InConversation):
    message: dict[str, Any] = Field(description="The model's message, as it arrived.")


class CallIn(InConversation):
    tool: str
    arguments: dict[str, Any] | str | None = Field(
        default=None, description="As the model wrote them, parsed or not."
    )


class RevealIn(InConversation):
    plan: dict[str, Any] | str


class ChooseIn(InConversation):
    choice: str
    position: int = Field(strict=True)


class Problem(BaseModel):
    code: str
    message: str


class ErrorOut(BaseModel):
    error: Problem


class TextOut(BaseModel):
    text: str


class ProseOut(BaseModel):
    for_person: str = Field(description="The model's prose, with no token or link in it. Escape it for HTML.")


class HistoryOut(BaseModel):
    messages: list[dict[str, Any]]


class ToolsOut(BaseModel):
    instructions: str
    tools: list[dict[str, Any]]


class AnswerOut(BaseModel):
    """Real values, for the person only. Keep `for_model` in the history."""

    text: str
    html: str
    markdown: str
    parts: list[dict[str, Any]]
    for_model: str


class CallOut(BaseModel):
    for_model: dict[str, Any] = Field(description="The tool's result. A refusal is a result too.")
    for_person: list[AnswerOut] = Field(
        description="What the show tool rendered. Never send it to the model."
    )


class ApprovalOut(BaseModel):
    id: str
    action: str
    conversation: str | None
    expires_at: datetime
    can_run: bool
    shown: AnswerOut


class OutcomeOut(BaseModel):
    for_model: dict[str, Any]
    error: str | None


def answer_out(answer: Answer) -> dict[str, Any]:
    return {name: getattr(answer, name) for name in AnswerOut.model_fields}
