--
-- PostgreSQL database dump
--

\restrict mCb1lujlnchv7mZ3bbntD3cRDIYSZlGquaxtgrSOK2DoxGde7hluqwZXperbc5H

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
    refusals integer NOT NULL,
    chain smallint DEFAULT 0 NOT NULL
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
1	\\x33aaaa8945f3a9a3f20c5f35220c7373	\\x4d98b738babb6bdcf5d18c3e414007f44337c964ce33d9c74f08a70401d00cc8	\\xc2c1ea546b137488057d45adc8755bc2	2027-01-02 11:16:06.658698+00	2200-01-01 00:00:00+00	\\x0002a5b3e2697b935db959a28c6f878dc0cadcadf2eefbca586bc066367f273ebdfda27055c86392e680b9dc88608e820327dce94df81429b1ca9fb6d6907467cc7527a12857139a4a04cef7d12b5924712589995672dcef460122a53219c51caef36d63c471689a2ecffc55510c2f09042894f13c22743aa4b5c8482694a5724d5e3a16617dac06d826b38cad3140a4a6729b04bba53471f272ebeb7ed150bd6a25570a7a72b3887798a6cfcf1ee359fbe201a6b436fd57ed46be8f85195a87e6d57aaadaf609d9686c69aa37f91a05ab1c1e6cb62c45d95498ea9b0644b02b34830bc7c4eddec4670e407f89f54df9e47e0b3a28e6eed203a940076b32b1546bc43f
\.


--
-- Data for Name: audit_chains; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_chains (tenant, chain, "position", state, period, reads, refusals) FROM stdin;
1	3	0	\\x08da87fa688ad570ded4446385b3bb5e56860b34c6c757b128d4793ce23a5241	\N	0	0
1	5	0	\\x0f3768df64f69be6575295ea1823fa3b875514d40ce71b3a28eb3ca6e3275a4e	\N	0	0
1	6	0	\\x116579eb0eb0aab1c4e29d64dc3f5b8f4af33ca60b394289483ca9134a80a109	\N	0	0
1	7	0	\\xb1929c01100a2bbb7fa6e9e402858e8a250af99559a5f8da093186b1ab575a80	\N	0	0
1	8	0	\\xf165fed8bb6c45755466c1be63f083c85fa5e4abd4007ebd768c9b1623713d55	\N	0	0
1	9	0	\\xc35ce91bff9eb448b444b8f4c2fb456a4a854108902f58740f6960ab1556e308	\N	0	0
1	10	0	\\x4254abd200420f3098edf30a0b0275f52c5d368a5335f26e61e36975e9278d85	\N	0	0
1	11	0	\\x0448189b5d628a5c5b82fceb8e31a44cd8b8d3735dcfe6f86fceb5fc6b736d82	\N	0	0
1	13	0	\\xd1d38970a79694ef5a5f8d7aece87b8c93276e754f7644f4ff206bf150a20c68	\N	0	0
1	15	0	\\xede4addcd51a939fd8f53564c444cf4610d47327564d712e6c375c41a6c89d11	\N	0	0
1	4	1	\\x96db943b3a3ebd14df08391dac63fa17500718c74fa84f9377370a9e5f3249be	2027-01-02 11:15:00+00	0	0
1	1	1	\\x43ef4ea2d9223ec85e2c6e0c506fbdb09695d786f26d4a8c6d99e74553aa9344	2027-01-02 11:15:00+00	0	0
1	2	1	\\x548d8f16cb86d913e0276c0e6b7a07ec589c4b00e1e07ca1dce59b8d372b48dd	2027-01-02 11:15:00+00	0	0
1	0	1	\\x3ea971e7613fb1f69176f2737252fe3366483a920e4b7768a363d91c243cf978	2027-01-02 11:15:00+00	1	0
1	12	1	\\x7eabbb19d3bb0f80f8eaa5681a059d767357cd157a6311f132a7417514d18537	2027-01-02 11:15:00+00	0	0
1	14	2	\\xdb22070c44bb5d7e983b705c23abac26d366428e169bbbf6adf90b11018bd059	2027-01-02 11:15:00+00	0	0
\.


--
-- Data for Name: audit_counts; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_counts (tenant, period, reads, refusals, chain) FROM stdin;
\.


