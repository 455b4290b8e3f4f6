--
-- PostgreSQL database dump
--

\restrict mCZSAIbw92ZOWq8DS2iwT6e00II0Q18U4m7GpEU5n4ct7WkruzWfdVozlarvbp2

-- Dumped from database version 15.18
-- Dumped by pg_dump version 15.18

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: underprompt; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA underprompt;


--
-- Name: underprompt_reader; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA underprompt_reader;


--
-- Name: underprompt_revealer; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA underprompt_revealer;


--
-- Name: pg_trgm; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;


--
-- Name: EXTENSION pg_trgm; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pg_trgm IS 'text similarity measurement and index searching based on trigrams';


--
-- Name: vector; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


--
-- Name: EXTENSION vector; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


--
-- Name: append(jsonb, bytea, bytea, text, bytea, bytea); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.append(step jsonb, secret bytea, record_keys bytea, hints text, batch bytea, note bytea) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
  chains constant integer := 16;
  of_tenant text := step ->> 0;
  of_conversation bytea := decode(step ->> 13, 'hex');
  is_ok boolean := step ->> 6 = 'ok';
  free_chain integer := floor(random() * chains);
  head underprompt.audit_chains;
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
    INSERT INTO underprompt.audit_counts AS counts VALUES (of_tenant, head.period, head.reads, head.refusals)
    ON CONFLICT (tenant, period)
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


