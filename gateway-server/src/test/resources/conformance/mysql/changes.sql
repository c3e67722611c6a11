-- Each line builds on those before it.
create table stock (id int not null, Name varchar(5), qty int unsigned, price decimal(6,2) default null, seen datetime, ok tinyint(1)); insert stock values (1, 'a', '5', '1.005', '2024-1-2', 1), (2, 7, 2.5, 3, 20240105, false); insert into stock set ID = 3, name = 'c'; insert into stock (id, qty) select id + 10, score from people where score > 3; select * from stock
update stock set qty = qty + 1, price = qty * 2, NAME = concat(name, qty) where id < 3; select * from stock
update stock s join people p on p.id = s.id set s.name = p.country, ok = p.score > 0 where p.id > 1; select * from stock
delete from stock where name = 0
update stock set qty = qty / 0
delete s from stock s join people p on p.id = s.id where p.vip; delete from stock where id > '14'; select * from stock
