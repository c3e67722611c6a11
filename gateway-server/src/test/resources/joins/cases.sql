-- Each line: whether the keys of a join must skip files of $sales, and the query.
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id WHERE d.name = 's3'
skips SELECT s.id FROM $sales s, stores d WHERE d.id = s.store AND upper(d.name) LIKE '%S1_'
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id WHERE d.name = 'nobody'
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.wide WHERE d.name IN ('s4', 's5', 'none')
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id + 1 WHERE d.name = 's9'
skips SELECT s.id FROM $sales s JOIN stores d USING (code) WHERE d.name = 's21'
skips SELECT s.id FROM $sales s JOIN stores d ON s.day = d.opened WHERE d.name = 's22'
skips SELECT s.id FROM $sales s JOIN stores d ON s.at::date = d.opened WHERE d.name = 's23'
skips SELECT s.id FROM $sales s JOIN stores d ON s.at = d.opened + interval '12 hours' WHERE d.name = 's23'
skips SELECT s.id FROM $sales s JOIN stores d ON s.at::timestamptz = (d.opened + interval '12 hours')::timestamptz WHERE d.name = 's24'
skips SELECT s.id FROM $sales s JOIN stores d ON s.price = d.price WHERE d.name = 's24'
skips SELECT s.id FROM $sales s JOIN stores d ON s.uid = d.uid WHERE d.name = 's25'
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id JOIN regions r ON r.id = d.region WHERE r.name = 'r2'
skips SELECT s.id FROM $sales s LEFT JOIN stores d ON s.store = d.id LEFT JOIN regions r ON r.id = d.region WHERE r.name = 'r3'
skips SELECT d.id, s.id FROM stores d LEFT JOIN $sales s ON s.store = d.id WHERE d.name IN ('s6', 'none')
skips SELECT d.id, s.id FROM $sales s RIGHT JOIN stores d ON s.store = d.id AND d.name = 's7'
skips SELECT d.id FROM stores d LEFT JOIN $sales s ON s.store = d.id WHERE d.region = 4 AND s.id IS NULL
skips SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id WHERE (d.name = 's1' AND s.id > 3) OR d.name = 's2'
skips SELECT id FROM $sales WHERE store IN (SELECT id FROM stores WHERE region = 5)
skips SELECT id FROM $sales WHERE store = (SELECT max(id) FROM stores WHERE region = 6)
skips SELECT id FROM $sales s WHERE EXISTS (SELECT FROM stores d WHERE d.id = s.store AND d.name = 's31')
skips SELECT id FROM stores d WHERE region = 1 AND NOT EXISTS (SELECT FROM $sales s WHERE d.id = s.store AND s.id % 2 = 0)
skips SELECT id, (SELECT count(*) FROM $sales s WHERE s.store = d.id) FROM stores d WHERE name = 's32'
skips WITH d AS (SELECT * FROM stores WHERE name = 's33'), t AS (SELECT store, count(*) n FROM $sales GROUP BY 1) SELECT n FROM t JOIN d ON store = id
skips SELECT n FROM (SELECT store, rank() OVER (PARTITION BY store ORDER BY id) n FROM $sales) s JOIN stores d ON store = id WHERE name = 's34'
skips SELECT s.id FROM (SELECT id, store FROM $sales UNION ALL SELECT 0, 35) s JOIN stores d ON store = d.id WHERE name = 's35'
skips SELECT id FROM $sales JOIN (VALUES (36), (NULL)) v(store) USING (store)
reads SELECT s.id, d.id FROM $sales s LEFT JOIN stores d ON s.store = d.id AND d.name = 's3'
reads SELECT s.id, d.id FROM $sales s FULL JOIN stores d ON s.store = d.id AND d.name = 's3'
reads SELECT s.id FROM $sales s LEFT JOIN stores d ON s.store = d.id WHERE d.name = 's3' OR d.name IS NULL
reads SELECT s.id FROM $sales s LEFT JOIN stores d ON s.store = d.id WHERE coalesce(d.name, 's3') = 's3'
reads SELECT s.id FROM $sales s LEFT JOIN stores d ON s.id = d.id AND d.name = 's3' WHERE s.store = coalesce(d.id, 70)
reads SELECT s.id FROM $sales s JOIN stores d ON s.store IS NOT DISTINCT FROM d.id WHERE d.name IN ('s3', 'none')
reads SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id OR s.id = 100 WHERE d.name = 's3'
reads SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id WHERE d.name = 's3' OR s.id = 100
reads SELECT s.id FROM $sales s JOIN stores d ON s.store > d.id WHERE d.name = 's3'
reads SELECT id FROM $sales WHERE store NOT IN (SELECT id FROM stores WHERE region = 5)
reads SELECT id, store IN (SELECT id FROM stores WHERE region = 5) FROM $sales
reads SELECT id FROM $sales s WHERE NOT EXISTS (SELECT FROM stores d WHERE d.id = s.store AND d.name = 's3')
reads SELECT id FROM $sales s WHERE EXISTS (SELECT count(*) FROM stores d WHERE d.id = s.store AND d.name = 's3')
reads SELECT id FROM stores d WHERE name = 's3' OR id IN (SELECT store FROM $sales s WHERE s.store = d.id)
reads SELECT id FROM stores WHERE name = 's75' AND id NOT IN (SELECT store FROM $sales)
reads SELECT r.id FROM regions r LEFT JOIN ($sales s JOIN stores d ON s.store = d.id) ON r.id = d.region WHERE d.name IS NULL
reads SELECT n FROM (SELECT store, rank() OVER (ORDER BY id) n FROM $sales) s JOIN stores d ON store = id WHERE name = 's34'
reads SELECT store FROM (SELECT store FROM $sales ORDER BY id LIMIT 9) s JOIN stores d ON store = id WHERE name = 's34'
reads WITH t AS (SELECT * FROM $sales) SELECT t.id, (SELECT count(*) FROM t) FROM t JOIN stores d ON store = d.id WHERE name = 's3'
reads SELECT s.id FROM $sales s JOIN stores d ON s.store = d.id WHERE d.name = CASE WHEN random() < 2 THEN 's3' END
reads SELECT id FROM $sales WHERE store IN (SELECT id FROM stores ORDER BY id LIMIT 2)
reads SELECT s.id FROM $sales s JOIN stores d ON s.store = d.price::float8 WHERE d.name = 's3'
reads SELECT s.id FROM $sales s JOIN stores d ON lower(s.code) = d.code WHERE d.name = 's3'
