"""Keeping our schemas closed to everyone but their owner and the login roles."""

from collections.abc import Sequence

from psycopg.sql import quote

from underprompt.postgres.names import SCHEMAS

_OURS = ", ".join(map(quote, SCHEMAS))

# Each grant on something of ours to a role that doesn't own it: the object, the role and the privilege.
OUR_GRANTS = f"""
SELECT object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(grantee) END AS role, privilege_type
FROM pg_namespace schema, LATERAL (
  SELECT 'SCHEMA ' || nspname, nspowner, nspacl
  UNION ALL
  SELECT format('%s %I.%I', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, nspname, relname), relowner,
         unnested.acl
  FROM pg_class, LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = pg_class.oid) unnested(acl)
  WHERE relnamespace = schema.oid AND unnested.acl IS NOT NULL
  UNION ALL
  SELECT 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner))
  FROM pg_proc WHERE pronamespace = schema.oid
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


def revoke_from_all_but(roles: Sequence[str]) -> str:
    kept = f"ARRAY[{', '.join(map(quote, roles))}]::text[]"
    return f"""
DO $$ DECLARE loose record; BEGIN
  FOR loose IN SELECT DISTINCT object, role FROM ({OUR_GRANTS}) grants WHERE role <> ALL({kept}) LOOP
    EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', loose.object,
                   CASE loose.role WHEN 'PUBLIC' THEN 'PUBLIC' ELSE quote_ident(loose.role) END);
  END LOOP;
END $$"""
