-- Queries that ran on an engine without the gateway. Their text is not kept, and both keys are
-- digests. Their scans are in table_reads, where query_seq is the negative of this seq.
CREATE TABLE external_queries (
  seq BIGINT PRIMARY KEY,
  id_key TEXT UNIQUE,
  content_key TEXT NOT NULL,
  occurrence INTEGER NOT NULL,
  started_at BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  protocol TEXT NOT NULL,
  fingerprint TEXT NOT NULL
);
CREATE INDEX external_queries_by_content ON external_queries (content_key, occurrence);
CREATE INDEX external_queries_by_time ON external_queries (started_at);
CREATE INDEX external_reads_by_table ON table_reads (table_id, user_name) WHERE query_seq < 0;
INSERT INTO counters VALUES ('external_queries', 0);

CREATE TABLE telemetry_counts (
  source TEXT NOT NULL,
  outcome TEXT NOT NULL,
  total BIGINT NOT NULL,
  last_at BIGINT NOT NULL,
  last_reason TEXT,
  PRIMARY KEY (source, outcome)
);

-- For each engine whose history is polled: when any replica may next look at it, when the history
-- was last asked for, and when that last succeeded.
CREATE TABLE telemetry_polls (
  engine TEXT PRIMARY KEY,
  due_at BIGINT NOT NULL,
  asked_at BIGINT NOT NULL,
  read_at BIGINT NOT NULL
);
