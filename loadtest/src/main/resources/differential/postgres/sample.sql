DROP SCHEMA IF EXISTS random CASCADE;
CREATE SCHEMA random;
SET search_path = random;
CREATE TABLE sample (id integer, i integer, j integer, s smallint, b bigint, n numeric(12,2), m numeric(9,5), u numeric, f double precision, x double precision, r real, t text, v varchar(10), c char(3), p boolean, d date, ts timestamp, tz timestamptz, tm time, a integer[]);
INSERT INTO sample VALUES
  (1, 7, 1, 3, 1, 2.50, 0.00125, 1.5, 2.5, 'NaN', 0.5, 'abc', 'a%', 'ab', true, '2024-02-29', '2024-03-10 02:30:00', '2024-11-03 05:30:00+00', '00:00:00', '{1,2,3}'),
  (2, 7, 2, -1, 1, 2.54, -3.5, -0.125, -0.5, 1, -1.25, 'ab b', '_b%', 'ab', true, '2024-02-29', '2024-03-10 23:59:59.999999', '2024-11-03 06:30:00+00', '23:59:59.5', '{}');
INSERT INTO sample VALUES
  (3, -15, 0, 0, -9000000000, -0.05, 1234.5, 1000, 3.5, -1, 8, 'Élan 42', '', '', false, '1969-12-31', '1969-12-31 23:59:59.25', '1969-12-31 23:59:59+00', '12:00:00', '{null,2}'),
  (4, 0, -3, 100, 0, 0.00, 0.00001, 0, 0, 0, 0, '', 'B', 'b', false, '1999-01-31', '2000-01-31 12:00:00', '2000-02-29 00:00:00+00', '01:02:03.000004', '{7}');
INSERT INTO sample VALUES
  (5, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null);
INSERT INTO sample VALUES
  (6, 1000, 2, 20, 4000000000, 98765.43, 0.5, 0.333, 1234.125, 'Infinity', 100.75, ' b_% ', 'é', 'abc', null, '2024-12-30', '2024-11-03 01:30:00', '2024-03-10 07:00:00+00', '18:45:00', '{2,2,1}'),
  (7, 3, 5, -7, 123456789012, 19.99, -0.99999, 12.75, -7.75, 5, 3, 'a.b,a', 'a', 'a', true, '2021-01-03', '2024-12-31 23:30:00', '2024-12-31 23:30:00+00', '06:00:00', null);
INSERT INTO sample VALUES
  (8, 2, null, 1, 7, 2.45, 2.5, 2.5, 0.125, 1, 0.5, 'b', '%', ' a', false, '2025-03-31', '2024-03-09 23:00:00', '2024-11-04 04:59:59+00', '00:00:00.001', '{0}');
INSERT INTO sample VALUES
  (9, 8, 7, 2, -1, -100.50, 7, -42, 1e6, -3, -0.5, '山田 Ab', 'ab ', 'zz', true, '2023-12-31', '2024-03-11 00:00:00', '2024-11-01 03:00:00+00', '13:00:00', '{100,-3}'),
  (10, 9, 1, 5, 2, 1.00, 1, 1, 1.5, 'NaN', 1, 'aXbx', 'aXbx', 'aX', false, '2024-01-01', '2023-01-01 00:00:00', '2024-10-31 20:00:00+00', '09:30:15', '{1,2}');
CREATE TABLE other (ok integer, oj integer, oi integer, ot text, om numeric(6,2), oa text[], doc jsonb);
INSERT INTO other VALUES
  (1, 1, 7, 'abc', 2.50, '{b,a}', '{"k": 9, "tags": ["a", "b"], "o": {"x": 1.0, "y": null}}'),
  (2, 1, null, 'b', -1.00, '{}', '{"k": 100, "tags": [], "o": {"x": 1}}'),
  (3, 2, 7, null, null, '{a,null,"x y"}', '[1, "two", null, {"k": 9.0}, [3]]'),
  (4, 2, 0, 'a "q", (r)', 0.00, null, '"b"'),
  (5, null, 3, '', 19.99, '{b,a}', null),
  (6, 5, -15, 'b', 2.50, '{""}', '9'),
  (7, 0, 2, 'É\', 100.25, '{a}', 'null'),
  (8, 7, 2, 'ab b', 1.00, '{b}', '{"k": 9.0, "aa": true}');
