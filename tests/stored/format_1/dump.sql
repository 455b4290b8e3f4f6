--
-- PostgreSQL database dump
--

\restrict 44dMhmZSo4lCbeN7YWh6HiZvl7fgPVZxN1wknel70aHomLgenqhPsb8n5ResNJ2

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
-- Name: append(jsonb, bytea, bytea, text, bytea); Type: FUNCTION; Schema: underprompt; Owner: -
--

CREATE FUNCTION underprompt.append(step jsonb, secret bytea, record_keys bytea, hints text, batch bytea) RETURNS boolean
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
);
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
);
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
1	\\x404fdbcaabb757a3aabb66006e981b20	\\xfc76e0ce8ab9da05596677e33a5f3a4b2322f593809923c4593745589cbc2913	\\x35b4b394ef5415d368f6c4ea1ca23f57	2027-01-02 10:30:24.804336+00	2200-01-01 00:00:00+00	\\x0002661a331fc52e9789fe50f89572875d10985dfeb1708b6c060d294976ff4335f18a7117cb22d4c82338a1196dac7edb9a08075096159f4bf66b393c458928ce8e08d6e8a0b0d03899883d6e0169afe428ca0994169faaee9b01ab2926298b37f4d7093d5f268291a2576d8bbaf60704db6c4a2d22ad28981667b8bcdec7ed7b20023e1176c7087fda3f323dd6106e1b41accabc62a9b1635da5ca0d4ae13373dd1ea64b73640da5fd78f87260fdac352cd6ce9926d55784e945ca6e38f00b759af875ad585822dc23cf1d1feba078d086503daadc1c0b195a33c2dcc346c472459b4c1128d5dd930be6d2f2c88bf7d146f629976285979286233ef5a42f36e8a342
\.


--
-- Data for Name: audit_chains; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_chains (tenant, chain, "position", state, period, reads, refusals) FROM stdin;
1	1	0	\\x8b1ae7db6fb5d9b09d5375b17ad111fadd1e065b7519af0e20244ca7dce61e15	\N	0	0
1	2	0	\\xbb020c89efc8b4ca42eec8234fd55661591801b80e70c294f87ff13677c38155	\N	0	0
1	3	0	\\x1976c5f7f22f0a772aff469ebfe94937a51bcc5e5c5bbbe10ec5bd35e548ac6a	\N	0	0
1	4	0	\\x7651cdbdf644b93c0801ad2e57d5bcbf7e074cae03d858aebb4007b5b9b1934e	\N	0	0
1	6	0	\\x5ca6728b7830cd79270b6619e3993e4636f7c055f52c4dc56e183118a1632015	\N	0	0
1	7	0	\\x9869e3ce9ef7b8c679fcd02b5d8566ced695b82e2566d4dbf43ddd2306c6898c	\N	0	0
1	9	0	\\x24007431842aef63715b25d77ea5d118ca67ffa1928fab3aec4500c3d362e208	\N	0	0
1	11	0	\\xab5eec004eabb4adf5f405491c8e2e441d7f45bec0d43efce555d438959965d7	\N	0	0
1	13	0	\\xb797f0331a7bbb3a881049376c67af1f90a8216260737ff5342c5578a89eb070	\N	0	0
1	14	0	\\xd3e74647c21661ee29c1aa73ec6828339bb65e0c623c34826cff5f6e1b8fa042	\N	0	0
1	15	0	\\x4dda50f48b32a071470034e6dca592e3f70d3e432094ef01d6e8746328b22417	\N	0	0
1	10	1	\\xec6743fd9b3bde01f5f069cbdebed2acf6b609a93281e64f27429f70d283a518	2027-01-02 10:30:00+00	0	0
1	5	1	\\x7a118759db82c910c7e6700daf59879c5cfdf92b3a3bffd3cfa7118302896ab9	2027-01-02 10:30:00+00	0	0
1	12	1	\\x756481d28c9f48507e0a804a8c2ecd7bbd7bdd7d7b58f2b3b773aa021f35ddd0	2027-01-02 10:30:00+00	0	0
1	0	2	\\xa4214017f112939d917b2d39cdb6e25b78f94af9b1999ffb035a49e37d75d125	2027-01-02 10:30:00+00	1	0
1	8	2	\\xff6f6757434029c6ae5ac3383dda8c0cddfa9aeb86c0e4a7d994ccf17ce1d8b6	2027-01-02 10:30:00+00	0	0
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
1	1	2027-01-02 10:30:24.739391+00	operator	cli	policy	administration	1	ok	0	{"before":{},"after":{"allow":1}}	0	0	\N	0	1	\\x23896b3f70ae773355001e2c44094ffbbfe617596fc66ea62fb380d64df4000d
1	2	2027-01-02 10:30:24.742638+00	operator	cli	policy	administration	2	ok	0	{"before":{"allow":1},"after":{"allow":1,"rules":[{"pattern":"contact.city","strategy":"redact"}]}}	0	0	\N	10	1	\\x36a2aea4bffe4f866f82e64ce943b7dd4a8a0ac37cf45b5ab7bc9dec4c96309e
1	3	2027-01-02 10:30:24.745177+00	operator	cli	keys rotate	administration	2	ok	0	{"keys":"data"}	0	0	\N	5	1	\\xdef854afde2e397d446f774ee6b090b041eb32232d998fa70b5eacafc1cb866d
1	4	2027-01-02 10:30:24.787452+00	ana	python	history	general	2	ok	26.596	{}	1	0	\N	12	1	\\x9a2ac90529460532d94e6979b95142bcbf265d16a64e06e179b240f22978b6f6
1	5	2027-01-02 10:30:24.792681+00	ana	python	query	general	2	ok	3.617	{"entity":"contact"}	6	0	{"contact":2,"organisation":1}	0	2	\\x9e2bbdce388af18587b2dfb7ecfd1b25f5d6f22640c8e0140cf851c5c36857bc
1	6	2027-01-02 10:30:24.802477+00	ana	python	remember	general	2	ok	8.532	{}	0	0	\N	8	1	\\xeb0633eca66671b713952e573fe65ce3fda224d6153e8888c4080eb136ea1a5e
1	7	2027-01-02 10:30:24.804067+00	ana	python	remind	general	2	ok	0.584	{}	0	0	\N	8	2	\\x0658c800dcea404e373c7c53622b7b5e4bc9476b0ed9d8b2697c6f6669e7012d
\.


