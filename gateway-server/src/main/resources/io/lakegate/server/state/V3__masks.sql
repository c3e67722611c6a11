-- The names under which a guard has matched a table or one of its fields, so that a rename does
-- not shake the guard off. field_id is -1 for the table itself.
CREATE TABLE guarded_names (
  table_id TEXT NOT NULL,
  field_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (table_id, field_id, name)
);

CREATE INDEX guarded_names_by_field ON guarded_names (field_id);

-- One row: the secret of hash masks, unless the configuration has one.
CREATE TABLE mask_secret (
  id INTEGER PRIMARY KEY,
  secret TEXT NOT NULL
);
