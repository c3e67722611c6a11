package io.lakegate.agent;

import static java.util.Objects.requireNonNull;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.agent.work.TableMaintainer;
import io.lakegate.agent.work.TrackedTable;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The maintainer of each table in the lake, and how much each table is read. */
final class Maintainers {
  private static final Logger LOG = LoggerFactory.getLogger(Maintainers.class);

  private final KnownTables knownTables;
  private final Function<TableState, TableMaintainer> newMaintainer;
  private final Lakehouse lake;
  private final WorkloadLog workload;
  private final InstantSource clock;
  private final Map<TableName, TableMaintainer> maintainers = new ConcurrentHashMap<>();
  private final Map<String, Long> reads = new ConcurrentHashMap<>();
  private Map<String, Long> readsAtLastPass = Map.of();
  private long workloadPosition;

  private record Candidate(TableMaintainer maintainer, double urgency) {}

  Maintainers(
      Lakehouse lake,
      WorkloadLog workload,
      KnownTables knownTables,
      Function<TableState, TableMaintainer> newMaintainer,
      InstantSource clock) {
    this.clock = clock;
    this.knownTables = knownTables;
    this.newMaintainer = newMaintainer;
    this.lake = lake;
    this.workload = workload;
  }

  TableState existing(TableName name) {
    return lake.state(name)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_TABLE, "table \"" + name + "\" does not exist"));
  }

  /** The maintainer of the table that has a name now. */
  TableMaintainer of(TableState table) {
    TableMaintainer maintainer =
        requireNonNull(
            maintainers.compute(
                table.name(),
                (name, old) ->
                    old != null && old.table().id().equals(table.id())
                        ? old
                        : newMaintainer.apply(table)));
    maintainer.table().noteReads(reads.getOrDefault(table.id(), 0L));
    return maintainer;
  }

  /**
   * Grades every table, and returns the maintainers of those that can be read, worst and hottest
   * first.
   */
  List<TableMaintainer> byUrgency(Cancellation shutdown) {
    countReads();
    List<Candidate> candidates = new ArrayList<>();
    for (TableName name : tables()) {
      if (shutdown.isCancelled()) {
        break;
      }
      try {
        lake.state(name).map(this::weigh).ifPresent(candidates::add);
      } catch (RuntimeException e) {
        LOG.debug("{} cannot be graded", name, e); // Its health says so.
      }
    }
    readsAtLastPass = Map.copyOf(reads);
    return candidates.stream()
        .sorted(Comparator.comparingDouble(Candidate::urgency).reversed())
        .map(Candidate::maintainer)
        .toList();
  }

  /** Each step up in severity counts as much as ten times the reads. */
  private Candidate weigh(TableState table) {
    TableMaintainer maintainer = of(table);
    knownTables.note(table);
    int severity =
        maintainer.table().grade(table, false).insights().stream()
            .mapToInt(insight -> insight.severity().weight())
            .max()
            .orElse(0);
    long newReads =
        reads.getOrDefault(table.id(), 0L) - readsAtLastPass.getOrDefault(table.id(), 0L);
    return new Candidate(maintainer, severity + Math.log10(1.0 + (double) Math.max(0, newReads)));
  }

  /** The best gain for its cost first. A table that cannot be loaded has its health to say so. */
  List<PlannedStep> plan(Predicate<TableName> wanted, Cancellation cancellation) {
    countReads();
    List<PlannedStep> steps = new ArrayList<>();
    for (TableName name : tables().stream().filter(wanted).toList()) {
      cancellation.throwIfCancelled();
      try {
        lake.state(name).ifPresent(table -> steps.addAll(of(table).plan(table, cancellation)));
      } catch (GatewayException e) {
        cancellation.throwIfCancelled();
        LOG.debug("{} cannot be planned", name, e);
      }
    }
    steps.sort(Comparator.comparingDouble(PlannedStep::worth).reversed());
    return steps;
  }

  List<TableHealth> health() {
    countReads();
    return tables().stream().flatMap(name -> grade(name).stream()).toList();
  }

  Optional<TableHealth> health(TableName name) {
    countReads();
    return grade(name);
  }

  private Optional<TableHealth> grade(TableName name) {
    try {
      return lake.state(name).map(this::grade);
    } catch (RuntimeException e) {
      LOG.debug("{} cannot be graded", name, e);
      return Optional.of(TableHealth.unreadable(name, StorageErrors.translate(e).getMessage()));
    }
  }

  private TableHealth grade(TableState table) {
    TrackedTable tracked = of(table).table();
    return tracked
        .grade(table, true)
        .with(tracked.obstacles(table, clock.instant()));
  }

  /** The tables of every catalog that answers. */
  List<TableName> tables() {
    List<TableName> names = new ArrayList<>();
    for (String catalog : lake.catalogs()) {
      try {
        Set<TableName> found = new LinkedHashSet<>(lake.tables(catalog));
        maintainers
            .keySet()
            .removeIf(
                name ->
                    name.catalog().equals(catalog)
                        && !found.contains(name)
                        && lake.state(name).isEmpty());
        names.addAll(found);
      } catch (GatewayException e) {
        LOG.warn("The tables of catalog {} cannot be listed: {}", catalog, e.getMessage());
      }
    }
    return names;
  }

  private synchronized void countReads() {
    for (WorkloadLog.Activity activity : workload.activityAfter(workloadPosition)) {
      reads.merge(activity.tableId(), activity.reads(), Long::sum);
      workloadPosition = Math.max(workloadPosition, activity.lastPosition());
    }
  }
}
