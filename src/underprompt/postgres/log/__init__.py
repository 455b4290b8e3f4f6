"""The log's tables: writing an entry, reading pages, and proving that nothing was changed."""
