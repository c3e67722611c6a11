package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.Budget;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.RewriteSlicer;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SlicedSortTest extends LedgerFixture {
  private static final int COUNT = 40_000;
  private static final String SCATTERED =
      "SELECT i * 7919 %% %d, DATE '2026-01-15', %s FROM range(%1$d) t(i)";

  private List<DataFile> assertSorted() {
    List<DataFile> files = new ArrayList<>(files(ledger.name));
    files.sort(Comparator.comparingLong(file -> id(file.lowerBounds())));
    for (int i = 1; i < files.size(); i++) {
      assertThat(id(files.get(i).lowerBounds())).isGreaterThan(id(files.get(i - 1).upperBounds()));
    }
    assertThat(ledger.table().properties().keySet()).noneMatch(key -> key.contains("sorting"));
    return files;
  }

  private static long id(Map<Integer, ByteBuffer> bounds) {
    return Conversions.<Long>fromByteBuffer(Types.LongType.get(), bounds.get(1));
  }

  private void assertHasEveryIdBut(List<Long> deleted) {
    assertThat(ledger.ids())
        .isEqualTo(LongStream.range(0, COUNT).boxed().filter(id -> !deleted.contains(id)).toList());
  }

  @Test
  void aSortBeyondTheBudgetGoesOnAfterRestartsAndBesideDeletes() {
    insert(ledger.name, SCATTERED.formatted(COUNT, "md5(i::text)"));
    long bytes = Tables.bytes(files(ledger.name));
    policy =
        Policy.EMPTY
            .with(Setting.SORT_ORDER, "id")
            .with(Setting.TARGET_FILE_SIZE, 64L << 10)
            .with(Setting.STATISTICS, false);
    budget = new Budget(1, bytes * 3 / 5);
    List<Long> deleted = new ArrayList<>();
    int passes = 0;
    do {
      assertThat(++passes).isLessThan(12);
      if (passes == 2 || passes == 4) {
        long id = 1000L * passes;
        deleted.add(id);
        race =
            passes == 2
                ? () ->
                    ledger
                        .table()
                        .newRowDelta()
                        .addDeletes(Ledger.equalityDelete(ledger.table(), 0, null, id))
                        .commit()
                : () -> ledger.deleteByPosition(id);
      }
      clock.skip(Duration.ofHours(2));
      restart(MaintenanceMode.ADAPTIVE);
      pass();
      assertHasEveryIdBut(deleted);
    } while (RewriteSlicer.isUnderWay(ledger.table().properties()));

    assertThat(assertSorted()).allMatch(file -> file.sortOrderId() == 1);
    assertThat(deleted).hasSize(2);
    assertThat(store.events)
        .filteredOn(event -> event.reason().contains("a slice"))
        .hasSizeGreaterThan(3)
        .allMatch(event -> event.before().bytes() <= bytes * 3 / 5);
  }

  @Test
  void oneFileThatIsTooLargeToSortIsCutUpFirst() {
    Table table = ledger.table();
    try (DuckDbSession session = session()) {
      String rows = SCATTERED.formatted(COUNT, "md5(i::text)");
      DataFileWriter.write(session, table, rows, WriteOptions.of(table))
          .forEach(file -> table.newAppend().appendFile(file).commit());
    }
    TableLayout order = TableLayout.of(SortOrder.builderFor(table.schema()).asc("id").build());
    RewriteSlicer.Limits limits =
        new RewriteSlicer.Limits(Long.MAX_VALUE, 3 * Tables.bytes(files(ledger.name)));
    Compactor compactor = new Compactor(lake, CompactorLimits.DEFAULT, folder.resolve("slices"));
    long expected = 0;
    long rewritten = 0;
    do {
      TableFiles now = TableFiles.read(ledger.table());
      RewritePlanner planner = new RewritePlanner(now, order, 64L << 10, 5);
      PartitionFiles all = now.partitions().get(0);
      FileGroup group =
          planner.unfinished(all).or(() -> planner.smallAndUnsortedFiles(all)).orElseThrow();
      RewriteSlicer slicer = new RewriteSlicer(new RewritePlan(now, order, List.of(group)), limits);
      expected = Math.max(expected, slicer.expectedBytes());
      RewritePlan slice = slicer.next(true);
      compactor.rewrite(ledger.name, ledger.table(), slice, new Cancellation());
      rewritten += Tables.bytes(slice.files());
      assertThat(rewritten).isLessThan(expected * 5 / 4);
    } while (RewriteSlicer.isUnderWay(ledger.table().properties()));

    assertThat(rewritten).isGreaterThan(expected * 3 / 4);
    assertThat(assertSorted()).hasSizeGreaterThan(4);
    assertHasEveryIdBut(List.of());
  }
}
