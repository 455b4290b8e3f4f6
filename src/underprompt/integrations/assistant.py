"""A ready-made assistant on any model that Pydantic AI knows, for the terminal and the console."""

import os
import secrets
from collections.abc import Generator
from contextlib import contextmanager

import anyio
from pydantic_ai import Agent, ModelMessage, ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart
from pydantic_ai.exceptions import AgentRunError, ModelAPIError, ModelHTTPError, UserError
from pydantic_ai.models import Model, infer_model

from underprompt.core.errors import SetupError, Unavailable
from underprompt.gate.session import Session
from underprompt.integrations.agents.reply import Reply
from underprompt.integrations.pydantic_ai import Underprompt

_ROLE = "Answer briefly, in the person's language, from the business's records. Use the show tool for every name or value."


def assistant(model: str, base_url: str | None = None) -> Underprompt:
    """`model` is PROVIDER:NAME or, with `base_url`, the name that an OpenAI-compatible server gives it."""
    try:
        chosen = _served_at(base_url, model) if base_url else infer_model(model)
    except (UserError, ImportError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SetupError(
            "invalid_model", f"{cause} (A model is PROVIDER:NAME, or a name with --base-url.)"
        ) from None
    return Underprompt(Agent(chosen, instructions=_ROLE, name="underprompt"))


def _served_at(base_url: str, model: str) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    # Not OPENAI_API_KEY, which is for OpenAI alone.
    key = os.environ.get("UNDERPROMPT_MODEL_KEY") or "none"
    return OpenAIChatModel(model, provider=OpenAIProvider(base_url=base_url, api_key=key))


def as_a_call(action: str, result: str) -> list[ModelMessage]:
    """An approved action's outcome, for the history. As a text of its own, it isn't masked again."""
    call = ToolCallPart(action, {}, f"call_{secrets.randbits(48)}")
    return [ModelResponse([call]), ModelRequest([ToolReturnPart(action, result, call.tool_call_id)])]


@contextmanager
def model_errors() -> Generator[None]:
    """A provider's own message may repeat the request, with its tokens."""
    try:
        yield
    except ModelHTTPError as error:
        message = (
            f"The model's server answered {error.status_code}. Check the model's name, the key and the quota."
        )
    except ModelAPIError:
        message = "The model's server can't be reached. Check that it is running, and its address."
    except AgentRunError as error:
        message = (
            f"The model gave no usable answer ({type(error).__name__}). Ask again, or try another model."
        )
    else:
        return
    raise Unavailable("model_failed", message) from None


def run_turn(model: str, session: Session, words: str, *, base_url: str | None = None) -> Reply:
    """One turn, from a thread that runs no event loop. `reply.calls` has each tool call and its result."""

    async def run() -> Reply:
        private = assistant(model, base_url)
        async with private.agent:
            return await private.run(session, words)

    with model_errors():
        return anyio.run(run)
