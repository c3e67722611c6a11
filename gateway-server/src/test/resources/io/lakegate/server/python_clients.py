"""psycopg, asyncpg, SQLAlchemy and pgcli against the gateway that the PG* variables name."""

import io
import os
import unittest
from decimal import Decimal

import asyncpg
import psycopg
import sqlalchemy
from pgcli.completion_refresher import CompletionRefresher
from pgcli.pgcompleter import PGCompleter
from pgcli.pgexecute import PGExecute
from prompt_toolkit.document import Document


def setUpModule():
    # Under SQL_ASCII, which the C locale asks for, psycopg gives bytes for text.
    os.environ["PGCLIENTENCODING"] = "UTF8"
    with psycopg.connect(autocommit=True) as db:
        db.execute("DROP SCHEMA IF EXISTS py CASCADE")
        db.execute("CREATE SCHEMA py")
        db.execute(
            "CREATE TABLE py.orders (id bigint NOT NULL, amount numeric(10,2), tags text[], placed timestamptz)"
        )
        db.execute("INSERT INTO py.orders (id, amount) SELECT x, x / 4.0 FROM generate_series(1, 5) x")


class Psycopg(unittest.TestCase):
    def setUp(self):
        self.db = self.enterContext(psycopg.connect())

    def test_prepares_and_rolls_back(self):
        for _ in range(2):
            for _ in range(7):
                row = self.db.execute("SELECT amount FROM py.orders WHERE id = %s", [2]).fetchone()
                self.assertEqual(row, (Decimal("0.50"),))
            self.db.rollback()

    def test_pipeline_stops_at_an_error(self):
        with self.assertRaises(psycopg.errors.UndefinedColumn), self.db.pipeline():
            for query in ("SELECT 1", "SELECT nope", "CREATE SCHEMA never"):
                self.db.execute(query)
        self.db.rollback()
        self.assertEqual(self.db.execute("SELECT to_regnamespace('never')").fetchone(), (None,))

    def test_server_cursor(self):
        for binary in (False, True):
            with self.db.cursor("c", withhold=True, binary=binary) as cursor:
                cursor.execute("SELECT id FROM py.orders WHERE id > %s ORDER BY id", [0])
                self.assertEqual(cursor.fetchmany(2), [(1,), (2,)])
                self.db.commit()
                cursor.scroll(1)
                self.assertEqual(cursor.fetchall(), [(4,), (5,)])

    def test_binary_copy(self):
        query = "COPY (SELECT id, amount, tags FROM py.orders WHERE id < 3 ORDER BY id) TO STDOUT (FORMAT binary)"
        with self.db.cursor().copy(query) as copy:
            copy.set_types(["int8", "numeric", "text[]"])
            self.assertEqual(list(copy.rows()), [(1, Decimal("0.25"), None), (2, Decimal("0.50"), None)])

    def test_type_lookup(self):
        self.assertEqual(psycopg.types.TypeInfo.fetch(self.db, "uuid").array_oid, 2951)
        self.assertIsNone(psycopg.types.TypeInfo.fetch(self.db, "hstore"))


class Asyncpg(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.pool = await asyncpg.create_pool(min_size=1, max_size=1)
        self.addAsyncCleanup(self.pool.close)

    async def test_learns_array_types_and_resets_on_release(self):
        async with self.pool.acquire() as db:
            await db.execute("SET search_path = py")
            self.assertEqual(await db.fetchval("SELECT ARRAY[1,2]::bigint[]"), [1, 2])
            self.assertEqual(await db.fetchval("SELECT count(*) FROM orders WHERE id = ANY($1)", [1, 9]), 1)
        self.assertEqual(await self.pool.fetchval("SHOW search_path"), '"$user", public')

    async def test_cursor_and_copy(self):
        async with self.pool.acquire() as db, db.transaction():
            cursor = await db.cursor("SELECT id FROM py.orders ORDER BY id")
            self.assertEqual(await cursor.fetchrow(), (1,))
            self.assertEqual(await cursor.forward(2), 2)
            self.assertEqual(await cursor.fetch(9), [(4,), (5,)])
            out = io.BytesIO()
            await db.copy_from_table("orders", schema_name="py", columns=["id"], output=out, format="csv", header=True)
            self.assertEqual(sorted(out.getvalue().split()), b"1 2 3 4 5 id".split())


class SqlAlchemy(unittest.TestCase):
    def setUp(self):
        self.engine = sqlalchemy.create_engine("postgresql+psycopg://")
        self.addCleanup(self.engine.dispose)

    def test_reflects_and_queries(self):
        metadata = sqlalchemy.MetaData()
        metadata.reflect(self.engine, schema="py", views=True)
        orders = metadata.tables["py.orders"]
        self.assertEqual(
            [(column.name, column.type.compile(self.engine.dialect), column.nullable) for column in orders.columns],
            [
                ("id", "BIGINT", False),
                ("amount", "NUMERIC(10, 2)", True),
                ("tags", "TEXT[]", True),
                ("placed", "TIMESTAMP WITH TIME ZONE", True),
            ],
        )
        with self.engine.connect() as db:
            self.assertEqual(db.scalar(sqlalchemy.select(sqlalchemy.func.sum(orders.c.amount))), Decimal("3.75"))

    def test_inspects(self):
        inspector = sqlalchemy.inspect(self.engine)
        self.assertIn("py", inspector.get_schema_names())
        self.assertTrue(inspector.has_table("orders", schema="py"))
        self.assertFalse(inspector.has_table("orders", schema="information_schema"))
        for names in (inspector.get_view_names, inspector.get_sequence_names, inspector.get_enums, inspector.get_domains):
            self.assertEqual(names(schema="py"), [])


class Pgcli(unittest.TestCase):
    def test_completes(self):
        executor, completer = PGExecute(), PGCompleter(smart_completion=True)
        self.addCleanup(executor.conn.close)
        for refresh in CompletionRefresher.refreshers.values():
            refresh(completer, executor)
        found = completer.get_completions(Document("SELECT * FROM py.orders o WHERE o.amo"), None)
        self.assertEqual([each.text for each in found], ["amount"])


if __name__ == "__main__":
    unittest.main()