--
-- Data for Name: audit_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_records (tenant, entry, is_indexed, sealed) FROM stdin;
1	5	t	\\x000252496ae32d65694aed584beebad7e69e1a13e316c9e6603411d6816a1aa0f8ba14979b74a28774da60013f1f37a87421b512c0805fdc032c2e6830c109312f2121b958e96e5e95ea7687c2b5a2e83be0e7f2caf54223ea713f05b04f48d9bef8ff5856f15a9631bbaa4cb2bb6bae876946055e7b01af0fd75b7dbbd42ec11f47e93026
\.


--
-- Data for Name: audit_sightings; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.audit_sightings (tenant, record, at, entry) FROM stdin;
1	8331424764163039951	2027-01-02 10:30:24.792681+00	5
1	-5354281145264022588	2027-01-02 10:30:24.792681+00	5
1	-5152334453770041497	2027-01-02 10:30:24.792681+00	5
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
1	\\x40007c04118a87e496eb2741b0eb0cfd	\\xf113acbef722f5c0d0a1bef4951870fe6cc613f88edc86b0440c7f61c3622474	2027-01-02 10:30:24.759153+00	{"exclude":[],"rules":[{"pattern":"contact.team","strategy":"drop","keep":4}]}	2027-01-02 10:30:24.759153+00
\.


--
-- Data for Name: digest_key; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.digest_key (only_row, key) FROM stdin;
t	\\x4c0fba7adae37c6843a02882afc157a72a651e0eaaa37d8652df47cd863c3f66
\.


