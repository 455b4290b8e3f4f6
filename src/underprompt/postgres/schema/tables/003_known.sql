-- Keys the digests of secrets and cards in the change views. The reader sees those digests and not this key.
CREATE TABLE underprompt.digest_key (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  key bytea NOT NULL
);
INSERT INTO underprompt.digest_key VALUES (true, sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));

-- How far one index has followed one entity.
CREATE TABLE underprompt.feeds (
  tenant text NOT NULL,
  feed bigint NOT NULL,
  name text NOT NULL,
  entity text NOT NULL,
  checksum bigint NOT NULL DEFAULT 0,
  revision bigint NOT NULL DEFAULT 0,
  records bigint NOT NULL DEFAULT 0,
  -- The entity's count of writes at `current_at`, if it has one.
  mark bigint,
  added_at timestamptz NOT NULL DEFAULT now(),
  -- Everything committed before this moment has been followed.
  current_at timestamptz NOT NULL DEFAULT '1970-01-01',
  PRIMARY KEY (tenant, feed)
);

CREATE TABLE underprompt.feed_buckets (
  tenant text NOT NULL,
  feed bigint NOT NULL,
  bucket integer NOT NULL,
  checksum bigint NOT NULL,
  -- The keys and versions of the bucket's rows.
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, feed, bucket)
);
ALTER TABLE underprompt.feed_buckets ALTER sealed SET STORAGE EXTERNAL;

CREATE TABLE underprompt.known_records (
  tenant text NOT NULL,
  feed bigint NOT NULL,
  record bigint NOT NULL,
  sealed_key bytea NOT NULL,
  digests bigint[] NOT NULL,
  PRIMARY KEY (tenant, feed, record)
);

-- A keyed hash of a value, the field that holds it, and the record.
-- Record 0 is a signpost: a short hash of how some value starts, with a length to try in place of a site.
CREATE TABLE underprompt.known_values (
  digest bigint NOT NULL,
  site bigint NOT NULL,
  record bigint NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  PRIMARY KEY (tenant, digest, site, record)
);

-- Statements that wrote to an entity with `count_writes`, in any tenant. Only an entity's sum matters.
CREATE TABLE underprompt.writes (
  entity text NOT NULL,
  statements bigint NOT NULL DEFAULT 1
);
CREATE INDEX ON underprompt.writes (entity);
