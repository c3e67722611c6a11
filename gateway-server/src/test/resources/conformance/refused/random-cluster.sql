set timezone = 'America/New_York'; select id, max((''::text || (tm - tm)::text)) over (partition by (1 - case case i when 1 then i when i then 0 end when 1 then (2 + i) when greatest(1, i) then 0 end)) from sample order by id
set timezone = 'Asia/Kolkata'; select id, count(*) filter (where (t not in ('a', (tz + interval '-90 minutes')::text))) over (order by id) from sample order by id
set timezone = 'UTC'; select distinct (date_trunc('milliseconds', tz)::date + age(timestamp '2024-03-10 02:30:00', (d + tm))) from sample order by 1
