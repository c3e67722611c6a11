package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs rewrites, one at a time. Each gets a DuckDB instance of its own, so it cannot take memory
 * from queries, and an idle compactor holds none.
 */
public final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

  /** With less than this to a thread, DuckDB fails a sort instead of spilling it. */
  private static final long MEMORY_PER_THREAD = 256_000_000;

  /** The contract of {@link DataFileWriter#write}. */
  interface Writer {
    List<DataFile> write(DuckDbSession session, Table table, String query, WriteOptions options);
  }

  private final Lakehouse lake;
  private final DuckDbConfig duckDb;
  private final Writer writer;

  /**
   * Opens nothing until there is work.
   *
   * @param spillFolder for this compactor alone
   */
  public Compactor(Lakehouse lake, CompactorLimits limits, Path spillFolder) {
    this(lake, limits, spillFolder, DataFileWriter::write);
  }

  Compactor(Lakehouse lake, CompactorLimits limits, Path spillFolder, Writer writer) {
    int threads =
        (int) Math.min(limits.threads(), Math.max(1, limits.memory() / MEMORY_PER_THREAD));
    this.lake = lake;
    this.duckDb =
        new DuckDbConfig(
            limits.memory(), threads, spillFolder, limits.maxSpill(), lake.localFolders());
    this.writer = writer;
  }

  /**
   * Writes the plan's groups anew, verifies the rows and commits once. After any failure but {@link
   * ErrorCode#COMMIT_STATE_UNKNOWN} the table is unchanged and the new files are gone.
   *
   * @param table a handle to commit through
   * @throws GatewayException with {@link ErrorCode#FEATURE_NOT_SUPPORTED} if the table cannot be
   *     rewritten safely, and {@link ErrorCode#COMMIT_CONFLICT} if another writer got in the way
   */
  public synchronized RewriteResult rewrite(
      TableName name, Table table, RewritePlan plan, Cancellation cancellation) {
    plan.start().requireRewritable();
    RewriteCommit commit = new RewriteCommit(table, plan);
    List<DataFile> written = new ArrayList<>();
    try {
      try {
        writeGroups(duckDb, plan, written, cancellation);
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.OUT_OF_MEMORY || duckDb.threads() == 1) {
          throw e;
        }
        // What a thread needs grows with the width of the rows, so one may succeed alone.
        written.forEach(file -> discard(table, file));
        written.clear();
        writeGroups(onOneThread(), plan, written, cancellation);
      }
      List<RewriteResult> result = new ArrayList<>();
      lake.commitInTurn(
          name,
          () -> {
            cancellation.throwIfCancelled();
            result.add(commit.commit(written));
          });
      return result.get(0);
    } catch (GatewayException e) {
      throw e.code() == ErrorCode.OUT_OF_MEMORY || e.code() == ErrorCode.DISK_FULL
          ? new GatewayException(
              e.code(),
              "the rewrite ran out of room: check the free disk space, and memory and max-spill"
                  + " under maintenance.compactor",
              e)
          : e;
    } finally {
      if (!commit.mayHaveLanded()) {
        written.forEach(file -> discard(table, file));
      }
    }
  }

  /** Draws about {@code rows} rows of some top-level columns, the same ones each time. */
  public synchronized RowSample sample(
      TableFiles table,
      PartitionFiles partition,
      Set<Integer> fieldIds,
      int rows,
      Cancellation cancellation) {
    try (DuckDb database = DuckDb.open(duckDb);
        DuckDbSession session = database.session(cancellation)) {
      return RowSample.draw(session, table.table(), partition, fieldIds, rows);
    }
  }

  private DuckDbConfig onOneThread() {
    return new DuckDbConfig(
        duckDb.memoryBytes(), 1, duckDb.spillFolder(), duckDb.spillBytes(), duckDb.dataFolders());
  }

  private void writeGroups(
      DuckDbConfig config, RewritePlan plan, List<DataFile> written, Cancellation cancellation) {
    String orderBy = OrderBy.clause(plan.order());
    try (DuckDb database = DuckDb.open(config);
        DuckDbSession session = database.session(cancellation)) {
      for (FileGroup group : plan.groups()) {
        rewriteGroup(session, plan.start().table(), group, orderBy, written);
      }
    }
  }

  private void rewriteGroup(
      DuckDbSession session, Table table, FileGroup group, String orderBy, List<DataFile> written) {
    String input = ReaderSql.relation(session, table, group.input().files());
    RowDigest before = RowDigest.of(session, table.schema(), input);
    before.requireRows(group.input().files(), "old");

    // The commit names the files' order, since only then does a new order have an id.
    WriteOptions options =
        new WriteOptions(
            group.layout().fileSize(), group.layout().rowGroupRows(), SortOrder.unsorted());
    List<DataFile> output =
        writer.write(session, table, "SELECT * FROM " + input + orderBy, options);
    written.addAll(output);

    RowDigest after =
        RowDigest.of(session, table.schema(), ReaderSql.relation(session, table, output));
    after.requireRows(output, "new");
    after.requireSameAs(before);
  }

  private static void discard(Table table, DataFile file) {
    try {
      table.io().deleteFile(file.location());
    } catch (RuntimeException e) {
      LOG.warn("Could not delete the uncommitted file {}", file.location(), e);
    }
  }
}
