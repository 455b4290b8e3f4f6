"""What `apply` and `detach` do, as the database's owner: roles, grants, views and row-level security."""
