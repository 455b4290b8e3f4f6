CREATE TABLE underprompt.history (
  tenant text NOT NULL,
  -- Keyed hashes: of the person, and of their conversation's id.
  person bytea NOT NULL,
  conversation bytea NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  noted_at timestamptz NOT NULL DEFAULT now(),
  -- Whether it holds a message, for `recall`.
  has_words boolean NOT NULL DEFAULT false,
  -- Whether it holds the fingerprints of an answer that the person was shown.
  has_marks boolean NOT NULL DEFAULT false,
  -- Null marks a conversation whose notes were deleted.
  sealed bytea,
  PRIMARY KEY (tenant, person, conversation, id)
);
-- A note stays in its row if it fits a page, which spares a step the writes of a TOAST table.
ALTER TABLE underprompt.history ALTER sealed SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
CREATE INDEX history_words ON underprompt.history (tenant, person, id) WHERE has_words;

CREATE TABLE underprompt.memories (
  tenant text NOT NULL,
  person bytea NOT NULL,
  -- A keyed hash of the text or of its topic, so that saving either again replaces it.
  id bytea NOT NULL,
  saved_at timestamptz NOT NULL DEFAULT now(),
  sealed bytea NOT NULL,
  PRIMARY KEY (tenant, person, id)
);
