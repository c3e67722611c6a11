CREATE TABLE console_logins (
  cookie_hash TEXT PRIMARY KEY,
  identity_json TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

INSERT INTO counters VALUES ('jobs', 0), ('routing-rules', 0), ('policies', 0);

-- A section's counter is the number of its newest version.
CREATE TABLE setting_versions (
  section TEXT NOT NULL,
  version BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  origin TEXT NOT NULL,
  author TEXT,
  remark TEXT,
  document_json TEXT NOT NULL,
  PRIMARY KEY (section, version)
);

ALTER TABLE queries ADD COLUMN trace_json TEXT;

-- Minutes count from 1970.
CREATE TABLE engine_minutes (
  utc_minute BIGINT NOT NULL,
  engine TEXT NOT NULL,
  query_count BIGINT NOT NULL,
  failed_count BIGINT NOT NULL,
  estimated_cost DOUBLE PRECISION NOT NULL,
  baseline_cost DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (utc_minute, engine)
);

-- The replica that runs a job renews updated_at, and looks at cancel_asked, until it ends.
CREATE TABLE jobs (
  seq BIGINT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  table_name TEXT NOT NULL,
  job_json TEXT NOT NULL,
  ended INTEGER NOT NULL,
  cancel_asked INTEGER NOT NULL,
  updated_at BIGINT NOT NULL
);

-- The critical insights that webhooks have been told of.
CREATE TABLE alerts (
  subject TEXT PRIMARY KEY
);
