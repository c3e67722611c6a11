package io.lakegate.lake.duckdb;

import static io.lakegate.lake.TestLake.assertFails;
import static io.lakegate.lake.TestLake.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.RoutingFileIO;
import io.lakegate.lake.write.WriteOptions;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that DuckDB cannot simply read by field id, and partition specs that have changed. */
class ImportedFilesTest extends LakeTest {
  private static final Types.IntegerType INT = Types.IntegerType.get();
  private static final Types.StringType TEXT = Types.StringType.get();

  private static TableName mapped(List<String> partitionedBy, NestedField... columns) {
    TableName name =
        lake.create(
            new Schema(columns), PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    Table table = lake.table(name);
    partitionedBy.forEach(column -> table.updateSpec().addField(column).commit());
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    return name;
  }

  private static void add(TableName name, String rows, String options, Object... partition) {
    Table table = lake.table(name);
    Path file = LocalFiles.path(table.location()).resolve(UUID.randomUUID() + ".parquet");
    lake.reader.execute("COPY (" + rows + ") TO " + DuckDbSql.string(file.toString()) + options);
    DataFiles.Builder builder =
        DataFiles.builder(table.spec())
            .withPath(file.toString())
            .withFileSizeInBytes(file.toFile().length())
            .withRecordCount(lake.query(rows).size());
    if (partition.length > 0) {
      builder.withPartition(row(table.spec().partitionType(), partition));
    }
    table.newAppend().appendFile(builder.build()).commit();
  }

  @Test
  void namesAndPartitionValuesSurviveRenamesAndARewrite() {
    TableName name = mapped(List.of("p"), optional(1, "a", INT), optional(2, "p", TEXT));
    add(name, "SELECT 1 AS a, 9 AS file_row_number", "", "it's");
    add(name, "SELECT 2 AS a", "", (Object) null);
    add(name, "SELECT 3 AS a", "(FIELD_IDS {a: 1})", "numbered");
    lake.insert(name, "VALUES (4, 'ours')");
    lake.table(name)
        .updateSchema()
        .renameColumn("a", "b")
        .addColumn("c", INT, Literal.of(7))
        .commit();
    add(name, "SELECT 6 AS c, 5 AS b", "", "late");
    Table table = lake.table(name);
    String[] expected = {"1|it's|7", "2|NULL|7", "3|numbered|7", "4|ours|7", "5|late|6"};

    assertThat(lake.rows(name)).containsExactlyInAnyOrder(expected);
    assertThat(
            lake.query(
                "SELECT f1 FROM " + lake.relation(name) + " WHERE f2 = 'it''s' OR f2 IS NULL"))
        .containsExactly("1", "2");
    assertThat(lake.query("FROM " + lake.relation(name, 2) + " WHERE f2 = 'late'"))
        .containsExactly("late");
    List<DataFile> rewritten =
        lake.write(
            table,
            "FROM " + ReaderSql.relation(lake.reader, table, lake.files(name)),
            WriteOptions.of(table));
    table.updateProperties().remove(TableProperties.DEFAULT_NAME_MAPPING).commit();
    assertThat(lake.query("FROM " + ReaderSql.relation(lake.reader, table, rewritten)))
        .containsExactlyInAnyOrder(expected);
  }

  @Test
  void everyTypeOfPartitionValueIsRestored() {
    NestedField[] columns = {
      optional(1, "id", INT),
      optional(2, "b", Types.BooleanType.get()),
      optional(3, "x", Types.DoubleType.get()),
      optional(4, "n", Types.DecimalType.of(20, 9)),
      optional(5, "d", Types.DateType.get()),
      optional(6, "t", Types.TimeType.get()),
      optional(7, "ts", Types.TimestampType.withoutZone()),
      optional(8, "tz", Types.TimestampType.withZone()),
      optional(9, "u", Types.UUIDType.get()),
      optional(10, "bytes", Types.BinaryType.get()),
      optional(11, "s", TEXT),
      optional(12, "l", Types.ListType.ofOptional(13, INT))
    };
    TableName name =
        mapped(Stream.of(columns).map(NestedField::name).toList().subList(1, 11), columns);
    UUID uuid = UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7");
    add(
        name,
        "SELECT 1 AS id, [2] AS l",
        "",
        true,
        Double.NaN,
        new BigDecimal("0.000000001"),
        3_000_000,
        60_000_000L,
        -1L,
        1L,
        uuid,
        ByteBuffer.wrap(new byte[] {0, -1}),
        "NULL");
    String expected =
        "true|nan|0.000000001|10183-09-21|00:01:00|1969-12-31 23:59:59.999999|1970-01-01 00:00:00.000001+00|"
            + uuid
            + "|\\x00\\xFF|NULL";

    assertThat(
            lake.query(
                "FROM "
                    + lake.relation(name, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
                    + " WHERE f11 IS NOT NULL"))
        .containsExactly(expected);
    assertThat(lake.rows(name)).containsExactly("1|" + expected + "|[2]");
  }

  @Test
  void aPartitionValueIsPutIntoItsStruct() {
    TableName name =
        mapped(
            List.of("s.p"),
            optional(1, "s", Types.StructType.of(optional(2, "x", INT), optional(3, "p", TEXT))));
    add(name, "SELECT {x: 1} AS s", "", "a");
    add(name, "SELECT {x: 2} AS s", "", "b");

    assertThat(lake.rows(name)).containsExactly("{'x': 1, 'p': a}", "{'x': 2, 'p': b}");
  }

  @Test
  void filesOfManySchemasAreReadTogetherWhereThatIsSafe() {
    TableName name =
        mapped(
            List.of(),
            optional(1, "a", INT),
            optional(2, "s", Types.StructType.of(optional(3, "x", INT))));
    add(name, "SELECT -1 AS a, {x: 1} AS s", "");
    lake.table(name).updateSchema().addColumn("c", INT, Literal.of(7)).commit();
    List<String> expected = new ArrayList<>(List.of("-1|{'x': 1}|7"));
    for (int i = 0; i < 20; i++) {
      add(
          name,
          "SELECT %2$s %1$d AS a%1$d, {x: 1} AS s".formatted(i, i == 5 ? "0 AS unnumbered," : ""),
          "(FIELD_IDS {a%d: 1, s: {__duckdb_field_id: 2, x: 3}})".formatted(i));
      expected.add(i + "|{'x': 1}|7");
    }

    assertThat(lake.relation(name).split("read_parquet", -1)).hasSize(4);
    assertThat(lake.rows(name)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void nestedFieldsFollowTheMapping() {
    TableName name =
        mapped(
            List.of(),
            optional(1, "s", Types.StructType.of(optional(3, "x", INT), optional(4, "y", TEXT))),
            optional(
                2, "m", Types.MapType.ofOptional(5, 6, TEXT, Types.ListType.ofOptional(7, INT))));
    add(name, "SELECT {y: 'a', x: 1} AS s, MAP {'k': [2]} AS m", "");
    assertThat(lake.rows(name)).containsExactly("{'x': 1, 'y': a}|{k=[2]}");

    lake.table(name)
        .updateSchema()
        .renameColumn("s.x", "z")
        .updateColumn("s.x", Types.LongType.get())
        .addColumn("s", "w", INT)
        .commit();
    assertThat(lake.rows(name)).containsExactly("{'z': 1, 'y': a, 'w': NULL}|{k=[2]}");
  }

  @Test
  void textStoredAsBytesIsNotEscapedAndCaseMatters() {
    TableName name = mapped(List.of(), optional(1, "s", TEXT));
    add(name, "SELECT encode('é') AS s", "");
    add(name, "SELECT encode('ü') AS s", "(FIELD_IDS {s: 1})");
    add(name, "SELECT 'other' AS \"S\"", "");

    assertThat(lake.rows(name)).containsExactlyInAnyOrder("é", "ü", "NULL");
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "ORC"})
  void otherFormatsReadAsParquetDoes(FileFormat format) {
    Types.StructType struct = Types.StructType.of(optional(20, "x", INT));
    TableName name =
        lake.create(
            optional(1, "a", INT),
            optional(2, "x", Types.FloatType.get()),
            optional(3, "n", Types.DecimalType.of(38, 9)),
            optional(4, "d", Types.DateType.get()),
            optional(5, "t", Types.TimeType.get()),
            optional(6, "tz", Types.TimestampType.withZone()),
            optional(7, "u", Types.UUIDType.get()),
            optional(8, "f", Types.FixedType.ofLength(2)),
            optional(9, "l", Types.ListType.ofOptional(21, struct)));
    Table table = lake.table(name);
    var values =
        row(
            table.schema().asStruct(),
            1,
            Float.NaN,
            new BigDecimal("-1.000000001"),
            LocalDate.of(1500, 3, 1),
            LocalTime.of(1, 2, 3, 4000),
            OffsetDateTime.parse("1960-01-02T03:04:05.000006Z"),
            UUID.randomUUID(),
            new byte[] {1, -1},
            List.of(row(struct, 2)));
    for (FileFormat each : List.of(FileFormat.PARQUET, format)) {
      table
          .newAppend()
          .appendFile(
              TestLake.javaFile(
                  table,
                  each.addExtension(table.location() + "/x"),
                  each,
                  List.of(values, row(table.schema().asStruct()))))
          .commit();
    }
    table
        .updateSchema()
        .renameColumn("a", "b")
        .updateColumn("a", Types.LongType.get())
        .renameColumn("l.element.x", "y")
        .commit();
    table.updateSchema().addColumn("a", INT).commit();

    List<String> rows = lake.rows(name);
    assertThat(rows.get(0)).startsWith("1|nan|").endsWith("[{'y': 2}]|NULL");
    assertThat(rows.subList(2, 4)).isEqualTo(rows.subList(0, 2));
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "ORC"})
  void otherFormatsGetInitialDefaults(FileFormat format) {
    TableName name = mapped(List.of(), optional(1, "a", INT));
    Table table = lake.table(name);
    table
        .newAppend()
        .appendFile(
            TestLake.javaFile(
                table,
                format.addExtension(table.location() + "/x"),
                format,
                List.of(row(table.schema().asStruct(), 1))))
        .commit();
    table.updateSchema().addColumn("c", INT, Literal.of(7)).commit();

    if (format == FileFormat.ORC) {
      assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, "default", () -> lake.rows(name));
    } else {
      assertThat(lake.rows(name)).containsExactly("1|7");
    }
  }

  @Test
  void filtersAndDeletesHoldAcrossSpecsAndADroppedSource() {
    Schema schema =
        new Schema(
            optional(1, "id", INT), optional(2, "d", Types.DateType.get()), optional(3, "p", TEXT));
    TableName name =
        lake.create(
            schema, PartitionSpec.builderFor(schema).month("d").identity("p").build(), Map.of());
    lake.insert(
        name,
        "VALUES (1, DATE '2020-01-01', 'a'), (2, DATE '2020-01-31', 'a'), (2, DATE '2020-01-31', 'b'), (3, NULL, NULL)");
    Table table = lake.table(name);
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(
                table,
                FileFormat.PARQUET,
                table.spec(),
                row(table.spec().partitionType(), 600, "b"),
                List.of("id"),
                2))
        .commit();
    table
        .updateSpec()
        .removeField("d_month")
        .removeField("p")
        .addField(Expressions.day("d"))
        .commit();
    lake.insert(name, "VALUES (4, DATE '2020-01-31', 'a'), (5, NULL, 'a')");
    Function<ScanFilter, List<String>> ids =
        filter ->
            lake.query(
                "SELECT f1 FROM " + lake.relation(TableRef.of(name), filter) + " ORDER BY 1");
    ScanFilter lastDay =
        new ScanFilter.Compare(2, ScanFilter.Operator.EQ, LocalDate.of(2020, 1, 31));

    assertThat(ids.apply(lastDay)).containsExactly("1", "2", "4");
    table.updateSchema().deleteColumn("p").commit();
    assertThat(ids.apply(lastDay)).containsExactly("1", "2", "4");
    assertThat(ids.apply(new ScanFilter.IsNull(2))).containsExactly("3", "5");
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://host/a.parquet, hdfs://",
    "gs://bucket/a.parquet, GCS are not installed",
    "abfss://c@a/a.parquet, ADLS are not installed"
  })
  void otherStoresAreRefusedByName(String location, String message) {
    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED, message, () -> new RoutingFileIO().newInputFile(location));
  }
}
