select log(100) as a, ln(1) as b, log(2, 8) as c, sqrt(16) as d, abs(-3) as e, sign(-2.5) as f
select 5 & 3 as a, 5 | 3 as b, 5 # 3 as c, 1 << 4 as d
select amount / qty from shop.orders where id = 104
select cast(status as integer) from shop.orders where id = 101
select id, value + score::int * 2 as v from (select o.id, o.value, c.score from shop.orders o join shop.customers c on c.id = o.customer_id) x
select id, score::int as a from shop.customers
select id, placed::date as d, placed::text as t from shop.orders
select id, length(name) as a, octet_length(name) as b, upper(name) as c, lower(name) as d from shop.customers
select id from shop.customers where email ~* 'bob' or name !~ 'a'
select lpad(id::text, 5, '0') as a, repeat('ab', 2) as b, replace(name, 'a', 'o') as c, reverse(country) as d from shop.customers
select id from shop.orders where status similar to '(paid|void)'
select id, extract(epoch from paid_at) as e, extract(second from placed) as s from shop.orders
select id, placed + interval '1 month' as a, placed - interval '1 day 2 hours' as b from shop.orders
select id, placed at time zone 'Asia/Tokyo' as utc from shop.orders
select to_date('31/01/2024', 'DD/MM/YYYY') as d, to_timestamp(86400) as t, make_date(2024, 2, 29) as m
select c.id, x.id as last_order from shop.customers c left join lateral (select id from shop.orders where customer_id = c.id order by placed desc limit 1) x on true
select g from generate_series(1, 7, 3) as g
select string_agg(status, ',' order by id) as s from shop.orders
select percentile_cont(0.5) within group (order by value) as m, percentile_disc(0.5) within group (order by value) as d from shop.orders
select unnest(string_to_array("Order Note", ',')) as part from shop.orders where id = 104
select "Order Note"::json ->> 'tag' as tag from shop.orders where id = 102
select id, qty * 1.5 as a, amount * amount as b, amount + 0.001 as c, -amount as d, amount % 3 as e from shop.orders
select id, (amount / 3) * (value / 7.0) as a, (amount / 3) / (value / 7.0) as b, amount / 3 * 3 as c from shop.orders
select round(avg(score)::numeric, 2) as a, round(stddev(score)::numeric, 3) as b, avg(score) as c, sum(score) as d from shop.customers
select id, round(score) as a, ceil(score) as b, floor(score) as c, trunc(score) as d, sign(score) as e, abs(score) as f, score / 4 as g from shop.customers
select id, sqrt(value) as a, sqrt(abs(amount)) as b, exp(value) as c, ln(value) as d, power(value, 2) as e, power(1.05, value) as f, cbrt(value) as g, log(value::numeric) as h from shop.orders
select stddev(amount) as a, var_pop(amount) as b, variance(qty) as c, stddev_samp(id) as d from shop.orders
select id, n * n as a, n / 3 as b, n + 1 as c, n / n as d, round(n, 2) as e, n * 1.10 as f from shop.kinds
select id, wide / 1000 as a, wide + 1 as b, wide * 2 as c, wide % 7 as d from shop.kinds
select id, r * 2 as a, r + d as b, r / 4 as c, d > 1 as e, d = 'NaN' as f, r = 1.5 as g, r = -0.1 as h, d <= r as i from shop.kinds
select max(d) as a, min(d) as b, max(r) as c, count(distinct d) as e from shop.kinds
select id, width_bucket(amount, 0, 20, 4) as a, width_bucket(value::float8, 10, 0, 5) as b, div(amount, 3) as c, mod(amount, 2) as d from shop.orders
select id, value & 3 as a, value | 8 as b, value # 1 as c, ~value as d, value << 30 as e, qty >> 1 as f, id << 2 as g from shop.orders
select pi() as a, degrees(1) as b, radians(90) as c, sin(1) as d, atan2(1, 2) as e, acos(0.5) as f, gcd(12, 18) as g
select count(*) as n from shop.orders where random() between 0 and 1 and (random() * 10)::int between 0 and 10
select raw::int from shop.kinds where id = 5
select (raw || '0000000000')::int from shop.kinds where id = 1
select name::date from shop.customers where id = 1
select raw::boolean from shop.kinds where id = 1
select name::uuid from shop.customers
select name::json from shop.customers
select id, score::text as a, score::numeric as b, score::numeric(5,1) as c, score::real as d, vip::text as e, vip::int as f, born::text as g from shop.customers
select id, paid_at::text as a, paid_at::timestamp as b, placed::timestamptz as c, placed::time as d, paid_at::date as e, placed::timestamp(0) as f from shop.orders
select id, n::text as a, r::text as b, d::text as c, t::text as e, u::text as f, b::text as g, tags::text as h, doc::text as i, c::text || '|' as j from shop.kinds
select raw::int as a, raw::numeric as b, raw::float8 as c, raw::bigint + 1 as d from shop.kinds where id < 3
select raw::numeric(4,2) as a, raw::float8::numeric(4,2) as b, round(raw::numeric, 2) as c from shop.kinds where id = 5
select raw::date as a, raw::timestamp as b, raw::timestamptz as c, (raw || 'T10:00:00Z')::timestamp as d from shop.kinds where id = 3
select id from shop.kinds where u = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' or t > '23:00' or b = 'hi'
select * from shop.kinds
select (0.5::numeric(2,2))::text as a, (amount / 3)::text as b, (amount - amount)::numeric(2,2)::text as c from shop.orders where id = 101
select id, greatest(d, r) as a, least(d, 0) as b from shop.kinds
select min(name) as a, max(name) as b, string_agg(name, ',') as c, array_agg(id) as d, bool_and(vip) as e, avg(id) as f from shop.customers where false
select id, trim(name) as a, ltrim(name) as b, rtrim(name, ' d') as c, trim(leading 'A' from name) as d, btrim(email, 'am') as e, initcap(name) as f from shop.customers
select id, position('a' in name) as a, strpos(email, '@') as b, starts_with(name, 'A') as c, ascii(name) as d, char_length(email) as e from shop.customers
select id, concat(name, ' ', id, vip, born) as a, concat_ws('-', name, email, id) as b, name || id as c, id || name as d, 'v' || vip as e from shop.customers
select id, email ~ '^\w+@\w+\.com$' as a, name ~ '[[:upper:]]' as b, name ~* '^zoë' as c, name similar to '%(a|l)' as d, name not similar to '_{3}' as e, name ~ '\yO' as f from shop.customers
select id, substring(email from '@(.*)$') as a, substring(email from '[a-z]+') as b, regexp_replace(email, '(\w+)@(\w+)', '\2 at \1 (\&)') as c, regexp_replace(name, '\s+', '', 'g') as d, regexp_replace(name, 'A', '$1', 'gi') as e from shop.customers
select id, regexp_match(email, '(\w+)@(\w+)') as a, (regexp_match(email, '\.(\w+)$'))[1] as b, regexp_count(email, 'e') as c, regexp_substr(email, '[a-z]{3}') as d from shop.customers
select regexp_matches(email, '([a-z])([a-z]+)', 'g') as m from shop.customers where id = 1
select regexp_split_to_array('a, b,c', ',\s*') as a, string_to_array('a,b', ',') as b, string_to_array('', ',') as c
select w from shop.customers, regexp_split_to_table(name, '\s+') as w where id = 2
select id, format('%s has %L and %I, 100%%', name, email, coalesce(country, 'x')) as a, quote_literal(name) as b, quote_ident(name) as c from shop.customers
select chr(65) as a, to_hex(255) as b, to_hex(-1) as c, encode('hi', 'base64') as d, encode(sha256('a'), 'hex') as e, decode('6869', 'hex') as f, repeat('ab', 0) as g, upper('straße') as h, reverse('añb') as i
select id, to_char(amount, 'FM999,999,990.00') as a, to_char(amount, '9990.9') as b, to_char(value, '000') as c, to_char(value, 'FM00') as d, to_char(amount, 'FM$9,999.99') as e from shop.orders where id <> 106
select id, extract(year from placed) as y, extract(quarter from placed) as q, extract(month from placed) as m, extract(week from placed) as w, extract(day from placed) as d, extract(dow from placed) as dow, extract(isodow from placed) as i, extract(doy from placed) as doy, extract(hour from placed) as h, extract(minute from placed) as mi, extract(milliseconds from placed) as ms, extract(isoyear from placed) as iy from shop.orders
select id, date_trunc('quarter', placed) as a, date_trunc('hour', paid_at) as b, date_trunc('day', paid_at) as c, date_trunc('milliseconds', placed) as d, date_trunc('decade', placed) as e, date_trunc('day', paid_at, 'Asia/Tokyo') as f from shop.orders
select id, paid_at - placed as a, placed::date - date '2024-01-01' as b, extract(epoch from paid_at - placed) / 3600 as c, extract(day from placed - timestamp '2024-01-01') as d from shop.orders
select id, born + 30 as a, born - 1 as b, born + interval '1 year' as c, born - interval '1.5 hours' as d, born + time '10:00' as e, (born + interval '1 month')::date as f from shop.customers
select id, age(date '2024-03-15', born) as a, extract(year from age(timestamp '2024-02-28', born)) as b, age(born, date '1990-01-31') as c from shop.customers
select interval '1 year 2 months 3 days 04:05:06.5' as a, interval '90' day as b, interval '1-2' year to month as c, interval 'P1DT2H' as d, interval '1.5 weeks' as e, interval '-1 day +2 hours' as f, interval '3 days ago' as g, '36:00'::interval as h
select id, value * interval '90 minutes' as a, interval '1 month' * value / 4 as b, interval '1 day' * (value / 3.0) as c, (value || ' days')::interval as d, make_interval(days => value, hours => 2) as e from shop.orders
select avg(paid_at - placed) as a, sum(paid_at - placed) as b, max(paid_at - placed) as c, justify_hours(interval '50 hours') as d, justify_days(interval '65 days') as e from shop.orders
select id from shop.orders order by paid_at - placed, id
select id, to_char(placed, 'FMDay, FMMonth FMDDth YYYY "at" HH12:MI:SS.MS am') as a, to_char(placed, 'Dy DY Month Q WW IW IYYY DDD D') as b, to_char(paid_at, 'YYYYMMDD"T"HH24MISSOF') as c from shop.orders
select id, to_char(born, 'DD/MM/YYYY') as a, to_char(born, 'YYYY-"Q"Q') as b, make_date(2000 + id, id, 28) as c, make_timestamp(2024, id, 1, 2, 3, 4.5) as d, to_timestamp(id * 1e8 + 0.5) as e from shop.customers
select to_date(raw, 'YYYY-MM-DD') as a from shop.kinds where id = 3
select id, t + interval '45 minutes' as a, t - time '01:00' as b, extract(hour from t) as c, extract(epoch from t) as d from shop.kinds
select id, paid_at at time zone 'UTC' as a, paid_at at time zone '+09:00' as b, paid_at at time zone 'PST' as c, placed at time zone 'Europe/Berlin' as d, placed at time zone 'UTC' at time zone 'Asia/Kolkata' as e from shop.orders
select id, (timestamp '2024-11-03 01:30' + (value - 1) * interval '1 hour') at time zone 'America/New_York' as a, (timestamp '2024-03-10 01:30' + (value - 1) * interval '1 hour') at time zone 'America/New_York' as b from shop.orders where id < 104
set timezone = 'America/New_York'; select id, date_trunc('day', paid_at) as a, date_trunc('hour', paid_at) as b, paid_at + interval '1 day' as c, paid_at - interval '24 hours' as d, extract(hour from paid_at) as e, placed::timestamptz as f, extract(timezone_hour from paid_at) as g, to_char(paid_at, 'HH24:MI') as h from shop.orders
set timezone = 'Europe/Berlin'; select id, paid_at::text as a from shop.orders where paid_at::date = '2025-01-01' or paid_at > placed + interval '100 days'
select d::date as day from generate_series(date '2024-02-27', date '2024-03-01', interval '1 day') d
select m, count(o.id) as n from generate_series(timestamp '2024-01-01', timestamp '2024-04-01', '1 month') m left join shop.orders o on date_trunc('month', o.placed) = m group by m order by m
select count(*) as n from generate_series(timestamp '2024-01-01', timestamp '2024-02-01', interval '1 minute')
select date '0044-03-15 BC' as a, date '1500-02-28' + 1 as b, timestamp '0001-01-01 00:00' as c
select id::text, 1::int, 'a'::varchar(2), case when vip then 1 end, case when vip then 1 else id end, coalesce(id, 1), (select max(id) from shop.orders), exists (select 1), array[1], true, -id, (id), 'x' from shop.customers where id = 1
select extract(year from born), date_part('day', born), trim(name), substring(name from 1 for 1), position('A' in name), born::timestamp at time zone 'UTC', date '2024-01-01', interval '1 day', cast(1 as double precision), nullif(1, 2), upper(name)::varchar from shop.customers where id = 1
select count(distinct (year, status)) as a, count(distinct customer_id) as b, sum(distinct year) as c, avg(distinct year) as d from shop.orders
select year from shop.orders except all select 2024 union all select 1 intersect all select 1
with recursive n(i, f) as (select 1, 1.0 union all select i + 1, f * 1.5 from n where i < 5) select i, f from n
with recursive p as (select id, name::text as path from shop.customers where id = 1 union select c.id, p.path || '/' || c.name from shop.customers c join p on c.id = p.id + 1) select * from p
select c.id, x.total from shop.customers c, lateral (select sum(amount) as total from shop.orders where customer_id = c.id) x
select id, sum(value) over (order by value range between 2 preceding and current row) as a, count(*) over (order by year groups 1 preceding) as b from shop.orders
select id, count(*) over (order by placed range between interval '31 days' preceding and current row) as a, sum(value) over (order by id rows between 1 preceding and 1 following exclude current row) as b from shop.orders
select generate_series(1, 3) as a, generate_series(10, 11) as b
select c.id, g from shop.customers c, generate_series(1, c.id) g where c.id < 3
select * from generate_series(5, 1, -2) with ordinality
select sum(x) as s from generate_series(1, 100000) x
select * from generate_series(0, 1, 0.25)
select * from generate_series(3, 1)
select customer_id, array_agg(id order by id desc) as a, string_agg(distinct status, '|' order by status) as b, array_agg(qty order by id) filter (where qty > 0) as c from shop.orders group by 1
select mode() within group (order by year) as a, percentile_cont(0.25) within group (order by amount desc) as b, percentile_disc(0.9) within group (order by placed) as c, every(qty > -9) as d, bit_or(value) as e from shop.orders
select percentile_cont(array[0.25, 0.5]) within group (order by value) as a from shop.orders
select id, tags[1] as a, nums[0] as b, nums[2:] as c, cardinality(nums) as d, array_length(tags, 1) as e, array_to_string(tags, '+') as f, array_to_string(nums, ',', '?') as g from shop.kinds
select id, 2 = any(nums) as a, 'b' = any(tags) as b, 1 <> all(nums) as c, nums @> array[1] as d, tags && array['b', 'z'] as e, array_position(nums, 2) as f, nums = '{3,1}' as g from shop.kinds
select id, 2 < any(nums) as a from shop.kinds
select id, nums || 9 as a, array[0] || nums as b, array_remove(nums, 1) as c, array_append(tags, 'z') as d, array[id, s] as e, nums::bigint[] as f from shop.kinds
select id, tag, i from shop.kinds, unnest(tags) with ordinality as t(tag, i)
select k.id, x from shop.kinds k left join unnest(k.nums) x on true
select * from unnest(array[1, 2], array['a']) t(a, b)
select array(select id from shop.customers order by id desc limit 3) as a, array[]::int[] as b, array[1, 2.5] as c
select id, doc -> 'b' as a, doc ->> 'a' as b, doc -> 'b' ->> 1 as c, doc #>> '{b,2,c}' as d, doc ->> 1 as e, jsonb_typeof(doc) as f, doc ? 'a' as g, doc @> '{"a": true}' as h, (doc ->> 'n')::int as i from shop.kinds
select ("Order Note"::jsonb ->> 'n')::int + 1 as a, "Order Note"::json -> 'tag' as b, "Order Note"::jsonb as c, json_extract_path_text("Order Note"::json, 'tag') as d from shop.orders where id = 102
select e from shop.kinds, jsonb_array_elements(doc -> 'b') e where id = 1
select jsonb_array_length(doc) as a, jsonb_array_elements_text(doc) as b from shop.kinds where id = 2
select id, json_build_object('id', id, 'name', name, 'born', born, 'vip', vip) as a, jsonb_build_object('s', score, 'id', id) as b, to_json(name) as c, json_build_array(id, null) as d from shop.customers
select json_agg(id order by id) as a, jsonb_agg(name order by id) as b, json_object_agg(id, vip order by id) as c from shop.customers
select row_to_json(t) as a from (select id, placed, paid_at, amount from shop.orders where id = 101) t
select id from shop.kinds where raw ~ '^\d+$' and raw::int > 5
select id from (select id, raw::int as v from shop.kinds where id < 3) t where v > 0
select id, rank() over (partition by raw::numeric > 0 order by sqrt(id)) as r from shop.kinds where id <> 3
select key, value from shop.kinds, jsonb_each(doc) where id = 1
select * from json_each_text('{"a":1,"b":"x"}') e
select id, doc - 'a' as a, jsonb_set(doc, '{b,0}', '5') as b, jsonb_set(doc, '{z}', '[]') as c, jsonb_strip_nulls(doc) as d, doc || '[1]' as e from shop.kinds where id in (1, 5)
select id, to_char(paid_at - placed, 'DD "days" HH24:MI:SS') as a, to_char(placed - paid_at, 'FMDD HH24:MI') as b from shop.orders
select id, round(amount, value - 3) as a, trim_scale(amount)::text as b, to_char(amount, 'FM9G990D0"%"') as c from shop.orders where id <> 106
select id, (amount / nullif(qty, 0))::text as a, (1 / nullif(amount, 0) * 3)::text as b, (qty / 3e12)::text as c, round(amount / 3, 19)::text as d from shop.orders order by id
select id, array[amount, 1] as a, json_build_object('a', coalesce(amount, 0))::text as b, scale(coalesce(amount, 0)) as c, min_scale(amount) as d from shop.orders order by id
select status, sum(case when qty > 5 then amount else 0 end)::text as a, round(sum(case when qty > 5 then amount else 0 end), 2)::text as b, avg(amount)::text as c from shop.orders group by status order by status
with w as (select id, coalesce(amount, 0) as v from shop.orders union all select 1, 1.5) select id, 'x' || v as a, 'x' || v * 2.0 as b from (select * from w) s order by id
with recursive r (n, v) as (select 1, 100::numeric + 0 * n from shop.kinds where id = 3 union all select n + 1, round(v * 1.05, 2) from r where n < 3) select v::text as t from r where n > 1 order by n
select id, sqrt(abs(amount))::text as a, ln(abs(amount) + 0.5)::text as b, power(amount, 3)::text as c, power(abs(amount), 0.25)::text as d, log(2, abs(amount) + 2)::text as e, exp(value::numeric)::text as f from shop.orders order by id
select id, round(power(3::numeric, 40 + value))::text as a, floor(sqrt(id::numeric * id - 1))::text as b, factorial(20 + value)::text as c from shop.orders order by id
select id from shop.orders where power(amount, 2) = 399.6001 or sqrt(id::numeric * id) = 9007199254740992
select stddev(amount)::text as a, var_pop(qty)::text as b, var_samp(id)::text as c, stddev_pop(distinct customer_id)::text as d from shop.orders
select round(stddev(9007199254740000 + value::int8), 6) as a, round(var_pop(100000000000000000000.25 + value), 6) as b from shop.orders
select id, round(wide, id)::text as a, trunc(wide, 1 - id)::text as b, raw::numeric::text as c from shop.kinds where id <> 3 order by id
select (1 / d)::real from shop.kinds where id = 3
select sin(r) from shop.kinds where id = 5
select id, r * 2 as a, d / 0 as b from shop.kinds where id = 2
select id, var_pop(d) as a, stddev_pop(r) as b, var_samp(r) as c, sum(r) as d from shop.kinds group by id order by id
select id, sind(id * 30) as a, cosd(id * 30) as b, tand(id * 45) as c, asind(1.0 / id) as d, atan2d(id, 1) as e, asinh(id) as f from shop.kinds order by id
select id, make_timestamptz(2024, 3, id, 12, 0, 0, '+02') as a, make_timestamptz(2024, 3, id, 12, 0, 0, '-05:30') as b, make_timestamptz(2024, 3, id, 24, 0, 0, 'UTC+2') as c from shop.kinds order by id
select id, (paid_at - interval '12 years') at time zone 'MSK' as a, (placed - interval '11 years') at time zone 'msk' as b, paid_at at time zone 'NZDT' as c, timestamptz '2012-06-01 12:00 MSK' as d from shop.orders order by id
select id, make_interval(secs => id * 1e12) as a, interval '9000000000000 seconds' as b from shop.kinds order by id
select interval '5.6789' second(2) as a, interval '10:20.555' minute to second(1) as b, interval(0) '1.5 s' as c, interval 'P0001-02-03T04:05:06' as d
select id, extract(year from born - 800000) as a, extract(century from born - 800000) as b, extract(decade from born - 800000) as c, date_trunc('century', (born - 800000)::timestamp) as d, to_char(born - 800000, 'YYYY BC CC') as e from shop.customers order by id
select to_date('0300-02-01 BC', 'YYYY-MM-DD BC') as a, date 'March 15, 44 BC' as b, make_date(-44, 3, 15) as c
select u, date_trunc(u, timestamp '2024-05-17 10:20:30') as a, date_part(u, interval '14 months 3 hours') as b from (values ('month'), ('Hours'), (null)) v (u) order by u
select id, coalesce(placed, 'infinity') as a, coalesce(placed, 'infinity') + interval '1 day' > '2025-01-01' as b, isfinite(coalesce(paid_at, '-infinity')) as c, coalesce(paid_at, 'infinity')::date as d from shop.orders order by id
select id, to_char(placed, 'IYYY-IDDD I Y,YYY A.D. bc RM FMrm') as a, to_char(placed, 'Yyyy "Y" FF2th') as b, to_char(placed::time, 'HH12:MI AM') as c from shop.orders order by id
set timezone = 'America/New_York'; select id, to_char(paid_at, 'TZ OF') as a from shop.orders where id < 200 order by id
select id, to_char(amount, 'FM999.') as a, to_char(amount, 'SG990.00') as b, to_char(amount, '999D9PR') as c, to_char(value, 'FMRN') as d, to_char(value, '9th') as e, to_char(amount, '9.99EEEE') as f, to_char(0.1::float8 * value, '0.99999999999999999999') as g from shop.orders order by id
select id, get_byte(b, 0) as a, encode(sha512(b), 'hex') as b, substr(b, 2, 1) as c, encode(b, 'escape') as d, set_bit(b, 1, 1) as e from shop.kinds where id in (1, 5) order by id
select id, regexp_split_to_array(name, '\s*') as a, regexp_replace(name, 'a*', '-', 'g') as b, regexp_count(name, 'x?') as c from shop.customers order by id
select id, substring(status from 'p|pa|paid') as a, regexp_match(status || id, '(.*?)(\d+)(.*)') as b, regexp_replace(status, '(a|ai)(d|id)?', '[\1]') as c from shop.orders order by id
select id, substring(email from '(?<=@).+') as a, email ~ '^(?!ada)' as b, name ~ '(.)\1' as c, name ~ '\mZoë\M' as d, name ~ 'Zo\y' as e from shop.customers order by id
select id, regexp_instr(email, '\w+', 1, 2, 1) as a, regexp_substr(email, '(\w)(\w+)', 3, 2, 'i', 2) as b, regexp_count(email, 'E', 2, 'i') as c, regexp_replace(email, '[a-z]', '_', 2, 3) as d from shop.customers order by id
select id, m from shop.customers, regexp_matches(email, '(e|ex)(\w?)', 'g') m order by id, m::text
select id, substring(email from '%@#"%#".com' for '#') as a from shop.customers order by id
select name similar to 'a' escape 'xy' from shop.customers
