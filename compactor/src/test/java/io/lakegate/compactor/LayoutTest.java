package io.lakegate.compactor;

import static io.lakegate.compactor.TestLake.row;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveIndex;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LayoutTest {
  private static final FileLayout FILE_PER_GROUP = new FileLayout(1, 2048);

  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void hilbertsCurveVisitsEachCellOnceAndNeverJumps() {
    for (int n = 2; n <= Curve.MAX_COLUMNS; n++) {
      CurveIndex index =
          new CurveIndex(new Curve(Curve.Kind.HILBERT, IntStream.range(0, n).boxed().toList()));
      int bits = 12 / n;
      TreeMap<Long, int[]> path = new TreeMap<>();
      for (int point = 0; point < 1 << (bits * n); point++) {
        int packed = point;
        int[] cells =
            IntStream.range(0, n).map(i -> (packed >> (i * bits)) % (1 << bits)).toArray();
        path.put(index.of(cells), cells);
      }
      assertThat(path.lastKey()).isEqualTo(path.size() - 1L).isEqualTo((1L << (bits * n)) - 1);
      for (long place = 1; place < path.size(); place++) {
        int[] from = path.get(place - 1);
        int[] to = path.get(place);
        assertThat(IntStream.range(0, n).map(i -> Math.abs(from[i] - to[i])).sum()).isOne();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Curve.Kind.class)
  void aCurveServesASkewedNumberAndTextWithASharedPrefix(Curve.Kind kind) {
    Schema schema = lake.table().schema();
    Random random = new Random(1);
    List<Record> rows = new ArrayList<>();
    for (long id = 0; id < 64 * 2048; id++) {
      int customer = (int) Math.pow(2, 8 + 22 * random.nextDouble());
      rows.add(row(schema, id, customer, "https://a/" + (10_000 + random.nextInt(5000))));
    }
    lake.append(rows);
    lake.table().replaceSortOrder().asc("id").commit();
    TableLayout layout = TableLayout.of(new Curve(kind, List.of(2, 3))).withRowGroupRows(2048);

    List<DataFile> files = rewrite(layout);

    assertThat(files).hasSize(64).allMatch(file -> layout.isOrderOf(file, lake.table()));
    assertThat(TableLayout.declaredBy(lake.table())).isEqualTo(layout);
    assertThat(lake.table().newScan().filter(equal("customer", 1200)).planFiles())
        .hasSizeBetween(8, 24);
    assertThat(lake.table().newScan().filter(equal("region", "https://a/11000")).planFiles())
        .hasSizeBetween(8, 24);

    lake.table().replaceSortOrder().asc("id").commit();
    assertThat(TableLayout.declaredBy(lake.table()).keyColumns()).containsExactly(1);
  }

  @Test
  void aCurveTakesEveryPrimitiveTypeAndNulls() {
    lake.evolve(
        schema ->
            schema
                .addColumn("a", Types.DoubleType.get())
                .addColumn("b", Types.DecimalType.of(38, 9))
                .addColumn("c", Types.DateType.get())
                .addColumn("d", Types.TimeType.get())
                .addColumn("e", Types.TimestampType.withZone())
                .addColumn("f", Types.UUIDType.get())
                .addColumn("g", Types.BinaryType.get())
                .addColumn("h", Types.BooleanType.get())
                .addColumn("i", Types.FloatType.get()));
    Schema schema = lake.table().schema();
    double[] odd = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    List<Record> rows = new ArrayList<>(List.of(row(schema, -1L)));
    for (int i = 0; i < 50; i++) {
      LocalDate day = LocalDate.ofEpochDay(1000 * i - 25_000);
      rows.add(
          row(
              schema,
              (long) i,
              i,
              null,
              odd[i % odd.length],
              BigDecimal.valueOf(i, 9),
              day,
              LocalTime.ofSecondOfDay(i),
              day.atStartOfDay().atOffset(ZoneOffset.UTC),
              new UUID(-i, i),
              ByteBuffer.wrap(new byte[] {(byte) -i, 0}),
              i % 2 == 0));
    }
    lake.append(rows);

    rewrite(TableLayout.of(new Curve(Curve.Kind.HILBERT, List.of(1, 2, 3, 4, 5, 6))));
    rewrite(TableLayout.of(new Curve(Curve.Kind.ZORDER, List.of(7, 8, 9, 10, 11, 12))));

    assertThat(lake.read(alwaysTrue())).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void bloomFiltersRuleOutRowGroupsAndHideNoRow() {
    lake.evolve(schema -> schema.addColumn("key", Types.UUIDType.get()));
    lake.table()
        .updateProperties()
        .set("write.parquet.bloom-filter-enabled.column.id", "true")
        .commit();
    Schema schema = lake.table().schema();
    Random random = new Random(2);
    List<Record> rows = new ArrayList<>(List.of(row(schema, 0L)));
    while (rows.size() < 8 * 2048) {
      // Iceberg's Java reader compares UUIDs as signed, so it would misread bounds of both signs.
      UUID key = new UUID(random.nextLong() >>> 1, random.nextLong());
      rows.add(row(schema, random.nextLong(), random.nextInt(), "\u00e9\0" + key, key));
    }
    lake.append(rows);
    TableLayout layout = TableLayout.ARRIVAL.withBloomColumns(Set.of(2, 3, 4));

    List<DataFile> files =
        lake.rewrite(
                lake.compactor(), lake.table(), lake.plan(layout, new FileLayout(1 << 19, 2048)))
            .added();

    assertThat(files).hasSizeGreaterThan(1);
    assertThat(TableLayout.declaredBy(lake.table())).isEqualTo(layout);
    assertThat(new HashSet<>(lake.read(alwaysTrue()))).isEqualTo(new HashSet<>(rows));
    try (DuckDb duckDb =
            DuckDb.open(
                new DuckDbConfig(
                    1L << 30, 1, lake.folder.resolve("read"), 0, lake.lake.localFolders()));
        DuckDbSession session = duckDb.session(new Cancellation())) {
      String relation = ReaderSql.relation(session, lake.table(), files);
      for (int at = 1; at < rows.size(); at += 5000) {
        for (Types.NestedField column : schema.columns()) {
          Object value = rows.get(at).getField(column.name());
          String constant =
              "CAST(" + DuckDbSql.string(value.toString()) + " AS " + column.type() + ")";
          assertThat(lake.read(equal(column.name(), value))).containsExactly(rows.get(at));
          String lookup = "SELECT f1 FROM " + relation + " WHERE f" + column.fieldId() + " = ";
          assertThat(session.query(lookup + constant, row -> row.getObject(1)))
              .containsExactly(rows.get(at).get(0));
          if (column.fieldId() < 4) {
            assertThat(groupsThatMayHold(session, files, column.name(), constant)).isBetween(1, 2);
          }
        }
      }

      lake.evolve(update -> update.updateColumn("customer", Types.LongType.get()));
      String widened = ReaderSql.relation(session, lake.table(), files);
      String lookup = "SELECT f1 FROM " + widened + " WHERE f2 = " + rows.get(1).get(1);
      assertThat(session.query(lookup, row -> row.getObject(1)))
          .containsExactly(rows.get(1).get(0));
    }
  }

  private static int groupsThatMayHold(
      DuckDbSession session, List<DataFile> files, String column, String constant) {
    List<String> paths =
        files.stream()
            .map(file -> DuckDbSql.string(LocalFiles.path(file.location()).toString()))
            .toList();
    return session
        .query(
            "SELECT 1 FROM parquet_bloom_probe(%s, '%s', %s) WHERE NOT bloom_filter_excludes"
                .formatted(paths, column, constant),
            row -> true)
        .size();
  }

  private List<DataFile> rewrite(TableLayout layout) {
    return lake.rewrite(lake.compactor(), lake.table(), lake.plan(layout, FILE_PER_GROUP)).added();
  }
}
