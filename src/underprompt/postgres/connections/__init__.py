"""Connections and pools. Every database error ends here."""
