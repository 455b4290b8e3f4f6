"""A catalog as one person's model sees it, with no database."""

import tomllib
from pathlib import Path
from zoneinfo import ZoneInfo

from underprompt import Principal
from underprompt.access.roles import Access
from underprompt.core.arguments import as_object, parse_arguments
from underprompt.policy.catalog import Catalog
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy
from underprompt.query.guard import check_query
from underprompt.query.shape import Query
from underprompt.query.sight import Sight

CATALOG, SHOP = (
    Catalog.model_validate(tomllib.loads((Path(__file__).parent / name).read_text()))
    for name in ("../twin/catalog.toml", "shop.toml")
)


def checked(arguments, *, role="member", catalog=CATALOG, **policy):
    access = Access(catalog, Principal("ana", "1", [role]), "general")
    sight = Sight(Rulebook(catalog, Policy.model_validate(policy)), access)
    return check_query(
        parse_arguments(Query, as_object(arguments), "invalid_query"), sight, ZoneInfo("Europe/Madrid")
    )


def where(field, op, *values):
    return {"field": field, "op": op, "values": list(values)}


def by(*fields):
    return [{"field": field} for field in fields]


def measure(fn, field=None):
    return [{"fn": fn, "field": field}]
