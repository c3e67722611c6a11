INSERT INTO counters VALUES ('audit', 0), ('approvals', 0);

-- routine is 1 for a read that was simply allowed. Those have a retention count of their own.
CREATE TABLE audit (
  seq BIGINT PRIMARY KEY,
  recorded_at BIGINT NOT NULL,
  verdict TEXT NOT NULL,
  routine INTEGER NOT NULL,
  user_name TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  protocol TEXT NOT NULL,
  application TEXT NOT NULL,
  query_id TEXT NOT NULL,
  sql_text TEXT NOT NULL,
  table_names TEXT NOT NULL,
  sql_state TEXT,
  reason TEXT NOT NULL,
  approval_id TEXT,
  decided_by TEXT
);
CREATE INDEX audit_by_time ON audit (recorded_at);
CREATE INDEX audit_by_class ON audit (routine, seq);

-- digest covers all that the approval is bound to. A row past expires_at keeps its last status.
-- kept_sql takes the place of a sensitive sql_text when the request closes.
CREATE TABLE approvals (
  seq BIGINT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  digest TEXT NOT NULL,
  status TEXT NOT NULL,
  user_name TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  protocol TEXT NOT NULL,
  application TEXT NOT NULL,
  query_id TEXT NOT NULL,
  sql_text TEXT NOT NULL,
  parameters_json TEXT NOT NULL,
  tables_json TEXT NOT NULL,
  reason TEXT NOT NULL,
  estimated_bytes BIGINT NOT NULL,
  estimated_cost DOUBLE PRECISION,
  requested_at BIGINT NOT NULL,
  lifetime BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  decided_by TEXT,
  decided_at BIGINT,
  remark TEXT NOT NULL,
  kept_sql TEXT
);
CREATE INDEX approvals_by_user ON approvals (user_name, expires_at);

-- What a user has used, in slots of a hundredth of each period over which a quota counts.
CREATE TABLE quota_use (
  user_name TEXT NOT NULL,
  period BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  endpoint TEXT NOT NULL,
  query_count BIGINT NOT NULL,
  byte_count BIGINT NOT NULL,
  cost DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (user_name, period, expires_at, endpoint)
);
