package io.lakegate.server.state;

import io.lakegate.agent.store.Peers;
import io.lakegate.lake.CommitLog;
import io.lakegate.routing.Timings;
import io.lakegate.server.http.CookieStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stores in the state database, and the thread that writes query events to it. */
public final class StateStore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StateStore.class);
  private static final int QUEUE_CAPACITY = 10_000;
  private static final long FLUSH_MILLIS = 250;
  private static final long TIMINGS_SECONDS = 30;
  private static final long AUDIT_WAITING_CHARS = 16_000_000;

  private final StateDatabase database;
  private final Clock clock;
  private final QueryHistory queries;
  private final ExternalQueries external;
  private final EventQueue events;
  private final AuditTrail audit;
  private final StoredApprovals approvals;
  private final QuotaUse quotas;
  private final StoredTimings timings;
  private final AuditRetention auditRetention;
  private final @Nullable Replica replica;
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "history-writer"));

  public StateStore(Path sqliteFile, Retention retention, Clock clock) {
    this(new StateConfig(null, retention, AuditRetention.DEFAULT), () -> sqliteFile, clock);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The tasks report their own failures.
  public StateStore(StateConfig config, Supplier<Path> sqliteFile, Clock clock) {
    database =
        config.postgres() == null
            ? StateDatabase.openSqlite(sqliteFile.get())
            : StateDatabase.openPostgres(config.postgres());
    this.clock = clock;
    queries = new QueryHistory(database, config.queries(), clock);
    external = new ExternalQueries(database, config.queries(), clock);
    audit = new AuditTrail(database, clock, AUDIT_WAITING_CHARS);
    approvals = new StoredApprovals(database, clock);
    quotas = new QuotaUse(database, clock);
    auditRetention = config.audit();
    replica = config.postgres() == null ? null : new Replica(database, config.postgres().lease());
    writer.scheduleWithFixedDelay(audit::flush, FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
    events = new EventQueue(QUEUE_CAPACITY, queries::append, clock);
    writer.scheduleWithFixedDelay(events::flush, FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
    timings = new StoredTimings(database, clock);
    writer.scheduleWithFixedDelay(
        timings::save, TIMINGS_SECONDS, TIMINGS_SECONDS, TimeUnit.SECONDS);
    // History also ages while nothing is added to it.
    writer.scheduleWithFixedDelay(this::trim, 0, 1, TimeUnit.MINUTES);
  }

  public EventQueue events() {
    return events;
  }

  /** What the router has learnt. It is saved as it grows. */
  public Timings timings() {
    return timings.timings();
  }

  public StoredJoins joins() {
    return new StoredJoins(database);
  }

  public QueryHistory queries() {
    return queries;
  }

  /** On SQLite there are none, since one process has the data directory to itself. */
  public Peers peers() {
    return replica == null ? Peers.NONE : replica;
  }

  /** Tells the other replicas from now on what this one reads. Call it before serving. */
  public void joinPeers(Supplier<Set<Long>> snapshotsInUse) {
    if (replica != null) {
      replica.start(snapshotsInUse);
    }
  }

  public CommitLog commits() {
    return new StoredCommits(database, peers());
  }

  public AuditTrail audit() {
    return audit;
  }

  public StoredApprovals approvals() {
    return approvals;
  }

  public QuotaUse quotas() {
    return quotas;
  }

  public Ledger ledger() {
    return new Ledger(database);
  }

  public CookieStore cookies() {
    return new StoredCookies(database);
  }

  public StoredCounters counters() {
    return new StoredCounters(database);
  }

  public StoredOffloads offloads() {
    return new StoredOffloads(database, clock);
  }

  public StoredMasks masks() {
    return new StoredMasks(database);
  }

  public StoredSettings settings() {
    return new StoredSettings(database, clock);
  }

  public StoredJobs jobs() {
    return new StoredJobs(database, clock);
  }

  public StoredAlerts alerts() {
    return new StoredAlerts(database);
  }

  public EngineUse engineUse() {
    return new EngineUse(database);
  }

  public AvoidedWork avoidedWork() {
    return new AvoidedWork(database);
  }

  public TableUse tableUse() {
    return new TableUse(database);
  }

  public ExternalQueries external() {
    return external;
  }

  public StoredTelemetry telemetry() {
    return new StoredTelemetry(database);
  }

  public StoredWorkload workload() {
    return new StoredWorkload(database);
  }

  public StoredMaintenanceLog maintenance() {
    return new StoredMaintenanceLog(database);
  }

  /** Stores the events that are still waiting. */
  @Override
  public void close() {
    writer.shutdown();
    audit.flush();
    events.flush();
    timings.save();
    if (replica != null) {
      replica.close();
    }
    database.close();
  }

  private void trim() {
    try {
      queries.trim();
      external.trim();
      audit.trim(auditRetention);
      approvals.trim(auditRetention);
      quotas.trim();
      offloads().trim();
    } catch (RuntimeException e) {
      if (!writer.isShutdown() && database.isUp()) {
        LOG.warn("Could not remove old rows from the state database", e);
      }
    }
  }
}
