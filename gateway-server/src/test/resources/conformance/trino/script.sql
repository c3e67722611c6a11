-- One statement a line, which the gateway and the real Trino each run in a schema of their own.
CREATE TABLE items (id smallint NOT NULL COMMENT 'key', name varchar(3), price decimal(6,2), seen timestamp, sent timestamp(3) with time zone, tags array(varchar(2)), place row(city varchar, zip integer)) COMMENT 'things' WITH (format = 'PARQUET', partitioning = ARRAY['bucket(id, 4)'], sorted_by = ARRAY['id DESC'])
INSERT INTO items VALUES (1, 'longer', 1.005, TIMESTAMP '2024-01-01 10:00:00.1234', TIMESTAMP '2024-01-01 10:00 Asia/Tokyo', ARRAY['abc'], ROW('Leeds', 1)), (2, NULL, 7, DATE '2024-02-29', NULL, ARRAY[], NULL)
INSERT INTO items (id, price) SELECT 3, 2.5e0
INSERT INTO items (id, price) VALUES (4, '1')
INSERT INTO items (id, price) VALUES (4, 100000)
INSERT INTO items (id, price) VALUES (4)
INSERT INTO items (name) VALUES ('x')
UPDATE items SET price = price / 3, place = ROW(name, id) WHERE id < 3
MERGE INTO items t USING (VALUES (2, 'b'), (3, NULL), (5, 'e')) s (id, name) ON t.id = s.id WHEN MATCHED AND s.name IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT (id, name) VALUES (s.id, s.name)
DELETE FROM items WHERE price > 100 OR name = 'e'
CREATE TABLE copied AS SELECT id AS "Key", price * 2 AS twice, 'abc' AS label, CAST(seen AS timestamp(0)) AS rounded, tinyint '1' AS tiny, place FROM items
CREATE TABLE nameless AS SELECT id + 1 FROM items
CREATE TABLE untyped AS SELECT NULL AS a
CREATE TABLE copied (a integer)
CREATE TABLE odd (a integer) WITH (colour = 'red')
ALTER TABLE copied ADD COLUMN note varchar COMMENT 'free' FIRST
ALTER TABLE copied RENAME COLUMN label TO title
ALTER TABLE copied ALTER COLUMN key SET DATA TYPE bigint
ALTER TABLE copied DROP COLUMN IF EXISTS tiny
COMMENT ON COLUMN copied.title IS 'shown'
CREATE VIEW local_times AS SELECT id, sent AT TIME ZONE 'Asia/Tokyo' AS sent, name || '!' AS loud, transform(tags, t -> upper(t)) AS tags FROM items
SELECT * FROM local_times
DROP VIEW local_times
-- Queries whose rules the recorded answers leave out.
SELECT 0.10, 000., 1_000.0_1, 0x1F, -2147483648, U&'\00e9', timestamp '2024-11-03 01:30 America/New_York', interval '1 2:3:4.5' day to second, 1.5 * NULL
SELECT x = x, x <> x, x > 1, x IN (1, -x), x BETWEEN 0 AND x, x % 0, CAST(x AS varchar), try_cast(x AS tinyint), try_cast(x AS decimal(5,2)) FROM (VALUES 0e0 / 0, 1.005e0, 2e23, NULL) t (x)
SELECT a = ARRAY[1, NULL], (a[1], a[2]) = (1, 2), ROW(a) IS NULL, CAST(a AS array(varchar)) FROM (VALUES ARRAY[1, NULL], ARRAY[2, 2]) t (a)
SELECT (a, b) IN (SELECT * FROM (VALUES (1, NULL), (3, 3))), (SELECT 1, 2) FROM (VALUES (1, 2), (1, NULL), (3, 3)) t (a, b)
SELECT (A), x.*, y.*, CAST(ROW(1) AS row(f integer)).f FROM (SELECT 1 a, 2 AS Bar, 3) x JOIN (SELECT 1 a, 4 c) y USING (a)
SELECT CAST(t AS timestamp with time zone), t - TIMESTAMP '2024-01-01 00:00:00.000500', CAST(t AS time(0)) FROM (VALUES TIMESTAMP '2024-03-10 23:59:59.999999') v (t)
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) SELECT * FROM t
SELECT * FROM (VALUES (1, 2)) t (a)
SELECT DISTINCT id FROM items ORDER BY name
SELECT 1 FROM items WHERE count(*) > 0
SELECT place.nope FROM items
SELECT * FROM nowhere.items
SELECT 1 = 2 = 3
SELECT interval '1.5' day
