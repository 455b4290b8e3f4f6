"""A query's arguments as the log keeps them."""

from typing import Any

from underprompt.query.shape import Query


def summary(query: Query) -> dict[str, Any]:
    """For a query that passed the guard, so every name is the catalog's. Any constant could be a personal value."""
    constants = {"__all__": {"values"}}
    return query.model_dump(
        by_alias=True, exclude_defaults=True, exclude={"where": constants, "having": constants}
    )
