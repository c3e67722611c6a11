package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.FileOrigins;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Table;

/** One run of a plan: the files written for each group, until they are committed or discarded. */
final class Rewrite implements AutoCloseable {

  /** How much larger than its files a group is taken to be while it is sorted. */
  private static final int GROWTH_IN_MEMORY = 16;

  private final Table table;
  private final RewritePlan plan;
  private final Compactor.Writer writer;
  private final UnaryOperator<String> reading;
  private final Commit commit;
  private final Map<FileGroup, List<DataFile>> written =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /**
   * Passes the SQL that reads the old files through {@code reading}, so that it can be made wrong.
   */
  Rewrite(Table table, RewritePlan plan, Compactor.Writer writer, UnaryOperator<String> reading) {
    this.reading = reading;
    this.table = table;
    this.commit = new Commit(table.io());
    this.plan = plan;
    this.writer = writer;
  }

  /**
   * Writes and verifies every group, after discarding what an earlier try left. A large group has
   * all the threads and memory in turn. Small ones, which cannot use them, go side by side.
   */
  void write(
      DuckDbConfig config, boolean checksum, Cancellation cancellation, DoubleConsumer progress) {
    close();
    // Each row is seen twice: in the old files and in the new.
    double total = Math.max(1, 2 * Tables.rows(plan.files()));
    AtomicLong seen = new AtomicLong();
    try (DuckDb database = DuckDb.open(config);
        DuckDbSession setup = database.session(cancellation)) {
      RowTally tally =
          new RowTally(
              setup,
              GroupWriter.columnsOf(plan.start().table()),
              checksum,
              rows -> progress.accept(Math.min(1, seen.addAndGet(rows) / total)));
      GroupWriter groups = new GroupWriter(database, plan, writer, tally, reading);
      BiConsumer<FileGroup, Cancellation> write =
          (group, stop) -> write(database, groups, group, stop);
      long small = config.memoryBytes() / config.threads() / GROWTH_IN_MEMORY;
      Workers.forEach(groups(bytes -> bytes > small), 1, cancellation, write);
      int atOnce = Math.min(config.threads(), plan.groupsAtOnce());
      Workers.forEach(groups(bytes -> bytes <= small), atOnce, cancellation, write);
    }
  }

  private List<FileGroup> groups(LongPredicate size) {
    return plan.groups().stream().filter(group -> size.test(group.input().bytes())).toList();
  }

  private void write(
      DuckDb database, GroupWriter groups, FileGroup group, Cancellation cancellation) {

    try (DuckDbSession session = database.session(cancellation)) {
      written.put(group, groups.write(session, group, cancellation, commit::stage));
    }
  }

  /** Commits every group, or after a conflict those that it did not touch. */
  RewriteResult commit() {
    try {
      return commit(plan.groups(), List.of());
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.COMMIT_CONFLICT || plan.groups().size() == 1) {
        throw e;
      }
      Map<Boolean, List<FileGroup>> untouched =
          plan.groups().stream().collect(Collectors.partitioningBy(untouched()));
      List<FileGroup> good = requireNonNull(untouched.get(true));
      if (good.isEmpty() || good.size() == plan.groups().size()) {
        throw e;
      }
      return commit(good, requireNonNull(untouched.get(false)));
    }
  }

  private RewriteResult commit(List<FileGroup> groups, List<FileGroup> conflicted) {
    filesOf(conflicted).forEach(file -> commit.discard(file.location()));
    RewriteResult result =
        new RewriteCommit(table, plan.with(groups), commit).commit(filesOf(groups), conflicted);
    TableStorage.of(table.io())
        .committed(result.added(), FileOrigins.of(plan.start().metadata(), result.snapshotId()));
    return result;
  }

  private List<DataFile> filesOf(List<FileGroup> groups) {
    return groups.stream().flatMap(group -> requireNonNull(written.get(group)).stream()).toList();
  }

  /** Only a guess at what Iceberg's validation will pass, which still has the last word. */
  private Predicate<FileGroup> untouched() {
    table.refresh();
    TableFiles now = TableFiles.outline(table);
    Set<String> live = Tables.locations(now.files());
    boolean equalityIsHarmless = RewriteCommit.keepsSequenceNumber(plan);
    return group -> {
      Set<DeleteFile> known = plan.start().deletesOf(group.input().files());
      return group.input().files().stream().allMatch(file -> live.contains(file.location()))
          && now.deletesOf(group.input().files()).stream()
              .allMatch(
                  delete ->
                      known.contains(delete)
                          || (equalityIsHarmless
                              && delete.content() == FileContent.EQUALITY_DELETES));
    };
  }

  /** Deletes the files that are certain not to be in the table. */
  @Override
  public void close() {
    commit.close();
  }
}
