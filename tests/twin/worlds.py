"""Twin sets of rows: alike in all that the model may learn, and different in all else."""

from random import Random

from tests.twin.policies import ANY, PARTIAL, SAME
from tests.twin.values import POOLS

USER = "ana"
# A row that is another tenant's in each twin, if it is there at all.
STRANGER = 999

_MOMENTS = [
    "2023-12-31T23:30:00Z",
    "2024-01-01T00:30:00Z",
    "2024-03-31T01:00:00Z",
    "2024-07-15T12:00:00Z",
    None,
]
_SENTENCES = (
    "Please reply to {} soon.",
    "Asked about {}, twice",
    "({})",
    "{}",
    "Pagó ayer; revisar {} y cerrar.",
    "Pagó ayer; ver {} y cerrar.",
    "{} called",
)
_JOINS = (" and then ", " - ", "; ", ". ", "\n", " / ")
# Detectors find these by themselves.
_DETECTED = ("email", "phone", "iban", "card")
_NEVER_NULL = ("first_name", "last_name")


class World:
    """One twin's `rows`, by table. `customers` are the ones that the person may read, in the same order in both."""

    def __init__(self, setting, seed, side, tenant):
        self.setting = setting
        self.tenant = tenant
        self._own = Random(f"{seed} {side}")
        self._swaps = {field: self._swap(field) for field in POOLS}
        self.rows = {
            name: [] for name in ("agent", "customer", "invoice", "line", "expense", "subscriber", "visit")
        }
        self.customers = []
        self._add_readable(Random(seed))
        self._add_unreadable(self._own)
        for rows in self.rows.values():
            self._own.shuffle(rows)

    def text(self, random):
        """Outside text that mentions readable customers' values. The same draws give each twin its own version."""
        sentences = [
            random.choice(_SENTENCES).format(self.mention(random)) for _ in range(random.randint(1, 2))
        ]
        return random.choice(_JOINS).join(sentences)

    def mention(self, random):
        customer, column = random.choice(self.customers), random.choice(_DETECTED)
        value = customer[column] or self._swaps[f"customer.{column}"][0]
        # Some of these names are in no list, so only the tenant's known values can find them.
        return random.choice(
            [value, value, self.name_of(customer), customer["last_name"], self.name_of(customer).upper()]
        )

    def name_of(self, customer):
        first, last = (self.setting.freedom(f"customer.{column}") for column in _NEVER_NULL)
        # A detector that knows the surname masks a visible first name with it, and a span's extent isn't hidden.
        if first == SAME != last:
            return customer["last_name"]
        return f"{customer['first_name']} {customer['last_name']}"

    def _swap(self, field):
        pool, freedom = POOLS[field], self.setting.freedom(field)
        if freedom == PARTIAL:
            flips = [self._own.randrange(2) for _ in pool]
            return [pool[position ^ flips[position // 2]] for position in range(len(pool))]
        return pool if freedom == SAME else self._own.sample(pool, len(pool))

    def _value(self, random, field, choices=None):
        choices = choices or [*self._swaps[field], *([] if field.endswith(_NEVER_NULL) else [None])]
        value = random.choice(choices)
        return self._own.choice(choices) if self.setting.freedom(field) == ANY else value

    def _add_readable(self, shared):
        def source(entity):
            return self._own if self.setting.hides(entity) else shared

        def ids(random, most):
            # Even, so that unreadable rows lie between them.
            return range(2, 2 * random.randint(2, most) + 1, 2)

        tenant, rows = self.tenant, self.rows
        self.customers = [self._customer(shared, key, tenant, USER) for key in ids(shared, 5)]
        for customer in self.customers:
            self._add_notes(shared, customer)
        rows["customer"] += self.customers
        buyers = [*(customer["id"] for customer in self.customers), None, STRANGER]
        invoices = ids(shared, 7)
        rows["invoice"] += (self._invoice(shared, key, tenant, shared.choice(buyers)) for key in invoices)
        random = source("agent")
        rows["agent"] += (self._agent(random, key, tenant) for key in ids(random, 3))
        random = source("line")
        rows["line"] += (_line(random, key, random.choice(invoices)) for key in ids(random, 6))
        random = source("expense")
        rows["expense"] += (self._expense(random, key, tenant) for key in ids(random, 3))
        random = source("visit")
        rows["visit"] += (
            self._visit(random, key, random.choice(self.customers)["id"]) for key in ids(random, 4)
        )
        emails = self._swaps["subscriber.email"]
        rows["subscriber"] += (
            {"email": emails[n // 2], "org_id": tenant, "position": n} for n in ids(shared, 4)
        )

    def _add_unreadable(self, random):
        """Other tenants' rows, deleted rows, and those that the role leaves out."""
        rows, other, deleted = self.rows, -self.tenant, {"deleted_at": "2024-01-01"}
        for key in random.sample([1, 3, 5, 7, 9, STRANGER], random.randint(2, 6)):
            why = random.choice(["tenant", "deleted", *(["role"] if self.setting.role == "seller" else [])])
            tenant = other if why == "tenant" or key == STRANGER else self.tenant
            customer = self._customer(random, key, tenant, "luis" if why == "role" else USER)
            self._add_notes(random, customer)
            rows["customer"].append(customer | (deleted if why == "deleted" else {}))
            buyer = key if why == "role" else random.choice([key, 2, 4])
            rows["invoice"].append(
                self._invoice(random, key, tenant, buyer) | (deleted if why == "deleted" else {})
            )
            rows["line"].append(_line(random, key, key))
            rows["visit"].append(self._visit(random, key, key))
            rows["agent"].append(self._agent(random, key, other))
            rows["expense"].append(self._expense(random, key, other))
            rows["subscriber"].append({"email": f"{key}@news.example", "org_id": other, "position": key})

    def _customer(self, random, key, tenant, owner):
        columns = (*_NEVER_NULL, *_DETECTED, "birth_date", "password", "city", "credit")
        return {
            "id": key,
            "org_id": tenant,
            "owner_user": owner,
            "agent_id": self._value(random, "customer.agent_id", [2, 4, STRANGER, None]),
            **{column: self._value(random, f"customer.{column}") for column in columns},
        }

    def _add_notes(self, random, customer):
        tags = ["vip", "new", None, "", *(f"via {self.mention(random)}" for _ in range(4))]
        customer["tag"] = random.choice(tags)
        # A hidden note is masked wherever it turns up whole, so no other text may spell one.
        notes = [f"Note: {self.text(random)}", f"Note: spoke with {self.name_of(customer)} today"]
        customer["notes"] = self._value(random, "customer.notes", [*notes, None])
        customer["profile"] = {
            "backup": self._value(random, "customer.profile.backup"),
            "plan": self._value(random, "customer.profile.plan", ["gold", "basic", None]),
            "history": [f"Was: {self.text(random)}"],
        }

    def _invoice(self, random, key, tenant, buyer):
        return {
            "id": key,
            "org_id": tenant,
            "customer_id": buyer,
            "status": random.choice(["paid", "overdue", None]),
            "issued_at": self._value(random, "invoice.issued_at", _MOMENTS),
            "currency": random.choice(["EUR", "GBP"]),
            "total": self._value(random, "invoice.total"),
            "notes": self.text(random),
        }

    def _agent(self, random, key, tenant):
        name = self._value(random, "agent.full_name")
        return {"id": key, "org_id": tenant, "full_name": name, "team": random.choice(["north", "south"])}

    def _expense(self, random, key, tenant):
        return {"id": key, "org_id": tenant, "amount": random.randint(1, 500), "notes": self.text(random)}

    def _visit(self, random, position, customer):
        return {"customer_id": customer, "ip": self._value(random, "visit.ip"), "position": position}


def _line(random, key, invoice):
    return {"id": key, "invoice_id": invoice, "quantity": random.randint(1, 9)}
