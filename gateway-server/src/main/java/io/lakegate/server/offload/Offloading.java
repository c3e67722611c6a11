package io.lakegate.server.offload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.agent.health.Insight;
import io.lakegate.api.Threads;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.trino.TrinoCluster;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.pipeline.session.PassThroughs;
import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.server.Ticker;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.sql.verbatim.NativeEffects;
import io.lakegate.wire.trino.Answer;
import io.lakegate.wire.trino.LocalStatements;
import io.lakegate.wire.trino.StatementRequest;
import io.lakegate.wire.trino.Statements;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Sends each statement of a pass-through endpoint to the gateway or to the cluster. Thread-safe.
 */
public final class Offloading implements AutoCloseable {
  /** The first words of what may be a query. */
  private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "TABLE", "VALUES", "EXECUTE");

  /** These only change a header, and drivers send them around every query with parameters. */
  private static final Set<String> PREPARING = Set.of("PREPARE", "DEALLOCATE");

  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("offload"));
  private final LoadingCache<RemoteSettings, TrinoCluster> clients =
      Caffeine.newBuilder().maximumSize(100).build(TrinoCluster::new);
  private final Set<Relay> relays = ConcurrentHashMap.newKeySet();
  private final Ticker ticker = new Ticker();
  private final StoredOffloads store;
  private final Clock clock;
  private final Proofs proofs;
  private final Savings savings;
  private final Clearances clearances;
  private final OffloadReports reports;

  public Offloading(StoredOffloads store, Clock clock) {
    this.store = store;
    this.clock = clock;
    this.proofs = new Proofs(store, clock);
    this.savings = new Savings(store, clock);
    this.clearances = new Clearances(threads, clock, savings);
    this.reports = new OffloadReports(store, savings, proofs, clock);
    ticker.every(Duration.ofSeconds(5), "store what offloading has saved", savings::store);
    ticker.every(
        Duration.ofSeconds(10), "keep queries alive", () -> relays.forEach(Relay::keepAlive));
    ticker.every(Duration.ofSeconds(1), "store a difference from Trino", proofs::storeDifferences);
  }

  public Map<String, SystemTable<?>> tables() {
    return reports.tables();
  }

  public List<ApiRoute> routes() {
    return reports.routes();
  }

  public List<Insight> insights(TableName table) {
    return proofs.insights(table);
  }

  /** Other endpoints' statements go straight to {@code local}. */
  public Dispatcher before(
      LocalStatements local, TrinoService sessions, PassThroughs passThroughs) {
    return new Dispatcher(new GatedRuns(local, sessions), passThroughs);
  }

  /** Closing it ends the checks. */
  public final class Dispatcher implements Statements, AutoCloseable {
    private final GatedRuns runs;
    private final PassThroughs passThroughs;
    private final Checker checker;

    /** The endpoints on which the gateway has just been too slow to decide, by name. */
    private final Cache<String, Boolean> stalled =
        Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    private Dispatcher(GatedRuns runs, PassThroughs passThroughs) {
      this.runs = runs;
      this.passThroughs = passThroughs;
      this.checker = new Checker(store, proofs, clearances, savings, runs, clock);
    }

    @Override
    public Answer start(StatementRequest request) {
      Endpoint endpoint = passThroughs.endpointFor(request.identity(), request.endpoint());
      PassThrough cluster = endpoint.passThrough();
      if (cluster == null) {
        return runs.local().start(request);
      }
      return start(
          new Visit(
              request,
              endpoint,
              new Cluster(cluster, clients.get(cluster.settings())),
              new ClientHeaders(request.identity().user(), endpoint.name(), request.headers())));
    }

    private Answer start(Visit visit) {
      String sql = visit.request().sql();
      NativeEffects words = new NativeEffects(EngineDialect.TRINO);
      if (words.propertyOwner(sql).filter("lakegate"::equals).isPresent()) {
        return runs.start(visit.with(visit.headers().forOwnProperties()), gate(visit, true));
      }
      String command = words.of(sql).command();
      Optional<String> objection = visit.headers().objection().or(() -> objection(visit, command));
      if (objection.isPresent()) {
        return relay(visit, null, objection.get());
      }
      ClientGate gate = gate(visit, PREPARING.contains(command));
      return new Attempt(
          runs.start(visit.with(visit.headers().forGateway(visit.cluster().config())), gate),
          gate,
          visit.isGuarded(),
          () -> relay(visit, gate, gate.reason()));
    }

    /** What can be told without analysis. */
    private Optional<String> objection(Visit visit, String command) {
      boolean answers = visit.mode() == PassThrough.Offload.VERIFIED || visit.isGuarded();
      if (!QUERIES.contains(command) && !(answers && PREPARING.contains(command))) {
        return Optional.of("it is no query");
      } else if (!visit.isGuarded() && stalled.getIfPresent(visit.endpoint().name()) != null) {
        return Optional.of(ClientGate.TOO_SLOW);
      }
      boolean mayBeOfReports = visit.request().sql().toLowerCase(Locale.ROOT).contains("system");
      return answers || mayBeOfReports || visit.mode() == PassThrough.Offload.SHADOW
          ? Optional.empty()
          : Optional.of("offload is off");
    }

    private ClientGate gate(Visit visit, boolean onSession) {
      return new ClientGate(visit, onSession, proofs, clearances, savings);
    }

    /** The gate is that of an attempt that has come to nothing, if there was one. */
    private Answer relay(Visit visit, @Nullable ClientGate gate, String why) {
      if (gate != null && gate.wasGivenUp()) {
        stalled.put(visit.endpoint().name(), true);
      }
      ClientGate.Candidate candidate = gate == null ? null : gate.candidate();
      return new Relay(
          visit,
          passThroughs.begin(
              visit.request().identity(),
              visit.endpoint(),
              visit.caller(),
              visit.request().sql(),
              gate == null ? null : gate.facts(),
              why),
          gate != null,
          candidate != null && (candidate.sample() || !candidate.proven()),
          threads,
          relays,
          answer -> checker.passed(visit, candidate, answer));
    }

    @Override
    public void close() {
      checker.close();
    }
  }

  /** Lets the last cancels reach their clusters. */
  @Override
  public void close() {
    ticker.close();
    threads.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(2))) {
      threads.shutdownNow();
    }
    proofs.storeDifferences();
    savings.store();
  }
}