--
-- Data for Name: audit_log; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_log (tenant, id, at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied, records, chain, "position", link) FROM stdin;
1	1	2027-01-02 11:16:06.487982+00	operator	cli	policy	administration	1	ok	0	{"before":{},"after":{"allow":1}}	0	0	\N	4	1	\\x00eba2c2c70d34397defca5d74430442d05d2ed3f6fccc16dbcbb934f5cbb5a7
1	2	2027-01-02 11:16:06.496024+00	operator	cli	policy	administration	2	ok	0	{"before":{"allow":1},"after":{"allow":1,"rules":[{"pattern":"contact.city","strategy":"redact"}]}}	0	0	\N	14	1	\\x99be9b1174de4830a29f8441d1c681ad8bbc437484aee5824f9290486aa8e23b
1	3	2027-01-02 11:16:06.501412+00	operator	cli	keys rotate	administration	2	ok	0	{"keys":"data"}	0	0	\N	1	1	\\xf0f0c1da66860088c85b3e45c2ca085e24485f6e6318bb13c88f1f627832472e
1	4	2027-01-02 11:16:06.625949+00	ana	python	history	general	2	ok	99.683	{}	1	0	\N	2	1	\\xcbaa2ff29fb63d8dc2db422778c529875f23863a9bf3c8e34cb470d7ae41204e
1	5	2027-01-02 11:16:06.636012+00	ana	python	query	general	2	ok	8.367	{"entity":"contact"}	6	0	{"contact":2,"organisation":1}	0	1	\\x97b600235731d998aa36e5adf7564fbc7720cb36286ac100f09c01d050a48d13
1	6	2027-01-02 11:16:06.655509+00	ana	python	remember	general	2	ok	16.911	{}	0	0	\N	12	1	\\x6c79dce36eca69a86d204b2e1f4f0593d522ff7ae25f1fe6c6f4d54630be9bee
1	7	2027-01-02 11:16:06.658345+00	ana	python	remind	general	2	ok	2.023	{}	0	0	\N	14	2	\\x7a76b95b465698eca922193d59c555f32d6521cdf5369b3b567c868821960ab1
\.


--
-- Data for Name: audit_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_records (tenant, entry, is_indexed, sealed) FROM stdin;
1	5	t	\\x0002bcca19321fa45340e444a1b50ffce128436d0ea635d0817039840495a6cbdf6eb3a8741dd0ecab5cd0b0371881248a4f2f6909ed29892c2a5b5dac4d1e484a01bb52758944f2300b7433a3bbf32a455daf6fd0b566387df554dd7d0c1722f8c6416313c226f1b692ad35c53c1c599e09d738fae3d332a42b20a73a96eb1ff5e3be1e06
\.


--
-- Data for Name: audit_sightings; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_sightings (tenant, record, at, entry) FROM stdin;
1	868110258809311459	2027-01-02 11:16:06.636012+00	5
1	-7574406783629238365	2027-01-02 11:16:06.636012+00	5
1	-1609720838939746082	2027-01-02 11:16:06.636012+00	5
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
1	\\x0e7253b367c81777b7413a4b7aadf2db	\\xf113acbef722f5c0d0a1bef4951870fe6cc613f88edc86b0440c7f61c3622474	2027-01-02 11:16:06.523702+00	{"exclude":[],"rules":[{"pattern":"contact.team","strategy":"drop","keep":4}]}	2027-01-02 11:16:06.523702+00
\.


--
-- Data for Name: digest_key; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.digest_key (only_row, key) FROM stdin;
t	\\x52e420e7ea8efacbbdab47782f80985b029f23f14421179079eab22e4ec6c91f
\.


