"""The tools that read records: `describe`, `query` and `read`."""
