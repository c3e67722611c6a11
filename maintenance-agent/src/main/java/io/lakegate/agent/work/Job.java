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
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One turn at a table, for the agent or for a caller. Each step of it leaves an event. */
public final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  final Workshop shop;
  final TableKeeper keeper;
  final Cancellation cancellation;
  final Trigger trigger;
  private final boolean dryRun;
  private boolean changed;
  private final List<MaintenanceEvent> events = new ArrayList<>();

  Job(
      Workshop shop,
      TableKeeper keeper,
      Trigger trigger,
      boolean dryRun,
      Cancellation cancellation) {
    this.shop = shop;
    this.keeper = keeper;
    this.trigger = trigger;
    this.dryRun = dryRun;
    this.cancellation = cancellation;
  }

  public TableName table() {
    return keeper.name();
  }

  public Policy policy() {
    return keeper.policy();
  }

  public Instant now() {
    return shop.clock.instant();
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
    return shop.lake
        .load(keeper.name())
        .filter(
            table ->
                keeper
                    .tableId()
                    .equals(TableState.idOf(((HasTableOperations) table).operations().current())))
        .orElseThrow(
            () -> new GatewayException(ErrorCode.UNDEFINED_TABLE, "the table has been dropped"));
  }

  MaintenanceEvent lastEvent() {
    return events.get(events.size() - 1);
  }

  boolean isCall() {
    return trigger == Trigger.CALL;
  }

  void inTurn(Runnable commit) {
    shop.lake.commitInTurn(
        keeper.name(),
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

  /** A step that undoes the agent's own traces, which it does even where it may change nothing. */
  void cleanUp(Operation operation, Consumer<Report> work) {
    Job acting = new Job(shop, keeper, trigger, false, cancellation);
    try {
      acting.step(
          operation,
          report -> {
            work.accept(report);
            return true;
          });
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
        .log("Maintenance of {} failed", keeper.name());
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
            keeper.name(),
            keeper.tableId(),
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
        keeper.history().recovered(report.operation);
      } else if (isCall() || !keeper.history().repeats(event, policy().get(Setting.COOL_DOWN))) {
        (status == Status.UNKNOWN || (status == Status.FAILED && !isCall())
                ? LOG.atWarn()
                : LOG.atInfo())
            .log(
                "{}: {} {}: {}",
                keeper.name(),
                report.operation.label(),
                status.label(),
                report.reason);
        keeper.history().record(event);
        shop.listener.recorded(event);
      }
    } catch (RuntimeException e) {
      LOG.error("An event of {} could not be recorded", keeper.name(), e);
    }
  }
}
