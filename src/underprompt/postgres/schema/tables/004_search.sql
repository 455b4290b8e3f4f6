-- One entity's text, as one set of rules masks it. `index` is also the id of its feed.
CREATE TABLE underprompt.search_indexes (
  tenant text NOT NULL,
  index bigint NOT NULL,
  entity text NOT NULL,
  -- What a conversation added to the tenant's policy, if anything.
  tightening text,
  policy_version integer NOT NULL,
  used_at timestamptz NOT NULL DEFAULT now(),
  is_built boolean NOT NULL DEFAULT false,
  -- The state of the tenant's known values when the text was last checked against them.
  known_state text NOT NULL,
  swept_at timestamptz NOT NULL DEFAULT now(),
  writes bigint NOT NULL DEFAULT 0,
  -- For each model, the count of writes at which every document had its vector.
  embedded jsonb NOT NULL DEFAULT '{}',
  PRIMARY KEY (tenant, index)
);

-- Records to read and mask again.
CREATE TABLE underprompt.search_queue (
  tenant text NOT NULL,
  index bigint NOT NULL,
  record text COLLATE "C" NOT NULL,
  key bytea NOT NULL,
  -- New each time that the record is queued, so an older reading never replaces a newer one.
  ticket bigint GENERATED ALWAYS AS IDENTITY,
  PRIMARY KEY (tenant, index, record)
);

CREATE TABLE underprompt.search_documents (
  tenant text NOT NULL,
  index bigint NOT NULL,
  -- Sorts as the key does. For a hidden key it is a keyed hash, and `key` is sealed.
  record text COLLATE "C" NOT NULL,
  key bytea NOT NULL,
  words tsvector NOT NULL,
  -- The visible text, and the part of it that is embedded.
  body text NOT NULL,
  prose text NOT NULL,
  PRIMARY KEY (tenant, index, record)
);
-- Every search reads the pending list, so it stays short.
CREATE INDEX ON underprompt.search_documents USING gin (words) WITH (gin_pending_list_limit = 128);

-- A misspelt word is compared to each different word once, and not to each document.
CREATE TABLE underprompt.search_vocabulary (
  tenant text NOT NULL,
  index bigint NOT NULL,
  word text COLLATE "C" NOT NULL,
  documents integer NOT NULL,
  PRIMARY KEY (tenant, index, word)
);