--
-- Data for Name: feed_buckets; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feed_buckets (tenant, feed, bucket, checksum, sealed) FROM stdin;
1	2021938838440574048	838	7242872385957710186	\\x0002bd17154366ddd73e30e0312911a68f986ebd6b43e20f0dd6c74243d942bce497d3320be147073e8290c43d7b14879651cb65c80f1e749e1b4ab2caa140fed9da0d62df47ee3b7e316fc253fa6f49b19ff5b6be24678008cfdc
1	2021938838440574048	246	3525341984984906170	\\x000266d6c659c3c436bb013ab5494e578a1fef26b143d259d4aeeb7401d56380d12e447fb0ea0602fe567b75c4c3b8cbebad677754d12ca0a7f56c6ae88f596e3c9e395a550691cf5459d2eccc65e54a1126c8c89f2cc11ee163a0
1	7839696188994778843	838	8057603185367528425	\\x00029eb34f88bc8f47a60b991fdd8ae509d35123fceeb8f19128b830744c94023ea465f29328c381081d34eb700c22119d3ff0af90955d7b99dc07df3e04f9da20039c302a6b240010d0a1912fafcbc5f4f57ba0cfc3e891911f2c
1	7839696188994778843	246	4340072784394724409	\\x00023a6acb4c91d495195bdccd320b15325b77036c40d9bbf7a41aa58116a4cb814208244cb7e51322227bb481652687a4d0266f6a091f4e94d115e85f6b71ae69ca31b63b7c7b59ea5452e84fe0c5e0209df2be6756a52368a365
1	9179907091044399461	838	4331170323984552434	\\x0002bdd86ef17dc5227c2cc144ec4454ff795993c42342594880c88f7ca0a1eaf3c43f29d7f28bafb6b04ac64308c920f7c60152ee4214daa8ca090a46e39b07419940c64622afb7dab51fe4886f11d6e7648a2a2d70199c11483c
1	9179907091044399461	246	613639923011748418	\\x0002e658f92cade63c2cb0d8fb03593edf1c71c3ca3bccb4e7db2f95af3298a8c2ead013d9d173b17542f76270c8ca983f1b82e5699e4019e339ff21efbb286049c1bec43c18e4802310502dc93bd368c51d0c4b3854a7b67eba
1	1190169915383997018	838	4395008766101968082	\\x00025dd0fbba39ce3ee097016e06115ed056b79488119d7b71a3b1ad409e3b7993dede094566c4d6558ee9d5dd0214a40f0c2fe3a76109bfee206f83452c9754b0be08cc5c0d24a89b492485f17e923577636cac82fda4d1b7ea88
1	1190169915383997018	246	677478365129164066	\\x000288e99541cb3057af4d767a9b182ffef96d03f59460606cd626f8aed21dfc434633839cb3309477dd7862397e04dba9ea631e81e9e4b0a101677258d50eff4a1b75f3703b38af47bff23c6b494d9e7f6259c6e63d01085408
\.


