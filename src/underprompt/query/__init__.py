"""The shape of a query, and the guard that it must pass."""
