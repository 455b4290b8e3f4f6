--
-- PostgreSQL database dump
--

\restrict pUbywZdJhMdofFqXl4rWlEvZeaUXFWoGw2n2atZefBKhtbyJMijSJvRlgXl1cqt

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
  ON CONFLICT (tenant, period, chain) DO UPDATE SET refusals = counts.refusals + 1;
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
1	\\x06420a5e8ab7e9a07f9e81e78c58ee67	\\x27f0cf8284969e9b45aac57bd78f81533679991bd90b97a0135cb5b3ebdce48b	\\xf4a6635ea1070388d6694011ed0faf1f	2027-01-02 11:35:27.353464+00	2200-01-01 00:00:00+00	\\x0002e178192ca331ebe521e08f8fb4f18e6b3b09ae7fe0753f65ccfd55e13b52b976a6daaae5274b27301a317723641992d4e4a312040bfdd7d3b8ad8565009aebb95300c8232f0d4030715455babf765489c1ad3c0151266c886d499fef724d12380e2d62eccc5a860f5859984dbcfe2957cf1fa4619993e37701c4dd9fb6a6808488e3dabd17393fb39a02399893dd165bba8f73e390742e0101fb0dfce0eee02ed9a02c98ecdbfde433f4d6d0fb326bf8840d9932023ac1f6f53d9af2e10a7308162c1843fb0f409c73a5de8ece071175d552ee2abc4cf84c80d618bcc871465cab80401caa415696c35aa98b3ae3ebcd6eb780ef3931bf67ba8e589bb9a80984b0
\.


--
-- Data for Name: audit_chains; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_chains (tenant, chain, "position", state, period, reads, refusals) FROM stdin;
1	0	0	\\xfdd4d1f782736278dbdffbc0be59b7cb9a1ebdf5add7c2c4b8fd948699c368e0	\N	0	0
1	1	0	\\x247d0fd4c89544067034ee50c3b3c8b16efff43b219864f842b268e45273536a	\N	0	0
1	2	0	\\x340f9655eae23036f01003a9035897aaf36412b8193d4c47f0e8cff614517605	\N	0	0
1	6	0	\\x3a99df86ae424502696cd43a1731ab9b9a829bfd9832493e4f69a77b9e63469d	\N	0	0
1	7	0	\\x29be2a9cd728a787909b8eb4dac7e4166097b51077df496d1bbca118b6400022	\N	0	0
1	8	0	\\x2b8d78688f4e8acbcf20e860e52e23c7de1c5fefc2626832f630e43b2aa132ea	\N	0	0
1	9	0	\\x7b210f753e2eaeb66d1603afb0848ce85b6ff53c1caafc7b509f63a04b8dfd93	\N	0	0
1	10	0	\\x972bb1cc2dbf7123b0b2dfd1fa7e7b3eec1055d98efc4447f661798a1d7160d5	\N	0	0
1	14	0	\\xb849f0bbd566af55a3b302dae45d4a9b18a042f2b20b9ce5d51a08aa6d231551	\N	0	0
1	12	1	\\xed499a1f248227ca5394d8731803a65025d34de4c84fe997163cf8188bebcf2a	2027-01-02 11:30:00+00	0	0
1	11	1	\\x6560ae8de2a750c6f1e8fcad5ea366c2ae87306fa27c96fbbd14fed756402ab3	2027-01-02 11:30:00+00	0	0
1	3	1	\\x376a1d625a143c128f8cdd7b267e162798c21b7e28ac387d324e1302199732ba	2027-01-02 11:30:00+00	0	0
1	13	1	\\x64fb4cf95ff609e1c31c5f2560279a08390fe4818f68c6300db37adb578e5187	2027-01-02 11:30:00+00	0	0
1	15	1	\\xb8c3a25d3a4a5e9fb476f463c471d7d766b9c2fecfa157c05b57b70cf46e70df	2027-01-02 11:30:00+00	1	0
1	4	1	\\x2b7ff33612aea39bb1215f58ecff2f4d19ea4f5493f7e9d0d9c6980019425853	2027-01-02 11:30:00+00	0	0
1	5	1	\\x21e232fd8bd3ee3173889c5933310a55bf63fac4962aca5ef31b48049576660b	2027-01-02 11:30:00+00	0	0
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
1	1	2027-01-02 11:35:27.258226+00	operator	cli	policy	administration	1	ok	0	{"before":{},"after":{"allow":1}}	0	0	\N	12	1	\\x7fd3a01168b461242bc1b98d89e8bf1e4c9e5df8e55674501ef4071cb279bd3e
1	2	2027-01-02 11:35:27.262825+00	operator	cli	policy	administration	2	ok	0	{"before":{"allow":1},"after":{"allow":1,"rules":[{"pattern":"contact.city","strategy":"redact"}]}}	0	0	\N	11	1	\\x3e827dfc02719f684d669220446d7c9fde02fee857e9677130a2970e074f309f
1	3	2027-01-02 11:35:27.266928+00	operator	cli	keys rotate	administration	2	ok	0	{"keys":"data"}	0	0	\N	3	1	\\x3a78c2f7f57a6d9222ce3cfdfbd5bcd8e658e77f3fda09d9a3a1ec1020215a37
1	4	2027-01-02 11:35:27.326696+00	ana	python	history	general	2	ok	37.552	{}	1	0	\N	13	1	\\xabcc30260b8fa8870aa9f3e02013e581c8dc65df468f1995537e8bac6848b43c
1	5	2027-01-02 11:35:27.335311+00	ana	python	query	general	2	ok	6.219	{"entity":"contact"}	6	0	{"contact":2,"organisation":1}	15	1	\\x3f1323be8921c71fe28dfda22db7465e68e02dc9b88cfc14069f5f72e29cb736
1	6	2027-01-02 11:35:27.351042+00	ana	python	remember	general	2	ok	14.165	{}	0	0	\N	4	1	\\x345b6ad91d5804e40c51afa539e5437a040d00b013ea29ccc9bb50c05eee08cf
1	7	2027-01-02 11:35:27.352966+00	ana	python	remind	general	2	ok	0.956	{}	0	0	\N	5	1	\\xa8ac97453646adc870f504a5e8e6db20aee048471dec62994935d9c25900904d
\.