--
-- Data for Name: feed_buckets; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feed_buckets (tenant, feed, bucket, checksum, sealed) FROM stdin;
1	2021938838440574048	838	4572652305153792176	\\x000257b21981b83de6edcfb5bb6d81280f23f633699817b6a09563ad55f7bb948dc18a90b9829ecfff9c11b3b9ed7f3566e1e4d28ce7dbed038185f78102ad56db7ef72a53f9928a2a5670c5659218b243cdccee67561974606e4e
1	2021938838440574048	246	855121904180988160	\\x0002bbe09874eae70c40348333a064874b52efae7b4687b9685cd7e589d9dcdc03c715ed3a4a8e630ed0ebca4138c2b100c54be08b0376a27e12cc0bf14e128064c2c76e10e69a56979ae4ea45946f8092e93cd464d81dda41b3
1	7839696188994778843	838	3280751287434823495	\\x000256d770c04136d2c0ee498f045979f785887898ed874d3a7b6694abfa2f14156dab94169a7f94b2f55b8d1414c12e4a2f7991c659ff31d7696578aa7f8f6db388057f7bffd77cdca6b27b6a282398e0dd59861ea1e21f7f0991
1	7839696188994778843	246	8786592923316795287	\\x0002a4d803e8fffbd198cbf3e79e8069af3d06d770735eff81b14d166527fd183f87ef19c23de6a34c07b5f3fe6708e8538e33082a97de2c1eeb9dbfda79518a0fdce4200b013e0fe4d5db31866498c02614fada0200d5eb511693
1	9179907091044399461	838	2675083219400702388	\\x0002558f91dddcaa1df8e4c477e25c143c90e2e05da0e6100382f85c58b71667b729b292394a5ce8b04cb217d4a28a4b633c4adbce960ebbb8c855f8f2bca4e1d01495639d8d58cccbbf89fbe8ba30dff3f892390120f022c89591
1	9179907091044399461	246	8180924855282674180	\\x0002781f1f5a0aa4ffeff7f74ddb647ae3892eb912b3e3d66458abbfac365390b23d733cc74944b7cf258de37bf8fa2d65ce5fa2d8dc77b54a66c515c8433ff2388cbbf9a9109bdf0302a7bab079ad4385fae7e057d3fa5df30ed4
1	3381567844980540146	838	5045511668142720931	\\x000247cd0eea6d009512ba0585e21c3dfb29640dd45b17941eee99a48f4515c559a46934000516108218e4fcd7866dac0a60afad5b79e96c679e70f0f4278dac8533127d4e2bf5ed80ba3aba9bc188653b2f7d539ab255f4229c9b
1	3381567844980540146	246	1327981267169916915	\\x00028b97fd82941116f28ba06788c06636a0c9c9ff26d0dc133ea51b2600748a6406676aefbddf2c2e69d09a236039de81cadff191c359bd9f7a90a2701277b92b7dcd01f7cf8daf66f125a29e1017e9789d8d9d897ec93efe9408
\.


