package io.lakegate.server.wiring;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Tls;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Amounts;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.guard.approval.Approvals;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.GuardSurvey;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.process.Machine;
import io.lakegate.pipeline.ActiveQueries;
import io.lakegate.pipeline.GuardStores;
import io.lakegate.pipeline.ProcedureTargets;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.pipeline.cache.ResultCache;
import io.lakegate.pipeline.catalog.PgCatalog;
import io.lakegate.pipeline.endpoint.TrinoRewrites;
import io.lakegate.pipeline.session.Drain;
import io.lakegate.pipeline.session.SessionService;
import io.lakegate.pipeline.system.SystemTables;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.DataDirectory;
import io.lakegate.server.Release;
import io.lakegate.server.StartupException;
import io.lakegate.server.Ticker;
import io.lakegate.server.admin.Administration;
import io.lakegate.server.admin.ApprovalRoutes;
import io.lakegate.server.admin.AuditRoutes;
import io.lakegate.server.admin.MaintenanceFeed;
import io.lakegate.server.admin.Visibility;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.config.SecurityConfig;
import io.lakegate.server.http.AdminServer;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.login.Certificates;
import io.lakegate.server.login.Logins;
import io.lakegate.server.login.Users;
import io.lakegate.server.mcp.McpService;
import io.lakegate.server.metrics.Metrics;
import io.lakegate.server.offload.Offloading;
import io.lakegate.server.reload.ConfigWatcher;
import io.lakegate.server.reload.Engines;
import io.lakegate.server.reload.LiveConfig;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.system.DailySavings;
import io.lakegate.server.system.GuardTables;
import io.lakegate.server.system.HistoryTables;
import io.lakegate.server.telemetry.Telemetry;
import io.lakegate.server.webhook.ApprovalEvents;
import io.lakegate.server.webhook.Webhooks;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. Its parts start in order of dependence, and stop in the reverse. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private final GatewayConfig config;
  private final Lifecycle parts;
  private final Clock clock = Clock.systemUTC();
  private final Drain drain = new Drain();
  private final AtomicBoolean ready = new AtomicBoolean();
  private final MaintenanceFeed feed = new MaintenanceFeed();
  private final Metrics metrics = new Metrics();
  private final LiveConfig live;
  private final ConfigWatcher watcher;
  private final DataDirectory directory;
  private final Lakehouse lakehouse;
  private final Engines engines;
  private final MaintenanceAgent agent;
  private final Approvals approvals;
  private final Listeners listeners;
  private final @Nullable AdminPassword adminPassword;

  private Gateway(GatewayConfig config, Lifecycle parts) {
    this.config = config;
    this.parts = parts;
    directory = own(DataDirectory.lock(config.dataDir()));
    StateStore state = own(Storage.openState(config.state(), directory, clock));
    Webhooks webhooks = own(new Webhooks(config.webhooks(), clock));
    approvals = new Approvals(state.approvals(), new ApprovalEvents(webhooks), clock);
    lakehouse = own(Storage.openLake(config.lake(), directory, clock));
    lakehouse.recover(state.commits());
    engines =
        own(
            new Engines(
                lakehouse, directory.root().resolve("spill/engines"), state.timings(), clock));
    engines.start(config.engines());
    warnOfTooMuchMemory();

    SecurityConfig security = config.security();
    adminPassword = security.users().isEmpty() ? AdminPassword.loadOrGenerate(directory) : null;
    Tls tls = security.tls() == null ? null : Certificates.open(security.tls());
    Users users =
        adminPassword == null ? security.users() : security.users().with(adminPassword.account());
    Logins logins =
        new Logins(users, tls != null && tls.required(), security.failedLogins(), clock);
    Access access = new Access(logins, tls, security.limits());

    agent = own(agent(state));
    state.joinPeers(agent::report);
    DataGuards guards =
        new DataGuards(config.privacy(), lakehouse, state.masks(), new ProcedureTargets(lakehouse));
    own(new GuardSurvey(guards));
    own(new Ticker())
        .every(
            Duration.ofSeconds(2), "settle a commit that was cut short", lakehouse::settleCommits);
    live = new LiveConfig(config, state.settings(), engines, logins, guards, agent, adminPassword);
    watcher = new ConfigWatcher(live, clock);
    Offloading offloading = own(new Offloading(state.offloads(), clock));
    agent.alsoReport(offloading::insights);
    SessionService.Shared shared = shared(state, guards, offloading);
    SessionService sessions = new SessionService(logins, shared);
    followChanges(shared.pipeline().active());

    Administration.Parts administered =
        new Administration.Parts(
            live,
            watcher,
            state,
            lakehouse,
            new Visibility(live, guards),
            agent,
            shared.pipeline(),
            sessions,
            clock);
    List<ApiRoute> routes = new ArrayList<>();
    routes.addAll(own(new Administration(administered, feed, metrics, webhooks)).routes());
    routes.addAll(new ApprovalRoutes(approvals, state.approvals()).routes());
    routes.addAll(new AuditRoutes(state.audit(), administered.visibility()).routes());
    routes.addAll(offloading.routes());
    routes.addAll(own(new McpService(sessions, guards, approvals, state, agent, clock)).routes());
    routes.addAll(own(new Telemetry(live::config, lakehouse, guards, state, clock)).routes());

    listeners =
        new Listeners(
            config.listen(),
            sessions,
            offloading,
            access,
            at -> AdminServer.start(at, access, state.cookies(), routes, this::isReady),
            parts,
            clock);
    agent.handOffTo(new TrinoRewrites(engines::all));
    agent.start();
    if (adminPassword != null) {
      adminPassword.store();
    }
    ready.set(true);
  }

  /**
   * Returns once queries are being served.
   *
   * @throws StartupException after stopping whatever had started
   */
  public static Gateway start(GatewayConfig config) {
    Lifecycle parts = new Lifecycle();
    try {
      return new Gateway(config, parts);
    } catch (RuntimeException | Error e) {
      parts.stop();
      if (e instanceof GatewayException) {
        throw new StartupException(String.valueOf(e.getMessage()), e);
      }
      throw e;
    }
  }

  /** Reloads users, engines, endpoints, rules and policies whenever the file changes. */
  public void follow(ConfigWatcher.Source file) {
    watcher.follow(file);
  }

  public int postgresPort() {
    return listeners.postgres.port();
  }

  public String jdbcUrl(String endpoint) {
    return listeners.jdbcUrl(endpoint);
  }

  public int mysqlPort() {
    return listeners.mysql.port();
  }

  /** The endpoint is not part of it: that goes in the login, as {@code user#endpoint}. */
  public String mysqlUrl() {
    return listeners.mysqlUrl();
  }

  public int trinoPort() {
    return listeners.trino.port();
  }

  /** As in {@link #mysqlUrl}, the endpoint goes in the login. */
  public String trinoUrl() {
    return listeners.trinoUrl();
  }

  public int flightPort() {
    return listeners.flight.port();
  }

  public String flightUrl(String endpoint) {
    return listeners.flightUrl(endpoint);
  }

  public String adminUrl() {
    return listeners.adminUrl();
  }

  /** The admin's password, in the run that generated it. */
  public Optional<String> generatedPassword() {
    return adminPassword == null ? Optional.empty() : adminPassword.generated();
  }

  public MaintenanceAgent agent() {
    return agent;
  }

  /** For writers in this process, whose commits then show in queries at once. */
  public Lakehouse lakehouse() {
    return lakehouse;
  }

  /** Takes no more work, gives running statements their time to end, and then closes. */
  public void drainAndClose() {
    ready.set(false);
    drain.begin();
    LOG.info("Draining for up to {}", Amounts.time(config.drainTimeout()));
    agent.close();
    try {
      if (drain.await(config.drainTimeout()) > 0) {
        LOG.warn("The drain-timeout has passed, so what still runs is cancelled");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
  }

  /** Cancels running statements and rewrites, stores the last events, and frees the directory. */
  @Override
  public synchronized void close() {
    ready.set(false);
    parts.stop();
  }

  private void warnOfTooMuchMemory() {
    long wanted = engines.memory() + config.maintenance().compactor().memory();
    if (wanted > Machine.THIS.free()) {
      LOG.warn(
          "The engines and the compactor may take {}, but the heap and the overhead leave {} of this"
              + " machine's memory: lower engines.NAME.memory, maintenance.compactor.memory or -Xmx",
          Amounts.size(wanted),
          Amounts.size(Math.max(0, Machine.THIS.free())));
    }
  }

  private boolean isReady() {
    return ready.get() && engines.embedded().problem() == null;
  }

  private <T extends AutoCloseable> T own(T part) {
    return parts.own(part);
  }

  private MaintenanceAgent agent(StateStore state) {
    return new MaintenanceAgent(
        config.maintenance(),
        lakehouse,
        state.workload(),
        state.maintenance(),
        directory.root().resolve("spill/compactor"),
        directory.root().resolve("rewrite-history"),
        clock,
        feed,
        state.peers());
  }

  private void followChanges(ActiveQueries active) {
    Ticker ticker = own(new Ticker());
    ticker.every(Duration.ofMillis(500), "apply the newest rules and policies", live::refresh);
    ticker.every(Duration.ofSeconds(1), "reload the configuration", watcher::look);
    ticker.every(Duration.ofSeconds(20), "give back freed memory", NativeHeap::trim);
    ticker.every(Duration.ofSeconds(5), "close an engine", () -> engines.closeRetired(active));
  }

  private ResultCache resultCache(BufferAllocator allocator) {
    ResultCache cache = new ResultCache(config.resultCache(), allocator);
    agent.alsoErase(cache::clear);
    metrics.counter("cache.hits", "Queries answered by the result cache", cache, ResultCache::hits);
    metrics.counter("cache.misses", "Queries sought there in vain", cache, ResultCache::misses);
    metrics.gauge("cache.bytes", "Heap that the result cache holds", cache::bytes);
    return cache;
  }

  private SessionService.Shared shared(StateStore state, DataGuards guards, Offloading offloading) {
    BufferAllocator allocator = own(new RootAllocator());
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "statement-timeout"));
    timer.setRemoveOnCancelPolicy(true);
    parts.<AutoCloseable>own(timer::shutdownNow);
    PgCatalog pgCatalog = new PgCatalog(() -> engines.embedded().engine());
    Consumer<QueryEvent> events = state.events()::offer;
    QueryPipeline pipeline =
        new QueryPipeline(
            new SqlAnalyzer(config.security().sqlLimits()),
            lakehouse,
            guards,
            new SystemTables(
                List.of(
                    HistoryTables.of(state, lakehouse),
                    GuardTables.of(state),
                    offloading.tables(),
                    new DailySavings(state, table -> agent.config().policyFor(table)).tables()),
                state.events()::flush,
                engines::all,
                agent,
                guards),
            pgCatalog,
            agent,
            new GuardStores(state.quotas(), approvals, state.audit()),
            state.counters(),
            resultCache(allocator),
            events.andThen(metrics::record).andThen(config.admin().logging()::log),
            allocator,
            clock);
    return new SessionService.Shared(
        live.endpoints(), pipeline, allocator, timer, drain, clock, Release.VERSION);
  }
}
