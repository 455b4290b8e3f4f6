"""Tokens, keys and sealed entries."""