--
-- Data for Name: feeds; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.feeds (tenant, feed, name, entity, checksum, revision, records, mark, added_at, current_at) FROM stdin;
1	9179907091044399461	known by rule ["team",[]]	contact	4944810246996300852	4944810246996300852	2	\N	2027-01-02 10:30:24.781859+00	2027-01-02 10:30:24.76164+00
1	2021938838440574048	known	contact	1544842334087840548	1544842334087840548	2	\N	2027-01-02 10:30:24.773822+00	2027-01-02 10:30:24.814836+00
1	7839696188994778843	known by rule ["city",[]]	contact	3174303932907477026	3174303932907477026	2	\N	2027-01-02 10:30:24.778736+00	2027-01-02 10:30:24.814836+00
1	1190169915383997018	search 820453a5f0df312f77cd72d4 0	contact	5072487131231132148	0	2	\N	2027-01-02 10:30:24.821601+00	1970-01-01 00:00:00+00
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.history (tenant, person, conversation, id, noted_at, has_words, has_marks, sealed) FROM stdin;
1	\\x9049b0c214e0d009827cd9bc86f0c67a	\\x9784e9acaf3813f85c5495238a22e195	1	2027-01-02 10:30:24.788186+00	t	f	\\x0002fbbe9be74ff6a56cca3da5196abdf85bbe3baf33c705f3d2fe4cec5232994980393e3debacc6e077e361673a5ad173918580a8b2163d94cb442c50b936d66075c32693a8c8ea7350b45e035a0a08e2f8fd5e690d56f475c493c5724a70df58ec2833a890a0911795cc12e9b0e4cb60dac4e68c644c092a18fe40af4bbaafadbfbb9c1c0024832fa8b1ba12199fcc3c8dac71f916b1e09a78c4c32cef46e9121296d2aa1561874d5aafa81fec1ce091b86176f834924fbc72cd94a53a2462c1fdc5ca9b26e2483c5468839297637b3335e6d352dd0c626908718065cac29291f48e3f874e8ed8ae88e252fbf9bd38a40b310bf2db0e72ce9e45512f4d2d5be7ec967829271380b4083a0041b8a597682585ac0d7a1f9ca9da1f04f99481416446aaecee84fe7e9beb967f1254661c7a25a85745bafa22cbaa93c10be9698a89f82ac57903331fbb90f0e594f7f04f403498926a454bd4f7df9c6ef592d9a61a924fcfee3c7b62999c4b56166b28602242cd069c8a7248e0ce84dc06cdbd92263db51f163dbf1bc168f99eff8537c0db9b11e67099d3794dfb819c98927133314161b79c7fe38dd6df169e5b4675709c42382ec9d7871c788efd51375040c3490a24518928ec48e3af274b9f6652ef70a668ff37d88121898330002245fb9f2675c1cbbf39540555dce6f0725e2ab7989c960b573967afcf1572f59ed1fbf38b19e1b6c49a221e9e3958607d45641388690b
1	\\x9049b0c214e0d009827cd9bc86f0c67a	\\x9784e9acaf3813f85c5495238a22e195	2	2027-01-02 10:30:24.793354+00	f	f	\\x000274b9e909ab37c7b230e749fd47747169883137c2b0a5d4c6cd9ad56b1472f4ef3855202ffc749aaa40a926ff6b61de465ebe235585f23ec4e40922ee68c89e7b277a0db60ac94ffbf6684c376bba9bec5c263d43f804a0c873b8e035f7a5272454c99309c402c19a6ae2111da0a589228f9121ec8d21ec8142deb738d5c9daebb0b814eeda3b07ffc5854642fdc1c4f9bd66a2d48229a549563526a43154ce1a7807564f4cce8eee6477587ad48c07aae72480ace504f134f291f5b7c3fb33dc88e540580654d6687f19fc234fc7514dc4a593c43456d655826056b2f297c41b08a4125f06c67d3afcc45ab65087ea90ff9712d89cfc971f4e2e0587375107d8390c54c3dd7d59e0dfc0126adae0996da6d75aa17c1751324d65400eea8aab0c0c23ef08db7f0330c7e159948deab44cbd482a84a970f9023faa0b9ace6281ce6b9596e4133221085fec4600cf203e3b9fd89ef9a55ccec914ebf241a20a40216bfaf01574d1505939eb34790fc4b8872427b9836a4c6d91ab8240e4f2070b1f952211e35a68e2844b600886b514b997af300e3380283091112b890a6dab571bcf45dcf51b72ac5b863f52752bb21de382657ea4cffc80d61d58d5c713f546f3673e3d71ab7e8123a12cd8ef4dd803f879b76603898ab955227d9cf7e0759f7d21aae9da0b398c22bf573ae675e0c388669c5b94c74cd43be24c33bbfcf62a32009d564ada2155fc1506ae75c22bb560de6052fb58436a0709a7106100807f00a2215600c9c77f430a1ba583f5a51f0cb159778e6c3e2ed9a3d1725ab647182bfe550508508939d186991614fd42a13649017d5e30979552028fe0344ec3c33113585ca5e03bab7af20791866bba169a72136c1054084ab28aa02d69b681c67d9f028727687983e831afc94f7d8626832de8fd271288130dc6e980a8b3afef1f8608672d0ebeb668fa365106fe8a26b109fe1762e8ff8a03bb03db49fb9c716ae0eb2978c03df7c81b0c48f4a384071bfbf2c36801742cd5fe930ec9ccf93b1dc899f91f2a94d3c5516bf995d4412d0adba89403c478d00cb0dadf7fa5725b8a6fa07d1dca10a6585c4d08f4ae27010cb0bcc885e6ef4ba9879304e91b12e8c4b2a44436958504facbe01e1d2154769c9c6f3103a04d86197855733237a6930150e85d5d79a8f06c6460f0e2d2599cab303d76a2e9219f447b37bcb7c97cee0153becc60
1	\\x9049b0c214e0d009827cd9bc86f0c67a	\\x9784e9acaf3813f85c5495238a22e195	3	2027-01-02 10:30:24.803056+00	f	f	\\x00023add723b52184090f978b1f903cd76f2744deaade6b85c3dffba95524c7675d523f7a57153d5eb8e58745b5edbf792f7fb169ceb37e9a23be65669261cea1f033b9b382f88576bef1320da73f973773e5f9609e2ea3f6b347550165bc4e1c6677a9c449dab0f928da466d1f9648116f5d023cae98e0f1ae1e12dd6da849b22f9336297a613473977cf9925442d8793ac0c2db775192cab5651cea0e8a4a8e2b5b933b2bd9155e2500d3f670e3f0d7ab8effec63f0a356868e27ef05cba506bc076e45d4bb8bf4eb4bf50d3bc328c61eb81c11bfe8a81957458f69b2482ae8685fa468876b0956c0d8e02c2f8d78bc54b8304a62450dabfc78f856bc290ab84068a4ca21b6f1ede4e9a4aed4ed49346b1931fe477dbc25cdbb5efeb7c097284e5296d5a971f2c3e75d447f907effcee7a8e12ba40d1dc4d
1	\\x9049b0c214e0d009827cd9bc86f0c67a	\\x9784e9acaf3813f85c5495238a22e195	4	2027-01-02 10:30:24.804996+00	f	f	\\x0002c9e8e4ae7d3dc7ea6a88f67b667f56d43709a0a138e3e15195a085a5e57c5b456483a1f11cf56402c3366dec24add36b8a208ee5a1a307ef9285fdc400bf90553c8ff0688a9f47815baccb4d0c851c9e4afc5be190e2034f8248107be565f2d91a940b73e7753f5d3b9d5e1f78dbabc2aaf64659c55545102bf0c207f4eb7675e7768eb58483cddceb233e5bf7326804232428158f47b577e1a8cb75b380cf275ecc42b0f63c504ce0bed6674f24fc0846668a4f254cba54d8d9ff7d42ab5cfdbacd55624a5fecde00a5d459f1e85e165b4cd31f6a14de6a39bbe17f56cc0258d840a66355608439ec6bb17e9949f3091d72b76de4828e829acc5fb5a116577b917d9b98594dbef275dbe99be537653f3ef425d25c1eedb588d43fa1ca76957ecc110abe978840ee8107c353920fb52477ebe4518615b7c0e0b6444902b0
\.