--
-- Name: append_keyless(text, text, text, text, text); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.append_keyless(of_tenant text, person text, way text, deed text, aim text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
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
  ON CONFLICT (tenant, period) DO UPDATE SET refusals = counts.refusals + 1;
END $_$;


--
-- Name: empty_stores(text); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.empty_stores(of_tenant text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
  store text;
BEGIN
  FOR store IN SELECT name FROM underprompt.tenant_stores() LOOP
    EXECUTE format('DELETE FROM %s WHERE tenant = $1', store) USING of_tenant;
  END LOOP;
END $_$;


--
-- Name: enter(text); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.enter(scope text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
  -- Otherwise a worker with a slow clock would read no rows and take that for the answer.
  IF split_part(scope, chr(30), 2)::bigint < date_part('epoch', statement_timestamp()) THEN
    RAISE EXCEPTION 'the scope has expired' USING ERRCODE = 'UP001';
  END IF;
  RETURN set_config('underprompt.scope', scope, true) IS NOT NULL;
END $$;


--
-- Name: has_no_temporary_objects(); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.has_no_temporary_objects() RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
  IF pg_catalog.pg_my_temp_schema() OPERATOR(pg_catalog.<>) 0::pg_catalog.oid THEN
    RAISE EXCEPTION 'the views are closed to a session with temporary objects' USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN true;
END $$;


--
-- Name: has_own_policies(regclass); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.has_own_policies(host_table regclass) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_policy WHERE polrelid = host_table AND NOT starts_with(polname, 'underprompt_'));
END $$;


--
-- Name: hides_no_rows(regclass); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.hides_no_rows(host_table regclass) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF EXISTS (SELECT FROM pg_policy
             WHERE polrelid = host_table AND NOT polpermissive AND polcmd IN ('r', '*') AND 0 = ANY(polroles)) THEN
    RAISE EXCEPTION 'a policy on % would hide rows from the views', host_table USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN true;
END $$;


--
-- Name: is_tenant_id(text); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.is_tenant_id(text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$BEGIN RETURN $1::integer::text = $1; EXCEPTION WHEN data_exception THEN RETURN false; END$_$;


--
-- Name: json_without(jsonb, text[]); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.json_without(document jsonb, path text[]) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE STRICT
    AS $$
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


--
-- Name: prune_log(text, bigint); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.prune_log(of_tenant text, last_id bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  PERFORM set_config('underprompt.pruning', 'on', true);
  DELETE FROM underprompt.audit_log WHERE tenant = of_tenant AND id <= last_id;
  PERFORM set_config('underprompt.pruning', '', true);
  DELETE FROM underprompt.audit_records WHERE tenant = of_tenant AND entry <= last_id;
  DELETE FROM underprompt.audit_sightings WHERE tenant = of_tenant AND entry <= last_id;
  DELETE FROM underprompt.audit_counts WHERE tenant = of_tenant
    AND period + interval '15 minutes' <= (SELECT min(at) FROM underprompt.audit_log WHERE tenant = of_tenant);
END $$;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('underprompt.pruning', true) = 'on' THEN
    RETURN NULL;
  END IF;
  RAISE EXCEPTION 'underprompt.audit_log is append-only' USING ERRCODE = 'insufficient_privilege';
END $$;


--
-- Name: refuse_early_prune(); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.refuse_early_prune() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF EXISTS (SELECT FROM pruned WHERE at > now() - interval '168 hours') THEN
    RAISE EXCEPTION 'underprompt.audit_log is append-only: an entry stays for at least 7 days'
    USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN NULL;
END $$;


--
-- Name: tenant(text); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.tenant(entity text) RETURNS text
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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


--
-- Name: tenant_stores(); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.tenant_stores() RETURNS TABLE(name text, key text[], sealed text[])
    LANGUAGE sql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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
    AND relname NOT IN ('tenants', 'audit_log', 'audit_chains', 'audit_counts')
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = store.oid AND attname = 'tenant')
  ORDER BY relname
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: contact; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.contact (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    full_name text,
    email text,
    city text,
    team text,
    notes text
);


--
-- Name: organisation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.organisation (
    id integer NOT NULL
);


--
-- Name: approvals; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.approvals (
    tenant text NOT NULL,
    owner bytea NOT NULL,
    digest bytea NOT NULL,
    id bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: audit_chains; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.audit_chains (
    tenant text NOT NULL,
    chain smallint NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    state bytea NOT NULL,
    period timestamp with time zone,
    reads integer DEFAULT 0 NOT NULL,
    refusals integer DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');


--
-- Name: audit_counts; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.audit_counts (
    tenant text NOT NULL,
    period timestamp with time zone NOT NULL,
    reads integer NOT NULL,
    refusals integer NOT NULL
);


--
-- Name: audit_log; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.audit_log (
    tenant text NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    purpose text NOT NULL,
    policy_version integer NOT NULL,
    outcome text NOT NULL COLLATE pg_catalog."C",
    latency_ms double precision NOT NULL,
    arguments json NOT NULL,
    masked integer NOT NULL,
    denied integer NOT NULL,
    records json,
    chain smallint NOT NULL,
    "position" bigint NOT NULL,
    link bytea NOT NULL
);


--
-- Name: audit_log_id_seq; Type: SEQUENCE; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME underprompt.audit_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: audit_records; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.audit_records (
    tenant text NOT NULL,
    entry bigint NOT NULL,
    is_indexed boolean DEFAULT false NOT NULL,
    sealed bytea NOT NULL
);
ALTER TABLE ONLY underprompt.audit_records ALTER COLUMN sealed SET STORAGE EXTERNAL;


--
-- Name: audit_sightings; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.audit_sightings (
    tenant text NOT NULL,
    record bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    entry bigint NOT NULL
);


--
-- Name: broken_glass; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.broken_glass (
    tenant text NOT NULL,
    owner bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: conversation_rules; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.conversation_rules (
    tenant text NOT NULL,
    conversation bytea NOT NULL,
    digest bytea NOT NULL,
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    rules text NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: digest_key; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.digest_key (
    only_row boolean DEFAULT true NOT NULL,
    key bytea NOT NULL,
    CONSTRAINT digest_key_only_row_check CHECK (only_row)
);


--
-- Name: feed_buckets; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.feed_buckets (
    tenant text NOT NULL,
    feed bigint NOT NULL,
    bucket integer NOT NULL,
    checksum bigint NOT NULL,
    sealed bytea NOT NULL
);
ALTER TABLE ONLY underprompt.feed_buckets ALTER COLUMN sealed SET STORAGE EXTERNAL;


--
-- Name: feeds; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.feeds (
    tenant text NOT NULL,
    feed bigint NOT NULL,
    name text NOT NULL,
    entity text NOT NULL,
    checksum bigint DEFAULT 0 NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    records bigint DEFAULT 0 NOT NULL,
    mark bigint,
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    current_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
);


--
-- Name: history; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.history (
    tenant text NOT NULL,
    person bytea NOT NULL,
    conversation bytea NOT NULL,
    id bigint NOT NULL,
    noted_at timestamp with time zone DEFAULT now() NOT NULL,
    has_words boolean DEFAULT false NOT NULL,
    has_marks boolean DEFAULT false NOT NULL,
    sealed bytea
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY underprompt.history ALTER COLUMN sealed SET STORAGE EXTERNAL;


--
-- Name: history_id_seq; Type: SEQUENCE; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME underprompt.history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: install; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.install (
    only_row boolean DEFAULT true NOT NULL,
    keyring bytea NOT NULL,
    catalog_fingerprint text NOT NULL,
    not_null jsonb NOT NULL,
    role_prefix text NOT NULL,
    row_security boolean NOT NULL,
    CONSTRAINT install_only_row_check CHECK (only_row)
);


--
-- Name: known_records; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.known_records (
    tenant text NOT NULL,
    feed bigint NOT NULL,
    record bigint NOT NULL,
    sealed_key bytea NOT NULL,
    digests bigint[] NOT NULL
);


--
-- Name: known_values; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.known_values (
    digest bigint NOT NULL,
    site bigint NOT NULL,
    record bigint NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: memories; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.memories (
    tenant text NOT NULL,
    person bytea NOT NULL,
    id bytea NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now()
);


--
-- Name: passwords; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.passwords (
    only_row boolean DEFAULT true NOT NULL,
    reader bytea,
    revealer bytea,
    keeper bytea,
    CONSTRAINT passwords_only_row_check CHECK (only_row)
);


--
-- Name: policies; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.policies (
    tenant text NOT NULL,
    version integer NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    saved_by text NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: search_documents; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.search_documents (
    tenant text NOT NULL,
    index bigint NOT NULL,
    record text NOT NULL COLLATE pg_catalog."C",
    key bytea NOT NULL,
    words tsvector NOT NULL,
    body text NOT NULL,
    prose text NOT NULL
);


--
-- Name: search_indexes; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.search_indexes (
    tenant text NOT NULL,
    index bigint NOT NULL,
    entity text NOT NULL,
    tightening text,
    policy_version integer NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL,
    is_built boolean DEFAULT false NOT NULL,
    known_state text NOT NULL,
    swept_at timestamp with time zone DEFAULT now() NOT NULL,
    writes bigint DEFAULT 0 NOT NULL,
    embedded jsonb DEFAULT '{}'::jsonb NOT NULL
);


--
-- Name: search_queue; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.search_queue (
    tenant text NOT NULL,
    index bigint NOT NULL,
    record text NOT NULL COLLATE pg_catalog."C",
    key bytea NOT NULL,
    ticket bigint NOT NULL
);


--
-- Name: search_queue_ticket_seq; Type: SEQUENCE; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_queue ALTER COLUMN ticket ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME underprompt.search_queue_ticket_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: search_vectors; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.search_vectors (
    tenant text NOT NULL,
    index bigint NOT NULL,
    record text NOT NULL COLLATE pg_catalog."C",
    model bigint NOT NULL,
    embedding public.vector NOT NULL
);
ALTER TABLE ONLY underprompt.search_vectors ALTER COLUMN embedding SET STORAGE MAIN;


--
-- Name: search_vocabulary; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.search_vocabulary (
    tenant text NOT NULL,
    index bigint NOT NULL,
    word text NOT NULL COLLATE pg_catalog."C",
    documents integer NOT NULL
);


--
-- Name: sign_ins; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.sign_ins (
    tenant text NOT NULL,
    digest bytea NOT NULL,
    actor text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: signing_key; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.signing_key (
    only_row boolean DEFAULT true NOT NULL,
    inner_pad bytea NOT NULL,
    outer_pad bytea NOT NULL,
    CONSTRAINT signing_key_only_row_check CHECK (only_row)
);


--
-- Name: tenants; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.tenants (
    tenant text NOT NULL,
    keyring bytea NOT NULL,
    policy_version integer DEFAULT 0 NOT NULL,
    revision text DEFAULT (gen_random_uuid())::text NOT NULL,
    log_start bytea,
    rotated_at timestamp with time zone,
    destroyed_at timestamp with time zone
);


--
-- Name: turnstile; Type: VIEW; Schema: underprompt; Owner: -
--

CREATE VIEW underprompt.turnstile AS
 SELECT;


--
-- Name: vault; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.vault (
    tenant text NOT NULL,
    holder bytea NOT NULL,
    id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    hints text NOT NULL,
    sealed bytea NOT NULL,
    actor text
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY underprompt.vault ALTER COLUMN hints SET STORAGE EXTERNAL;
ALTER TABLE ONLY underprompt.vault ALTER COLUMN sealed SET STORAGE EXTERNAL;


--
-- Name: vault_id_seq; Type: SEQUENCE; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.vault ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME underprompt.vault_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: writes; Type: TABLE; Schema: underprompt; Owner: -
--

CREATE TABLE underprompt.writes (
    entity text NOT NULL,
    statements bigint DEFAULT 1 NOT NULL
);


--
-- Name: #contact; Type: VIEW; Schema: underprompt_reader; Owner: -
--

CREATE VIEW underprompt_reader."#contact" AS
 SELECT contact.id,
    contact.full_name,
    contact.email,
    contact.city,
    contact.team,
    contact.notes,
    ARRAY[(contact.id)::text] AS "#key",
    ((hash_record_extended(ROW(contact.id), (0)::bigint) & (1023)::bigint))::integer AS "#bucket",
    hash_record_extended(ROW(contact.id, contact.xmin), (0)::bigint) AS "#version"
   FROM public.contact contact
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('contact'::text) AS tenant) IS NOT NULL) AND (contact.organisation_id = ( SELECT (underprompt.tenant('contact'::text))::integer AS tenant)));


--
-- Name: #organisation; Type: VIEW; Schema: underprompt_reader; Owner: -
--

CREATE VIEW underprompt_reader."#organisation" AS
 SELECT organisation.id,
    ARRAY[(organisation.id)::text] AS "#key",
    ((hash_record_extended(ROW(organisation.id), (0)::bigint) & (1023)::bigint))::integer AS "#bucket",
    hash_record_extended(ROW(organisation.id, organisation.xmin), (0)::bigint) AS "#version"
   FROM public.organisation organisation
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('organisation'::text) AS tenant) IS NOT NULL) AND (organisation.id = ( SELECT (underprompt.tenant('organisation'::text))::integer AS tenant)));


--
-- Name: contact; Type: VIEW; Schema: underprompt_reader; Owner: -
--

CREATE VIEW underprompt_reader.contact AS
 SELECT contact.id,
    contact.full_name,
    contact.email,
    contact.city,
    contact.team,
    contact.notes,
    contact.id AS "#id",
    contact.organisation_id AS "#organisation_id"
   FROM public.contact contact
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('contact'::text) AS tenant) IS NOT NULL) AND (contact.organisation_id = ( SELECT (underprompt.tenant('contact'::text))::integer AS tenant)));


--
-- Name: organisation; Type: VIEW; Schema: underprompt_reader; Owner: -
--

CREATE VIEW underprompt_reader.organisation AS
 SELECT organisation.id,
    organisation.id AS "#id"
   FROM public.organisation organisation
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('organisation'::text) AS tenant) IS NOT NULL) AND (organisation.id = ( SELECT (underprompt.tenant('organisation'::text))::integer AS tenant)));


