package io.lakegate.wire.trino;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.TrinoSession;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.trino.Pages.Progress;
import io.lakegate.wire.trino.Pages.State;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement in a session, from its start to its last page. {@link #nextPage} blocks, and is for
 * one thread at a time; any thread may call the rest.
 */
final class LocalRun {
  private static final Pattern ROLLBACK = Pattern.compile("(?i)\\s*rollback(\\s+work)?\\s*");

  private final StatementRequest request;
  private final TrinoService service;
  private final Transactions transactions;
  private final InstantSource clock;
  private final long startNanos = System.nanoTime();
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final boolean precise;
  private final @Nullable String transaction;

  private volatile @Nullable SharedSession shared;
  private volatile @Nullable ResultPages result;
  private volatile boolean cancelled;
  private volatile boolean ended;

  LocalRun(
      StatementRequest request,
      TrinoService service,
      Transactions transactions,
      InstantSource clock) {
    this.request = request;
    this.service = service;
    this.transactions = transactions;
    this.clock = clock;
    this.precise = SessionHeaders.takesPreciseTimes(request);
    this.transaction = SessionHeaders.transaction(request);
  }

  /** Never fails: an error is a last page. */
  Page nextPage() {
    Map<String, List<String>> headers = new HashMap<>();
    Page page;
    try {
      page = shared == null ? begin(headers) : inTurn(shared, headers);
    } catch (RuntimeException | Error e) {
      page = Pages.page(headers, progress(State.FAILED), Pages.error(e, request.sql()));
    }
    SharedSession session = shared;
    ended = page.last();
    if (page.last() && session != null) {
      session.leave(clock.instant());
    }
    return page;
  }

  private Page begin(Map<String, List<String>> headers) {
    checkCancel();
    SharedSession session = transaction == null ? open() : transactions.join(transaction, request);
    if (session != null) {
      shared = session;
      return inTurn(session, headers);
    } else if (ROLLBACK.matcher(request.sql()).matches()) {
      // Only this frees the client of the id. Until then, nothing may pass for part of it.
      headers.put(SessionHeaders.CLEAR_TRANSACTION, List.of("true"));
      return done(Outcome.Done.of("ROLLBACK"), headers);
    }
    throw transactions.unknown(String.valueOf(transaction));
  }

  private SharedSession open() {
    String source = Objects.requireNonNullElse(request.header("X-Trino-Source"), "");
    return new SharedSession(
        service.open(
            new SessionRequest(
                request.identity(),
                request.endpoint(),
                "trino",
                ClientDialect.TRINO,
                Map.of("application_name", source))));
  }

  private Page inTurn(SharedSession session, Map<String, List<String>> headers) {
    // An open result can be closed only in a turn.
    session.beginTurn(this, result == null ? this::checkCancel : () -> {});
    try {
      session.session.onNotice(notice -> warnings.add(notice.message()));
      ResultPages rows = result;
      if (cancelled && transaction == null) {
        // For the history. In a transaction, this could reach another statement's result.
        session.session.cancel();
      }
      if (rows == null) {
        checkCancel();
        Outcome outcome = execute(session, headers);
        if (!(outcome instanceof Outcome.Rows given)) {
          return done((Outcome.Done) outcome, headers);
        }
        rows = new ResultPages(given.stream(), session.session, precise, this::checkCancel);
        result = rows;
      }
      return rows.next(this::progress);
    } catch (RuntimeException | Error e) {
      // Drivers cancel a result that their application has read enough of.
      if (!cancelled || result == null) {
        session.session.statementFailed();
      }
      throw e;
    } finally {
      session.endTurn();
    }
  }

  private Outcome execute(SharedSession session, Map<String, List<String>> headers) {
    if (transaction != null && session.session.transactionState() == TransactionState.IDLE) {
      // It ended while this statement waited for its turn.
      throw transactions.unknown(transaction);
    }
    try {
      TrinoSession.Reply reply = session.session.run(request.sql(), SessionHeaders.state(request));
      reply.changes().forEach(change -> SessionHeaders.add(change, headers));
      return reply.outcome();
    } finally {
      boolean open = session.session.transactionState() != TransactionState.IDLE;
      if (open && transaction == null) {
        headers.put(
            SessionHeaders.STARTED_TRANSACTION, List.of(transactions.begin(session, request)));
      } else if (!open && transaction != null) {
        transactions.end(transaction);
        headers.put(SessionHeaders.CLEAR_TRANSACTION, List.of("true"));
      }
    }
  }

  private Page done(Outcome.Done done, Map<String, List<String>> headers) {
    warnings.addAll(done.notices());
    boolean counted = done.rows().isPresent();
    List<Column> columns = counted ? List.of(new Column("rows", DataType.BIGINT)) : List.of();
    return Pages.page(
        headers,
        progress(State.FINISHED),
        json -> {
          new Signatures(columns, precise).write(json);
          json.writeStringField("updateType", done.command());
          if (counted) {
            long count = done.rows().getAsLong();
            json.writeNumberField("updateCount", count);
            json.writeArrayFieldStart("data");
            json.writeArray(new long[] {count}, 0, 1);
            json.writeEndArray();
          }
        });
  }

  /** A page that says only how far the statement has come. */
  Page progress() {
    ResultPages rows = result;
    return Pages.page(
        Map.of(), progress(State.RUNNING), rows == null ? json -> {} : rows.signatures());
  }

  private Progress progress(State state) {
    ResultPages rows = result;
    return new Progress(
        state,
        (System.nanoTime() - startNanos) / 1_000_000,
        rows == null ? 0 : rows.rows(),
        rows == null ? 0 : rows.bytes(),
        List.copyOf(warnings));
  }

  void cancel() {
    cancelled = true;
    SharedSession session = shared;
    if (session != null) {
      session.cancel(this);
    }
  }

  private void checkCancel() {
    if (cancelled) {
      throw Pages.cancelled();
    }
  }

  boolean hasEnded() {
    return ended;
  }
}
