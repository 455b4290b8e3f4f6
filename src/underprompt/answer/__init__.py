"""The way back to the person: check the model's plan, and render what the gate has authorised and read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from underprompt.answer.answer import Answer
    from underprompt.answer.plan import (
        PLAN_SCHEMA,
        CardPart,
        ChoicePart,
        Part,
        Plan,
        TablePart,
        TextPart,
        ValuePart,
        parse_plan,
    )
    from underprompt.answer.render.spreadsheet import to_csv
    from underprompt.answer.shown import (
        Cell,
        Cells,
        Shown,
        ShownCard,
        ShownChoice,
        ShownTable,
        ShownText,
        ShownValue,
    )
    from underprompt.answer.stream import Interleaving, ProseStream, StreamedText

__all__ = [
    "PLAN_SCHEMA",
    "Answer",
    "CardPart",
    "Cell",
    "Cells",
    "ChoicePart",
    "Interleaving",
    "Part",
    "Plan",
    "ProseStream",
    "Shown",
    "ShownCard",
    "ShownChoice",
    "ShownTable",
    "ShownText",
    "ShownValue",
    "StreamedText",
    "TablePart",
    "TextPart",
    "ValuePart",
    "parse_plan",
    "to_csv",
]

# From the lightest to the heaviest. A tool call that shows nothing loads only the first two.
_MODULES = ("shown", "answer", "stream", "plan", "render.spreadsheet")


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
