"""`underprompt chat`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any
from uuid import uuid4

from typer import Abort, Option, confirm, echo, secho

from underprompt.answer import Answer
from underprompt.answer.defuse import printable
from underprompt.cli import _web as web
from underprompt.cli._groups import with_groups
from underprompt.cli._person import Person, Purpose, User
from underprompt.core.errors import Refusal, Unavailable
from underprompt.gate.gate import DEFAULT_PURPOSE
from underprompt.gate.session import Session

if TYPE_CHECKING:
    from underprompt.integrations.agents.reply import Reply
    from underprompt.integrations.pydantic_ai import Underprompt


@dataclass(kw_only=True)
class _Me(Person):
    user: User = "me"


@with_groups
def chat(
    person: _Me,
    model: Annotated[
        str, Option(help="Such as openai:gpt-6.1-sol or ollama:qwen3. With --base-url, just its name.")
    ],
    base_url: web.BaseUrl = None,
    show_model: Annotated[bool, Option("--show-model", help="Also print all that the model gets.")] = False,
    purpose: Purpose = DEFAULT_PURPOSE,
    gate: web.GateName = None,
) -> None:
    """Talk to your database through a model that sees no hidden value."""
    with web.needs_chat():
        from underprompt.integrations.assistant import assistant, model_errors

    # It gives `input` its line editing.
    with suppress(ImportError):
        __import__("readline")
    principal = person.principal()
    with (
        web.load_gate(gate) as opened,
        asyncio.Runner() as loop,
        suppress(EOFError, KeyboardInterrupt, Abort),
    ):
        conversation = uuid4().hex
        new_session = partial(
            opened.session, principal, purpose=purpose, conversation=conversation, channel="cli"
        )
        # A wrong tenant is said before the first question.
        new_session().close()
        talk = _Talk(assistant(model, base_url), new_session, conversation, show_model)
        echo("Ask about your records. Ctrl-D ends the chat.")
        while True:
            if words := input("\n> ").strip():
                try:
                    with model_errors():
                        loop.run(talk.turn(words))
                    talk.ask_for_approvals()
                except (Refusal, Unavailable) as error:
                    echo(f"error: {error}", err=True)
    echo()


class _Talk:
    def __init__(
        self, agent: "Underprompt", new_session: Callable[[], Session], conversation: str, show_model: bool
    ) -> None:
        self._agent = agent
        self._new_session = new_session
        self._conversation = conversation
        self._show_model = show_model
        self._history: list[Any] = []
        self._printed: set[tuple[str, str]] = set()
        # The last reply's choice, which a number answers.
        self._choice: str | None = None

    async def turn(self, words: str) -> None:
        with self._new_session() as session:
            if self._choice and words.isdecimal() and len(words) < 4:
                words = session.choose(self._choice, int(words))
            reply = self._agent.stream(session, words, self._history)
            async for piece in reply:
                self._print_sent(reply)
                secho(piece.text, nl=False, bold=isinstance(piece, Answer))
        self._print_sent(reply)
        echo()
        self._history = reply.history
        self._choice = next((part["id"] for part in reversed(reply.parts) if part["type"] == "choice"), None)
        if self._choice:
            echo("Type a number to choose.")

    def _print_sent(self, reply: "Reply") -> None:
        for role, text in reply.sent if self._show_model else ():
            if (role, text) not in self._printed:
                self._printed.add((role, text))
                lines = printable(f"{role}: {text}").splitlines()
                secho("\n" + "\n".join(f"  │ {line}" for line in lines), dim=True)

    def ask_for_approvals(self) -> None:
        from underprompt.integrations.assistant import as_a_call

        with self._new_session() as session:
            for approval in session.approvals():
                if approval.conversation != self._conversation:
                    continue
                echo(f"\n{approval.shown.text}")
                if approval.can_run and confirm("Approve?"):
                    outcome = session.approve(approval.id)
                    echo(f"It failed: {outcome.error}" if outcome.error else "Done.")
                    self._history += as_a_call(approval.action, str(outcome.for_model))
                else:
                    session.decline(approval.id)
                    echo("Not run.")