--
-- Data for Name: feeds; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feeds (tenant, feed, name, entity, checksum, revision, records, mark, added_at, current_at) FROM stdin;
1	9179907091044399461	known by rule ["team",[]]	contact	1632636037828600760	1632636037828600760	2	\N	2027-01-02 11:16:06.611705+00	2027-01-02 11:16:06.52826+00
1	2021938838440574048	known	contact	5427774209334780336	5427774209334780336	2	\N	2027-01-02 11:16:06.570152+00	2027-01-02 11:16:06.677797+00
1	7839696188994778843	known by rule ["city",[]]	contact	2843972173896842974	2843972173896842974	2	\N	2027-01-02 11:16:06.594031+00	2027-01-02 11:16:06.677797+00
1	3381567844980540146	search a3e8856a38dc101f4308ae6c 0	contact	6373492935312637846	0	2	\N	2027-01-02 11:16:06.694517+00	1970-01-01 00:00:00+00
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.history (tenant, person, conversation, id, noted_at, has_words, has_marks, sealed) FROM stdin;
1	\\xf2467e10cab56de8495c4e292e47b7a8	\\x027f2c363c3d2a41c7200f649b839eac	1	2027-01-02 11:16:06.625308+00	t	f	\\x00023668e0852b69c34d4b5fbc32d09967860ec9535664e0553f013c06ea9a94d4dbf4d8e96fc54d4f978142de802a12b431014a4f70f6396fff7d3c678998402dd7afe9325dd4a72d1e64413af8d75708b0c2b9be373c85ad0d365d2bc1809f3ccd577ab08855563784f58efc2aab18d9725151c4632cee5e1d0990ff07a09cf59dbd24bf3f58130538ef5f8c225774192c650d183051d78c5d190032efacfd951cb04395e8ecdc0602c8711e7c5d7d46e8da7f54bb3404695df1cbc9c5952af0501cdc55fe9fe129062b9db2bd72dac365fae273b94aac26e22d6ae9453b01245c748558a7f11ab92bae4e1f7676375021f4219b9b62b2b85381f8554b48c8176e27689725a83dae03219142ecabbac005b7e27cd8c8722b0b6dd7fd6b4193ff98d37963be3e9893334e5b29bec16d32b1381f5c797bec19ada767681f15f4d7de1af5617b3f89f35710665482900cfac91c17077dc5626e4d0745004ff9b818f1242ca7a2b8a8a7b3c46710219eea7b4a54821e07b8321e194eb008fbef852d696f883603122a8fe0731ee8d933fda134375a5e32410f68c4383ec43f5c20172a8aebfad18b67db755468ed6564623fab0a79a7f693ac5772d254a45cdb53fd9c22fbb5e86c11ee4121a5f9fe5b20fb8d075f2664a3d0cc23be62abd7c96bd5f1cf790806429496c02a2770cb54d2151ed12d95d788df2d031a1e8eff703876ec23ae1899d9057f0348f06919758dd016ae32
1	\\xf2467e10cab56de8495c4e292e47b7a8	\\x027f2c363c3d2a41c7200f649b839eac	2	2027-01-02 11:16:06.63548+00	f	f	\\x0002a04192aa01ff35af683e1f8f4cf4aa3b23782868858a248b4827c166860bbfb037164091cf4317006e073ab5bc17cf0df5b02b8b69fa1f5cf1fb03c4f13bc5470ec7fb18686bf8ba4361f12e7852f9e170c04bcaa52c51a6b71fee14ad1e43e33be2e4d32c35ec621f7472809870f07f775dd123763b14478fe572c11335f18fc31e3b5a8ab747cd172eb72ae9887eab54f215e071d1daa13cdbfeddf484ebeb53d1ff8a07ef473f231488ba16dbfbda8c25cf9f1880c58e7db889c19386a0900f3054add629a6b38b2692a6b530294689170cb1ccc669be13271e9ae80a87416696ba33fc40041945b685fdb6b3ce1fb4d026cb58163945be058a9deb303dd3c44d46692e7c9f8decde7aa08f5453a59a31368ba864461eb9fc2e58f2ed9da7c9e5132dfee2503192d54ff6a6dc7d2edd946b5807d482ea79b55166b42b290500b96e1c4ec2d7f0e49d30077b47dda6ebb07629efe23de1f650f3c998d3af78189fde489023176360dafaab795218736c82551801712f2a601fab160f6dfa04cad93ef14e0dfc87b0ef6e1a88c37f1a89baee1a8270d93c066f961a815cb4a177bdc064faff956194b2e3f6eb550914c743ee018f96b6d5216c684638c1067fe532c5c1868821c26f988348655f241a7bbf021233c177f3d189fcc9e8eb779f30ea90e23dc2c61710bc8d75d8a4755d18bf03ddf79861c0b0a0b4777e0c0239f3bb886fd493ebf50e89766677b87c1eb0db55ae61d5decebbc062b7b7d1274d48b7895be6be6da0e4e32e0b2ff5ec90496bf6c2bf49dc299113196a7f417fbfbc3ce8aa7aa74861a7e95067758be890e7fdb9072e748144ec9457179f0aa7ec784bb1ca26e5105a7abb14c465e7db2c95a6d5d735df0b4698a5363e7350489d41fbd522e1c7d2fc411933f7f83360623ed6d25121581f046f2125cc72aac525d2e944440def1a6291ae7426d19e26f8c1ae4f54595a6563e6d8bed95b80209c8e80cfd24daa5d7a90ad9f9e8a602cc1a50bc20374c8ab056ee5f34a25b2859df62709b409a35ef91bb77962e353bb6c2ac774cae0ced83a65b55a3c9df9fb7c2698ae584118f4600dfbf98c64f60179ff5cab0e8177b6ad35feecc937fcbfd0bf52866c2ce2c168d2119b1abe9638adf49d20d63721d71c5216568ee84fa7b3cc9322b7fe957c9053e4b2ac50c5d7c10ce1baa1eddd0df618f23fd308bc99e1a65cf686923b844631eb39339e0135020fb7109e67b60f59
1	\\xf2467e10cab56de8495c4e292e47b7a8	\\x027f2c363c3d2a41c7200f649b839eac	3	2027-01-02 11:16:06.655133+00	f	f	\\x00029245f7195a5f35d42e58644615bd850acbafe41aba0ae145f721ef0eefcb3fade30f1527aff799dc7ddabb66c6424eeb457e048d1a4c27a080acd2b91eaa0e41c060dcfcadb6fad4b7d3c9343716693a46521c54d55e3c9f97e7cebde311f5f400ce5584ee96da5309bca8b80290d4fd179284b989308acfec7ccfbc6eb3d7150a4a487a5a989888dd25ac05e7e3a16214561ffb120a93b78c8059b2d19892046c3709a0407f61cfd70223d48d74fd949f30ad0d011578d68d8b302915f75ee3bb627295fc7bee585eef3ae0f028641ab4e1c833201cf6a08030ce1a17b158f047aa258e12dca5f0e7833ca0b9215e779fd413e8d72880dee0041e77c901d5f5339e72dc9532e7de8d8f44b5390fa288aad3acc785ec330c483db013bf021bb607dfe98fc81b4ecf73c8f9983438c57988cbafea0f9ebf4b44d0f75030a52037dde89ccd7ba98f4b31abb608ae883358d58bd03813092f5689a3ca
1	\\xf2467e10cab56de8495c4e292e47b7a8	\\x027f2c363c3d2a41c7200f649b839eac	4	2027-01-02 11:16:06.659996+00	f	f	\\x000269f18301076f9c78b92fc76f1613e7c92e5284a39641dd98de90212d0a9b9f7008bd7b7d74428571900f90955f25381a83d5f7a4fc7803cb6d7dba13fb493eb05d91ade6709c83f25bc53657f1a370db4c470448c777d9357f81d0bb1538350715a4217df0a41f6a0ebfe0be20f630235664c81ecdbdd9dda05c1f4d434057bff95afa076ba5d59b490f7363095be454d0d904fbb3ab7923476011471c2b19209199377e78e0c30c18d7db90dac02a7b5b196cf9df6a755755dc8d42fb7aabda7ee154a2245a8fdb6459e29c8c56fbbfb40a54525d40a7c5a2accbdd996f3f369467ff8e17ca35299e2cc508d2a4b10c80d24dbd81e2eebdc8831e934a14504158e6f5814caa4e775281cb7572ce435e2f84ffd20fe64096264b581ba4f47958453ff0858ec928478742708283424aa3e31640ef1e5c2541ea9bc358498ec4410e28491bbe0350f16d4259ecc65d23afe6f08e26637ca7b32df69d7180721e4d
\.


