package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.write.WriteOptions;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a plan: the files written for each group, until they are committed or discarded. */
final class Rewrite implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Rewrite.class);

  private final Table table;
  private final RewritePlan plan;
  private final Compactor.Writer writer;
  private final IdentityHashMap<FileGroup, List<DataFile>> written = new IdentityHashMap<>();

  Rewrite(Table table, RewritePlan plan, Compactor.Writer writer) {
    this.table = table;
    this.plan = plan;
    this.writer = writer;
  }

  /** Writes and verifies every group, after discarding what an earlier try left. */
  void write(DuckDbConfig config, Cancellation cancellation) {
    close();
    String orderBy = OrderBy.clause(plan.layout().order());
    try (DuckDb database = DuckDb.open(config);
        DuckDbSession session = database.session(cancellation)) {
      for (FileGroup group : plan.groups()) {
        write(session, group, orderBy, cancellation);
      }
    }
  }

  private void write(
      DuckDbSession session, FileGroup group, String orderBy, Cancellation cancellation) {
    Table start = plan.start().table();
    List<DataFile> files = group.input().files();
    Schema schema =
        TableUtil.supportsRowLineage(start)
            ? MetadataColumns.schemaWithRowLineage(start.schema())
            : start.schema();
    String input = ReaderSql.relation(session, start, schema, files, plan.start().deletesOf(files));
    RowDigest before = RowDigest.of(session, schema, input);
    before.requireRows(LiveRows.count(plan.start(), files, cancellation), "old");

    // The commit names the files' order, since only then does a new order have an id.
    WriteOptions options =
        new WriteOptions(
            group.layout().fileSize(),
            group.layout().rowGroupRows(),
            SortOrder.unsorted(),
            plan.layout().bloomColumns(),
            plan.layout().fileSuffix());
    Curve curve = plan.layout().curve();
    List<DataFile> output;
    try (CurveKey key =
        curve == null ? null : new CurveKey(session, curve, schema, input, before.rows())) {
      String query = "SELECT * FROM " + input + (key == null ? orderBy : " ORDER BY " + key.sql());
      output = writer.write(session, start, schema, query, options);
    }
    written.put(group, output);
    session.releaseFiles();

    RowDigest after =
        RowDigest.of(
            session, schema, ReaderSql.relation(session, start, schema, output, List.of()));
    after.requireRows(output.stream().mapToLong(DataFile::recordCount).sum(), "new");
    after.requireSameAs(before);
    session.releaseFiles();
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
    RewriteCommit commit = new RewriteCommit(table, plan.with(groups));
    try {
      return commit.commit(
          groups.stream().flatMap(group -> requireNonNull(written.get(group)).stream()).toList(),
          conflicted);
    } finally {
      if (commit.mayHaveLanded()) {
        groups.forEach(written::remove);
      }
    }
  }

  /** Only a guess at what Iceberg's validation will pass, which still has the last word. */
  private Predicate<FileGroup> untouched() {
    table.refresh();
    TableFiles now = TableFiles.outline(table);
    Set<String> live =
        now.partitions().stream()
            .flatMap(partition -> partition.files().stream())
            .map(DataFile::location)
            .collect(Collectors.toSet());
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
    written.values().forEach(files -> files.forEach(file -> discard(table, file.location())));
    written.clear();
  }

  static void discard(Table table, String location) {
    try {
      table.io().deleteFile(location);
    } catch (RuntimeException e) {
      LOG.warn("Could not delete the uncommitted file {}: {}", location, e.toString());
    }
  }
}
