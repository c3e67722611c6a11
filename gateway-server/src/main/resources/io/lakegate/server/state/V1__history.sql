-- Times are microseconds since 1970. Sets of columns are Iceberg field ids with commas between.

-- Row numbers come from here: they grow in commit order, are never reused, and need no dialect.
CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  last_seq BIGINT NOT NULL
);
INSERT INTO counters VALUES ('queries', 0), ('table_reads', 0), ('maintenance_events', 0);

CREATE TABLE queries (
  seq BIGINT PRIMARY KEY,
  id TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  user_name TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  protocol TEXT NOT NULL,
  application TEXT NOT NULL,
  sql_text TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  shape TEXT,
  engine TEXT,
  status TEXT NOT NULL,
  sql_state TEXT,
  row_count BIGINT NOT NULL,
  file_count BIGINT NOT NULL,
  byte_count BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  estimated_cost DOUBLE PRECISION NOT NULL
);
CREATE INDEX queries_by_time ON queries (started_at);

-- The scans of statements that succeeded.
CREATE TABLE table_reads (
  seq BIGINT PRIMARY KEY,
  query_seq BIGINT NOT NULL,
  catalog_name TEXT NOT NULL,
  schema_name TEXT NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT NOT NULL,
  user_name TEXT NOT NULL,
  filter_json TEXT NOT NULL,
  projected_columns TEXT NOT NULL,
  filter_columns TEXT NOT NULL,
  join_columns TEXT NOT NULL,
  group_columns TEXT NOT NULL,
  file_count BIGINT NOT NULL,
  byte_count BIGINT NOT NULL
);
CREATE INDEX table_reads_by_query ON table_reads (query_seq);
CREATE INDEX table_reads_by_table ON table_reads (table_id, user_name, seq);

CREATE TABLE maintenance_events (
  seq BIGINT PRIMARY KEY,
  id TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  catalog_name TEXT NOT NULL,
  schema_name TEXT NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT NOT NULL,
  triggered_by TEXT NOT NULL,
  operation TEXT NOT NULL,
  status TEXT NOT NULL,
  sort_key_json TEXT NOT NULL,
  reason TEXT NOT NULL,
  files_before BIGINT NOT NULL,
  bytes_before BIGINT NOT NULL,
  rows_before BIGINT NOT NULL,
  files_after BIGINT,
  bytes_after BIGINT,
  rows_after BIGINT,
  snapshot_id BIGINT
);
CREATE INDEX maintenance_events_by_table ON maintenance_events (table_id, seq);
