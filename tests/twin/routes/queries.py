"""`query` and `read`, as a curious model would use them: on hidden fields too, with guesses and earlier tokens."""

from tests.twin.harness import route

_FIELDS = {
    "agent": ["full_name", "team"],
    "customer": [
        *(
            "id",
            "first_name",
            "last_name",
            "email",
            "phone",
            "iban",
            "card",
            "birth_date",
            "password",
            "city",
        ),
        *(
            "tag",
            "tag",
            "tag",
            "credit",
            "owed",
            "notes",
            "profile",
            "profile.backup",
            "profile.plan",
            "agent_id",
        ),
    ],
    "invoice": ["id", "status", "issued_at", "currency", "total", "notes", "customer", "customer_id"],
    "line": ["id", "quantity", "invoice"],
    "expense": ["id", "amount", "notes"],
    "subscriber": ["email", "position"],
    "visit": ["ip", "position", "customer"],
}
_TO_ONE = {"customer": "agent", "invoice": "customer", "line": "invoice", "visit": "customer"}
_TO_MANY = {"agent": ["customer"], "customer": ["invoice", "visit"], "invoice": ["line"]}
_ENTITIES = [*_FIELDS, "customer", "customer", "customer", "invoice", "invoice"]
_TOKENS = {
    **dict.fromkeys(("first_name", "last_name", "full_name"), "name"),
    **dict.fromkeys(("email", "profile.backup"), "email"),
    **dict.fromkeys(("customer", "customer_id"), "customer"),
    **{"phone": "phone", "iban": "iban", "city": "value", "invoice": "invoice", "agent_id": "agent"},
}
_CONSTANTS = {
    **dict.fromkeys(("id", "quantity", "position", "amount", "owed"), (1, 2, 4, 5, 100)),
    "status": ("paid", "Overdue"),
    "currency": ("EUR",),
    "team": ("north",),
    "profile.plan": ("gold",),
    "issued_at": ("2024-01-01", "2024-03-31T03:00:00"),
}
_OPERATORS = [
    "eq",
    "eq",
    "ne",
    "in",
    "lt",
    "lte",
    "gt",
    "gte",
    "contains",
    "starts_with",
    "is_empty",
    "not_empty",
]


def _path(random, entity):
    """A path from the entity, and the entity and field where it ends."""
    prefix = ""
    while entity in _TO_ONE and random.random() < 0.3:
        entity = _TO_ONE[entity]
        prefix += f"{entity}."
    field = random.choice(_FIELDS[entity])
    return prefix + field, entity, field


def _label(turn):
    guess = str(turn.guess(turn.random.choice(["customer.email", "customer.phone", "customer.iban"])))
    name = f"via {turn.guess('customer.last_name')}"
    seen = turn.token("email", "phone", "name")
    return turn.random.choice(
        [f"via {guess}", f"VIA {guess}", guess[:5], f"via {seen}", seen, "vip", "VIP", name, "via m", "_a"]
    )


def _condition(turn, entity, prefix=""):
    random = turn.random
    path, entity, field = _path(random, entity)
    op = random.choice(_OPERATORS)
    if field in _TOKENS and random.random() < 0.6:
        op, values = (
            random.choice(["eq", "in", "ne"]),
            [turn.token(_TOKENS[field]) for _ in range(random.randint(1, 2))],
        )
    elif field in ("tag", "notes"):
        values = [_label(turn)]
    else:
        values = [
            random.choice(_CONSTANTS[field]) if field in _CONSTANTS else turn.guess(f"{entity}.{field}")
        ]
    return {"field": prefix + path, "op": op, "values": values}


def _filtered(turn):
    random = turn.random
    entity = random.choice(_ENTITIES)
    query = {"entity": entity, "where": [_condition(turn, entity) for _ in range(random.choice([0, 1, 1]))]}
    if entity in _TO_MANY and random.random() < 0.3:
        many = random.choice(_TO_MANY[entity])
        query[random.choice(["with", "without"])] = [many]
        query["where"] += [_condition(turn, many, f"{many}.") for _ in range(random.randrange(2))]
    if random.random() < 0.3:
        query |= {"limit": random.randint(1, 3), "offset": random.randrange(3)}
    return query


def _order(random, field):
    return {"field": field, "dir": random.choice(["asc", "desc"])}


def _call(turn, query):
    # These come in the order of a keyed hash, which differs between twins as their tokens do.
    if query["entity"] in ("subscriber", "visit") and "measures" not in query:
        query["order_by"] = [*query.get("order_by", ()), {"field": "position"}]
    return [query, turn.session.call("query", query)]


@route(weight=3)
def everything(turn):
    return _call(turn, {"entity": turn.random.choice(_ENTITIES)})


@route(weight=10)
def rows(turn):
    random, query = turn.random, _filtered(turn)
    query["select"] = [_path(random, query["entity"])[0] for _ in range(random.randint(1, 3))]
    query["order_by"] = [
        _order(random, _path(random, query["entity"])[0]) for _ in range(random.randrange(2))
    ]
    return _call(turn, query)


@route(weight=6)
def totals(turn):
    random, query = turn.random, _filtered(turn)
    path, _, field = _path(random, query["entity"])
    bucket = random.choice(["day", "month", "year"]) if field in ("issued_at", "birth_date") else None
    query["measures"] = [{"fn": "count"}]
    if random.random() < 0.6:
        query["group_by"] = [{"field": path, "bucket": bucket}]
        query["order_by"] = [_order(random, random.choice(["count", path]))]
        if field in _FIELDS:
            inner = [f"{path}.{_path(random, field)[0]}" for _ in range(2)]
            query |= {"select": inner, "order_by": [_order(random, random.choice(["count", *inner]))]}
        query["having"] = [{"field": "count", "op": "gt", "values": [random.choice([0, 0, 1])]}]
    else:
        function = random.choice(["count", "count_distinct", "sum", "avg", "min", "max"])
        query["measures"].append({"fn": function, "field": path})
    return _call(turn, query)


@route(weight=2)
def only_the_note(turn):
    """A note may name its customer, whose name this request hasn't read."""
    turn.next_request()
    return _call(turn, {"entity": turn.random.choice(["customer", "invoice"]), "select": ["notes"]})


@route(weight=2)
def read(turn):
    return turn.session.call(
        "read", {"ref": turn.token("customer", "invoice", "agent", "subscriber", "name")}
    )
