select id, `Sale Note` regexp 'two.lines', regexp_like(`Sale Note`, 'two.lines', 'n'), `Sale Note` regexp 'lines$', regexp_like(`Sale Note`, '^lines', 'm'), `Sale Note` regexp '^lines', `Sale Note` regexp '[.?]' from sales
select json_extract(doc, 'tag') from misc
use rim; select convert_tz('2024-11-03 01:30:00','America/New_York','+00:00'), convert_tz(tz - interval 4 hour,'America/New_York','+00:00'), convert_tz(s,'America/New_York','+00:00') from e
use rim; select group_concat(doc->'$.n' order by doc->'$.n'), group_concat(distinct doc->'$.n') from sales
