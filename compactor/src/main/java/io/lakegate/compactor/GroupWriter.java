package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveKey;
import io.lakegate.lake.layout.OrderBy;
import io.lakegate.lake.layout.OrderTerm;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.verify.CopyCheck;
import io.lakegate.lake.write.RowGroupCopier;
import io.lakegate.lake.write.SortedFiles;
import io.lakegate.lake.write.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;

/** Writes the new files of a plan's groups, and checks them against the old. Thread-safe. */
final class GroupWriter {
  /** Each holds a part of an upload on the heap. */
  private static final int MOST_COPIES_AT_ONCE = 4;

  private final DuckDb database;
  private final RewritePlan plan;
  private final Table table;
  private final Schema schema;
  private final List<OrderTerm> keys;
  private final Compactor.Writer writer;
  private final RowTally tally;
  private final UnaryOperator<String> reading;
  private final ReadCheck check;

  GroupWriter(
      DuckDb database,
      RewritePlan plan,
      Compactor.Writer writer,
      RowTally tally,
      UnaryOperator<String> reading) {
    this.database = database;
    this.plan = plan;
    this.table = plan.start().table();
    this.schema = columnsOf(table);
    this.keys = OrderBy.keys(plan.layout().order());
    this.writer = writer;
    this.tally = tally;
    this.reading = reading;
    this.check = new ReadCheck(table, reading);
  }

  static Schema columnsOf(Table table) {
    return TableUtil.supportsRowLineage(table)
        ? MetadataColumns.schemaWithRowLineage(table.schema())
        : table.schema();
  }

  /**
   * Returns the group's new files, verified.
   *
   * @param made told the location of each new file, to stage it
   */
  List<DataFile> write(
      DuckDbSession session, FileGroup group, Cancellation cancellation, Consumer<String> made) {
    List<List<DataFile>> batches = copyable(session, group);
    List<DataFile> output = new ArrayList<>(copyAll(batches, cancellation, made));
    Set<String> copied = Tables.locations(batches.stream().flatMap(List::stream).toList());
    List<DataFile> rest =
        group.input().files().stream().filter(file -> !copied.contains(file.location())).toList();
    if (!rest.isEmpty()) {
      long liveRows = LiveRows.count(plan.start(), rest, cancellation);
      RowTally.Count read = tally.start();
      List<PlannedFile> planned = ReaderSql.planned(table, rest);
      List<DataFile> encoded =
          encode(session, group, relation(session, rest, planned), liveRows, read);
      encoded.forEach(file -> made.accept(file.location()));
      output.addAll(encoded);
      session.releaseFiles();
      check.verify(session, rest, planned, encoded);
      RowDigest before = read.finish();
      before.requireRows(liveRows, "old");
      readBack(session, encoded).requireSameAs(before);
      session.releaseFiles();
    }
    return output;
  }

  /** The old files go once this is committed, so the check is of the store's bytes, not of ours. */
  private RowDigest readBack(DuckDbSession session, List<DataFile> files) {
    TableStorage.of(table.io()).forgetWritten(files);
    RowTally.Count written = tally.start();
    written.read(session, ReaderSql.relation(session, table, schema, files, List.of()));
    RowDigest digest = written.finish();
    digest.requireRows(Tables.rows(files), "new");
    return digest;
  }

  /** While one batch waits for the disk or the store, others are checked. */
  private List<DataFile> copyAll(
      List<List<DataFile>> batches, Cancellation cancellation, Consumer<String> made) {
    DataFile[] joined = new DataFile[batches.size()];
    Workers.forEach(
        IntStream.range(0, joined.length).boxed().toList(),
        Math.min(MOST_COPIES_AT_ONCE, 2 * database.config().threads() - 1),
        cancellation,
        (i, stop) -> {
          try (DuckDbSession session = database.session(stop)) {
            joined[i] = copy(session, batches.get(i), made);
          }
        });
    return List.of(joined);
  }

  /** Equal bytes prove more than equal checksums, so only the new file needs to be decoded. */
  private DataFile copy(DuckDbSession session, List<DataFile> batch, Consumer<String> made) {
    if (LocalFiles.isRemote(batch.get(0).location())) {
      fetch(session, batch);
    }
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    made.accept(location);
    DataFile joined = new RowGroupCopier(table, session::throwIfStopped).join(batch, location);
    readBack(session, List.of(joined)).requireRows(Tables.rows(batch), "old");
    if (!CopyCheck.isExact(table, batch, joined, session::throwIfStopped)) {
      throw RowDigest.mismatch("the row groups written differ from those read");
    }
    tally.pass(Tables.rows(batch));
    return joined;
  }

  /** Brings files into the cache together, and holds them there for the session. */
  private void fetch(DuckDbSession session, List<DataFile> files) {
    relation(session, files, ReaderSql.planned(table, files));
  }

  private String relation(DuckDbSession session, List<DataFile> files, List<PlannedFile> planned) {
    return reading.apply(
        ReaderSql.relationOf(session, table, schema, planned, plan.start().deletesOf(files)));
  }

  /**
   * Row groups are kept if they are at least half as large as new ones would be. On a store, where
   * new ones are larger, a quarter will do.
   */
  private List<List<DataFile>> copyable(DuckDbSession session, FileGroup group) {
    if (!plan.layout().sameAs(TableLayout.ARRIVAL) || TableUtil.supportsRowLineage(table)) {
      return List.of();
    }
    PartitionFiles whole = group.input().only(file -> plan.start().deletesOf(file).isEmpty());
    if (whole.isOnStore() && whole.bytes() <= TableStorage.of(table.io()).cache().capacity()) {
      // Their footers then cost no requests of their own.
      fetch(session, whole.files());
      session.releaseFiles();
    }
    return new RowGroupCopier(table, session::throwIfStopped)
        .batches(
            whole.files(),
            group.layout().fileSize(),
            group.layout().rowGroupRows() / (whole.isOnStore() ? 4 : 2));
  }

  private List<DataFile> encode(
      DuckDbSession session, FileGroup group, String input, long rows, RowTally.Count read) {
    // The commit names the files' order, since only then does a new order have an id.
    WriteOptions options =
        new WriteOptions(
            group.layout().fileSize(),
            group.layout().rowGroupRows(),
            SortOrder.unsorted(),
            plan.layout().bloomColumns(),
            plan.fileSuffix(),
            group.input().bytes());
    Curve curve = plan.layout().curve();
    try (CurveKey key = curve == null ? null : new CurveKey(session, curve, schema, input, rows)) {
      List<OrderTerm> order =
          key == null ? keys : List.of(new OrderTerm(key.sql(), "ASC NULLS LAST"));
      String query = "SELECT * FROM " + read.passing(input);
      boolean onePartition =
          table.spec().isUnpartitioned()
              || group.input().files().stream()
                  .allMatch(file -> file.specId() == table.spec().specId());
      return onePartition && SortedFiles.canWrite(table, schema)
          ? writer.write(session, table, schema, query, options.sortedBy(order))
          : writer.write(session, table, schema, query + OrderTerm.orderBy(order), options);
    }
  }
}
