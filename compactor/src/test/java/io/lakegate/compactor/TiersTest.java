package io.lakegate.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans on manifest entries alone, and makes up those that each rewrite would leave. */
class TiersTest {
  private static final int ROW_BYTES = 30;
  private static final long KEYS = 1_000_000_000;
  private static final PartitionSpec SPEC = PartitionSpec.unpartitioned();
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "key", Types.LongType.get()));

  private final Table table =
      Tables.over(
          new StaticTableOperations(
              TableMetadata.newTableMetadata(
                  SCHEMA, SPEC, SortOrder.builderFor(SCHEMA).asc("key").build(), "/t", Map.of()),
              new InMemoryFileIO(),
              null),
          "t");
  private final TableLayout layout = TableLayout.declaredBy(table);
  private final List<DataFile> files = new ArrayList<>();
  private long rewritten;

  private void write(long rows, long from, long to, FileLayout sizes) {
    String suffix = RunName.fresh().fileSuffix(layout);
    long count = 1 + rows * ROW_BYTES / sizes.fileSize();
    for (long i = 0; i < count; i++) {
      Map<Integer, ByteBuffer> lower = bound(from + (to - from) * i / count);
      Map<Integer, ByteBuffer> upper = bound(from + (to - from) * (i + 1) / count);
      files.add(
          DataFiles.builder(SPEC)
              .withPath("/t/" + i + suffix + ".parquet")
              .withFileSizeInBytes(rows / count * ROW_BYTES)
              .withMetrics(new Metrics(rows / count, null, null, null, null, lower, upper))
              .withSortOrder(table.sortOrder())
              .build());
    }
  }

  private static Map<Integer, ByteBuffer> bound(long key) {
    return Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), key));
  }

  private static LongStream bounds(DataFile file) {
    return Stream.of(file.lowerBounds(), file.upperBounds())
        .mapToLong(each -> Conversions.<Long>fromByteBuffer(Types.LongType.get(), each.get(1)));
  }

  private Optional<FileGroup> plan() {
    PartitionFiles all =
        new PartitionFiles(SPEC, new PartitionData(SPEC.partitionType()), List.copyOf(files));
    return new RewritePlanner(new TableFiles(table, List.of(all), Map.of()), layout, null, 5)
        .smallAndUnsortedFiles(all);
  }

  private void append(long rows, long from, long to) {
    FileLayout.Volume volume = new FileLayout.Volume(rows, rows * ROW_BYTES, false);
    write(rows, from, to, FileLayout.ofRun(volume, Tables.rows(files), layout, null));
    for (int merges = 0; plan().isPresent(); merges++) {
      assertThat(merges).as("merges without new rows").isLessThan(3);
      FileGroup group = plan().orElseThrow();
      LongSummaryStatistics keys =
          group.input().files().stream().flatMapToLong(TiersTest::bounds).summaryStatistics();
      files.removeAll(group.input().files());
      write(group.input().rows(), keys.getMin(), keys.getMax(), group.layout());
      rewritten += group.input().rows();
    }
  }

  private long filesOpened(long key) {
    return files.stream()
        .map(file -> bounds(file).summaryStatistics())
        .filter(keys -> keys.getMin() <= key && key < keys.getMax())
        .count();
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 20_000, 10_000_000})
  void whileATableDoublesFewRunsOverlapAndEachRowIsRewrittenAFewTimes(long rows) {
    append(100 * rows, 0, KEYS);
    List<DataFile> first = List.copyOf(files);

    for (int i = 0; i < 100; i++) {
      append(rows + i % 7, 0, KEYS);
      assertThat(filesOpened(KEYS / 3)).isLessThan(10);
    }

    assertThat(rewritten).isBetween(100 * rows, 4 * 100 * rows);
    assertThat(files).containsAll(first);
  }

  @Test
  void appendsWhoseKeysAscendAreNotMergedOnceTheirFilesAreLarge() {
    for (int i = 0; i < 20; i++) {
      append(1_000_000_000, i * KEYS, (i + 1) * KEYS);
    }

    assertThat(rewritten).isZero();
  }

  @Test
  void smallAppendsWhoseKeysAscendEndInFewFiles() {
    for (int i = 0; i < 200; i++) {
      append(50_000, i * KEYS, (i + 1) * KEYS);
    }

    assertThat(files).hasSizeLessThan(100);
    assertThat(rewritten).isLessThan(4 * 200 * 50_000);
  }
}
