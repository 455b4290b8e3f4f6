CREATE TABLE underprompt.audit_log (
  tenant text NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz NOT NULL DEFAULT now(),
  actor text NOT NULL,
  channel text NOT NULL,
  tool text NOT NULL,
  purpose text NOT NULL,
  policy_version integer NOT NULL,
  outcome text NOT NULL,
  latency_ms real NOT NULL,
  arguments jsonb NOT NULL,
  masked integer NOT NULL,
  denied integer NOT NULL,
  records bytea,
  PRIMARY KEY (tenant, id)
);
