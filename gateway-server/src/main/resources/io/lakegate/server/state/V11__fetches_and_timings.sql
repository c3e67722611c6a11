-- What a statement fetched from object stores.
ALTER TABLE queries ADD COLUMN fetched_bytes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN fetch_requests BIGINT NOT NULL DEFAULT 0;

-- What the router has learnt: each fingerprint's latest runs, and each engine's record on a kind of query.
CREATE TABLE router_runs (
  fingerprint TEXT PRIMARY KEY,
  runs_json TEXT NOT NULL,
  saved_at BIGINT NOT NULL
);
CREATE INDEX router_runs_by_age ON router_runs (saved_at);

CREATE TABLE router_biases (
  engine TEXT NOT NULL,
  shape TEXT NOT NULL,
  magnitude INTEGER NOT NULL,
  log_ratio DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (engine, shape, magnitude)
);
