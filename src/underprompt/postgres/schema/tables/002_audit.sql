CREATE TABLE underprompt.audit_log (
  tenant text NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz NOT NULL,
  actor text COLLATE "C" NOT NULL,
  channel text COLLATE "C" NOT NULL,
  tool text COLLATE "C" NOT NULL,
  purpose text NOT NULL,
  policy_version integer NOT NULL,
  outcome text COLLATE "C" NOT NULL,
  latency_ms float8 NOT NULL,
  -- Not jsonb, which would rewrite the text that was hashed.
  arguments json NOT NULL,
  masked integer NOT NULL,
  denied integer NOT NULL,
  -- How many of each entity. Their keys are in audit_records.
  records json,
  chain smallint NOT NULL,
  position bigint NOT NULL,
  link bytea NOT NULL,
  PRIMARY KEY (tenant, id)
);
CREATE INDEX ON underprompt.audit_log (tenant, at, id);
CREATE INDEX ON underprompt.audit_log (tenant, actor, at, id);
CREATE INDEX ON underprompt.audit_log (tenant, tool, at, id);
CREATE INDEX ON underprompt.audit_log (tenant, channel, at, id);
CREATE INDEX ON underprompt.audit_log (tenant, at, id) WHERE outcome <> 'ok';
CREATE INDEX ON underprompt.audit_log (tenant, outcome, at, id) WHERE outcome <> 'ok';

-- The head of each chain. A tenant has a fixed number, so a missing one shows.
CREATE TABLE underprompt.audit_chains (
  tenant text NOT NULL,
  chain smallint NOT NULL,
  position bigint NOT NULL DEFAULT 0,
  state bytea NOT NULL,
  -- The counts of its latest quarter of an hour. They ride on a row that every entry writes anyway.
  period timestamptz,
  reads integer NOT NULL DEFAULT 0,
  refusals integer NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, chain)
) WITH (fillfactor = 20);

CREATE TABLE underprompt.audit_counts (
  tenant text NOT NULL,
  period timestamptz NOT NULL,
  reads integer NOT NULL,
  refusals integer NOT NULL,
  -- A row for each chain, so that no writer waits for another's.
  chain smallint NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, period, chain)
);

-- An entry's record keys. They stand apart because erasure and rotation rewrite them.
CREATE TABLE underprompt.audit_records (
  tenant text NOT NULL,
  entry bigint NOT NULL,
  is_indexed boolean NOT NULL DEFAULT false,
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, entry)
);
ALTER TABLE underprompt.audit_records ALTER sealed SET STORAGE EXTERNAL;
CREATE INDEX ON underprompt.audit_records (tenant, entry) WHERE NOT is_indexed;

-- From a keyed hash of a record to its entries. It is built later, so that no call pays for it.
CREATE TABLE underprompt.audit_sightings (
  tenant text NOT NULL,
  record bigint NOT NULL,
  at timestamptz NOT NULL,
  entry bigint NOT NULL,
  PRIMARY KEY (tenant, record, at, entry)
);
CREATE INDEX ON underprompt.audit_sightings (tenant, entry);

ALTER TABLE underprompt.tenants
  -- Where each chain starts since the last prune. Sealed, so that nobody can fake a prune.
  ADD log_start bytea,
  -- Set while the keyring still holds a key that a rotation replaced.
  ADD rotated_at timestamptz,
  -- Set from `keys destroy` until `keys reopen`.
  ADD destroyed_at timestamptz;

-- A batch stays in its row if it fits a page, which spares a step the writes of a TOAST table.
ALTER TABLE underprompt.vault ADD actor text, SET (toast_tuple_target = 8160);
ALTER TABLE underprompt.conversation_rules ADD used_at timestamptz NOT NULL DEFAULT now();