--
-- Name: contact; Type: VIEW; Schema: underprompt_revealer; Owner: -
--

CREATE VIEW underprompt_revealer.contact AS
 SELECT contact.id,
    contact.full_name,
    contact.email,
    contact.city,
    contact.team,
    contact.notes,
    contact.id AS "#id",
    contact.organisation_id AS "#organisation_id"
   FROM public.contact contact
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('contact'::text) AS tenant) IS NOT NULL) AND (contact.organisation_id = ( SELECT (underprompt.tenant('contact'::text))::integer AS tenant)));


--
-- Name: organisation; Type: VIEW; Schema: underprompt_revealer; Owner: -
--

CREATE VIEW underprompt_revealer.organisation AS
 SELECT organisation.id,
    organisation.id AS "#id"
   FROM public.organisation organisation
  WHERE (underprompt.has_no_temporary_objects() AND (( SELECT underprompt.tenant('organisation'::text) AS tenant) IS NOT NULL) AND (organisation.id = ( SELECT (underprompt.tenant('organisation'::text))::integer AS tenant)));


--
-- Data for Name: contact; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.contact (id, organisation_id, full_name, email, city, team, notes) FROM stdin;
1	1	Zuleika Quintanar	zuleika@example.org	Teruel	north	Wants the boiler serviced before the winter.
2	1	Osric Fenwick	osric@example.org	Hexham	south	Asked for a second quote for the garden wall.
\.


--
-- Data for Name: organisation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.organisation (id) FROM stdin;
1
\.


--
-- Data for Name: approvals; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.approvals (tenant, owner, digest, id, created_at, expires_at, sealed) FROM stdin;
1	\\x490be0109b9aad4aa32d083a4bedf70d	\\x7f21980a2077b0bebaaf92af4ff8bded2b6bdc8b555c61bd6c9d3a3a3dcecb3c	\\x267e53a5ab0421c953ffab2048c409be	2027-01-02 10:48:40.965127+00	2200-01-01 00:00:00+00	\\x0002f67d3becebbea0955ea542c1d0358ecf54e5144843c148e68ec8428acd8ac47beb4fe485c2487b6006f73c385a1e379159c8832d94b518503f5bcefd8b25bd8a99a91379ad94f5967dc0db1c8fa80c6a32416133c95872a0e9da4129d57d4dc79ea48c4bc95452f6283589f96e5f867fc91024f96a5add3f7b069520424964e1d86ae7cf12c111ce99f05a2bdf88e07b4f5afbbccc40b0b9e30c4877b25931266ebeeaeaaec90a9916a395b063f5248e5ab53112df03bd1af841863423be3db33c6dd47331c0eb2682e029e7e72a62bd1f89e6fa03ce9d89c27aaf7bce878204fa59a25a0e57898bf346ac396ecd9e5ca3733ab4a0363f4f21bef417c1e325d6ef
\.


--
-- Data for Name: audit_chains; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_chains (tenant, chain, "position", state, period, reads, refusals) FROM stdin;
1	1	0	\\x3389d3a7cadd6f69c89355329ee61728bd589e52d1fd19be9a14780d25cf6f86	\N	0	0
1	2	0	\\x209d24ae04dd764dc31a99bdb71837d390febd438c3538841337e366a568a809	\N	0	0
1	4	0	\\x255e9033f73a5b2860c22e296664ab432cdcc32f94eb878f3e67b8edf7d3a534	\N	0	0
1	5	0	\\xaf727c00f56b2e70ffdfd641b4f180fb498cab5ed1614dc704c2e221f202b36f	\N	0	0
1	6	0	\\xa5df3976437b356e44eef948ccd0b00adc59b19634a343422edff0a5a9e65b9e	\N	0	0
1	10	0	\\x4d2a6ae83256671a1f50d1c844f66f8124d4a06fda2e88a9486fc81d16eeedbd	\N	0	0
1	11	0	\\x46d86fb87ae580b1e256d1f6cb6a26e6689b2d327194cc2dfb75202450df2aa4	\N	0	0
1	12	0	\\xe5cefebcc7e03c153ea929ae87eb623d2b6bcf57f916d8422582b1c335999f05	\N	0	0
1	13	0	\\xea9ab22d0c8c094bb89d51b1719db22b5d277095750e557ccfe1cf98613a0712	\N	0	0
1	14	0	\\xf32b4f1993c79c1eb1705630711c1c75fd181d2c955ac1c617cd276bec3da171	\N	0	0
1	15	0	\\x1614157be80a691d65581c2ed3f512510e6da150eb260d602c6968bae71e5892	\N	0	0
1	8	1	\\x2567e79e6bb830f331a73f804a3f9f6614c13c99ea812733e4e34cab8c3cc64e	2027-01-02 10:45:00+00	0	0
1	3	2	\\x95953ea3507eb2bbea9bcd2b96ccb84f304cc376acdcdd23acf880c3c0fd22b0	2027-01-02 10:45:00+00	0	0
1	7	1	\\xece36025390718c13f81a222aeea757072d43f7c1ba047992c6f62f71cd22736	2027-01-02 10:45:00+00	1	0
1	9	1	\\x7749195988c5d305dc73f76ea878f10ecd49ba51dd487a835387d0dc0af5f213	2027-01-02 10:45:00+00	0	0
1	0	2	\\x104c507e0f35a6335c711f00217dba703a5e1bdc5fcde43fc98ae12678b623a3	2027-01-02 10:45:00+00	0	0
\.


--
-- Data for Name: audit_counts; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_counts (tenant, period, reads, refusals) FROM stdin;
\.


--
-- Data for Name: audit_log; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_log (tenant, id, at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied, records, chain, "position", link) FROM stdin;
1	1	2027-01-02 10:48:40.754131+00	operator	cli	policy	administration	1	ok	0	{"before":{},"after":{"allow":1}}	0	0	\N	3	1	\\x8279ebe64a9a6d186288f58331c36ace85f7d73e7245ac3686fda93e9825737f
1	2	2027-01-02 10:48:40.759467+00	operator	cli	policy	administration	2	ok	0	{"before":{"allow":1},"after":{"allow":1,"rules":[{"pattern":"contact.city","strategy":"redact"}]}}	0	0	\N	3	2	\\x8ec3ab038c765e30644928d4150e29141abdd835b08ac2e74fe6ea74939b7e78
1	3	2027-01-02 10:48:40.765357+00	operator	cli	keys rotate	administration	2	ok	0	{"keys":"data"}	0	0	\N	8	1	\\x1301ba7c390c7e2b0f1016fc7d6211e0ebecb1350339a7352312ae230fdfc023
1	4	2027-01-02 10:48:40.912483+00	ana	python	history	general	2	ok	106.555	{}	1	0	\N	0	1	\\x639950696a17d88a67853c3135b5496a87f7662c001516d67bdbe1a4ea57fac6
1	5	2027-01-02 10:48:40.929148+00	ana	python	query	general	2	ok	7.346	{"entity":"contact"}	6	0	{"contact":2,"organisation":1}	7	1	\\x5536c3dd250bd2ea841bf83f05fc26f6c9223cbd4138aab4f9d472a5966efbe8
1	6	2027-01-02 10:48:40.949358+00	ana	python	remember	general	2	ok	18.638	{}	0	0	\N	9	1	\\x917c35e528e19fa243be42deeb6372fc66c2be7fd5a6880e00491b6ba9b1ab75
1	7	2027-01-02 10:48:40.959526+00	ana	python	remind	general	2	ok	8.321	{}	0	0	\N	0	2	\\x0239424ca45505bbb9c52817a488895dc1046a7a1debb73bf645679435d3104f
\.


