"""Writes the same kinds of rows in every form that pyarrow has, into the given folder.

NAME.parquet has a form, and NAME.plain has its values in the types that Iceberg's writers use.
NAME.positions and NAME.keys delete its rows 1 and 2, and are in the same codec and encodings.
"""

import random
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 1500
folder = sys.argv[1]
random.seed(1)


def cycle(values, kind):
    values = [*values, None]
    return pa.array([values[n % len(values)] for n in range(ROWS)], kind)


def integers(kind):
    signed = pa.types.is_signed_integer(kind)
    bits = kind.bit_width - signed
    return cycle([-(2**bits) * signed, min(2**bits, 2**63) - 1, 0, 7], kind)


def decimals(kind):
    most = Decimal((0, (9,) * kind.precision, -kind.scale))
    return cycle([most, most.copy_negate(), Decimal("-0.01"), Decimal(0)], kind)


def times(unit, zone):
    if unit == "ns":
        return cycle([-1, 1999, 2**63 - 1, 1 - 2**63], pa.timestamp(unit, zone))
    second = {"s": 1, "ms": 10**3, "us": 10**6}[unit]
    return cycle([-1, -62135596800 * second, 253402300800 * second - 1], pa.timestamp(unit, zone))


def plain(column, kind):
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        return pa.array([n and n // 1000 for n in column.cast("int64").to_pylist()], kind)
    return column.cast(kind, safe=not pa.types.is_time(kind))


FLOATS = [float("nan"), float("-inf"), -0.0, 0.5]
TEXTS = ["", "é\0", "x" * 300]
LISTS = [[], [None], [1, 4000000000]]
PAIR = pa.struct([("x", pa.int64()), ("y", pa.string())])
usual = {
    "id": pa.array(range(ROWS), pa.int64()),
    "b": cycle([True, False, False], pa.bool_()),
    "i": integers(pa.int32()),
    "l": integers(pa.int64()),
    "f": cycle(FLOATS, pa.float32()),
    "d": cycle(FLOATS, pa.float64()),
    "d9": decimals(pa.decimal128(9, 2)),
    "d18": decimals(pa.decimal128(18, 2)),
    "d38": decimals(pa.decimal128(38, 2)),
    "day": cycle([-719162, -1, 2932896], pa.date32()),
    "t": cycle([0, 86399999999], pa.time64("us")),
    "ts": times("us", None),
    "tz": times("us", "UTC"),
    "s": cycle(TEXTS, pa.string()),
    "bin": cycle([b"", b"\xff\0"], pa.binary()),
    "fx": cycle([b"\xff\0\1", b"abc"], pa.binary(3)),
    "u": cycle([b"\xff" * 16, bytes(16)], pa.binary(16)).cast(pa.uuid()),
    "list": cycle(LISTS, pa.list_(pa.int64())),
    "map": cycle([[], [("a", None), ("b", 1)]], pa.map_(pa.string(), pa.int64())),
    "pairs": cycle([[None, {"x": 1}], [{"y": ""}]], pa.list_(PAIR)),
    "padding": pa.array([random.randbytes(200) for _ in range(ROWS)]),
}


def encoded(**encodings):
    columns = {name: kind for kind, names in encodings.items() for name in names.split()}
    return {"use_dictionary": False, "column_encoding": columns}


forms = {}
for codec in ["none", "snappy", "gzip", "brotli", "lz4", "zstd"]:
    forms[codec] = {"compression": codec}, {}
    forms[codec + "_v2"] = {"compression": codec, "data_page_version": "2.0"}, {}
forms |= {
    "delta": (
        encoded(
            RLE="b",
            DELTA_BINARY_PACKED="id i l day t ts tz list.list.element",
            DELTA_BYTE_ARRAY="s fx u d9 d38 file_path",
            DELTA_LENGTH_BYTE_ARRAY="bin",
        ),
        {},
    ),
    "split": (encoded(BYTE_STREAM_SPLIT="id i l f d day t ts pos"), {}),
    "split_bytes": (encoded(BYTE_STREAM_SPLIT="fx u d9 d38"), {}),
    "indexed": ({"write_page_index": True, "write_page_checksum": True, "data_page_size": 64}, {}),
    "bare": ({"write_statistics": False, "use_compliant_nested_type": False}, {}),
    "integer_decimals": ({"store_decimal_as_integer": True}, {}),
    "int96": ({"use_deprecated_int96_timestamps": True}, {}),
    "int96_nanos": ({"use_deprecated_int96_timestamps": True}, {"ts": times("ns", None)}),
    "first_version": ({"version": "1.0"}, {"i": integers(pa.uint16()), "l": integers(pa.uint32())}),
    "narrow": (
        {},
        {
            "i": integers(pa.int8()),
            "l": integers(pa.int16()),
            "f": cycle(FLOATS, pa.float32()).cast(pa.float16()),
            "d": cycle(FLOATS, pa.float32()),
            "d18": decimals(pa.decimal32(5, 2)),
            "d38": decimals(pa.decimal64(12, 2)),
        },
    ),
    "unsigned": (
        {},
        {
            "id": usual["id"].cast(pa.uint32()),
            "i": integers(pa.uint8()),
            "l": integers(pa.uint32()),
            "list": cycle(LISTS, pa.list_(pa.uint32())),
        },
    ),
    "large": (
        {},
        {
            "l": integers(pa.uint64()),
            "d38": decimals(pa.decimal256(38, 2)),
            "s": cycle(TEXTS, pa.large_string()).dictionary_encode(),
            "list": cycle(LISTS, pa.large_list(pa.int64())),
        },
    ),
    "millis": (
        {},
        {
            "t": cycle([0, 86399999], pa.time32("ms")),
            "ts": times("ms", None),
            "tz": times("s", "Asia/Tokyo"),
        },
    ),
    "nanos": (
        {},
        {
            "t": cycle([999, 86399999999999], pa.time64("ns")),
            "ts": times("ns", None),
            "tz": times("ns", "UTC"),
        },
    ),
    "nulls": ({}, {name: pa.nulls(ROWS) for name in ["i", "s", "list"]}),
}


def numbered(columns, ids):
    fields = zip(columns.items(), ids)
    schema = [pa.field(name, column.type, metadata={"PARQUET:field_id": str(id)}) for (name, column), id in fields]
    return pa.table(columns, pa.schema(schema))


for name, (options, own) in forms.items():
    path = f"{folder}/{name}"
    columns = usual | own
    pq.write_table(pa.table(columns), path + ".parquet", row_group_size=ROWS // 2, **options)
    same = {key: plain(column, usual[key].type) for key, column in own.items()}
    pq.write_table(pa.table(usual | same), path + ".plain")
    positions = {"file_path": pa.array([path + ".parquet"]), "pos": pa.array([1])}
    pq.write_table(numbered(positions, [2147483546, 2147483545]), path + ".positions", **options)
    keys = {key: columns[key].slice(2, 1) for key in ["id", "i", "l"]}
    pq.write_table(numbered(keys, [1, 3, 4]), path + ".keys", **options)
