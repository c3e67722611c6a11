package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.RewriteHistory.Subject;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/**
 * Runs rewrites. Each gets a DuckDB instance of its own, with the whole of the limits, so it cannot
 * take memory from queries, and an idle compactor holds none.
 */
public final class Compactor {
  /** The usual name of the history's file. */
  public static final String HISTORY = "rewrite-history";

  /** With less than this to a thread, DuckDB fails a sort instead of spilling it. */
  private static final long MEMORY_PER_THREAD = 256_000_000;

  /** The contract of {@link DataFileWriter#write}. */
  interface Writer {
    List<DataFile> write(
        DuckDbSession session, Table table, Schema schema, String query, WriteOptions options);
  }

  private final Lakehouse lake;
  private final CompactorLimits limits;
  private final Path spillFolder;
  private final Writer writer;
  private final BitSet foldersInUse;
  private final RewriteHistory history;

  /**
   * Opens nothing until there is work.
   *
   * @param spillFolder for this compactor alone
   * @param historyFile keeps what it learns about its tables
   */
  public Compactor(Lakehouse lake, CompactorLimits limits, Path spillFolder, Path historyFile) {
    this(
        lake,
        limits,
        spillFolder,
        DataFileWriter::write,
        new BitSet(),
        new RewriteHistory(historyFile, limits));
  }

  /** Keeps its history beside the spill folder. */
  public Compactor(Lakehouse lake, CompactorLimits limits, Path spillFolder) {
    this(lake, limits, spillFolder, DataFileWriter::write);
  }

  Compactor(Lakehouse lake, CompactorLimits limits, Path spillFolder, Writer writer) {
    this(
        lake,
        limits,
        spillFolder,
        writer,
        new BitSet(),
        new RewriteHistory(spillFolder.resolveSibling(HISTORY), limits));
  }

  private Compactor(
      Lakehouse lake,
      CompactorLimits limits,
      Path spillFolder,
      Writer writer,
      BitSet foldersInUse,
      RewriteHistory history) {
    this.lake = lake;
    this.limits = limits;
    this.spillFolder = spillFolder;
    this.writer = writer;
    this.foldersInUse = foldersInUse;
    this.history = history;
  }

  /** The same compactor, leaving half its cores to others. */
  public Compactor onHalfTheThreads() {
    return on(Math.max(1, threads() / 2));
  }

  private Compactor on(int threads) {
    return new Compactor(
        lake,
        new CompactorLimits(limits.memory(), threads, limits.maxSpill(), limits.checksum()),
        spillFolder,
        writer,
        foldersInUse,
        history);
  }

  /**
   * Writes the plan's groups anew, verifies the rows and commits once. After any failure but {@link
   * ErrorCode#COMMIT_STATE_UNKNOWN} the table is unchanged and the new files are gone.
   *
   * @param table a handle to commit through
   * @throws GatewayException with {@link ErrorCode#FEATURE_NOT_SUPPORTED} if the table cannot be
   *     rewritten safely, and {@link ErrorCode#COMMIT_CONFLICT} if other writers got in the way of
   *     every group
   */
  public RewriteResult rewrite(
      TableName name, Table table, RewritePlan plan, Cancellation cancellation) {
    return rewrite(name, table, plan, cancellation, share -> {});
  }

  /**
   * The same, with news of how far it is.
   *
   * @param progress told the share that is done, often and from any thread
   */
  public RewriteResult rewrite(
      TableName name,
      Table table,
      RewritePlan plan,
      Cancellation cancellation,
      DoubleConsumer progress) {
    plan.start().requireRewritable();
    try (Rewrite rewrite = new Rewrite(table, plan, writer, UnaryOperator.identity())) {
      writeAndLearn(plan, compactor -> compactor.write(rewrite, cancellation, progress));
      return lake.turn(name)
          .call(
              () -> {
                cancellation.throwIfCancelled();
                return rewrite.commit();
              });
    } catch (GatewayException e) {
      throw isOutOfRoom(e)
          ? new GatewayException(
              e.code(),
              "the rewrite ran out of room: check the free disk space, and memory and max-spill"
                  + " under maintenance.compactor",
              e)
          : e;
    }
  }

  /** Declares the plan's layout and rewrites nothing, for when another engine will. */
  public void declare(TableName name, Table table, RewritePlan plan) {
    lake.turn(name).run(new RewriteCommit(table, plan, new Commit(table.io()))::declareOnly);
  }

  private void write(Rewrite rewrite, Cancellation cancellation, DoubleConsumer progress) {
    try (SpillFolder folder = new SpillFolder()) {
      rewrite.write(folder.config(), limits.checksum(), cancellation, progress);
    }
  }

  private void writeAndLearn(RewritePlan plan, Consumer<Compactor> write) {
    Subject subject = subject(plan.start());
    long largest = plan.groups().stream().mapToLong(group -> group.input().bytes()).max().orElse(0);
    int threads = Math.max(1, Math.min(threads(), history.pace(subject).threads()));
    try {
      if (writeOrRetry(threads, write)) {
        history.learn(subject, pace -> pace.succeeded(threads(), largest));
      } else {
        history.learn(subject, pace -> pace.fewerThreads(threads));
      }
    } catch (GatewayException e) {
      if (isOutOfRoom(e) && plan.layout().isOrdered()) {
        history.learn(subject, pace -> pace.smallerGroups(largest));
      }
      throw e;
    }
  }

  /** Says whether the first try was enough. */
  private boolean writeOrRetry(int threads, Consumer<Compactor> write) {
    try {
      write.accept(on(threads));
      return true;
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY || threads == 1) {
        throw e;
      }
      // What a thread needs grows with the width of the rows, so one may succeed alone.
      write.accept(on(1));
      return false;
    }
  }

  private static boolean isOutOfRoom(GatewayException failure) {
    return failure.code() == ErrorCode.OUT_OF_MEMORY || failure.code() == ErrorCode.DISK_FULL;
  }

  private static Subject subject(TableFiles table) {
    return Subject.of(table.table(), table.files());
  }

  /** The most bytes to give one sort, going by those that have run out of room. */
  public long learnedGroupBytes(RewritePlan plan) {
    return plan.layout().isOrdered()
        ? history.pace(subject(plan.start())).groupBytes()
        : Long.MAX_VALUE;
  }

  /** Lends a DuckDB instance with a rewrite's limits, for work that commits nothing. */
  public <T> T withSession(Cancellation cancellation, Function<DuckDbSession, T> work) {
    try (SpillFolder folder = new SpillFolder();
        DuckDb database = DuckDb.open(folder.config());
        DuckDbSession session = database.session(cancellation)) {
      return work.apply(session);
    }
  }

  private int threads() {
    return (int) Math.min(limits.threads(), Math.max(1, limits.memory() / MEMORY_PER_THREAD));
  }

  /**
   * A spill folder for one instance. Numbers are used again, so that what a crash left is cleared.
   */
  private final class SpillFolder implements AutoCloseable {
    private final int number;

    SpillFolder() {
      synchronized (foldersInUse) {
        number = foldersInUse.nextClearBit(0);
        foldersInUse.set(number);
      }
    }

    DuckDbConfig config() {
      return new DuckDbConfig(
          limits.memory(),
          threads(),
          spillFolder.resolve(Integer.toString(number)),
          limits.maxSpill(),
          lake.localFolders());
    }

    @Override
    public void close() {
      synchronized (foldersInUse) {
        foldersInUse.clear(number);
      }
    }
  }
}