--
-- Data for Name: audit_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_records (tenant, entry, is_indexed, sealed) FROM stdin;
1	5	t	\\x000269206feeb2f843a3a461e74a1a6d43030892d88442ef204b2dbe1f58b96b4d2064b5f5d1ccc117626a705835c7683e6dc5b82e35018e565b418906389fa182920563b73a42c71fb7b3d11ac9c46e9ef64b85d848b06ae3b73eae9b40935a5462996f12bb23b581e1257268a79351fe79ed66c1643416a9a02451c3187a2b69f5b72cf5
\.


--
-- Data for Name: audit_sightings; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_sightings (tenant, record, at, entry) FROM stdin;
1	8896069209928646914	2027-01-02 11:35:27.335311+00	5
1	-7898269371185541267	2027-01-02 11:35:27.335311+00	5
1	-8769733805896803269	2027-01-02 11:35:27.335311+00	5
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
1	\\x534f63838dbe36415735785916916d91	\\xf113acbef722f5c0d0a1bef4951870fe6cc613f88edc86b0440c7f61c3622474	2027-01-02 11:35:27.286635+00	{"exclude":[],"rules":[{"pattern":"contact.team","strategy":"drop","keep":4}]}	2027-01-02 11:35:27.286635+00
\.


--
-- Data for Name: digest_key; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.digest_key (only_row, key) FROM stdin;
t	\\x3c1fbe2dd1629904392bce97ec8ca59ed1cbf8fb6607c8cdbe14f9cb8ccae260
\.


