package io.lakegate.agent.work;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.HeldLease;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.agent.store.Peers;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Waits;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/** Lets one job at a time work on a table, among all the gateways. */
public final class TableMaintainer {
  private static final Duration LEASE_RETRY = Duration.ofMillis(250);
  private static final Duration BRIEF_JOB = Duration.ofSeconds(2);

  private final TrackedTable table;
  private final StepScheduler scheduler;
  private final TablePlanner planner;
  private final Peers peers;
  private final InstantSource clock;
  private final Consumer<MaintenanceEvent> recorded;
  private final Semaphore turn = new Semaphore(1, true);

  public TableMaintainer(
      TrackedTable table,
      StepScheduler scheduler,
      TablePlanner planner,
      Peers peers,
      InstantSource clock,
      Consumer<MaintenanceEvent> recorded) {
    this.table = table;
    this.scheduler = scheduler;
    this.planner = planner;
    this.peers = peers;
    this.clock = clock;
    this.recorded = recorded;
  }

  public TrackedTable table() {
    return table;
  }

  /** Does what the table's mode allows, unless a caller or another gateway is at work on it. */
  public void runDue(Cancellation shutdown) {
    if (!turn.tryAcquire()) {
      return;
    }
    try (HeldLease lease = HeldLease.tryTake(peers, table.id(), shutdown).orElse(null)) {
      if (lease != null) {
        Policy policy = beginJob();
        Trigger mode = Trigger.valueOf(policy.get(Setting.MODE).name());
        scheduler.run(
            new Job(
                table,
                policy,
                mode,
                mode == Trigger.MANUAL,
                lease.cancellation(),
                clock,
                recorded));
      }
    } finally {
      turn.release();
    }
  }

  /** As {@link #plan}, if nothing has changed since the last one. Loads no table. */
  public Optional<List<PlannedStep>> recallPlan(String metadataFile) {
    return planner.recall(planning(table.newestPolicy(), new Cancellation()), metadataFile);
  }

  /** Plans ahead for a table where that costs little, so that a plan of the lake reads no file. */
  public void preparePlan(TableState state, Cancellation cancellation) {
    Job job = planning(table.newestPolicy(), cancellation);
    TableMetadata metadata = state.metadata();
    if (table.isCheapToPlan(state)
        && metadata.refs().size() <= 1
        && planner.recall(job, metadata.metadataFileLocation()).isEmpty()) {
      plan(job, state, Duration.ZERO);
    }
  }

  /** What the table's mode would do, or in manual mode the adaptive one. Waits for no long job. */
  public List<PlannedStep> plan(TableState state, Cancellation cancellation) {
    Job job = planning(table.askCatalog(), cancellation);
    return planner
        .recall(job, state.metadata().metadataFileLocation())
        .orElseGet(() -> plan(job, state, BRIEF_JOB));
  }

  private List<PlannedStep> plan(Job job, TableState state, Duration patience) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turn, patience)) {
      return List.of(unplanned("a job is at work on the table"));
    }
    try {
      return StorageErrors.translating(() -> planner.plan(job, state));
    } catch (GatewayException e) {
      job.cancellation.throwIfCancelled();
      return List.of(unplanned(e.getMessage()));
    } finally {
      turn.release();
    }
  }

  private Job planning(Policy policy, Cancellation cancellation) {
    boolean scheduled = policy.get(Setting.MODE) == MaintenanceMode.SCHEDULED;
    Trigger mode = scheduled ? Trigger.SCHEDULED : Trigger.ADAPTIVE;
    return new Job(table, policy, mode, true, cancellation, clock, recorded);
  }

  private PlannedStep unplanned(String why) {
    return new PlannedStep(
        table.name(), MaintenanceEvent.Operation.INSPECT, "not planned: " + why, 0, 0, null, 0, 0);
  }

  /** Runs a caller's work once the table is free. */
  public <T> T call(boolean dryRun, Cancellation cancellation, Function<Job, T> work) {
    return Waits.holding(
        turn,
        cancellation,
        () -> {
          try (HeldLease lease = awaitLease(cancellation)) {
            Policy policy = beginJob();
            table.history(); // Work that cannot be recorded must not begin.
            return work.apply(
                new Job(
                    table, policy, Trigger.CALL, dryRun, lease.cancellation(), clock, recorded));
          }
        });
  }

  /** Waits for the other gateway, unless cancelled first. */
  private HeldLease awaitLease(Cancellation cancellation) {
    while (true) {
      Optional<HeldLease> lease = HeldLease.tryTake(peers, table.id(), cancellation);
      if (lease.isPresent()) {
        return lease.get();
      }
      Waits.pause(LEASE_RETRY, cancellation);
    }
  }

  /** Returns the policy, which the job keeps to its end. */
  private Policy beginJob() {
    if (peers.mayExist()) {
      table.catchUp();
    }
    Policy policy = table.askCatalog();
    scheduler.adopt(policy, clock.instant());
    return policy;
  }
}
