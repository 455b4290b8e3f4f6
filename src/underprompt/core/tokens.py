"""What a token looks like. `vault` makes and resolves them."""

import re

TOKEN_LETTERS = 16
RESULT_PREFIX = "result"

# A prefix is an entity's or a kind's name, as `token_prefix` spells it.
TOKEN = re.compile(rf"(?<![A-Za-z0-9])([a-z][a-z0-9_]{{0,62}})_[a-z2-7]{{{TOKEN_LETTERS}}}(?![A-Za-z0-9])")


def token_prefix(name: str) -> str:
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    return (plain if plain[:1].isalpha() else f"record_{plain}".rstrip("_"))[:63]


def prefix_of(token: str) -> str:
    return token[: -TOKEN_LETTERS - 1]