--
-- Data for Name: feed_buckets; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feed_buckets (tenant, feed, bucket, checksum, sealed) FROM stdin;
1	2021938838440574048	838	6280720658949351328	\\x0002eaf8bffabbdbc208626c7481a67f3f14a1b47e7a7ba73e9aa8db4964067e843d75c6080483562d75f223b926748dc52c72ba848eb8c2fe9b218e92f1500f365dd4d0c06dd1af0eb480f25c453224dcdf4bead91ab2949ed910
1	2021938838440574048	246	2563190257976547312	\\x000259b725c749a568b2e9ee27e98b779b7b82def7a61697e0beb9b554b89a94c2bbb306b693bb3e156c297886b05aeef3c97d3680f90505f974b0dc015bad2c8016fc6b29bd34b9fa13b33db508a8a9317b8f0ab178fc0b3db752
1	7839696188994778843	838	7547647434283542894	\\x0002bbe3b85fd94e3928dead4b6c53dff0d64a42089dc51e4d05a35fb01789ffcbaf81024f3d9d553c72dc18875dbe58630c84e1217190fdd143b1e38608f5c8f6f3dcef34c7c6d206db74544781796391f7368914a218912bdaf0
1	7839696188994778843	246	3830117033310738878	\\x0002bf8099ba2a6eb3dca4c0f3330a5a25989b3d7a43985b3fae46aa2d1d5a18c11ae0c223870016f949dcf1f8eb6773a38bb433da3b54b199449a9317e464aba01a78046d9d6c2a1840b699568f12820b1ca48e31947fd2807ea0
1	9179907091044399461	838	2961484217709560598	\\x0002b650fb8966acecd71dd5940eac26162bce5fd066d852cc5c2f62a2c3ab59a326e367eff1da9f378e151a96bd0993a8430f4b990142104b717df4e14e49c60cc863089617bb0e10eedad0a51d0f978a75f416131a6439704250
1	9179907091044399461	246	8467325853591532390	\\x0002df3f0be47cad731f9954c02edfd8da1024ca93b7f5d44902d1f34d5050598b5248ffdff3a4db2b16eaac4fce7cb55f4656d21e75432a3fe62459daddc67fd09d88ebb1fe40e4730ed9c04a78ae0f6522c15852d76a9f26bffc
1	5262236134394884764	838	7328865136731179111	\\x00022bb17610742d1c12760b800e3f1174e23837d76c8c7e6332a4b20bdc30ee1db1140c99e7bba4747fd7d9a275eeb01842cc417ce1720d4c122ad08e87e3751ac6677495a763fbfae2c9f750168d475428831b72e28f99cd4ef4
1	5262236134394884764	246	3611334735758375095	\\x0002a7c71db7dfeede848af79b785a15fb3fa555aa68a96186b9b248eaa3d0c17d82fd33f6fa61a1e4bdad783f97a94a796acff4b5947e9ef9775757a3af5cfc75f1ee1294ed58d6e3a76ddf0a983b2ce7dbf773ca253dae4a0b47
\.


