GRANT SELECT, INSERT, DELETE ON underprompt.sign_ins TO :keeper;
