"""PyMySQL and SQLAlchemy against the gateway that MYSQL_TCP_PORT and MYSQL_PWD name."""

import datetime
import os
import unittest
from decimal import Decimal

import pymysql
import sqlalchemy

LOGIN = {"host": "127.0.0.1", "port": int(os.environ["MYSQL_TCP_PORT"]), "password": os.environ["MYSQL_PWD"]}
ROW = (1, Decimal("-0.05"), "it's \\ 山田", b"\x00\xff'", datetime.datetime(1969, 12, 31, 23, 59, 59, 5))


def setUpModule():
    with pymysql.connect(user="ana", **LOGIN) as db, db.cursor() as cursor:
        cursor.execute("CREATE DATABASE py")
        cursor.execute(
            "CREATE TABLE py.orders (id bigint NOT NULL, amount decimal(10,2), note text, raw blob, placed datetime(6))"
        )
        cursor.executemany("INSERT INTO py.orders VALUES (%s, %s, %s, %s, %s)", [ROW, (2, None, None, None, None)])
        db.commit()


class PyMySql(unittest.TestCase):
    def setUp(self):
        self.db = self.enterContext(pymysql.connect(user="ana#lakegate", database="py", **LOGIN))

    def test_values_keep_their_python_types(self):
        cursor = self.db.cursor()
        cursor.execute("SELECT * FROM orders WHERE note = %s", [ROW[2]])
        self.assertEqual(cursor.fetchall(), (ROW,))
        cursor.execute("SELECT upper(note), amount FROM orders ORDER BY id")
        self.assertEqual(cursor.fetchall(), (("IT'S \\ 山田", Decimal("-0.05")), (None, None)))

    def test_streams_and_goes_on_after_an_error(self):
        cursor = self.db.cursor(pymysql.cursors.SSCursor)
        with self.assertRaises(pymysql.ProgrammingError) as raised:
            cursor.execute("SELECT * FROM nope")
        self.assertEqual(raised.exception.args[0], 1146)
        cursor.execute("SELECT id FROM orders ORDER BY id")
        self.assertEqual(list(cursor), [(1,), (2,)])
        self.db.rollback()
        self.db.ping(reconnect=False)

    def test_checks_the_password(self):
        pymysql.connect(user="scram", **LOGIN).close()
        with self.assertRaises(pymysql.OperationalError) as raised:
            pymysql.connect(user="ana", **{**LOGIN, "password": "wrong"})
        self.assertEqual(raised.exception.args[0], 1045)


class SqlAlchemy(unittest.TestCase):
    def test_reflects_and_queries(self):
        engine = sqlalchemy.create_engine(sqlalchemy.URL.create("mysql+pymysql", "ana", database="py", **LOGIN))
        self.addCleanup(engine.dispose)
        inspector = sqlalchemy.inspect(engine)
        self.assertIn("py", inspector.get_schema_names())
        self.assertEqual(inspector.get_table_names(), ["orders"])
        self.assertEqual(inspector.get_view_names(), [])
        self.assertFalse(inspector.has_table("nope"))

        orders = sqlalchemy.Table("orders", sqlalchemy.MetaData(), autoload_with=engine)
        self.assertEqual(
            [(column.name, str(column.type), column.nullable) for column in orders.columns],
            [
                ("id", "BIGINT", False),
                ("amount", "DECIMAL(10, 2)", True),
                ("note", "LONGTEXT", True),
                ("raw", "LONGBLOB", True),
                ("placed", "DATETIME", True),
            ],
        )
        with engine.connect() as db:
            self.assertEqual(db.execute(orders.select().where(orders.c.id == 1).limit(1)).all(), [ROW])


if __name__ == "__main__":
    unittest.main()
