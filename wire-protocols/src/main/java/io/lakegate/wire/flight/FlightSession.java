package io.lakegate.wire.flight;

import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.Weights;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.arrow.flight.CancelStatus;
import org.jspecify.annotations.Nullable;

/**
 * A {@link QuerySession}, made safe for calls that overlap, with the prepared statements and
 * tickets that belong to it. Calls take turns at the session; a stream takes one for each batch, so
 * several can be open.
 */
final class FlightSession {
  private static final long TURN_POLL_MILLIS = 50;
  private static final int CLOSE_SECONDS = 10;

  private final QuerySession session;
  private final Limits limits;
  private final Transactions transactions = new Transactions();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final Map<ByteString, Prepared> statements = new HashMap<>();
  private final Map<ByteString, BoundQuery> tickets = new LinkedHashMap<>();

  /** For each ticket and statement, and for the parameters that are bound to one. */
  private final Map<Object, Lease> leases = new HashMap<>();

  private final Map<ByteString, SessionCall> streams = new HashMap<>();
  private final Set<SessionCall> works = new HashSet<>();

  /** Whose statement {@link QuerySession#cancel} would stop. */
  private @Nullable SessionCall latest;

  private @Nullable GatewayException stopped;

  FlightSession(QuerySession session, Limits limits) {
    this.session = session;
    this.limits = limits;
  }

  /** Begins the work of the current gRPC call, which stops if the client cancels or goes away. */
  synchronized SessionCall begin() {
    if (stopped != null) {
      throw stopped;
    }
    SessionCall work = new SessionCall(this);
    works.add(work);
    work.follow(Context.current());
    return work;
  }

  synchronized void end(SessionCall work) {
    works.remove(work);
    streams.values().remove(work);
  }

  /**
   * Waits for a turn, and uses it.
   *
   * @param runs whether the action runs a statement or reads its rows
   */
  <T> T take(SessionCall work, boolean runs, Function<QuerySession, T> action) {
    try {
      while (!turn.tryLock(TURN_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        work.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionCall.cancelled();
    }
    try {
      synchronized (this) {
        work.check();
        latest = runs ? work : latest;
      }
      return action.apply(session);
    } catch (RuntimeException e) {
      session.statementFailed();
      work.explain(e);
      throw e;
    } finally {
      turn.unlock();
    }
  }

  synchronized void interrupt(SessionCall work) {
    if (work.equals(latest)) {
      session.cancel();
    }
  }

  /** A cancel that comes just as a statement starts can miss it. */
  synchronized void repeatCancel() {
    if (latest != null && latest.isStopped() && works.contains(latest)) {
      session.cancel();
    }
  }

  synchronized ByteString add(Prepared statement) {
    if (statements.size() >= limits.preparedStatements()) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "a session can have at most " + limits.preparedStatements() + " prepared statements")
          .withHint("Close those that are no longer needed.");
    }
    ByteString handle = newHandle();
    leases.put(handle, session.keep(statement, statement.weight()));
    statements.put(handle, statement);
    return handle;
  }

  synchronized void bind(ByteString handle, Bindings values) {
    Prepared statement = statement(handle);
    statement.bind(Bindings.NONE);
    release(statement);
    leases.put(statement, session.keep(values, Weights.ofValues(values.rows())));
    statement.bind(values);
  }

  private void release(@Nullable Object key) {
    Lease lease = leases.remove(key);
    if (lease != null) {
      lease.close();
    }
  }

  /** Counts a call's messages against the user's share of the heap. Does not block. */
  Lease receive(long bytes) {
    return session.receive(bytes);
  }

  synchronized Prepared statement(ByteString handle) {
    Prepared statement = statements.get(handle);
    if (statement == null) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_PREPARED_STATEMENT, "this session has no such prepared statement")
          .withHint("Prepare it again.");
    }
    return statement;
  }

  synchronized void closeStatement(ByteString handle) {
    release(statements.remove(handle));
    release(handle);
  }

  /** Tickets that are never used give way to newer ones. */
  synchronized ByteString issue(BoundQuery query) {
    if (tickets.size() >= limits.cursors()) {
      withdraw(tickets.keySet().iterator().next());
    }
    ByteString handle = newHandle();
    // A user who has no room left must still be able to send a plain statement. A write has run by
    // now.
    if (query.query() != null && (query.weight() > Weights.LIGHT || !tickets.isEmpty())) {
      leases.put(handle, session.keep(query, query.weight()));
    }
    tickets.put(handle, query);
    return handle;
  }

  Transactions transactions() {
    return transactions;
  }

  synchronized void withdrawTickets() {
    tickets.entrySet().stream()
        .filter(ticket -> ticket.getValue().query() != null)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::withdraw);
  }

  private @Nullable BoundQuery withdraw(ByteString ticket) {
    BoundQuery query = tickets.remove(ticket);
    if (query != null) {
      release(ticket);
    }
    return query;
  }

  /** A ticket serves once, so that a client's retry cannot run a procedure twice. */
  synchronized BoundQuery redeem(ByteString ticket, SessionCall work) {
    if (streams.size() >= limits.cursors()) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "a session can have at most " + limits.cursors() + " open results")
          .withHint("Close one, or read it to its end.");
    }
    BoundQuery query = withdraw(ticket);
    if (query == null) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_CURSOR,
              "the ticket has been used or cancelled, or belongs to another session")
          .withHint("Run the statement again.");
    }
    streams.put(ticket, work);
    return query;
  }

  synchronized CancelStatus cancel(ByteString ticket) {
    if (withdraw(ticket) != null) {
      return CancelStatus.CANCELLED;
    }
    SessionCall work = streams.get(ticket);
    if (work == null) {
      return CancelStatus.NOT_CANCELLABLE;
    }
    work.stop(SessionCall.cancelled());
    return CancelStatus.CANCELLING;
  }

  private static ByteString newHandle() {
    return ByteString.copyFromUtf8(UUID.randomUUID().toString());
  }

  synchronized void stop(GatewayException reason) {
    if (stopped == null) {
      stopped = reason;
      works.forEach(work -> work.stop(reason));
    }
  }

  /** Follows {@link #stop}. */
  void close() {
    try {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(CLOSE_SECONDS);
      while (System.nanoTime() - deadline < 0) {
        if (turn.tryLock(TURN_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          turn.unlock();
          break;
        }
        session.cancel();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    session.close();
  }
}
