DROP TABLE underprompt.writes;

-- The latest writes to entities with `count_writes`, in any tenant. The host's transactions add to it,
-- so it has no constraint that could fail them.
CREATE SEQUENCE underprompt.write_numbers;
CREATE TABLE underprompt.write_queue (
  number bigint,
  writer xid8 DEFAULT pg_current_xact_id(),
  entity text,
  -- Null where it may be any tenant's.
  tenant text,
  -- Null where it may be any row. Only integers and UUIDs are kept.
  key text[],
  bucket integer,
  -- The writers of the entries that made way for this one.
  displaced xid8[]
);
CREATE INDEX ON underprompt.write_queue (number);
CREATE INDEX ON underprompt.write_queue (writer);
-- A publication of all tables would otherwise refuse the deletes.
ALTER TABLE underprompt.write_queue REPLICA IDENTITY FULL;

-- The transactions that had ended at `current_at`. From here on, `mark` names the triggers that were then in place.
ALTER TABLE underprompt.feeds ADD snapshot pg_snapshot;
-- Until then one worker is checking ahead of requests, so the others need not.
ALTER TABLE underprompt.feeds ADD claimed_until timestamptz;
