"""The way back to the person: check the model's plan, and render what the gate has authorised and read."""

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
from underprompt.answer.planner import aask_for_plan, ask_for_plan
from underprompt.answer.render.spreadsheet import to_csv
from underprompt.answer.shown import Cell, Shown, ShownCard, ShownChoice, ShownTable, ShownText, ShownValue
from underprompt.answer.stream import ProseStream, StreamedText

__all__ = [
    "PLAN_SCHEMA",
    "Answer",
    "CardPart",
    "Cell",
    "ChoicePart",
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
    "aask_for_plan",
    "ask_for_plan",
    "parse_plan",
    "to_csv",
]
