-- A scope is a signature, then an expiry, the readable entities and a tenant, parted by chr(30).
-- The signature also covers the statement's own text, so a scope is of no use to any other SQL.

-- Holds a scope until this transaction ends, which is safe behind a pooler.
CREATE OR REPLACE FUNCTION underprompt.enter(scope text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  -- Otherwise a worker with a slow clock would read no rows and take that for the answer.
  IF split_part(scope, chr(30), 2)::bigint < date_part('epoch', statement_timestamp()) THEN
    RAISE EXCEPTION 'the scope has expired' USING ERRCODE = 'UP001';
  END IF;
  RETURN set_config('underprompt.scope', scope, true) IS NOT NULL;
END $$;

-- The tenant whose rows of this entity the running statement may read, or null.
CREATE OR REPLACE FUNCTION underprompt.tenant(entity text) RETURNS text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope text := current_setting('underprompt.scope', true);
  signed bytea := convert_to(substr(scope, 66) || chr(30) || current_query(), 'UTF8');
  pads underprompt.signing_key;
BEGIN
  SELECT * INTO pads FROM underprompt.signing_key;
  IF left(scope, 65) = encode(sha256(pads.outer_pad || sha256(pads.inner_pad || signed)), 'hex') || chr(30) THEN
    IF split_part(scope, chr(30), 2)::bigint >= date_part('epoch', statement_timestamp())
      AND strpos(split_part(scope, chr(30), 3), chr(31) || entity || chr(31)) > 0 THEN
      RETURN split_part(scope, chr(30), 4);
    END IF;
  END IF;
  RETURN NULL;
END $$;

GRANT USAGE ON SCHEMA underprompt TO :reader, :revealer, :keeper;
GRANT EXECUTE ON FUNCTION underprompt.enter, underprompt.tenant TO :reader, :revealer;
GRANT SELECT ON underprompt.install, underprompt.migrations TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.tenants, underprompt.policies TO :keeper;
GRANT SELECT, INSERT, DELETE ON underprompt.vault, underprompt.conversation_rules TO :keeper;
