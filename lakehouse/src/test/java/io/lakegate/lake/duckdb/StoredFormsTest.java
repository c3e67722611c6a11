package io.lakegate.lake.duckdb;

import static io.lakegate.lake.TestLake.assertFails;
import static io.lakegate.lake.TestLake.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.ForeignFiles;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.Demand;
import io.lakegate.lake.scan.FileScan;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a file stores a value, and whichever way it is asked for, it is one value or refused. */
class StoredFormsTest extends LakeTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Type LONG = Types.LongType.get();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int32 | (INTEGER(8,false))  | int  | 255 | 255
          int32 | (INTEGER(16,false)) | long | 65535 | 65535
          int32 | (INTEGER(8,true))   | int  | -128 | -128
          int32 | (INTEGER(32,false)) | long | -1294967296 | 3000000000
          int32 | (INTEGER(32,false)) | int  | 2147483647 | 2147483647
          int64 | (INTEGER(64,false)) | long | 9223372036854775807 | 9223372036854775807
          int64 | (INTEGER(64,false)) | decimal(20,0) | -1 | 18446744073709551615
          int32 | (DECIMAL(5,2)) | decimal(20,2) | -12345 | -123.45
          int32 | (DATE) | timestamp | 1 | 1970-01-02 00:00:00
          int64 | (TIMESTAMP(MILLIS,true))  | timestamptz | -1 | 1969-12-31 23:59:59.999+00
          int64 | (TIMESTAMP(MILLIS,false)) | timestamptz | 1 | 1970-01-01 00:00:00.001+00
          int64 | (TIMESTAMP(NANOS,false))  | timestamp | 1999 | 1970-01-01 00:00:00.000001
          int64 | (TIMESTAMP(NANOS,true))   | timestamptz | -1 | 1969-12-31 23:59:59.999999+00
          int96 | | timestamp   | 1999 | 1969-12-31 00:00:00.000001
          int96 | | timestamptz | 1999 | 1969-12-31 00:00:00.000001+00
          int32 | (TIME(MILLIS,true))  | time | 5 | 00:00:00.005
          int32 | (TIME(MILLIS,false)) | time | 5 | 00:00:00.005
          int64 | (TIME(NANOS,false))  | time | 86399999999999 | 23:59:59.999999
          int64 | (TIME(NANOS,true))   | time | 86399999999999 | 23:59:59.999999
          binary | | string | é | é
          binary | (ENUM) | string | é | é
          binary | (JSON) | string | "é" | "é"
          binary | (STRING) | binary | é | \\xC3\\xA9
          fixed_len_byte_array(16) | | uuid | 0123456789abcdef | 30313233-3435-3637-3839-616263646566
          """)
  void aValueIsTheSameAtEveryDepthAndInEveryKindOfScan(
      String physical, String annotation, String type, String stored, String expected) {
    for (boolean numbered : List.of(false, true)) {
      TableName name = everywhere(physical, annotation, type, stored, numbered);
      String parts = "SELECT f1, f2.x, f3[1], map_values(f4)[1] FROM ";
      String all = String.join("|", expected, expected, expected, expected);
      assertThat(lake.query(parts + lake.relation(name))).containsExactly(all);
      assertThat(lake.query(parts + lookup(name))).containsExactly(all);
      assertThat(lake.query("FROM " + lake.relation(name, 1) + " WHERE f1 = '" + expected + "'"))
          .containsExactly(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int32 | (INTEGER(32,false)) | int  | -1 | NUMERIC_OUT_OF_RANGE | uint32
          int64 | (INTEGER(64,false)) | long | -1 | NUMERIC_OUT_OF_RANGE | uint64
          int64 | | int | 2147483648 | NUMERIC_OUT_OF_RANGE | int64
          int32 | (DECIMAL(5,3)) | decimal(5,2) | 1 | FEATURE_NOT_SUPPORTED | decimal(5, 3)
          int64 | | double | 1 | FEATURE_NOT_SUPPORTED | int64
          int64 | | timestamp | 1 | FEATURE_NOT_SUPPORTED | int64
          int64 | (TIMESTAMP(MICROS,true)) | date | 1 | FEATURE_NOT_SUPPORTED | timestamp
          binary | (STRING) | int | 1 | FEATURE_NOT_SUPPORTED | text
          """)
  void whatTheColumnCannotHoldIsRefusedByName(
      String physical, String annotation, String type, String stored, ErrorCode code, String kind) {
    TableName name = everywhere(physical, annotation, type, stored, true);
    List<String> paths = List.of("v", "s.x", "l.element", "m.value");
    for (int id = 1; id <= paths.size(); id++) {
      int column = id;
      assertFails(
          code,
          "column \"" + paths.get(id - 1) + "\"",
          () -> lake.query("FROM " + lake.relation(name, column)));
    }
    assertFails(code, kind, () -> lake.query("FROM " + lookup(name)));
  }

  /** A table whose one row has the value as a column, and in a struct, a list and a map. */
  private static TableName everywhere(
      String physical, String annotation, String typeName, String stored, boolean numbered) {
    Type type = Types.fromPrimitiveString(typeName);
    TableName name =
        lake.create(
            optional(1, "v", type),
            optional(2, "s", StructType.of(optional(5, "x", type))),
            optional(3, "l", ListType.ofOptional(6, type)),
            optional(4, "m", MapType.ofOptional(7, 8, INT, type)));
    String fields =
        """
        optional %1$s v %2$s = 1;
        optional group s = 2 {optional %1$s x %2$s = 5;}
        optional group l (LIST) = 3 {repeated group list {optional %1$s item %2$s = 6;}}
        optional group m (MAP) = 4 {
          repeated group entries {required int32 key = 7; optional %1$s value %2$s = 8;}}
        """
            .formatted(physical, annotation == null ? "" : annotation);
    Consumer<Group> fill =
        row -> {
          put(row, "v", physical, stored);
          put(row.addGroup("s"), "x", physical, stored);
          put(row.addGroup("l").addGroup(0), "item", physical, stored);
          put(row.addGroup("m").addGroup(0).append("key", 1), "value", physical, stored);
        };
    ForeignFiles.add(
        lake.table(name), numbered ? fields : fields.replaceAll("= \\d", ""), List.of(fill));
    return name;
  }

  private static void put(Group group, String field, String physical, String value) {
    switch (physical) {
      case "int32" -> group.add(field, Integer.parseInt(value));
      case "int64" -> group.add(field, Long.parseLong(value));
      case "int96" -> group.add(field, new NanoTime(2_440_587, Long.parseLong(value)));
      default -> group.add(field, Binary.fromString(value));
    }
  }

  /** The whole table, read as a lookup is. */
  private static String lookup(TableName name) {
    FileScan plan = (FileScan) lake.plan(TableRef.of(name), ScanFilter.ALL);
    String sql =
        ParquetRelation.columnsOnly(
            lake.reader,
            ReadSource.of(plan.table().io(), plan.schema(), plan.table().metadata().properties()),
            plan.schema().columns(),
            plan.files(),
            Purpose.LOOKUP,
            Demand.all(List.of(), new Transfer.Count()));
    // The schema may be in a variable of that connection.
    lake.reader.execute("CREATE OR REPLACE TABLE looked_up AS FROM " + sql);
    return "looked_up";
  }

  @Test
  void oldLayoutsOfListsAreRead() {
    TableName name =
        lake.create(
            optional(1, "a", ListType.ofRequired(10, LONG)),
            optional(2, "b", ListType.ofRequired(11, StructType.of(optional(20, "x", INT)))),
            optional(3, "c", ListType.ofRequired(12, StructType.of(optional(21, "x", INT)))),
            optional(4, "d", ListType.ofRequired(13, INT)),
            optional(5, "e", ListType.ofRequired(14, ListType.ofRequired(22, INT))),
            optional(6, "f", ListType.ofOptional(15, INT)),
            optional(
                7,
                "g",
                ListType.ofRequired(
                    16, StructType.of(optional(23, "y", INT), optional(24, "x", INT)))));
    ForeignFiles.add(
        lake.table(name),
        """
        optional group a (LIST) {repeated int32 array;}
        optional group b (LIST) {repeated group array {optional int32 x;}}
        optional group c (LIST) {repeated group c_tuple {optional int32 x;}}
        repeated int32 d;
        optional group e (LIST) {repeated group array (LIST) {repeated int32 array;}}
        optional group f (LIST) {repeated group bag {optional int32 array_element;}}
        optional group g (LIST) {repeated group pair {optional int32 x; optional int32 y;}}
        """,
        List.of(
            row -> {
              row.addGroup("a").append("array", 1).append("array", 2);
              row.addGroup("b").addGroup(0);
              row.addGroup("c").addGroup(0).append("x", 3);
              row.append("d", 4);
              row.addGroup("e").addGroup(0).append("array", 5);
              row.addGroup("f").addGroup(0);
              row.addGroup("g").addGroup(0).append("x", 6).append("y", 7);
            },
            row -> {}));
    assertThat(lake.rows(name))
        .containsExactly(
            "[1, 2]|[{'x': NULL}]|[{'x': 3}]|[4]|[[5]]|[NULL]|[{'y': 7, 'x': 6}]",
            "NULL|NULL|NULL|[]|NULL|NULL|NULL");
  }

  @Test
  void namesThatDifferInCaseStayApart() {
    TableName name =
        lake.create(optional(1, "S", StructType.of(optional(3, "X", INT))), optional(2, "i", INT));
    ForeignFiles.add(
        lake.table(name),
        """
        optional int32 s; optional int32 file_index; optional int32 i;
        optional group S {optional int32 x; optional int32 X;}
        """,
        List.of(row -> row.append("s", 1).append("i", 2).addGroup("S").append("x", 3).add("X", 4)));
    assertThat(lake.rows(name)).containsExactly("{'X': 4}|2");
  }

  @Test
  void aStructKeepsItsNullsWhenAllItsFieldsAreReplaced() {
    StructType inner = StructType.of(optional(10, "a", LONG));
    StructType item = StructType.of(optional(11, "a", LONG));
    StructType value = StructType.of(optional(12, "a", LONG));
    TableName name =
        lake.create(
            new Schema(
                optional(
                    1,
                    "s",
                    StructType.of(
                        optional(2, "k", LONG),
                        optional(3, "n", inner),
                        optional(4, "l", ListType.ofOptional(6, item)),
                        optional(5, "m", MapType.ofOptional(7, 8, INT, value))))),
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "3"));
    StructType outer = lake.table(name).schema().findType("s").asStructType();
    Map<Integer, Object> nullValue = new HashMap<>();
    nullValue.put(1, null);
    lake.javaAppendRow(name, row(outer, 1L, null, Arrays.asList(null, row(item, 5L)), nullValue));
    lake.javaAppendRow(name, row(outer, 2L, row(inner), null, Map.of(1, row(value, 6L))));
    Table table = lake.table(name);
    table
        .updateSchema()
        .addColumn("s.n", "b", LONG)
        .addColumn("s.l.element", "b", LONG)
        .addColumn("s.m.value", "b", LONG, Literal.of(7L))
        .commit();
    table
        .updateSchema()
        .deleteColumn("s.n.a")
        .deleteColumn("s.l.element.a")
        .deleteColumn("s.m.value.a")
        .commit();

    String[] expected = {
      "{'k': 1, 'n': NULL, 'l': [NULL, {'b': NULL}], 'm': {1=NULL}}",
      "{'k': 2, 'n': {'b': NULL}, 'l': NULL, 'm': {1={'b': 7}}}"
    };
    assertThat(lake.rows(name)).containsExactly(expected);
    assertThat(lake.query("FROM " + lookup(name))).containsExactly(expected);
    assertThat(lake.query("SELECT f1.k FROM " + lake.relation(name) + " WHERE f1.n IS NULL"))
        .containsExactly("1");
  }

  /** Iceberg's Java library makes no such change, but its specification lets other writers. */
  @Test
  void aKeyWhoseFieldsAreReplacedIsReadUnlessKeysCollide() {
    StructType key = StructType.of(optional(4, "a", INT));
    TableName name = lake.create(optional(1, "m", MapType.ofOptional(2, 3, key, INT)));
    lake.javaAppendRow(name, Map.of(row(key, 1), 2));
    lake.javaAppendRow(name, (Object) null);
    Schema replaced =
        new Schema(
            optional(1, "m", MapType.ofOptional(2, 3, StructType.of(optional(5, "b", INT)), INT)));
    Schema first = lake.table(name).schema();
    setSchema(name, replaced);
    assertThat(lake.rows(name)).containsExactly("{{'b': NULL}=2}", "NULL");

    setSchema(name, first);
    lake.javaAppendRow(name, Map.of(row(key, 1), 2, row(key, 2), 3));
    setSchema(name, replaced);
    assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, "column \"m\" has a map", () -> lake.rows(name));
  }

  private static void setSchema(TableName name, Schema schema) {
    TableOperations operations = ((HasTableOperations) lake.table(name)).operations();
    TableMetadata base = operations.current();
    operations.commit(base, base.updateSchema(schema));
  }

  @Test
  void boundsThatAnImporterCopiedFromTheFooterHideNoRow() {
    Type timestamp = Types.TimestampType.withoutZone();
    TableName name =
        lake.create(
            optional(1, "u", LONG), optional(2, "ms", timestamp), optional(3, "ns", timestamp));
    Table table = lake.table(name);
    long millis = 1_577_836_800_000L;
    Map<Integer, ByteBuffer> raw =
        Map.of(
            1, Conversions.toByteBuffer(INT, -1294967296),
            2, Conversions.toByteBuffer(LONG, millis),
            3, Conversions.toByteBuffer(LONG, millis * 1_000_000));
    ForeignFiles.add(
        table,
        ForeignFiles.write(
                table,
                """
                optional int32 u (INTEGER(32,false)); optional int64 ms (TIMESTAMP(MILLIS,false));
                optional int64 ns (TIMESTAMP(NANOS,false));
                """,
                List.of(
                    row ->
                        row.append("u", -1294967296)
                            .append("ms", millis)
                            .append("ns", millis * 1_000_000)))
            .withMetrics(new Metrics(1L, null, null, null, null, raw, raw))
            .build());
    LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0);
    ScanFilter all =
        new ScanFilter.And(
            List.of(
                new ScanFilter.Compare(1, ScanFilter.Operator.EQ, 3_000_000_000L),
                new ScanFilter.Compare(2, ScanFilter.Operator.EQ, time),
                new ScanFilter.Compare(3, ScanFilter.Operator.EQ, time)));
    assertThat(lake.query("FROM " + lake.relation(TableRef.of(name), all)))
        .containsExactly("3000000000|2020-01-01 00:00:00|2020-01-01 00:00:00");
  }
}
