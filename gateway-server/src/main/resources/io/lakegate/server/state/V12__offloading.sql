-- Each comparison of an engine's answer with that of a pass-through cluster.
CREATE TABLE offload_checks (
  seq BIGINT PRIMARY KEY,
  checked_at BIGINT NOT NULL,
  fingerprint TEXT NOT NULL,
  query_id TEXT NOT NULL,
  user_name TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  verdict TEXT NOT NULL,
  reason TEXT,
  engine TEXT,
  trino_millis DOUBLE PRECISION NOT NULL,
  trino_cpu_millis DOUBLE PRECISION NOT NULL,
  trino_cost DOUBLE PRECISION NOT NULL,
  engine_millis DOUBLE PRECISION NOT NULL,
  engine_cost DOUBLE PRECISION NOT NULL
);
INSERT INTO counters VALUES ('offload_checks', 0);

-- The engines whose answers have matched. A variant is a digest of the schemas, views and settings.
CREATE TABLE offload_proofs (
  fingerprint TEXT NOT NULL,
  variant TEXT NOT NULL,
  engine TEXT NOT NULL,
  proof_json TEXT NOT NULL,
  checked_at BIGINT NOT NULL,
  PRIMARY KEY (fingerprint, variant, engine)
);

-- The kinds of query that stay on the cluster for good.
CREATE TABLE offload_differences (
  fingerprint TEXT PRIMARY KEY,
  difference_json TEXT NOT NULL,
  found_at BIGINT NOT NULL
);

CREATE TABLE offload_use (
  epoch_day BIGINT NOT NULL,
  endpoint TEXT NOT NULL,
  outcome TEXT NOT NULL,
  queries BIGINT NOT NULL,
  trino_millis DOUBLE PRECISION NOT NULL,
  trino_cpu_millis DOUBLE PRECISION NOT NULL,
  trino_cost DOUBLE PRECISION NOT NULL,
  engine_millis DOUBLE PRECISION NOT NULL,
  engine_cost DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (epoch_day, endpoint, outcome)
);
