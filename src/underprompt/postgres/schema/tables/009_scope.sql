-- Binding a value of this type holds it as the scope until the transaction ends, which is safe behind a pooler.
-- PostgreSQL checks a parameter before it plans the statement, so the scope costs no round trip and no step in the plan.
CREATE DOMAIN underprompt.scope AS text CHECK (set_config('underprompt.scope', VALUE, true) IS NOT NULL);

DROP FUNCTION IF EXISTS underprompt.enter, underprompt.tenant, underprompt.has_no_temporary_objects;

-- The catalog as it was applied, by which a running worker learns whether its own still holds.
ALTER TABLE underprompt.install ADD catalog jsonb NOT NULL DEFAULT '{}';