--
-- Data for Name: install; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.install (only_row, keyring, catalog_fingerprint, not_null, role_prefix, row_security) FROM stdin;
t	\\x782c1b99ca0653ebc792b098698c860f67c9a1ca59f2cc46c7483cc4f06b8884afe4b52082acfe28973c8642b5edf939aa2f2202d476df00a30f1543b66137739663d35b2848dcc1b064f9636dce14eb59197b3b37e32934b314b9fa61efe787f37222521b405941cfb5c76ff7db96045c021e6f859c9c45773100f39b7b6b47424d9e5eccf8435db96da5510d90e19159aa332d0b95d558f635819fc29d4dc7b259f58ecd32c6bed3c3c390b82d6a76bd4e529b45747e9c041140c9ca37c42ccfd3ae42e1861b9b87578736a1a7464ebce83ae662ec5dc82fcfbf0913656b0c4dd99c70ab70b6f9e3ed1431b6177c1658bc6da2e5516418e5c8e468607be9205643d9cf8549	0a44289ecd243e9009686655788c0160856635093889e5143a210f1c397e7f9f	{"contact": ["id", "organisation_id"], "organisation": ["id"]}	underprompt_test_6f88f1b7667d_a1462a	f
\.


--
-- Data for Name: known_records; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_records (tenant, feed, record, sealed_key, digests) FROM stdin;
1	2021938838440574048	-184618133318633592	\\x00021959c2de9f3a44c2c6c5c746586e4cc839a9b1c03a54cec46328426c545b1309f1d075e183c8fe3c352923d8adc54bb89381babbea73b0fc175df5a93123f3a251	{-3707930520658012310,57498485349782571,-3567470725629434208,57498485349782571,-1248198256627592512,57498485349782571,-93328843677496802,27997952601393735,251839998227801964,0,5933766626586581538,57498485349782571}
1	2021938838440574048	4780176880137812394	\\x00020449fe1328ac5c9f1df79cacb26813cad9c55f25d9991d19c0640d3a41103e5f090ba514848b7a8803ac2365c6f0e465e3e1aebff9f203089a2cf66dfd39b02944	{-7118880364961449926,27997952601393735,-4425568543935017011,57498485349782571,448043144769968538,57498485349782571,1767919362123360268,57498485349782571,2555480763792704494,57498485349782571,2735356932377632685,0}
1	7839696188994778843	-7530319721669850142	\\x0002af835c4a2c64b55aa5c8f7a124c650204818207eb82391c21bb415c4e8a4049a6de9801f5e23985c26423a57388ab40c8fb076ac729a5dc4317250e44ab13d51e7	{7086500471837878100,29680916437969510}
1	7839696188994778843	6324197435244557762	\\x00029d476f85e4c0f05b00a02df668b7e441622c504c129c0e01d5bc7f7a3aaa96628b0ed0608f8880c12f506ee3b76c0c16428a56fd517d562bdf67df8396c371ca3f	{2307313326190382824,29680916437969510}
1	9179907091044399461	-5028238911465043729	\\x00023c8654c2d9ad95d793dbb2d537cf7450bc814d659c9a58815ac1978b61a22cca6852fc5118ddb23c14003fe9de661f7668c71ac6e54400d2f95288f01d4d039b0c	{-600904474928461698,43149599610558465}
1	9179907091044399461	-5417595370147458074	\\x00028cb558eff37ac490023eeb1f78010efda5d5cf7d45b4cbb939c948c37140c78187935f657318cab669c9c9cf27da5df449bdcf08cbf837c92f4cd38cc5e007432e	{5622981667798887821,43149599610558465}
\.


