"""Loads rows 2 to 5 of notes (id int, note text), each with another driver's COPY."""

import asyncio
import io

import asyncpg
import psycopg
import psycopg2

with psycopg.connect(autocommit=True) as db, db.cursor() as cursor:
    with cursor.copy("COPY notes FROM STDIN") as copy:
        copy.write_row((2, "text"))
    with cursor.copy("COPY notes FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int4", "text"])
        copy.write_row((3, "binary"))
    try:
        with cursor.copy("COPY notes FROM STDIN") as copy:
            copy.write_row((99, "called off"))
            raise KeyError
    except KeyError:
        pass

with psycopg2.connect("") as db, db.cursor() as cursor:
    cursor.copy_from(io.StringIO("4\t\\N\n"), "notes", columns=("id", "note"))


async def load():
    db = await asyncpg.connect()
    assert await db.copy_records_to_table("notes", records=[(5, "asyncpg")]) == "COPY 1"
    await db.close()


asyncio.run(load())
