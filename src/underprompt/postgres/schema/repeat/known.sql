GRANT SELECT ON underprompt.digest_key TO :keeper;
GRANT SELECT, INSERT, UPDATE, DELETE
  ON underprompt.feeds, underprompt.feed_buckets, underprompt.known_records, underprompt.known_values TO :keeper;
GRANT SELECT, INSERT, DELETE ON underprompt.writes TO :keeper;
