"""How large a document may be, and the refusals that reading one can end in."""

from underprompt.core.errors import Refusal

MAX_BYTES = 30_000_000
MAX_PAGES = 50
# For each picture. A phone's largest usual photo has 50 million.
MAX_PIXELS = 64_000_000
MAX_CHARACTERS = 500_000
MAX_SECONDS = 120
MAX_MEMORY = 1_500_000_000


def check(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise too_large(f"has over {limit:,} {unit}")


def too_large(reason: str) -> Refusal:
    return Refusal("too_large", f"The document {reason}. Send it smaller, or in parts.")


def broken() -> Refusal:
    return Refusal("invalid_document", "The file is damaged or cut short. Save it again and resend it.")


def withheld() -> Refusal:
    return Refusal(
        "unreadable_document",
        "The document can't be read with confidence, so it is withheld. Send a sharper, flatter, well-lit copy.",
    )
