-- The console's one-time links, and the browsers that they signed in.
CREATE TABLE underprompt.sign_ins (
  tenant text NOT NULL,
  -- A hash of the secret, which only the link or the cookie holds.
  digest bytea NOT NULL,
  actor text NOT NULL,
  expires_at timestamptz NOT NULL,
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, digest)
);
