select stddev(amount) as a, var_pop(amount) as b, variance(qty) as c, stddev_samp(id) as d from shop.orders
select pi() as a, degrees(1) as b, radians(90) as c, sin(1) as d, atan2(1, 2) as e, acos(0.5) as f, gcd(12, 18) as g
select name::date from shop.customers where id = 1
select id, score::text as a, score::numeric as b, score::numeric(5,1) as c, score::real as d, vip::text as e, vip::int as f, born::text as g from shop.customers
select id, n::text as a, r::text as b, d::text as c, t::text as e, u::text as f, b::text as g, tags::text as h, doc::text as i, c::text || '|' as j from shop.kinds
select raw::date as a, raw::timestamp as b, raw::timestamptz as c, (raw || 'T10:00:00Z')::timestamp as d from shop.kinds where id = 3
select (0.5::numeric(2,2))::text as a, (amount / 3)::text as b, (amount - amount)::numeric(2,2)::text as c from shop.orders where id = 101
select regexp_matches(email, '([a-z])([a-z]+)', 'g') as m from shop.customers where id = 1
select id, format('%s has %L and %I, 100%%', name, email, coalesce(country, 'x')) as a, quote_literal(name) as b, quote_ident(name) as c from shop.customers
select id, to_char(amount, 'FM999,999,990.00') as a, to_char(amount, '9990.9') as b, to_char(value, '000') as c, to_char(value, 'FM00') as d, to_char(amount, 'FM$9,999.99') as e from shop.orders where id <> 106
select id, value * interval '90 minutes' as a, interval '1 month' * value / 4 as b, interval '1 day' * (value / 3.0) as c, (value || ' days')::interval as d, make_interval(days => value, hours => 2) as e from shop.orders
select avg(paid_at - placed) as a, sum(paid_at - placed) as b, max(paid_at - placed) as c, justify_hours(interval '50 hours') as d, justify_days(interval '65 days') as e from shop.orders
select to_date(raw, 'YYYY-MM-DD') as a from shop.kinds where id = 3
set timezone = 'Europe/Berlin'; select id, paid_at::text as a from shop.orders where paid_at::date = '2025-01-01' or paid_at > placed + interval '100 days'
select count(*) as n from generate_series(timestamp '2024-01-01', timestamp '2024-02-01', interval '1 minute')
select date '0044-03-15 BC' as a, date '1500-02-28' + 1 as b, timestamp '0001-01-01 00:00' as c
with recursive n(i, f) as (select 1, 1.0 union all select i + 1, f * 1.5 from n where i < 5) select i, f from n
with recursive p as (select id, name::text as path from shop.customers where id = 1 union select c.id, p.path || '/' || c.name from shop.customers c join p on c.id = p.id + 1) select * from p
select id, count(*) over (order by placed range between interval '31 days' preceding and current row) as a, sum(value) over (order by id rows between 1 preceding and 1 following exclude current row) as b from shop.orders
select mode() within group (order by year) as a, percentile_cont(0.25) within group (order by amount desc) as b, percentile_disc(0.9) within group (order by placed) as c, every(qty > -9) as d, bit_or(value) as e from shop.orders
select percentile_cont(array[0.25, 0.5]) within group (order by value) as a from shop.orders
select id, doc -> 'b' as a, doc ->> 'a' as b, doc -> 'b' ->> 1 as c, doc #>> '{b,2,c}' as d, doc ->> 1 as e, jsonb_typeof(doc) as f, doc ? 'a' as g, doc @> '{"a": true}' as h, (doc ->> 'n')::int as i from shop.kinds
select ("Order Note"::jsonb ->> 'n')::int + 1 as a, "Order Note"::json -> 'tag' as b, "Order Note"::jsonb as c, json_extract_path_text("Order Note"::json, 'tag') as d from shop.orders where id = 102
select e from shop.kinds, jsonb_array_elements(doc -> 'b') e where id = 1
select jsonb_array_length(doc) as a, jsonb_array_elements_text(doc) as b from shop.kinds where id = 2
select id, json_build_object('id', id, 'name', name, 'born', born, 'vip', vip) as a, jsonb_build_object('s', score, 'id', id) as b, to_json(name) as c, json_build_array(id, null) as d from shop.customers
select json_agg(id order by id) as a, jsonb_agg(name order by id) as b, json_object_agg(id, vip order by id) as c from shop.customers
select row_to_json(t) as a from (select id, placed, paid_at, amount from shop.orders where id = 101) t
select key, value from shop.kinds, jsonb_each(doc) where id = 1
select id, doc - 'a' as a, jsonb_set(doc, '{b,0}', '5') as b, jsonb_set(doc, '{z}', '[]') as c, jsonb_strip_nulls(doc) as d, doc || '[1]' as e from shop.kinds where id in (1, 5)
select id, to_char(paid_at - placed, 'DD "days" HH24:MI:SS') as a, to_char(placed - paid_at, 'FMDD HH24:MI') as b from shop.orders
select id, round(amount, value - 3) as a, trim_scale(amount)::text as b, to_char(amount, 'FM9G990D0"%"') as c from shop.orders where id <> 106
select id, (amount / nullif(qty, 0))::text as a, (1 / nullif(amount, 0) * 3)::text as b, (qty / 3e12)::text as c, round(amount / 3, 19)::text as d from shop.orders order by id
select id, array[amount, 1] as a, json_build_object('a', coalesce(amount, 0))::text as b, scale(coalesce(amount, 0)) as c, min_scale(amount) as d from shop.orders order by id
select status, sum(case when qty > 5 then amount else 0 end)::text as a, round(sum(case when qty > 5 then amount else 0 end), 2)::text as b, avg(amount)::text as c from shop.orders group by status order by status
with recursive r (n, v) as (select 1, 100::numeric + 0 * n from shop.kinds where id = 3 union all select n + 1, round(v * 1.05, 2) from r where n < 3) select v::text as t from r where n > 1 order by n
select id, sqrt(abs(amount))::text as a, ln(abs(amount) + 0.5)::text as b, power(amount, 3)::text as c, power(abs(amount), 0.25)::text as d, log(2, abs(amount) + 2)::text as e, exp(value::numeric)::text as f from shop.orders order by id
select id, round(power(3::numeric, 40 + value))::text as a, floor(sqrt(id::numeric * id - 1))::text as b, factorial(20 + value)::text as c from shop.orders order by id
select id from shop.orders where power(amount, 2) = 399.6001 or sqrt(id::numeric * id) = 9007199254740992
select stddev(amount)::text as a, var_pop(qty)::text as b, var_samp(id)::text as c, stddev_pop(distinct customer_id)::text as d from shop.orders
select round(stddev(9007199254740000 + value::int8), 6) as a, round(var_pop(100000000000000000000.25 + value), 6) as b from shop.orders
select id, round(wide, id)::text as a, trunc(wide, 1 - id)::text as b, raw::numeric::text as c from shop.kinds where id <> 3 order by id
select id, sind(id * 30) as a, cosd(id * 30) as b, tand(id * 45) as c, asind(1.0 / id) as d, atan2d(id, 1) as e, asinh(id) as f from shop.kinds order by id
select id, make_interval(secs => id * 1e12) as a, interval '9000000000000 seconds' as b from shop.kinds order by id
select to_date('0300-02-01 BC', 'YYYY-MM-DD BC') as a, date 'March 15, 44 BC' as b, make_date(-44, 3, 15) as c
select u, date_trunc(u, timestamp '2024-05-17 10:20:30') as a, date_part(u, interval '14 months 3 hours') as b from (values ('month'), ('Hours'), (null)) v (u) order by u
select id, coalesce(placed, 'infinity') as a, coalesce(placed, 'infinity') + interval '1 day' > '2025-01-01' as b, isfinite(coalesce(paid_at, '-infinity')) as c, coalesce(paid_at, 'infinity')::date as d from shop.orders order by id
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
