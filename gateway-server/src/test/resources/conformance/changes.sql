create table stock as select id, s, n, t, v, ts, tz from sample
update stock set n = n / 3, t = upper(t) || id, s = s + 1 where ts::date < '2024-06-01' or t is null
update stock set v = t || 'far too long' where id = 1
update stock k set tz = ts + interval '1 month', v = default where k.id in (select j from sample)
update stock set n = x.m from sample x where x.id = stock.id + 1 and x.p
delete from stock where n between 0 and 0.5 or t like '%\%%'
delete from stock using sample x where x.i = stock.id and x.j = 1
merge into stock k using (select id + 5 as id, n, t from sample) x on k.id = x.id when matched and x.n < 0 then delete when matched and x.n is null then do nothing when matched then update set n = k.n + x.n when not matched and x.t is not null then insert (id, t) values (x.id, x.t)
insert into stock (id, n) select id + 100, n * 1.005 from sample where n > 2
alter table stock add column note text
alter table stock add column if not exists note text
alter table stock rename column t to label
alter table stock drop column v
update stock set note = label where id < 9
truncate stock
insert into stock (id, label) values (1, 2)
alter table stock alter column id type bigint
insert into stock (id) values (5000000000)