--
-- Data for Name: feeds; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feeds (tenant, feed, name, entity, checksum, revision, records, mark, added_at, current_at) FROM stdin;
1	9179907091044399461	known by rule ["team",[]]	contact	2205438034446317180	2205438034446317180	2	\N	2027-01-02 11:35:27.318602+00	2027-01-02 11:35:27.29028+00
1	2021938838440574048	known	contact	8843910916925898640	8843910916925898640	2	\N	2027-01-02 11:35:27.307384+00	2027-01-02 11:35:27.369672+00
1	7839696188994778843	known by rule ["city",[]]	contact	2154392430739505964	2154392430739505964	2	\N	2027-01-02 11:35:27.314104+00	2027-01-02 11:35:27.369672+00
1	5262236134394884764	search 089ac84aedfaf9a046bb3f93 0	contact	1716827835634778398	0	2	\N	2027-01-02 11:35:27.386511+00	1970-01-01 00:00:00+00
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.history (tenant, person, conversation, id, noted_at, has_words, has_marks, sealed) FROM stdin;
1	\\xeb022415e816fa44c6207287316e20b8	\\x52104de4d7686f469d75d1d90516aa62	1	2027-01-02 11:35:27.325985+00	t	f	\\x0002c62411bac0873bb8b693862220df3db90f9fa17a7d76fa7c770b50bc174a04f3fcbe8ca646b3950969209ffd4105c021029323ef5d0bb5c1110eed2819a63c4110c94a0af657ec2c37e0f88a6baf975e31a3ef82e4ecd431593f72e8a83c5e3cfac32b6f8896be328fc47c4e17bef74a20ddbec83e0941d3924d97635ab113362a9456b1f28108f620c218f025d3b698bc65abec9283f3172482c1c961e3c624e5d05b449395cfac3f5b683614ee47ede2e33900358fd96f76de45026082e175bb9f3003c77bff6b13750084a681b2764ab883eed0148b13d3e7d30d1c2bd613d698362509afd45ad0f4ebf732fce8b3e9cfc1aac3cc824ee0852bacb964d691af4c567599fbf3284505f5fa298cee858aba47db258eb79acbc680edf40c05ee0830b3a0c5ea064e578ca9adf1135b8c7afdc831cbd2ddb96f6c315e6ca06b8edcb12d988ef022f999a3379eb1132ba7dd17927153d6011cde40f8f1aff491c6ae6029916ceaacc20a7c681187b42a3eb75c77bd85ce96ddf74ce8956cb8dc809a85f691e7d375ab6c1f38990819335a4e5a57c40668bb512cfe9df94ea83a9f41bd2e2c46bff0873f5f857c550841d3e96c29db90c58650a25ea9de9d8c3441f73d296a0eaf2105f0ee7b20a3df399623ad36c0b302bc4b02cc608771fbadc311837e23979365536c8377e47e0a13ae9dbd812ffba0d135e9119e01c00ffe0719b0d840eaf2e79e8dfdd4c3098669554385
1	\\xeb022415e816fa44c6207287316e20b8	\\x52104de4d7686f469d75d1d90516aa62	2	2027-01-02 11:35:27.33475+00	f	f	\\x0002b9b020979cd8883e61f0a1bf72969ea4412d1ea32bd766e3c3f3680ce795a8e63dd0b5acd9bbab16ac872f2532cb18aa451ce54fcd2383670aa9945b47bde8c6337308508e5db5fcc7a27a9f4132dc033a71c93d2ca0717097997fa2d2e9957f10114d67a49e935e257b65391eb603b71410723308b026ab19e7d063253b4fd26e1305bc73e503b90b69ab8f57f638c403c67abca53f338f85968e921f66880548e1b6da3ee65c2f785ac0e040e4d97e639ac30e394cca5eaf9add2039054914e11da5b9dcb24d16f092e1083a3458cb5f45bce845249a43bca8b116a67b70199be44574a58aacd662093a513a41e7661cb0dbad23c85402f8e6eac1f45920143144fabd9cc298d51c3255964807daf43013148e3a57a60649745c25bf38690440ce25d32238483d1615c346094eb63830c884505ee1ce4cdaf9564de4ca95beb18d08e4d9cd6b317c6df307c47c578af788838f0790cebff8987d78c80c6401092c82f4223141757556ec70e6738891b17fb69b4cc17c8d5d4c4f88d8c9b3b0c5771e5c6979995fbdb7f98bc85715270fa727b475387b48cbe1efda00242a50bfa35c95eb39be631eec6338ce5ebaf2d9e24353b54897c011e2e17ed2e089cd6b907d5321c5edb349a5e1cdec89c2b7fdff094779a1fc0260199d8122a0592749da65954548d14759443a26bd75b7f7243e2a92dc52a48ab89c637b599525580812df1aaab407984008c055ce3e8cc05faa14df1263e446428d1d9d1faf6d4dcb9989b0044432cf551197368d1e05b430eb1ff77c332a3541a08cac864623def34ffd557c46938da597fae5e543b5ed58eaacf707bf913e9faaf654a90979d82d342fafa4c885be187f4b1effe214a0b765e665fb6465a7f461295090aa4a231d1ddb00a996ba759b7475db08a34f5a5da826abb3a4e428d1daf40c6078fa6847e39162fdfb350c23bb4235e38c28e536e5fff4caf63f44982b740f1e1a13f08af2831fbcd9f942e440a50260e6d664807866745531e9f39423c0600d71004541a7db3390375b723fc9767aafc499a89be384a77133208f450770be248c3f7a77b98c3caa8b2d7f6f7ef22a9068bd53a83f20b159c76d935d97612c014cfbc45256d43b8312428958b1a4b5994b82d724eac5cb4ef08e5b523670dd3e354e12a9847fcc78a70370d635589c5d894380be3fd34002d4ca05568e9f4d778e07013bb4108f090a9062d6b8eb5ffe3b8c5737ccb6181c7ce13bfd
1	\\xeb022415e816fa44c6207287316e20b8	\\x52104de4d7686f469d75d1d90516aa62	3	2027-01-02 11:35:27.350651+00	f	f	\\x0002a4e2fc5737f38f287b7ff7b610bb05d66e6d90c8f79e944c268254f780a949a75a052299a9d8f47b5d7c44a11ed8507479a0951308e4507dc7509dd4f2d5203c749a9951dfd1c7ce4affacdfb2b1cb0ff7bb976031a66d680adf292200c24cff5e8898a2afdc27c46b128cbe58b64364157842d0244405c91e8cf618c33fd76e1b4f3e019a010533086676d931aa2b4352cf5faeb40c84ee87c4c5be83e12533d429de93e903102b7334aeb9109886203b1b182eb8d4b7c57d679acefa6e9b758f98191e7cfbb97fe1c0017b0c5458a9675f24247f0cb5234fd30f53b6201b8910c7efd4f132fd392dd77553a5ac5c352bcb90dba7ab220c76bc7a0123b1958a360dbd9815d76b4f2b9e0e2e88ec05bfaa74a0ba083c051a3e55408d90b2f0a6939a959fac77d722fdb81862a05cccf75a2be32df256fff1d50c0c2755f2e9cdebda8ab0de208fa1c36b09e50875112e5b390bee4026b98ca24a0cc8
1	\\xeb022415e816fa44c6207287316e20b8	\\x52104de4d7686f469d75d1d90516aa62	4	2027-01-02 11:35:27.354473+00	f	f	\\x00022f8dc88800215c786d4692f7c6e1a6217294c7a256fda906da7d8b8422225352567278ac64ce7ac79c5fd60b994c68e52335143e49ac734f4eca07982cfb5d70ee17d157ba7c62cab1bc9175ff0b27b16a44606f34099ba00b9372c45e4d357de0ce33cf762bad95d26501515deee0c36933bd6e97a8259864b58534cadd75af110fa20e428b0c18448dc04a3c3c3f0aea1252c8ec9691f460492792358cf79acdd0bfbbbb2cc941af05434264df32a3ea7f8600f7822db9c4ca6e282d99bfc41231447426daa654bbefa2c3bac3f78efd82272bdc81c09536176ea39c97a113c18fae1e35b238003b1884c3be4b1647439363cf33430cdd0917698a8ba7e19ed0bb53fc91cdaa6e86c6f3776435feb5f9bc1420520b146e57ccfd80d42b2eeace86176f444889cd265abd6f6230010201c2a8ff671d6f6c0027d3a72d3a38ef398e174c5fbb18c951cc1a32bf145c584fd1d56e880143b776acb6fa181b4c3c
\.


