package io.lakegate.engine.remote;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.Threads;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections and threads that lead to one engine, and the calls that are under way on them.
 */
final class Link implements Connector.Lookup, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final int LOOKUP_CONNECTIONS = 4;
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(15);

  /** How long to wait for an engine to hear of a cancel, where anyone waits at all. */
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

  private final RemoteSettings settings;
  private final Connector connector;
  private final ConnectionPool statements;
  private final ConnectionPool lookups;
  private final HealthMonitor monitor;
  private final Set<RemoteCall> running = ConcurrentHashMap.newKeySet();

  /** Never shut down, since results may outlive the engine. Idle threads end by themselves. */
  private final Executor workers;

  private volatile boolean closed;

  Link(RemoteSettings settings, Connector connector, InstantSource clock) {
    ThreadFactory threads = Threads.daemons("engine-" + settings.name());
    this.settings = settings;
    this.connector = connector;
    this.statements = new ConnectionPool(connector, settings.poolSize(), clock);
    this.lookups = new ConnectionPool(connector, LOOKUP_CONNECTIONS, clock);
    this.monitor = new HealthMonitor(settings.name(), connector.probeInterval(), clock, threads);
    this.workers =
        new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), threads);
    monitor.start(() -> briefly(connector::probe));
  }

  HealthMonitor monitor() {
    return monitor;
  }

  void inBackground(Runnable task) {
    workers.execute(task);
  }

  int running() {
    return running.size();
  }

  /** A call for a client's statement, which the cancellation stops until it is closed. */
  RemoteCall call(EngineSql sql, Cancellation cancellation) {
    return call(statements, sql.confidential(), cancellation);
  }

  RemoteCall call(ConnectionPool pool, Cancellation cancellation) {
    return call(pool, false, cancellation);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The clean-up cannot fail.
  private RemoteCall call(ConnectionPool pool, boolean confidential, Cancellation cancellation) {
    RemoteCall call = new RemoteCall(pool, workers, thrown -> translate(thrown, confidential));
    running.add(call);
    Cancellation.Registration registration =
        cancellation.onCancel(
            () -> {
              try {
                cancellation.throwIfCancelled();
              } catch (GatewayException why) {
                call.stop(why);
              }
            });
    call.released()
        .thenRun(
            () -> {
              registration.close();
              running.remove(call);
            });
    if (closed) {
      call.stop(shuttingDown());
    }
    return call;
  }

  /** Routing waits for this, so an engine that is known to be down is not asked. */
  @Override
  public <T> T run(Connector.Work<T> work) {
    EngineHealth health = monitor.health();
    if (!health.up()) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, health.problem());
    }
    return briefly(work);
  }

  private <T> T briefly(Connector.Work<T> work) {
    try (RemoteCall call = new RemoteCall(lookups, workers, thrown -> translate(thrown, false))) {
      CompletableFuture.delayedExecutor(LOOKUP_TIMEOUT.toSeconds(), TimeUnit.SECONDS, workers)
          .execute(
              () ->
                  call.stop(
                      unavailable("it gave no answer in " + LOOKUP_TIMEOUT.toSeconds() + " s")));
      T value = call.run(work);
      call.finish();
      return value;
    }
  }

  /** The driver's own text goes to the log alone, and no cause is kept: both may hold SQL. */
  private GatewayException translate(Throwable thrown, boolean confidential) {
    if (thrown instanceof GatewayException known) {
      return known;
    } else if (thrown instanceof OutOfMemoryError) {
      return new GatewayException(
          ErrorCode.OUT_OF_MEMORY, "the result's rows are too large for the gateway's memory");
    }
    Failure failure =
        thrown instanceof SQLException sql
            ? connector.classify(sql)
            : Failure.of(
                ErrorCode.INTERNAL_ERROR,
                "the driver of " + settings + " failed; see the gateway's log");
    String detail = confidential ? failure.message() : detail(thrown);
    if (failure.engineDown()) {
      GatewayException error = unavailable(failure.message());
      if (monitor.markDown(error.getMessage())) {
        LOG.warn("Engine {} is down: {}", settings.name(), detail);
      }
      workers.execute(statements::clear);
      return error;
    } else if (failure.code().category() != ErrorCode.Category.USER
        || failure.code() == ErrorCode.FEATURE_NOT_SUPPORTED) {
      LOG.warn("A statement failed on engine {}: {}", settings.name(), detail);
    }
    return failure.error();
  }

  private String detail(Throwable thrown) {
    return settings.scrubbed(
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(4)
            .map(Throwable::toString)
            .collect(joining(", from ")));
  }

  GatewayException unavailable(String why) {
    return new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, settings + " is unavailable: " + why);
  }

  private static GatewayException shuttingDown() {
    return new GatewayException(ErrorCode.SHUTTING_DOWN, "the server is shutting down");
  }

  /** Waits a little for the work, which may be stuck on a dead host. */
  static void awaitBriefly(CompletableFuture<?> work) {
    work.thenApply(result -> true)
        .completeOnTimeout(false, CANCEL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  @Override
  public void close() {
    closed = true;
    monitor.close();
    List<RemoteCall> calls = List.copyOf(running);
    calls.forEach(call -> call.stop(shuttingDown()));
    awaitBriefly(
        CompletableFuture.allOf(
                calls.stream().map(RemoteCall::released).toArray(CompletableFuture[]::new))
            .thenRunAsync(
                () -> {
                  statements.close();
                  lookups.close();
                },
                workers));
  }
}
