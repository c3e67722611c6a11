package io.lakegate.compactor;

import static io.lakegate.compactor.TestLake.row;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.verify.CopyCheck;
import io.lakegate.lake.write.RowGroupCopier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Iceberg's Java code writes the old files and reads the new, whose footers name their writer. */
class RowGroupCopyTest {
  private static final FileLayout LAYOUT = new FileLayout(1 << 20, 2048);

  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  private List<DataFile> binPack(FileLayout layout) {
    List<Record> before = lake.read(alwaysTrue());
    List<DataFile> added =
        lake.rewrite(lake.compactor(), lake.table(), lake.plan(TableLayout.ARRIVAL, layout))
            .added();
    assertThat(lake.read(alwaysTrue()).stream().map(Record::toString).sorted().toList())
        .isEqualTo(before.stream().map(Record::toString).sorted().toList());
    return added;
  }

  private static boolean wasCopied(DataFile file) {
    try {
      FileMetaData footer = ParquetFooter.read(LocalFiles.path(file.location()));
      return footer.getCreated_by().startsWith("parquet-");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void keepsLargeRowGroupsAndJoinsTheirStatistics() {
    lake.evolve(schema -> schema.addColumn("price", Types.DoubleType.get()));
    Schema schema = lake.table().schema();
    for (int file = 0; file < 3; file++) {
      String region = file == 1 ? null : "r" + file;
      lake.append(
          LongStream.range(1100L * file, 1100L * file + 1100)
              .mapToObj(id -> row(schema, id, 1, region, id == 7 ? Double.NaN : id - 5.0))
              .toList());
    }
    lake.evolve(
        change ->
            change.renameColumn("region", "area").updateColumn("customer", Types.LongType.get()));

    DataFile joined = binPack(LAYOUT).get(0);

    assertThat(joined).matches(RowGroupCopyTest::wasCopied);
    assertThat(joined.recordCount()).isEqualTo(3300);
    assertThat(joined.splitOffsets()).hasSize(3);
    assertThat(joined.nullValueCounts()).containsEntry(3, 1100L);
    assertThat(joined.nanValueCounts()).containsEntry(4, 1L);
    assertThat(Stream.of(joined.lowerBounds(), joined.upperBounds()))
        .map(
            bounds ->
                schema.columns().stream()
                    .map(
                        column ->
                            Conversions.fromByteBuffer(
                                    lake.table().schema().findType(column.fieldId()),
                                    bounds.get(column.fieldId()))
                                .toString())
                    .toList())
        .containsExactly(List.of("0", "1", "r0", "-5.0"), List.of("3299", "1", "r2", "3294.0"));
    assertThat(lake.read(Expressions.equal("id", 2500L))).hasSize(1);
    assertThat(lake.read(Expressions.isNaN("price"))).hasSize(1);
  }

  @Test
  void aCopyIsExactOnlyWithEveryByteAndRowGroupInItsPlace() throws IOException {
    DataFile first = lake.appendOrders(0, 1100, "eu");
    DataFile second = lake.appendOrders(1100, 1100, "eu");
    Table table = lake.table();
    String location = table.locationProvider().newDataLocation("joined.parquet");
    DataFile joined = new RowGroupCopier(table, () -> {}).join(List.of(first, second), location);
    Predicate<List<DataFile>> isCopyOf = parts -> CopyCheck.isExact(table, parts, joined, () -> {});

    assertThat(isCopyOf)
        .accepts(List.of(first, second))
        .rejects(List.of(second, first), List.of(first), List.of(first, second, second));

    Path path = LocalFiles.path(location);
    byte[] bytes = Files.readAllBytes(path);
    bytes[Math.toIntExact(joined.splitOffsets().get(1)) - 1] ^= 1;
    Files.write(path, bytes);
    assertThat(isCopyOf).rejects(List.of(first, second));
  }

  static Stream<Named<Consumer<TestLake>>> changes() {
    return Stream.of(
        Named.of("a dropped column", lake -> lake.evolve(schema -> schema.deleteColumn("region"))),
        Named.of("a new codec", lake -> set(lake, "write.parquet.compression-codec", "snappy")),
        Named.of("a level", lake -> set(lake, "write.parquet.compression-level", "9")),
        Named.of(
            "a Bloom filter",
            lake -> set(lake, "write.parquet.bloom-filter-enabled.column.id", "true")),
        Named.of("a new spec", lake -> lake.table().updateSpec().addField("region").commit()),
        Named.of("small row groups", lake -> lake.appendOrders(9000, 10, "eu")));
  }

  private static void set(TestLake lake, String property, String value) {
    lake.table().updateProperties().set(property, value).commit();
  }

  @ParameterizedTest
  @MethodSource("changes")
  void decodesWhatARewriteWouldChange(Consumer<TestLake> change) {
    lake.appendOrders(0, 1100, "eu");
    lake.appendOrders(1100, 1100, "eu");
    change.accept(lake);

    assertThat(binPack(LAYOUT)).singleElement().matches(file -> !wasCopied(file));
  }

  @Test
  void copiesSomeFilesOfAGroupAndDecodesTheOthers() {
    List<DataFile> large = new ArrayList<>();
    for (int file = 0; file < 4; file++) {
      large.add(lake.appendOrders(1100L * file, 1100, "eu"));
      lake.appendOrders(-1 - file, 1, "us");
    }
    set(lake, "write.metadata.metrics.column.region", "none");
    long bytes = large.stream().mapToLong(DataFile::fileSizeInBytes).sum();

    assertThat(binPack(new FileLayout(bytes / 2 + 10, 2048)))
        .allMatch(file -> !file.lowerBounds().containsKey(3))
        .map(file -> wasCopied(file) + ":" + file.recordCount())
        .containsExactlyInAnyOrder("true:2200", "true:2200", "false:4");
  }

  @Test
  void reportsProgressAndLeavesNothingWhenCancelledMidway() {
    lake.table().updateSpec().addField("region").commit();
    for (String region : List.of("eu", "us", "eu", "us", "af")) {
      lake.appendOrders(0, 1100, region);
    }
    RewritePlan plan = lake.plan(TableLayout.ARRIVAL, LAYOUT);
    Cancellation cancellation = new Cancellation();
    lake.assertFailsWithoutATrace(
        () ->
            lake.compactor()
                .rewrite(
                    TestLake.NAME,
                    lake.table(),
                    plan,
                    cancellation,
                    share -> {
                      if (share > 0.7) {
                        cancellation.cancel("enough");
                      }
                    }),
        "enough");

    List<Double> shares = new CopyOnWriteArrayList<>();
    lake.compactor().rewrite(TestLake.NAME, lake.table(), plan, new Cancellation(), shares::add);
    assertThat(shares)
        .hasSizeGreaterThan(5)
        .contains(1.0)
        .allMatch(share -> share > 0 && share <= 1);
  }
}
