-- Search does without an extension that isn't on the server, or that this owner may not create or share.
DO $$ DECLARE name text; home text; BEGIN
  FOREACH name IN ARRAY ARRAY['pg_trgm', 'vector'] LOOP
    BEGIN
      EXECUTE format('CREATE EXTENSION IF NOT EXISTS %I', name);
      SELECT extnamespace::regnamespace INTO home FROM pg_extension WHERE extname = name;
      EXECUTE format('GRANT USAGE ON SCHEMA %s TO :keeper', home);
      CONTINUE WHEN name <> 'vector';
      -- No HNSW index: what it finds depends on its whole graph, and so on rows that the person can't read.
      EXECUTE format('CREATE TABLE IF NOT EXISTS underprompt.search_vectors (
        tenant text NOT NULL,
        index bigint NOT NULL,
        record text COLLATE "C" NOT NULL,
        model bigint NOT NULL,
        embedding %s.vector NOT NULL,
        PRIMARY KEY (tenant, index, record, model),
        FOREIGN KEY (tenant, index, record) REFERENCES underprompt.search_documents ON DELETE CASCADE
      )', home);
      ALTER TABLE underprompt.search_vectors ALTER embedding SET STORAGE MAIN;
      GRANT SELECT, INSERT, DELETE ON underprompt.search_vectors TO :keeper;
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file OR invalid_schema_name THEN
      NULL;
    END;
  END LOOP;
END $$;

GRANT SELECT, INSERT, UPDATE, DELETE ON
  underprompt.search_indexes, underprompt.search_queue, underprompt.search_documents, underprompt.search_vocabulary
TO :keeper;
