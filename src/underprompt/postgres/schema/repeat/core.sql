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

-- The tenant whose rows of this entity the running statement may read, or null. A policy names no entity.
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
      AND (entity IS NULL OR strpos(split_part(scope, chr(30), 3), chr(31) || entity || chr(31)) > 0) THEN
      RETURN split_part(scope, chr(30), 4);
    END IF;
  END IF;
  RETURN NULL;
END $$;

-- A temporary function or type could run a caller's own code on other tenants' rows, or on their statistics.
-- This is marked IMMUTABLE so that it runs first, as a statement is planned, and costs nothing afterwards.
CREATE OR REPLACE FUNCTION underprompt.has_no_temporary_objects() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF pg_catalog.pg_my_temp_schema() OPERATOR(pg_catalog.<>) 0::pg_catalog.oid THEN
    RAISE EXCEPTION 'the views are closed to a session with temporary objects' USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN true;
END $$;

-- Lets the policy that `apply --rls` gives everyone else lapse once the host writes its own, which it would override.
-- Every role may run it. It is marked IMMUTABLE so that it costs their queries nothing; a new policy plans them again.
CREATE OR REPLACE FUNCTION underprompt.has_own_policies(host_table regclass) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_policy WHERE polrelid = host_table AND NOT starts_with(polname, 'underprompt_'));
END $$;
GRANT EXECUTE ON FUNCTION underprompt.has_own_policies TO PUBLIC;

-- A restrictive policy of the host's would hide rows from the views with no sign. Like the above, it runs once a plan.
CREATE OR REPLACE FUNCTION underprompt.hides_no_rows(host_table regclass) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM pg_policy
             WHERE polrelid = host_table AND NOT polpermissive AND polcmd IN ('r', '*') AND 0 = ANY(polroles)) THEN
    RAISE EXCEPTION 'a policy on % would hide rows from the views', host_table USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN true;
END $$;

-- JSON with a path taken out. As in the catalog, an array adds no segment to the path.
CREATE OR REPLACE FUNCTION underprompt.json_without(document jsonb, path text[]) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  IF jsonb_typeof(document) = 'array' THEN
    RETURN (SELECT coalesce(jsonb_agg(underprompt.json_without(item, path) ORDER BY place), '[]')
            FROM jsonb_array_elements(document) WITH ORDINALITY items(item, place));
  ELSIF document -> path[1] IS NULL THEN
    RETURN document;
  ELSIF cardinality(path) = 1 THEN
    RETURN document - path[1];
  END IF;
  RETURN jsonb_set(document, path[:1], underprompt.json_without(document -> path[1], path[2:]));
END $$;

GRANT USAGE ON SCHEMA underprompt TO :reader, :revealer, :keeper;
GRANT SELECT ON underprompt.turnstile TO :reader, :revealer;
GRANT EXECUTE ON FUNCTION
  underprompt.enter, underprompt.tenant, underprompt.has_no_temporary_objects, underprompt.hides_no_rows,
  underprompt.json_without TO :reader, :revealer;
GRANT SELECT ON underprompt.install, underprompt.migrations TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.tenants, underprompt.policies TO :keeper;
GRANT SELECT, INSERT, DELETE ON underprompt.vault, underprompt.conversation_rules TO :keeper;