--
-- Data for Name: install; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.install (only_row, keyring, catalog_fingerprint, not_null, role_prefix, row_security) FROM stdin;
t	\\x0f8a0425b83d7ac5987910e23a958ff0c42ad78c18bdc982935b2a99bbaf16f17c6c00d2321e3b91876ace50e05039ba4b97ac9c94fe441a90e45cd8aa0daafcca33e04899a17de2c2c2f4a2230d5ea66afb893613e2d7a9abcd3400a7e2d5639d58df8ce1676ccb69f20d06df9b0c55a502bcefdcf9630a37beecdabbcd824a1040c76e8fd89176e2f722dc4c6a5d4b750bb442e4a96428afbcf99e1097dffcc0693bd7214732a2d27d8e8082dc5937650d30568cad39952d5af069da116d1b006bd3bc36fddd4b5ebae1e86ea86c51b3272aff7055c0049376947b664d29e631a404c0150c5f1b25c230124718572408be1655a4a94b2a7e01c5abf28d09907391d2eb8366	0a44289ecd243e9009686655788c0160856635093889e5143a210f1c397e7f9f	{"contact": ["id", "organisation_id"], "organisation": ["id"]}	underprompt_test_108a8a68f5cc_9d99ad	f
\.


--
-- Data for Name: known_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_records (tenant, feed, record, sealed_key, digests) FROM stdin;
1	2021938838440574048	-835777801695953690	\\x00020e215f3ef72b42ebd74737ccbba3c4024b3ee4adc16103f77478e1f9f07f5069cf8cd93ad297b5a3b8fb4b8a9a6a15a4703d1de8a63965245d704a5ee772f1540f	{-8908542438151383833,57498485349782571,-7642901739037274259,57498485349782571,-2538865012784209896,57498485349782571,-944212980060011049,27997952601393735,831900189322189249,0,3149080839104607809,57498485349782571,5465385336626454497,57498485349782571}
1	2021938838440574048	6059611989320517156	\\x0002a09ba490d1a889566c31ab58370d0c6b05743e8d7e9d652e688e40af3bd19b3a0f8cc821157cf6e93380ce1b53ae55069ffad0f653106b13b1edeeefb3657055c5	{-6592994244031094227,0,-5977256985605861511,57498485349782571,-1650826785656631717,57498485349782571,-1052473222609050260,57498485349782571,-837591358483624413,57498485349782571,5838935994853898162,27997952601393735,6059061560505497675,57498485349782571}
1	7839696188994778843	6250660513103119260	\\x000272c1bc992b8895081d9956d6944ccdfffc361505c5dadeaad9ae8af93ca54dbd28c64e76d135e37d384fd6c00c96d9f3af432895a7f915ae926239b99b287a3f41	{-109698210504551024,29680916437969510}
1	7839696188994778843	969092316446113604	\\x00028e0ccdb36c871c8b589e3ad6d2c7a36c2c4582c3e74e8bb21fc1fc23724239eb91665c5fc4bf803812cfe65334c559b552054a8756045c59a10dfc877dd4035520	{-5142598680468411226,29680916437969510}
1	9179907091044399461	439864194731339749	\\x0002f02815821d3ba8a0da3a7356427f40ebe9e16633795bb16cfe66551fb0944e83afc194cef56c4e0faa4742ad73003ef5770fdd5ceae92fc716bb0f6fdaa511c84f	{-3359217960443461214,43149599610558465}
1	9179907091044399461	-5791735972364186468	\\x00022d524efb135fbfd5a384953c5868465f9795a714b8c1977937c2c66bacc48ea9bc19e1e01dff64acc939204707240b2816bf0226ae42b4efe5faa55b486c3ea898	{3253606209004132091,43149599610558465}
\.