--
-- Data for Name: known_values; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.known_values (digest, site, record, tenant) FROM stdin;
-7118880364961449926	27997952601393735	4780176880137812394	1
-4425568543935017011	57498485349782571	4780176880137812394	1
-3707930520658012310	57498485349782571	-184618133318633592	1
-3567470725629434208	57498485349782571	-184618133318633592	1
-1248198256627592512	57498485349782571	-184618133318633592	1
-93328843677496802	27997952601393735	-184618133318633592	1
448043144769968538	57498485349782571	4780176880137812394	1
1767919362123360268	57498485349782571	4780176880137812394	1
2555480763792704494	57498485349782571	4780176880137812394	1
5933766626586581538	57498485349782571	-184618133318633592	1
4356651	17	0	1
5336861	15	0	1
6560364	12	0	1
11150717	-10	0	1
14065475	16	0	1
16001159	-10	0	1
2307313326190382824	29680916437969510	6324197435244557762	1
7086500471837878100	29680916437969510	-7530319721669850142	1
9022282	6	0	1
13104763	6	0	1
-600904474928461698	43149599610558465	-5028238911465043729	1
5622981667798887821	43149599610558465	-5417595370147458074	1
5840283	5	0	1
16445192	5	0	1
\.


--
-- Data for Name: memories; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.memories (tenant, person, id, saved_at, sealed) FROM stdin;
1	\\x9049b0c214e0d009827cd9bc86f0c67a	\\x682798570d401fb871b3a09c2241701b	2027-01-02 10:30:24.801564+00	\\x000214c9c07bffd064472d6307491d336d0e866bf5e2bda2263df3b03b2755e8226f5a80759d920ae81d7fec9053e8711233486cef690d0c8af4b44a1abe49b3ca7820bb5298429d3796445db8fc78b374077ca8aaf8825c8aedf018ae91f186632868fe12c1454c3136e62750534674973eb3e00416ed89b331d824e0af47b1f802fad940ba0f8a836b91e95c665db22c85265146054c34c60e53d8dd1e57d89273d6f279e811858c1a1445ef0b6df5f1ddeb3466433a3d22ccaf182a6c535b9e721bd9728606d9b2c747ffc9a79c3750f1bb3a037ee892179189d4897222c0b6713c081d3d52f70ad6d4aade
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.migrations (name, applied_at) FROM stdin;
001_core	2027-01-02 10:30:24.54545+00
002_audit	2027-01-02 10:30:24.54545+00
003_known	2027-01-02 10:30:24.54545+00
004_search	2027-01-02 10:30:24.54545+00
005_approvals	2027-01-02 10:30:24.54545+00
006_memory	2027-01-02 10:30:24.54545+00
007_sign_ins	2027-01-02 10:30:24.54545+00
\.


