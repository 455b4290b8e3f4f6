"""From a checked query to a statement over the views."""
