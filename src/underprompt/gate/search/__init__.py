"""The `search` tool, and the upkeep of its index."""
