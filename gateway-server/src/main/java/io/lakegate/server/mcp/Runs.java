package io.lakegate.server.mcp;

import io.lakegate.api.Threads;
import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Shares;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.guard.approval.Approval;
import io.lakegate.guard.approval.Approvals;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements of all agents, from their start until they are forgotten. Thread-safe. */
final class Runs implements AutoCloseable {
  static final int MAX_RUNNING_PER_USER = 64;

  private static final int MAX_RUNNING = 1_000;
  private static final int MAX_KEPT_PER_USER = 500;
  private static final long MAX_KEPT_SIZE = 64 << 20;
  private static final Duration KEEP = Duration.ofHours(1);
  private static final Duration KEEP_FOR_APPROVAL = Duration.ofDays(30);

  /** The SQL analyzer recurses as deep as a statement nests. */
  private static final long WORKER_STACK_BYTES = 16L * 1024 * 1024;

  /** Calls that wait hold the admin port's threads. Beyond these, a call answers at once. */
  private final Shares waiters = Shares.of(100);

  private final ExecutorService workers =
      Executors.newCachedThreadPool(Threads.daemons("mcp-worker", WORKER_STACK_BYTES));
  private final Approvals approvals;
  private final InstantSource clock;

  /** In the order in which they were last asked about. */
  private final Map<String, Kept> kept = new LinkedHashMap<>();

  /** A run that is left running for longer than its {@code patience} is cancelled. */
  private record Kept(Run run, Duration patience, Instant lastAsked) {}

  Runs(Approvals approvals, InstantSource clock) {
    this.approvals = approvals;
    this.clock = clock;
  }

  /**
   * Sending again a statement that waits for approval gives the same run, so that one grant cannot
   * leave a second request behind.
   *
   * @param patience how long it may run without anyone asking about it
   */
  synchronized Run start(ToolCaller agent, Sql sql, Duration patience) {
    Optional<Run> waiting =
        runs()
            .filter(run -> run.status() == Run.Status.AWAITING_APPROVAL)
            .filter(run -> run.owner().equals(agent.owner()) && run.sql().equals(sql))
            .findFirst();
    if (waiting.isPresent()) {
      return find(agent, waiting.get().id());
    }
    Predicate<Run> own = run -> run.owner().user().equals(agent.identity().user());
    List<Run> running = runs().filter(run -> run.status() == Run.Status.RUNNING).toList();
    if (running.size() >= MAX_RUNNING
        || running.stream().filter(own).count() >= MAX_RUNNING_PER_USER) {
      throw new GatewayException(ErrorCode.TOO_MANY_CONNECTIONS, "too many statements are running")
          .withHint("Wait for one with get_query, or stop one with cancel_query.");
    }
    if (runs().filter(own).count() >= MAX_KEPT_PER_USER) {
      dropOldest(own);
    }
    Run run = new Run(agent.owner(), sql);
    submit(run, agent);
    kept.put(run.id(), new Kept(run, patience, clock.instant()));
    return run;
  }

  private void submit(Run run, ToolCaller agent) {
    try {
      workers.execute(
          () -> {
            run.execute(agent);
            trim();
          });
    } catch (RejectedExecutionException e) {
      run.fail(new GatewayException(ErrorCode.SHUTTING_DOWN, "the server is shutting down"));
    }
  }

  /** The user who keeps the most gives way. Running statements are in their user's own share. */
  private synchronized void trim() {
    while (true) {
      Map<String, Long> sizes =
          runs()
              .filter(run -> run.status() != Run.Status.RUNNING)
              .collect(Collectors.toMap(run -> run.owner().user(), Run::size, Long::sum));
      if (sizes.values().stream().mapToLong(size -> size).sum() <= MAX_KEPT_SIZE) {
        return;
      }
      String heaviest = Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
      dropOldest(run -> run.owner().user().equals(heaviest));
    }
  }

