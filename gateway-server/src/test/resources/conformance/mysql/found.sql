-- What random queries have found, with the rest of each kind.
use rim; select json_type(cast(d as json)), json_type(cast(dt as json)), json_type(cast(ts as json)), json_type(cast(tz as json)), json_type(cast(tm as json)), json_type(cast(b as json)), json_type(cast(concat(b) as json)), json_type(cast(i & 3 as json)) from e
use rim; select json_array(d, dt, tm, tz, b, i & 3), concat(json_object('a', d, 'b', dt)), json_pretty(json_array(d, dt)), json_unquote(cast(dt as json)), json_search(json_array(dt, concat(dt)), 'all', '2%' collate utf8mb4_bin) from e
use rim; select cast(dt as json) = concat(dt), cast(dt as json) = dt, cast(dt as json) < cast(tm as json), cast(tm as json) < cast(time '100:00:01' as json), dt member of ('["2024-02-29"]') from e
use rim; select cast(cast(d as json) as signed), cast(cast(f as json) as signed), cast(cast(b as json) as signed), cast(dt as json) + 0, cast(cast(ts as json) as time), cast(cast(ts as json) as date), json_value(json_array(d), '$[0]' returning signed), json_value(json_array(d), '$[0]' returning json) from e
use rim; select json_type(max(cast(d as json))), min(json_array(dt, d)) from e
select json_type('4294967295'), json_type('4294967296'), json_type('-9223372036854775809'), json_array(2.50, date '2024-01-01', '1E0', 1e0)
use rim; create table kept as select id, json_array(d, dt) j from e; insert into kept select id + 10, json_array(d, dt) from e; select j from kept order by id
use rim; select cast(t6 + interval 0 day as signed), cast(t6 as signed), (concat(dt) + interval 1 day) + 0, coalesce(ts, '2024-01-01' + interval 1 day) from e
select '2024-01-01' + interval 1 day, addtime('2024-01-01 10:00:00', '1:00:00.5'), 20240101 + interval 1 day, ('2024-01-01' + interval 1 day) + 0
use rim; select dt + interval b day, dt + interval b month, dt + interval b second, tm + interval b minute, dt - interval d * 0.0033333 second, sec_to_time(b) from e
use rim; select concat(x'61', s), concat(x'61', hex(i)), concat(x'61', j), concat(unhex('61'), upper(s)), concat(bl, s), cast(bl as char), insert(s, 13, 0, 'x'), insert(bl, 4, 0, 'x') from e
use rim; select concat(char(200), s) from e
use rim; select d / 3 / 3 / 3 / 3 / 3 / 3, w * w * w, concat(w * w * w + 1), round(w * w * w, 23), cast(f / 3 as float) from e where id in (1, 4)
use rim; set group_concat_max_len = 11; select group_concat(s order by id desc), group_concat(distinct s order by s desc), group_concat(s, 'é' order by id) into @a, @b, @c from e where id < 4; set group_concat_max_len = default; select @a, @b, @c
use rim; select addtime(time '838:00:00', tm), addtime('838:00:00', '1:00:00') from e
select json_remove('9', '$[0]'), json_remove('[1, 2]', '$[1][0]'), json_remove('{"k": {"a": 1}}', '$.k[0].a'), json_remove('{"k": {"a": 1}}', '$.k[0]'), json_remove('{"k": 1}', '$.k[1]')
use rim; select id, avg(d * 0.001) over (order by id rows 2 preceding) from e order by id
select cast('2024-01-02 10:30 AM' as datetime), cast('2024-01-02 10:30:00 AM' as datetime), cast('01:02:03.000000 AM' as datetime), cast('2024-001-02' as date), cast('2024-01-02x' as date), cast('20240102 ' as date), cast('20240102 10' as datetime), cast('2401021' as datetime), cast('12.5.3' as date), cast('1234567.891' as datetime), cast('2024-01-02  10' as datetime), cast('20240102T101112' as datetime), cast('2024-01-02T10:11:12.5+01:00' as datetime(1)), cast('24012' as date), cast('2024-01-02 10:11:12x' as datetime), cast('1-2-3' as date)
use rim; select coalesce(ts, makedate(2023, 0) - interval d second), coalesce(i, (7 div 0) * 2.50), coalesce(i, (7 div 0) / 3), coalesce(i, round(1 / 0, 2)), coalesce(dt, makedate(2023, 0) + interval 1 day) from e
use rim; select concat(char(1, 200), rpad(s, -2, s)) from e
use rim; select avg(d / 7), avg(d / 7) * 3, avg(w), avg(d / 7 / 7 / 7 / 7) * 3, 30 * avg(d / 7 / 7 / 7 / 7), avg(d / 7 / 7 / 7 / 7) + 1 from e where id <> 3
use rim; select replace('é', binary 'a', 'b'), replace(x'61', s, 'b'), lpad('é', 3, binary 'a'), trim(s from x'61'), instr('éa', binary 'a'), locate(binary 'a', 'éa'), locate('a', binary 'éa'), concat(x'61', replace('a', 'a', s)), concat(x'61', if(s, 'a', 'b')) from e
use rim; select coalesce(lpad(s, -2, s) + 0, d), coalesce(concat(null) + interval 1 day, s), nullif(s, s) * 2, addtime(concat(null), tm) from e
