-- A scope is a signature, then an expiry, the readable entities and a tenant, parted by chr(30).
-- The signature also covers the statement's own text, so a scope is of no use to any other SQL.

-- The tenant whose rows the running statement may read, or null. The key is read each time, and only as columns: a
-- constant or a variable would put it in a plan, and a caller has ways to see plans.
CREATE OR REPLACE FUNCTION underprompt.tenant(scope text) RETURNS text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM underprompt.signing_key WHERE left(scope, 64) = encode(sha256(outer_pad || sha256(
    inner_pad || convert_to(substr(scope, 65) || chr(30) || current_query(), 'UTF8'))), 'hex');
  IF FOUND THEN
    IF split_part(scope, chr(30), 2)::float8 >= date_part('epoch', statement_timestamp()) THEN
      RETURN split_part(scope, chr(30), 4);
    END IF;
  END IF;
  -- A worker, which binds its scope, gets an error: with a slow clock or an old key it would take no rows for the answer.
  IF strpos(current_query(), '::underprompt.scope') > 0 THEN
    RAISE EXCEPTION 'the scope has expired, or has another key' USING ERRCODE = CASE WHEN FOUND THEN 'UP001' ELSE '42501' END;
  END IF;
  RETURN NULL;
END $$;

-- Whether the statement that is being planned has a scope for this entity. It is marked IMMUTABLE so that it runs first
-- and costs nothing afterwards. Unsigned SQL thus gets a plan that reads no table, and its predicates meet no row that
-- an error could quote. A temporary function or type could run its caller's code in signed SQL.
CREATE OR REPLACE FUNCTION underprompt.may_plan(entity text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  scope pg_catalog.text := pg_catalog.current_setting('underprompt.scope', true);
BEGIN
  IF pg_catalog.pg_my_temp_schema() OPERATOR(pg_catalog.<>) 0::pg_catalog.oid THEN
    RAISE EXCEPTION 'the views are closed to a session with temporary objects' USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN underprompt.tenant(scope) IS NOT NULL AND pg_catalog.array_position(
    pg_catalog.string_to_array(pg_catalog.split_part(scope, E'\x1e', 3), E'\x1f'), entity) IS NOT NULL;
END $$;

-- A plan is made for a tenant of average size, and serves them all. A statement that opens with a comment is one
-- tenant's alone, and this names that tenant to the planner. It can only narrow a view.
CREATE OR REPLACE FUNCTION underprompt.planned_tenant() RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN CASE WHEN starts_with(current_query(), '/*')
    THEN split_part(current_setting('underprompt.scope', true), chr(30), 4) END;
END $$;

-- The tenants that an average plan would serve badly, by the planner's own statistics: those far larger than the
-- average, and (as a null) all of them where a large table has only a few.
CREATE OR REPLACE FUNCTION underprompt.unusual_tenants() RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT DISTINCT CASE WHEN tenants > 16 THEN tenant END
  FROM underprompt.install, jsonb_each(catalog -> 'entities') listed(name, entity), LATERAL (
    SELECT * FROM pg_stats WHERE schemaname = coalesce(entity ->> 'schema', 'public')::name
      AND tablename = coalesce(entity ->> 'table', name)::name AND attname = (entity ->> 'tenant_column')::name OFFSET 0
  ) known, LATERAL (
    SELECT reltuples, greatest(n_distinct, -n_distinct * reltuples) AS tenants
    FROM pg_class WHERE oid = to_regclass(format('%I.%I', schemaname, tablename))
  ) sized, unnest(most_common_vals::text::text[], most_common_freqs) common(tenant, share)
  WHERE CASE WHEN tenants > 16 THEN share * tenants > 4 AND share * reltuples > 2000 ELSE reltuples > 50000 END
$$;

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
    -- One row that would exhaust the stack must not stop every read of its tenant.
    IF jsonb_path_exists(document, 'strict $.**{100}') THEN RETURN NULL; END IF;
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
  underprompt.tenant, underprompt.may_plan, underprompt.planned_tenant, underprompt.hides_no_rows,
  underprompt.json_without TO :reader, :revealer;
GRANT EXECUTE ON FUNCTION underprompt.unusual_tenants TO :keeper;
GRANT SELECT ON underprompt.install, underprompt.migrations TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.tenants, underprompt.policies TO :keeper;
GRANT SELECT, INSERT, DELETE ON underprompt.vault, underprompt.conversation_rules TO :keeper;