  /** Takes one that waits for approval only if none has ended. */
  private Optional<Run> dropOldest(Predicate<Run> among) {
    Optional<Run> oldest =
        runs()
            .filter(among)
            .filter(run -> run.status() != Run.Status.RUNNING)
            .min(Comparator.comparing(run -> run.status() == Run.Status.AWAITING_APPROVAL));
    oldest.ifPresent(run -> kept.remove(run.id()));
    return oldest;
  }

  private Stream<Run> runs() {
    return kept.values().stream().map(Kept::run);
  }

  synchronized Run find(ToolCaller agent, String id) {
    Kept found = kept.get(id);
    if (found == null || !found.run().owner().equals(agent.owner())) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_OBJECT, "you have no query with that query_id, or it has expired")
          .withHint(
              "Send the statement again; an unused approval still holds. For a write, first look"
                  + " in system.queries to see whether it ran.");
    }
    kept.remove(id);
    kept.put(id, new Kept(found.run(), found.patience(), clock.instant()));
    return found.run();
  }

  /**
   * Acts on a decision about the run's approval, and waits for the run to end.
   *
   * @param forApproval whether to wait for that decision too
   */
  void follow(Run run, ToolCaller agent, Duration wait, boolean forApproval) {
    Optional<Lease> place = waiters.tryTake(agent.identity().user(), 1);
    long deadline = System.nanoTime() + (place.isPresent() ? wait.toNanos() : 0);
    try {
      while (true) {
        run.approvalId().ifPresent(id -> applyDecision(run, agent, id));
        Run.Status status = run.status();
        boolean open =
            status == Run.Status.RUNNING || (forApproval && status == Run.Status.AWAITING_APPROVAL);
        if (!open || System.nanoTime() - deadline >= 0) {
          return;
        }
        run.pause(status);
        if (run.isCancelRequested()) {
          run.cancel();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      place.ifPresent(Lease::close);
      run.checkAccess(agent);
    }
  }

  private void applyDecision(Run run, ToolCaller agent, String id) {
    Approval approval = approvals.find(id).orElse(null);
    if ((approval != null && approval.status() == Approval.Status.PENDING) || !run.resume(id)) {
      return;
    }
    if (approval != null && approval.status() == Approval.Status.GRANTED) {
      submit(run, agent);
    } else {
      run.fail(refusal(id, approval));
    }
  }

  private static GatewayException refusal(String id, @Nullable Approval approval) {
    String what = "has expired";
    String hint = "Send the statement again to ask anew.";
    if (approval != null && approval.status() == Approval.Status.DENIED) {
      what =
          "was denied by "
              + approval.decidedBy()
              + (approval.comment().isEmpty() ? "" : ": " + approval.comment());
      hint = "Do not send it again unchanged; tell your user.";
    } else if (approval != null && approval.status() == Approval.Status.USED) {
      what = "has been used by another run of the same statement";
      hint = "Look in system.queries for how that went.";
    }
    return new GatewayException(ErrorCode.INSUFFICIENT_PRIVILEGE, "approval " + id + " " + what)
        .withHint(hint);
  }

  synchronized void dropAbandoned() {
    Instant now = clock.instant();
    for (Kept each : List.copyOf(kept.values())) {
      Run run = each.run();
      Duration unasked = Duration.between(each.lastAsked(), now);
      Run.Status status = run.status();
      if (status == Run.Status.RUNNING) {
        if (run.isCancelRequested() || unasked.compareTo(each.patience()) > 0) {
          run.cancel();
        }
      } else if (unasked.compareTo(
              status == Run.Status.AWAITING_APPROVAL
                  ? KEEP_FOR_APPROVAL
                  : KEEP.plus(each.patience()))
          > 0) {
        kept.remove(run.id());
      }
    }
  }

  @Override
  public void close() {
    workers.shutdown();
    try {
      for (int attempt = 0; attempt < 100; attempt++) {
        cancelAll();
        if (workers.awaitTermination(100, TimeUnit.MILLISECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void cancelAll() {
    runs().forEach(Run::cancel);
  }
}
