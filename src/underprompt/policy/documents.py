"""The paths under which a document reaches the model, which a tenant's rules can name."""

from underprompt.core.kinds import Kind
from underprompt.policy.patterns import parse_pattern, path_of

DOCUMENT = "document"
TEXT = "text"


def _identity(number: Kind) -> dict[str, Kind | None]:
    return {
        "number": number,
        "name": Kind.NAME,
        "given_names": Kind.NAME,
        "surname": Kind.NAME,
        "birth_date": Kind.BIRTH_DATE,
        "address": Kind.ADDRESS,
        "nationality": None,
        "expiry_date": None,
    }


# Each sort of document, its fields, and their kinds.
FIELDS: dict[str, dict[str, Kind | None]] = {
    "national_id": _identity(Kind.NATIONAL_ID),
    "passport": _identity(Kind.PASSPORT),
    "receipt": {"date": None, "total": None},
}

PATHS: dict[str, Kind | None] = {
    TEXT: None,
    **{f"{sort}.{name}": kind for sort, fields in FIELDS.items() for name, kind in fields.items()},
}


def is_document_path(pattern: str) -> bool:
    return any(parse_pattern(pattern).matches(path_of(DOCUMENT, path)) for path in PATHS)
