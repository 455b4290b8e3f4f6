"""Records and text under a policy."""
