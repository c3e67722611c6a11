package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveKey;
import io.lakegate.lake.layout.OrderBy;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.write.RowGroupCopier;
import io.lakegate.lake.write.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;

/** Writes the new files of a plan's groups, and checks them against the old. Thread-safe. */
final class GroupWriter {
  private final RewritePlan plan;
  private final Table table;
  private final Schema schema;
  private final String orderBy;
  private final Compactor.Writer writer;
  private final RowTally tally;
  private final UnaryOperator<String> reading;
  private final ReadCheck check;

  GroupWriter(
      RewritePlan plan, Compactor.Writer writer, RowTally tally, UnaryOperator<String> reading) {
    this.plan = plan;
    this.table = plan.start().table();
    this.schema = columnsOf(table);
    this.orderBy = OrderBy.clause(plan.layout().order());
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
    long liveRows = LiveRows.count(plan.start(), group.input().files(), cancellation);
    RowTally.Count read = tally.start();
    List<DataFile> output = new ArrayList<>();
    List<DataFile> rest = new ArrayList<>(group.input().files());
    RowGroupCopier copier = new RowGroupCopier(table, session::throwIfStopped);
    for (List<DataFile> batch : copyable(session, group, copier)) {
      read.read(session, relation(session, batch, ReaderSql.planned(table, batch)));
      session.releaseFiles();
      String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
      made.accept(location);
      output.add(copier.join(batch, location));
      Set<String> copied = Tables.locations(batch);
      rest.removeIf(file -> copied.contains(file.location()));
    }
    if (!rest.isEmpty()) {
      List<PlannedFile> planned = ReaderSql.planned(table, rest);
      List<DataFile> encoded =
          encode(session, group, relation(session, rest, planned), liveRows, read);
      encoded.forEach(file -> made.accept(file.location()));
      output.addAll(encoded);
      session.releaseFiles();
      check.verify(session, rest, planned, encoded);
    }
    RowDigest before = read.finish();
    before.requireRows(liveRows, "old");

    // The old files go once this is committed, so the check is of the store's bytes, not of ours.
    TableStorage.of(table.io()).forgetWritten(output);
    RowTally.Count written = tally.start();
    written.read(session, ReaderSql.relation(session, table, schema, output, List.of()));
    session.releaseFiles();
    RowDigest after = written.finish();
    after.requireRows(Tables.rows(output), "new");
    after.requireSameAs(before);
    return output;
  }

  private String relation(DuckDbSession session, List<DataFile> files, List<PlannedFile> planned) {
    return reading.apply(
        ReaderSql.relationOf(session, table, schema, planned, plan.start().deletesOf(files)));
  }

  /**
   * Row groups are kept if they are at least half as large as new ones would be. On a store, where
   * new ones are larger, a quarter will do.
   */
  private List<List<DataFile>> copyable(
      DuckDbSession session, FileGroup group, RowGroupCopier copier) {
    if (!plan.layout().sameAs(TableLayout.ARRIVAL) || TableUtil.supportsRowLineage(table)) {
      return List.of();
    }
    PartitionFiles whole = group.input().only(file -> plan.start().deletesOf(file).isEmpty());
    if (whole.isOnStore() && whole.bytes() <= TableStorage.of(table.io()).cache().capacity()) {
      // This fetches the files together. Their footers then cost no requests of their own.
      relation(session, whole.files(), ReaderSql.planned(table, whole.files()));
      session.releaseFiles();
    }
    return copier.batches(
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
      String order = key == null ? orderBy : " ORDER BY " + key.sql();
      return writer.write(
          session, table, schema, "SELECT * FROM " + read.passing(input) + order, options);
    }
  }
}
