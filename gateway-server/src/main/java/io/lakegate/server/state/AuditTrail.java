package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.query.Caller;
import io.lakegate.guard.AuditEntry;
import io.lakegate.guard.AuditEntry.Verdict;
import io.lakegate.guard.AuditLog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The verdicts, in order. Entries gather in memory and are stored in batches, so that any number of
 * them share one commit. While the database is down they wait; when too many do, one {@code LOST}
 * entry stands for the rest. Thread-safe.
 */
public final class AuditTrail implements AuditLog {
  private static final Logger LOG = LoggerFactory.getLogger(AuditTrail.class);
  private static final int OVERHEAD_CHARS = 300;

  private final StateDatabase database;
  private final InstantSource clock;
  private final long maxWaitingChars;
  private final Object storing = new Object();

  // Guarded by this.
  private final List<Waiting> waiting = new ArrayList<>();
  private long waitingChars;
  private long lost;

  // Guarded by storing.
  private boolean failing;

  private record Waiting(AuditEntry entry, boolean routine) {
    long chars() {
      return (long) OVERHEAD_CHARS + entry.sql().length() + entry.reason().length();
    }
  }

  /** Each part that is not null must match. */
  public record Filter(
      @Nullable String user,
      @Nullable Verdict verdict,
      @Nullable String queryId,
      @Nullable String approvalId) {}

  AuditTrail(StateDatabase database, InstantSource clock, long maxWaitingChars) {
    this.database = database;
    this.clock = clock;
    this.maxWaitingChars = maxWaitingChars;
  }

  /** Leaves an entry for the next {@link #flush}. Waits only if storage has fallen far behind. */
  @Override
  public void add(AuditEntry entry) {
    boolean routine = entry.verdict() == Verdict.ALLOWED || entry.verdict() == Verdict.CUT;
    enqueue(new Waiting(entry, routine));
  }

  @Override
  public void addNow(AuditEntry entry) {
    enqueue(new Waiting(entry, false));
    flush();
  }

  private void enqueue(Waiting entry) {
    if (!offer(entry)) {
      flush();
      synchronized (this) {
        lost += offer(entry) ? 0 : 1;
      }
    }
  }

  private synchronized boolean offer(Waiting entry) {
    if (waitingChars >= maxWaitingChars) {
      return false;
    }
    waiting.add(entry);
    waitingChars += entry.chars();
    return true;
  }

  @Override
  public void flush() {
    synchronized (storing) {
      List<Waiting> batch;
      long missing;
      synchronized (this) {
        batch = List.copyOf(waiting);
        missing = lost;
      }
      if ((!batch.isEmpty() || missing > 0) && store(batch, missing)) {
        synchronized (this) {
          waiting.subList(0, batch.size()).clear();
          waitingChars -= batch.stream().mapToLong(Waiting::chars).sum();
          lost -= missing;
        }
      }
    }
  }

  private boolean store(List<Waiting> batch, long missing) {
    List<Waiting> all = new ArrayList<>(batch);
    if (missing > 0) {
      String reason = missing + " entries were lost while the state database was down";
      Caller nobody = new Caller("", "", "", "");
      all.add(
          new Waiting(
              new AuditEntry(
                  clock.instant(), Verdict.LOST, nobody, "", "", "", null, reason, null, null),
              false));
    }
    try {
      database.useTransaction(transaction -> insert(transaction, all));
      failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        // The outer exception lists the statement's arguments, which hold users' SQL.
        LOG.warn(
            "The audit trail waits in memory: {}",
            String.valueOf(Objects.requireNonNullElse(e.getCause(), e)));
      }
      failing = true;
    }
    return !failing;
  }

  /** Stores an entry together with the change that it records. */
  static void addWithin(Handle transaction, AuditEntry entry) {
    insert(transaction, List.of(new Waiting(entry, false)));
  }

  private static void insert(Handle transaction, List<Waiting> entries) {
    long seq = StateDatabase.reserve(transaction, "audit", entries.size());
    BulkRows batch =
        new BulkRows("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (Waiting each : entries) {
      AuditEntry entry = each.entry();
      batch.add(
          seq++,
          micros(entry.at()),
          entry.verdict().label(),
          each.routine() ? 1 : 0,
          entry.caller().user(),
          entry.caller().endpoint(),
          entry.caller().protocol(),
          entry.caller().application(),
          entry.queryId(),
          entry.sql(),
          entry.tables(),
          entry.sqlState(),
          entry.reason(),
          entry.approvalId(),
          entry.decidedBy());
    }
    batch.execute(transaction);
  }

  public Stream<AuditEntry> newestFirst() {
    flush();
    return database.newestFirst("audit", (row, context) -> entry(row));
  }

  /** Matching entries whose row numbers are below a bound, newest first, with those numbers. */
  public List<Map.Entry<Long, AuditEntry>> page(Filter filter, long below, int limit) {
    flush();
    Selection selection =
        new Selection("audit")
            .whereEqual("user_name", filter.user())
            .whereEqual("verdict", filter.verdict() == null ? null : filter.verdict().label())
            .whereEqual("query_id", filter.queryId())
            .whereEqual("approval_id", filter.approvalId());
    return database.read(handle -> selection.page(handle, below, limit, (row, c) -> entry(row)));
  }

  /** Routine entries are counted apart, so that no flood of reads can push out a refusal. */
  void trim(AuditRetention retention) {
    String surplus =
        """
        DELETE FROM audit WHERE routine = ? AND seq <= (
          SELECT seq FROM audit WHERE routine = ? ORDER BY seq DESC LIMIT 1 OFFSET ?)
        """;
    long oldest = micros(clock.instant().minus(retention.age()));
    database.useHandle(
        handle -> {
          handle.execute("DELETE FROM audit WHERE recorded_at < ?", oldest);
          handle.execute(surplus, 0, 0, retention.entries());
          handle.execute(surplus, 1, 1, retention.entries());
        });
  }

  private static AuditEntry entry(ResultSet row) throws SQLException {
    return new AuditEntry(
        StoredForms.instant(row, "recorded_at"),
        StoredForms.labelled(Verdict.class, row.getString("verdict")),
        StoredForms.caller(row),
        row.getString("query_id"),
        row.getString("sql_text"),
        row.getString("table_names"),
        row.getString("sql_state"),
        row.getString("reason"),
        row.getString("approval_id"),
        row.getString("decided_by"));
  }
}
