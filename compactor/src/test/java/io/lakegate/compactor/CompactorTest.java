package io.lakegate.compactor;

import static io.lakegate.compactor.TestLake.row;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.write.DataFileWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactorTest {
  private static final FileLayout LAYOUT = new FileLayout(20_000, 2048);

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
  void sortsIntoFilesThatDoNotOverlapAndDeclaresTheOrder() {
    for (int file = 0; file < 6; file++) {
      lake.appendOrders(file * 5000L, 5000, "eu");
    }
    List<Record> before = lake.read(alwaysTrue());
    long snapshotBefore = lake.table().currentSnapshot().snapshotId();

    RewriteResult result = rewrite(by("customer"));

    Table table = lake.table();
    assertThat(table.currentSnapshot().snapshotId()).isEqualTo(result.snapshotId());
    assertThat(table.currentSnapshot().parentId()).isEqualTo(snapshotBefore);
    assertThat(table.sortOrder().sameOrder(by("customer"))).isTrue();
    assertThat(new HashSet<>(lake.read(alwaysTrue()))).isEqualTo(new HashSet<>(before));
    assertThat(lake.read(alwaysTrue()))
        .hasSameSizeAs(before)
        .isSortedAccordingTo(Comparator.comparing(row -> row.get(1, Integer.class)));
    assertThat(lake.read(equal("customer", 500))).hasSize(30);
    assertThat(result.added())
        .hasSizeGreaterThan(2)
        .allMatch(file -> file.sortOrderId() == table.sortOrder().orderId())
        .allMatch(file -> file.recordCount() / file.splitOffsets().size() < 2 * 2048);
    assertThat(result.added().stream().flatMap(CompactorTest::customerBounds).toList()).isSorted();
  }

  @Test
  void binPackKeepsTheOrderOfArrival() {
    for (int file = 0; file < 12; file++) {
      lake.appendOrders(file * 100L, 100, "eu");
    }

    assertThat(rewrite(SortOrder.unsorted()).added()).hasSize(1);

    assertThat(lake.read(alwaysTrue()).stream().map(row -> row.get(0)))
        .isEqualTo(LongStream.range(0, 1200).boxed().toList());
    assertThat(lake.table().sortOrder().isUnsorted()).isTrue();
  }

  @Test
  void keepsAwkwardValuesAndBoundsThatFindThem() {
    lake.evolve(
        schema ->
            schema
                .addColumn("price", Types.DecimalType.of(38, 9))
                .addColumn("at", Types.TimestampType.withZone())
                .addColumn("score", Types.DoubleType.get())
                .addColumn("key", Types.UUIDType.get())
                .addColumn("tags", Types.ListType.ofOptional(1, Types.StringType.get()))
                .addColumn(
                    "attributes",
                    Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.LongType.get())));
    Schema schema = lake.table().schema();
    String longText = "fifteen-letters\u00e9\u00e9 and a good deal more";
    BigDecimal price = new BigDecimal("-12345678901234567890123456789.000000001");
    OffsetDateTime at = OffsetDateTime.parse("1969-12-31T23:59:59.000999Z");
    UUID key = new UUID(-1, 7);
    lake.append(
        List.of(
            row(schema, 1L, 5, longText, price, at, Double.NaN, key, List.of(), Map.of("a", 1L)),
            row(schema, 2L, null, "", null, null, -0.0, null, Arrays.asList("x", null))));
    lake.append(
        List.of(row(schema, 3L, 1, null, null, null, 1.0), row(schema, 4L), row(schema, 4L)));
    List<Expression> filters =
        List.of(
            alwaysTrue(),
            equal("region", longText),
            equal("price", price),
            equal("at", at.toString()),
            Expressions.isNaN("score"),
            Expressions.and(
                Expressions.notNull("score"), Expressions.lessThanOrEqual("score", 0.0)),
            Expressions.isNull("customer"));
    List<List<Record>> before = filters.stream().map(lake::read).toList();

    DataFile file = rewrite(by("customer")).added().get(0);

    int score = schema.findField("score").fieldId();
    assertThat(file.nanValueCounts()).containsEntry(score, 1L);
    assertThat(
            Conversions.<Double>fromByteBuffer(
                Types.DoubleType.get(), file.upperBounds().get(score)))
        .isEqualTo(1.0);
    for (int i = 0; i < filters.size(); i++) {
      assertThat(lake.read(filters.get(i)))
          .as("%s", filters.get(i))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(before.get(i));
    }
  }

  @Test
  void followsColumnsThroughRenamesAndPromotion() {
    lake.appendOrders(1, 1, "eu");
    lake.evolve(
        schema ->
            schema.renameColumn("region", "area").updateColumn("customer", Types.LongType.get()));
    lake.evolve(schema -> schema.addColumn("region", Types.StringType.get()));
    Schema schema = lake.table().schema();
    lake.append(List.of(row(schema, 2L, 1L << 40, "us", "new")));

    rewrite(by("customer"));

    assertThat(lake.read(alwaysTrue()))
        .containsExactly(row(schema, 1L, 919L, "eu", null), row(schema, 2L, 1L << 40, "us", "new"));
  }

  @Test
  void movesFilesOfAnOldSpecIntoTodaysPartitions() {
    lake.appendOrders(0, 10, "eu");
    lake.appendOrders(10, 20, null);
    lake.table().updateSpec().addField("region").commit();
    lake.appendOrders(30, 40, "us");
    lake.appendOrders(70, 40, "us");

    RewriteResult result = rewrite(by("customer"));

    assertThat(result.added())
        .allMatch(file -> file.specId() == lake.table().spec().specId())
        .extracting(file -> file.partition().get(0, String.class) + ":" + file.recordCount())
        .containsExactlyInAnyOrder("eu:10", "null:20", "us:80");
    assertThat(lake.read(equal("region", "eu"))).hasSize(10);
    assertThat(lake.read(Expressions.isNull("region"))).hasSize(20);
  }

  @Test
  void producesADeclaredOrderWithATransformAndADirection() {
    lake.evolve(schema -> schema.addColumn("day", Types.DateType.get()));
    lake.table()
        .replaceSortOrder()
        .asc(Expressions.month("day"))
        .desc("id", NullOrder.NULLS_FIRST)
        .commit();
    Schema schema = lake.table().schema();
    lake.append(
        List.of(
            row(schema, 1L, 0, "", LocalDate.of(2024, 1, 1)),
            row(schema, 2L, 0, "", LocalDate.of(2024, 2, 1)),
            row(schema, 3L, 0, "", LocalDate.of(2024, 1, 31)),
            row(schema, 4L)));

    rewrite(lake.table().sortOrder());

    assertThat(lake.read(alwaysTrue()).stream().map(row -> row.get(0)))
        .containsExactly(4L, 3L, 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM (%s) WHERE f1 <> 7",
        "SELECT f1, f2, CASE WHEN f1 = 7 THEN NULL ELSE f3 END FROM (%s)",
        "SELECT CASE f1 WHEN 7 THEN 8 WHEN 8 THEN 7 ELSE f1 END, f2, f3 FROM (%s)",
        "SELECT CASE WHEN f1 >= 100 THEN 101 ELSE f1 END, f2, f3 FROM (%s)"
      })
  void verificationStopsABadRewrite(String damage) {
    lake.appendOrders(0, 100, "eu");
    lake.appendOrders(100, 1, "eu");
    lake.appendOrders(100, 1, "eu");
    Compactor faulty =
        new Compactor(
            lake.lake,
            CompactorLimits.DEFAULT,
            lake.folder.resolve("spill"),
            (session, table, schema, query, options) ->
                DataFileWriter.write(session, table, damage.formatted(query), options));

    lake.assertFailsWithoutATrace(
        () -> lake.rewrite(faulty, lake.table(), lake.plan(by("customer"), LAYOUT)),
        "verification failed");
  }

  @Test
  void writesNoMoreGroupsAtOnceThanThePlanAllows() {
    lake.table().updateSpec().addField("region").commit();
    for (int region = 0; region < 8; region++) {
      lake.appendOrders(10L * region, 10, "r" + region);
    }
    Set<Thread> writers = ConcurrentHashMap.newKeySet();
    Compactor watched =
        new Compactor(
            lake.lake,
            new CompactorLimits(1L << 30, 4, 1L << 30),
            lake.folder.resolve("spill"),
            (session, table, schema, query, options) -> {
              writers.add(Thread.currentThread());
              return DataFileWriter.write(session, table, query, options);
            });

    lake.rewrite(watched, lake.table(), lake.plan(by("customer"), LAYOUT).withGroupsAtOnce(1));
    assertThat(writers).hasSize(1);

    lake.rewrite(watched, lake.table(), lake.plan(by("customer"), LAYOUT));
    assertThat(writers).hasSizeGreaterThan(1);
  }

  @Test
  void startsOverOnOneThreadAfterRunningOutOfMemory() {
    lake.table().updateSpec().addField("region").commit();
    lake.appendOrders(0, 10, "eu");
    lake.appendOrders(10, 10, "us");
    List<Integer> threads = new ArrayList<>();
    AtomicInteger calls = new AtomicInteger();
    Compactor.Writer failingOnce =
        (session, table, schema, query, options) -> {
          if (session.config().threads() == 1) {
            threads.addAll(
                session.query("SELECT current_setting('threads')", row -> row.getInt(1)));
          } else if (calls.incrementAndGet() == 2) {
            throw new GatewayException(ErrorCode.OUT_OF_MEMORY, "out of memory");
          }
          return DataFileWriter.write(session, table, query, options);
        };
    CompactorLimits limits = new CompactorLimits(1L << 30, 3, 1L << 30);

    lake.rewrite(
        new Compactor(lake.lake, limits, lake.folder.resolve("spill"), failingOnce),
        lake.table(),
        lake.plan(by("customer"), LAYOUT));

    assertThat(threads).containsExactly(1, 1);
    assertThat(lake.read(alwaysTrue())).hasSize(20);
    assertThat(lake.parquetFiles()).hasSize(4);

    // After a restart, no run is wasted on three threads.
    calls.set(0);
    lake.rewrite(
        new Compactor(lake.lake, limits, lake.folder.resolve("spill"), failingOnce),
        lake.table(),
        lake.plan(by("id"), LAYOUT));
    assertThat(calls).hasValue(0);
  }

  @Test
  void rewritesOtherFileFormatsAsParquet() {
    lake.append(List.of(row(lake.table().schema(), 1L, 2, "eu")), FileFormat.AVRO);
    lake.append(List.of(row(lake.table().schema(), 2L, 1, "us")), FileFormat.ORC);
    List<Record> before = lake.read(alwaysTrue());

    assertThat(rewrite(by("customer")).added())
        .extracting(DataFile::format)
        .containsExactly(FileFormat.PARQUET);
    assertThat(lake.read(alwaysTrue())).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void refusesAnOrderThatItCannotProduce() {
    lake.appendOrders(0, 10, "eu");
    lake.table().replaceSortOrder().asc(Expressions.bucket("id", 4)).commit();

    lake.assertFailsWithoutATrace(() -> rewrite(lake.table().sortOrder()), "bucket[4](id)");
  }

  private RewriteResult rewrite(SortOrder order) {
    return lake.rewrite(lake.compactor(), lake.table(), lake.plan(order, LAYOUT));
  }

  private SortOrder by(String column) {
    return SortOrder.builderFor(lake.table().schema()).asc(column).build();
  }

  private static Stream<Integer> customerBounds(DataFile file) {
    return Stream.of(file.lowerBounds().get(2), file.upperBounds().get(2))
        .map(bound -> Conversions.fromByteBuffer(Types.IntegerType.get(), bound));
  }
}