--
-- Data for Name: passwords; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.passwords (only_row, reader, revealer, keeper) FROM stdin;
t	\\xf8d29d4e1575a42a10eef80ecd7c38b8373a4def50b0e7b2263273cca24a0d5e	\\x40dc4f8803d1fd1c189255db090e9bd0cc53308a89f39377ed911cb8189b5edb	\\x1ba21abb367c63873152a92bcf977b0bb7e1680e29510732082f001632ac7c60
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.policies (tenant, version, saved_at, saved_by, sealed) FROM stdin;
1	1	2027-01-02 10:30:24.738369+00	operator	\\x000285551560e90a18ecffe449daeda79b19e9263907c07aa87f6fcc717076e30823ae47ecda5b38ebeefce0b4e9b20ee28846ee224e407666437b90f082da8e84ab22988d859458b7a0c6aaa3d7b045
1	2	2027-01-02 10:30:24.742417+00	operator	\\x00029f3314a98833690d4cfcc12dca5db26fd46a376fea4f5e35a8e09eedafdeba9927a332b33e47cc96f3d76734563521f0acb2c28bcd5785c8b9fcae3c2768823583bb28e3d0c7d70c5bf3c47d7c1a87e44b2608ae4fceaefe67d85b419827c7d269e36d61e30121be2e3432c9f601e8faa850dc933453e30d1580fc7e6c61fbc4ba2202fac2412e
\.


--
-- Data for Name: search_documents; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_documents (tenant, index, record, key, words, body, prose) FROM stdin;
1	1190169915383997018	                   1	\\x5b2231225d	'#1190169915383997018' 'befor':14 'boil':12 'boiler':4 'north':1,9 'servic':5,13 'the':11,15 'want':2 'wants':10 'wint':16 'winter':8	north\nWants the boiler serviced before the winter.	Wants the boiler serviced before the winter.
1	1190169915383997018	                   2	\\x5b2232225d	'#1190169915383997018' 'ask':2 'asked':12 'for':13,17 'gard':19 'garden':9 'quot':6,16 'second':5,15 'south':1,11 'the':18 'wall':10,20	south\nAsked for a second quote for the garden wall.	Asked for a second quote for the garden wall.
\.


--
-- Data for Name: search_indexes; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.search_indexes (tenant, index, entity, tightening, policy_version, used_at, is_built, known_state, swept_at, writes, embedded) FROM stdin;
1	1190169915383997018	contact	\N	2	2027-01-02 10:30:24.81996+00	t	9663956513991618426	2027-01-02 10:30:24.81996+00	1	{}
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
1	1190169915383997018	serviced	1
1	1190169915383997018	before	1
1	1190169915383997018	wants	1
1	1190169915383997018	boiler	1
1	1190169915383997018	north	1
1	1190169915383997018	winter	1
1	1190169915383997018	quote	1
1	1190169915383997018	garden	1
1	1190169915383997018	asked	1
1	1190169915383997018	wall	1
1	1190169915383997018	second	1
1	1190169915383997018	south	1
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
t	\\x61aa5abdcaee00a1c1fda96f216a44059c2c209eb340476b89c93831b6f439b13636363636363636363636363636363636363636363636363636363636363636	\\x0bc030d7a0846acbab97c3054b002e6ff6464af4d92a2d01e3a3525bdc9e53db5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c5c
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.tenants (tenant, keyring, policy_version, revision, log_start, rotated_at, destroyed_at) FROM stdin;
1	\\x4dc31b44bb42b96edc3464e4dd038fedea2c34bec7b8788786b6bf1bd780814a1aa02438fef3865c844e7991f2ccb74aa182ddbbd5b185a799ca161c783a94fb337abe218355ebfe32465eb04a55afde4b4c0b814f8064371f3462ed06c3d376f38dad06ebec8e00ad74d591846fe2b2c31d596e30349f85ce20f8dea460f1a6817ccafdcca148c05a0b86673ebc04805c4ab1d3f1b9d6d169ce8d7ee8f3c744fb7019ca849b83caab584d608fe481e9f0792efd1a242bf5d3037a54e3adb890ed56ff6210cf921604fd6386fd20d2f73b3b346200f1aa8017c32bf0f4219d2ef9d052e8049c053fc4d18001bb1b13bfe3d23774f54390645cbff34abf8e55850cbf85909061857b63ade3b0cf7f1327827d27d871fcacb1a362fbc03160c7af9e337712606561a208ca1832408566de10975c4a80f8bd862e2c68a2c8f468b559c9ad1404b020f0936cfd1eaa	2	7d8ab986-884b-4ce4-b309-6dd0652b4a9e	\N	2027-01-02 10:30:24.744464+00	\N
\.