--
-- Data for Name: audit_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_records (tenant, entry, is_indexed, sealed) FROM stdin;
1	5	t	\\x0002a574c5d16a0896221db69bce4d5156c564877eb256805385d251f19cc48fa67e1718b56ea09cfaa8cc838a6f72d9306d46a14738e66ccec0c15b529d65cd37409e2d65427f19b504b4d5217bfc79742f07d89d0c04e7a11b3c2fec43d0b40a06cad26d9897f1a3a403c17676e64d663c94f8a6460c72d4f2cb2f606392d4e41530b5d0
\.


--
-- Data for Name: audit_sightings; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_sightings (tenant, record, at, entry) FROM stdin;
1	-8012280634957705525	2027-01-02 10:48:40.929148+00	5
1	-5607514053099485000	2027-01-02 10:48:40.929148+00	5
1	2340197975593923771	2027-01-02 10:48:40.929148+00	5
\.


--
-- Data for Name: broken_glass; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.broken_glass (tenant, owner, expires_at) FROM stdin;
\.


--
-- Data for Name: conversation_rules; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.conversation_rules (tenant, conversation, digest, added_at, rules, used_at) FROM stdin;
1	\\xf179bd75cfefa59643345f32c83f361c	\\xf113acbef722f5c0d0a1bef4951870fe6cc613f88edc86b0440c7f61c3622474	2027-01-02 10:48:40.80355+00	{"exclude":[],"rules":[{"pattern":"contact.team","strategy":"drop","keep":4}]}	2027-01-02 10:48:40.80355+00
\.


--
-- Data for Name: digest_key; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.digest_key (only_row, key) FROM stdin;
t	\\xbf5c992002bfb40584c2f0dcc3f922413d18125c4b76e172b6870035095d8159
\.


--
-- Data for Name: feed_buckets; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feed_buckets (tenant, feed, bucket, checksum, sealed) FROM stdin;
1	2021938838440574048	838	2775254421088536444	\\x000238605aa825a22b16d60a59c626a6e116671212c7049cfdcb85bf969c6fda3abfe239f87e03259610cc7aeeafa760e1c1dec34d4b64d95403a183464039399cacefae36d6b8bb29089abdf3de837750fb05be8bcf5791f0a647
1	2021938838440574048	246	8281096056970508236	\\x000242f195c5f3dec51723f3e92c587c7939dd0ac04fa4db603ad00d03dc65aa4627d0fd78d7aae0cf37ae0419d8790f2986b7fee99311d85cada508a5da57d66e1bf8091b74dd4f40826293b68a5a6ff539a765280d00c2dd2dfb
1	7839696188994778843	838	8092296072826296542	\\x0002c98b3226719ffa936e77be15f6181481d0e0a88062d527f07c599dd176b529bbdd8a406216e17282f3d86bde6517ce831cb6d6d2ef3a61c0e6c0c941414b17bda75d6bc71318d7d0bee1dbb79aefb9b025d812f9f45caed2e1
1	7839696188994778843	246	4374765671853492526	\\x0002e611e282c2f6d112f160062d95beb58e4ce6f071871e7d888e84132c76ef2f37cecfb962bc50105f2bbfe23b887c43c606ca8b95e5b520b672ee16f719bb134feead3008e7785696f45ee48206ae9fa0b75a1175814fda914c
1	9179907091044399461	838	793936450769730974	\\x0002f47d00531af479c6b00160c326e2cea515f40e052e661a5e41241dff80f522aaafa4ea4c5828d52b59f781adc670a61c10ba18f3a9f9ab0895fce950a0c835e15fe5fb0ee1d359a0d9f47aab480ac67b38e337153f86d3bd
1	9179907091044399461	246	6299778086651702766	\\x000298e7a02d56fafc30902b7db54807696497a166a3d286938552edb148f4a5f93b2943ad3ac5d4d14c505f7d3de17af50b91ce78010bc3235046024a625341439bf46b789de978139acb249b64e042459aab5f52708acff3b996
1	2458405079170982197	838	4356814072724545489	\\x0002e165b507f1d653d331e7ca08097eef26929e668225189057b6ce815ffb72dc0186962bcab8bd5b400765923e082f07ce06f9603ccdea8ab9c9573c7f2a80fb083bb64db285215e0b3610f902b0f0873d19bf24253e00b77506
1	2458405079170982197	246	639283671751741473	\\x0002712db028b7288026ba382b273573a87fc0075e988c71a21c6cb42a75b4a7a29c5a81b91fb1cc98370ec270bf4492ef81efd1d80f0b35e5911f4e5229dce229cee17a03d745cee703d5fd24697041a5d96628120872b0c9d4
\.


