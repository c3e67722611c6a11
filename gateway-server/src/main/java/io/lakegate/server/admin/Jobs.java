package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.procedure.Invocation;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.Threads;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.server.http.Json;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.StoredJobs;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs procedures in the background, and keeps their state where every replica can see it. */
final class Jobs implements MaintenanceListener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
  private static final int WORKERS = 8;
  private static final int MAX_UNFINISHED = 200;
  private static final Duration SILENCE = Duration.ofMinutes(1);
  private static final long STOP_SECONDS = 30;

  /** The agent reports on the thread that does the work, which tells one job from another. */
  private static final ThreadLocal<MaintenanceListener> WORKING =
      ThreadLocal.withInitial(() -> MaintenanceListener.NONE);

  private final Procedures procedures;
  private final BiFunction<TableName, String, ScanFilter> conditions;
  private final StoredJobs store;
  private final InstantSource clock;
  private final Map<String, RunningJob> own = new ConcurrentHashMap<>();
  private final ExecutorService workers =
      Executors.newFixedThreadPool(WORKERS, Threads.daemons("lakegate-job"));

  Jobs(
      Procedures procedures,
      BiFunction<TableName, String, ScanFilter> conditions,
      StoredJobs store,
      InstantSource clock) {
    this.procedures = procedures;
    this.conditions = conditions;
    this.store = store;
    this.clock = clock;
  }

  JobView submit(RunningJob.Order order) {
    if (own.size() >= MAX_UNFINISHED) {
      throw new Problem(429, MAX_UNFINISHED + " jobs are waiting already; try again later.");
    }
    RunningJob job = new RunningJob(order, clock.instant());
    JobView queued = job.view();
    store.add(job.id, queued.table(), Json.tree(queued).toString());
    own.put(job.id, job);
    workers.execute(() -> run(job));
    return queued;
  }

  Optional<JobView> find(String id) {
    return Optional.ofNullable(own.get(id))
        .map(RunningJob::view)
        .or(() -> store.find(id).map(this::view));
  }

  JobView view(StoredJobs.Row row) {
    JobView stored = Json.parse(row.json(), JobView.class);
    RunningJob job = own.get(stored.id());
    if (job != null) {
      return job.view();
    }
    boolean silent = row.updatedAt().plus(SILENCE).isBefore(clock.instant());
    return silent && !stored.status().isOver() ? stored.lost() : stored;
  }

  void cancel(String id) {
    RunningJob job = own.get(id);
    if (job == null) {
      store.askToCancel(id);
    } else {
      job.cancel("the job was cancelled", clock.instant());
    }
  }

  /** Stores the progress of this replica's jobs, and takes the cancellations that others stored. */
  void report() {
    own.values().forEach(this::report);
  }

  private void report(RunningJob job) {
    JobView now = job.view();
    boolean over = now.status().isOver();
    boolean cancelAsked = store.update(job.id, Json.tree(now).toString(), over);
    if (over) {
      own.remove(job.id);
    } else if (cancelAsked) {
      cancel(job.id);
    }
  }

  private void run(RunningJob job) {
    if (!job.begin()) {
      return;
    }
    WORKING.set(job);
    try {
      job.finish(procedures.call(invocation(job.order), job.cancellation), clock.instant());
    } catch (GatewayException e) {
      job.fail(e, clock.instant());
    } catch (RuntimeException | Error e) { // The job must not stay running for ever.
      LOG.error("Job {} failed", job.id, e);
      job.fail(
          new GatewayException(ErrorCode.INTERNAL_ERROR, "the server's log has the cause"),
          clock.instant());
    } finally {
      WORKING.remove();
    }
  }

  private Invocation invocation(RunningJob.Order order) {
    Map<String, @Nullable Object> named = new HashMap<>();
    for (Map.Entry<String, JsonNode> argument : order.arguments().properties()) {
      named.put(argument.getKey(), Json.parse(argument.getValue().toString(), Object.class));
    }
    named.put("table", TableNames.spell(order.table()));
    if (order.dryRun()) {
      named.put("dry_run", true);
    }
    return new Invocation(
        order.table().catalog(),
        order.operation(),
        List.of(),
        named,
        ZoneOffset.UTC,
        conditions,
        () -> {});
  }

  @Override
  public void rewriting(TableName table, List<String> sortKey, String reason) {
    WORKING.get().rewriting(table, sortKey, reason);
  }

  @Override
  public void progress(TableName table, double fraction) {
    WORKING.get().progress(table, fraction);
  }

  @Override
  public void recorded(MaintenanceEvent event) {
    WORKING.get().recorded(event);
  }

  /** Cancels the jobs, and waits for them to clean up or to finish their commits. */
  @Override
  public void close() {
    own.values().forEach(job -> job.cancel("the server is shutting down", clock.instant()));
    workers.shutdown();
    try {
      if (!workers.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn("A job did not stop within {} seconds", STOP_SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    report();
  }
}
