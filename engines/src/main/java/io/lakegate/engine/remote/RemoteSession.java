package io.lakegate.engine.remote;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.engine.NativeSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Has a connection of its own, because a client's SQL may change the engine's session, and
 * generated SQL relies on that being as it was pinned.
 */
final class RemoteSession implements NativeSession {
  private final RemoteSettings settings;
  private final Connector connector;
  private final Link link;
  private final BufferAllocator allocator;
  private final ConnectionPool connection;
  private final AtomicReference<@Nullable Connection> lastUsed = new AtomicReference<>();
  private volatile @Nullable RemoteCall latest;

  RemoteSession(
      RemoteSettings settings, Connector connector, Link link, BufferAllocator allocator) {
    this.settings = settings;
    this.connector = connector;
    this.link = link;
    this.allocator = allocator;
    // On a clock that stands still, the connection never counts as idle.
    this.connection = new ConnectionPool(connector, 1, InstantSource.fixed(Instant.EPOCH));
  }

  @Override
  public List<Column> describe(String sql, Cancellation cancellation) {
    try (RemoteCall call = call(cancellation)) {
      List<Column> columns =
          run(
              call,
              statement -> {
                try (PreparedStatement prepared = statement.getConnection().prepareStatement(sql)) {
                  return NativeColumns.of(prepared.getMetaData());
                }
              });
      call.finish();
      return columns;
    }
  }

  @Override
  public ResultStream query(String sql, EngineQuery tags, Cancellation cancellation) {
    RemoteCall call = call(cancellation);
    try {
      return run(
          call,
          statement -> {
            if (!connector.execute(statement, tags, sql)) {
              throw new GatewayException(
                  ErrorCode.FEATURE_NOT_SUPPORTED,
                  "the statement has run, but it gave no result where one was expected");
            }
            ResultSet rows = statement.getResultSet();
            List<Column> columns = NativeColumns.of(rows.getMetaData());
            return new RemoteResult(
                new RemoteRows(call, connector, rows, columns), columns, allocator);
          });
    } catch (RuntimeException e) {
      call.close();
      throw e;
    }
  }

  @Override
  public long update(String sql, EngineQuery tags, Cancellation cancellation) {
    try (RemoteCall call = call(cancellation)) {
      long rows =
          run(
              call,
              statement ->
                  connector.execute(statement, tags, sql)
                      ? drain(statement.getResultSet())
                      : Math.max(0, statement.getUpdateCount()));
      call.finish();
      return rows;
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.ENGINE_UNAVAILABLE && e.code() != ErrorCode.QUERY_CANCELED) {
        throw e;
      }
      throw new GatewayException(
          ErrorCode.COMMIT_STATE_UNKNOWN,
          "it is not known whether the statement took effect: " + e.getMessage());
    }
  }

  /** The statement is only sure to be complete at the end of its result. */
  private static long drain(ResultSet rows) throws SQLException {
    long count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  private RemoteCall call(Cancellation cancellation) {
    RemoteCall previous = latest;
    if (previous != null && !previous.isStopped()) {
      throw new GatewayException(
              ErrorCode.NOT_IN_PREREQUISITE_STATE, "a native session has one result open at a time")
          .withHint("Read the last result to its end, or close it.");
    }
    RemoteCall call = link.call(connection, cancellation);
    latest = call;
    return call;
  }

  private <T> T run(RemoteCall call, Connector.Work<T> work) {
    return call.run(
        statement -> {
          requireSameSession(statement.getConnection());
          try {
            return work.run(statement);
          } catch (SQLException e) {
            Failure failure = connector.classify(e);
            if (failure.engineDown()) {
              throw e;
            }
            // The client wrote this SQL, so it gets the engine's own words.
            ErrorCode code = failure.code();
            boolean specific =
                code.category() == ErrorCode.Category.USER
                    && code != ErrorCode.FEATURE_NOT_SUPPORTED;
            throw new GatewayException(
                specific ? code : ErrorCode.REJECTED_BY_ENGINE,
                settings.scrubbed(String.valueOf(e.getMessage())));
          }
        });
  }

  /**
   * After a silent reconnect, a name could mean another schema's table than the client's USE chose.
   */
  private void requireSameSession(Connection current) {
    Connection last = lastUsed.getAndSet(current);
    if (last != null && !last.equals(current)) {
      throw new GatewayException(
              ErrorCode.NOT_IN_PREREQUISITE_STATE,
              "the session on " + settings + " was lost, and with it any USE or SET SESSION")
          .withHint("This statement has not run. Repeat those, and send it again.");
    }
  }

  @Override
  public void close() {
    RemoteCall call = latest;
    if (call != null) {
      call.close();
    }
    link.inBackground(connection::close);
  }
}