--
-- Data for Name: known_values; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_values (digest, site, record, tenant) FROM stdin;
-8908542438151383833	57498485349782571	-835777801695953690	1
-7642901739037274259	57498485349782571	-835777801695953690	1
-5977256985605861511	57498485349782571	6059611989320517156	1
-2538865012784209896	57498485349782571	-835777801695953690	1
-1650826785656631717	57498485349782571	6059611989320517156	1
-1052473222609050260	57498485349782571	6059611989320517156	1
-944212980060011049	27997952601393735	-835777801695953690	1
-837591358483624413	57498485349782571	6059611989320517156	1
3149080839104607809	57498485349782571	-835777801695953690	1
5465385336626454497	57498485349782571	-835777801695953690	1
5838935994853898162	27997952601393735	6059611989320517156	1
6059061560505497675	57498485349782571	6059611989320517156	1
2454561	16	0	1
3918247	12	0	1
9406815	17	0	1
10698567	-10	0	1
10815556	-10	0	1
12977991	15	0	1
-5142598680468411226	29680916437969510	969092316446113604	1
-109698210504551024	29680916437969510	6250660513103119260	1
6054919	6	0	1
7287358	6	0	1
-3359217960443461214	43149599610558465	439864194731339749	1
3253606209004132091	43149599610558465	-5791735972364186468	1
7283277	5	0	1
8459637	5	0	1
\.


--
-- Data for Name: memories; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.memories (tenant, person, id, saved_at, sealed) FROM stdin;
1	\\xf2467e10cab56de8495c4e292e47b7a8	\\xd192106bdf36bc11113ca926b1800fdd	2027-01-02 11:16:06.653424+00	\\x0002f270f49fab52a934e4ac67946faa015abc811631b06956eb01907ba788323cc3b172e1c3aae11331acc4fdf2047b9275644c35d941b3a4a21aca8771e697090d6b6c8ecb4b6249635f8ac9b7152f14b61df2c45fb0972721ee765914d94180e2f1c804dd28f40c6d1a7ba04c64b5ef18b12518a58a5e0a4682316c43e1fe3de2e6319a83284dd9bf829e57f4053c853f2bc454612985b4ddb2e0ffd12c0139d526acc05dbffb1ed0b4484f0910b29b2b4def9cc0886a164a297a549b6853dd6a74268ecf8e1ea578489ff8bc2b432dde11ae0dbc46725422dd98d17b37b2d655d1474dcf7618bddef866857c2fae
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.migrations (name, applied_at) FROM stdin;
001_core	2027-01-02 11:16:06.179545+00
002_audit	2027-01-02 11:16:06.179545+00
003_known	2027-01-02 11:16:06.179545+00
004_search	2027-01-02 11:16:06.179545+00
005_approvals	2027-01-02 11:16:06.179545+00
006_memory	2027-01-02 11:16:06.179545+00
007_sign_ins	2027-01-02 11:16:06.179545+00
\.


