package io.lakegate.wire.trino;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.TrinoSession;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.postgres.type.Batches;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Sessions in which {@code START} begins a transaction, and all else has rows without end. */
final class EndlessSessions implements TrinoService {
  private static final List<Column> COLUMNS = List.of(new Column("text", DataType.TEXT));

  final BufferAllocator allocator = new RootAllocator();
  final AtomicInteger open = new AtomicInteger();
  final AtomicLong bytesRead = new AtomicLong();

  @Override
  public TrinoSession open(SessionRequest request) {
    open.incrementAndGet();
    return new Session();
  }

  private final class Rows implements ResultStream {
    private final VectorSchemaRoot batch =
        Batches.of(allocator, COLUMNS, Collections.nCopies(100, List.of("x".repeat(100))));

    @Override
    public List<Column> columns() {
      return COLUMNS;
    }

    @Override
    public boolean next() {
      bytesRead.addAndGet(100 * 100);
      return true;
    }

    @Override
    public VectorSchemaRoot batch() {
      return batch;
    }

    @Override
    public void close() {
      batch.close();
    }
  }

  private final class Session implements TrinoSession {
    private TransactionState transaction = TransactionState.IDLE;

    @Override
    public Reply run(String sql, State state) {
      if (sql.equals("START")) {
        transaction = TransactionState.ACTIVE;
        return new Reply(Outcome.Done.of("START TRANSACTION"), List.of());
      }
      return new Reply(new Outcome.Rows("SELECT", new Rows()), List.of());
    }

    @Override
    public List<ParsedStatement> parse(String sql) {
      throw new UnsupportedOperationException();
    }

    @Override
    public PreparedQuery prepare(ParsedStatement statement, List<DataType> declaredTypes) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Outcome execute(PreparedQuery query, List<Object> parameters) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Outcome execute(ParsedStatement statement) {
      throw new UnsupportedOperationException();
    }

    @Override
    public ZoneId timeZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Map<String, String> reportedSettings() {
      return Map.of();
    }

    @Override
    public void cancel() {}

    @Override
    public void statementFailed() {}

    @Override
    public TransactionState transactionState() {
      return transaction;
    }

    @Override
    public void close() {
      open.decrementAndGet();
    }
  }
}
