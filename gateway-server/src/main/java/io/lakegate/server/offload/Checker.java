package io.lakegate.server.offload;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.api.Threads;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Amounts;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.server.offload.ClientGate.Candidate;
import io.lakegate.server.offload.Relay.Relayed;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Check;
import io.lakegate.server.state.StoredOffloads.Costs;
import io.lakegate.server.state.StoredOffloads.Outcome;
import io.lakegate.server.state.StoredOffloads.Proof;
import io.lakegate.server.state.StoredOffloads.Verdict;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares answers that the cluster has given with our own, one at a time and in the background.
 * What finds no room to wait is not compared. Thread-safe.
 */
final class Checker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Checker.class);
  private static final int MAX_WAITING_BYTES = 32 << 20;
  private static final int BYTES_PER_TASK = 20_000;

  /** A check may take this long, and three times what the cluster took. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /**
   * After a check that settled nothing, the kind rests for this and 20 times as long as it took.
   */
  private static final Duration REST = Duration.ofMinutes(1);

  /** The errors that come of a query and its rows alone. */
  private static final Set<String> OF_THE_QUERY =
      Set.of(
          "DIVISION_BY_ZERO",
          "INVALID_CAST_ARGUMENT",
          "INVALID_FUNCTION_ARGUMENT",
          "INVALID_LITERAL",
          "NUMERIC_VALUE_OUT_OF_RANGE",
          "SUBQUERY_MULTIPLE_ROWS",
          "TYPE_MISMATCH");

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Threads.daemons("offload-check"));
  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private final Cache<List<String>, Instant> resting =
      Caffeine.newBuilder().maximumSize(20_000).build();
  private final StoredOffloads store;
  private final Proofs proofs;
  private final Clearances clearances;
  private final Savings savings;
  private final GatedRuns runs;
  private final Clock clock;

  Checker(
      StoredOffloads store,
      Proofs proofs,
      Clearances clearances,
      Savings savings,
      GatedRuns runs,
      Clock clock) {
    this.store = store;
    this.proofs = proofs;
    this.clearances = clearances;
    this.savings = savings;
    this.runs = runs;
    this.clock = clock;
  }

  /** Takes every answer that was passed through, and counts it. Does not block. */
  void passed(Visit visit, @Nullable Candidate candidate, Relayed answer) {
    if (answer.errorName().equals("PERMISSION_DENIED")) {
      clearances.forget(visit.asker());
    }
    List<TrinoPage> pages = Objects.requireNonNullElse(answer.pages(), List.of());
    int bytes =
        BYTES_PER_TASK
            + visit.request().sql().length()
            + pages.stream().mapToInt(page -> page.json().length).sum();
    if (candidate == null || thread.isShutdown() || !room.tryAcquire(bytes)) {
      savings.add(visit.endpoint().name(), Outcome.PASSED_THROUGH, answer.costs());
      return;
    }
    thread.execute(
        () -> {
          Optional<Proof> spare = Optional.empty();
          try {
            spare = examine(visit, candidate, answer);
          } catch (RuntimeException e) {
            LOG.warn("Could not check query {}: {}", answer.id(), e.toString());
          } finally {
            room.release(bytes);
          }
          Costs ours = spare.map(Proof::costs).orElse(Costs.NONE);
          savings.add(
              visit.endpoint().name(),
              spare.isPresent() ? Outcome.COULD_BE_OFFLOADED : Outcome.PASSED_THROUGH,
              answer.costs().onEngine(ours.engineMillis(), ours.engineCost()));
        });
  }

  /** Gives the proof on which the query would have been offloaded but for shadow mode. */
  private Optional<Proof> examine(Visit visit, Candidate candidate, Relayed answer) {
    Kind kind = candidate.kind();
    Proofs.Standing standing = proofs.of(kind);
    Optional<Proof> proof = standing.proofs().stream().findFirst();
    if (standing.differed()) {
      return Optional.empty();
    } else if (answer.last().failed()) {
      if (proof.isPresent() && OF_THE_QUERY.contains(answer.errorName())) {
        check(visit, kind, answer, true);
      }
      return Optional.empty();
    } else if (candidate.sample() || (proof.isEmpty() && !candidate.proven())) {
      check(visit, kind, answer, proof.isPresent());
      return Optional.empty();
    }
    return proof.filter(
        found ->
            visit.mode() == PassThrough.Offload.SHADOW
                && clearances.allow(visit.asker(), found.needs(), kind.viewDigest()));
  }

  private void check(Visit visit, Kind kind, Relayed answer, boolean proven) {
    List<String> subject = List.of(kind.fingerprint(), kind.variant(), visit.user());
    Instant start = clock.instant();
    if (!proven && start.isBefore(resting.asMap().getOrDefault(subject, start))) {
      return;
    }
    Check check = compare(visit, kind, answer, proven);
    if (check.verdict() == Verdict.NOT_COMPARABLE) {
      Duration taken = Duration.between(start, clock.instant());
      resting.put(subject, start.plus(REST).plus(taken.multipliedBy(20)));
    }
    Costs costs = check.costs();
    savings.add(
        check.endpoint(),
        Outcome.CHECKS,
        Costs.NONE.onEngine(costs.engineMillis(), costs.engineCost()));
    store.add(check);
  }

  /** Also acts on what it finds, so that holds by the time that the check is listed. */
  private Check compare(Visit visit, Kind kind, Relayed answer, boolean proven) {
    Optional<Finding> obstacle = Comparison.obstacle(kind.latitude(), answer.rows());
    if (obstacle.isPresent() || (answer.pages() == null && !answer.last().failed())) {
      Finding tooLarge =
          Finding.notComparable("its result is larger than " + Amounts.size(Result.MAX_BYTES));
      return check(visit, kind, answer, obstacle.orElse(tooLarge), null);
    }
    ClusterRecord record;
    try {
      String id = answer.last().head().path("id").asText();
      record = new ClusterRecord(visit.cluster().client().queryInfo(id, visit.asker().headers()));
    } catch (GatewayException e) {
      String why = "Trino does not show its record of the query: " + e.getMessage();
      return check(visit, kind, answer, Finding.notComparable(why), null);
    }
    if (record.isRestricted()) {
      clearances.forget(visit.asker());
      String why = "Trino filters or masks it for this user";
      return check(visit, kind, answer, Finding.notComparable(why), null);
    } else if (!answer.last().failed() && !kind.isCoveredBy(record)) {
      String why = "Trino read other tables or columns than we would";
      return check(visit, kind, answer, Finding.notComparable(why), null);
    }
    Trial trial = new Trial(visit, kind, record);
    Finding finding =
        trial
            .run(runs, PATIENCE.plusMillis(3 * (long) answer.costs().trinoMillis()))
            .map(ours -> finding(kind, answer, ours))
            .orElseGet(() -> Finding.notComparable(trial.reason()));
    Check check = check(visit, kind, answer, finding, trial.event());
    if (finding.verdict() == Verdict.SAME) {
      proofs.matched(
          kind, requireNonNull(check.engine()), answer.rows() > 0, record.needs(), check.costs());
    } else if (finding.verdict() == Verdict.DIFFERENT) {
      LOG.warn("The answer to query {} differs from Trino's, which keeps its kind", answer.id());
      proofs.differed(
          kind,
          requireNonNull(check.engine()),
          requireNonNull(finding.reason()),
          proven && visit.mode() == PassThrough.Offload.VERIFIED);
    } else if (finding.unsettling() && proven) {
      proofs.withdraw(kind);
    }
    return check;
  }

  private static Finding finding(Kind kind, Relayed theirs, Result ours) {
    return theirs.last().failed()
        ? Finding.different("we answer what Trino fails with " + theirs.errorName())
        : Comparison.of(kind.latitude(), Result.of(requireNonNull(theirs.pages())), ours);
  }

  private Check check(
      Visit visit, Kind kind, Relayed answer, Finding finding, @Nullable QueryEvent ours) {
    return new Check(
        clock.instant(),
        kind.fingerprint(),
        answer.id(),
        visit.user(),
        visit.endpoint().name(),
        finding.verdict(),
        finding.reason(),
        ours == null ? null : ours.engine(),
        ours == null
            ? answer.costs()
            : answer.costs().onEngine(ours.duration().toNanos() / 1e6, ours.cost()));
  }

  @Override
  public void close() {
    thread.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(thread, Duration.ofSeconds(2))) {
      LOG.debug("A check is left to fail");
    }
  }
}
