-- Lexing and names
select "a""b" x, 'it\'s' y, 'a' "b" z, 'tab\there' t, 'a\\b' s, '\%\_' w, '\q' q, length('a\0b') n
select id /* one */, /*! id + */ 1 a, /*!50700 id + */ 2 b, /*!99999 id + */ 3 c, /*+ NO_ICP(sales) */ id--1 d from sales # the rest
select ID, `Sale Note`, s.STATUS, s.qty, `sale note` as `a``b`, status 'quoted', status as "double" from sales s where Id = 101
select id + 1, id+1, -id, (id), 'text', "dq", null, TRUE, 1.50, -1, 1e3, .5, upper( status ), n'x', _utf8mb4'y' from sales where id = 101
select count(*), COUNT( qty ), sum(qty > 0), max(`amount`) from sales
select ID, x.Qty from (select id, qty from sales) x
select 1 as date, 2 as value, 3 time, 4 year, 5 `select`, 6 2nd, 7 as full, 8 offset, 9 end from dual
select x'41', 0x4142, b'1000001', 0x41 + 0, hex(_binary'a\0'), x'41' = 'A', cast(x'c3a9' as char)
select s.*, p.name from sales s join people p on p.id = s.person
select * from people
select * from misc
select {d '2024-01-31'} a, {ts '2024-01-31 10:00:00'} b, {fn ucase(name)} c from people
-- Arithmetic
select id, qty / 2, qty div 2, qty % 2, qty mod -2, mod(qty, 3), qty + 1, qty * qty, -qty, qty - n from sales
select id, n / qty, n div qty, n % qty, amount / qty, qty / amount, amount / amount, amount % 3, amount div 1.5 from sales
select id, amount * 1.1, amount * qty, amount + 0.005, amount - qty, amount / 3 * 3, amount * 100 / 7, amount / 7 / 3, 100.0 * n / 3 from sales
select 1 / 3, 2 / 3, 1 / 3 * 3, 1.0 / 3, 2.00000 / 3, 2.00000 / 3.00000, 1 / 0, 1 div 0, 1 % 0, 0.1 + 0.2, 1 / 0.00003, -7 div 2, -7 % 2.5, 7 / 2e0
select id, n * 1.00000 / 3, n / 0.00007, n / 1.5, amount / 0.3 from sales
select id, score + 1, score * 1.1, score / 2, score / 0, 1 / score, score div 2, score % 2, -score, score + id from people
select id, vip + 1, vip * score, (id > 2) + (id > 4), -vip, vip / 2, true + true from people
select id, digits + 1, digits * 2, -digits, digits / 2, digits div 1, '5' + '6', '1.5x' + 1, '' + 0 from misc
select id, small + small, small * small, -small, abs(small), f + 1, f * 2 from misc
select id, born + 0, born - born, born + 1 from people
select id, placed + 0, date(placed) - date '2024-01-01' from sales
select 2 + 3 * 4, -2 * 3, 2 * 3 % 4, 1 + 2 < 4, 1 = 1 = 1, !1 + 1, not 1 + 1, 7 - 2 - 1, 1 | 2 & 3, 1 << 2 + 1, 2 * 3 ^ 1, 3 > 2 > 1
select id, qty & 3, qty | 8, qty ^ 1, ~qty, qty << 2, qty >> 1, qty << 64, bit_count(qty), (qty & 1) = 1 from sales
select 9223372036854775807 + 1
select id * 9223372036854775807 from sales
select 9223372036854775808, 18446744073709551616 + 1, -9223372036854775808, 123456789012345678901234567890.5 * 2
select id, null + qty, qty / null, -null, null div 2 from sales
-- Numbers
select id, round(amount), round(amount, 1), round(amount, 4), round(amount, -1), round(qty, -1), round(qty, 2), round(amount, n - 2), round(amount / 7, 3) from sales
select id, truncate(amount, 1), truncate(amount, 0), truncate(amount, -1), truncate(qty, -1), truncate(amount, 5), ceil(amount), floor(amount), ceiling(qty), floor(qty / 2) from sales
select id, round(score), round(score, 1), round(score * 10, -1), truncate(score, 0), truncate(score, 1), floor(score), ceil(score), abs(score), sign(score) from people
select round(2.5), round(2.5e0), round(-2.5), round(1.005, 2), round(1.005e0, 2), round('2.5'), floor(-0.5), ceil(0.5), floor('3.7'), abs(-3), abs('-3'), sign(-0.1), round(null), round(1.5, null)
select id, abs(qty), abs(amount), sign(qty), sign(amount), sqrt(qty), pow(n, 2), power(2, n), exp(n), pow(amount, 2) from sales
select id, ln(qty), log(qty), log(2, qty), log(n, 8), log2(qty), log10(amount) from sales
select id, sin(score), cos(score), tan(score), asin(score), acos(score), atan(score), atan(score, 2), atan2(1, score), degrees(score), radians(score), pi() * score, cot(id) from people
select rand() < 1, round(pi(), 3), length(uuid())
select pow(qty, 0.5) from sales
select id, format(amount, 2), format(amount, 0), format(qty, 1), format(amount * 1000, 3), format(-0.001, 2) from sales
select id, format(score * 1000.1, 1), format(abs(score), 0) from people
select id, greatest(qty, n), least(qty, n, 3), greatest(amount, 5.00), least(amount, amount * 2), greatest(status, 'p'), greatest(placed, '2024-06-01 00:00:00'), least(qty, null) from sales
select id, greatest(born, '1990-01-01'), least(born, date '1990-01-01'), greatest(score, 1), greatest(1, '2', 10), interval(id, 2, 4, 6) from people
select id, hex(qty), bin(n), oct(n + 7), conv(n + 250, 10, 16), conv('ff', 16, 10), conv(-1, 10, 16), conv('zz', 36, -10), inet_ntoa(id * 65793), inet_aton('10.0.5.9'), crc32(status) from sales
-- Logic, nulls and comparisons
select id, qty > 0, qty = null, qty <=> null, qty <=> n, qty != 2, qty is null, qty is not null, isnull(qty), qty is true, qty is not false, qty is unknown from sales
select id, qty and n, qty or n, qty xor n, not qty, !qty, qty && 1, qty || 0, amount and 1, status or 0 from sales
select id from sales where qty
select id from sales where not qty or status = 'open' and n
select id from sales where (qty > 0) = 1 xor n > 2
select id, vip, vip = 1, vip = true, vip = 2, vip > 0, vip = '1', vip is true, vip in (0, 1), not vip, vip = id, if(vip, 'y', 'n') from people
select id from people where vip
select id, id = '101', id = '101.0', id > '103.5', id = '102abc', id in ('101', 102), id between '102' and '104', amount = '19.99', amount > '5', qty = '' from sales
select id, digits = 12, digits = 0, digits > 5, digits > '5', digits in (12, 'abc'), digits between -4 and 13, digits = id from misc
select id, status = 'PAID', status < 'p', status = 'paid ', status in ('paid', null), status not in ('paid', 'void'), binary status = 'paid', status collate utf8mb4_0900_bin = 'Paid' from sales
select id, placed = '2024-02-29 12:00:00', placed > '2024-02-29', placed <= '2024-2-29 12:0', placed >= '2024/03/01', placed > 20250101, placed between '2024-01-01' and '2024-12-29', placed = '2025-01-01', placed < '2024-03-31T02:30:01' from sales
select id, born = '1990-12-10', born < '1990-12-10 00:00:01', born = '19901210', born = 19901210, born in ('2000-02-29', '1985-01-31'), born > 0, born < timestamp '2000-02-29 01:00:00', born like '19%' from people
select id, day = date '2024-01-31', day > date '2024-02-01', day < date '2024-02-01' from misc
select id, t = '10:30', t > '09:00:00', t < '25:00:00', t between '00:00:00' and '12:00:00', at > '2024-06-01', b = 'abc', f = 1.5, f > 0 from misc
select id from sales where placed > 'soon'
select id from sales where (person, status) = (1, 'paid') or (person, n) in ((5, 7), (2, '3')) or row(n, id) > (5, 105)
select id, ifnull(qty, 0), ifnull(status, 'none'), ifnull(qty, 'none'), coalesce(null, n, qty), coalesce(amount, 0), coalesce(placed, 'never'), coalesce(status, n), nullif(qty, 0), nullif(status, 'paid'), nullif(id, '101'), ifnull(n, 1.5) from sales
select id, if(qty > 0, 'up', 'down'), if(qty, 1, 0), if(status, 1, 0), if(qty > 0, qty, 'none'), if(qty > 0, amount, 0.00), if(n > 2, placed, null), if(null, 1, 2), if(qty > 0, true, false) from sales
select id, case when qty > 2 then 'big' when qty then n end, case status when 'paid' then 1 when 'open' then 2 else 0 end, case n when '1' then 'one' else n end, case when n > 2 then qty > 0 else 5 end from sales
select id, coalesce(born, timestamp '2001-01-01 10:00:00'), ifnull(born, '?'), coalesce(vip, 0), coalesce(score, 0), ifnull(vip, 'n/a'), coalesce(score, 'x') from people
-- Strings
select id, concat(name, '!'), concat(id, ':', born, ':', vip), concat_ws('-', name, country, id), concat_ws(null, 'a', 'b'), concat(name), concat_ws(',', null, null) from people
select id, concat(amount), concat(placed, ''), concat(qty / 2), concat(qty > 0), concat(amount * 0.001) from sales
select id, concat(score), concat(score / 3), concat(score * 1e15), concat(score * 1e-17), cast(score as char) from people
select id, length(name), char_length(name), character_length(id), octet_length(name), bit_length(name), length(born), ascii(name), ord(name) from people
select id, upper(name), lower(email), ucase(country), lcase(country), reverse(name), repeat(country, id - 2), space(id - 3), replace(email, 'example', 'x'), replace(name, '', 'x') from people
select id, substring(name, 2), substring(name, -2), substring(name, 0), substring(name, 2, 2), substr(name, -3, 2), mid(name, 1, 0), substring(name from 2 for 3), substring(name, -20), substring(name, 2, -1), substring(name, id), substring(id * 111, 2), substring(born, 1, 7) from people
select id, left(name, 2), right(name, 2), left(name, -1), right(name, 0), right(name, 99), left(name, null), left(born, 4), left(name, 1.5), right(name, '2') from people
select id, substring_index(email, '@', 1), substring_index(email, '@', -1), substring_index(email, '.', 2), substring_index(email, '.', -2), substring_index(email, 'xa', 1), substring_index(email, '', 1), substring_index(email, '.', 0), substring_index(email, '.', id - 3) from people
select id, substring_index(substring_index(`Sale Note`, ',', 2), ',', -1), find_in_set('b', `Sale Note`), find_in_set('c', `Sale Note`), find_in_set('', `Sale Note`), find_in_set(status, 'open,paid'), find_in_set(n, '1,3,5') from sales
select id, locate('a', email), locate('a', email, 4), locate('', email), locate('', email, 3), locate('a', email, 0), instr(name, 'ë'), position('@' in email), locate(null, email), instr(email, '') from people
select id, trim(name), ltrim(name), rtrim(name), trim(leading ' ' from name), trim(trailing 'a' from name), trim(both 'A' from name), trim('a' from email), trim(both from name) from people
select id, trim(trailing '.com' from email), trim(leading 'ad' from email), trim(both 'ab' from 'ababcab') from people
select id, lpad(name, 5, '*'), rpad(name, 5, 'xy'), lpad(id, 3, 0), lpad(name, 0, 'x'), lpad(name, -1, 'x'), rpad(name, 12, ''), lpad(name, id, '.') from people
select id, insert(name, 2, 1, '__'), insert(name, 0, 1, 'x'), insert(name, 2, 99, 'x'), insert(name, 4, 0, 'x'), strcmp(name, 'Ada'), strcmp(country, 'IE'), quote(name), quote(email) from people
select id, field(status, 'open', 'paid'), field(n, 3, 2, 1), field(null, 1), elt(n, 'a', 'b', 3), elt(0, 'a') from sales
select id, sha2(name, 256), hex(name), unhex(hex(name)), to_base64(name), from_base64(to_base64(name)), unhex('zz'), unhex('141') from people
select id, sha2(name, 512), char(id + 64), char(77, 121 using utf8mb4), convert(name using utf8mb4), cast(unhex(hex(name)) as char) from people
select id, hex(b), length(b), to_base64(b), cast(digits as binary), concat(t), concat(at), concat(f) from misc
select id, name like 'A%', name like 'a%', name like '_d_', name like '%\_%', name not like '%a%', name like 'bob|_1' escape '|', email like '%\\\\%', id like '1', name like concat('%', 'd', '%'), name like binary 'A%', name like null from people
select id, `Sale Note` like '%100\%', `Sale Note` like '%', `Sale Note` like 'two_lines_', 'paid' like status, amount like '%.50', placed like '2024-%', status like concat(left(status, 1), '%'), 'a\\' like 'a\\' from sales
select id, email regexp '^[a-z]+@', email rlike 'COM$', email not regexp '\\.org$', name regexp '^[[:alpha:]]+$', name regexp '\\d', name regexp '\\bO', regexp_like(email, 'bob', 'i'), email regexp 'a|z', id regexp '^[1-3]$', name regexp '^.{2}$' from people
select id, `Sale Note` regexp 'two.lines', regexp_like(`Sale Note`, 'two.lines', 'n'), `Sale Note` regexp 'lines$', regexp_like(`Sale Note`, '^lines', 'm'), `Sale Note` regexp '^lines', `Sale Note` regexp '[.?]' from sales
select id, regexp_replace(email, '[aeiou]', '*'), regexp_replace(email, '(\\w+)@(\\w+)', '$2 at $1'), regexp_replace(email, 'a', 'X', 2), regexp_replace(email, 'a', 'X', 1, 1), regexp_replace(name, '\\s+', ''), regexp_replace(email, 'b', '-', 1, 0, 'i') from people where id <> 5
select id, regexp_substr(email, '[a-z]+'), regexp_substr(email, '[a-z]+', 1, 2), regexp_substr(email, '[a-z]+', 3), regexp_substr(email, '\\d'), regexp_instr(email, '@'), regexp_instr(email, 'a', 2), regexp_instr(email, 'ex', 1, 1, 1), regexp_instr(email, '#') from people where id <> 5
select name regexp '(' from people
-- Casts
select id, cast(amount as signed), cast(n as unsigned), cast(qty as unsigned integer), cast(qty as char), cast(amount as char(4)), convert(qty, decimal(14,1)), cast(amount as decimal), cast(amount as decimal(4,1)), cast(amount as double), cast(qty as decimal(30,10)) / 3 from sales
select id, cast(score as signed), cast(score as decimal(5,1)), cast(vip as signed), cast(vip as char), cast(born as char), cast(born as datetime), cast(born as signed), cast(born as year), cast(score as float), convert(id, char character set utf8mb4) from people
select id, cast(digits as signed), cast(digits as decimal(6,1)), cast(digits as double), convert(digits, signed integer), cast(day as date), cast(day as datetime) from misc
select id, cast(placed as date), cast(placed as time), cast(placed as char), cast(placed as signed), cast(placed as datetime(3)), cast(cast(qty as unsigned) as signed) from sales
select cast('2024-1-5' as date), cast('24/01/05' as date), cast(20240105 as date), cast('20240105103000' as datetime), cast('2024-01-05 10:00:00.6' as datetime), cast('2024-01-05 10:00:00.1236' as datetime(3)), cast('2024-01-05 10:00:00+02:00' as datetime), cast('x' as date), cast('10:30' as time), cast(103000 as time), cast(null as signed), cast('2.7' as signed), cast(-1 as unsigned), cast(1000 as decimal(3,1))
-- Dates and times
select id, year(placed), quarter(placed), month(placed), day(placed), dayofmonth(placed), hour(placed), minute(placed), second(placed), microsecond(placed), dayofweek(placed), weekday(placed), dayofyear(placed), monthname(placed), dayname(placed) from sales
select id, date(placed), time(placed), last_day(placed), timestamp(placed), to_days(placed), to_seconds(placed), unix_timestamp(placed), time_to_sec(placed), from_days(to_days(placed)) from sales
select id, year(born), hour(born), last_day(born), unix_timestamp(born), timestamp(born), timestamp(born, '10:30:00'), date(born), makedate(year(born), 60) from people
select id, year(day), month(day), date(day), dayname(day), last_day(day), datediff(day, '2024-01-01'), date_format(day, '%d/%m'), day + interval 1 day, day - interval 1 hour from misc
select d, week(d), week(d, 1), week(d, 2), week(d, 3), week(d, 4), week(d, 5), week(d, 6), week(d, 7), weekofyear(d) from days where d < '9999-01-01'
select d, yearweek(d), yearweek(d, 1), yearweek(d, 2), yearweek(d, 3), yearweek(d, 4), yearweek(d, 5), yearweek(d, 6), yearweek(d, 7), date_format(d, '%U %u %V %v %X %x %w %j %D') from days where d < '9999-01-01'
select d, d + interval 1 day, d + interval 1 month is null from days where d + interval 1 day is null or d < '2019-01-01'
select id, extract(year from placed), extract(quarter from placed), extract(week from placed), extract(day from placed), extract(hour from placed), extract(second from placed), extract(year_month from placed), extract(hour_minute from placed), extract(day_second from placed), extract(minute_second from placed) from sales
select id, date_format(placed, '%Y-%m-%d %H:%i:%s'), date_format(placed, '%a %b %c %e %M %W %y'), date_format(placed, '%h %I %k %l %p %r %T %S %f'), date_format(placed, '100%% %q %'), date_format(placed, 'x'), date_format(placed, ''), date_format(placed, '%Y-%m-01'), date_format(placed, if(n > 2, '%Y', '%m')) from sales
select id, date_format(born, '%Y%m%d %H'), date_format(born, '%D of %M'), date_format('2024-03-05 01:02:03.5', '%f %l'), date_format(null, '%Y') from people
select id, placed + interval 1 month, placed - interval 1 year, date_add(placed, interval n day), date_sub(placed, interval 90 minute), adddate(placed, 3), subdate(placed, interval 1 quarter), interval 1 week + placed, placed + interval -n hour, timestampadd(month, n, placed), placed + interval '2' day, placed + interval (n + 1) * 2 second from sales
select id, born + interval 1 month, born - interval 1 year, born + interval 1 hour, date_add(born, interval id week), subdate(born, 1), born + interval 1.5 day, born + interval '1-2' year_month, born + interval '1 2:30' day_minute, born - interval '1:30' hour_minute, born + interval null day, born + interval 1 day - interval 1 month from people
select date_add('2024-01-31', interval 1 month), date_sub('2024-03-31 10:00:00', interval 1 month), '2024-01-01' + interval 36 hour, date_add('2024-01-01', interval 1.5 second), date_add('nope', interval 1 day), date_add(20240131, interval 1 day), date '9999-12-31' + interval 1 day, last_day('2024-02-10'), last_day('2024-02-30')
select id, datediff(placed, '2024-02-29 23:00:00'), timestampdiff(second, '2024-02-29', placed), timestampdiff(minute, placed, '2024-03-01'), timestampdiff(hour, placed, '2024-03-01'), timestampdiff(day, placed, '2024-03-01'), timestampdiff(week, placed, '2024-03-01'), timestampdiff(month, placed, '2024-03-31'), timestampdiff(quarter, '2024-01-01', placed), timestampdiff(year, '2024-01-01 00:00:01', placed) from sales
select id, timestampdiff(year, born, '2025-02-28'), timestampdiff(month, born, '2000-02-28'), timestampdiff(microsecond, born, '2000-01-01'), period_diff(extract(year_month from born), 199001), period_add(202411, id), floor(datediff('2025-01-01', born) / 365.25) from people
select id, timediff(placed, '2024-02-29 00:00:00'), time_to_sec(timediff(placed, '2024-02-28 00:00:00')), sec_to_time(n * 20000), sec_to_time(-n), addtime(placed, '01:30:00'), subtime(placed, '1 00:00:01'), maketime(n * 5, n, 30), hour(timediff(placed, '2024-02-28 00:00:00')), time_format(sec_to_time(n * 20000), '%H:%i') from sales
select id, hour(t), minute(t), second(t), time_to_sec(t), t + 0, addtime(t, '02:00:00'), timediff(t, '12:00:00'), time_format(t, '%h:%i %p'), t + interval 1 hour, cast(t as char) from misc
select hour('10:30:15'), minute('10:30'), time('2024-01-01 10:30:15'), time '10:30:00', time_to_sec('1:00:01'), timediff('10:00:00', '11:30:00'), sec_to_time(9999999), addtime('23:00:00', '02:00:00'), makedate(2024, 0), makedate(24, 366), from_days(739000)
select id, from_unixtime(id * 10000000), from_unixtime(id * 86400, '%Y-%m-%d'), from_unixtime(qty), from_unixtime(unix_timestamp(placed) div 3600 * 3600), cast(floor(unix_timestamp(placed) / 300) * 300 as signed), unix_timestamp('2024-01-01'), from_unixtime(1.5) from sales
select id, convert_tz(placed, '+00:00', '+05:30'), convert_tz(placed, '-08:00', '+00:00'), convert_tz(placed, '+00:00', 'America/New_York'), convert_tz(placed, 'America/New_York', '+01:00'), convert_tz(placed, '+00:00', 'Nowhere'), convert_tz('1960-01-01', '+00:00', '+01:00') from sales
set time_zone = 'America/New_York'; select id, at, date(at), hour(at), unix_timestamp(at), at + interval 1 hour, date_format(at, '%H:%i'), at < '2024-03-10 02:00:00', from_unixtime(1700000000 + id), unix_timestamp('2024-07-01'), cast(at as char) from misc
set time_zone = '+05:30'; select id, placed, unix_timestamp(placed), from_unixtime(n), timestampdiff(minute, utc_timestamp(), now()) from sales
select str_to_date('31/01/2024', '%d/%m/%Y'), str_to_date('Feb 3, 2024 1:05 PM', '%b %e, %Y %l:%i %p'), str_to_date('10:30', '%H:%i'), str_to_date('2024-02-30', '%Y-%m-%d'), str_to_date('x', '%Y'), str_to_date('20240105', '%Y%m%d'), str_to_date('5 March 99', '%e %M %y'), str_to_date('2024-01-05 junk', '%Y-%m-%d'), str_to_date('2024 060', '%Y %j')
select id, str_to_date(day, '%Y-%m-%d'), str_to_date(day, '%Y-%m-%d %T'), str_to_date(concat(date_format(day, '%Y-%m'), '-01'), '%Y-%m-%d') from misc
select d, str_to_date(concat(yearweek(d), ' Sunday'), '%X%V %W'), str_to_date(concat(yearweek(d, 3), ' Monday'), '%x%v %W') from days where d < '9999-01-01'
select curdate() = date(now()), current_date = curdate(), current_timestamp = now(), year(now()) > 2000, datediff(curdate(), curdate() - interval 1 week), microsecond(now()), utc_date() = curdate(), length(curtime()), unix_timestamp() = unix_timestamp(now()), localtime = now()
select id from sales where placed < now() - interval 1 day and placed >= date_format(date '2024-03-15', '%Y-%m-01') and year(placed) = 2024
select date '2024-02-30'
-- JSON
select id, doc->'$.tag', doc->>'$.tag', json_extract(doc, '$.n'), json_unquote(json_extract(doc, '$.a[1].k')), doc->'$.a', doc->'$.a[last]', doc->'$.a[*]', doc->'$.*', json_extract(doc, '$.n', '$.tag'), doc->'$**.k', doc->'$."tag"', doc->'$.a[0 to 1]', doc->'$[0]' from misc
select id, doc->>'$.tag', doc->>'$.n' + 1, doc->>'$.ok', doc->>'$.n' > 5, doc->>'$.nope' is null from misc
select id, j, j->'$.aa', j->>'$.aa.c', j->'$[1]', json_type(j), json_length(j), json_keys(j), json_depth(j), json_valid(j), json_length(doc, '$.a'), json_type(j->'$.n'), json_value(j, '$.n'), json_value(doc, '$.tag'), json_unquote(j), cast(j as char) from misc
select id, doc->'$.n' = 2, doc->'$.n' > 5, doc->'$.tag' = 'x', doc->'$.ok' = true, doc->'$.n' = '2', doc->'$.n' + 1, cast(doc->'$.n' as signed), cast(j->'$.n' as decimal(4,1)), doc->'$.n' = j->'$.n', doc->'$.tag' is null, doc->'$.n' in (2, 3), doc->'$.tag' in ('x', 'y'), doc->'$.n' between 1 and 5 from misc
select id, json_valid(digits), json_valid(doc), json_contains(doc, '2', '$.n'), json_contains(doc, '{"tag": "x"}'), json_contains(j, '"two"'), json_contains_path(doc, 'one', '$.a', '$.ok'), json_contains_path(doc, 'all', '$.n', '$.ok'), 'two' member of (j), json_overlaps(j, '[1, 9]') from misc
select id, json_object('id', id, 'name', name, 'born', born, 'vip', vip, 'score', score), json_array(id, name, null, id > 2, 1.50), json_quote(name), json_array(), json_object(), json_object('a', json_array(id)) from people
select id, json_set(doc, '$.n', id, '$.new', 'v'), json_insert(doc, '$.n', 0, '$.z', null), json_replace(doc, '$.tag', 1, '$.z', 1), json_remove(doc, '$.a[0]', '$.tag'), json_array_append(j, '$', 5), json_merge_patch(doc, '{"n": null, "m": {"x": 1}}'), json_set(j, '$[5]', true) from misc
select person, json_length(json_arrayagg(status)), json_objectagg(id, amount) from sales group by person
select doc->>'$.tag' tag, count(*), sum(doc->'$.n') from misc group by tag
select cast('[1.0, 1.50, 1e2, 12345678901234567890, {"b": 1, "a": 2, "b": 3}]' as json), cast(1 as json), json_unquote('"a\\nb"'), json_unquote('plain')
select json_extract(digits, '$') from misc
select json_extract(doc, 'tag') from misc
-- Aggregates
select count(*), count(qty), count(distinct status), count(distinct person, status), sum(qty), sum(amount), sum(distinct person), avg(n), avg(amount), avg(distinct person), min(status), max(placed), min(amount), sum(id), avg(id) from sales
select count(*), sum(qty), avg(qty), min(qty), group_concat(status), std(qty), bit_and(n), bit_or(n) from sales where id < 0
select sum(vip), avg(vip), max(vip), min(id > 1), sum(score), avg(score), sum(born > '1980-01-01'), avg(id > 2) * 100, count(if(vip, 1, null)), sum(case when vip then score else 0 end), sum(null) from people
select sum(digits), avg(digits), max(digits), sum(f), sum(small), avg(small), max(t), min(at) from misc
select status, avg(n), avg(n) * 1000, avg(n) / 3, round(avg(n), 2), round(avg(amount) * 100, 1), avg(n) + 0.5, avg(n) = 3.3333, cast(avg(n) as decimal(10,6)), sum(n) / count(*), sum(n) / count(*) * 100, 100 * sum(n) / sum(id), avg(n / 3), sum(n / 3), floor(avg(n)), concat(avg(n)) from sales group by status
select std(n), stddev(n), stddev_pop(n), stddev_samp(n), variance(n), var_pop(n), var_samp(n), bit_and(n), bit_or(n), bit_xor(n) from sales
select person, stddev_samp(n), std(n), any_value(person), max(n) - min(n) from sales group by person
select group_concat(id order by id), group_concat(status order by id desc separator '; '), group_concat(distinct status), group_concat(distinct status order by status desc separator ''), group_concat(id, ':', qty order by qty), group_concat(distinct person order by person desc), group_concat(distinct amount), group_concat(amount order by placed, id) from sales
select person, group_concat(distinct date(placed)), group_concat(distinct n * 5), group_concat(upper(status) order by n), group_concat(distinct n > 1) from sales group by person
select group_concat(distinct placed order by placed desc), group_concat(distinct n / 2e0) from sales
select status, sum(n) from sales group by status with rollup
select person, status, count(*), grouping(person), grouping(person, status) from sales group by person, status with rollup
select coalesce(status, 'all') s, sum(amount) total from sales where status is not null group by status with rollup having total > 0 order by total
select if(grouping(status), 'total', status) s, count(*) from sales group by status with rollup
select year(placed) y, sum(n) from sales where placed is not null group by y with rollup
select year(placed) y, month(placed) m, sum(n) from sales where placed is not null group by year(placed), month(placed) with rollup
select status s, count(*) c from sales group by s having c > 1
select status, sum(amount) amount from sales group by status having amount > 10 and sum(amount) < 100
select upper(status) status, count(*) from sales group by status having status = 'Paid'
select person from sales group by person having count(*) > 1 and max(n)
select id, qty * 2 twice from sales having twice > 4 and id < 107
select count(*) c from sales having c > 1
select date_format(placed, '%Y') y, qty > 0 up, count(*) from sales group by 1, 2
select date_format(placed, '%Y-%m'), avg(amount) from sales group by date_format(placed, '%Y-%m') order by date_format(placed, '%Y-%m') desc
select qty > 0, count(*) from sales group by qty > 0
select 'all' k, count(*) from sales group by k
select count(*) from sales group by null
select n div 3 bucket, count(*) c from sales group by bucket order by c * -1, bucket + 0
select status, qty from sales group by status
select id from sales where count(*) > 1
-- Windows
select id, row_number() over (order by qty, id), rank() over (order by status), dense_rank() over (order by status desc), percent_rank() over (order by n), cume_dist() over (order by n), ntile(3) over (order by id) from sales
select id, lag(qty) over w, lead(status, 2) over w, lag(qty, 1, 0) over w, lag(status, 1, 0) over w, first_value(amount) over w, last_value(n) over (w rows between unbounded preceding and unbounded following), nth_value(n, 2) over w, qty - lag(qty) over w from sales window w as (order by id)
select id, sum(n) over (order by id), avg(n) over (order by id rows 2 preceding), count(*) over (partition by person), sum(amount) over (partition by person order by id rows between 1 preceding and 1 following), max(status) over (), n / sum(n) over (), sum(qty > 0) over (order by id), avg(amount) over (partition by status) * 100, std(n) over (order by id) from sales
select id, sum(n) over (order by n range between 1 preceding and current row), count(*) over (order by amount desc range between 3 preceding and 3 following) from sales
select id, count(*) over (order by placed range between interval 31 day preceding and current row), sum(n) over (order by placed range interval 1 month preceding) from sales
select status, sum(n), rank() over (order by sum(n) desc), sum(sum(n)) over (order by status), round(100 * count(*) / sum(count(*)) over (), 1) from sales group by status
select id from (select id, row_number() over (partition by person order by placed desc) r from sales) x where r = 1
select id from sales where row_number() over () = 1
-- Query forms
select id from sales order by qty, id
select id from sales order by qty desc, id
select id, status from sales order by status is null, binary status desc, 1
select id from sales order by field(status, 'void', 'open') desc, -n, id
select id, n * -1 as n from sales order by n
select id, n * -1 as m from sales order by abs(m), id
select id from sales order by null, id desc limit 2
select id from sales order by id limit 2, 3
select id from sales order by id limit 3 offset 5
select id from sales order by id limit 5, 18446744073709551615
select id from sales limit 0
select distinct status, qty > 0 from sales order by status, 2
select distinctrow sql_no_cache person from sales order by person desc
select distinct status from sales order by id
select distinct status from sales order by length(status), upper(status) desc, status limit 4
select id from sales order by 9
select p.id, s.id from people p left join sales s on s.person = p.id and s.qty right outer join misc m on m.id = p.id
select count(*) from people join sales cross join misc on misc.id = people.id, days
select * from people straight_join (select id, Digits from misc) m on people.id = m.ID
select * from (select id, name from people) p join (select ID, digits from misc) m using (Id)
select * from (select id, name from people) p natural left join (select ID, small from misc) m
select p.id, m.id from people p join misc m on m.digits = p.id * 2
select p.id, x.total from people p, lateral (select sum(amount) total from sales where person = p.id) x
select p.id from (people p, misc m) join sales s on s.person = p.id and m.id = s.n
select id, (select count(*) from sales where person = p.id), exists (select 1 from sales where person = p.id), id in (select person from sales), id > all (select n from sales where n < 3) from people p
select id from people where id not in (select person from sales where person is not null) and not exists (select * from misc where misc.id = people.id + 1)
select id from people where id * 2 in (select digits from misc) or (id, country) in (select person, 'GB' from sales)
select (select id from sales)
select id from people where id in (select id, n from sales)
select id, name from people union all select id, qty from sales union select 1.5, null order by 1, 2
select born from people union select placed from sales
select vip from people union select 5
(select id from sales order by id limit 2) union all (select id from people order by id desc limit 1) order by id desc limit 2
select person from sales intersect select id from people except select 1
select id from people union select id, n from sales
with big as (select * from sales where amount > 3), c (who, total) as (select person, sum(amount) from big group by 1) select name, total from c join people on id = who
with recursive r as (select 1 as i union all select i + 1 from r where i < 5) select i, i / 2 from r
with recursive r (d) as (select date '2024-02-27' union all select d + interval 1 day from r where d < '2024-03-02') select d, count(id) from r left join sales on date(placed) = d group by d
with recursive r as (select id, cast(name as char(99)) path from people where id = 1 union all select p.id, concat(path, '/', p.country) from r join people p on p.id = r.id + 1 where p.id < 4) select * from r
select * from (values row(1, 'a'), row(2, 'b')) v
table days order by d limit 1
set @low = 2, @name := 'paid', @d = date '2024-02-01' + interval 1 day; select id, @low + 1, @none from sales where n >= @low and status = @name and placed > @d
select database(), schema()
-- As tools and analysts write them
select str_to_date(concat(date_format(`shop`.`sales`.`placed`, '%Y-%m'), '-01'), '%Y-%m-%d') as `placed`, count(*) as `count` from `shop`.`sales` group by str_to_date(concat(date_format(`shop`.`sales`.`placed`, '%Y-%m'), '-01'), '%Y-%m-%d') order by str_to_date(concat(date_format(`shop`.`sales`.`placed`, '%Y-%m'), '-01'), '%Y-%m-%d') asc
select id, str_to_date(concat(year(placed), '-', ((quarter(placed) * 3) - 2), '-01'), '%Y-%m-%d') q, str_to_date(date_format(placed, '%Y-%m-%d %H'), '%Y-%m-%d %H') h, makedate(year(placed), 1) y from sales
select id, date(date_sub(placed, interval dayofweek(placed) - 1 day)) w, date(date_sub(placed, interval dayofmonth(placed) - 1 day)) m, makedate(year(placed), 1) + interval quarter(placed) quarter - interval 1 quarter q, date_add(date(placed), interval (hour(placed) * 60 + minute(placed)) minute) i from sales
select id, adddate(concat(date_format(placed, '%Y-%m-'), '01 00:00:00'), interval 0 second) m, adddate(from_days(to_days(placed) - (dayofweek(placed) - 1)), interval 0 second) w, cast(date_format(placed, '%Y-%m-01') as date) d, floor((7 + dayofyear(placed) - 1 + dayofweek(date_format(placed, '%Y-01-01')) - 1) / 7) k from sales
select unix_timestamp(placed) div 86400 * 86400 as time, avg(amount) as value from sales where placed between from_unixtime(1704067200) and from_unixtime(1735689600) group by 1 order by 1
select sum(1) as `cnt:sales:ok`, sum(amount) from sales having (count(1) > 0)
select status, round(sum(amount) / nullif(sum(qty), 0), 2) a, concat(round(100 * avg(qty > 0), 1), '%') b, ifnull(sum(n), 0) / count(*) c, count(*) / (select count(*) from sales) d, max(placed) - interval 1 day e, datediff(max(placed), min(placed)) f from sales group by status
select p.name, count(s.id) c, coalesce(sum(s.amount), 0) total, avg(datediff(s.placed, p.born)) age from people p left join sales s on s.person = p.id group by p.name having c > 0 or p.name like 'b%' order by total desc, p.name
select case when amount < 3 then 'small' when amount < 15 then 'mid' else 'large' end size, count(*) from sales group by size order by field(size, 'small', 'mid', 'large')
select id, concat(upper(left(name, 1)), lower(substring(name, 2))) a, length(email) - length(replace(email, '.', '')) b, substring(email, locate('@', email) + 1) c, left(email, instr(email, '@') - 1) d, concat(year(born), '-Q', quarter(born), '-', lpad(month(born), 2, '0')) e, trim(name) = '' f from people
select id, sum(amount) over (order by id) / sum(amount) over (), round((n - lag(n) over (order by id)) / lag(n) over (order by id) * 100, 2), datediff(placed, lag(placed) over (order by id)), first_value(status) over (partition by person order by n desc) from sales
select status, avg(n) a from sales group by status having avg(n) > 3 order by avg(n) desc
select id from sales where n > (select avg(n) from sales) and amount >= any (select amount from sales where status = 'paid')
select substring_index(group_concat(id order by amount desc), ',', 1) best, person from sales group by person
select id, qty div n, amount div n, mod(amount, n), mod(-7, 2), 5 % -3, amount * 1e0, qty + '1.5', qty * 0.5, amount / 100, 1 - n / 10, n / 3 + n / 7, n / 3 * (n / 7) / (n / 11) from sales
select id, cast(qty as unsigned) + 1, cast(n as unsigned) / 2, cast(n as unsigned) * 2, cast(status as char(2)), cast(qty > 0 as char), cast(amount as signed) div 2, convert(placed, date), convert(amount, char), cast(amount as unsigned) from sales where qty >= 0
select id, nullif(qty > 0, 1), ifnull(nullif(name, ''), email), greatest(qty, 0), least(n, 2.5), coalesce(null, null), null = null, null <=> null, null in (1), 1 in (null, 1), 2 not in (null, 1), null is unknown, null and 0, null or 1 from sales left join people using (id)
select count(distinct if(qty > 0, person, null)), count(distinct date(placed)), sum(distinct qty > 0), max(length(status)), min(placed + interval 1 day), sum(amount * qty), avg(amount * qty), avg(year(placed)), sum(hour(placed)) from sales
select status, count(*) from sales where status = 'paid'
select id, status, count(*) from sales where id = 101 group by status
select person, max(id) from sales group by person order by max(amount) desc, person
select s.status as st from sales s group by s.status having st is not null and s.status <> 'void' order by st
select id, placed - interval weekday(placed) day, date(placed) = last_day(placed), dayname(placed) in ('Saturday', 'Sunday'), time(placed) between '08:00' and '18:00', time(placed) > '12:00:00', timestamp(date(placed), time(placed)), extract(month from placed) = '02', year(placed) in ('2024'), date(placed) in ('2024-02-29', '2025-01-01') from sales
select id, soundex(name), make_set(id, 'a', 'b', 'c'), date_format(born, get_format(date, 'EUR')), date_format(born, get_format(datetime, 'ISO')) from people where id in (1, 4, 5, 6)
select id, row_number() over (order by id desc) r from sales having id > 104 order by r
select id, vip from people order by vip desc, score, id
select 1 from dual where 1 = 0 union all select 2
select a.id, b.id from people a join people b on a.country <=> b.country and a.id <= b.id
select count(*) from sales group by status order by 1 desc limit 1
select id, substring_index(email, left(email, 1), 2), substring_index(email, right(email, 1), -1), substring_index(born, country, id), sign(null) or id > 2, greatest(born, '1990-01-01 23:59:59'), hex(nullif(id, 2)), cast(score as decimal(6,3)), cast(cast(score as float) as decimal(6,3)) from people
select s.person, p.id, count(*) from sales s join people p on p.id = s.person group by s.person
-- Errors
select nope from sales
select s.nope from sales s
select x.id from sales s
select * from nope
select * from nope.sales
select * from SALES
select id from sales, people
select id from sales s, people s
select nope(1)
select concat()
select from sales
select id from sales where
select 1 from sales limit -1
select @@nope
select id a from sales where a > 1
insert into days values ('never')
insert into days values ('2024-01-01', 1)
insert into people (id, country) values (9, 'GBR')
insert into people (id) values (null)
insert into people (id) values (3000000000)
insert into people (id, nope) values (1, 1)
create table days (d date)
