"""Valid queries over `shop.sql`, of every shape, and damaged ones."""

from copy import deepcopy

from tests.query.oracle import LINKS, measure_name

_DAYS = ["2023-12-31", "2024-01-01", "2024-03-31", "2024-04-06", "2024-07-01", "2024-10-27"]
_MOMENTS = [*_DAYS, "2024-01-01T00:00:00", "2024-03-31T03:30:00", "2024-07-01T00:00:00Z"]
# Each entity's fields, with their sort and some constants.
_FIELDS = {
    "region": {"code": ("label", ["N", "x'y"]), "name": ("label", ["North", "th"])},
    "customer": {
        "city": ("label", ["Vigo", "Leeds", "%", "_\\", "50%_\\"]),
        "tag": (
            "label",
            ["vip", "via ****1332", "ip [IP address]", "ip 203.0.113.7", "ES91", "via D", "1332"],
        ),
        "Active": ("flag", [True, False]),
        "score": ("float", [0.1, 2.5, 0]),
        "profile.plan": ("label", ["gold", "7"]),
        "profile.seats": ("number", [3, 3.5, 12]),
    },
    "invoice": {
        "year": ("number", [2023, 2024]),
        "number": ("number", [1, 7, 20.5, 10**12]),
        "status": ("label", ["paid", "sent", "void"]),
        "cents": ("number", [0, 10.5, 2.5, -3, 500]),
        "due": ("date", _DAYS),
        **dict.fromkeys(("sent_at", "made_at", "local_at"), ("date", _MOMENTS)),
    },
    "line": {"id": ("number", [5, 50]), "quantity": ("number", [0, 2])},
    "event": {"sort": ("label", ["call"]), "minutes": ("number", [1])},
}
_ANY = ["eq", "ne", "in", "is_empty", "not_empty"]
_RANGES = [*_ANY, "lt", "lte", "gt", "gte"]
_OPERATORS = {"flag": _ANY, "ref": _ANY[3:], "label": [*_RANGES, "contains", "contains", "starts_with"]}
_PARENT = dict(LINKS.keys())


def _field(random, entity):
    """A path, its sort and its constants."""
    if entity in _PARENT and random.random() < 0.35:
        parent = _PARENT[entity]
        if random.random() < 0.3:
            return parent, "ref", []
        path, *rest = _field(random, parent)
        return f"{parent}.{path}", *rest
    name = random.choice(list(_FIELDS[entity]))
    return name, *_FIELDS[entity][name]


def _condition(random, path, sort, constants):
    op = random.choice(_OPERATORS.get(sort, _RANGES))
    how_many = 0 if op.endswith("empty") else random.randint(1, 3) if op in ("in", "ne") else 1
    return {"field": path, "op": op, "values": [random.choice(constants) for _ in range(how_many)]}


def _add_filters(random, query, entity, prefix):
    for _ in range(random.choice([0, 1, 1, 2])):
        path, *rest = _field(random, entity)
        if prefix + path not in [where["field"] for where in query["where"]]:
            query["where"].append(_condition(random, prefix + path, *rest))
    if entity in _PARENT and random.random() < 0.2:
        entity, prefix = _PARENT[entity], f"{prefix}{_PARENT[entity]}."
    for child, parent in LINKS:
        if parent == entity and prefix.count(".") < 3 and random.random() < 0.3:
            query.setdefault(random.choice(["with", "without"]), []).append(prefix + child)
            _add_filters(random, query, child, f"{prefix}{child}.")


def _measure(random, entity):
    path, sort, constants = _field(random, entity)
    functions = [
        "count",
        "count_distinct",
        *(["min", "max"] * 2 if sort in ("number", "date", "float") else []),
    ]
    functions += ["sum", "avg"] * 2 if sort == "number" and path in _FIELDS[entity] else []
    fn = random.choice(functions)
    return {"fn": fn, "field": path}, *(("number", [1, 2]) if fn.startswith("count") else (sort, constants))


def _add_groups(random, query):
    entity = query["entity"]
    groups = {path: sort for path, sort, _ in (_field(random, entity) for _ in range(random.randrange(3)))}
    buckets = ["day", "week", "month", "quarter", "year", None]
    query["group_by"] = [
        {"field": path, "bucket": random.choice(buckets) if sort == "date" else None}
        for path, sort in groups.items()
    ]
    measures = [({"fn": "count"}, "number", [1, 3]), _measure(random, entity)]
    query["measures"] = [measure for measure, *_ in measures]
    query["having"] = [
        _condition(random, measure_name(measure), *rest)
        for measure, *rest in measures
        if random.random() < 0.25
    ]
    records = [path for path, sort in groups.items() if sort == "ref"]
    own = [f"{path}.{_field(random, path.rpartition('.')[2])[0]}" for path in records]
    query["select"] = [path for path in own if path not in groups]
    return [*groups, *query["select"], *map(measure_name, query["measures"])]


def generated_query(random):
    entity = random.choice([*_FIELDS, "customer", "invoice", "invoice"])
    query = {"entity": entity, "where": [], "limit": 200, "offset": 0}
    _add_filters(random, query, entity, "")
    if is_grouped := random.random() < 0.5:
        sortable = _add_groups(random, query)
    else:
        query["select"] = [_field(random, entity)[0] for _ in range(3)]
        sortable = [_field(random, entity)[0] for _ in range(2)]
    sorted_by = random.sample(sortable, random.randrange(3))
    query["order_by"] = [{"field": path, "dir": random.choice(["asc", "desc"])} for path in sorted_by]
    # Rows with no key come in an order that nobody can foresee.
    if (is_grouped or entity != "event") and random.random() < 0.4:
        query |= {"limit": random.randint(1, 5), "offset": random.randrange(4)}
    return query


_ODD = [
    *(
        None,
        True,
        0,
        -1,
        1e308,
        1e-320,
        2**63,
        "1e37",
        "NaN",
        "",
        ".",
        "*",
        "\0",
        "'; --",
        "é" * 300,
        [],
        {},
        [[]],
    ),
    *(
        "0001-01-01",
        "9999-12-31",
        "9999-12-31T23:59:59-23:00",
        "0001-01-01T00:00:00+23:00",
        "2024-02-30",
        "2024-W01",
    ),
    *(
        "ref",
        "id",
        "count",
        "count_",
        "sum_cents",
        "max_customer",
        "sum_*",
        "profile",
        "customer_id",
        "region_code",
    ),
    *(
        "customer",
        "customer.",
        "invoice",
        "invoice.cents",
        "invoice.line",
        "event",
        "customer.invoice.customer.ref",
    ),
    *("sum", "min", "contains", "in", "week", "name_" + "a" * 16, "customer_" + "a" * 16),
]


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


def mutated(random, query, mark):
    """The query with a part replaced by an odd value, by another of its parts, or by something that holds `mark`."""
    places = list(_places(query))
    (node, key), (other, other_key) = random.choice(places), random.choice(places)
    marked = [mark, f"{node[key]}.{mark}", f"count_{mark}", {mark: mark}, f"{mark}_{'a' * 16}"]
    node[key] = deepcopy(random.choice(random.choice([_ODD, _ODD, [other[other_key]], marked])))
    return query
