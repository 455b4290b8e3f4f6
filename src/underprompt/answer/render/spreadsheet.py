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
    priced = [any(row[column].currency for row in table.rows) for column in range(len(table.fields))]
    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if decimal_comma else ",", quoting=csv.QUOTE_ALL)
    head: list[str] = []
    for field, has_currency in zip(table.fields, priced, strict=True):
        head += map(label, (field, f"{field} currency") if has_currency else (field,))
    writer.writerow(map(inert, head))
    for row in table.rows:
        texts: list[str] = []
        for cell, has_currency in zip(row, priced, strict=True):
            texts.append(_text(cell, wording, decimal_comma))
            if has_currency:
                texts.append(inert(printable(cell.currency or "")) if cell.available else "")
        writer.writerow(texts)
    return output.getvalue()


def _text(cell: Cell, wording: Wording, decimal_comma: bool) -> str:
    value = cell.value if cell.available else None
    if is_number(value) and (amount := Decimal(str(value))).is_finite():
        return f"{amount:f}".replace(".", "," if decimal_comma else ".")
    if isinstance(value, datetime):
        return wording.local(value).replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    return inert(wording.cell(cell))
