"""The `show` tool. The reveal path is loaded when it is first used."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from underprompt.gate.tool import Call, Tool

if TYPE_CHECKING:
    from underprompt.answer import Plan

RawPlan: TypeAlias = "str | bytes | Mapping[str, Any] | Plan"


def _schema() -> dict[str, Any]:
    from copy import deepcopy

    from underprompt.answer import PLAN_SCHEMA

    return deepcopy(PLAN_SCHEMA)


def _show(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    from underprompt.gate.reveal.answering import fill

    call.show(fill(call.request, call.event, arguments))
    # The same whatever was denied or missing.
    return {"shown": True}


SHOW = Tool(
    "show",
    "Shows the person real values: fields of records, pseudonyms, or a query's rows. You don't see them.",
    _schema,
    _show,
    is_per_tenant=False,
)
