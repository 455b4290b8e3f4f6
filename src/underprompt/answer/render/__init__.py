"""One module for each medium. In every one, a value stays text."""
