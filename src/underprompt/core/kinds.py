"""Kinds of personal data, and where one stands in a text."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    NAME = "name"
    EMAIL = "email"
    PHONE = "phone"
    ADDRESS = "address"
    IBAN = "iban"
    CARD = "card"
    NATIONAL_ID = "national_id"
    PASSPORT = "passport"
    BIRTH_DATE = "birth_date"
    IP = "ip"
    SECRET = "secret"
    COMPANY_TAX_ID = "company_tax_id"
    # Hidden by a tenant's own rule or pattern, and of no kind above.
    VALUE = "value"


class Span(NamedTuple):
    """A value found in a text. Offsets are code points, and `end` is exclusive."""

    start: int
    end: int
    kind: Kind
