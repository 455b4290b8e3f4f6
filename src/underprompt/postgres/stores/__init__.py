"""The keeper's tables of sealed data, each with its own expiry and erasure."""
