"""The host's functions as tools: validate, authorise, approve, swap tokens, run."""