--
-- Data for Name: passwords; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.passwords (only_row, reader, revealer, keeper) FROM stdin;
t	\\x345515f12b949425a697b2df4c1e849b41031a58f31f354007e90b19f6d4b8ad	\\x8fc069e1fe377cfa4a937264ff823820084057a0c70e2d265e502cf851723daa	\\x2efecbc86f16d0a19a7585a611e6094d2e23b02a88d8fbfe724ec74eae8a7e37
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.policies (tenant, version, saved_at, saved_by, sealed) FROM stdin;
1	1	2027-01-02 11:16:06.486762+00	operator	\\x0002f19a87878f41760d363556779c9cc16ca0404fd6d28e0f2c6f7f89f0729f1f12464fa58f2c1e58ee6ea715e5b3f1612d371bee906a69b2d6d88c48411ea80f4932b37e37793f70252f7580a14173
1	2	2027-01-02 11:16:06.494762+00	operator	\\x00020c36e740db02f8d41f6471fb93a65109aabb01b53518424935597c2e18d4d8ceb00b745252ce46726aaeb699661dd59a2c4365e10ffc4a0fee3da4684ef434cdce9481cacd39fea10e58b2ee9c25733a83837b95b77d874a8eb8af79cccc6adaab755287d57112adab36683db050546f7114b5cee49e89bcb6e11014571c27ecc656884956937c
\.


--
-- Data for Name: search_documents; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_documents (tenant, index, record, key, words, body, prose) FROM stdin;
1	3381567844980540146	                   1	\\x5b2231225d	'#3381567844980540146' 'befor':14 'boil':12 'boiler':4 'north':1,9 'servic':5,13 'the':11,15 'want':2 'wants':10 'wint':16 'winter':8	north\nWants the boiler serviced before the winter.	Wants the boiler serviced before the winter.
1	3381567844980540146	                   2	\\x5b2232225d	'#3381567844980540146' 'ask':2 'asked':12 'for':13,17 'gard':19 'garden':9 'quot':6,16 'second':5,15 'south':1,11 'the':18 'wall':10,20	south\nAsked for a second quote for the garden wall.	Asked for a second quote for the garden wall.
\.


--
-- Data for Name: search_indexes; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_indexes (tenant, index, entity, tightening, policy_version, used_at, is_built, known_state, swept_at, writes, embedded) FROM stdin;
1	3381567844980540146	contact	\N	2	2027-01-02 11:16:06.689215+00	t	9904382421060224070	2027-01-02 11:16:06.689215+00	1	{}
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
1	3381567844980540146	north	1
1	3381567844980540146	serviced	1
1	3381567844980540146	before	1
1	3381567844980540146	wants	1
1	3381567844980540146	winter	1
1	3381567844980540146	boiler	1
1	3381567844980540146	quote	1
1	3381567844980540146	garden	1
1	3381567844980540146	second	1
1	3381567844980540146	wall	1
1	3381567844980540146	asked	1
1	3381567844980540146	south	1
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
t	\\x0e5816e06f5b00b65ee371965ee809d2dc08ee984a93e5d4f181d2c5194d27cf3636363636363636363636363636363636363636363636363636363636363636	\\x64327c8a05316adc34891bfc348263b8b66284f220f98fbe9bebb8af73274da55c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.tenants (tenant, keyring, policy_version, revision, log_start, rotated_at, destroyed_at) FROM stdin;
1	\\x7feb2831410a9dbf2c2dea0f8294793d5d1d9f8151eb02a5613470fd89a13afafe521cefa4ae2226a06899e896719566631561d9a3a9d335b6535984305bec47ee31ac9ef05a0f7faef9b6a9329177680cc8ddc20e5714dc45bf05eac70d4fa6ff47bcf53c36eb6fd551bc2eb36f9ba49a155aaaef410c9b6d66b21f6c84dec9f51f7a3b1224048d08c8c6cf705058b031a0dbdc6c1d5b4e642cec1399109e34c8f58ce0075d936af399c19203e66de404d6f866de09c4dff5b47ee8a3bf5399e6dd2f7d56df1d4facbd586e36e5c3cb4774e485b25d49cfd918c3ea335e2ae5e214f1fe61f007167d020f09dbf5e545dca1b23fce7ec771ae047173b6983b2e5562a407613680e242932a102303085ff5c53a396452fce80dcb6326724bb0f608f929d9e55b68f5639942ad61146f6f35134de162d4fc6166ac5094ddca34610d0bdcab1491400fb8080c5081	2	4d4cd835-7a4f-48ea-b439-74dbb679d9b4	\N	2027-01-02 11:16:06.500749+00	\N
\.