--
-- Data for Name: feeds; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feeds (tenant, feed, name, entity, checksum, revision, records, mark, added_at, current_at) FROM stdin;
1	9179907091044399461	known by rule ["team",[]]	contact	7093714537421433740	7093714537421433740	2	\N	2027-01-02 10:48:40.885902+00	2027-01-02 10:48:40.809232+00
1	2021938838440574048	known	contact	1832978441204268872	1832978441204268872	2	\N	2027-01-02 10:48:40.843865+00	2027-01-02 10:48:41.008659+00
1	7839696188994778843	known by rule ["city",[]]	contact	3243689707825013260	3243689707825013260	2	\N	2027-01-02 10:48:40.877733+00	2027-01-02 10:48:41.008659+00
1	2458405079170982197	search 7c5f1b7c1bca9028ee1055ab 0	contact	4996097744476286962	0	2	\N	2027-01-02 10:48:41.045328+00	1970-01-01 00:00:00+00
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.history (tenant, person, conversation, id, noted_at, has_words, has_marks, sealed) FROM stdin;
1	\\x0b8ae0c76c79835a84a57edc79964e39	\\x9bee88081ad3e8053301bc34f3c6a617	1	2027-01-02 10:48:40.911929+00	t	f	\\x0002a1c3c5acb872d09fa3fa4f4d81cb82bc49fdd224a1ec9e491fdd783c42ba3a722fd55da0976c927a997fd2955651f3bdfbb657ccb34c4587dc8a4639d157f3150fc73a3852b2db07c4ed1f19baaa6e0a25d043d9292eb0123eeeca5fd2ff3fcf6b5a7455ba0c63fd1bcffef3458df8ee74dd7653381be206d89d875325d9e23189c6eeb99d8cc1e1cddf438de18847ae2261755c4e21ac77d688d81971d2f6a3233a266b493a1f635cf69fa38c3061846fd830db6a611670da2183494cd3bfca038c479d8796b1c5684fa42a26e0b5a2413193537cb4c443e1db4507a76c5eeb5af466a496c81b12e84300df6362357c1e0d9fdb7aa3276f228b8b594688643a3bf36a3e8944d889992a553464b1f473d57cafcf0b7914707b7689be9872f5d81a1d0eb933397b615ad9fd5e6aaf5ef94f5ba2302f6faba54be6f7ed4a74067977964568a4ecf84bc1cab129ba76f644551bd2e46c85739dc37c6004454b8ba4f21ed84e50b3ac0892c459f7f3cf328283ddde5c0c0c065b04a09835dc9d8771c93fe129c55915e5e49f60e0a619ac3d25f33d778f830259ed35f2d9b0c809bf4ca79c9bb3e2d1b6d0df076aa9e4e49b738fd6e25de4a23bc362b391a9679af0e82f48c80b2abcf7df053f6bd4a9f5232b46ff9cbd4daccdb5c504cc3aa66982628bfb9dc13bc3db5e535a7340aadfa3f19531b0f4b96ec0a5965d5fb152be32d73004783103f0dff5552d067417bb2d7dfb
1	\\x0b8ae0c76c79835a84a57edc79964e39	\\x9bee88081ad3e8053301bc34f3c6a617	2	2027-01-02 10:48:40.928611+00	f	f	\\x0002dfba8ba8c106988e146106e34aef15470165248a9a3b49d217bd16c3714ed98dc067112029e68d8da9027577db878e92c555beffcb8711faae2c184348e0900fad4a9dd663d3ff73092aaf4a4aaf0574e80ab94b2947b875bb3a157062db608a0977e1f82e7a87a143604afd20e6a40d992a1bca1d319f7e073bc1ba8cae9d02635ff3d2d585f0d26a6bb9e7baaeae8fb225918cbaf5cab2e058aba79442a96cac1caa64686f3c2477d5ab3ed7f4b6f92079e6ac06ba8be95ff35686f3dceaa4b1a970b5a388bb95e4a1ea3d3eba5bc8fb4880d79f43addbb6302c7f00875d017e4b32c3819b23a3b2edf94ded9434dcaa9528d990c744894a8b976ece2f1832afd0b3fcfa78c2fc4321b2ae7b87983a772e2e8a95aea144a57e8f4878e69288993499ed8060d88e93b5c63b13b0678fc5401d79dd601a00440019f1882fe94f083dc1370bd617f05006235ea1597f53c89083db763f354b06a9272ab13beedc53406acfe4d77b4cd400b55f149201a11579265c76708114eb4183af6fc2390bb53a6102b6a6197ea47565cd8d5d5d594dc47a612926514474cb165715f8b0a8d8b1a86970f1f991dda7e0a521b69aaacd31b3ff885ad50584c747afc5f40720370360c59f0c664ccdc7cbed5b9051090a43ec0f111ca981cc74bde452ba2279dc0211b81b417a02db300102b52e9905a205820dea5360be8add851eeaee1a66df9ab3136a8c54ec9f0348b4f0f073ca9dffbc2ef844959bf1f5504ef3978af388138a2edeeb7c6aefc0aefc57c7ee25c62d4afd4e04ce4f4e164ab0ddc43018a4cf99eeb2e4a547673d2ae397d956ccdcbcaf35fe2179a9aa9c6af2804ca5b69de8ea19a9037fc9e9183e47d4bfd40fed34a232ff6f5c51a16c859987e1c1a03abdbc58a1f8b192df628339b8764f5cb43872281e28add737c807f70839f02280389d6554db5a3513abd5112624740f1b1ba587ff1ca3ac7ad9b8be2b5b112eb33343f1517fc667de092e9fd63d0b7890369a690589568cf72593fbb521cb35511e610a7c2c67594380d0579d437ef7743376e3951f28cdd22c3373a1f7164ddbd342528f6d43b550deb200b388ddebee577f100189320579926b23ccf969c5829177a98fbde79a9bf6655d79e8aa2fa63fb2656c93962794a87ba568e50395dc33f928f36d900462e2e0b50acf52107dcfc00becd5e00889ff4630a9756dbcadaaee51df07481067c68c2e7bea2b66c8aa0b8291b93ed144
1	\\x0b8ae0c76c79835a84a57edc79964e39	\\x9bee88081ad3e8053301bc34f3c6a617	3	2027-01-02 10:48:40.9489+00	f	f	\\x00024af1d0ca3fa9999d9b9a95e704ae64d63e08e2e48db5d7680cab7009a905346b4b9214d2ad1b3732d3368513ac8528c1d697c3a26f745a2a4b7014455404e129633a1b338f570b2e32a2c05788f9fd4a136c46536a242909f78d3dc3dd6a840eb470ecbb5de5385c7f4b11baac91d50b251476c2311b21b70c0eb3005dc455aa96a15936fc4ef3b5edb02c28c42c4de1e1d9771e85a5cdba30d174a0257a65ac952c68c00979dc3f82755d3826050d353091223358587bfb68d9db8806180e263cb8743d535bdf12701136872f0df917451296335244e3ae0c3fd4bd08f0a0b3e05e98df326d7ce59b63b69d15a1be49a6800d16c0dd3b253907bcb500bf686b1810853664b10420af1949467e24a3d07eef1a8de85dcb735c0a7fc16c607c2e506cdf71b8b4c81ba207a999fec7c6b7e04e1a354890f604d272a8fca11b0ca917970024ba04e3eed7fac4b038f99113bb241df9ec7baa3ab8b9543d
1	\\x0b8ae0c76c79835a84a57edc79964e39	\\x9bee88081ad3e8053301bc34f3c6a617	4	2027-01-02 10:48:40.966558+00	f	f	\\x00029307f1806fa956a06b3279ce9d933a25812dffa310a159ab431026f95827cca0cc00a6849442c2dbce1750887cd8063c45f91cf3c69e42b0bc701220a727363e75986b2b55dec0304e4494f18f07e6b102a5c3d541ef32f56b613693fa0f83916cf08988b409db03737be9f10315abcec9153a4b8e00c74f853239735117152a36f70e49619f2ad3e5bf02aaf8f7273741e099c1e3e68a28d084881a7f00f7a078b8017752c86cd6c4a18cf3f8c0bc5693c7cc0d013fc9bc7a131b04f4d5bf13fd1feffef272da410c79af375bbdbf628890bba9f28f1e3e197ed063a5b52e32d8727eea724e82ecf9d294c392d1650946f5cc48b375135b5db68971929f57b5f048d3560f1ae1cb2107d70432e672e621cd05f7f4cd4eaa3ce1db32a88e126ab225bd00878cfa077348c1248bc12ba99428138dc127205a718e0208e2541008ee62fdd2af5b9afb97aa07374384ac38532963de4b67414985f86ae44b490880
\.


--
-- Data for Name: install; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.install (only_row, keyring, catalog_fingerprint, not_null, role_prefix, row_security) FROM stdin;
t	\\x82a9c5be00d1cea183cddc5edcdac28a2ce3238716ac563fbd05e3d4cd908b4f3114cfa793dd26402d9d77442c52f832e945128a19f5c0165462cb12e099a41b44abae6add88d3fb4f8bfa7b1fe460fdd6f2bf4b128150c9e18d21603453cbef2f04ffa0c66ca35ff28410929a4ee07029b23f7eed165c88934922df86c0da7fb1f8dfaf115c000eeca67792f88a909402a0437e751983175fd7d2d7284029dc15603401458a7928cf6384d08d410c84314ad9f7f5dcf98dc1841d037b196cf7e6331197c645f3d06a429fa2d89cd947fad7ac899474e0fddd1288e98887e182750ad37b1dfd1c7da47eb2c7a51657dd18ce7ed81890a0085c1c48aadd7a135a7e606adb7765	0a44289ecd243e9009686655788c0160856635093889e5143a210f1c397e7f9f	{"contact": ["id", "organisation_id"], "organisation": ["id"]}	underprompt_test_f0878027fade_319f09	f
\.


