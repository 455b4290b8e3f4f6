"""The nets that know values: those that a request has masked, and the tenant's own."""
