"""Uses Lakegate through pyarrow's Flight client. Arguments: the address, and ana's password."""

import datetime
import decimal
import sys
import time

import pyarrow as pa
from pyarrow import flight

client = flight.connect(sys.argv[1])
token = client.authenticate_basic_token("ana", sys.argv[2])
options = flight.FlightCallOptions(headers=[token, (b"endpoint", b"lakegate")], timeout=60)


def start(command):
    info = client.get_flight_info(flight.FlightDescriptor.for_command(command), options)
    return info, client.do_get(info.endpoints[0].ticket, options)


def query(command):
    info, reader = start(command)
    table = reader.read_all()
    table.validate(full=True)
    assert table.schema.equals(info.schema, check_metadata=True), (table.schema, info.schema)
    return table


# pyarrow has no Flight SQL client, and the few messages needed here hold nothing but strings.
def field(number, value):
    assert len(value) < 1 << 14
    return bytes([number << 3 | 2, len(value) & 127 | 128, len(value) >> 7]) + value


def message(name, first):
    url = b"type.googleapis.com/arrow.flight.protocol.sql." + name.encode()
    return field(1, url) + field(2, field(1, first))


def with_parameters(sql, *values):
    request = message("ActionCreatePreparedStatementRequest", sql.encode())
    (result,) = client.do_action(flight.Action("CreatePreparedStatement", request), options)
    body = result.body.to_pybytes()
    at = body.index(b"\x0a\x24") + 2
    command = message("CommandPreparedStatementQuery", body[at : at + 0x24])
    batch = pa.record_batch(list(values), names=[str(i) for i in range(len(values))])
    writer, _ = client.do_put(flight.FlightDescriptor.for_command(command), batch.schema, options)
    writer.write_batch(batch)
    writer.close()
    return [tuple(row.values()) for row in query(command).to_pylist()]


low, high, nulls = query(message("CommandStatementQuery", b"SELECT * FROM kinds ORDER BY id")).to_pylist()
assert low["ts"] == datetime.datetime(1969, 12, 31, 23, 59, 59, 999999), low
assert low["tz"] == low["ts"].replace(tzinfo=datetime.timezone.utc), low
assert high["n"] == decimal.Decimal("9" * 28 + "." + "9" * 10), high
assert (high["list"], high["map"], high["struct"]) == ([1, None], [("k", 7)], {"x": 1, "y": "why"})
assert set(nulls.values()) == {3, None}, nulls
assert query("SELECT * FROM kinds WHERE false").num_rows == 0
assert query("SELECT n FROM generate_series(1, 100000) n").num_rows == 100_000
assert query(message("CommandGetTables", b"lakegate")).column("table_name").to_pylist() == ["kinds"]
facts = query(field(1, b"type.googleapis.com/arrow.flight.protocol.sql.CommandGetSqlInfo"))
assert facts.to_pylist()[0] == {"info_name": 0, "value": "Lakegate"}

values = (2**40, 0.1, "é", b"\0", True, low["day"], high["t"], low["ts"], low["tz"], [1, None], ["a\\\"", None])
sql = "SELECT " + ", ".join(f"? AS c{i}" for i in range(len(values)))
assert with_parameters(sql, *(pa.array([value]) for value in values)) == [values]
assert with_parameters(
    "SELECT id FROM kinds WHERE s = ? AND ts < date '2000-01-01' + ? AND id = ANY(?)",
    pa.array([""]).dictionary_encode(),
    pa.array([datetime.timedelta(hours=1)]),
    pa.array([[1, 2]]),
) == [(1,)]

_, reader = start("SELECT count(*) FROM kinds, generate_series(1, 3000000) x, generate_series(1, 3000000) y WHERE (id + x + y) % 7 = 8")
options = flight.FlightCallOptions(headers=[client.authenticate_basic_token("ana", sys.argv[2])], timeout=60)


def wait_for(sql, value):
    deadline = time.monotonic() + 60
    while query(sql).column(0).to_pylist() != [value]:
        assert time.monotonic() < deadline, sql


wait_for("SELECT running FROM system.engines", 1)
reader.cancel()
wait_for("SELECT status FROM system.queries WHERE sql LIKE '% = 8'", "cancelled")
