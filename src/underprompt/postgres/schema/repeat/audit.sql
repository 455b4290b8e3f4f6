-- The one way into the log. `vault/chain.py` explains the hashes, and `log/ledger.py` fills `step`.
CREATE OR REPLACE FUNCTION underprompt.append(
  step jsonb, secret bytea, record_keys bytea, hints text, batch bytea, note bytea
) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  chains constant integer := 16;
  of_tenant text := step ->> 0;
  of_conversation bytea := decode(step ->> 13, 'hex');
  is_ok boolean := step ->> 6 = 'ok';
  free_chain integer := floor(random() * chains);
  head underprompt.audit_chains;
  batch_start bytea;
  new_id bigint;
  new_at timestamptz;
  new_link bytea;
  quarter timestamptz;
BEGIN
  -- A writer holds a chain until its transaction ends. Only when all are taken does it wait.
  FOR attempt IN 1..chains LOOP
    EXIT WHEN pg_try_advisory_xact_lock(hashtextextended(of_tenant, free_chain));
    free_chain := (free_chain + 1) % chains;
  END LOOP;
  SELECT * INTO head FROM underprompt.audit_chains WHERE tenant = of_tenant AND chain = free_chain FOR UPDATE;

  -- After the lock, so that no write slips past `keys destroy`, which takes every chain.
  PERFORM FROM underprompt.tenants WHERE tenant = of_tenant AND revision = coalesce(step ->> 12, revision);
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  IF of_conversation IS NOT NULL THEN
    IF (step -> 14)::integer <> (
      SELECT count(*) FROM underprompt.conversation_rules WHERE tenant = of_tenant AND conversation = of_conversation
    ) THEN
      RETURN false;
    ELSIF (step -> 14)::integer > 0 THEN
      UPDATE underprompt.conversation_rules SET used_at = now()
      WHERE tenant = of_tenant AND conversation = of_conversation AND used_at < now() - interval '1 day';
    END IF;
  END IF;
  FOR presumed IN 1..coalesce(jsonb_array_length(step -> -1 -> 'batches'), 0) LOOP
    batch_start := decode(step -> -1 -> 'batches' ->> presumed - 1, 'hex');
    PERFORM FROM underprompt.vault
    WHERE tenant = of_tenant AND holder = decode(step -> -1 ->> 'holder', 'hex') AND expires_at > now()
      AND substr(sealed, 1, length(batch_start)) = batch_start
    ORDER BY id DESC LIMIT 1;
    IF NOT FOUND THEN
      RETURN false;
    END IF;
  END LOOP;

  new_id := nextval('underprompt.audit_log_id_seq');
  new_at := clock_timestamp();
  new_link := sha256(secret || head.state || int8send(new_id) || timestamptz_send(new_at));
  INSERT INTO underprompt.audit_log OVERRIDING SYSTEM VALUE VALUES (
    of_tenant, new_id, new_at, step ->> 1, step ->> 2, step ->> 3, step ->> 4, (step -> 5)::integer, step ->> 6,
    (step -> 7)::float8, (step ->> 8)::json, (step -> 9)::integer, (step -> 10)::integer, (step ->> 11)::json,
    head.chain, head.position + 1, new_link
  );
  IF record_keys IS NOT NULL THEN
    INSERT INTO underprompt.audit_records (tenant, entry, sealed) VALUES (of_tenant, new_id, record_keys);
  END IF;
  IF batch IS NOT NULL THEN
    INSERT INTO underprompt.vault (tenant, holder, actor, hints, sealed, expires_at) VALUES (
      of_tenant, decode(step ->> 15, 'hex'), step ->> 1, hints, batch, now() + make_interval(secs => (step -> 16)::float8)
    );
  END IF;
  IF note IS NOT NULL THEN
    INSERT INTO underprompt.history (tenant, person, conversation, has_words, has_marks, sealed) VALUES (
      of_tenant, decode(step ->> 17, 'hex'), decode(step ->> 18, 'hex'), (step -> 19)::boolean, (step -> 20)::boolean, note
    );
  END IF;

  quarter := date_bin('15 minutes', new_at, '2000-01-01Z');
  IF head.period <> quarter THEN
    INSERT INTO underprompt.audit_counts AS counts VALUES (of_tenant, head.period, head.reads, head.refusals, head.chain)
    ON CONFLICT (tenant, period, chain)
    DO UPDATE SET reads = counts.reads + excluded.reads, refusals = counts.refusals + excluded.refusals;
    head.reads := 0;
    head.refusals := 0;
  END IF;
  UPDATE underprompt.audit_chains
  SET position = head.position + 1, state = sha256(secret || new_link), period = quarter,
    reads = head.reads + (is_ok AND (step ->> 11 IS NOT NULL OR step ->> 3 IN ('query', 'search')))::integer,
    refusals = head.refusals + (NOT is_ok)::integer
  WHERE tenant = of_tenant AND chain = free_chain;
  RETURN true;
END $$;

-- The one way out of it.
CREATE OR REPLACE FUNCTION underprompt.prune_log(of_tenant text, last_id bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('underprompt.pruning', 'on', true);
  DELETE FROM underprompt.audit_log WHERE tenant = of_tenant AND id <= last_id;
  PERFORM set_config('underprompt.pruning', '', true);
  DELETE FROM underprompt.audit_records WHERE tenant = of_tenant AND entry <= last_id;
  DELETE FROM underprompt.audit_sightings WHERE tenant = of_tenant AND entry <= last_id;
  DELETE FROM underprompt.audit_counts WHERE tenant = of_tenant
    AND period + interval '15 minutes' <= (SELECT min(at) FROM underprompt.audit_log WHERE tenant = of_tenant);
END $$;

CREATE OR REPLACE FUNCTION underprompt.refuse_change() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('underprompt.pruning', true) = 'on' THEN
    RETURN NULL;
  END IF;
  RAISE EXCEPTION 'underprompt.audit_log is append-only' USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE OR REPLACE FUNCTION underprompt.refuse_early_prune() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM pruned WHERE at > now() - interval '168 hours') THEN
    RAISE EXCEPTION 'underprompt.audit_log is append-only: an entry stays for at least 7 days'
    USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON underprompt.audit_log
FOR EACH STATEMENT EXECUTE FUNCTION underprompt.refuse_change();
CREATE OR REPLACE TRIGGER kept_a_week AFTER DELETE ON underprompt.audit_log REFERENCING OLD TABLE AS pruned
FOR EACH STATEMENT EXECUTE FUNCTION underprompt.refuse_early_prune();

GRANT EXECUTE ON FUNCTION underprompt.append, underprompt.prune_log TO :keeper;
GRANT SELECT ON underprompt.audit_log, underprompt.audit_counts TO :keeper;
-- Locking a row takes the right to update some column of it.
GRANT SELECT, INSERT, UPDATE (period) ON underprompt.audit_chains TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.audit_records, underprompt.audit_sightings TO :keeper;
