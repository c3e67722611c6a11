package io.lakegate.agent;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.config.EffectiveSetting;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.trash.Trash;
import io.lakegate.agent.work.CatalogPolicies;
import io.lakegate.agent.work.CleanupSteps;
import io.lakegate.agent.work.HandOff;
import io.lakegate.agent.work.MetadataSteps;
import io.lakegate.agent.work.PauseSwitch;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.agent.work.RewriteCluster;
import io.lakegate.agent.work.RewriteSteps;
import io.lakegate.agent.work.RunningQueries;
import io.lakegate.agent.work.SimulationSteps;
import io.lakegate.agent.work.StepScheduler;
import io.lakegate.agent.work.Steps;
import io.lakegate.agent.work.TableAdvisor;
import io.lakegate.agent.work.TableMaintainer;
import io.lakegate.agent.work.TablePlanner;
import io.lakegate.agent.work.TrackedTable;
import io.lakegate.agent.work.WorkBudget;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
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

  private static final Duration STOP_WAIT = Duration.ofSeconds(20);
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("lakegate-maintenance").setDaemon(true).build();

  private volatile MaintenanceConfig config;
  private volatile RewriteCluster cluster = RewriteCluster.NONE;
  private volatile Function<TableName, List<Insight>> findings = table -> List.of();
  private final Peers peers;
  private final PauseSwitch pauseSwitch;
  private final WorkBudget budget;
  private final RunningQueries queries;
  private final KnownTables knownTables;
  private final CatalogPolicies catalogPolicies;
  private final Trash trash;
  private final CacheErasure caches;
  private final Maintainers maintainers;
  private final Procedures procedures;
  private final MaintenanceLog log;
  private final InstantSource clock;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(THREADS);
  private final ExecutorService workers = Executors.newCachedThreadPool(THREADS);
  private final ReentrantLock onePassAtATime = new ReentrantLock(true);

  /** Each recommendation may take as much memory as a rewrite. */
  private final Semaphore oneAdviceAtATime = new Semaphore(1, true);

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
    this(
        config,
        lake,
        workload,
        log,
        spillFolder,
        spillFolder.resolveSibling(Compactor.HISTORY),
        clock,
        listener,
        Peers.NONE);
  }

  /**
   * Makes no pass until {@link #start} or {@link #runOnce}. Close it before the lake and the logs.
   *
   * @param spillFolder where large sorts spill; nothing else may use it
   * @param historyFile keeps what rewrites learn on this machine
   */
  public MaintenanceAgent(
      MaintenanceConfig config,
      Lakehouse lake,
      WorkloadLog workload,
      MaintenanceLog log,
      Path spillFolder,
      Path historyFile,
      InstantSource clock,
      MaintenanceListener listener,
      Peers peers) {
    this.config = config;
    this.log = log;
    this.clock = clock;
    this.peers = peers;
    this.pauseSwitch = new PauseSwitch(log);
    this.budget = new WorkBudget(config.budget(), clock);
    this.queries = new RunningQueries(clock, lake::snapshotsInUse);
    this.knownTables = new KnownTables(lake, log.trash()::all);
    this.catalogPolicies = new CatalogPolicies(lake, clock);
    Consumer<MaintenanceEvent> append = log::append;
    Trash.Agent agent =
        new Trash.Agent(
            this::config, peers, pauseSwitch::permit, append.andThen(listener::recorded));
    this.trash = new Trash(lake, log.trash(), knownTables, agent, clock);
    Compactor compactor = new Compactor(lake, config.compactor(), spillFolder, historyFile);
    HandOff handOff = new HandOff(compactor, () -> cluster);
    SimulationSteps simulation =
        new SimulationSteps(lake, knownTables, compactor, budget, listener);
    Steps steps =
        new Steps(
            new CleanupSteps(knownTables, trash, queries, peers),
            new RewriteSteps(
                compactor, config.compactor(), handOff, simulation, budget, queries, listener),
            new MetadataSteps(budget),
            simulation);
    Function<TableState, TableMaintainer> newMaintainer =
        state -> {
          TableAdvisor advisor = new TableAdvisor(state, workload, log, compactor, clock);
          TrackedTable table =
              new TrackedTable(state, lake, log, this::config, catalogPolicies, advisor);
          StepScheduler scheduler =
              new StepScheduler(table, steps, budget, config, clock.instant());
          return new TableMaintainer(
              table,
              scheduler,
              new TablePlanner(steps.cleanup(), steps.rewrite()),
              peers,
              clock,
              listener::recorded);
        };
    this.maintainers = new Maintainers(lake, workload, knownTables, newMaintainer, clock);
    this.caches = new CacheErasure(lake);
    this.procedures = new Procedures(lake, maintainers::of, steps, trash);
    lake.dropInto(trash);
  }

  /** Where rewrites above a policy's {@code hand-off-above} go. */
  public void handOffTo(RewriteCluster engines) {
    cluster = engines;
  }

  /** Begins to make passes on a thread of its own, the first after one interval. */
  public synchronized void start() {
    if (schedule != null) {
      throw new IllegalStateException("The agent has already been started");
    }
    pauseSwitch.followPause();
    schedulePasses();
  }

  private void schedulePasses() {
    long pause = config.betweenPasses().toMillis();
    schedule = timer.scheduleWithFixedDelay(this::runLogged, pause, pause, TimeUnit.MILLISECONDS);
  }

  /** Makes one pass, and returns when it is over. A table's failure goes to the maintenance log. */
  public void runOnce() {
    onePassAtATime.lock();
    try {
      caches.whenDue(config, clock.instant());
      if (!workers.isShutdown() && peers.areInReach()) {
        pauseSwitch.permit().ifPresent(this::pass);
      }
    } finally {
      onePassAtATime.unlock();
    }
  }

  private void pass(Cancellation permit) {
    trash.purge(permit);
    budget.beginPass();
    knownTables.forget();
    Queue<TableMaintainer> queue = new ConcurrentLinkedQueue<>(maintainers.byUrgency(permit));
    List<CompletableFuture<Void>> others =
        IntStream.range(1, config.budget().concurrency())
            .mapToObj(i -> CompletableFuture.runAsync(() -> drain(queue, permit), workers))
            .toList();
    drain(queue, permit);
    others.forEach(CompletableFuture::join);
  }

  /**
   * Stops all unprompted changes, on every replica, until {@link #resume}. Returns once the others
   * have cancelled their work and this one's has ended, or after 20 s of waiting for each.
   */
  public void pause(String user) {
    log.setPause(new MaintenanceLog.Pause(user, clock.instant()));
    LOG.info("{} paused maintenance", user);
    pauseSwitch.followPause();
    Cancellation patience = new Cancellation();
    CompletableFuture.delayedExecutor(STOP_WAIT.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> patience.cancel("no answer"));
    try {
      peers.awaitSnapshots(patience);
    } catch (GatewayException e) {
      LOG.warn("A replica has not confirmed the pause: {}", e.getMessage());
    }
    try {
      if (onePassAtATime.tryLock(STOP_WAIT.toSeconds(), TimeUnit.SECONDS)) {
        onePassAtATime.unlock();
      }
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }

  public void resume(String user) {
    log.setPause(null);
    pauseSwitch.followPause();
    LOG.info("{} resumed maintenance", user);
  }

  /** Needs no state database, and is at most a heartbeat behind it. */
  public boolean wasPaused() {
    return pauseSwitch.wasPaused();
  }

  /** Empty unless it is paused. */
  public Optional<MaintenanceLog.Pause> paused() {
    return log.pause();
  }

  /**
   * For a replica's heartbeat: the snapshots that its queries read. It obeys a pause first, so a
   * report also vouches for that.
   */
  public Set<Long> report() {
    pauseSwitch.followPause();
    return queries().snapshots();
  }

  public Trash trash() {
    return trash;
  }

  /** Cancels the pass under way if the mode is new. */
  public synchronized void setMode(MaintenanceMode mode) {
    if (mode != config.mode()) {
      config = config.withMode(mode);
      pauseSwitch.stop("maintenance.mode was changed");
    }
  }

  /**
   * The grade of every table as it is now. Only tables that have changed have their manifests read.
   */
  public List<TableHealth> health() {
    return maintainers.health().stream().map(this::withFindings).toList();
  }

  /** Empty if there is no such table. */
  public Optional<TableHealth> health(TableName table) {
    return maintainers.health(table).map(this::withFindings);
  }

  /** Has each table's health include the insights of another part of the gateway. */
  public void alsoReport(Function<TableName, List<Insight>> others) {
    findings = others;
  }

  /** Has another cache of rows emptied in time for {@code erase-within}. */
  public void alsoErase(Runnable emptying) {
    caches.add(emptying);
  }

  private TableHealth withFindings(TableHealth health) {
    return health.with(findings.apply(health.table()));
  }

  /**
   * The layout that the recorded reads call for, with its predicted gain and the reasons. It may
   * sample the table, which takes seconds, and changes nothing.
   */
  public LayoutRecommendation recommendLayout(TableName table, Cancellation cancellation) {
    return StorageErrors.translating(
        () -> {
          TableState state = maintainers.existing(table);
          TrackedTable tracked = maintainers.of(state).table();
          return Waits.holding(
              oneAdviceAtATime, cancellation, () -> tracked.recommendLayout(state, cancellation));
        });
  }

  /**
   * A dry run of some tables, whatever the pause, the window and the budget. It records nothing.
   */
  public List<PlannedStep> plan(Predicate<TableName> tables) {
    Cancellation cancellation = new Cancellation();
    return Waits.holding(
        oneAdviceAtATime, cancellation, () -> maintainers.plan(tables, cancellation));
  }

  /** For every table, each policy key's value and its origin. */
  public Stream<Map.Entry<TableName, List<EffectiveSetting>>> policies() {
    return catalogPolicies.fetch(maintainers.tables()).entrySet().stream()
        .map(each -> Map.entry(each.getKey(), config.explain(each.getKey(), each.getValue())));
  }

  public CatalogPolicies catalogPolicies() {
    return catalogPolicies;
  }

  /** The settings in force, with the newest policies. */
  public MaintenanceConfig config() {
    return config;
  }

  /** Grades follow the new policies at once, and each table's work does from its next job on. */
  public synchronized void setPolicies(Map<String, Policy> policies) {
    Duration before = config.betweenPasses();
    config = config.withPolicies(policies);
    if (schedule != null && !before.equals(config.betweenPasses()) && schedule.cancel(false)) {
      schedulePasses();
    }
  }

  /** Where queries say what they read, so that it does not expire under them. */
  public RunningQueries queries() {
    return queries;
  }

  public Procedures procedures() {
    return procedures;
  }

  /** Without the other gateways' leases and snapshots, no work is known to be safe. */
  private void drain(Queue<TableMaintainer> queue, Cancellation permit) {
    for (TableMaintainer maintainer = queue.poll();
        maintainer != null && !permit.isCancelled() && peers.areInReach();
        maintainer = queue.poll()) {
      try {
        maintainer.runDue(permit);
      } catch (RuntimeException e) {
        LOG.error("{} could not be maintained", maintainer.table().name(), e);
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

  /** Cancels the pass in progress, and waits for it to clean up or to finish its commit. */
  @Override
  public void close() {
    pauseSwitch.close();
    timer.shutdown();
    onePassAtATime.lock();
    try {
      workers.shutdown();
    } finally {
      onePassAtATime.unlock();
    }
  }
}
