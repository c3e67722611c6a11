package io.lakegate.lake.duckdb.worker;

import io.lakegate.api.error.GatewayException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBConnection;
import org.duckdb.QueryRelay;
import org.jspecify.annotations.Nullable;

/**
 * A table that the gateway hands to a running query part by part, as its files arrive.
 *
 * @param columns the SQL type of each, by name and in order
 */
public record FedRows(Map<String, String> columns, long rows, Callback<Call, Reply> gateway)
    implements QueryRelay.Source, Serializable {
  private static final String FUNCTION = "lakegate_feed";
  private static final AtomicLong LAST_PASS = new AtomicLong();

  /** A worker has one line to the gateway, which a reader that waits must leave free. */
  private static final Duration POLL = Duration.ofMillis(2);

  public static final Task<Boolean> REGISTER =
      worker -> {
        QueryRelay.register(worker.jdbc(), FUNCTION, id -> new Attachment<FedRows>(id).get());
        return true;
      };

  /** What a worker has to say of a pass over the table. */
  public enum Step {
    NEXT,
    FINISHED,
    FAILED,
    CLOSED
  }

  /** From the worker. The part and the message are for the steps that have one. */
  public record Call(Step step, long pass, long part, String message) implements Serializable {}

  /** From the gateway: a part and its SQL, or one of the constants. */
  public record Reply(long part, String relation) implements Serializable {
    public static final Reply NOT_YET = new Reply(-1, "");
    public static final Reply END = new Reply(-2, "");
  }

  /** For a {@code FROM} clause. */
  public static String sql(Attachment<FedRows> rows) {
    return FUNCTION + "(" + rows.id() + ")";
  }

  @Override
  public int threads() {
    return Instance.threads();
  }

  @Override
  public DuckDBConnection connect() throws SQLException {
    return Instance.connect();
  }

  @Override
  public QueryRelay.Scan scan() {
    return new Pass(gateway, LAST_PASS.incrementAndGet());
  }

  private record Pass(Callback<Call, Reply> gateway, long id) implements QueryRelay.Scan {
    @Override
    public QueryRelay.@Nullable Part next() {
      while (true) {
        Reply reply = gateway.call(new Call(Step.NEXT, id, 0, ""));
        if (!reply.equals(Reply.NOT_YET)) {
          return reply.equals(Reply.END) ? null : new Part(this, reply.part(), reply.relation());
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }

    @Override
    public void close() {
      try {
        gateway.call(new Call(Step.CLOSED, id, 0, ""));
      } catch (GatewayException | UncheckedIOException ended) {
        // The gateway has already let go of everything.
      }
    }
  }

  private record Part(Pass pass, long id, String relation) implements QueryRelay.Part {
    @Override
    public void finished() {
      pass.gateway().call(new Call(Step.FINISHED, pass.id(), id, ""));
    }

    @Override
    public void failed(String message) {
      pass.gateway().call(new Call(Step.FAILED, pass.id(), id, message));
    }
  }
}
