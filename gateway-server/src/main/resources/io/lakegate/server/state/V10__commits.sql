-- Commits that take several calls to catalogs, from before the first until after the last.
CREATE TABLE open_commits (
  id TEXT PRIMARY KEY,
  done INTEGER NOT NULL,
  undoing INTEGER NOT NULL
);

CREATE TABLE commit_steps (
  commit_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  action TEXT NOT NULL,
  catalog_name TEXT NOT NULL,
  schema_name TEXT NOT NULL,
  table_name TEXT NOT NULL,
  other_schema TEXT NOT NULL,
  other_name TEXT NOT NULL,
  object_id TEXT NOT NULL,
  redo TEXT NOT NULL,
  undo TEXT NOT NULL,
  PRIMARY KEY (commit_id, seq)
);
