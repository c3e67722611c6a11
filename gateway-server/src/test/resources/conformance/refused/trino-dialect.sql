select partition.status, record_count, data.id.min, data.id.max from web."orders$partitions" order by 1
select count(*) as n, count_if("$path" like '%.parquet') as in_parquet from web.orders