--
-- Data for Name: vault; Type: TABLE DATA; Schema: underprompt; Owner: -
--

COPY underprompt.vault (tenant, holder, id, expires_at, hints, sealed, actor) FROM stdin;
1	\\x4de0d31108278314a30bdfde96e6582f	1	2200-01-01 00:00:00+00	b3q4	\\x0002f03368250d3d530e0513e29191275719d7ed793f828d00f292134cfaa47e1ebe07ea59103a2efa9d14092aea602a581eebc8d04450c6c87543dee2336205d531293148a8f041bcfaccbf3755c606762b632bd2acbd09e8fb9704bda0379f6c0498d26502bb2d91404f52043a44668878bc9eb06ff3f3553a1b419919bc9dedbebd52d49f24446aedb315b3a3	ana
1	\\x4de0d31108278314a30bdfde96e6582f	2	2200-01-01 00:00:00+00	hgdcah4wb3q4vl7qjkupm5ufdimndimnou43	\\x00024d51fe9f65cdcb94f8da97075a8102005b4bcc84efba8d0873183f8d2693198d707442971bf4c77dfce60aac796176f95bd73a03f665fa3ddefd7ee9805f09c6499144bb22c06b6cf041d9cd08169c0ea3d2aea1d9ac5755e003a2ca06e42d61de60490404c168e523c0e6a42c4566cec0853b6ab87b93611854af808eaab1bd867e723ba6d988b04a3891890cf2b57fb78d9102b07b6f1f9624d00d8b229bda9049a775bf5dbda60a20499a86ec90eb3e082967bd8232fab5cf70b519077bd46e9e81ce957718a85b5d94133c89c005402e20eb5209ab9475a061c141e6534558838a8481ca6771fe778a18d2b091b2e8ec3b749bf5b4d1d5b36b9083b93329c2d07889f84ba1d4d8646d645ca3449919a87c152103e186f9ae7fcf96fb473d04edbffecb8262730c7ace591477689d94e9fe7074238827b6e641dbf85f107e0535fb8aa1fdfa98a8b40510dd805f3c181bc9466534d601ace5479d84036aaaa77b1f39639ab0e690e0758278a261fa0a1e6ab31cf824b3711d186eab92a2ce96ff4368a611ad59f49133e915f96b04ba14d4628ce89b7473ed6b6d8f2b27e62e2a6606296537723bd91a83c5bf5cffd44788fe295546cf05c73c1fa8140ae66eb8f8d675041bfb9787f611a35277cf6b63a211def3657a63aa53e90e8acc0103e73ddf8db43565bbf3131972dbc976d5719c7ef5a6e5fb76f6c60ead988e6b3e86c1fb171a357d033527f7881bc40b5183464ee7d04a256d860d6c4558b21a9cc2dddfa8f2088419f348914e9f65d5e77c652c9dde18120686	ana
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

CREATE POLICY keeper ON underprompt.approvals TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: audit_chains keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_chains TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: audit_counts keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_counts TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: audit_log keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_log TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: audit_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_records TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: audit_sightings keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.audit_sightings TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: broken_glass keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.broken_glass TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: conversation_rules keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.conversation_rules TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: digest_key keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.digest_key TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: feed_buckets keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feed_buckets TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: feeds keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.feeds TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: history keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.history TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: install keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.install TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: known_records keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_records TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: known_values keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.known_values TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: memories keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.memories TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: migrations keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.migrations TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: policies keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.policies TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: search_documents keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_documents TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: search_indexes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_indexes TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: search_queue keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_queue TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: search_vectors keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vectors TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: search_vocabulary keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.search_vocabulary TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: sign_ins keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.sign_ins TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: tenants keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.tenants TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: vault keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.vault TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


--
-- Name: writes keeper; Type: POLICY; Schema: underprompt; Owner: -
--

CREATE POLICY keeper ON underprompt.writes TO underprompt_test_6f88f1b7667d_a1462a_keeper USING (true);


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

\unrestrict 44dMhmZSo4lCbeN7YWh6HiZvl7fgPVZxN1wknel70aHomLgenqhPsb8n5ResNJ2

