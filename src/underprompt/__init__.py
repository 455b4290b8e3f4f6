"""A privacy layer between an AI agent and a business's PostgreSQL records."""
