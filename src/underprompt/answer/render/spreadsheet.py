"""A table as CSV that a spreadsheet in the person's locale opens, with no formula in it."""

import csv
import io
from datetime import date, datetime, time
from decimal import Decimal

from underprompt.answer.defuse import printable
from underprompt.answer.shown import Cell, ShownTable
from underprompt.answer.values import Wording, is_number, label
from underprompt.core.spreadsheet import inert


def to_csv(table: ShownTable, locale: str = "en", timezone: str = "UTC") -> str:
    """Numbers stay numbers, with their currency in the next column. Encode as utf-8-sig for Excel."""
    wording = Wording(locale, timezone)
    decimal_comma = wording.patterns.decimal_symbol == ","
    columns: list[list[str]] = []
    for field, cells in zip(table.fields, map(list, table.columns), strict=True):
        columns.append([inert(label(field)), *(_text(cell, wording, decimal_comma) for cell in cells)])
        if any(cell.currency for cell in cells):
            codes = [label(f"{field} currency"), *(printable(cell.currency or "") for cell in cells)]
            columns.append(list(map(inert, codes)))
    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if decimal_comma else ",", quoting=csv.QUOTE_ALL)
    writer.writerows(zip(*columns, strict=True))
    return output.getvalue()


def _text(cell: Cell, wording: Wording, decimal_comma: bool) -> str:
    value = cell.value
    if is_number(value) and (amount := Decimal(str(value))).is_finite():
        return f"{amount:f}".replace(".", "," if decimal_comma else ".")
    if isinstance(value, datetime):
        return wording.local(value).replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    return inert(wording.cell(cell))
