-- Ordinary
select t.name, sum(s.qty) as n from rim.teams t left join rim.sales s on s.team_id = t.id group by t.name with rollup
select id, date_format(sold, '%Y-%m-01') as m, doc ->> '$.k' as k from rim.sales order by id
-- Year zero
select id, date_add('0000-01-01 00:00:00', interval (timestampdiff(month, '0000-01-01 00:00:00', sold)) month) as m from rim.sales
select id, date_add('0000-01-01 00:00:00', interval (timestampdiff(week, '0000-01-01 00:00:00', sold)) week) as w from rim.sales
select count(*) as n, to_days('0000-01-01') as d from rim.sales where sold >= '0000-01-01'
-- Rollup constant
select 'all' as scope, item, sum(qty) as n from rim.sales group by scope, item with rollup
select item as a, item as b, count(*) as n from rim.sales group by a, b with rollup
-- Group concat position
select group_concat(item order by 1 desc) as items from rim.sales
select group_concat(item, ':', qty order by 3, 1 separator ' ') as items from rim.sales
-- Fraction digits
select id, from_unixtime(ms / 1000) as at from rim.sales
select cast('2024-01-01 10:00:00.12' as datetime(3)) as at, sec_to_time(avg(qty)) as t from rim.sales
-- Decimal scale
select id, concat('x', if(qty > 2, price, 1)) as label from rim.sales
select id, concat('x', case when qty > 2 then 1.5 else 2.125 end) as label from rim.sales
-- Wide decimal
select concat('x', 12345678901234567890.5 * 98765432109876543210.5) as p
select concat('x', 123456789012345678901234567890123456789012 + 1) as p
-- Outer aggregate
select (select max(s.qty)) as top from rim.sales s
select team_id, (select count(*) from rim.teams t where t.id <= max(s.qty)) as n from rim.sales s group by team_id
-- Guarded subquery
select id, if(qty < 0, (select name from rim.teams), item) as v from rim.sales
select t.id, case when t.id > 1 then (select s.item from rim.sales s where s.team_id = t.id) end as v from rim.teams t
-- Correlated row in
select id from rim.sales s where (s.team_id, s.qty) in (select x.team_id, max(x.qty) from rim.sales x where x.team_id = s.team_id group by x.team_id)
select id from rim.sales s where (team_id, qty) not in (select t.id, t.id + 2 from rim.teams t where t.id <= s.id)
-- Group by key
drop table if exists rim.owners; create table rim.owners (id int primary key, name varchar(9)); insert into rim.owners values (1, 'Ann'), (2, 'Bo'), (9, 'Cy'); select o.id, o.name, count(s.id) as n from rim.owners o left join rim.sales s on s.team_id = o.id group by o.id
drop table if exists rim.rates; create table rim.rates (item varchar(9), qty int, rate int, primary key (item, qty)); insert into rim.rates values ('pen', 3, 5), ('pen', 2, 6), ('cap', 7, 1); select r.*, sum(s.id) * r.rate as n from rim.rates r join rim.sales s using (item) group by r.item, r.qty order by r.rate
-- Json order
select id from rim.sales where doc is not null order by doc -> '$.n'
select id, rank() over (order by json_extract(doc, '$.n') desc) as place from rim.sales where doc is not null
-- Json functions
select s.id, j.v from rim.sales s, json_table(s.doc, '$.l[*]' columns (v int path '$')) j
select id, json_search(doc, 'one', 'x' collate utf8mb4_bin) as at, json_merge_preserve(doc -> '$.l', '[0]') as l, json_array_insert(doc -> '$.l', '$[0]', 0) as m, json_pretty(doc -> '$.l') as p from rim.sales
-- Variables
set @since = (select max(sold) from rim.sales) - interval 16 day; select id from rim.sales where sold >= @since
select max(qty) into @most from rim.sales; select id from rim.sales where qty = @most
-- Other functions
select id, str_to_date(concat(year(sold), ' ', week(sold, 1), ' 1'), '%Y %u %w') as monday from rim.sales
select id, format(price * 1000, 1, 'de_DE') as a, truncate(price, id - 1) as b, regexp_substr(item, '(?<=p).+') as c from rim.sales
-- Other syntax
select id from rim.sales where item = 'PEN' collate utf8mb4_0900_ai_ci
use rim; with recursive n (i) as (select 1 union all select i + 1 from n limit 4) select i from n
-- Values of every type, at their edges
use rim; set @since = (select max(sold) from rim.sales) - interval 16 day, @u=upper('a'), sql_mode=@@sql_mode; select id,@since,@u from rim.sales where sold >= @since
use rim; select max(qty), 'it''s', 1.50, 1e3,null, 0xff00, true into @a,@b,@c,@d,@e,@f,@g from rim.sales; select @a,@b,@c,@d,@e,@f,@g
use rim; select id from sales where id>9 into @a; select @a
use rim; select id from sales order by id desc limit 1 into @a; select @a
use rim; with x as (select 1 a) select a into @z from x; select @z
use rim; select * from json_table('[1,1.5,"2","2.5","x","3x",true,null,[1],{},300,"abcd","",1e2,"2024-01-02","2024-01-02 03:04:05.678"," 4 ",-1,false,"1:2:3",2.5]','$[*]' columns(n for ordinality,a int path '$',b tinyint path '$', c decimal(3,1) path '$', d double path '$', e varchar(3) path '$', f json path '$', g date path '$', u int unsigned path '$')) x
use rim; select * from json_table('[[1,2],[3],[]]','$[*]' columns(a json path '$[*]', b int path '$[*]' default '7' on empty default '8' on error, c int exists path '$[1]', d varchar(9) path '$.x' default '"q"' on empty, e varchar(9) exists path '$[0]')) x
use rim; select * from json_table(null,'$[*]' columns(a int path '$')) x
use rim; select json_value('1.5','$' returning signed), json_value('"x"','$' returning signed), json_value('"2.5"','$' returning signed), json_value('[1]','$'), json_value('[1,2]','$[*]'), json_value('"abcd"','$' returning char(2)), json_value('1.25','$' returning decimal(3,1)), json_value('{}','$.a' default 'q' on empty), json_value('null','$' returning json), json_value('true','$'), json_value('true','$' returning signed), json_value('"2024-01-02 03:04:05"','$' returning date)
use rim; select json_merge_preserve('{"a":1}','{"a":2,"b":{"c":1}}','3'), json_array_insert('[1]','$[5]',2,'$[last]',3,'$[last-9]',4), json_array_insert('{"a":1}','$.a[0]',2), json_pretty('{"a":{},"b":[1,{"c":2}]}'), json_pretty('1'), json_merge_patch(null,'1'), json_merge_patch('{}',null,'[1]')
use rim; lock tables sales read, rim.e as x read local; select count(*) from sales; commit; unlock tables; select 1
use rim; select * from e
use rim; select * from (select distinct t3,tz,tm3 from e) x
use rim; select t3 from e union all select ts from e
use rim; with x as (select t3 a, tz from e) select concat(a), a+0, concat(tz), (select max(t3) from e) from x
use rim; select concat(if(i>0,d,1)), concat(coalesce(d,1)),concat(ifnull(d,1)), concat(greatest(d,1)), json_array(if(i>0,d,1), coalesce(d,1)), concat(if(i>0,d,1e0)), cast(case when i>0 then 1 when i<0 then if(id=2,1.5,d) else 0.125 end as char) from e
use rim; select group_concat(if(i>0,d,1) order by id), concat(max(if(i>0,d,1))), concat(sum(if(i>0,1,0.5))) from e
use rim; select concat(if(i>0,ts,t3)), if(i>0,ts,t3), concat(coalesce(ts,t3)), concat(greatest(ts,t3)), concat(if(i>0,dt,t3)), if(i>0,ts,'x') from e
use rim; select t3+interval 1 day, ts+interval 1.5 second, ts+interval d second, ts+interval s second, ts+interval 1 microsecond, ts + interval '1:2' minute_second, dt+interval 1 hour from e
use rim; select timediff(t3,ts), addtime(ts,'1:2:3.45'), addtime(ts,tm3), sec_to_time(d), sec_to_time(s), maketime(1,2,d), time(t3), timestamp(s), timestamp('2024-01-01 1:2:3.40'), time('1:2:3.40') from e
use rim; select time(s), from_unixtime(f), from_unixtime(s), unix_timestamp(t3), unix_timestamp(tz), t3+0, tm3+0, time_to_sec(tm3), convert_tz(t3,'+00:00','+01:00'), convert_tz(s,'+00:00','+01:00'), s+interval 1 day, str_to_date(s,'%Y-%m-%d %T.%f'), str_to_date(s,s) from e
use rim; select '2024-01-01 10:00:00.5'+interval 1 day, timestamp '2024-01-01 10:00:00.50', time '1:2:3.0', unix_timestamp('2024-01-01 10:00:00.50'), timediff('10:00:00.10','9:00:00'), addtime('2024-01-01 10:00:00.5','1'), addtime('10:00:00.5','1'), cast(timestamp '2024-01-01 10:00:00.50' as signed), cast(time '10:00:59.50' as signed)
use rim; select to_days('0000-01-01'), to_days('0000-03-01'), date('0000-02-29'), dayname('0000-01-01'), dayname('0000-03-01'), '0000-01-01'+interval 365 day, '0000-01-01'+interval 1 month,'0001-01-01'-interval 1 month, '0000-01-01'-interval 1 month, to_seconds('0000-01-01'), datediff('0001-01-01','0000-01-01'), concat(date '0000-05-01'), date_format('0000-01-02','%Y-%m-%d %W')
use rim; select datediff(coalesce(dt,'0000-01-01'),'2020-01-01'), coalesce(dt,date '0000-01-01'), concat(coalesce(dt,date '0000-01-01')) from e
use rim; select pi(), pi()+0, concat(pi()), pi()*2, pi()/2, -pi(), pi()+0.0000000, round(pi(),8), cast(1e30 as signed),  cast('99999999999999999999' as signed), cast('18446744073709551615' as signed), cast(99999999999999999999 as signed), cast(99999999999999999999 as unsigned), cast('-1' as unsigned), cast(-1.5 as unsigned), cast('9223372036854775808' as unsigned), cast(18446744073709551615 as signed), cast(9223372036854775808.0 as signed), cast('-99999999999999999999' as signed)
use rim; select cast(w as signed), cast(w as unsigned), cast(f as unsigned), cast(d as unsigned), i&3, (i&3)+1, cast(s as signed) from e
use rim; select substring(bl,1,1), concat(bl,'x'), upper(bl), left(bl,2), reverse(bl), locate('b',bl), bl like 'a%', lpad(bl,4,'x'), replace(bl,'a','zz'), trim(bl), cast('a' as binary(3)), s like binary 'H%' from e
use rim; select format(1234567.891,2,'de_DE'),format(1234567.891,2,'en_IN'),format(1234567.891,2,'fr_FR'),format(1234567.891,2,'xx'),format(1234567.891,2,null),format(1234567.891,2,'de_CH'), format(-0.001,2), format(1.5,40), format(-1234567.891,5,'en_IN')
use rim; select truncate(d,i), round(d,i), truncate(i,-id+1), round(w,i), format(d,id), format(f,id), week(dt,id), date_format(ts,concat('%Y%',id,'%b %T')), sha2(s,id*128) from e
use rim; select 12345678901234567890123456789012345678901/7, 1e0*12345678901234567890123456789012345678901, 0.123456789012345678901234567890123*1, 0.1234567890123456789*0.1234567890123456789, 12345678901234567890123456789012345678901%7, 12345678901234567890123456789012345678901>12345678901234567890123456789012345678900
use rim; select export_set(5,'Y','N',',',4), export_set(6,'1','0'), is_ipv4('1.2.3.04'), is_ipv4('1.2.3'), is_ipv6('::1'), is_uuid('{00112233-4455-6677-8899-aabbccddeeff}'), hex(uuid_to_bin('00112233445566778899aabbccddeeff',1)), bin_to_uuid(uuid_to_bin('00112233445566778899aabbccddeeff',1),1), is_ipv4(null), inet6_ntoa(inet6_aton('1:0:0:2:0:0:0:3')), inet6_ntoa(inet6_aton('::ffff:1.2.3.4')), inet6_ntoa(inet6_aton('1:0:2:3:4:5:6:7')), inet6_ntoa(inet6_aton('::1.2.3.4')), inet6_ntoa(inet6_aton('::')), inet6_ntoa(inet6_aton('1::'))
use rim; select max(j->'$'),min(doc->'$.n'),max(doc->'$.n'), greatest(cast('9' as json),cast('10' as json)) from e,sales
use rim; select id, doc->'$.n' between 3 and 50, doc->'$.n' in (9,10), doc->'$.k' in ('x'), doc->'$.n' <=> 9, doc->'$.n' in (select qty*3 from sales) from sales
use rim; select group_concat(distinct item order by 1 desc), group_concat(distinct item, qty order by 2,1), group_concat(distinct item order by length(item), item), group_concat(distinct qty), group_concat(distinct sold), group_concat(item,qty order by id separator '') from sales
use rim; select s = 'HELLO, world' collate utf8mb4_0900_ai_ci, s collate utf8mb4_general_ci like 'he_l%', s collate utf8mb4_unicode_ci in ('12.5ABC ','x'), s collate utf8mb4_0900_ai_ci < 'h', s collate utf8mb4_0900_ai_ci from e
use rim; select str_to_date('2024 0 1','%Y %U %w'), str_to_date('2024 10 Sunday','%Y %u %W'), str_to_date('x12 2024-01-02','%@%# %Y%.%m%.%d')
use rim; select convert_tz('2024-11-03 01:30:00','America/New_York','+00:00'), convert_tz(tz - interval 4 hour,'America/New_York','+00:00'), convert_tz(s,'America/New_York','+00:00') from e
use rim; select rand(7), rand(i) from e where id = 2
use rim; select cast(5 as unsigned) - 6
use rim; select regexp_replace(s,'x*','-'), regexp_replace(s,'(l+)o','$1'), regexp_substr(s,'(?<=l)\\w+'), regexp_instr(s,'(.)\\1'), s regexp '^\\w+,', regexp_substr(s,'\\d',1,2), regexp_replace(s,'\\d','#',1,2) from e
use rim; select id, x.* from e left join json_table(j, '$' columns (a int path '$.a', nested path '$.b[*]' columns (o for ordinality, v text path '$'), nested path '$.c.*' columns (z json path '$'), q int path '$[0]')) x on true
use rim; with recursive n (i) as (select 1 union all select i + 1 from n limit 4) select i from n
use rim; with recursive n as (select 1 as i, 'a' as s union all select i + 1, s from n x where i < 50 limit 2, 3) select * from n
use rim; with recursive n as (select id from sales union all select n.id + 10 from n join teams t on t.id < 3 limit 15) select count(*), sum(id) from n
use rim; select v from json_table('[10,9,9.5,"b","a",true,false,-1.5,-10]','$[*]' columns(v json path '$')) x order by v
use rim; select count(distinct v), count(*) from json_table('[9,9.0,"9"]','$[*]' columns(v json path '$')) x
use rim; select count(*) from json_table('[9,9.0,"9"]','$[*]' columns(v json path '$')) x group by v
use rim; select id, dense_rank() over (order by doc->'$.n' desc) from sales
use rim; select group_concat(doc->'$.n' order by doc->'$.n'), group_concat(distinct doc->'$.n') from sales
use rim; select distinct doc->'$.k' x from sales order by x
use rim; select doc->'$.k' x, count(*) from sales group by x
use rim; select s from e order by s collate utf8mb4_0900_ai_ci desc
use rim; select count(distinct s collate utf8mb4_0900_ai_ci) from e
use rim; select f*1e300*1e300 from e
use rim; select if(count(*)>0,avg(i),0)*3, concat(avg(d)), coalesce(avg(i),0)*3, case when 1 then avg(i) else 0 end * 3 from e
use rim; select f * 1e-300 * 1e-300, exp(-f * f) from e
