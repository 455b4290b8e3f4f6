CREATE OR REPLACE FUNCTION underprompt.refuse_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'underprompt.audit_log is append-only' USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON underprompt.audit_log
FOR EACH STATEMENT EXECUTE FUNCTION underprompt.refuse_change();

GRANT SELECT, INSERT ON underprompt.audit_log TO :keeper;
