-- arithmetic
select id, qty / 2 as half, qty % 2 as rest from shop.orders
select 7 / 2 as a, -7 / 2 as b, 7 / 2.0 as c
select id, amount / 3 as third from shop.orders
select avg(qty) as q, avg(amount) as a from shop.orders where id <> 106
select 2 ^ 10 as p, power(2, 0.5) as r, mod(-7, 3) as m
select id, round(amount) as a, round(amount, 1) as b, trunc(amount) as c, ceil(amount) as d, floor(amount) as e from shop.orders
select log(100) as a, ln(1) as b, log(2, 8) as c, sqrt(16) as d, abs(-3) as e, sign(-2.5) as f
select id, 100.0 * qty / nullif(value, 0) as pct from shop.orders where id < 106
select stddev(value) as s, variance(value) as v, stddev_pop(value) as p from shop.orders
select 5 & 3 as a, 5 | 3 as b, 5 # 3 as c, 1 << 4 as d
-- errors
select id / qty from shop.orders where id = 104
select amount / qty from shop.orders where id = 104
select cast(status as integer) from shop.orders where id = 101
select nope from shop.orders
selec 1
select id from shop.orders o join shop.customers c on c.id = o.customer_id
select no_such_function(id) from shop.orders
select (select id from shop.orders) as one
-- casts
select id, value + score::int * 2 as v from (select o.id, o.value, c.score from shop.orders o join shop.customers c on c.id = o.customer_id) x
select 1 + '2'::int * 3 as v, -'4'::int as w
select id, score::int as a from shop.customers
select id, placed::date as d, placed::text as t from shop.orders
select '2024-02-29'::date + 1 as d, '1.5'::float8 as f, 't'::boolean as b, '12'::int8 as i
select cast(name as varchar(3)) as n from shop.customers
select id from shop.orders where placed >= '2024-03-01' and id > '101'
select id from shop.customers where born = '2000-02-29' or vip = 't'
select sum(amount)::bigint as a, count(*)::float / 3 as b from shop.orders
-- nulls
select id, qty from shop.orders order by qty, id
select id from shop.orders order by status desc nulls last, id
select id, greatest(qty, value) as g, least(qty, value) as l from shop.orders
select id from shop.customers where id not in (select customer_id from shop.orders)
select id from shop.customers where not exists (select 1 from shop.orders o where o.customer_id = customers.id)
select id from shop.orders where not (qty > 0)
select id, email isnull as a, email notnull as b from shop.customers
select count(*) as a, count(qty) as b, count(distinct status) as c, sum(qty) as d from shop.orders where id < 0
select id, row_number() over (order by qty desc) as n from shop.orders
select id from shop.orders where qty not in (1, 2, null)
-- strings
select id, length(name) as a, octet_length(name) as b, upper(name) as c, lower(name) as d from shop.customers
select id from shop.customers where name like 'bob\_%'
select id from shop.orders where "Order Note" like '%100\%'
select id from shop.customers where email ~* 'bob' or name !~ 'a'
select id, substring(name from 2 for 3) as a, substr(name, 0, 3) as b, left(name, 2) as c, right(name, 2) as d from shop.customers
select split_part("Order Note", ',', 2) as a, split_part("Order Note", ',', 9) as b from shop.orders where id = 104
select regexp_replace('a1b22', '[0-9]', '#') as first, regexp_replace('a1b22', '[0-9]', '#', 'g') as every
select $$it's$$ as a, E'x\ty' as b, 'a\b' as c, $q$;$q$ as d
select lpad(id::text, 5, '0') as a, repeat('ab', 2) as b, replace(name, 'a', 'o') as c, reverse(country) as d from shop.customers
select md5(email) as h from shop.customers where id = 1
select id, case when vip then 'yes' else 'never' end || '|' as label from shop.customers
select id from shop.orders where "Order Note" in ('why?', '$1', '-- no', 'gift; 100%')
select id from shop.customers where name = '山田' or name = 'Zoë O''Neil'
select id from shop.orders where status similar to '(paid|void)'
-- time
select id, date_trunc('month', placed) as m, date_trunc('week', placed) as w from shop.orders
select id, extract(epoch from paid_at) as e, extract(second from placed) as s from shop.orders
select id, placed + interval '1 month' as a, placed - interval '1 day 2 hours' as b from shop.orders
select id, paid_at at time zone 'America/New_York' as local from shop.orders
select id, placed at time zone 'Asia/Tokyo' as utc from shop.orders
select id, to_char(placed, 'YYYY-MM-DD HH24:MI') as a, to_char(placed, 'Mon YY') as b from shop.orders
select to_date('31/01/2024', 'DD/MM/YYYY') as d, to_timestamp(86400) as t, make_date(2024, 2, 29) as m
set timezone = 'America/New_York'; select id, paid_at, paid_at::date as d from shop.orders
set time zone 'Asia/Kolkata'; select id from shop.orders where paid_at >= '2025-01-01' and paid_at < '2025-01-02'
select id from shop.orders where placed between '2024-01-31' and '2024-02-29'
select count(*) as n from shop.orders where placed < now() and placed::date <= current_date
select id, placed + qty * interval '1 day' as due from shop.orders where id < 105
select id, date_trunc('year', born) as y from shop.customers
select min(placed) as a, max(paid_at) as b from shop.orders
-- column names
select count(*), sum(value), max(status), 1 + 1 from shop.orders
select ID, Status as "Mixed Case", qty as Lower from SHOP.ORDERS where id = 101
select value, year, "Order Note" from shop.orders
select * from shop.customers where id = 2
select placed::date as date, status as type, qty as count, amount as position, id as user from shop.orders where id = 101
select c.*, o.id as "a""b" from shop.customers c join shop.orders o on o.customer_id = c.id where o.id = 103
-- query forms
select distinct on (customer_id) customer_id, id from shop.orders order by customer_id, placed desc
select year, status, count(*) as n, grouping(year, status) as g from shop.orders group by rollup (year, status)
with t as materialized (select customer_id, sum(amount) as total from shop.orders group by 1) select name, total from t join shop.customers on id = customer_id
select id from shop.orders order by id offset 2 limit 3
select id from shop.orders order by id desc fetch first 2 rows only
select id from shop.orders where (customer_id, status) in ((1, 'paid'), (2, 'open'))
select c.id, x.id as last_order from shop.customers c left join lateral (select id from shop.orders where customer_id = c.id order by placed desc limit 1) x on true
select customer_id from shop.orders intersect select id from shop.customers except select 1
select g from generate_series(1, 7, 3) as g
select c.id, (select max(amount) from shop.orders o where o.customer_id = c.id) as top from shop.customers c
select c.id as c, o.id as o from shop.customers c full join shop.orders o on o.customer_id = c.id
select /* a /* nested */ comment */ id from shop.customers where id = 1 -- tail
set search_path to shop; select count(*) as n from orders
select customer_id from shop.orders group by customer_id having count(*) > 1 and max(amount) > 5
select id from shop.orders limit 0
select id, status from shop.orders a join (select id from shop.orders where qty > 2) b using (id)
-- aggregates and nested values
select string_agg(status, ',' order by id) as s from shop.orders
select percentile_cont(0.5) within group (order by value) as m, percentile_disc(0.5) within group (order by value) as d from shop.orders
select bool_and(vip) as a, bool_or(vip) as b from shop.customers
select unnest(string_to_array("Order Note", ',')) as part from shop.orders where id = 104
select "Order Note"::json ->> 'tag' as tag from shop.orders where id = 102
select corr(value, id) as c, ntile(2) over (order by year) as t from shop.orders where id < 108 and year = 2025 group by year
-- arithmetic
select 1 + 2 * 3 - 4 / 3 as a, 2 ^ 3 ^ 2 as b, -2 ^ 2 as c, 7 % -3 as d, @ -5 as e, |/ 16 as f, 1<-1 as g, 2*-3 as h
select -2147483648 as a, 2147483648 as b, 9223372036854775808 as c, 1e3 as d, 1.50e1 as e, .5 as f, 1e-30 as g
select id, qty * 1.5 as a, amount * amount as b, amount + 0.001 as c, -amount as d, amount % 3 as e from shop.orders
select id, amount / nullif(qty, 0) as a, qty / nullif(amount, 0) as b, id / 7.0 as c from shop.orders
select id, round(amount / 7, 3) as a, round(amount, -1) as b, trunc(amount, 1) as c, trunc(amount, -1) as d, round(qty, 2) as e, round(amount, 4) as f from shop.orders
select id, (amount / 3) * (value / 7.0) as a, (amount / 3) / (value / 7.0) as b, amount / 3 * 3 as c from shop.orders
select round(1.0 * 1 / 40, 3) as a, 1.0 / 3 as b, 10 / 4.0 as c, 2.346::numeric(4,2) as d, 0.12345::numeric as e
select avg(id) as a, avg(value) as b, avg(amount) as c, sum(id) as d, sum(qty) as e, sum(amount) / count(*) as f from shop.orders
select status, round(100.0 * count(*) / sum(count(*)) over (), 1) as pct from shop.orders group by status
select count(*) filter (where qty > 0)::numeric / count(*) as a, count(qty)::float8 / count(*) as b from shop.orders
select round(avg(score)::numeric, 2) as a, round(stddev(score)::numeric, 3) as b, avg(score) as c, sum(score) as d from shop.customers
select id, round(score) as a, ceil(score) as b, floor(score) as c, trunc(score) as d, sign(score) as e, abs(score) as f, score / 4 as g from shop.customers
select id, sqrt(value) as a, sqrt(abs(amount)) as b, exp(value) as c, ln(value) as d, power(value, 2) as e, power(1.05, value) as f, cbrt(value) as g, log(value::numeric) as h from shop.orders
select round(sqrt(2.0), 5) as a, round(power(1.1, 10), 2) as b, floor(log(1000.0)) as c, ceil(ln(10.0)) as d
select stddev(amount) as a, var_pop(amount) as b, variance(qty) as c, stddev_samp(id) as d from shop.orders
select stddev(value) as a, var_pop(value) as b, corr(value, year) as c, regr_slope(value, year) as d from shop.orders where id = 101
select regr_slope(qty, value) as a, regr_intercept(qty, value) as b, regr_r2(qty, value) as c, regr_count(qty, value) as d, covar_pop(qty, value) as e, regr_sxx(qty, value) as f from shop.orders where id <> 106
select id, n * n as a, n / 3 as b, n + 1 as c, n / n as d, round(n, 2) as e, n * 1.10 as f from shop.kinds
select id, wide / 1000 as a, wide + 1 as b, wide * 2 as c, wide % 7 as d from shop.kinds
select sum(n) as a, avg(n) as b, min(n) as c, avg(wide) as d, sum(s) as e, avg(s) as f from shop.kinds
select id, r * 2 as a, r + d as b, r / 4 as c, d > 1 as e, d = 'NaN' as f, r = 1.5 as g, r = -0.1 as h, d <= r as i from shop.kinds
select max(d) as a, min(d) as b, max(r) as c, count(distinct d) as e from shop.kinds
select id from shop.kinds where d > 5
select id from shop.kinds order by d desc, id
select id, width_bucket(amount, 0, 20, 4) as a, width_bucket(value::float8, 10, 0, 5) as b, div(amount, 3) as c, mod(amount, 2) as d from shop.orders
select id, value & 3 as a, value | 8 as b, value # 1 as c, ~value as d, value << 30 as e, qty >> 1 as f, id << 2 as g from shop.orders
select pi() as a, degrees(1) as b, radians(90) as c, sin(1) as d, atan2(1, 2) as e, acos(0.5) as f, gcd(12, 18) as g
select count(*) as n from shop.orders where random() between 0 and 1 and (random() * 10)::int between 0 and 10
select id, s + 1 as a, s * 2.5 as b, s / 2 as c from shop.kinds
-- errors
select qty + 1 from shop.orders
select s + s from shop.kinds
select id * id from shop.orders
select qty::smallint from shop.orders
select amount::numeric(4,2) from shop.orders
select score / 0 from shop.customers
select id % 0 from shop.customers
select 1 / 0
select sqrt(qty) from shop.orders
select ln(qty) from shop.orders where id = 104
select raw::int from shop.kinds where id = 5
select '99999999999'::int
select (raw || '0000000000')::int from shop.kinds where id = 1
select name::date from shop.customers where id = 1
select '2024-02-30'::date
select 'soon'::timestamp
select 'x'::interval
select raw::boolean from shop.kinds where id = 1
select name::uuid from shop.customers
select name::json from shop.customers
select * from shop.nothing
select * from nowhere.orders
select x.id from shop.orders
select o.nope from shop.orders o
select orders.id from shop.orders o
select status, count(*) from shop.orders
select id from shop.orders where count(*) > 1
select sum(count(*)) from shop.orders
select id from shop.orders where row_number() over () = 1
select id from shop.orders order by 3
select distinct status from shop.orders order by id
select id from shop.orders where qty
select id from shop.orders where status = 1
select id + status from shop.orders
select round(score, 2) from shop.customers
select lower(id) from shop.customers
select case when vip then 1 else name end from shop.customers
select coalesce(id, name) from shop.customers
select id from shop.orders union select name from shop.customers
select id, qty from shop.orders union select id from shop.customers
select id from shop.orders where id in (select id, name from shop.customers)
select 1 from shop.orders, shop.orders
select id::nonsense from shop.orders
select born::integer from shop.customers
select id from shop.orders limit -1
select substr(name, 1, -1) from shop.customers
select name ~ '(' from shop.customers
select date_trunc('fortnight', placed) from shop.orders
select now() at time zone 'Mars/Olympus'
select make_date(year, 2, 30) from shop.orders
select 'unterminated
select 1 < 2 < 3
select id from shop.orders where
select rank() from shop.orders
select $1
select * from read_csv('/etc/passwd')
select * from 'orders.csv'
select _fail('22012', 'x')
-- casts
select id, amount::int as a, amount::float8 as b, amount::text as c, amount::numeric(12,1) as d, qty::text as e from shop.orders where id <> 106
select id, score::text as a, score::numeric as b, score::numeric(5,1) as c, score::real as d, vip::text as e, vip::int as f, born::text as g from shop.customers
select id, paid_at::text as a, paid_at::timestamp as b, placed::timestamptz as c, placed::time as d, paid_at::date as e, placed::timestamp(0) as f from shop.orders
select id, n::text as a, r::text as b, d::text as c, t::text as e, u::text as f, b::text as g, tags::text as h, doc::text as i, c::text || '|' as j from shop.kinds
select raw::int as a, raw::numeric as b, raw::float8 as c, raw::bigint + 1 as d from shop.kinds where id < 3
select raw::numeric(4,2) as a, raw::float8::numeric(4,2) as b, round(raw::numeric, 2) as c from shop.kinds where id = 5
select raw::date as a, raw::timestamp as b, raw::timestamptz as c, (raw || 'T10:00:00Z')::timestamp as d from shop.kinds where id = 3
select 2.5::int as a, 2.5::float8::int as b, 3.5::float8::int as c, (-2.5)::int as d, 1::boolean as e, 'yes'::boolean as f, 16777217::float as g
select 'abcdef'::varchar(3) as a, 'a'::char(3) || '|' as b, 'abc'::char as c, length('a'::char(3)) as d, 12345::varchar(3) as e
select 'January 8, 1999'::date as a, '1/8/1999'::date as b, '19990108'::date as c, '08-Jan-1999'::date as d, '1999-01-08 04:05 PM'::timestamp as e, '2024-01-01T10:00:00+05:30'::timestamptz as f, '2024-07-01 12:00 America/New_York'::timestamptz as g
select date(placed) as a, text(id) as b, float8(qty) as c, int '5' as d, double precision '1.5' as e, timestamp with time zone '2024-01-01 00:00-05' as f from shop.orders where id = 101
select id from shop.orders where qty = 7.0 or qty = 2.5 or amount = 2.5 or value = 6::bigint
select id from shop.orders where amount in (5, '2.50', 0.010) or qty in (0.5, -7)
select id from shop.customers where born >= timestamp '1985-01-01 00:00:01' and born < now()
select id from shop.kinds where c = 'ab' or c = 'a b  '::varchar
select id, c, length(c) as a, c like 'ab' as b, c || '.' as d, upper(c) as e from shop.kinds
select id from shop.kinds where u = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' or t > '23:00' or b = 'hi'
select * from shop.kinds
select (0.5::numeric(2,2))::text as a, (amount / 3)::text as b, (amount - amount)::numeric(2,2)::text as c from shop.orders where id = 101
select pg_typeof(1) as a, pg_typeof(1.5) as b, pg_typeof(sum(qty)) as c, pg_typeof(avg(qty)) as d, pg_typeof(max(placed) - min(placed)) as e, pg_typeof(count(*)) as f from shop.orders
-- nulls
select id, coalesce(name, email, 'none') as a, nullif(country, 'US') as b, coalesce(score, 0) as c, nullif(id, '2') as d from shop.customers
select id, vip is true as a, vip is not false as b, vip is unknown as c, name is distinct from 'Ada' as d, score is not distinct from null as e from shop.customers
select null as a, null + 1 as b, null = null as c, null or true as d, null and false as e, not null as f, concat('a', null) as g, 'a' || null as h
select id, case country when 'US' then 1 when 'GB' then 2 end as a, case when score > 3 then score else id end as b from shop.customers
select id, (qty, value) is null as a, (qty, value) is not null as b, (qty, value) > (2, 2) as c, (qty, value) <> (7, 1) as d, num_nulls(qty, value) as e from shop.orders
select id, qty > all (select value from shop.orders where value is not null) as a, qty < any (select value from shop.orders) as b, qty in (select value from shop.orders) as c from shop.orders
select id, qty between 0 and 5 as a, qty not between symmetric 5 and 0 as b from shop.orders
select greatest(1, null, 2.5) as a, least('b', 'a', null) as b, greatest(null::int, null) as c
select id, greatest(d, r) as a, least(d, 0) as b from shop.kinds
select sum(qty) + null as a from shop.orders
select status from shop.orders order by status nulls first, id
select min(name) as a, max(name) as b, string_agg(name, ',') as c, array_agg(id) as d, bool_and(vip) as e, avg(id) as f from shop.customers where false
-- strings
select id, trim(name) as a, ltrim(name) as b, rtrim(name, ' d') as c, trim(leading 'A' from name) as d, btrim(email, 'am') as e, initcap(name) as f from shop.customers
select id, position('a' in name) as a, strpos(email, '@') as b, starts_with(name, 'A') as c, ascii(name) as d, char_length(email) as e from shop.customers
select id, substring(name, -2) as a, substring(name, -1, 4) as b, substr(name, id) as c, left(name, -1) as d, right(name, -1) as e, substring(name for 2) as f, right(name, 0) as g from shop.customers
select id, concat(name, ' ', id, vip, born) as a, concat_ws('-', name, email, id) as b, name || id as c, id || name as d, 'v' || vip as e from shop.customers
select id, split_part(email, '@', 1) as a, split_part(email, '.', -1) as b, translate(name, 'abc', 'X') as c, overlay(name placing '**' from 2) as d, rpad(name, 4, '.') as e, lpad(name, 2) as f, replace(name, '', 'x') as g from shop.customers
select id, name ilike 'a%' as a, name not like '%o%' as b, email like 'a\\b%' as c, name like '__' as d, name like 'bob#_1' escape '#' as e, email like name as f, name not ilike 'ZOË%' as g from shop.customers
select id from shop.customers where name like any (array['A%', 'b%']) or name ilike all (array['z%', '%l'])
select id, email ~ '^\w+@\w+\.com$' as a, name ~ '[[:upper:]]' as b, name ~* '^zoë' as c, name similar to '%(a|l)' as d, name not similar to '_{3}' as e, name ~ '\yO' as f from shop.customers
select id, substring(email from '@(.*)$') as a, substring(email from '[a-z]+') as b, regexp_replace(email, '(\w+)@(\w+)', '\2 at \1 (\&)') as c, regexp_replace(name, '\s+', '', 'g') as d, regexp_replace(name, 'A', '$1', 'gi') as e from shop.customers
select id, regexp_match(email, '(\w+)@(\w+)') as a, (regexp_match(email, '\.(\w+)$'))[1] as b, regexp_count(email, 'e') as c, regexp_substr(email, '[a-z]{3}') as d from shop.customers
select regexp_matches(email, '([a-z])([a-z]+)', 'g') as m from shop.customers where id = 1
select regexp_split_to_array('a, b,c', ',\s*') as a, string_to_array('a,b', ',') as b, string_to_array('', ',') as c
select w from shop.customers, regexp_split_to_table(name, '\s+') as w where id = 2
select id, format('%s has %L and %I, 100%%', name, email, coalesce(country, 'x')) as a, quote_literal(name) as b, quote_ident(name) as c from shop.customers
select chr(65) as a, to_hex(255) as b, to_hex(-1) as c, encode('hi', 'base64') as d, encode(sha256('a'), 'hex') as e, decode('6869', 'hex') as f, repeat('ab', 0) as g, upper('straße') as h, reverse('añb') as i
select id, to_char(amount, 'FM999,999,990.00') as a, to_char(amount, '9990.9') as b, to_char(value, '000') as c, to_char(value, 'FM00') as d, to_char(amount, 'FM$9,999.99') as e from shop.orders where id <> 106
select to_number('1,234.5', '9,999.9') as a, to_char(0.5, '9.99') as b, to_char(0, '999') as c, to_char(12345, '999') as d
select name from shop.customers order by name collate "C"
select min(name) as a, max(email) as b, 'a' < 'B' as c from shop.customers
select E'a\x41\101\u00e9\'b' as a, 'it''s' as b, '--' as c, '/*' as d, $x$a$$b$x$ as e, U.a from (select 1 as a) u
-- time
select id, extract(year from placed) as y, extract(quarter from placed) as q, extract(month from placed) as m, extract(week from placed) as w, extract(day from placed) as d, extract(dow from placed) as dow, extract(isodow from placed) as i, extract(doy from placed) as doy, extract(hour from placed) as h, extract(minute from placed) as mi, extract(milliseconds from placed) as ms, extract(isoyear from placed) as iy from shop.orders
select id, date_part('year', born) as a, date_part('epoch', born) as b, extract(epoch from born) as c, extract(decade from born) as d, extract(century from born) as e, date_part('hour', born) as f from shop.customers
select id, date_trunc('quarter', placed) as a, date_trunc('hour', paid_at) as b, date_trunc('day', paid_at) as c, date_trunc('milliseconds', placed) as d, date_trunc('decade', placed) as e, date_trunc('day', paid_at, 'Asia/Tokyo') as f from shop.orders
select id, paid_at - placed as a, placed::date - date '2024-01-01' as b, extract(epoch from paid_at - placed) / 3600 as c, extract(day from placed - timestamp '2024-01-01') as d from shop.orders
select id, born + 30 as a, born - 1 as b, born + interval '1 year' as c, born - interval '1.5 hours' as d, born + time '10:00' as e, (born + interval '1 month')::date as f from shop.customers
select id, age(date '2024-03-15', born) as a, extract(year from age(timestamp '2024-02-28', born)) as b, age(born, date '1990-01-31') as c from shop.customers
select interval '1 year 2 months 3 days 04:05:06.5' as a, interval '90' day as b, interval '1-2' year to month as c, interval 'P1DT2H' as d, interval '1.5 weeks' as e, interval '-1 day +2 hours' as f, interval '3 days ago' as g, '36:00'::interval as h
select id, value * interval '90 minutes' as a, interval '1 month' * value / 4 as b, interval '1 day' * (value / 3.0) as c, (value || ' days')::interval as d, make_interval(days => value, hours => 2) as e from shop.orders
select avg(paid_at - placed) as a, sum(paid_at - placed) as b, max(paid_at - placed) as c, justify_hours(interval '50 hours') as d, justify_days(interval '65 days') as e from shop.orders
select id from shop.orders where paid_at - placed > interval '1 day'
select id from shop.orders order by paid_at - placed, id
select id, to_char(placed, 'FMDay, FMMonth FMDDth YYYY "at" HH12:MI:SS.MS am') as a, to_char(placed, 'Dy DY Month Q WW IW IYYY DDD D') as b, to_char(paid_at, 'YYYYMMDD"T"HH24MISSOF') as c from shop.orders
select id, to_char(born, 'DD/MM/YYYY') as a, to_char(born, 'YYYY-"Q"Q') as b, make_date(2000 + id, id, 28) as c, make_timestamp(2024, id, 1, 2, 3, 4.5) as d, to_timestamp(id * 1e8 + 0.5) as e from shop.customers
select to_timestamp('05 Dec 2000 10:30 PM', 'DD Mon YYYY HH12:MI AM') as a, to_date('20240131', 'YYYYMMDD') as b, to_date('2024-3', 'YYYY-MM') as c
select to_date(raw, 'YYYY-MM-DD') as a from shop.kinds where id = 3
select id, t + interval '45 minutes' as a, t - time '01:00' as b, extract(hour from t) as c, extract(epoch from t) as d from shop.kinds
select id, date_bin('15 minutes', placed, timestamp '2001-01-01') as a, (placed, interval '2 days') overlaps (timestamp '2024-02-01', timestamp '2024-03-01') as b from shop.orders
select id, paid_at at time zone 'UTC' as a, paid_at at time zone '+09:00' as b, paid_at at time zone 'PST' as c, placed at time zone 'Europe/Berlin' as d, placed at time zone 'UTC' at time zone 'Asia/Kolkata' as e from shop.orders
select id, (timestamp '2024-11-03 01:30' + (value - 1) * interval '1 hour') at time zone 'America/New_York' as a, (timestamp '2024-03-10 01:30' + (value - 1) * interval '1 hour') at time zone 'America/New_York' as b from shop.orders where id < 104
set timezone = 'America/New_York'; select id, date_trunc('day', paid_at) as a, date_trunc('hour', paid_at) as b, paid_at + interval '1 day' as c, paid_at - interval '24 hours' as d, extract(hour from paid_at) as e, placed::timestamptz as f, extract(timezone_hour from paid_at) as g, to_char(paid_at, 'HH24:MI') as h from shop.orders
set timezone = 'Europe/Berlin'; select id, paid_at::text as a from shop.orders where paid_at::date = '2025-01-01' or paid_at > placed + interval '100 days'
set time zone -8; select paid_at from shop.orders where id = 101
select d::date as day from generate_series(date '2024-02-27', date '2024-03-01', interval '1 day') d
select m, count(o.id) as n from generate_series(timestamp '2024-01-01', timestamp '2024-04-01', '1 month') m left join shop.orders o on date_trunc('month', o.placed) = m group by m order by m
select count(*) as n from generate_series(timestamp '2024-01-01', timestamp '2024-02-01', interval '1 minute')
select date_trunc('month', paid_at) as m, to_char(date_trunc('month', paid_at), 'Mon') as label, count(*) as n from shop.orders group by 1
select current_date = now()::date as a, localtimestamp <= now() as b, now() - interval '7 days' < current_timestamp as c, date 'today' = current_date as d
select date '0044-03-15 BC' as a, date '1500-02-28' + 1 as b, timestamp '0001-01-01 00:00' as c
-- column names
select id::text, 1::int, 'a'::varchar(2), case when vip then 1 end, case when vip then 1 else id end, coalesce(id, 1), (select max(id) from shop.orders), exists (select 1), array[1], true, -id, (id), 'x' from shop.customers where id = 1
select extract(year from born), date_part('day', born), trim(name), substring(name from 1 for 1), position('A' in name), born::timestamp at time zone 'UTC', date '2024-01-01', interval '1 day', cast(1 as double precision), nullif(1, 2), upper(name)::varchar from shop.customers where id = 1
select 1 as select, 2 as table, 3 as from, 4 as "order", 5 name, 6 as end
select date, time, text, rows, filter, first, key, level, zone from (select 1 as date, 2 as time, 3 as text, 4 as rows, 5 as filter, 6 as first, 7 as key, 8 as level, 9 as zone) t
select * from (values (1, 'a'), (2, null)) v
select shop.orders.id, orders.qty from shop.orders where id = 101
select id, id, id as "ID" from shop.customers where id = 1
-- query forms
select status as s, count(*) from shop.orders group by s order by count(*) desc, s
select qty % 2 = 0 as even, sum(amount) as total from shop.orders group by qty % 2 = 0 having sum(amount) > 0
select year as value, count(*) as n from shop.orders group by year order by value
select 'all' as scope, 1 as one, count(*) as n from shop.orders group by 1, 2
select 1 as one from shop.orders having count(*) > 3
select year, status, sum(qty) as q from shop.orders group by cube (year, status)
select year, customer_id, count(*) as n, grouping(year) as g from shop.orders group by grouping sets ((year), (customer_id), ())
select coalesce(status, 'all') as s, count(*) as n from shop.orders where status is not null group by rollup (status) order by grouping(status), 1
select distinct year, status is null as missing from shop.orders order by year desc, 2
select count(distinct (year, status)) as a, count(distinct customer_id) as b, sum(distinct year) as c, avg(distinct year) as d from shop.orders
select id from shop.orders union all select id from shop.customers union all select null order by 1 desc limit 5
(select id from shop.orders order by id limit 2) union (select id from shop.customers order by id desc limit 1) order by id
select 1 as a, 'x' as b union all select 2.5, null union all select '3', 'y'
select year from shop.orders except all select 2024 union all select 1 intersect all select 1
with a as (select id, qty from shop.orders), b(k) as (select id from a where qty > 2) select a.id, k from a left join b on k = a.id
with orders as (select 1 as id) select * from orders, (with orders as (select 2 as id) select id as other from orders) x
with recursive n(i, f) as (select 1, 1.0 union all select i + 1, f * 1.5 from n where i < 5) select i, f from n
with recursive p as (select id, name::text as path from shop.customers where id = 1 union select c.id, p.path || '/' || c.name from shop.customers c join p on c.id = p.id + 1) select * from p
select * from shop.customers c right join (select customer_id as id, qty from shop.orders) o using (id)
select * from (select id, name from shop.customers) c full join (select customer_id as id, qty from shop.orders) o using (id)
select * from (select id, name from shop.customers) a natural join (select id, email from shop.customers) b
select c.id, o.id as o, k.s from shop.customers c left join (shop.orders o join shop.kinds k on k.id = o.value) on o.customer_id = c.id
select count(*) as n from shop.customers a, shop.customers b left join shop.orders o on o.customer_id = b.id where a.id < b.id
select c.id from shop.customers c left join shop.orders o on o.customer_id = c.id where o.id is null
select c.id, x.total from shop.customers c, lateral (select sum(amount) as total from shop.orders where customer_id = c.id) x
select id from shop.orders o where amount > (select avg(amount) from shop.orders i where i.customer_id = o.customer_id)
select id from shop.orders where (customer_id, placed) in (select customer_id, max(placed) from shop.orders group by 1)
select customer_id, (select name from shop.customers where id = customer_id) as who, count(*) as n from shop.orders group by customer_id
select id from shop.orders order by year fetch first 2 rows with ties offset 0
select id from shop.orders order by id limit all offset 6
select distinct on (year) year, id, count(*) over () as n from shop.orders order by year, amount desc limit 3
select id, sum(qty) over (order by id) as a, avg(value) over (order by id rows between 1 preceding and 1 following) as b, lag(qty) over w as c, lead(qty, 2, 0) over w as d, first_value(status) over w as e, last_value(id) over (w rows between unbounded preceding and unbounded following) as f from shop.orders window w as (partition by year order by id)
select id, rank() over (order by year) as a, dense_rank() over (order by year desc) as b, percent_rank() over (order by year) as c, cume_dist() over (order by year) as d, ntile(3) over (order by id) as e, count(*) filter (where qty > 1) over (partition by year) as f, nth_value(id, 2) over (order by id) as g from shop.orders
select id, sum(value) over (order by value range between 2 preceding and current row) as a, count(*) over (order by year groups 1 preceding) as b from shop.orders
select id, count(*) over (order by placed range between interval '31 days' preceding and current row) as a, sum(value) over (order by id rows between 1 preceding and 1 following exclude current row) as b from shop.orders
select * from (select id, row_number() over (partition by customer_id order by placed desc) as n from shop.orders) t where n = 1 and id > 102
select * from (select id from shop.orders order by id limit 3) t where id > 102
values (2, 'b'), (1, 'a') order by 1
table shop.customers order by id limit 1
select ((select 1) + 1) as a, ((select 1) union (select 1)) as b from ((select 1 as x) p cross join (select 2 as y) q)
select 1 as a where 1 = 0
select generate_series(1, 3) as a, generate_series(10, 11) as b
select c.id, g from shop.customers c, generate_series(1, c.id) g where c.id < 3
select * from generate_series(5, 1, -2) with ordinality
select sum(x) as s from generate_series(1, 100000) x
select * from generate_series(0, 1, 0.25)
select * from generate_series(3, 1)
select current_setting('timezone') as a, 1 operator(pg_catalog.+) 2 as b, pg_catalog.upper('a') as c
-- aggregates and nested values
select customer_id, array_agg(id order by id desc) as a, string_agg(distinct status, '|' order by status) as b, array_agg(qty order by id) filter (where qty > 0) as c from shop.orders group by 1
select mode() within group (order by year) as a, percentile_cont(0.25) within group (order by amount desc) as b, percentile_disc(0.9) within group (order by placed) as c, every(qty > -9) as d, bit_or(value) as e from shop.orders
select percentile_cont(array[0.25, 0.5]) within group (order by value) as a from shop.orders
select id, tags[1] as a, nums[0] as b, nums[2:] as c, cardinality(nums) as d, array_length(tags, 1) as e, array_to_string(tags, '+') as f, array_to_string(nums, ',', '?') as g from shop.kinds
select id, 2 = any(nums) as a, 'b' = any(tags) as b, 1 <> all(nums) as c, nums @> array[1] as d, tags && array['b', 'z'] as e, array_position(nums, 2) as f, nums = '{3,1}' as g from shop.kinds
select id, 2 < any(nums) as a from shop.kinds
select id, nums || 9 as a, array[0] || nums as b, array_remove(nums, 1) as c, array_append(tags, 'z') as d, array[id, s] as e, nums::bigint[] as f from shop.kinds
select id from shop.orders where id = any('{101,103}') or status = any(array['void'])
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
select '{"a": 1, "a": 2}'::jsonb || '{"b": [1,2]}' as a, '{"a" : {"b":1}}'::json -> 'a' as b
select sum(value / qty) filter (where qty <> 0) as a from shop.orders
select id from shop.orders where qty <> 0 and 100 / qty > 10
select id from shop.kinds where raw ~ '^\d+$' and raw::int > 5
select id from (select id, raw::int as v from shop.kinds where id < 3) t where v > 0
select id, rank() over (partition by raw::numeric > 0 order by sqrt(id)) as r from shop.kinds where id <> 3
-- mixed
select distinct d from shop.kinds order by d desc
select id, rank() over (order by d nulls first) as a, format('%s-%s', id, c) as b from shop.kinds
select id, qty in (1, 2, 3, null) as a, qty not in (null, null) as b from shop.orders
select key, value from shop.kinds, jsonb_each(doc) where id = 1
select * from json_each_text('{"a":1,"b":"x"}') e
select id, doc - 'a' as a, jsonb_set(doc, '{b,0}', '5') as b, jsonb_set(doc, '{z}', '[]') as c, jsonb_strip_nulls(doc) as d, doc || '[1]' as e from shop.kinds where id in (1, 5)
select id, to_char(paid_at - placed, 'DD "days" HH24:MI:SS') as a, to_char(placed - paid_at, 'FMDD HH24:MI') as b from shop.orders
select id, round(amount, value - 3) as a, trim_scale(amount)::text as b, to_char(amount, 'FM9G990D0"%"') as c from shop.orders where id <> 106
-- Numerics keep their own digits
select id, 'EUR ' || coalesce(amount, 0) as a, (case when qty > 2 then 1.5 else 2.125 end * amount)::text as b, greatest(amount, 5)::text as c from shop.orders order by id
select id, (amount / nullif(qty, 0))::text as a, (1 / nullif(amount, 0) * 3)::text as b, (qty / 3e12)::text as c, round(amount / 3, 19)::text as d from shop.orders order by id
select id, array[amount, 1] as a, json_build_object('a', coalesce(amount, 0))::text as b, scale(coalesce(amount, 0)) as c, min_scale(amount) as d from shop.orders order by id
select status, sum(case when qty > 5 then amount else 0 end)::text as a, round(sum(case when qty > 5 then amount else 0 end), 2)::text as b, avg(amount)::text as c from shop.orders group by status order by status
with w as (select id, coalesce(amount, 0) as v from shop.orders union all select 1, 1.5) select id, 'x' || v as a, 'x' || v * 2.0 as b from (select * from w) s order by id
select v::text as t from (values (1.5), (2.25), (3)) x (v) order by v
with recursive r (n, v) as (select 1, 100::numeric + 0 * n from shop.kinds where id = 3 union all select n + 1, round(v * 1.05, 2) from r where n < 3) select v::text as t from r where n > 1 order by n
select id, sqrt(abs(amount))::text as a, ln(abs(amount) + 0.5)::text as b, power(amount, 3)::text as c, power(abs(amount), 0.25)::text as d, log(2, abs(amount) + 2)::text as e, exp(value::numeric)::text as f from shop.orders order by id
select id, round(power(3::numeric, 40 + value))::text as a, floor(sqrt(id::numeric * id - 1))::text as b, factorial(20 + value)::text as c from shop.orders order by id
select id from shop.orders where power(amount, 2) = 399.6001 or sqrt(id::numeric * id) = 9007199254740992
select (123456789012345678901234567890 * 1000000000000000000001)::text as a, length((2.5 ^ 5000)::text) as b, sqrt(2.0)::text as c, gcd(1.5, 2.25)::text as d
select stddev(amount)::text as a, var_pop(qty)::text as b, var_samp(id)::text as c, stddev_pop(distinct customer_id)::text as d from shop.orders
select round(stddev(9007199254740000 + value::int8), 6) as a, round(var_pop(100000000000000000000.25 + value), 6) as b from shop.orders
select id, round(wide, id)::text as a, trunc(wide, 1 - id)::text as b, raw::numeric::text as c from shop.kinds where id <> 3 order by id
-- Floats that overflow, and that are not finite
select d * d * d * d from shop.kinds where id = 3
select d / 1e300 / 1e300 from shop.kinds where id = 3
select exp(-d) from shop.kinds where id = 3
select power(d, 4) from shop.kinds where id = 3
select (1 / d)::real from shop.kinds where id = 3
select sum(1.5e308::float8 + id) from shop.kinds
select sin(r) from shop.kinds where id = 5
select id, r * 2 as a, d / 0 as b from shop.kinds where id = 2
select id, var_pop(d) as a, stddev_pop(r) as b, var_samp(r) as c, sum(r) as d from shop.kinds group by id order by id
select id, sind(id * 30) as a, cosd(id * 30) as b, tand(id * 45) as c, asind(1.0 / id) as d, atan2d(id, 1) as e, asinh(id) as f from shop.kinds order by id
select width_bucket(1::float8, 'NaN', 2, 5)
-- Zones, intervals, and years before 1
select id, make_timestamptz(2024, 3, id, 12, 0, 0, '+02') as a, make_timestamptz(2024, 3, id, 12, 0, 0, '-05:30') as b, make_timestamptz(2024, 3, id, 24, 0, 0, 'UTC+2') as c from shop.kinds order by id
select id, (paid_at - interval '12 years') at time zone 'MSK' as a, (placed - interval '11 years') at time zone 'msk' as b, paid_at at time zone 'NZDT' as c, timestamptz '2012-06-01 12:00 MSK' as d from shop.orders order by id
select id, make_interval(secs => id * 1e12) as a, interval '9000000000000 seconds' as b from shop.kinds order by id
select interval '5.6789' second(2) as a, interval '10:20.555' minute to second(1) as b, interval(0) '1.5 s' as c, interval 'P0001-02-03T04:05:06' as d
select interval '2 3' day to minute
select interval '1:61'
select id, extract(year from born - 800000) as a, extract(century from born - 800000) as b, extract(decade from born - 800000) as c, date_trunc('century', (born - 800000)::timestamp) as d, to_char(born - 800000, 'YYYY BC CC') as e from shop.customers order by id
select to_date('0300-02-01 BC', 'YYYY-MM-DD BC') as a, date 'March 15, 44 BC' as b, make_date(-44, 3, 15) as c
select date '4715-01-01 BC'
select date '05 10 2024' as a, date '2024-May-10' as b, timestamp '20240510T081500' as c, date '2024.131' as d, date 'J2451187' as e, timestamptz 'Fri May 10 08:15:00 PST 2024' as f, time '0815' as g
select to_date('2024-19-5', 'IYYY-IW-ID') as a, to_timestamp('2024-05-10 08:15 +02:00', 'YYYY-MM-DD HH24:MI TZH:TZM') as b, to_timestamp('2024-05-10 08:15:01.257', 'YYYY-MM-DD HH24:MI:SS.FF2') as c, to_date('10 v 24', 'DD RM YY') as d
select to_timestamp('20241', 'YYYYMMDD')
select u, date_trunc(u, timestamp '2024-05-17 10:20:30') as a, date_part(u, interval '14 months 3 hours') as b from (values ('month'), ('Hours'), (null)) v (u) order by u
select id from shop.orders where placed < 'infinity' and paid_at > '-infinity' order by id
select id, coalesce(placed, 'infinity') as a, coalesce(placed, 'infinity') + interval '1 day' > '2025-01-01' as b, isfinite(coalesce(paid_at, '-infinity')) as c, coalesce(paid_at, 'infinity')::date as d from shop.orders order by id
-- Formats
select id, to_char(placed, 'IYYY-IDDD I Y,YYY A.D. bc RM FMrm') as a, to_char(placed, 'Yyyy "Y" FF2th') as b, to_char(placed::time, 'HH12:MI AM') as c from shop.orders order by id
set timezone = 'America/New_York'; select id, to_char(paid_at, 'TZ OF') as a from shop.orders where id < 200 order by id
select id, to_char(amount, 'FM999.') as a, to_char(amount, 'SG990.00') as b, to_char(amount, '999D9PR') as c, to_char(value, 'FMRN') as d, to_char(value, '9th') as e, to_char(amount, '9.99EEEE') as f, to_char(0.1::float8 * value, '0.99999999999999999999') as g from shop.orders order by id
select to_number('<1,234.5>', '9G999D9PR')::text as a, to_number('$12.50-', 'L99.99MI')::text as b, format('%*s|%-*s|', 5, 'ab', 3, 'c') as c
select id, get_byte(b, 0) as a, encode(sha512(b), 'hex') as b, substr(b, 2, 1) as c, encode(b, 'escape') as d, set_bit(b, 1, 1) as e from shop.kinds where id in (1, 5) order by id
select E'\ud800'
-- Regular expressions
select id, regexp_split_to_array(name, '\s*') as a, regexp_replace(name, 'a*', '-', 'g') as b, regexp_count(name, 'x?') as c from shop.customers order by id
select id, substring(status from 'p|pa|paid') as a, regexp_match(status || id, '(.*?)(\d+)(.*)') as b, regexp_replace(status, '(a|ai)(d|id)?', '[\1]') as c from shop.orders order by id
select id, substring(email from '(?<=@).+') as a, email ~ '^(?!ada)' as b, name ~ '(.)\1' as c, name ~ '\mZoë\M' as d, name ~ 'Zo\y' as e from shop.customers order by id
select id, regexp_instr(email, '\w+', 1, 2, 1) as a, regexp_substr(email, '(\w)(\w+)', 3, 2, 'i', 2) as b, regexp_count(email, 'E', 2, 'i') as c, regexp_replace(email, '[a-z]', '_', 2, 3) as d from shop.customers order by id
select id, m from shop.customers, regexp_matches(email, '(e|ex)(\w?)', 'g') m order by id, m::text
select id, substring(email from '%@#"%#".com' for '#') as a from shop.customers order by id
select regexp_split_to_array(name, 'e', 'g') from shop.customers
select name similar to 'a' escape 'xy' from shop.customers
