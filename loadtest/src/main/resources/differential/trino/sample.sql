DROP SCHEMA IF EXISTS random CASCADE;
CREATE SCHEMA random;
USE random;
CREATE TABLE sample (id integer, i integer, j integer, b bigint, n decimal(12,2), m decimal(9,5), f double, r real, t varchar, v varchar, p boolean, d date, ts timestamp(6), tz timestamp(6) with time zone, a array(integer));
INSERT INTO sample VALUES
  (1, 7, 1, 1, 2.50, 0.00125, 2.5, 0.5, 'abc', 'a%', true, DATE '2024-02-29', TIMESTAMP '2024-03-10 02:30:00', TIMESTAMP '2024-11-03 05:30:00 UTC', ARRAY[1, 2, 3]),
  (2, 7, 2, 1, 2.54, -3.5, -0.5, -1.25, 'ab b', '_b%', true, DATE '2024-02-29', TIMESTAMP '2024-03-10 23:59:59.999999', TIMESTAMP '2024-11-03 06:30:00 UTC', ARRAY[]),
  (3, -15, 0, -9000000000, -0.05, 1234.5, 3.5, 8, 'Élan 42', '', false, DATE '1969-12-31', TIMESTAMP '1969-12-31 23:59:59.25', TIMESTAMP '1969-12-31 23:59:59 UTC', ARRAY[null, 2]),
  (4, 0, -3, 0, 0.00, 0.00001, 0, 0, '', 'B', false, DATE '1999-01-31', TIMESTAMP '2000-01-31 12:00:00', TIMESTAMP '2000-02-29 00:00:00 UTC', ARRAY[7]),
  (5, null, null, null, null, null, null, null, null, null, null, null, null, null, null),
  (6, 1000, 2, 4000000000, 98765.43, 0.5, 1234.125, 100.75, ' b_% ', 'é', null, DATE '2024-12-30', TIMESTAMP '2024-11-03 01:30:00', TIMESTAMP '2024-03-10 07:00:00 UTC', ARRAY[2, 2, 1]),
  (7, 3, 5, 123456789012, 19.99, -0.99999, -7.75, 3, 'a.b,a', '12', true, DATE '2021-01-03', TIMESTAMP '2024-12-31 23:30:00', TIMESTAMP '2024-12-31 23:30:00 UTC', null),
  (8, 2, null, 7, 2.45, 2.5, 0.125, 0.5, '山田 Ab', '%', false, DATE '2025-03-31', TIMESTAMP '2024-03-09 23:00:00', TIMESTAMP '2024-11-04 04:59:59 UTC', ARRAY[0]);
CREATE TABLE other (ok integer, oj integer, oi integer, ot varchar, om decimal(6,2));
INSERT INTO other VALUES
  (1, 1, 7, 'abc', 2.50), (2, 1, null, 'b', -1.00), (3, 2, 7, null, null), (4, 2, 0, 'B', 0.00),
  (5, null, 3, '', 19.99), (6, 5, -15, 'b', 2.50), (7, 0, 2, 'É', 100.25), (8, 7, 2, 'ab b', 1.00);
