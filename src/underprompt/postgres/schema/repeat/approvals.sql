GRANT SELECT, INSERT, UPDATE, DELETE ON underprompt.approvals, underprompt.broken_glass TO :keeper;