--
-- Data for Name: vault; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.vault (tenant, holder, id, expires_at, hints, sealed, actor) FROM stdin;
1	\\x5929617baca03e65159fe3ddd0b7ae4c	1	2200-01-01 00:00:00+00	76vt	\\x0002480c1c36f0712b63fa10ffbe7a67ce5cdb8748f6d64d1419417d5a12bde5161d2cc76ca23b9d93f27b3fdc4195196bda954055e7835ef8a298eb2c56c5252bcbebe198b4e587442cac679a77cfa0a77e210925ce1bcc6cf31f0e79a37ac0dca811fc0a3c6919418c69b9115b0cd35641dd9eebb5b9d64ea1cc8c4367508086b9a4efa7867846894d85893870	ana
1	\\x5929617baca03e65159fe3ddd0b7ae4c	2	2200-01-01 00:00:00+00	5t6ybqsb76vtfg5cqghctbcygw33gw33d444	\\x0002898ac885a76301ffb3694c2c34025ec8472c4db21a78cadb13323f480f2855e84c9e9628ba4ba09dc45927c7a1a694e1722b20331145ce71283acf65a41a6932372a300ada9b29585a58b109049f8567aab9a0410286282aa5be7b1a1a06372176397fa29692b4470ed080eedf8cbe1fca59cb321ebf19fd8583a18f5a8cdefe464f854aff768f17bf1b935c942019d30dd56e59f1c7890e5fc13e1b13b283e15f3702d3443803cbda281fa60249c1a39f112a0b3afd7b329229fd10303ac4b70b13bcf1d1f20230d54a710cbb9938152d04e0ca9dd79a6bf640891a63e4979efbc250c20026001a7fe83d2effc2b07546ab41c996cb685e995b25cca84dcbc163d73536107e2817dd0c72178df9f8f57484cbb17e01d70cff97dd6a62d6ffc6ceee4971bb4802a9b53bd7613b75db248a8a7446fc34ba628293d56353238ec4b2a1152b9a2262cc4683e42ca9b98b8e99fd068b58fad7cb8619f546d4eb48a47a36f28fa1e33c40f38b3557a6e7175121a8a20bce8fc872c7648dce1e63ea03bdf4672e54b05458a0306bbd1a1f91f1d45e8ab9223428439b2c14edc571aefa60d5a069a51c76e50f25a1531873f0266dda1b8b3cd7140653291eb1fda29bb03c687146b25391a308478e084cfc539c978ba99d7b9da002e2a5d1b6bc46cecac19f2f23caeb1fdd062dd9d24d1ecb65ad05eb1b1db621f5a27aa8f176682502b90098b88f1ddcd294ec50e2667dfbeebc1ea7b15f2c11964f4fa534290dde17628d7da8ef4a413dc8cc67133221905862fc600ce99dd183c337	ana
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
    ADD CONSTRAINT audit_counts_pkey PRIMARY KEY (tenant, period, chain);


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

CREATE POLICY keeper ON underprompt.approvals TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: audit_chains keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_chains TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: audit_counts keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_counts TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: audit_log keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_log TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: audit_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_records TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: audit_sightings keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_sightings TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: broken_glass keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.broken_glass TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: conversation_rules keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.conversation_rules TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: digest_key keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.digest_key TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: feed_buckets keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feed_buckets TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: feeds keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feeds TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: history keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.history TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: install keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.install TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: known_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_records TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: known_values keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_values TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: memories keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.memories TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: migrations keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.migrations TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: policies keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.policies TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: search_documents keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_documents TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: search_indexes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_indexes TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: search_queue keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_queue TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: search_vectors keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vectors TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: search_vocabulary keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vocabulary TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: sign_ins keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.sign_ins TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: tenants keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.tenants TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: vault keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.vault TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


--
-- Name: writes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.writes TO underprompt_test_108a8a68f5cc_9d99ad_keeper USING (true);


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

\unrestrict mCb1lujlnchv7mZ3bbntD3cRDIYSZlGquaxtgrSOK2DoxGde7hluqwZXperbc5H

