-- Times here come from the database's clock, so the replicas' clocks need not agree.

-- snapshot_ids, with commas between, are those that the replica's queries read at reported_at.
CREATE TABLE replicas (
  id TEXT PRIMARY KEY,
  reported_at BIGINT NOT NULL,
  snapshot_ids TEXT NOT NULL
);

CREATE TABLE leases (
  table_id TEXT PRIMARY KEY,
  holder TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
