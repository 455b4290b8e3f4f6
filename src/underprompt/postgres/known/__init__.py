"""The index of known values: what feeds it, where it is stored, and how it is asked."""
