"""Keeping our schemas closed to other roles, and everything else closed to ours."""

from collections.abc import Iterator, Sequence

from psycopg.sql import quote

from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.names import LOGINS, SCHEMAS

_OURS = ", ".join(map(quote, SCHEMAS))

# Each grant on something of ours to a role that doesn't own it: the object, the role and the privilege.
_OUR_GRANTS = f"""
SELECT object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(grantee) END AS role, privilege_type
FROM pg_namespace schema, LATERAL (
  SELECT 'SCHEMA ' || nspname, nspowner, nspacl
  UNION ALL
  SELECT format('%s %I.%I', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, nspname, relname), relowner,
         unnested.acl
  FROM pg_class,
    LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = pg_class.oid) unnested(acl)
  WHERE relnamespace = schema.oid AND unnested.acl IS NOT NULL
  UNION ALL
  SELECT 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner))
  FROM pg_proc WHERE pronamespace = schema.oid AND proname <> 'has_own_policies'
    AND oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'e')
) owned(object, owner, acl), aclexplode(acl)
WHERE nspname IN ({_OURS}) AND grantee <> owner
"""

# Row-level security keeps our tables closed to a broad grant such as pg_read_all_data.
# A table that has it already is left alone, since altering it would stop every worker for a moment.
PROTECT_OUR_TABLES = """
DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'underprompt' AND NOT rowsecurity LOOP
    EXECUTE format('ALTER TABLE underprompt.%I ENABLE ROW LEVEL SECURITY', name);
  END LOOP;
  FOR name IN SELECT relname FROM pg_class
    WHERE relnamespace = 'underprompt'::regnamespace AND relrowsecurity AND relname NOT IN ('signing_key', 'passwords')
      AND oid NOT IN (SELECT polrelid FROM pg_policy WHERE polname = 'keeper' AND ':keeper'::regrole = ANY(polroles))
  LOOP
    EXECUTE format('DROP POLICY IF EXISTS keeper ON underprompt.%I', name);
    EXECUTE format('CREATE POLICY keeper ON underprompt.%I TO :keeper USING (true)', name);
  END LOOP;
END $$
"""

# What one of the login roles can reach and shouldn't: the subject, and the cause with its fix.
_IN_REACH = f"""
WITH login AS (SELECT *, substr(rolname, length(%(prefix)s) + 2) AS job FROM pg_roles WHERE rolname = ANY(%(logins)s)),
usable AS (
  SELECT login.oid AS role, job, pg_namespace.oid AS schema, nspname FROM login, pg_namespace
  WHERE nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(login.oid, pg_namespace.oid, 'USAGE')
), extensions AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')
SELECT subject, 'The ' || string_agg(DISTINCT job, ' and ') || ' ' || fault FROM (
  SELECT pg_class.oid::regclass::text, job, 'can use this table directly. Revoke that, from PUBLIC too.'
  FROM usable JOIN pg_class ON relnamespace = schema AND relkind IN ('r', 'p', 'v', 'm', 'f')
  WHERE (has_any_column_privilege(role, pg_class.oid, 'SELECT, INSERT, UPDATE')
         OR has_table_privilege(role, pg_class.oid, 'DELETE, TRUNCATE'))
    AND ('pg_class'::regclass, pg_class.oid) NOT IN (TABLE extensions)
    AND nspname <> 'underprompt_' || job
    AND (nspname <> 'underprompt' OR relname IN ('signing_key', 'passwords') OR job <> 'keeper' AND relkind <> 'v')
  UNION ALL
  SELECT pg_proc.oid::regprocedure::text, job, 'can run this function as its owner. Revoke EXECUTE from PUBLIC.'
  FROM usable JOIN pg_proc ON pronamespace = schema
  WHERE prosecdef AND nspname NOT IN ({_OURS}) AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
    AND has_function_privilege(role, pg_proc.oid, 'EXECUTE')
    AND ('pg_proc'::regclass, pg_proc.oid) NOT IN (TABLE extensions)
  UNION ALL
  SELECT nspname, job, 'can create functions in this schema. Revoke CREATE, from PUBLIC too.'
  FROM usable WHERE has_schema_privilege(role, schema, 'CREATE')
  UNION ALL
  SELECT current_database(), job, 'can create schemas in this database. Revoke CREATE.'
  FROM login WHERE has_database_privilege(oid, current_database(), 'CREATE')
  UNION ALL
  SELECT rolname, job, 'has a role attribute beyond LOGIN. Remove it.'
  FROM login WHERE rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication OR rolbypassrls
  UNION ALL
  SELECT pg_get_userbyid(roleid), job, 'can become this role. Revoke the membership.'
  FROM login JOIN pg_auth_members ON member = login.oid
) found(subject, job, fault) GROUP BY subject, fault ORDER BY subject
"""


def loose_grants(connection: Connection, prefix: str) -> Iterator[tuple[str, str]]:
    """Each subject, and what is wrong with it."""
    logins = [f"{prefix}_{login}" for login in LOGINS]
    yield from connection.execute(_IN_REACH.encode(), {"prefix": prefix, "logins": logins}).fetchall()
    grants = connection.execute(
        f"SELECT DISTINCT object, role FROM ({_OUR_GRANTS}) grants ORDER BY 1, 2".encode()
    )
    for what, role in grants:
        if role not in (*logins, f"{prefix}_views"):
            yield what.partition(" ")[2], f"It is granted to {role}. `underprompt apply` revokes that."


def revoke_from_all_but(roles: Sequence[str]) -> str:
    kept = f"ARRAY[{', '.join(map(quote, roles))}]::text[]"
    return f"""
DO $$ DECLARE loose record; BEGIN
  FOR loose IN SELECT DISTINCT object, role FROM ({_OUR_GRANTS}) grants WHERE role <> ALL({kept}) LOOP
    EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', loose.object,
                   CASE loose.role WHEN 'PUBLIC' THEN 'PUBLIC' ELSE quote_ident(loose.role) END);
  END LOOP;
END $$"""
