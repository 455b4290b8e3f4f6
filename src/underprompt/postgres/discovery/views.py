"""A view can rename or rework a column, so its columns are judged by what it reads as well."""

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.postgres.discovery.schema import Schema, Table, TableId
from underprompt.postgres.discovery.verdict import Verdict, Verdicts, unsure

_REWORKED = unsure("the view works it out beside personal columns")


def sources_of(view: Table, schema: Schema) -> list[tuple[TableId, str]]:
    """The table columns that a view reads, through other views too."""
    found: list[tuple[TableId, str]] = []
    seen, pending = {view.id}, [view]
    while pending:
        for table, column in pending.pop().reads:
            if not schema[table].is_view:
                found.append((table, column))
            elif table not in seen:
                seen.add(table)
                pending.append(schema[table])
    return found


def judge_view(view: Table, schema: Schema, verdicts: Verdicts) -> dict[str, Verdict] | None:
    """None if the view reads a table that is never an entity."""
    sources = sources_of(view, schema)
    if any(table not in verdicts for table, _ in sources):
        return None
    same_name: dict[str, list[Verdict]] = {}
    for table, column in sources:
        same_name.setdefault(column, []).append(verdicts[table][column])
    reworked = [v for name, found in same_name.items() if name not in view.columns for v in found]
    kinds = {verdict.kind for verdict in reworked if verdict.kind}
    # An age or a pay band can be of any type, but a name or an email stays a string.
    any_type = bool(kinds & {Kind.SECRET, Kind.BIRTH_DATE}) or any(
        v.hides_something and not v.kind for v in reworked
    )
    judged: dict[str, Verdict] = {}
    for name, own in verdicts[view.id].items():
        hidden = [v for v in same_name.get(name, ()) if v.hides_something]
        if own.field is None or own.field.kind:
            judged[name] = own
        elif hidden:
            is_same = hidden[0].field is None or hidden[0].field.type is view.columns[name].type
            judged[name] = hidden[0] if is_same else _REWORKED
        elif name not in same_name and (
            any_type or (kinds and (name == "id" or own.field.type in (*STRINGS, FieldType.JSON)))
        ):
            judged[name] = _REWORKED
        else:
            judged[name] = own
    return judged
