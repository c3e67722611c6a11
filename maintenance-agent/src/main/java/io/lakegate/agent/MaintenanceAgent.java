package io.lakegate.agent;

import io.lakegate.agent.config.EffectiveSetting;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.work.RunningQueries;
import io.lakegate.agent.work.TableKeeper;
import io.lakegate.agent.work.Workshop;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes over the tables at an interval to give each the maintenance that it needs, and serves
 * calls.
 */
public final class MaintenanceAgent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceAgent.class);

  private final MaintenanceConfig config;
  private final Workshop shop;
  private final Keepers keepers;
  private final Procedures procedures;
  private final Cancellation shutdown = new Cancellation();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(MaintenanceAgent::daemon);
  private final ExecutorService workers = Executors.newCachedThreadPool(MaintenanceAgent::daemon);
  private final Object onePassAtATime = new Object();
  private @Nullable Future<?> schedule;

  /** For a gateway that is alone. */
  public MaintenanceAgent(
      MaintenanceConfig config,
      Lakehouse lake,
      WorkloadLog workload,
      MaintenanceLog log,
      Path spillFolder,
      InstantSource clock,
      MaintenanceListener listener) {
    this(config, lake, workload, log, spillFolder, clock, listener, Peers.NONE);
  }

  /**
   * Makes no pass until {@link #start} or {@link #runOnce}. Close it before the lake and the logs.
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
      MaintenanceListener listener,
      Peers peers) {
    this.config = config;
    this.shop = new Workshop(config, lake, workload, log, spillFolder, clock, listener, peers);
    this.keepers = new Keepers(shop, lake, workload);
    this.procedures = new Procedures(lake, keepers::of);
  }

  /** Where rewrites above a policy's {@code hand-off-above} go. */
  public void handOffTo(RewriteCluster engines) {
    shop.handOffTo(engines);
  }

  /** Begins to make passes on a thread of its own, the first after one interval. */
  public void start() {
    if (schedule != null) {
      throw new IllegalStateException("The agent has already been started");
    }
    long interval = config.interval().toMillis();
    schedule =
        timer.scheduleWithFixedDelay(this::runLogged, interval, interval, TimeUnit.MILLISECONDS);
  }

  /** Makes one pass, and returns when it is over. A table's failure goes to the maintenance log. */
  public void runOnce() {
    synchronized (onePassAtATime) {
      if (isPaused()) {
        return;
      }
      shop.beginPass();
      Queue<TableKeeper> queue = new ConcurrentLinkedQueue<>(keepers.byUrgency(shutdown));
      List<CompletableFuture<Void>> others =
          IntStream.range(1, config.budget().concurrency())
              .mapToObj(i -> CompletableFuture.runAsync(() -> drain(queue), workers))
              .toList();
      drain(queue);
      others.forEach(CompletableFuture::join);
    }
  }

  /**
   * The grade of every table as it is now. Only tables that have changed have their manifests read.
   */
  public List<TableHealth> health() {
    return keepers.health();
  }

  /** Empty if there is no such table. */
  public Optional<TableHealth> health(TableName table) {
    return keepers.health(table);
  }

  /**
   * The layout that the recorded reads call for, with its predicted gain and the reasons. It may
   * sample the table, which takes seconds, and changes nothing.
   */
  public LayoutRecommendation recommendLayout(TableName table, Cancellation cancellation) {
    return StorageErrors.translating(
        () -> {
          TableState state = keepers.existing(table);
          return keepers.of(state).recommendLayout(state, cancellation);
        });
  }

  /** For every table, each policy key's value and its origin. */
  public Stream<Map.Entry<TableName, List<EffectiveSetting>>> policies() {
    return keepers.tables().stream().map(table -> Map.entry(table, shop.config().explain(table)));
  }

  /** The settings in force, with the newest policies. */
  public MaintenanceConfig config() {
    return shop.config();
  }

  /** Grades follow the new policies at once, and each table's work does from its next job on. */
  public void setPolicies(Map<String, Policy> policies) {
    shop.setPolicies(policies);
  }

  /** Where queries say what they read, so that it does not expire under them. */
  public RunningQueries queries() {
    return shop.queries();
  }

  public Procedures procedures() {
    return procedures;
  }

  /** Without the other gateways' leases and snapshots, no work is known to be safe. */
  private boolean isPaused() {
    return shutdown.isCancelled() || !shop.peers().areInReach();
  }

  private void drain(Queue<TableKeeper> queue) {
    for (TableKeeper keeper = queue.poll(); keeper != null && !isPaused(); keeper = queue.poll()) {
      try {
        keeper.look(shutdown);
      } catch (RuntimeException e) {
        LOG.error("{} could not be maintained", keeper.name(), e);
      }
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

  /** Cancels the pass in progress, and waits for it to clean up or to finish its commit. */
  @Override
  public void close() {
    shutdown.cancel("the server is shutting down");
    timer.shutdown();
    synchronized (onePassAtATime) {
      workers.shutdown();
    }
  }
}
