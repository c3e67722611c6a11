package io.lakegate.server.pipeline;

import io.lakegate.agent.work.RunningQueries;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryEvent.Status;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.routing.Rule;
import io.lakegate.server.privacy.Discretion;
import io.lakegate.server.state.AuditEntry;
import io.lakegate.server.state.AuditEntry.Verdict;
import io.lakegate.server.state.AuditTrail;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects what the stages learn about one statement, and gives out its event exactly once. */
final class QueryRecord {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRecord.class);

  /** Stands in the history where an engine's name would. No engine can have it. */
  private static final String CACHE = "(cache)";

  // Events wait in memory and are kept for weeks, so each has a bounded size.
  private static final int MAX_SQL_LENGTH = 10_000;
  private static final int MAX_FILTER_VALUES = 1000;

  private final String id = UUID.randomUUID().toString();
  private final long startNanos = System.nanoTime();
  private final Instant startedAt;
  private final Caller caller;
  private final String sql;
  private final Discretion discretion;
  private final AuditTrail audit;
  private Consumer<QueryEvent> events;

  private @Nullable QueryFacts facts;
  private List<ScanPlan> plans = List.of();
  private @Nullable String engine;
  private RunningQueries.@Nullable Hold snapshots;
  private @Nullable String route;
  private QueryTrace.@Nullable Subject subject;
  private @Nullable String rule;
  private QueryTrace.@Nullable Ranking ranking;
  private @Nullable String message;
  private @Nullable Double baseline;
  private double cost;
  private long rows;
  private boolean judged;
  private boolean ended;

  QueryRecord(
      Instant startedAt,
      Caller caller,
      String sql,
      Discretion discretion,
      Consumer<QueryEvent> events,
      AuditTrail audit) {
    this.startedAt = startedAt;
    this.caller = caller;
    this.sql = sql;
    this.discretion = discretion;
    this.events = events;
    this.audit = audit;
  }

  String id() {
    return id;
  }

  Instant startedAt() {
    return startedAt;
  }

  Caller caller() {
    return caller;
  }

  Discretion discretion() {
    return discretion;
  }

  /** The statement's text, as it may be stored. */
  String sql() {
    return discretion.storable(sql);
  }

  void analyzed(QueryFacts found) {
    facts = found;
  }

  void planned(List<ScanPlan> planned) {
    plans = planned;
  }

  void closeAtEnd(RunningQueries.Hold held) {
    snapshots = held;
  }

  void whenEnded(Consumer<QueryEvent> listener) {
    events = listener.andThen(events);
  }

  /** The tables that the statement changes, then those that it reads. */
  List<String> tables() {
    return facts == null
        ? List.of()
        : Stream.concat(
                facts.written().stream(), facts.scans().stream().map(scan -> scan.table().name()))
            .map(TableName::toString)
            .distinct()
            .toList();
  }

  /** The entry of a write, or of anything that used an approval, is on disk before it runs. */
  void allow(@Nullable String approvalId) {
    boolean writes = facts != null && facts.kind().writes();
    audit(Verdict.ALLOWED, null, "", approvalId, writes || approvalId != null);
  }

  void allowNative(boolean writes) {
    audit(Verdict.ALLOWED, null, "native SQL", null, writes);
  }

  /** Ends the record of a statement that has no approval yet. */
  void hold(String reason, String approvalId) {
    audit(Verdict.HELD, ErrorCode.APPROVAL_PENDING, reason, approvalId, true);
    end(Status.DENIED, ErrorCode.APPROVAL_PENDING);
  }

  void cut(String reason) {
    audit(Verdict.CUT, null, reason, null, false);
  }

  private void audit(
      Verdict verdict,
      @Nullable ErrorCode code,
      String reason,
      @Nullable String approvalId,
      boolean atOnce) {
    judged = true;
    AuditEntry entry =
        new AuditEntry(
            startedAt.plusNanos(System.nanoTime() - startNanos),
            verdict,
            caller,
            id,
            shortened(sql()),
            shortened(String.join(", ", tables())),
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

  void ruled(QueryTrace.Subject seen, @Nullable Rule deciding) {
    subject = seen;
    rule = deciding == null ? null : deciding.name();
  }

  void ranked(QueryTrace.Ranking engines) {
    ranking = engines;
  }

  boolean hasEngine() {
    return engine != null;
  }

  /** Called for each engine that is tried. */
  void routed(String chosen, String why) {
    engine = chosen;
    route = why;
  }

  /** It has read no file, so it is no evidence of how a table should be laid out. */
  void answeredFromCache() {
    routed(CACHE, "an identical query has read the same state of the tables");
    plans = List.of();
  }

  void charge(double amount) {
    cost += amount;
  }

  void baseline(double amount) {
    baseline = amount;
  }

  void addRows(long count) {
    rows += count;
  }

  void succeed() {
    if (!judged && !ended) {
      audit(Verdict.ALLOWED, null, "", null, false);
    }
    end(Status.OK, null);
  }

  void cancel() {
    end(Status.CANCELLED, ErrorCode.QUERY_CANCELED);
  }

  GatewayException deny(GatewayException refusal) {
    audit(Verdict.REFUSED, refusal.code(), refusal.getMessage(), null, true);
    message = shortened(refusal.getMessage());
    end(Status.DENIED, refusal.code());
    return refusal;
  }

  /** Returns the failure, for the caller to throw. */
  RuntimeException fail(RuntimeException thrown) {
    RuntimeException failure =
        thrown instanceof GatewayException told ? discretion.told(told) : thrown;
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
      audit(Verdict.REFUSED, code, fault, null, false);
    }
    // A message may quote a constant or a stored value.
    if (failure instanceof GatewayException known && !discretion.isSensitive()) {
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
    events.accept(event(status, error));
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
        discretion.reads(engine == null ? List.of() : plans).stream()
            .map(QueryRecord::bounded)
            .toList(),
        new QueryTrace(subject, rule, ranking, message));
  }

  private static String shortened(String sql) {
    if (sql.length() <= MAX_SQL_LENGTH) {
      return sql;
    }
    boolean splitsPair = Character.isLowSurrogate(sql.charAt(MAX_SQL_LENGTH));
    return sql.substring(0, splitsPair ? MAX_SQL_LENGTH - 1 : MAX_SQL_LENGTH) + "…";
  }

  /** Leaving out a conjunct only admits more rows, which a filter may always do. */
  private static QueryEvent.Read bounded(QueryEvent.Read read) {
    if (values(read.filter()) <= MAX_FILTER_VALUES) {
      return read;
    }
    List<ScanFilter> terms = read.filter() instanceof ScanFilter.And and ? and.terms() : List.of();
    List<ScanFilter> kept =
        terms.stream().filter(term -> values(term) <= MAX_FILTER_VALUES / terms.size()).toList();
    return read.withFilter(ScanFilter.and(kept));
  }

  private static int values(ScanFilter filter) {
    if (filter instanceof ScanFilter.And and) {
      return and.terms().stream().mapToInt(QueryRecord::values).sum();
    }
    if (filter instanceof ScanFilter.Or or) {
      return or.terms().stream().mapToInt(QueryRecord::values).sum();
    }
    return ((ScanFilter.OnColumn) filter).weight();
  }
}
