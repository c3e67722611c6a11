import sys

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types


def for_duckdb(tree):
    """DuckDB takes no decimal where a function counts, and no precision on an instant."""
    for call in tree.find_all(exp.Substring, exp.SplitPart, exp.Pad):
        for name, value in list(call.args.items()):
            if isinstance(value, exp.Expression) and value.is_type(exp.DataType.Type.DECIMAL):
                call.set(name, exp.cast(value.copy(), "BIGINT"))
    sql = tree.sql("duckdb")
    return sql.replace("TIMESTAMPTZ(6)", "TIMESTAMPTZ").replace(" +00:00'", "+00:00'")


for line in sys.stdin:
    try:
        tree = sqlglot.parse_one(bytes.fromhex(line).decode(), read="snowflake")
        sql = for_duckdb(annotate_types(tree, dialect="snowflake"))
    except Exception as error:
        sql = f"not Snowflake's SQL: {error}"
    print(sql.encode().hex(), flush=True)
