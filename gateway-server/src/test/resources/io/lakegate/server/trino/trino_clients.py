"""Trino's Python client and its SQLAlchemy dialect. The arguments are the port and the certificate."""

import datetime
import decimal
import os
import sys

import sqlalchemy
import trino
from trino.transaction import IsolationLevel

PORT, CERTIFICATE, PASSWORD = int(sys.argv[1]), sys.argv[2], os.environ["TRINO_PASSWORD"]


def connect(**options):
    return trino.dbapi.connect(
        host="127.0.0.1", port=PORT, http_scheme="https", verify=CERTIFICATE, catalog="lake", schema="public",
        auth=trino.auth.BasicAuthentication("ana#lakegate", PASSWORD), **options)


def check(actual, expected):
    assert actual == expected, f"{actual!r} is not {expected!r}"


cursor = connect().cursor()
check(
    cursor.execute("SELECT * FROM orders WHERE label = ? AND placed = ?", ["é", datetime.date(2024, 1, 2)]).fetchall(),
    [[1, "é", decimal.Decimal("9.50"), datetime.date(2024, 1, 2),
      datetime.datetime(2024, 1, 2, 3, 4, 5, 678901, datetime.timezone.utc), ["a", None]]])
check([column.type for column in cursor.describe("SELECT id, total FROM orders")], ["bigint", "decimal(12,2)"])
check(len(cursor.execute("SELECT n FROM numbers").fetchall()), 300000)
cursor.execute("SELECT n FROM numbers").fetchone()
cursor.cancel()
try:
    cursor.execute("SELECT * FROM nope").fetchall()
    raise AssertionError("no error")
except trino.exceptions.TrinoUserError as error:
    check(error.error_name, "TABLE_NOT_FOUND")

legacy = connect(legacy_prepared_statements=True).cursor()
check(legacy.execute("SELECT ?, ?", ["it's", b"\x01"]).fetchall(), [["it's", b"\x01"]])

undone = connect(isolation_level=IsolationLevel.REPEATABLE_READ)
check(undone.cursor().execute("DELETE FROM orders").fetchall(), [[1]])
undone.rollback()

engine = sqlalchemy.create_engine(
    sqlalchemy.URL.create("trino", "ana#lakegate", PASSWORD, "127.0.0.1", PORT, "lake/public"),
    connect_args={"verify": CERTIFICATE})
inspector = sqlalchemy.inspect(engine)
check(sorted(inspector.get_schema_names()), ["information_schema", "public"])
check(sorted(inspector.get_table_names("public")), ["numbers", "orders"])
check(inspector.get_view_names("public"), ["labels"])
check(inspector.get_table_comment("orders", "public"), {"text": "what was sold"})
check(inspector.has_table("nope", "public"), False)
orders = sqlalchemy.Table("orders", sqlalchemy.MetaData(), schema="public", autoload_with=engine)
check((orders.c.id.nullable, orders.c.total.type.scale), (False, 2))
with engine.connect() as connection:
    check(connection.execute(sqlalchemy.select(orders.c.label).where(orders.c.id == 1).limit(5)).all(), [("é",)])
print("OK")