--
-- Data for Name: known_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_records (tenant, feed, record, sealed_key, digests) FROM stdin;
1	2021938838440574048	7252333145008790321	\\x000274bfa20861d988766b4fa85d8b6a6c9aaf91747df76ddc604e964e7578be8d0a6638cf0fd45ef54da8ce1676c97d6fe241a8b90f20253a66c59bd340101382cb7c	{-7318383554458831771,57498485349782571,-6176896997024431052,27997952601393735,-241908018319270081,57498485349782571,1171813747639546853,57498485349782571,2213982678503696331,57498485349782571,4513031897379115218,0}
1	2021938838440574048	4939138988775237703	\\x000258d998020c6e15aa617c68dae365e256b057d7d6fed4e831ddc32774a917f5053d6e5f9dfeeace36648922b7846e6ed11541067910cd3e058fba202e2c483796a1	{-5220342445425748196,0,2642737680462407891,57498485349782571,2932494726241550805,57498485349782571,3246942812385788167,27997952601393735,4948252067673950260,57498485349782571,7684670563250738030,57498485349782571}
1	7839696188994778843	-7126416725444288329	\\x00022aa03d68d57f3e415218f4a4c1f6e8947022ee16d6ba177dceaa251d487f500a0f22b11697e5fc0fd49b53c976afcd89dc23edc762bdf3bce47714a83695a19be4	{7541481246722558815,29680916437969510}
1	7839696188994778843	505507792932423108	\\x00022fed2b749e0db4c5cf1efc4d0c536a8b94b543baf3e4a358fc9b4b5c0720b59ad81672c1b27858e55a3bc2a3a12ef85eaa1aca1539617addd4b90ee065339a1df9	{2883289229991025015,29680916437969510}
1	9179907091044399461	-7756536455362968094	\\x00029cb9b9f4eb5a257ed83cecd0c45842f15395be0f5532ecac2aa8079844fb418fdc5b9e80f4de7e7e44c0f83ece9479cda3fc218eba0872f6f18c241d27078aff96	{6578916677735739687,43149599610558465}
1	9179907091044399461	6697914373965340613	\\x0002110bd2383c0ccf5baf166b4a6781270a15d6cf202018da1c0663011e26405acff335acdfbc956bbbd27ee0e980f8d0a6bb8b30423cf8f9749c09ad452a416b2dcc	{-7526187457853590436,43149599610558465}
\.


--
-- Data for Name: known_values; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_values (digest, site, record, tenant) FROM stdin;
-7318383554458831771	57498485349782571	7252333145008790321	1
-6176896997024431052	27997952601393735	7252333145008790321	1
-241908018319270081	57498485349782571	7252333145008790321	1
1171813747639546853	57498485349782571	7252333145008790321	1
2213982678503696331	57498485349782571	7252333145008790321	1
2642737680462407891	57498485349782571	4939138988775237703	1
2932494726241550805	57498485349782571	4939138988775237703	1
3246942812385788167	27997952601393735	4939138988775237703	1
4948252067673950260	57498485349782571	4939138988775237703	1
7684670563250738030	57498485349782571	4939138988775237703	1
1694385	15	0	1
7643796	17	0	1
12951141	-10	0	1
13082397	16	0	1
14931310	12	0	1
16483018	-10	0	1
2883289229991025015	29680916437969510	505507792932423108	1
7541481246722558815	29680916437969510	-7126416725444288329	1
3333743	6	0	1
12864343	6	0	1
-7526187457853590436	43149599610558465	6697914373965340613	1
6578916677735739687	43149599610558465	-7756536455362968094	1
2145536	5	0	1
12081348	5	0	1
\.


--
-- Data for Name: memories; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.memories (tenant, person, id, saved_at, sealed) FROM stdin;
1	\\x0b8ae0c76c79835a84a57edc79964e39	\\x7f8386924829c25fecb7009217f71edd	2027-01-02 10:48:40.947694+00	\\x000283a2c8b94bad9ee397a429344c92b1db470dad24fde16be4ca950c76078b69da5ff2ef5c66c0dba99dc65a5eed186bf683125c3618dbb8a1933fe927fddb903e4281cefd7bff64d355670d253764e0f16a7d5b553c44db830e7e15ae5ac73fa3399d1db4d956d450a7401722826f50d9b59f78fdbd7aa7fe18aa0e4150fb06ede0e89a19c00790e1c4f2a54c47d4e353403f8d9ac8555d9b7d1761a545ae68ac18c8c8e39ba039b9404890c66a0d4e65cde0a879658c0b4c52ade36c35024d9a88b7d3f1ac7c6521797327778753f4cbed77c1ff359c132dfff66eb38797b7a2d07e1ed21d374d39af223dd5c9f6
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.migrations (name, applied_at) FROM stdin;
001_core	2027-01-02 10:48:40.366747+00
002_audit	2027-01-02 10:48:40.366747+00
003_known	2027-01-02 10:48:40.366747+00
004_search	2027-01-02 10:48:40.366747+00
005_approvals	2027-01-02 10:48:40.366747+00
006_memory	2027-01-02 10:48:40.366747+00
007_sign_ins	2027-01-02 10:48:40.366747+00
\.


--
-- Data for Name: passwords; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.passwords (only_row, reader, revealer, keeper) FROM stdin;
t	\\x865255336853d03363750d9890168a1ee4b5ec3d291c4daae174de1acf8e2956	\\x5d3ff5d41a82474a1ced886c72f3165545b2b4dbeec5dd1df983d7976e91ceb0	\\x8519f252360c4dee72d9db5fc316e775477f3e122df64506b7b8bcf140217df0
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.policies (tenant, version, saved_at, saved_by, sealed) FROM stdin;
1	1	2027-01-02 10:48:40.752586+00	operator	\\x0002ef8cab06fc17e7e6b5586e0235735bc48e64081b12ef74247353ffbf4ccea07b7db61a44c897c02f08e9af257c23e1a0d903b38c17a2f34bd0106a7783e703f0005ee259f65a59a6de5a4ee1b936
1	2	2027-01-02 10:48:40.759152+00	operator	\\x0002b4baaceba71cabeab5000b1a8171cffd144932f9da0ab412e8f6402be42a44b2626a41784b08363edf3549e89ff17dc915f3b294cfcf7bbe9a0790e638485484421e258138169c8b05be8c1a4824ffb8e1002fe7632fd7a0ac74e089eb10f31cdf586814f26ed37fad6eda9c5134b000a66a5d4dcec9cf9a1b6152ee3d9a764e43ec737fe8dfbe
\.


--
-- Data for Name: search_documents; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_documents (tenant, index, record, key, words, body, prose) FROM stdin;
1	2458405079170982197	                   1	\\x5b2231225d	'#2458405079170982197' 'befor':14 'boil':12 'boiler':4 'north':1,9 'servic':5,13 'the':11,15 'want':2 'wants':10 'wint':16 'winter':8	north\nWants the boiler serviced before the winter.	Wants the boiler serviced before the winter.
1	2458405079170982197	                   2	\\x5b2232225d	'#2458405079170982197' 'ask':2 'asked':12 'for':13,17 'gard':19 'garden':9 'quot':6,16 'second':5,15 'south':1,11 'the':18 'wall':10,20	south\nAsked for a second quote for the garden wall.	Asked for a second quote for the garden wall.
\.


--
-- Data for Name: search_indexes; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_indexes (tenant, index, entity, tightening, policy_version, used_at, is_built, known_state, swept_at, writes, embedded) FROM stdin;
1	2458405079170982197	contact	\N	2	2027-01-02 10:48:41.040604+00	t	12170382686450715872	2027-01-02 10:48:41.040604+00	1	{}
\.


--
-- Data for Name: search_queue; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_queue (tenant, index, record, key, ticket) FROM stdin;
\.


--
-- Data for Name: search_vectors; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_vectors (tenant, index, record, model, embedding) FROM stdin;
\.


--
-- Data for Name: search_vocabulary; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_vocabulary (tenant, index, word, documents) FROM stdin;
1	2458405079170982197	boiler	1
1	2458405079170982197	before	1
1	2458405079170982197	winter	1
1	2458405079170982197	serviced	1
1	2458405079170982197	wants	1
1	2458405079170982197	north	1
1	2458405079170982197	wall	1
1	2458405079170982197	garden	1
1	2458405079170982197	south	1
1	2458405079170982197	quote	1
1	2458405079170982197	second	1
1	2458405079170982197	asked	1
\.


--
-- Data for Name: sign_ins; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.sign_ins (tenant, digest, actor, expires_at, sealed) FROM stdin;
\.


