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
select id, round(amount, value - 3) as a, trim_scale(amount)::text as b, to_char(amount, 'FM9G990D0"%"') as c from shop.orders where id <> 106
