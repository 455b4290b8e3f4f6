CREATE TABLE underprompt.approvals (
  tenant text NOT NULL,
  -- A keyed hash of the person.
  owner bytea NOT NULL,
  -- A keyed hash of the call, so that a model which repeats itself asks once.
  digest bytea NOT NULL,
  id bytea NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz NOT NULL,
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, owner, digest)
);

CREATE TABLE underprompt.broken_glass (
  tenant text NOT NULL,
  owner bytea NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (tenant, owner)
);
