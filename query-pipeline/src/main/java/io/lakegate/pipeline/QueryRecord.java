package io.lakegate.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.agent.work.RunningQueries;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryEvent.Status;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.guard.AuditEntry;
import io.lakegate.guard.AuditLog;
import io.lakegate.guard.Verdict;
import io.lakegate.guard.approval.ApprovalNeeded;
import io.lakegate.guard.privacy.Redaction;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.pipeline.route.ExecutionLog;
import io.lakegate.pipeline.statement.StatementHandler.Reach;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects what the stages learn about one statement, and gives out its event exactly once. */
final class QueryRecord implements ExecutionLog {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRecord.class);

  /** Stands in the history where an engine's name would. No engine can have it. */
  private static final String CACHE = "(cache)";

  // Events wait in memory and are kept for weeks, so each has a bounded size.
  private static final int MAX_SQL_LENGTH = 10_000;

  private final String id = UUID.randomUUID().toString();
  private final long startNanos = System.nanoTime();
  private final Instant startedAt;
  private final Caller caller;
  private final String sql;
  private Redaction redaction;
  private final AuditLog audit;
  private final Consumer<String> onEnd;
  private Consumer<QueryEvent> events;

  private @Nullable Gate gate;
  private @Nullable QueryFacts facts;
  private List<ScanPlan> plans = List.of();
  private @Nullable List<ScanPlan> narrowed;
  private @Nullable String engine;
  private RunningQueries.@Nullable Hold snapshots;
  private @Nullable String route;
  private QueryTrace.@Nullable Subject subject;
  private @Nullable String rule;
  private QueryTrace.@Nullable Ranking ranking;
  private @Nullable String message;
  private @Nullable Double baseline;
  private Reach reach = Reach.LAKE;
  private double cost;
  private long rows;
  private boolean judged;
  private boolean ended;

  QueryRecord(
      Instant startedAt,
      Caller caller,
      String sql,
      Redaction redaction,
      Consumer<QueryEvent> events,
      Consumer<String> onEnd,
      AuditLog audit) {
    this.onEnd = onEnd;
    this.startedAt = startedAt;
    this.caller = caller;
    this.sql = sql;
    this.redaction = redaction;
    this.events = events;
    this.audit = audit;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public double elapsedMillis() {
    return (System.nanoTime() - startNanos) / 1e6;
  }

  @Override
  public Instant startedAt() {
    return startedAt;
  }

  @Override
  public Caller caller() {
    return caller;
  }

  Redaction redaction() {
    return redaction;
  }

  /** For a statement that is bound anew. */
  void restart(Redaction fresh) {
    redaction = fresh;
  }

  void reaches(Reach far) {
    reach = far;
  }

  Reach reach() {
    return reach;
  }

  /** Whether an earlier run of the statement has been judged, and charged. */
  boolean isJudged() {
    return judged;
  }

  /** The statement's text, as it may be stored. */
  private String sql() {
    return redaction.storable(sql);
  }

  void analyzed(QueryFacts found) {
    facts = found;
  }

  /** The hold keeps the plans' snapshots until the statement ends. */
  void planned(List<ScanPlan> planned, RunningQueries.Hold held) {
    if (snapshots != null) {
      snapshots.close();
    }
    plans = planned;
    snapshots = held;
  }

  /** Ends the statement, by throwing, if the verdict is against it. */
  void enforce(Verdict verdict) {
    if (verdict instanceof Verdict.Deny denial) {
      audit(AuditEntry.Verdict.REFUSED, denial.code(), denial.reason(), null, true);
      message = shortened(denial.reason());
      end(Status.DENIED, denial.code());
      throw denial.toException();
    }
  }

  void enforce(RuleMatch match) {
    subject = match.subject();
    rule = match.rule() == null ? null : match.rule().name();
    enforce(match.verdict());
  }

  /**
   * The entry of a write, or of anything that used an approval, is on disk before it takes effect:
   * in a transaction block, a write's is stored by the commit.
   */
  void enforce(CostControl.Decision decision, boolean inBlock) {
    if (decision instanceof CostControl.Denied denied) {
      enforce(denied.verdict());
    } else if (decision instanceof CostControl.Held held) {
      audit(
          AuditEntry.Verdict.HELD,
          ErrorCode.APPROVAL_PENDING,
          held.reason(),
          held.approval().id(),
          true);
      end(Status.DENIED, ErrorCode.APPROVAL_PENDING);
      throw new ApprovalNeeded(held.approval());
    }
    CostControl.Admitted admitted = (CostControl.Admitted) decision;
    events = admitted.settlement().andThen(events);
    boolean writes =
        facts != null && facts.kind().writes() && (!inBlock || facts.kind() == StatementKind.CALL);
    audit(
        AuditEntry.Verdict.ALLOWED,
        null,
        "",
        admitted.approvalId(),
        writes || admitted.approvalId() != null);
  }

  void allowUnanalyzed(String how, boolean writes) {
    audit(AuditEntry.Verdict.ALLOWED, null, how, null, writes);
  }

  /** Lets a gate keep the run out of the history and the audit trail. */
  QueryRecord behind(@Nullable Gate front) {
    gate = front;
    return this;
  }

  void cut(String reason) {
    audit(AuditEntry.Verdict.CUT, null, reason, null, false);
  }

  private void audit(
      AuditEntry.Verdict verdict,
      @Nullable ErrorCode code,
      String reason,
      @Nullable String approvalId,
      boolean atOnce) {
    judged = true;
    if (gate != null && gate.isUnrecorded(verdict == AuditEntry.Verdict.REFUSED)) {
      return;
    }
    AuditEntry entry =
        new AuditEntry(
            startedAt.plusNanos(System.nanoTime() - startNanos),
            verdict,
            caller,
            id,
            shortened(sql()),
            facts == null ? "" : shortened(String.join(", ", facts.tableNames())),
            code == null ? null : code.sqlState(),
            shortened(reason),
            approvalId,
            null);
    if (atOnce) {
      audit.addNow(entry);
    } else {
      audit.add(entry);
    }
  }

  @Override
  public void ranked(QueryTrace.Ranking engines) {
    ranking = engines;
  }

  boolean hasEngine() {
    return engine != null;
  }

  @Override
  public void routed(String chosen, String why) {
    engine = chosen;
    route = why;
    narrowed = null;
  }

  @Override
  public void narrowed(List<ScanPlan> read, String how) {
    narrowed = read;
    route += how;
  }

  /** It has read no file, so it is no evidence of how a table should be laid out. */
  @Override
  public void answeredFromCache() {
    routed(CACHE, "an identical query has read the same state of the tables");
    plans = List.of();
  }

  @Override
  public void charge(double amount) {
    cost += amount;
  }

  @Override
  public void baseline(double amount) {
    baseline = amount;
  }

  void addRows(long count) {
    rows += count;
  }

  void succeed() {
    if (!judged && !ended) {
      audit(AuditEntry.Verdict.ALLOWED, null, "", null, false);
    }
    end(Status.OK, null);
  }

  void cancel() {
    end(Status.CANCELLED, ErrorCode.QUERY_CANCELED);
  }

  /** Returns the failure, for the caller to throw. */
  RuntimeException fail(RuntimeException thrown) {
    RuntimeException failure =
        thrown instanceof GatewayException told ? redaction.told(told) : thrown;
    ErrorCode code =
        failure instanceof GatewayException known ? known.code() : ErrorCode.INTERNAL_ERROR;
    // Protocols log only what has no code, and send clients none of the causes.
    if (!ended
        && failure instanceof GatewayException
        && code.category() != ErrorCode.Category.USER) {
      if (code.category() == ErrorCode.Category.INTERNAL) {
        LOG.error("Query {} failed", id, failure);
      } else {
        LOG.warn(
            "Query {} failed: {} (cause: {})",
            id,
            failure.getMessage(),
            String.valueOf(failure.getCause()));
      }
    }
    if (!judged && !ended && code != ErrorCode.QUERY_CANCELED) {
      // The message may quote a constant of the statement, so only the kind of fault is kept.
      String fault = code.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      audit(AuditEntry.Verdict.REFUSED, code, fault, null, false);
    }
    // A message may quote a constant or a stored value.
    if (failure instanceof GatewayException known && !redaction.isSensitive()) {
      message = shortened(known.getMessage());
    }
    end(code == ErrorCode.QUERY_CANCELED ? Status.CANCELLED : Status.FAILED, code);
    return failure;
  }

  private void end(Status status, @Nullable ErrorCode error) {
    if (ended) {
      return;
    }
    ended = true;
    if (snapshots != null) {
      snapshots.close();
    }
    QueryEvent event = event(status, error);
    if (gate == null
        || !gate.isUnrecorded((status == Status.FAILED || status == Status.DENIED) && rows == 0)) {
      events.accept(event);
    }
    onEnd.accept(id);
    if (gate != null) {
      gate.ended(event);
    }
  }

  /** For other threads, which may see it a step behind. */
  QueryEvent soFar() {
    return event(Status.OK, null);
  }

  private QueryEvent event(Status status, @Nullable ErrorCode error) {
    return new QueryEvent(
        id,
        startedAt,
        caller,
        shortened(sql()),
        facts == null ? "" : facts.fingerprint(),
        facts == null ? null : facts.shape(),
        engine,
        route,
        status,
        error,
        rows,
        Duration.ofNanos(System.nanoTime() - startNanos),
        cost,
        baseline == null ? cost : baseline,
        redaction.reads(engine == null ? List.of() : requireNonNullElse(narrowed, plans)).stream()
            .map(read -> read.withFilter(RecordedFilters.bounded(read.filter())))
            .toList(),
        LakeView.fetched(plans),
        new QueryTrace(subject, rule, ranking, message));
  }

  private static String shortened(String sql) {
    if (sql.length() <= MAX_SQL_LENGTH) {
      return sql;
    }
    boolean splitsPair = Character.isLowSurrogate(sql.charAt(MAX_SQL_LENGTH));
    return sql.substring(0, splitsPair ? MAX_SQL_LENGTH - 1 : MAX_SQL_LENGTH) + "…";
  }
}
