"""Underprompt inside other libraries. Each module imports its own, so import only the one you use."""
