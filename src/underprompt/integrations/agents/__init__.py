"""What the adapters of the agent frameworks share."""
