"""The half of a session that faces the person. What these methods return holds real values, unless they say not.

Each loads its code when it is first called, so that a command which only queries starts fast.
"""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from underprompt import answer
from underprompt.core.errors import Refusal
from underprompt.gate.request import Request
from underprompt.gate.reveal.show import RawPlan
from underprompt.gate.threads import in_thread

if TYPE_CHECKING:
    from underprompt.answer import Answer, StreamedText
    from underprompt.gate.actions.approvals import Approval, Exposure
    from underprompt.gate.actions.running import Outcome

T = TypeVar("T")


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class WayBack(ABC):
    _requests: list[Request]
    _lock: threading.RLock
    shown: list[Answer]

    @abstractmethod
    def request(self, tenant: object = None) -> Request: ...

    def _open(self) -> list[Request]:
        return [self.request(request.tenant) for request in self._requests]

    def _where_held(self, tool: str, work: Callable[..., T], *arguments: Any) -> T:
        """Does a step in the first of the person's tenants that knows its token."""

        def step(request: Request) -> T:
            return request.step(tool, lambda event: work(request, event, *arguments))

        with self._lock:
            *others, last = self._open()
            for request in others:
                try:
                    return step(request)
                except Refusal as refusal:
                    if refusal.code != "unknown_token":
                        raise
            return step(last)

    @abstractmethod
    def reveal(self, plan: RawPlan) -> Answer: ...

    def ask_for_plan(self, ask: Callable[[str | None], RawPlan], attempts: int = 3) -> Answer:
        """Reveals what `ask(feedback)` gets from a model. A bad plan is asked for again, with why it was refused."""
        feedback = None
        for _ in range(attempts - 1):
            plan = ask(feedback)
            try:
                return self.reveal(plan)
            except Refusal as refusal:  # No other error's message is safe for the model.
                feedback = refusal.message
        return self.reveal(ask(feedback))

    def interleaving(self, answers: list[Answer]) -> answer.Interleaving:
        """`stream` for a caller that pushes the chunks, and adds each answer to `answers` when it is due."""
        return answer.Interleaving(answers, self._open()[0].principal.locale)

    def stream(self, chunks: Iterable[str | None]) -> Iterator[StreamedText | Answer]:
        """The model's prose with no token or link in it, and each answer that `show` gives meanwhile, in order."""
        interleaving = self.interleaving(self.shown)
        for chunk in chunks:
            yield from interleaving.pieces(chunk)
        yield from interleaving.pieces(None, is_last=True)

    def choose(self, choice: str, position: int) -> str:
        """The ref that the person picked, for the model. `choice` is the part's id, and positions start at 1."""
        from underprompt.gate.reveal.follow_ups import choose

        return self._where_held("choose", choose, choice, position)

    def export(
        self, table: str, fields: Iterable[str] = (), *, sort: str | None = None, descending: bool = False
    ) -> str:
        """All of a query's rows as CSV, by a table's id or a result token. It needs a role that can `export`."""
        from underprompt.gate.reveal.follow_ups import export

        changes: dict[str, Any] = {"fields": fields} if (fields := _listed(fields)) else {}
        if sort or descending:
            changes |= {"dir": "desc" if descending else "asc"} | ({"sort": sort} if sort else {})
        return self._where_held("export", export, table, changes)

    def model_card(self, ref: str) -> Answer:
        """A card of a record as the model sees it, with "Hidden from the assistant" on what is masked."""
        from underprompt.gate.reveal.follow_ups import model_card

        return self._where_held("model_card", model_card, ref)

    def break_glass(self, reason: str, *, minutes: float = 15, tenant: str | None = None) -> datetime:
        """Shows the person every field that they can read, on any worker, until the time that it returns."""
        from underprompt.gate.reveal.standing import break_glass

        with self._lock:
            return break_glass(self.request(tenant), reason, minutes)

    def approvals(self) -> list[Approval]:
        """What awaits this person, from any conversation, with its real text."""
        from underprompt.gate.actions.approvals import pending

        with self._lock:
            return [approval for request in self._open() for approval in pending(request)]

    def approve(self, approval: str) -> Outcome:
        """Runs exactly what the approval with this id showed, once. Raises `Refusal` if nothing ran."""
        from underprompt.gate.actions.approvals import approve

        return approve(self._apart(), approval)

    def decline(self, approval: str) -> None:
        from underprompt.gate.actions.approvals import decline

        decline(self._apart(), approval)

    def _apart(self) -> list[Request]:
        """Requests of their own need no lock, so a slow function holds up nothing else."""
        return [Request(each.services, each.principal, each.occasion) for each in self._open()]

    def expose(
        self, refs: Iterable[str], fields: Iterable[str], *, processor: str, tenant: str | None = None
    ) -> Exposure:
        """Real values for a model, where the policy has a grant for this purpose, processor and fields."""
        from underprompt.gate.actions.approvals import expose

        with self._lock:
            return expose(self.request(tenant), _listed(refs), _listed(fields), processor)

    async def areveal(self, plan: RawPlan) -> Answer:
        return await in_thread(self.reveal, plan)

    async def aask_for_plan(
        self, ask: Callable[[str | None], Awaitable[RawPlan]], attempts: int = 3
    ) -> Answer:
        feedback = None
        for _ in range(attempts - 1):
            plan = await ask(feedback)
            try:
                return await self.areveal(plan)
            except Refusal as refusal:
                feedback = refusal.message
        return await self.areveal(await ask(feedback))

    async def astream(self, chunks: AsyncIterable[str | None]) -> AsyncIterator[StreamedText | Answer]:
        interleaving = self.interleaving(self.shown)
        async for chunk in chunks:
            for piece in interleaving.pieces(chunk):
                yield piece
        for piece in interleaving.pieces(None, is_last=True):
            yield piece

    async def achoose(self, choice: str, position: int) -> str:
        return await in_thread(self.choose, choice, position)

    async def aexport(
        self, table: str, fields: Iterable[str] = (), *, sort: str | None = None, descending: bool = False
    ) -> str:
        return await in_thread(self.export, table, fields, sort=sort, descending=descending)

    async def amodel_card(self, ref: str) -> Answer:
        return await in_thread(self.model_card, ref)

    async def abreak_glass(self, reason: str, *, minutes: float = 15, tenant: str | None = None) -> datetime:
        return await in_thread(self.break_glass, reason, minutes=minutes, tenant=tenant)

    async def aapprovals(self) -> list[Approval]:
        return await in_thread(self.approvals)

    async def aapprove(self, approval: str) -> Outcome:
        return await in_thread(self.approve, approval)

    async def adecline(self, approval: str) -> None:
        await in_thread(self.decline, approval)

    async def aexpose(
        self, refs: Iterable[str], fields: Iterable[str], *, processor: str, tenant: str | None = None
    ) -> Exposure:
        return await in_thread(self.expose, refs, fields, processor=processor, tenant=tenant)
