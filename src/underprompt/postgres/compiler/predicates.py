"""A condition as SQL over an expression, with its constants bound."""

from decimal import Decimal
from typing import Any

from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.postgres.compiler.statement import Statement
from underprompt.query.checked import Condition, Period

COMPARISONS = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_EMPTINESS = {"is_empty": "IS NULL", "not_empty": "IS NOT NULL"}
_MAX_BIGINT = 2**63


def value_test(statement: Statement, sql: str, type_: FieldType | None, condition: Condition) -> str:
    op, values = condition.op, condition.values
    if op in _EMPTINESS:
        return f"nullif({sql}, '') {_EMPTINESS[op]}" if type_ in STRINGS else f"{sql} {_EMPTINESS[op]}"
    if op in ("eq", "ne"):
        equals = _equals(statement, sql, type_, values)
        return equals if op == "eq" else f"({equals}) IS NOT TRUE"
    bound = _constants(statement, type_, values)
    match op:
        case "contains":
            return f"strpos(lower({sql}), lower({bound})) > 0"
        case "starts_with":
            return f"starts_with(lower({sql}), lower({bound}))"
        case _:
            return f"{sql} {COMPARISONS[op]} {bound}"


def key_test(statement: Statement, key: list[str], condition: Condition) -> str:
    keys = condition.values
    if condition.op in _EMPTINESS:
        return f"{key[0]} {_EMPTINESS[condition.op]}"
    if len(key) == 1:
        return _equals(statement, key[0], None, [each[0] for each in keys])
    rows = ", ".join(f"({', '.join(map(statement.bind, each))})" for each in keys)
    return f"({', '.join(key)}) IN ({rows})" if keys else "false"


def _equals(statement: Statement, sql: str, type_: FieldType | None, values: list[Any]) -> str:
    if values and isinstance(values[0], Period):
        periods = (
            f"{sql} BETWEEN {statement.bind(first)} AND {statement.bind(last)}" for first, last in values
        )
        return f"({' OR '.join(periods)})"
    bound = _constants(statement, type_, values)
    return f"{sql} = {bound}" if len(values) == 1 else f"{sql} = ANY({bound})"


def _constants(statement: Statement, type_: FieldType | None, values: list[Any]) -> str:
    cast = ""
    if values and isinstance(values[0], Decimal):
        is_whole = type_ is FieldType.INTEGER and all(v == int(v) and abs(v) < _MAX_BIGINT for v in values)
        # A float column reads the constant at its own precision.
        cast = "::bigint" if is_whole else "" if type_ is FieldType.FLOAT else "::numeric"
        values = [str(int(value) if is_whole else value) for value in values]
    if len(values) == 1:
        return statement.bind(values[0]) + cast
    return statement.bind(values) + (cast and cast + "[]")
