-- While a tenant's key is out of reach no entry can join a chain. This one says only that a request was turned away.
CREATE OR REPLACE FUNCTION underprompt.append_keyless(of_tenant text, person text, way text, deed text, aim text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  WITH entry AS (
    INSERT INTO underprompt.audit_log (
      tenant, at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied,
      chain, position, link
    )
    SELECT $1, clock_timestamp(), $2, $3, $4, $5,
      coalesce((SELECT policy_version FROM underprompt.tenants WHERE tenant = $1), 0), 'no_key', 0, '{}', 0, 0, -1, 0, ''
    WHERE underprompt.is_tenant_id($1)
    RETURNING at
  )
  INSERT INTO underprompt.audit_counts AS counts SELECT $1, date_bin('15 minutes', at, '2000-01-01Z'), 0, 1 FROM entry
  ON CONFLICT (tenant, period, chain) DO UPDATE SET refusals = counts.refusals + 1;
END $$;

GRANT EXECUTE ON FUNCTION underprompt.append_keyless TO :keeper;
