-- Dropped tables and swept files. live_schema and live_name are the name under which a table that
-- is on its way in or out may be in its catalog.
CREATE TABLE trash (
  seq BIGINT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  catalog_name TEXT NOT NULL,
  schema_name TEXT NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT NOT NULL,
  location TEXT NOT NULL,
  metadata_file TEXT NOT NULL,
  disposal TEXT NOT NULL,
  files BIGINT NOT NULL,
  bytes BIGINT NOT NULL,
  removed_at BIGINT NOT NULL,
  live_schema TEXT NOT NULL,
  live_name TEXT NOT NULL
);
CREATE INDEX trash_by_table ON trash (catalog_name, schema_name, table_name);
INSERT INTO counters VALUES ('trash', 0);

-- The files of a purged table that stay for as long as another table refers to them.
CREATE TABLE trash_remains (
  entry_id TEXT NOT NULL,
  location TEXT NOT NULL
);
CREATE INDEX trash_remains_by_entry ON trash_remains (entry_id);

-- It has one row while the agent is paused.
CREATE TABLE maintenance_pause (
  id INTEGER PRIMARY KEY,
  paused_by TEXT NOT NULL,
  paused_at BIGINT NOT NULL
);
