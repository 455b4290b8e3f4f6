-- Every table that holds a tenant's data, found in the schema so that rotation and `keys destroy` miss none.
-- The write queue is every tenant's: deleting one's entries would hide from the others that theirs were displaced.
-- `sealed` are the columns that may hold sealed bytes.
CREATE OR REPLACE FUNCTION underprompt.tenant_stores() RETURNS TABLE (name text, key text[], sealed text[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT store.oid::regclass::text,
    ARRAY(
      SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = store.oid AND attnum = ANY (conkey)
      ORDER BY array_position(conkey, attnum)
    ),
    ARRAY(
      SELECT quote_ident(attname) FROM pg_attribute
      WHERE attrelid = store.oid AND atttypid = 'bytea'::regtype AND attnum <> ALL (coalesce(conkey, '{}'))
    )
  FROM pg_class store LEFT JOIN pg_constraint ON conrelid = store.oid AND contype = 'p'
  WHERE relnamespace = 'underprompt'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
    AND relname NOT IN ('tenants', 'audit_log', 'audit_chains', 'audit_counts', 'write_queue')
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = store.oid AND attname = 'tenant')
  ORDER BY relname
$$;

CREATE OR REPLACE FUNCTION underprompt.empty_stores(of_tenant text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  store text;
BEGIN
  FOR store IN SELECT name FROM underprompt.tenant_stores() LOOP
    EXECUTE format('DELETE FROM %s WHERE tenant = $1', store) USING of_tenant;
  END LOOP;
END $$;

DO $$ DECLARE store record; BEGIN
  FOR store IN SELECT * FROM underprompt.tenant_stores() WHERE sealed <> '{}' LOOP
    EXECUTE format('GRANT SELECT, UPDATE (%s) ON %s TO :keeper', array_to_string(store.sealed, ', '), store.name);
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION underprompt.tenant_stores, underprompt.empty_stores TO :keeper;
GRANT UPDATE (keyring) ON underprompt.install TO :keeper;