--
-- Data for Name: signing_key; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.signing_key (only_row, inner_pad, outer_pad) FROM stdin;
t	\\xb6cb82add24c45bbc387909ad4c33172f9b9140b8af4697d9b2f73121fa9121a3636363636363636363636363636363636363636363636363636363636363636	\\xdca1e8c7b8262fd1a9edfaf0bea95b1893d37e61e09e0317f145197875c378705c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.tenants (tenant, keyring, policy_version, revision, log_start, rotated_at, destroyed_at) FROM stdin;
1	\\xdb1b0658ec1c070a3c61cc7a9bc34152a258ce857e24a69d6dff21fcbf43c61bac5d4ef0e58fb91b13bbcb6b3f345c461dc7830e97fe9d6552233661d29240e2f65d54990795b1b240b4e7f0a2013ee8a3150e6966a2b784a2ef0d0cb123ed6eeb45f99a0cd53303104a904fbee3aa6062f13f987f73ac55f529c2a99e687c685f93c821d831e3fede052c097007ba00c79814b4928eeee816f167c704ffe6750e23ab988c8ad8c7d3f892c5ab5ddf56d3712fd122c9ad50833e437d47766d0548158dd42f89c76a05b32b99ac0324d0efbb4af393602681d292304ff8323977b3f10bf1d50d6e690f3a354ffaf74e108f93cb5da3e4dd3764d8036761067cf1db46e95fc212f5832a045b07f229c38d2fb06b4c8969d16602ddbb0e84b8ccf5e96eedb4b6ff6b807cdd4be1ef744802358c8c036876fef9df8eec5b4997652deeea9773a7eb3739cbbb4805a6	2	0c40e846-66ce-4db0-b6b3-a99111b64e4c	\N	2027-01-02 10:48:40.761777+00	\N
\.


--
-- Data for Name: vault; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.vault (tenant, holder, id, expires_at, hints, sealed, actor) FROM stdin;
1	\\x23d6ae01bbe2c88f9ac5900bb7c0fe9d	1	2200-01-01 00:00:00+00	tmsl	\\x000261f3c60939ea9a5a136618211ab912ee3094889abf6643ae4e1ccdecad45db4a5ab3d9059412589bf3680a35333774e58e8d98a584131ac3849255f17a5120125a6ee11ca9fd9f8678177fc7ae75c4b1c6fec2cea030ac6acfdb2d19d77a554529587092a95d70539b356dce78b66bfa7d4c92379770bd5d764ee658282f4a7008b91b6a02c131788cefa43e	ana
1	\\x23d6ae01bbe2c88f9ac5900bb7c0fe9d	2	2200-01-01 00:00:00+00	zc7ot67ctmslhj2eejjcjyw5slwjslwjxpwj	\\x0002feaeeb78fb477e48f864d51a55e191bc025c01d07e6b9b20254c797d58dd1ea8fa1396e62a1ede2fd49e1eb7718b4354f3f7ac717ddc2f991ead47568471a74f1b1896f7853f2d886fa3b494edf474d544a5ed9acf4d7a8c3a26fd4c26a8d8160c79e39a3dacf687f284432e92ed8ba29edd7e3a3257cef4cf470e9bc1f06fdbffb30f9d9d68f990f74e3a45c7be3e3a90c331cb50253c17339ccc8eacad14849031e8006a2be47b7a7b431cfb78c10bcab3e0c15a219e9153c9b5dcf711b1d273c1dbc5bef1b08a5c141d4971c894d7e3b65dfd8669fca7e730cb1db37f7316a81ef69a183a6b5694b43cf69be0bfab2b87fd89594976e5e7642ae2f045f4da673a18c27eb2db5f1687d8172e8104b331010375b6c7bc85cdc65ff818bb44dbe185f021f76cfbdadacb73b91011560c8fc9f5bb754f7dd1081b85fcc3fc61ca346bfe6fbab6953194ec895dd3da7e1e46bb23c5fd8119ad22dda151614dc2d2716311f85289820c9b1534d99ee7b4adad8df97bf0d2b9b77487dedde4c50eada50dfb352c471ace04a22d7d88ff1f1ab691da203326cfc6b8b9b0cee808252c50ee99d9db6aac0c8f92e46536dede16ff426ebac2d01c348200579e8c3abf2d7ab1d3b34f54cb605dee15b643d70db47a82cdeb5120835477c7b40228a8594a301bc7e9f95e7d1833785e357186d83caf707ef77b6aa3114b171c7e2c12ba61a1b49ba0859f0c7cbad9570f173b6e5e7268e130f5d1ce71b0717c803bf00dced5dec9ef9cbcaf0ba03de2e867fdbcb792e52f65d306f0691732	ana
\.


--
-- Data for Name: writes; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.writes (entity, statements) FROM stdin;
\.


--
-- Name: audit_log_id_seq; Type: SEQUENCE SET; Schema: underprompt; Owner: -
--

SELECT pg_catalog.setval('underprompt.audit_log_id_seq', 7, true);


--
-- Name: history_id_seq; Type: SEQUENCE SET; Schema: underprompt; Owner: -
--

SELECT pg_catalog.setval('underprompt.history_id_seq', 4, true);


--
-- Name: search_queue_ticket_seq; Type: SEQUENCE SET; Schema: underprompt; Owner: -
--

SELECT pg_catalog.setval('underprompt.search_queue_ticket_seq', 2, true);


--
-- Name: vault_id_seq; Type: SEQUENCE SET; Schema: underprompt; Owner: -
--

SELECT pg_catalog.setval('underprompt.vault_id_seq', 2, true);


--
-- Name: contact contact_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contact
    ADD CONSTRAINT contact_pkey PRIMARY KEY (id);


--
-- Name: organisation organisation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.organisation
    ADD CONSTRAINT organisation_pkey PRIMARY KEY (id);


--
-- Name: approvals approvals_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (tenant, owner, digest);


--
-- Name: audit_chains audit_chains_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.audit_chains
    ADD CONSTRAINT audit_chains_pkey PRIMARY KEY (tenant, chain);


--
-- Name: audit_counts audit_counts_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.audit_counts
    ADD CONSTRAINT audit_counts_pkey PRIMARY KEY (tenant, period);


--
-- Name: audit_log audit_log_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (tenant, id);


--
-- Name: audit_records audit_records_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.audit_records
    ADD CONSTRAINT audit_records_pkey PRIMARY KEY (tenant, entry);


--
-- Name: audit_sightings audit_sightings_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.audit_sightings
    ADD CONSTRAINT audit_sightings_pkey PRIMARY KEY (tenant, record, at, entry);


--
-- Name: broken_glass broken_glass_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.broken_glass
    ADD CONSTRAINT broken_glass_pkey PRIMARY KEY (tenant, owner);


--
-- Name: conversation_rules conversation_rules_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.conversation_rules
    ADD CONSTRAINT conversation_rules_pkey PRIMARY KEY (tenant, conversation, digest);


--
-- Name: digest_key digest_key_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.digest_key
    ADD CONSTRAINT digest_key_pkey PRIMARY KEY (only_row);


--
-- Name: feed_buckets feed_buckets_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.feed_buckets
    ADD CONSTRAINT feed_buckets_pkey PRIMARY KEY (tenant, feed, bucket);


--
-- Name: feeds feeds_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (tenant, feed);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (tenant, person, conversation, id);


--
-- Name: install install_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.install
    ADD CONSTRAINT install_pkey PRIMARY KEY (only_row);


--
-- Name: known_records known_records_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.known_records
    ADD CONSTRAINT known_records_pkey PRIMARY KEY (tenant, feed, record);


--
-- Name: known_values known_values_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.known_values
    ADD CONSTRAINT known_values_pkey PRIMARY KEY (tenant, digest, site, record);


--
-- Name: memories memories_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (tenant, person, id);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);


--
-- Name: passwords passwords_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.passwords
    ADD CONSTRAINT passwords_pkey PRIMARY KEY (only_row);


--
-- Name: policies policies_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (tenant, version);


