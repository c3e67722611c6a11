-- What rewrites were predicted to save a mean read, and what they did.
CREATE TABLE layout_outcomes (
  seq BIGINT PRIMARY KEY,
  recorded_at BIGINT NOT NULL,
  catalog_name TEXT NOT NULL,
  schema_name TEXT NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  layout TEXT NOT NULL,
  bytes_before BIGINT NOT NULL,
  bytes_predicted BIGINT NOT NULL,
  bytes_realised BIGINT NOT NULL,
  correction DOUBLE PRECISION NOT NULL
);
CREATE INDEX layout_outcomes_by_table ON layout_outcomes (table_id, seq);
INSERT INTO counters VALUES ('layout_outcomes', 0);
