package io.lakegate.lake.duckdb;

import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.worker.Callback;
import io.lakegate.lake.duckdb.worker.FedRows;
import io.lakegate.lake.duckdb.worker.FedRows.Call;
import io.lakegate.lake.duckdb.worker.FedRows.Reply;
import io.lakegate.lake.scan.LocalFile;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives DuckDB a scan's files while they arrive, and lets go of each once it has been read. So the
 * query starts at once, fetches no further than it reads, and needs no room for all of its files.
 * This is the gateway's side of {@link FedRows}.
 */
final class Feed {
  private final DuckDbSession session;
  private final ReadableFiles files;
  private final Function<List<LocalFile>, String> relation;
  private final Map<Long, ReadAhead> passes = new HashMap<>();

  /** Fetches while DuckDB plans, or works on other tables, and becomes the first pass. */
  private @Nullable ReadAhead early;

  private boolean closed;

  private Feed(
      DuckDbSession session, ReadableFiles files, Function<List<LocalFile>, String> relation) {
    this.session = session;
    this.files = files;
    this.relation = relation;
    this.early = ReadAhead.start(files);
  }

  /**
   * SQL for all the files' rows, which is good until {@link DuckDbSession#releaseFiles}.
   *
   * @param columns the SQL type of each, by name and in order
   * @param relation gives those columns of some of the files
   */
  static String of(
      DuckDbSession session,
      ReadableFiles files,
      Map<String, String> columns,
      Function<List<LocalFile>, String> relation) {
    Feed feed = new Feed(session, files, relation);
    Callback<Call, Reply> callback = new Callback<>("feed " + UUID.randomUUID());
    callback.offer(feed::answer);
    session.onRelease(
        () -> {
          callback.withdraw();
          feed.close();
        });
    return FedRows.sql(session.attach(new FedRows(columns, files.rows(), callback)));
  }

  /** Never waits. The driver loses the text of errors, so the session is told them directly. */
  private synchronized Reply answer(Call call) {
    ReadAhead pass = passes.get(call.pass());
    try {
      switch (call.step()) {
        case NEXT -> {
          return next(call.pass());
        }
        case FAILED -> session.fail(DuckDbErrors.translate(new SQLException(call.message())));
        case FINISHED -> {
          if (pass != null) {
            pass.finished(call.part());
          }
        }
        case CLOSED -> {
          if (pass != null) {
            passes.remove(call.pass());
            pass.close();
          }
        }
      }
      return Reply.END;
    } catch (RuntimeException e) {
      session.throwIfStopped();
      throw session.fail(StorageErrors.translate(e));
    }
  }

  private Reply next(long id) {
    session.throwIfStopped();
    if (closed) {
      throw ReadAhead.ended();
    }
    ReadAhead pass = passes.get(id);
    if (pass == null) {
      pass = early == null ? ReadAhead.start(files) : early;
      early = null;
      passes.put(id, pass);
    }
    ReadAhead.Batch batch = pass.poll();
    if (batch == null) {
      return Reply.NOT_YET;
    }
    return batch.files().isEmpty()
        ? Reply.END
        : new Reply(batch.id(), relation.apply(batch.files()));
  }

  private synchronized void close() {
    closed = true;
    passes.values().forEach(ReadAhead::close);
    if (early != null) {
      early.close();
    }
  }
}
