GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.history, underprompt.memories TO :keeper;
