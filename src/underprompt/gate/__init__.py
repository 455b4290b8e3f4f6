"""The one door, and the order of its steps."""
