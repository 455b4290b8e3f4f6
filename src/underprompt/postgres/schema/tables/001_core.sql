-- Every key starts with the tenant, so that the tables can be sharded by it.

CREATE TABLE underprompt.install (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  -- Wrapped by the root key, so a worker with the wrong one can't start.
  keyring bytea NOT NULL,
  catalog_fingerprint text NOT NULL,
  not_null jsonb NOT NULL,
  role_prefix text NOT NULL,
  row_security boolean NOT NULL
);

-- Keyed hashes, so that `apply` notices a stale password before it locks workers out. No login role can read them.
CREATE TABLE underprompt.passwords (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  reader bytea,
  revealer bytea,
  keeper bytea
);

-- The two pads of an HMAC key. No login role can read them.
CREATE TABLE underprompt.signing_key (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  inner_pad bytea NOT NULL,
  outer_pad bytea NOT NULL
);

CREATE TABLE underprompt.tenants (
  tenant text PRIMARY KEY,
  keyring bytea NOT NULL,
  policy_version integer NOT NULL DEFAULT 0,
  -- New with every change to the tenant's keys or policy. Workers compare it as they write the log.
  revision text NOT NULL DEFAULT gen_random_uuid()::text
);

CREATE TABLE underprompt.policies (
  tenant text NOT NULL,
  version integer NOT NULL,
  saved_at timestamptz NOT NULL DEFAULT now(),
  saved_by text NOT NULL,
  -- Sealed: an allow-list can hold a name.
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, version)
);

CREATE TABLE underprompt.conversation_rules (
  tenant text NOT NULL,
  conversation bytea NOT NULL,
  digest bytea NOT NULL,
  added_at timestamptz NOT NULL DEFAULT now(),
  rules text NOT NULL,
  PRIMARY KEY (tenant, conversation, digest)
);

CREATE TABLE underprompt.vault (
  tenant text NOT NULL,
  -- A keyed hash of person, login session, conversation and purpose.
  holder bytea NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  expires_at timestamptz NOT NULL,
  hints text NOT NULL,
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, holder, id)
);
-- Neither compresses.
ALTER TABLE underprompt.vault ALTER hints SET STORAGE EXTERNAL, ALTER sealed SET STORAGE EXTERNAL;
