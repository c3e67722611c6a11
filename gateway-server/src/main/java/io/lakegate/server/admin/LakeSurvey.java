package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The grades of all tables. A small lake is graded for each request. A large one would take a
 * catalog request for every table, so it is answered from the last survey while the next is made.
 */
final class LakeSurvey implements MaintenanceListener {
  private static final int SMALL_LAKE = 50;
  private static final Duration QUICK = Duration.ofSeconds(2);
  private static final Duration FOR_PEOPLE = Duration.ofSeconds(15);
  private static final Duration FOR_MONITORS = Duration.ofMinutes(1);

  /** Surveys take at most one part in this many of the time. */
  private static final int RESTING = 10;

  private final Lakehouse lake;
  private final MaintenanceAgent agent;
  private final InstantSource clock;
  private final Set<TableName> maintained = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Survey last;
  private volatile boolean wanted;
  private volatile boolean sized;

  record Survey(Instant at, Duration took, Map<TableName, TableHealth> tables) {
    List<TableHealth> all() {
      return List.copyOf(tables.values());
    }

    List<TableHealth> only(Predicate<TableName> visible) {
      return tables.values().stream().filter(health -> visible.test(health.table())).toList();
    }
  }

  LakeSurvey(Lakehouse lake, MaintenanceAgent agent, InstantSource clock) {
    this.lake = lake;
    this.agent = agent;
    this.clock = clock;
  }

  /** Always shows what maintenance has just done, unless that is to more tables than is quick. */
  Survey current() {
    Survey known = last;
    if (known == null) {
      return first();
    } else if (known.tables().size() <= SMALL_LAKE && known.took().compareTo(QUICK) < 0) {
      return fresh();
    }
    askIfOlder(known, FOR_PEOPLE);
    maintained.stream().limit(SMALL_LAKE).toList().forEach(this::grade);
    return known;
  }

  /** Never waits, and so is empty until the first survey is done. */
  Optional<Survey> known() {
    Survey known = last;
    askIfOlder(known, FOR_MONITORS);
    return Optional.ofNullable(known);
  }

  /** Shares the survey that is under way, which on a large lake is not worth making twice. */
  private synchronized Survey first() {
    Survey known = last;
    return known == null || known.tables().size() <= SMALL_LAKE ? fresh() : known;
  }

  Survey fresh() {
    Instant asked = clock.instant();
    synchronized (this) {
      Survey known = last;
      if (known != null && known.at().isAfter(asked)) {
        return known;
      }
      Instant start = clock.instant();
      maintained.clear();
      Map<TableName, TableHealth> tables = new ConcurrentHashMap<>();
      agent.health().forEach(health -> tables.put(health.table(), health));
      Survey survey = new Survey(start, Duration.between(start, clock.instant()), tables);
      last = survey;
      wanted = false;
      return survey;
    }
  }

  /** Grades one table now, for the lists too. */
  Optional<TableHealth> grade(TableName table) {
    maintained.remove(table);
    Optional<TableHealth> health = agent.health(table);
    Survey known = last;
    if (known != null) {
      known.tables().compute(table, (name, old) -> health.orElse(null));
    }
    return health;
  }

  /** For one background thread. Its first call surveys a large lake before anyone asks. */
  void renewIfWanted() {
    if (!sized) {
      sized = true;
      if (isLarge()) {
        first();
      }
    } else if (wanted) {
      fresh();
    }
  }

  private boolean isLarge() {
    try {
      return lake.tables().size() > SMALL_LAKE;
    } catch (GatewayException catalogDown) {
      return false;
    }
  }

  @Override
  public void recorded(MaintenanceEvent event) {
    maintained.add(event.table());
  }

  private void askIfOlder(@Nullable Survey known, Duration age) {
    if (known == null
        || known
            .at()
            .plus(Collections.max(List.of(age, known.took().multipliedBy(RESTING))))
            .isBefore(clock.instant())) {
      wanted = true;
    }
  }
}
