package io.lakegate.server.offload;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.trino.TrinoCluster;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Need;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a cluster whether a user may read columns as they are stored, by a query for no rows in that
 * user's name. An answer holds for {@link #LIFETIME} from when it was asked. Thread-safe.
 */
final class Clearances {
  static final Duration LIFETIME = Duration.ofMinutes(2);

  /** An older answer is renewed in the background, so that busy users never wait for one. */
  private static final Duration RENEWAL = Duration.ofSeconds(100);

  private static final Logger LOG = LoggerFactory.getLogger(Clearances.class);
  private static final Duration RETRY_AFTER_FAILURE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MAX_ANSWERS = 100_000;

  private final Executor threads;
  private final InstantSource clock;
  private final Savings savings;
  private final Cache<Question, Asked> answers =
      Caffeine.newBuilder().maximumSize(MAX_ANSWERS).expireAfterWrite(LIFETIME).build();

  /**
   * @param columns null for all, which answers for most of a user's queries at once
   * @param views a digest of their definitions, since a replaced view may read other tables
   */
  private record Question(
      Asker asker, TableName relation, @Nullable Set<String> columns, String views) {}

  /** A user of a cluster. */
  record Asker(Cluster cluster, String endpoint, Map<String, List<String>> headers) {}

  /**
   * @param plain the columns without masks; null if the user has no plain access at all
   * @param refused whether the cluster refused the question
   */
  private record Rights(@Nullable Set<String> plain, boolean refused, Instant until) {
    boolean cover(Need need) {
      return plain != null && plain.containsAll(need.columns());
    }
  }

  private record Asked(Instant at, CompletableFuture<Rights> rights, AtomicBoolean renewing) {}

  Clearances(Executor threads, InstantSource clock, Savings savings) {
    this.threads = threads;
    this.clock = clock;
    this.savings = savings;
  }

  /** False too if the cluster does not say in time. */
  boolean allow(Asker asker, List<Need> needs, String views) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    List<CompletableFuture<Boolean>> all =
        needs.stream().map(need -> allow(asker, need, need.view() ? views : "")).toList();
    try {
      for (CompletableFuture<Boolean> each : all) {
        if (!requireNonNull(
            Uninterruptibles.getUninterruptibly(
                each, deadline - System.nanoTime(), TimeUnit.NANOSECONDS))) {
          return false;
        }
      }
      return !needs.isEmpty();
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** For when the cluster has been seen to deny or hide something. */
  void forget(Asker asker) {
    answers.asMap().entrySet().removeIf(entry -> entry.getKey().asker().equals(asker));
  }

  private CompletableFuture<Boolean> allow(Asker asker, Need need, String views) {
    return rights(new Question(asker, need.relation(), null, views))
        .thenCompose(
            all ->
                all.refused() || (all.plain() != null && !all.cover(need))
                    ? rights(new Question(asker, need.relation(), need.columns(), views))
                    : CompletableFuture.completedFuture(all))
        .thenApply(rights -> rights.cover(need) && clock.instant().isBefore(rights.until()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The answer lands in the cache.
  private CompletableFuture<Rights> rights(Question question) {
    Instant now = clock.instant();
    Asked asked =
        requireNonNull(
            answers
                .asMap()
                .compute(question, (key, old) -> old != null && holds(old, now) ? old : ask(key)));
    if (now.isAfter(asked.at().plus(RENEWAL)) && !asked.renewing().getAndSet(true)) {
      Asked again = ask(question);
      again.rights().thenRun(() -> answers.asMap().replace(question, asked, again));
    }
    return asked.rights();
  }

  /** A clock that was set back says nothing about age. */
  private static boolean holds(Asked asked, Instant now) {
    Rights known = asked.rights().getNow(new Rights(null, false, asked.at().plus(LIFETIME)));
    return now.isAfter(asked.at().minusSeconds(1)) && now.isBefore(known.until());
  }

  private Asked ask(Question question) {
    Instant at = clock.instant();
    return new Asked(
        at,
        CompletableFuture.supplyAsync(() -> probe(question, at), threads)
            .exceptionally(
                failure -> {
                  LOG.warn(
                      "Could not learn a user's rights to {}: {}",
                      question.relation(),
                      Throwables.getRootCause(failure).toString());
                  return new Rights(null, false, clock.instant().plus(RETRY_AFTER_FAILURE));
                }),
        new AtomicBoolean());
  }

  private Rights probe(Question question, Instant at) {
    Set<String> columns = question.columns();
    String items =
        columns == null
            ? "*"
            : Stream.concat(Stream.of("1"), columns.stream().sorted().map(Quoting::identifier))
                .collect(Collectors.joining(", "));
    TrinoCluster client = question.asker().cluster().client();
    Map<String, List<String>> headers = question.asker().headers();
    String sql = "SELECT " + items + " FROM " + Quoting.table(question.relation()) + " LIMIT 0";
    TrinoPage page = TrinoPage.of(client.submit(sql, headers).body());
    for (String next = page.nextUri(); next != null; next = page.nextUri()) {
      if (clock.instant().isAfter(at.plus(RENEWAL))) {
        client.cancel(next, headers);
        throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, "the cluster took too long");
      }
      page = TrinoPage.of(client.fetch(next, headers).body());
    }
    savings.add(
        question.asker().endpoint(),
        StoredOffloads.Outcome.CHECKS,
        question.asker().cluster().costs(page));
    if (page.failed()) {
      return new Rights(null, true, at.plus(LIFETIME));
    }
    ClusterRecord record =
        new ClusterRecord(client.queryInfo(page.head().path("id").asText(), headers));
    return new Rights(
        record.plainColumns(question.relation()).orElse(null), false, at.plus(LIFETIME));
  }
}