--
-- Data for Name: install; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.install (only_row, keyring, catalog_fingerprint, not_null, role_prefix, row_security) FROM stdin;
t	\\x43a1b67bf9d315622f1258ea0ae986cf2ea799eda256a360d9cb397adf053ec82100b1b35ad8d93af823eb8708704d4f1c26a9111bfe16278f961b8c045757536d47758fe7ea9d1eba84f1e165e30b5c9fb782a4881873f4ae8c6286eeb2a85cd7e6d1d33b7bbba588dd1e74ac77f5ed02cf8c7bd3e69e020d7ea7e1ea213f902c95b3dcfff4a23eeb05528b5ac632247e3b4e4578abed237982549f0e2f8ca3061029cee8f62a5b5c7e1fa18c9627a7f0ed943855d0cfd88897a91d16ed5a45e52a7e0df4b44bc6bf94ceb9efdf84f2ca9f96b9aed194211a1ba494d1f5721b5e424d813247a65bfcadd24511d526ac16dfef7077bf849838cdf3fc30cc4a5e7c73bf232084	0a44289ecd243e9009686655788c0160856635093889e5143a210f1c397e7f9f	{"contact": ["id", "organisation_id"], "organisation": ["id"]}	underprompt_test_843bb2715ba3_9f0582	f
\.


