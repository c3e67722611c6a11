package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.OrphanSweep;
import io.lakegate.agent.cleanup.Retention;
import io.lakegate.agent.cleanup.SnapshotExpiry;
import io.lakegate.agent.metadata.ManifestRewrite;
import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.DeleteRewrite;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.commit.Turn;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Interleaves writes, evolution, maintenance and faults, and holds every snapshot against a model
 * of its rows. {@code -Dlakegate.seeds=N} runs more histories.
 */
@Tag("slow")
class RandomHistoryTest extends LedgerFixture {
  private static final List<LocalDate> DAYS =
      Arrays.asList(Ledger.JANUARY, Ledger.JANUARY.plusDays(1), Ledger.FEBRUARY, null);

  private final Map<Long, Map<Long, String>> rowsAt = new HashMap<>();
  private final Cancellation cancellation = new Cancellation();
  private Map<Long, String> rows = new HashMap<>();
  private Random random;
  private long nextId;
  private int names;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lakegate.seeds", 2));
  }

  int steps() {
    return 50;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noRowIsLostOrComesBack(int seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    ledger = ledger("t", "t", 2 + seed % 2);
    append();
    for (int step = 0; step < steps(); step++) {
      if (random.nextInt(5) < 3) {
        write();
      } else {
        maintain();
        assertThat(ledger.rows()).as("step %d", step).isEqualTo(sorted(rows));
      }
    }
    checkEverySnapshot();
    assertThat(call("maintain")).extracting(row -> row.get(1)).containsOnly("succeeded");
    noteSnapshots();
    checkEverySnapshot();
  }

  private void write() {
    Table table = ledger.table();
    long id = random.nextLong(nextId);
    switch (random.nextInt(12)) {
      case 0, 1, 2 -> append();
      case 3, 4 -> {
        ledger.deleteByPosition(id);
        rows.remove(id);
      }
      case 5 -> {
        table.newRowDelta().addDeletes(Ledger.equalityDelete(table, 0, null, id)).commit();
        rows.remove(id);
      }
      case 6, 7 -> {
        LocalDate day = pick(DAYS);
        ledger.upsert(day, id, "v" + ++names);
        rows.put(id, id + "|" + day + "|v" + names);
      }
      case 8, 9 -> evolve(table);
      case 10 -> table.manageSnapshots().createTag("tag" + ++names, ledger.snapshot()).commit();
      default -> {
        long earlier = pick(SnapshotUtil.currentAncestorIds(table).stream().limit(3).toList());
        table.manageSnapshots().rollbackTo(earlier).commit();
        rows = new HashMap<>(rowsAt.get(earlier));
      }
    }
    noteSnapshots();
  }

  private void append() {
    LocalDate day = pick(DAYS);
    long[] ids = LongStream.range(nextId, nextId + 1 + random.nextInt(4)).toArray();
    nextId += ids.length;
    ledger.append(day, ids);
    LongStream.of(ids).forEach(id -> rows.put(id, id + "|" + day + "|new"));
    noteSnapshots();
  }

  private void evolve(Table table) {
    switch (random.nextInt(5)) {
      case 0 ->
          table
              .updateSchema()
              .renameColumn(table.schema().findColumnName(3), "note" + ++names)
              .commit();
      case 1 -> table.updateSchema().addColumn("extra" + ++names, Types.IntegerType.get()).commit();
      case 2 -> table.updateProperties().set("format-version", "3").commit();
      default -> {
        UpdatePartitionSpec update = table.updateSpec();
        table.spec().fields().forEach(field -> update.removeField(field.name()));
        update.commit();
        table
            .updateSpec()
            .addField(random.nextBoolean() ? Expressions.month("day") : Expressions.ref("day"))
            .commit();
      }
    }
  }

  /**
   * One step through a faulty handle, perhaps with another writer between its plan and its commit.
   */
  private void maintain() {
    Random faults = new Random(random.nextLong());
    boolean flaky = random.nextInt(4) == 0;
    Table table =
        FaultyTable.of(
            ledger.table(),
            () ->
                faults.nextInt(3) > 0
                    ? FaultyTable.Commit.FINE
                    : FaultyTable.Commit.values()[faults.nextInt(6)],
            location -> {
              if (flaky && faults.nextInt(12) == 0) {
                throw new UncheckedIOException(new IOException("injected: " + location));
              }
            });
    AtomicBoolean raced = new AtomicBoolean(random.nextBoolean());
    Turn racing =
        commit -> {
          if (!raced.getAndSet(true)) {
            write();
          }
          commit.run();
        };
    try {
      step(table, racing);
    } catch (RuntimeException e) {
      if (!isExpected(e)) {
        throw e;
      }
    }
    noteSnapshots();
  }

  private void step(Table table, Turn racing) {
    Instant later = Instant.now().plus(Duration.ofDays(30));
    switch (random.nextInt(8)) {
      case 0, 1 -> {
        TableFiles files = TableFiles.read(table);
        List<FileGroup> groups =
            files.partitions().stream()
                .map(partition -> partition.only(file -> random.nextInt(4) > 0))
                .filter(partition -> !partition.files().isEmpty())
                .map(partition -> new FileGroup(partition, new FileLayout(1 << 20, 2048)))
                .toList();
        TableLayout order =
            TableLayout.of(
                random.nextBoolean()
                    ? table.sortOrder()
                    : SortOrder.builderFor(table.schema()).desc("id").build());
        if (!groups.isEmpty()) {
          racing.run(
              () ->
                  new Compactor(lake, CompactorLimits.DEFAULT, folder.resolve("spill2"))
                      .rewrite(
                          ledger.name, table, new RewritePlan(files, order, groups), cancellation));
        }
      }
      case 2 -> {
        DeleteRewrite rewrite = new DeleteRewrite(TableFiles.outline(table), partition -> true, 1);
        if (!rewrite.replaced().isEmpty()) {
          rewrite.run(table, racing, cancellation);
        }
      }
      case 3 -> new ManifestRewrite(table, null).run(racing);
      case 4 -> {
        TableStatistics statistics = new TableStatistics(table, table.currentSnapshot(), racing);
        statistics.writeSketches(statistics.columns(List.of()), cancellation);
        if (statistics.isPartitioned()) {
          statistics.writePartitions();
        }
      }
      case 5 -> {
        OrphanSweep sweep =
            new OrphanSweep(ledger.name, table, new KnownTables(lake, List::of), cancellation);
        OrphanSweep.Found found =
            sweep.find(later.minus(OrphanSweep.MIN_AGE), later, null, List.of());
        racing.run(() -> sweep.remove(found, 1));
        checkEverySnapshot();
      }
      default ->
          new SnapshotExpiry(
                  ledger.name, table, Set::of, new KnownTables(lake, List::of), cancellation)
              .run(new Retention(later, 1 + random.nextInt(3), Set.of(), false), racing);
    }
  }

  private static boolean isExpected(RuntimeException failure) {
    return (failure instanceof GatewayException coded && coded.code() == ErrorCode.COMMIT_CONFLICT)
        || Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("injected"));
  }

  /** A snapshot that has just appeared must hold the model's rows. */
  private void noteSnapshots() {
    ledger
        .table()
        .snapshots()
        .forEach(snapshot -> rowsAt.computeIfAbsent(snapshot.snapshotId(), id -> Map.copyOf(rows)));
  }

  private void checkEverySnapshot() {
    Table table = ledger.table();
    for (Snapshot snapshot : table.snapshots()) {
      Map<Long, String> expected = rowsAt.get(snapshot.snapshotId());
      long id = random.nextLong(nextId);
      assertThat(ledger.rows(snapshot.snapshotId(), Expressions.alwaysTrue()))
          .isEqualTo(sorted(expected));
      assertThat(ledger.rows(snapshot.snapshotId(), Expressions.equal("id", id)))
          .isEqualTo(Stream.ofNullable(expected.get(id)).toList());
    }
    Stream.concat(
            table.statisticsFiles().stream().map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
        .forEach(location -> assertThat(table.io().newInputFile(location).exists()).isTrue());
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static List<String> sorted(Map<Long, String> rows) {
    return rows.values().stream().sorted().toList();
  }
}
