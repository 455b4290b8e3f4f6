"""The developer's catalog and the tenant's rules."""
