ALTER TABLE queries ADD COLUMN baseline_cost DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN route TEXT;

-- Days count from 1970.
CREATE TABLE spend (
  utc_day BIGINT NOT NULL,
  endpoint TEXT NOT NULL,
  engine TEXT NOT NULL,
  user_name TEXT NOT NULL,
  query_count BIGINT NOT NULL,
  estimated_cost DOUBLE PRECISION NOT NULL,
  baseline_cost DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (utc_day, endpoint, engine, user_name)
);