--
-- Data for Name: known_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_records (tenant, feed, record, sealed_key, digests) FROM stdin;
1	2021938838440574048	1136051387453580052	\\x00029ebf8d1a2291ca1bb87960d8af3868d5af11dae4998757d7d32165e40e9d2ef21386f4bec45d80f34e3da0958ea939f554ad47006159f18170c6c325a99462009a	{-7647572833830073802,57498485349782571,-7039359721512185278,27997952601393735,-6028028146018454293,0,-3143092164011671468,57498485349782571,-2747990734328498866,57498485349782571,925283961509281209,57498485349782571,5785408589592165194,57498485349782571}
1	2021938838440574048	8966441428171017038	\\x000269375f96eda8c859aa6db9e6446a650205174715d95347519350e851ac2c8bc1dcda94910c45660b7de45bafa5c05812486357705bbf3627799a1060d26b3e70a5	{-9165905465923726972,57498485349782571,-6583390718917651690,57498485349782571,-3709182914896215345,57498485349782571,1370196866657161074,57498485349782571,1896977814788854298,57498485349782571,4347588259354359520,0,6414096144562657928,27997952601393735}
1	7839696188994778843	1023200331750953239	\\x0002d21eb69a4218cbe0554767e21e6000a52e281be8a596b2bee1cedf39bca4607b53d4bf52828a08816c4b04cb53f43d826d23d1948d39f32677d60143b43e539c19	{4049416294689888084,29680916437969510}
1	7839696188994778843	7289237498691571006	\\x00021c8c5f3c6fe8278748902813b4bfa2fd9696560b98746bee272062f7977cb4080cfc7a14fabe9326fbe418b9d80d778c4bce00dda9dd9aefefe58e8d31e449e8f1	{7606786246310241144,29680916437969510}
1	9179907091044399461	-6493002052776968644	\\x0002fab8223b9210c2e9aec657aac0dd3a8915f741d937507cbad9970f2c1f643be5ab65b2a6cdb6147ac4a138c6d8721d740dd03d238777948e2fa148dde4c60f6477	{-3943352086408428731,43149599610558465}
1	9179907091044399461	8307273610487816060	\\x00023449d9d1cdc4906bf7221681fc01be460712e9639afed564b5c99b9fa2bc1be062b52b85c150d12403b6aa88bf2e0b6f6c5132ce6660807e89aa8f86c99468b473	{3577085079660731278,43149599610558465}
\.


--
-- Data for Name: known_values; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_values (digest, site, record, tenant) FROM stdin;
-9165905465923726972	57498485349782571	8966441428171017038	1
-7647572833830073802	57498485349782571	1136051387453580052	1
-7039359721512185278	27997952601393735	1136051387453580052	1
-6583390718917651690	57498485349782571	8966441428171017038	1
-3709182914896215345	57498485349782571	8966441428171017038	1
-3143092164011671468	57498485349782571	1136051387453580052	1
-2747990734328498866	57498485349782571	1136051387453580052	1
925283961509281209	57498485349782571	1136051387453580052	1
1370196866657161074	57498485349782571	8966441428171017038	1
1896977814788854298	57498485349782571	8966441428171017038	1
5785408589592165194	57498485349782571	1136051387453580052	1
6414096144562657928	27997952601393735	8966441428171017038	1
925495	17	0	1
2055613	12	0	1
7069275	-10	0	1
12389483	-10	0	1
15552333	15	0	1
16456108	16	0	1
4049416294689888084	29680916437969510	1023200331750953239	1
7606786246310241144	29680916437969510	7289237498691571006	1
10388217	6	0	1
14288637	6	0	1
-3943352086408428731	43149599610558465	-6493002052776968644	1
3577085079660731278	43149599610558465	8307273610487816060	1
229168	5	0	1
4843226	5	0	1
\.


--
-- Data for Name: memories; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.memories (tenant, person, id, saved_at, sealed) FROM stdin;
1	\\xeb022415e816fa44c6207287316e20b8	\\xd5258b694c8d6800df36b72105463845	2027-01-02 11:35:27.3494+00	\\x0002e5eea0a6394b7b531d451d17d62e13baa54f78d011b1ff24cab04de8c87f89b5675a94e1e3df2b63ab79f2202ee20537bb415f2f20aadaca226efaa7ff918ad015dbb67b00c56b9f152ce57dc059846cb3aa943f6c1bef29c60c6fc8c299c6257bcd5e22c5b15296fdaa17880ae80fad57139481b2e5927f20f9c25383233311f63a551f9d8c35d5709abc67964ace85c6087794e87e61cd0658471185a9da6c70d3ccd6be04352d6729c688c59a175dd17599f3672da75e4c8657d9d53c8c347816d2ca0d77ab96bad91bc3c599501a98be1cef5e3f5eb6f862bb288db9cc68a771aac17d01473f2f2978a26422
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.migrations (name, applied_at) FROM stdin;
001_core	2027-01-02 11:35:27.026653+00
002_audit	2027-01-02 11:35:27.026653+00
003_known	2027-01-02 11:35:27.026653+00
004_search	2027-01-02 11:35:27.026653+00
005_approvals	2027-01-02 11:35:27.026653+00
006_memory	2027-01-02 11:35:27.026653+00
007_sign_ins	2027-01-02 11:35:27.026653+00
\.


