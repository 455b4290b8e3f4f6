"""The sample business and its scripted assistant."""
