package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.StorageErrors;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One turn at a table, for the agent or for a caller. Each step of it leaves an event. */
public final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  final TrackedTable tracked;
  final Cancellation cancellation;
  final Trigger trigger;
  private final Policy policy;
  private final boolean dryRun;
  private final InstantSource clock;
  private final Consumer<MaintenanceEvent> recorded;
  private boolean changed;
  private final List<MaintenanceEvent> events = new ArrayList<>();

  Job(
      TrackedTable tracked,
      Policy policy,
      Trigger trigger,
      boolean dryRun,
      Cancellation cancellation,
      InstantSource clock,
      Consumer<MaintenanceEvent> recorded) {
    this.tracked = tracked;
    this.policy = policy;
    this.clock = clock;
    this.recorded = recorded;
    this.trigger = trigger;
    this.dryRun = dryRun;
    this.cancellation = cancellation;
  }

  public TableName table() {
    return tracked.name();
  }

  public Policy policy() {
    return policy;
  }

  public Instant now() {
    return clock.instant();
  }

  public boolean isDryRun() {
    return dryRun;
  }

  /** Whether any step has, or may have, changed the table or its storage. */
  public boolean mayHaveChanged() {
    return changed;
  }

  /** The events so far, oldest first. */
  public List<MaintenanceEvent> events() {
    return events;
  }

  /** The table at its newest state. */
  public Table load() {
    return tracked.load();
  }

  TableFiles rewritableFiles() {
    TableFiles files = TableFiles.read(load());
    files.requireRewritable();
    return files;
  }

  MaintenanceEvent lastEvent() {
    return events.get(events.size() - 1);
  }

  boolean isCall() {
    return trigger == Trigger.CALL;
  }

  void inTurn(Runnable commit) {
    tracked
        .turn()
        .run(
            () -> {
              cancellation.throwIfCancelled();
              commit.run();
            });
  }

  /**
   * Runs a step and records how it went. A failure is recorded, and thrown as a client may see it.
   */
  <T> T step(Operation operation, Function<Report, T> work) {
    cancellation.throwIfCancelled();
    Instant start = now();
    Report report = new Report(operation);
    T result;
    try {
      result = work.apply(report);
    } catch (RuntimeException e) {
      throw fail(start, report, e, StorageErrors.translate(e));
    } catch (OutOfMemoryError e) {
      throw fail(
          start,
          report,
          e,
          new GatewayException(
              ErrorCode.OUT_OF_MEMORY, "the server's heap is too small for this table", e));
    }
    record(
        start, report, !dryRun ? Status.SUCCEEDED : isCall() ? Status.DRY_RUN : Status.RECOMMENDED);
    return result;
  }

  /** As {@link #step}, for one whose event is all that it has to say. */
  MaintenanceEvent run(Operation operation, Consumer<Report> work) {
    step(
        operation,
        report -> {
          work.accept(report);
          return report;
        });
    return lastEvent();
  }

  /** A failure that a step has recorded ends only that step. */
  void attempt(Runnable step) {
    int before = events.size();
    try {
      step.run();
    } catch (GatewayException e) {
      if (events.size() == before && !cancellation.isCancelled()) {
        throw e;
      }
    }
  }

  /** A step that undoes the agent's own traces, which it does even where it may change nothing. */
  void cleanUp(Operation operation, Consumer<Report> work) {
    acting(job -> job.run(operation, work));
  }

  /** Runs work that is done in every mode. */
  void acting(Consumer<Job> work) {
    Job acting = new Job(tracked, policy, trigger, false, cancellation, clock, recorded);
    try {
      work.accept(acting);
    } finally {
      events.addAll(acting.events);
    }
  }

  private GatewayException fail(
      Instant start, Report report, Throwable failure, GatewayException shown) {
    ErrorCode code = shown.code();
    report.after = null;
    report.idle = false;
    report.reason = failure instanceof GatewayException ? shown.getMessage() : failure.toString();
    if (code == ErrorCode.IO_ERROR
        && failure instanceof GatewayException
        && failure.getCause() != null) {
      // A client's message leaves out paths, which are just what an operator needs.
      report.reason = "could not read or write a file: " + failure.getCause().getMessage();
    }
    (code == ErrorCode.COMMIT_STATE_UNKNOWN ? LOG.atWarn() : LOG.atDebug())
        .setCause(failure)
        .log("Maintenance of {} failed", tracked.name());
    if (code == ErrorCode.COMMIT_STATE_UNKNOWN) {
      record(start, report, Status.UNKNOWN);
    } else if (cancellation.isCancelled()) {
      if (report.operation != Operation.INSPECT) {
        record(start, report, Status.CANCELLED);
      }
    } else {
      record(start, report, isRefusal(shown) ? Status.SKIPPED : Status.FAILED);
    }
    return shown;
  }

  static boolean isRefusal(GatewayException failure) {
    return failure.code() == ErrorCode.FEATURE_NOT_SUPPORTED
        || failure.code() == ErrorCode.NOT_IN_PREREQUISITE_STATE;
  }

  private void record(Instant start, Report report, Status status) {
    MaintenanceEvent event =
        new MaintenanceEvent(
            UUID.randomUUID().toString(),
            start,
            Duration.between(start, now()),
            tracked.name(),
            tracked.id(),
            trigger,
            report.operation,
            status,
            report.sortKey,
            report.reason,
            report.before,
            report.after,
            report.snapshotId);
    events.add(event);
    changed |= status == Status.UNKNOWN || (status == Status.SUCCEEDED && !report.idle);
    try {
      if (report.idle && !isCall()) {
        tracked.history().recovered(report.operation);
      } else if (isCall() || !tracked.history().repeats(event, policy().get(Setting.COOL_DOWN))) {
        (status == Status.UNKNOWN || (status == Status.FAILED && !isCall())
                ? LOG.atWarn()
                : LOG.atInfo())
            .log(
                "{}: {} {}: {}",
                tracked.name(),
                report.operation.label(),
                status.label(),
                report.reason);
        tracked.history().record(event);
        recorded.accept(event);
      }
    } catch (RuntimeException e) {
      LOG.error("An event of {} could not be recorded", tracked.name(), e);
    }
  }
}