--
-- Data for Name: passwords; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.passwords (only_row, reader, revealer, keeper) FROM stdin;
t	\\x006f4cbe488d19fb91a29d3370ba5fda1075f8e9948487e0c89a9bbfef67f598	\\x07b02917d32108de4fe9598de4e28989dfd43d722d0ce6c3ec513e2f4c1a307a	\\xe67b128b835dfa84c00450cd4b4c4b795f9477b7f0f3c188805e4a09e8d0ccef
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.policies (tenant, version, saved_at, saved_by, sealed) FROM stdin;
1	1	2027-01-02 11:35:27.256771+00	operator	\\x0002019d90cf1e0430bc27ad111ca2ae8359208f671c37f61b5b64c6b764a600d5443eb6ba68b38fad455db2b32680ec303e1d2bc25894e2a47701bdd8241a4a0fdcca5c0286751f52563b3c41863be3
1	2	2027-01-02 11:35:27.262501+00	operator	\\x0002792c1d66a2d98253d42a25ac2ddc8e8ccab82e0d2ccb0a8cb5bbd47ab0cc18357b7e619b078b2fa85e33120c9b20ec0a138fd669e8c88d9096860d4b64a92adff1b75162d0e01e0ffe6625a1ae95e2bbe19fb9581b0955ca4f3d4f44497f96c1776bdb06a8a502879a6f082677f3c255ca45273f2fe5440231d0bf25bde28258a0f5712ef3dfea
\.


--
-- Data for Name: search_documents; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_documents (tenant, index, record, key, words, body, prose) FROM stdin;
1	5262236134394884764	                   1	\\x5b2231225d	'#5262236134394884764' 'befor':14 'boil':12 'boiler':4 'north':1,9 'servic':5,13 'the':11,15 'want':2 'wants':10 'wint':16 'winter':8	north\nWants the boiler serviced before the winter.	Wants the boiler serviced before the winter.
1	5262236134394884764	                   2	\\x5b2232225d	'#5262236134394884764' 'ask':2 'asked':12 'for':13,17 'gard':19 'garden':9 'quot':6,16 'second':5,15 'south':1,11 'the':18 'wall':10,20	south\nAsked for a second quote for the garden wall.	Asked for a second quote for the garden wall.
\.


--
-- Data for Name: search_indexes; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_indexes (tenant, index, entity, tightening, policy_version, used_at, is_built, known_state, swept_at, writes, embedded) FROM stdin;
1	5262236134394884764	contact	\N	2	2027-01-02 11:35:27.378124+00	t	13203741382111721784	2027-01-02 11:35:27.378124+00	1	{}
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
1	5262236134394884764	boiler	1
1	5262236134394884764	winter	1
1	5262236134394884764	before	1
1	5262236134394884764	serviced	1
1	5262236134394884764	north	1
1	5262236134394884764	wants	1
1	5262236134394884764	garden	1
1	5262236134394884764	asked	1
1	5262236134394884764	quote	1
1	5262236134394884764	second	1
1	5262236134394884764	south	1
1	5262236134394884764	wall	1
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
t	\\xc285fe2677da853989e578acf66fa850c7709fedbb9f24e0d867f641921d6e9e3636363636363636363636363636363636363636363636363636363636363636	\\xa8ef944c1db0ef53e38f12c69c05c23aad1af587d1f54e8ab20d9c2bf87704f45c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.tenants (tenant, keyring, policy_version, revision, log_start, rotated_at, destroyed_at) FROM stdin;
1	\\x35f7626fa43dc348090efc34ab95b7249ad67a2a07dd43dfae71d4e42b31f5ca86c5a873851c5f05cf9d4a6e4b3d8ce1493e7f6b38cd3e6b072e56964701fa2940354775c98240dbb6d3b7e910c877f88c2010873361f5c9186fc23ca4c0466e182e477861f9866df8fb6288f65e25070f94743b4f02fa53e87b9ccd7b6667e86c6dde5585d3e2abd48389fbfe5da7356f333ffab5ee78c7cc8c61a1688101a72a9c8360bb1b14f1e76e8ade5120a355d348bfe4c6cf68f211850f0dd8c67edd95c68fe89484146a4634cbbea44c88923db758bf1ab0750b86d53cdcb06664d5292396d847347f9f58adbbb22d0b08f7bd04e2610d3d3efbdab9fced8425624e01ebc6a049a3a425858a5e8ac08763dfb7cbef91c007f9ddc3c2442a919f7053d5ad7fc5cb5b8d090e751648c9863346c670b902cd0d519be620ffba1c3b299c0dff8e4b6db4cdae28e5d8a802	2	c324ebb7-08d3-428c-91fb-a0d58f97daef	\N	2027-01-02 11:35:27.265879+00	\N
\.


