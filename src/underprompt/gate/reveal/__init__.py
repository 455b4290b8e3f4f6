"""The way back to the person. `answering.fill` is a reveal's whole path."""
