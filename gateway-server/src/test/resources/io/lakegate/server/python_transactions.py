"""Clients that count on a rollback, against the gateway that the PG* and MYSQL_TCP_PORT variables name."""

import os
import unittest

import pandas
import psycopg
import pymysql
import sqlalchemy
from sqlalchemy import orm


def setUpModule():
    os.environ["PGCLIENTENCODING"] = "UTF8"
    os.environ["PGOPTIONS"] = "-c search_path=atomic"
    with psycopg.connect() as db:
        db.execute("CREATE SCHEMA atomic")


def rows(query):
    with psycopg.connect() as db:
        return db.execute(query).fetchall()


class Pandas(unittest.TestCase):
    def test_replaces_a_table_whole_or_not_at_all(self):
        engine = sqlalchemy.create_engine("postgresql+psycopg2://")
        self.addCleanup(engine.dispose)
        pandas.DataFrame({"n": [1]}).to_sql("sales", engine)
        pandas.DataFrame({"n": [2]}).to_sql("sales", engine, if_exists="replace")
        with self.assertRaises(sqlalchemy.exc.DataError) as raised:
            pandas.DataFrame({"n": [3, 2**40]}).to_sql(
                "sales", engine, if_exists="replace", index=False, dtype={"n": sqlalchemy.Integer}
            )
        self.assertEqual(raised.exception.orig.pgcode, "22003")
        self.assertEqual(pandas.read_sql_table("sales", engine).to_dict("list"), {"index": [0], "n": [2]})


class Base(orm.DeclarativeBase):
    pass


class Author(Base):
    __tablename__ = "authors"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    name: orm.Mapped[str] = orm.mapped_column(sqlalchemy.String(20), unique=True)
    books: orm.Mapped[list["Book"]] = orm.relationship(cascade="all, delete-orphan")


class Book(Base):
    __tablename__ = "books"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    author_id: orm.Mapped[int] = orm.mapped_column(sqlalchemy.ForeignKey("authors.id"))
    title: orm.Mapped[str] = orm.mapped_column(sqlalchemy.String(40))


class Orm(unittest.TestCase):
    def exercise(self, url):
        engine = sqlalchemy.create_engine(url)
        self.addCleanup(engine.dispose)
        Base.metadata.create_all(engine)
        with orm.Session(engine) as session:
            ada = Author(name="Ada", books=[Book(title="Notes"), Book(title="Letters")])
            session.add_all([ada, Author(name="Bob", books=[Book(title="Drafts")])])
            session.commit()
            with self.assertRaises(sqlalchemy.exc.IntegrityError), session.begin_nested():
                session.add(Author(name="Ada"))
            ada.name = "Ada L."
            session.delete(session.scalars(sqlalchemy.select(Author).filter_by(name="Bob")).one())
            session.commit()
            ada.books.clear()
            session.flush()
            session.rollback()
        self.assertEqual(
            rows("SELECT name, title FROM authors a FULL JOIN books b ON b.author_id = a.id ORDER BY 2"),
            [("Ada L.", "Letters"), ("Ada L.", "Notes")],
        )
        Base.metadata.drop_all(engine)

    def test_over_psycopg(self):
        self.exercise("postgresql+psycopg://")

    def test_over_pymysql(self):
        self.exercise(sqlalchemy.URL.create("mysql+pymysql", "ana", database="atomic", **mysql_login()))


def mysql_login():
    return {"host": "127.0.0.1", "port": int(os.environ["MYSQL_TCP_PORT"]), "password": os.environ["PGPASSWORD"]}


class Batches(unittest.TestCase):
    def test_psycopg_can_send_a_failed_batch_again(self):
        with psycopg.connect(autocommit=True) as db:
            db.execute("CREATE TABLE batch (n int NOT NULL)")
            with self.assertRaises(psycopg.errors.NotNullViolation):
                db.cursor().executemany("INSERT INTO batch VALUES (%s)", [(1,), (2,), (None,)])
            db.cursor().executemany("INSERT INTO batch VALUES (%s)", [(1,), (2,), (3,)])
        self.assertEqual(rows("TABLE batch ORDER BY n"), [(1,), (2,), (3,)])
        self.assertEqual(rows('SELECT count(*) FROM "batch$files"'), [(1,)])

    def test_pymysql_keeps_only_what_it_commits(self):
        with pymysql.connect(user="ana", database="atomic", **mysql_login()) as db, db.cursor() as cursor:
            cursor.execute("CREATE TABLE mine (n int)")
            for n, end in enumerate([db.rollback, db.commit, lambda: None]):
                cursor.execute("INSERT INTO mine VALUES (%s)", [n])
                end()
        self.assertEqual(rows("TABLE mine"), [(1,)])


if __name__ == "__main__":
    unittest.main()