--
-- Data for Name: vault; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.vault (tenant, holder, id, expires_at, hints, sealed, actor) FROM stdin;
1	\\x79ace092655265438d3b34203bd06a30	1	2200-01-01 00:00:00+00	4tkk	\\x0002c523e05488f221367fe9813df5c8c041d1b862c25a5ab2d72ec4babf6684fd7d7d95afd540dbb7909f388179d8f5a293e2e303d23953e6c264b5b691bffe8180a074d86d0d0d96a1f8fb300927fd41819c89f0378f33b3b7705e817a8b351f43c41c815d3ed55f2fa6b9ca4c22b5d1c58bc321ddb41a18af76b497fdaeb6766be8a9c91732f8038d63a6559b	ana
1	\\x79ace092655265438d3b34203bd06a30	2	2200-01-01 00:00:00+00	vkvkzgwe4tkkxqo4kkcv63rtkbdwkbdwckjw	\\x00021ecbe50f3211864fb3f796c9a693f33ab340ca8e8c6afea7ff7743d5ec1b0c084d358803a0047aa550f7a29e43c7f91f3e4cbdc346685e6d950e26cce9db89df40298fe16d607647dd473f0eb2768f1562ba3e7dfe5e4a1ad1d3acde03bead4b4e0680e90f1a4127e15e6355cb570bd21025a33ca185573e9fba5053127c8856d7ae60ab18cdd3f8f04b36470e74a1a55e1d431b8448aae4726d81b8bf791032ed0546538ed50c607acc005347b6283271cf005c8f5babf679acf26ec760c636ff5d8c62ff3d98a9fde6a783e0c8bce37fd6b28c1a81edb3708071459f98e5dcaafa3646b7ce027b99ad5c61368a5fc8880ac227edc5e064e6235fd6c90cce839b7cae3d28ecaf13f7ca891b2a3b650c6a9d3528bfc1a626e866e8c22e559ae3b5a4d368c76feebfbb182aa4813056ee8355cd66e3a83eb034583b716f3d32256f9a15f00810c0cb4c5419df45e745bea832f93d3f61941ac79abe3835dcd0535fa1a34fd8d877d23e1eda127566ddbce0380357293112527d49e7a532add7b0af5ab58b1a8447d5405b5f59a32470b1ec4347157747af8f19c460178c4ce9c472d3c12cb19b291d7222c4038eb3828f8b08fc377caf52dca606de24a9727f4370e734e4868c736554986076add94f5b494ed818f3a5db03a11587343c397b71c7113ba622b710831eac30f53d93f1f3ccbd996d824adfb8597dc7b712c761ef7f1e61fa1187374cf65efb758c16e5231c56dd01646214153fef3c8cc8c720e624f2a32898924c544af64c855651628869b309aed56e82159f04	ana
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

CREATE POLICY keeper ON underprompt.approvals TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: audit_chains keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_chains TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: audit_counts keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_counts TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: audit_log keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_log TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: audit_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_records TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: audit_sightings keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_sightings TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: broken_glass keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.broken_glass TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: conversation_rules keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.conversation_rules TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: digest_key keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.digest_key TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: feed_buckets keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feed_buckets TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: feeds keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feeds TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: history keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.history TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: install keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.install TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: known_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_records TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: known_values keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_values TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: memories keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.memories TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: migrations keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.migrations TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: policies keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.policies TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: search_documents keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_documents TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: search_indexes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_indexes TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: search_queue keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_queue TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: search_vectors keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vectors TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: search_vocabulary keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vocabulary TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: sign_ins keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.sign_ins TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: tenants keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.tenants TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: vault keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.vault TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


--
-- Name: writes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.writes TO underprompt_test_843bb2715ba3_9f0582_keeper USING (true);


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

\unrestrict pUbywZdJhMdofFqXl4rWlEvZeaUXFWoGw2n2atZefBKhtbyJMijSJvRlgXl1cqt

