package io.lakegate.lake.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.EdgeValues;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.duckdb.FilterSql;
import io.lakegate.lake.duckdb.ReaderSql;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PruningTest extends LakeTest {
  private static final Schema SCHEMA = EdgeValues.schema();

  /** The values are listed in SQL's order, so their positions say what each filter must keep. */
  @ParameterizedTest
  @ValueSource(strings = {"java", "duckdb", "identity", "transforms"})
  void neverLosesAMatchingRow(String layout) {
    TableName name = table(layout);
    long pruned = 0;
    for (NestedField field : SCHEMA.columns().subList(1, SCHEMA.columns().size())) {
      List<Object> values = EdgeValues.BY_TYPE.get(field.type());
      int id = field.fieldId();
      for (Object value : values) {
        if (value.toString().equals("NaN")) {
          continue;
        }
        for (Operator operator : Operator.values()) {
          ScanFilter filter = new ScanFilter.Compare(id, operator, sqlValue(value));
          pruned +=
              check(
                  name,
                  filter,
                  n ->
                      n < values.size()
                          && holds(operator, rank(values, values.get(n)) - rank(values, value)));
        }
        check(
            name,
            new ScanFilter.In(id, List.of(sqlValue(value), sqlValue(values.get(0)))),
            n -> n == 0 || n == values.indexOf(value));
        if (value instanceof String text) {
          check(
              name,
              new ScanFilter.StartsWith(id, text),
              n -> n < values.size() && values.get(n).toString().startsWith(text));
        }
      }
      check(name, new ScanFilter.IsNull(id), n -> n >= values.size());
      check(name, new ScanFilter.NotNull(id), n -> n < values.size());
    }
    assertThat(pruned).isGreaterThan(1000);
  }

  /** Filters as DuckDB pushes them into the files' row groups. */
  @ParameterizedTest
  @ValueSource(strings = {"java", "duckdb"})
  void duckDbKeepsTheSameRowsWithAndWithoutPushdown(String layout) {
    String relation = lake.relation(table(layout));
    for (String filter :
        List.of(
            "f5 <> 2",
            "f6 <> 2",
            "f5 > 1e30",
            "f6 > 1e308",
            "f6 = 0",
            "f5 >= 0",
            "f6 <= -0.0",
            "f6 = 'NaN'",
            "f6 IS NULL",
            "f16 > '7fffffff-ffff-4fff-bfff-ffffffffffff'",
            "f16 < '80000000-0000-4000-8000-000000000000'",
            "f15 = '😀'",
            "f15 > 'é'",
            "f10 < 0",
            "f17 > '\\x7F'::BLOB")) {
      assertThat(lake.query("SELECT f1 FROM " + relation + " WHERE " + filter))
          .as(filter)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              lake.query(
                  "SELECT unnest(list_filter(list(CASE WHEN "
                      + filter
                      + " THEN f1 END), lambda n: n IS NOT NULL)) FROM "
                      + relation));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "duckdb", "identity"})
  void aLookupReadsWhatAnyOtherQueryReads(String layout) {
    TableName name = table(layout);
    for (NestedField field : SCHEMA.columns().subList(1, SCHEMA.columns().size())) {
      for (Object value : EdgeValues.BY_TYPE.get(field.type())) {
        if (!value.toString().equals("NaN")) {
          ScanFilter filter = new ScanFilter.Compare(field.fieldId(), Operator.EQ, sqlValue(value));
          FileScan plan = (FileScan) lake.plan(TableRef.of(name), filter);
          String where = " WHERE " + FilterSql.of(filter, plan.schema());
          assertThat(
                  TestLake.query(
                      lake.reader, "FROM " + ReaderSql.onlyRelation(lake.reader, plan) + where))
              .as(where)
              .isNotEmpty()
              .isEqualTo(lake.query("FROM " + ReaderSql.relation(lake.reader, plan) + where));
        }
      }
    }
  }

  @Test
  void aRepeatedScanOfManyFilesFollowsTheSnapshot() {
    TableName name = lake.create(NestedField.optional(1, "id", Types.LongType.get()));
    ScanFilter low = new ScanFilter.Compare(1, Operator.LT, 10L);
    appendImaginaryFiles(name, 1500);
    long first = lake.table(name).currentSnapshot().snapshotId();
    assertThat(List.of(size(name, low).files(), size(name, low).files())).containsOnly(10L);
    assertThat(size(name, new ScanFilter.Compare(1, Operator.LT, 11L)).files()).isEqualTo(11);

    appendImaginaryFiles(name, 3);
    assertThat(size(name, low).files()).isEqualTo(13);
    lake.table(name).manageSnapshots().rollbackTo(first).commit();
    assertThat(size(name, low).files()).isEqualTo(10);
  }

  /** Each holds one id, from 0. */
  private static void appendImaginaryFiles(TableName name, int count) {
    AppendFiles append = lake.table(name).newAppend();
    for (long id = 0; id < count; id++) {
      Map<Integer, ByteBuffer> bound =
          Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id));
      append.appendFile(
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath("file:/none/" + count + "-" + id + ".parquet")
              .withFileSizeInBytes(100)
              .withMetrics(new Metrics(1L, null, null, null, null, bound, bound))
              .build());
    }
    append.commit();
  }

  @Test
  void prunesByPartitionAloneAndByLongLists() {
    Schema schema = new Schema(NestedField.optional(1, "id", Types.LongType.get()));
    TableName buckets =
        lake.create(
            schema,
            PartitionSpec.builderFor(schema).bucket("id", 8).build(),
            Map.of("write.metadata.metrics.default", "none"));
    lake.insert(buckets, "FROM range(1000)");
    TableName ranges = lake.create(schema, PartitionSpec.unpartitioned(), Map.of());
    LongStream.range(0, 4)
        .forEach(i -> lake.insert(ranges, "FROM range(" + i * 100 + ", " + (i + 1) * 100 + ")"));
    List<Object> many = LongStream.range(350, 50_000).<Object>mapToObj(Long::valueOf).toList();
    ScanFilter manyTerms =
        new ScanFilter.Or(
            many.stream()
                .<ScanFilter>map(id -> new ScanFilter.Compare(1, Operator.EQ, id))
                .toList());

    assertThat(size(buckets, new ScanFilter.Compare(1, Operator.EQ, 5L)).files()).isOne();
    assertThat(size(buckets, manyTerms).files()).isEqualTo(8);
    assertThat(size(ranges, new ScanFilter.In(1, many)))
        .isEqualTo(size(ranges, manyTerms))
        .satisfies(size -> assertThat(size.rows()).isEqualTo(100))
        .satisfies(size -> assertThat(size.bytes()).isPositive());
    assertThat(size(ranges, ScanFilter.NONE)).isEqualTo(ScanPlan.Size.EMPTY);
  }

  @Test
  void prunesAcrossWideningAndPartitionEvolution() {
    Schema schema =
        new Schema(
            NestedField.optional(1, "id", Types.IntegerType.get()),
            NestedField.optional(2, "d", Types.DateType.get()));
    TableName name =
        lake.create(
            schema, PartitionSpec.builderFor(schema).identity("id").month("d").build(), Map.of());
    lake.insert(name, "VALUES (1, '2024-01-05'), (2, '2024-02-05')");
    assertThat(size(name, new ScanFilter.Compare(1, Operator.EQ, 1L)).files()).isOne();

    lake.table(name)
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .renameColumn("d", "day")
        .commit();
    lake.table(name).updateSpec().removeField("d_month").addField(Expressions.day("day")).commit();
    lake.insert(name, "VALUES (5000000000, '2024-02-05'), (1, NULL)");

    assertThat(size(name, new ScanFilter.Compare(1, Operator.EQ, 1L)).files()).isEqualTo(2);
    assertThat(
            lake.query(
                "FROM "
                    + lake.relation(
                        TableRef.of(name),
                        new ScanFilter.Compare(2, Operator.GE, LocalDate.of(2024, 2, 1)))))
        .containsExactlyInAnyOrder("2|2024-02-05", "5000000000|2024-02-05");
  }

  private static ScanPlan.Size size(TableName name, ScanFilter filter) {
    return lake.plan(TableRef.of(name), filter).size();
  }

  private static final Map<String, List<Integer>> ROWS_OF_FILE = new HashMap<>();

  /** Returns how many files were pruned. */
  private static long check(TableName name, ScanFilter filter, IntPredicate matches) {
    FileScan plan = (FileScan) lake.plan(TableRef.of(name), filter);
    List<Integer> kept =
        plan.files().stream().flatMap(file -> ROWS_OF_FILE.get(file.location()).stream()).toList();
    assertThat(IntStream.range(0, 12).filter(matches).filter(n -> !kept.contains(n)))
        .as("rows lost by %s", filter)
        .isEmpty();
    return size(name, ScanFilter.ALL).files() - plan.size().files();
  }

  private static TableName table(String layout) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(SCHEMA);
    for (NestedField field : SCHEMA.columns()) {
      if (layout.equals("identity")) {
        spec.identity(field.name());
      } else if (layout.equals("transforms")) {
        switch (field.type().typeId()) {
          case INTEGER, LONG, STRING, DECIMAL, BINARY ->
              spec.truncate(field.name(), 2).bucket(field.name(), 4);
          case DATE -> spec.month(field.name());
          case TIMESTAMP -> spec.hour(field.name());
          case UUID, TIME -> spec.bucket(field.name(), 4);
          default -> spec.alwaysNull(field.name());
        }
      }
    }
    TableName name = lake.create(SCHEMA, spec.build(), Map.of());
    List<Record> rows = EdgeValues.rows();
    List<List<Record>> groups =
        List.of(
            rows.subList(0, 2),
            rows.subList(2, 3),
            rows.subList(3, 5),
            List.of(rows.get(5), rows.get(7)),
            rows.subList(6, 7),
            rows.subList(8, 12));
    if (layout.equals("duckdb")) {
      String source = lake.relation(table("java"));
      groups.forEach(
          group ->
              lake.insert(
                  name,
                  "FROM "
                      + source
                      + " WHERE f1 IN "
                      + group.stream().map(row -> row.get(0)).toList()));
    } else {
      groups.forEach(group -> lake.javaAppend(name, List.of(group)));
    }
    for (DataFile file : lake.files(name)) {
      ROWS_OF_FILE.put(
          file.location(),
          lake
              .query(
                  "SELECT f1 FROM "
                      + ReaderSql.relation(lake.reader, lake.table(name), List.of(file)))
              .stream()
              .map(Integer::valueOf)
              .toList());
    }
    return name;
  }

  private static Object sqlValue(Object value) {
    return value instanceof Integer number
        ? (Object) number.longValue()
        : value instanceof OffsetDateTime time ? time.toInstant() : value;
  }

  private static int rank(List<Object> values, Object value) {
    return values.indexOf(value) + (value.toString().equals("-0.0") ? 1 : 0);
  }

  private static boolean holds(Operator operator, int order) {
    return switch (operator) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
    };
  }
}
