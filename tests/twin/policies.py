"""Generated policies, with what each lets twins differ in. That is worked out here, not by the code under test."""

from typing import NamedTuple

from hypothesis import strategies as st

SAME, PARTIAL, SWAPPED, ANY = range(4)
_FREEDOM = {"mask_partial": PARTIAL, "pseudonymize": SWAPPED, "redact": ANY, "drop": ANY}

_EMAILS = ("customer.email", "customer.profile.backup", "subscriber.email")
_DEFAULTS = {
    "name": (SWAPPED, ("agent.full_name", "customer.first_name", "customer.last_name")),
    "email": (SWAPPED, _EMAILS),
    "phone": (SWAPPED, ("customer.phone",)),
    "iban": (PARTIAL, ("customer.iban",)),
    "birth_date": (ANY, ("customer.birth_date",)),
    "ip": (ANY, ("visit.ip",)),
}
_ALWAYS = {"customer.card": PARTIAL, "customer.password": ANY}

_HIDING = ("redact", "drop")
_WHOLE = ("pseudonymize", *_HIDING)
_EVERY = ("mask_partial", *_WHOLE)
# A pattern, the fields that it matches, and the strategies to try on them.
_RULES = [
    ("kind:phone", ("customer.phone",), _EVERY),
    ("kind:email", _EMAILS, _EVERY),
    ("kind:name", _DEFAULTS["name"][1], _WHOLE),
    ("customer.email", ("customer.email",), _EVERY),
    ("customer.last_name", ("customer.last_name",), _WHOLE),
    ("*.iban", ("customer.iban",), _EVERY),
    ("card", ("customer.card",), _HIDING),
    ("customer.city", ("customer.city",), _WHOLE),
    ("customer.credit", ("customer.credit",), _HIDING),
    ("invoice.total", ("invoice.total",), _HIDING),
    ("customer.profile", ("customer.profile.backup", "customer.profile.plan"), _HIDING),
    ("customer.notes", ("customer.notes",), _HIDING),
    ("customer.agent", ("customer.agent_id",), _HIDING),
    ("invoice.issued_at", ("invoice.issued_at",), _HIDING),
]


class Setting(NamedTuple):
    """A tenant's policy, and the role of the person who asks."""

    rules: list[tuple[str, str]]
    disable_defaults: list[str]
    exclude: list[str]
    role: str

    def policy(self):
        rules = [{"pattern": pattern, "strategy": strategy} for pattern, strategy in self.rules]
        return {"rules": rules, "disable_defaults": self.disable_defaults, "exclude": self.exclude}

    def hides(self, entity):
        return entity in self.exclude or (self.role == "seller" and entity == "expense")

    def freedom(self, field):
        """How far twins may differ in a field."""
        matched = {pattern for pattern, fields, _ in _RULES if field in fields}
        return max(
            _ALWAYS.get(field, SAME),
            ANY if field == "customer.agent_id" and self.hides("agent") else SAME,
            *(_FREEDOM[strategy] for pattern, strategy in self.rules if pattern in matched),
            *(
                freedom
                for kind, (freedom, fields) in _DEFAULTS.items()
                if field in fields and kind not in self.disable_defaults
            ),
        )


DEFAULT_SETTING = Setting([], [], [], "member")

settings = st.builds(
    Setting,
    st.lists(st.sampled_from([(pattern, each) for pattern, _, some in _RULES for each in some]), max_size=4),
    st.lists(st.sampled_from(list(_DEFAULTS)), max_size=2, unique=True),
    st.lists(st.sampled_from(["agent", "expense", "line", "visit"]), max_size=2, unique=True),
    st.sampled_from(["member", "seller"]),
)
