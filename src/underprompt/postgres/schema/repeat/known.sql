-- The triggers are made anew, so every feed scans once and needs none of this.
DELETE FROM underprompt.write_queue;

-- What an entity's triggers have queued for a tenant since a snapshot, in whatever order it was committed.
-- The `epoch` changes with all that they can't see: a truncation, a partition, a pause. It is null while they see too little.
-- The `keys` are null if any row may have changed. `entries` counts every tenant's, and stops at `most`.
CREATE OR REPLACE FUNCTION underprompt.queued_writes(
  of_entity text, trigger_function name, of_tenant text, since pg_snapshot, most bigint,
  OUT epoch bigint, OUT keys jsonb, OUT entries bigint
) LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  SELECT sum(hashtext(ROW(t.oid, t.xmin, c.relfilenode)::text)) INTO epoch
  FROM pg_proc p
  JOIN pg_depend d ON (d.refclassid, d.refobjid, d.classid) = ('pg_proc'::regclass, p.oid, 'pg_trigger'::regclass)
  JOIN pg_trigger t ON t.oid = d.objid
  JOIN pg_class c ON c.oid = t.tgrelid
  WHERE p.proname = trigger_function
  HAVING bool_and(t.tgenabled = 'A' AND (c.relkind = 'p' OR c.relkind = 'r' AND NOT c.relhassubclass));

  SELECT count(*), CASE
    WHEN since IS NOT NULL AND count(*) < most AND bool_or(is_ours AND key IS NULL OR has_displaced) IS NOT TRUE
    THEN coalesce(jsonb_agg(jsonb_build_array(bucket, key)) FILTER (WHERE is_ours), '[]') END
  INTO entries, keys
  FROM (
    SELECT key, bucket, entity = of_entity AND coalesce(tenant = of_tenant, true) AS is_ours,
      EXISTS (SELECT FROM unnest(displaced) old WHERE NOT pg_visible_in_snapshot(old, since)) AS has_displaced
    FROM underprompt.write_queue
    WHERE writer >= pg_snapshot_xmax(since) OR writer = ANY(ARRAY(SELECT pg_snapshot_xip(since))) LIMIT most
  ) unseen;
END $$;

GRANT EXECUTE ON FUNCTION underprompt.queued_writes(text, name, text, pg_snapshot, bigint) TO :keeper;
GRANT SELECT ON underprompt.digest_key, underprompt.write_queue TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE
  ON underprompt.feeds, underprompt.feed_buckets, underprompt.known_records, underprompt.known_values TO :keeper;
