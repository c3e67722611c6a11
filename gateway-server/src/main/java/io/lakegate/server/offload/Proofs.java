package io.lakegate.server.offload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Costs;
import io.lakegate.server.state.StoredOffloads.Difference;
import io.lakegate.server.state.StoredOffloads.Need;
import io.lakegate.server.state.StoredOffloads.Proof;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Which kinds of query have matched, and which have differed. Other replicas' findings count within
 * {@link #FRESHNESS}; while the state database is down, every call fails. Thread-safe.
 */
final class Proofs {
  private static final Duration FRESHNESS = Duration.ofSeconds(2);
  private static final Duration INSIGHT_LIFETIME = Duration.ofDays(7);
  private static final int MAX_KINDS = 20_000;
  private static final int MAX_INSIGHTS = 1000;

  /** Two empty results say little about each other. */
  private static final int EMPTY_MATCHES_NEEDED = 3;

  /** The runs between two samples grow by this with each match, up to the widest gap. */
  private static final int GAP_STEP = 10;

  private static final int WIDEST_GAP = 50;

  private final StoredOffloads store;
  private final Clock clock;
  private final Cache<Key, Standing> known =
      Caffeine.newBuilder().maximumSize(MAX_KINDS).expireAfterWrite(FRESHNESS).build();
  private final Cache<Key, AtomicInteger> runs =
      Caffeine.newBuilder().maximumSize(MAX_KINDS).build();
  private final Map<String, Difference> unstored = new ConcurrentHashMap<>();
  private final Cache<Boolean, List<Difference>> recent =
      Caffeine.newBuilder().expireAfterWrite(FRESHNESS).build();

  private record Key(String fingerprint, String variant) {
    Key(Kind kind) {
      this(kind.fingerprint(), kind.variant());
    }
  }

  /** The proofs are those that suffice, one for each engine. */
  record Standing(boolean differed, List<Proof> proofs) {}

  Proofs(StoredOffloads store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  Standing of(Kind kind) {
    Standing differed = new Standing(true, List.of());
    if (unstored.containsKey(kind.fingerprint())) {
      return differed;
    }
    return known.get(
        new Key(kind),
        key ->
            store.hasDiffered(key.fingerprint())
                ? differed
                : new Standing(
                    false,
                    store.proofs(key.fingerprint(), key.variant()).stream()
                        .filter(Proof::sufficient)
                        .toList()));
  }

  /** Counts a run that could be offloaded, and tells whether it is to be compared instead. */
  boolean isSample(Kind kind, Proof proof) {
    int gap = (int) Math.min(WIDEST_GAP, (long) GAP_STEP * proof.matches());
    return runs.get(new Key(kind), key -> new AtomicInteger())
            .updateAndGet(count -> count >= gap ? 0 : count + 1)
        == 0;
  }

  void matched(Kind kind, String engine, boolean hadRows, List<Need> needs, Costs costs) {
    Optional<Proof> old =
        store.proofs(kind.fingerprint(), kind.variant()).stream()
            .filter(proof -> proof.engine().equals(engine))
            .findFirst();
    int matches = old.map(Proof::matches).orElse(0) + 1;
    boolean sufficient =
        hadRows || matches >= EMPTY_MATCHES_NEEDED || old.filter(Proof::sufficient).isPresent();
    store.add(
        kind.fingerprint(), new Proof(kind.variant(), engine, matches, sufficient, needs, costs));
    known.invalidate(new Key(kind));
  }

  /** The kind must match again. */
  void withdraw(Kind kind) {
    store.withdrawProofs(kind.fingerprint());
    known.invalidateAll();
  }

  void differed(Kind kind, String engine, String reason, boolean wasProven) {
    List<TableName> tables = kind.tables().values().stream().map(Kind.Read::ours).toList();
    unstored.put(
        kind.fingerprint(),
        new Difference(kind.fingerprint(), clock.instant(), engine, reason, tables, wasProven));
    storeDifferences();
  }

  /** One that cannot be stored holds here meanwhile, and is tried again by the next call. */
  void storeDifferences() {
    for (Difference difference : List.copyOf(unstored.values())) {
      store.add(difference);
      known.invalidateAll();
      recent.invalidateAll();
      unstored.remove(difference.fingerprint());
    }
  }

  /** Those of the last days, newest first. */
  List<Difference> differences() {
    return recent.get(
        true, key -> store.differences(clock.instant().minus(INSIGHT_LIFETIME), MAX_INSIGHTS));
  }

  /** One for all of a table's differences. A table's grade does without it in an outage. */
  List<Insight> insights(TableName table) {
    List<Difference> found;
    try {
      found =
          differences().stream()
              .filter(difference -> difference.tables().contains(table))
              .sorted(Comparator.comparing(Difference::wasProven).reversed())
              .toList();
    } catch (GatewayException stateIsDown) {
      return List.of();
    }
    return found.stream().limit(1).map(worst -> insight(worst, found.size() - 1)).toList();
  }

  private static Insight insight(Difference difference, int others) {
    return new Insight(
        Insight.Kind.OFFLOAD_DIFFERENCE,
        difference.wasProven() ? Severity.CRITICAL : Severity.WARNING,
        "The answer of %s to the query %s%s differed from Trino's%s."
            .formatted(
                difference.engine(),
                difference.fingerprint(),
                others == 0 ? "" : ", and to " + others + " more,",
                difference.wasProven() ? ", after it had matched" : ""),
        "Trino now answers it for good. system.offload_checks says how they differed, and"
            + " system.queries who has run it on which engine.");
  }
}