--
-- Name: search_documents search_documents_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_documents
    ADD CONSTRAINT search_documents_pkey PRIMARY KEY (tenant, index, record);


--
-- Name: search_indexes search_indexes_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_indexes
    ADD CONSTRAINT search_indexes_pkey PRIMARY KEY (tenant, index);


--
-- Name: search_queue search_queue_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_queue
    ADD CONSTRAINT search_queue_pkey PRIMARY KEY (tenant, index, record);


--
-- Name: search_vectors search_vectors_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_vectors
    ADD CONSTRAINT search_vectors_pkey PRIMARY KEY (tenant, index, record, model);


--
-- Name: search_vocabulary search_vocabulary_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_vocabulary
    ADD CONSTRAINT search_vocabulary_pkey PRIMARY KEY (tenant, index, word);


--
-- Name: sign_ins sign_ins_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (tenant, digest);


--
-- Name: signing_key signing_key_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.signing_key
    ADD CONSTRAINT signing_key_pkey PRIMARY KEY (only_row);


--
-- Name: tenants tenants_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (tenant);


--
-- Name: vault vault_pkey; Type: CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.vault
    ADD CONSTRAINT vault_pkey PRIMARY KEY (tenant, holder, id);


--
-- Name: contact_organisation_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX contact_organisation_id_idx ON public.contact USING btree (organisation_id);


--
-- Name: audit_log_tenant_actor_at_id_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_actor_at_id_idx ON underprompt.audit_log USING btree (tenant, actor, at, id);


--
-- Name: audit_log_tenant_at_id_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_at_id_idx ON underprompt.audit_log USING btree (tenant, at, id);


--
-- Name: audit_log_tenant_at_id_idx1; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_at_id_idx1 ON underprompt.audit_log USING btree (tenant, at, id) WHERE (outcome <> 'ok'::text);


--
-- Name: audit_log_tenant_channel_at_id_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_channel_at_id_idx ON underprompt.audit_log USING btree (tenant, channel, at, id);


--
-- Name: audit_log_tenant_outcome_at_id_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_outcome_at_id_idx ON underprompt.audit_log USING btree (tenant, outcome, at, id) WHERE (outcome <> 'ok'::text);


--
-- Name: audit_log_tenant_tool_at_id_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_log_tenant_tool_at_id_idx ON underprompt.audit_log USING btree (tenant, tool, at, id);


--
-- Name: audit_records_tenant_entry_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_records_tenant_entry_idx ON underprompt.audit_records USING btree (tenant, entry) WHERE (NOT is_indexed);


--
-- Name: audit_sightings_tenant_entry_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX audit_sightings_tenant_entry_idx ON underprompt.audit_sightings USING btree (tenant, entry);


--
-- Name: history_words; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX history_words ON underprompt.history USING btree (tenant, person, id) WHERE has_words;


--
-- Name: search_documents_words_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX search_documents_words_idx ON underprompt.search_documents USING gin (words) WITH (gin_pending_list_limit='128');


--
-- Name: writes_entity_idx; Type: INDEX; Schema: underprompt; Owner: -
--

CREATE INDEX writes_entity_idx ON underprompt.writes USING btree (entity);


--
-- Name: audit_log append_only; Type: TRIGGER; Schema: underprompt; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON underprompt.audit_log FOR EACH STATEMENT EXECUTE FUNCTION underprompt.refuse_change();


--
-- Name: audit_log kept_a_week; Type: TRIGGER; Schema: underprompt; Owner: -
--

CREATE TRIGGER kept_a_week AFTER DELETE ON underprompt.audit_log REFERENCING OLD TABLE AS pruned FOR EACH STATEMENT EXECUTE FUNCTION underprompt.refuse_early_prune();


--
-- Name: contact contact_organisation_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contact
    ADD CONSTRAINT contact_organisation_id_fkey FOREIGN KEY (organisation_id) REFERENCES public.organisation(id);


--
-- Name: search_vectors search_vectors_tenant_index_record_fkey; Type: FK CONSTRAINT; Schema: underprompt; Owner: -
--

ALTER TABLE ONLY underprompt.search_vectors
    ADD CONSTRAINT search_vectors_tenant_index_record_fkey FOREIGN KEY (tenant, index, record) REFERENCES underprompt.search_documents(tenant, index, record) ON DELETE CASCADE;


--
-- Name: approvals; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.approvals ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_chains; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_chains ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_counts; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_counts ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_log; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_log ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_records; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_records ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_sightings; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.audit_sightings ENABLE ROW LEVEL SECURITY;

--
-- Name: broken_glass; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.broken_glass ENABLE ROW LEVEL SECURITY;

--
-- Name: conversation_rules; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.conversation_rules ENABLE ROW LEVEL SECURITY;

--
-- Name: digest_key; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.digest_key ENABLE ROW LEVEL SECURITY;

--
-- Name: feed_buckets; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.feed_buckets ENABLE ROW LEVEL SECURITY;

--
-- Name: feeds; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.feeds ENABLE ROW LEVEL SECURITY;

--
-- Name: history; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.history ENABLE ROW LEVEL SECURITY;

--
-- Name: install; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.install ENABLE ROW LEVEL SECURITY;

--
-- Name: approvals keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.approvals TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: audit_chains keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_chains TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: audit_counts keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_counts TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: audit_log keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_log TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: audit_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_records TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: audit_sightings keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_sightings TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: broken_glass keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.broken_glass TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: conversation_rules keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.conversation_rules TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: digest_key keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.digest_key TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: feed_buckets keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feed_buckets TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: feeds keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feeds TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: history keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.history TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: install keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.install TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: known_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_records TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: known_values keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_values TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: memories keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.memories TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: migrations keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.migrations TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: policies keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.policies TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: search_documents keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_documents TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: search_indexes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_indexes TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: search_queue keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_queue TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: search_vectors keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vectors TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: search_vocabulary keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vocabulary TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: sign_ins keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.sign_ins TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: tenants keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.tenants TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: vault keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.vault TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: writes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.writes TO underprompt_test_f0878027fade_319f09_keeper USING (true);


--
-- Name: known_records; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.known_records ENABLE ROW LEVEL SECURITY;

--
-- Name: known_values; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.known_values ENABLE ROW LEVEL SECURITY;

--
-- Name: memories; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.memories ENABLE ROW LEVEL SECURITY;

--
-- Name: migrations; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.migrations ENABLE ROW LEVEL SECURITY;

--
-- Name: passwords; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.passwords ENABLE ROW LEVEL SECURITY;

--
-- Name: policies; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.policies ENABLE ROW LEVEL SECURITY;

--
-- Name: search_documents; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_documents ENABLE ROW LEVEL SECURITY;

--
-- Name: search_indexes; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_indexes ENABLE ROW LEVEL SECURITY;

--
-- Name: search_queue; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_queue ENABLE ROW LEVEL SECURITY;

--
-- Name: search_vectors; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_vectors ENABLE ROW LEVEL SECURITY;

--
-- Name: search_vocabulary; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.search_vocabulary ENABLE ROW LEVEL SECURITY;

--
-- Name: sign_ins; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.sign_ins ENABLE ROW LEVEL SECURITY;

--
-- Name: signing_key; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.signing_key ENABLE ROW LEVEL SECURITY;

--
-- Name: tenants; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.tenants ENABLE ROW LEVEL SECURITY;

--
-- Name: vault; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.vault ENABLE ROW LEVEL SECURITY;

--
-- Name: writes; Type: ROW SECURITY; Schema: underprompt; Owner: -
--

ALTER TABLE underprompt.writes ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--

\unrestrict mCZSAIbw92ZOWq8DS2iwT6e00II0Q18U4m7GpEU5n4ct7WkruzWfdVozlarvbp2

