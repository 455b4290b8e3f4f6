"""A query over `shop.sql` as the plainest SQL on its tables. It shares no code or method with the compiler.

There are no joins: every path is a subquery. Time is the session's, which the caller sets to the person's zone.
"""

from itertools import count

from psycopg.sql import quote

# Each table's readable rows, with its fields under their names and its key as `ref`.
_TABLES = """
WITH region AS (SELECT *, code AS ref, code AS rank FROM region),
customer AS (
  SELECT id::text AS ref, id AS rank, id, region_code, city, tag_seen AS tag, "Active", score,
    profile ->> 'plan' AS "profile.plan", substring(profile ->> 'seats' FROM '^[0-9]+$')::int AS "profile.seats"
  FROM customer WHERE org = 1 AND NOT deleted AND (owner = 'ana' OR NOT {is_seller})),
invoice AS (
  SELECT year || '/' || number AS ref, year * 1000 + number AS rank, year, number, customer_id, status, currency,
    cents / 100.0 AS cents, due, sent_at, made_at AT TIME ZONE 'UTC' AS made_at, local_at
  FROM invoice WHERE org = 1 AND NOT deleted
    AND (customer_id IS NULL OR customer_id IN (SELECT id FROM customer) OR NOT {is_seller})),
line AS (SELECT *, id::text AS ref, id AS rank FROM line WHERE (year, number) IN (SELECT year, number FROM invoice)),
event AS (SELECT *, 0 AS rank FROM event WHERE customer_id IN (SELECT id FROM customer))
"""
# A child and its parent, to the test that ties them.
LINKS = {
    ("customer", "region"): "{0}.region_code = {1}.code",
    ("invoice", "customer"): "{0}.customer_id = {1}.id",
    ("line", "invoice"): "{0}.year = {1}.year AND {0}.number = {1}.number",
    ("event", "customer"): "{0}.customer_id = {1}.id",
}
_SIGNS = {"eq": "=", "in": "=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_aliases = (f"a{number}" for number in count())


def value(entity, alias, path, *, as_rank=False):
    """With `as_rank`, a record is what it sorts by."""
    step, _, rest = path.partition(".")
    if (entity, step) not in LINKS:
        return f'{alias}."{"rank" if as_rank and path == "ref" else path}"'
    inner = next(_aliases)
    found = value(step, inner, rest or "ref", as_rank=as_rank)
    return f"(SELECT {found} FROM {step} {inner} WHERE {LINKS[entity, step].format(alias, inner)})"


def _passes(sql, where):
    op, values = where["op"], where["values"]
    match op:
        case "is_empty" | "not_empty":
            return f"(coalesce({sql}::text, '') = '') = {op == 'is_empty'}"
        case "contains" | "starts_with":
            escaped = "".join(f"\\{letter}" if letter in "%_\\" else letter for letter in values[0])
            return f"{sql} ILIKE {quote(('%' if op == 'contains' else '') + escaped + '%')}"
        case "ne":
            return f"NOT coalesce({_passes(sql, where | {'op': 'eq'})}, false)"
    tests = []
    for each in values:
        is_day = where["field"].endswith("_at") and len(str(each)) == len("2024-01-01")
        constant = quote(str(each) if where["field"].endswith("score") and "count" not in sql else each)
        constant += "::timestamptz" if isinstance(each, str) and each.endswith("Z") else ""
        tests.append(f"{sql}{'::date' if is_day else ''} {_SIGNS[op]} {constant}")
    return f"({' OR '.join(tests)})"


def _filter(query, entity, alias, prefix):
    """The conditions on the rows that `prefix` leads to."""
    many = {path: clause for clause in ("with", "without") for path in query.get(clause, ())}

    def innermost(path):
        return max((f"{each}." for each in many if path.startswith(f"{each}.")), key=len, default="")

    tests = [
        _passes(value(entity, alias, where["field"].removeprefix(prefix)), where)
        for where in query["where"]
        if innermost(where["field"]) == prefix
    ]
    for path, clause in many.items():
        if innermost(path) == prefix:
            *via, child = path.removeprefix(prefix).split(".")
            inner, parent = next(_aliases), (via or [entity])[-1]
            is_ours = f"{value(child, inner, parent)} = {value(entity, alias, '.'.join([*via, 'ref']))}"
            rows = f"(SELECT count(*) FROM {child} {inner} WHERE {is_ours} AND {_filter(query, child, inner, f'{path}.')})"
            tests.append(f"{rows} {'>' if clause == 'with' else '='} 0")
    return " AND ".join(tests) or "true"


def measure_name(measure):
    return "_".join(measure.values())


def _page(query, terms):
    order = ", ".join(f"{sql} {direction} NULLS LAST" for sql, direction in terms)
    return f"{order and f' ORDER BY {order}'} LIMIT {query['limit'] + 1} OFFSET {query['offset']}"


def _listed(query, rows):
    entity = query["entity"]
    names = [*([] if entity == "event" else ["ref"]), *query["select"]]
    columns = ", ".join(f'{value(entity, "t", name)} AS "{name}"' for name in dict.fromkeys(names))
    terms = [(value(entity, "t", order["field"], as_rank=True), order["dir"]) for order in query["order_by"]]
    return f"SELECT {columns} {rows}" + _page(query, [*terms, ("t.rank", terms[-1][1] if terms else "asc")])


def _grouped(query, rows):
    entity = query["entity"]
    groups = {group["field"]: group.get("bucket") for group in query["group_by"]}
    for measure in query["measures"]:
        if measure.get("field", "").endswith("cents") and not measure["fn"].startswith("count"):
            groups.setdefault(measure["field"].replace("cents", "currency"), None)
    inner, outer, keys = ["1"], [], []
    for name, bucket in (groups | dict.fromkeys(query["select"])).items():
        for alias, as_rank in ((name, False), (f"{name} rank", True)):
            sql = value(entity, "t", name, as_rank=as_rank)
            inner.append(f"""{f"date_trunc('{bucket}', {sql})::date" if bucket else sql} AS "{alias}" """)
            keys.append(f'"{alias}"')
        outer.append(f'"{name}"')
    measures = {}
    for measure in query["measures"]:
        name, fn = measure_name(measure), measure["fn"]
        inner.append(f'{value(entity, "t", measure["field"]) if "field" in measure else 1} AS "{name} of"')
        measures[name] = f'count(DISTINCT "{name} of")' if fn == "count_distinct" else f'{fn}("{name} of")'
        outer.append(f'{measures[name]} AS "{name}"')
    having = " AND ".join(_passes(measures[each["field"]], each) for each in query["having"]) or "true"
    order = [*query["order_by"], *({"field": name, "dir": "asc"} for name in groups)]
    terms = [(measures.get(each["field"], f'"{each["field"]} rank"'), each["dir"]) for each in order]
    return (
        f"SELECT {', '.join(outer)} FROM (SELECT {', '.join(inner)} {rows}) found "
        f"GROUP BY {', '.join(keys) or '()'} HAVING {having}{_page(query, terms)}"
    )


def to_sql(query, role):
    """It reads one row past the limit."""
    rows = f"FROM {query['entity']} t WHERE {_filter(query, query['entity'], 't', '')}"
    return _TABLES.format(is_seller=role == "seller") + (_grouped if "measures" in query else _listed)(
        query, rows
    )
