"""Following the host's writes, for the indexes of known values and of search."""
