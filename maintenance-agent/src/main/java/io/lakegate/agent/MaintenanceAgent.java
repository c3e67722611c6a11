package io.lakegate.agent;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.lake.Lakehouse;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes over the tables at an interval, and gives each the maintenance that it needs. */
public final class MaintenanceAgent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceAgent.class);

  private final TableKeeper.Tools tools;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(MaintenanceAgent::daemon);
  private final Object onePassAtATime = new Object();
  private final Map<TableName, TableKeeper> keepers = new LinkedHashMap<>();
  private long workloadPosition;
  private @Nullable Future<?> schedule;

  /**
   * Does nothing until {@link #start} or {@link #runOnce}. Close it before the lake and the logs.
   *
   * @param spillFolder where large sorts spill; nothing else may use it
   */
  public MaintenanceAgent(
      MaintenanceConfig config,
      Lakehouse lake,
      WorkloadLog workload,
      MaintenanceLog log,
      Path spillFolder,
      InstantSource clock,
      MaintenanceListener listener) {
    Compactor compactor = new Compactor(lake, config.compactor(), spillFolder);
    tools =
        new TableKeeper.Tools(
            config, lake, compactor, workload, log, listener, clock, new Cancellation());
  }

  /** Begins to make passes on a thread of its own, the first after one interval. */
  public void start() {
    if (schedule != null) {
      throw new IllegalStateException("The agent has already been started");
    }
    long interval = tools.config().interval().toMillis();
    schedule =
        timer.scheduleWithFixedDelay(this::runLogged, interval, interval, TimeUnit.MILLISECONDS);
  }

  /**
   * Makes one pass on the calling thread. A table's failure goes to the maintenance log; only a
   * failure to find the tables is thrown.
   */
  public void runOnce() {
    synchronized (onePassAtATime) {
      if (tools.shutdown().isCancelled()) {
        return;
      }
      if (tools.config().mode() == MaintenanceMode.SCHEDULED) {
        findAllTables();
      } else {
        findReadTables();
      }
      List<TableKeeper> hottestFirst = new ArrayList<>(keepers.values());
      hottestFirst.sort(Comparator.comparingLong(TableKeeper::newReads).reversed());
      for (TableKeeper keeper : hottestFirst) {
        if (!tools.shutdown().isCancelled()) {
          look(keeper);
        }
      }
    }
  }

  private void findAllTables() {
    Set<TableName> names = new LinkedHashSet<>(tools.lake().tables());
    keepers.keySet().retainAll(names);
    names.forEach(name -> keepers.computeIfAbsent(name, key -> new TableKeeper(tools, key, "")));
  }

  private void findReadTables() {
    List<WorkloadLog.Activity> activities =
        new ArrayList<>(tools.workload().activityAfter(workloadPosition));
    activities.sort(Comparator.comparingLong(WorkloadLog.Activity::lastPosition));
    for (WorkloadLog.Activity activity : activities) {
      TableKeeper keeper = keepers.get(activity.table());
      if (keeper == null || !keeper.tableId().equals(activity.tableId())) {
        keeper = new TableKeeper(tools, activity.table(), activity.tableId());
        keepers.put(activity.table(), keeper);
      }
      keeper.noteReads(activity.reads());
      workloadPosition = activity.lastPosition();
    }
  }

  private void look(TableKeeper keeper) {
    try {
      if (!keeper.look()) {
        keepers.remove(keeper.name());
      }
    } catch (RuntimeException e) {
      LOG.error("The maintenance log of {} cannot be used", keeper.name(), e);
    }
  }

  private void runLogged() {
    try {
      runOnce();
    } catch (RuntimeException | Error e) { // Anything thrown would end the schedule in silence.
      LOG.error("A maintenance pass failed", e);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "lakegate-maintenance");
    thread.setDaemon(true);
    return thread;
  }

  /** Cancels the rewrite in progress, and waits for it to clean up or to finish its commit. */
  @Override
  public void close() {
    tools.shutdown().cancel("the server is shutting down");
    timer.shutdown();
    synchronized (onePassAtATime) {
      keepers.clear();
    }
  }
}
