from underprompt.answer import Cells, ShownTable


def table_of(fields, rows, **more):
    return ShownTable(fields, [Cells.of([row[at] for row in rows]) for at in range(len(fields))], **more)
