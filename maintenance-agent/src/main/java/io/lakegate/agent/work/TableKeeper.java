package io.lakegate.agent.work;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Schedule;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.ReadHabits;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks after one table, and lets one job at a time work on it. */
public final class TableKeeper {
  private static final Duration MAX_STAGGER = Duration.ofMinutes(10);

  private final Workshop shop;
  private final TableName name;
  private final String tableId;
  private final Instant firstSeen;
  private final Chart chart;
  private final Advising advising;
  private final Semaphore turn = new Semaphore(1, true);
  private final AtomicLong reads = new AtomicLong();
  private volatile Policy policy;
  private Sequence sequence;
  private @Nullable TableHistory history;
  private Instant nextRun;

  public TableKeeper(Workshop shop, TableState table) {
    this.shop = shop;
    this.name = table.name();
    this.tableId = table.id();
    this.policy = shop.config.policyFor(name);
    this.firstSeen = shop.clock.instant();
    this.chart = new Chart(() -> shop.config.policyFor(table.name()));
    this.advising = new Advising(shop, name, tableId);
    this.sequence = new Sequence(shop, this);
    this.nextRun = runAfter(firstSeen);
  }

  public TableName name() {
    return name;
  }

  public String tableId() {
    return tableId;
  }

  /** Takes the count of all reads so far. */
  public void noteReads(long total) {
    reads.set(total);
  }

  /** Grades a state of the table, leaving its reads aside, and notes where its files lie. */
  public TableHealth grade(TableState table) {
    shop.neighbours.note(table);
    return TableHealth.of(name, chart.observe(table, ReadHabits.NONE), shop.config.policyFor(name));
  }

  /** Grades a state of the table, and how its reads fare. */
  public TableHealth gradeWithReads(TableState table) {
    List<RecordedRead> recorded =
        reads() == 0
            ? List.of()
            : Workload.load(shop.workload, tableId, shop.clock.instant()).reads();
    return TableHealth.of(
        name,
        chart.observe(table, ReadHabits.of(recorded, chart.shape(table).files().bytes())),
        shop.config.policyFor(name));
  }

  /** Changes nothing, and does not wait for a job. */
  public LayoutRecommendation recommendLayout(TableState table, Cancellation cancellation) {
    Workshop.acquire(shop.calledAdvice, cancellation);
    try {
      TableFiles files = TableFiles.read(table.table());
      files.requireRewritable();
      return advising
          .advise(
              files,
              advising.workload(),
              shop.config.policyFor(name),
              new TableHistory(shop.log, tableId),
              cancellation)
          .recommendation();
    } finally {
      shop.calledAdvice.release();
    }
  }

  /** Does what the table's mode allows, unless a caller or another gateway is at work on it. */
  public void look(Cancellation shutdown) {
    if (!turn.tryAcquire()) {
      return;
    }
    try (Tenure tenure = Tenure.tryTake(shop.peers, tableId, shutdown).orElse(null)) {
      if (tenure != null) {
        catchUp();
        doWhatIsDue(tenure.cancellation());
      }
    } finally {
      turn.release();
    }
  }

  private void doWhatIsDue(Cancellation cancellation) {
    adoptPolicy();
    MaintenanceMode mode = policy.get(Setting.MODE);
    Instant now = shop.clock.instant();
    Job job =
        new Job(
            shop, this, Trigger.valueOf(mode.name()), mode == MaintenanceMode.MANUAL, cancellation);
    sequence.removeLeftovers(job);
    boolean fired = !now.isBefore(nextRun);
    if (mode == MaintenanceMode.MANUAL) {
      sequence.advise(job);
    } else if (isInWindow(now)
        && (fired || mode == MaintenanceMode.ADAPTIVE || policy.find(Setting.SCHEDULE).isEmpty())) {
      nextRun = fired ? runAfter(now) : nextRun;
      sequence.runDue(job, fired);
    }
  }

  /** Back-offs, cool-downs and commits in doubt hold for whichever gateway comes next. */
  private void catchUp() {
    if (shop.peers.mayExist() && history != null && history.isBehind(tableId)) {
      history = null;
      shop.lake.refresh(name);
    }
  }

  /** Runs a caller's work once the table is free. */
  public <T> T call(boolean dryRun, Cancellation cancellation, Function<Job, T> work) {
    Workshop.acquire(turn, cancellation);
    try (Tenure tenure = Tenure.take(shop.peers, tableId, cancellation)) {
      catchUp();
      adoptPolicy();
      history(); // Work that cannot be recorded must not begin.
      return work.apply(new Job(shop, this, Trigger.CALL, dryRun, tenure.cancellation()));
    } finally {
      turn.release();
    }
  }

  /** A job keeps one policy to its end. What was decided under the old one is decided again. */
  private void adoptPolicy() {
    Policy newest = shop.config.policyFor(name);
    if (!newest.describe().equals(policy.describe())) {
      policy = newest;
      sequence = new Sequence(shop, this);
      nextRun = runAfter(shop.clock.instant());
    }
  }

  /** Tables on one schedule start at different times, within a tenth of its period. */
  private Instant runAfter(Instant now) {
    Schedule schedule = policy.find(Setting.SCHEDULE).orElse(null);
    Instant next = schedule == null ? Instant.MAX : schedule.after(now, shop.config.timeZone());
    if (schedule == null || next.equals(Instant.MAX)) {
      return Instant.MAX;
    }
    Duration spread =
        Duration.between(next, schedule.after(next, shop.config.timeZone())).dividedBy(10);
    return next.plus(offsetWithin(Collections.min(List.of(spread, MAX_STAGGER))));
  }

  /** A part of some time that is this table's own. */
  Duration offsetWithin(Duration time) {
    return time.dividedBy(1000).multipliedBy(Math.floorMod(tableId.hashCode(), 1000));
  }

  boolean isInWindow(Instant now) {
    return policy
        .find(Setting.WINDOW)
        .map(window -> window.contains(LocalTime.ofInstant(now, shop.config.timeZone())))
        .orElse(true);
  }

  /** Empty once the table has been dropped. */
  Optional<TableState> state() {
    return shop.lake.state(name).filter(table -> table.id().equals(tableId));
  }

  TableHistory history() {
    if (history == null) {
      history = new TableHistory(shop.log, tableId);
    }
    return history;
  }

  long reads() {
    return reads.get();
  }

  Policy policy() {
    return policy;
  }

  Instant firstSeen() {
    return firstSeen;
  }

  Advising advising() {
    return advising;
  }

  Chart chart() {
    return chart;
  }

  Sequence sequence() {
    return sequence;
  }
}
